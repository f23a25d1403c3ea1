//! Puts waiting behaviors in the order that walks least, and has tools fetched and put back where the agent passes them.
//!
//! A round is planned anew whenever the body is free, and holds for the way to one job. So nothing that is under way is ever
//! given up for it.

mod jobs;
mod planning;
mod route;
mod survey;

use mind_lang::Term;
use serde::{Deserialize, Serialize};

use super::objects::reserving::{self, Lacking};
use super::objects::{distances, inventory, needs};
use super::work::{self, Progress, Slot};
use super::{Above, Running};
use crate::audit::{Audit, Sound};
use crate::beliefs::DISTANCE;
use crate::body::{Claim, Turn};
use crate::effect::StackId;
use crate::fault::Fallible;
use crate::intentions::{Agent, Mind, conditions};
use crate::shift::Shift;
use planning::Planned;
use survey::Survey;

/// A job goes next once so many that came after it have gone before it.
const MOST_OVERTAKERS: u32 = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Round {
    survey: Survey,
    /// The job that has its turn, and what is left to do on the way to it.
    next: Option<StackId>,
    stops: Vec<Stop>,
    /// The tools that are left after the last job, in the order in which they go back.
    returns: Vec<Term>,
    /// Each job that waits, the latest that there was when it was first planned for, and how often a later one has gone first.
    jobs: Vec<(StackId, u64, u32)>,
}

#[derive(Clone, Serialize, Deserialize)]
enum Stop {
    Fetch(Term),
    PutBack(Term),
}

impl Round {
    pub(super) fn shift(&mut self, shift: Shift) {
        self.survey.shift(shift);
    }

    pub(super) fn audit(&self, audit: &mut Audit) -> Sound {
        audit.whole(self.stops.iter().map(|(Stop::Fetch(it) | Stop::PutBack(it))| it).chain(&self.returns))?;
        self.survey.audit(audit)
    }
}

fn round(agent: &Agent<impl Above>) -> Option<&Round> {
    agent.upper()?.behaviors().round.as_deref()
}

fn knows_distances(mind: &Mind<impl Above>) -> bool {
    !mind.shared.settings.plain_hrp && (distances::body_tells(mind, 2) || mind.agent.beliefs.table(DISTANCE).is_some())
}

fn is_awaited(mind: &mut Mind<impl Above>, object: &Term) -> bool {
    mind.out.holds_until = 0;
    mind.shared.registry.is_awaited(object)
}

/// The body is free for a behavior.
#[inline]
pub fn give_turn(mind: &mut Mind<impl Above>, id: StackId) -> Turn {
    let is_first_turn = |running: &Running| running.phase.is_none() && running.ending.is_none();
    let may_be_job = match round(mind.agent) {
        Some(round) => round.next != Some(id),
        None => mind.agent.claims().len() > 1,
    };
    if may_be_job && is_first_turn(mind.agent.running(id)) && knows_distances(mind) {
        choose(mind, id)
    } else {
        Turn::Its
    }
}

#[inline(never)]
fn choose(mind: &mut Mind<impl Above>, id: StackId) -> Turn {
    let earlier = mind.agent.behaviors_mut().round.take();
    let (is_under_way, mut round) = (earlier.is_some(), earlier.unwrap_or_default());
    let (mut turn, channels) = (Turn::Later, mind.claim(id).channels);
    if !round.survey.is_open(mind, id) {
        let (jobs, priority) = jobs::waiting(mind, channels, None);
        if jobs.len() < 2 - usize::from(is_under_way) || jobs.iter().all(|job| job.stack != id) {
            mind.agent.behaviors_mut().round = is_under_way.then_some(round);
            return Turn::Its;
        }
        let latest = jobs.iter().map(|job| job.ticket).max().unwrap_or_default();
        let known = |job: &jobs::Job| round.jobs.iter().find(|(own, ..)| *own == job.stack).copied();
        round.jobs = jobs.iter().map(|job| known(job).unwrap_or((job.stack, latest, 0))).collect();
        let overdue = round.jobs.iter().find(|(.., overtakers)| *overtakers >= MOST_OVERTAKERS).map(|(job, ..)| *job);
        turn = match planning::plan(mind, id, &mut round, jobs, overdue) {
            Planned::Later => Turn::Later,
            Planned::Nothing => set_out(mind, &mut round, id, id, priority, true),
            Planned::Next(next) => set_out(mind, &mut round, id, next, priority, false),
        };
    }
    mind.agent.behaviors_mut().round = Some(round);
    turn
}

/// Gives the turn that was due to one job to the next of the round.
fn set_out(
    mind: &mut Mind<impl Above>,
    round: &mut Round,
    due: StackId,
    next: StackId,
    priority: i32,
    is_unplanned: bool,
) -> Turn {
    let ticket = mind.claim(next).ticket;
    for (job, latest, overtakers) in &mut round.jobs {
        *overtakers = overtakers.saturating_add(u32::from(ticket > *latest));
        mind.claim(*job).chained = (*job == next).then_some(priority);
    }
    if is_unplanned {
        (round.stops, round.jobs) = Default::default();
    }
    round.next = Some(next);
    round.survey.move_on(mind.now());
    if next == due { Turn::Its } else { Turn::Another }
}

/// The body's answer to a query. Says whether that was the round's.
pub fn take_answer(mind: &mut Mind<impl Above>, id: StackId, number: u64, answers: &[Term]) -> bool {
    let round = mind.agent.more.as_mut().and_then(|more| more.upper.behaviors_mut().round.as_mut());
    let is_own = round.is_some_and(|round| round.survey.take_answer(number, answers));
    is_own.then(|| conditions::make_stale(mind, id)).is_some()
}

