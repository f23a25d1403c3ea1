//! A world to sections. The same state gives the same bytes, whatever its agents share in memory.

use std::thread;

use mind_lang::Term;
use mind_lang::ir::TermTable;
use rustc_hash::FxHashMap;

use super::container::{Kind, Sections};
use super::layers::{Exact, LAYOUT, Memories, Outline, Stable, Version};
use crate::agent::Agent;
use crate::behaviors::company::joints;
use crate::beliefs::{Rows, Table};
use crate::emotions::moods;
use crate::intentions::{Own, Timer, fading};
use crate::pack::pack;
use crate::patch::Prints;
use crate::shared::PlanRef;
use crate::world::resync::dormant;
use crate::world::{Seat, World};

/// A checkpoint offers its core to a frame's threads after so many agents: about every 0.2 ms.
const YIELD_AFTER_AGENTS: usize = 32;

/// Numbers the predicates, each once however many agents have it.
#[derive(Default)]
struct Predicates {
    list: Vec<Vec<(Term, Term)>>,
    by_address: FxHashMap<*const Rows, u32>,
    by_value: FxHashMap<Vec<(u32, u32)>, u32>,
}

impl Predicates {
    fn add(&mut self, predicate: &Table, terms: &mut TermTable) -> u32 {
        let mut by_value = || {
            let beliefs = || predicate.iter().map(|belief| belief.parts());
            let numbers = beliefs().map(|(clause, notes)| (terms.add(clause), terms.add(notes))).collect();
            *self.by_value.entry(numbers).or_insert_with(|| {
                self.list.push(beliefs().map(|(clause, notes)| (clause.clone(), notes.clone())).collect());
                self.list.len() as u32 - 1
            })
        };
        match predicate {
            Table::One(_) => by_value(),
            Table::Many(rows) => *self.by_address.entry(&**rows).or_insert_with(by_value),
        }
    }
}

pub(super) fn sections(world: &World, kind: Kind, extra: &[u8]) -> Sections {
    let mut terms = TermTable::default();
    let (stable, exact) = layers(world, kind, &mut terms);
    let (stable, exact) = terms.writing(|| (pack(&stable), pack(&exact)));
    [pack(&terms.into_rows()), stable, exact, extra.to_vec()]
}

fn layers<'m>(world: &'m World, kind: Kind, terms: &mut TermTable) -> (Stable, Exact<&'m Seat>) {
    // Every field is named, so that a new one is not forgotten. Those that are left out follow from the others.
    let World {
        shared,
        minds,
        reloaded,
        places,
        free,
        spawned,
        tick,
        ahead,
        resync,
        dormant,
        restarted,
        awake,
        restless,
        busy,
        next_turn,
        mail,
        departed,
        percepts,
        operations,
        actions,
        orphans,
        queries,
        last_action,
        last_query,
        stop,
        errands,
        frame,
        workspace: _,
        company: _,
        guessing: _,
        executor: _,
        fits: _,
        ids: _,
        alarms: _,
        last_percept: _,
        arrivals: _,
        tally: _,
        is_shuffled: _,
        verbosity: _,
    } = world;
    let mut percepts: Vec<_> = percepts.iter().collect();
    percepts.sort_unstable_by_key(|(_, when)| **when);
    let mut queries: Vec<_> = queries.iter().collect();
    queries.sort_unstable();
    let mut predicates = Predicates::default();
    let memories = |(count, seat): (usize, &triomphe::Arc<Seat>)| {
        count.is_multiple_of(YIELD_AFTER_AGENTS).then(thread::yield_now);
        memories(world, &seat.agent, &mut predicates, terms)
    };
    let mut agents: Vec<Memories> = (1..).zip(dormant::all_places(world)).map(memories).collect();
    agents.iter_mut().rev().zip(dormant.values().rev()).for_each(|(agent, it)| agent.dormant = Some(it.actions));
    let mut used = Prints::in_use(dormant::all_places(world).map(|seat| &seat.agent));
    let version = |(place, loaded)| Version::of(loaded, &used.remove(&place).unwrap_or_default(), kind);
    let stable = Stable {
        engine: env!("CARGO_PKG_VERSION").to_owned(),
        layout: LAYOUT,
        settings: shared.settings.clone(),
        now: shared.now,
        ahead: *ahead,
        tick: *tick,
        frame: shared.frame,
        last_action: *last_action,
        last_query: *last_query,
        bodies: shared.bodies.iter().map(|body| body.manifest.clone()).collect(),
        resync: resync.clone(),
        programs: (0..).zip(&shared.programs).map(version).collect(),
        programs_added: shared.added.0,
        plans_added: shared.added.1,
        minds: minds.clone(),
        reloaded: reloaded.clone(),
        percepts: percepts.into_iter().map(|(percept, _)| percept.clone()).collect(),
        mail: mail.clone(),
        departed: departed.clone(),
        operations: operations.clone(),
        directory: shared.directory.clone(),
        orphans: orphans.iter().copied().filter(|(_, action)| actions.contains_key(action)).collect(),
        queries: queries.iter().map(|(id, (agent, ..))| (**id, *agent)).collect(),
        agents_made: errands.made_so_far,
        predicates: predicates.list,
        agents,
    };
    let exact = Exact {
        places: places.iter().map(Option::as_deref).chain(dormant.values().map(|it| Some(&*it.seat))).collect(),
        free: free.clone(),
        spawned: *spawned,
        awake: awake.clone(),
        restless: restless.clone(),
        restarted: restarted.clone(),
        busy: *busy,
        askers: queries.iter().map(|(_, (_, stack, number))| (*stack, *number)).collect(),
        stop: *stop,
        errands: errands.clone(),
        answer: frame.clone(),
        next_turn: *next_turn,
    };
    (stable, exact)
}

