//! A body comes back without having kept its place. Its first frame says all that holds, and the minds work out what
//! has changed.

mod actions;
mod agents;
pub(super) mod arrivals;
pub(crate) mod dormant;
mod goals;
mod percepts;

pub(super) use dormant::Dormant;
pub(super) use goals::claim;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{World, refit};
use crate::agent::{Mind, cutscene};
use crate::audit::HIGHEST_COUNT;
use crate::emotions::changes;
use crate::frame::{ActionId, AgentId, BodyFrame, Manifest, MindFrame};
use crate::settings::Limits;
use crate::shared::Body;

/// What a body says as it comes back to minds that were stored or saved.
pub struct Comeback {
    /// In place of those that there were.
    pub bodies: Vec<Manifest>,
    /// What has become of the actions that it had.
    pub actions: RunningActions,
    /// The game has begun again, so an agent that its first frame leaves out may yet be spawned.
    pub spawns_late: bool,
    /// The highest that it was given. The minds count on from it.
    pub last_action: ActionId,
    /// As in the settings, from now on.
    pub trace: bool,
    /// As in the settings, from now on.
    pub limits: Limits,
}

/// What has become of the actions that a body had.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum RunningActions {
    /// They are started again under new ids, but for atomic ones, which may have happened and fail with `body_lost`. The
    /// next frame is a resync.
    Lost,
    /// They all fail with `body_lost`: what a resync means in a recording from 0.1.0.
    Failed,
    /// They are started again, under the same ids. The next frame is a resync.
    Stopped,
    /// They run on, as the body is back at the same moment. The next frame is an ordinary one.
    Running,
}

/// What the next frame begins with. It stands in a snapshot's stable layer.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Resync {
    pub bodies: Vec<Manifest>,
    actions: RunningActions,
    #[serde(default)]
    spawns_late: bool,
}

impl Resync {
    pub fn is_afresh(&self) -> bool {
        self.actions != RunningActions::Running
    }
}

impl World {
    /// Gets ready for a body's return. A second call before the next frame replaces the first.
    ///
    /// # Errors
    /// What is wrong with what the body says. Nothing is changed then.
    #[doc(hidden)]
    pub fn come_back(
        &mut self,
        Comeback { bodies, actions, spawns_late, last_action, trace, limits }: Comeback,
    ) -> Result<(), String> {
        Body::all(bodies.clone())?;
        if last_action > HIGHEST_COUNT / 2 {
            return Err(format!("no body can have been given the action {last_action}"));
        }
        let had = self.shared.bodies.iter().map(|body| &body.manifest);
        let is_needed = actions != RunningActions::Running || !had.eq(&bodies);
        for agent in self.places.iter().flatten().map(|seat| &seat.agent).filter(|_| actions == RunningActions::Running)
        {
            let kind = agent.body.map(|body| &self.shared.bodies[body as usize].manifest.kind);
            if let Some(kind) = kind.filter(|kind| bodies.iter().all(|body| body.kind != **kind)) {
                return Err(format!(
                    "`{}` has a body of the kind `{kind}`, which has no manifest",
                    agent.name.as_str()
                ));
            }
        }
        let spawns_late = spawns_late || self.resync.as_ref().is_some_and(|earlier| earlier.spawns_late);
        self.resync = is_needed.then_some(Resync { bodies, actions, spawns_late });
        self.last_action = self.last_action.max(last_action);
        (self.shared.settings.trace, self.shared.settings.limits) = (trace, limits);
        Ok(())
    }

    /// Leaves of a resync frame what an ordinary one would hold.
    pub(super) fn take_body_back(&mut self, frame: &mut BodyFrame) {
        if let Some(resync) = self.resync.take() {
            let bodies = Body::all(resync.bodies.clone()).unwrap_or_default();
            let old = std::mem::replace(&mut self.shared.bodies, bodies);
            self.fits.clear();
            self.take_bodies(frame);
            if resync.is_afresh() { self.start_afresh(frame, &resync) } else { self.swap_manifests(&old) }
        } else if !frame.bodies.is_empty() {
            self.take_bodies(frame);
        }
        if self.restarted.is_empty() {
            return;
        }
        for place in std::mem::take(&mut self.restarted) {
            self.with(place, |mind| {
                refit::cancel_left_over(mind);
                show_everything(mind);
            });
        }
    }

    fn start_afresh(&mut self, frame: &mut BodyFrame, resync: &Resync) {
        frame.despawns.clear();
        agents::recognise(self, frame, resync.spawns_late.then_some(resync.actions));
        // The ids in whatever else was still to be said mean nothing to this body.
        self.frame = MindFrame { problems: std::mem::take(&mut self.frame.problems), ..MindFrame::default() };
        self.restarted.clear();
        self.orphans.clear();
        self.actions.retain(|_, owner| owner.is_some());
        let places: Vec<u32> = (0..self.places.len() as u32).collect();
        actions::restart_actions(self, frame, places.iter().map(|place| (*place, resync.actions)));
        percepts::forget_percepts(self, &places, frame);
        goals::match_goals(self, &places, &mut frame.goals);
        release_unlisted(self, &places, &frame.possessions);
        actions::ask_again(self);
        for place in places {
            self.with(place, |mind| {
                refit::refit(mind);
                show_everything(mind);
            });
        }
    }

    fn swap_manifests(&mut self, old: &[Body]) {
        for place in 0..self.places.len() as u32 {
            let had = self.places[place as usize].as_ref().and_then(|seat| seat.agent.body);
            if let Some(had) = had {
                let body = agents::body_of_kind(self, &old[had as usize].manifest.kind);
                self.place_mut(place).into_iter().for_each(|seat| seat.agent.body = body);
                self.with(place, refit::refit);
            }
        }
    }
}

/// Of these agents, those stay possessed that the frame says so of.
fn release_unlisted(world: &mut World, places: &[u32], possessions: &[(AgentId, bool)]) {
    let listed: BTreeSet<AgentId> = possessions.iter().map(|(agent, _)| *agent).collect();
    for &place in places {
        let agent = world.places[place as usize].as_ref().map(|seat| &seat.agent);
        if agent.is_some_and(|agent| agent.possession().is_some() && !listed.contains(&agent.id)) {
            world.with(place, cutscene::release);
        }
    }
}

/// Tells the body all emotions now, and the phase once the agent has thought.
fn show_everything(mind: &mut Mind) {
    changes::show_all(mind);
    mind.agent.more.iter_mut().flat_map(|more| more.upper.ways.used()).for_each(crate::lookahead::Ways::forget_shown);
    if mind.code().plans.iter().any(|plan| plan.behavior.is_some()) {
        mind.agent.behaviors_mut().shown = Some((Default::default(), mind_lang::ir::Phase::Init));
    }
}
