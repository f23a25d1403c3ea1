//! Where a search has a choice: among the plans for a goal, and among the solutions of a condition.

use mind_lang::Term;
use mind_lang::ir::{Code, Key, Lookahead, Step, Trigger};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::search::{Bindings, Pursuit, Search, Sort, Untried};
use super::way::Kind;
use super::{Above, attempt, effects, steps};
use crate::fault::{Fallible, event_text};
use crate::intentions::Mind;
use crate::query::solutions::{self, Solutions, Solved};
use crate::query::{Flow, passes};
use crate::shared::PlanRef;

/// A goal that needs a plan.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Call {
    pub trigger: Trigger,
    pub pursuit: Pursuit,
    /// Which of the plans in the past it was pursued by.
    pub past: Option<u32>,
    /// The rank of the one plan that it may have.
    pub only: Option<u32>,
}

/// A condition that is being solved.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Question {
    purpose: Purpose,
    /// As they were before it was asked.
    before: Bindings,
    /// Tells its solutions in the memo, once it has had one.
    serial: Option<u64>,
    steps: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Purpose {
    Plan {
        call: Call,
        rank: u32,
        plan: PlanRef,
        base: u32,
    },
    /// With the action's unbound variables, and how many choice points there were before it.
    Effect {
        action: Term,
        open: Term,
        number: u32,
        base: u32,
        points: u32,
    },
    /// A test, with its unbound variables.
    Test(Term),
    /// An `if`, which jumps here unless it holds.
    Branch(u32),
    /// A `while`, likewise.
    Pass(u32),
    Wait,
}

impl Question {
    pub fn plan_mut(&mut self) -> Option<&mut PlanRef> {
        if let Purpose::Plan { plan, .. } = &mut self.purpose { Some(plan) } else { None }
    }
}

impl Call {
    pub fn new(search: &mut Search, (trigger, goal): (Trigger, Term), is_last: bool, past: Option<u32>) -> Call {
        let key = goal.fingerprint().mix(trigger as u64).mix(search.imagined.fingerprint()).0 | 1;
        let poster = search.frame().filter(|frame| is_last && past.is_none() && frame.guard != search.at.frame);
        let shared = poster.and_then(|frame| frame.pursuit()).filter(|it| it.goal.is_ground() && goal.is_ground());
        let (is_tail_call, sequel) = (shared.is_some(), shared.map(|pursuit| pursuit.sequel));
        let sequel = sequel.unwrap_or_else(|| search.next_serial());
        let points = search.points.len() as u32;
        let pursuit = Pursuit { goal, key, sequel, is_tail_call, points, memo: 0, has_recurred: false };
        Call { trigger, pursuit, past, only: None }
    }
}

/// The plans for an event, in order.
pub(super) enum Candidates<'a> {
    Written(u32, &'a [u32]),
    Own(Vec<PlanRef>),
}

