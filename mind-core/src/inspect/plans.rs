//! Why this plan and no other: noted as it is chosen, or worked out afterwards for a frame that is older than that.

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::Trigger;

use super::text::{bindings, event};
use super::{Candidate, Choice, Entry, EntryKind, Link, MAX_ITEMS, Place, Verdict};
use crate::bdi::{Origin, PlanRef, StackId};
use crate::mind::{Mind, Shared};
use crate::query::{Flow, Query};

/// Choices are kept for this many frames of one stack.
const MAX_DEPTH: usize = 1_000;

fn candidate(plan: &PlanRef, verdict: Verdict, shared: &Shared) -> Candidate {
    Candidate::new(Place::new(plan, plan.open(shared).span, shared), verdict)
}

impl Query<'_> {
    /// The verdict on a plan that has just been tried with slots from `base`.
    fn verdict(&mut self, reference: &PlanRef, applies: &Flow, base: u32) -> Candidate {
        let (plan, shared) = (reference.open(self.shared), self.shared);
        let with = |verdict| candidate(reference, verdict, shared);
        match (applies, self.out.reach.take().zip(plan.context.as_ref())) {
            (Ok(true), _) => with(Verdict::Chosen).with_bindings(bindings(&plan.variables, base, &self.vars)),
            (_, Some((reach, context))) => reach.verdict(with(Verdict::Applies).place, context, &plan.variables),
            (Ok(false), None) => with(Verdict::TriggerDiffers),
            (Err(fault), None) => with(Verdict::Error).because(&fault.message),
        }
    }

    /// It applies, but is `single` and runs elsewhere.
    #[cold]
    pub fn note_taken(&mut self, plan: &PlanRef) {
        self.out.reach = None;
        self.out.observer.consider(candidate(plan, Verdict::AlreadyRunning, self.shared));
    }

    /// `later` are those that come after it, and are not tried if it applies.
    #[cold]
    pub fn note_plan(&mut self, plan: &PlanRef, applies: &Flow, base: u32, later: impl Iterator<Item = PlanRef>) {
        let verdict = self.verdict(plan, applies, base);
        self.out.observer.consider(verdict);
        if matches!(applies, Ok(true)) {
            for plan in later.take(MAX_ITEMS) {
                self.out.observer.consider(candidate(&plan, Verdict::Outranked, self.shared));
            }
        }
    }
}

