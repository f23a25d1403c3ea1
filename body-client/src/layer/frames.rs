//! The layer's side of the wire. A [`Connection`](crate::Connection) calls these; so can a test or another transport.

use std::mem;

use mindwire_proto::packed::Writer;

use super::{Layer, Stream, plain};
use crate::performer::Performer;
use crate::proto::{self, GoalEnding, command::Order};
use crate::term::OnTheWire;
use crate::{AgentId, Emotion, Ending, GoalId, Message, Notice, Phase, Problem, ProblemKind, Term, TraceEntry};

/// A crowd that shares a fault has it all at once. The game is told of each; the log needs only a taste.
const PROBLEMS_LOGGED: usize = 20;

/// What a frame is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Framing {
    Plain,
    /// It follows guesses, and asks for more.
    Anticipating,
    /// It has all that waits, but nobody thinks.
    Still,
    /// As `Still`, and it asks for a save.
    StillSaving,
    /// It has only questions.
    Questions,
}

impl<T> Layer<T> {
    /// Asks the body for its senses, and makes the next frame of all that changed since the last.
    pub fn take_frame(&mut self, body: &mut impl Performer<State = T>, tick: u64, time_ms: u64) -> proto::BodyFrame {
        plain(self.take_packed_frame(body, tick, time_ms, Framing::Plain))
    }

    pub(crate) fn take_packed_frame(
        &mut self,
        body: &mut impl Performer<State = T>,
        tick: u64,
        time_ms: u64,
        framing: Framing,
    ) -> proto::BodyFrame {
        // A guess that was taken needs its own time, and thought.
        let has_taken = !self.stream.guesses.taken.is_empty();
        let framing = if framing == Framing::StillSaving { Framing::Still } else { framing };
        let framing = if framing == Framing::Still && has_taken { Framing::Anticipating } else { framing };
        self.stream.owes_thought = match framing {
            Framing::Still | Framing::StillSaving => self.waits_for_frame(),
            Framing::Questions => self.stream.owes_thought,
            Framing::Plain | Framing::Anticipating => false,
        };
        self.stream.has_arrivals = matches!(framing, Framing::Still | Framing::Questions) && self.has_arrivals();
        let items =
            if framing == Framing::Questions { Default::default() } else { self.take_items(body, time_ms, framing) };
        let (stream, changes) = (&mut self.stream, &mut self.senses.changes);
        let (anticipate, still) =
            (framing == Framing::Anticipating, matches!(framing, Framing::Still | Framing::Questions));
        stream.frames_sent += 1;
        changes.pass(stream.frames_sent, anticipate || still && changes.is_on());
        let (number, unanswered, questions) =
            (stream.frames_sent, stream.in_flight.len() as u32, self.controls.take_questions(stream.announced));
        // The minds' clock stands still with them.
        stream.time_ms = if still && stream.frames_sent > 1 { stream.time_ms } else { time_ms };
        stream.in_flight.push_back(stream.time_ms);
        proto::BodyFrame { number, tick, time_ms: stream.time_ms, unanswered, anticipate, still, questions, ..items }
    }

    pub(crate) fn sense(&mut self, body: &mut impl Performer<State = T>, time_ms: u64) {
        self.senses.set_time(time_ms);
        body.perceive(&mut self.senses);
    }

    fn take_items(&mut self, body: &mut impl Performer<State = T>, time_ms: u64, framing: Framing) -> proto::BodyFrame {
        self.sense(body, time_ms);
        while framing == Framing::Anticipating && self.follow_guesses(body, time_ms) && self.has_unsensed_report() {
            self.sense(body, time_ms);
        }
        let mut taken = self.spend_guesses();
        for &agent in &self.stream.refused {
            self.goals.end_all_of(body, agent, &Ending::Failed("spawn_refused".into()));
        }
        let mut goals = if self.stream.afresh { self.goals.afresh() } else { self.goals.take() };
        if self.stream.afresh {
            self.senses.afresh();
        }
        let mut sensed = self.senses.take();
        (self.stream.afresh, self.stream.loaded) = (false, false);
        let (forget, forget_all) = self.take_forgets();

        let (stream, departed) = (&mut self.stream, mem::take(&mut self.departed));
        let (mut possessions, controls) = (mem::take(&mut self.controls.possessions), &self.controls);
        let has_mind =
            |agent| !departed.contains(&agent) && !stream.refused.contains(&agent) && !controls.has_left(agent);
        taken.retain(|step| has_mind(AgentId(step.agent)));
        possessions.retain(|possession| has_mind(AgentId(possession.agent)));
        if !departed.is_empty() || !stream.refused.is_empty() || controls.any_leaving() {
            sensed.retain(|agent| has_mind(AgentId(agent)));
        }
        goals.retain(|goal| has_mind(AgentId(goal.agent)));
        let mut reports = Writer::default();
        self.actions
            .reports()
            .drain(..)
            .filter(|(agent, _)| has_mind(*agent))
            .for_each(|(_, it)| reports.plain_report(&it));
        let answers = stream.answers.drain(..).filter(|(agent, _)| has_mind(*agent)).map(|(_, it)| it).collect();

        let known = departed.iter().filter(|agent| agent.0 <= stream.announced && !stream.refused.remove(agent));
        let despawns = known.map(|agent| agent.0).collect();
        let newcomers = self.agents.starting_at(AgentId(stream.announced + 1));
        let spawns = newcomers.map(|(id, agent)| agent.spawn.to_wire(id)).collect();
        stream.announced = self.last_agent;
        proto::BodyFrame {
            despawns,
            spawns,
            answers,
            goals,
            messages: mem::take(&mut self.messages),
            taken,
            possessions,
            parks: self.controls.take_parks(),
            forget,
            forget_all,
            bodies: mem::take(&mut self.new_manifests),
            packed_reports: reports.take(),
            ..sensed.into_frame()
        }
    }

