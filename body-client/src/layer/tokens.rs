//! Actions as runs of tokens, one for each tick: how a [`Body`] performs.

use super::Layer;
use crate::performer::{Order, Performer};
use crate::{AgentId, Body, Ending, GoalId, Notice, Outcome, Progress, Senses, Term};

impl<T> Layer<T> {
    /// Runs one token of each running action: agents in the order of their spawns, and actions oldest first.
    pub fn act(&mut self, body: &mut impl Body<Tokens = T>) {
        self.actions.advance(body, run_token);
    }
}

/// Gives an outcome if the action is over.
#[inline(always)]
fn run_token<B: Body>(body: &mut B, agent: AgentId, tokens: &mut B::Tokens) -> Option<Outcome> {
    let token = match body.next_token(agent, tokens) {
        Ok(Some(token)) => token,
        Ok(None) => return Some(Outcome::Succeeded),
        Err(reason) => return Some(Outcome::Failed(reason)),
    };
    if let Err(reason) = body.evaluate(agent, &token) {
        return Some(Outcome::Failed(reason));
    }
    (body.execute(agent, token) == Progress::Done).then_some(Outcome::Succeeded)
}

impl<B: Body> Performer for B {
    type State = B::Tokens;

    fn ordered(&mut self, agent: AgentId, id: u64, action: &Term) {
        self.notice(Notice::Started { agent, id, action: action.clone() });
    }

    fn begin(&mut self, agent: AgentId, order: &Order) -> Result<B::Tokens, Term> {
        self.parse(agent, &order.term)
    }

    fn perform_at_once(&mut self, agent: AgentId, tokens: &mut B::Tokens) -> Option<Outcome> {
        Some(run_token(self, agent, tokens).unwrap_or(Outcome::Succeeded))
    }

    fn cancel(&mut self, _: AgentId, _: u64, _: &mut B::Tokens) -> bool {
        true
    }

    fn ended(&mut self, agent: AgentId, order: Order, tokens: Option<B::Tokens>, outcome: Outcome) {
        if let Some(tokens) = tokens {
            self.neutral_pose(agent, tokens, &order.channels);
        }
        self.notice(Notice::Ended { agent, id: order.id, action: order.term, outcome });
    }

    fn goal_ended(&mut self, agent: AgentId, id: GoalId, _: &Term, ending: Ending) {
        self.notice(Notice::GoalEnded { agent, id, ending });
    }

    fn perceive(&mut self, senses: &mut Senses) {
        senses.begin_round();
        self.sense(senses);
    }

    fn look_for(&mut self, agent: AgentId, _: u64, pattern: &Term) -> Option<Vec<Term>> {
        Some(self.query(agent, pattern))
    }

    fn hear(&mut self, notice: Notice) {
        self.notice(notice);
    }
}
