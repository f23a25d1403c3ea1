//! The execute phase: Plch's Algorithm 1, with actions that last.

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Phase, Plan, Rule, Step, Trigger};

use super::company::waiting;
use super::instances::{Identity, Instance, Status};
use super::rests::Failed;
use super::running::Written;
use super::{Above, choice, deadlines, instances, progress, rests, running, scores, switching};
use crate::body::actions;
use crate::effect::StackId;
use crate::intentions::{Mind, Note, Outcome, Standing, Suspender, conditions};
use crate::query::Query;

/// Keeps the right instance running, or puts that off. Says whether it changed anything.
#[inline(never)]
pub fn select_rule(mind: &mut Mind<impl Above>, id: StackId, standing: Standing) -> bool {
    let (is_mid_run, running) = (progress::is_mid_run(mind, id), mind.running(id));
    let is_able = running.phase == Some(Phase::Execute)
        && running.ending.is_none()
        && !running.needs.is_acquiring()
        && standing.may_act()
        && !is_mid_run;
    let closing = running.rules.instances.iter().position(|instance| matches!(instance.status, Status::Dropped));
    running.rules.is_put_off = !is_able || closing.is_some();
    if running.rules.is_put_off {
        return closing.filter(|_| is_able).is_some_and(|at| hurry_instance(mind, id, at));
    }
    let written = mind.written(id);
    if mind.shared.has_company && waiting::review_waits(mind, id, &written) {
        return true;
    }
    rests::review_rests(mind, id, &written);
    let (rules, named) = (&mind.agent.running(id).rules, |own: &Instance| (own.identity.clone(), own.stack));
    match (rules.trying().map(named), rules.current().map(named)) {
        (Some((identity, stack)), current) => settle_trial(mind, id, &written, (&identity, stack), current),
        (None, Some((identity, stack))) => reconsider(mind, id, &written, (&identity, stack)),
        (None, None) => choose_anew(mind, id, &written),
    }
}

/// Notes whether an earlier rule waits for an instance that is closing. Says whether that is news.
fn hurry_instance(mind: &mut Mind<impl Above>, id: StackId, at: usize) -> bool {
    let (written, now) = (mind.written(id), mind.now());
    let rule = written.rules.get(mind.running(id).rules.instances[at].identity.rule);
    let earlier =
        rule.map_or(written.rules.len(), |rule| if rule.score.is_some() { rule.tier.end } else { rule.tier.start });
    let is_awaited = choice::first_instance(mind, id, &written, earlier).0.is_some();
    if mind.has_paused() {
        return true;
    }
    let since = &mut mind.running(id).rules.instances[at].since;
    let is_news = is_awaited && since.is_none();
    *since = is_awaited.then(|| since.unwrap_or(now));
    is_news
}

/// Whether an instance's own condition lets it go on.
pub(super) fn goes_on(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    (identity, stack): (&Identity, StackId),
) -> bool {
    let holds = written.rules[identity.rule].sticky || choice::still_holds(mind, id, written, identity);
    let has_paused = mind.has_paused();
    let Some(instance) = mind.running(id).rules.instance_mut(stack) else { return holds };
    instance.is_own_doing &= !holds || has_paused;
    holds || instance.is_own_doing && (instance.timeout.is_some() || !progress::is_at_open_end(mind, stack))
}

fn reconsider(mind: &mut Mind<impl Above>, id: StackId, written: &Written, current: (&Identity, StackId)) -> bool {
    let ((identity, stack), now) = (current, mind.now());
    let timeout = mind.running(id).rules.instance_mut(stack).and_then(|instance| {
        // Its time stood still while it was switched out.
        let away = instance.since.take().map_or(0, |since| now.saturating_sub(since));
        instance.timeout = instance.timeout.map(|time| time.saturating_add(away));
        instance.timeout
    });
    let is_late = timeout.is_some_and(|time| deadlines::is_overdue(mind, id, time));
    if is_late {
        rests::begin_rest(mind, id, identity.clone(), "its time ran out");
    }
    if is_late || !goes_on(mind, id, written, current) {
        mind.note(Note::RuleStopped { id, rule: identity.rule, stack, is_late, earlier: None });
        stop(mind, id, stack);
        progress::come_round(mind, id);
        conditions::make_stale(mind, id);
        return true;
    }
    if written.rules[identity.rule].uninterruptible {
        return false;
    }
    let earlier = choice::first_instance(mind, id, written, written.rules[identity.rule].tier.start).0;
    match earlier.or_else(|| scores::challenger(mind, id, written, current)) {
        Some(earlier) if acts_at_once(written, &written.rules[earlier.identity.rule]) => {
            displace(mind, id, written, current, &earlier.identity)
        }
        Some(earlier) => instances::start_instance(mind, id, written, earlier, Status::Trying),
        None => mind.agent.running(id).rules.has_waited && waiting::drop_losers(mind, id, written, current),
    }
}

