//! Why this rule and no other: noted as it is chosen, or worked out on present beliefs.

use std::sync::Arc;

use super::explanation::{Binding, Candidate, Choice, Verdict};
use super::hindsight::MAX_ITEMS;
use super::{Above, behavior_views, breakpoints, chain, choices, hindsight, observer, reach};
use crate::behaviors::{Status, choice};
use crate::effect::StackId;
use crate::intentions::{Mind, titles};
use crate::words::seconds;

fn rule_candidate(mind: &Mind<impl Above>, id: StackId, number: usize, verdict: Verdict) -> Candidate {
    Candidate::new(chain::place_in(mind, id, mind.written(id).rules[number].condition.span), verdict)
}

/// The verdict on a rule whose condition has just been solved, and gave no instance or one that is cooling down.
fn passed_over(
    mind: &mut Mind<impl Above>,
    id: StackId,
    number: usize,
    sleeps: bool,
    cools_until: Option<u64>,
) -> Candidate {
    let (written, place) = (mind.written(id), rule_candidate(mind, id, number, Verdict::Applies).place);
    let mut candidate = reach::take_reach(mind).verdict(place, &written.rules[number].condition, &written.0.variables);
    match (candidate.verdict, cools_until) {
        (Verdict::Applies, Some(until)) => {
            let left = seconds(until.saturating_sub(mind.now()));
            rule_candidate(mind, id, number, Verdict::CoolingDown).because(format!("{left} are left"))
        }
        (Verdict::Applies, None) if sleeps => rule_candidate(mind, id, number, Verdict::Sleeping),
        (Verdict::Applies, None) => {
            candidate.verdict = Verdict::FailedBefore;
            candidate
        }
        _ => candidate,
    }
}

#[cold]
pub(super) fn note_rule_passed(
    mind: &mut Mind<impl Above>,
    id: StackId,
    number: usize,
    sleeps: bool,
    cools_until: Option<u64>,
) {
    let verdict = passed_over(mind, id, number, sleeps, cools_until);
    mind.observer.consider(verdict);
}

/// An instance begins on a stack, or with `is_back`, has its turn again.
#[cold]
pub(super) fn note_rule_taken(mind: &mut Mind<impl Above>, id: StackId, number: usize, stack: StackId, is_back: bool) {
    let written = mind.written(id);
    if mind.out.watched {
        let taken = rule_candidate(mind, id, number, Verdict::Chosen).with_bindings(chain::first_bindings(mind, stack));
        let verb = if is_back { "goes back to" } else { "takes" };
        let text = format!("`{}` {verb} the rule `{}`", titles::goal_text(mind, id), taken.place.text());
        mind.observer.consider(taken);
        for later in (number + 1..written.rules.len()).take(MAX_ITEMS) {
            let later = rule_candidate(mind, id, later, Verdict::Outranked);
            mind.observer.consider(later);
        }
        let choice = observer::conclude(mind, titles::goal_text(mind, id), true);
        observer::mark(mind, id).is_idle = false;
        let marks = observer::mark(mind, stack);
        marks.stopped = None;
        marks.choices.resize(marks.choices.len().max(1), None);
        marks.choices[0] = Some(choice.clone());
        choices::note_choice(mind, stack, text, choice);
    }
    if !is_back {
        breakpoints::break_at_heading(mind, stack, written.rules[number].condition.span);
    }
}

/// Only the first of many in a row goes on the timeline.
#[cold]
pub(super) fn note_no_rule(mind: &mut Mind<impl Above>, id: StackId) {
    let choice = observer::conclude(mind, titles::goal_text(mind, id), true);
    if std::mem::replace(&mut observer::mark(mind, id).is_idle, true) {
        mind.observer.fruitless = Some(choice);
    } else {
        choices::note_choice(mind, id, format!("`{}` has no rule to take", choice.subject), choice);
    }
}

