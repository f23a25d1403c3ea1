//! Effects that no search will use, or that say something else than their author means.

use rustc_hash::FxHashSet;

use super::calls::steps;
use super::{
    Lint, Linter, MOST_NAMES, Predicate, Surroundings, borrowed, functor, is_plain, predicate, spelled, suggestion,
};
use crate::analysis::mention::{Role, costs, lookahead};
use crate::syntax::{Item, Node};
use crate::term::{Change, Op, Trigger};

impl<'a> Linter<'a> {
    pub(super) fn effects(&mut self, surroundings: &Surroundings) {
        self.effects_without_actions(surroundings);
        self.effects_without_search();
        self.cheapest_without_costs();
        self.replacing_one_of_several();
    }

    fn effects_without_actions(&mut self, surroundings: &Surroundings) {
        let (called, has_body) = (self.analysis.actions(), !surroundings.actions.is_empty());
        let of_body = surroundings.actions.iter().map(|action| &action.signature);
        let heads = self.behaviors().filter_map(|behavior| behavior.trigger.as_ref()?.args().first());
        let mut known: Vec<Predicate> = borrowed(of_body).chain(heads.map(predicate)).collect();
        known.extend(borrowed(&called).filter(|_| !has_body));
        for action in self.with_role(Role::Imagined).take(MOST_NAMES).collect::<Vec<_>>() {
            let wanted = predicate(action);
            if known.contains(&wanted) || known.contains(&(&functor(wanted.0), wanted.1)) || self.is_doubtful(action) {
                continue;
            }
            let name = spelled(wanted);
            if self.like(action, Role::Handled(Trigger::Achieve)).len() > 0 {
                self.warn(Lint::UnusedEffect, action.span, |_| {
                    let message = format!("`{name}` is a goal with plans, so this effect is never used");
                    (message, "a search goes into plans, so write effects for their actions".into())
                });
            } else if has_body {
                self.warn(Lint::UnusedEffect, action.span, |_| {
                    let bodies = surroundings.bodies.join("` or `");
                    let message = format!("the body `{bodies}` has no action `{name}`, and no behavior has that name");
                    (message, suggestion(wanted, &known).unwrap_or("name an action or a behavior".into()))
                });
            }
        }
    }

    /// An included file may serve other programs too.
    fn effects_without_search(&mut self) {
        let may_search = self.with_role(Role::Label).any(|label| lookahead(label).is_some())
            || self.doubtful.contains("lookahead")
            || self.may_learn_plans();
        let first = self.with_role(Role::Imagined).find(|action| action.span.file == 0);
        if let Some(action) = first.filter(|_| !may_search) {
            self.warn(Lint::UnusedEffect, action.span, |_| {
                let hint = "effects are only imagined, by a search: put `@[lookahead]` before a plan";
                ("no plan of this program looks ahead, so its effects do nothing".into(), hint.into())
            });
        }
    }

    fn cheapest_without_costs(&mut self) {
        let has_cost = |effect: &Node| costs(&effect.args()[0]).next().is_some();
        if self.effect_items().any(has_cost) || self.doubtful.contains("cost") {
            return;
        }
        let arguments = self.with_role(Role::Label).filter_map(lookahead).flat_map(Node::args);
        for which in arguments.filter(|which| which.name() == "cheapest").collect::<Vec<_>>() {
            self.warn(Lint::NoCost, which.span, |_| {
                let hint = "give effects costs, as in `effect [cost(2)] action.`, or write plain `lookahead`";
                ("no effect has a cost, so the cheapest way is just the first".into(), hint.into())
            });
        }
    }

    fn replacing_one_of_several(&mut self) {
        let (mut seen, mut several) = (FxHashSet::default(), FxHashSet::default());
        for item in self.items {
            if let Item::Belief(fact, None) = item
                && !seen.insert(predicate(fact))
            {
                several.insert(predicate(fact));
            }
        }
        for step in self.effect_items().flat_map(|effect| steps(&effect.args()[4])) {
            if let (Some(Op::Change(Change::Replace)), [belief]) = (step.op(), step.args())
                && is_plain(belief)
                && several.contains(&predicate(belief))
            {
                self.warn(Lint::AmbiguousReplace, step.span, |_| {
                    let name = spelled(predicate(belief));
                    let message =
                        format!("`-+` replaces the first `{name}` whatever its arguments, and there are several");
                    (message, "remove the one that is meant, and add the new: `-stock(X, _); +stock(X, N)`".into())
                });
            }
        }
    }
}
