//! Takes, in one tight loop, the steps that touch nothing but their own stack: subgoals whose plan the sieve finds,
//! returns, relations and jumps.
//!
//! It counts the same steps and leaves the same state as the general way, and stops before anything that it is not sure
//! of. A watched agent never sprints, so the tests that watching changes no decision compare the two.

use mind_lang::Term;
use mind_lang::ir::{Code, Key, Plan, Step, Trigger};

use crate::agent::Mind;
use crate::behaviors::FETCH;
use crate::beliefs::Beliefs;
use crate::effect::StackId;
use crate::intentions::{Frame, Stack, State, comes_round, spent_frame};
use crate::query::{Known, Literals, Related, Sifted, sift, simple};
use crate::shared::{PlanRef, Shared};

struct Sprint<'s> {
    stack: &'s mut Stack,
    beliefs: &'s Beliefs,
    spares: &'s mut Literals,
    shared: &'s Shared,
    program: u32,
    code: &'s Code,
    has_behaviors: bool,
    has_body: bool,
    /// The steps that it may still take. The last of a turn is always taken the general way.
    left: u64,
}

/// Whether nobody notes, hears of or is told about the subgoals of its stacks.
#[inline]
pub fn may_sprint(mind: &Mind) -> bool {
    let (code, out) = (mind.code(), &*mind.out);
    !(out.watched || out.breaks || code.has_subplans || code.watches_goals)
        && out.passed_over.is_none()
        && mind.agent.more.as_ref().is_none_or(|more| more.listening.is_empty() && more.plans.is_none())
}

/// Goes on with a stack that is ready, and that nothing else is due before, up to the step before `last`.
#[inline]
pub fn sprint(mind: &mut Mind, id: StackId, last: u64) {
    let (code, program, has_behaviors) = (mind.code(), mind.agent.program, !mind.agent.claims().is_empty());
    let has_body = mind.agent.body.is_some();
    let allowed = last.saturating_sub(mind.out.steps + 1).min(mind.limits().query_steps);
    let (stack, beliefs) = (&mut mind.agent.stacks[id], &mind.agent.beliefs);
    let (shared, spares) = (mind.shared, &mut mind.out.literals);
    let mut sprint = Sprint { stack, beliefs, spares, shared, program, code, has_behaviors, has_body, left: allowed };
    while sprint.left > 0 && sprint.step().is_some() {}
    mind.out.steps += allowed - sprint.left;
}

