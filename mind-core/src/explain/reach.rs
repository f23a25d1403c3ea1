//! The verdict on a condition, from how far it got.

use mind_lang::ir::Condition;

use super::Above;
use super::explanation::{Candidate, Place, Verdict};
use super::text::name_values;
use crate::intentions::Mind;
use crate::query::Reach;

impl Reach {
    /// The verdict on what stands at `place` with this condition: [`Verdict::Applies`] if that had a solution.
    pub fn verdict(self, place: Place, condition: &Condition, names: &[String]) -> Candidate {
        let conjunct = self.failed().and_then(|at| condition.conjuncts.get(at)).map(|span| place.at(*span));
        let (verdict, particulars) = match self.error {
            Some(error) => (Verdict::Error, Some(error)),
            None if self.is_solved => (Verdict::Applies, None),
            None => (Verdict::ConditionFails, self.warning),
        };
        let mut candidate = Candidate::new(place, verdict).with_bindings(name_values(self.values, names));
        candidate.conjunct = conjunct;
        particulars.into_iter().fold(candidate, Candidate::because)
    }
}

/// How far the last noted condition got.
pub fn take_reach(mind: &mut Mind<impl Above>) -> Reach {
    mind.out.reach.take().map(|reach| *reach).unwrap_or_default()
}
