//! Percepts and sense events. An agent that would make nothing of one is not woken for it.

use mind_lang::Term;
use mind_lang::ir::{Key, Trigger};
use smallvec::SmallVec;
use triomphe::Arc;

use super::input::check_literal;
use super::warm::TOGETHER;
use super::{Seat, World, guesses, warm};
use crate::beliefs::{Belief, GAME_CLAIMS, PERCEPT, Table, with_source};
use crate::cache::fetch;
use crate::frame::{AgentId, Percept};
use crate::intentions::{Note, Origin, believe, events};

/// Where the one agent is that a percept is for, and its predicate. `None` for any other percept.
type Target = Option<(u32, Key)>;

#[inline]
fn trigger(holds: bool) -> Trigger {
    if holds { Trigger::Added } else { Trigger::Removed }
}

pub(super) fn take_percepts(world: &mut World, percepts: &[Percept]) {
    if !warm::is_large(world) {
        return percepts.iter().for_each(|percept| take_percept(world, percept, target(world, percept)));
    }
    let targets: Vec<Target> = percepts.iter().map(|percept| target(world, percept)).collect();
    let start = |batch: usize| percepts.len().min(batch * TOGETHER);
    // Each stage has a tight loop of its own, so that the processor looks for a batch's pages together.
    for front in 0..percepts.len().div_ceil(TOGETHER) + 2 {
        let behind = |stages: usize| front.checked_sub(stages).map_or(0..0, |at| start(at)..start(at + 1));
        each_target(world, &targets[behind(0)], |seat, _| seat.warm_senses());
        each_target(world, &targets[behind(1)], |seat, key| seat.agent.beliefs.warm(key));
        let (percepts, targets) = (&percepts[behind(2)], &targets[behind(2)]);
        warm_for_percepts(world, percepts, targets);
        percepts.iter().zip(targets).for_each(|(percept, target)| take_percept(world, percept, *target));
    }
}

#[inline(always)]
fn each_target(world: &World, targets: &[Target], visit: impl Fn(&Seat, Key)) {
    for &(place, key) in targets.iter().flatten() {
        seat_at(world, place).inspect(|seat| visit(seat, key));
    }
}

#[inline]
fn warm_for_percepts(world: &World, percepts: &[Percept], targets: &[Target]) {
    let mut waking = SmallVec::<[u32; TOGETHER]>::new();
    for (percept, &(place, key)) in percepts.iter().zip(targets).filter_map(|(it, to)| Some((it, to.as_ref()?))) {
        let Some(seat) = seat_at(world, place) else { continue };
        if !percept.term.args().is_empty()
            && let Some(Table::Many(rows)) = seat.agent.beliefs.table(key)
        {
            fetch(&**rows);
        }
        let is_heeded = world.shared.program(seat.agent.program).heeds(trigger(percept.holds), key);
        if !seat.awake && (is_heeded || seat.agent.interest.may_meet(key)) {
            waking.push(place);
        }
    }
    if !waking.is_empty() {
        warm::warm_for_input(world, waking.into_iter());
    }
}

#[inline(always)]
fn take_percept(world: &mut World, percept: &Percept, target: Target) {
    match target {
        Some((place, key)) => perceive(world, place, key, &percept.term, percept.holds),
        None => take_other_percept(world, percept),
    }
}

#[inline]
fn seat_at(world: &World, place: u32) -> Option<&Seat> {
    world.places[place as usize].as_deref()
}

#[inline(always)]
fn target(world: &World, Percept { agent, term, .. }: &Percept) -> Target {
    let place = *world.ids.get(agent.as_ref()?)?;
    term.key().filter(|_| check_literal("", term, true).is_ok()).map(|key| (place, key))
}

/// One for everybody, or a bad one.
#[inline(never)]
fn take_other_percept(world: &mut World, &Percept { agent, ref term, holds }: &Percept) {
    let is_good = world.accepts(agent, check_literal("a percept", term, true));
    let Some(key) = term.key().filter(|_| is_good) else { return };
    if agent.is_none() && key == GAME_CLAIMS {
        world.company.note_game_claims();
    }
    if agent.is_none() && holds {
        world.last_percept += 1;
        world.percepts.entry(term.clone()).or_insert(world.last_percept);
    } else if agent.is_none() {
        world.percepts.remove(term);
    }
    world.audience(agent, "a percept").for_each(|place| perceive(world, place, key, term, holds));
}

