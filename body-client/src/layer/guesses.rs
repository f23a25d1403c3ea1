//! Starts what a mind has said that it would do next, in the tick of the success that it follows.

use std::collections::{BTreeSet, VecDeque};

use super::Layer;
use super::changes::{Predicate, predicate};
use super::roster::Roster;
use crate::performer::Performer;
use crate::proto::{self, ActionStatus};
use crate::term::OnTheWire;
use crate::{AgentId, Term};

#[derive(Default)]
pub(super) struct Guesses {
    pub by_agent: Roster<Guess>,
    pub taken: Vec<proto::TakenStep>,
    /// So many of the reports that wait have been looked at.
    looked_at: usize,
}

pub(super) struct Guess {
    /// The number and the time of the frame that it answers.
    frame: u64,
    time_ms: u64,
    until_ms: u64,
    depends_on: Option<Vec<Predicate>>,
    /// Each with the action whose success it follows.
    steps: VecDeque<(u64, Vec<(u64, Term)>)>,
}

impl<T> Layer<T> {
    /// What the agent will start next if its running action succeeds and nothing else changes, as far as its mind has
    /// told. That is for blending animations, and only in real time.
    pub fn next_action(&self, agent: AgentId) -> Option<&Term> {
        // A guess may have crossed the game's taking of the body.
        let is_taken = self.is_possessed(agent) || self.controls.is_leaving(agent);
        let (_, starts) = self.sound_guess(agent).filter(|_| !is_taken)?.steps.front()?;
        starts.last().map(|(_, action)| action)
    }

    fn sound_guess(&self, agent: AgentId) -> Option<&Guess> {
        let guess = self.stream.guesses.by_agent.get(agent)?;
        self.senses.changes.have_spared(agent, guess.frame, guess.depends_on.as_deref()).then_some(guess)
    }

    pub(super) fn hear_guess(&mut self, guess: proto::Guess, frame: u64, time_ms: u64) {
        let proto::Guess { agent, steps, depends_on, depends_on_all, until_ms } = guess;
        let (agent, start) = (AgentId(agent), |it: proto::StartAction| (it.id, Term::from_wire(it.action)));
        steps.iter().flat_map(|step| &step.starts).for_each(|start| self.actions.note_id(start.id));
        let steps = steps.into_iter().take_while(|step| !step.starts.is_empty());
        let steps: VecDeque<_> = steps.map(|step| (step.after, step.starts.into_iter().map(start).collect())).collect();
        let depends_on =
            (!depends_on_all).then(|| depends_on.iter().map(|it| predicate(&it.name, it.arity as usize)).collect());
        self.stream.guesses.by_agent.remove(agent);
        if !steps.is_empty() && self.agents.has(agent) {
            self.stream.guesses.by_agent.get_or_insert_with(agent, || Guess {
                frame,
                time_ms,
                until_ms,
                depends_on,
                steps,
            });
        }
    }

    /// Whether an action has ended since guesses were last followed, so that the body must sense before its report.
    pub(crate) fn has_unsensed_report(&self) -> bool {
        self.actions.final_reports(self.stream.guesses.looked_at).next().is_some()
    }

    /// Takes a step of each guess whose action has succeeded. The body has just sensed, and a frame for this time follows.
    /// Says whether it has started anything.
    pub(crate) fn follow_guesses(&mut self, body: &mut impl Performer<State = T>, time_ms: u64) -> bool {
        let from = std::mem::replace(&mut self.stream.guesses.looked_at, self.actions.backlog());
        let mut due = Vec::new();
        for (agent, report) in self.actions.final_reports(from) {
            let awaited = self.stream.guesses.by_agent.get(agent).and_then(|guess| guess.steps.front());
            match awaited.filter(|(after, _)| *after == report.action && report.status() == ActionStatus::Succeeded) {
                Some(_) => due.push(agent),
                None => self.senses.changes.note_anything(agent),
            }
        }
        if due.is_empty() {
            return false;
        }
        self.note_orders();
        let before = self.stream.guesses.taken.len();
        for agent in due {
            let is_good = self.sound_guess(agent).is_some_and(|it| it.time_ms < time_ms && time_ms < it.until_ms);
            let guess = self.stream.guesses.by_agent.get_mut(agent).filter(|_| is_good);
            let Some((_, starts)) = guess.and_then(|guess| guess.steps.pop_front()) else { continue };
            self.stream.guesses.taken.push(proto::TakenStep { agent: agent.0, action: starts[0].0 });
            starts.into_iter().for_each(|(id, action)| self.start(body, agent, id, action));
        }
        self.stream.guesses.taken.len() > before
    }

    /// Voids the guesses of those for whom anything but percepts and reports waits.
    fn note_orders(&mut self) {
        let changes = &mut self.senses.changes;
        let answered = self.stream.answers.iter().map(|(agent, _)| *agent);
        self.goals.changing().chain(answered).chain(self.controls.changing()).for_each(|it| changes.note_anything(it));
        if !self.messages.is_empty() {
            let receivers: BTreeSet<&str> = self.messages.iter().map(|message| message.receiver.as_str()).collect();
            let addressed = self.agents.iter().filter(|(_, agent)| receivers.contains(agent.spawn.name.as_str()));
            addressed.for_each(|(agent, _)| changes.note_anything(agent));
        }
    }

    /// All that waits is about to be sent.
    pub(super) fn spend_guesses(&mut self) -> Vec<proto::TakenStep> {
        self.stream.guesses.looked_at = 0;
        if self.senses.changes.is_on() {
            self.note_orders();
            for (agent, _) in self.actions.final_reports(0) {
                self.senses.changes.note_anything(agent);
                self.stream.guesses.by_agent.remove(agent);
            }
        }
        std::mem::take(&mut self.stream.guesses.taken)
    }
}
