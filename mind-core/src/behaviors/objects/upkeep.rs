//! Watches a behavior's needs while its rules run, and has them met anew when they no longer hold.

use mind_lang::Term;
use mind_lang::ir::Need;

use super::inventory::Scope;
use super::{inventory, needs};
use crate::behaviors::work::{Progress, Slot};
use crate::behaviors::{Above, switching, work};
use crate::body::actions;
use crate::effect::StackId;
use crate::fault::Fallible;
use crate::intentions::{Agent, Mind};
use crate::query::Query;

/// How things stand with the objects that were chosen.
#[derive(Clone, Copy, PartialEq)]
enum Loss {
    None,
    /// One has been used up, has left the hand or no longer suits. The action that is under way may be the cause.
    Lapsed,
    /// One is gone from the agent, or from its sight.
    Lost,
}

/// `in_hand` are the objects that have been there, and gains those that are now.
fn loss(
    query: &mut Query<Agent<impl Above>>,
    id: StackId,
    sets: &[Vec<Need>],
    in_hand: &mut Vec<Term>,
) -> Fallible<Loss> {
    let (chosen, base) = (&query.agent.running(id).needs.chosen, query.agent.stacks[id].base());
    let mut has_lapsed = false;
    for (class, object, is_carried) in chosen {
        if !is_carried {
            if !inventory::is_of_class(query, object, class, false, Scope::Perceived)? {
                return Ok(Loss::Lost);
            }
        } else if !inventory::says(query, "carrying", object)? {
            if inventory::serves(query, object, &[(class.clone(), false), (class.clone(), true)])? {
                return Ok(Loss::Lost);
            }
            has_lapsed = true;
        } else if !inventory::says(query, "in_hand", object)? {
            has_lapsed |= in_hand.contains(object);
        } else if !in_hand.contains(object) {
            in_hand.push(object.clone());
        }
    }
    let mut suits = sets.iter().flatten().all(|need| need.narrowing.is_none());
    for set in sets.iter().filter(|set| set.len() == chosen.len()) {
        suits = suits || is_met_by(query, set, base, chosen)?;
    }
    Ok(match chosen.is_empty() {
        true => Loss::Lost,
        false if has_lapsed || !suits => Loss::Lapsed,
        false => Loss::None,
    })
}

fn is_met_by(
    query: &mut Query<Agent<impl Above>>,
    set: &[Need],
    base: u32,
    chosen: &[(Term, Term, bool)],
) -> Fallible<bool> {
    for (need, (class, object, _)) in set.iter().zip(chosen) {
        if query.resolve(&need.class, base)?.standalone() != *class || !inventory::suits(query, need, base, object)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Keeps the needs met during execute. `Done` means that the rules may run.
pub fn restore_needs(mind: &mut Mind<impl Above>, id: StackId) -> Progress {
    if mind.written(id).needs.is_empty() && !mind.agent.running(id).needs.is_acquiring() {
        return Progress::Done;
    }
    let restored =
        must_restore(mind, id).and_then(|must| if must { needs::acquire(mind, id) } else { Ok(Progress::Waiting) });
    match restored {
        Ok(Progress::Done) => Progress::Moved,
        Ok(Progress::Waiting) if !mind.running(id).needs.is_acquiring() => Progress::Done,
        Ok(progress) => progress,
        Err(fault) => work::trouble(mind, id, Slot::Main, fault),
    }
}

fn must_restore(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<bool> {
    let (written, stack) = (mind.written(id), &mind.agent.stacks[id]);
    if mind.agent.running(id).needs.is_acquiring() {
        return Ok(true);
    }
    // While a behavior below has the body, the hands are its business.
    if written.needs.is_empty()
        || !stack.stale
        || stack.children.iter().any(|child| switching::has_the_body(mind, *child))
    {
        return Ok(false);
    }
    let mut in_hand = std::mem::take(&mut mind.running(id).needs.in_hand);
    let loss = mind.track(id, |query| loss(query, id, &written.needs, &mut in_hand))?;
    let is_put_off = loss == Loss::Lapsed && actions::awaits_report(mind, id);
    let needs = &mut *mind.running(id).needs;
    (needs.in_hand, needs.is_put_off) = (in_hand, is_put_off);
    Ok(std::mem::take(&mut needs.disturbed) || loss != Loss::None && !is_put_off)
}
