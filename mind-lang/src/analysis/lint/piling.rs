//! Triggers that post one goal again whenever an argument changes that the goal does not take.

use super::calls::{Calls, Plan, is_action, only_prints, posted, subgoal};
use super::matching::conjuncts;
use super::{Lint, Linter, Surroundings, borrowed, is_plain, predicate, text};
use crate::analysis::mention::{Role, descendants, is_formula, variable};
use crate::syntax::Node;
use crate::term::{Op, Trigger};

/// The internal actions with which a plan gets rid of the last intention before it adds one.
const CLEARING: [&str; 7] = [
    ".drop_desire",
    ".drop_intention",
    ".drop_all_desires",
    ".drop_all_intentions",
    ".succeed_goal",
    ".fail_goal",
    ".abolish",
];

impl<'a> Linter<'a> {
    pub(super) fn piling_goals(&mut self, calls: &Calls<'a>, surroundings: &Surroundings) {
        for plan in calls.plans.iter().filter(|plan| plan.trigger == Trigger::Added && is_plain(plan.head)) {
            let steps = plan.bodies[0].args();
            let removes = |step: &Node| {
                matches!(step.op(), Some(Op::Change(_))) && predicate(&step.args()[0]) == predicate(plan.head)
            };
            if self.is_told(plan.head, surroundings) || self.looks_first(calls, plan) || steps.iter().any(removes) {
                continue;
            }
            let is_limited = |step| is_limited(plan) && subgoal(step).is_some();
            let found = steps.iter().filter(|step| !is_limited(step)).find_map(|step| {
                let goal = posted(step).filter(|goal| self.lasts(calls, goal, surroundings))?;
                Some((goal, self.changing_argument(plan, step)?))
            });
            let Some((goal, position)) = found.filter(|_| !self.is_passed_over(calls, plan)) else { continue };
            self.warn(Lint::PilesUp, goal.span, |linter| {
                let (written, name) = (text(linter.analysis, goal.span), plan.head.name());
                let changing = match variable(&plan.head.args()[position]) {
                    Some(name) if name != "_" => format!("`{name}`"),
                    _ => format!("argument {}", position + 1),
                };
                (
                    format!("this goal piles up: each new value of {changing} of `{name}` posts it again"),
                    format!("add `not .desire({written})` to the context, or mark the goal's plans `@[single]`, or `@[single(X)]` to allow one for each X"),
                )
            });
        }
    }

    /// A message comes once.
    fn is_told(&self, head: &'a Node, surroundings: &Surroundings) -> bool {
        let mut sources = head.annotations().iter().filter(|note| note.name() == "source").flat_map(Node::args);
        let is_in = |known| borrowed(known).any(|own| own == predicate(head));
        sources.any(|source| source.name() != "percept")
            || (self.like(head, Role::Sent).len() > 0 || is_in(&surroundings.beliefs)) && !is_in(&surroundings.percepts)
    }

    /// Whether its context asks what the agent is doing, perhaps by a note of its own, or its body makes room.
    fn looks_first(&self, calls: &Calls<'a>, plan: &Plan<'a>) -> bool {
        let asks = |node: &'a Node| {
            matches!(node.name(), ".desire" | ".intend" | ".intention" | "doing" | "phase")
                || is_plain(node) && calls.is_changed(node)
        };
        self.with_premises(plan.context.into_iter().flat_map(descendants)).into_iter().any(asks)
            || plan.steps().any(|step| CLEARING.contains(&step.name()))
    }

    /// Whether an earlier plan for the same event takes it while the goal is pursued.
    fn is_passed_over(&self, calls: &Calls<'a>, plan: &Plan<'a>) -> bool {
        let all = calls.plans_for(plan.trigger, plan.head).map(|at| &calls.plans[at]);
        all.take_while(|other| other.head.span != plan.head.span).any(|earlier| self.looks_first(calls, earlier))
    }

    /// Whether a goal comes to something that takes time, with nothing on the way that keeps it to one.
    fn lasts(&self, calls: &Calls<'a>, goal: &'a Node, surroundings: &Surroundings) -> bool {
        let is_event = |op| matches!(op, Op::Trigger(_) | Op::Body);
        // Waits with a time limit run side by side and end, while actions queue for the body.
        let takes_time = |step: &Node| {
            step.name() == ".wait"
                && matches!(step.args(), [what] if is_formula(what) || what.op().is_some_and(is_event))
                || is_action(step) && surroundings.action(step).is_none_or(|action| !action.is_atomic)
        };
        let is_open =
            |plan: &Plan<'a>| !is_limited(plan) && !self.looks_first(calls, plan) && !self.is_passed_over(calls, plan);
        let mut below = calls.below([goal], is_open).into_iter().map(|at| &calls.plans[at]);
        below.any(|plan| plan.behavior.is_some() || plan.steps().any(takes_time))
    }

    /// An argument of the trigger on which the step does not depend, if it looks like a value that changes.
    fn changing_argument(&self, plan: &Plan<'a>, step: &'a Node) -> Option<usize> {
        let is_order =
            |part: &&Node| matches!(part.op(), Some(Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual));
        let (compared, asked): (Vec<_>, Vec<_>) = conjuncts(plan.context).into_iter().partition(is_order);
        let steps = plan.bodies[0].args().iter().take_while(|own| own.span != step.span).chain([step]);
        let used: Vec<&Node> = steps.filter(|step| !only_prints(step)).chain(asked).collect();
        let occurs = |arg: &Node, parts: &[&Node]| {
            let mut names = parts.iter().copied().flat_map(descendants).filter_map(variable);
            names.any(|name| name != "_" && Some(name) == variable(arg))
        };
        let (args, head) = (plan.head.args(), plan.head);
        let position = args.iter().position(|arg| variable(arg).is_some() && !occurs(arg, &used))?;
        // `+shout(_)` may well come once. A value that changes lasts, is compared, or belongs to something.
        let is_state =
            [Role::Read, Role::Handled(Trigger::Removed)].into_iter().any(|role| self.like(head, role).len() > 0);
        let any_in = |parts| args.iter().any(|arg| occurs(arg, parts));
        (is_state || !is_past(head.name()) && (any_in(&compared) || any_in(&used))).then_some(position)
    }
}

/// Whether a name tells of something that happened, as `barked_at` does.
fn is_past(name: &str) -> bool {
    name.split('_').any(|word| {
        word.len() > 4 && word.ends_with("ed") && !word.ends_with("eed")
            || matches!(word, "hit" | "heard" | "said" | "told" | "shot" | "struck")
    })
}

fn is_limited(plan: &Plan) -> bool {
    plan.flag("single").or(plan.flag("expires")).is_some()
}