/// Whether the round sees to a waiting behavior's tools.
pub(super) fn has_job(agent: &Agent<impl Above>, id: StackId) -> bool {
    round(agent).is_some_and(|round| round.jobs.iter().any(|(job, ..)| *job == id))
}

/// Whether a job that needs nothing itself has yet to call somewhere on the way, or to finish doing so.
#[inline]
pub(super) fn has_stops(mind: &Mind<impl Above>, id: StackId) -> bool {
    let is_calling = || mind.agent.running(id).main.as_ref().is_some_and(|main| main.job.is_some());
    round(mind.agent).is_some_and(|round| round.next == Some(id) && (!round.stops.is_empty() || is_calling()))
}

/// One step on the way to a job, if any is left.
#[inline]
pub(super) fn call_on_the_way(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<Option<Progress>> {
    while let Some(stop) =
        round(mind.agent).filter(|round| round.next == Some(id)).and_then(|round| round.stops.first().cloned())
    {
        let (Stop::Fetch(object) | Stop::PutBack(object)) = &stop;
        let is_carried = mind.ask(|query| inventory::says(query, "carrying", object))?;
        let is_free = match stop {
            Stop::Fetch(_) if !is_carried => reserve(mind, id)?,
            _ => Some(false),
        };
        let Some(is_free) = is_free else { return Ok(Some(Progress::Waiting)) };
        mind.agent.behaviors_mut().round.iter_mut().for_each(|round| _ = round.stops.remove(0));
        match stop {
            Stop::Fetch(object) if is_free => return needs::post_fetch(mind, id, object, None).map(Some),
            Stop::PutBack(object) if is_carried => return put_back(mind, id, object).map(Some),
            _ => {}
        }
    }
    Ok(None)
}

fn put_back(mind: &mut Mind<impl Above>, id: StackId, object: Term) -> Fallible<Progress> {
    work::post_job(mind, id, Slot::Main, Term::structure("put_back", [object]))
}

/// Reserves all that is still to be fetched on the way, or none of it. `None` until the world has answered.
fn reserve(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<Option<bool>> {
    let fetched = |stop: &Stop| if let Stop::Fetch(object) = stop { Some(object.clone()) } else { None };
    let objects: Vec<Term> = round(mind.agent).into_iter().flat_map(|round| &round.stops).filter_map(fetched).collect();
    if reserving::holds(mind, id, &objects[0]) {
        return Ok(Some(true));
    }
    let lacking = Lacking::all_of(mind, id, &objects)?;
    if reserving::refused_need(mind, id, &lacking).is_some() {
        mind.agent
            .behaviors_mut()
            .round
            .iter_mut()
            .for_each(|round| round.stops.retain(|stop| fetched(stop).is_none_or(|it| it == objects[0])));
        reserving::release(mind, id);
        return Ok(Some(false));
    }
    Ok(reserving::reserve(mind, id, lacking, &[])?.map(|_| true))
}

/// Before a job searches or waits for an object, it puts back one that it carries for later, if another agent waits for that.
pub(super) fn give_way(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<Option<Progress>> {
    if round(mind.agent).is_none_or(|round| round.next != Some(id)) {
        return Ok(None);
    }
    let classes = needs::classes_needed(mind, id);
    let jobs = mind.agent.claims().iter().map(|claim| claim.stack).filter(|job| has_job(mind.agent, *job));
    for (_, object) in jobs.flat_map(|job| mind.agent.running(job).taken.iter().cloned()).collect::<Vec<_>>() {
        let is_spare = mind.ask(|query| inventory::says(query, "carrying", &object))?
            && !mind.ask(|query| inventory::serves(query, &object, &classes))?;
        let is_tried = work::work_in(mind, id, Slot::Main).handled.contains(&object);
        if is_spare && !is_tried && is_awaited(mind, &object) {
            work::work_in(mind, id, Slot::Main).handled.push(object.clone());
            return put_back(mind, id, object).map(Some);
        }
    }
    Ok(None)
}

/// The job that takes over what a behavior has fetched, to put it back when the round comes by.
pub(super) fn heir(mind: &mut Mind<impl Above>, id: StackId, object: &Term) -> Option<StackId> {
    let Claim { root, channels, .. } = *mind.claim(id);
    let is_on_top = mind.agent.claims().len() > 1 && mind.agent.behaviors_above(id).nth(1).is_none();
    (is_on_top && knows_distances(mind) && !is_awaited(mind, object)).then_some(())?;
    jobs::home(mind, object, true)?;
    let heir = jobs::waiting(mind, channels, Some(root)).0.first()?.stack;
    mind.agent.behaviors_mut().round.get_or_insert_default();
    Some(heir)
}

/// The place of an object among those that go back after the last job.
pub(super) fn rank_of_return(agent: &Agent<impl Above>, object: &Term) -> usize {
    round(agent).and_then(|round| round.returns.iter().position(|other| other == object)).unwrap_or(usize::MAX)
}

/// A behavior has left. The round is over if no other waits for its first turn.
#[inline]
pub(super) fn close_round(mind: &mut Mind<impl Above>) {
    if let Some(round) = round(mind.agent) {
        let is_due = |claim: &Claim| mind.agent.running(claim.stack).phase.is_none() || round.next == Some(claim.stack);
        if !mind.agent.claims().iter().any(is_due) {
            mind.agent.behaviors_mut().round = None;
        }
    }
}
