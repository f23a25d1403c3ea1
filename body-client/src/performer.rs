//! What the layer needs of whoever carries actions out: a [`Body`](crate::Body) with its tokens, or a
//! [`World`](crate::World) whose game is told and reports later.

use std::sync::Arc;

use crate::{ActionKind, AgentId, Ending, GoalId, Notice, Outcome, Senses, Term};

/// An action as the mind gave it, with what the manifest says of it.
pub struct Order {
    pub id: u64,
    pub term: Term,
    pub kind: ActionKind,
    pub channels: Arc<[String]>,
}

/// Every [`Body`](crate::Body) is one.
pub trait Performer {
    /// What it keeps of an action that has begun.
    type State;

    /// The mind has given an action. [`ended`](Performer::ended) follows exactly once.
    fn ordered(&mut self, agent: AgentId, id: u64, action: &Term);

    /// The action's channels are free.
    fn begin(&mut self, agent: AgentId, order: &Order) -> Result<Self::State, Term>;

    /// An atomic action has begun. With `None` its outcome comes later.
    fn perform_at_once(&mut self, agent: AgentId, state: &mut Self::State) -> Option<Outcome>;

    /// Asks an action to stop, and says whether it has.
    fn cancel(&mut self, agent: AgentId, id: u64, state: &mut Self::State) -> bool;

    /// With no state, it never began.
    fn ended(&mut self, agent: AgentId, order: Order, state: Option<Self::State>, outcome: Outcome);

    fn goal_ended(&mut self, agent: AgentId, id: GoalId, goal: &Term, ending: Ending);

    fn perceive(&mut self, senses: &mut Senses);

    /// The candidates for a query. With `None` they come later.
    fn look_for(&mut self, agent: AgentId, id: u64, pattern: &Term) -> Option<Vec<Term>>;

    fn hear(&mut self, notice: Notice);
}
