//! The body has taken steps of guesses, so their agents think what they foresaw.

use mind_lang::Term;
use rustc_hash::FxHashSet;

use super::{forecast, keep, remove, renew};
use crate::body::{Action, actions};
use crate::frame::{ActionId, AgentId, BodyFrame, Command, ProblemKind, Report};
use crate::world::World;

/// Takes the successes that they followed out of the frame.
pub(super) fn take_steps(world: &mut World, frame: &mut BodyFrame) {
    if frame.taken.is_empty() {
        return;
    }
    let successes = frame.reports.iter().filter(|(_, report)| *report == Report::Succeeded);
    let (successes, mut followed): (FxHashSet<ActionId>, _) =
        (successes.map(|it| it.0).collect(), FxHashSet::default());
    let mut places = Vec::new();
    for (agent, action) in std::mem::take(&mut frame.taken) {
        let place = world.ids.get(&agent).copied();
        let step = place.and_then(|place| forecast(world, place)?.steps.front());
        let step =
            step.filter(|it| it.starts.first().is_some_and(|(id, _)| *id == action) && successes.contains(&it.after));
        match place.zip(step) {
            Some((place, step)) => {
                followed.insert(step.after);
                places.push(place);
                take_step(world, place);
            }
            None => refuse(world, agent, action),
        }
    }
    frame.reports.retain(|(action, _)| !followed.contains(action));
    places.into_iter().for_each(|place| renew(world, place));
}

fn take_step(world: &mut World, place: u32) -> Option<()> {
    let mut forecast = remove(world, place)?;
    let (step, now) = (forecast.steps.pop_front()?, world.shared.now);
    // Only a body that breaks a rule comes later.
    let is_in_time = now < forecast.until;
    (world.guessing.expected, world.shared.is_settled) = (step.starts, true);
    world.report(step.after, Report::Succeeded);
    if is_in_time {
        world.think_alone(place);
    }
    world.shared.is_settled = false;
    for (id, action) in std::mem::take(&mut world.guessing.expected) {
        stop_stray(world, place, id, &action);
    }
    keep(world, place, forecast);
    Some(())
}

/// The id under which the body has started this action already, if it has.
#[inline]
pub(in crate::world) fn take_expected(world: &mut World, action: &Term) -> Option<ActionId> {
    let expected = &mut world.guessing.expected;
    expected.iter().position(|(_, own)| own == action).map(|at| expected.remove(at).0)
}

/// The body has started what its mind turns out not to want.
#[cold]
fn stop_stray(world: &mut World, place: u32, id: ActionId, action: &Term) {
    let stray = world.with(place, |mind| {
        mind.report(format!("warning: `{}` was started ahead of time, and is cancelled", action.brief()));
        let stray = Action::left_over(mind.agent, mind.shared, id, action, false);
        let ticket = stray.ticket;
        mind.agent.wishes().actions.push(stray);
        actions::abandon(mind, ticket);
        ticket
    });
    world.actions.extend(stray.map(|ticket| (id, Some((place, ticket)))));
}

#[cold]
fn refuse(world: &mut World, agent: AgentId, action: ActionId) {
    let message =
        format!("action {action} was taken from a guess that is void, or without the success that it follows");
    world.problem(ProblemKind::BadItem, Some(agent), message);
    if (1..=world.last_action).contains(&action) && !world.actions.contains_key(&action) {
        world.orphan(action);
        world.frame.commands.push((agent, Command::Cancel(action)));
    }
}
