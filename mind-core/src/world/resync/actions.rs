//! The actions and queries that a body had, and has forgotten.

use mind_lang::Term;

use super::RunningActions;
use crate::effect::Effect;
use crate::frame::{ActionKind, BodyFrame, Command, Report, SenseQuery};
use crate::intentions::{State, Until};
use crate::world::{World, output};

/// Starts each action again, or reports on it in the body's place.
pub(super) fn restart_actions(
    world: &mut World,
    frame: &mut BodyFrame,
    places: impl IntoIterator<Item = (u32, RunningActions)>,
) {
    let (mut reports, mut anew) = (Vec::new(), Vec::new());
    for (place, fate) in places {
        let Some(agent) = world.places[place as usize].as_ref().map(|seat| &seat.agent) else { continue };
        let body = agent.body.map(|body| &world.shared.bodies[body as usize]);
        for action in agent.actions().iter().filter(|action| action.is_under_way()) {
            let is_known = body.is_some_and(|body| body.action(&action.term).is_some());
            if !action.is_running() || action.is_left_over() {
                reports.push((action.id, Report::Cancelled));
            } else if is_known && fate == RunningActions::Lost && action.kind != ActionKind::Atomic {
                world.actions.remove(&action.id);
                anew.push((place, agent.id, agent.name.clone(), Effect::Start(action.ticket, action.term.clone())));
            } else if is_known && fate == RunningActions::Stopped {
                world.frame.commands.push((agent.id, Command::Start(action.id, action.term.clone())));
            } else {
                reports.push((action.id, Report::Failed(Term::word("body_lost"))));
            }
        }
    }
    anew.into_iter().for_each(|(place, id, name, start)| output::carry_out(world, place, id, &name, start));
    reports.sort_unstable_by_key(|(action, _)| *action);
    frame.reports.splice(..0, reports);
}

/// Asks the queries for which a stack still waits, and forgets the others.
pub(super) fn ask_again(world: &mut World) {
    let (ids, places, asked) = (&world.ids, &world.places, &mut world.frame.queries);
    world.queries.retain(|id, (agent, stack, awaited)| {
        let asker = ids.get(agent).and_then(|place| places[*place as usize].as_ref()?.agent.stacks.get(*stack));
        let Some(State::Waiting(wait)) = asker.map(|stack| &stack.state) else { return false };
        let Until::Sense { number, pattern, .. } = &wait.until else { return false };
        asked.extend((number == awaited).then(|| SenseQuery { id: *id, agent: *agent, pattern: pattern.standalone() }));
        number == awaited
    });
    asked.sort_unstable_by_key(|query| query.id);
}
