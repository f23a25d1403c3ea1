//! The minds of one world, and the frame that moves them on. An agent to which nothing happened is not looked at.

mod budget;
mod company;
mod ending;
mod errands;
mod executor;
mod guesses;
mod input;
mod inspect;
mod operate;
mod output;
mod parking;
mod portrait;
mod questions;
mod refit;
mod reload;
mod resync;
mod senses;
pub(crate) mod snapshot;
mod spawn;
mod tally;
mod think;
mod warm;
mod watch;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use mind_lang::ir::Name;
use mind_lang::{Program, Term};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use triomphe::Arc;

use crate::agent::{Agent, Mind, Workspace, clock};
use crate::effect::{Mail, StackId, Ticket};
use crate::frame::{ActionId, AgentId, BodyFrame, Manifest, MindFrame, Problem, ProblemKind};
use crate::settings::Settings;
use crate::shared::{Body, Loaded, Shared};
pub use ending::Unfinished;
pub use executor::Executor;
pub use operate::Operation;
pub use portrait::Portrait;
use resync::dormant;
pub use resync::{Comeback, RunningActions};
pub use snapshot::{Restored, Snapshot};
pub use tally::Tally;
use warm::TOGETHER;

/// Past so many bytes of problems in a frame, the rest have no message.
const MOST_TOLD: usize = 64 << 20;

/// With no body to send frames, conditions that depend on time or chance are checked this often.
const POLLING_TIME: u64 = 10;

/// The minds of one game, or of one zone of it.
///
/// A clone goes on as the original would. The two share each agent until one of them changes it.
#[derive(Clone, Default)]
pub struct World {
    shared: Shared,
    workspace: Workspace,
    /// With the most that think at once, if that is more than one.
    executor: Option<(std::sync::Arc<dyn Executor>, usize)>,
    /// The newest program of each kind of mind.
    minds: BTreeMap<String, u32>,
    /// Programs that living agents take up as the next frame begins.
    reloaded: Vec<u32>,
    /// Whether a program and a kind of body fit, or why not.
    fits: FxHashMap<(u32, u32), Result<(), String>>,
    places: Vec<Option<Arc<Seat>>>,
    free: Vec<u32>,
    ids: FxHashMap<AgentId, u32>,
    spawned: u64,
    tick: u64,
    /// How far the minds' clock is ahead of the body's, which may have begun again.
    ahead: u64,
    /// The next frame is that of a body which starts afresh.
    resync: Option<resync::Resync>,
    dormant: BTreeMap<Name, resync::Dormant>,
    /// The places in which there may be an [arrival](resync::arrivals).
    arrivals: BTreeSet<u32>,
    /// The places of agents whose goals a snapshot started again, which their body has yet to hear.
    restarted: Vec<u32>,
    /// Who thinks in this frame, by age.
    awake: Vec<(u64, u32)>,
    /// Who thinks in the next frame, whatever happens.
    restless: Vec<(u64, u32)>,
    /// Whether any of those ran out of budget.
    busy: bool,
    /// Agents think in an order that is drawn for each frame, and not by age.
    is_shuffled: bool,
    /// The option `verbose` of those agents whose project gives it.
    verbosity: FxHashMap<AgentId, f64>,
    /// The age of the first agent whose turn did not come, when the world last ran out of steps for a frame.
    next_turn: u64,
    /// When each agent's next timer or emotion threshold is due.
    alarms: BTreeSet<(u64, u32)>,
    /// Delivered at the start of the next frame.
    mail: Vec<Mail>,
    /// Who has left lately, and when.
    departed: VecDeque<(u64, Name)>,
    /// An operator's changes, which are applied at the start of the next frame.
    operations: Vec<(Name, Operation)>,
    /// What every agent perceives, each with when it came.
    percepts: BTreeMap<Term, u64>,
    /// The actions that the body has not ended. `None` once the agent is gone.
    actions: FxHashMap<ActionId, Option<(u32, Ticket)>>,
    /// Actions of agents that are gone, and until when a report that crossed the despawn is expected.
    orphans: VecDeque<(u64, ActionId)>,
    queries: FxHashMap<u64, (AgentId, StackId, u64)>,
    last_action: ActionId,
    last_query: u64,
    last_percept: u64,
    stop: Option<u64>,
    errands: errands::Errands,
    company: company::Company,
    guessing: guesses::Guessing,
    /// The answer that is being put together.
    frame: MindFrame,
    tally: Tally,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C)]
