//! Plans, their labels and their sub-plans.

use super::body::Unit;
use super::{Compiler, Scope};
use crate::diagnostic::Diagnostic;
use crate::program::{Lookahead, Plan};
use crate::syntax::Node;
use crate::term::{Op, Term};

impl Compiler<'_> {
    /// Compiles an [`Op::Plan`]. A sub-plan's `scope` is its parent's.
    pub(super) fn plan(&mut self, node: &Node, parent: Option<u32>, scope: Scope) {
        let mut unit = Unit { scope, steps: Vec::new() };
        let Some(mut plan) = self.heading(node, &mut unit.scope) else { return };
        self.body(&mut unit, &node.args()[4]);
        plan.parent = parent;
        let (index, scope) = (self.code.plans.len() as u32, unit.scope.clone());
        self.add(plan, unit);
        if let Some(parent) = parent {
            self.code.plans[parent as usize].subplans.push(index);
            self.code.has_subplans = true;
        }
        for subplan in &node.args()[5..] {
            self.plan(subplan, Some(index), scope.clone());
        }
    }

    pub(super) fn add(&mut self, plan: Plan, unit: Unit) {
        if plan.lookahead.is_some() && (plan.parent.is_some() || plan.behavior.is_some()) {
            let sort = if plan.parent.is_some() { "a sub-plan" } else { "a behavior" };
            let error = Diagnostic::error(plan.span, format!("{sort} cannot look ahead"));
            self.errors.push(error.hint("put `@[lookahead]` on a plan of its own, and post that plan's goal"));
        }
        self.code.plans.push(unit.into_plan(plan));
    }

    /// Everything of a plan but its body.
    pub(super) fn heading(&mut self, node: &Node, scope: &mut Scope) -> Option<Plan> {
        let (Some(Op::Plan), [label, event, context, until, _, ..]) = (node.op(), node.args()) else {
            self.errors.push(Diagnostic::error(node.span, "this is not a plan"));
            return None;
        };
        let (Some(Op::Trigger(trigger)), [head]) = (event.op(), event.args()) else {
            self.errors.push(Diagnostic::error(event.span, "a plan must begin with a trigger"));
            return None;
        };
        let mut plan = Plan {
            trigger,
            head: self.literal(scope, head, "a trigger"),
            context: self.context(scope, context.present()),
            until: until.present().map(|until| self.condition(scope, until)),
            filter: Default::default(),
            maintain: None,
            steps: Vec::new(),
            callees: [].into(),
            variables: Vec::new(),
            priority: None,
            atomic: false,
            single: None,
            expires: None,
            resume: false,
            lookahead: None,
            chosen: Term::Nil,
            library: self.in_library,
            parent: None,
            subplans: Vec::new(),
            behavior: None,
            term: Scope::default().term(node),
            span: event.span,
        };
        for flag in label.annotations() {
            self.flag(&mut plan, flag, scope);
        }
        Some(plan)
    }

    /// Other annotations of a label are the program's own business.
    fn flag(&mut self, plan: &mut Plan, flag: &Node, scope: &mut Scope) {
        match (flag.name(), flag.args()) {
            ("atomic", []) => plan.atomic = true,
            ("single", each) => plan.single = Some(each.iter().map(|value| self.term(scope, value)).collect()),
            ("expires", [time]) => plan.expires = Some(self.time(scope, time)),
            ("resume", []) => plan.resume = true,
            ("lookahead", []) => plan.lookahead = Some(Lookahead::First),
            ("lookahead", [which]) if which.name() == "cheapest" => plan.lookahead = Some(Lookahead::Cheapest),
            ("maintain", [condition]) => plan.maintain = Some(self.condition(scope, condition)),
            ("priority", [value]) => plan.priority = value.number().map(|value| value as i32),
            _ => {}
        }
    }
}

impl Unit {
    /// Puts a heading and its body together.
    pub(super) fn into_plan(mut self, heading: Plan) -> Plan {
        self.shorten_jumps();
        let filter = super::filter::filter(&heading);
        let plan = Plan { filter, steps: self.steps, variables: self.scope.into_names(), ..heading };
        Plan { chosen: chosen(&plan), ..plan }
    }
}

fn chosen(plan: &Plan) -> Term {
    let Some(context) = &plan.context else { return Term::Nil };
    let (mut is_used, mut chosen) = (vec![plan.behavior.is_some(); plan.variables.len()], Vec::new());
    let conditions = plan.until.iter().chain(&plan.maintain).map(|condition| &condition.term);
    let flags = plan.single.iter().flatten().chain(&plan.expires);
    for term in plan.steps.iter().filter_map(|(step, _)| step.term()).chain(conditions).chain(flags).chain([&plan.head])
    {
        term.each_variable(&mut |slot| is_used[slot as usize] = true);
    }
    context.term.each_variable(&mut |slot| {
        if std::mem::take(&mut is_used[slot as usize]) && plan.variables[slot as usize] != "_" {
            chosen.push(Term::Var(slot));
        }
    });
    Term::structure("chosen", chosen)
}
