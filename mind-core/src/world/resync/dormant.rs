//! Remembered minds whose names a resumed game has not spawned yet. They do not think, and mail waits for them.

use mind_lang::ir::Name;
use triomphe::Arc;

use super::{RunningActions, actions, agents, arrivals, goals};
use crate::agent::{Mind, clock};
use crate::audit::{Sound, ensure};
use crate::behaviors::objects::distances;
use crate::effect::{Effect, Mail};
use crate::frame::{BodyFrame, Spawn};
use crate::intentions::{State, Until};
use crate::weight::{ENTRY, weight};
use crate::world::{Seat, World, output, parking, refit, resync, spawn};

#[derive(Clone)]
pub(in crate::world) struct Dormant {
    /// It has no body, and its id means nothing.
    pub seat: Arc<Seat>,
    pub actions: RunningActions,
}

/// The living agents, and then the dormant ones.
pub(in crate::world) fn all_places(world: &World) -> impl Iterator<Item = &Arc<Seat>> {
    world.places.iter().flatten().chain(world.dormant.values().map(|dormant| &dormant.seat))
}

pub(super) fn lay_dormant(world: &mut World, place: u32, actions: RunningActions) {
    world.set_alarm(place, None);
    let Some(seat) = world.places[place as usize].take() else { return };
    for action in seat.agent.actions().iter().filter(|action| action.is_under_way()) {
        world.actions.remove(&action.id);
    }
    world.company.attend_to_all_of(&seat.agent, world.shared.program(seat.agent.program).has_joints, true);
    world.ids.remove(&seat.agent.id);
    world.shared.names.remove(&seat.agent.name);
    world.workspace.observer.forget(&seat.agent.name);
    world.free.push(place);
    put_away(world, seat, actions);
}

/// Says whether no other has its name.
fn put_away(world: &mut World, mut seat: Arc<Seat>, actions: RunningActions) -> bool {
    let Seat { awake, agent, alarm, .. } = Arc::make_mut(&mut seat);
    (*awake, agent.id, agent.body, *alarm) = (false, 0, None, None);
    arrivals::forget(agent);
    let name = agent.name.clone();
    !world.shared.names.contains_key(&name) && world.dormant.insert(name, Dormant { seat, actions }).is_none()
}

/// Takes the dormant minds of a snapshot out of the last places, where it has them.
pub(in crate::world) fn keep_dormant(world: &mut World, places: Vec<(u32, RunningActions)>) -> Sound {
    for (place, actions) in places.into_iter().rev() {
        let seat = world.places[place as usize].take().ok_or("an agent is missing")?;
        ensure(put_away(world, seat, actions), "a dormant agent's name is another's")?;
        if place as usize + 1 == world.places.len() { _ = world.places.pop() } else { world.free.push(place) }
    }
    let woken = world.awake.iter().chain(&world.restless).map(|(_, place)| place).chain(&world.restarted);
    ensure(woken.into_iter().all(|place| (*place as usize) < world.places.len()), "an agent is missing")
}

/// Forgets those that the frame says, and takes out of it the spawns that wake others.
#[cold]
pub(in crate::world) fn attend_to_dormant(world: &mut World, frame: &mut BodyFrame) {
    let all = world.dormant.keys().take_while(|_| frame.forget_all).cloned();
    let forgotten: Vec<Name> = all.chain(frame.forget.iter().map(|name| Name::new(name))).collect();
    forgotten.iter().for_each(|name| forget_dormant(world, name));

    let mut woken = Vec::new();
    frame.spawns.retain(|spawn| {
        if spawn.parked.is_empty() {
            return wake(world, spawn).map(|it| woken.push(it)).is_none();
        }
        match parking::unpark(world, spawn) {
            Ok(place) => woken.push((place, RunningActions::Stopped)),
            Err(why) => world.refuse(spawn, &why),
        }
        false
    });
    if woken.is_empty() {
        return;
    }
    let places: Vec<u32> = woken.iter().map(|(place, _)| *place).collect();
    actions::restart_actions(world, frame, woken);
    arrivals::arrive(world, &places, frame, &[]);
    goals::match_goals(world, &places, &mut frame.goals);
    resync::release_unlisted(world, &places, &frame.possessions);
    for place in places {
        if !frame.still {
            world.show_world(place);
        }
        world.with(place, |mind| {
            refit::refit(mind);
            sense_again(mind);
            resync::show_everything(mind);
        });
    }
}

fn wake(world: &mut World, spawn: &Spawn) -> Option<(u32, RunningActions)> {
    let name = Name::new(&spawn.name);
    world
        .dormant
        .get(&name)
        .filter(|it| agents::is_meant(world, spawn, &it.seat.agent) && !world.ids.contains_key(&spawn.id))?;
    let Dormant { seat, actions } = world.dormant.remove(&name)?;
    let mut agent = Arc::unwrap_or_clone(seat).agent;
    (agent.id, agent.body) = (spawn.id, agents::body_of_kind(world, &spawn.body));
    world.shared.ledger.leave(&agent.usage);
    let under_way: Vec<_> =
        agent.actions().iter().filter(|it| it.is_under_way()).map(|it| (it.id, it.ticket)).collect();
    let place = world.admit(agent);
    world.actions.extend(under_way.into_iter().map(|(id, ticket)| (id, Some((place, ticket)))));
    agents::check_fit(world, place);
    world.with(place, clock::catch_up);
    Some((place, actions))
}

/// As a despawn, of which only other agents hear.
pub(in crate::world) fn forget_dormant(world: &mut World, name: &Name) {
    let Some(Dormant { seat, .. }) = world.dormant.remove(name) else { return };
    let mut agent = Arc::unwrap_or_clone(seat).agent;
    Mind::with(&mut agent, &world.shared, &mut world.workspace, spawn::close_up);
    world.shared.ledger.leave(&agent.usage);
    for effect in std::mem::take(&mut world.workspace.out.effects) {
        if let Effect::Mail(mail) = effect {
            output::post(world, mail);
        }
    }
    world.note_departure(name);
}

/// Gives the mail back unless it is for a dormant mind that has room.
pub(in crate::world) fn hold_for_dormant(world: &mut World, mail: Mail) -> Option<Mail> {
    let Some(dormant) = world.dormant.get_mut(&mail.to) else { return Some(mail) };
    let (agent, limits) = (&mut Arc::make_mut(&mut dormant.seat).agent, &world.shared.settings.limits);
    if agent.mail.len() >= limits.events
        || !world.shared.ledger.lend(&mut agent.usage, ENTRY + weight(&mail.content), limits)
    {
        return Some(mail);
    }
    agent.mail.push_back(mail);
    None
}

fn sense_again(mind: &mut Mind) {
    for id in mind.agent.stacks.ids() {
        if mind.agent.behavior(id).is_some() {
            distances::ask_again(mind, id);
        }
        if let State::Waiting(wait) = &mind.agent.stacks[id].state
            && let Until::Sense { number, pattern, .. } = &wait.until
        {
            mind.emit(Effect::Sense(id, *number, pattern.standalone()));
        }
    }
}
