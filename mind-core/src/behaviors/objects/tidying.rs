//! What becomes of objects when a behavior makes way or ends: stowed, kept in hand, handed over, or put back.

use std::cmp::Reverse;
use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Key, Name, Phase, Trigger};

use super::{inventory, needs, recall};
use crate::behaviors::work::{Progress, Slot};
use crate::behaviors::{Above, errands, rules, running, standing, switching, work};
use crate::body::{Claim, arbiter, switches};
use crate::effect::{Effect, StackId};
use crate::fault::{Blame, Failure, Fallible};
use crate::intentions::{Mind, Standing, Suspender, plans};

const FETCH: Key = Name::short_key("fetch", 1);
const STOW: Key = Name::short_key("stow", 1);

/// One step of the default of any phase but init.
pub fn tidy(mind: &mut Mind<impl Above>, id: StackId, slot: Slot) -> Fallible<Progress> {
    let work = work::work_in(mind, id, slot);
    let (phase, handled) = (work.phase, work.handled.to_vec());
    let is_executing = mind.running(id).main.as_ref().is_some_and(|main| main.phase == Phase::Execute);
    let (goal, object) = match phase {
        Phase::Terminate | Phase::SwitchOut => ("stow", next_to_stow(mind, id, phase, &handled)?),
        Phase::SwitchIn if is_executing => ("wield", needs::next_to_wield(mind, id, &handled)?),
        Phase::Cleanup => ("put_back", next_to_put_back(mind, id)?),
        _ => return Ok(Progress::Done),
    };
    let Some(object) = object else {
        let above = mind.agent.behaviors_above(id).nth(1).filter(|_| goal == "stow");
        above.into_iter().for_each(|above| disturb_needs(mind, above));
        return Ok(Progress::Done);
    };
    work::work_in(mind, id, slot).handled.push(object.clone());
    work::post_job(mind, id, slot, Term::structure(goal, [object]))
}

fn next_to_stow(mind: &mut Mind<impl Above>, id: StackId, phase: Phase, handled: &[Term]) -> Fallible<Option<Term>> {
    if !mind.loaded.has_needs || !plans::has_plans(mind, Trigger::Achieve, STOW) {
        return Ok(None);
    }
    let running = mind.agent.running(id);
    let plain = mind.shared.settings.plain_hrp;
    let next = if phase == Phase::SwitchOut { running.suspender.clone() } else { running.successor.clone() }
        .unwrap_or_default();
    // Those that go on running, above it or beside it, keep what they use.
    let stays = |claim: &&Claim| claim.stack != id && claim.held && mind.standing(claim.stack) != Standing::Yielding;
    let in_use: Vec<Term> = mind
        .agent
        .claims()
        .iter()
        .filter(stays)
        .flat_map(|claim| mind.agent.running(claim.stack).needs.carried().cloned())
        .collect();
    mind.query(id, |query| {
        query.trial(|query| {
            for object in inventory::all(query, "in_hand")?.into_iter().filter(|object| !handled.contains(object)) {
                let is_own = query.agent.running(id).needs.carried().any(|own| *own == object);
                if if plain {
                    is_own
                } else {
                    !in_use.contains(&object) && !inventory::serves(query, &object, &next.needs)?
                } {
                    return Ok(Some(object));
                }
            }
            Ok(None)
        })
    })
}

/// What runs once this behavior has ended. A waiting one that needs what is carried may be chained.
pub fn successor(mind: &mut Mind<impl Above>, id: StackId) -> Option<Arc<Suspender>> {
    if mind.shared.settings.plain_hrp || !mind.loaded.has_needs {
        return None;
    }
    let above = mind.agent.behaviors_above(id).nth(1);
    match (above, mind.standing(id)) {
        (None, _) => next_in_line(mind, id),
        (_, Standing::Yielding) => Some(standing::yields_to(mind, id)),
        (Some(above), _) if mind.agent.running(above).ending.is_some() => successor(mind, above),
        (Some(above), _) => rules::next_rule(mind, above, id),
    }
}

