//! Finds a way, checks what is left of one, and looks for another from the innermost goal outward.

use mind_lang::Term;
use mind_lang::ir::{Lookahead, Step, Trigger};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::choosing::Candidates;
use super::search::{Aim, Found, Search, Start, Verdict};
use super::way::{Choice, Kind, Opening, Recovery, Way, share_of};
use super::{Above, find, follow, forget, tidy_up, ways, ways_mut, with_way};
use crate::beliefs::EVERYTHING;
use crate::effect::StackId;
use crate::fault::{Failure, Fallible, event_text};
use crate::intentions::{Cause, Complaint, Mind, Note, State, Then, failure, loops, schedule, unwind};
use crate::shared::PlanRef;

/// A search that has not ended after this many steps lets everything else go first.
const SLICE: u64 = 1_000;
/// The trace and the timeline name so many actions of a way.
const MOST_TOLD: usize = 64;

/// The searches that it takes to settle a way.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(super) search: Search,
    stage: Stage,
    pub steps: u64,
    /// Why the way did not go through.
    cause: Option<String>,
    has_yielded: bool,
    /// The step that is under way is imagined anew, as it waits for the body.
    is_at_step: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stage {
    /// For the plan of this rank, which has yet to be pushed.
    First(u32),
    /// Whether the choices that are left still go through.
    Check,
    /// For other choices in the steps that are left.
    Rest,
    /// For another way for the goal of the frame at this depth.
    Goal(usize),
}

/// See [`crate::intentions::Above::look_ahead`].
pub fn look_ahead(
    mind: &mut Mind<impl Above>,
    id: StackId,
    goal: &Term,
    (reference, number): (&PlanRef, usize),
) -> Fallible<Result<(), String>> {
    let (plan, depth) = (reference.open(mind.shared), mind.agent.stacks[id].frames.len());
    let earlier = find(mind.agent, id).and_then(|at| Some((at, ways(mind.agent)[at].opening.clone()?)));
    let at = match earlier {
        Some((_, opening)) if opening.number > number => return Ok(Err("it has no way".to_owned())),
        Some((at, opening)) if opening.number == number && opening.verdict.is_some() => at,
        earlier => {
            earlier.into_iter().for_each(|(at, _)| forget(mind, at));
            let rank = Candidates::of(mind, plan.trigger, goal).rank_of(reference).unwrap_or(u32::MAX);
            let (opening, seed) = (Some(Opening { number, verdict: None }), mind.out.random.0.next_u64());
            let is_cheapest = plan.lookahead == Some(Lookahead::Cheapest);
            ways_mut(mind).push(Way { stack: id, depth, reach: depth, opening, is_cheapest, seed, ..Way::default() });
            let (at, stack) = (ways(mind.agent).len() - 1, &mut mind.agent.stacks[id]);
            stack.has_way = true;
            let state = std::mem::replace(&mut stack.state, State::Posting(plan.trigger, goal.clone()));
            begin(mind, at, Stage::First(rank));
            mind.agent.stacks[id].state = state;
            at
        }
    };
    let way = &ways(mind.agent)[at];
    let first = way.choices.first().cloned();
    let why = match way.opening.as_ref().and_then(|opening| opening.verdict.clone()) {
        None => return Err(Failure::pause()),
        Some(Ok(()))
            if first.is_some_and(|first| follow::bind_plan(mind, id, (plan.trigger, goal), &first).is_some()) =>
        {
            ways_mut(mind)[at].take();
            return Ok(Ok(()));
        }
        Some(verdict) => verdict.err().unwrap_or_default(),
    };
    forget(mind, at);
    Ok(Err(why))
}

/// Checks a way before its stack takes another step.
pub(super) fn check(mind: &mut Mind<impl Above>, at: usize) {
    begin(mind, at, Stage::Check);
}

fn begin(mind: &mut Mind<impl Above>, at: usize, stage: Stage) {
    with_way(mind, at, |mind, way| {
        let is_at_step = follow::waits_for_body(mind, way);
        way.is_trusting = way.is_under_way && !is_at_step;
        let search = search_for(mind, way, (stage, is_at_step), false);
        way.job = Some(Box::new(Job { search, stage, steps: 0, cause: None, has_yielded: false, is_at_step }));
        mind.agent.stacks[way.stack].is_searching = !way.is_under_way;
    });
    mind.agent.interest.insert(EVERYTHING);
    go_on(mind, at);
}

/// Checks the ways whose beliefs have changed in mid-step, and gives a search a turn. Says whether there was any of that.
#[inline]
pub fn work(mind: &mut Mind<impl Above>) -> bool {
    !ways(mind.agent).is_empty() && !mind.has_paused() && work_on_ways(mind)
}

