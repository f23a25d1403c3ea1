//! What an agent has told its author of. Each warning goes out as a problem, ever more rarely while it recurs, and
//! flags the agent for as long as its cause lasts.

use mind_lang::Term;
use mind_lang::ir::{Code, Diagnostic, Key, Span};
use serde::{Deserialize, Serialize};

use super::above::Above;
use super::failure;
use super::mind::Mind;
use super::note::Note;
use super::state::Agent;
use crate::effect::{Effect, StackId};
use crate::frame::ProblemKind;
use crate::shared::Shared;
use crate::shift::Shift;

/// A warning is not told again for this long, and six times as long after each repetition.
const QUIET_TIME: u64 = 10_000;
/// How many different warnings an agent keeps.
const KEPT: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Warning {
    /// Which warnings count as repetitions of it.
    key: Key,
    text: String,
    cause: Cause,
    raised: u64,
    repetitions: u32,
    quiet_until: u64,
}

impl Warning {
    pub(super) fn shift(&mut self, shift: Shift) {
        [&mut self.raised, &mut self.quiet_until].into_iter().for_each(|time| shift.moment(time));
    }
}

/// What keeps a warning's flag up.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Cause {
    Past,
    /// This goal has failed.
    Lost(Term),
    /// This stack waits: its intention for the body, or itself for an answer.
    Waiting(StackId),
    /// A rule of this behavior keeps failing.
    Failing(StackId),
    /// Intentions for this goal or action pile up.
    Piling(Term),
}

/// A warning before it has its place.
pub(crate) struct Complaint {
    pub cause: Cause,
    pub message: String,
    pub hint: String,
}

impl<U: Above> Agent<U> {
    fn standing_warnings(&self, shared: &Shared) -> impl DoubleEndedIterator<Item = &Warning> {
        let warnings = self.more.iter().flat_map(|more| more.warnings.iter());
        warnings.filter(move |warning| U::is_still_so(self, shared, &warning.cause, warning.raised))
    }

    /// The latest warning whose cause still lasts.
    pub fn warning(&self, shared: &Shared) -> Option<&str> {
        self.standing_warnings(shared).next_back().map(|warning| &warning.text[..])
    }
}

impl<U: Above> Mind<'_, U> {
    /// Tells of a fault. The same text is a repetition.
    pub fn report(&mut self, text: String) {
        self.report_for(Cause::Past, text);
    }

    pub fn report_for(&mut self, cause: Cause, text: String) {
        self.tell(Key::of_text(&text), cause, text);
    }

    /// Warns at a place. Whatever has the same kind of cause there is a repetition, and none at all while the cause of
    /// the last one lasts.
    #[cold]
    pub fn warn(&mut self, (code, span): (&Code, Span), id: StackId, Complaint { cause, message, hint }: Complaint) {
        let kind = match cause {
            Cause::Past => 0,
            Cause::Lost(_) => 1,
            Cause::Waiting(_) => 2,
            Cause::Failing(_) => 3,
            Cause::Piling(_) => 4,
        };
        let key = Key::of_text(&code.sources.place(span)).mix(kind);
        let is_going_on = matches!(cause, Cause::Waiting(_) | Cause::Piling(_))
            && self.agent.standing_warnings(self.shared).any(|warning| warning.key == key);
        if !is_going_on {
            let text = Diagnostic::warning(span, message).hint(hint).render(&code.sources)
                + &failure::goal_stack(self, id).to_string();
            self.tell(key, cause, text);
        }
    }

    /// Warns at the step that a stack has come to.
    #[cold]
    pub fn warn_at_step(&mut self, id: StackId, complaint: Complaint) {
        match failure::current_step(self, id) {
            Some((plan, at)) => self.warn((plan.code(), plan.steps[at].1), id, complaint),
            None => self.report_for(complaint.cause, format!("warning: {}", complaint.message)),
        }
    }

    fn tell(&mut self, key: Key, cause: Cause, text: String) {
        let (now, warnings) = (self.now(), &mut *self.agent.more().warnings);
        let earlier = warnings.iter().position(|warning| warning.key == key).map(|at| warnings.remove(at));
        let (mut repetitions, mut quiet_until) = earlier.map_or((0, 0), |it| (it.repetitions, it.quiet_until));
        let is_told = now >= quiet_until;
        if is_told {
            quiet_until = now.saturating_add(QUIET_TIME.saturating_mul(6u64.saturating_pow(repetitions)));
            repetitions = repetitions.saturating_add(1);
        }
        if warnings.len() >= KEPT {
            let past = warnings.iter().position(|warning| matches!(warning.cause, Cause::Past));
            warnings.remove(past.unwrap_or(0));
        }
        warnings.push(Warning { key, text: text.clone(), cause, raised: now, repetitions, quiet_until });
        if is_told {
            self.note(Note::Warning(&text));
            self.emit(Effect::Problem(ProblemKind::Fault, text));
        }
    }
}
