//! The ledger of starts, cancels and reports: a queue for each channel, and the one place where an action ends.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use super::roster::Roster;
use super::saved;
use crate::manifest::ActionSpec;
use crate::performer::{Order, Performer};
use crate::proto::{self, ActionStatus};
use crate::term::OnTheWire;
use crate::{ActionKind, AgentId, Outcome, SaveError, Term};

/// Every action that has started and not ended.
pub(crate) struct Actions<T> {
    /// Each busy agent's actions, oldest first. A channel's queue is those of them that occupy it, so an action
    /// with several channels runs when it heads all their queues, and no two can wait for each other.
    /// An empty one stays until the next tick, since most are filled again before it.
    queues: Roster<Queue<T>>,
    ledger: Ledger,
}

/// Most agents do one or two things at a time, so a tick follows no pointer to their state.
type Queue<T> = SmallVec<[Action<T>; 2]>;

struct Action<T> {
    order: Box<Order>,
    /// `None` while it waits for its channels.
    state: Option<T>,
}

impl<T> Action<T> {
    fn new(id: u64, term: Term, kind: ActionKind, channels: Arc<[String]>) -> Self {
        Action { order: Box::new(Order { id, term, kind, channels }), state: None }
    }
}

/// What the mind and the game are told.
#[derive(Default)]
struct Ledger {
    reports: Vec<(AgentId, proto::ActionReport)>,
    highest_id: u64,
}

impl<T> Actions<T> {
    pub fn new() -> Self {
        Actions { queues: Roster::default(), ledger: Ledger::default() }
    }

    pub fn start(
        &mut self,
        body: &mut impl Performer<State = T>,
        agent: AgentId,
        id: u64,
        term: Term,
        spec: Option<&ActionSpec>,
    ) {
        self.note_id(id);
        body.ordered(agent, id, &term);
        let Some(spec) = spec else {
            let action = Action::new(id, term, ActionKind::Atomic, Arc::default());
            return self.ledger.end(body, agent, action, Outcome::Failed("unknown_action".into()));
        };
        let queue = self.queues.get_or_insert_with(agent, Queue::new);
        queue.push(Action::new(id, term, spec.kind, spec.channels.clone()));
        self.ledger.begin_ready(body, agent, queue);
    }

    pub fn note_id(&mut self, id: u64) {
        self.ledger.highest_id = self.ledger.highest_id.max(id);
    }

    /// For a start that has crossed a possession. The game hears nothing of it.
    pub fn turn_down(&mut self, agent: AgentId, id: u64) {
        self.note_id(id);
        self.ledger.report(agent, id, ActionStatus::Cancelled, None);
    }

    /// A cancel that crossed the action's final report finds nothing, and does nothing.
    pub fn cancel(&mut self, body: &mut impl Performer<State = T>, agent: AgentId, id: u64) {
        let Some(action) = self.find(agent, id) else { return };
        if action.state.as_mut().is_none_or(|state| body.cancel(agent, id, state)) {
            self.end(body, agent, id, Outcome::Cancelled);
        }
    }

    pub fn flush(&mut self, body: &mut impl Performer<State = T>, agent: AgentId) {
        let Some(queue) = self.queues.get_mut(agent) else { return };
        for mut action in std::mem::take(queue) {
            if action.state.as_mut().is_none_or(|state| body.cancel(agent, action.order.id, state)) {
                self.ledger.end(body, agent, action, Outcome::Cancelled);
            } else {
                queue.push(action);
            }
        }
    }

    /// One that has ended is not found, and so gets no second report.
    pub fn end(&mut self, body: &mut impl Performer<State = T>, agent: AgentId, id: u64, outcome: Outcome) {
        let Some(queue) = self.queues.get_mut(agent) else { return };
        let Some(index) = queue.iter().position(|action| action.order.id == id) else { return };
        self.ledger.end(body, agent, queue.remove(index), outcome);
        self.ledger.begin_ready(body, agent, queue);
    }

