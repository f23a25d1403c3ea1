//! Possessing, parking and asking. A request can be seen through at any point, also in the middle of a tick.

use super::tasks::Queued;
use super::ticks::Work;
use super::{Event, Pace, World};
use crate::layer::Framing;
use crate::{ActionKind, AgentId, Error, Notice, Outcome, Reply, RequestId, Term};

/// How far [`World::pursue`] has come.
#[derive(Clone, Debug, PartialEq)]
pub enum Pursuit {
    /// Say what agents perceive now, as at [`Event::Sense`](Event::Sense), and pursue it again.
    Sense,
    /// Wait for the [bell](World::bell), and pursue it again.
    Waiting,
    /// It is over.
    Done(Reply),
}

impl World {
    /// As [`Layer::possess`](crate::Layer::possess). The agent's actions are [stopped](Event::Stop).
    pub fn possess(&mut self, agent: AgentId) {
        self.at_once(|world| {
            if world.layer.name(agent).is_some() && !world.layer.is_possessed(agent) {
                world.finish_atomic(agent);
                world.note_taking(agent);
                world.layer.possess(&mut world.tasks, agent);
                world.tasks.trace(agent, "possess", || []);
            }
        });
    }

    /// As [`Layer::release`](crate::Layer::release).
    pub fn release(&mut self, agent: AgentId) {
        if self.layer.is_possessed(agent) {
            self.at_once(|world| world.tasks.trace(agent, "release", || []));
            self.layer.release(agent);
        }
    }

    /// Whether the game has the agent's body.
    pub fn is_possessed(&self, agent: AgentId) -> bool {
        self.layer.is_possessed(agent)
    }

    /// As [`Layer::park`](crate::Layer::park). The agent's actions are [stopped](Event::Stop). Either
    /// [`pursue`](World::pursue) the request, or [take its reply](World::take_reply) after a later tick.
    pub fn park(&mut self, agent: AgentId) -> Option<RequestId> {
        let mut request = None;
        self.at_once(|world| {
            world.finish_atomic(agent);
            world.note_taking(agent);
            request = world.layer.park(&mut world.tasks, agent);
            world.tasks.trace(agent, "park", || []);
        });
        request
    }

    /// As [`Layer::ask`](crate::Layer::ask), with a request as from [`park`](World::park).
    pub fn ask(&mut self, agent: AgentId, condition: &str) -> Option<RequestId> {
        self.layer.ask(agent, condition)
    }

    /// The reply to a request, if it has come.
    pub fn take_reply(&mut self, request: RequestId) -> Option<Reply> {
        let reply = self.layer.take_reply(request)?;
        self.progress.sensing_for.take_if(|sensed_for| *sensed_for == request);
        if let Reply::Parked(parked) = &reply
            && let Ok(spawn) = crate::Spawn::unpark(parked)
            && let Some(agent) = self.names.get(&spawn.name).copied().filter(|agent| self.layer.name(*agent).is_none())
        {
            self.names.remove(&spawn.name);
            self.tasks.names.iter_mut().for_each(|names| _ = names.remove(&agent));
        }
        Some(reply)
    }

    /// Gives up an [`ask`](World::ask), so that its reply is not kept. A park cannot be given up.
    pub fn abandon_question(&mut self, request: RequestId) {
        self.progress.sensing_for.take_if(|sensed_for| *sensed_for == request);
        self.layer.abandon_question(request);
    }

    /// Takes a [`Notice::Trouble`] ahead of the next poll, to tell why a [pursuit](World::pursue) waits.
    pub fn take_trouble(&mut self) -> Option<String> {
        let is_trouble = |it: &Queued| matches!(it, Queued::Ready(Event::Notice(Notice::Trouble(_))));
        match self.tasks.queue.remove(self.tasks.queue.iter().position(is_trouble)?)? {
            Queued::Ready(Event::Notice(Notice::Trouble(trouble))) => Some(trouble),
            _ => None,
        }
    }

    /// Takes a request as far as it can go without the game, and without waiting. It needs no tick: no world time
    /// passes, and no mind thinks. Events that come meanwhile wait for the next [`poll`](World::poll).
    pub fn pursue(&mut self, request: RequestId) -> Result<Pursuit, Error> {
        loop {
            if let Some(reply) = self.take_reply(request) {
                return Ok(Pursuit::Done(reply));
            }
            self.check()?;
            match self.go_on_with(request) {
                Ok(Some(pursuit)) => return Ok(pursuit),
                Ok(None) => {}
                Err(error) => self.fail(error),
            }
        }
    }

    /// As [`Layer::next_action`](crate::Layer::next_action).
    pub fn next_action(&self, agent: AgentId) -> Option<&Term> {
        self.layer.next_action(agent)
    }

    /// As [`Senses::is_due`](crate::Senses::is_due), at an [`Event::Sense`](Event::Sense).
    pub fn is_due(&self, agent: AgentId, every: f64) -> bool {
        self.layer.senses.is_due(agent, every)
    }

    /// An atomic action from within which the game takes its agent has happened, and must not happen again.
    fn finish_atomic(&mut self, agent: AgentId) {
        let begun = self
            .layer
            .actions
            .of_kind(agent, ActionKind::Atomic)
            .filter(|(_, task)| task.is_with_game)
            .map(|(id, _)| id);
        for id in Vec::from_iter(begun) {
            self.layer.actions.begun(agent, id).into_iter().for_each(|(_, task)| task.is_with_game = false);
            self.layer.actions.end(&mut self.tasks, agent, id, Outcome::Succeeded);
        }
    }

    fn go_on_with(&mut self, request: RequestId) -> Result<Option<Pursuit>, Error> {
        let Some((is_sent, takes_all)) = self.layer.state_of(request) else {
            return Ok(Some(Pursuit::Done(Reply::Refused("there is no such request".into()))));
        };
        self.dial()?;
        if self.go_on_loading() || self.receive(self.progress.work.unwrap_or(Work::Tick(Pace::RealTime)))? {
            return Ok(None);
        }
        let has_room = self.connection.as_ref().is_some_and(|connection| connection.session.has_room());
        if is_sent || !has_room || self.saving.is_loading() {
            return Ok(Some(Pursuit::Waiting));
        }
        // A report goes with what its action has changed, and a spawn with what its agent perceives.
        let is_behind = takes_all && (self.layer.has_reply() || !self.layer.senses.have_had_a_round());
        let is_in_round = self.progress.is_sensing && !self.progress.has_started;
        if is_behind && !is_in_round && self.progress.sensing_for.is_none() {
            self.progress.sensing_for = Some(request);
            self.ask_to_sense();
            return Ok(Some(Pursuit::Sense));
        }
        let (now, framing) =
            ((self.tasks.tick, self.tasks.time_ms), if takes_all { Framing::Still } else { Framing::Questions });
        if let Some(connection) = &mut self.connection {
            connection.session.send_frame(&mut self.layer, &mut self.tasks, now, framing);
            connection.send();
        }
        Ok(None)
    }
}
