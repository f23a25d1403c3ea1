//! The minds of one world, and the frame that moves them on. An agent to which nothing happened is not looked at.

mod directory;
mod errands;
mod input;
mod inspect;
mod operate;
mod output;
mod reload;
mod spawn;
mod tally;
mod watch;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use mind_lang::ir::Name;
use mind_lang::{Program, Term};
use rustc_hash::FxHashMap;

use crate::agent::Agent;
use crate::bdi::{Mail, StackId};
use crate::body::{Body, Ticket};
use crate::frame::{ActionId, AgentId, BodyFrame, Manifest, MindFrame, Problem, ProblemKind};
use crate::mind::{Loaded, Mind, Scratch, Shared};
use crate::settings::Settings;
pub(crate) use directory::Directory;
pub use operate::Operation;
pub use tally::Tally;

/// With no body to send frames, conditions that depend on time or chance are checked this often.
const POLLING_TIME: u64 = 10;

/// The minds of one game, or of one zone of it.
#[derive(Default)]
pub struct World {
    shared: Shared,
    scratch: Scratch,
    /// The newest program of each kind of mind.
    minds: BTreeMap<String, u32>,
    /// Programs that living agents take up as the next frame begins.
    reloaded: Vec<u32>,
    /// Whether a program and a kind of body fit, or why not.
    fits: FxHashMap<(u32, u32), Result<(), String>>,
    places: Vec<Option<Box<Place>>>,
    free: Vec<u32>,
    ids: FxHashMap<AgentId, u32>,
    spawned: u64,
    tick: u64,
    /// Who thinks in this frame, by age.
    awake: Vec<(u64, u32)>,
    /// Who thinks in the next frame, whatever happens.
    restless: Vec<(u64, u32)>,
    /// Whether any of those ran out of budget.
    busy: bool,
    /// When each agent's next timer or emotion threshold is due.
    alarms: BTreeSet<(u64, u32)>,
    /// Delivered at the start of the next frame.
    mail: Vec<Mail>,
    /// An operator's changes, likewise.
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
    /// The answer that is being put together.
    frame: MindFrame,
    tally: Tally,
}

struct Place {
    agent: Agent,
    /// Agents think, and their mail is delivered, oldest first.
    age: u64,
    awake: bool,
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
    pub fn add_mind(&mut self, name: &str, program: Arc<Program>) {
        let number = self.shared.programs.len() as u32;
        self.shared.programs.push(Loaded::new(name, program));
        if self.minds.insert(name.to_owned(), number).is_some() {
            self.reloaded.push(number);
        }
    }

    /// Offers a kind of body to spawns.
    ///
    /// # Errors
    /// What is wrong with the manifest.
    pub fn add_body(&mut self, manifest: Manifest) -> Result<(), String> {
        if manifest.kind.is_empty() {
            return Err("a kind of body needs a name".to_owned());
        }
        if self.shared.bodies.iter().any(|body| body.manifest.kind == manifest.kind) {
            return Err(format!("the body `{}` is declared twice", manifest.kind));
        }
        self.shared.bodies.push(Body::new(manifest)?);
        Ok(())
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
        self.shared.internal_actions.insert(Name::new(name), Arc::new(action));
    }

    /// Applies a frame, lets the agents think that have reason to, and gives what they decided.
    pub fn step(&mut self, frame: BodyFrame) -> MindFrame {
        (self.tick, self.scratch.observer.tick) = (frame.tick, frame.tick);
        self.tally = Tally::default();
        self.shared.received = self.shared.frame.saturating_sub(u64::from(frame.unanswered));
        self.shared.frame += 1;
        if frame.time < self.shared.now {
            let message =
                format!("the frame's time, {} ms, is before the last one's, {} ms", frame.time, self.shared.now);
            self.problem(ProblemKind::BadItem, None, message);
        }
        self.shared.now = self.shared.now.max(frame.time);
        frame.despawns.iter().for_each(|id| self.despawn(*id));
        self.wake_due();
        self.run_errands();
        std::mem::take(&mut self.reloaded).into_iter().for_each(|program| self.reload(program));
        self.apply(frame);
        self.apply_operations();
        while let Some((_, action)) = self.orphans.pop_front_if(|(time, _)| *time <= self.shared.now) {
            self.actions.remove(&action);
        }
        self.think();
        std::mem::take(&mut self.frame)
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
            return Some(now.saturating_add(u64::from(self.busy)));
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
        self.stop.is_none_or(|stop| next < stop).then_some(next)
    }

    fn wake_due(&mut self) {
        let mut restless = std::mem::take(&mut self.restless);
        for (age, place) in restless.drain(..) {
            if self.places[place as usize].as_ref().is_some_and(|kept| kept.age == age) {
                self.with(place, |_| ());
            }
        }
        self.restless = restless;
        while let Some((_, place)) = self.alarms.first().copied().filter(|(time, _)| *time <= self.shared.now) {
            self.set_alarm(place, None);
            self.with(place, |_| ());
        }
    }

    /// Works on an agent, which then thinks in this frame.
    fn with<T>(&mut self, place: u32, work: impl FnOnce(&mut Mind) -> T) -> Option<T> {
        let kept = self.places[place as usize].as_deref_mut()?;
        let is_first = !std::mem::replace(&mut kept.awake, true);
        if is_first {
            self.awake.push((kept.age, place));
        }
        let result = Mind::with(&mut kept.agent, &self.shared, &mut self.scratch, |mind| {
            if is_first {
                mind.catch_up();
            }
            work(mind)
        });
        if !self.scratch.effects.is_empty() {
            self.carry_out_effects(place);
        }
        Some(result)
    }

    fn think(&mut self) {
        let mut awake = std::mem::take(&mut self.awake);
        awake.sort_unstable();
        self.busy = false;
        for (age, place) in awake.drain(..) {
            let stopped = self.stop.is_some_and(|stop| stop <= self.shared.now);
            let thought = self.with(place, |mind| (!stopped && mind.think(), mind.is_polled()));
            let (Some((busy, polled)), Some(kept)) = (thought, self.places[place as usize].as_deref_mut()) else {
                continue;
            };
            kept.awake = false;
            let crossings = kept.agent.feelings.iter().filter_map(|feeling| feeling.next_crossing());
            let alarm = crossings.chain(kept.agent.next_timer()).min();
            self.set_alarm(place, alarm);
            self.busy |= busy;
            self.tally.exhausted += u64::from(busy);
            if busy || polled {
                self.restless.push((age, place));
            }
        }
        self.awake = awake;
    }

    fn set_alarm(&mut self, place: u32, time: Option<u64>) {
        let Some(kept) = self.places[place as usize].as_deref_mut().filter(|kept| kept.alarm != time) else { return };
        if let Some(old) = std::mem::replace(&mut kept.alarm, time) {
            self.alarms.remove(&(old, place));
        }
        self.alarms.extend(time.map(|time| (time, place)));
    }

    fn problem(&mut self, kind: ProblemKind, agent: Option<AgentId>, message: String) {
        self.frame.problems.push(Problem { kind, agent, message });
    }
}
