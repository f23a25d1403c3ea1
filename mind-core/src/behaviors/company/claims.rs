//! A behavior's `claims`: what it asks the world for, for how long, and when it lets its tokens go.

use std::cmp::Reverse;

use mind_lang::Term;
use mind_lang::ir::{Need, Way};
use serde::{Deserialize, Serialize};

use super::{Progress, Wait, ask_world, company, joints, priority_of};
use crate::audit::{Audit, Sound};
use crate::behaviors::objects::distances::Survey;
use crate::behaviors::objects::{distances, inventory, recall};
use crate::behaviors::{Above, deadlines, running};
use crate::beliefs::{QUEUE, USING};
use crate::effect::{Effect, StackId};
use crate::fault::{Failure, Fallible, Fault, duration, over_limit, wrong};
use crate::intentions::{Agent, Cause, Complaint, Mind, Outcome, State, conditions};
use crate::query::Query;
use crate::shared::Shared;
use crate::shared::bookings::{Booking, ENOUGH, MOST_WANTS, Purpose, Request, Slot, Want};
use crate::shift::Shift;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Claims {
    pub booking: Booking,
    /// It has been granted a set.
    is_granted: bool,
    /// The tokens of that set which it has let go.
    owed: Vec<Want>,
    /// When it began to wait.
    since: Option<u64>,
    /// It has been refused since then.
    has_waited: bool,
    pub survey: Survey,
    /// For a partner in a joint behavior: the classes and things that the poster holds.
    pub lent: Vec<(Term, Term)>,
}

fn is_token(thing: &Term) -> bool {
    thing.is("token", 1)
}

impl Claims {
    pub fn is_met(&self) -> bool {
        self.is_granted && self.owed.is_empty()
    }

    pub fn has_tokens(&self) -> bool {
        self.booking.held.iter().any(|(_, slot)| is_token(&slot.thing))
    }

    pub(super) fn shift(&mut self, shift: Shift) {
        self.since.iter_mut().for_each(|time| shift.limit(time));
        self.survey.shift(shift);
        self.booking.shift(shift);
    }

    /// Each class, and what it has of that.
    pub fn in_use(&self) -> impl Iterator<Item = (&Term, &Term)> {
        let held = self.booking.held.iter().map(|(class, slot)| (class, &slot.thing));
        held.chain(self.lent.iter().map(|(class, thing)| (class, thing)))
    }

    pub(super) fn audit(&self, audit: &mut Audit) -> Sound {
        let owed = self.owed.iter().flat_map(|want| want.slots.iter().map(|slot| &slot.thing).chain([&want.class]));
        audit.whole(owed.chain(self.lent.iter().flat_map(|(class, thing)| [class, thing])))?;
        self.booking.audit(audit)
    }
}

fn claims<'m>(mind: &'m mut Mind<impl Above>, id: StackId) -> &'m mut Claims {
    &mut company(mind, id).claims
}

pub(super) fn withdraw(mind: &mut Mind<impl Above>, id: StackId) {
    if claims(mind, id).booking.ask(None) {
        mind.touch(QUEUE);
        mind.emit(Effect::Company);
    }
}

pub(super) fn let_tokens_go(mind: &mut Mind<impl Above>, id: StackId) {
    let Claims { booking, owed, .. } = claims(mind, id);
    let (before, tokens) = (owed.len(), booking.held.extract_if(.., |(_, slot)| is_token(&slot.thing)));
    owed.extend(tokens.map(|(class, slot)| Want { class, slots: vec![slot] }));
    if owed.len() > before {
        mind.touch(USING);
        mind.emit(Effect::Company);
    }
}

/// For a behavior that is about to be removed.
pub(super) fn note_use(mind: &mut Mind<impl Above>, id: StackId) {
    let running = mind.agent.running(id);
    if running.phase.is_some() && matches!(running.ending, Some(Outcome::Failed(_) | Outcome::Succeeded)) {
        let (has_failed, held) =
            (!matches!(running.ending, Some(Outcome::Succeeded)), claims(mind, id).booking.held.clone());
        let objects = held.iter().map(|(_, slot)| &slot.thing).filter(|thing| !is_token(thing));
        objects.for_each(|object| recall::note_use(mind, object, has_failed));
    }
}

