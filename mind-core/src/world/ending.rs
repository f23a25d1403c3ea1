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

pub(super) fn has_more_to_do(world: &World) -> bool {
    let is_pending = !world.mail.is_empty() || !world.operations.is_empty() || world.errands.any_pending();
    let is_due = world.busy || !world.restless.is_empty() || world.errands.next_death().is_some();
    !world.is_stopped() && (is_pending || is_due || seats(world).any(|seat| will_wake(world, &seat.agent)))
}

pub(super) fn unfinished(world: &World, most: usize) -> (usize, Vec<Unfinished>) {
    let mut seats: Vec<&Seat> =
        seats(world).filter(|seat| world.stop.is_none() && seat.agent.stacks.len() > 0).collect();
    seats.sort_unstable_by_key(|seat| seat.age);
    let (mut count, mut first) = (0, Vec::new());
    for Seat { agent, .. } in seats {
        let roots: Vec<StackId> =
            agent.stacks.ids().into_iter().filter(|id| agent.stacks[*id].parent.is_none()).collect();
        count += roots.len();
        let room = most - first.len();
        if room > 0 {
            on_copy(world, agent, |mind| first.extend(roots.iter().take(room).map(|root| describe(mind, *root))));
        }
    }
    (count, first)
}

fn seats(world: &World) -> impl Iterator<Item = &Seat> {
    world.places.iter().flatten().map(|seat| &**seat)
}

fn will_wake(world: &World, agent: &Agent) -> bool {
    let matters = |timer: &Timer| match timer {
        Timer::Watchdog => false,
        Timer::Wait(id) | Timer::Review(id) | Timer::Expiry(id) => agent.stacks.has(*id),
        Timer::Available => agent.stacks.len() > 0,
        Timer::Deadline(root, goal) => on_copy(world, agent, |mind| goals::can_miss_deadline(mind, *root, goal)),
        Timer::Raise(..) | Timer::GiveUp(_) | Timer::Fade(..) => true,
    };
    agent.more.iter().flat_map(|more| more.timers.values()).any(matters)
        || agent.has_feelings() && agent.clone().crossings().next().is_some()
}

fn on_copy<T>(world: &World, agent: &Agent, look: impl FnOnce(&mut Mind) -> T) -> T {
    Mind::with(&mut agent.clone(), &world.shared, &mut Workspace::default(), look)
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
