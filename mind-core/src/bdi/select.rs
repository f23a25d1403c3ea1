//! Chooses a plan for a stack's event, and pushes it.

use mind_lang::Term;
use mind_lang::ir::{Key, Op, Plan, Trigger};

use super::tail::comes_round;

use super::{Frame, Origin, Outcome, Pausing, PlanRef, StackId, State, Work};
use crate::beliefs::{SELF, with_source};
use crate::fault::{Blame, Failure, Fallible, Fault, over_limit};
use crate::mind::Mind;

/// A plan to try, with its parent plan's bindings if it is a sub-plan.
type Candidate = (PlanRef, Vec<Term>);

enum Choice {
    Plan(PlanRef, u32),
    NoneApplies,
    /// Those that apply are `single`, and other intentions run them.
    Taken,
    NoneRelevant,
}

impl Mind<'_> {
    /// Finds a plan for the event that a stack is posting.
    pub(super) fn take_up(&mut self, id: StackId) {
        match std::mem::take(&mut self.agent.stacks[id].state) {
            State::Posting(trigger, goal) => self.post(id, trigger, goal, None),
            State::Recovering(trigger, goal, fault) => self.post(id, trigger, goal, Some(fault)),
            state => self.agent.stacks[id].state = state,
        }
    }

    /// `failure` is what a `-!` plan is being looked for.
    pub(super) fn post(&mut self, id: StackId, trigger: Trigger, goal: Term, failure: Option<Fault>) {
        let Some(key) = goal.key() else { return };
        if trigger == Trigger::Achieve && self.agent.body.is_some() && comes_round(&self.agent.stacks[id].frames, key) {
            self.come_round(id);
        }
        let spent = self.release_tail(id, trigger, key, &goal);
        let choice = self.choose(id, trigger, key, &goal);
        if self.out.watched && matches!(choice, Ok(Choice::NoneApplies | Choice::Taken)) {
            self.note_no_plan(id, trigger, &goal);
        }
        let fault = match (choice, failure) {
            (Ok(Choice::Plan(plan, base)), _) => return self.push(id, trigger, goal, plan, base, spent),
            (Err(fault), failure) if fault.is_pause() => {
                let posted = |fault| State::Recovering(trigger, goal.clone(), fault);
                return self.agent.stacks[id].state = failure.map_or(State::Posting(trigger, goal.clone()), posted);
            }
            (Err(fault), _) => fault,
            (Ok(_), Some(mut fault)) => {
                fault.unhandled = true;
                return self.fail(id, fault);
            }
            (Ok(Choice::Taken), None)
                if self.agent.stacks[id].frames.is_empty() && self.agent.stacks[id].parent.is_none() =>
            {
                return self.finish(id, Outcome::Dropped);
            }
            (Ok(_), None) if trigger == Trigger::Achieve && key == super::mail::RECEIVED => match self.obey_goal(&goal)
            {
                Ok(()) => return self.carry_on(id),
                Err(fault) => fault,
            },
            (Ok(_), None) if !matches!(trigger, Trigger::Achieve | Trigger::Test) => return self.carry_on(id),
            (Ok(Choice::NoneApplies), None) => Failure::new(
                Blame::Plan,
                "no_applicable",
                format!("no plan for {} applies now", event_text(trigger, &goal)),
            )
            .with_jason_message(|| no_plan("applicable", trigger, &goal)),
            (Ok(Choice::Taken), None) => {
                let goal = event_text(trigger, &goal);
                let message = format!(
                    "the plan for {goal} is `single`, and another intention runs it; post it with `!!` if it may be left out"
                );
                Failure::new(Blame::Plan, "no_applicable", message)
            }
            (Ok(Choice::NoneRelevant), None) => Failure::new(
                Blame::Mistake,
                "no_relevant",
                format!("there is no plan for {}", event_text(trigger, &goal)),
            )
            .with_jason_message(|| no_plan("relevant", trigger, &goal)),
        };
        self.agent.stacks[id].state = State::Posting(trigger, goal);
        self.fail(id, fault);
    }

    /// Goes on after an event that needs no plan.
    fn carry_on(&mut self, id: StackId) {
        if self.agent.stacks[id].frames.is_empty() {
            self.finish(id, Outcome::Succeeded);
        }
    }

    #[inline]
    fn choose(&mut self, id: StackId, trigger: Trigger, key: Key, goal: &Term) -> Fallible<Choice> {
        self.check_depth(id)?;
        let (code, program) = (self.code(), self.agent.program);
        if !code.has_subplans && self.agent.own_plans().is_none() {
            let written = |number: &u32| (PlanRef::Written(program, *number), &[][..]);
            return self.first_applicable(id, goal, code.plans_for(trigger, key).iter().map(written));
        }
        let candidates = self.candidates(id, trigger, key)?;
        self.first_applicable(id, goal, candidates.iter().map(|(plan, inherited)| (plan.clone(), &inherited[..])))
    }

    #[inline]
    fn first_applicable<'c>(
        &mut self,
        id: StackId,
        goal: &Term,
        candidates: impl Iterator<Item = (PlanRef, &'c [Term])>,
    ) -> Fallible<Choice> {
        let (shared, mut mistakes, mut culprit) = (self.shared, Vec::new(), None);
        if self.out.watched {
            self.out.reach = None;
            self.out.observer.begin_choice(self.agent.stacks[id].frames.len());
        }
        let is_resuming = self.out.pausing == Pausing::Resuming;
        let mut tried = if is_resuming { self.agent.pause().map_or(0, |pause| pause.tried) } else { 0 };
        let mut candidates = candidates.skip(tried);
        let choice = self.try_query(Work::Turn(id), |query| {
            let (mut choice, mark) = (Choice::NoneRelevant, query.mark());
            while let Some((reference, inherited)) = candidates.next() {
                if matches!(choice, Choice::NoneRelevant) {
                    choice = Choice::NoneApplies;
                }
                let plan = reference.open(shared);
                let mut applies = query.applies(&plan, goal, inherited);
                if plan.single.is_some() && matches!(applies, Ok(true)) && query.is_taken(&reference, mark.slots) {
                    (applies, choice) = (Ok(false), Choice::Taken);
                    if query.out.watched {
                        query.note_taken(&reference);
                    }
                } else if query.out.watched {
                    query.note_plan(&reference, &applies, mark.slots, candidates.by_ref().map(|(later, _)| later));
                }
                mistakes.extend(query.out.passed_over.take().map(|fault| (reference.clone(), fault)));
                if let Ok(true) = applies {
                    return Ok(Choice::Plan(reference, mark.slots));
                }
                query.undo(mark);
                match applies {
                    // Only these end the search without a plan.
                    Err(fault) if matches!(fault.blame, Blame::Limit | Blame::Pause) => {
                        culprit = Some(reference);
                        return Err(fault);
                    }
                    Err(fault) => mistakes.push((reference, fault)),
                    Ok(_) => {}
                }
                tried += 1;
            }
            Ok(choice)
        });
        if mistakes.is_empty() && culprit.is_none() {
            choice
        } else {
            self.report_mistakes(id, choice, mistakes, culprit, tried)
        }
    }

    #[inline(never)]
    fn report_mistakes(
        &mut self,
        id: StackId,
        choice: Fallible<Choice>,
        mistakes: Vec<(PlanRef, Fault)>,
        culprit: Option<PlanRef>,
        tried: usize,
    ) -> Fallible<Choice> {
        let shared = self.shared;
        let place = |plan: &Plan| plan.context.as_ref().map_or(plan.span, |context| context.span);
        // As in Jason, a context that cannot be evaluated does not hold.
        for (plan, fault) in mistakes {
            let plan = plan.open(shared);
            self.report_at(plan.code(), place(&plan), &fault);
        }
        match (choice, culprit.map(|plan| plan.open(shared))) {
            (Err(fault), _) if fault.is_pause() => {
                self.agent.more().pause.iter_mut().for_each(|pause| pause.tried = tried);
                Err(fault)
            }
            (Err(fault), Some(plan)) => Err(self.locate(id, fault, Some((plan.code(), place(&plan))))),
            (choice, _) => choice,
        }
    }

    /// The plans for a stack's event, in the order in which they are tried.
    pub fn candidates(&mut self, id: StackId, trigger: Trigger, key: Key) -> Fallible<Vec<Candidate>> {
        let mut candidates = self.subplans_in_scope(id, trigger, key)?;
        if self.agent.stacks[id].intention.within.is_none() || !self.agent.stacks[id].frames.is_empty() {
            candidates
                .extend(self.agent.plans(self.shared, Some((trigger, key))).into_iter().map(|plan| (plan, Vec::new())));
        }
        Ok(candidates)
    }

    #[inline]
    fn push(&mut self, id: StackId, trigger: Trigger, goal: Term, reference: PlanRef, base: u32, spent: Option<usize>) {
        let plan = reference.open(self.shared);
        if trigger == Trigger::Achieve {
            self.note_goal_state(&goal, "executing");
            self.note_taking(id, &goal);
        }
        if let Some(spent) = spent {
            self.remove_spent(id, spent, &reference);
        }
        let stack = &mut self.agent.stacks[id];
        let (traits, guarded) = (stack.traits().with(&plan), plan.until.is_some() || plan.maintain.is_some());
        let started = stack.frames.is_empty() && stack.parent.is_none();
        stack.frames.push(Frame {
            plan: reference,
            goal,
            trigger,
            next: 0,
            base,
            traits,
            part: false,
            guarded,
            acted: false,
            spent: false,
            expires: 0,
        });
        if started {
            self.trace_intention(id, "started");
        }
        if self.out.watched || self.out.breaks {
            self.note_plan_taken(id, spent);
        }
        if let Some(Err(fault)) = plan.expires.as_ref().map(|time| self.set_expiry(id, time)) {
            return self.fail(id, fault);
        }
        if guarded {
            self.check_new_frame(id);
        }
    }

    /// Pushes a plan that needs no choosing.
    pub(super) fn push_chosen(&mut self, id: StackId, plan: PlanRef, goal: Term) -> Fallible {
        self.check_depth(id)?;
        if let Choice::Plan(plan, base) = self.first_applicable(id, &goal, [(plan, &[][..])].into_iter())? {
            self.push(id, Trigger::Added, goal, plan, base, None);
        }
        Ok(())
    }

    #[inline]
    fn check_depth(&self, id: StackId) -> Fallible {
        if self.agent.stacks[id].frames.len() < self.limits().depth {
            return Ok(());
        }
        Err(over_limit(self.limits().depth, "goals on one stack: does a plan call itself for ever?"))
    }

    /// The sub-plans that the stack's top plan can see, innermost first.
    fn subplans_in_scope(&mut self, id: StackId, trigger: Trigger, key: Key) -> Fallible<Vec<Candidate>> {
        let mut scopes = Vec::new();
        let mut wanted: Option<PlanRef> = None;
        let mut at = Some((id, usize::MAX));
        'stacks: while let Some((stack, top)) = at.and_then(|(id, top)| Some((self.agent.stacks.get(id)?, top))) {
            for frame in stack.frames.iter().take(top.saturating_add(1)).rev() {
                if wanted.as_ref().is_none_or(|wanted| *wanted == frame.plan) {
                    scopes.push((stack.id, frame.plan.clone(), frame.base));
                    let Some(parent) = frame.plan.open(self.shared).parent else { break 'stacks };
                    wanted = Some(frame.plan.sibling(parent));
                }
            }
            at = stack.parent.map(|parent| (parent, usize::MAX)).or(stack.intention.within);
        }
        let mut candidates = Vec::new();
        for (stack, owner, base) in scopes {
            let plan = owner.open(self.shared);
            for subplan in plan.subplans.iter().map(|number| owner.sibling(*number)) {
                if matches!(subplan.open(self.shared), plan if plan.trigger == trigger && plan.head.key().is_none_or(|own| own == key))
                {
                    // As in Jason, it sees what the parent's trigger and context bound, and no more.
                    let mut seen = plan.head.variable_count();
                    seen = seen.max(plan.context.as_ref().map_or(0, |context| context.term.variable_count()));
                    let values = self.query(stack, |query| query.export(base, seen as usize))?;
                    candidates.push((subplan, values[..seen as usize].to_vec()));
                }
            }
        }
        Ok(candidates)
    }

    /// Starts an intention for each running goal that has a sub-plan for this belief event.
    pub(super) fn intend_within_goals(&mut self, trigger: Trigger, literal: &Term) {
        for owner in self.agent.stacks.ids() {
            let Some(stack) = self.agent.stacks.get(owner) else { continue };
            let scope = stack
                .live_frames()
                .iter()
                .rposition(|frame| !frame.part && !frame.plan.open(self.shared).subplans.is_empty());
            let Some(depth) = scope else { continue };
            let Some(id) = self.open_intention(trigger, literal.clone(), Origin::Nobody) else { return };
            self.agent.stacks[id].intention.within = Some((owner, depth));
            self.take_up(id);
            self.queue_as_event(id);
        }
    }

    /// Whether the stack could find any plan for this kind of event.
    pub(super) fn can_handle(&mut self, id: StackId, trigger: Trigger, key: Key) -> bool {
        self.has_plans(trigger, key)
            || self.has_subplans() && self.subplans_in_scope(id, trigger, key).is_ok_and(|plans| !plans.is_empty())
    }
}

/// An event as it is written, for messages.
pub(crate) fn event_text(trigger: Trigger, literal: &Term) -> String {
    format!("{}{}", Op::Trigger(trigger).symbol(), literal.annotated(Term::Nil).standalone().brief())
}

fn no_plan(kind: &str, trigger: Trigger, goal: &Term) -> String {
    let goal = with_source(goal, &SELF).standalone().brief();
    format!("Found a goal for which there is no {kind} plan: {}{goal}", Op::Trigger(trigger).symbol())
}