fn work_on_ways(mind: &mut Mind<impl Above>) -> bool {
    tidy_up(mind);
    for at in 0..ways(mind.agent).len() {
        let (way, stack) = (&ways(mind.agent)[at], &mind.agent.stacks[ways(mind.agent)[at].stack]);
        let (id, is_own) = (stack.id, find(mind.agent, stack.id) == Some(at) && way.job.is_none());
        if is_own && stack.is_searching {
            // Its search was in no save.
            mind.agent.stacks[id].is_searching = false;
            schedule::schedule(mind, id);
            return true;
        }
        let lasts = matches!(stack.state, State::Acting(_) | State::Waiting(_) | State::Behaving);
        let is_known = way.under_way().is_some_and(|choice| matches!(choice.kind, Kind::Deed { .. }));
        let is_news = match way.under_way().filter(|_| follow::waits_for_body(mind, way)) {
            Some(choice) => way.is_trusting || way.is_disturbed && way.drift.wrapping_add(choice.share()) != 0,
            None => way.is_disturbed && way.drift != 0,
        };
        if is_own && is_news && lasts && is_known && stack.frames.len() == way.reach {
            check(mind, at);
            return true;
        }
    }
    let jobs = ways(mind.agent).iter().enumerate().filter_map(|(at, way)| Some((way.job.as_ref()?.steps, at)));
    jobs.min().map(|(_, at)| go_on(mind, at)).is_some()
}

fn search_for(
    mind: &mut Mind<impl Above>,
    way: &mut Way,
    (stage, is_at_step): (Stage, bool),
    is_hopeful: bool,
) -> Search {
    (way.drift, way.is_disturbed) = (0, false);
    let back = usize::from(is_at_step && matches!(stage, Stage::Check | Stage::Rest));
    let mut aim = Aim {
        is_cheapest: way.is_cheapest,
        is_hopeful,
        seed: way.seed.wrapping_add(way.taken).wrapping_sub(back as u64),
        ..Aim::default()
    };
    let stack = &mind.agent.stacks[way.stack];
    let event = match (stage, &stack.state) {
        (Stage::First(rank), State::Posting(trigger, goal) | State::Recovering(trigger, goal, _)) => {
            Some((way.depth, *trigger, goal.clone(), Some(rank)))
        }
        (Stage::Goal(depth), state) => {
            let is_in_mid_step = way.is_under_way || matches!(state, State::Posting(..));
            let steps = |level: usize| {
                let mut finished = way.past.get(level - way.depth).cloned().unwrap_or_default();
                let under_way = (level + 1 < stack.frames.len() || is_in_mid_step).then(|| finished.pop()).flatten();
                (finished, under_way)
            };
            (aim.past, aim.latest) = ((depth..stack.frames.len()).map(steps).collect(), way.latest.clone());
            aim.horizons.clone_from(&way.horizons);
            stack.frames.get(depth).map(|frame| (depth, frame.trigger, frame.goal.clone(), None))
        }
        _ => None,
    };
    if stage == Stage::Check {
        mind.out.steps += (way.choices.len() - way.next) as u64 / 4;
        (aim.guide, aim.is_hopeful) = (Some(way.choices[way.next - back..].to_vec()), true);
    }
    let start =
        event.as_ref().map_or(if back > 0 { Start::Again } else { Start::Here }, |(depth, trigger, goal, only)| {
            Start::Goal(*depth, *trigger, goal, *only)
        });
    Search::new(mind, way, start, aim)
}

/// Gives a job one slice of steps.
fn go_on(mind: &mut Mind<impl Above>, at: usize) {
    let last = mind.out.steps + SLICE;
    let ended = with_way(mind, at, |mind, way| {
        let mut job = way.job.take()?;
        loop {
            let (began, is_late) = (mind.out.steps, job.steps >= mind.limits().query_steps);
            let verdict = job.search.advance(mind, last, is_late);
            job.steps += mind.out.steps - began;
            let (stage, is_hopeful) = match (verdict, job.stage) {
                (None, _) => {
                    job.has_yielded = true;
                    way.job = Some(job);
                    return None;
                }
                (Some(Verdict::None), stage) if job.search.has_met_unknown => (stage, true),
                (Some(Verdict::None), Stage::Check) => (Stage::Rest, false),
                (Some(Verdict::None), Stage::Rest | Stage::Goal(_))
                    if let Some(depth) = next_goal(mind, way, job.stage) =>
                {
                    (Stage::Goal(depth), false)
                }
                (Some(verdict), _) => return Some((job, verdict)),
            };
            if job.cause.is_none() && job.search.attempt.has_obstacle() && !matches!(stage, Stage::First(_)) {
                job.cause = Some(job.search.attempt.text());
            }
            (job.search, job.stage, job.has_yielded) =
                (search_for(mind, way, (stage, job.is_at_step), is_hopeful), stage, false);
        }
    });
    let Some((job, verdict)) = ended else { return };
    let id = ways(mind.agent)[at].stack;
    mind.agent.stacks[id].is_searching = false;
    match verdict {
        Verdict::Found(found) => adopt(mind, at, *job, found),
        Verdict::None => {
            give_up(mind, at, format!("it has no way: {}", job.cause.unwrap_or(job.search.attempt.text())))
        }
        Verdict::TooLong => {
            let of = if job.steps >= mind.limits().query_steps { "steps" } else { "memory" };
            let message = format!("the search for a way has come to its limit of {of}, after {} steps", job.steps);
            let hint = "give the plans below it contexts that rule out more, or split it at a `.sense`".to_owned();
            mind.warn_at_step(id, Complaint { cause: Cause::Past, message: message.clone(), hint });
            give_up(mind, at, message);
        }
    }
    schedule::schedule(mind, id);
}