struct Seat {
    awake: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    forecast: Option<Box<guesses::Forecast>>,
    agent: Agent,
    /// Agents think, and their mail is delivered, oldest first.
    age: u64,
    alarm: Option<u64>,
}

impl World {
    /// A world with no minds, bodies or agents yet.
    pub fn new(settings: Settings) -> World {
        World { shared: Shared { settings, ..Shared::default() }, ..World::default() }
    }

    /// Offers a kind of mind to spawns.
    ///
    /// If there is one of that name, its living agents take up the new program as the next frame begins. They keep
    /// their beliefs and running actions. One whose body or personality does not fit it keeps the old one, with a problem.
    pub fn add_mind(&mut self, name: &str, program: std::sync::Arc<Program>) {
        let number = self.shared.add_program(Loaded::new(name, program));
        if self.minds.insert(name.to_owned(), number).is_some() {
            self.reloaded.push(number);
        }
    }

    /// Offers a kind of body to spawns.
    ///
    /// # Errors
    /// What is wrong with the manifest.
    pub fn add_body(&mut self, manifest: Manifest) -> Result<(), String> {
        Body::add_to(&mut self.shared.bodies, manifest)
    }

    /// Offers an internal action to programs that were compiled with its name (`mind_lang::compile_with`).
    ///
    /// It is given the call's arguments, and gives the arguments of each solution, which are unified with them. No
    /// solution is failure, and an error is a fault with that message. It must be a pure function of its arguments, or
    /// runs will not repeat.
    pub fn add_internal_action(
        &mut self,
        name: &str,
        action: impl Fn(&[Term]) -> Result<Vec<Vec<Term>>, String> + Send + Sync + 'static,
    ) {
        self.shared.internal_actions.insert(Name::new(name), std::sync::Arc::new(action));
    }

    /// Applies a frame, lets the agents think that have reason to, and gives what they decided.
    pub fn step(&mut self, mut frame: BodyFrame) -> MindFrame {
        self.run(&mut frame);
        std::mem::take(&mut self.frame)
    }

    /// As [`World::step`], for agents with no body, whose many frames mostly have nothing in them either way. `frame`
    /// has no items, and an answer with none is `None`.
    #[doc(hidden)]
    #[inline]
    pub fn pass_time(&mut self, frame: &mut BodyFrame) -> Option<MindFrame> {
        self.run(frame);
        let MindFrame { commands, queries, outcomes, messages, emotions, phases, problems, printed, trace, .. } =
            &self.frame;
        let orders = commands.len() | queries.len() | outcomes.len() | messages.len();
        let news = emotions.len() | phases.len() | problems.len() | printed.len() | trace.len();
        (orders | news > 0).then(|| std::mem::take(&mut self.frame))
    }

    fn run(&mut self, frame: &mut BodyFrame) {
        (self.tick, self.workspace.observer.tick) = (frame.tick, frame.tick);
        (self.tally, self.workspace.out.told) = Default::default();
        if frame.still {
            return self.stand_still(frame);
        }
        self.shared.received = self.shared.frame.saturating_sub(u64::from(frame.unanswered));
        self.shared.frame += 1;
        let last_frame = self.shared.now;
        budget::look_after_memory(self);
        self.move_clock(frame.time);
        guesses::begin_frame(self, frame);
        let spent = self.live_through_step(last_frame);
        self.take_comings_and_goings(frame);
        self.wake_due();
        self.run_errands();
        self.take_up_reloads();
        self.apply(frame);
        self.apply_operations();
        while let Some((_, action)) = self.orphans.pop_front_if(|(time, _)| *time <= self.shared.now) {
            self.actions.remove(&action);
        }
        self.serve_requests(frame);
        let spent = self.think(spent);
        if self.company.is_due() {
            company::keep_company(self, spent);
        }
        if self.guessing.is_on() {
            guesses::make_guesses(self);
        }
    }

