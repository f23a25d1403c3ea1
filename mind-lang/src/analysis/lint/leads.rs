//! What an intention may come to, judged by names alone. It errs on the side of "it may".

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Linter, Predicate, event, is_plain, predicate};
use crate::analysis::mention::{descendants, lookahead};
use crate::syntax::{Behavior, Item, Node};
use crate::term::Op;

/// Stands for every goal or belief that is not written out.
const ANY: Predicate = ("", 0);

/// A plan with its sub-plans, or a behavior.
pub(super) struct Unit<'a> {
    pub head: &'a Node,
    pub behavior: Option<&'a Behavior>,
    pub bodies: Vec<&'a Node>,
}

impl<'a> Unit<'a> {
    fn of(item: &'a Item) -> Option<Unit<'a>> {
        let (trigger, behavior, bodies) = match item {
            Item::Plan(plan) => (plan.args().get(1)?, None, plan.args().iter().skip(4).collect()),
            Item::Behavior(own) => (own.trigger.as_ref()?, Some(&**own), bodies(own).collect()),
            _ => return None,
        };
        Some(Unit { head: event(trigger)?.1, behavior, bodies })
    }

    pub fn nodes(&self) -> impl Iterator<Item = &'a Node> {
        self.bodies.iter().copied().flat_map(descendants)
    }

    pub fn is_joint(&self) -> bool {
        self.behavior.is_some_and(|behavior| !behavior.roles.is_empty())
    }
}

/// The names of some goals and beliefs.
pub(super) struct Reach<'a>(FxHashSet<Predicate<'a>>);

impl<'a> Reach<'a> {
    pub fn has(&self, literal: &'a Node) -> bool {
        self.0.contains(&key(literal)) || self.0.contains(&ANY) || !is_plain(literal) && !self.0.is_empty()
    }

    pub fn is_entered_by(&self, body: &'a Node) -> bool {
        descendants(body).filter_map(raised).any(|literal| self.has(literal))
    }
}

impl<'a> Linter<'a> {
    pub(super) fn units(&self) -> impl Iterator<Item = Unit<'a>> + use<'a> {
        self.items.iter().filter_map(Unit::of)
    }

    /// The heads of the units that are wanted, and of those that lead to one.
    pub(super) fn leading_to(&self, is_wanted: impl Fn(&Unit<'a>) -> bool) -> Reach<'a> {
        let mut start: Vec<_> = self.units().filter(is_wanted).map(|unit| key(unit.head)).collect();
        if !start.is_empty() {
            start.extend(self.links().filter(|(_, to)| *to == ANY).map(|(from, _)| from));
        }
        spread(start, self.links().map(|(from, to)| (to, from)))
    }

    /// These goals, and whatever they lead to.
    pub(super) fn led_to_from(&self, goals: Vec<Predicate<'a>>) -> Reach<'a> {
        spread(goals, self.links())
    }

    /// The goals below a plan under `lookahead`. A search may take any of their plans.
    pub(super) fn searched(&self) -> Reach<'a> {
        let plans = self.items.iter().filter_map(|item| if let Item::Plan(plan) = item { Some(plan) } else { None });
        let nodes = plans.flat_map(descendants).chain(self.behaviors().flat_map(bodies).flat_map(descendants));
        let steps = nodes.filter(|node| looks_ahead(node)).flat_map(descendants);
        self.led_to_from(steps.filter_map(raised).map(key).collect())
    }

    fn links(&self) -> impl Iterator<Item = (Predicate<'a>, Predicate<'a>)> + use<'a> {
        let links = |unit: Unit<'a>| unit.nodes().filter_map(raised).map(|to| (key(unit.head), key(to))).collect();
        self.units().flat_map::<Vec<_>, _>(links)
    }
}

/// Whether a node is a plan under `lookahead`.
pub(super) fn looks_ahead(node: &Node) -> bool {
    node.op() == Some(Op::Plan) && node.args().first().and_then(lookahead).is_some()
}

fn bodies(behavior: &Behavior) -> impl Iterator<Item = &Node> {
    behavior.rules.iter().map(|rule| &rule.body).chain(behavior.blocks.iter().map(|block| &block.body))
}

fn spread<'a>(
    mut pending: Vec<Predicate<'a>>,
    links: impl Iterator<Item = (Predicate<'a>, Predicate<'a>)>,
) -> Reach<'a> {
    let (mut next, mut found) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
    if !pending.is_empty() {
        links.for_each(|(from, to)| next.entry(from).or_default().push(to));
    }
    while let Some(name) = pending.pop() {
        found.insert(name);
        pending.extend(next.remove(&name).into_iter().flatten());
    }
    Reach(found)
}

/// The literal of a step whose event is handled within the same intention.
fn raised(step: &Node) -> Option<&Node> {
    step.args().first().filter(|_| matches!(step.op(), Some(Op::Achieve | Op::Test | Op::Change(_))))
}

fn key(literal: &Node) -> Predicate<'_> {
    if is_plain(literal) { predicate(literal) } else { ANY }
}
