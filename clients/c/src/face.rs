//! What a mind shows.

use std::ffi::c_char;
use std::ptr::null;

use crate::foreign::{Lent, Out};
use crate::handles::{self, MwAgent, MwWorld, living, with};
use crate::status::{MwStatus, guard};
use crate::terms::{MwTerm, lend};

/// One emotion, as it stands now.
#[repr(C)]
pub struct MwEmotion {
    /// With its arguments, if it has any: "anger(bob)". Such a one is listed only while it is not at rest.
    pub name: *const c_char,
    /// From 0 to 1.
    pub level: f64,
    /// Its change in each second, at this moment.
    pub rate: f64,
}

/// What a mind shows, for drawing a face.
#[repr(C)]
pub struct MwFace {
    /// The behavior that it is busy with, and its phase. Both are null if there is none.
    pub behavior: *const c_char,
    pub phase: *const c_char,
    pub emotions: *const MwEmotion,
    pub emotion_count: usize,
    /// The thresholds that hold, such as "hungry" or "grudge(bob)".
    pub feelings: *const *const c_char,
    pub feeling_count: usize,
}

/// What the last face points to.
#[derive(Default)]
pub struct Faces {
    lent: Lent,
    emotions: Vec<MwEmotion>,
    feelings: Vec<*const c_char>,
}

// Its pointers lead only into itself.
unsafe impl Send for Faces {}

/// What an agent's mind shows. Its pointers last until the next `mw_face` of this world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_face(world: MwWorld, agent: MwAgent, face: *mut MwFace) -> MwStatus {
    guard(|| {
        handles::visit(world, |open| {
            let (face, agent) = (unsafe { Out::needed("face", face) }?, living(open, agent)?);
            let Faces { lent, emotions, feelings } = &mut open.faces;
            lent.clear();
            emotions.clear();
            feelings.clear();
            for (emotion, level) in open.world.emotions(agent) {
                emotions.push(MwEmotion { name: lent.text(&emotion.name), level, rate: emotion.rate_at_level(level) });
                feelings.extend(emotion.thresholds.iter().filter(|it| it.holds).map(|it| lent.text(&it.belief)));
            }
            let shown = open.world.phase(agent).map(|shown| (lent.text(&shown.behavior), lent.text(&shown.phase)));
            let (behavior, phase) = shown.unwrap_or((null(), null()));
            face.give(MwFace {
                behavior,
                phase,
                emotions: emotions.as_ptr(),
                emotion_count: emotions.len(),
                feelings: feelings.as_ptr(),
                feeling_count: feelings.len(),
            });
            Ok(())
        })
    })
}

/// What an agent will start next if its running action succeeds and nothing else changes, for blending animations. It is
/// null if its mind has made no guess, as in lockstep, and lasts until the next `mw_next_action` of this world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_next_action(world: MwWorld, agent: MwAgent, action: *mut *const MwTerm) -> MwStatus {
    with(world, |open| {
        let (action, agent) = (unsafe { Out::needed("action", action) }?, living(open, agent)?);
        open.next_action.clear();
        action.give(open.world.next_action(agent).map_or(null(), |next| lend(next, &mut open.next_action)));
        Ok(())
    })
}
