//! A behavior reserves the objects that it goes to fetch, a whole set at once, so that two do not set out for one.

use mind_lang::Term;
use mind_lang::ir::{Key, Way};
use serde::{Deserialize, Serialize};

use super::needs::acquiring;
use super::{distances, inventory};
use crate::behaviors::{Above, Running, company};
use crate::effect::{Effect, StackId};
use crate::fault::Fallible;
use crate::intentions::{Agent, Mind, conditions};
use crate::shared::bookings::{Booking, MOST_WANTS, Request, Slot, Want};
use crate::shift::Shift;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Reserved {
    pub booking: Booking,
    /// Stands for the wants that the booking is for.
    asked: Option<Key>,
    /// When it first asked.
    since: Option<u64>,
}

impl Reserved {
    pub(super) fn shift(&mut self, shift: Shift) {
        self.since.iter_mut().for_each(|time| shift.moment(time));
        self.booking.shift(shift);
    }
}

/// What a set still lacks, of which objects are known. Each has the number of its need.
pub(in crate::behaviors) struct Lacking(Vec<(usize, Want)>);

impl Lacking {
    /// Some objects for another behavior.
    pub fn any_of(mind: &mut Mind<impl Above>, id: StackId, objects: &[Term]) -> Fallible<Lacking> {
        let slots =
            mind.query(id, |query| objects.iter().map(|it| inventory::slot_of(query, it)).collect::<Fallible<_>>())?;
        Ok(Lacking(vec![(usize::MAX, Want { class: Term::Nil, slots })]))
    }

    /// Each of some objects.
    pub fn all_of(mind: &mut Mind<impl Above>, id: StackId, objects: &[Term]) -> Fallible<Lacking> {
        let each = objects.chunks(1).map(|object| Lacking::any_of(mind, id, object).map(|lacking| lacking.0));
        Ok(Lacking(each.collect::<Fallible<Vec<_>>>()?.into_iter().flatten().collect()))
    }

    /// From the need of the number `first` on. Nothing, if no object is known for that.
    pub fn of_set(mind: &mut Mind<impl Above>, id: StackId, first: usize, tried: &[Term]) -> Fallible<Lacking> {
        let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
        let set = &written.needs[acquiring(mind, id).set];
        mind.track(id, |query| {
            let (met, mut lacking) = (inventory::meet(query, set, base)?, Vec::<(usize, Want)>::new());
            let except = [tried, &inventory::all(query, "carrying")?].concat();
            for (number, need) in
                set.iter().enumerate().filter(|(at, need)| met[*at].is_none() && need.way != Way::Seen)
            {
                let slots: Vec<Slot> =
                    inventory::shared_objects(query, need, base, &except)?.into_iter().map(|it| it.0).collect();
                // With one axe known, `axe & axe` fetches it, and then searches.
                let rivals = lacking.iter().filter(|(_, other)| other.slots.iter().any(|slot| slots.contains(slot)));
                if slots.len() > rivals.count() && lacking.len() < MOST_WANTS {
                    lacking.push((number, Want { class: query.resolve(&need.class, base)?.standalone(), slots }));
                }
            }
            lacking.first().is_none_or(|(number, _)| *number != first).then(|| lacking.clear());
            Ok(Lacking(lacking))
        })
    }

    fn key(&self) -> Key {
        let things = |want: &Want| {
            want.slots.iter().fold(0_u64, |all, it| all.wrapping_add(it.thing.fingerprint().mix(it.capacity.into()).0))
        };
        self.0.iter().fold(Key(0), |all, (number, want)| all.mix(*number as u64).mix(things(want)))
    }
}

