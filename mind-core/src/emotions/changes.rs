//! What changes an agent's emotions: steps, time, the conditions of rates, and a new version of its program.

use std::collections::BTreeSet;

use mind_lang::Term;
use mind_lang::ir::{Condition, Emotion};

use super::Above;
use super::feeling::{Feeling, Mood};
use crate::beliefs::{EMOTION, Reads, SELF};
use crate::effect::{Effect, Which};
use crate::fault::{Blame, Fallible, number, over_limit, wrong};
use crate::intentions::{Agent, Mind, Note, Task, believe, failure};
use crate::query::Query;
use crate::weight::{ENTRY, weight};

/// Takes the emotions of a new version of the program. Levels carry over by name, and thresholds by belief.
pub fn carry_feelings_over(mind: &mut Mind<impl Above>, before: &[Mood], fresh: Vec<Feeling>) {
    if !fresh.is_empty() || mind.agent.more.is_some() {
        let feelings = mind.agent.feelings_mut();
        (feelings.all, feelings.about) = (fresh, Default::default());
    }
    let (emotions, now) = (&mind.code().emotions, mind.now());
    for Mood { name, about, level, .. } in before {
        let same = emotions.iter().position(|emotion| emotion.name == *name && emotion.arity == about.args().len());
        if let Some(Ok(feeling)) = same.map(|at| feeling_for(mind, &(at, about.clone()))) {
            feeling.jump(now, *level);
        }
    }
    let mut held: BTreeSet<&Term> = before.iter().flat_map(|mood| &mood.beliefs).collect();
    for which in every_level(mind) {
        let Some(feeling) = mind.agent.feelings_mut().get_mut(&which) else { continue };
        for number in 0..feeling.thresholds.len() {
            feeling.thresholds[number].holds = held.remove(feeling.belief(&emotions[which.0], number));
        }
    }
    show_all(mind);
    let lost = before.iter().flat_map(|mood| &mood.beliefs).filter(|belief| held.contains(belief));
    lost.for_each(|belief| believe::perceive(mind, belief, false, &SELF));
    cross_thresholds(mind);
    choose_rates(mind);
}

fn every_level(mind: &Mind<impl Above>) -> Vec<Which> {
    mind.agent.feelings().iter(&mind.code().emotions).map(|(which, _)| which).collect()
}

/// Tells the body of every emotion.
pub fn show_all(mind: &mut Mind<impl Above>) {
    every_level(mind).into_iter().for_each(|which| mind.emit(Effect::Emotion(which)));
}

/// Values that were at rest get a level of their own.
fn feeling_for<'m>(mind: &'m mut Mind<impl Above>, which: &Which) -> Fallible<&'m mut Feeling> {
    if mind.agent.feelings().get(which).is_none() {
        if mind.agent.feelings().about.len() >= mind.limits().beliefs {
            return Err(over_limit(mind.limits().beliefs, "levels of emotions for one agent"));
        }
        mind.afford(4 * ENTRY + weight(&which.1))?;
        let thresholds = &mind.code().emotions[which.0].thresholds;
        let beliefs = mind.ask(|query| {
            query.vars.extend_from_slice(which.1.args());
            thresholds.iter().map(|threshold| query.resolve(&threshold.belief, 0)).collect::<Fallible<_>>()
        })?;
        let (since, feelings) = (mind.now(), mind.agent.feelings_mut());
        let feeling = Feeling { since, beliefs: Some(beliefs), crossing: None, ..feelings.all[which.0].clone() };
        feelings.about.insert(which.clone(), feeling);
    }
    Ok(mind.agent.feelings_mut().get_mut(which).expect("it has just been made"))
}

/// `.feel`
pub fn feel(mind: &mut Mind<impl Above>, name: &Term, change: &Term) -> Fallible {
    let emotions = &mind.code().emotions;
    let is_it = |it: &Emotion| name.name() == Some(&it.name) && (it.arity == 0 || it.arity == name.args().len());
    let at = emotions.iter().position(is_it).ok_or_else(|| wrong("one of the program's emotions", name))?;
    let change =
        number(change).and_then(|value| if value.is_nan() { Err(wrong("a number", change)) } else { Ok(value) })?;
    let which = (at, if emotions[at].arity == 0 { Term::Nil } else { name.annotated(Term::Nil) });
    if !which.1.is_settled() {
        return Err(wrong("an emotion whose arguments have values", name));
    }
    let (now, is_new) = (mind.now(), mind.agent.feelings().get(&which).is_none());
    let feeling = feeling_for(mind, &which)?;
    let was_drifting = feeling.is_drifting(now);
    feeling.jump(now, feeling.level(now) + change);
    if was_drifting {
        mind.out.holds_until = 0;
    }
    if is_new {
        let mut reads = mind.agent.feelings().reads.clone();
        mind.without_pausing(|mind| choose_rate(mind, &which, &mut reads));
        watch(mind, reads);
    }
    mind.touch_belief(EMOTION, &Term::Nil);
    mind.emit(Effect::Emotion(which.clone()));
    cross(mind, &which);
    Ok(())
}

/// Brings each threshold's belief up to date.
pub fn cross_thresholds(mind: &mut Mind<impl Above>) {
    let (emotions, now) = (&mind.code().emotions, mind.now());
    (0..emotions.len()).filter(|at| emotions[*at].arity == 0).for_each(|at| cross(mind, &(at, Term::Nil)));
    if !mind.agent.feelings().about.is_empty() {
        let is_due = |feeling: &mut Feeling| feeling.next_crossing().is_some_and(|time| time <= now);
        let is_behind = |feeling: &Feeling| feeling.since == now;
        let about = mind.agent.feelings_mut().about.iter_mut();
        let due = about.filter_map(|(which, feeling)| (is_due(feeling) || is_behind(feeling)).then(|| which.clone()));
        due.collect::<Vec<_>>().iter().for_each(|which| cross(mind, which));
    }
}

