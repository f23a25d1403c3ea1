//! What an agent asks of the world, and the names that it goes by.

use std::num::NonZeroU64;

use mind_lang::Term;
use mind_lang::ir::{Name, Phase};
use serde::{Deserialize, Serialize};

use crate::frame::{ActionId, Ending, GoalId, ProblemKind};

/// Names a stack for good: a place may be used again, but never with the same serial number. Older is less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "StoredId", into = "StoredId")]
pub(crate) struct StackId(NonZeroU64);

#[derive(Serialize, Deserialize)]
struct StoredId {
    serial: u64,
    place: u32,
}

impl StackId {
    /// An agent has fewer stacks than this, whatever its limit.
    pub const PLACES: usize = (1 << 20) - 1;

    #[inline]
    pub fn new(serial: u64, place: u32) -> StackId {
        StackId(NonZeroU64::new(serial << 20 | (u64::from(place) + 1)).unwrap_or(NonZeroU64::MIN))
    }

    #[inline]
    pub fn serial(self) -> u64 {
        self.0.get() >> 20
    }

    #[inline(always)]
    pub fn place(self) -> usize {
        ((self.0.get() - 1) & StackId::PLACES as u64) as usize
    }
}

/// That of no stack.
impl Default for StackId {
    fn default() -> StackId {
        StackId::new(0, 0)
    }
}

impl From<StackId> for StoredId {
    fn from(id: StackId) -> StoredId {
        StoredId { serial: id.serial(), place: id.place() as u32 }
    }
}

impl TryFrom<StoredId> for StackId {
    type Error = &'static str;

    fn try_from(StoredId { serial, place }: StoredId) -> Result<StackId, &'static str> {
        let fits = serial >> 44 == 0 && (place as usize) < StackId::PLACES;
        fits.then(|| StackId::new(serial, place)).ok_or("a stack is out of place")
    }
}

/// An agent's own number for an action. Lower was asked for earlier.
pub(crate) type Ticket = u64;

/// An emotion's number, and if it has arguments, a literal with their values. Else `[]`.
pub(crate) type Which = (usize, Term);

/// For each role of a joint behavior: who has it, and on which of its stacks.
pub(crate) type Members = Vec<(Name, StackId)>;

/// What follows if the body confirms a cancel.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum After {
    Forget,
    Reissue,
    /// Its goal fails as preempted.
    Abort,
}

/// What an agent asks of the world. The world gives the ids.
pub(crate) enum Effect {
    Start(Ticket, Term),
    Cancel(Ticket),
    /// An action is over without a report.
    Forget(ActionId),
    Sense(StackId, u64, Term),
    Outcome(GoalId, Ending),
    Mail(Mail),
    /// With whether it ends its line also where no name is put before it.
    Print(String, bool),
    Problem(ProblemKind, String),
    Trace(&'static str, Vec<(&'static str, String)>),
    /// An emotion changed.
    Emotion(Which),
    /// Its claims or its joint behaviors need the world's attention in this frame.
    Company,
    /// It would start an action, but for what other agents may yet bring about in this frame.
    Held,
    /// It has decided how a joint behavior of these members ends, or has left it. Whether that is success.
    Parted(Members, bool),
    /// The foremost behavior and its phase.
    Phase(Option<(Name, Phase)>),
    /// The next actions of its way.
    Way(Vec<Term>),
    /// `.stopMAS`, with its delay and its code.
    Stop(u64, i32),
    /// The stack waits for it under this number.
    Errand(StackId, u64, Errand),
}

/// What an agent asks of the world. It is done between frames, as a thinking agent changes nothing but itself.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Errand {
    /// With the name of its file.
    Create(Name, Option<String>),
    Clone(Name),
    /// After a delay.
    Kill(Name, u64),
    /// A file, into a namespace.
    Include(String, String),
    /// A service, and whether the agent now provides it.
    Provide(Name, bool),
    Subscribe(Name),
}

/// It stands in a snapshot's stable layer as it is.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mail {
    pub from: Name,
    pub to: Name,
    pub performative: Name,
    /// Standalone.
    pub content: Term,
    /// The number of the ask that waits, or of the ask that this answers.
    pub number: Option<u64>,
    /// The sender wants to hear how the goal ends.
    pub wants_outcome: bool,
    /// The sender's `[source(Name)]`, if that was at hand, and else `[]`.
    #[serde(skip)]
    pub signature: Term,
    /// Where the receiver was kept when it was sent, if it was an agent of this world.
    #[serde(skip)]
    pub place: Option<u32>,
}

pub(crate) const ACHIEVE: Name = Name::short("achieve");
/// In place of the reply of one who has left.
pub(crate) const LEFT: Name = Name::short("$left");

impl Mail {
    /// One that nobody waits for an answer to.
    pub fn new(from: Name, to: Name, performative: Name, content: Term) -> Mail {
        Mail { from, to, performative, content, number: None, wants_outcome: false, signature: Term::Nil, place: None }
    }

    /// What its sender is told if its receiver leaves without having read it.
    pub fn bounce(&self) -> Vec<Mail> {
        let back = |performative, content| Mail::new(self.to.clone(), self.from.clone(), performative, content);
        if self.number.is_some() && !self.is_reply() {
            return vec![Mail { number: self.number, ..back(LEFT, Term::Nil) }];
        }
        let goals = self.content.items().chain((!self.content.is_list()).then_some(&self.content));
        let goals = goals.filter(|goal| self.performative == ACHIEVE && self.wants_outcome && goal.is_literal());
        let ended = |goal: &Term| Term::structure("goal_ended", [goal.annotated(Term::Nil), Term::word("dropped")]);
        goals.map(|goal| back(Name::short("signal"), ended(goal).standalone())).collect()
    }

    pub fn is_reply(&self) -> bool {
        self.number.is_some() && !self.performative.as_bytes().starts_with(b"ask")
    }
}