/// It will not have its turn again.
fn stop(mind: &mut Mind<impl Above>, id: StackId, stack: StackId) {
    match switching::has_begun_behavior(mind, stack) {
        true => instances::drop_instance(mind, id, stack),
        false => instances::set_status(mind, id, stack, Status::Displaced),
    }
}

/// Whether a plan's trigger has no atom, number or repeated variable among its arguments.
fn has_open_trigger(plan: &Plan) -> bool {
    let args = plan.head.args();
    let is_open = |(at, arg): (usize, &Term)| {
        !(matches!(arg, Term::Atom(_) | Term::Number(_)) || matches!(arg, Term::Var(_)) && args[..at].contains(arg))
    };
    plan.head.shape().arithmetic || args.len() > 64 || args.iter().enumerate().all(is_open)
}

/// Whether a rule's first step is an action, or a behavior that nothing can keep from beginning. Only running it
/// tells of any other whether it acts or waits.
fn acts_at_once(written: &Written, rule: &Rule) -> bool {
    let code = written.0.code();
    let is_sure = |plan: &Plan| {
        let is_open = plan.context.is_none() && has_open_trigger(plan) && plan.single.is_none();
        is_open
            && plan.behavior.as_ref().is_some_and(|it| {
                it.needs.is_empty() && it.until.is_none() && it.maintain.is_none() && it.company.0 == 0
            })
    };
    match &written.0.steps[rule.body as usize].0 {
        Step::Act(action) => action.is_literal(),
        Step::Achieve(goal) => (goal.key().and_then(|key| code.plans_for(Trigger::Achieve, key).first()))
            .is_some_and(|plan| is_sure(&code.plans[*plan as usize])),
        _ => false,
    }
}

fn displace(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    current: (&Identity, StackId),
    earlier: &Identity,
) -> bool {
    let (identity, stack) = current;
    mind.note(Note::RuleStopped { id, rule: identity.rule, stack, is_late: false, earlier: Some(earlier.rule) });
    if written.rules[identity.rule].tier.contains(&earlier.rule) {
        stop(mind, id, stack);
    } else if instances::keeps_its_place(mind, stack) {
        let suspender = foresee(mind, id, written, earlier);
        instances::set_status(mind, id, stack, Status::Parked(suspender));
    } else {
        instances::set_status(mind, id, stack, Status::Displaced);
    }
    progress::come_round(mind, id);
    conditions::make_stale(mind, id);
    true
}

/// An instance that was tried beside the current one has not ended, so it wants the body, or time.
fn settle_trial(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    trial: (&Identity, StackId),
    current: Option<(Identity, StackId)>,
) -> bool {
    if !actions::is_blocked(mind, trial.1) || waiting::is_asking(mind, trial.1) {
        mind.running(id).rules.is_put_off = true;
        return false;
    }
    match current {
        _ if !goes_on(mind, id, written, trial) => instances::drop_instance(mind, id, trial.1),
        _ if mind.has_paused() => {}
        Some((identity, stack)) => return displace(mind, id, written, (&identity, stack), trial.0),
        None if is_making_way(mind, id) => return false,
        None => instances::set_status(mind, id, trial.1, Status::Current),
    }
    conditions::make_stale(mind, id);
    true
}

/// Whether behaviors under a parked instance have yet to switch out.
fn is_making_way(mind: &Mind<impl Above>, id: StackId) -> bool {
    let mut instances = mind.agent.running(id).rules.instances.iter();
    instances
        .any(|instance| matches!(instance.status, Status::Parked(_)) && switching::has_the_body(mind, instance.stack))
}

/// What an instance is about to do, by the first subgoal of its body.
fn foresee(mind: &mut Mind<impl Above>, id: StackId, written: &Written, identity: &Identity) -> Arc<Suspender> {
    let (rule, base) = (&written.rules[identity.rule], mind.agent.stacks[id].base());
    let mut body = written.0.steps[rule.body as usize..].iter().take_while(|(step, _)| !matches!(step, Step::End));
    let goal = body.find_map(|(step, _)| if let Step::Achieve(goal) = step { Some(goal) } else { None });
    let goal = goal.and_then(|goal| {
        if goal.is_settled() {
            return Some(goal.clone());
        }
        let bound = |query: &mut Query<_>| {
            choice::take_values(query, rule, &identity.values, base).and_then(|_| query.substitute(goal, base))
        };
        mind.query(id, |query| query.trial(bound)).ok()
    });
    Suspender::of_goal(mind.code(), goal.as_ref().map(Term::standalone))
}

