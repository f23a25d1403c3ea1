//! Finds the `-!` plan for a failure, and tells the author of those that have none.

use mind_lang::Term;
use mind_lang::ir::{Code, Diagnostic, Name, Span, Step, Trigger};
use smallvec::SmallVec;

use super::above::Above;
use super::events::Origin;
use super::mind::Mind;
use super::note::Note;
use super::pause::Task;
use super::stack::{Outcome, State};
use super::unwind::Then;
use super::warnings::{Cause, Complaint};
use super::{goal_states, select, unwind};
use crate::effect::StackId;
use crate::fault::{Account, Blame, Failure, Fault, GoalStack, Site};
use crate::shared::PlanHandle;

/// How many goals of a stack a message shows.
const GOALS_SHOWN: usize = 12;

/// Fails the stack's current step.
pub fn fail(mind: &mut Mind<impl Above>, id: StackId, fault: Fault) {
    let Some((depth, has_way)) = mind.agent.stacks.get(id).map(|stack| (stack.frames.len(), stack.has_way)) else {
        return;
    };
    if !(has_way && Above::mend_way(mind, id, &fault)) {
        fail_from(mind, id, depth, fault);
    }
}

/// Fails the goal of the frame at `depth`, or with the number of frames, the stack's current step.
pub fn fail_from(mind: &mut Mind<impl Above>, id: StackId, depth: usize, mut fault: Fault) {
    let stack = &mind.agent.stacks[id];
    let pending = match &stack.state {
        State::Posting(trigger, goal) if depth == stack.frames.len() => Some((depth, *trigger, goal.clone())),
        _ => None,
    };
    let mut candidates = pending.into_iter();
    let mut below = (depth + 1).min(stack.frames.len());
    let handler = loop {
        let next = candidates.next().or_else(|| {
            below = below.checked_sub(1)?;
            let frame = &mind.agent.stacks[id].frames[below];
            Some((below, frame.trigger, frame.goal.clone()))
        });
        let Some((depth, trigger, goal)) = next.filter(|_| !fault.unhandled) else { break None };
        let trigger = match trigger {
            Trigger::Achieve => Trigger::Failed,
            Trigger::Test => Trigger::TestFailed,
            _ => continue,
        };
        if goal.key().is_some_and(|key| select::can_handle(mind, id, trigger, key)) {
            break Some((depth, trigger, goal));
        }
    };
    fault = locate(mind, id, fault, None);
    mind.note(Note::Failing { id, depth, fault: &fault, handler: handler.as_ref().map(|(at, ..)| *at) });
    goal_states::note_failure(mind, id, depth, &fault, handler.is_some());
    if handler.as_ref().is_some_and(|(at, ..)| *at == depth) {
        cut_poster_short(mind, id, depth);
    }
    match handler {
        Some((depth, trigger, goal)) => unwind::unwind(mind, id, depth, Then::Recover(trigger, goal, fault)),
        None => {
            warn_of_lost_goal(mind, id, &fault);
            unwind::unwind(mind, id, 0, Then::End(Outcome::Failed(fault)))
        }
    }
}

/// The world's failures are part of life, until one ends a goal that nobody else will hear of.
fn warn_of_lost_goal(mind: &mut Mind<impl Above>, id: StackId, fault: &Failure) {
    let stack = &mind.agent.stacks[id];
    let is_own = stack.parent.is_none() && matches!(stack.intention.origin, Origin::Nobody) && !stack.is_ending();
    let is_news = is_own && fault.blame == Blame::World && !fault.is_foreseen;
    let Some(goal) = is_news.then(|| stack.first_goal()).flatten().map(|goal| goal.annotated(Term::Nil)) else {
        return;
    };
    let (shown, name) = (goal.brief(), goal.name().map(ToString::to_string).unwrap_or_default());
    let head =
        if goal.args().is_empty() { name } else { format!("{name}({})", vec!["_"; goal.args().len()].join(", ")) };
    let mut hint = format!("a plan for `-!{head}` can try again, or say that this is all right");
    if fault.error.is("behavior_failed", 0) && fault.reason().is("no_rule", 0) {
        hint = format!("a `persistent.` behavior waits for a rule; or {hint}");
    }
    let message = format!("the goal `{shown}` has failed, and nothing caught that: {}", fault.message);
    mind.warn_at_step(id, Complaint { cause: Cause::Lost(goal), message, hint });
}

/// The plan that a stack is in, or else the nearest above it, and the number of the step that it has come to.
pub fn current_step<'a>(mind: &Mind<'a, impl Above>, id: StackId) -> Option<(PlanHandle<'a>, usize)> {
    let frame = mind.agent.stacks.lineage(id).find_map(|stack| stack.frames.last())?;
    // A step whose query has paused is to be begun anew.
    let is_next = mind.has_paused()
        && matches!(mind.agent.stacks[id].state, State::Ready)
        && mind.agent.pause().is_some_and(|pause| pause.task == Task::Turn(id));
    Some((frame.plan.open(mind.shared), frame.next.saturating_sub(u32::from(!is_next)) as usize))
}

