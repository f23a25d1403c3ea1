//! Fills the roles of joint behaviors, and passes word between their members.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use mind_lang::ir::{Key, Name};

use super::agent_named;
use crate::agent::Mind;
use crate::behaviors::company::joints::{self, Gathering, Invitation, Refusal};
use crate::behaviors::company::waiting::{Preference, preference};
use crate::beliefs::Reads;
use crate::effect::{Members, StackId};
use crate::intentions::{conditions, failure};
use crate::world::{World, output};

/// So many refusals are kept for the inspector.
const MOST_REFUSALS: usize = 8;
/// One try at filling the roles asks so many questions, beside one of each candidate for each role.
const MOST_QUESTIONS: usize = 10_000;

/// Since when its poster has gathered for anything, the poster's age and name, how much it likes this one, and its stack.
type Poster = (u64, u64, Name, Preference, StackId);

#[derive(Clone, Default)]
pub(super) struct Joints {
    /// The agents whose programs have a joint behavior and who are in none, by age.
    candidates: BTreeMap<u64, Name>,
    /// Those who are in one.
    engaged: BTreeMap<u64, Name>,
    /// The age of each, and what it gathers for.
    known: BTreeMap<Name, (u64, Vec<(Key, Poster)>)>,
    /// Each with the agents whom it names, if its last try had a name for every role.
    gatherings: BTreeMap<Poster, Option<Vec<Name>>>,
    /// The same by their goals.
    by_goal: BTreeSet<(Key, Poster)>,
}

impl Joints {
    fn is_free(&self, name: &Name) -> bool {
        self.known.get(name).is_some_and(|(age, _)| self.candidates.contains_key(age))
    }

    #[cfg(test)]
    pub fn size(&self) -> usize {
        self.candidates.len() + self.engaged.len() + self.known.len() + self.gatherings.len() + self.by_goal.len()
    }
}

pub(super) fn index(world: &mut World, name: &Name) {
    if !world.shared.has_company {
        return;
    }
    let joints = &mut world.company.joints;
    if let Some((age, posters)) = joints.known.remove(name) {
        joints.candidates.remove(&age);
        joints.engaged.remove(&age);
        for poster in &posters {
            joints.gatherings.remove(&poster.1);
            joints.by_goal.remove(poster);
        }
    }
    let Some(seat) = world.shared.names.get(name).and_then(|place| world.places[*place as usize].as_ref()) else {
        return;
    };
    let gatherings = seat.agent.behaviors().filter_map(|it| Some((it.joint()?.gathering.as_ref()?.since, it.stack)));
    let goal = |stack| seat.agent.goal_of(stack).key().unwrap_or(Key(0));
    let gatherings = Vec::from_iter(gatherings);
    let since = gatherings.iter().map(|(since, _)| *since).min().unwrap_or_default();
    let poster = |stack| (since, seat.age, name.clone(), preference(&seat.agent, &world.shared, stack), stack);
    let posters = Vec::from_iter(gatherings.into_iter().map(|(_, stack)| (goal(stack), poster(stack))));
    if world.shared.program(seat.agent.program).has_joints || !posters.is_empty() {
        let list = if joints::formed(&seat.agent).is_some() { &mut joints.engaged } else { &mut joints.candidates };
        list.insert(seat.age, name.clone());
        joints.gatherings.extend(posters.iter().map(|(_, poster)| (poster.clone(), None)));
        joints.by_goal.extend(posters.iter().cloned());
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
    let all = BTreeSet::from_iter(changed.iter().copied());
    let free: Vec<&Name> = changed.into_iter().filter(|name| world.company.joints.is_free(name)).collect();
    let is_concerned = |poster: &Poster, named: &Option<Vec<Name>>| match named {
        Some(named) => named.iter().any(|name| all.contains(name)),
        None => !free.is_empty() || all.contains(&poster.2),
    };
    let concerned = world.company.joints.gatherings.iter().filter(|(poster, named)| is_concerned(poster, named));
    for (poster, named) in concerned.map(|(poster, named)| (poster.clone(), named.clone())).collect::<Vec<_>>() {
        let named = named.as_ref().map(|named| Vec::from_iter(named.iter().filter(|name| all.contains(name))));
        try_to_form(world, &poster, all.contains(&poster.2), named.as_ref().unwrap_or(&free));
    }
}

/// Ends a member whose partner is gone, and lets all go on once each has come to a `.together`.
fn keep_in_step(world: &mut World, name: &Name) -> Option<()> {
    let (id, members) = joints::formed(agent_named(world, name)?.1).map(|(id, members)| (id, members.clone()))?;
    let present: Vec<&(Name, StackId)> = members.iter().filter(|member| is_in(world, member, &members)).collect();
    let is_undecided = |name, id| agent_named(world, name).is_some_and(|(_, it)| it.running(id).ending.is_none());
    let staying = present.iter().filter(|(name, stack)| is_undecided(name, *stack)).count();
    if is_undecided(name, id) && (staying < members.len() || !members.contains(&(name.clone(), id))) {
        return tell(world, name, |mind| joints::hear_of_end(mind, id, false));
    }
    let arrivals = |(name, stack): &(Name, StackId)| {
        Some(joints::arrivals(agent_named(world, name)?.1, *stack)).filter(|it| !it.is_empty())
    };
    for ((name, joint), stacks) in
        present.iter().zip(present.iter().map(|member| arrivals(member)).collect::<Option<Vec<_>>>()?)
    {
        tell(world, name, |mind| stacks.into_iter().for_each(|stack| joints::go_on_together(mind, *joint, stack)));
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
        answer.inspect_err(|refusal| self.note_refusal(name, role, *refusal)).ok()
    }

    fn note_refusal(&mut self, name: &Name, role: usize, refusal: Refusal) {
        if self.refusals.len() < MOST_REFUSALS && self.refusals.iter().all(|it| (&it.0, it.1) != (name, role)) {
            self.refusals.push((name.clone(), role, refusal));
        }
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
fn try_to_form(world: &mut World, poster: &Poster, has_changed: bool, changed: &[&Name]) -> Option<()> {
    let (name, id) = (&poster.2, poster.4);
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
        world
            .company
            .joints
            .gatherings
            .get_mut(poster)
            .into_iter()
            .for_each(|named| *named = invitation.cast.iter().cloned().collect());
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
    let key = casting.invitation.goal.key().unwrap_or(Key(0));
    let (mut order, mut next_age) = (Vec::new(), 0);
    let mut last = Some((key, (0, 0, Name::default(), (0, Reverse(u64::MAX)), StackId::default())));
    let is_filled = casting.fill(world, 1, &mut |world, at| {
        let joints = &world.company.joints;
        if at == order.len() {
            let later = last.take().and_then(|last| joints.by_goal.range((Excluded(last), Unbounded)).next());
            last = later.filter(|(goal, _)| *goal == key).cloned();
            order.extend(last.as_ref().map(|(_, poster)| poster.2.clone()));
        }
        if at == order.len() {
            let (age, name) = joints.candidates.range(next_age..).next()?;
            next_age = age + 1;
            order.push(name.clone());
        }
        order.get(at).cloned()
    });
    if let Some(role) = casting.invitation.cast.iter().position(Option::is_none) {
        let others = world.company.joints.engaged.values().take(MOST_REFUSALS);
        others.for_each(|name| casting.note_refusal(name, role, Refusal::InAnother));
    }
    is_filled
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
        index(world, name);
        world.company.attend_to(name);
    }
    Some(())
}
