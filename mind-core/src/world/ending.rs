//! How a run with no body ends: whether anything is still to come, and who is left waiting.

use super::{Seat, World};
use crate::agent::steps::goals;
use crate::agent::{Agent, Mind, Workspace};
use crate::effect::StackId;
use crate::explain::activity;
use crate::intentions::{Timer, failure, titles};

/// An intention that has not ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unfinished {
    /// Its agent's name.
    pub agent: String,
    /// The `file:line` of the step that it has come to, if it has a plan yet.
    pub place: Option<String>,
    /// Its goal or event.
    pub goal: String,
    /// What it waits for, in words that follow "is".
    pub activity: String,
}

#[doc(hidden)]
impl World {
    /// Whether an agent may yet do something by itself. Unlike [`World::next_time`], this looks at every agent, and
    /// passes over timers that would only warn, or that have outlived their cause.
    pub fn has_more_to_do(&self) -> bool {
        let is_pending = !self.mail.is_empty() || !self.operations.is_empty() || self.errands.any_pending();
        let is_due = self.busy || !self.restless.is_empty() || self.errands.next_death().is_some();
        !self.is_stopped() && (is_pending || is_due || self.seats().any(|seat| self.will_wake(&seat.agent)))
    }

    /// How many intentions have not ended, and the first `most` of them, by their agents' age. A `.stopMAS` ends all.
    pub fn unfinished(&self, most: usize) -> (usize, Vec<Unfinished>) {
        let mut seats: Vec<&Seat> =
            self.seats().filter(|seat| self.stop.is_none() && seat.agent.stacks.len() > 0).collect();
        seats.sort_unstable_by_key(|seat| seat.age);
        let (mut count, mut first) = (0, Vec::new());
        for Seat { agent, .. } in seats {
            let roots: Vec<StackId> =
                agent.stacks.ids().into_iter().filter(|id| agent.stacks[*id].parent.is_none()).collect();
            count += roots.len();
            let room = most - first.len();
            if room > 0 {
                self.on_copy(agent, |mind| first.extend(roots.iter().take(room).map(|root| describe(mind, *root))));
            }
        }
        (count, first)
    }

    fn seats(&self) -> impl Iterator<Item = &Seat> {
        self.places.iter().flatten().map(|seat| &**seat)
    }

    fn will_wake(&self, agent: &Agent) -> bool {
        let matters = |timer: &Timer| match timer {
            Timer::Watchdog => false,
            Timer::Wait(id) | Timer::Review(id) | Timer::Expiry(id) => agent.stacks.has(*id),
            Timer::Available => agent.stacks.len() > 0,
            Timer::Deadline(root, goal) => self.on_copy(agent, |mind| goals::can_miss_deadline(mind, *root, goal)),
            Timer::Raise(..) | Timer::GiveUp(_) | Timer::Fade(..) => true,
        };
        agent.more.iter().flat_map(|more| more.timers.values()).any(matters)
            || agent.has_feelings() && agent.clone().crossings().next().is_some()
    }

    fn on_copy<T>(&self, agent: &Agent, look: impl FnOnce(&mut Mind) -> T) -> T {
        Mind::with(&mut agent.clone(), &self.shared, &mut Workspace::default(), look)
    }
}

fn describe(mind: &Mind, root: StackId) -> Unfinished {
    let innermost = mind.agent.stacks.tree(root).last().copied().unwrap_or(root);
    let step = failure::current_step(mind, innermost);
    Unfinished {
        agent: mind.agent.name.as_str().to_owned(),
        place: step.map(|(plan, at)| plan.code().sources.place(plan.steps[at].1)),
        goal: titles::goal_title(mind, root, 0),
        activity: activity::activity(mind, innermost),
    }
}
