//! What is meant to go on, and ends for good when one action fails.

use rustc_hash::FxHashSet;

use super::calls::{Calls, Plan, groups, is_action, only_prints, posted, spawned, steps, subgoal};
use super::leads::Reach;
use super::matching::conjuncts;
use super::{Lint, Linter, predicate, text};
use crate::analysis::mention::{Role, descendants, variable};
use crate::syntax::{Behavior, Node};
use crate::term::{Op, Trigger};

/// A loop: the step that goes round, the steps of its passes, and whether it has no way out.
struct Loop<'a> {
    step: &'a Node,
    steps: Vec<&'a Node>,
    is_endless: bool,
    /// It counts, or works through its arguments, so it is a task like any other.
    has_aim: bool,
}

/// The ways in which a failure can end an intention.
struct Exposure<'c, 'a> {
    calls: &'c Calls<'a>,
    /// For each plan, whether the program does something about its goal's failure.
    is_guarded: Vec<bool>,
    /// The circles of plans that are not guarded, as [`groups`] gives them.
    group_of: Vec<usize>,
    members: Vec<Vec<usize>>,
}

impl<'a> Linter<'a> {
    pub(super) fn fragile(&mut self, calls: &Calls<'a>, searched: &Reach<'a>) {
        let is_guarded: Vec<bool> = calls.plans.iter().map(|plan| self.is_guarded(calls, plan)).collect();
        let edges = |plan| onward(plan).flat_map(|step| calls.posted_by(step)).filter(|to| !is_guarded[*to]).collect();
        let (group_of, members) = groups(&calls.plans.iter().map(edges).collect::<Vec<_>>());
        let exposure = Exposure { calls, is_guarded, group_of, members };
        // A first goal is posted once. Any other intention of the agent's own may begin again.
        let once = exposure.unguarded(calls.first_goals.clone(), true);
        self.fragile_loops(&exposure, &once, searched);
        // A behavior that is a plan's subgoal is the business of `endless`.
        let starters = once.into_iter().filter(|at| !exposure.repeats(*at));
        let started = starters.flat_map(|at| calls.plans[at].steps().filter_map(spawned));
        self.fragile_behaviors(calls, started.chain(calls.first_goals.clone()));
    }

    fn fragile_loops(&mut self, exposure: &Exposure<'_, 'a>, once: &[usize], searched: &Reach<'a>) {
        let calls = exposure.calls;
        let reactions = (0..calls.plans.len()).filter(|at| calls.plans[*at].is_for_belief());
        let mut goals: Vec<_> = reactions.clone().flat_map(|at| calls.plans[at].steps().filter_map(subgoal)).collect();
        goals.extend(calls.plans.iter().flat_map(|plan| plan.steps().filter_map(spawned)));
        let others = exposure.unguarded(goals, false).into_iter().chain(reactions);
        let (mut seen, mut circles) = (FxHashSet::default(), FxHashSet::default());
        for (at, is_once) in once.iter().map(|at| (*at, true)).chain(others.map(|at| (at, false))) {
            let plan = &calls.plans[at];
            if !seen.insert(at) || plan.behavior.is_some() || self.is_full() {
                continue;
            }
            let circle = exposure.going_round(at).filter(|_| circles.insert(exposure.group_of[at]));
            let loops = plan.steps().filter_map(|step| while_loop(plan, step));
            let handler = failure_plans(calls, plan).next();
            // A way has an end, so a loop in it is a task.
            let is_in_way = plan.flag("lookahead").is_some() || searched.has(plan.head);
            for Loop { step, steps, is_endless, has_aim } in loops.chain(circle.map(|step| exposure.circle(at, step))) {
                if (is_endless || is_once && !has_aim && !is_in_way && handler.is_none())
                    && let Some(action) = uncaught_action(calls, &steps)
                {
                    self.warn(Lint::FragileLoop, step.span, |linter| linter.describe_loop(plan, handler, step, action));
                }
            }
        }
    }

    fn describe_loop(&self, plan: &Plan, handler: Option<&Plan>, step: &Node, action: &Node) -> (String, String) {
        let (goal, place) = (text(self.analysis, plan.head.span), self.place(action.span, step.span));
        let hint = match handler {
            Some(handler) => {
                let place = self.place(handler.head.span, step.span);
                format!("the `-!` plan at {place} does not go round again: end it with `.wait(1s); !{goal}`")
            }
            None if plan.is_for_belief() => "move it to a goal of its own, with a `-!` plan that posts it again".into(),
            None => format!("add a plan that goes round again: `-!{goal} <- .wait(1s); !{goal}.`"),
        };
        (
            format!(
                "this loop ends for good the first time that an action fails, such as `{}` at {place}",
                action.name()
            ),
            hint,
        )
    }

    /// Whether the program does something about this goal's failure, or looks whether it is still there.
    fn is_guarded(&self, calls: &Calls<'a>, plan: &Plan<'a>) -> bool {
        let gives_up = |step: &Node| only_prints(step) || matches!(step.name(), ".wait" | "true");
        self.is_watched(calls, plan)
            || failure_plans(calls, plan)
                .any(|handler| !handler.bodies.iter().flat_map(|body| body.args()).all(gives_up))
    }

    fn is_watched(&self, calls: &Calls<'a>, plan: &Plan<'a>) -> bool {
        self.like(plan.head, Role::Handled(Trigger::State)).len() > 0
            || calls.is_given_to(plan.head, &[".desire", ".intend"])
    }

