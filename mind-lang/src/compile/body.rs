//! Bodies to flat lists of steps.

use super::{Compiler, Scope};
use crate::builtin::Builtin;
use crate::diagnostic::Diagnostic;
use crate::program::Step;
use crate::source::Span;
use crate::syntax::{Kind, Node};
use crate::term::{Change, Op, Term};

/// The steps and variables of the plan that is being compiled.
#[derive(Default)]
pub(super) struct Unit {
    pub scope: Scope,
    pub steps: Vec<(Step, Span)>,
}

impl Unit {
    fn here(&self) -> u32 {
        self.steps.len() as u32
    }

    fn push(&mut self, step: Step, span: Span) -> u32 {
        self.steps.push((step, span));
        self.here() - 1
    }

    /// Makes the step at `from` jump to the next step that is pushed.
    fn land(&mut self, from: u32) {
        let here = self.here();
        if let Step::Unless(_, to) | Step::Jump(to) | Step::Pass(_, to) | Step::Fork { join: to, .. } =
            &mut self.steps[from as usize].0
        {
            *to = here;
        }
    }

    /// Replaces a jump to the end by the end itself, so that a goal before it is seen to be a tail call.
    pub fn shorten_jumps(&mut self) {
        for at in (0..self.steps.len()).rev() {
            if matches!(self.steps[at].0, Step::Jump(to) if matches!(self.steps[to as usize].0, Step::End)) {
                self.steps[at].0 = Step::End;
            }
        }
    }
}

impl Compiler<'_> {
    /// Compiles a body that runs on its own, and gives the position of its first step.
    pub(super) fn body(&mut self, unit: &mut Unit, node: &Node) -> u32 {
        let start = unit.here();
        self.step(unit, node);
        unit.push(Step::End, node.span);
        start
    }

    fn step(&mut self, unit: &mut Unit, node: &Node) {
        stacker::maybe_grow(64 << 10, 2 << 20, || match (node.op(), node.args()) {
            (Some(Op::Body), steps) => steps.iter().for_each(|step| self.step(unit, step)),
            (Some(Op::If), arms) => self.branch(unit, arms),
            (Some(op @ (Op::For | Op::While)), [condition, body]) => {
                let term = self.condition(&mut unit.scope, condition).term;
                let (before, each_pass) = if op == Op::For { (Some(term), None) } else { (None, Some(term)) };
                unit.push(Step::Loop(before), condition.span);
                let pass = unit.push(Step::Pass(each_pass, 0), condition.span);
                self.step(unit, body);
                unit.push(Step::Jump(pass), node.span);
                unit.land(pass);
            }
            (Some(op @ (Op::ForkAll | Op::ForkAny)), branches) => {
                let fork = unit.push(Step::End, node.span);
                let branches = branches.iter().map(|branch| self.body(unit, branch)).collect();
                unit.steps[fork as usize].0 = Step::Fork { all: op == Op::ForkAll, branches, join: 0 };
                unit.land(fork);
            }
            (Some(Op::Plain), []) if node.name() == "true" => {}
            _ => {
                let step = self.simple_step(&mut unit.scope, node);
                unit.push(step, node.span);
            }
        });
    }

    fn branch(&mut self, unit: &mut Unit, arms: &[Node]) {
        let mut exits = Vec::new();
        for (position, arm) in arms.chunks(2).enumerate() {
            let [condition, body] = arm else {
                self.step(unit, &arm[0]);
                break;
            };
            let term = self.condition(&mut unit.scope, condition).term;
            let skip = unit.push(Step::Unless(term, 0), condition.span);
            self.step(unit, body);
            if 2 * position + 2 < arms.len() {
                exits.push(unit.push(Step::Jump(0), body.span));
            }
            unit.land(skip);
        }
        exits.into_iter().for_each(|exit| unit.land(exit));
    }

    fn simple_step(&mut self, scope: &mut Scope, node: &Node) -> Step {
        match (node.op(), node.args()) {
            (Some(Op::Achieve), [goal]) => Step::Achieve(self.literal(scope, goal, "a goal")),
            (Some(Op::Spawn), [goal]) => Step::Spawn(self.literal(scope, goal, "a goal")),
            (Some(Op::Test), [condition]) => Step::Test(self.condition(scope, condition).term),
            (Some(Op::Change(change)), [plan]) if plan.op() == Some(Op::Plan) => {
                let plan = self.term(scope, plan);
                let place = Term::atom(if change == Change::AddLast { "end" } else { "begin" });
                Step::Call(match change {
                    Change::Remove | Change::RemoveApart => Term::operation(Op::Call(Builtin::RemovePlan), vec![plan]),
                    _ => Term::operation(Op::Call(Builtin::AddPlan), vec![plan, Term::atom("self"), place]),
                })
            }
            (Some(Op::Change(change)), [rule]) if rule.op() == Some(Op::Rule) => {
                Step::Change(change, self.term(scope, rule))
            }
            (Some(Op::Change(change)), [belief]) => Step::Change(change, self.literal(scope, belief, "a belief")),
            (Some(Op::Call(_) | Op::Custom), _) => {
                self.check_call(node);
                Step::Call(self.term(scope, node))
            }
            (Some(Op::Function(_)), _) => {
                if !self.code.options.allow_unknown_actions {
                    let error = Diagnostic::error(node.span, format!("`{}` is a function, not a step", node.name()));
                    self.errors.push(error.hint(format!("keep its value, as in `X = {}(...)`", node.name())));
                }
                Step::Check(scope.term(node))
            }
            _ if node.may_be_literal() && node.name() != "false" => {
                self.note_action(node);
                Step::Act(self.term(scope, node))
            }
            _ => Step::Check(self.condition(scope, node).term),
        }
    }

    pub(super) fn literal(&mut self, scope: &mut Scope, node: &Node, what: &str) -> Term {
        if !node.may_be_literal() {
            let hint =
                "it must be a literal, such as `name(arguments)`, and a `.` that ends a plan needs a space after it";
            self.errors.push(Diagnostic::error(node.span, format!("this cannot be {what}")).hint(hint));
        }
        self.term(scope, node)
    }

    pub(super) fn note_action(&mut self, node: &Node) {
        if let (Kind::Compound { op: Op::Plain, name, args, .. }, false) = (&node.kind, self.in_library) {
            self.code.actions.push((name.without_namespace(), args.len(), node.span));
        }
    }
}
