//! Who holds each object and token, and who waits for it. It is an index over the agents' [`Booking`]s, so no snapshot has it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::{Hash, Hasher};

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::Name;
use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bookings::{Booking, Patience, Purpose, Request, Slot, Want};
use crate::effect::StackId;

/// After so many misses, the parts of a set are kept for it.
const MISSES: u8 = 2;

/// A request's place among all. Less is served first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Turn {
    priority: Reverse<i32>,
    pub since: u64,
    age: u64,
    pub stack: StackId,
    pub purpose: Purpose,
    pub name: Name,
}

#[derive(Clone, PartialEq, Eq)]
struct Hashed(Term);

impl Hash for Hashed {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.fingerprint().0);
    }
}

#[derive(Clone, Default)]
struct Thing {
    /// One for each booking that holds it, with the capacity that this believes. An agent's bookings share a slot.
    holders: Vec<(Name, u32)>,
    /// How many agents those are, and how many bookings believe each capacity, the least first.
    agents: u32,
    capacities: SmallVec<[(u32, u32); 1]>,
    /// The slots that the game has claimed.
    game: u32,
    /// Sorted, so that a place is found without counting.
    waiters: VecDeque<Turn>,
    /// The waiters who count their place here.
    counters: BTreeSet<Turn>,
    earmarks: BTreeSet<Turn>,
}

/// A booking as the registry knows it.
#[derive(Clone)]
pub(crate) struct Entry {
    pub stack: StackId,
    pub purpose: Purpose,
    pub held: Vec<Slot>,
    pub waiting: Option<Waiting>,
}

#[derive(Clone)]
pub(crate) struct Waiting {
    pub turn: Turn,
    pub request: Arc<Request>,
    is_queued: bool,
    counts: bool,
    earmarks: Vec<Term>,
}

#[derive(Clone, Default)]
pub(crate) struct Registry {
    things: FxHashMap<Hashed, Thing>,
    entries: FxHashMap<Name, Vec<Entry>>,
    /// The requests to be tried, each with the thing whose release is the reason.
    due: BTreeSet<(Turn, Option<Term>)>,
    /// The queues that have changed for somebody who counts, each from which turn on.
    moved: BTreeMap<Term, Turn>,
    /// Those who wait for a claim while they hold something.
    pub entangled: BTreeSet<Name>,
}

impl Entry {
    /// `counts` says whether its agent is to hear when its place in the queue changes.
    pub fn new((name, age): (&Name, u64), stack: StackId, purpose: Purpose, booking: &Booking, counts: bool) -> Entry {
        let waiting = booking.request.clone().map(|request| Waiting {
            turn: Turn {
                priority: Reverse(request.priority),
                since: request.since,
                age,
                stack,
                purpose,
                name: name.clone(),
            },
            request,
            is_queued: booking.is_queued,
            counts,
            earmarks: booking.patience.earmarks.clone(),
        });
        Entry { stack, purpose, held: booking.held.iter().map(|(_, slot)| slot.clone()).collect(), waiting }
    }
}

impl PartialEq for Waiting {
    fn eq(&self, other: &Waiting) -> bool {
        Arc::ptr_eq(&self.request, &other.request)
            && (&self.turn, self.is_queued, self.counts, &self.earmarks)
                == (&other.turn, other.is_queued, other.counts, &other.earmarks)
    }
}

impl Want {
    /// The thing at which those who want this count their places.
    fn line(&self) -> Option<&Term> {
        self.slots.iter().map(|slot| &slot.thing).min()
    }
}

impl Thing {
    fn agents(&self) -> impl Iterator<Item = &Name> {
        self.holders.chunk_by(|one, other| one.0 == other.0).map(|own| &own[0].0)
    }

    fn is_held_by(&self, name: &Name) -> bool {
        self.holders.binary_search_by(|(own, _)| own.cmp(name)).is_ok()
    }

