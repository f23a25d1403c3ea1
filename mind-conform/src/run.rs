//! One check from start to end, and the steps that its trials are made of.
//!
//! Between steps the body's last frame has no answer yet. A trial writes orders into that answer, and steps on.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use mind_host::edge::{self, refusal};
use mindwire_proto::v1::{self as proto, RefusalKind, attach_request, attach_response::Payload, command::Order};
use tokio::sync::mpsc;
use tokio::time::Instant;

use crate::actions::{DESPAWNED, Moment, OWED_WITHIN_MS};
use crate::guesses::Guess;
use crate::referee::Referee;
use crate::rules::Rule;
use crate::samples::{self, Sample};
use crate::stream::{Over, Stream, fatal};
use crate::{Options, Report};

pub const FAREWELL: &str = "mindwire conform has ended its check";

pub struct Run {
    pub options: Options,
    /// [`Options::actions`], for the wire.
    pub given: Vec<proto::Term>,
    pub arrivals: mpsc::Receiver<Stream>,
    pub stream: Option<Stream>,
    pub referee: Referee,
    pub epoch: u64,
    pub slowest_redial: Duration,
    pub last_action: u64,
    pub last_query: u64,
    /// The answer to the oldest frame that has none.
    orders: proto::MindFrame,
    /// By frame, the save, the parked minds and the replies that its answer will have.
    replies: BTreeMap<u64, proto::MindFrame>,
    /// While it is there, nothing is durable, and all that is said is kept for a recovery.
    pub log: Option<Log>,
}

#[derive(Default)]
pub struct Log {
    pub frames: Vec<proto::BodyFrame>,
    pub answers: Vec<Vec<u8>>,
}

impl Run {
    pub fn new(options: Options, arrivals: mpsc::Receiver<Stream>) -> Run {
        Run {
            options,
            given: Vec::new(),
            arrivals,
            stream: None,
            referee: Referee::default(),
            epoch: 0,
            slowest_redial: Duration::ZERO,
            last_action: 0,
            last_query: 0,
            orders: Default::default(),
            replies: BTreeMap::new(),
            log: None,
        }
    }

    /// Gives a sentence on how it ended.
    pub async fn play(&mut self) -> io::Result<String> {
        for action in &self.options.actions {
            let unfit = || io::Error::other(format!("--action `{action}` has a variable, or is too deep"));
            self.given.push(edge::wire(action).filter(|_| action.is_ground()).ok_or_else(unfit)?);
        }
        let wait = self.options.wait;
        let hello = match self.next_hello(wait).await {
            Ok(hello) => hello.ok_or_else(|| io::Error::other(format!("no body attached within {wait:?} (--wait)")))?,
            Err(over) => return Ok(self.end(over).await),
        };
        let specs = || hello.bodies.iter().flat_map(|manifest| &manifest.actions);
        if let Some(index) = self.given.iter().position(|term| !specs().any(|spec| samples::fits(term, spec))) {
            let known: Vec<_> = specs().map(|spec| format!("{}/{}", spec.name, spec.arity)).collect();
            let (action, known) = (&self.options.actions[index], known.join(", "));
            return Err(io::Error::other(format!("--action `{action}` is none of the body's actions: {known}")));
        }
        Ok(match self.try_all(hello).await {
            Ok(()) => "The check ran to its end.".into(),
            Err(over) => self.end(over).await,
        })
    }

    /// Cancels come first, since a body may stay for only so many ticks, and an ignored one takes 5 s to show.
    async fn try_all(&mut self, hello: proto::Hello) -> Result<(), Over> {
        self.welcome(hello, None).await?;
        self.receive().await?;
        // All deadlines lean on `unanswered`, so it is tested first.
        self.hold().await?;
        self.try_actions().await?;
        self.try_stream().await?;
        self.try_guesses().await?;
        self.try_redials().await
    }

    async fn end(&mut self, over: Over) -> String {
        let after = match self.referee.now.number {
            0 => "before its first frame".into(),
            number => format!("after frame {number}"),
        };
        // A body may leave at any time. One that crashes or dials again has not meant to.
        if let Some((rule, what)) = self.referee.provocation
            && (matches!(over, Over::Broke) || matches!(over, Over::Left) && self.dials_again().await)
        {
            self.report().breaks(rule, format!("the stream broke {after}, as soon as the body had {what}"));
        }
        match over {
            Over::Left => {
                self.stream = None;
                format!("The body left {after}.")
            }
            Over::Broke => format!("The connection broke {after}."),
            Over::Silent => format!("The body was silent for {:?} {after}.", self.options.patience),
            Over::Behind => format!("The body had not taken in its answers for {:?} {after}.", self.options.patience),
            Over::Refused(refusal) => {
                self.refuse(refusal.kind(), &refusal.message);
                format!("The check ended {after}, where a server would end the stream.")
            }
        }
    }

    pub fn refuse(&mut self, kind: RefusalKind, message: &str) {
        if let Some(stream) = self.stream.take() {
            stream.refuse(kind, message);
        }
    }

    pub fn into_report(mut self) -> Report {
        self.refuse(RefusalKind::Superseded, FAREWELL);
        self.referee.report
    }

    pub fn report(&mut self) -> &mut Report {
        &mut self.referee.report
    }

    pub async fn send(&mut self, envelope: Vec<u8>) -> Result<(), Over> {
        self.stream.as_ref().ok_or(Over::Left)?.send(envelope, self.options.patience).await
    }

    /// The next frame, not yet judged.
    pub async fn frame_within(&mut self, time: Duration) -> Result<proto::BodyFrame, Over> {
        let report = &mut self.referee.report;
        match self.stream.as_mut().ok_or(Over::Left)?.receive(time, report).await? {
            attach_request::Payload::Frame(frame) => Ok(frame),
            _ => Err(fatal(
                Rule::HelloFirst,
                refusal(RefusalKind::OutOfOrder, "a second Hello came on one stream"),
                report,
            )),
        }
    }

