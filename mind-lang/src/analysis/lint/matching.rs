//! What can be said about two written terms without running anything.

use rustc_hash::FxHashMap;

use super::{MOST_COMPARED, is_plain};
use crate::analysis::mention::{children, variable};
use crate::syntax::{Kind, Node};
use crate::term::Op;

fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 2 << 20, work)
}

/// Whether two nodes are alike, leaving aside what is below them.
fn same_top(a: &Node, b: &Node) -> bool {
    match (&a.kind, &b.kind) {
        (Kind::Variable(a), Kind::Variable(b)) => a == b,
        (Kind::Constant(a), Kind::Constant(b)) => a == b,
        (Kind::List(a, a_tail), Kind::List(b, b_tail)) => a.len() == b.len() && a_tail.is_some() == b_tail.is_some(),
        (Kind::Compound { .. }, Kind::Compound { .. }) => {
            a.op() == b.op() && a.name() == b.name() && a.args().len() == b.args().len()
        }
        _ => false,
    }
}

fn pairs<'a>(a: &'a Node, b: &'a Node, mut test: impl FnMut(&'a Node, &'a Node) -> bool) -> bool {
    same_top(a, b)
        && children(a).count() == children(b).count()
        && deeper(|| children(a).zip(children(b)).all(|(a, b)| test(a, b)))
}

/// Whether both always stand for the same thing. Each `_` is a variable of its own.
pub(super) fn same(a: &Node, b: &Node) -> bool {
    variable(a) != Some("_") && pairs(a, b, same)
}

/// False only if no bindings can make the two unify.
pub(super) fn may_unify(a: &Node, b: &Node) -> bool {
    let is_open = |node: &Node| variable(node).is_some() || node.op().is_some_and(|op| op != Op::Plain);
    let all = |a: &[Node], b: &[Node]| deeper(|| a.iter().zip(b).all(|(a, b)| may_unify(a, b)));
    match (&a.kind, &b.kind) {
        _ if is_open(a) || is_open(b) => true,
        (Kind::List(a, a_tail), Kind::List(b, b_tail)) => {
            (a.len() >= b.len() || a_tail.is_some()) && (b.len() >= a.len() || b_tail.is_some()) && all(a, b)
        }
        _ => same_top(a, b) && all(a.args(), b.args()),
    }
}

/// The parts of a condition that must all hold.
pub(super) fn conjuncts(condition: Option<&Node>) -> Vec<&Node> {
    let (mut parts, mut pending) = (Vec::new(), Vec::from_iter(condition));
    while let Some(node) = pending.pop() {
        match node.op() {
            Some(Op::And) => pending.extend(node.args().iter().rev()),
            Some(Op::Plain) if node.name() == "true" => {}
            _ => parts.push(node),
        }
    }
    parts
}

/// Shows that a general pattern matches whatever a particular one does, by what its variables stand for there.
#[derive(Clone, Default)]
pub(super) struct Cover<'a>(FxHashMap<&'a str, &'a Node>);

impl<'a> Cover<'a> {
    /// Makes a variable mean the same on both sides.
    pub fn share(&mut self, node: &'a Node) {
        self.0.extend(variable(node).filter(|name| *name != "_").map(|name| (name, node)));
    }

    pub fn term(&mut self, general: &'a Node, particular: &'a Node) -> bool {
        match variable(general) {
            Some("_") => true,
            Some(name) => self.0.insert(name, particular).is_none_or(|before| same(before, particular)),
            None if is_plain(general) => {
                let is_whole = |node: &Node| {
                    children(node).skip(node.args().len()).all(|list| children(list).count() == list.items().len())
                };
                same_top(general, particular)
                    && is_whole(general)
                    && deeper(|| general.args().iter().zip(particular.args()).all(|(a, b)| self.term(a, b)))
                    && general.annotations().iter().all(|wanted| self.any(wanted, particular.annotations()))
            }
            None => general.op().is_none() && pairs(general, particular, |a, b| self.term(a, b)),
        }
    }

    fn any(&mut self, general: &'a Node, candidates: impl IntoIterator<Item = &'a Node>) -> bool {
        let alike = |candidate: &&Node| variable(general).is_some() || same_top(general, candidate);
        candidates.into_iter().take(MOST_COMPARED).filter(alike).any(|candidate| {
            let mut trial = self.clone();
            let covers = deeper(|| trial.term(general, candidate));
            if covers {
                *self = trial;
            }
            covers
        })
    }

    /// Whether the general conjuncts hold whenever the particular ones do.
    pub fn condition(&mut self, general: &[&'a Node], particular: &[&'a Node]) -> bool {
        general.iter().all(|wanted| match is_plain(wanted) {
            true => self.any(wanted, particular.iter().copied()),
            false => particular.iter().take(MOST_COMPARED).any(|known| self.exactly(wanted, known)),
        })
    }

    /// Under `not` and in comparisons a more general term does not hold more often, so nothing may be generalised.
    fn exactly(&self, general: &'a Node, particular: &'a Node) -> bool {
        match variable(general) {
            Some("_") => variable(particular) == Some("_"),
            Some(name) => self.0.get(name).is_some_and(|meant| same(meant, particular)),
            None => pairs(general, particular, |a, b| self.exactly(a, b)),
        }
    }
}
