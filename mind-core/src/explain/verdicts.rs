//! Why this rule and no other: noted as it is chosen, or worked out on present beliefs.

use std::sync::Arc;

use mind_lang::Term;

use super::explanation::{Binding, Candidate, Choice, Verdict};
use super::hindsight::MAX_ITEMS;
use super::{Above, behavior_views, breakpoints, chain, choices, company, hindsight, observer, reach};
use crate::behaviors::{Status, choice, scores};
use crate::effect::StackId;
use crate::intentions::{Mind, titles};
use crate::words::{listed, seconds};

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
        (Verdict::Applies, None) if let Some(waits) = waiting(mind, id, number) => waits,
        (Verdict::Applies, None) if sleeps => rule_candidate(mind, id, number, Verdict::Sleeping),
        (Verdict::Applies, None) => {
            candidate.verdict = Verdict::FailedBefore;
            candidate
        }
        _ => candidate,
    }
}

/// The verdict on a rule, if an instance of it waits for a claim or for partners.
fn waiting(mind: &Mind<impl Above>, id: StackId, number: usize) -> Option<Candidate> {
    let mut instances = mind.agent.running(id).rules.instances.iter();
    let own = instances.find(|it| it.identity.rule == number && matches!(it.status, Status::Waiting { .. }))?;
    let verdict =
        rule_candidate(mind, id, number, Verdict::Waiting).with_bindings(chain::first_bindings(mind, own.stack));
    let why = mind.agent.stacks.tree(own.stack).into_iter().find_map(|below| company::why_waiting(mind, below));
    Some(why.into_iter().fold(verdict, Candidate::because))
}

fn score_text(score: f64) -> String {
    if score.is_nan() { "no number".to_owned() } else { Term::Number((score * 1e4).round() / 1e4).brief() }
}

#[cold]
pub(super) fn note_rule_scored(mind: &mut Mind<impl Above>, id: StackId, number: usize, score: f64) {
    mind.out.reach = None;
    let verdict =
        rule_candidate(mind, id, number, Verdict::Outscored).because(format!("it scores {}", score_text(score)));
    mind.observer.consider(verdict);
}

/// Every score of a rule's instances, the highest first. It asks, so it is only for a portrait.
fn review_scores(mind: &mut Mind<impl Above>, id: StackId, number: usize) -> Option<(f64, String)> {
    let (written, mut found) = (mind.written(id), Vec::new());
    let rule = Some(&written.rules[number]).filter(|rule| rule.score.is_some())?;
    mind.out.unrepeatable = false;
    scores::each_instance(mind, id, &written, number, &mut Default::default(), |it| {
        found.push((it.score, it.offered.identity.values))
    });
    mind.out.reach = None;
    if mind.out.unrepeatable {
        return None;
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let text = |(score, values): &(f64, Term)| {
        let names = rule.identity.iter().map(|slot| &written.0.variables[*slot as usize]);
        let values: Vec<String> =
            names.zip(values.items()).map(|(name, value)| format!("`{name} = {}`", value.brief())).collect();
        if values.is_empty() { score_text(*score) } else { format!("{} for {}", score_text(*score), listed(values)) }
    };
    let all: Vec<String> = found.iter().take(MAX_ITEMS).map(text).collect();
    Some((found.first()?.0, format!("it scores {}", all.join("; "))))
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
        let scored = mind
            .observer
            .candidates
            .iter()
            .position(|it| it.verdict == Verdict::Outscored && it.place.span == taken.place.span);
        match scored.map(|at| &mut mind.observer.candidates[at]) {
            Some(own) => *own = Candidate { particulars: own.particulars.take(), ..taken },
            None => mind.observer.consider(taken),
        }
        for later in (written.rules[number].tier.end..written.rules.len()).take(MAX_ITEMS) {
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
        Some(rival) if written.rules[number].score.is_some() && earlier >= Some(written.rules[number].tier.start) => {
            format!("the rule `{}` ({rival}) outscored `{}`", rival.text(), own.text())
        }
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
        if !mind.agent.running(id).plays(&written.rules[number].role) {
            continue;
        }
        let own = instances.iter().filter(|instance| instance.identity.rule == number);
        let verdict = match own.map(|instance| (&instance.status, instance.stack)).next_back() {
            Some((Status::Current | Status::Trying, stack)) => {
                rule_candidate(mind, id, number, Verdict::Chosen).with_bindings(chain::first_bindings(mind, stack))
            }
            Some((Status::Parked(_), stack)) => rule_candidate(mind, id, number, Verdict::Outranked)
                .with_bindings(chain::first_bindings(mind, stack))
                .because("it had begun, and is set aside until its turn comes again"),
            _ if let Some(waits) = waiting(mind, id, number) => waits,
            _ => hindsight::afterwards(mind, rule_candidate(mind, id, number, Verdict::Unknown), |mind| {
                review_rule(mind, id, number)
            }),
        };
        let scores = (verdict.verdict != Verdict::Unknown).then(|| review_scores(mind, id, number)).flatten();
        let tier = &written.rules[number].tier;
        let verdict = match verdict.verdict {
            Verdict::Applies
                if scores
                    .as_ref()
                    .is_some_and(|(best, _)| *best <= 0.0 || current.is_some_and(|it| tier.contains(&it))) =>
            {
                rule_candidate(mind, id, number, Verdict::Outscored)
            }
            Verdict::Applies if first.is_some_and(|first| first < tier.start) => {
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
        let particulars = verdict
            .particulars
            .iter()
            .cloned()
            .chain(scores.map(|(_, text)| text))
            .reduce(|a, b| format!("{a}, and {b}"));
        mind.observer.consider(Candidate { particulars, ..verdict });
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
            let values = choice.identity.values.items().map(Term::brief);
            let bindings = names.zip(values).map(|(name, value)| Binding { name, value });
            rule_candidate(mind, id, number, Verdict::Applies).with_bindings(bindings.collect())
        }
        None => passed_over(mind, id, number, offer.sleeps, offer.cools_until),
    }
}