/// `is_welcome` says whether it could have the body.
pub(super) fn obtain(mind: &mut Mind<impl Above>, id: StackId, is_welcome: bool) -> Fallible<Progress> {
    let written = mind.written(id);
    if written.claims.is_empty() || joints::is_guest(mind.agent, id) {
        return Ok(Progress::Met);
    }
    if !is_welcome {
        let_tokens_go(mind, id);
    }
    let own = claims(mind, id);
    if own.is_met() {
        return Ok(Progress::Met);
    }
    let keeps_its_place = own.booking.request.as_ref().is_some_and(|it| !it.slots().any(|slot| is_token(&slot.thing)));
    if !is_welcome && !keeps_its_place {
        withdraw(mind, id);
        return Ok(Progress::Later);
    }
    if own.booking.request.is_none() || mind.agent.stacks[id].stale {
        let request = request(mind, id)?;
        if request.is_some() && claims(mind, id).booking.ask(request) {
            ask_world(mind);
        }
    }
    let own = claims(mind, id);
    Ok(Progress::Waits(if own.has_waited && own.booking.request.is_some() { Wait::Queued } else { Wait::Asking }))
}

fn unavailable(class: Term) -> Fault {
    let message = format!("it cannot get what it claims: no {class} has been free in time");
    Failure::because("behavior_failed", Term::structure("unavailable", [class]), message)
}