/// If it has been refused just this: the number of a need for which nothing is free.
pub(in crate::behaviors) fn refused_need(mind: &mut Mind<impl Above>, id: StackId, lacking: &Lacking) -> Option<usize> {
    let own = &acquiring(mind, id).reserved;
    (own.booking.is_queued && own.asked == Some(lacking.key())).then_some(())?;
    let is_taken = |want: &Want| !want.slots.iter().any(|slot| mind.shared.registry.has_room(slot, &mind.agent.name));
    lacking.0.iter().find(|(_, want)| is_taken(want)).or(lacking.0.last()).map(|(number, _)| *number)
}

/// Gives the object for the first want, once it is granted. Of those that are `free`, it asks for the nearest first.
pub(in crate::behaviors) fn reserve(
    mind: &mut Mind<impl Above>,
    id: StackId,
    mut lacking: Lacking,
    free: &[Term],
) -> Fallible<Option<Term>> {
    let (key, own) = (lacking.key(), &acquiring(mind, id).reserved);
    if own.asked == Some(key) {
        return Ok(own
            .booking
            .held
            .first()
            .filter(|_| own.booking.request.is_none())
            .map(|(_, slot)| slot.thing.clone()));
    }
    let Some((_, first)) = lacking.0.first_mut() else {
        release(mind, id);
        return Ok(None);
    };
    let Some(places) = distances::places_for_need(mind, id, free)? else { return Ok(None) };
    first.slots.sort_by_key(|slot| places.get(&slot.thing).copied().unwrap_or(usize::MAX));
    let (priority, now, own) = (company::priority_of(mind, id), mind.now(), &mut acquiring(mind, id).reserved);
    let sets = vec![lacking.0.into_iter().map(|(_, want)| want).collect()];
    own.booking.ask(None);
    own.booking.ask(Some(Request { priority, since: *own.since.get_or_insert(now), sets, is_timed: true }));
    own.asked = Some(key);
    // No action starts between frames, and the other behaviors must not wait for the next.
    if mind.out.is_between_frames {
        mind.emit(Effect::Company)
    } else {
        company::ask_world(mind)
    }
    Ok(None)
}

/// Whether an object has been granted to it.
pub(in crate::behaviors) fn holds(mind: &mut Mind<impl Above>, id: StackId, object: &Term) -> bool {
    let booking = &acquiring(mind, id).reserved.booking;
    booking.request.is_none() && booking.held.iter().any(|(_, slot)| slot.thing == *object)
}

/// It is after no object for now. Those that it carries stay its own.
#[inline]
pub fn release(mind: &mut Mind<impl Above>, id: StackId) {
    let running = mind.running(id);
    let reserved =
        running.needs.used().and_then(|needs| needs.acquiring.as_mut()).map(|it| std::mem::take(&mut it.reserved));
    if reserved.is_some_and(|reserved| reserved.asked.is_some()) || !running.taken.is_empty() {
        mind.emit(Effect::Company);
    }
}

/// The world's answer: what it is granted, or that it is in the queue.
pub fn take_answer(mind: &mut Mind<impl Above>, id: StackId, granted: Option<Vec<(Term, Slot)>>) {
    let booking = &mut acquiring(mind, id).reserved.booking;
    match granted {
        Some(held) => *booking = Booking { held, ..Booking::default() },
        None => (booking.is_queued, booking.held) = (true, Vec::new()),
    }
    conditions::make_stale(mind, id);
}

/// What a behavior has reserved, with what it has fetched and still carries.
pub fn booking(agent: &Agent<impl Above>, running: &Running) -> Option<Booking> {
    let acquiring = running.needs.acquiring.as_ref().filter(|_| running.ending.is_none());
    let mut booking = acquiring.map(|acquiring| acquiring.reserved.booking.clone()).unwrap_or_default();
    let carried =
        running.taken.iter().filter(|(_, object)| agent.objects().is_some_and(|memory| memory.is_carried(object)));
    booking.held.extend(carried.map(|(_, object)| (Term::Nil, Slot { thing: object.clone(), capacity: u32::MAX })));
    (!booking.held.is_empty() || booking.request.is_some()).then_some(booking)
}
