//! A tier of scored rules: what each instance is worth, which one runs, and which may take its place.

use std::collections::BTreeMap;
use std::ops::Range;

use mind_lang::Term;
use mind_lang::ir::{Key, Rule};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::choice::Offered;
use super::instances::Identity;
use super::running::Written;
use super::{Above, choice, cooldowns, deadlines};
use crate::beliefs::{POLLED, Reads};
use crate::effect::StackId;
use crate::fault::{Fallible, duration, number};
use crate::intentions::{Agent, Mind, Note, Task, conditions, failure};
use crate::query::Query;

/// What a running instance is defended with.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Worth {
    /// When it was last worked out.
    pub score: f64,
    /// For one that was drawn: the best score of its draw over its own.
    handicap: f64,
}

/// The draw for a `weighted` tier. It is kept until an instance starts, so that looking twice gives the same.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) enum Lot {
    #[default]
    Undrawn,
    Drawn(u32),
    /// A challenger has won, so there is no draw.
    Best,
}

/// The instance of a rule that had the highest score, for as long as nothing changes that this was worked out from.
/// A rule whose leader cannot win is not solved again.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Leader {
    pub identity: Identity,
    /// 0 if no instance has more.
    score: f64,
    pub reads: Reads,
}

/// An instance whose condition holds.
pub(crate) struct Scored {
    pub offered: Offered,
    pub score: f64,
    cools_until: Option<u64>,
}

/// For each solution: the values, the score, the timeout, the cooldown, and until when it cools down.
type Rows = (Vec<Term>, u64);

fn solve(
    query: &mut Query<Agent<impl Above>>,
    number_of_rule: usize,
    rule: &Rule,
    base: u32,
    rows: &mut Rows,
) -> Fallible {
    let mut weigh = |query: &mut Query<_>, (rows, _): &mut Rows| {
        let score = rule.score.as_ref().map_or(Ok(Term::Nil), |score| choice::score_of(query, score, base))?;
        let score = number(&score).unwrap_or_else(|fault| (query.out.passed_over.get_or_insert(fault), f64::NAN).1);
        let mut time =
            |time: &Option<Term>| time.as_ref().map(|time| duration(&query.resolve(time, base)?)).transpose();
        let times = [time(&rule.timeout)?, time(&rule.cooldown)?, cooldowns::cools_until(query, rule, base)?];
        let values = choice::identity_values(query, rule, base)?;
        rows.extend([values, Term::Number(score)]);
        rows.extend(times.map(|time| time.map_or(Term::Nil, |time| Term::Number(time as f64))));
        Ok(false)
    };
    let purpose = Term::Number(-1.0 - number_of_rule as f64);
    let search = |query: &mut Query<_>, condition: &Term| query.search((condition, base), &purpose, rows, &mut weigh);
    query.trial(|query| query.noted(&rule.condition.term, base, search)).map(drop)
}

/// Gives `each` every instance of a rule, whatever its score. What drifts is looked at again by a timer, not in every frame.
/// Gives the rule's leader, if that lasts.
pub fn each_instance(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    number: usize,
    rows: &mut Rows,
    mut each: impl FnMut(Scored),
) -> Option<Leader> {
    let (rule, base) = (&written.rules[number], mind.agent.stacks[id].base());
    rows.0.clear();
    let (result, mut reads) =
        mind.try_noting_reads(Task::Review(id), id, |query| solve(query, number, rule, base, rows));
    let drifts = reads.remove(POLLED);
    if drifts {
        let period = written.scoring.rescore;
        let turn = Key::of_text(mind.agent.name.as_str()).mix(0).0 % period;
        deadlines::is_due(mind, id, mind.after(period - mind.now().wrapping_add(turn) % period));
    }
    mind.track_reads(id, &reads);
    let lasts = !drifts && rule.cooldown.is_none() && mind.out.passed_over.is_none();
    failure::warn_of_condition(mind, written.0.code(), rule.condition.span);
    if let Err(fault) = result {
        match fault.is_pause() {
            true => conditions::make_stale(mind, id),
            false => failure::report_at(mind, written.0.code(), rule.condition.span, &fault),
        }
        return None;
    }
    let mut leader = Leader { identity: Identity { rule: number, values: Term::Nil }, score: 0.0, reads };
    for [values, score, timeout, cooldown, cools_until] in rows.0.as_chunks_mut().0 {
        let time = |time: &Term| time.as_number().map(|time| time as u64);
        let identity = Identity { rule: number, values: std::mem::take(values) };
        let (score, reads) = (score.as_number().unwrap_or(f64::NAN), leader.reads.clone());
        if score > leader.score {
            (leader.identity, leader.score) = (identity.clone(), score);
        }
        let offered = Offered { identity, timeout: time(timeout), cooldown: time(cooldown), reads, worth: None };
        each(Scored { offered, score, cools_until: time(cools_until) });
    }
    lasts.then_some(leader)
}