/// The frame whose goal is given another way next. A `-!` plan has none of its own.
fn next_goal(mind: &Mind<impl Above>, way: &Way, stage: Stage) -> Option<usize> {
    let (above, frames) =
        (if let Stage::Goal(depth) = stage { depth } else { way.reach }, &mind.agent.stacks[way.stack].frames);
    let has_goal =
        |depth: &usize| *depth == way.depth || frames.get(*depth).is_some_and(|it| it.trigger != Trigger::Failed);
    (way.depth..above).rfind(has_goal).filter(|_| way.recovery != Recovery::Imagined)
}

fn adopt(mind: &mut Mind<impl Above>, at: usize, job: Job, Found { pending, choices }: Found) {
    let (Job { stage, search, has_yielded, cause, is_at_step, .. }, way) = (job, &mut ways_mut(mind)[at]);
    let (id, under_way) = (way.stack, way.under_way().cloned());
    let first = choices.iter().find(|choice| matches!(choice.kind, Kind::Deed { .. })).and_then(Choice::action);
    if matches!(stage, Stage::Goal(_)) && first.is_some() && first == under_way.as_ref().and_then(Choice::action) {
        // The new way begins as the old one does, so it is taken up once that step is over.
        way.reads.extend(&search.reads);
        return way.is_in_doubt = true;
    }

    way.reads = search.reads;
    way.drift = way.drift.wrapping_sub(share_of(&pending));
    way.is_in_doubt = stage != Stage::Check && has_yielded && way.is_disturbed;
    way.is_under_way &= !matches!(stage, Stage::Goal(_));
    way.is_fresh = !way.is_under_way && !matches!(stage, Stage::Goal(_));
    let is_anew = is_at_step && way.is_under_way;
    let under_way = under_way.filter(|_| way.is_under_way && !is_anew);
    (way.next, way.choices) = (usize::from(under_way.is_some()), under_way.into_iter().chain(choices).collect());
    if is_anew && !way.choices.is_empty() {
        way.taken = way.taken.saturating_sub(1);
        way.take();
    }
    way.opening.iter_mut().for_each(|opening| opening.verdict = Some(Ok(())));
    way.recovery = Recovery::None;
    let mishap = way.mishap.take();
    if stage != Stage::Check && mind.out.is_heard {
        let actions: Vec<Term> = ways(mind.agent)[at].actions().take(MOST_TOLD).cloned().collect();
        mind.note(Note::Way(id, &actions, cause.as_deref()));
    }
    match (stage, mishap) {
        (Stage::Check, Some(fault)) => fail_step(mind, id, fault),
        (Stage::Goal(depth), _) => {
            // It leaves these frames for the way's sake.
            let way = Way { reach: depth, ..ways_mut(mind).remove(at) };
            let (frame, stack) = (mind.agent.stacks[id].frames[depth].clone(), &mut mind.agent.stacks[id]);
            stack.has_way = false;
            unwind::unwind(mind, id, depth, Then::Retry(frame.trigger, frame.goal));
            if let Some(stack) = mind.agent.stacks.get_mut(id) {
                stack.has_way = true;
                ways_mut(mind).push(way);
            }
        }
        _ => {}
    }
}

fn give_up(mind: &mut Mind<impl Above>, at: usize, why: String) {
    let way = &mut ways_mut(mind)[at];
    let (id, depth) = (way.stack, way.depth);
    if let Some(opening) = &mut way.opening {
        return opening.verdict = Some(Err(why));
    }
    if way.recovery == Recovery::Imagined {
        return (way.reach, way.recovery, way.is_in_doubt) =
            (way.reach.saturating_sub(1).max(depth), Recovery::Unplanned, true);
    }
    if let Some(fault) = way.mishap.take() {
        return fail_step(mind, id, fault);
    }
    let stack = &mind.agent.stacks[id];
    let posted = if let State::Posting(trigger, goal) = &stack.state { Some((*trigger, goal)) } else { None };
    let event = stack.frames.get(depth).map(|frame| (frame.trigger, &frame.goal)).or(posted);
    let goal = event.map(|(trigger, goal)| event_text(trigger, goal)).unwrap_or_default();
    let fault = Failure::because("no_way", Term::word("no_way"), format!("{goal} cannot go on, as {why}"));
    failure::fail_from(mind, id, depth, fault);
}

/// The failure of the step that a stack was set back to stands.
fn fail_step(mind: &mut Mind<impl Above>, id: StackId, fault: crate::fault::Fault) {
    let frames = &mind.agent.stacks[id].frames;
    let (depth, top) = (frames.len(), frames.last().map(|frame| (frame.plan.open(mind.shared), frame.next)));
    if let Some((_, next)) = top.filter(|(plan, next)| !matches!(plan.steps[*next as usize].0, Step::End)) {
        loops::jump(mind, id, next + 1);
    }
    failure::fail_from(mind, id, depth, fault);
}
