//! Every literal and call of a program, with the part that it plays there.

use crate::program::Phase;
use crate::syntax::{Behavior, Item, Kind, Node, Rule};
use crate::term::{Change, Op, Trigger};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The head of a plan, a behavior or an emergency.
    Handled(Trigger),
    /// A goal that is posted.
    Posted,
    /// A fact, the head of a rule, a threshold, or a belief that a step adds.
    Believed,
    /// A belief that a condition asks about.
    Read,
    /// The action or the behavior that an `effect` is for.
    Imagined,
    /// A belief that an `effect` adds or removes. Something else must bring that about.
    Foreseen,
    /// The pattern of a `remember`.
    Remembered,
    /// The pattern of a `.sense`.
    Sensed,
    /// The content of a message.
    Sent,
    Label,
    /// The name after `to` or `from`.
    Suspender,
    /// An internal action or a function.
    Called,
    /// A whole condition that is checked again whenever its answer may have changed.
    Watched,
    /// An argument, which the program may yet use as a belief or a goal.
    Data,
}

#[derive(Clone, Copy)]
pub(super) struct Mention<'a> {
    pub role: Role,
    pub node: &'a Node,
}

/// What a node that is still to be visited stands for.
#[derive(Clone, Copy)]
enum As {
    Step,
    /// A step of an `effect`.
    Change,
    Condition,
    Value,
    Literal(Role),
}

#[derive(Default)]
struct Walk<'a> {
    found: Vec<Mention<'a>>,
    pending: Vec<(As, &'a Node)>,
}

/// The mentions of all items, in written order.
pub(super) fn all(items: &[Item]) -> Vec<Mention<'_>> {
    let mut walk = Walk::default();
    items.iter().for_each(|item| walk.item(item));
    walk.finish()
}

pub(super) fn in_condition(condition: &Node) -> Vec<Mention<'_>> {
    Walk { found: Vec::new(), pending: vec![(As::Condition, condition)] }.finish()
}

