//! An agent's whole state. It is plain data: no closure, no future, and programs by number.

use std::collections::VecDeque;

use mind_lang::Term;
use mind_lang::ir::{Builtin, Key, Name};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::above::{Above, Standing};
use super::events::Event;
use super::fading::Fading;
use super::first_goals::FirstGoals;
use super::pause::Pause;
use super::plans::OwnPlans;
use super::possession::Possession;
use super::stack::{Stack, Stacks, State};
use super::timers::{Timer, TimerId, Timers};
use super::warnings::Warning;
use crate::beliefs::{Beliefs, Changes, EVERYTHING, Interest};
use crate::effect::{Mail, StackId};
use crate::fault::Fallible;
use crate::frame::AgentId;
use crate::query::{Answers, Asker, Query, Store};
use crate::rare::Rare;
use crate::shared::{PlanRef, Usage};
use crate::shift::Shift;

/// What is skipped here stands in a snapshot's stable layer, or follows from the rest.
///
/// What a percept needs comes first, to share two cache lines.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "U: Serialize + serde::de::DeserializeOwned")]
#[repr(C)]
pub(crate) struct Agent<U> {
    /// Which of the world's programs it runs.
    #[serde(skip)]
    pub program: u32,
    /// When it last thought, it neither waited for an event nor had plans of its own.
    #[serde(skip)]
    pub heeds_only_its_program: bool,
    /// Holds what its conditions read, so that any other change need not wake it.
    #[serde(skip)]
    pub interest: Interest,
    #[serde(skip)]
    pub beliefs: Beliefs,
    pub usage: Usage,
    /// Made when it is first needed, which a simple agent never does.
    pub more: Option<Box<More<U>>>,
    pub stacks: Stacks,
    #[serde(skip)]
    pub id: AgentId,
    #[serde(skip)]
    pub name: Name,
    /// `[source(Name)]`, which all its messages share. `[]` until it has sent one.
    #[serde(skip)]
    pub signature: Term,
    /// Which of the world's kinds of body it has.
    #[serde(skip)]
    pub body: Option<u32>,
    #[serde(skip, default = "unseeded")]
    pub random: Pcg32,
    /// Kept, to be applied to a new version of its program.
    #[serde(skip)]
    pub personality: Box<[(Name, f64)]>,
    /// Highest priority first, and then oldest first.
    pub events: VecDeque<Event>,
    /// Stacks that can take a step, with their priorities, in the same order.
    pub ready: VecDeque<(i32, StackId)>,
    #[serde(skip)]
    pub mail: VecDeque<Mail>,
    /// How many events are up to the last that a message raised. The next message waits for them.
    #[serde(default)]
    pub unchosen: Option<u32>,
    /// The stack whose atomic plan keeps other intentions waiting.
    pub atomic: Option<StackId>,
    /// Numbers its timers, actions and questions.
    #[serde(skip)]
    pub serial: u64,
}

fn unseeded() -> Pcg32 {
    Pcg32::new(0, 0)
}

impl<U> Default for Agent<U> {
    fn default() -> Self {
        let (id, name, program, body, beliefs, personality) = Default::default();
        let (stacks, events, ready, mail, atomic, serial, usage, more) = Default::default();
        let (interest, heeds_only_its_program, signature) = Default::default();
        let random = unseeded();
        Agent {
            id,
            name,
            signature,
            program,
            body,
            random,
            beliefs,
            personality,
            stacks,
            events,
            ready,
            mail,
            unchosen: None,
            atomic,
            serial,
            usage,
            interest,
            heeds_only_its_program,
            more,
        }
    }
}

/// The state of an agent that waits, acts or behaves.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct More<U> {
    /// What the modules after this one keep.
    pub upper: U,
    pub timers: Timers,
    /// Stacks with conditions, to be checked again when something that they read changes.
    pub watching: Vec<StackId>,
    /// Stacks that wait for an event.
    pub listening: Vec<StackId>,
    pub changed: Changes,
    /// A condition may have read a predicate for one first argument alone.
    pub reads_narrowly: bool,
    /// An intention may have been given a priority.
    pub has_given_priority: bool,
    /// Intentions whose conditions or behaviors need looking at, oldest first.
    pub to_review: Vec<StackId>,
    pub plans: Option<Box<OwnPlans>>,
    /// Moved to the scratch while the agent thinks, so that a query can change it.
    #[serde(skip)]
    pub store: Option<Box<Store>>,
    /// It has been told `jag_sleeping`, and not yet `jag_awaking`.
    pub asleep: bool,
    /// The time that it has come to, while that is before the world's.
    pub behind: Option<u64>,
    /// Oldest first.
    pub warnings: Rare<Vec<Warning>>,
    /// One of its timers is the watchdog's.
    pub has_watchdog: bool,
    /// Who waits, and under which number, for an answer from its own `kqml_received` plans.
    pub askers: Rare<Vec<(Name, u64)>>,
    pub first_goals: Option<Box<FirstGoals>>,
    pub pause: Option<Box<Pause>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub possession: Option<Box<Possession>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrival: Option<Box<Arrival>>,
    #[serde(skip)]
    pub fading: Option<Box<Fading>>,
}