    pub fn end_all_of(&mut self, body: &mut impl Performer<State = T>, agent: AgentId) {
        for action in self.queues.remove(agent).unwrap_or_default() {
            self.ledger.end(body, agent, action, Outcome::Cancelled);
        }
    }

    /// Replaces the unsent report that an action was cancelled. `is_left_out` says that it has had none.
    pub fn amend(&mut self, agent: AgentId, id: u64, outcome: &Outcome, is_left_out: bool) -> bool {
        let is_own = |(_, it): &(_, proto::ActionReport)| it.action == id && it.status() == ActionStatus::Cancelled;
        let place = self.ledger.reports.iter().rposition(is_own);
        if place.is_none() && !is_left_out {
            return false;
        }
        self.ledger.report_end(agent, id, outcome);
        if let Some(place) = place {
            self.ledger.reports.swap_remove(place);
        }
        true
    }

    /// An action that has begun and not ended.
    pub fn begun(&mut self, agent: AgentId, id: u64) -> Option<(&Order, &mut T)> {
        self.find(agent, id).and_then(|action| Some((&*action.order, action.state.as_mut()?)))
    }

    fn find(&mut self, agent: AgentId, id: u64) -> Option<&mut Action<T>> {
        self.queues.get_mut(agent)?.iter_mut().find(|action| action.order.id == id)
    }

    pub fn end_all(&mut self, body: &mut impl Performer<State = T>, outcome: &Outcome) {
        self.queues.retain(|agent, queue| {
            queue.drain(..).for_each(|action| self.ledger.end(body, agent, action, outcome.clone()));
            false
        });
    }

    /// The minds end these actions themselves, so nothing is reported.
    pub fn resync(&mut self, body: &mut impl Performer<State = T>) {
        self.end_all(body, &Outcome::Failed("body_lost".into()));
        self.ledger.reports.clear();
    }

    /// Lets each running action take a step, which gives an outcome if it is over.
    #[inline]
    pub fn advance<P: Performer<State = T>>(
        &mut self,
        body: &mut P,
        step: impl Fn(&mut P, AgentId, &mut T) -> Option<Outcome>,
    ) {
        self.queues.retain(|agent, queue| {
            let (mut index, before) = (0, queue.len());
            while let Some(action) = queue.get_mut(index) {
                match action.state.as_mut().and_then(|state| step(body, agent, state)) {
                    Some(outcome) => self.ledger.end(body, agent, queue.remove(index), outcome),
                    None => index += 1,
                }
            }
            if queue.iter().any(|action| action.state.is_none()) {
                self.ledger.begin_ready(body, agent, queue);
            }
            before > 0
        });
    }

    pub fn running(&self, agent: AgentId) -> impl Iterator<Item = (&Term, &T)> {
        let queue = self.queues.get(agent).into_iter().flatten();
        queue.filter_map(|action| Some((&action.order.term, action.state.as_ref()?)))
    }

    pub fn reports(&mut self) -> &mut Vec<(AgentId, proto::ActionReport)> {
        &mut self.ledger.reports
    }

    pub fn highest_id(&self) -> u64 {
        self.ledger.highest_id
    }

    pub fn backlog(&self) -> usize {
        self.ledger.reports.len()
    }

    /// Of the reports that wait, from this one on.
    pub fn final_reports(&self, from: usize) -> impl Iterator<Item = (AgentId, &proto::ActionReport)> {
        let reports = self.ledger.reports.iter().skip(from).map(|(agent, report)| (*agent, report));
        reports.filter(|(_, report)| report.status() != ActionStatus::Started)
    }

    /// The actions of a kind that have begun and not ended.
    pub fn of_kind(&self, agent: AgentId, kind: ActionKind) -> impl Iterator<Item = (u64, &T)> {
        let actions = self.queues.get(agent).into_iter().flatten().filter(move |it| it.order.kind == kind);
        actions.filter_map(|action| Some((action.order.id, action.state.as_ref()?)))
    }
}

