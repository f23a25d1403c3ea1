//! Fills the roles of joint behaviors, and passes word between their members.

use std::collections::{BTreeMap, BTreeSet};

use mind_lang::ir::Name;

use super::agent_named;
use crate::agent::Mind;
use crate::behaviors::company::joints::{self, Gathering, Invitation, Refusal};
use crate::beliefs::Reads;
use crate::effect::{Members, StackId};
use crate::intentions::{conditions, failure, wait};
use crate::world::{World, output};

/// So many refusals are kept for the inspector.
const MOST_REFUSALS: usize = 8;
/// One try at filling the roles asks so many questions, beside one of each candidate for each role.
const MOST_QUESTIONS: usize = 10_000;

/// When it began, and its poster's age, name and stack.
type Poster = (u64, u64, Name, StackId);

#[derive(Clone, Default)]
pub(super) struct Joints {
    /// The agents whose programs have a joint behavior, by age.
    candidates: BTreeMap<u64, Name>,
    /// The age of each, and what it gathers for.
    known: BTreeMap<Name, (u64, Vec<Poster>)>,
    gatherings: BTreeSet<Poster>,
}

impl Joints {
    #[cfg(test)]
    pub fn size(&self) -> usize {
        self.candidates.len() + self.known.len() + self.gatherings.len()
    }
}

pub(super) fn index(world: &mut World, name: &Name) {
    if !world.shared.has_company {
        return;
    }
    let joints = &mut world.company.joints;
    if let Some((age, posters)) = joints.known.remove(name) {
        joints.candidates.remove(&age);
        posters.iter().for_each(|poster| _ = joints.gatherings.remove(poster));
    }
    let Some(seat) = world.shared.names.get(name).and_then(|place| world.places[*place as usize].as_ref()) else {
        return;
    };
    let gatherings = seat.agent.behaviors().filter_map(|it| Some((it.joint()?.gathering.as_ref()?.since, it.stack)));
    let posters: Vec<Poster> = gatherings.map(|(since, stack)| (since, seat.age, name.clone(), stack)).collect();
    if world.shared.program(seat.agent.program).has_joints || !posters.is_empty() {
        joints.candidates.insert(seat.age, name.clone());
        joints.gatherings.extend(posters.iter().cloned());
        joints.known.insert(name.clone(), (seat.age, posters));
    }
}

/// Works on an agent without waking it.
fn ask<T>(world: &mut World, name: &Name, work: impl FnOnce(&mut Mind) -> T) -> Option<T> {
    let place = *world.shared.names.get(name)?;
    let seat = triomphe::Arc::make_mut(world.places[place as usize].as_mut()?);
    let answer = Mind::with(&mut seat.agent, &world.shared, &mut world.workspace, work);
    output::carry_out_effects(world, place);
    Some(answer)
}

fn tell<T>(world: &mut World, name: &Name, work: impl FnOnce(&mut Mind) -> T) -> Option<T> {
    let place = *world.shared.names.get(name)?;
    world.with(place, work)
}

/// Whether a member still has its part in this joint behavior.
fn is_in(world: &World, (name, stack): &(Name, StackId), members: &Members) -> bool {
    agent_named(world, name).and_then(|(_, agent)| joints::formed(agent)) == Some((*stack, members))
}

pub(super) fn tell_of_partings(world: &mut World) {
    for (members, is_success) in std::mem::take(&mut world.company.parted) {
        for member in &members {
            if is_in(world, member, &members) {
                tell(world, &member.0, |mind| joints::hear_of_end(mind, member.1, is_success));
                world.company.attend_to(&member.0);
            }
        }
    }
}

/// For the agents whose records may have changed, or who have thought while they were courted.
pub(super) fn attend(world: &mut World, changed: &[Name]) {
    if !world.shared.has_company {
        return;
    }
    changed.iter().for_each(|name| _ = keep_in_step(world, name));
    let changed: Vec<&Name> = changed.iter().filter(|name| world.company.joints.known.contains_key(name)).collect();
    if changed.is_empty() {
        return;
    }
    // Each is courted anew by whatever asks it now.
    for name in &changed {
        let gathers = world.company.joints.known.get(name).is_some_and(|(_, posters)| !posters.is_empty());
        ask(world, name, |mind| mind.agent.behaviors_mut().courted = gathers.then(Box::default));
    }
    for poster in world.company.joints.gatherings.clone() {
        try_to_form(world, &poster, &changed);
    }
}

/// Ends a member whose partner is gone, and lets all go on once each has come to a `.together`.
fn keep_in_step(world: &mut World, name: &Name) -> Option<()> {
    let (id, members) = joints::formed(agent_named(world, name)?.1).map(|(id, members)| (id, members.clone()))?;
    let present: Vec<&(Name, StackId)> = members.iter().filter(|member| is_in(world, member, &members)).collect();
    let is_undecided = agent_named(world, name)?.1.running(id).ending.is_none();
    if is_undecided && (present.len() < members.len() || !members.contains(&(name.clone(), id))) {
        return tell(world, name, |mind| joints::hear_of_end(mind, id, false));
    }
    let arrivals = |(name, stack): &(Name, StackId)| {
        Some(joints::arrivals(agent_named(world, name)?.1, *stack)).filter(|it| !it.is_empty())
    };
    for ((name, _), stacks) in
        present.iter().zip(present.iter().map(|member| arrivals(member)).collect::<Option<Vec<_>>>()?)
    {
        tell(world, name, |mind| stacks.into_iter().for_each(|stack| wait::end_wait(mind, stack, Ok(()))));
    }
    Some(())
}

