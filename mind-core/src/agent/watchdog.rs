//! Notices what no single step brings about: an intention that waits in vain, and a goal that piles up.

use std::collections::BTreeMap;

use mind_lang::Term;
use mind_lang::ir::{Op, Plan, Step};

use super::{Agent, Mind};
use crate::behaviors::{deadlines, rests, running};
use crate::body::{Action, actions, arbiter, switches};
use crate::effect::StackId;
use crate::explain::activity;
use crate::frame::ActionKind;
use crate::intentions::{Cause, Complaint, PATIENCE, Stack, State, Timer, Until, titles, wait};
use crate::shared::{Channels, Shared};
use crate::words::seconds;

/// So many intentions for one goal are a pile.
const PILE: usize = 5;
/// An agent with more stacks than this is counted only in some frames.
const COUNTED_ALWAYS: usize = 64;

/// A stack that waits for the body, or whose intention is switched out.
struct Waiter {
    stack: StackId,
    since: u64,
    /// What it asks for, and whether as a claim. `None` if it is switched out.
    wish: Option<(Channels, bool)>,
}

/// How long something that is over flags its agent.
const FLAG_TIME: u64 = 60_000;

/// Whether the cause of a warning that was raised at this time still lasts.
pub fn is_still_so(agent: &Agent, shared: &Shared, cause: &Cause, raised: u64) -> bool {
    let is_recent = shared.now.saturating_sub(raised) < FLAG_TIME;
    match cause {
        Cause::Past => is_recent,
        Cause::Lost(goal) => {
            let mut first_goals = shared.program(agent.program).program.code.goals.iter();
            let is_missed = agent.stacks.len() == 0 || first_goals.any(|(first, _)| first.key() == goal.key());
            (is_recent || is_missed) && pursuers_of(agent, goal) == 0
        }
        Cause::Waiting(id) => waiting_since(agent, *id).is_some_and(|since| since < raised),
        Cause::Failing(id) => rests::keeps_failing(agent, *id),
        Cause::Piling(goal) => is_piling_up(agent, goal),
    }
}

/// When a stack asked another agent or the body, if only an answer can end its wait.
fn asked_at(stack: &Stack) -> Option<u64> {
    let State::Waiting(wait) = &stack.state else { return None };
    (matches!(wait.until, Until::Reply { .. } | Until::Sense { .. }) && wait.deadline().is_none()).then_some(wait.since)
}

/// Whether a plan posts its own goal again whatever happens, or has a `while (true)`.
fn loops_for_ever(plan: &Plan) -> bool {
    let posts_itself = |steps: &[(Step, _)]| {
        matches!(steps, [.., (Step::Achieve(goal), _), (Step::End, _)] if goal.key() == plan.head.key())
            && steps.iter().all(|(step, _)| !matches!(step, Step::Unless(..)))
    };
    plan.context.is_none() && plan.head.args().is_empty() && posts_itself(&plan.steps)
        || plan.steps.iter().any(|(step, _)| matches!(step, Step::Pass(Some(condition), _) if condition.is("true", 0)))
}

fn waiters(agent: &Agent) -> impl Iterator<Item = Waiter> {
    let waiter = |stack, since: Option<u64>, wish| Some(Waiter { stack, since: since?, wish });
    let actions = agent.actions().iter().filter_map(move |it| waiter(it.stack, it.since, Some((it.channels, false))));
    let claims = agent.claims().iter().filter_map(move |it| waiter(it.stack, it.since, Some((it.channels, true))));
    let switched = agent.stacks.iter().filter(|root| root.intention.suspender.is_some() && !root.intention.suspended);
    let switched = switched.filter_map(move |root| waiter(root.id, Some(root.intention.switched_at), None));
    actions.chain(claims).chain(switched).filter(|waiter| agent.stacks.has(waiter.stack))
}

/// Since when a stack has waited for the body or for an answer.
fn waiting_since(agent: &Agent, id: StackId) -> Option<u64> {
    let asked = asked_at(agent.stacks.get(id)?);
    let querying = agent.pause().filter(|pause| pause.task.stack() == Some(id)).map(|pause| pause.since);
    waiters(agent).filter(|waiter| waiter.stack == id).map(|waiter| waiter.since).chain(asked).chain(querying).min()
}

/// Each intention, with its first goal, or without one, the action that it is at.
fn aims(agent: &Agent) -> impl Iterator<Item = (StackId, Term)> {
    let action = |root: &Stack| {
        let State::Acting(ticket) = root.state else { return None };
        agent.actions().iter().find(|action| action.ticket == ticket).map(|action| action.term.clone())
    };
    let roots = agent.stacks.iter().filter(|stack| stack.parent.is_none() && !stack.is_ending());
    roots.filter_map(move |root| Some((root.id, root.first_goal().or_else(|| action(root))?.annotated(Term::Nil))))
}

pub fn pursuers_of(agent: &Agent, goal: &Term) -> usize {
    aims(agent).filter(|(_, aim)| aim == goal).count()
}