/// Also forgets a level with arguments that has come to rest.
fn cross(mind: &mut Mind<impl Above>, which: &Which) {
    let (emotion, now) = (&mind.code().emotions[which.0], mind.now());
    let Some(feeling) = mind.agent.feelings().get(which) else { return };
    let (level, is_over) = (feeling.level(now), emotion.arity > 0 && feeling.is_at_rest(now));
    for number in 0..emotion.thresholds.len() {
        let Some(feeling) = mind.agent.feelings_mut().get_mut(which) else { return };
        let holds = feeling.thresholds[number].holds_at(level) && !is_over;
        if std::mem::replace(&mut feeling.thresholds[number].holds, holds) != holds {
            feeling.crossing = None;
            let belief = &feeling.belief(emotion, number).clone();
            mind.emit(Effect::Emotion(which.clone()));
            mind.note(Note::Threshold { emotion: &emotion.name, level, belief, holds });
            believe::perceive(mind, belief, holds, &SELF);
        }
    }
    if is_over {
        mind.agent.feelings_mut().about.remove(which);
        mind.touch(EMOTION);
        mind.emit(Effect::Emotion(which.clone()));
    }
}

/// Gives each emotion the first of its rates that applies.
pub fn choose_rates(mind: &mut Mind<impl Above>) {
    let mut reads = Reads::default();
    for (at, emotion) in mind.code().emotions.iter().enumerate() {
        match emotion.arity {
            0 => choose_rate(mind, &(at, Term::Nil), &mut reads),
            _ => values_of(mind, at, &mut reads)
                .into_iter()
                .for_each(|about| choose_rate(mind, &(at, about), &mut reads)),
        }
        if mind.has_paused() {
            return;
        }
    }
    watch(mind, reads);
}

fn watch(mind: &mut Mind<impl Above>, reads: Reads) {
    if !reads.is_empty() || mind.agent.more.is_some() {
        mind.agent.interest.extend(&reads);
        mind.agent.feelings_mut().reads = reads;
    }
}

/// Asks with a rate's condition, whose first slots have these values. One that cannot be evaluated is reported.
fn ask_rate<U: Above, T: Default>(
    mind: &mut Mind<U>,
    (condition, values): (&Condition, &[Term]),
    reads: &mut Reads,
    ask: impl FnOnce(&mut Query<Agent<U>>) -> Fallible<T>,
) -> T {
    let answer = mind.try_query(Task::Rates, |query| {
        query.vars.extend_from_slice(values);
        query.allocate((condition.term.variable_count() as usize).saturating_sub(values.len()));
        let (answer, read) = query.noting_reads(ask);
        reads.extend(&read);
        answer
    });
    if let Some(fault) = answer.as_ref().err().filter(|fault| !fault.is_pause()) {
        failure::report_at(mind, mind.code(), condition.span, fault);
    }
    answer.unwrap_or_default()
}

/// The values that have a level, and those that the condition of a rate names.
fn values_of(mind: &mut Mind<impl Above>, at: usize, reads: &mut Reads) -> BTreeSet<Term> {
    let emotion = &mind.code().emotions[at];
    let known = mind.agent.feelings().about.keys().filter(|which| which.0 == at);
    let mut values: BTreeSet<Term> = known.map(|(_, about)| about.clone()).collect();
    let open: Vec<Term> = (0..emotion.arity as u32).map(Term::Var).collect();
    let pattern = Term::literal(emotion.name.clone(), &mut open.clone(), Term::Nil);
    for condition in emotion.rates.iter().filter_map(|(_, condition)| condition.as_ref()) {
        // A condition that needs the values, such as a comparison, names none.
        let named = ask_rate(mind, (condition, &open), reads, |query| {
            let earlier = query.out.passed_over.take();
            let named = query.collect(&pattern, &condition.term, 0);
            query.out.passed_over = earlier;
            named.or_else(|fault| if fault.blame == Blame::Mistake { Ok(Vec::new()) } else { Err(fault) })
        });
        values.extend(named.into_iter().filter(Term::is_settled));
    }
    values
}

fn choose_rate(mind: &mut Mind<impl Above>, which: &Which, reads: &mut Reads) {
    let (emotion, now) = (&mind.code().emotions[which.0], mind.now());
    let applies = emotion.rates.iter().position(|(_, condition)| {
        let Some(condition) = condition else { return true };
        ask_rate(mind, (condition, which.1.args()), reads, |query| query.holds(&condition.term, 0)) || mind.has_paused()
    });
    if mind.has_paused() {
        return;
    }
    let pattern = &mind.agent.feelings().all[which.0];
    let rate = pattern.rates[applies.unwrap_or(emotion.rates.len())];
    let halflife = emotion.halflife.filter(|_| applies.is_none() && rate == 0.0);
    let moves = rate > 0.0 && pattern.rest < 1.0 || rate < 0.0 && pattern.rest > 0.0;
    if !moves && mind.agent.feelings().get(which).is_none() {
        return;
    }
    match feeling_for(mind, which).map(|feeling| feeling.bend(now, rate, halflife)) {
        Ok(false) => {}
        Ok(true) => {
            mind.touch(EMOTION);
            mind.emit(Effect::Emotion(which.clone()));
            cross(mind, which);
        }
        Err(fault) => failure::report_at(mind, mind.code(), emotion.span, &fault),
    }
}
