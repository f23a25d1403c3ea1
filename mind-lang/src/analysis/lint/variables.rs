//! Variables that are needed before anything can have bound them, and variables that occur once by a slip.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::flow::{EARLIER_ROLE, Flow};
use super::leads::{Reach, looks_ahead};
use super::once::Habits;
use super::uses::Uses;
use super::{Lint, Linter, event, predicate};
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
        for item in self.items {
            let mut flow = flow(item);
            let uses = Uses::of(&flow.item(item));
            let mut told = FxHashSet::default();
            for (node, purpose) in flow.unbound {
                let name = variable(node).unwrap_or_default();
                if !self.is_full() && told.insert(name) {
                    let meant = meant_by(name, &uses);
                    told.extend(meant);
                    self.warn(Lint::UnboundVariable, node.span, |_| unbound(name, purpose, meant, &uses));
                }
            }
            self.used_once(item, &uses, &habits, told);
        }
    }
}

fn meant_by<'a>(name: &str, uses: &Uses<'a>) -> Option<&'a str> {
    let alike = uses.alike(*uses.named(name).first()?);
    alike.max_by_key(|(likeness, other)| (*likeness, other.uses.len() == 1)).map(|(_, other)| other.name)
}

fn unbound(name: &str, purpose: &str, meant: Option<&str>, uses: &Uses) -> (String, String) {
    let hint = match meant {
        _ if purpose == EARLIER_ROLE => "roles are filled in order, so ask this in the later one".to_owned(),
        Some(near) => format!("did you mean `{near}`?"),
        None if uses.named(name).iter().map(|at| uses.variables[*at].uses.len()).sum::<usize>() > 1 => {
            "bind it first; what `not`, `.findall`, a loop, an `until` or another rule binds stays in there".to_owned()
        }
        None => {
            "bind it first, in the trigger, a condition or a step; a constant begins with a small letter".to_owned()
        }
    };
    (format!("`{name}` has no value yet, and {purpose} needs one"), hint)
}
