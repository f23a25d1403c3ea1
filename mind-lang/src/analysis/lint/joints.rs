//! Roles that have nothing to do, and a `.together` at which nobody arrives.

use super::leads::Unit;
use super::matching::conjuncts;
use super::{Lint, Linter, MOST_COMPARED, Surroundings, borrowed, event, predicate};
use crate::analysis::mention::{descendants, variable};
use crate::source::Span;
use crate::syntax::{Behavior, Node};
use crate::term::Op;

const TOGETHER: &str = ".together";
/// What `needs` posts.
const FETCHING: [(&str, usize); 5] = [("search", 1), ("fetch", 1), ("wield", 1), ("stow", 1), ("put_back", 1)];

impl<'a> Linter<'a> {
    pub(super) fn joints(&mut self, surroundings: &Surroundings) {
        let meeting = self.leading_to(|unit| unit.nodes().any(is_together));
        for joint in self.behaviors().filter(|own| (1..=MOST_COMPARED).contains(&own.roles.len())) {
            if is_written_elsewhere(joint, surroundings) {
                continue;
            }
            // Nobody who runs this program takes a role whose condition is `false`.
            let is_refused = |condition: &Option<Node>| {
                conjuncts(condition.as_ref()).into_iter().any(|part| predicate(part) == ("false", 0))
            };
            let roles = joint.roles.iter().filter(|(_, condition)| !is_refused(condition)).map(|(role, _)| role);
            let (idle, roles): (Vec<_>, Vec<_>) = roles.partition(|role| !joint.persistent && !has_rule(joint, role));
            for role in idle {
                let name = variable(role).unwrap_or_default();
                let message = format!("the role `{name}` has no rule, so the joint behavior fails as it begins");
                let hint = format!("add `execute {name} {{ ... }}`, or say `persistent.` if this member only waits");
                self.warn(Lint::RoleWithoutRule, role.span, |_| (message, hint));
            }
            let may_come = |role: &Node| {
                bodies(joint, role).any(|body| descendants(body).any(is_together) || meeting.is_entered_by(body))
            };
            let first = roles.iter().flat_map(|role| bodies(joint, role)).flat_map(waits).next();
            let absent = roles.iter().find(|role| !may_come(role)).filter(|_| self.broken.is_empty());
            if let Some((step, name)) = first.zip(absent.and_then(|role| variable(role))) {
                let message = format!("the role `{name}` never comes to a `.together`, so this one is never passed");
                self.warn(Lint::UnmatchedTogether, step.span, |_| {
                    (message, format!("add `.together` to the steps of `{name}`"))
                });
            }
        }
    }

    pub(super) fn together_outside_joints(&mut self) {
        if !self.broken.is_empty() || !self.calls(TOGETHER) || self.may_learn_plans() {
            return;
        }
        let mut goals: Vec<_> = self.units().filter(Unit::is_joint).map(|unit| predicate(unit.head)).collect();
        if !goals.is_empty() {
            goals.extend(FETCHING);
        }
        let within = self.led_to_from(goals);
        let holds_plans = |unit: &Unit| unit.nodes().any(|node| node.op() == Some(Op::Plan));
        for unit in self.units().filter(|unit| !within.has(unit.head) && !holds_plans(unit)) {
            if let Some(step) = unit.nodes().find(|node| is_together(node)) {
                let hint = "it belongs in a `joint`, or in a plan that one comes to through `!`";
                self.warn(Lint::UnmatchedTogether, step.span, |_| {
                    ("no joint behavior leads to this `.together`, so it fails".into(), hint.into())
                });
            }
        }
    }

    /// Whether this is in what only one role runs or is asked, which may be for the agents of another program.
    pub(super) fn is_for_a_role(&self, span: Span) -> bool {
        let covers =
            |part: &Node| part.span.file == span.file && (part.span.start..part.span.end).contains(&span.start);
        self.behaviors().filter(|own| !own.roles.is_empty()).any(|joint| {
            let rules = joint.rules.iter().filter(|rule| rule.role.is_some());
            let blocks = joint.blocks.iter().filter(|block| block.role.is_some());
            let parts = rules.flat_map(|rule| rule.flags.iter().chain([&rule.condition, &rule.body]));
            let parts = parts.chain(blocks.flat_map(|own| own.case.iter().chain(&own.context).chain([&own.body])));
            parts.chain(joint.roles.iter().flat_map(|(_, condition)| condition)).any(covers)
        })
    }
}

/// Whether some member may follow other rules than those that are written here.
pub(super) fn has_unseen_part(joint: &Behavior, surroundings: &Surroundings) -> bool {
    is_written_elsewhere(joint, surroundings)
        || !joint.persistent && joint.roles.iter().take(MOST_COMPARED).any(|(role, _)| !has_rule(joint, role))
}

fn is_written_elsewhere(joint: &Behavior, surroundings: &Surroundings) -> bool {
    let head = joint.trigger.as_ref().and_then(event).filter(|_| !joint.roles.is_empty());
    head.is_some_and(|(_, head)| borrowed(&surroundings.partners.joints).any(|other| other == predicate(head)))
}

/// Whether a rule or a block that names this role, or none, is for a member in `role`.
pub(super) fn is_for(named: Option<&Node>, role: Option<&Node>) -> bool {
    named.is_none_or(|named| variable(named) == role.and_then(variable))
}

fn has_rule(joint: &Behavior, role: &Node) -> bool {
    joint.rules.iter().any(|rule| is_for(rule.role.as_ref(), Some(role)))
}

fn bodies<'a>(joint: &'a Behavior, role: &'a Node) -> impl Iterator<Item = &'a Node> {
    let rules = joint.rules.iter().map(|rule| (&rule.role, &rule.body));
    let all = rules.chain(joint.blocks.iter().map(|block| (&block.role, &block.body)));
    all.filter(move |(named, _)| is_for(named.as_ref(), Some(role))).map(|(_, body)| body)
}

fn waits(body: &Node) -> impl Iterator<Item = &Node> {
    descendants(body).filter(|node| is_together(node))
}

fn is_together(node: &Node) -> bool {
    matches!(node.op(), Some(Op::Call(_))) && node.name() == TOGETHER
}
