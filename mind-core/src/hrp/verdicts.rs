//! Why this rule and no other: noted as it is chosen, or worked out on present beliefs.

use std::sync::Arc;

use super::choice::Offer;
use super::instances::Status;
use crate::bdi::StackId;
use crate::inspect::{Candidate, Choice, MAX_ITEMS, Verdict, seconds};
use crate::mind::Mind;

impl Mind<'_> {
    fn rule(&self, id: StackId, number: usize, verdict: Verdict) -> Candidate {
        Candidate::new(self.place_in(id, self.written(id).rules[number].condition.span), verdict)
    }

    /// The verdict on a rule whose condition has just been solved, and gave no instance or one that is cooling down.
    fn passed_over(&mut self, id: StackId, number: usize, offer: &Offer) -> Candidate {
        let (written, place) = (self.written(id), self.rule(id, number, Verdict::Applies).place);
        let mut candidate = self.take_reach().verdict(place, &written.rules[number].condition, &written.0.variables);
        match (candidate.verdict, offer.cools_until) {
            (Verdict::Applies, Some(until)) => {
                let left = seconds(until.saturating_sub(self.now()));
                self.rule(id, number, Verdict::CoolingDown).because(format!("{left} are left"))
            }
            (Verdict::Applies, None) if offer.sleeps => self.rule(id, number, Verdict::Sleeping),
            (Verdict::Applies, None) => {
                candidate.verdict = Verdict::FailedBefore;
                candidate
            }
            _ => candidate,
        }
    }

    #[cold]
    pub(super) fn note_rule_passed(&mut self, id: StackId, number: usize, offer: &Offer) {
        let verdict = self.passed_over(id, number, offer);
        self.out.observer.consider(verdict);
    }

    /// An instance begins on a stack, or with `is_back`, has its turn again.
    #[cold]
    pub(super) fn note_rule_taken(&mut self, id: StackId, number: usize, stack: StackId, is_back: bool) {
        let written = self.written(id);
        if self.out.watched {
            let taken = self.rule(id, number, Verdict::Chosen).with_bindings(self.first_bindings(stack));
            let verb = if is_back { "goes back to" } else { "takes" };
            let text = format!("`{}` {verb} the rule `{}`", self.goal_text(id), taken.place.text());
            self.out.observer.consider(taken);
            for later in (number + 1..written.rules.len()).take(MAX_ITEMS) {
                let later = self.rule(id, later, Verdict::Outranked);
                self.out.observer.consider(later);
            }
            let choice = self.conclude(self.goal_text(id), true);
            self.mark(id).is_idle = false;
            let marks = self.mark(stack);
            marks.stopped = None;
            marks.choices.resize(marks.choices.len().max(1), None);
            marks.choices[0] = Some(choice.clone());
            self.note_choice(stack, text, choice);
        }
        if !is_back {
            self.break_at_heading(stack, written.rules[number].condition.span);
        }
    }

    /// Only the first of many in a row goes on the timeline.
    #[cold]
    pub(super) fn note_no_rule(&mut self, id: StackId) {
        let choice = self.conclude(self.goal_text(id), true);
        if std::mem::replace(&mut self.mark(id).is_idle, true) {
            self.out.observer.fruitless = Some(choice);
        } else {
            self.note_choice(id, format!("`{}` has no rule to take", choice.subject), choice);
        }
    }

    /// The running instance must stop: it is late, an `earlier` rule holds, or else its own no longer does.
    #[cold]
    pub(super) fn note_rule_stopped(
        &mut self,
        id: StackId,
        current: (usize, StackId),
        is_late: bool,
        earlier: Option<usize>,
    ) {
        let (number, stack) = current;
        let (written, own) = (self.written(id), self.rule(id, number, Verdict::Chosen).place);
        let why = match earlier.map(|earlier| self.rule(id, earlier, Verdict::Chosen).place) {
            _ if is_late => format!("the rule `{}` ran out of time", own.text()),
            Some(earlier) => {
                format!(
                    "the earlier rule `{}` ({earlier}) came to hold, and displaced `{}`",
                    earlier.text(),
                    own.text()
                )
            }
            None => {
                let condition = &written.rules[number].condition;
                let verdict = self.take_reach().verdict(own.clone(), condition, &written.0.variables);
                match verdict.verdict {
                    Verdict::Applies => format!("the rule `{}` stopped holding for its values", own.text()),
                    _ => format!("the rule `{}` stopped holding, as {}", own.text(), verdict.reason()),
                }
            }
        };
        self.mark(stack).stopped = Some(why);
    }

    /// How the first `count` rules of a behavior fare now. It asks, so it is only for a portrait.
    pub fn review_rules(&mut self, id: StackId, count: usize) -> Arc<Choice> {
        let (written, instances) = (self.written(id), self.agent.running(id).rules.instances.clone());
        let current = self.agent.running(id).rules.current().map(|current| current.identity.rule);
        let mut first = current;
        self.out.reach = None;
        self.out.observer.begin_choice(0);
        for number in 0..written.rules.len().min(count) {
            let own = instances.iter().filter(|instance| instance.identity.rule == number);
            let verdict = match own.map(|instance| (&instance.status, instance.stack)).next_back() {
                Some((Status::Current | Status::Trying, stack)) => {
                    self.rule(id, number, Verdict::Chosen).with_bindings(self.first_bindings(stack))
                }
                Some((Status::Parked(_), stack)) => self
                    .rule(id, number, Verdict::Outranked)
                    .with_bindings(self.first_bindings(stack))
                    .because("it had begun, and is set aside until its turn comes again"),
                _ => self.afterwards(self.rule(id, number, Verdict::Unknown), |mind| mind.review_rule(id, number)),
            };
            let verdict = match verdict.verdict {
                Verdict::Applies if first.is_some_and(|first| first < number) => {
                    self.rule(id, number, Verdict::Outranked).with_bindings(verdict.bindings).because("it holds too")
                }
                Verdict::Applies => {
                    first = Some(number);
                    let is_steady = current.is_some_and(|current| written.rules[current].uninterruptible);
                    verdict.because(match is_steady {
                        true => "the running rule is `uninterruptible`".to_owned(),
                        false => format!("the behavior is {}", self.behavior_activity(id)),
                    })
                }
                _ => verdict,
            };
            self.out.observer.consider(verdict);
        }
        self.conclude(self.goal_text(id), false)
    }

    fn review_rule(&mut self, id: StackId, number: usize) -> Candidate {
        let (written, base) = (self.written(id), self.agent.stacks[id].base());
        let rule = &written.rules[number];
        let found = self.query(id, |query| {
            query.trial(|query| query.best_instance(&query.agent.running(id).rules, number, rule, base))
        });
        let offer = found.unwrap_or_default();
        match &offer.choice {
            Some(choice) => {
                let names = rule.identity.iter().map(|slot| written.0.variables[*slot as usize].clone());
                let values = choice.identity.values.items().map(mind_lang::Term::brief);
                let bindings = names.zip(values).map(|(name, value)| crate::inspect::Binding { name, value });
                self.rule(id, number, Verdict::Applies).with_bindings(bindings.collect())
            }
            None => self.passed_over(id, number, &offer),
        }
    }
}
