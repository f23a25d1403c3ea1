//! Lets the agents think that have reason to, on several threads once there is enough to do.
//!
//! An agent thinks with nothing but its own state, and its effects are carried out oldest agent first wherever it
//! thought. So the number of threads changes no decision.

use std::sync::Mutex;

use mind_lang::ir::Key;
use triomphe::Arc;

use super::executor::{Executor, ScopedThreads};
use super::warm::{TOGETHER, warm_for_effects, warm_minds};
use super::{Seat, World, output, warm};
use crate::agent::{Mind, Workspace, interest, thinking};
use crate::cache::fetch;
use crate::effect::Effect;
use crate::shared::Shared;

/// About half a millisecond, in steps. Less is done sooner than a thread is started and its caches filled.
const LEAST_SHARE: u64 = if cfg!(test) { 1 } else { 4_000 };
/// What looking at an agent costs, in steps.
const VISIT: u64 = 4;
/// So many batches for each thread even out agents that take longer than others.
const BATCHES: usize = 16;

/// How an agent stands after thinking.
#[derive(Clone, Copy)]
struct Rest {
    /// It ran out of budget.
    busy: bool,
    polled: bool,
    alarm: Option<u64>,
}

/// Agents that one thread takes at a time. They are out of the world meanwhile.
#[derive(Default)]
struct Batch {
    turns: Vec<Turn>,
    effects: Vec<Effect>,
}

struct Turn {
    age: u64,
    place: u32,
    seat: Arc<Seat>,
    /// With how many of its batch's effects are its own. `None` until it has thought.
    rest: Option<(Rest, usize)>,
}

impl Turn {
    fn take(&mut self, shared: &Shared, workspace: &mut Workspace) {
        let before = workspace.out.effects.len();
        let rest = Arc::make_mut(&mut self.seat).think(shared, workspace, false);
        self.rest = Some((rest, workspace.out.effects.len() - before));
    }
}

impl Seat {
    #[inline]
    fn think(&mut self, shared: &Shared, workspace: &mut Workspace, stopped: bool) -> Rest {
        let think = |mind: &mut Mind| (!stopped && thinking::think(mind), interest::is_polled(mind));
        let (busy, polled) = Mind::with(&mut self.agent, shared, workspace, think);
        self.awake = false;
        let timer = self.agent.next_timer();
        let crossings = self.agent.crossings();
        Rest { busy, polled, alarm: crossings.chain(timer).min() }
    }
}

impl World {
    /// Lets agents think on up to this many threads, in frames with enough work. The default is 1.
    ///
    /// It changes no decision. An internal action of the host's may then be called from several threads at once.
    pub fn set_threads(&mut self, threads: usize) {
        self.set_executor(threads, ScopedThreads);
    }

    /// As [`World::set_threads`], on threads of the host's, such as those of a game engine's job system.
    pub fn set_executor(&mut self, threads: usize, executor: impl Executor + 'static) {
        self.executor = (threads > 1).then(|| (std::sync::Arc::new(executor) as _, threads));
    }

    /// Has agents think, and so print and send, in an order that each frame draws from the seed. No snapshot holds this.
    #[doc(hidden)]
    pub fn shuffle(&mut self) {
        self.is_shuffled = true;
    }

    #[inline(never)]
    fn draw_order(&self, awake: &mut [(u64, u32)]) {
        let lot = Key::of_text("order").mix(self.shared.settings.seed).mix(self.shared.frame);
        awake.sort_by_cached_key(|(age, _)| lot.mix(*age).0);
    }

    pub(super) fn frame_steps(&self) -> u64 {
        Some(self.shared.settings.limits.frame_steps).filter(|steps| *steps > 0).unwrap_or(u64::MAX)
    }

    /// `spent` steps of the frame are gone already. It gives that count as it is afterwards.
    pub(super) fn think(&mut self, spent: u64) -> u64 {
        let mut awake = std::mem::take(&mut self.awake);
        if awake.len() > 1 {
            awake.sort();
            let served = awake.partition_point(|(age, _)| *age < self.next_turn);
            awake.rotate_left(served);
            if self.is_shuffled {
                self.draw_order(&mut awake);
            }
        }
        (self.busy, self.next_turn) = (false, 0);
        let (mut work, budget) = (0, self.frame_steps());
        for (done, &(age, place)) in (1..).zip(&awake) {
            if awake.len() > 1 && warm::is_large(self) {
                warm_minds(done - 1, |turn| self.places[awake.get(turn)?.1 as usize].as_deref());
            }
            self.think_here(age, place);
            work += self.workspace.out.steps + VISIT;
            let left = &awake[done..];
            if work + spent >= budget {
                self.put_off(left);
                break;
            }
            if let Some(&(_, threads)) = self.executor.as_ref()
                && left.len() > 1
                && budget == u64::MAX
                && !self.is_stopped()
            {
                let shares = work.saturating_mul(left.len() as u64) / (LEAST_SHARE * done as u64);
                if shares > 1 && !self.shared.ledger.is_tight(&self.shared.settings.limits) {
                    self.think_apart(left, threads.min(left.len()).min(shares as usize));
                    break;
                }
            }
        }
        awake.clear();
        self.awake = awake;
        spent + work
    }

