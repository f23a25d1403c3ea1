//! Finds intentions that wait for each other's channels, and fails the youngest.

use mind_lang::Term;
use pathfinding::directed::strongly_connected_components::strongly_connected_components;

use super::arbiter::Wish;
use super::{Above, actions, arbiter, switches};
use crate::effect::StackId;
use crate::fault::Failure;
use crate::frame::ActionKind;
use crate::intentions::{Cause, Complaint, Mind, failure, titles};

/// Says whether it failed one.
pub(super) fn break_deadlock(mind: &mut Mind<impl Above>, waiting: &[Wish]) -> bool {
    let actions = mind.agent.actions();
    // Only one that holds something can be waited for.
    let claimants = mind.agent.claims().iter().filter(|claim| claim.has_channels()).map(|claim| claim.root);
    let starters = actions.iter().filter(|action| action.is_running() && !action.blocking).map(|action| action.root);
    let holding: Vec<StackId> = claimants.chain(starters).collect();
    let blocks = |wish: &&Wish| wish.blocks && holding.contains(&wish.root);
    // One that has an action of its own under way will move on when that ends.
    let moves =
        |root: StackId| actions.iter().any(|action| action.root == root && action.blocking && action.is_under_way());
    let waits = waiting.iter().filter(blocks).map(|wish| (wish, holders_for_good(mind, wish)));
    let waits: Vec<(&Wish, Vec<StackId>)> =
        waits.filter(|(wish, holders)| !holders.is_empty() && !moves(wish.root)).collect();
    let awaited = |root: &StackId| -> Vec<StackId> {
        waits.iter().filter(|(wish, _)| wish.root == *root).flat_map(|(_, holders)| holders.iter().copied()).collect()
    };
    let roots: Vec<StackId> = waits.iter().map(|(wish, _)| wish.root).collect();
    let cycles = strongly_connected_components(&roots, awaited).into_iter();
    let cycles = cycles.filter(|members| members.len() > 1 || awaited(&members[0]).contains(&members[0]));
    let youngest = cycles.flatten().max();
    let Some(wish) = waits.iter().find(|(wish, _)| Some(wish.root) == youngest).map(|(wish, _)| **wish) else {
        return false;
    };
    let rival = holders_for_good(mind, &wish)
        .first()
        .filter(|rival| **rival != wish.root)
        .map(|rival| titles::goal_title(mind, *rival, 0));
    let (goal, channels) = (titles::goal_title(mind, wish.root, 0), actions::channel_text(mind, wish.channels));
    let (message, hint) = match rival {
        Some(rival) => (
            format!("`{goal}` waits for {channels} behind `{rival}`, which waits in turn"),
            "let each stop what it has started, or claim all that it uses, before it asks for more",
        ),
        None => (
            format!("`{goal}` waits for {channels} behind an open action that it started itself"),
            "`.stop` that action first",
        ),
    };
    let message = format!("a deadlock was broken by failing this step: {message}");
    mind.warn_at_step(wish.stack, Complaint { cause: Cause::Past, message, hint: hint.to_owned() });
    let fault = Failure::because("deadlock", Term::word("deadlock"), "it waits for channels in a cycle");
    if wish.is_claim {
        Above::give_up_claim(mind, wish.stack, fault);
    } else {
        failure::fail(mind, wish.stack, fault);
    }
    true
}

/// Who keeps what a wish needs for as long as they wait themselves: by a claim, or by a started open-ended action.
fn holders_for_good(mind: &Mind<impl Above>, wish: &Wish) -> Vec<StackId> {
    let rank = arbiter::rank(mind, wish.root);
    let is_awaited = |holder: &StackId| {
        wish.is_claim || arbiter::rank(mind, *holder) > rank || switches::suspender_of(mind, *holder) == Some(wish.root)
    };
    let mut holders: Vec<StackId> = arbiter::claimants(mind, wish.root, wish.channels).filter(is_awaited).collect();
    let started = arbiter::occupants(mind, wish.channels)
        .filter(|action| !wish.is_claim && !action.blocking && action.kind == ActionKind::Open);
    holders.extend(started.map(|action| action.root).filter(|holder| arbiter::rank(mind, *holder) >= rank));
    holders
}