impl<'a> Walk<'a> {
    fn finish(mut self) -> Vec<Mention<'a>> {
        while let Some((place, node)) = self.pending.pop() {
            self.visit(place, node);
        }
        self.found.sort_by_key(|mention| mention.node.span);
        self.found
    }

    fn add(&mut self, place: As, nodes: impl IntoIterator<Item = &'a Node>) {
        self.pending.extend(nodes.into_iter().map(|node| (place, node)));
    }

    fn watch(&mut self, conditions: impl IntoIterator<Item = &'a Node>) {
        for node in conditions {
            self.found.push(Mention { role: Role::Watched, node });
            self.pending.push((As::Condition, node));
        }
    }

    fn item(&mut self, item: &'a Item) {
        match item {
            Item::Belief(head, body) => {
                self.add(As::Literal(Role::Believed), [head]);
                self.add(As::Condition, body);
            }
            Item::Goal(goal) => self.add(As::Literal(Role::Posted), [goal]),
            Item::Plan(plan) => self.plan(plan),
            Item::Behavior(behavior) => self.behavior(behavior),
            Item::Emotion(emotion) => {
                self.watch(emotion.rates.iter().filter_map(|(_, condition)| condition.as_ref()));
                self.add(As::Literal(Role::Believed), emotion.thresholds.iter().map(|(belief, ..)| belief));
            }
            Item::Remember(pattern, _) => self.found.push(Mention { role: Role::Remembered, node: pattern }),
            Item::Effect(effect) => self.effect(effect),
            Item::Include { .. } => {}
        }
    }

    fn plan(&mut self, plan: &'a Node) {
        let [label, trigger, context, until, body, subplans @ ..] = plan.args() else { return };
        self.heading(label.present(), Some(trigger), context.present());
        self.watch(until.present());
        self.add(As::Step, subplans.iter().chain([body]));
    }

    fn effect(&mut self, effect: &'a Node) {
        let [label, trigger, context, _, body, ..] = effect.args() else { return };
        self.add(As::Value, costs(label));
        self.add(As::Literal(Role::Imagined), trigger.args());
        self.add(As::Condition, context.present());
        self.add(As::Change, [body]);
    }

    fn heading(&mut self, label: Option<&'a Node>, trigger: Option<&'a Node>, context: Option<&'a Node>) {
        self.found.extend(label.map(|node| Mention { role: Role::Label, node }));
        self.watch(label.into_iter().flat_map(maintained));
        if let Some((Some(Op::Trigger(kind)), head)) = trigger.map(|trigger| (trigger.op(), trigger.args())) {
            self.add(As::Literal(Role::Handled(kind)), head);
        }
        self.add(As::Condition, context);
    }

    fn behavior(&mut self, behavior: &'a Behavior) {
        self.heading(behavior.label.as_ref(), behavior.trigger.as_ref(), behavior.context.as_ref());
        self.watch(behavior.until.iter().chain(&behavior.maintain));
        let narrowings =
            behavior.needs.iter().chain(&behavior.claims).flatten().filter_map(|need| need.narrowing.as_ref());
        self.add(As::Condition, behavior.roles.iter().flat_map(|(_, condition)| condition));
        self.add(As::Condition, narrowings.map(|(_, condition)| condition));
        for rule in &behavior.rules {
            // What drifts in a scored rule is looked at again by a timer.
            match score(rule) {
                Some(score) => self.pending.extend([(As::Condition, &rule.condition), (As::Value, score)]),
                None => self.watch([&rule.condition]),
            }
            self.add(As::Step, [&rule.body]);
        }
        for block in &behavior.blocks {
            match (block.phase, &block.case) {
                (Phase::Emergency, None) => self.watch(&block.context),
                (Phase::Emergency, trigger) => self.heading(None, trigger.as_ref(), block.context.as_ref()),
                (phase, case) => {
                    self.add(As::Literal(Role::Suspender), case.iter().filter(|_| phase != Phase::Terminate));
                    self.add(As::Condition, &block.context);
                }
            }
            self.add(As::Step, [&block.body]);
        }
    }

    fn visit(&mut self, place: As, node: &'a Node) {
        match (place, node.op(), node.args()) {
            (As::Change, Some(Op::Body), steps) => self.add(As::Change, steps),
            (As::Change, Some(Op::Change(_)), belief) => self.add(As::Literal(Role::Foreseen), belief),
            (As::Change, _, pattern) if node.name() == ".abolish" => self.add(As::Literal(Role::Foreseen), pattern),
            (As::Step | As::Change, Some(Op::If | Op::For | Op::While), parts) => {
                for part in parts {
                    self.add(if part.op() == Some(Op::Body) { place } else { As::Condition }, [part]);
                }
            }
            (As::Change, ..) => self.add(As::Step, [node]),
            (_, Some(Op::Plan), _) => self.plan(node),
            (_, Some(Op::Rule), [head, body]) => {
                self.add(As::Literal(Role::Believed), [head]);
                self.add(As::Condition, [body]);
            }
            (_, Some(Op::Call(_) | Op::Custom | Op::Function(_)), _) => self.call(node),
            (As::Literal(role), None, _) if matches!(node.kind, Kind::List(..)) => {
                self.add(As::Literal(role), node.items())
            }
            (As::Literal(role), ..) => self.literal(role, node),
            (As::Step, Some(Op::Body | Op::ForkAll | Op::ForkAny), steps) => self.add(As::Step, steps),
            (As::Step, Some(Op::Achieve | Op::Spawn), goal) => self.add(As::Literal(Role::Posted), goal),
            (As::Step, Some(Op::Change(Change::Remove | Change::RemoveApart)), belief) => self.add(As::Value, belief),
            (_, Some(Op::Change(_)), belief) => self.add(As::Literal(Role::Believed), belief),
            (As::Step | As::Condition, Some(Op::Test | Op::And | Op::Or | Op::Not), operands) => {
                self.add(As::Condition, operands)
            }
            (As::Condition, Some(Op::Plain), _) => self.literal(Role::Read, node),
            (As::Value, Some(Op::Plain), _) => self.literal(Role::Data, node),
            _ => self.add(As::Value, children(node)),
        }
    }

    fn literal(&mut self, role: Role, node: &'a Node) {
        self.found.push(Mention { role, node });
        self.add(As::Value, children(node));
    }

    fn call(&mut self, node: &'a Node) {
        self.found.push(Mention { role: Role::Called, node });
        for (position, argument) in node.args().iter().enumerate() {
            let place = match (node.name(), position) {
                (".wait", 0) if is_formula(argument) => {
                    self.watch([argument]);
                    continue;
                }
                (".findall" | ".setof", 1) | (".count", 0) => As::Condition,
                (".sense", 0) => As::Literal(Role::Sensed),
                (".send", 2) | (".broadcast", 1) if tells(&node.args()[position - 1]) => As::Literal(Role::Sent),
                _ => As::Value,
            };
            self.add(place, [argument]);
        }
    }
}

fn tells(performative: &Node) -> bool {
    !matches!(performative.name(), "achieve" | "unachieve")
}

/// Whether what a `.wait` is given is a condition, not a time or an event.
pub(super) fn is_formula(node: &Node) -> bool {
    node.op().is_some_and(|op| op.is_relation() || matches!(op, Op::Plain | Op::And | Op::Or | Op::Not | Op::Call(_)))
}

/// The conditions of a label's `maintain` flags.
pub(super) fn maintained(label: &Node) -> impl Iterator<Item = &Node> {
    label.annotations().iter().filter(|flag| flag.name() == "maintain").flat_map(Node::args)
}

/// The values of an effect's `cost` flags.
pub(super) fn costs(label: &Node) -> impl Iterator<Item = &Node> {
    label.annotations().iter().filter(|flag| flag.name() == "cost").flat_map(Node::args)
}

/// A label's `lookahead` flag.
pub(super) fn lookahead(label: &Node) -> Option<&Node> {
    label.annotations().iter().find(|flag| flag.name() == "lookahead")
}

pub(super) fn score(rule: &Rule) -> Option<&Node> {
    rule.flags.iter().find(|flag| flag.name() == "score")?.args().first()
}

/// The nodes directly below one, from the left.
pub(super) fn children(node: &Node) -> impl DoubleEndedIterator<Item = &Node> {
    node.children()
}

/// A node and everything below it, from the left.
pub(super) fn descendants(node: &Node) -> impl Iterator<Item = &Node> {
    node.descendants()
}

pub(super) fn variable(node: &Node) -> Option<&str> {
    if let Kind::Variable(name) = &node.kind { Some(name) } else { None }
}