    fn fragile_behaviors(&mut self, calls: &Calls<'a>, goals: impl Iterator<Item = &'a Node>) {
        let mut told = FxHashSet::default();
        for at in goals.flat_map(|goal| calls.plans_for(Trigger::Achieve, goal)).filter(|at| told.insert(*at)) {
            let plan = &calls.plans[at];
            let is_meant = plan.has_end()
                || failure_plans(calls, plan).next().is_some()
                || self.is_watched(calls, plan)
                || calls.is_given_to(plan.head, &[".succeed_goal"]);
            if plan.behavior.is_some_and(may_run_out) && !is_meant {
                let name = plan.head.name();
                let message = format!(
                    "the behavior `{name}` fails for good once no rule is left, which one failed action can cause"
                );
                let hint = "nothing posts a first goal again, so say `persistent.`, or give it an end with `until`";
                self.warn(Lint::FragileBehavior, plan.head.span, |_| (message, hint.into()));
            }
        }
    }
}

impl<'a> Exposure<'_, 'a> {
    /// The plans that these goals lead to with no guard and no behavior above them. Goals that are posted
    /// only once are followed through `!!` too. The others may well end by failing, so any `-!` plan guards them.
    fn unguarded(&self, mut goals: Vec<&'a Node>, is_once: bool) -> Vec<usize> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        goals.reverse();
        while let Some(goal) = goals.pop() {
            for at in
                self.calls.plans_for(Trigger::Achieve, goal).filter(|at| !self.is_guarded[*at] && seen.insert(*at))
            {
                let plan = &self.calls.plans[at];
                if !is_once && failure_plans(self.calls, plan).next().is_some() {
                    continue;
                }
                let follows = if is_once && !self.repeats(at) { posted } else { subgoal };
                goals.extend(plan.steps().filter(|_| plan.behavior.is_none()).filter_map(follows));
                found.push(at);
            }
        }
        found
    }

    /// Whether a plan's steps may run again.
    fn repeats(&self, at: usize) -> bool {
        let plan = &self.calls.plans[at];
        plan.behavior.is_some()
            || self.going_round(at).is_some()
            || plan.steps().any(|step| step.op() == Some(Op::While))
    }

    fn goes_round(&self, at: usize, step: &'a Node) -> bool {
        self.calls.posted_by(step).any(|to| self.group_of[to] == self.group_of[at])
    }

    /// The step by which a plan leads back to itself.
    fn going_round(&self, at: usize) -> Option<&'a Node> {
        onward(&self.calls.plans[at]).find(|step| self.goes_round(at, step))
    }

    fn circle(&self, start: usize, step: &'a Node) -> Loop<'a> {
        let circle = self.members[self.group_of[start]].iter().map(|at| &self.calls.plans[*at]);
        let plans = |step| self.calls.posted_by(step).map(|at| &self.calls.plans[at]);
        let turns = || circle.clone().flat_map(onward).filter(|step| self.goes_round(start, step));
        let stays = |plan: &Plan<'a>| {
            !plan.has_end() && plan.bodies.iter().flat_map(|body| body.args()).any(|step| self.goes_round(start, step))
        };
        let is_default =
            |plan: &Plan| plan.context.is_none() && plan.head.args().iter().all(|arg| variable(arg).is_some());
        let has_exit = !turns().flat_map(plans).all(stays);
        Loop {
            step,
            steps: self.calls.plans[start].steps().chain(circle.clone().flat_map(Plan::steps)).collect(),
            is_endless: !has_exit && turns().all(|step| plans(step).any(is_default)),
            has_aim: has_exit && turns().filter_map(posted).any(|goal| !goal.args().is_empty()),
        }
    }
}

/// The steps by which a plan may go round. A failure after `!!g` does not stop `g`, so only a last `!!g` counts.
fn onward<'a>(plan: &Plan<'a>) -> impl Iterator<Item = &'a Node> {
    let last = plan.steps().last().map(|step| step.span);
    plan.steps().filter(move |step| plan.behavior.is_none() && (spawned(step).is_none() || Some(step.span) == last))
}

fn failure_plans<'c, 'a>(calls: &'c Calls<'a>, plan: &Plan<'a>) -> impl Iterator<Item = &'c Plan<'a>> {
    let is_goal = plan.trigger == Trigger::Achieve;
    calls.plans_for(Trigger::Failed, plan.head).filter(move |_| is_goal).map(|at| &calls.plans[at])
}

fn while_loop<'a>(plan: &Plan, step: &'a Node) -> Option<Loop<'a>> {
    let (Some(Op::While), [condition, body]) = (step.op(), step.args()) else { return None };
    let is_endless = conjuncts(Some(condition)).is_empty() && !plan.has_end();
    let has_aim = descendants(condition).any(|node| variable(node).is_some());
    Some(Loop { step, steps: steps(body).collect(), is_endless, has_aim })
}

/// An action among these steps or below them, whose failure no `-!` plan of a subgoal catches.
fn uncaught_action<'a>(calls: &Calls<'a>, steps: &[&'a Node]) -> Option<&'a Node> {
    let passes_on =
        |plan: &Plan<'a>| failure_plans(calls, plan).next().is_none() && plan.behavior.is_none_or(may_run_out);
    let below = calls.below(steps.iter().copied().filter_map(subgoal), passes_on);
    steps.iter().copied().chain(below.into_iter().flat_map(|at| calls.plans[at].steps())).find(|step| is_action(step))
}

/// It does not if it is persistent, or has a rule that always holds and only waits or prints.
fn may_run_out(behavior: &Behavior) -> bool {
    let is_safe = |step: &Node| only_prints(step) || matches!(predicate(step), (".wait", 1) | ("true", 0));
    let mut defaults = behavior.rules.iter().filter(|rule| conjuncts(Some(&rule.condition)).is_empty());
    !behavior.persistent && !defaults.any(|rule| rule.body.args().iter().all(is_safe))
}