fn gathering<'m>(mind: &'m mut Mind, id: StackId) -> Option<&'m mut Gathering> {
    joints::joint_mut(mind.agent, id)?.gathering.as_mut()
}

/// One try at filling the roles.
struct Casting {
    invitation: Invitation,
    /// For each role after the first, the number of its member's plan.
    plans: Vec<u32>,
    questions: usize,
    refusals: Vec<(Name, usize, Refusal)>,
}

impl Casting {
    fn ask(&mut self, world: &mut World, role: usize, name: &Name) -> Option<u32> {
        let before = self.invitation.cast[role].replace(name.clone());
        let answer =
            ask(world, name, |mind| joints::consider(mind, &self.invitation, role)).unwrap_or(Err(Refusal::Absent));
        self.invitation.cast[role] = before;
        let is_news =
            self.refusals.len() < MOST_REFUSALS && self.refusals.iter().all(|it| (&it.0, it.1) != (name, role));
        self.refusals.extend(answer.err().filter(|_| is_news).map(|refusal| (name.clone(), role, refusal)));
        answer.ok()
    }

    /// Fills the roles from this one on.
    fn fill(
        &mut self,
        world: &mut World,
        role: usize,
        candidates: &mut dyn FnMut(&World, usize) -> Option<Name>,
    ) -> bool {
        let Some(named) = self.invitation.cast.get(role).cloned() else { return true };
        for at in 0..if named.is_some() { 1 } else { usize::MAX } {
            let Some(name) = named.clone().or_else(|| candidates(world, at)).filter(|_| self.questions > 0) else {
                break;
            };
            if self.invitation.cast.iter().enumerate().any(|(other, own)| other != role && own.as_ref() == Some(&name))
            {
                continue;
            }
            self.questions -= 1;
            let Some(plan) = self.ask(world, role, &name) else { continue };
            (self.invitation.cast[role], self.plans[role]) = (Some(name), plan);
            if self.fill(world, role + 1, candidates) {
                return true;
            }
            self.invitation.cast[role] = named.clone();
        }
        false
    }
}

/// Every candidate is asked when the poster is new or has become free, and else only if one who has changed is willing.
fn try_to_form(world: &mut World, (_, _, name, id): &Poster, changed: &[&Name]) -> Option<()> {
    let (id, has_changed) = (*id, changed.contains(&name));
    let own = agent_named(world, name)?.1.behavior(id)?.joint()?.gathering.as_ref()?;
    let (is_answered, was_busy) = (own.is_answered, own.was_busy);
    if was_busy && !has_changed {
        return None;
    }
    let invitation = ask(world, name, |mind| {
        joints::be_courted(mind, Reads::default());
        joints::is_poster_free(mind, id).then(|| joints::invitation(mind, id).ok()).flatten()
    })?;
    let (is_busy, mut refusals) = (invitation.is_none(), None);
    if let Some(invitation) = invitation {
        let roles = invitation.cast.len();
        let questions = MOST_QUESTIONS + roles * world.company.joints.candidates.len();
        let mut casting = Casting { invitation, plans: vec![0; roles], questions, refusals: Vec::new() };
        let mut is_willing = |other: &&Name| {
            let is_open = |cast: &[Option<Name>], role: usize| cast[role].as_ref().is_none_or(|named| named == *other);
            // Its condition for a later role may depend on who has the earlier ones.
            (1..roles).any(|role| {
                is_open(&casting.invitation.cast, role) && (casting.ask(world, role, other).is_some() || role > 1)
            })
        };
        if !is_answered || was_busy || changed.iter().filter(|other| **other != name).any(&mut is_willing) {
            casting.refusals.clear();
            if cast(world, &mut casting) {
                return form(world, (name, id), &casting);
            }
            refusals = Some(casting.refusals);
        }
    }
    ask(world, name, |mind| {
        let own = gathering(mind, id)?;
        (own.is_answered, own.was_busy) = (true, is_busy);
        refusals.map(|refusals| own.refusals = refusals)
    });
    (!is_answered).then(|| tell(world, name, |mind| conditions::make_stale(mind, id)))?
}

/// Those who gather for the same themselves are asked first, and then the oldest.
fn cast(world: &mut World, casting: &mut Casting) -> bool {
    let key = casting.invitation.goal.key();
    let is_after_it = |(_, _, name, id): &&Poster| {
        agent_named(world, name).is_some_and(|(_, it)| it.stacks.has(*id) && it.goal_of(*id).key() == key)
    };
    let gatherings = world.company.joints.gatherings.iter().filter(|_| casting.invitation.cast.contains(&None));
    let (mut order, mut next_age) = (Vec::from_iter(gatherings.filter(is_after_it).map(|poster| poster.2.clone())), 0);
    casting.fill(world, 1, &mut |world, at| {
        if at == order.len() {
            let (age, name) = world.company.joints.candidates.range(next_age..).next()?;
            next_age = age + 1;
            order.push(name.clone());
        }
        order.get(at).cloned()
    })
}

fn form(world: &mut World, (name, id): (&Name, StackId), Casting { invitation, plans, .. }: &Casting) -> Option<()> {
    let mut members: Members = vec![(name.clone(), id)];
    for (role, name) in invitation.cast.iter().flatten().enumerate().skip(1) {
        let join = |mind: &mut Mind| {
            joints::join(mind, invitation, role, plans[role]).inspect_err(|fault| failure::report_failure(mind, fault))
        };
        // If one cannot begin, the others find that it has left.
        members.push((name.clone(), tell(world, name, join)?.unwrap_or_default()));
    }
    for (name, stack) in &members {
        tell(world, name, |mind| joints::form(mind, *stack, &members));
        world.company.attend_to(name);
    }
    Some(())
}