fn keep_leader(mind: &mut Mind<impl Above>, id: StackId, leader: Option<Leader>) {
    let Some(leader) = leader else { return };
    let leaders = &mut mind.running(id).rules.leaders;
    if leaders.iter().all(|known| known.identity.rule != leader.identity.rule) {
        leaders.push(leader);
    }
}

/// The score of a rule's leader if that is known and suits, as if the rule had been solved.
fn recall_leader(
    mind: &mut Mind<impl Above>,
    id: StackId,
    rule: usize,
    suits: impl FnOnce(&Leader) -> bool,
) -> Option<f64> {
    let leader = mind.agent.running(id).rules.leaders.iter().find(|it| it.identity.rule == rule);
    let (score, reads) = leader.filter(|leader| suits(leader)).map(|leader| (leader.score, leader.reads.clone()))?;
    mind.track_reads(id, &reads);
    Some(score)
}

fn recall_score(mind: &mut Mind<impl Above>, id: StackId, identity: &Identity) -> Option<f64> {
    recall_leader(mind, id, identity.rule, |leader| leader.score > 0.0 && leader.identity == *identity)
}

/// Whether an instance's condition holds, with a score above 0.
pub(super) fn still_holds(mind: &mut Mind<impl Above>, id: StackId, written: &Written, identity: &Identity) -> bool {
    score_now(mind, id, written, identity).is_some_and(|score| score > 0.0) || mind.has_paused()
}

/// What a tier offers.
#[derive(Default)]
struct Field {
    /// In written order.
    options: Vec<Scored>,
    /// That of the instance which is defended.
    own_score: Option<f64>,
    /// One was passed over only for now.
    is_dormant: bool,
}

fn survey(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    tier: Range<usize>,
    own: Option<&Identity>,
) -> Field {
    let (mut field, mut rows) = (Field::default(), Rows::default());
    field.own_score = own.and_then(|own| recall_score(mind, id, own));
    let mut to_beat = field.own_score.unwrap_or(0.0);
    for number in tier {
        if !mind.agent.running(id).plays(&written.rules[number].role) {
            continue;
        }
        let first = field.options.len();
        let mut weigh =
            |mind: &mut Mind<_>| each_instance(mind, id, written, number, &mut rows, |it| field.options.push(it));
        let is_own = own.is_some_and(|own| own.rule == number) && field.own_score.is_none();
        if recall_leader(mind, id, number, |leader| leader.score <= to_beat && !is_own).is_none() {
            let leader = weigh(mind);
            keep_leader(mind, id, leader);
        } else if mind.out.watched {
            let steps = mind.out.steps;
            mind.without_pausing(weigh);
            mind.out.steps = steps;
        } else {
            continue;
        }
        if mind.has_paused() {
            return Field::default();
        }
        let highest = field.options[first..].iter().map(|it| it.score).reduce(f64::max);
        let (rules, mut sleeps, mut cools_until) = (&mind.agent.running(id).rules, false, None);
        let is_out = |it: &mut Scored| {
            let (identity, counts) = (&it.offered.identity, it.score > 0.0);
            if own == Some(identity) {
                field.own_score = Some(field.own_score.map_or(it.score, |other| other.max(it.score)));
                return true;
            }
            let is_asleep = rules.sleeps(identity);
            sleeps |= is_asleep && counts;
            cools_until = it.cools_until.filter(|_| counts).into_iter().chain(cools_until).min();
            !counts || is_asleep || it.cools_until.is_some() || rules.rests(identity)
        };
        field.options.extract_if(first.., is_out).for_each(drop);
        if own.is_none() && !written.scoring.weighted {
            to_beat = field.options[first..].iter().map(|it| it.score).fold(to_beat, f64::max);
        }
        cools_until.map(|until| deadlines::is_due(mind, id, until));
        field.is_dormant |= sleeps || cools_until.is_some();
        mind.note(match highest.filter(|score| field.options.len() > first || score.is_nan() || *score <= 0.0) {
            Some(score) => Note::RuleScored { id, rule: number, score },
            None => Note::RulePassed { id, rule: number, sleeps, cools_until },
        });
    }
    field
}