    /// How many slots are left for one who believes this capacity. Below 0 it is held too often.
    fn room(&self, capacity: u32) -> i64 {
        let least = self.capacities.first().map_or(capacity, |(least, _)| capacity.min(*least));
        i64::from(least) - i64::from(self.game) - i64::from(self.agents)
    }

    fn add_holder(&mut self, name: &Name, capacity: u32) {
        self.agents += u32::from(!self.is_held_by(name));
        let holder = (name.clone(), capacity);
        self.holders.insert(self.holders.partition_point(|other| *other < holder), holder);
        match self.capacities.binary_search_by_key(&capacity, |(own, _)| *own) {
            Ok(at) => self.capacities[at].1 += 1,
            Err(at) => self.capacities.insert(at, (capacity, 1)),
        }
    }

    fn remove_holder(&mut self, name: &Name, capacity: u32) {
        let Ok(at) = self.holders.binary_search(&(name.clone(), capacity)) else { return };
        self.holders.remove(at);
        self.agents -= u32::from(!self.is_held_by(name));
        self.capacities.retain_mut(|(own, count)| {
            *count -= u32::from(*own == capacity);
            *count > 0
        });
    }

    fn is_unused(&self) -> bool {
        self.holders.is_empty() && self.game == 0 && self.waiters.is_empty() && self.earmarks.is_empty()
    }
}

impl Registry {
    fn thing(&self, thing: &Term) -> Option<&Thing> {
        self.things.get(&Hashed(thing.clone()))
    }

    fn change(&mut self, thing: &Term, change: impl FnOnce(&mut Thing)) {
        let key = Hashed(thing.clone());
        let own = self.things.entry(key.clone()).or_default();
        change(own);
        if own.is_unused() {
            self.things.remove(&key);
        }
    }

    #[cfg(test)]
    pub fn size(&self) -> usize {
        self.things.len() + self.entries.len() + self.due.len() + self.moved.len() + self.entangled.len()
    }

    pub fn entries_of(&self, name: &Name) -> &[Entry] {
        self.entries.get(name).map_or(&[], Vec::as_slice)
    }

    /// The agents who hold a thing, and how many slots the game has.
    pub fn holders(&self, thing: &Term) -> (Vec<&Name>, u32) {
        self.thing(thing).map_or_else(Default::default, |thing| (thing.agents().collect(), thing.game))
    }

    pub fn is_taken(&self, thing: &Term) -> bool {
        self.thing(thing).is_some_and(|thing| !thing.holders.is_empty() || thing.game > 0)
    }

    pub fn is_awaited(&self, thing: &Term) -> bool {
        self.thing(thing).is_some_and(|thing| !thing.waiters.is_empty())
    }

    pub fn is_held_by(&self, thing: &Term, name: &Name) -> bool {
        self.thing(thing).is_some_and(|thing| thing.is_held_by(name))
    }

    pub fn has_room(&self, slot: &Slot, name: &Name) -> bool {
        self.thing(&slot.thing)
            .map_or(slot.capacity > 0, |it| it.room(slot.capacity) + i64::from(it.is_held_by(name)) > 0)
    }

    pub fn is_overfull(&self, thing: &Term) -> bool {
        self.thing(thing).is_some_and(|thing| thing.room(u32::MAX) < 0)
    }

    /// From 1, for a want of a request that is in the queue.
    pub fn place_in_queue(&self, turn: &Turn, want: &Want) -> usize {
        1 + want
            .line()
            .and_then(|line| self.thing(line))
            .map_or(0, |thing| thing.waiters.partition_point(|it| it < turn))
    }

