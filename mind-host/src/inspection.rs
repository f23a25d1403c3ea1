//! What inspectors have asked of one world. None of it changes an answer, so none of it is stored or recorded.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use mind_core::inspect::{Excerpt, Hit};

use crate::log;
use crate::world::HostedWorld;

/// Watching, breakpoints and a hold end when nobody has asked for this long.
pub const LAPSE: Duration = Duration::from_secs(300);
/// Asking about one more ends the watching of the one that was asked about longest ago.
const MAX_WATCHED: usize = 100;
/// A body in real time has frames unanswered only now and then, so it counts as such for this many frames after.
const REAL_TIME_FRAMES: u32 = 10_000;

pub struct Inspection {
    /// Tells this world's timelines from those of another under the same id.
    life: u64,
    /// `None` once all has lapsed.
    pub last_asked: Option<Instant>,
    watched: BTreeMap<String, Instant>,
    /// Those of the last frame that had any.
    pub hits: Vec<Hit>,
    is_held: bool,
    holds_after_frame: bool,
    real_time_frames: u32,
}

impl Default for Inspection {
    fn default() -> Inspection {
        Inspection {
            life: RandomState::new().hash_one(()),
            last_asked: None,
            watched: BTreeMap::new(),
            hits: Vec::new(),
            is_held: false,
            holds_after_frame: false,
            real_time_frames: 0,
        }
    }
}

impl Inspection {
    pub fn new(core: &mut mind_core::World, settings: &crate::WorldSettings) -> Inspection {
        core.watch_crowd(settings.history);
        Inspection::default()
    }

    /// Goes on watching, in a recording that has been wound back.
    pub fn take_over(&mut self, earlier: Inspection, core: &mut mind_core::World) {
        earlier.watched.keys().for_each(|agent| _ = core.watch(agent));
        (self.last_asked, self.watched) = (earlier.last_asked, earlier.watched);
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    pub fn is_real_time(&self) -> bool {
        self.real_time_frames > 0
    }

    /// Decides whether a frame's answer is kept back. A body that turns out not to wait for it is never held up.
    pub fn after_frame(&mut self, core: &mut mind_core::World, unanswered: u32) {
        self.real_time_frames = if unanswered > 0 { REAL_TIME_FRAMES } else { self.real_time_frames.saturating_sub(1) };
        let hits = core.take_hits();
        self.is_held = (std::mem::take(&mut self.holds_after_frame) || !hits.is_empty()) && !self.is_real_time();
        if !hits.is_empty() {
            self.hits = hits;
        }
    }

    pub fn resume(&mut self, step: bool) {
        (self.is_held, self.holds_after_frame) = (false, step);
    }

    /// Says whether the agent was not watched until now.
    pub fn watch(&mut self, core: &mut mind_core::World, agent: &str, now: Instant) -> bool {
        self.watched.insert(agent.to_owned(), now);
        let others = self.watched.iter().filter(|(name, _)| *name != agent);
        let oldest = others.min_by_key(|(_, asked)| **asked).map(|(name, _)| name.clone());
        if let Some(oldest) = oldest.filter(|_| self.watched.len() > MAX_WATCHED) {
            self.watched.remove(&oldest);
            core.stop_watching(&oldest);
        }
        core.watch(agent)
    }

    /// Ends what nobody has asked about for a while. Says whether anything is left to look after.
    pub fn lapse(&mut self, core: &mut mind_core::World, world: &str, now: Instant) -> bool {
        for (agent, _) in self.watched.extract_if(.., |_, asked| now - *asked >= LAPSE) {
            core.stop_watching(&agent);
        }
        if self.last_asked.take_if(|asked| now - *asked >= LAPSE).is_some() {
            let breakpoints: Vec<u64> = core.breakpoints().iter().map(|breakpoint| breakpoint.id).collect();
            if self.is_held || !breakpoints.is_empty() {
                let why = format!("nobody has inspected it for {LAPSE:?}");
                tracing::warn!(target: log::WORLD, world, "{why}, so it goes on without its breakpoints");
            }
            breakpoints.into_iter().for_each(|id| _ = core.clear_breakpoint(id));
            self.hits.clear();
            self.resume(false);
        }
        self.last_asked.is_some()
    }
}

/// How far a client has read a timeline.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    life: u64,
    timeline: u64,
    revision: u64,
}

impl Cursor {
    pub fn parse(text: &str) -> Option<Cursor> {
        let numbers: Option<Vec<u64>> = text.split('-').map(|part| u64::from_str_radix(part, 16).ok()).collect();
        match numbers.as_deref() {
            _ if text.is_empty() => Some(Cursor::default()),
            Some(&[life, timeline, revision]) => Some(Cursor { life, timeline, revision }),
            _ => None,
        }
    }

    /// What is new, and the cursor after that.
    pub fn read(&self, world: &HostedWorld, agent: &str) -> Option<(Excerpt, Cursor)> {
        let life = world.inspection.life;
        let excerpt =
            world.core.history(agent, if life == self.life { (self.timeline, self.revision) } else { (0, 0) })?;
        let next = Cursor { life, timeline: excerpt.timeline, revision: excerpt.revision };
        Some((excerpt, next))
    }

    pub fn continues(&self, earlier: &Cursor) -> bool {
        (self.life, self.timeline) == (earlier.life, earlier.timeline)
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}-{:x}-{:x}", self.life, self.timeline, self.revision)
    }
}