/// The sets whose time has not run out. `None` while the body has yet to tell distances.
fn request(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<Option<Request>> {
    mind.out.holds_until = 0;
    let (written, base, now) = (mind.written(id), mind.agent.stacks[id].base(), mind.now());
    let own = claims(mind, id);
    let (since, has_waited, owed) = (*own.since.get_or_insert(now), own.has_waited, own.owed.clone());
    let refused = own.booking.request.clone();
    let tokens = [written.claims.iter().flatten().filter(|need| need.way == Way::Token).collect()];
    let sets: Vec<Vec<&Need>> =
        if owed.is_empty() { written.claims.iter().map(Vec::from_iter).collect() } else { tokens.into() };
    // A cutscene moves the start of its time, but not its place in the queue.
    let queued = refused.as_ref().map_or(since, |it| it.since);
    let mut request = Request { priority: priority_of(mind, id), since: queued, sets: Vec::new(), is_timed: true };
    let mut lacking = Term::Nil;
    for set in sets {
        if set.len() > MOST_WANTS {
            return Err(over_limit(MOST_WANTS, "claims in one set"));
        }
        let times = set.iter().filter_map(|need| need.search.as_ref());
        let times = mind
            .query(id, |query| times.map(|time| duration(&query.resolve(time, base)?)).collect::<Fallible<Vec<_>>>())?;
        let (limit, mut wants) = (times.into_iter().min(), owed.clone());
        for need in set.iter().filter(|_| owed.is_empty()) {
            let Some(want) = want(mind, id, need, set.len())? else { return Ok(None) };
            wants.push(want);
        }
        let is_taken =
            |want: &&Want| !want.slots.iter().any(|slot| mind.shared.registry.has_room(slot, &mind.agent.name));
        let taken = wants.iter().find(is_taken);
        // Others have just taken all that it had listed, and it has found more.
        let has_more =
            taken.is_none() && refused.as_ref().is_some_and(|it| it.may_be_partial() && !it.sets.contains(&wants));
        if limit.is_some_and(|limit| deadlines::is_due(mind, id, since.saturating_add(limit)))
            && has_waited
            && !has_more
        {
            lacking = taken.or(wants.first()).map_or(Term::Nil, |want| want.class.clone());
            continue;
        }
        request.is_timed &= limit.is_some();
        request.sets.push(wants);
    }
    if request.sets.is_empty() { Err(unavailable(lacking)) } else { Ok(Some(request)) }
}

fn token(query: &mut Query<Agent<impl Above>>, need: &Need, base: u32) -> Fallible<Want> {
    let written = query.resolve(&need.class, base)?;
    let [subject, count] = written.args() else { return Err(wrong("a token", &written)) };
    if !subject.is_settled() {
        return Err(wrong("a token with no variable in it", &subject.standalone()));
    }
    let (thing, capacity) = (Term::structure("token", [subject.clone()]), inventory::count_of_slots(count)?);
    Ok(Want { class: thing.clone(), slots: vec![Slot { thing, capacity }] })
}

/// What the agent holds already goes first, then what advertises most, and then the nearest. What has let it down goes last.
fn want(mind: &mut Mind<impl Above>, id: StackId, need: &Need, in_set: usize) -> Fallible<Option<Want>> {
    let base = mind.agent.stacks[id].base();
    if need.way == Way::Token {
        return mind.query(id, |query| token(query, need, base)).map(Some);
    }
    let class = mind.query(id, |query| query.resolve(&need.class, base))?;
    if !class.is_ground() {
        return Err(wrong("a class to claim", &class));
    }
    let enough = in_set + if distances::body_tells(mind, 2) { inventory::MOST_COMPARED } else { ENOUGH };
    let known = mind.track(id, |query| inventory::objects_to_claim(query, need, base, enough))?;
    let (registry, name) = (&*mind.shared.registry, mind.agent.name.clone());
    let free = known.iter().map(|(slot, _)| slot).filter(|slot| registry.has_room(slot, &name));
    let free: Vec<Term> = free.map(|slot| slot.thing.clone()).collect();
    let mut survey = std::mem::take(&mut claims(mind, id).survey);
    let places = distances::places_by_distance(mind, id, &free, &mut survey);
    claims(mind, id).survey = survey;
    let (Some(places), mut known) = (places?, known) else { return Ok(None) };
    known.sort_by_cached_key(|(slot, amount)| {
        let place = places.get(&slot.thing).copied().unwrap_or(usize::MAX);
        let letdown = mind.agent.objects().and_then(|memory| memory.letdown(&slot.thing, mind.now()));
        (!registry.is_held_by(&slot.thing, &name), letdown, Reverse(amount.clone()), place)
    });
    Ok(Some(Want { class, slots: known.into_iter().map(|(slot, _)| slot).collect() }))
}

/// The world's answer: what it is granted, or that it is in the queue.
pub fn take_answer(mind: &mut Mind<impl Above>, id: StackId, granted: Option<Vec<(Term, Slot)>>) {
    let own = claims(mind, id);
    match granted {
        Some(granted) => {
            let mut booking = Booking { held: std::mem::take(&mut own.booking.held), ..Booking::default() };
            booking.held.extend(granted);
            *own = Claims { booking, is_granted: true, ..Claims::default() };
            mind.touch(USING);
        }
        None => (own.booking.is_queued, own.has_waited) = (true, true),
    }
    mind.touch(QUEUE);
    conditions::make_stale(mind, id);
}

/// Another has one of its slots now.
pub fn lose(mind: &mut Mind<impl Above>, id: StackId) {
    let is_under_way =
        mind.agent.running(id).ending.is_none() && !matches!(mind.agent.stacks[id].state, State::Unwinding(_));
    let own = claims(mind, id);
    // Its closing phases can still name them.
    own.lent.extend(own.booking.held.drain(..).map(|(class, slot)| (class, slot.thing)));
    if is_under_way {
        super::start_again(mind, id);
    }
}

pub fn break_deadlock(mind: &mut Mind<impl Above>, id: StackId) {
    let message = "it holds what another agent waits for, who holds what this one waits for";
    let complaint = Complaint {
        cause: Cause::Past,
        message: format!("a deadlock was broken by failing this behavior: {message}"),
        hint: "claim all of it at once, as in `claims fork & knife.`, or give the inner claim a time".to_owned(),
    };
    let written = mind.written(id);
    mind.warn((written.0.code(), written.0.span), id, complaint);
    running::end_behavior(mind, id, Outcome::Failed(Failure::because("deadlock", Term::word("deadlock"), message)));
}

/// The behaviors that cannot end before this one has its claims: those above it, and those that wait for their body.
pub fn held_up_by(agent: &Agent<impl Above>, id: StackId) -> Vec<StackId> {
    let root = agent.stacks[id].root;
    let held =
        agent.claims().iter().filter(|claim| claim.root == root && claim.held).fold(0, |all, it| all | it.channels);
    let behind = agent.claims().iter().filter(|claim| claim.root != root && !claim.held && claim.channels & held != 0);
    let all = agent.behaviors_above(id).chain(behind.map(|claim| claim.stack));
    all.filter(|id| agent.running(*id).ending.is_none()).collect()
}

/// The rows of `place_in_queue(Class, N)`.
pub fn places_in_queues(agent: &Agent<impl Above>, shared: &Shared) -> Vec<Vec<Term>> {
    let (registry, mut rows) = (&shared.registry, Vec::new());
    let waits = |stack| {
        agent
            .behavior(stack)
            .and_then(|running| running.company.as_ref())
            .is_some_and(|it| it.claims.has_waited && it.claims.booking.request.is_some())
    };
    for entry in registry.entries_of(&agent.name).iter().filter(|entry| entry.purpose == Purpose::Claims) {
        let Some(waiting) = entry.waiting.as_ref().filter(|_| waits(entry.stack)) else { continue };
        let place =
            |want: &Want| vec![want.class.clone(), Term::Number(registry.place_in_queue(&waiting.turn, want) as f64)];
        rows.extend(waiting.request.sets.iter().flatten().map(place));
    }
    rows
}