fn is_piling_up(agent: &Agent, goal: &Term) -> bool {
    pursuers_of(agent, goal) >= PILE
}

/// Once the agent has thought. `oldest_new` is the serial number that it began with.
#[inline]
pub fn look_for_trouble(mind: &mut Mind, oldest_new: u64) {
    if std::mem::take(&mut mind.out.is_watchdog_due) {
        look_into_waits(mind);
    }
    let count = mind.agent.stacks.len();
    if std::mem::take(&mut mind.out.has_intended)
        && count >= PILE
        && (count <= COUNTED_ALWAYS || mind.shared.frame.is_multiple_of((count / COUNTED_ALWAYS) as u64))
    {
        look_for_piles(mind, oldest_new);
    }
}

#[cold]
fn look_into_waits(mind: &mut Mind) {
    let (now, mut next) = (mind.now(), None);
    // Without a body and without timers nothing will change, and a run must be able to end.
    let again = (mind.agent.body.is_some() || mind.agent.next_timer().is_some()).then(|| mind.after(PATIENCE));
    let mut is_due = |since: u64, again: Option<u64>| {
        let time = since.saturating_add(PATIENCE);
        next = next.into_iter().chain(if time > now { Some(time) } else { again }).min();
        time <= now
    };
    let waiters: Vec<Waiter> = waiters(mind.agent).filter(|waiter| is_due(waiter.since, again)).collect();
    let askers = mind.agent.stacks.iter().filter(|stack| asked_at(stack).is_some_and(|since| is_due(since, None)));
    askers.map(|stack| stack.id).collect::<Vec<_>>().into_iter().for_each(|id| warn_of_silence(mind, id));
    // A long queue has one cause.
    waiters.iter().take(COUNTED_ALWAYS).for_each(|waiter| look_into(mind, waiter));
    mind.agent.more().has_watchdog = next.map(|time| mind.agent.set_timer(time, Timer::Watchdog)).is_some();
}

/// After each frame in which a query has not ended.
pub(super) fn look_into_pause(mind: &mut Mind) {
    let Some((task, since)) = mind.agent.pause().map(|pause| (pause.task, pause.since)) else { return };
    if mind.now().saturating_sub(since) < PATIENCE {
        return;
    }
    let message = format!("a query has run for {}, and its agent does nothing else meanwhile", seconds(PATIENCE));
    let hint = "put its most selective goal first, or split it into steps".to_owned();
    match task.stack() {
        Some(id) => mind.warn_at_step(id, Complaint { cause: Cause::Waiting(id), message, hint }),
        None => mind.report(format!("warning: {message}")),
    }
}

fn warn_of_silence(mind: &mut Mind, id: StackId) {
    let (what, hint) = match wait::waiting_for(mind, id) {
        Some(Until::Sense { .. }) => ("`.sense`", "the game must answer each query, if only with nothing"),
        _ => ("ask", "only another agent can answer; a fifth argument, such as `5s`, limits the wait"),
    };
    let message = format!("this {what} has had no answer for {}", seconds(PATIENCE));
    mind.warn_at_step(id, Complaint { cause: Cause::Waiting(id), message, hint: hint.to_owned() });
}

fn look_into(mind: &mut Mind, waiter: &Waiter) {
    let root = mind.agent.stacks[waiter.stack].root;
    let holders = holders_for(mind, root, waiter.wish);
    let Some(obstacle) = holders.iter().find_map(|(holder, is_whole)| obstacle(mind, root, *holder, *is_whole)) else {
        return;
    };
    let wanted = waiter.wish.map_or("the body".to_owned(), |(channels, _)| actions::channel_text(mind, channels));
    let (goal, time) = (titles::goal_title(mind, root, 0), seconds(mind.now() - waiter.since));
    let message = format!("`{goal}` has waited {time} for {wanted}, behind {obstacle}");
    let hint = "give it a higher `priority`, or give the other an end: `until`, a goal condition or a `timeout`";
    mind.warn_at_step(waiter.stack, Complaint { cause: Cause::Waiting(waiter.stack), message, hint: hint.to_owned() });
}

/// The stacks that keep an intention waiting, each with whether it does so until it ends, or only for one action.
fn holders_for(mind: &Mind, root: StackId, wish: Option<(Channels, bool)>) -> Vec<(StackId, bool)> {
    let Some((channels, is_claim)) = wish else {
        return switches::suspender_of(mind, root)
            .filter(|id| mind.agent.stacks.has(*id))
            .map(|id| (id, true))
            .into_iter()
            .collect();
    };
    let outranks = |holder| arbiter::rank(mind, holder) > arbiter::rank(mind, root);
    let claims = mind.agent.claims().iter().filter(|claim| claim.held && claim.channels & channels != 0);
    let claims = claims.filter(|claim| claim.root != root && (is_claim || outranks(claim.root)));
    let occupants = arbiter::occupants(mind, channels).filter(|_| !is_claim);
    let occupants = occupants.filter_map(|action| Some((actions::asker(mind, action)?, outranks(action.root))));
    claims.map(|claim| (claim.stack, true)).chain(occupants).collect()
}

