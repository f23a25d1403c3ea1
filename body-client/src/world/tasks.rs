//! Performs actions by telling the game, which runs them as it likes and reports later.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::event::{Attachment, Event};
use crate::performer::{Order, Performer};
use crate::{AgentId, Ending, GoalId, Notice, Outcome, Senses, Term, TraceEntry};

/// How long a cancelled action may go on, in milliseconds of world time. The mind waits for 5 s.
pub(super) const GRACE_MS: u64 = 3_000;

#[derive(Default)]
pub(super) struct Task {
    /// The game has been told to start it, and has yet to hear of its end.
    pub is_with_game: bool,
    pub is_cancelled: bool,
    /// It is open ended, and the game's code for it has returned.
    pub is_idle: bool,
}

/// Orders are looked up as they are given out, since an earlier one may have ended them.
pub(super) enum Queued {
    Start(AgentId, u64),
    Cancel(AgentId, u64),
    Query(AgentId, u64, Term),
    Ready(Event),
}

#[derive(Default)]
pub(super) struct Tasks {
    pub queue: VecDeque<Queued>,
    /// When each cancelled action must have ended, earliest first.
    pub deadlines: VecDeque<(u64, AgentId, u64)>,
    pub tick: u64,
    pub time_ms: u64,
    /// The names of the living, if there is a trace.
    pub names: Option<FxHashMap<AgentId, String>>,
    /// To a game that loads a save, its actions are cancelled, and have not failed.
    pub is_loading: bool,
}

impl Tasks {
    pub fn tell(&mut self, event: Event) {
        self.queue.push_back(Queued::Ready(event));
    }

    pub fn trace<const N: usize>(
        &mut self,
        agent: AgentId,
        kind: &str,
        fields: impl FnOnce() -> [Option<(&'static str, String)>; N],
    ) {
        let Some(name) = self.names.as_ref().and_then(|names| names.get(&agent)) else { return };
        let fields = fields().into_iter().flatten().map(|(name, value)| (name.to_owned(), value)).collect();
        let entry = TraceEntry { tick: self.tick, agent: name.clone(), kind: kind.into(), fields };
        self.tell(Event::Notice(Notice::Trace(entry)));
    }
}

fn field(name: &'static str, value: impl ToString) -> Option<(&'static str, String)> {
    Some((name, value.to_string()))
}

impl Performer for Tasks {
    type State = Task;

    fn ordered(&mut self, agent: AgentId, id: u64, action: &Term) {
        self.trace(agent, "start", || [field("id", id), field("action", action)]);
    }

    fn begin(&mut self, agent: AgentId, order: &Order) -> Result<Task, Term> {
        self.queue.push_back(Queued::Start(agent, order.id));
        Ok(Task::default())
    }

    fn perform_at_once(&mut self, _: AgentId, _: &mut Task) -> Option<Outcome> {
        None
    }

    fn cancel(&mut self, agent: AgentId, id: u64, task: &mut Task) -> bool {
        if !task.is_idle && !std::mem::replace(&mut task.is_cancelled, true) {
            self.queue.push_back(Queued::Cancel(agent, id));
            self.deadlines.push_back((self.time_ms.saturating_add(GRACE_MS), agent, id));
        }
        task.is_idle
    }

    fn ended(&mut self, agent: AgentId, order: Order, task: Option<Task>, outcome: Outcome) {
        let (kind, reason) = match &outcome {
            Outcome::Succeeded => ("succeeded", None),
            Outcome::Failed(reason) if !self.is_loading => ("failed", Some(reason)),
            _ => ("cancelled", None),
        };
        let why = || reason.and_then(|reason| field("reason", reason));
        self.trace(agent, kind, || [field("id", order.id), field("action", &order.term), why()]);
        if task.is_some_and(|task| task.is_with_game) {
            self.tell(Event::Stop { agent, id: order.id });
        }
    }

    fn goal_ended(&mut self, agent: AgentId, id: GoalId, goal: &Term, ending: Ending) {
        let (outcome, reason) = match &ending {
            Ending::Succeeded => ("succeeded", None),
            Ending::Failed(reason) => ("failed", Some(reason)),
            Ending::Dropped => ("dropped", None),
        };
        let why = || reason.and_then(|reason| field("reason", reason));
        self.trace(agent, "outcome", || [field("goal", goal), field("outcome", outcome), why()]);
        self.tell(Event::Notice(Notice::GoalEnded { agent, id, ending }));
    }

    fn perceive(&mut self, _: &mut Senses) {}

    fn look_for(&mut self, agent: AgentId, id: u64, pattern: &Term) -> Option<Vec<Term>> {
        self.queue.push_back(Queued::Query(agent, id, pattern.clone()));
        None
    }

    fn hear(&mut self, notice: Notice) {
        self.tell(match notice {
            Notice::Recovered => Event::Attached(Attachment::Recovered),
            Notice::Resynced { remembered: 0 } => Event::Attached(Attachment::Fresh),
            Notice::Resynced { .. } => Event::Attached(Attachment::Resynced),
            notice => Event::Notice(notice),
        });
    }
}
