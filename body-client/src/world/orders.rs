//! Hands the minds' orders to the game one at a time, and takes its reports and answers.

use std::collections::VecDeque;

use super::tasks::{GRACE_MS, Queued};
use super::{Event, World};
use crate::{ActionKind, AgentId, Notice, Outcome, Problem, ProblemKind, Term};

#[derive(Default)]
pub(super) struct Orders {
    /// Those of a save's answer. They wait for the next tick, so that the game stays as the saved minds know it.
    held: Vec<Queued>,
    /// What has followed from the game's own calls. It comes before the events that were waiting.
    urgent: VecDeque<Queued>,
    /// The query that the game was last given, until it is answered.
    asked: Option<(AgentId, u64, Term)>,
    /// The fixed actions that a possession or a park has stopped since the last poll.
    taken: Vec<(AgentId, u64)>,
}

impl World {
    /// Says how an action has ended. One that has ended already is ignored, but for a fixed one that a
    /// [possession](World::possess) or an unsent [park](World::park) has stopped since the last poll: its last deed was that call.
    ///
    /// An open action has no success: it lasts until it is cancelled, and then [stops](Event::Stop).
    pub fn report(&mut self, agent: AgentId, id: u64, mut outcome: Outcome) {
        let Some((order, task)) = self.layer.actions.begun(agent, id).filter(|(_, task)| task.is_with_game) else {
            return self.report_taken(agent, id, &outcome);
        };
        if order.kind == ActionKind::Open && outcome == Outcome::Succeeded {
            if !task.is_cancelled {
                task.is_idle = true;
                return;
            }
            outcome = Outcome::Cancelled;
        } else {
            task.is_with_game = false;
        }
        self.at_once(|world| world.layer.actions.end(&mut world.tasks, agent, id, outcome));
    }

    /// The game is about to take the agent's body, perhaps from within one of its actions.
    pub(super) fn note_taking(&mut self, agent: AgentId) {
        let fixed = self.layer.actions.of_kind(agent, ActionKind::Fixed).filter(|(_, task)| task.is_with_game);
        self.orders.taken.extend(fixed.map(|(id, _)| (agent, id)));
    }

    fn report_taken(&mut self, agent: AgentId, id: u64, outcome: &Outcome) {
        let Some(place) = self.orders.taken.iter().rposition(|taken| *taken == (agent, id)) else { return };
        self.orders.taken.swap_remove(place);
        let (kind, reason) = match outcome {
            Outcome::Succeeded => ("succeeded", None),
            Outcome::Failed(reason) => ("failed", Some(("reason".to_owned(), reason.to_string()))),
            Outcome::Cancelled => return,
        };
        if !self.layer.amend(agent, id, outcome) {
            return;
        }
        let field = ("id".to_owned(), id.to_string());
        self.orders.urgent.retain_mut(|queued| match queued {
            Queued::Ready(Event::Stop { id: stopped, .. }) => *stopped != id,
            Queued::Ready(Event::Notice(Notice::Trace(line)))
                if line.kind == "cancelled" && line.fields.contains(&field) =>
            {
                line.kind = kind.into();
                line.fields.extend(reason.clone());
                true
            }
            _ => true,
        });
    }

    /// Answers the last [`Event::Query`], best first. Candidates that do not match are left out.
    pub fn answer(&mut self, candidates: &[Term]) {
        if let Some((agent, id, pattern)) = self.orders.asked.take() {
            self.layer.give_answer(agent, id, &pattern, candidates);
        }
    }

    /// For a call of the game's.
    pub(super) fn at_once(&mut self, call: impl FnOnce(&mut World)) {
        let waiting = self.tasks.queue.len();
        call(self);
        self.orders.urgent.extend(self.tasks.queue.drain(waiting..));
    }

    pub(super) fn next_event(&mut self) -> Option<Event> {
        self.orders.taken.clear();
        if let Some((agent, ..)) = self.orders.asked {
            self.answer(&self.layer.senses.of(agent));
        }
        loop {
            let event = match self.orders.urgent.pop_front().or_else(|| self.tasks.queue.pop_front())? {
                Queued::Ready(event) => Some(event),
                Queued::Start(agent, id) => self.start(agent, id),
                Queued::Cancel(agent, id) => self.layer.actions.begun(agent, id).map(|_| Event::Cancel { agent, id }),
                Queued::Query(agent, id, pattern) => self.layer.name(agent).is_some().then(|| {
                    self.orders.asked = Some((agent, id, pattern.clone()));
                    Event::Query { agent, pattern }
                }),
            };
            if event.is_some() {
                return event;
            }
        }
    }

    fn start(&mut self, agent: AgentId, id: u64) -> Option<Event> {
        let (order, task) = self.layer.actions.begun(agent, id)?;
        task.is_with_game = true;
        self.progress.has_started |= self.progress.is_sensing;
        let action = order.term.clone();
        Some(Event::Start { agent, id, index: self.layer.manifest(agent)?.index_of(&action)?, action })
    }

    pub(super) fn hold_orders(&mut self) {
        let (news, orders): (Vec<_>, _) = self.tasks.queue.drain(..).partition(|it| matches!(it, Queued::Ready(_)));
        self.orders.held = orders;
        self.tasks.queue.extend(news);
    }

    pub(super) fn release_orders(&mut self) {
        self.tasks.queue.extend(self.orders.held.drain(..));
    }

    /// The minds that gave them are gone, and their ids may come again.
    pub(super) fn discard_orders(&mut self) {
        (self.orders.held, self.orders.asked, self.orders.taken) = Default::default();
        self.tasks.deadlines.clear();
        for queue in [&mut self.orders.urgent, &mut self.tasks.queue] {
            queue.retain(|queued| matches!(queued, Queued::Ready(_)));
        }
    }

    /// Ends the actions that have taken too long over a cancel.
    pub(super) fn end_overdue(&mut self) {
        while let Some((_, agent, id)) = self.tasks.deadlines.pop_front_if(|(time, ..)| *time <= self.tasks.time_ms) {
            let Some(action) = self.layer.actions.begun(agent, id).map(|(order, _)| order.term.to_string()) else {
                continue;
            };
            let (name, seconds) = (self.layer.name(agent).unwrap_or_default(), GRACE_MS / 1000);
            let message = format!("{name} went on with {action} for {seconds} s after a cancel, and is stopped");
            let problem = Problem { kind: ProblemKind::CancelTimedOut, agent: Some(agent), message };
            self.tasks.tell(Event::Notice(Notice::Problem(problem)));
            self.layer.actions.end(&mut self.tasks, agent, id, Outcome::Cancelled);
        }
    }
}
