//! Follows a declaration's bindings in the order in which it runs, and notes each variable that is needed too early.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Predicate, event, is_plain, predicate};
use crate::analysis::mention::{children, costs, descendants, is_formula, maintained, variable};
use crate::program::Way;
use crate::syntax::{Behavior, Item, Need, Node};
use crate::term::{Change, Op, Trigger};

pub(super) const EARLIER_ROLE: &str = "the condition of an earlier role";
pub(super) const ACTION: &str = "an action";

/// Follows bindings through one declaration.
#[derive(Default)]
pub(super) struct Flow<'a> {
    /// The actions whose variables the context of an effect may bind here.
    choosable: Option<Rc<FxHashSet<Predicate<'a>>>>,
    /// Whether the declaration's head is taken to bind nothing.
    is_head_open: bool,
    /// The variables that have a value on at least one way to this point.
    bound: FxHashSet<&'a str>,
    /// The same, in the order in which they were bound.
    trail: Vec<&'a str>,
    /// Each variable that was needed too early, and what for.
    pub unbound: Vec<(&'a Node, &'static str)>,
}

/// A declaration's shared part, and the parts that each see it and nothing of one another.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    pub shared: Vec<&'a Node>,
    pub parts: Vec<Vec<&'a Node>>,
    /// Roles, or an emotion's arguments. They are shared too, and need not be used.
    pub declared: Vec<&'a Node>,
}

