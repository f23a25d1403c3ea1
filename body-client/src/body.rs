//! What a game implements.

use crate::{AgentId, Notice, Senses, Term};

/// The game's side of Taylor and Padgham's connecting layer, for all its agents.
///
/// An action goes through [`parse`](Body::parse) once its channels are free. In each tick after that it gets
/// [`next_token`](Body::next_token), [`evaluate`](Body::evaluate) and [`execute`](Body::execute). However it ends,
/// [`neutral_pose`](Body::neutral_pose) follows. An `Err` fails the action, and the program sees it as `reason(R)`.
pub trait Body {
    /// One action's state, from which its tokens come as they are needed.
    type Tokens;
    /// One tick of an action.
    type Token;

    /// The command parser. The action's name and arity are those of an action in the agent's manifest.
    fn parse(&mut self, agent: AgentId, action: &Term) -> Result<Self::Tokens, Term>;

    /// The action's next token, made for the world as it is now. With `None` the action has succeeded.
    fn next_token(&mut self, agent: AgentId, tokens: &mut Self::Tokens) -> Result<Option<Self::Token>, Term>;

    /// The evaluator: whether the token can still be carried out.
    fn evaluate(&self, _agent: AgentId, _token: &Self::Token) -> Result<(), Term> {
        Ok(())
    }

    /// The executor. An atomic action succeeds with its first token, whatever this returns.
    fn execute(&mut self, agent: AgentId, token: Self::Token) -> Progress;

    /// Returns these channels to rest. Called once for each action that was parsed.
    fn neutral_pose(&mut self, _agent: AgentId, _tokens: Self::Tokens, _channels: &[String]) {}

    /// Automatic senses: say what agents perceive now. Called before each frame, so that a report reaches the mind
    /// together with what the action changed. In lockstep that can be several times in a tick.
    fn sense(&mut self, _senses: &mut Senses) {}

    /// Goal-directed senses: answers `.sense(Pattern)`, best first. Terms that do not match are left out for you.
    fn query(&mut self, _agent: AgentId, _pattern: &Term) -> Vec<Term> {
        Vec::new()
    }

    /// Hears of what happens, in order.
    fn notice(&mut self, _notice: Notice) {}
}

/// Where an action stands after one of its tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It gets another token in the next tick.
    Continues,
    /// It has succeeded.
    Done,
}
