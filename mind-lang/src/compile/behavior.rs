//! Behaviors: a plan whose one step hands over to rules and blocks that share its variables.

use super::body::Unit;
use super::{Compiler, Scope};
use crate::diagnostic::Diagnostic;
use crate::program::{Behavior, Block, Need, Phase, Rule, Step};
use crate::syntax::{self, Kind, Node};
use crate::term::{Key, Op, Term};

const FLAGS: [&str; 7] = ["sticky", "uninterruptible", "resume", "timeout", "cooldown", "min", "max"];

impl Compiler<'_> {
    pub(super) fn behavior(&mut self, written: &syntax::Behavior) {
        let Some(span) = written.trigger.as_ref().map(|trigger| trigger.span) else { return };
        let parts = [&written.label, &written.trigger, &written.context, &None];
        let mut parts: Vec<Node> =
            parts.into_iter().map(|part| part.clone().unwrap_or_else(|| Node::absent(span))).collect();
        parts.push(Node::operation(Op::Body, Vec::new(), span));
        let mut unit = Unit { scope: Scope::default(), steps: vec![(Step::Behave, span), (Step::End, span)] };
        let Some(mut plan) = self.heading(&Node::operation(Op::Plan, parts, span), &mut unit.scope) else { return };
        let scope = &mut unit.scope;
        let mut behavior = Behavior {
            uses: written.uses.clone(),
            needs: written.needs.iter().map(|set| set.iter().map(|need| self.need(scope, need)).collect()).collect(),
            until: written.until.as_ref().map(|until| self.condition(scope, until)),
            maintain: written
                .maintain
                .as_ref()
                .map(|maintain| self.condition(scope, maintain))
                .or(plan.maintain.take()),
            timeout: written.timeout.as_ref().map(|time| self.time(scope, time)),
            deadline: written.deadline.as_ref().map(|time| self.time(scope, time)),
            persistent: written.persistent,
            slack: written.slack,
            prepares: !written.prepares_nothing,
            below: Vec::new(),
            rules: Vec::new(),
            blocks: Vec::new(),
            has_block: Phase::ALL.map(|phase| written.blocks.iter().any(|block| block.phase == phase)),
            has_conditions: false,
        };
        let heading = Key::of_text(&plan.term.to_string());
        for rule in &written.rules {
            let mut rule = self.rule(&mut unit, rule, heading);
            while rule.cooldown.is_some() && behavior.rules.iter().any(|earlier| earlier.key == rule.key) {
                rule.key = rule.key.mix(1);
            }
            behavior.rules.push(rule);
        }
        behavior.blocks = written.blocks.iter().map(|block| self.block(&mut unit, block)).collect();
        behavior.has_conditions = behavior.until.is_some()
            || behavior.maintain.is_some()
            || !behavior.needs.is_empty()
            || behavior.has_block[Phase::Emergency as usize];
        plan.priority = written.priority.or(plan.priority);
        plan.behavior = Some(Box::new(behavior));
        self.add(plan, unit);
    }

    pub(super) fn time(&mut self, scope: &mut Scope, node: &Node) -> Term {
        let computed = matches!(node.kind, Kind::Variable(_)) || node.op().is_some_and(Op::is_arithmetic);
        if !computed && !node.number().is_some_and(|time| time >= 0.0) {
            self.errors.push(
                Diagnostic::error(node.span, "this is not a length of time")
                    .hint("write one such as 500ms, 30s or 2min"),
            );
        }
        self.term(scope, node)
    }

    fn need(&mut self, scope: &mut Scope, need: &syntax::Need) -> Need {
        Need {
            way: need.way,
            class: scope.term(&need.class),
            narrowing: need
                .narrowing
                .as_ref()
                .map(|(object, condition)| (scope.term(object), self.condition(scope, condition))),
            search: need.search.as_ref().map(|time| self.time(scope, time)),
            span: need.class.span,
        }
    }

    fn rule(&mut self, unit: &mut Unit, written: &syntax::Rule, heading: Key) -> Rule {
        let text = |node| Key::of_text(&Scope::default().term(node).to_string()).0;
        let mut rule = Rule {
            condition: self.condition(&mut unit.scope, &written.condition),
            body: self.body(unit, &written.body),
            identity: Vec::new(),
            sticky: false,
            uninterruptible: false,
            timeout: None,
            cooldown: None,
            cools_by: Vec::new(),
            resume: false,
            key: heading.mix(text(&written.condition)).mix(text(&written.body)),
            prefer: None,
        };
        written.flags.iter().for_each(|flag| self.rule_flag(&mut rule, flag, &mut unit.scope));
        let mut used = Vec::new();
        for term in unit.steps[rule.body as usize..].iter().filter_map(|(step, _)| step.term()).chain(&rule.cools_by) {
            term.each_variable(&mut |slot| used.push(slot));
        }
        rule.condition.term.each_variable(&mut |slot| {
            if used.contains(&slot) && !rule.identity.contains(&slot) {
                rule.identity.push(slot);
            }
        });
        rule
    }

    fn rule_flag(&mut self, rule: &mut Rule, flag: &Node, scope: &mut Scope) {
        match (flag.name(), flag.args()) {
            ("sticky", []) => rule.sticky = true,
            ("uninterruptible", []) => rule.uninterruptible = true,
            ("resume", []) => rule.resume = true,
            ("timeout", [time]) => rule.timeout = Some(self.time(scope, time)),
            ("cooldown", [time, each @ ..]) => {
                rule.cooldown = Some(self.time(scope, time));
                rule.cools_by = each.iter().map(|value| self.term(scope, value)).collect();
            }
            (which @ ("min" | "max"), [value]) => rule.prefer = Some((self.term(scope, value), which == "max")),
            (name, _) => self.errors.push(
                Diagnostic::error(flag.span, "this is not a flag of a rule")
                    .hint("there are sticky, uninterruptible, resume, timeout(T), cooldown(T), min(V) and max(V)")
                    .suggest(name, FLAGS.into_iter().filter(|known| *known != name)),
            ),
        }
    }

    fn block(&mut self, unit: &mut Unit, written: &syntax::Block) -> Block {
        Block {
            phase: written.phase,
            case: written.case.as_ref().map(|case| self.term(&mut unit.scope, case)),
            only: written.only,
            context: self.context(&mut unit.scope, written.context.as_ref()),
            body: self.body(unit, &written.body),
            span: written.span,
        }
    }
}