    /// Whoever the frame's items wake thinks in the next.
    #[cold]
    fn stand_still(&mut self, frame: &mut BodyFrame) {
        if self.resync.is_some() {
            guesses::forget_all(self);
            self.move_clock(frame.time);
        }
        self.take_comings_and_goings(frame);
        self.apply(frame);
        self.serve_requests(frame);
        company::settle_unthought(self);
    }

    #[inline]
    fn take_comings_and_goings(&mut self, frame: &mut BodyFrame) {
        self.take_body_back(frame);
        if !frame.despawns.is_empty() {
            self.take_despawns(&frame.despawns);
        }
        if !self.dormant.is_empty() || frame.spawns.iter().any(|spawn| !spawn.parked.is_empty()) {
            dormant::attend_to_dormant(self, frame);
        }
        if !self.arrivals.is_empty() {
            resync::arrivals::attend(self, frame);
        }
    }

    #[inline]
    fn serve_requests(&mut self, frame: &BodyFrame) {
        frame.questions.iter().for_each(|question| questions::reply(self, question));
        frame.parks.iter().for_each(|agent| parking::park(self, *agent));
    }

    fn move_clock(&mut self, time: u64) {
        if self.resync.as_ref().is_some_and(resync::Resync::is_afresh) {
            self.ahead = self.shared.now.saturating_sub(time);
        }
        let last = self.shared.now - self.ahead;
        if time < last {
            let message = format!("the frame's time, {time} ms, is before the last one's, {last} ms");
            self.problem(ProblemKind::BadItem, None, message);
        }
        self.shared.now = time.max(last).saturating_add(self.ahead);
    }

    /// The world time at which the minds next have something to do by themselves, or `None` if they never will.
    ///
    /// That is now if mail is under way, and a millisecond on if an agent has run out of budget. A caller with no
    /// clock of its own sends an empty frame for that time.
    pub fn next_time(&self) -> Option<u64> {
        let now = self.shared.now;
        if self.stop.is_some_and(|stop| stop <= now) {
            return None;
        }
        if self.busy || !self.mail.is_empty() || !self.operations.is_empty() || self.errands.any_pending() {
            return Some(now.saturating_add(u64::from(self.busy)) - self.ahead);
        }
        let polled = (!self.restless.is_empty()).then(|| now.saturating_add(POLLING_TIME));
        let next = self
            .alarms
            .first()
            .map(|(time, _)| *time)
            .into_iter()
            .chain(polled)
            .chain(self.errands.next_death())
            .min()?;
        self.stop.is_none_or(|stop| next < stop).then_some(next.saturating_sub(self.ahead))
    }

    /// Whether an agent may yet do something by itself. Unlike [`World::next_time`], this looks at every agent, and
    /// passes over timers that would only warn, or that have outlived their cause.
    #[doc(hidden)]
    pub fn has_more_to_do(&self) -> bool {
        ending::has_more_to_do(self)
    }

    /// How many intentions have not ended, and the first `most` of them, by their agents' age. A `.stopMAS` ends all.
    #[doc(hidden)]
    pub fn unfinished(&self, most: usize) -> (usize, Vec<Unfinished>) {
        ending::unfinished(self, most)
    }

