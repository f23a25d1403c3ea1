//! Carries out one step of a plan's body.

use mind_lang::Term;
use mind_lang::ir::{Op, Plan, Step, Trigger, compile_plan};

use super::wait::Until;
use super::{Origin, Outcome, StackId, State, Then, Work};
use crate::fault::{Blame, Failure, Fallible, Fault, wrong};
use crate::mind::Mind;

impl Mind<'_> {
    #[inline]
    pub(super) fn step(&mut self, id: StackId) {
        if self.out.breaks {
            self.break_at_step(id);
        }
        let Some(frame) = self.agent.stacks[id].frames.last_mut() else { return self.finish(id, Outcome::Succeeded) };
        let (plan, base, at) = (frame.plan.open(self.shared), frame.base, frame.next as usize);
        let step = &plan.steps[at].0;
        if !matches!(step, Step::End) {
            frame.next += 1;
        }
        self.out.changes.clear();
        let rule = self.rule_at_stake(id, step);
        let result = self.perform(id, &plan, step, base);
        self.warn_of_condition(plan.code(), plan.steps[at].1);
        match result {
            Err(fault) if fault.is_pause() => self.jump(id, at as u32),
            Err(fault) => self.fail(id, fault),
            Ok(()) if self.out.changes.is_empty() => {}
            Ok(()) => {
                rule.into_iter().for_each(|rule| self.note_own_doing(rule));
                self.check_own_changes(id);
            }
        }
    }

    #[inline]
    fn perform(&mut self, id: StackId, plan: &Plan, step: &Step, base: u32) -> Fallible {
        match step {
            Step::Achieve(goal) => {
                let goal = self.goal(id, goal, base)?;
                if !goal.annotations().is_nil() {
                    self.set_deadline(Some(id), &goal)?;
                }
                self.note_goal_state(&goal, "pending");
                self.announce(Trigger::Achieve, &goal);
                self.agent.stacks[id].state = State::Posting(Trigger::Achieve, goal);
            }
            Step::Spawn(goal) => {
                let goal = self.goal(id, goal, base)?;
                self.set_deadline(None, &goal)?;
                if self.out.watched {
                    self.note_spawn(id, &goal);
                }
                self.raise(Trigger::Achieve, goal.standalone(), Origin::Nobody)?;
            }
            Step::Test(condition) => self.test(id, condition, base)?,
            Step::Check(condition) => self.check(id, condition, base)?,
            Step::Change(change, belief) => self.change_belief(id, *change, belief, base)?,
            Step::Act(action) => self.act_or_run(id, action, base, plan.library)?,
            Step::Call(call) => self.call(id, call, base)?,
            Step::Unless(condition, to) => {
                if !self.try_query(Work::Turn(id), |query| query.prove(condition, base))? {
                    self.jump(id, *to);
                }
            }
            Step::Jump(to) => self.jump(id, *to),
            Step::Loop(condition) => {
                self.begin_loop(id, condition.as_ref(), base)?;
                // The first pass is part of the same step.
                self.step(id);
            }
            Step::Pass(condition, exit) => self.begin_pass(id, condition.as_ref(), *exit, base)?,
            Step::Fork { all, branches, join } => {
                let vars = self.query(id, |query| query.export(base, plan.variables.len()))?;
                for first in branches {
                    self.open_part(id, *first, vars.clone())?;
                }
                self.jump(id, *join);
                self.agent.stacks[id].state = State::Forked(*all);
            }
            Step::Behave => self.begin_behavior(id)?,
            Step::End => self.end_body(id, plan)?,
        }
        Ok(())
    }

    #[inline]
    fn goal(&mut self, id: StackId, goal: &Term, base: u32) -> Fallible<Term> {
        let goal = self.try_query(Work::Turn(id), |query| query.resolve(goal, base))?;
        if !goal.is_literal() {
            return Err(not_a_step("a goal", &goal));
        }
        Ok(goal)
    }

    #[inline]
    pub(super) fn jump(&mut self, id: StackId, to: u32) {
        if let Some(frame) = self.agent.stacks[id].frames.last_mut() {
            frame.next = to;
        }
    }

    #[inline]
    fn check(&mut self, id: StackId, condition: &Term, base: u32) -> Fallible {
        if self.try_query(Work::Turn(id), |query| query.prove(condition, base))? {
            return Ok(());
        }
        let shown = self.query(id, |query| query.substitute(condition, base))?.standalone().brief();
        Err(Failure::new(Blame::Plan, "constraint_failed", format!("{shown} does not hold")))
    }

    fn test(&mut self, id: StackId, condition: &Term, base: u32) -> Fallible {
        if self.try_query(Work::Turn(id), |query| query.prove(condition, base))? {
            return Ok(());
        }
        let goal = self.query(id, |query| query.resolve(condition, base))?;
        if !goal.key().is_some_and(|key| self.can_handle(id, Trigger::Test, key)) {
            let message = format!("the test ?{} has no answer", goal.standalone().brief());
            let plan = self.agent.stacks[id].frames.last().map(|frame| frame.plan.open(self.shared));
            let written =
                || plan.map_or_else(String::new, |plan| crate::builtins::named(condition, &plan.variables, 0).brief());
            let fault = Failure::new(Blame::Plan, "test_goal_failed", message);
            return Err(fault.with_jason_message(|| format!("Failed to test '{}'", written())));
        }
        self.agent.stacks[id].state = State::Posting(Trigger::Test, goal);
        Ok(())
    }

    /// A variable in place of an action may hold an internal action or a whole body.
    fn act_or_run(&mut self, id: StackId, action: &Term, base: u32, library: bool) -> Fallible {
        let action = self.try_query(Work::Turn(id), |query| query.resolve(action, base))?;
        match action.op() {
            Some(Op::Plain) => self.request(id, &action, true, library),
            Some(Op::Call(_) | Op::Custom) => self.call(id, &action, 0),
            Some(Op::Body) => self.run_body(id, &action),
            Some(op) if op.is_relation() || matches!(op, Op::And | Op::Or | Op::Not) => self.check(id, &action, 0),
            _ => Err(not_a_step("an action", &action)),
        }
    }

    /// Runs steps that came as a term, as a plan of their own whose arguments are their unbound variables.
    fn run_body(&mut self, id: StackId, body: &Term) -> Fallible {
        let mut variables = Vec::new();
        body.each_variable(&mut |slot| variables.push(Term::Var(slot)));
        let goal = Term::structure("steps", variables);
        let trigger = Term::operation(Op::Trigger(Trigger::Added), vec![goal.clone()]);
        let plan = Term::operation(Op::Plan, vec![Term::Nil, trigger, Term::Nil, Term::Nil, body.clone()]).standalone();
        let program = compile_plan(&plan).map_err(|why| Failure::new(Blame::Mistake, "wrong_arguments", why))?;
        self.out.steps += u64::from(plan.shape().size);
        self.push_program(id, program, goal)
    }

    #[inline]
    fn end_body(&mut self, id: StackId, plan: &Plan) -> Fallible {
        let stack = &self.agent.stacks[id];
        if stack.frames.last().is_some_and(|frame| frame.part) {
            self.hand_back(id, plan.variables.len())?;
            self.agent.stacks[id].frames.pop();
            self.finish(id, Outcome::Succeeded);
        } else if plan.until.is_some() && stack.frames.last().is_some_and(|frame| frame.guarded) {
            // Only its condition ends such a plan.
            self.block(id, Until::Never, None, None);
        } else {
            self.pop_frame(id, &Outcome::Succeeded)?;
            if self.agent.stacks[id].frames.is_empty() {
                self.finish(id, Outcome::Succeeded);
            }
        }
        Ok(())
    }

    /// Gives a branch's bindings to the plan that forked.
    fn hand_back(&mut self, id: StackId, slots: usize) -> Fallible {
        let parent =
            self.agent.stacks[id].parent.filter(|parent| matches!(self.agent.stacks[*parent].state, State::Forked(_)));
        let Some(parent) = parent else { return Ok(()) };
        let values = self.query(id, |query| query.export(0, slots))?;
        let base = self.agent.stacks[parent].base();
        self.query(parent, |query| {
            for (slot, value) in (base..).zip(&values[..slots]).filter(|(_, value)| !matches!(value, Term::Var(_))) {
                query.accept(&Term::Var(slot), &value.standalone())?;
            }
            Ok(())
        })
    }

    pub(super) fn branch_ended(&mut self, parent: StackId, all: bool, outcome: Outcome) {
        let stack = &self.agent.stacks[parent];
        match outcome {
            // As in Jason, the other branches of `|||` race on.
            Outcome::Failed(fault) if !all && !stack.children.is_empty() => {
                if fault.blame != Blame::World {
                    self.report_failure(&fault);
                }
            }
            Outcome::Failed(fault) => self.fail(parent, fault),
            _ if all && !stack.children.is_empty() => self.note_stop(parent),
            _ => self.unwind(parent, stack.frames.len(), Then::Continue),
        }
    }
}

fn not_a_step(wanted: &str, found: &Term) -> Fault {
    let mut fault = wrong(wanted, found);
    fault.error = Term::atom(if let Term::Var(_) = found { "body_var_without_value" } else { "body_var_not_literal" });
    fault
}

impl crate::query::Query<'_> {
    /// Unifies a resolved term with a standalone value for good, or binds nothing.
    pub fn accept(&mut self, place: &Term, value: &Term) -> crate::query::Flow {
        self.commit(|query| {
            let value = query.import(value);
            query.unify(place, 0, &value, 0)
        })
    }
}