fn memories(world: &World, agent: &Agent, predicates: &mut Predicates, terms: &mut TermTable) -> Memories {
    let store = agent.more.as_ref().and_then(|more| more.store.as_deref());
    Memories {
        id: agent.id,
        name: agent.name.clone(),
        made: world.errands.made(agent.id),
        dormant: None,
        program: agent.program,
        body: agent.body,
        personality: agent.personality.clone(),
        random: agent.random.clone(),
        serial: agent.serial,
        beliefs: agent.beliefs.tables().into_iter().map(|predicate| predicates.add(predicate, terms)).collect(),
        mail: agent.mail.clone(),
        objects: agent.objects().cloned(),
        cooldowns: agent.cooldowns().cloned(),
        collections: store.map(|store| store.clone().convert()),
        outline: outline(world, agent),
    }
}

fn outline(world: &World, agent: &Agent) -> Outline {
    let under_way = agent.actions().iter().filter(|action| action.is_under_way());
    let timers = agent.more.iter().flat_map(|more| more.timers.iter());
    let reminder = |((time, _), timer): (&(u64, u64), &Timer)| match timer {
        Timer::Raise(trigger, literal) => Some((*time, *trigger, literal.clone())),
        _ => None,
    };
    let (mut added_plans, mut included) = (Vec::new(), Vec::new());
    for (list, first) in agent.own_plans().into_iter().flat_map(|own| [(&own.before, true), (&own.after, false)]) {
        for Own { plan, label } in list {
            match plan {
                PlanRef::Added(added, _) => added_plans.push((added.term.clone(), label.clone(), first)),
                PlanRef::Written(program, _) => included.push(*program),
                PlanRef::Gone(_) => {}
            }
        }
    }
    included.dedup();
    Outline {
        emotions: moods(&world.shared.program(agent.program).program.code.emotions, agent.feelings(), world.shared.now),
        goals: agent.top_goals(|root| !joints::is_guest(agent, root)),
        actions: under_way.map(|action| (action.id, action.term.clone(), !action.is_running())).collect(),
        borrowed: agent.borrowed(),
        reminders: timers.filter_map(reminder).collect(),
        fading: fading::due(agent).map(|((time, _), belief, source)| (time, belief.clone(), source.clone())).collect(),
        added_plans,
        removed_plans: agent.own_plans().map_or(Vec::new(), |own| own.removed.clone()),
        included,
    }
}
