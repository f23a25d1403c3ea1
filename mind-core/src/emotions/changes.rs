//! What changes an agent's emotions: steps, time, the conditions of rates, and a new version of its program.

use mind_lang::Term;

use super::Above;
use super::feeling::{Feeling, Mood, within_range};
use crate::beliefs::{EMOTION, Reads, SELF};
use crate::effect::Effect;
use crate::fault::{Fallible, number, wrong};
use crate::intentions::{Mind, Note, Task, believe, failure};

/// Takes the emotions of a new version of the program. Levels carry over by name, and thresholds by belief.
pub fn carry_feelings_over(mind: &mut Mind<impl Above>, before: &[Mood], fresh: Vec<Feeling>) {
    if !fresh.is_empty() || mind.agent.more.is_some() {
        mind.agent.feelings_mut().all = fresh;
    }
    let mut held: Vec<&Term> = before.iter().flat_map(|mood| &mood.beliefs).collect();
    for (at, emotion) in mind.code().emotions.iter().enumerate() {
        let feeling = &mut mind.agent.feelings_mut().all[at];
        if let Some(same) = before.iter().find(|mood| mood.name == emotion.name) {
            feeling.level = same.level;
        }
        for (written, own) in emotion.thresholds.iter().zip(&mut feeling.thresholds) {
            own.holds = held.extract_if(.., |belief| **belief == written.belief).count() > 0;
        }
        mind.emit(Effect::Emotion(at));
    }
    held.into_iter().for_each(|belief| believe::perceive(mind, belief, false, &SELF));
    cross_thresholds(mind);
    choose_rates(mind);
}

/// `.feel`
pub fn feel(mind: &mut Mind<impl Above>, name: &Term, change: &Term) -> Fallible {
    let found = mind.code().emotions.iter().position(|emotion| name.name() == Some(&emotion.name));
    let at = found.ok_or_else(|| wrong("one of the program's emotions", name))?;
    let change =
        number(change).and_then(|value| if value.is_nan() { Err(wrong("a number", change)) } else { Ok(value) })?;
    let now = mind.now();
    let feeling = &mut mind.agent.feelings_mut().all[at];
    (feeling.level, feeling.since) = (within_range(feeling.level(now) + change), now);
    feeling.crossing = None;
    mind.touch_belief(EMOTION, &Term::Nil);
    mind.emit(Effect::Emotion(at));
    cross_thresholds(mind);
    Ok(())
}

/// Brings each threshold's belief up to date.
pub fn cross_thresholds(mind: &mut Mind<impl Above>) {
    for (at, emotion) in mind.code().emotions.iter().enumerate() {
        let level = mind.agent.feelings()[at].level(mind.now());
        for (which, written) in emotion.thresholds.iter().enumerate() {
            let threshold = &mut mind.agent.feelings_mut().all[at].thresholds[which];
            let holds = threshold.holds_at(level);
            if std::mem::replace(&mut threshold.holds, holds) != holds {
                mind.agent.feelings_mut().all[at].crossing = None;
                mind.emit(Effect::Emotion(at));
                mind.note(Note::Threshold { emotion: &emotion.name, level, belief: &written.belief, holds });
                believe::perceive(mind, &written.belief, holds, &SELF);
            }
        }
    }
}

/// Gives each emotion the first of its rates that applies.
pub fn choose_rates(mind: &mut Mind<impl Above>) {
    let (now, mut reads) = (mind.now(), Reads::default());
    for (at, emotion) in mind.code().emotions.iter().enumerate() {
        let applies = emotion.rates.iter().position(|(_, condition)| {
            let Some(condition) = condition else { return true };
            let holds = mind.try_query(Task::Rates, |query| {
                query.allocate(condition.term.variable_count() as usize);
                let (holds, read) = query.noting_reads(|query| query.holds(&condition.term, 0));
                reads.extend(&read);
                holds
            });
            mind.has_paused()
                || holds
                    .inspect_err(|fault| failure::report_at(mind, mind.code(), condition.span, fault))
                    .unwrap_or(false)
        });
        if mind.has_paused() {
            return;
        }
        let feeling = &mut mind.agent.feelings_mut().all[at];
        let rate = feeling.rates[applies.unwrap_or(emotion.rates.len())];
        if rate != feeling.rate {
            (feeling.level, feeling.since, feeling.rate) = (feeling.level(now), now, rate);
            feeling.crossing = None;
            mind.touch(EMOTION);
            mind.emit(Effect::Emotion(at));
        }
    }
    if !reads.is_empty() || mind.agent.more.is_some() {
        mind.agent.interest.extend(&reads);
        mind.agent.feelings_mut().reads = reads;
    }
}