impl<T: Serialize> Actions<T> {
    pub(super) fn save(&self, saved: &mut saved::Layer) -> Result<(), SaveError> {
        for (agent, queue) in self.queues.iter() {
            for Action { order, state } in queue {
                let Order { id, term, kind, channels } = &**order;
                let tokens = state.as_ref().map(rmp_serde::to_vec_named).transpose();
                let (kind, channels) = (kind.to_wire().into(), channels.to_vec());
                saved.actions.push(saved::Action {
                    agent: agent.0,
                    start: proto::StartAction { id: *id, action: Some(term.to_wire()) },
                    spec: proto::ActionSpec { kind, channels, ..Default::default() },
                    tokens: tokens.map_err(|cause| misfit(term, cause))?,
                });
            }
        }
        let reports = self.ledger.reports.iter().cloned();
        saved.reports = reports.map(|(agent, report)| saved::Report { agent: agent.0, report }).collect();
        saved.last_action = self.ledger.highest_id;
        Ok(())
    }
}

impl<T: DeserializeOwned> Actions<T> {
    pub(super) fn load(&mut self, saved: &mut saved::Layer) -> Result<(), SaveError> {
        for saved::Action { agent, start, spec, tokens } in saved.actions.drain(..) {
            let (term, kind) = (Term::from_wire(start.action), ActionKind::from_wire(spec.kind()));
            let tokens =
                tokens.as_deref().map(rmp_serde::from_slice).transpose().map_err(|cause| misfit(&term, cause))?;
            let action = Action { state: tokens, ..Action::new(start.id, term, kind, spec.channels.into()) };
            self.queues.get_or_insert_with(AgentId(agent), Queue::new).push(action);
        }
        self.ledger.reports = saved.reports.drain(..).map(|it| (AgentId(it.agent), it.report)).collect();
        self.ledger.highest_id = saved.last_action;
        Ok(())
    }
}

fn misfit(action: &Term, cause: impl ToString) -> SaveError {
    SaveError::Tokens { action: action.to_string(), cause: cause.to_string() }
}

impl Ledger {
    /// Begins each waiting action whose channels have become free.
    fn begin_ready<B: Performer>(&mut self, body: &mut B, agent: AgentId, queue: &mut Queue<B::State>) {
        let mut index = 0;
        while index < queue.len() {
            let (earlier, rest) = queue.split_at_mut(index);
            let action = &mut rest[0];
            let blocks = |other: &Action<B::State>| {
                other.order.channels.iter().any(|taken| action.order.channels.contains(taken))
            };
            let ready = action.state.is_none() && !earlier.iter().any(blocks);
            match ready.then(|| self.begin(body, agent, action)).flatten() {
                Some(outcome) => self.end(body, agent, queue.remove(index), outcome),
                None => index += 1,
            }
        }
    }

    fn begin<B: Performer>(&mut self, body: &mut B, agent: AgentId, action: &mut Action<B::State>) -> Option<Outcome> {
        let state = match body.begin(agent, &action.order) {
            Ok(state) => action.state.insert(state),
            Err(reason) => return Some(Outcome::Failed(reason)),
        };
        if action.order.kind == ActionKind::Atomic {
            return body.perform_at_once(agent, state);
        }
        self.report(agent, action.order.id, ActionStatus::Started, None);
        None
    }

    /// Takes the action by value: it cannot end twice.
    fn end<B: Performer>(&mut self, body: &mut B, agent: AgentId, action: Action<B::State>, outcome: Outcome) {
        let (state, action) = (action.state, *action.order);
        self.report_end(agent, action.id, &outcome);
        body.ended(agent, action, state, outcome);
    }

    fn report_end(&mut self, agent: AgentId, action: u64, outcome: &Outcome) {
        match outcome {
            Outcome::Succeeded => self.report(agent, action, ActionStatus::Succeeded, None),
            Outcome::Failed(reason) => self.report(agent, action, ActionStatus::Failed, Some(reason.to_wire())),
            Outcome::Cancelled => self.report(agent, action, ActionStatus::Cancelled, None),
        }
    }

    fn report(&mut self, agent: AgentId, action: u64, status: ActionStatus, reason: Option<proto::Term>) {
        self.reports.push((agent, proto::ActionReport { action, status: status.into(), reason }));
    }
}
