//! Living agents take up a new version of their program.

use std::collections::BTreeMap;

use super::resync::dormant;
use super::{World, guesses};
use crate::audit::Audit;
use crate::behaviors::rewriting;
use crate::effect::Effect;
use crate::emotions::{changes, moods};
use crate::frame::ProblemKind;
use crate::intentions::fading;
use crate::patch::{Edit, Initial, Patch, Patches, Prints, fingerprint, frames, initial, sequel};
use crate::shared::Loaded;

impl World {
    pub(super) fn take_up_reloads(&mut self) {
        if !self.reloaded.is_empty() && !guesses::any_holds_off(self) {
            std::mem::take(&mut self.reloaded).into_iter().for_each(|program| self.reload(program));
            self.free_old_programs();
        }
    }

    /// Frees the versions that no agent uses any more, so that reloads do not pile up.
    fn free_old_programs(&mut self) {
        let mut used: Vec<bool> = self.shared.programs.iter().map(|loaded| loaded.namespace.is_some()).collect();
        let agents = dormant::all_places(self).flat_map(|seat| seat.agent.programs());
        agents.chain(self.minds.values().copied()).for_each(|program| used[program as usize] = true);
        for (loaded, _) in self.shared.programs.iter_mut().zip(&used).filter(|(_, used)| !**used) {
            *loaded = Loaded::default();
        }
        self.fits.clear();
    }

    fn reload(&mut self, program: u32) {
        let (shared, mut audit) = (&self.shared, Audit { budget: u64::MAX });
        let code = |place: u32| &shared.programs[place as usize].program.code;
        let is_older = |old: &u32| {
            *old != program && shared.programs[*old as usize].kind == shared.programs[program as usize].kind
        };
        let behind = || {
            (0..)
                .zip(&self.places)
                .filter_map(|(place, seat)| Some((place, &seat.as_ref()?.agent)))
                .filter(|(_, agent)| is_older(&agent.program))
        };
        let (places, mut used): (Vec<u32>, _) =
            (behind().map(|(place, _)| place).collect(), Prints::in_use(behind().map(|(_, agent)| agent)));
        // For each version: what it began with, and whether it meant anything else.
        let mut edits = BTreeMap::new();
        for old in behind().map(|(_, agent)| agent.program) {
            used.entry(old).or_default();
            edits.entry(old).or_insert_with(|| {
                (
                    Edit::between(&Initial::of(code(old)), code(program)),
                    fingerprint(shared.program(old)) != fingerprint(shared.program(program)),
                )
            });
        }
        let patch = |(old, used)| {
            Some((old, Patch::new(Prints::of(code(old), &used), code(program), program, true, &mut audit).ok()?))
        };
        let patches: Patches = used.into_iter().filter(|(old, _)| is_older(old)).filter_map(patch).collect();

        let mut refusals: Vec<String> = Vec::new();
        for place in places {
            let Some(agent) = self.places[place as usize].as_ref().map(|seat| &seat.agent) else { continue };
            let (id, name, old) = (agent.id, agent.name.clone(), agent.program);
            match self.fit(program, agent.body, &agent.personality.clone()) {
                Ok(feelings) => {
                    // Its emotions catch up under the program that they belong to.
                    self.with(place, |mind| mind.agent.program = program);
                    self.with(place, |mind| {
                        let (edit, has_changed) = &edits[&old];
                        mind.agent.forget_pause();
                        let sequel = frames::follow(mind.agent, &patches, mind.shared, &mut audit).unwrap_or_default();
                        if !patches[&old].has_same_emotions {
                            let emotions = &mind.shared.programs[old as usize].program.code.emotions;
                            changes::carry_feelings_over(
                                mind,
                                &moods(emotions, mind.agent.feelings(), mind.now()),
                                feelings,
                            );
                        }
                        initial::take_edit(mind, edit);
                        fading::follow_program(mind);
                        mind.emit(Effect::Company);
                        sequel::take_sequel(mind, sequel);
                        if *has_changed {
                            rewriting::end_all_rests(mind);
                            initial::post_stopped_goals(mind);
                        }
                    });
                }
                // A crowd of one kind has one reason.
                Err(why) if refusals.contains(&why) => {}
                Err(why) => {
                    self.problem(ProblemKind::Fault, Some(id), format!("`{name}` keeps its old program: {why}"));
                    refusals.push(why);
                }
            }
        }
    }
}
