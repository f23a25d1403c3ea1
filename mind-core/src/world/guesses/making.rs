//! Works out guesses, each on a copy of its agent.

use std::collections::VecDeque;

use mind_lang::ir::{Key, Name};
use mind_lang::{Term, View};
use rustc_hash::FxHashSet;

use super::{Forecast, REST, forecast, keep};
use crate::agent::{Agent, Mind, Workspace, clock, interest, thinking};
use crate::beliefs::{POLLED, Reads};
use crate::body::{Action, actions};
use crate::effect::{Effect, Ticket};
use crate::frame::{ActionKind, Guess, GuessStep, Report};
use crate::lookahead::{self, Way};
use crate::shared::Shared;
use crate::world::World;

/// A guess passes through at most so many atomic actions.
const MOST_STEPS: usize = 8;

/// At the end of a frame.
#[inline(never)]
pub(in crate::world) fn make_guesses(world: &mut World) {
    let mut due = std::mem::take(&mut world.guessing.due);
    due.retain(|place| world.places[*place as usize].is_some() && forecast(world, *place).is_none());
    due.sort_unstable_by_key(|place| world.places[*place as usize].as_ref().map(|seat| seat.age));
    due.dedup();
    if due.is_empty() || !(world.reloaded.is_empty() && world.operations.is_empty()) {
        world.guessing.due = due;
        return;
    }
    let mut addressed: FxHashSet<u32> =
        world.mail.iter().filter_map(|mail| world.shared.names.get(&mail.to)).copied().collect();
    addressed.extend(world.errands.pending.iter().filter_map(|(agent, ..)| world.ids.get(agent)));
    let restless: FxHashSet<u32> = world.restless.iter().map(|(_, place)| *place).collect();
    let mut workspace = Workspace::default();
    for place in due {
        if addressed.contains(&place) {
            world.guessing.due.push(place);
        } else {
            make_guess(world, place, restless.contains(&place), &mut workspace);
        }
    }
}

fn make_guess(world: &mut World, place: u32, is_restless: bool, workspace: &mut Workspace) -> Option<()> {
    let seat = world.places[place as usize].as_deref()?;
    let (agent, now, shared) = (&seat.agent, world.shared.now, &mut world.shared);
    let running = agent.actions().iter().filter(|action| action.is_work()).max_by_key(|action| action.id)?;
    let waits = shared.registry.entries_of(&agent.name).iter().any(|entry| entry.waiting.is_some());
    let lapse = agent.objects().and_then(|objects| objects.next_lapse(now));
    let until = seat.alarm.into_iter().chain(lapse).min().unwrap_or(u64::MAX);
    // What such an action is expected to change would call the guess off.
    let expects_changes = lookahead::ways(agent).iter().any(Way::expects_changes);
    if is_restless
        || waits
        || expects_changes
        || shared.program(agent.program).has_joints
        || until <= now.saturating_add(1)
    {
        keep(world, place, Forecast { until: now.saturating_add(REST), is_resting: true, ..Forecast::default() });
        return None;
    }
    let Foresight { starts, mut reads, until } = foresee(agent.clone(), running.ticket, until, shared, workspace);
    interest::add_reads(agent, &mut reads);
    let depends_on = world.guessing.vocabularies.name(shared.program(agent.program), &reads);
    let depends_on = depends_on.filter(|_| agent.heeds_only_its_program);
    let (mut steps, mut after) = (VecDeque::new(), running.id);
    for actions in starts {
        let starts = Vec::from_iter((world.last_action + 1..).zip(actions));
        world.last_action += starts.len() as u64;
        steps.push_back(GuessStep { after: std::mem::replace(&mut after, world.last_action), starts });
    }
    let keys = depends_on.as_ref().map(|all| all.iter().map(|(name, arity)| name.key(*arity)).collect::<Vec<Key>>());
    if !steps.is_empty() {
        world.frame.guesses.push(Guess {
            agent: agent.id,
            steps: steps.clone().into(),
            depends_on: depends_on
                .map(|all| all.into_iter().map(|(name, arity)| (as_the_body_has_it(name), arity)).collect()),
            until: until.saturating_sub(world.ahead),
        });
    }
    keep(world, place, Forecast { steps, depends_on: keys, until, made: world.shared.frame, ..Forecast::default() });
    Some(())
}

/// Without the quotes that a name may have in a program.
fn as_the_body_has_it(name: Name) -> String {
    let atom = Term::Atom(name);
    if let View::Atom(name) = atom.view() { name.to_owned() } else { atom.to_string() }
}

struct Foresight {
    /// Those of each step. All steps but the last have one, which is atomic.
    starts: Vec<Vec<Term>>,
    reads: Reads,
    until: u64,
}

/// Has the copy think a moment from now, as the agent will when the body takes each step.
fn foresee(
    mut copy: Agent,
    mut ticket: Ticket,
    until: u64,
    shared: &mut Shared,
    workspace: &mut Workspace,
) -> Foresight {
    let (witness, ledger, trace) = (copy.beliefs.call_witness(), shared.ledger.clone(), shared.settings.trace);
    (shared.now, shared.frame) = (shared.now + 1, shared.frame + 1);
    (shared.is_settled, shared.settings.trace) = (true, false);
    let mut found = Foresight { starts: Vec::new(), reads: Reads::default(), until };
    while found.starts.len() < MOST_STEPS {
        workspace.out.holds_until = found.until;
        Mind::with(&mut copy, shared, workspace, |mind| {
            clock::catch_up(mind);
            actions::reported(mind, ticket, Report::Succeeded);
        });
        let is_busy = Mind::with(&mut copy, shared, workspace, thinking::think);
        let (mut tickets, mut starts, mut is_sure) = (Vec::new(), Vec::new(), workspace.out.holds_until > shared.now);
        for effect in workspace.out.effects.drain(..) {
            match effect {
                Effect::Start(ticket, action) => {
                    tickets.push(ticket);
                    starts.push(action);
                }
                Effect::Cancel(_) | Effect::Stop(..) => is_sure = false,
                _ => {}
            }
        }
        if is_busy || !is_sure || starts.is_empty() {
            if found.starts.is_empty() {
                found.reads = witness.reads();
            }
            break;
        }
        found.reads.extend(&witness.reads());
        found.until = workspace.out.holds_until;
        found.starts.push(starts);
        let is_link = |it: &&Action| tickets == [it.ticket] && it.blocking && it.kind == ActionKind::Atomic;
        let Some(link) = copy.actions().iter().find(is_link).filter(|_| !copy.interest.may_meet(POLLED)) else { break };
        ticket = link.ticket;
        // What the body senses of the atomic action may concern a condition that has only now been read.
        interest::add_reads(&copy, &mut found.reads);
        if !copy.heeds_only_its_program {
            break;
        }
    }
    (shared.now, shared.frame) = (shared.now - 1, shared.frame - 1);
    (shared.is_settled, shared.settings.trace, shared.ledger) = (false, trace, ledger);
    found
}