fn next_in_line(mind: &mut Mind<impl Above>, id: StackId) -> Option<Arc<Suspender>> {
    let Claim { root, channels, .. } = *mind.claim(id);
    let waits = |claim: &&Claim| {
        let intention = &mind.agent.stacks[claim.root].intention;
        let is_free =
            !intention.suspended && switches::suspender_of(mind, claim.root).is_none_or(|suspender| suspender == root);
        !claim.held && claim.root != root && claim.channels & channels != 0 && is_free
    };
    let mut line: Vec<(i32, StackId, StackId)> = mind
        .agent
        .claims()
        .iter()
        .filter(waits)
        .map(|claim| (arbiter::rank(mind, claim.root), claim.stack, claim.root))
        .collect();
    line.sort_by_key(|(rank, ..)| Reverse(*rank));
    let (highest, _, first) = *line.first()?;
    for (rank, stack, root) in line {
        if i64::from(rank) + i64::from(mind.written(stack).slack) >= i64::from(highest)
            && needs_something_carried(mind, stack)
        {
            mind.claim(stack).chained = Some(highest).filter(|_| root != first);
            return Some(switching::describe_intention(mind, root));
        }
    }
    Some(switching::describe_intention(mind, first))
}

fn needs_something_carried(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    let carried = mind.ask(|query| inventory::all(query, "carrying")).unwrap_or_default();
    mind.agent.running(id).ending.is_none() && carried.iter().any(|object| needs_object(mind, id, object))
}

fn needs_object(mind: &mut Mind<impl Above>, id: StackId, object: &Term) -> bool {
    let needs = &mind.agent.running(id).needs;
    if needs.prepared.contains(object) || needs.carried().any(|own| own == object) {
        return true;
    }
    let classes = needs::classes_needed(mind, id);
    mind.ask(|query| inventory::serves(query, object, &classes)).unwrap_or(false)
}

/// Notes that the behavior above a `!fetch` answers for its object.
#[inline(always)]
pub fn note_taking(mind: &mut Mind<impl Above>, id: StackId, goal: &Term) {
    if !mind.agent.claims().is_empty() && goal.key() == Some(FETCH) && goal.is_ground() {
        answer_for(mind, id, goal);
    }
}

fn answer_for(mind: &mut Mind<impl Above>, id: StackId, goal: &Term) {
    let Some(owner) = mind.agent.behaviors_above(id).next() else { return };
    let (serial, object) = (mind.agent.next_serial(), &goal.args()[0]);
    // What it no longer carries is not its to put back, and a long-lived behavior would pile such entries up.
    let mut taken = std::mem::take(&mut *mind.running(owner).taken);
    taken
        .retain(|(_, old)| old != object && mind.ask(|query| inventory::says(query, "carrying", old)).unwrap_or(false));
    taken.push((serial, object.clone()));
    *mind.running(owner).taken = taken;
}

/// `.keep`
pub fn keep(mind: &mut Mind<impl Above>, id: StackId, object: &Term) -> Fallible {
    let above: Vec<StackId> = mind.agent.behaviors_above(id).collect();
    if above.is_empty() {
        return Err(Failure::new(Blame::Mistake, "wrong_arguments", "`.keep` belongs in a behavior"));
    }
    above.into_iter().for_each(|behavior| mind.running(behavior).taken.retain(|(_, taken)| taken != object));
    recall::memory(mind).let_off(object);
    mind.emit(Effect::Company);
    Ok(())
}

