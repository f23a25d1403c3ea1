//! The trials of one stream: queries, slow answers, unknown envelopes and parts.

use std::time::Duration;

use mindwire_proto::parts::HELLO_PART_BYTES;
use prost::encoding::bytes;

use crate::rules::Rule;
use crate::run::Run;
use crate::samples::{self, Sample};
use crate::stream::Over;

/// A body that sends nothing for this long is taken to be waiting for its answer.
pub const QUIET: Duration = Duration::from_millis(250);
/// A field that no version of the envelope will have.
const UNKNOWN_FIELD: u32 = 9999;
/// An answer is not padded beyond this to make it need parts.
const LARGEST_PADDING: usize = 64 << 20;
/// Query ids from here on make even an empty answer take some bytes, and still fit a double.
const LONG_IDS: u64 = 1 << 50;

impl Run {
    pub async fn try_stream(&mut self) -> Result<(), Over> {
        self.try_queries().await?;
        self.try_slow_answers().await?;
        self.try_unknown_envelope().await?;
        if self.referee.hello.part_bytes == 0 {
            self.report().not_offered(&[Rule::PartsJoined, Rule::PartsSent], "Its Hello has no part_bytes.");
            return Ok(());
        }
        self.try_large_answer().await?;
        self.try_large_frame().await
    }

    /// An agent with a body, which can be asked what it senses.
    fn witness(&self) -> Option<u64> {
        self.referee.agents.living.iter().find(|(_, agent)| !agent.body.is_empty()).map(|(id, _)| *id)
    }

    async fn try_queries(&mut self) -> Result<(), Over> {
        let Some(agent) = self.witness() else {
            self.report().not_exercised(&[Rule::QueryAnsweredOnce], "No agent has a body.");
            return Ok(());
        };
        for pattern in samples::patterns(&self.referee, agent) {
            self.ask(agent, pattern, Rule::QueryAnsweredOnce);
        }
        self.settle().await
    }

    /// Answers nothing until the body waits, or has plainly sent too much.
    pub async fn hold(&mut self) -> Result<(), Over> {
        while self.referee.pending.len() <= self.referee.limits.frames_in_flight as usize {
            match self.receive_within(QUIET).await {
                Err(Over::Silent) => break,
                received => received?,
            }
        }
        Ok(())
    }

    async fn try_slow_answers(&mut self) -> Result<(), Over> {
        let samples = self.samples();
        self.hold().await?;
        self.report().keeps(Rule::Unanswered);
        self.report().keeps(Rule::FramesInFlight);
        self.cross_a_despawn(&samples);
        self.deliver(self.referee.pending.len() as u64).await
    }

    /// An agent that has left in a later frame than the one being answered is, to a mind, still there.
    fn cross_a_despawn(&mut self, samples: &[Sample]) {
        let answering = self.answering().number;
        let has_left =
            |sample: &&Sample| self.referee.agents.departed.get(&sample.agent).is_some_and(|it| it.1 > answering);
        if let Some(sample) = samples.iter().find(has_left) {
            self.start(sample);
            self.report().keeps(Rule::DespawnedAgents);
        }
    }

    async fn try_unknown_envelope(&mut self) -> Result<(), Over> {
        self.referee.provocation = Some((Rule::UnknownEnvelopes, "an envelope of an unknown kind"));
        self.send(with_unknown_field(Vec::new(), 8)).await?;
        self.hold().await?;
        self.deliver(self.referee.pending.len() as u64).await?;
        self.referee.provocation = None;
        self.report().keeps(Rule::UnknownEnvelopes);
        Ok(())
    }

    /// An answer that is padded past the body's limit. A query in it shows that it was read.
    async fn try_large_answer(&mut self) -> Result<(), Over> {
        let (limit, number) = (self.referee.hello.part_bytes as usize, self.answering().number);
        if limit > LARGEST_PADDING {
            self.report().not_exercised(&[Rule::PartsJoined], "Its part_bytes is too large to reach.");
            return Ok(());
        }
        if let Some(agent) = self.witness().filter(|_| self.referee.report.is_kept(Rule::QueryAnsweredOnce)) {
            self.ask(agent, samples::nothing(), Rule::PartsJoined);
        }
        let answer = self.answer();
        self.referee.provocation = Some((Rule::PartsJoined, "an answer in parts"));
        self.send(with_unknown_field(answer.clone(), limit + limit / 2)).await?;
        match self.receive().await {
            // It may have gone silent for reasons of its own, but then the same answer, whole, would not wake it.
            Err(Over::Silent) => {
                self.send(answer).await?;
                self.receive().await?;
                self.report()
                    .breaks(Rule::PartsJoined, format!("it went on only when answer {number} came again, whole"));
            }
            received => received?,
        }
        if self.referee.now.received < number {
            self.step_until(|referee| referee.now.received >= number).await?;
        }
        self.referee.provocation = None;
        self.report().keeps(Rule::PartsJoined);
        self.settle().await
    }

    /// So many queries that their answers do not fit one part. Each may cost a game much, so it takes the one with
    /// the longest answer.
    async fn try_large_frame(&mut self) -> Result<(), Over> {
        let report = &self.referee.report;
        let can_ask = report.is_kept(Rule::QueryAnsweredOnce) && !report.is_broken(Rule::PartsJoined);
        if let Some(agent) = self.witness().filter(|_| can_ask && !report.is_kept(Rule::PartsSent)) {
            self.last_query = LONG_IDS;
            let patterns = samples::patterns(&self.referee, agent);
            let ids: Vec<_> = patterns.iter().map(|it| self.ask(agent, it.clone(), Rule::QueryAnsweredOnce)).collect();
            self.settle().await?;
            let sizes = ids.into_iter().map(|id| self.referee.actions.answer_bytes(id));
            let longest = sizes.zip(patterns).max_by_key(|(bytes, _)| *bytes);
            if let Some((Some(bytes), pattern)) = longest.filter(|_| self.witness() == Some(agent)) {
                // And some more, since the world moves on.
                for _ in 0..HELLO_PART_BYTES / bytes + 200 {
                    self.ask(agent, pattern.clone(), Rule::QueryAnsweredOnce);
                }
                self.settle().await?;
            }
        }
        self.report().not_exercised(&[Rule::PartsSent], "None of its frames was large enough.");
        Ok(())
    }
}

fn with_unknown_field(mut envelope: Vec<u8>, length: usize) -> Vec<u8> {
    bytes::encode(UNKNOWN_FIELD, &vec![0; length], &mut envelope);
    envelope
}
