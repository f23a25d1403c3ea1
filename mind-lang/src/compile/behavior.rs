//! Behaviors: a plan whose one step hands over to rules and blocks that share its variables.

use super::body::Unit;
use super::{Compiler, Scope};
use crate::diagnostic::Diagnostic;
use crate::program::{Behavior, Block, Need, Phase, Role, Rule, Step};
use crate::syntax::{self, Kind, Node};
use crate::term::{Key, Name, Op, Term};

const FLAGS: [&str; 8] = ["sticky", "uninterruptible", "resume", "timeout", "cooldown", "min", "max", "score"];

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
        let roles = self.roles(scope, written);
        let mut behavior = Behavior {
            uses: written.uses.clone(),
            needs: written.needs.iter().map(|set| set.iter().map(|need| self.need(scope, need)).collect()).collect(),
            claims: written.claims.iter().map(|set| set.iter().map(|need| self.need(scope, need)).collect()).collect(),
            roles,
            gather: written.gather.as_ref().map(|time| self.time(scope, time)),
            company: company(written),
            scoring: written.scoring,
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
            let role = self.role(&behavior.roles, rule.role.as_ref());
            let mut rule = Rule { role, ..self.rule(&mut unit, rule, heading) };
            while rule.cooldown.is_some() && behavior.rules.iter().any(|earlier| earlier.key == rule.key) {
                rule.key = rule.key.mix(1);
            }
            behavior.rules.push(rule);
        }
        form_tiers(&mut behavior.rules);
        behavior.blocks = written.blocks.iter().map(|block| self.block(&mut unit, block, &behavior.roles)).collect();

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

    fn roles(&mut self, scope: &mut Scope, written: &syntax::Behavior) -> Vec<Role> {
        let mut roles: Vec<Role> = Vec::new();
        for (variable, condition) in &written.roles {
            let (Kind::Variable(name), Term::Var(slot)) = (&variable.kind, scope.term(variable)) else { continue };
            if roles.iter().any(|other| other.slot == slot) {
                let error = Diagnostic::error(variable.span, format!("the role `{name}` is declared twice"));
                self.errors.push(error.hint("give each member a variable of its own"));
            }
            roles.push(Role { slot, name: Name::new(name), condition: self.context(scope, condition.as_ref()) });
        }
        roles
    }

    /// The role that `execute` or a block names.
    fn role(&mut self, roles: &[Role], named: Option<&Node>) -> Option<Name> {
        let Node { kind: Kind::Variable(name), span } = named? else { return None };
        let known: Vec<&str> = roles.iter().map(|role| role.name.as_str()).collect();
        if !known.contains(&name.as_str()) {
            let error = Diagnostic::error(*span, format!("there is no role `{name}`"));
            self.errors.push(error.hint(format!("declare it in a `joint`: `role {name}.`")).suggest(name, known));
        }
        Some(Name::new(name))
    }

    fn need(&mut self, scope: &mut Scope, need: &syntax::Need) -> Need {
        Need {
            way: need.way,
            class: self.term(scope, &need.class),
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
            score: None,
            tier: 0..0,
            role: None,
        };
        written.flags.iter().for_each(|flag| self.rule_flag(&mut rule, flag, &mut unit.scope));
        if rule.score.is_some() && rule.prefer.is_some() {
            let error = Diagnostic::error(written.flags[0].span, "a rule has either a `score`, or `min` or `max`");
            self.errors.push(error.hint("the bindings with the highest score are preferred already"));
        }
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
("score", [value]) => rule.score = Some(self.term(scope, value)),
            ("timeout", [time]) => rule.timeout = Some(self.time(scope, time)),
            ("cooldown", [time, each @ ..]) => {
                rule.cooldown = Some(self.time(scope, time));
                rule.cools_by = each.iter().map(|value| self.term(scope, value)).collect();
            }
            (which @ ("min" | "max"), [value]) => rule.prefer = Some((self.term(scope, value), which == "max")),
            (name, _) => self.errors.push(
                Diagnostic::error(flag.span, "this is not a flag of a rule")
                    .hint("there are sticky, uninterruptible, resume, timeout(T), cooldown(T), score(V), min(V) and max(V)")
                    .suggest(name, FLAGS.into_iter().filter(|known| *known != name)),
            ),
        }
    }

    fn block(&mut self, unit: &mut Unit, written: &syntax::Block, roles: &[Role]) -> Block {
        Block {
            phase: written.phase,
            case: written.case.as_ref().map(|case| self.term(&mut unit.scope, case)),
            only: written.only,
            role: self.role(roles, written.role.as_ref()),
            context: self.context(&mut unit.scope, written.context.as_ref()),
            body: self.body(unit, &written.body),
            span: written.span,
        }
    }
}

/// Neighbouring scored rules are one tier. Any other rule is its own.
fn form_tiers(rules: &mut [Rule]) {
    let mut start = 0;
    for tier in rules.chunk_by_mut(|one, next| one.score.is_some() && next.score.is_some()) {
        let range = start..start + tier.len();
        start = range.end;
        tier.iter_mut().for_each(|rule| rule.tier = range.clone());
    }
}

/// Times and conditions are left out, as they can change while it runs.
fn company(written: &syntax::Behavior) -> Key {
    let class = |need: &syntax::Need| Scope::default().term(&need.class).to_string();
    let sets = written.claims.iter().map(|set| set.iter().map(class).collect::<Vec<_>>().join("&"));
    let roles = written
        .roles
        .iter()
        .filter_map(|(role, _)| if let Kind::Variable(name) = &role.kind { Some(name.clone()) } else { None });
    sets.chain(roles).fold(Key(0), |all, part| all.mix(Key::of_text(&part).0))
}
