//! Variables that are needed before anything can have bound them, and variables that occur once by a slip.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::flow::{ACTION, EARLIER_ROLE, Flow};
use super::leads::{Reach, looks_ahead};
use super::once::Habits;
use super::spelling::Likeness;
use super::uses::Uses;
use super::{Lint, Linter, Predicate, event, predicate};
use crate::analysis::mention::{descendants, variable};
use crate::syntax::{Item, Node};

impl<'a> Linter<'a> {
    pub(super) fn variables(&mut self, searched: &Reach<'a>) {
        let with_context = self.effect_items().filter(|effect| effect.args()[2].present().is_some());
        let choosable = Rc::new(with_context.flat_map(|effect| effect.args()[1].args()).map(predicate).collect());
        let is_searched = |plan: &'a Node| {
            descendants(plan).any(looks_ahead) || event(&plan.args()[1]).is_some_and(|(_, head)| searched.has(head))
        };
        let flow = |item: &'a Item| {
            let is_in_way = matches!(item, Item::Plan(plan) if is_searched(plan));
            Flow::new(is_in_way.then(|| Rc::clone(&choosable)))
        };
        let mut habits = Habits::default();
        for item in self.items {
            habits.learn(&Uses::of(&flow(item).item(item)), flow(item).inputs(item));
        }
        let mut asked_for_results = FxHashSet::default();
        for item in self.items {
            let mut flow = flow(item);
            let uses = Uses::of(&flow.item(item));
            let mut told = FxHashSet::default();
            for (node, purpose) in flow.unbound {
                let name = variable(node).unwrap_or_default();
                if self.is_full() || !told.insert(name) {
                    continue;
                }
                let meant = meant_by(name, &uses);
                told.extend(meant);
                // Each call of such an action has the same cause and the same cure.
                let asked = asked_for_result(node, &uses).filter(|_| purpose == ACTION && meant.is_none());
                if asked.is_none_or(|action| asked_for_results.insert(action)) {
                    self.warn(Lint::UnboundVariable, node.span, |_| {
                        (
                            format!("`{name}` has no value yet, and {purpose} needs one"),
                            hint(name, purpose, meant, asked.is_some(), &uses),
                        )
                    });
                }
            }
            self.used_once(item, &uses, &habits, told);
        }
    }
}

fn meant_by<'a>(name: &str, uses: &Uses<'a>) -> Option<&'a str> {
    let alike = uses.alike(*uses.named(name).first()?);
    let likely = alike.filter(|(likeness, other)| *likeness > Likeness::Related || other.uses.len() == 1);
    likely.max_by_key(|(likeness, other)| (*likeness, other.uses.len() == 1)).map(|(_, other)| other.name)
}

/// The action, if a variable is first written as its argument and used afterwards, as the result of a Java class is.
fn asked_for_result<'a>(node: &Node, uses: &Uses<'a>) -> Option<Predicate<'a>> {
    let [only] = uses.named(variable(node)?) else { return None };
    let [first, _, ..] = &uses.variables[*only].uses[..] else { return None };
    std::ptr::eq(first.node, node).then(|| predicate(first.holder))
}

fn hint(name: &str, purpose: &str, meant: Option<&str>, is_result: bool, uses: &Uses) -> String {
    let hint = match meant {
        _ if purpose == EARLIER_ROLE => "roles are filled in order, so ask this in the later one",
        Some(near) => return format!("did you mean `{near}`?"),
        None if is_result => "bind it first; an action gives no value back, but a percept or `.sense` can",
        None if uses.named(name).iter().map(|at| uses.variables[*at].uses.len()).sum::<usize>() > 1 => {
            "bind it first; what `not`, `.findall`, a loop, an `until` or another rule binds stays in there"
        }
        None => "bind it first, in the trigger, a condition or a step; a constant begins with a small letter",
    };
    hint.to_owned()
}