    /// Carries out the minds' answer to the oldest unanswered frame.
    pub fn apply(&mut self, body: &mut impl Performer<State = T>, frame: proto::MindFrame) {
        if let Err(message) = self.try_apply(body, frame) {
            let problem = proto::Problem { kind: proto::ProblemKind::BadItem.into(), agent: 0, message };
            self.hear_problems(body, vec![problem]);
        }
    }

    /// It stops where a packed list is malformed.
    pub(crate) fn try_apply(
        &mut self,
        body: &mut impl Performer<State = T>,
        frame: proto::MindFrame,
    ) -> Result<(), String> {
        let time_ms = self.stream.in_flight.pop_front().unwrap_or_default();
        frame.trace.into_iter().for_each(|entry| body.hear(Notice::Trace(TraceEntry::from_wire(entry))));
        for proto::Printed { agent, text } in frame.printed {
            tracing::info!(target: "body_client::agents", "[{agent}] {text}");
            body.hear(Notice::Printed { agent, text });
        }
        self.hear_problems(body, frame.problems);
        frame.emotions.into_iter().for_each(|change| self.show_emotion(change, time_ms));
        self.show_packed_emotions(frame.packed_emotions, time_ms)?;
        frame.phases.into_iter().for_each(|change| self.show_phase(change));
        self.show_packed_phases(frame.packed_phases)?;
        frame.ways.into_iter().for_each(|change| self.show_way(change));
        frame.commands.into_iter().for_each(|command| self.obey(body, command));
        self.obey_packed(body, frame.packed_commands)?;
        frame.guesses.into_iter().for_each(|guess| self.hear_guess(guess, frame.number, time_ms));
        frame.queries.into_iter().for_each(|query| self.answer(body, query));
        frame.outcomes.into_iter().for_each(|outcome| self.end_goal(body, outcome));
        frame.messages.into_iter().for_each(|message| body.hear(Notice::Message(Message::from_wire(message))));
        frame.replies.into_iter().for_each(|reply| self.hear_reply(reply));
        frame.parked.into_iter().for_each(|parked| self.hear_parked(body, parked));
        Ok(())
    }

    /// Starts over, as after a Welcome that is not exact. Actions fail with `body_lost`, sense events not yet sent are forgotten, and the
    /// next frame is number 1, with every agent, percept and open goal.
    pub fn resync(&mut self, body: &mut impl Performer<State = T>) {
        if self.has_history() {
            self.agents.retain(|_, agent| {
                agent.phase = None;
                agent.way.clear();
                // The minds will tell of those that they have, and not that the others are over.
                agent.emotions.retain(|emotion| !emotion.has_arguments());
                true
            });
        }
        self.actions.resync(body);
        self.goals.resync(|agent| self.agents.has(agent));
        self.senses.resync();
        self.controls.resync();
        self.departed.clear();
        self.forgets.veterans = self.forgets.veterans.max(self.stream.announced);
        self.stream = Stream { afresh: true, ..Stream::default() };
    }

    /// Whether an intention waits for something that the next frame will carry.
    pub(crate) fn has_reply(&self) -> bool {
        self.actions.final_reports(0).next().is_some() || !self.stream.answers.is_empty()
    }

    /// Whether an intention would go on if there were a further frame.
    pub(crate) fn waits_for_frame(&self) -> bool {
        self.stream.owes_thought || self.has_reply()
    }

    /// Whether a mind is coming back that has yet to think. The game may not have told it all before the next tick.
    pub(crate) fn has_arrivals(&self) -> bool {
        let mut newcomers = self.agents.starting_at(AgentId(self.stream.announced + 1));
        self.stream.has_arrivals || self.stream.afresh || newcomers.any(|(_, agent)| agent.spawn.is_parked())
    }

    /// Whether any minds have been told of this layer's world.
    pub(crate) fn has_history(&self) -> bool {
        self.stream.frames_sent > 0 || self.stream.loaded
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.stream.loaded
    }

    /// Makes the first frame of a layer with no history fit for minds that have one.
    pub(crate) fn begin_afresh(&mut self) {
        self.stream.afresh = true;
    }

    pub(crate) fn last_action(&self) -> u64 {
        self.actions.highest_id()
    }