    /// Takes an agent's bookings as they are now. With none, the agent is forgotten.
    pub fn update(&mut self, name: &Name, entries: Vec<Entry>) {
        let before = self.entries.remove(name).unwrap_or_default();
        let slots = |entries: &[Entry]| entries.iter().flat_map(|entry| entry.held.iter().cloned()).collect::<Vec<_>>();
        let (mut gone, mut has_gained) = (slots(&before), false);
        for slot in slots(&entries) {
            match gone.iter().position(|old| *old == slot) {
                Some(at) => drop(gone.swap_remove(at)),
                None => {
                    has_gained = true;
                    self.change(&slot.thing, |thing| thing.add_holder(name, slot.capacity));
                }
            }
        }
        for Slot { thing, capacity } in gone {
            self.change(&thing, |own| own.remove_holder(name, capacity));
            self.offer(&thing, None);
        }
        let [old, new] =
            [&before, &entries].map(|all| Vec::from_iter(all.iter().filter_map(|entry| entry.waiting.as_ref())));
        old.iter().filter(|waiting| !new.contains(waiting)).for_each(|waiting| self.list(waiting, false));
        new.iter().filter(|waiting| !old.contains(waiting)).for_each(|waiting| self.list(waiting, true));
        // What it has gained may be what another of its behaviors waits for. One that is back has missed its turns.
        self.due.extend(
            new.iter()
                .filter(|it| {
                    has_gained && old.contains(it) || !it.is_queued || old.iter().all(|was| was.turn != it.turn)
                })
                .map(|it| (it.turn.clone(), None)),
        );
        let holds = entries.iter().any(|entry| !entry.held.is_empty());
        match holds && new.iter().any(|it| it.turn.purpose == Purpose::Claims && !it.request.is_timed) {
            true => self.entangled.insert(name.clone()),
            false => self.entangled.remove(name),
        };
        if !entries.is_empty() {
            self.entries.insert(name.clone(), entries);
        }
    }

    /// Puts a request into the queues, or takes it out. One that has yet to be tried is in none.
    fn list(&mut self, Waiting { turn, request, is_queued, counts, earmarks }: &Waiting, is_in: bool) {
        let put = |set: &mut BTreeSet<Turn>| _ = if is_in { set.insert(turn.clone()) } else { set.remove(turn) };
        let mut moved = std::mem::take(&mut self.moved);
        for want in request.sets.iter().flatten().filter(|_| *is_queued) {
            let line = want.line().filter(|_| *counts);
            for slot in &want.slots {
                self.change(&slot.thing, |thing| {
                    match thing.waiters.binary_search(turn) {
                        Err(at) if is_in => thing.waiters.insert(at, turn.clone()),
                        Ok(at) if !is_in => drop(thing.waiters.remove(at)),
                        _ => {}
                    }
                    if line == Some(&slot.thing) {
                        put(&mut thing.counters);
                    }
                    if thing.counters.last() >= Some(turn) && moved.get(&slot.thing).is_none_or(|from| turn < from) {
                        moved.insert(slot.thing.clone(), turn.clone());
                    }
                });
            }
        }
        self.moved = moved;
        for thing in earmarks {
            self.change(thing, |own| put(&mut own.earmarks));
            (!is_in).then(|| self.offer(thing, None));
        }
    }

    /// Has the next who waits for a thing tried, if it may have room.
    fn offer(&mut self, thing: &Term, after: Option<&Turn>) {
        let waiters = self.thing(thing).filter(|own| own.room(u32::MAX) > 0).map(|own| &own.waiters);
        let next = waiters.and_then(|waiters| waiters.get(waiters.partition_point(|it| Some(it) <= after))).cloned();
        self.due.extend(next.map(|turn| (turn, Some(thing.clone()))));
    }

    /// Has every request tried again.
    pub fn retry(&mut self, name: &Name) {
        let waiting = self.entries.get(name).into_iter().flatten().filter_map(|entry| entry.waiting.as_ref());
        self.due.extend(waiting.map(|waiting| (waiting.turn.clone(), None)));
    }

    pub fn has_news(&self) -> bool {
        !self.due.is_empty() || !self.moved.is_empty()
    }