    pub async fn receive_within(&mut self, time: Duration) -> Result<(), Over> {
        let frame = self.frame_within(time).await?;
        self.referee.see(&frame)?;
        self.replies.extend(self.replies_to(&frame).map(|replies| (frame.number, replies)));
        self.cancel_for_possessions(&frame);
        if let Some(log) = &mut self.log {
            log.frames.push(frame);
        }
        Ok(())
    }

    /// Sees to it that a frame awaits its answer. Nobody thinks in a still frame, so no trial gets to answer one.
    pub async fn receive(&mut self) -> Result<(), Over> {
        let start = Instant::now();
        loop {
            match self.referee.pending.front() {
                None => self.receive_within(self.options.patience).await?,
                Some(frame) if !frame.is_still => return Ok(()),
                Some(_) if start.elapsed() > self.options.patience => return Err(Over::Silent),
                Some(_) => {
                    let answer = self.answer();
                    self.send(answer).await?;
                }
            }
        }
    }

    /// After a Welcome that is not exact.
    pub fn start_over(&mut self, is_resync: bool) {
        (self.orders, self.replies) = Default::default();
        self.referee.start_over(is_resync);
    }

    /// The envelope with the orders so far, which counts as sent.
    pub fn answer(&mut self) -> Vec<u8> {
        let number = self.referee.pending.pop_front().expect("a frame awaits its answer").number;
        let proto::MindFrame { save, parked, replies, .. } = self.replies.remove(&number).unwrap_or_default();
        let mut packed = mindwire_proto::packed::Writer::default();
        // A body that has offered to read both forms gets them in turn.
        if self.referee.hello.packed && number.is_multiple_of(2) {
            self.orders.commands.drain(..).for_each(|command| packed.plain_command(&command));
        }
        let answer = edge::encode(Payload::Frame(proto::MindFrame {
            number,
            packed_commands: packed.take(),
            outcomes: std::mem::take(&mut self.referee.agents.outcomes),
            durable_through: if self.log.is_some() { 0 } else { number },
            mark: mark(number),
            save,
            parked,
            replies,
            ..std::mem::take(&mut self.orders)
        }));
        if let Some(log) = &mut self.log {
            log.answers.push(answer.clone());
        }
        answer
    }

    pub async fn step(&mut self) -> Result<(), Over> {
        let answer = self.answer();
        self.send(answer).await?;
        self.receive().await
    }

    /// Steps at least once. `false` if patience ran out first.
    pub async fn step_until(&mut self, done: impl Fn(&Referee) -> bool) -> Result<bool, Over> {
        let start = Instant::now();
        loop {
            self.step().await?;
            if done(&self.referee) || start.elapsed() > self.options.patience {
                return Ok(done(&self.referee));
            }
        }
    }

    /// Sends the orders, and steps until the body has made this many frames since it had them.
    pub async fn deliver(&mut self, frames: u64) -> Result<(), Over> {
        let last = self.answering().number + frames - 1;
        if self.step_until(|referee| referee.now.received >= last).await? { Ok(()) } else { Err(Over::Behind) }
    }

    /// Sends the orders, and steps until the body has paid all that it owes, or is too late.
    pub async fn settle(&mut self) -> Result<(), Over> {
        let start = self.referee.now.time_ms;
        if !self.step_until(|referee| referee.actions.owes_nothing()).await? {
            let (moved, patience) = (self.referee.now.time_ms - start, self.options.patience);
            let why = format!("The body has {OWED_WITHIN_MS} ms, and its clock moved {moved} ms in {patience:?}.");
            let rules = self.referee.actions.forgive();
            self.report().not_exercised(&rules, &why);
        }
        Ok(())
    }

    /// The frame that the orders will answer.
    pub fn answering(&self) -> Moment {
        self.referee.pending[0]
    }

    pub fn start(&mut self, sample: &Sample) -> u64 {
        self.last_action += 1;
        let id = self.last_action;
        self.order(sample.agent, Order::Start(proto::StartAction { id, action: Some(sample.term.clone()) }));
        self.referee.actions.start(id, sample.clone(), self.answering());
        if !self.referee.agents.living.contains_key(&sample.agent) {
            self.referee.actions.void(id, DESPAWNED);
        }
        id
    }

    /// If no report follows, that breaks `rule`.
    pub fn cancel(&mut self, id: u64, rule: Rule) {
        let agent = self.referee.actions.all[&id].sample.agent;
        if self.referee.agents.living.contains_key(&agent) {
            self.order(agent, Order::Cancel(id));
            self.referee.actions.cancel(id, self.answering().number, rule);
        }
    }

    pub fn order(&mut self, agent: u64, order: Order) {
        self.orders.commands.push(proto::Command { agent, order: Some(order) });
    }

    pub fn give(&mut self, guess: Guess) {
        self.orders.guesses.push(guess.to_wire());
        self.referee.guesses.give(guess, self.answering());
    }

    /// If no answer follows, that breaks `rule`.
    pub fn ask(&mut self, agent: u64, pattern: proto::Term, rule: Rule) -> u64 {
        self.last_query += 1;
        self.orders.queries.push(proto::SenseQuery { id: self.last_query, agent, pattern: Some(pattern) });
        self.referee.actions.ask(self.last_query, agent, self.answering().number, rule);
        self.last_query
    }
}

pub fn mark(answer: u64) -> Vec<u8> {
    if answer == 0 { Vec::new() } else { answer.to_be_bytes().into() }
}