/// The running instance must stop: it is late, an `earlier` rule holds, or else its own no longer does.
#[cold]
pub(super) fn note_rule_stopped(
    mind: &mut Mind<impl Above>,
    id: StackId,
    current: (usize, StackId),
    is_late: bool,
    earlier: Option<usize>,
) {
    let (number, stack) = current;
    let (written, own) = (mind.written(id), rule_candidate(mind, id, number, Verdict::Chosen).place);
    let why = match earlier.map(|earlier| rule_candidate(mind, id, earlier, Verdict::Chosen).place) {
        _ if is_late => format!("the rule `{}` ran out of time", own.text()),
        Some(earlier) => {
            format!("the earlier rule `{}` ({earlier}) came to hold, and displaced `{}`", earlier.text(), own.text())
        }
        None => {
            let condition = &written.rules[number].condition;
            let verdict = reach::take_reach(mind).verdict(own.clone(), condition, &written.0.variables);
            match verdict.verdict {
                Verdict::Applies => format!("the rule `{}` stopped holding for its values", own.text()),
                _ => format!("the rule `{}` stopped holding, as {}", own.text(), verdict.reason()),
            }
        }
    };
    observer::mark(mind, stack).stopped = Some(why);
}

/// How the first `count` rules of a behavior fare now. It asks, so it is only for a portrait.
pub fn review_rules(mind: &mut Mind<impl Above>, id: StackId, count: usize) -> Arc<Choice> {
    let (written, instances) = (mind.written(id), mind.agent.running(id).rules.instances.clone());
    let current = mind.agent.running(id).rules.current().map(|current| current.identity.rule);
    let mut first = current;
    mind.out.reach = None;
    mind.observer.begin_choice(0);
    for number in 0..written.rules.len().min(count) {
        let own = instances.iter().filter(|instance| instance.identity.rule == number);
        let verdict = match own.map(|instance| (&instance.status, instance.stack)).next_back() {
            Some((Status::Current | Status::Trying, stack)) => {
                rule_candidate(mind, id, number, Verdict::Chosen).with_bindings(chain::first_bindings(mind, stack))
            }
            Some((Status::Parked(_), stack)) => rule_candidate(mind, id, number, Verdict::Outranked)
                .with_bindings(chain::first_bindings(mind, stack))
                .because("it had begun, and is set aside until its turn comes again"),
            _ => hindsight::afterwards(mind, rule_candidate(mind, id, number, Verdict::Unknown), |mind| {
                review_rule(mind, id, number)
            }),
        };
        let verdict = match verdict.verdict {
            Verdict::Applies if first.is_some_and(|first| first < number) => {
                rule_candidate(mind, id, number, Verdict::Outranked)
                    .with_bindings(verdict.bindings)
                    .because("it holds too")
            }
            Verdict::Applies => {
                first = Some(number);
                let is_steady = current.is_some_and(|current| written.rules[current].uninterruptible);
                verdict.because(match is_steady {
                    true => "the running rule is `uninterruptible`".to_owned(),
                    false => format!("the behavior is {}", behavior_views::behavior_activity(mind, id)),
                })
            }
            _ => verdict,
        };
        mind.observer.consider(verdict);
    }
    observer::conclude(mind, titles::goal_text(mind, id), false)
}

fn review_rule(mind: &mut Mind<impl Above>, id: StackId, number: usize) -> Candidate {
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    let rule = &written.rules[number];
    let found = mind.query(id, |query| {
        query.trial(|query| choice::best_instance(query, &query.agent.running(id).rules, number, rule, base))
    });
    let offer = found.unwrap_or_default();
    match &offer.choice {
        Some(choice) => {
            let names = rule.identity.iter().map(|slot| written.0.variables[*slot as usize].clone());
            let values = choice.identity.values.items().map(mind_lang::Term::brief);
            let bindings = names.zip(values).map(|(name, value)| Binding { name, value });
            rule_candidate(mind, id, number, Verdict::Applies).with_bindings(bindings.collect())
        }
        None => passed_over(mind, id, number, offer.sleeps, offer.cools_until),
    }
}
