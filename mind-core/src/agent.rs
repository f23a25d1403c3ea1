//! An agent's whole state. It is plain data: no closure, no future, and programs by number.

use std::collections::VecDeque;

use mind_lang::Term;
use mind_lang::ir::Name;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::bdi::{Event, Mail, OwnPlans, StackId, Stacks};
use crate::beliefs::Beliefs;
use crate::body::{Action, Claim};
use crate::emotion::Feeling;
use crate::frame::AgentId;
use crate::hrp::{Cooldowns, Objects};
use crate::query::{Interest, Reads};
use crate::rare::Rare;
use crate::timers::{Timer, TimerId, Timers};
use crate::warnings::Warning;

/// What is skipped here stands in a snapshot's stable layer, or follows from the rest.
///
/// What a percept needs comes first, to share two cache lines.
#[derive(Clone, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Agent {
    /// Which of the world's programs it runs.
    #[serde(skip)]
    pub program: u32,
    /// When it last thought, it neither waited for an event nor had plans of its own.
    #[serde(skip)]
    pub heeds_only_its_program: bool,
    /// Holds what its conditions read, so that any other change is passed over at a glance.
    #[serde(skip)]
    pub interest: Interest,
    #[serde(skip)]
    pub beliefs: Beliefs,
    pub usage: crate::memory::Usage,
    /// Made when it is first needed, which a simple agent never does.
    pub more: Option<Box<More>>,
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
    pub feelings: Vec<Feeling>,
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

impl Default for Agent {
    fn default() -> Agent {
        let (id, name, program, body, beliefs, feelings, personality) = Default::default();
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
            feelings,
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
pub(crate) struct More {
    pub timers: Timers,
    /// Stacks with conditions, to be checked again when something that they read changes.
    pub watching: Vec<StackId>,
    /// Stacks that wait for an event.
    pub listening: Vec<StackId>,
    /// Predicates that changed since conditions were last marked.
    pub changed: Reads,
    /// What the conditions of emotions' rates read.
    pub rate_reads: Reads,
    /// Intentions whose conditions or behaviors need looking at.
    pub to_review: Vec<StackId>,
    /// In the order in which they were asked for.
    pub actions: Vec<Action>,
    /// One for each behavior, oldest first.
    pub claims: Vec<Claim>,
    #[serde(skip)]
    pub objects: Option<Box<Objects>>,
    pub plans: Option<Box<OwnPlans>>,
    /// Moved to the scratch while the agent thinks, so that a query can change it.
    #[serde(skip)]
    pub store: Option<Box<crate::builtins::Store>>,
    /// It has been told `jag_sleeping`, and not yet `jag_awaking`.
    pub asleep: bool,
    /// The behavior and phase that the body was last told of.
    pub shown: Option<(Name, mind_lang::ir::Phase)>,
    /// The time that it has come to, while that is before the world's.
    #[serde(default)]
    pub behind: Option<u64>,
    /// Oldest first.
    #[serde(default)]
    pub warnings: Rare<Vec<Warning>>,
    /// One of its timers is the watchdog's.
    #[serde(default)]
    pub has_watchdog: bool,
    /// When an action of its last ended.
    #[serde(default)]
    pub last_acted: u64,
    /// Who waits, and under which number, for an answer from its own `kqml_received` plans.
    #[serde(default)]
    pub askers: Rare<Vec<(Name, u64)>>,
    #[serde(skip)]
    pub cooldowns: Option<Box<Cooldowns>>,
    #[serde(default)]
    pub first_goals: Option<Box<crate::patch::FirstGoals>>,
    #[serde(default)]
    pub pause: Option<Box<crate::bdi::Pause>>,
}

impl Agent {
    #[inline]
    pub fn more(&mut self) -> &mut More {
        self.more.get_or_insert_default()
    }

    /// Narrows its interest to what it reads now. Between frames that follows from its state, so no snapshot holds it.
    #[inline]
    pub fn note_interest(&mut self) {
        (self.interest, self.heeds_only_its_program) = (Interest::default(), true);
        let Some(more) = &mut self.more else { return };
        self.heeds_only_its_program = more.listening.is_empty() && more.plans.is_none();
        self.interest.extend(&more.rate_reads);
        if more.pause.is_some() {
            // It has yet to learn what its query reads.
            self.interest.insert(crate::query::EVERYTHING);
        }
        let (stacks, interest) = (&mut self.stacks, &mut self.interest);
        more.watching.retain(|id| {
            let Some(stack) = stacks.get_mut(*id) else { return false };
            interest.extend(&stack.reads);
            let has_reads = !stack.reads.is_empty();
            let is_watching = stack.behavior.as_ref().is_some_and(|own| own.keeps_reads())
                && stacks.add_reads_of_instances(*id, interest)
                || has_reads;
            if !is_watching {
                stacks[*id].watching = false;
            }
            is_watching
        });
    }

    pub fn pause(&self) -> Option<&crate::bdi::Pause> {
        self.more.as_ref()?.pause.as_deref()
    }

    pub fn paused_beliefs(&self) -> Option<&Beliefs> {
        self.pause().map(|pause| &pause.beliefs)
    }

    /// Has a query that has paused begin anew.
    pub fn forget_pause(&mut self) {
        if let Some(more) = &mut self.more
            && more.pause.take().is_some()
        {
            more.changed.insert(crate::query::EVERYTHING);
        }
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn actions(&self) -> &[Action] {
        self.more.as_ref().map_or(&[], |more| &more.actions)
    }

    pub fn claims(&self) -> &[Claim] {
        self.more.as_ref().map_or(&[], |more| &more.claims)
    }

    pub fn objects(&self) -> Option<&Objects> {
        self.more.as_ref()?.objects.as_deref()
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
}
