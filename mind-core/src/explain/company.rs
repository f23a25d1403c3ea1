//! Who holds what, who waits, and why a partner has declined, in words.

use mind_lang::Term;

use super::Above;
use crate::behaviors::company::joints::{self, Gathering, Refusal};
use crate::behaviors::objects::reserving;
use crate::effect::StackId;
use crate::intentions::Mind;
use crate::shared::registry::Waiting;
use crate::words::listed;

/// So many things or names stand in one sentence.
const MOST_NAMED: usize = 8;

fn some_of(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().checked_sub(MOST_NAMED).filter(|more| *more > 0).map(|more| format!("{more} more"));
    listed(names.take(MOST_NAMED).chain(more))
}

fn holders_of(mind: &Mind<impl Above>, thing: &Term) -> Vec<String> {
    let (agents, game) = mind.shared.registry.holders(thing);
    agents.into_iter().map(|name| format!("`{name}`")).chain((game > 0).then(|| "the game".to_owned())).collect()
}

fn queue_lines(mind: &Mind<impl Above>, Waiting { turn, request, .. }: &Waiting) -> Vec<String> {
    let line = |want: &crate::shared::bookings::Want| {
        let (class, place) = (want.class.brief(), mind.shared.registry.place_in_queue(turn, want));
        let state = |thing: &Term| match holders_of(mind, thing) {
            holders if holders.is_empty() => format!("`{}` is free", thing.brief()),
            holders => format!("`{}` is held by {}", thing.brief(), some_of(holders.into_iter())),
        };
        match want.slots.is_empty() {
            true => format!("it waits for `{class}`, and knows of none"),
            false => {
                let states: Vec<String> = want.slots.iter().take(MOST_NAMED).map(|slot| state(&slot.thing)).collect();
                format!("it is number {place} in the queue for `{class}`: {}", states.join("; "))
            }
        }
    };
    request.sets.iter().flatten().take(MOST_NAMED).map(line).collect()
}

fn gathering_lines(mind: &Mind<impl Above>, id: StackId, gathering: &Gathering) -> Vec<String> {
    if gathering.was_busy {
        return vec!["it asks nobody to join while its own agent is busy".to_owned()];
    }
    let written = mind.written(id);
    let line = |(name, role, refusal): &(_, usize, Refusal)| {
        let why = match refusal {
            Refusal::Absent => "no agent has that name".to_owned(),
            Refusal::NoSuchJoint => "its program has no such joint behavior".to_owned(),
            Refusal::Possessed => "the game has its body".to_owned(),
            Refusal::InAnother => "it is in another joint behavior".to_owned(),
            Refusal::Busy(priority) => format!("what has its body has the priority {priority}"),
            Refusal::Condition => "the role's condition does not hold for it".to_owned(),
        };
        format!(
            "`{name}` has declined `{}`, as {why}",
            written.roles.get(*role).map_or("a role", |role| role.name.as_str())
        )
    };
    let nobody = gathering.refusals.is_empty().then(|| "there are too few agents to ask".to_owned());
    gathering.refusals.iter().map(line).chain(nobody).collect()
}

fn waiting_lines(mind: &Mind<impl Above>, id: StackId) -> Vec<String> {
    let entries = mind.shared.registry.entries_of(&mind.agent.name).iter().filter(|entry| entry.stack == id);
    let queues = entries.filter_map(|entry| entry.waiting.as_ref()).flat_map(|waiting| queue_lines(mind, waiting));
    let gathering = mind.agent.behavior(id).and_then(|running| running.joint()?.gathering.as_ref());
    queues.chain(gathering.into_iter().flat_map(|gathering| gathering_lines(mind, id, gathering))).collect()
}

/// For a stack whose behavior waits for a claim or for partners.
pub(super) fn why_waiting(mind: &Mind<impl Above>, id: StackId) -> Option<String> {
    waiting_lines(mind, id).into_iter().take(2).reduce(|all, line| format!("{all}, and {line}"))
}

/// What a behavior holds, with whom it acts, and what it waits for.
pub(super) fn describe_company(mind: &Mind<impl Above>, id: StackId) -> Vec<String> {
    let (running, own) = (mind.agent.running(id), format!("`{}`", mind.agent.name));
    let holding = |verb: &str, thing: &Term| {
        let others: Vec<String> = holders_of(mind, thing).into_iter().filter(|holder| *holder != own).collect();
        let with = if others.is_empty() { String::new() } else { format!(", with {}", some_of(others.into_iter())) };
        format!("it {verb} `{}`{with}", thing.brief())
    };
    let claimed = running
        .company
        .iter()
        .flat_map(|company| &company.claims.booking.held)
        .map(|(_, it)| holding("holds", &it.thing));
    let mut lines: Vec<String> = claimed.collect();
    let reserved = reserving::booking(mind.agent, running).unwrap_or_default().held;
    lines.extend(reserved.iter().map(|(_, slot)| holding("has reserved", &slot.thing)));
    lines.dedup();
    if let Some(joint) = running.joint().filter(|joint| joint.is_formed()) {
        let written = mind.written(id);
        let cast = written
            .roles
            .iter()
            .zip(&joint.members)
            .map(|(role, (name, _))| format!("`{name}` as `{}`", role.name.as_str()));
        let waits = if joints::arrivals(mind.agent, id).is_empty() {
            ""
        } else {
            ", and it waits for the others at a `.together`"
        };
        lines.push(format!("its members are {}{waits}", some_of(cast)));
    }
    lines.extend(waiting_lines(mind, id));
    lines
}
