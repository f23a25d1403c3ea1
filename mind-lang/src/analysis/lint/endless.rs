//! Behaviors that have no way to succeed, where something waits for them to.

use rustc_hash::FxHashMap;

use super::calls::subgoal;
use super::joints::has_unseen_part;
use super::matching::{conjuncts, may_unify};
use super::scores::always_applies;
use super::{Lint, Linter, MOST_COMPARED, Surroundings, event, is_plain};
use crate::analysis::mention::{Role, descendants, maintained, score};
use crate::program::Phase;
use crate::source::Span;
use crate::syntax::{Behavior, Item, Node};
use crate::term::{Op, Trigger};

const HINT: &str = "give it `until Condition.`, or a rule whose last step is `.done`";
const NEVER_ENDS: &str = "this step never ends";
const ON_PURPOSE: &str = "; if it is meant to go on, say `persistent.`";

/// What waits for a subgoal to succeed.
#[derive(Clone, Copy, PartialEq)]
enum Waiting {
    /// Nothing: the rule or the plan ends by a condition of its own.
    Nothing,
    /// The plan whose last step it is.
    Plan,
    /// A rule that holds on until it has ended.
    Rule,
    /// The steps after it, or the rest of a behavior.
    More,
}

impl<'a> Linter<'a> {
    pub(super) fn endless_behaviors(&mut self, surroundings: &Surroundings) {
        let calls = self.with_role(Role::Called).filter(|call| call.name() == ".succeed_goal");
        let ended: Vec<&Node> = calls.flat_map(Node::args).collect();
        let known = self.behaviors().filter(|behavior| !has_unseen_part(behavior, surroundings));
        let endless: Vec<_> = known.filter_map(|behavior| self.endless(behavior, &ended)).collect();
        if endless.is_empty() {
            return;
        }
        let by_head: FxHashMap<Span, _> =
            endless.iter().map(|(behavior, head)| (head.span, (*behavior, *head))).collect();
        for (goal, waiting) in self.subgoals() {
            let plans = self.like(goal, Role::Handled(Trigger::Achieve));
            if plans.len() > MOST_COMPARED {
                continue;
            }
            let plans: Option<Vec<_>> =
                plans.filter(|head| may_unify(head, goal)).map(|head| by_head.get(&head.span)).collect();
            let Some([(behavior, head), ..]) = plans.as_deref() else { continue };
            let is_handled = self.like(goal, Role::Handled(Trigger::Failed)).next().is_some();
            let effect = match waiting {
                Waiting::More => "what follows this step never runs",
                Waiting::Plan if runs_out(behavior) && !is_handled => "this plan fails once no rule of it is left",
                Waiting::Plan | Waiting::Rule if self.runs_for_ever(behavior, head) => NEVER_ENDS,
                _ => continue,
            };
            self.warn(Lint::NeverSucceeds, goal.span, |linter| {
                let (name, place) = (head.name(), linter.place(head.span, goal.span));
                (
                    format!("the behavior `{name}` at {place} can never succeed, so {effect}"),
                    format!("{HINT}{}", if effect == NEVER_ENDS { ON_PURPOSE } else { "" }),
                )
            });
        }
        for (behavior, head) in endless {
            let endings = behavior.blocks.iter().filter(|block| block.phase == Phase::Terminate);
            for case in endings.filter_map(|block| block.case.as_ref()).filter(|case| case.name() == "success") {
                let message = format!("the behavior `{}` can never succeed, so this block never runs", head.name());
                self.warn(Lint::NeverSucceeds, case.span, |_| (message, HINT.into()));
            }
        }
    }

    /// `ended` are the goals that `.succeed_goal` is given.
    fn endless(&self, behavior: &'a Behavior, ended: &[&Node]) -> Option<(&'a Behavior, &'a Node)> {
        let (_, head) = event(behavior.trigger.as_ref()?)?;
        let bodies =
            behavior.rules.iter().map(|rule| &rule.body).chain(behavior.blocks.iter().map(|block| &block.body));
        let may_succeed = behavior.until.is_some()
            || bodies.flat_map(descendants).any(|step| step.name() == ".done")
            || ended.iter().any(|goal| may_unify(goal, head))
            || self.is_doubtful(head);
        (!may_succeed).then_some((behavior, head))
    }

    /// Whether nothing that is written ends it, and nothing says that this is meant.
    fn runs_for_ever(&self, behavior: &'a Behavior, head: &'a Node) -> bool {
        let is_limited = behavior.maintain.is_some()
            || behavior.timeout.is_some()
            || behavior.label.iter().flat_map(maintained).next().is_some();
        // As an argument, it is most likely what another plan drops.
        !behavior.persistent && !runs_out(behavior) && !is_limited && self.like(head, Role::Data).len() == 0
    }

    fn subgoals(&self) -> Vec<(&'a Node, Waiting)> {
        let mut pending = Vec::new();
        for item in self.items {
            match item {
                Item::Plan(plan) => pending.push((plan, Waiting::Plan)),
                Item::Behavior(behavior) => {
                    for (position, rule) in behavior.rules.iter().enumerate() {
                        let holds_on = rule.flags.iter().any(|flag| flag.name() == "sticky")
                            || position == 0 && conjuncts(Some(&rule.condition)).is_empty();
                        let is_limited = behavior.until.is_some() || rule.flags.iter().any(|flag| flag.name() == "timeout")
                            // A better score ends it, or a partner does.
                            || score(rule).is_some() || !behavior.roles.is_empty();
                        pending
                            .push((&rule.body, if holds_on && !is_limited { Waiting::Rule } else { Waiting::Nothing }));
                    }
                    pending.extend(behavior.blocks.iter().map(|block| match block.phase {
                        Phase::Init | Phase::SwitchIn => (&block.body, Waiting::More),
                        _ => (&block.body, Waiting::Nothing),
                    }));
                }
                _ => {}
            }
        }
        let mut goals = Vec::new();
        while let Some((node, waiting)) = pending.pop() {
            match (node.op(), node.args()) {
                (Some(Op::Plan), [label, trigger, _, until, body, subplans @ ..]) => {
                    let is_limited = until.present().is_some() || maintained(label).next().is_some();
                    pending.push((
                        body,
                        if is_limited || tries_again(trigger, body) { Waiting::Nothing } else { Waiting::Plan },
                    ));
                    pending.extend(subplans.iter().map(|plan| (plan, Waiting::Plan)));
                }
                (Some(Op::Body), [steps @ .., last]) => {
                    pending.extend(steps.iter().map(|step| (step, Waiting::More)).chain([(last, waiting)]));
                }
                (Some(Op::If | Op::ForkAll), parts) => pending.extend(parts.iter().map(|part| (part, waiting))),
                (Some(Op::For | Op::While), [_, body]) => pending.push((body, Waiting::More)),
                (Some(Op::Achieve), [goal]) if is_plain(goal) => goals.push((goal, waiting)),
                _ => {}
            }
        }
        goals
    }
}

/// Whether it is a `-!` plan that ends by posting its goal again, and so waits no longer than the first poster did.
fn tries_again(trigger: &Node, body: &Node) -> bool {
    let last = body.args().last().and_then(subgoal);
    matches!(event(trigger).zip(last), Some(((Trigger::Failed, head), goal)) if may_unify(head, goal))
}

/// Whether it fails when its work is done, in place of going on for ever.
fn runs_out(behavior: &Behavior) -> bool {
    !behavior.persistent && !behavior.rules.iter().any(always_applies)
}