/// When a goal that `!Variable` posted fails as a whole, not in a step of its plan, Jason ends the posting plan
/// along with the `-!` plan. Agents with a body are spared this.
fn cut_poster_short(mind: &mut Mind<impl Above>, id: StackId, depth: usize) {
    let poster = depth.checked_sub(1).and_then(|below| mind.agent.stacks[id].frames.get_mut(below));
    let Some(poster) = poster.filter(|_| mind.agent.body.is_none()) else { return };
    let steps = &poster.plan.open(mind.shared).steps;
    if matches!(steps[poster.next.saturating_sub(1) as usize].0, Step::Achieve(Term::Var(_))) {
        poster.next = steps.iter().rposition(|(step, _)| matches!(step, Step::End)).unwrap_or_default() as u32;
    }
}

/// Gives a failure its annotations and its message, once, where it begins. `place` defaults to the current step.
pub fn locate(mind: &mut Mind<impl Above>, id: StackId, mut fault: Fault, place: Option<Site>) -> Fault {
    if fault.report.is_some() {
        return fault;
    }
    let current = current_step(mind, id);
    let step = current.as_ref().map(|(plan, at)| &plan.steps[*at]);
    let top = mind.agent.stacks.lineage(id).find_map(|stack| stack.frames.last());
    let place = place.or_else(|| Some(top?.plan.site(mind.shared, step?.1))).or_else(|| initial_goal(mind, id));
    let mut annotations = SmallVec::<[(&str, Term); 5]>::new();
    annotations.extend([("error", fault.error.clone()), ("error_msg", Term::string(&fault.message))]);
    if let Some((program, span)) = &place {
        annotations.push(("code_src", Term::string(program.code.sources.name(span.file))));
        annotations.push(("code_line", Term::Number(program.code.sources.line(*span) as f64)));
    }
    let stack = &mind.agent.stacks[id];
    let (base, count) = (stack.base(), stack.vars.len() as u32);
    let term = step.and_then(|(step, _)| step.term()).filter(|term| base + term.variable_count() <= count);
    if let Some(term) = term.filter(|_| !stack.frames.is_empty()) {
        annotations
            .extend(mind.query(id, |query| query.substitute(term, base)).map(|code| ("code", code.standalone())));
    }
    for (name, value) in annotations {
        if !fault.annotations.iter().any(|own| own.is(name, 1)) {
            fault.annotations.push(Term::literal(Name::new(name), &mut [value], Term::Nil));
        }
    }
    fault.report = Some(match fault.blame {
        Blame::World => String::new().into(),
        _ => Account::Noted((fault.message.clone(), place, goal_stack(mind, id)).into()),
    });
    fault
}

/// Where the goal that a stack is posting stands in the source, if it is an initial one.
fn initial_goal(mind: &Mind<impl Above>, id: StackId) -> Option<Site> {
    let State::Posting(_, goal) = &mind.agent.stacks[id].state else { return None };
    let (_, span) = mind.code().goals.iter().find(|(written, _)| written.key() == goal.key())?;
    Some((mind.loaded.program.clone(), *span))
}

pub fn goal_stack(mind: &Mind<impl Above>, id: StackId) -> GoalStack {
    let (mut goals, mut step) = (Vec::new(), None);
    for frame in mind.agent.stacks.lineage(id).flat_map(|stack| stack.frames.iter().rev()).take(GOALS_SHOWN) {
        let at = step.take().unwrap_or(frame.plan.open(mind.shared).steps[frame.next.saturating_sub(1) as usize].1);
        if frame.part {
            step = Some(at);
        } else {
            goals.push((frame.trigger, frame.goal.clone(), frame.plan.site(mind.shared, at)));
        }
    }
    let all: usize = mind.agent.stacks.lineage(id).map(|stack| stack.frames.len()).sum();
    GoalStack(goals, all.saturating_sub(GOALS_SHOWN))
}

pub fn report_failure(mind: &mut Mind<impl Above>, failure: &Failure) {
    mind.report(failure.text());
}

/// Reports a fault that ends no intention.
pub fn report_at(mind: &mut Mind<impl Above>, code: &Code, span: Span, failure: &Failure) {
    mind.report(Diagnostic::error(span, &failure.message).render(&code.sources));
}

/// Reports a mistake that a condition at this place passed over, if there was one.
#[inline(always)]
pub fn warn_of_condition(mind: &mut Mind<impl Above>, code: &Code, span: Span) {
    if mind.out.passed_over.is_some()
        && let Some(fault) = mind.out.passed_over.take()
    {
        warn_at(mind, code, span, &fault);
    }
}

#[cold]
fn warn_at(mind: &mut Mind<impl Above>, code: &Code, span: Span, fault: &Failure) {
    let warning = Diagnostic::warning(span, &fault.message).hint("that part of the condition counts as false");
    mind.report(warning.render(&code.sources));
}