impl<'a> Flow<'a> {
    pub fn new(choosable: Option<Rc<FxHashSet<Predicate<'a>>>>) -> Flow<'a> {
        Flow { choosable, ..Flow::default() }
    }

    /// The arguments of a rule, or of the goal of a plan or a behavior, that it cannot do without.
    pub fn inputs(mut self, item: &'a Item) -> Vec<(Predicate<'a>, usize)> {
        let goal = |trigger| event(trigger).filter(|(kind, _)| *kind == Trigger::Achieve).map(|(_, head)| head);
        let head = match item {
            Item::Belief(head, Some(_)) => Some(head),
            Item::Plan(plan) => plan.args().get(1).and_then(goal),
            Item::Behavior(behavior) => behavior.trigger.as_ref().and_then(goal),
            _ => None,
        };
        let Some(head) = head.filter(|head| is_plain(head)) else { return Vec::new() };
        self.is_head_open = true;
        self.item(item);
        let needed: FxHashSet<&str> = self.unbound.iter().filter_map(|(node, _)| variable(node)).collect();
        let is_needed =
            |at: &usize| variable(&head.args()[*at]).is_some_and(|name| name != "_" && needed.contains(name));
        (0..head.args().len()).filter(is_needed).map(|at| (predicate(head), at)).collect()
    }

    fn head(&mut self, head: &'a Node) {
        if !std::mem::take(&mut self.is_head_open) {
            self.bind(head);
        }
    }

    pub fn item(&mut self, item: &'a Item) -> Scopes<'a> {
        let shared = match item {
            Item::Belief(head, body) => {
                self.head(head);
                body.iter().for_each(|body| self.condition(body));
                [head].into_iter().chain(body).collect()
            }
            Item::Goal(goal) => vec![goal],
            Item::Plan(plan) => {
                self.plan(plan);
                vec![plan]
            }
            Item::Effect(effect) => {
                self.plan(effect);
                costs(&effect.args()[0]).for_each(|cost| self.need(cost, "a cost"));
                vec![effect]
            }
            Item::Behavior(behavior) => return self.behavior(behavior),
            Item::Emotion(emotion) => {
                let conditions = emotion.rates.iter().filter_map(|(_, condition)| condition.as_ref());
                emotion.arguments.iter().for_each(|argument| self.bind(argument));
                conditions.clone().for_each(|condition| self.apart(|flow| flow.condition(condition)));
                let parts = conditions.map(|condition| vec![condition]).collect();
                return Scopes { shared: Vec::new(), parts, declared: emotion.arguments.iter().collect() };
            }
            Item::Include { .. } | Item::Remember(..) => Vec::new(),
        };
        Scopes { shared, ..Scopes::default() }
    }

    /// Runs `inner`, and then takes back what it bound.
    fn trial(&mut self, inner: impl FnOnce(&mut Self)) -> Vec<&'a str> {
        let before = self.trail.len();
        inner(self);
        let names = self.trail.split_off(before);
        for name in &names {
            self.bound.remove(name);
        }
        names
    }

    fn apart(&mut self, inner: impl FnOnce(&mut Self)) {
        self.trial(inner);
    }

    /// Runs each way from the same start. Afterwards, whatever any of them bound may be bound.
    fn either<T>(&mut self, ways: impl Iterator<Item = T>, mut follow: impl FnMut(&mut Self, T)) {
        let names: Vec<&str> = ways.flat_map(|way| self.trial(|flow| follow(flow, way))).collect();
        self.bind_names(names);
    }

    fn bind_names(&mut self, names: impl IntoIterator<Item = &'a str>) {
        self.trail.extend(names.into_iter().filter(|name| self.bound.insert(name)));
    }

    fn plan(&mut self, plan: &'a Node) {
        let [label, trigger, context, until, body, subplans @ ..] = plan.args() else { return };
        self.head(trigger);
        self.condition(context);
        self.flags(label);
        self.step(body);
        // These are checked again as the body binds more.
        maintained(label).chain([until]).for_each(|condition| self.apart(|flow| flow.condition(condition)));
        subplans.iter().for_each(|subplan| self.apart(|flow| flow.step(subplan)));
    }

    /// These flags are read when the plan is chosen.
    fn flags(&mut self, label: &'a Node) {
        valued_flags(label).for_each(|flag| self.need(flag, "this flag"));
    }

    fn behavior(&mut self, behavior: &'a Behavior) -> Scopes<'a> {
        let Behavior { label, trigger, context, until, maintain, timeout, deadline, .. } = behavior;
        trigger.iter().for_each(|trigger| self.head(trigger));
        context.iter().for_each(|context| self.condition(context));
        let mut scopes = Scopes { shared: trigger.iter().chain(context).collect(), ..Scopes::default() };
        label.iter().for_each(|label| self.flags(label));
        scopes.shared.extend(label.iter().flat_map(valued_flags));
        self.company(behavior, &mut scopes);
        for condition in until.iter().chain(maintain).chain(label.iter().flat_map(maintained)) {
            self.apart(|flow| flow.condition(condition));
            scopes.parts.push(vec![condition]);
        }
        timeout.iter().chain(deadline).for_each(|time| self.setting(time, &mut scopes));
        behavior.needs.iter().flatten().for_each(|need| self.object(need, &mut scopes));
        for rule in &behavior.rules {
            self.apart(|flow| {
                flow.condition(&rule.condition);
                rule.flags.iter().for_each(|flag| flow.need(flag, "this flag"));
                flow.step(&rule.body);
            });
            scopes.parts.push(rule.flags.iter().chain([&rule.condition, &rule.body]).collect());
        }
        for block in &behavior.blocks {
            self.apart(|flow| {
                block.case.iter().for_each(|case| flow.bind(case));
                block.context.iter().for_each(|context| flow.condition(context));
                flow.step(&block.body);
            });
            scopes.parts.push(block.case.iter().chain(&block.context).chain([&block.body]).collect());
        }
        scopes
    }

    /// Claims are made before anybody is asked, and then the roles are filled in order.
    fn company(&mut self, behavior: &'a Behavior, scopes: &mut Scopes<'a>) {
        scopes.declared.extend(behavior.roles.iter().map(|(role, _)| role));
        scopes.declared.iter().take(1).for_each(|poster| self.bind(poster));
        behavior.gather.iter().for_each(|time| self.setting(time, scopes));
        behavior.claims.iter().flatten().for_each(|claim| self.object(claim, scopes));
        let roles: FxHashSet<&str> = scopes.declared.iter().copied().filter_map(variable).collect();
        for (role, condition) in &behavior.roles {
            self.bind(role);
            let Some(condition) = condition else { continue };
            for other in descendants(condition).filter(|node| variable(node).is_some_and(|name| roles.contains(name))) {
                self.need(other, EARLIER_ROLE);
            }
            self.apart(|flow| flow.condition(condition));
            scopes.parts.push(vec![condition]);
        }
    }

    fn setting(&mut self, value: &'a Node, scopes: &mut Scopes<'a>) {
        self.need(value, "this setting");
        scopes.parts.push(vec![value]);
    }

    fn object(&mut self, need: &'a Need, scopes: &mut Scopes<'a>) {
        if need.way == Way::Token {
            self.need_whole(&need.class, "a token");
        }
        need.search.iter().chain([&need.class]).for_each(|value| self.setting(value, scopes));
        if let Some((object, condition)) = &need.narrowing {
            self.apart(|flow| {
                flow.bind(object);
                flow.condition(condition);
            });
            scopes.parts.push(vec![object, condition]);
        }
    }

    /// Not even `_` will do in it.
    fn need_whole(&mut self, node: &'a Node, purpose: &'static str) {
        self.need(node, purpose);
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            self.unbound.extend((variable(node) == Some("_")).then_some((node, purpose)));
            pending.extend(node.args().iter().filter(|_| is_plain(node)));
        }
    }

    fn step(&mut self, node: &'a Node) {
        stacker::maybe_grow(64 << 10, 2 << 20, || match (node.op(), node.args()) {
            (Some(Op::Plan), _) => self.plan(node),
            (Some(Op::Body | Op::ForkAll | Op::ForkAny), steps) => steps.iter().for_each(|step| self.step(step)),
            (Some(Op::If), arms) => self.either(arms.chunks(2), Flow::guarded),
            (Some(Op::For | Op::While), parts) => self.apart(|flow| flow.guarded(parts)),
            (Some(Op::Test), [condition]) => self.condition(condition),
            (Some(Op::Achieve | Op::Spawn), [goal]) if variable(goal).is_some() => self.need(goal, "a goal"),
            (Some(Op::Achieve | Op::Spawn | Op::Change(Change::Remove | Change::RemoveApart)), [literal]) => {
                self.unify(literal)
            }
            (Some(Op::Change(_)), [belief]) => self.need(belief, "a new belief"),
            _ if self.choosable.as_ref().is_some_and(|actions| actions.contains(&predicate(node))) => self.unify(node),
            _ if is_plain(node) || variable(node).is_some() => self.action(node),
            _ => self.condition(node),
        });
    }

    /// A body, after its condition if it has one.
    fn guarded(&mut self, parts: &'a [Node]) {
        let Some((body, condition)) = parts.split_last() else { return };
        condition.iter().for_each(|condition| self.condition(condition));
        self.step(body);
    }

    fn action(&mut self, action: &'a Node) {
        self.need(action, ACTION);
        self.unbound.extend(action.args().iter().filter(|arg| variable(arg) == Some("_")).map(|arg| (arg, ACTION)));
    }

    fn condition(&mut self, node: &'a Node) {
        stacker::maybe_grow(64 << 10, 2 << 20, || match (node.op(), node.args()) {
            (Some(Op::And), parts) => parts.iter().for_each(|part| self.condition(part)),
            (Some(Op::Or), ways) => self.either(ways.iter(), Flow::condition),
            (Some(Op::Not), [inner]) => self.apart(|flow| flow.condition(inner)),
            (Some(Op::Unify | Op::Univ), _) => self.unify(node),
            (Some(op), operands) if op.is_relation() => {
                for operand in operands {
                    if variable(operand).is_some() { self.need(operand, "a comparison") } else { self.unify(operand) }
                }
            }
            (Some(Op::Call(builtin)), args) => self.call(node, builtin.usage(), args),
            _ => self.unify(node),
        });
    }

    fn call(&mut self, node: &'a Node, usage: &str, args: &'a [Node]) {
        match (node.name(), args) {
            (".findall" | ".setof", [item, condition, result]) => {
                self.apart(|flow| {
                    flow.condition(condition);
                    flow.need(item, "the list");
                });
                self.unify(result);
            }
            (".count", [condition, result]) => {
                self.apart(|flow| flow.condition(condition));
                self.unify(result);
            }
            (".print" | ".println" | ".printf" | ".log", args) | (".puts", args @ [_]) => {
                args.iter().for_each(|arg| self.need(arg, "printing"))
            }
            (".concat", [parts @ .., whole]) => {
                parts.iter().filter(|part| variable(part).is_some()).for_each(|part| self.need(part, "this argument"));
                parts.iter().chain([whole]).for_each(|arg| self.unify(arg));
            }
            (".send", [.., performative, content]) | (".broadcast", [performative, content])
                if matches!(performative.name(), "tell" | "signal" | "achieve") =>
            {
                args.iter().take(args.len() - 2).for_each(|receiver| self.need(receiver, "this argument"));
                self.need(content, "a message");
            }
            (".feel", [emotion, change]) if is_plain(emotion) => {
                self.need_whole(emotion, "a feeling");
                self.need(change, "this argument");
            }
            (".start", [action]) => self.action(action),
            (".wait", [what, ..]) if variable(what).is_some() || is_formula(what) => {
                if is_formula(what) {
                    self.condition(what)
                } else {
                    self.need(what, "this wait")
                }
                self.bind(node);
            }
            _ => {
                for arg in given(usage, args).filter(|arg| variable(arg).is_some()) {
                    self.need(arg, "this argument");
                }
                self.unify(node);
            }
        }
    }

    fn bind(&mut self, node: &'a Node) {
        self.bind_names(descendants(node).filter_map(variable));
    }

    /// Matching binds a term's variables, apart from those in arithmetic, which it needs.
    fn unify(&mut self, node: &'a Node) {
        let (mut pending, mut sums) = (vec![node], Vec::new());
        while let Some(node) = pending.pop() {
            match node.op() {
                Some(op) if op.is_arithmetic() => sums.push(node),
                Some(op) if op.is_quoted() => self.bind(node),
                _ => {
                    self.bind_names(variable(node));
                    pending.extend(children(node).rev());
                }
            }
        }
        sums.into_iter().for_each(|sum| self.need(sum, "arithmetic"));
    }

    fn need(&mut self, node: &'a Node, purpose: &'static str) {
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            match (variable(node), node.op()) {
                (Some(name), _) if !name.starts_with('_') && !self.bound.contains(name) => {
                    self.unbound.push((node, purpose))
                }
                (_, Some(op)) if op.is_quoted() || matches!(op, Op::Trigger(_)) => {}
                (_, Some(Op::Function(_))) if node.name() == ".count" => {
                    self.apart(|flow| node.args().iter().for_each(|condition| flow.condition(condition)))
                }
                _ => pending.extend(children(node).rev()),
            }
        }
    }
}

fn valued_flags(label: &Node) -> impl Iterator<Item = &Node> {
    label.annotations().iter().filter(|flag| matches!(flag.name(), "single" | "expires"))
}

/// The arguments that a usage such as `(+Part..., -Whole)` or `(?What[, +Timeout])` says must be given.
fn given<'a>(usage: &str, args: &'a [Node]) -> impl Iterator<Item = &'a Node> {
    // Which parameter an argument is for is certain only up to the first optional or repeated one.
    let certain = usage.trim_start_matches('(').split(['[', '.', ')']).next().unwrap_or_default();
    certain.split(',').zip(args).filter(|(parameter, _)| parameter.trim().starts_with('+')).map(|(_, arg)| arg)
}
