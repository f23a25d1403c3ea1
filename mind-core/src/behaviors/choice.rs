//! Finds the instance that a behavior's rules offer now.

use std::cmp::Ordering;

use mind_lang::Term;
use mind_lang::ir::Rule;

use super::instances::{Identity, Rules};
use super::running::Written;
use super::scores::Worth;
use super::{Above, cooldowns, deadlines, scores};
use crate::beliefs::Reads;
use crate::effect::StackId;
use crate::fault::{Blame, Fallible, Fault, duration};
use crate::intentions::{Agent, Mind, Note, failure};
use crate::query::{Findings, Query};

/// An instance that could run.
pub(crate) struct Offered {
    pub identity: Identity,
    pub timeout: Option<u64>,
    pub cooldown: Option<u64>,
    pub reads: Reads,
    pub worth: Option<Box<Worth>>,
}

/// What one rule offers.
#[derive(Default)]
pub(crate) struct Offer {
    pub choice: Option<Offered>,
    /// An instance was passed over as it sleeps.
    pub sleeps: bool,
    /// When the first may run of those that were passed over as they cool down.
    pub cools_until: Option<u64>,
    /// The score of the choice.
    best: Term,
}

impl Findings for Offer {
    fn put_away(&mut self) -> Vec<Term> {
        let Offer { choice, sleeps, cools_until, best } = std::mem::take(self);
        let time = |time: Option<u64>| time.map_or(Term::Nil, |time| Term::Number(time as f64));
        let parts = |it: Offered| {
            [Term::Number(it.identity.rule as f64), it.identity.values, time(it.timeout), time(it.cooldown)]
        };
        [time(sleeps.then_some(0)), time(cools_until), best]
            .into_iter()
            .chain(choice.into_iter().flat_map(parts))
            .collect()
    }

    fn take_out(&mut self, kept: Vec<Term>) {
        let time = |term: &Term| term.as_number().map(|time| time as u64);
        if let [sleeps, cools_until, best, choice @ ..] = &kept[..] {
            (self.sleeps, self.cools_until, self.best) = (!sleeps.is_nil(), time(cools_until), best.clone());
            let [Term::Number(rule), values, timeout, cooldown] = choice else { return };
            let identity = Identity { rule: *rule as usize, values: values.clone() };
            self.choice = Some(Offered {
                identity,
                timeout: time(timeout),
                cooldown: time(cooldown),
                reads: Reads::default(),
                worth: None,
            });
        }
    }
}

/// Any number beats what is none, and anything beats a sum that has no result.
fn is_better(score: &Term, best: &Term, greatest: bool) -> bool {
    let kind = |score: &Term| score.as_number().map_or(1, |number| if number.is_nan() { 0 } else { 2 });
    kind(score).cmp(&kind(best)).then_with(|| if greatest { score.cmp(best) } else { best.cmp(score) })
        == Ordering::Greater
}

pub(super) fn identity_values(query: &mut Query<Agent<impl Above>>, rule: &Rule, base: u32) -> Fallible<Term> {
    if rule.identity.is_empty() {
        return Ok(Term::Nil);
    }
    let values =
        rule.identity.iter().map(|slot| query.resolve(&Term::Var(*slot), base)).collect::<Fallible<Vec<_>>>()?;
    Ok(Term::list_with_tail(values, Term::Nil).standalone())
}

pub(super) fn take_values(
    query: &mut Query<Agent<impl Above>>,
    rule: &Rule,
    values: &Term,
    base: u32,
) -> Fallible<bool> {
    if rule.identity.is_empty() {
        return Ok(true);
    }
    query.accept(&Term::list(rule.identity.iter().map(|slot| Term::Var(base + slot))), values)
}

fn has_instance(query: &mut Query<Agent<impl Above>>, rule: &Rule, values: &Term, base: u32) -> Fallible<bool> {
    let mut is_it = |query: &mut Query<_>, (): &mut ()| Ok(identity_values(query, rule, base)? == *values);
    query.noted(&rule.condition.term, base, |query, condition| {
        query.search((condition, base), values, &mut (), &mut is_it)
    })
}

/// One binding that cannot be scored costs the rule none of its others.
pub(super) fn score_of(query: &mut Query<Agent<impl Above>>, value: &Term, base: u32) -> Fallible<Term> {
    query.resolve(value, base).or_else(|fault| {
        if fault.blame != Blame::Mistake {
            return Err(fault);
        }
        query.out.passed_over.get_or_insert(fault);
        Ok(Term::Number(f64::NAN))
    })
}

