//! What a score means for a rule, and settings for scores where there are none.

use super::matching::conjuncts;
use super::{Lint, Linter, text};
use crate::analysis::mention::score;
use crate::syntax::Rule;

impl Linter<'_> {
    pub(super) fn settings_without_scores(&mut self) {
        for behavior in self.behaviors().filter(|own| own.rules.iter().all(|rule| score(rule).is_none())) {
            for span in &behavior.scoring_words {
                self.warn(Lint::NoScore, *span, |linter| {
                    let word = text(linter.analysis, *span);
                    (
                        format!("`{word}` does nothing, as no rule of this behavior has a score"),
                        "give the rules one, as in `[score(0.5)] tired -> rest.`; a behavior below has its own settings"
                            .into(),
                    )
                });
            }
        }
    }
}

/// Whether it has an instance whenever its condition holds. A score that is not above 0 is none.
pub(super) fn always_counts(rule: &Rule) -> bool {
    score(rule).is_none_or(|score| score.number().is_some_and(|score| score > 0.0))
}

pub(super) fn always_applies(rule: &Rule) -> bool {
    conjuncts(Some(&rule.condition)).is_empty() && always_counts(rule)
}
