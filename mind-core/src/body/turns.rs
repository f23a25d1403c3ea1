//! An intention that has begun to act goes before others of its priority, until it ends, waits, or its loop comes round.

use super::actions::Action;
use super::{Above, arbiter};
use crate::effect::StackId;
use crate::intentions::Mind;
use crate::shared::Channels;

/// The channels that an intention keeps, if it has its turn.
#[inline]
pub(super) fn turn_of(mind: &Mind<impl Above>, root: StackId) -> Option<Channels> {
    mind.agent.stacks.get(root)?.intention.turn
}

/// Another intention that keeps some of these channels between its actions, so that nobody walks off while its
/// hands are at work. It keeps them only for as long as an action lasts that will end, so none waits for ever.
#[inline]
pub fn turn_keeper(mind: &Mind<impl Above>, root: StackId, channels: Channels) -> Option<StackId> {
    let keeps = |action: &&Action| {
        let Some(kept) = turn_of(mind, action.root) else {
            return false;
        };
        let is_next = || {
            let mut occupants = arbiter::occupants(mind, action.channels).peekable();
            let follows = occupants.peek().is_some() && occupants.all(Action::is_work);
            follows && action.since.is_some()
        };
        kept & channels != 0
            && (action.is_work() || is_next())
            && arbiter::rank(mind, action.root) >= arbiter::rank(mind, root)
    };
    mind.agent.actions().iter().filter(|action| action.root != root).find(keeps).map(|action| action.root)
}
