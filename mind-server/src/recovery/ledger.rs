//! How far a world has come, beside what its body and its store have of it.

use std::collections::VecDeque;

use mind_host::edge::{self, refusal};
use mind_host::world::HostedWorld;
use mindwire_proto::v1::{BodyFrame, Hello, MindFrame, Refusal, RefusalKind, attach_response::Payload};
use prost::Message;
use prost::bytes::Bytes;

use super::checkpoint::{Answer, Checkpoint};
use super::inputs::Inputs;
use super::mark::Mark;

#[derive(Default)]
pub struct Ledger {
    /// The epoch in which frames were last numbered from 1. A body from before then counts other frames.
    since: u64,
    /// See [`Checkpoint::welcomed`].
    welcomed: u64,
    frames: u64,
    tick: u64,
    digest: u64,
    /// The last answers, which the body may not have.
    answers: VecDeque<Answer>,
    pub inputs: Inputs,
    /// The frames that the store's checkpoint has had.
    durable: u64,
    /// While the minds catch up with a body: the last answer that it has, and that answer's mark.
    replay: Option<(u64, Mark)>,
}

/// What came of a frame.
pub enum Outcome {
    Answer(Bytes),
    /// The body has its answer already.
    Replayed,
    /// So it has this one's, which is the last, and all were the same again.
    CaughtUp,
}

impl Ledger {
    pub fn from_checkpoint(checkpoint: Checkpoint) -> Ledger {
        let Checkpoint { since, welcomed, frames, tick, digest, answers, inputs, last_input, world: _ } = checkpoint;
        let inputs = Inputs::stored(inputs, last_input);
        Ledger { since, welcomed, frames, tick, digest, answers: answers.into(), inputs, durable: frames, replay: None }
    }

    /// All but the world.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            since: self.since,
            welcomed: self.welcomed,
            frames: self.frames,
            tick: self.tick,
            digest: self.digest,
            answers: self.answers.iter().cloned().collect(),
            inputs: self.inputs.waiting.clone(),
            last_input: self.inputs.last,
            world: Vec::new(),
        }
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Whether the body is known to have had an answer.
    pub fn is_acknowledged(&self) -> bool {
        self.frames > self.answers.len() as u64
    }

    pub fn note_welcome(&mut self, epoch: u64) {
        self.welcomed = epoch;
    }

    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// A checkpoint with these figures is in the store.
    pub fn confirm(&mut self, frames: u64, last_input: u64) {
        self.durable = frames;
        self.inputs.confirm(frames, last_input);
    }

    /// A store that was replaced counts its epochs from 1 again.
    pub fn note_epoch(&mut self, epoch: u64) {
        self.since = self.since.min(epoch);
    }

    /// Numbers frames from 1 again, for a new game or a resync.
    pub fn restart(&mut self, epoch: u64) {
        let mut inputs = std::mem::take(&mut self.inputs);
        inputs.taken.clear();
        *self = Ledger { since: epoch, tick: self.tick, inputs, ..Ledger::default() };
    }

    /// Gets ready to go on exactly, and gives the answers that the body lacks. If it cannot, it says why.
    pub fn recover(&mut self, hello: &Hello) -> Result<Vec<Bytes>, &'static str> {
        let body = hello.recovery.as_ref().ok_or("its Hello has no `recovery`")?;
        if hello.epoch < self.since {
            return Err("the frames have been numbered anew since its last Welcome");
        }
        // With no answer it has no mark, and only the epoch tells these minds from a new game that was never stored.
        if body.answered == 0 && hello.epoch > self.since.max(self.welcomed) {
            return Err("its last Welcome was to other minds");
        }
        if body.first_kept > self.frames.saturating_add(1) {
            return Err("it has not kept its frames since the last checkpoint");
        }
        let mark = Mark::decode(&body.mark[..]).map_err(|_| "its mark is not one that a server made")?;
        let Some(lacking) = self.frames.checked_sub(body.answered) else {
            self.replay = Some((body.answered, mark));
            return Ok(Vec::new());
        };
        let first = usize::try_from(lacking).ok().and_then(|lacking| self.answers.len().checked_sub(lacking));
        let first = first.ok_or("it lacks answers that it had acknowledged")?;
        if self.answers.get(first).map_or(self.digest, |answer| answer.digest_before) != mark.digest {
            return Err("its answers are not those that the minds gave");
        }
        self.replay = None;
        Ok(self.answers.range(first..).map(|answer| answer.envelope.clone()).collect())
    }

    /// Runs the next frame. With no store there is no checkpoint to come, so a body need keep no frame.
    pub fn run(
        &mut self,
        world: &mut HostedWorld,
        frame: BodyFrame,
        keep: usize,
        stored: bool,
    ) -> Result<Outcome, Refusal> {
        let number = self.frames.saturating_add(1);
        if frame.number != number {
            let message = format!("a frame has the number {}, and the next is {number}", frame.number);
            return Err(refusal(RefusalKind::OutOfOrder, message));
        }
        let unacknowledged = keep.min(frame.unanswered as usize);
        self.answers.drain(..self.answers.len().saturating_sub(unacknowledged));

        let inputs = match &self.replay {
            Some((_, mark)) => self.inputs.due_again(number, &mark.taken),
            None => self.inputs.due(number),
        };
        world.set_quiet(self.is_replaying());
        inputs.iter().for_each(|input| world.take(input));
        (self.frames, self.tick) = (number, frame.tick);
        let answer = world.answer(frame);
        if !stored {
            self.confirm(number, self.inputs.last);
        }
        let envelope = self.seal(answer);

        let Some((_, mark)) = self.replay.take_if(|(answered, _)| *answered == number) else {
            return Ok(if self.is_replaying() { Outcome::Replayed } else { Outcome::Answer(envelope) });
        };
        if mark.digest != self.digest {
            let message = format!("the frames up to {number} did not lead to the same answers again");
            return Err(refusal(RefusalKind::Diverged, message));
        }
        Ok(Outcome::CaughtUp)
    }

    /// Marks an answer, and keeps it until it is acknowledged.
    fn seal(&mut self, answer: MindFrame) -> Bytes {
        let digest_before = self.digest;
        self.digest = edge::digest(digest_before, &answer);
        let mark = Mark { digest: self.digest, taken: self.inputs.taken.clone() }.encode_to_vec();
        let answer = MindFrame { mark, durable_through: self.durable, ..answer };
        let envelope = Bytes::from(edge::encode(Payload::Frame(answer)));
        self.answers.push_back(Answer { digest_before, envelope: envelope.clone() });
        envelope
    }
}