/// The first of those with the highest score.
fn best(options: impl IntoIterator<Item = Scored>) -> Option<Scored> {
    options.into_iter().reduce(|best, other| if other.score > best.score { other } else { best })
}

impl Scored {
    fn with_worth(self, handicap: f64) -> Offered {
        Offered { worth: Some(Box::new(Worth { score: self.score, handicap })), ..self.offered }
    }
}

/// The instance that a tier begins with, and whether one was passed over only for now.
pub(super) fn choose(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    tier: Range<usize>,
) -> (Option<Offered>, bool) {
    let Field { options, is_dormant, .. } = survey(mind, id, written, tier, None);
    let lot = match mind.agent.running(id).rules.lot {
        Lot::Drawn(lot) if written.scoring.weighted => lot,
        Lot::Undrawn if written.scoring.weighted && options.len() > 1 => mind.out.random.0.random(),
        _ => return (best(options).map(|it| it.with_worth(1.0)), is_dormant),
    };
    mind.running(id).rules.lot = Lot::Drawn(lot);
    (draw(options, lot), is_dormant)
}

fn draw(options: Vec<Scored>, lot: u32) -> Option<Offered> {
    // An instance has one share, however many solutions give it.
    let mut distinct = BTreeMap::<_, Scored>::new();
    for it in options {
        let name = (it.offered.identity.rule, it.offered.identity.values.clone());
        if distinct.get(&name).is_none_or(|other| it.score > other.score) {
            distinct.insert(name, it);
        }
    }
    let highest = distinct.values().map(|it| it.score).fold(0.0, f64::max);
    let share = |it: &Scored| if it.score == highest { 1.0 } else { it.score / highest };
    let mut left = distinct.values().map(share).sum::<f64>() * f64::from(lot) / (f64::from(u32::MAX) + 1.0);
    let drawn = distinct.into_values().find(|it| {
        left -= share(it);
        left < 0.0
    })?;
    let handicap = 1.0 / share(&drawn);
    Some(drawn.with_worth(handicap))
}

/// The instance that beats a running one of its tier by the inertia.
pub(super) fn challenger(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    (identity, stack): (&Identity, StackId),
) -> Option<Offered> {
    let rule = Some(&written.rules[identity.rule]).filter(|rule| rule.score.is_some() && !mind.has_paused())?;
    let Field { options, own_score, .. } = survey(mind, id, written, rule.tier.clone(), Some(identity));
    let rules = &mut mind.running(id).rules;
    // A patch may have given its rule a score.
    let worth = rules.instance_mut(stack)?.worth.get_or_insert_with(|| Box::new(Worth { score: 0.0, handicap: 1.0 }));
    worth.score = own_score.filter(|score| !score.is_nan()).unwrap_or(worth.score);
    let bar = worth.score * worth.handicap * (1.0 + written.scoring.inertia);
    let own = worth.score;
    // One that has waited had won before, and the running one only stood in for it.
    let wins = |it: &Scored| it.score > if rules.has_kept_waiting(&it.offered.identity) { own } else { bar };
    let winner = best(options.into_iter().filter(wins))?;
    rules.lot = Lot::Best;
    Some(winner.with_worth(1.0))
}

/// The best score that an instance has now.
pub(super) fn score_now(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    identity: &Identity,
) -> Option<f64> {
    let mut best = recall_score(mind, id, identity);
    if best.is_some() {
        return best;
    }
    let leader = each_instance(mind, id, written, identity.rule, &mut Rows::default(), |it| {
        best = best.into_iter().chain((it.offered.identity == *identity).then_some(it.score)).reduce(f64::max);
    });
    keep_leader(mind, id, leader);
    best
}
