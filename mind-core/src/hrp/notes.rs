//! What a watched agent's behaviors leave on its timeline.

use mind_lang::ir::Phase;

use crate::bdi::{Outcome, StackId};
use crate::inspect::{Entry, EntryKind, Open};
use crate::mind::Mind;

impl Mind<'_> {
    /// Notes why a phase's job is about to be dropped.
    #[cold]
    pub(super) fn note_cut_off(&mut self, id: StackId, slot: super::work::Slot) {
        let work = self.work_in(id, slot);
        let (job, phase) = (work.job.as_ref().map(|job| job.stack), work.phase.name());
        let why = format!("the `{phase}` of `{}` passed its deadline", self.goal_text(id));
        self.history().annotate(Open::Phase(id), "It was cut off at its deadline.".to_owned());
        job.into_iter().for_each(|job| self.mark(job).stopped = Some(why.clone()));
    }

    /// Notes why the jobs below a behavior are about to be dropped.
    #[cold]
    pub(super) fn note_emergency(&mut self, id: StackId) {
        let why = format!("an emergency has broken into `{}`", self.goal_text(id));
        for below in self.agent.stacks.tree(id) {
            let Some(running) = self.agent.stacks[below].behavior.as_deref() else { continue };
            let jobs = [&running.main, &running.aside].into_iter().flatten().filter_map(|work| work.job.as_ref());
            let dropped = jobs.filter(|job| job.goal.is_some() && !self.has_begun_behavior(job.stack));
            for job in dropped.map(|job| job.stack).collect::<Vec<_>>() {
                self.mark(job).stopped = Some(why.clone());
            }
        }
    }

    /// A behavior's end is being decided. `is_achieved` says that its `until` holds.
    #[cold]
    pub(super) fn note_ending(&mut self, id: StackId, outcome: &Outcome, is_achieved: bool) {
        let why = match (self.why_left(id), outcome) {
            _ if self.agent.running(id).ending.is_some() => return,
            (Some(why), _) => why,
            (None, Outcome::Failed(fault)) => {
                self.note_failure_begun(id, self.agent.stacks[id].frames.len() - 1, fault);
                fault.message.clone()
            }
            (None, _) if is_achieved => "its `until` condition holds".to_owned(),
            (None, _) => "a `.done` step has ended it".to_owned(),
        };
        self.mark(id).ending.get_or_insert(why);
    }

    pub fn note_running_behaviors(&mut self) {
        for id in self.agent.claims().iter().map(|claim| claim.stack).collect::<Vec<_>>() {
            if let Some(phase) = self.agent.running(id).phase {
                self.put_phase_on_timeline(id, phase);
                self.history().annotate(Open::Phase(id), "It was under way when the watching began.".to_owned());
            }
        }
    }

    #[cold]
    pub(super) fn note_phase(&mut self, id: StackId, phase: Phase) {
        if self.out.watched {
            self.put_phase_on_timeline(id, phase);
        }
        if self.out.breaks {
            self.break_at_phase(id, phase, &self.behavior_name(id));
        }
    }

    fn put_phase_on_timeline(&mut self, id: StackId, phase: Phase) {
        let why = match phase {
            Phase::SwitchOut | Phase::Switched => self.describe_switch(id).map(|switch| match &switch.suspender[..] {
                "" => switch.reason,
                suspender => format!("It makes way for `{suspender}`. {}", switch.reason),
            }),
            Phase::Terminate => {
                self.marks(id).and_then(|marks| marks.ending.as_ref()).map(|why| format!("It ends, as {why}."))
            }
            _ => None,
        };
        let (lanes, text, notes) = (vec![self.behavior_name(id)], phase.name().to_owned(), why.into_iter().collect());
        let entry = Entry { lanes, text, notes, chain: self.chain(id), ..Entry::new(EntryKind::Phase, self.moment()) };
        self.history().open(Open::Phase(id), entry);
    }

    #[cold]
    pub(super) fn note_leaving(&mut self, id: StackId, outcome: &Outcome) {
        let moment = self.moment();
        self.history().close(Open::Phase(id), moment, &outcome.term().brief());
        let marks = self.mark(id);
        (marks.ending, marks.is_idle) = (None, false);
    }
}
