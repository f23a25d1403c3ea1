//! Where the wire's messages become the core's frames, and back.

mod decode;
mod digest;
mod envelope;
mod hello;
mod inbound;
mod outbound;
mod plain;
mod term;

use std::collections::BTreeSet;

use mind_core::{AgentId, BodyFrame, MindFrame, Problem, ProblemKind, Report};
use mind_lang::Term;
use mindwire_proto::v1 as proto;

pub use decode::check_items;
pub use digest::digest;
pub use envelope::{Outline, encode, malformed, part, payload, refusal, token_of_hello};
pub use hello::{check_hello, manifest};
pub use outbound::emotion;
pub use plain::{bad_items, source, wire};

/// One world's conversions. It answers in the body's place for orders that the wire could not carry.
#[derive(Default)]
pub struct Edge {
    unsent_actions: Vec<(AgentId, u64)>,
    unsent_queries: Vec<(AgentId, u64)>,
}

impl Edge {
    /// Converts a frame, lets `think` answer it, and converts the answer.
    pub fn exchange(
        &mut self,
        frame: proto::BodyFrame,
        think: impl FnOnce(BodyFrame) -> MindFrame,
    ) -> proto::MindFrame {
        let number = frame.number;
        let (mut frame, skipped) = inbound::frame(frame);
        let stays = |(agent, _): &(AgentId, u64)| !frame.despawns.contains(agent);
        let failure = |(_, action)| (action, Report::Failed(Term::atom("unsendable")));
        frame.reports.extend(self.unsent_actions.drain(..).filter(stays).map(failure));
        frame.answers.extend(self.unsent_queries.drain(..).filter(stays).map(|(_, query)| (query, Vec::new())));

        let mut answer = think(frame);
        answer.problems.splice(..0, skipped.problems);
        leave_out_echoes(&mut answer.problems);
        answer.outcomes.splice(..0, skipped.outcomes);
        outbound::frame(number, answer, self)
    }
}

/// The items that came with a refused spawn name an unknown agent. Saying so would only bury the cause.
fn leave_out_echoes(problems: &mut Vec<Problem>) {
    let refused = problems.iter().filter(|problem| problem.kind == ProblemKind::SpawnRefused);
    let refused: BTreeSet<_> = refused.map(|problem| problem.agent).collect();
    problems.retain(|problem| problem.kind != ProblemKind::UnknownAgent || !refused.contains(&problem.agent));
}
