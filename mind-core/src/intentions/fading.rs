//! `remember P for T`. Each belief that is to fade has a timer.

use std::collections::{BTreeMap, BTreeSet};

use mind_lang::Term;

use super::above::Above;
use super::believe;
use super::mind::Mind;
use super::state::Agent;
use super::timers::{Timer, TimerId};
use crate::beliefs::{PERCEPT, is_source};

/// Finds a belief's timer by the belief and its source. It follows from the timers.
#[derive(Clone)]
pub(crate) struct Fading(BTreeMap<(Term, Term), (TimerId, Term)>);

/// Each belief that is to fade, with its timer and its source.
pub fn due<U>(agent: &Agent<U>) -> impl Iterator<Item = (TimerId, &Term, &Term)> {
    agent.more.iter().flat_map(|more| more.timers.iter()).filter_map(|(id, timer)| match timer {
        Timer::Fade(belief, source) => Some((*id, belief, source)),
        _ => None,
    })
}

/// A percept is the same one whatever its annotations.
fn subject(belief: &Term, source: &Term) -> (Term, Term) {
    (if *source == PERCEPT { belief.annotated(Term::Nil) } else { belief.clone() }, source.clone())
}

fn index<'m>(mind: &'m mut Mind<impl Above>) -> &'m mut BTreeMap<(Term, Term), (TimerId, Term)> {
    let entry = |(id, belief, source): (TimerId, &Term, &Term)| (subject(belief, source), (id, belief.clone()));
    let known =
        mind.agent.more().fading.take().unwrap_or_else(|| Box::new(Fading(due(mind.agent).map(entry).collect())));
    &mut mind.agent.more().fading.insert(known).0
}

/// For how long the program remembers a standalone fact.
fn time_for(mind: &mut Mind<impl Above>, fact: &Term) -> Option<u64> {
    let (bare, lines) = (fact.annotated(Term::Nil), mind.code().fading.iter());
    let mut lines = lines.filter(|(pattern, _)| fact.is_literal() && pattern.key() == fact.key());
    lines.find(|(pattern, _)| mind.ask(|query| query.fit(pattern, &bare))).map(|(_, time)| *time)
}

fn begin(mind: &mut Mind<impl Above>, fact: &Term, source: &Term, time: u64) {
    let timer = mind.agent.set_timer(mind.after(time), Timer::Fade(fact.clone(), source.clone()));
    index(mind).insert(subject(fact, source), (timer, fact.clone()));
}

/// Gives the belief as it was to fade.
fn stop(mind: &mut Mind<impl Above>, fact: &Term, source: &Term) -> Option<Term> {
    let (timer, fact) = index(mind).remove(&subject(fact, source))?;
    mind.agent.clear_timer(Some(timer));
    Some(fact)
}

/// For a percept that has gone. Says whether it is believed for a while yet.
pub(super) fn lingers(mind: &mut Mind<impl Above>, percept: &Term) -> bool {
    let bare = percept.annotated(Term::Nil);
    let table = bare.key().and_then(|key| mind.agent.beliefs.table(key));
    let is_held = table.is_some_and(|table| table.find(&bare).is_some());
    let Some(time) = is_held.then(|| time_for(mind, percept)).flatten() else { return false };
    if !index(mind).contains_key(&subject(percept, &PERCEPT)) {
        begin(mind, percept, &PERCEPT, time);
    }
    true
}

/// Before a belief is added, perhaps again.
pub(super) fn renew(mind: &mut Mind<impl Above>, belief: &Term, source: &Term, last: bool) {
    let fact = &belief.standalone();
    let Some((time, key)) = time_for(mind, fact).zip(fact.key()) else { return };
    let earlier = stop(mind, fact, source);
    if *source != PERCEPT {
        begin(mind, fact, source, time);
    }
    let table = mind.agent.beliefs.table(key).filter(|_| !last);
    let held = table
        .and_then(|table| table.find(&fact.annotated(Term::Nil)).and_then(|at| Some((at, table.get(at)?.clone()))));
    match (earlier, held) {
        (Some(earlier), _) if earlier != *fact => _ = mind.agent.beliefs.withdraw(key, &earlier, source),
        (Some(_), Some((position, held))) => {
            mind.agent.beliefs.remove(key, position, None);
            mind.agent.beliefs.add(key, held, false, |_| ());
            mind.touch_belief(key, fact);
        }
        _ => {}
    }
}

/// Its timer has come. While another source vouches for the belief, nothing has happened that a plan should hear of.
pub fn fade(mind: &mut Mind<impl Above>, belief: &Term, source: &Term) {
    index(mind).remove(&subject(belief, source));
    let bare = belief.annotated(Term::Nil);
    let held = belief.key().and_then(|key| mind.agent.beliefs.table(key)).and_then(|it| it.get(it.find(&bare)?));
    let is_other = |note: &Term| is_source(note) && note.args()[0] != *source;
    match belief.key().filter(|_| held.is_some_and(|held| held.annotations().items().any(is_other))) {
        Some(key) => _ = mind.agent.beliefs.withdraw(key, belief, source).then(|| mind.touch_belief(key, &bare)),
        None => believe::settle(mind, belief, false, source),
    }
}

/// For a new agent or a new program: what is believed already begins to fade, or no longer does.
pub fn follow_program(mind: &mut Mind<impl Above>) {
    let fading: Vec<(Term, Term)> =
        due(mind.agent).map(|(_, belief, source)| (belief.clone(), source.clone())).collect();
    for (belief, source) in &fading {
        if time_for(mind, belief).is_none() {
            stop(mind, belief, source);
            (*source == PERCEPT).then(|| believe::settle(mind, belief, false, source));
        }
    }
    let known: BTreeSet<Term> = fading.iter().map(|(belief, _)| belief.annotated(Term::Nil)).collect();
    for key in mind.code().fading.iter().filter_map(|(pattern, _)| pattern.key()).collect::<BTreeSet<_>>() {
        let held = mind.agent.beliefs.table(key).into_iter().flat_map(|table| table.iter());
        for belief in held.filter(|belief| !known.contains(&belief.clause)).cloned().collect::<Vec<_>>() {
            let (Some(time), notes) = (time_for(mind, &belief.clause), belief.annotations()) else { continue };
            let sources = notes.items().filter(|note| is_source(note)).map(|note| &note.args()[0]);
            sources.filter(|source| **source != PERCEPT).for_each(|source| begin(mind, &belief.clause, source, time));
        }
    }
}
