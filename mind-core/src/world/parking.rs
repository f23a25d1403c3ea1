//! Takes one mind out of its world as bytes, and brings it back into any. The bytes are a snapshot of a world in which it
//! alone lies dormant, so they follow edited programs as a save does.

use std::collections::{BTreeMap, BTreeSet};

use mind_lang::ir::Key;
use triomphe::Arc;

use super::resync::{Dormant, arrivals};
use super::{RunningActions, Seat, World, output, snapshot};
use crate::agent::{Agent, Mind, clock, interest, shift_times};
use crate::behaviors::deadlines;
use crate::body::actions;
use crate::effect::Effect;
use crate::frame::{AgentId, ProblemKind, Spawn};
use crate::intentions::mail;
use crate::shared::{Loaded, PlanRef, Shared};
use crate::shift::Shift;

pub(super) fn park(world: &mut World, id: AgentId) {
    let parked = world.place_of(id, "a park").and_then(|place| take_out(world, place));
    world.frame.parked.push((id, parked.unwrap_or_default()));
}

fn take_out(world: &mut World, place: u32) -> Option<Vec<u8>> {
    let name = world.places[place as usize].as_ref()?.agent.name.clone();
    if world.errands.pending.iter().any(|(agent, ..)| world.ids.get(agent) == Some(&place)) {
        world.run_errands();
    }
    let directory = world.shared.directory.part_of(&name);
    let unread: Vec<_> = world.mail.extract_if(.., |mail| mail.to == name).collect();
    world.place_mut(place)?.agent.mail.extend(unread);
    let mut agent = world.remove(place, take_leave)?;
    world.frame.commands.retain(|(own, _)| *own != agent.id);
    (agent.id, agent.body, agent.usage) = Default::default();

    let used: BTreeSet<u32> = agent.programs().collect();
    let programs = (0..=*used.last()?)
        .map(|at| if used.contains(&at) { world.shared.program(at).clone() } else { Loaded::default() });
    let Shared { now, added, .. } = world.shared;
    let shared = Shared { now, added, programs: programs.collect(), directory, ..Shared::default() };
    let seat = Arc::new(Seat { agent, age: 1, ..Seat::default() });
    let dormant = [(name, Dormant { seat, actions: RunningActions::Stopped })].into();
    Some(snapshot::write_parked(&World { shared, dormant, spawned: 1, ..World::default() }))
}

fn take_leave(mind: &mut Mind) {
    mind.agent.forget_pause();
    arrivals::forget(mind.agent);
    actions::confirm_cancels(mind);
    mail::bounce_mail(mind, true);
    mail::give_up_asks(mind);
    mind.agent
        .more
        .iter_mut()
        .flat_map(|more| &mut more.upper.behaviors.records)
        .for_each(|it| it.rules.leaders.clear());
}

/// Gives the agent its place, as it is after the time that it was away.
pub(super) fn unpark(world: &mut World, spawn: &Spawn) -> Result<u32, String> {
    let (name, body) = world.check_newcomer(spawn)?;
    let program = world.mind_named(&spawn.mind)?;
    world.fit(program, body, &[])?;
    let mut alone = snapshot::read_parked(world, &spawn.parked)?;
    let found = alone.dormant.remove(&name).map(|dormant| Arc::unwrap_or_clone(dormant.seat).agent);
    let mut agent = found
        .filter(|agent| alone.shared.program(agent.program).kind == spawn.mind)
        .ok_or_else(|| format!("the parked mind is not that of a `{}` of this name", spawn.mind))?;
    adopt_programs(world, &alone, &mut agent);
    (agent.id, agent.body, agent.usage) = (spawn.id, body, Default::default());
    let (then, now) = (alone.shared.now, world.shared.now);
    if then > now {
        shift_times(&mut agent, Shift::Back(then - now));
        agent.feelings_mut().rewind(then, now);
    }
    for problem in std::mem::take(&mut alone.frame.problems) {
        world.problem(ProblemKind::Fault, Some(spawn.id), problem.message);
    }
    interest::note_interest(&mut agent);
    world.mail.extend(world.shared.directory.take_back(&name, &alone.shared.directory));
    let place = world.admit(agent);
    catch_up(world, place, then.min(now));
    Ok(place)
}

/// Its plans are numbered by the programs of the world that it was read into.
fn adopt_programs(world: &mut World, alone: &World, agent: &mut Agent) {
    let mut place_of = |loaded: &Loaded| {
        let Some(namespace) = loaded.namespace.clone() else { return world.minds[&loaded.kind] };
        let file = (loaded.program.name().to_owned(), namespace, Key::of_text(loaded.program.code.sources.text(0)));
        *world.errands.loaded.entry(file).or_insert_with(|| world.shared.add_program(loaded.clone()))
    };
    let used: BTreeSet<u32> = agent.programs().collect();
    let places: BTreeMap<u32, u32> = used.into_iter().map(|at| (at, place_of(alone.shared.program(at)))).collect();
    agent.program = places[&agent.program];
    for plan in agent.named_plans_mut() {
        if let PlanRef::Written(program, _) = plan {
            *program = places[program];
        }
    }
}

/// Its actions count as running meanwhile, so that nothing times out which would have ended. Then they are asked for anew.
fn catch_up(world: &mut World, place: u32, since: u64) {
    let Some(seat) = world.places[place as usize].as_mut().map(Arc::make_mut) else { return };
    Mind::with(&mut seat.agent, &world.shared, &mut world.workspace, |mind| {
        deadlines::excuse_phases(mind);
        clock::live_since(mind, since);
        // Those too that began while it was away.
        deadlines::excuse_phases(mind);
    });
    Mind::with(&mut seat.agent, &world.shared, &mut world.workspace, |mind| {
        actions::interrupt_all(mind);
        actions::confirm_cancels(mind);
        clock::catch_up(mind);
    });
    // The ids of its actions and goals were those of another body.
    world
        .workspace
        .out
        .effects
        .retain(|effect| !matches!(effect, Effect::Cancel(_) | Effect::Sense(..) | Effect::Outcome(..)));
    output::carry_out_effects(world, place);
}
