//! Carries out one step of a plan's body.

use mind_lang::Term;
use mind_lang::ir::{Op, Plan, Step, Trigger, compile_plan};

use super::stack::Loop;
use super::wait::Until;
use super::{Origin, Outcome, StackId, State, Then};
use crate::fault::{Blame, Failure, Fallible, literal, wrong};
use crate::mind::Mind;

impl Mind<'_> {
    #[inline]
    pub(super) fn step(&mut self, id: StackId) {
        let Some(frame) = self.agent.stacks[id].frames.last_mut() else { return self.finish(id, Outcome::Succeeded) };
        let (plan, base, at) = (frame.plan.open(self.shared), frame.base, frame.next as usize);
        let step = &plan.steps[at].0;
        if !matches!(step, Step::End) {
            frame.next += 1;
        }
        if let Err(fault) = self.perform(id, &plan, step, base) {
            self.fail(id, fault);
        }
    }

    #[inline]
    fn perform(&mut self, id: StackId, plan: &Plan, step: &Step, base: u32) -> Fallible {
        match step {
            Step::Achieve(goal) => {
                let goal = self.goal(id, goal, base)?;
                self.announce(Trigger::Achieve, &goal);
                self.agent.stacks[id].state = State::Posting(Trigger::Achieve, goal);
            }
            Step::Spawn(goal) => {
                let goal = self.goal(id, goal, base)?;
                self.raise(Trigger::Achieve, goal.standalone(), Origin::Nobody)?;
            }
            Step::Test(condition) => self.test(id, condition, base)?,
            Step::Check(condition) => {
                if !self.query(id, |query| query.prove(condition, base))? {
                    let shown = self.query(id, |query| query.substitute(condition, base))?.standalone().brief();
                    return Err(Failure::new(Blame::Plan, "constraint_failed", format!("{shown} does not hold")));
                }
            }
            Step::Change(change, belief) => self.change_belief(id, *change, belief, base)?,
            Step::Act(action) => self.act_or_run(id, action, base, plan.library)?,
            Step::Call(call) => self.call(id, call, base)?,
            Step::Unless(condition, to) => {
                if !self.query(id, |query| query.prove(condition, base))? {
                    self.jump(id, *to);
                }
            }
            Step::Jump(to) => self.jump(id, *to),
            Step::Loop(condition) => self.begin_loop(id, condition.as_ref(), base)?,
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
        let goal = self.query(id, |query| query.resolve(goal, base))?;
        literal(&goal)?;
        self.note_goal_state(&goal, "pending");
        Ok(goal)
    }

    #[inline]
    fn jump(&mut self, id: StackId, to: u32) {
        if let Some(frame) = self.agent.stacks[id].frames.last_mut() {
            frame.next = to;
        }
    }

    fn test(&mut self, id: StackId, condition: &Term, base: u32) -> Fallible {
        if self.query(id, |query| query.prove(condition, base))? {
            return Ok(());
        }
        let goal = self.query(id, |query| query.resolve(condition, base))?;
        if !goal.key().is_some_and(|key| self.can_handle(id, Trigger::Test, key)) {
            let message = format!("the test ?{} has no answer", goal.standalone().brief());
            return Err(Failure::new(Blame::Plan, "test_goal_failed", message));
        }
        self.agent.stacks[id].state = State::Posting(Trigger::Test, goal);
        Ok(())
    }

    /// A variable in place of an action may hold an internal action or a whole body.
    fn act_or_run(&mut self, id: StackId, action: &Term, base: u32, library: bool) -> Fallible {
        let action = self.query(id, |query| query.resolve(action, base))?;
        match action.op() {
            Some(Op::Plain) => self.request(id, &action, true, library),
            Some(Op::Call(_) | Op::Custom) => self.call(id, &action, 0),
            Some(Op::Body) => self.run_body(id, &action),
            _ => Err(wrong("an action", &action)),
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

    fn begin_loop(&mut self, id: StackId, condition: Option<&Term>, base: u32) -> Fallible {
        let stack = &self.agent.stacks[id];
        let (depth, slots) = (stack.frames.len(), stack.vars.len() as u32);
        let mut free: Vec<u32> = (base..slots).collect();
        stack.frames[depth - 1].goal.each_variable(&mut |slot| free.push(slot));
        free.retain(|slot| matches!(stack.vars[*slot as usize], Term::Var(own) if own == *slot));
        let mut solutions = (Term::Nil, Vec::new());
        if let Some(condition) = condition {
            solutions = self.query(id, |query| {
                let condition = query.substitute(condition, base)?;
                let mut variables = Vec::new();
                condition.each_variable(&mut |slot| variables.push(Term::Var(slot)));
                variables.sort();
                variables.dedup();
                let template =
                    if variables.len() == 1 { variables.remove(0) } else { Term::structure("pass", variables) };
                query.collect(&template, &condition, 0).map(|found| (template, found))
            })?;
            solutions.1.reverse();
        }
        self.agent.stacks[id].loops.push(Loop { depth, free, slots, solutions });
        Ok(())
    }

    fn begin_pass(&mut self, id: StackId, condition: Option<&Term>, exit: u32, base: u32) -> Fallible {
        let stack = &mut self.agent.stacks[id];
        let Some(current) = stack.loops.last_mut() else { return Ok(()) };
        stack.vars.truncate(current.slots as usize);
        for slot in &current.free {
            stack.vars[*slot as usize] = Term::Var(*slot);
        }
        let solution = current.solutions.1.pop().map(|values| (current.solutions.0.clone(), values));
        let again = match (condition, solution) {
            (Some(condition), _) => self.query(id, |query| query.prove(condition, base))?,
            (None, Some((variables, values))) => self.query(id, |query| query.accept(&variables, &values))?,
            (None, None) => false,
        };
        if !again {
            self.agent.stacks[id].loops.pop();
            self.jump(id, exit);
        }
        Ok(())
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
            Outcome::Failed(fault) => self.fail(parent, fault),
            _ if all && !stack.children.is_empty() => {}
            _ => self.unwind(parent, stack.frames.len(), Then::Continue),
        }
    }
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