/// It has come back, and has yet to compare its beliefs with what its body perceives.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Arrival {
    pub percepts: Vec<Term>,
}

impl<U: Above> Agent<U> {
    #[inline(always)]
    pub fn more(&mut self) -> &mut More<U> {
        self.more.get_or_insert_with(More::boxed)
    }

    pub fn pause(&self) -> Option<&Pause> {
        self.more.as_ref()?.pause.as_deref()
    }

    #[inline]
    pub fn possession(&self) -> Option<&Possession> {
        self.more.as_ref()?.possession.as_deref()
    }

    #[inline]
    pub fn standing_of_intention(&self, root: &Stack) -> Standing {
        if self.possession().is_some() {
            return Standing::Frozen;
        }
        if root.intention.suspender.is_some() || root.is_suspended() { Standing::Yielding } else { Standing::Active }
    }

    /// Has a query that has paused, and each search for a way, begin anew.
    pub fn forget_pause(&mut self) {
        self.more.iter_mut().for_each(|more| more.upper.forget_searches());
        if let Some(more) = &mut self.more
            && more.pause.take().is_some()
        {
            more.changed.predicates.insert(EVERYTHING);
        }
    }

    #[inline]
    pub fn upper(&self) -> Option<&U> {
        self.more.as_ref().map(|more| &more.upper)
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn set_timer(&mut self, time: u64, timer: Timer) -> TimerId {
        let id = (time, self.next_serial());
        self.more().timers.insert(id, timer);
        id
    }

    pub fn clear_timer(&mut self, id: Option<TimerId>) {
        if let (Some(id), Some(more)) = (id, &mut self.more) {
            more.timers.remove(id);
        }
    }

    pub fn next_timer(&self) -> Option<u64> {
        self.more.as_ref()?.timers.next_time()
    }

    /// Moves the times of its intentions. A paused query has been forgotten, unless only limits move.
    pub fn shift_intentions(&mut self, shift: Shift) {
        for stack in self.stacks.iter_mut() {
            if let State::Waiting(wait) = &mut stack.state {
                wait.shift(shift);
            }
            stack.frames.iter_mut().for_each(|frame| shift.moment(&mut frame.expires));
            if let Some(intention) = stack.intention.used() {
                match intention.suspender {
                    Some(_) => shift.limit(&mut intention.switched_at),
                    None => intention.switched_at = 0,
                }
            }
        }
        let more = self.more();
        more.timers.shift(shift);
        more.fading = None;
        more.warnings.used().into_iter().flatten().for_each(|warning| warning.shift(shift));
        let possessed = more.possession.iter_mut().map(|possession| &mut possession.since);
        more.behind.iter_mut().chain(possessed).for_each(|time| shift.moment(time));
    }
}

impl<U: Default> More<U> {
    #[cold]
    fn boxed() -> Box<More<U>> {
        Box::default()
    }
}

impl<U: Above> Asker for Agent<U> {
    #[inline]
    fn beliefs(&self) -> &Beliefs {
        &self.beliefs
    }

    fn paused_beliefs(&self) -> Option<&Beliefs> {
        self.pause().map(|pause| &pause.beliefs)
    }

    fn top_frame(&self, stack: StackId) -> Option<(&PlanRef, u32, u32)> {
        self.stacks[stack].frames.last().map(|frame| (&frame.plan, frame.base, frame.next))
    }

    fn answer(query: &mut Query<Self>, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
        U::answer(query, builtin, args)
    }

    fn inner_belief(query: &mut Query<Self>, key: Key, goal: &Term, base: u32) -> Fallible<Answers> {
        U::inner_belief(query, key, goal, base)
    }
}