/// The first object that was taken, is still carried and has no heir. Those that have one are handed over.
pub fn next_to_put_back(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<Option<Term>> {
    let handled = work::work_in(mind, id, Slot::Main).handled.to_vec();
    let mut taken = Vec::clone(&mind.running(id).taken);
    taken.sort_by_key(|(_, object)| errands::rank_of_return(mind.agent, object));
    for (serial, object) in taken {
        if handled.contains(&object) || !mind.ask(|query| inventory::says(query, "carrying", &object))? {
            continue;
        }
        match heir(mind, id, &object) {
            Some(heir) => hand_over(mind, id, heir, serial, object),
            None => return Ok(Some(object)),
        }
    }
    Ok(None)
}

/// The behavior that will want an object: the nearest above, the oldest that is not ending, or the parent for its
/// next rule.
fn heir(mind: &mut Mind<impl Above>, id: StackId, object: &Term) -> Option<StackId> {
    if mind.shared.settings.plain_hrp || mind.running(id).needs.hands_nothing_over {
        return None;
    }
    let above = mind.agent.behaviors_above(id).skip(1).filter(|above| !mind.agent.running(*above).is_closing());
    let others =
        mind.agent.claims().iter().map(|claim| claim.stack).filter(|other| mind.agent.running(*other).ending.is_none());
    let heir = above.chain(others).collect::<Vec<_>>().into_iter().find(|other| needs_object(mind, *other, object));
    heir.or_else(|| keeper_for_next_rule(mind, id, object)).or_else(|| errands::heir(mind, id, object))
}

/// The object is owed meanwhile, so the behavior under that rule answers for it as it begins.
fn keeper_for_next_rule(mind: &mut Mind<impl Above>, id: StackId, object: &Term) -> Option<StackId> {
    let above = mind.agent.stacks[id]
        .parent
        .filter(|above| rules::ends_its_rule(mind, id) && running::is_undecided(mind, *above))?;
    let next = rules::next_rule(mind, above, id)?;
    mind.ask(|query| inventory::serves(query, object, &next.needs))
        .unwrap_or(false)
        .then(|| recall::memory(mind).owe(object.clone()))?;
    Some(above)
}

/// Has a behavior answer for the objects that are owed, and that it or one below it needs.
#[inline]
pub fn inherit_objects(mind: &mut Mind<impl Above>, id: StackId) {
    let Some(owed) = mind.agent.objects().map(|memory| memory.owed()).filter(|owed| !owed.is_empty()) else {
        return;
    };
    let (owed, written, mut wants) = (owed.to_vec(), mind.written(id), Suspender::default());
    let below = written.below.iter().filter(|_| written.prepares && !mind.shared.settings.plain_hrp);
    let code = written.0.code();
    below.filter_map(|plan| code.plans[*plan as usize].behavior.as_deref()).for_each(|it| wants.expect(code, it));
    for object in owed {
        if needs_object(mind, id, &object)
            || mind.ask(|query| inventory::serves(query, &object, &wants.needs)).unwrap_or(false)
        {
            let serial = mind.agent.next_serial();
            entrust(mind, id, serial, object);
        }
    }
}

fn hand_over(mind: &mut Mind<impl Above>, id: StackId, heir: StackId, serial: u64, object: Term) {
    mind.running(id).taken.retain(|(_, taken)| *taken != object);
    entrust(mind, heir, serial, object);
}

fn entrust(mind: &mut Mind<impl Above>, heir: StackId, serial: u64, object: Term) {
    mind.emit(Effect::Company);
    let taken = &mut *mind.running(heir).taken;
    if taken.iter().all(|(_, other)| *other != object) {
        taken.insert(taken.partition_point(|(earlier, _)| *earlier < serial), (serial, object));
    }
}

/// A behavior below may have put things away.
fn disturb_needs(mind: &mut Mind<impl Above>, id: StackId) {
    if !mind.written(id).needs.is_empty() {
        mind.running(id).needs.disturbed = true;
    }
}

/// What a behavior has not put back is left to the one above. If it meant to, that stays owed too.
pub fn pass_up_leftovers(mind: &mut Mind<impl Above>, id: StackId) {
    let above = mind.agent.behaviors_above(id).nth(1);
    if let Some(above) = above.filter(|_| mind.agent.running(id).phase.is_some()) {
        disturb_needs(mind, above);
    }
    for (serial, object) in Vec::clone(&mind.agent.running(id).taken) {
        if mind.ask(|query| inventory::says(query, "carrying", &object)).unwrap_or(false) {
            if mind.agent.running(id).main.as_ref().is_some_and(|main| main.was_cut() || main.handled.contains(&object))
            {
                recall::memory(mind).owe(object.clone());
            }
            above.into_iter().for_each(|above| hand_over(mind, id, above, serial, object.clone()));
        }
    }
}