/// Whether an agent sleeps, and nothing that it has or does is for this event.
#[inline(always)]
fn sleeps_through(world: &World, seat: &Seat, trigger: Trigger, key: Key) -> bool {
    let agent = &seat.agent;
    (!seat.awake && agent.heeds_only_its_program)
        && !world.shared.program(agent.program).heeds(trigger, key)
        && !world.shared.may_be_emergency(key)
        && !world.workspace.observer.attends(&agent.name).0
}

#[inline(always)]
fn perceive(world: &mut World, place: u32, key: Key, term: &Term, holds: bool) {
    let give = |world: &mut World| {
        if !perceive_asleep(world, place, key, term, holds) {
            perceive_awake(world, place, term, holds);
        }
    };
    if world.guessing.is_on() { guesses::sense(world, place, key, give) } else { give(world) }
}

#[inline(never)]
fn perceive_awake(world: &mut World, place: u32, term: &Term, holds: bool) {
    world.with(place, |mind| believe::perceive(mind, term, holds, &PERCEPT));
}

/// Changes a sleeping agent's belief without waking it, if nothing would come of that. Says whether it did.
#[inline(always)]
fn perceive_asleep(world: &mut World, place: u32, key: Key, term: &Term, holds: bool) -> bool {
    let trigger = trigger(holds);
    let is_unheeded = |seat: &Seat| !seat.agent.interest.may_meet(key) && sleeps_through(world, seat, trigger, key);
    if !seat_at(world, place).is_some_and(is_unheeded) {
        return false;
    }
    let limits = &world.shared.settings.limits;
    let Some(Seat { agent, .. }) = world.places[place as usize].as_mut().map(Arc::make_mut) else { return false };
    if !holds {
        agent.beliefs.withdraw(key, term, &PERCEPT);
        return true;
    }
    let belief = Belief::new(term, &PERCEPT);
    let fits = agent.beliefs.len() < limits.beliefs && agent.has_room_for(belief.weight(), limits);
    if fits {
        agent.beliefs.add(key, belief, false, |_| ());
    }
    fits
}

pub(super) fn take_sense_events(world: &mut World, events: &mut [(Option<AgentId>, Term)]) {
    for batch in events.chunks_mut(TOGETHER) {
        if warm::is_large(world) {
            warm::warm_for_input(world, batch.iter().filter_map(|(agent, _)| world.ids.get(&(*agent)?).copied()));
        }
        batch.iter_mut().for_each(|(agent, event)| take_sense_event(world, *agent, std::mem::take(event)));
    }
}

#[inline]
fn take_sense_event(world: &mut World, agent: Option<AgentId>, mut event: Term) {
    let is_good = world.accepts(agent, check_literal("a sense event", &event, true));
    let Some(key) = event.key().filter(|_| is_good) else { return };
    let mut is_signed = false;
    for place in world.audience(agent, "a sense event") {
        if seat_at(world, place).is_none_or(|seat| sleeps_through(world, seat, Trigger::Added, key)) {
            world.guessing.is_on().then(|| guesses::sense(world, place, key, |_| ()));
            continue;
        }
        match (std::mem::replace(&mut is_signed, true), event.annotations()) {
            (true, _) => {}
            (false, Term::Nil) => event.annotate(world.workspace.out.perceived.0.clone()),
            (false, _) => event = with_source(&event, &PERCEPT),
        }
        let event = if agent.is_some() { std::mem::take(&mut event) } else { event.clone() };
        let give = |world: &mut World| {
            world.with(place, |mind| {
                mind.note(Note::SenseEvent(&event));
                if events::heeds(mind, Trigger::Added, key) {
                    events::raise_or_report(mind, Trigger::Added, event, Origin::Nobody);
                }
            });
        };
        if world.guessing.is_on() { guesses::sense(world, place, key, give) } else { give(world) }
    }
}