/// What about a holder will not end by itself, in words.
fn obstacle(mind: &Mind, waiter: StackId, holder: StackId, is_whole: bool) -> Option<String> {
    let (stacks, root) = (&mind.agent.stacks, mind.agent.stacks[holder].root);
    let below = |action: &&Action| {
        let asker = actions::asker(mind, action).filter(|_| action.is_running());
        asker.is_some_and(|asker| stacks.lineage(asker).any(|above| above.id == holder))
    };
    let running = || mind.agent.actions().iter().filter(below);
    let open = running().next().filter(|_| running().all(|action| action.kind == ActionKind::Open));
    if let Some((action, asker)) = open.and_then(|action| Some((action, actions::asker(mind, action)?))) {
        // One that is outranked is meant to wait for an end that the author has written.
        let is_meant = arbiter::rank(mind, root) > arbiter::rank(mind, waiter) && has_written_end(mind, asker);
        if !is_meant && !deadlines::is_timed(mind, asker) {
            let (action, goal) = (action.term.brief(), titles::goal_title(mind, root, 0));
            return Some(format!("the open action `{action}` of `{goal}`, which does not end by itself"));
        }
    }
    if is_whole && never_ends(mind, holder) && !has_written_end(mind, holder) {
        return Some(format!("`{}`, which never ends", titles::goal_title(mind, root, 0)));
    }
    let waits_long =
        |id: &StackId| matches!(wait::waiting_for(mind, *id), Some(Until::Time(time)) if *time >= PATIENCE);
    let stands_still = match &mind.agent.more {
        Some(more) if mind.agent.body.is_some() => {
            mind.now().saturating_sub(more.upper.wishes.last_acted) >= PATIENCE
                && mind.agent.actions().iter().all(|it| !it.is_under_way())
        }
        _ => mind.agent.next_timer().is_none(),
    };
    (stands_still && !deadlines::has_timeout(mind, holder) && !stacks.tree(holder).iter().any(waits_long)).then(|| {
        format!(
            "`{}`, which does nothing: it is {}",
            titles::goal_title(mind, root, 0),
            innermost_activity(mind, holder)
        )
    })
}

fn innermost_activity(mind: &Mind, top: StackId) -> String {
    activity::activity(mind, mind.agent.stacks.tree(top).last().copied().unwrap_or(top))
}

/// Whether a condition, a `.done` or a race can end a stack, or any above it.
fn has_written_end(mind: &Mind, id: StackId) -> bool {
    mind.agent.stacks.lineage(id).any(|stack| can_be_ended(mind, stack))
}

fn can_be_ended(mind: &Mind, stack: &Stack) -> bool {
    let is_done = |(step, _): &(Step, _)| matches!(step, Step::Call(call) if call.op() == Some(Op::Call(mind_lang::ir::Builtin::Done)));
    let can_end = |plan: &Plan| {
        let has_end =
            |own: &mind_lang::ir::Behavior| own.until.is_some() || own.maintain.is_some() || own.timeout.is_some();
        plan.behavior.as_deref().is_some_and(has_end) || plan.steps.iter().any(is_done)
    };
    matches!(stack.state, State::Forked(false) | State::Unwinding(_))
        || stack.frames.iter().any(|frame| frame.guarded || can_end(&frame.plan.open(mind.shared)))
}

fn never_ends(mind: &Mind, id: StackId) -> bool {
    let stack = &mind.agent.stacks[id];
    let plans = || stack.frames.iter().filter(|frame| !frame.part).map(|frame| frame.plan.open(mind.shared));
    let goes_on = || match stack.state {
        State::Behaving => running::never_runs_out(mind, id),
        State::Forked(_) => stack.children.iter().any(|child| never_ends(mind, *child)),
        _ => false,
    };
    !can_be_ended(mind, stack) && (plans().any(|plan| loops_for_ever(&plan)) || goes_on())
}

#[cold]
fn look_for_piles(mind: &mut Mind, oldest_new: u64) {
    let mut piles: BTreeMap<Term, Vec<StackId>> = BTreeMap::new();
    aims(mind.agent).for_each(|(root, aim)| piles.entry(aim).or_default().push(root));
    for (goal, roots) in piles.into_iter().filter(|(_, roots)| roots.len() >= PILE) {
        // A Jason program may well start many at once.
        let has_grown = mind.agent.body.is_some() || roots.iter().any(|root| root.serial() < oldest_new);
        let youngest = roots.iter().max().filter(|root| has_grown && root.serial() >= oldest_new);
        let Some((root, first)) = youngest.and_then(|root| Some((*root, mind.agent.stacks[*root].frames.first()?)))
        else {
            continue;
        };
        let plan = first.plan.open(mind.shared);
        let message = format!("`{}` is piling up: {} intentions are at it", goal.brief(), roots.len());
        let hint = "mark its plan `@[single]`, or post it only if `not .desire(...)`".to_owned();
        mind.warn((plan.code(), plan.span), root, Complaint { cause: Cause::Piling(goal), message, hint });
    }
}
