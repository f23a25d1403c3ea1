//! An operator's change, from its text to what the core is told.

use mind_core::inspect::Operation;
use mindwire_proto::v1::operate_request;

use crate::log;

/// Checkpoints and recordings hold each change, as text.
const LONGEST: usize = 64 << 10;

/// Checkpoints and recordings hold it, so tags never change.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Operate {
    #[prost(string, tag = "1")]
    pub agent: String,
    #[prost(oneof = "operate_request::Change", tags = "3, 4, 5, 6")]
    pub change: Option<operate_request::Change>,
    #[prost(int32, optional, tag = "7")]
    pub priority: Option<i32>,
}

impl Operate {
    /// What it asks for, or what is wrong with it.
    pub fn operation(&self) -> Result<Operation, String> {
        use operate_request::Change::*;
        let operation = match (&self.change, self.priority) {
            (Some(AddGoal(goal)), priority) => Operation::AddGoal(literal(goal, &["+!", "!"])?, priority),
            (Some(_), Some(_)) => return Err("only a goal that is added can have a priority".to_owned()),
            (Some(DropGoal(goal)), _) => Operation::DropGoals(literal(goal, &["-!", "!"])?),
            (Some(AddBelief(belief)), _) => Operation::AddBelief(literal(belief, &["+"])?),
            (Some(DropBelief(belief)), _) => Operation::DropBeliefs(literal(belief, &["-"])?),
            (None, _) => return Err("a change needs one of add_goal, drop_goal, add_belief and drop_belief".to_owned()),
        };
        operation.check().map(|()| operation)
    }

    /// It counts from the next frame on.
    pub(crate) fn apply(&self, core: &mut mind_core::World, world: &str) {
        if let Err(why) = self.operation().and_then(|operation| core.operate(&self.agent, operation)) {
            tracing::error!(target: log::WORLD, world, "an operator's change is not made: {why}");
        }
    }
}

/// It may have the sign and the full stop that it would have in a program.
fn literal(text: &str, signs: &[&str]) -> Result<mind_lang::Term, String> {
    if text.len() > LONGEST {
        return Err(format!("the text passes the limit of {LONGEST} bytes"));
    }
    let text = text.trim();
    let text = signs.iter().find_map(|sign| text.strip_prefix(sign)).unwrap_or(text);
    mind_lang::parse_term(text.strip_suffix('.').unwrap_or(text)).map_err(|errors| errors.to_string())
}