impl<'a> Candidates<'a> {
    #[inline]
    pub fn of(mind: &Mind<'a, impl Above>, trigger: Trigger, goal: &Term) -> Candidates<'a> {
        match (goal.key(), mind.agent.own_plans()) {
            (Some(key), None) => Candidates::Written(mind.agent.program, mind.code().plans_for(trigger, key)),
            (Some(key), Some(_)) => Candidates::Own(mind.agent.plans(mind.shared, Some((trigger, key)))),
            (None, _) => Candidates::Own(Vec::new()),
        }
    }

    #[inline]
    pub fn get(&self, rank: u32) -> Option<PlanRef> {
        match self {
            Candidates::Written(program, numbers) => {
                numbers.get(rank as usize).map(|it| PlanRef::Written(*program, *it))
            }
            Candidates::Own(plans) => plans.get(rank as usize).cloned(),
        }
    }

    pub fn rank_of(&self, plan: &PlanRef) -> Option<u32> {
        (0..).map_while(|rank| self.get(rank)).position(|other| other == *plan).map(|rank| rank as u32)
    }
}

/// Imagines a subgoal.
pub(super) fn pursue(
    search: &mut Search,
    mind: &mut Mind<impl Above>,
    event: (Trigger, Term),
    past: Option<u32>,
    last: u64,
) -> Flow {
    let Some(plan) = search.frame().map(|frame| frame.plan(mind)) else { return Ok(false) };
    if has_subplan_for(plan.code(), &event) {
        return Ok(steps::stop_at_horizon(search, mind));
    }
    let is_last = matches!(plan.steps[search.at.next as usize].0, Step::End);
    let call = Call::new(search, event, is_last, past);
    let Pursuit { goal, key, sequel, is_tail_call, .. } = &call.pursuit;
    if let Some(same) = search.open.get(key).and_then(|at| search.frames[*at as usize].pursuit_mut()) {
        same.has_recurred |= same.sequel != *sequel;
        let why = || format!("`{}` comes up again below itself, and nothing has changed", goal.standalone().brief());
        return Ok(attempt::stop(search, mind, |_, _| why()));
    }
    if *is_tail_call && !visit(search, Key(*key).mix(*sequel), !search.points.is_empty()) {
        return Ok(false);
    }
    try_plans(search, mind, call, 0, last)
}

/// Which sub-plans a goal sees depends on the stack, so that is left to the interpreter.
fn has_subplan_for(code: &Code, (trigger, goal): &(Trigger, Term)) -> bool {
    let mut subplans = code.plans.iter().filter(|plan| plan.parent.is_some() && plan.trigger == *trigger);
    code.has_subplans && subplans.any(|plan| plan.head.key().is_none_or(|key| Some(key) == goal.key()))
}

/// Whether it is worth going on from here.
#[inline]
pub(super) fn visit(search: &mut Search, place: Key, may_come_back: bool) -> bool {
    let cost = if search.aim.is_cheapest { search.cost } else { 0.0 };
    search.memo.visit(place.0, cost, may_come_back)
}

pub(super) fn try_plans(search: &mut Search, mind: &mut Mind<impl Above>, call: Call, from: u32, last: u64) -> Flow {
    let (goal, before) = (&call.pursuit.goal, search.bindings());
    let candidates = Candidates::of(mind, call.trigger, goal);
    let only = if let Some(Kind::Plan { rank, .. }) = search.expected() { Some(*rank) } else { call.only };
    for rank in only.unwrap_or(from)..only.map_or(u32::MAX, |only| only.saturating_add(1)) {
        let Some(reference) = candidates.get(rank) else { break };
        let plan = reference.open(mind.shared);
        mind.out.steps += 1;
        // A context that the filter has ruled out is still asked while that may tell the author something.
        if passes(&plan.filter, goal.args(), search.imagined.beliefs()).is_none() && !attempt::is_news(search) {
            continue;
        }
        if only.is_none() && candidates.get(rank + 1).is_some() {
            search.offer(Untried::Plans(call.clone(), rank + 1));
        }
        let base = search.vars.len() as u32;
        let fits = search.ask(mind, |query| {
            query.allocate(plan.variables.len());
            query.unify_trigger(&plan.head, base, goal)
        })?;
        if !fits && search.points.len() > call.pursuit.points as usize {
            return Ok(false);
        } else if !fits {
            search.unbind(before);
            continue;
        }
        let purpose = Purpose::Plan { call, rank, plan: reference.clone(), base };
        return ask(search, mind, plan.context.as_ref().map(|context| &context.term), base, purpose, last);
    }
    let why = || format!("there is no plan that fits {}", event_text(call.trigger, goal));
    Ok(attempt::stop(search, mind, |_, _| why()))
}

/// Solves a condition, and goes on with its first solution.
#[inline]
pub(super) fn ask(
    search: &mut Search,
    mind: &mut Mind<impl Above>,
    condition: Option<&Term>,
    base: u32,
    purpose: Purpose,
    last: u64,
) -> Flow {
    let (wants_more, began) = (wants_more(search, mind, &purpose), mind.out.steps);
    let question = Question { purpose, before: search.bindings(), serial: None, steps: 0 };
    let Some(condition) = condition else { return answer(search, mind, Ok(Solved::Yes(None)), question, last) };
    mind.out.random.0 = Pcg32::new(search.aim.seed.wrapping_add(search.trace.len() as u64), search.at.next.into());
    let solved = search.ask(mind, |query| solutions::first(query, condition, base, last, wants_more));
    let steps = mind.out.steps - began;
    answer(search, mind, solved, Question { steps, ..question }, last)
}

pub(super) fn ask_on(
    search: &mut Search,
    mind: &mut Mind<impl Above>,
    solutions: Solutions,
    question: Question,
    last: u64,
) -> Flow {
    let (wants_more, began) = (wants_more(search, mind, &question.purpose), mind.out.steps);
    mind.out.random.0 = Pcg32::new(Key(search.aim.seed).mix(search.next_serial()).0, 0);
    let solved = search.ask(mind, |query| solutions::next(query, solutions, last, wants_more));
    let steps = question.steps + (mind.out.steps - began);
    answer(search, mind, solved, Question { steps, ..question }, last)
}

/// Whether any but the first solution is a choice of the agent's.
fn wants_more(search: &Search, mind: &Mind<impl Above>, purpose: &Purpose) -> bool {
    match purpose {
        Purpose::Plan { plan, .. } => {
            let plan = plan.open(mind.shared);
            !plan.chosen.args().is_empty() && (!search.is_committed() || plan.lookahead.is_some())
        }
        Purpose::Effect { open, .. } | Purpose::Test(open) => !open.args().is_empty() && !search.is_committed(),
        Purpose::Branch(_) | Purpose::Pass(_) | Purpose::Wait => false,
    }
}

fn answer(
    search: &mut Search,
    mind: &mut Mind<impl Above>,
    solved: Fallible<Solved>,
    mut question: Question,
    last: u64,
) -> Flow {
    let is_first = question.serial.is_none();
    let more = match solved? {
        Solved::Paused(solutions) => return Ok((search.offer(Untried::Solutions(solutions, question)), false).1),
        Solved::No if is_first => {
            search.unbind(question.before);
            return go_without(search, mind, question, last);
        }
        Solved::No => return Ok(false),
        Solved::Yes(more) => more,
    };
    let values = match &question.purpose {
        Purpose::Plan { plan, base, .. } => search.resolve(mind, &plan.open(mind.shared).chosen, *base)?,
        Purpose::Effect { open, .. } | Purpose::Test(open) => search.resolve(mind, open, 0)?,
        Purpose::Branch(_) | Purpose::Pass(_) => return Ok(true),
        Purpose::Wait => return Ok(search.choose(steps::plain_deed())),
    };
    let (serial, has_more) = (*question.serial.get_or_insert_with(|| search.next_serial()), more.is_some());
    more.into_iter().for_each(|more| search.offer(Untried::Solutions(more, question.clone())));
    // Solutions that differ only in what nothing uses are one.
    if (has_more || !is_first) && values.is_ground() && !visit(search, values.fingerprint().mix(serial), has_more) {
        return Ok(false);
    }
    match question.purpose {
        Purpose::Plan { call, rank, plan, base } => {
            take_plan(search, mind, call, (rank, plan, base), values.standalone())
        }
        Purpose::Effect { action, open, number, base, points } => {
            // What an action does is not the agent's choice, but what it is done to is.
            if open.args().is_empty() || search.is_committed() {
                search.points.truncate(points as usize);
            }
            effects::act(search, mind, &action, values.standalone(), Some((number, base)))
        }
        _ => Ok(search.choose(Kind::Test(values.standalone()))),
    }
}

fn take_plan(
    search: &mut Search,
    mind: &mut Mind<impl Above>,
    call: Call,
    (rank, reference, base): (u32, PlanRef, u32),
    values: Term,
) -> Flow {
    let (plan, Call { pursuit, past, .. }) = (reference.open(mind.shared), call);
    if search.frame().is_some_and(|frame| frame.depth as usize >= mind.limits().depth) {
        return Ok(attempt::stop(search, mind, |_, _| "its goals go deeper than the limit".to_owned()));
    }
    let goal = search.resolve(mind, &pursuit.goal, 0)?.standalone();
    if !search.choose(Kind::Plan { goal, rank, values }) {
        return Ok(false);
    }
    let is_committed = search.is_committed() && plan.lookahead.is_none();
    if is_committed {
        search.points.truncate(pursuit.points as usize);
    }
    if plan.lookahead == Some(Lookahead::Cheapest) && !std::mem::replace(&mut search.aim.is_cheapest, true) {
        search.memo.truncate(0);
    }
    let pursuit = Pursuit { memo: search.memo.len() as u32, ..pursuit };
    search.enter(Sort::Goal(reference, pursuit), base, plan.until.is_some() || plan.maintain.is_some(), is_committed);
    search.at.past = past.map(|level| (level, 0));
    Ok(true)
}

/// A condition has no solution.
fn go_without(
    search: &mut Search,
    mind: &mut Mind<impl Above>,
    Question { purpose, steps, .. }: Question,
    last: u64,
) -> Flow {
    Ok(match purpose {
        Purpose::Plan { call, plan, base, .. } => attempt::stop(search, mind, |search, mind| {
            let (goal, plan) = (call.pursuit.goal.standalone().brief(), plan.open(mind.shared));
            format!("the plan for `{goal}` {}", attempt::lack(search, mind, &plan, base, steps))
        }),
        Purpose::Effect { action, number, base, .. } => attempt::stop(search, mind, |search, mind| {
            let plan = &mind.code().effects[number as usize].plan;
            format!("`{}` {}", action.standalone().brief(), attempt::lack(search, mind, plan, base, steps))
        }),
        Purpose::Test(_) => return steps::fail_test(search, mind, last),
        Purpose::Branch(to) => (search.at.next = to, true).1,
        Purpose::Pass(exit) => steps::leave_loop(search, exit),
        Purpose::Wait => steps::stop_at_horizon(search, mind),
    })
}