    /// How many changes wait for the next frame.
    pub(crate) fn backlog(&self) -> usize {
        self.senses.backlog() + self.actions.backlog() + self.goals.backlog() + self.departed.len()
    }

    fn obey(&mut self, body: &mut impl Performer<State = T>, command: proto::Command) {
        let id = AgentId(command.agent);
        match command.order {
            Some(Order::Start(start)) => self.start(body, id, start.id, Term::from_wire(start.action)),
            Some(Order::Cancel(action)) => self.actions.cancel(body, id, action),
            Some(Order::Flush(_)) => self.actions.flush(body, id),
            None => {}
        }
    }

    pub(super) fn start(&mut self, body: &mut impl Performer<State = T>, agent: AgentId, id: u64, action: Term) {
        // The command may have crossed the agent's despawn.
        let Some(known) = self.agents.get(agent) else { return };
        if self.controls.is_leaving(agent) {
            return self.actions.note_id(id);
        }
        if self.controls.possessed.contains(&agent) {
            return self.actions.turn_down(agent, id);
        }
        let spec = known.manifest.and_then(|index| self.manifests[index].spec(&action));
        self.actions.start(body, agent, id, action, spec);
    }

    fn answer(&mut self, body: &mut impl Performer, query: proto::SenseQuery) {
        let agent = AgentId(query.agent);
        if self.agents.has(agent) {
            let pattern = Term::from_wire(query.pattern);
            if let Some(found) = body.look_for(agent, query.id, &pattern) {
                self.give_answer(agent, query.id, &pattern, &found);
            }
        }
    }

    pub(crate) fn give_answer(&mut self, agent: AgentId, query: u64, pattern: &Term, found: &[Term]) {
        let matches = found.iter().filter(|term| pattern.matches(term)).map(Term::to_wire).collect();
        self.stream.answers.push((agent, proto::SenseAnswer { query, matches }));
    }

    fn end_goal(&mut self, body: &mut impl Performer, outcome: proto::GoalOutcome) {
        let ending = match outcome.ending() {
            _ if self.stream.refused.contains(&AgentId(outcome.agent)) => Ending::Failed("spawn_refused".into()),
            GoalEnding::Succeeded => Ending::Succeeded,
            GoalEnding::Dropped => Ending::Dropped,
            GoalEnding::Failed | GoalEnding::Unspecified => Ending::Failed(Term::from_wire(outcome.reason)),
        };
        self.goals.end(body, GoalId(outcome.id), ending);
    }

    fn hear_problems(&mut self, body: &mut impl Performer, problems: Vec<proto::Problem>) {
        let problems: Vec<_> = problems.into_iter().map(Problem::from_wire).filter(|it| self.is_news(it)).collect();
        for problem in problems.iter().take(PROBLEMS_LOGGED) {
            match problem.kind {
                ProblemKind::SpawnRefused => tracing::warn!(target: "body_client::spawns", "{}", problem.message),
                _ => tracing::warn!(target: "body_client::agents", "{}", problem.message),
            }
        }
        if let Some(more @ 1..) = problems.len().checked_sub(PROBLEMS_LOGGED) {
            tracing::warn!(target: "body_client::agents", "the same frame has {more} more problems");
        }
        problems.into_iter().for_each(|problem| body.hear(Notice::Problem(problem)));
    }

    /// Notes a refused spawn. Frames that crossed its refusal name an unknown agent, which is no news.
    fn is_news(&mut self, problem: &Problem) -> bool {
        let Some(agent) = problem.agent else { return true };
        let alive = self.agents.has(agent);
        if problem.kind == ProblemKind::SpawnRefused && (alive || self.departed.contains(&agent)) {
            self.stream.refused.insert(agent);
            self.controls
                .refusals
                .extend((alive && !problem.message.is_empty()).then(|| (agent, problem.message.clone())));
        }
        problem.kind != ProblemKind::UnknownAgent || (alive && !self.stream.refused.contains(&agent))
    }

    fn show_emotion(&mut self, change: proto::EmotionChange, time_ms: u64) {
        let Some(agent) = self.agents.get_mut(AgentId(change.agent)) else { return };
        if change.over {
            return agent.emotions.retain(|known| known.name != change.name);
        }
        let emotion = Emotion::from_wire(change, time_ms);
        match agent.emotions.iter_mut().find(|known| known.name == emotion.name) {
            Some(known) => *known = emotion,
            None => agent.emotions.push(emotion),
        }
    }

    fn show_way(&mut self, proto::WayChange { agent, actions }: proto::WayChange) {
        if let Some(agent) = self.agents.get_mut(AgentId(agent)) {
            agent.way = Term::all_from_wire(actions);
        }
    }

    fn show_phase(&mut self, proto::PhaseChange { agent, behavior, phase }: proto::PhaseChange) {
        if let Some(agent) = self.agents.get_mut(AgentId(agent)) {
            agent.phase = (!behavior.is_empty()).then_some(Phase { behavior, phase });
        }
    }
}