impl Sprint<'_> {
    #[inline(always)]
    fn step(&mut self) -> Option<()> {
        let Stack { frames, vars, loops, .. } = &mut *self.stack;
        let depth = frames.len();
        let frame = frames.last_mut()?;
        let plan = match frame.plan {
            PlanRef::Written(program, number) if program == self.program => self.code.plans.get(number as usize)?,
            _ => return None,
        };
        match &plan.steps.get(frame.next as usize)?.0 {
            Step::Achieve(written) => {
                let goal = match written {
                    _ if written.is_settled() => written.clone(),
                    Term::Struct(goal) => simple::resolve(vars, goal, frame.base, self.spares)?,
                    _ => return None,
                };
                let key = goal.key().filter(|_| goal.annotations().is_nil())?;
                if self.has_behaviors && (key == FETCH || self.shared.may_be_emergency(key)) {
                    return None;
                }
                (frame.next, self.left) = (frame.next + 1, self.left - 1);
                return self.achieve(plan, key, goal);
            }
            Step::End => {
                let is_returned = |slot: &Term| match slot {
                    Term::Var(slot) => vars[*slot as usize].is_ground(),
                    other => other.is_ground(),
                };
                let is_inner = depth > 1
                    && !frame.guarded
                    && frame.expires == 0
                    && loops.last().is_none_or(|inner| inner.depth < depth);
                if !(is_inner && frame.goal.annotations().is_ground() && frame.goal.args().iter().all(is_returned)) {
                    return None;
                }
                simple::truncate(vars, frame.base as usize);
                self.spares.keep(frames.pop()?.goal);
            }
            Step::Check(condition) => {
                simple::relate(vars, condition.op()?, condition.args().first()?, condition.args().get(1)?, frame.base)
                    .filter(|related| *related != Related::No)?;
                frame.next += 1;
            }
            Step::Unless(condition, to) => {
                let holds = simple::relate(
                    vars,
                    condition.op()?,
                    condition.args().first()?,
                    condition.args().get(1)?,
                    frame.base,
                )? != Related::No;
                frame.next = if holds { frame.next + 1 } else { *to };
            }
            Step::Jump(to) => frame.next = *to,
            _ => return None,
        }
        self.left -= 1;
        Some(())
    }

    /// Pushes the plan for a goal that `caller` has posted, or else leaves it posted.
    #[inline(always)]
    fn achieve(&mut self, caller: &Plan, key: Key, goal: Term) -> Option<()> {
        let Some((number, plan, base, steps)) = self.take_up(caller, key, &goal) else {
            self.stack.state = State::Posting(Trigger::Achieve, goal);
            return None;
        };
        self.left -= steps;
        let (plan, traits) = (PlanRef::Written(self.program, number), self.stack.traits().with(plan));
        let (trigger, part, guarded, acted) = (Trigger::Achieve, false, false, false);
        self.stack.frames.push(Frame {
            plan,
            goal,
            trigger,
            next: 0,
            base,
            traits,
            part,
            guarded,
            acted,
            spent: false,
            expires: 0,
        });
        Some(())
    }

    /// Finds the plan and gives it its slots. Gives its number, its first slot and the steps that it took.
    #[inline(always)]
    fn take_up<'p>(&mut self, caller: &Plan, key: Key, goal: &Term) -> Option<(u32, &'p Plan, u32, u64)>
    where
        Self: 'p,
    {
        let (Stack { frames, vars, .. }, code) = (&mut *self.stack, self.code);
        if self.has_body && comes_round(frames, key) {
            return None;
        }
        let mut steps = 1;
        let mut numbers = code.plans_for(Trigger::Achieve, key).iter();
        let (number, plan, fit) = loop {
            let number = *numbers.next()?;
            let plan = code.plans.get(number as usize)?;
            steps += 1;
            match sift(&plan.sieve, goal.args(), vars, self.beliefs) {
                Sifted::RuledOut => {}
                Sifted::Passed { trigger, known } => break (number, plan, trigger.filter(|_| known == Known::All)?),
            }
        };
        let is_plain =
            plan.single.is_none() && plan.expires.is_none() && plan.until.is_none() && plan.maintain.is_none();
        if !is_plain || steps > self.left || frames.len() >= self.shared.settings.limits.depth {
            return None;
        }
        let top = frames.last()?;
        if matches!(caller.steps.get(top.next as usize)?.0, Step::End)
            && let Some(spent) = spent_frame(frames, self.shared, Trigger::Achieve, key)
        {
            // The plan replaces its caller, if their goals' variables are all unbound slots from further down.
            let is_older = |arg: &Term| match arg {
                Term::Var(slot) => *slot < top.base && matches!(vars[*slot as usize], Term::Var(own) if own == *slot),
                other => other.is_ground(),
            };
            let are_older = |goal: &Term| goal.annotations().is_ground() && goal.args().iter().all(is_older);
            let is_replaced = spent + 1 == frames.len() && (spent > 0 || !self.shared.settings.trace);
            if !(is_replaced
                && caller.single.is_none()
                && !top.guarded
                && top.expires == 0
                && are_older(&top.goal)
                && are_older(goal))
            {
                return None;
            }
            simple::truncate(vars, top.base as usize);
            self.spares.keep(frames.pop()?.goal);
        }
        let base = vars.len() as u32;
        fit.bind(plan, goal.args(), vars);
        Some((number, plan, base, steps))
    }
}
