//! Converts the exact layer from layout 1, in which an agent's state was one flat struct and each stack held its behavior.
//!
//! These structs never change. A part that they share with the engine moves here as it was before that one does.

use std::collections::VecDeque;

use mind_lang::Term;
use mind_lang::ir::{Name, Phase};
use serde::Deserialize;

use super::layers::Exact;
use crate::agent::{Agent, Upper};
use crate::behaviors::{Behaviors, Running};
use crate::beliefs::{Changes, Reads};
use crate::body::{Action, Claim, Wishes};
use crate::effect::StackId;
use crate::emotions::{Feeling, Feelings};
use crate::intentions::{
    Event, FirstGoals, Frame, Intention, Loop, More, OwnPlans, Stack, Stacks, Standing, State, Timers, Traits, Warning,
};
use crate::rare::Rare;
use crate::shared::Usage;
use crate::world::Seat;

#[derive(Deserialize)]
pub(super) struct OldSeat {
    awake: bool,
    agent: OldAgent,
    age: u64,
    alarm: Option<u64>,
}

#[derive(Deserialize)]
struct OldAgent {
    usage: Usage,
    more: Option<Box<OldMore>>,
    stacks: OldStacks,
    feelings: Vec<Feeling>,
    events: VecDeque<Event>,
    ready: VecDeque<(i32, StackId)>,
    #[serde(default)]
    unchosen: Option<u32>,
    atomic: Option<StackId>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldMore {
    timers: Timers,
    watching: Vec<StackId>,
    listening: Vec<StackId>,
    changed: Reads,
    rate_reads: Reads,
    to_review: Vec<StackId>,
    actions: Vec<Action>,
    claims: Vec<Claim>,
    plans: Option<Box<OwnPlans>>,
    asleep: bool,
    shown: Option<(Name, Phase)>,
    behind: Option<u64>,
    warnings: Rare<Vec<Warning>>,
    has_watchdog: bool,
    last_acted: u64,
    askers: Rare<Vec<(Name, u64)>>,
    first_goals: Option<Box<FirstGoals>>,
}

#[derive(Deserialize)]
struct OldStacks {
    places: Vec<Option<Box<OldStack>>>,
    free: Vec<u32>,
}

#[derive(Deserialize)]
struct OldStack {
    id: StackId,
    stale: bool,
    queued: bool,
    watching: bool,
    lasted: bool,
    behavior: Option<Box<Running>>,
    children: Vec<StackId>,
    frames: Vec<Frame>,
    parent: Option<StackId>,
    root: StackId,
    reads: Reads,
    state: State,
    vars: Vec<Term>,
    loops: Rare<Vec<Loop>>,
    floor: Traits,
    intention: Rare<Intention>,
}

pub(super) fn convert(old: Exact<OldSeat>) -> Exact<Seat> {
    let Exact { places, free, spawned, awake, restless, restarted, busy, askers, stop, errands, answer, next_turn } =
        old;
    let seat =
        |OldSeat { awake, agent, age, alarm }| Seat { awake, agent: convert_agent(agent), age, alarm, forecast: None };
    let places = places.into_iter().map(|place| place.map(seat)).collect();
    Exact { places, free, spawned, awake, restless, restarted, busy, askers, stop, errands, answer, next_turn }
}

fn convert_agent(old: OldAgent) -> Agent {
    let OldAgent { usage, more, stacks, feelings, events, ready, unchosen, atomic } = old;
    let mut records = Vec::new();
    let places = stacks.places.into_iter().map(|place| place.map(|stack| convert_stack(*stack, &mut records)));
    let stacks = Stacks::from_parts(places.collect(), stacks.free);
    let any = |test: fn(&Intention) -> bool| stacks.iter().any(|stack| test(&stack.intention));
    let (has_switched, has_given_priority) = (any(|it| it.suspender.is_some()), any(|it| it.priority.is_some()));
    let has_more = more.is_some() || !feelings.is_empty() || !records.is_empty() || has_switched || has_given_priority;
    let mut old = more.unwrap_or_default();
    old.to_review.sort_unstable();
    let more = More {
        upper: Upper {
            wishes: Wishes {
                actions: old.actions,
                claims: old.claims,
                last_acted: old.last_acted,
                has_switched,
                awaits_world: false,
            },
            behaviors: Behaviors { records, shown: old.shown, ..Behaviors::default() },
            feelings: Feelings { all: feelings, reads: old.rate_reads, ..Feelings::default() },
            ways: Default::default(),
        },
        timers: old.timers,
        watching: old.watching,
        listening: old.listening,
        changed: Changes { predicates: old.changed, ..Changes::default() },
        has_given_priority,
        to_review: old.to_review,
        plans: old.plans,
        asleep: old.asleep,
        behind: old.behind,
        warnings: old.warnings,
        has_watchdog: old.has_watchdog,
        askers: old.askers,
        first_goals: old.first_goals,
        ..More::default()
    };
    Agent { usage, more: has_more.then(|| Box::new(more)), stacks, events, ready, unchosen, atomic, ..Agent::default() }
}

fn convert_stack(old: OldStack, records: &mut Vec<Running>) -> Box<Stack> {
    let OldStack { id, stale, queued, watching, lasted, parent, root, reads, state, floor, .. } = old;
    let behavior = old.behavior.map(|mut running| {
        running.stack = id;
        records.push(*running);
        records.len() as u32 - 1
    });
    let (children, frames, vars, loops, intention) =
        (old.children.into(), old.frames, old.vars, old.loops, old.intention);
    Box::new(Stack {
        id,
        stale,
        queued,
        watching,
        lasted,
        is_unchecked: false,
        has_way: false,
        is_searching: false,
        dormant: false,
        standing: Standing::default(),
        behavior,
        children,
        frames,
        parent,
        root,
        reads,
        state,
        vars,
        loops,
        floor,
        intention,
    })
}
