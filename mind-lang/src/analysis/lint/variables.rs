//! Variables that are needed before anything can have bound them, and variables that occur only once.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::leads::{Reach, looks_ahead};
use super::{Linter, MOST_NAMES, Predicate, event, is_plain, predicate};
use crate::analysis::mention::{children, costs, descendants, is_formula, maintained, variable};
use crate::diagnostic::nearest;
use crate::program::Way;
use crate::syntax::{Behavior, Item, Need, Node};
use crate::term::{Change, Op};

const EARLIER_ROLE: &str = "the condition of an earlier role";

/// Follows bindings through one declaration.
#[derive(Default)]
struct Flow<'a> {
    /// The actions whose variables the context of an effect may bind here.
    choosable: Option<Rc<FxHashSet<Predicate<'a>>>>,
    /// The variables that have a value on at least one way to this point.
    bound: FxHashSet<&'a str>,
    /// The same, in the order in which they were bound.
    trail: Vec<&'a str>,
    /// Each variable that was needed too early, and what for.
    unbound: Vec<(&'a Node, &'static str)>,
}

/// A declaration's shared part, and the parts that each see it and nothing of one another.
#[derive(Default)]
struct Scopes<'a> {
    shared: Vec<&'a Node>,
    parts: Vec<Vec<&'a Node>>,
    /// Roles, or an emotion's arguments. They are shared too, and need not be used.
    declared: Vec<&'a Node>,
}

impl<'a> Linter<'a> {
    pub(super) fn variables(&mut self, searched: &Reach<'a>) {
        let with_context = self.effect_items().filter(|effect| effect.args()[2].present().is_some());
        let choosable = Rc::new(with_context.flat_map(|effect| effect.args()[1].args()).map(predicate).collect());
        let is_searched = |plan: &'a Node| {
            descendants(plan).any(looks_ahead) || event(&plan.args()[1]).is_some_and(|(_, head)| searched.has(head))
        };
        for item in self.items {
            let is_in_way = matches!(item, Item::Plan(plan) if is_searched(plan));
            let mut flow = Flow { choosable: is_in_way.then(|| Rc::clone(&choosable)), ..Flow::default() };
            let scopes = flow.item(item);
            let names: Vec<&str> = scopes.all().filter_map(variable).filter(|name| *name != "_").collect();
            let mut told = FxHashSet::default();
            for (node, purpose) in flow.unbound {
                let name = variable(node).unwrap_or_default();
                if !self.is_full() && told.insert(name) {
                    told.extend(slip_for(name, &names));
                    self.warn(node.span, |_| unbound(name, purpose, &names));
                }
            }
            for node in scopes.singletons() {
                let name = variable(node).unwrap_or_default();
                if !name.starts_with('_') && !told.contains(name) {
                    self.warn(node.span, |_| singleton(name, item, &names));
                }
            }
        }
    }
}

/// Short names are all near one another, and numbered ones differ on purpose.
fn slip_for<'a>(name: &str, names: &[&'a str]) -> Option<&'a str> {
    let stem = |name: &'_ str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let others = names.iter().copied().take(MOST_NAMES).filter(|other| other.len() > 2 && stem(other) != stem(name));
    nearest(name, others).filter(|_| name.len() > 2)
}

fn unbound(name: &str, purpose: &str, names: &[&str]) -> (String, String) {
    let hint = match slip_for(name, names) {
        _ if purpose == EARLIER_ROLE => "roles are filled in order, so ask this in the later one".to_owned(),
        Some(near) => format!("did you mean `{near}`?"),
        None if names.iter().filter(|other| **other == name).count() > 1 => {
            "bind it first; what `not`, `.findall`, a loop, an `until` or another rule binds stays in there".to_owned()
        }
        None => {
            "bind it first, in the trigger, a condition or a step; a constant begins with a small letter".to_owned()
        }
    };
    (format!("`{name}` has no value yet, and {purpose} needs one"), hint)
}

fn singleton(name: &str, item: &Item, names: &[&str]) -> (String, String) {
    let mark = format!("if any value will do, write `_` or `_{name}`");
    let hint = match (slip_for(name, names), item) {
        (Some(near), _) => format!("did you mean `{near}`? Or, {mark}"),
        (None, Item::Belief(_, None) | Item::Goal(_)) => format!("a constant begins with a small letter; {mark}"),
        (None, _) if names.iter().filter(|other| **other == name).count() > 1 => {
            format!("the parts of a behavior share only the variables of its heading; {mark}")
        }
        (None, _) => mark,
    };
    (format!("the variable `{name}` is used only once"), hint)
}

impl<'a> Scopes<'a> {
    fn all(&self) -> impl Iterator<Item = &'a Node> {
        self.shared.iter().chain(&self.declared).chain(self.parts.iter().flatten()).copied().flat_map(descendants)
    }

    fn singletons(&self) -> Vec<&'a Node> {
        let count = |nodes: &mut dyn Iterator<Item = &'a Node>| {
            let mut counts = FxHashMap::<&str, usize>::default();
            nodes.filter_map(variable).for_each(|name| *counts.entry(name).or_default() += 1);
            counts
        };
        let nodes = |part: &'_ [&'a Node]| part.iter().copied().flat_map(descendants).collect::<Vec<_>>();
        let everywhere = count(&mut self.all());
        let shared = count(&mut nodes(&self.shared).into_iter().chain(self.declared.iter().copied()));
        let mut once = nodes(&self.shared);
        once.retain(|node| variable(node).is_some_and(|name| everywhere[name] == 1));
        for part in self.parts.iter().map(|part| nodes(part)) {
            let own = count(&mut part.iter().copied());
            let is_once = |name: &str| own[name] == 1 && !shared.contains_key(name);
            once.extend(part.into_iter().filter(|node| variable(node).is_some_and(is_once)));
        }
        once
    }
}

impl<'a> Flow<'a> {
    fn item(&mut self, item: &'a Item) -> Scopes<'a> {
        let shared = match item {
            Item::Belief(head, body) => {
                self.bind(head);
                body.iter().for_each(|body| self.condition(body));
                body.iter().chain([head]).collect()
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
        self.bind(trigger);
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
        trigger.iter().for_each(|trigger| self.bind(trigger));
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
        self.need(action, "an action");
        self.unbound
            .extend(action.args().iter().filter(|arg| variable(arg) == Some("_")).map(|arg| (arg, "an action")));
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
            (".findall" | ".setof", [_, condition, result]) | (".count", [condition, result]) => {
                self.apart(|flow| flow.condition(condition));
                self.unify(result);
            }
            (".print" | ".println", args) => args.iter().for_each(|arg| self.need(arg, "printing")),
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
