//! Actions and channels, for an inspector: who has what, and who waits for it.

use std::cmp::Reverse;

use mind_lang::ir::{Builtin, Op, Step};

use super::explanation::Link;
use super::hindsight::MAX_ITEMS;
use super::view::{ActionView, ChannelUser, ChannelView};
use super::{Above, causes, chain, observer};
use crate::body::{Action, Claim, Stage, actions, arbiter, switches, turns};
use crate::effect::{StackId, Ticket};
use crate::intentions::{Mind, State, schedule, titles};
use crate::shared::{Channels, WHOLE_BODY};

/// What led to the step that asked for it. Once its stack has moved on, only a watcher knows all of that.
pub(super) fn chain_of(mind: &Mind<impl Above>, action: &Action) -> Vec<Link> {
    let stack = mind.agent.stacks.get(action.stack);
    if stack.is_some_and(|stack| matches!(stack.state, State::Acting(ticket) if ticket == action.ticket)) {
        return chain::chain(mind, action.stack);
    }
    observer::noted_request(mind, action.ticket).unwrap_or_else(|| chain_to_start(mind, action).unwrap_or_default())
}

/// The chain as far as a running plan that has passed a `.start` of this action.
fn chain_to_start(mind: &Mind<impl Above>, action: &Action) -> Option<Vec<Link>> {
    let mut chain = chain::chain(mind, actions::asker(mind, action).filter(|_| !action.blocking)?);
    let starts = |(step, _): &&(Step, _)| match step {
        Step::Call(call) => call.op() == Some(Op::Call(Builtin::Start)) && call.args()[0].key() == action.term.key(),
        _ => false,
    };
    while let Some(link) = chain.pop() {
        let (id, depth) = link.frame?;
        let frame = &mind.agent.stacks[id].frames[depth];
        if let Some((_, span)) = frame.plan.open(mind.shared).steps[..frame.next as usize].iter().rfind(starts) {
            chain.push(Link { step: link.place.at(*span), ..link });
            return Some(chain);
        }
    }
    None
}

/// Who keeps an intention from these channels.
pub fn who_holds(mind: &Mind<impl Above>, root: StackId, channels: Channels, is_claim: bool) -> Option<String> {
    let rank = arbiter::rank(mind, root);
    let keeps = |claim: &&Claim| {
        let goes_first = is_claim
            || arbiter::rank(mind, claim.root) > rank
            || switches::suspender_of(mind, claim.root) == Some(root);
        claim.held && claim.root != root && claim.channels & channels != 0 && goes_first
    };
    let claimant = mind.agent.claims().iter().find(keeps);
    let claimant = claimant.map(|claim| (titles::goal_text(mind, claim.stack), claim.root, claim.channels));
    let occupant = || {
        let occupant = arbiter::occupants(mind, channels).next().filter(|_| !is_claim)?;
        Some((occupant.term.brief(), occupant.root, occupant.channels))
    };
    let (name, holder, held) = claimant.or_else(occupant)?;
    let standing = match arbiter::rank(mind, holder) {
        _ if holder == root => "for the same intention".to_owned(),
        _ if switches::suspender_of(mind, holder) == Some(root) => "and is still making way".to_owned(),
        own if own == rank => format!("and came first at the same priority of {rank}"),
        own => format!("at priority {own} against {rank}"),
    };
    Some(format!("`{name}` has {}, {standing}", actions::channel_text(mind, held & channels)))
}

fn why_waiting(mind: &Mind<impl Above>, action: &Action) -> String {
    if mind.agent.possession().is_some() {
        return "the game has the body".to_owned();
    }
    let halted = actions::asker(mind, action).and_then(|id| causes::why_halted(mind, id));
    let taken = || who_holds(mind, action.root, action.channels, false);
    let kept = || {
        let keeper = chain::title(mind, turns::turn_keeper(mind, action.root, action.channels)?, 0);
        Some(format!("`{keeper}` has begun to act, and goes first until it ends, waits or comes round"))
    };
    halted.or_else(taken).or_else(kept).unwrap_or_else(|| "another that wants its channels goes first".to_owned())
}

pub fn action_activity(mind: &Mind<impl Above>, ticket: Ticket) -> String {
    let Some(action) = actions::action(mind, ticket) else { return "acting".to_owned() };
    match action.stage {
        Stage::Running => format!("doing `{}`", action.term.brief()),
        Stage::Cancelling(..) => format!("waiting for the body to stop `{}`", action.term.brief()),
        Stage::Wanted(_) => format!("waiting to do `{}`: {}", action.term.brief(), why_waiting(mind, action)),
    }
}

/// Those under way come first.
pub fn describe_actions(mind: &Mind<impl Above>) -> Vec<ActionView> {
    let (under_way, waiting): (Vec<&Action>, Vec<&Action>) =
        mind.agent.actions().iter().partition(|action| action.is_under_way());
    let described = under_way.into_iter().chain(waiting).take(MAX_ITEMS).map(|action| {
        let (id, stage, waits_for) = match action.stage {
            Stage::Wanted(_) => (0, "waiting", why_waiting(mind, action)),
            Stage::Running => (action.id, "running", String::new()),
            Stage::Cancelling(..) => (action.id, "cancelling", "the body has not reported its end".to_owned()),
        };
        let chain = chain_of(mind, action);
        let (channels, stack) = (actions::channel_names(mind, action.channels), action.stack.serial());
        ActionView { id, action: action.term.brief(), stage, channels, stack, waits_for, chain }
    });
    described.collect()
}

pub fn describe_channels(mind: &Mind<impl Above>) -> Vec<ChannelView> {
    let user = |title, is_behavior, root: StackId| ChannelUser {
        title,
        is_behavior,
        intention: root.serial(),
        priority: schedule::priority(mind, root),
    };
    let claims = mind.agent.claims().iter();
    let claims =
        claims.map(|claim| (claim.channels, claim.held, user(titles::goal_text(mind, claim.stack), true, claim.root)));
    let actions = mind.agent.actions().iter().filter(|action| !matches!(action.stage, Stage::Cancelling(..)));
    let actions =
        actions.map(|action| (action.channels, action.is_running(), user(action.term.brief(), false, action.root)));
    let mut users: Vec<(Channels, bool, ChannelUser)> = claims.chain(actions).collect();
    users.sort_by_key(|(_, holds, user)| (!holds).then_some(Reverse(user.priority)));
    let channel = |(bit, name): (usize, String)| {
        let those = |holding: bool| {
            let those = users.iter().filter(|(channels, holds, _)| channels >> bit & 1 == 1 && *holds == holding);
            those.take(MAX_ITEMS).map(|(.., user)| user.clone()).collect()
        };
        ChannelView { name, holders: those(true), waiters: those(false) }
    };
    actions::channel_names(mind, WHOLE_BODY).into_iter().enumerate().map(channel).collect()
}