impl Mind<'_> {
    /// A plan has been pushed, perhaps in place of the spent frame of a tail call.
    #[cold]
    pub fn note_plan_taken(&mut self, id: StackId, spent: Option<usize>) {
        let stack = &self.agent.stacks[id];
        let depth = stack.frames.len() - 1;
        let (plan, trigger) = (stack.frames[depth].plan.open(self.shared), stack.frames[depth].trigger);
        if self.out.watched {
            let is_first = depth == 0 && spent.is_none() && stack.parent.is_none();
            let is_own = matches!(stack.intention.origin, Origin::Nobody);
            let choice = self.conclude(self.title(id, depth), true);
            if is_first && is_own {
                self.note_spawner(id, &choice.subject);
            }
            let removed = spent.filter(|_| self.out.observer.depth > depth);
            let choices = &mut self.mark(id).choices;
            if let Some(removed) = removed.filter(|removed| *removed < choices.len()) {
                choices.remove(removed);
            }
            choices.resize(depth.min(MAX_DEPTH), None);
            choices.extend((depth < MAX_DEPTH).then(|| Some(choice.clone())));
            let place = self.place_in(id, plan.span);
            if matches!(trigger, Trigger::Failed | Trigger::TestFailed) {
                self.note_recovery(id, &place);
            }
            self.note_choice(id, format!("`{}` takes the plan at {place}", choice.subject), choice);
        }
        self.break_at_heading(id, plan.span);
    }

    /// Puts a choice on the timeline.
    pub fn note_choice(&mut self, id: StackId, text: String, choice: Arc<Choice>) {
        self.add_choice(id, text, choice, false);
    }

    fn add_choice(&mut self, id: StackId, text: String, choice: Arc<Choice>, is_ignored: bool) {
        let is_taken = choice.candidates.iter().any(|candidate| candidate.verdict == Verdict::Chosen);
        if !is_taken {
            self.out.observer.fruitless = Some(choice.clone());
        }
        self.note(EntryKind::Choice, |mind, entry| Entry {
            text,
            chain: mind.chain_at(id, !is_taken),
            choice: Some(choice),
            is_ignored,
            ..entry
        });
    }

    /// No plan applies, or the one that does is `single` and runs elsewhere.
    #[cold]
    pub fn note_no_plan(&mut self, id: StackId, trigger: Trigger, goal: &Term) {
        let candidates = &mut self.out.observer.candidates;
        if candidates.is_empty() {
            return;
        }
        let is_single = candidates.iter().any(|candidate| candidate.verdict == Verdict::AlreadyRunning);
        let choice = self.conclude(event(trigger, goal, &self.agent.stacks[id].vars), true);
        let text = match is_single {
            true => format!("`{}` is passed over, as its plan is running already", choice.subject),
            false => format!("no plan for `{}` applies", choice.subject),
        };
        // A goal for which no plan applies fails, and the failure has an entry of its own.
        self.add_choice(id, text, choice, is_single || matches!(trigger, Trigger::Added | Trigger::Removed));
    }

    /// `!!goal`
    #[cold]
    pub fn note_spawn(&mut self, id: StackId, goal: &Term) {
        if self.notebook().spawned.len() < MAX_ITEMS {
            // Without its own spawner's, or the chain of a goal that posts itself would never end.
            let own = self.chain_at(id, true).into_iter().filter(|link| link.frame.is_some());
            let chain = own.map(|link| Link { frame: None, ..link }).collect();
            self.notebook().spawned.push_back((event(Trigger::Achieve, goal, &[]), chain));
        }
    }

    fn note_spawner(&mut self, id: StackId, subject: &str) {
        let spawned = &mut self.notebook().spawned;
        if let Some((_, chain)) = spawned.iter().position(|(goal, _)| goal == subject).and_then(|at| spawned.remove(at))
        {
            self.mark(id).spawner = Some(chain);
        }
    }

    /// How the plans for a frame's event fare now. It asks, so it is only for a portrait.
    pub(super) fn review_plans(&mut self, id: StackId, depth: usize) -> Arc<Choice> {
        let frame = self.agent.stacks[id].frames[depth].clone();
        // Which sub-plans are in scope depends on the frames that were there.
        let above = self.agent.stacks[id].frames.split_off(depth);
        let found = frame.goal.key().and_then(|key| self.candidates(id, frame.trigger, key).ok());
        self.agent.stacks[id].frames.extend(above);
        let mut plans = found.unwrap_or_default();
        if plans.iter().all(|(plan, _)| *plan != frame.plan) {
            // Its program has been replaced since, or its plan removed.
            let plan = frame.plan.open(self.shared);
            let written = frame.goal.key().map_or(&[][..], |key| plan.code().plans_for(frame.trigger, key));
            plans = written.iter().map(|number| (frame.plan.sibling(*number), Vec::new())).collect();
        }
        let own = plans.iter().position(|(plan, _)| *plan == frame.plan).unwrap_or(0);
        self.out.reach = None;
        self.out.observer.begin_choice(depth);
        for (plan, inherited) in plans[..own].iter().take(MAX_ITEMS) {
            let verdict = self.afterwards(candidate(plan, Verdict::Unknown, self.shared), |mind| {
                mind.ask(|query| {
                    query.stack = Some(id);
                    let goal = query.import(&frame.goal.standalone());
                    let base = query.mark().slots;
                    let applies = query.applies(&plan.open(query.shared), &goal, inherited);
                    query.verdict(plan, &applies, base)
                })
            });
            self.out.observer.consider(match verdict.verdict {
                Verdict::Chosen => Candidate::new(verdict.place, Verdict::Applies)
                    .with_bindings(verdict.bindings)
                    .because("it was not taken when the event came"),
                _ => verdict,
            });
        }
        self.out.observer.consider(candidate(&frame.plan, Verdict::Chosen, self.shared));
        for (plan, _) in plans.iter().skip(own + 1).take(MAX_ITEMS) {
            self.out.observer.consider(candidate(plan, Verdict::Outranked, self.shared));
        }
        self.conclude(self.title(id, depth), false)
    }
}