    /// They think in the next frame, before the others.
    #[cold]
    pub(super) fn put_off(&mut self, left: &[(u64, u32)]) {
        self.next_turn = left.first().map_or(0, |(age, _)| *age);
        for &(age, place) in left {
            let Some(seat) = self.place_mut(place).filter(|seat| seat.age == age) else { continue };
            seat.awake = false;
            self.busy = true;
            self.restless.push((age, place));
        }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop <= self.shared.now)
    }

    /// Lets one agent think at the very start of a frame.
    pub(super) fn think_alone(&mut self, place: u32) {
        let Some(at) = self.awake.iter().rposition(|(_, own)| *own == place) else { return };
        let ((age, _), restless, now) = (self.awake.remove(at), self.restless.len(), self.shared.now);
        self.think_here(age, place);
        // It has nothing to live through before this frame's time.
        if let Some(seat) = (self.restless.len() > restless).then(|| self.place_mut(place)).flatten() {
            seat.agent.more().behind = Some(now);
        }
    }

    #[inline]
    fn think_here(&mut self, age: u64, place: u32) {
        let stopped = self.is_stopped();
        let Some(seat) = self.places[place as usize].as_mut().filter(|seat| seat.age == age) else { return };
        let rest = Arc::make_mut(seat).think(&self.shared, &mut self.workspace, stopped);
        if !self.workspace.out.effects.is_empty() {
            output::carry_out_effects(self, place);
        }
        self.put_to_rest(age, place, rest);
    }

    #[inline]
    fn put_to_rest(&mut self, age: u64, place: u32, Rest { busy, polled, alarm }: Rest) {
        self.set_alarm(place, alarm);
        self.busy |= busy;
        self.tally.exhausted += u64::from(busy);
        if busy || polled {
            self.restless.push((age, place));
        }
    }

    fn think_apart(&mut self, awake: &[(u64, u32)], threads: usize) {
        let batches = awake.chunks(awake.len().div_ceil(threads * BATCHES));
        let mut batches: Vec<Batch> = batches.map(|batch| self.take_out(batch)).collect();
        let (shared, queue, observer) = (&self.shared, Mutex::new(batches.iter_mut()), &self.workspace.observer);
        // What an inspector notes is kept in one place, so those whom it attends think when their effects are due.
        let is_due = |turn: &&mut Turn| observer.attends(&turn.seat.agent.name) == (false, false);
        let work = || {
            let (mut workspace, next) = (Workspace::default(), || queue.lock().ok()?.next());
            while let Some(batch) = next() {
                for at in 0..batch.turns.len() {
                    warm_minds(at, |turn| Some(&*batch.turns.get(turn)?.seat));
                    Some(&mut batch.turns[at])
                        .filter(is_due)
                        .into_iter()
                        .for_each(|turn| turn.take(shared, &mut workspace));
                }
                batch.effects = std::mem::take(&mut workspace.out.effects);
            }
        };
        self.executor.iter().for_each(|(executor, _)| executor.run(threads, &work));
        batches.into_iter().for_each(|batch| self.take_in(batch));
    }

    fn take_out(&mut self, awake: &[(u64, u32)]) -> Batch {
        let mut turns = Vec::with_capacity(awake.len());
        for (at, &(age, place)) in awake.iter().enumerate() {
            let later = awake.get(at + TOGETHER).and_then(|(_, place)| self.places[*place as usize].as_ref());
            later.inspect(|seat| fetch(&seat.age));
            let seat = self.places[place as usize].take_if(|seat| seat.age == age);
            turns.extend(seat.map(|seat| Turn { age, place, seat, rest: None }));
        }
        Batch { turns, effects: Vec::new() }
    }

    fn take_in(&mut self, batch: Batch) {
        let (mut turns, mut effects) = (batch.turns.into_iter(), batch.effects.into_iter());
        while let Some(Turn { age, place, seat, rest }) = turns.next() {
            warm_for_effects(|ahead| Some(&*turns.as_slice().get(ahead)?.seat));
            let (id, name) = (seat.agent.id, seat.agent.name.clone());
            self.places[place as usize] = Some(seat);
            let Some((rest, count)) = rest else {
                self.think_here(age, place);
                continue;
            };
            // On one thread, those after a `.stopMAS` would not have thought.
            let is_moot = self.is_stopped();
            let own = effects.by_ref().take(count).filter(|_| !is_moot);
            own.for_each(|effect| output::carry_out(self, place, id, &name, effect));
            self.put_to_rest(age, place, Rest { busy: rest.busy && !is_moot, ..rest });
        }
    }
}