    /// Those whose place in a queue has changed. One may be there more than once.
    pub fn take_moved(&mut self) -> Vec<Name> {
        let moved = std::mem::take(&mut self.moved);
        let queues = moved.iter().filter_map(|(thing, from)| Some(self.thing(thing)?.counters.range(from..)));
        queues.flatten().map(|turn| turn.name.clone()).collect()
    }

    pub fn forget_news(&mut self) {
        (self.due, self.moved) = Default::default();
    }

    /// The next request to try. [`Registry::pass_on`] follows.
    pub fn pop_due(&mut self) -> Option<(Turn, Option<Term>)> {
        self.due.pop_first()
    }

    pub fn pass_on(&mut self, turn: &Turn, thing: &Term) {
        self.offer(thing, Some(turn));
    }

    pub fn set_game_claims(&mut self, thing: &Term, count: u32) {
        self.change(thing, |own| own.game = count);
        self.offer(thing, None);
    }

    /// The slots of a want that a request could have now. One who holds something is kept from no earmarked thing,
    /// as the earlier request may be waiting for just what it holds.
    fn free<'w>(&self, turn: &Turn, want: &'w Want) -> impl Iterator<Item = &'w Slot> {
        let holds = self.entries_of(&turn.name).iter().any(|entry| !entry.held.is_empty());
        want.slots.iter().filter(move |slot| {
            let Some(thing) = self.thing(&slot.thing) else { return slot.capacity > 0 };
            let kept = if holds { 0 } else { thing.earmarks.range(..turn).count() };
            thing.room(slot.capacity) + i64::from(thing.is_held_by(&turn.name)) > kept as i64
        })
    }

    /// The first of its sets that a request could have now, with each want's class.
    pub fn choose(&self, turn: &Turn, request: &Request) -> Option<Vec<(Term, Slot)>> {
        request.sets.iter().find_map(|set| {
            // No want needs more choices than there are wants.
            let choices =
                |want| Some(Vec::from_iter(self.free(turn, want).take(set.len()))).filter(|free| !free.is_empty());
            let slots = assign(&set.iter().map(choices).collect::<Option<Vec<_>>>()?)?;
            Some(set.iter().zip(slots).map(|(want, slot)| (want.class.clone(), slot.clone())).collect())
        })
    }

    /// After a refusal. A request that has seen each of its parts free, and never all at once, has missed its set.
    pub fn test_patience(&self, turn: &Turn, request: &Request, patience: &mut Patience) {
        let Some(set) = request.sets.first().filter(|set| set.len() > 1 && patience.earmarks.is_empty()) else {
            return;
        };
        let free: Vec<Option<&Slot>> = set.iter().map(|want| self.free(turn, want).next()).collect();
        patience.seen_free |= (0..).zip(&free).fold(0, |all, (bit, slot)| all | u64::from(slot.is_some()) << bit);
        if patience.seen_free.count_ones() as usize == set.len() && free.contains(&None) {
            (patience.seen_free, patience.misses) = (0, patience.misses.saturating_add(1));
        }
        if patience.misses >= MISSES {
            let slots = set.iter().zip(free).filter_map(|(want, free)| free.or(want.slots.first()));
            patience.earmarks = slots.map(|slot| slot.thing.clone()).collect();
        }
    }
}

/// A different thing for each want, from as near the front of their choices as can be.
fn assign<'s>(choices: &[Vec<&'s Slot>]) -> Option<Vec<&'s Slot>> {
    let columns = Vec::from_iter(BTreeSet::from_iter(choices.iter().flatten().map(|slot| &slot.thing)));
    if choices.is_empty() || columns.len() < choices.len() {
        return None;
    }
    let rank = |want: usize, column: usize| choices[want].iter().position(|slot| slot.thing == *columns[column]);
    let costs = Matrix::from_fn(choices.len(), columns.len(), |(want, column)| {
        rank(want, column).map_or(1 << 20, |at| at as i64)
    });
    (0..).zip(kuhn_munkres_min(&costs).1).map(|(want, column)| Some(choices[want][rank(want, column)?])).collect()
}
