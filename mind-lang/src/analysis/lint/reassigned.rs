//! `N = N + 1`, which gives a variable a new value in other languages.

use super::{Lint, Linter, roots};
use crate::analysis::mention::variable;
use crate::syntax::{Kind, Node};
use crate::term::Op;

impl Linter<'_> {
    pub(super) fn reassigned_variables(&mut self) {
        for node in self.items.iter().flat_map(roots).flat_map(Node::descendants) {
            let (Some(Op::Unify), [left, right]) = (node.op(), node.args()) else { continue };
            if let Some(name) = variable(left).filter(|name| *name != "_" && is_made_from(right, name)) {
                self.warn(Lint::Reassigned, node.span, |_| {
                    let message =
                        format!("`{name}` cannot get a new value, so this only compares it with the right side");
                    (message, format!("give the result a name of its own, as in `New{name} = ...`"))
                });
            }
        }
    }
}

/// Whether a value is the variable with something added, taken or scaled. `N div 2 * 2` may be a test, and is not.
fn is_made_from(value: &Node, name: &str) -> bool {
    if let Kind::List(_, Some(tail)) = &value.kind {
        return variable(tail) == Some(name);
    }
    let mut pending = if value.is_numeric() { vec![value] } else { Vec::new() };
    while let Some(node) = pending.pop() {
        match (node.op(), node.args()) {
            (Some(Op::Add | Op::Multiply), both) => pending.extend(both),
            (Some(Op::Subtract | Op::Divide), [first, _]) => pending.push(first),
            _ if variable(node) == Some(name) => return true,
            _ => {}
        }
    }
    false
}