/// The preferred instance of a rule that does not rest, sleep or cool down.
pub fn best_instance(
    query: &mut Query<Agent<impl Above>>,
    rules: &Rules,
    number: usize,
    rule: &Rule,
    base: u32,
) -> Fallible<Offer> {
    let mut weigh = |query: &mut Query<_>, offer: &mut Offer| {
        let identity = Identity { rule: number, values: identity_values(query, rule, base)? };
        let is_asleep = rules.sleeps(&identity);
        offer.sleeps |= is_asleep;
        if is_asleep || rules.rests(&identity) {
            return Ok(false);
        }
        if let Some(until) = cooldowns::cools_until(query, rule, base)? {
            offer.cools_until = Some(offer.cools_until.map_or(until, |other| other.min(until)));
            return Ok(rule.cools_by.is_empty());
        }
        let mut score = Term::Nil;
        if let Some((value, greatest)) = &rule.prefer {
            score = score_of(query, value, base)?;
            if offer.choice.is_some() && !is_better(&score, &offer.best, *greatest) {
                return Ok(false);
            }
        }
        let mut time =
            |time: &Option<Term>| time.as_ref().map(|time| duration(&query.resolve(time, base)?)).transpose();
        let (timeout, cooldown) = (time(&rule.timeout)?, time(&rule.cooldown)?);
        (offer.choice, offer.best) =
            (Some(Offered { identity, timeout, cooldown, reads: Reads::default(), worth: None }), score);
        Ok(rule.prefer.is_none())
    };
    let (mut offer, purpose) = (Offer::default(), Term::Number(number as f64));
    query.noted(&rule.condition.term, base, |query, condition| {
        query.search((condition, base), &purpose, &mut offer, &mut weigh)
    })?;
    Ok(offer)
}

pub(super) fn still_holds(mind: &mut Mind<impl Above>, id: StackId, written: &Written, identity: &Identity) -> bool {
    let (rule, base) = (&written.rules[identity.rule], mind.agent.stacks[id].base());
    if rule.score.is_some() {
        return scores::still_holds(mind, id, written, identity);
    }
    if rule.identity.is_empty()
        && let Some(holds) = mind.decide(id, &rule.condition.term, base, &mut Reads::default())
    {
        return holds;
    }
    mind.try_track(id, |query| has_instance(query, rule, &identity.values, base))
        .unwrap_or_else(|fault| fault.is_pause())
}

/// The first instance among the first `count` rules, and whether one was passed over only for now.
pub(super) fn first_instance(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    count: usize,
) -> (Option<Offered>, bool) {
    let (mut dormant, base) = (false, mind.agent.stacks[id].base());
    mind.note(Note::RulesConsidered);
    for number in 0..count {
        let (rule, running, steps) = (&written.rules[number], mind.agent.running(id), mind.out.steps);
        if rule.score.is_some() && number == rule.tier.start {
            let (choice, is_dormant) = scores::choose(mind, id, written, rule.tier.clone());
            dormant |= is_dormant;
            if choice.is_some() || mind.has_paused() {
                return (choice, dormant);
            }
            continue;
        }
        if rule.score.is_some() || !running.plays(&rule.role) {
            continue;
        }
        let (rules, mut reads) = (&running.rules, Reads::default());
        let has_one_instance = rule.identity.is_empty()
            && (rule.prefer.is_none() && rule.timeout.is_none() && rule.cooldown.is_none())
            && (rules.sleeping.is_empty() && rules.failed.is_empty() && !rules.has_waited);
        match mind.decide(id, &rule.condition.term, base, &mut reads) {
            Some(false) => continue,
            Some(true) if has_one_instance => {
                let identity = Identity { rule: number, values: Term::Nil };
                return (Some(Offered { identity, timeout: None, cooldown: None, reads, worth: None }), dormant);
            }
            _ => mind.out.steps = steps,
        }
        let offer = track_best_instance(mind, id, written, number);
        if offer.choice.is_some() || mind.has_paused() {
            return (offer.choice, dormant);
        }
        offer.cools_until.map(|until| deadlines::is_due(mind, id, until));
        mind.note(Note::RulePassed { id, rule: number, sleeps: offer.sleeps, cools_until: offer.cools_until });
        dormant |= offer.sleeps || offer.cools_until.is_some();
    }
    (None, dormant)
}

#[inline(never)]
fn track_best_instance(mind: &mut Mind<impl Above>, id: StackId, written: &Written, number: usize) -> Offer {
    let (rule, base) = (&written.rules[number], mind.agent.stacks[id].base());
    let found = mind.try_track(id, |query| {
        let mut offer = best_instance(query, &query.agent.running(id).rules, number, rule, base)?;
        offer.choice.iter_mut().for_each(|choice| choice.reads = query.reads.clone().unwrap_or_default());
        Ok(offer)
    });
    failure::warn_of_condition(mind, written.0.code(), rule.condition.span);
    found.unwrap_or_else(|fault: Fault| {
        if !fault.is_pause() {
            failure::report_at(mind, written.0.code(), rule.condition.span, &fault);
        }
        Offer::default()
    })
}
