//! Which waiting behaviors are jobs of a round, where they lead, and which tools they would use.

use std::cmp::Reverse;

use mind_lang::Term;
use mind_lang::ir::{Step, Way};

use crate::behaviors::Above;
use crate::behaviors::objects::inventory::{self, Scope};
use crate::body::{Claim, switches};
use crate::effect::StackId;
use crate::fault::Fallible;
use crate::frame::ActionKind;
use crate::intentions::{Agent, Mind, schedule};
use crate::query::Query;
use crate::shared::Channels;

/// So many of the oldest jobs are looked at.
const MOST_JOBS: usize = 64;
/// So many objects that would meet a need are compared.
const MOST_CANDIDATES: usize = 8;

pub(super) struct Job {
    pub stack: StackId,
    pub ticket: u64,
    /// Where it begins, and where it ends.
    pub places: [Term; 2],
}

/// The jobs that wait for these channels, oldest first, and the priority that they wait with. They do not overtake one that
/// is no job.
pub(super) fn waiting(mind: &mut Mind<impl Above>, channels: Channels, except: Option<StackId>) -> (Vec<Job>, i32) {
    let waits = |claim: &&Claim| {
        let is_free = !mind.agent.stacks[claim.root].intention.suspended
            && switches::suspender_of(mind, claim.root).is_none_or(|suspender| Some(suspender) == except);
        claim.wanted && !claim.held && claim.channels & channels != 0 && Some(claim.root) != except && is_free
    };
    let line =
        mind.agent.claims().iter().filter(waits).map(|it| (schedule::priority(mind, it.root), it.ticket, it.stack));
    let mut line: Vec<(i32, u64, StackId)> = line.collect();
    line.sort_by_key(|(priority, ticket, _)| (Reverse(*priority), *ticket));
    let (highest, mut jobs) = (line.first().map_or(0, |first| first.0), Vec::new());
    for (priority, ticket, stack) in line.into_iter().take(MOST_JOBS) {
        let is_level = i64::from(priority) + i64::from(mind.written(stack).slack) >= i64::from(highest)
            && mind.claim(stack).channels == channels;
        match is_level.then(|| places(mind, stack)).flatten() {
            Some(places) => jobs.push(Job { stack, ticket, places }),
            None if priority == highest => break,
            None => {}
        }
    }
    (jobs, highest)
}

/// A job has yet to begin, will end, and has a lasting action or a subgoal with a first argument that is known by now.
fn places(mind: &mut Mind<impl Above>, id: StackId) -> Option<[Term; 2]> {
    let (running, written, base) = (mind.agent.running(id), mind.written(id), mind.agent.stacks[id].base());
    let is_fresh = running.phase.is_none() && running.ending.is_none() && running.company.is_none();
    let is_done =
        |(step, _): &(Step, _)| matches!(step, Step::Call(call) if call.name().is_some_and(|name| name.is(".done")));
    let ends = written.until.is_some() || written.0.steps.iter().any(is_done);
    (is_fresh && ends && mind.agent.behaviors_above(id).nth(1).is_none()).then_some(())?;
    let body = &mind.shared.bodies[mind.agent.body? as usize];
    let leads_somewhere = |step: &Step| match step {
        Step::Act(action) => body.action(action).is_some_and(|(kind, _)| kind == ActionKind::Fixed),
        step => matches!(step, Step::Achieve(_)),
    };
    let starts = || written.rules.iter().map(|rule| rule.body).chain(written.blocks.iter().map(|block| block.body));
    written.rules.iter().find_map(|rule| {
        let end = starts().filter(|start| *start > rule.body).min().map_or(written.0.steps.len(), |end| end as usize);
        let steps =
            written.0.steps[rule.body as usize..end].iter().map(|(step, _)| step).filter(|step| leads_somewhere(step));
        let mut steps = steps.filter_map(|step| Some((step.term()?.key()?, step.term()?.args().first()?))).peekable();
        let (key, first) = *steps.peek()?;
        let last = steps.rev().find(|(own, _)| *own == key)?.1;
        mind.query(id, |query| {
            query.trial(|query| {
                if !query.resolve(first, base).ok()?.is_ground() {
                    query.first(&rule.condition.term, base).ok()?;
                }
                let mut place = |term| query.resolve(term, base).ok().filter(|it| it.is_ground() && it.is_literal());
                let entry = place(first)?;
                Some([entry.clone(), place(last).unwrap_or(entry)])
            })
        })
    })
}

/// For each need of the set that a job is likely to use: the objects that would do.
pub(super) fn tools(mind: &mut Mind<impl Above>, id: StackId) -> Vec<Vec<Term>> {
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    let of_set =
        |query: &mut Query<Agent<_>>, set: &[mind_lang::ir::Need]| -> Fallible<(usize, usize, Vec<Vec<Term>>)> {
            let (mut tools, mut to_fetch) = (Vec::new(), 0);
            for (need, object) in
                set.iter().zip(inventory::meet(query, set, base)?).filter(|(need, _)| need.way != Way::Seen)
            {
                to_fetch += usize::from(object.is_none());
                tools.push(object.map_or_else(
                    || inventory::candidates(query, need, base, Scope::Remembered, &[]),
                    |it| Ok(vec![it]),
                )?);
            }
            tools.iter_mut().for_each(|objects| objects.truncate(MOST_CANDIDATES));
            Ok((tools.iter().filter(|objects| objects.is_empty()).count().min(1), to_fetch.min(1), tools))
        };
    let sets =
        written.needs.iter().filter_map(|set| mind.query(id, |query| query.trial(|query| of_set(query, set))).ok());
    sets.min_by_key(|(lacks, fetches, _)| (*lacks, *fetches)).map(|(.., tools)| tools).unwrap_or_default()
}

/// Where an object lies, or if it is carried, was taken from.
pub(super) fn home(mind: &mut Mind<impl Above>, object: &Term, is_carried: bool) -> Option<Term> {
    let asked = Term::structure(if is_carried { "taken_from" } else { "place" }, [object.clone(), Term::Var(0)]);
    let believed =
        mind.ask(|query| (query.allocate(1), query.collect(&Term::Var(0), &asked, 0)).1).ok()?.into_iter().next();
    let mut remembered = mind.agent.objects().into_iter().flat_map(|memory| memory.recall("place", mind.now()));
    let place = believed.or_else(|| remembered.find(|row| row[0] == *object && !is_carried).map(|row| row[1].clone()));
    place.filter(Term::is_ground).or_else(|| (!is_carried).then(|| object.clone()))
}