/// Whether a behavior that is ending is the last that an instance of the one above has to do.
pub(super) fn ends_its_rule(mind: &Mind<impl Above>, id: StackId) -> bool {
    let stack = &mind.agent.stacks[id];
    let is_rule = stack.parent.and_then(|above| mind.agent.behavior(above)?.rules.instance(id)).is_some();
    let mut below = stack.frames.iter().rev().skip(1);
    let has_failed = matches!(mind.agent.running(id).ending, Some(Outcome::Failed(_)));
    is_rule
        && (stack.is_ending()
            || has_failed
            || below.all(|frame| matches!(frame.plan.open(mind.shared).steps[frame.next as usize].0, Step::End)))
}

/// What a behavior would run next, once the one below it that is `ending` has ended. That may be the same again.
pub(super) fn next_rule(mind: &mut Mind<impl Above>, id: StackId, ending: StackId) -> Option<Arc<Suspender>> {
    let has_succeeded = matches!(mind.agent.running(ending).ending, Some(Outcome::Succeeded));
    let may_repeat = has_succeeded && mind.agent.stacks[ending].lasted && ends_its_rule(mind, ending);
    let (written, rules) = (mind.written(id), &mut mind.running(id).rules);
    let is_over = |instance: &&Instance| match instance.status {
        Status::Current => !may_repeat || instance.has_cooldown(),
        Status::Trying => instance.stack == ending,
        Status::Parked(_) | Status::Waiting { .. } => false,
        Status::Displaced | Status::Dropped => true,
    };
    let count = rules.failed.len();
    rules.failed.extend(rules.instances.iter().filter(is_over).map(|it| Failed::passed_over(it.identity.clone())));
    let next = mind.without_pausing(|mind| choice::first_instance(mind, id, &written, written.rules.len()).0);
    mind.running(id).rules.failed.truncate(count);
    next.map(|next| foresee(mind, id, &written, &next.identity))
}

fn choose_anew(mind: &mut Mind<impl Above>, id: StackId, written: &Written) -> bool {
    if is_making_way(mind, id) {
        return false;
    }
    let instances = mind.agent.running(id).rules.instances.iter();
    let parked = instances.filter(|instance| matches!(instance.status, Status::Parked(_)));
    let parked = parked.min_by_key(|instance| instance.identity.rule).map(|own| (own.identity.clone(), own.stack));
    // A parked instance goes before any other of its rule. If it no longer holds, it closes now that it has its turn.
    let count = parked.as_ref().map_or(written.rules.len(), |(identity, _)| written.rules[identity.rule].tier.start);
    let (choice, dormant) = choice::first_instance(mind, id, written, count);
    if mind.has_paused() {
        return true;
    }
    if choice.is_none() && parked.is_none() {
        mind.note(Note::NoRule(id));
    }
    let spent = mind.running(id).rules.spent.take();
    match (choice, &parked) {
        (Some(choice), _) => {
            let is_too_soon =
                |(identity, _, time): &(Identity, _, u64)| *identity == choice.identity && *time == mind.now();
            let Some(spent) = spent.filter(|spent| is_too_soon(spent)) else {
                return instances::start_instance(mind, id, written, choice, Status::Current);
            };
            mind.running(id).rules.spent = Some(spent);
            deadlines::is_due(mind, id, mind.after(1));
            return false;
        }
        (None, Some((identity, stack))) => {
            let own = (identity, *stack);
            let goes_on = goes_on(mind, id, written, own) && scores::challenger(mind, id, written, own).is_none();
            if mind.has_paused() {
                return true;
            } else if goes_on {
                instances::set_status(mind, id, *stack, Status::Current);
                mind.note(Note::RuleTaken { id, rule: identity.rule, stack: *stack, is_back: true });
            } else {
                instances::drop_instance(mind, id, *stack);
            }
            conditions::make_stale(mind, id);
        }
        // A displaced instance may yet end the behavior.
        (None, None) if !mind.running(id).rules.instances.is_empty() => return false,
        (None, None) if dormant || written.persistent => {
            if !dormant {
                rests::shorten_rests(mind, id);
            }
            progress::note_stop(mind, id);
            return false;
        }
        (None, None) => {
            running::fail_behavior(mind, id, Term::word("no_rule"), "none of its rules has an instance left")
        }
    }
    true
}