    /// Lets those think to whom something fell due between the frames. A body that starts afresh has made no step.
    ///
    /// It gives the steps that this took. Past half of a frame's, what fell due is left for the frame's own time.
    #[inline]
    fn live_through_step(&mut self, last_frame: u64) -> u64 {
        let now = self.shared.now;
        let is_any_due = !self.restless.is_empty() || self.alarms.first().is_some_and(|(time, _)| *time < now);
        if !is_any_due || self.is_stopped() || self.resync.as_ref().is_some_and(resync::Resync::is_afresh) {
            return 0;
        }
        let alarmed = self.alarms.range(..(now, 0)).map(|(_, place)| *place);
        let is_left = |(age, place): &&(u64, u32)| {
            self.places[*place as usize]
                .as_ref()
                .is_some_and(|seat| seat.age == *age && seat.alarm.is_none_or(|time| time >= now))
        };
        let due: Vec<u32> = alarmed.chain(self.restless.iter().filter(is_left).map(|(_, place)| *place)).collect();
        let (mut spent, most) = (0, self.frame_steps() / 2);
        for batch in due.chunks(TOGETHER) {
            if warm::is_large(self) {
                warm::warm_for_input(self, batch.iter().copied());
            }
            for &place in batch {
                if spent > most {
                    return spent;
                }
                let Some(seat) = self.places[place as usize].as_mut().map(Arc::make_mut) else { continue };
                spent += Mind::with(&mut seat.agent, &self.shared, &mut self.workspace, |mind| {
                    clock::live_through_step(mind, last_frame)
                });
                output::carry_out_effects(self, place);
            }
        }
        spent
    }

    fn wake_due(&mut self) {
        for at in 0..self.restless.len() {
            let (age, place) = self.restless[at];
            if self.places[place as usize].as_ref().is_some_and(|seat| seat.age == age) {
                self.with(place, |_| ());
            }
        }
        self.restless.clear();
        let mut woken = 0;
        while let Some((_, place)) = self.alarms.first().copied().filter(|(time, _)| *time <= self.shared.now) {
            if woken % TOGETHER == 0 && warm::is_large(self) {
                let due = self.alarms.iter().take(TOGETHER).take_while(|(time, _)| *time <= self.shared.now);
                warm::warm_for_input(self, due.map(|(_, place)| *place));
            }
            woken += 1;
            self.set_alarm(place, None);
            self.with(place, |_| ());
        }
    }

    /// Works on an agent, which then thinks in this frame.
    fn with<T>(&mut self, place: u32, work: impl FnOnce(&mut Mind) -> T) -> Option<T> {
        if self.places[place as usize].as_ref()?.forecast.is_some() {
            guesses::disturb(self, place);
        }
        let seat = Arc::make_mut(self.places[place as usize].as_mut()?);
        let is_first = !std::mem::replace(&mut seat.awake, true);
        if is_first {
            self.awake.push((seat.age, place));
        }
        let result = Mind::with(&mut seat.agent, &self.shared, &mut self.workspace, |mind| {
            if is_first {
                clock::catch_up(mind);
            }
            work(mind)
        });
        if !self.workspace.out.effects.is_empty() {
            output::carry_out_effects(self, place);
        }
        Some(result)
    }

    /// Copies the agent first, if a snapshot shares it.
    #[inline]
    fn place_mut(&mut self, place: u32) -> Option<&mut Seat> {
        self.places[place as usize].as_mut().map(Arc::make_mut)
    }

    #[inline]
    fn set_alarm(&mut self, place: u32, time: Option<u64>) {
        let Some(seat) = self.places[place as usize].as_mut().filter(|seat| seat.alarm != time) else { return };
        let seat = Arc::make_mut(seat);
        if let Some(old) = std::mem::replace(&mut seat.alarm, time) {
            self.alarms.remove(&(old, place));
        }
        self.alarms.extend(time.map(|time| (time, place)));
    }

    fn problem(&mut self, kind: ProblemKind, agent: Option<AgentId>, message: String) {
        self.workspace.out.told += message.len();
        let message = if self.workspace.out.told > MOST_TOLD { String::new() } else { message };
        self.frame.problems.push(Problem { kind, agent, message });
    }
}
