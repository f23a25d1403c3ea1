//! Plans and rules that an earlier one always goes before.

use rustc_hash::FxHashMap;

use super::calls::subgoal;
use super::joints::is_for;
use super::leads::Reach;
use super::matching::{Cover, conjuncts, same};
use super::polled::Polled;
use super::scores::always_counts;
use super::{Lint, Linter, MOST_COMPARED, event, is_plain, predicate, text};
use crate::analysis::mention::{descendants, lookahead, score};
use crate::source::Span;
use crate::syntax::{Item, Node, Rule};
use crate::term::{Op, Trigger};

struct Heading<'a> {
    label: Option<&'a Node>,
    trigger: &'a Node,
    context: Vec<&'a Node>,
    /// An invitation finds it, whatever stands before it.
    is_joint: bool,
}

impl<'a> Heading<'a> {
    fn of_plan(plan: &'a Node) -> Option<Heading<'a>> {
        let [label, trigger, context, ..] = plan.args() else { return None };
        Some(Heading { label: label.present(), trigger, context: conjuncts(context.present()), is_joint: false })
    }

    fn of_item(item: &'a Item) -> Option<Heading<'a>> {
        match item {
            Item::Plan(plan) => Heading::of_plan(plan),
            Item::Behavior(behavior) => Some(Heading {
                label: behavior.label.as_ref(),
                trigger: behavior.trigger.as_ref()?,
                context: conjuncts(behavior.context.as_ref()),
                is_joint: !behavior.roles.is_empty(),
            }),
            _ => None,
        }
    }

    fn covers(&self, later: &Heading<'a>) -> bool {
        let mut cover = Cover::default();
        cover.term(&self.trigger.args()[0], &later.trigger.args()[0]) && cover.condition(&self.context, &later.context)
    }
}

impl<'a> Linter<'a> {
    pub(super) fn unreachable_plans(&mut self, polled: &Polled<'a>, searched: &Reach<'a>) {
        let removes = self.calls(".remove_plan");
        self.compare_plans(self.items.iter().filter_map(Heading::of_item), removes, polled, searched);
        self.effect_items().for_each(|effect| self.contradiction(&conjuncts(effect.args()[2].present())));
        let plans = self.items.iter().filter_map(|item| if let Item::Plan(plan) = item { Some(plan) } else { None });
        for parent in plans.flat_map(descendants).filter(|node| node.op() == Some(Op::Plan)) {
            self.compare_plans(parent.args().iter().skip(5).filter_map(Heading::of_plan), removes, polled, searched);
        }
    }

    fn compare_plans(
        &mut self,
        plans: impl Iterator<Item = Heading<'a>>,
        removes: bool,
        polled: &Polled<'a>,
        searched: &Reach<'a>,
    ) {
        let mut by_event = FxHashMap::<_, Vec<Heading>>::default();
        for plan in plans {
            let Some((kind, head)) = event(plan.trigger).filter(|(_, head)| is_plain(head)) else { continue };
            let (earlier, span) = (by_event.entry((kind as u8, predicate(head))).or_default(), plan.trigger.span);
            // Going before a plan of an included file is how that plan is overridden.
            let competes = |first: &&Heading| first.trigger.span.file == span.file || span.file == 0;
            let first =
                earlier.iter().rev().take(MOST_COMPARED).rev().filter(competes).find(|first| first.covers(&plan));
            if let Some(first) = first.filter(|_| !plan.is_joint) {
                self.warn(Lint::UnreachablePlan, span, |linter| {
                    let place = linter.place(first.trigger.span, span);
                    (
                        format!("this plan can never be chosen: the one at {place} applies whenever it does"),
                        "only the first plan that applies runs, so put the narrower one first, or join the two".into(),
                    )
                });
            }
            self.contradiction(&plan.context);
            // A `single` plan that is taken is passed over for the next.
            let is_single = |label: &Node| label.annotations().iter().any(|flag| flag.name() == "single");
            // So is one that has no way, or that a search comes back from.
            let is_a_choice = plan.label.and_then(lookahead).is_some()
                || matches!(kind, Trigger::Achieve | Trigger::Test) && searched.has(head);
            if !plan.label.is_some_and(|label| removes || is_single(label))
                && !is_a_choice
                && polled.is_steady(&plan.context)
            {
                earlier.push(plan);
            }
        }
    }

    pub(super) fn unreachable_rules(&mut self, polled: &Polled<'a>) {
        // A rule that has led to a claim or a joint behavior is passed over while that waits.
        let waiting =
            self.leading_to(|unit| unit.is_joint() || unit.behavior.is_some_and(|own| !own.claims.is_empty()));
        for behavior in self.behaviors() {
            let mut shared = Cover::default();
            behavior.trigger.iter().chain(&behavior.context).flat_map(descendants).for_each(|node| shared.share(node));
            behavior.roles.iter().for_each(|(role, _)| shared.share(role));
            let mut earlier: Vec<(&Rule, Vec<&Node>)> = Vec::new();
            // How many of those stand before the tier of this rule.
            let (mut before_tier, mut was_scored) = (0, false);
            for rule in &behavior.rules {
                if !(std::mem::replace(&mut was_scored, score(rule).is_some()) && was_scored) {
                    before_tier = earlier.len();
                }
                let condition = conjuncts(Some(&rule.condition));
                // A second way to meet the same case is a fallback, if the first is written so that it can fail.
                let hides = |(first, general): &&(&'a Rule, Vec<&'a Node>)| {
                    is_for(first.role.as_ref(), rule.role.as_ref())
                        && shared.clone().condition(general, &condition)
                        && !(may_give_up(&first.body) && shared.clone().condition(&condition, general))
                };
                if let Some((first, _)) = earlier.iter().take(before_tier.min(MOST_COMPARED)).find(hides) {
                    self.hidden_rule(rule.condition.span, first.condition.span);
                }
                self.contradiction(&condition);
                let pauses = rule.flags.iter().any(|flag| matches!(flag.name(), "cooldown" | "timeout"));
                let may_wait = waiting.is_entered_by(&rule.body)
                    || descendants(&rule.body).filter_map(subgoal).any(|goal| self.is_doubtful(goal));
                if !pauses && !may_wait && always_counts(rule) && takes_time(&rule.body) && polled.is_steady(&condition)
                {
                    earlier.push((rule, condition));
                }
            }
        }
    }

    fn hidden_rule(&mut self, span: Span, first: Span) {
        self.warn(Lint::UnreachableRule, span, |linter| {
            let place = linter.place(first, span);
            (
                format!("this rule can never be reached, unless the one at {place} fails"),
                "that one holds whenever this one does, and the first rule wins: put the narrower one first".into(),
            )
        });
    }

    fn contradiction(&mut self, condition: &[&'a Node]) {
        let condition = &condition[..condition.len().min(MOST_COMPARED)];
        for negation in condition.iter().filter(|part| part.op() == Some(Op::Not)) {
            if let Some(part) = condition.iter().find(|part| is_plain(part) && same(part, &negation.args()[0])) {
                self.warn(Lint::Contradiction, negation.span, |linter| {
                    let message = format!("this can never hold together with `{}`", text(linter.analysis, part.span));
                    (message, "remove one of the two, or join them with `|`".into())
                });
            }
        }
    }
}

fn may_give_up(body: &Node) -> bool {
    descendants(body).any(|node| matches!(node.op(), Some(Op::Achieve | Op::Test)))
        || descendants(body).any(|node| matches!(node.name(), ".fail" | ".sense"))
}

/// A rule that takes no time goes to sleep, and lets later ones run.
fn takes_time(body: &Node) -> bool {
    body.args().iter().any(|step| match step.op() {
        Some(Op::Plain) => !matches!(step.name(), "true" | "false"),
        op => op == Some(Op::Achieve) || matches!(step.name(), ".wait" | ".done"),
    })
}
