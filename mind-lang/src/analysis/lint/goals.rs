//! Goals that no plan is for.

use super::matching::may_unify;
use super::{
    Lint, Linter, MOST_COMPARED, MOST_NAMES, Surroundings, borrowed, functor, is_plain, predicate, spelled, suggestion,
};
use crate::analysis::mention::{Role, descendants, variable};
use crate::diagnostic::nearest;
use crate::syntax::Node;
use crate::term::{Op, Trigger};

const SERVED: Role = Role::Handled(Trigger::Achieve);

impl<'a> Linter<'a> {
    pub(super) fn goals_without_plans(&mut self, surroundings: &Surroundings) {
        if self.may_learn_plans() {
            return;
        }
        let open: Vec<&Node> = self.with_role(SERVED).filter(|head| !is_plain(head)).collect();
        for goal in self.with_role(Role::Posted).filter(|goal| is_plain(goal)).collect::<Vec<_>>() {
            let is_served = self.like(goal, SERVED).len() > MOST_COMPARED
                || self.like(goal, SERVED).any(|head| may_unify(head, goal))
                || open.iter().any(|head| may_serve(head, goal))
                || self.is_in_library(goal)
                || borrowed(&surroundings.partners.goals).any(|own| own == predicate(goal))
                    && self.is_for_a_role(goal.span);
            if is_served || self.is_doubtful(goal) || self.expects_no_plan(goal) {
                continue;
            }
            self.warn(Lint::NoPlan, goal.span, |linter| linter.describe_missing_plan(goal));
        }
    }

    fn describe_missing_plan(&self, goal: &'a Node) -> (String, String) {
        let name = spelled(predicate(goal));
        if let Some(head) = self.like(goal, SERVED).next() {
            let hint = format!("compare them with those of the plan at {}", self.place(head.span, goal.span));
            return (format!("no plan for `{name}` matches these arguments"), hint);
        }
        let known: Vec<_> =
            self.with_role(SERVED).filter(|head| is_plain(head)).map(predicate).take(MOST_NAMES).collect();
        let for_belief = self.like(goal, Role::Handled(Trigger::Added)).next().map(|head| {
            format!("the plan at {} is for a belief; one for a goal begins with `+!`", self.place(head.span, goal.span))
        });
        let hint = for_belief.or_else(|| suggestion(predicate(goal), &known));
        let write =
            || format!("write a plan that begins with `+!{}`, or a behavior of that name", functor(goal.name()));
        (format!("there is no plan for the goal `{name}`"), hint.unwrap_or_else(write))
    }

    /// Plans in braces are seen like any other. Those that come as strings, values or answers are not.
    pub(super) fn may_learn_plans(&self) -> bool {
        let is_written = |plans: &Node| {
            plans.op() == Some(Op::Plan)
                || !plans.items().is_empty() && plans.items().iter().all(|plan| plan.op() == Some(Op::Plan))
        };
        self.with_role(Role::Called).any(|call| match (call.name(), call.args()) {
            (".add_plan", [plans, ..]) => !is_written(plans),
            (".send", [_, performative, ..]) | (".broadcast", [performative, ..]) => performative.name() == "askHow",
            _ => false,
        })
    }

    pub(super) fn is_in_library(&self, goal: &Node) -> bool {
        let mut library = self.analysis.program().code.plans.iter().rev().take_while(|plan| plan.library);
        library.any(|plan| plan.head.is(goal.name(), goal.args().len()))
    }

    fn expects_no_plan(&self, goal: &'a Node) -> bool {
        let handlers = self.like(goal, Role::Handled(Trigger::Failed));
        handlers.flat_map(descendants).any(|node| node.name() == "no_relevant")
    }

    pub(super) fn unknown_suspenders(&mut self) {
        let mentions = self.mentions.iter().filter(|mention| matches!(mention.role, Role::Handled(_) | Role::Label));
        let mut known: Vec<&str> = mentions.map(|mention| mention.node.name()).collect();
        known.extend(["search", "fetch", "wield", "stow", "put_back"]);
        for name in self.with_role(Role::Suspender).filter(|name| is_plain(name)).collect::<Vec<_>>() {
            if !known.contains(&name.name()) && !self.is_doubtful(name) {
                self.warn(Lint::MatchesNothing, name.span, |_| {
                    let near = nearest(name.name(), &known).map(|near| format!("did you mean `{near}`?"));
                    let message =
                        format!("no behavior, goal or label is called `{}`, so this block never runs", name.name());
                    (message, near.unwrap_or("name what takes the body, or leave the name out".into()))
                });
            }
        }
    }
}

/// Whether a head such as `G`, `G[source(A)]` or `NS::g` may be for a goal.
fn may_serve(head: &Node, goal: &Node) -> bool {
    match (head.op(), head.args()) {
        (Some(Op::Namespaced), [_, inner]) if variable(inner).is_none() && is_plain(inner) => {
            functor(inner.name()) == functor(goal.name()) && inner.args().len() == goal.args().len()
        }
        _ => true,
    }
}
