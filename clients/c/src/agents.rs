//! What a game tells its agents. All of it reaches their minds in the next frame.

use std::ffi::c_char;

use body_client::{GoalId, Message, Spawn, World};

use crate::foreign::{Out, given, list, optional_text, text};
use crate::handles::{MwAgent, MwWorld, audience, living, with};
use crate::status::{Done, MwStatus, bad_argument};
use crate::terms::{MwTerm, fact, facts, term, terms};
use crate::ticks::duration;

/// Overrides one number of a program's emotions, such as "fear.start".
#[repr(C)]
pub struct MwTrait {
    pub name: *const c_char,
    pub value: f64,
}

/// A new agent. All but its name and its mind may be left 0.
#[repr(C)]
pub struct MwSpawn {
    /// How programs refer to it. Unique among the living.
    pub name: *const c_char,
    /// "dog" for dog.asl.
    pub mind: *const c_char,
    /// The kind of its body, or null for none.
    pub body: *const c_char,
    pub personality: *const MwTrait,
    pub trait_count: usize,
    /// Beside its program's.
    pub beliefs: *const MwTerm,
    pub belief_count: usize,
    /// After its program's. Their ends are not told.
    pub goals: *const MwTerm,
    pub goal_count: usize,
}

/// Adds an agent. If its minds refuse it, a problem says why, and it stands idle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_spawn(world: MwWorld, spawn: *const MwSpawn, agent: *mut MwAgent) -> MwStatus {
    with(world, |world| unsafe {
        let (agent, own) = (Out::needed("agent", agent)?, given("spawn", spawn)?);
        let (name, body) = (text("name", own.name)?, optional_text("body", own.body)?);
        let mut spawn = Spawn::new(name, text("mind", own.mind)?, body.unwrap_or_default());
        for one in list("personality", own.personality, own.trait_count)? {
            spawn.personality.push((text("personality", one.name)?.into(), one.value));
        }
        spawn.beliefs = facts("beliefs", own.beliefs, own.belief_count)?;
        spawn.goals = terms("goals", own.goals, own.goal_count)?;
        agent.give(admit(world, spawn)?);
        Ok(())
    })
}

pub fn admit(world: &mut World, spawn: Spawn) -> Done<MwAgent> {
    let name = spawn.name.clone();
    Ok(world.spawn(spawn).ok_or_else(|| bad_argument(format!("there is already an agent named `{name}`")))?.0)
}

/// Removes an agent. The next polls tell that its actions are stopped and its goals dropped.
#[unsafe(no_mangle)]
pub extern "C" fn mw_despawn(world: MwWorld, agent: MwAgent) -> MwStatus {
    with(world, |world| living(world, agent).map(|agent| world.despawn(agent)))
}

/// Discards the dormant mind of this name, or with null all: those that a resume or a load brought, and no spawn took.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_forget(world: MwWorld, name: *const c_char) -> MwStatus {
    with(world, |world| {
        match unsafe { optional_text("name", name) }? {
            Some(name) => world.forget(name),
            None => world.forget_all(),
        }
        Ok(())
    })
}

/// Says all that one sense of an agent, or of `MW_EVERYONE`, perceives now. Only the difference is sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_perceive(
    world: MwWorld,
    agent: MwAgent,
    sense: *const c_char,
    percepts: *const MwTerm,
    count: usize,
) -> MwStatus {
    with(world, |world| unsafe {
        let who = audience(world, agent)?;
        world.perceive(who, text("sense", sense)?, &facts("percepts", percepts, count)?);
        Ok(())
    })
}

/// Says, when the game is told to sense, whether it is the turn of an agent's sense that looks every so many seconds. If not,
/// leave out its `mw_perceive`. Agents take their turns in different ticks, and a new one has its first at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_is_due(world: MwWorld, agent: MwAgent, every: f64, is_due: *mut bool) -> MwStatus {
    with(world, |world| {
        unsafe { Out::needed("is_due", is_due) }?.give(world.is_due(living(world, agent)?, duration(every)?));
        Ok(())
    })
}

/// Lets an agent, or `MW_EVERYONE`, sense something once. That fires plans, and leaves no belief.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_raise(world: MwWorld, agent: MwAgent, event: *const MwTerm) -> MwStatus {
    with(world, |world| {
        let who = audience(world, agent)?;
        world.event(who, fact("event", unsafe { term("event", event) }?)?);
        Ok(())
    })
}

/// Sends an agent a message, such as a "tell", from a name that no agent has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_send(
    world: MwWorld,
    agent: MwAgent,
    sender: *const c_char,
    performative: *const c_char,
    content: *const MwTerm,
) -> MwStatus {
    with(world, |world| unsafe {
        let receiver = world.name(living(world, agent)?).map(String::from);
        let (sender, performative) = (text("sender", sender)?.into(), text("performative", performative)?.into());
        let content = term("content", content)?;
        if let Some(receiver) = receiver {
            world.send(Message { sender, receiver, performative, content });
        }
        Ok(())
    })
}

/// Gives an agent a goal, whose end is one `MW_EVENT_KIND_GOAL_ENDED` with this `id`. A priority replaces those in the
/// program. Both may be null.
///
/// If a load has brought an equal goal, it is not started twice, and this gives its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_add_goal(
    world: MwWorld,
    agent: MwAgent,
    goal: *const MwTerm,
    priority: *const i32,
    id: *mut u64,
) -> MwStatus {
    with(world, |world| unsafe {
        let agent = living(world, agent)?;
        let added = world.add_goal(agent, term("goal", goal)?, priority.as_ref().copied());
        Out::optional(id).give(added.map_or(0, |id| id.0));
        Ok(())
    })
}

/// Asks a mind to drop a goal, unless it has ended. It may still succeed first.
#[unsafe(no_mangle)]
pub extern "C" fn mw_drop_goal(world: MwWorld, id: u64) -> MwStatus {
    with(world, |world| {
        world.drop_goal(GoalId(id));
        Ok(())
    })
}

/// Drops every goal of the agent that matches, whoever gave it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_drop_goals(world: MwWorld, agent: MwAgent, pattern: *const MwTerm) -> MwStatus {
    with(world, |world| {
        let agent = living(world, agent)?;
        world.drop_goals_matching(agent, unsafe { term("pattern", pattern) }?);
        Ok(())
    })
}

/// Gives a goal a new priority, unless it has ended. The higher goes first, and a plan's default is 0.
#[unsafe(no_mangle)]
pub extern "C" fn mw_prioritise(world: MwWorld, id: u64, priority: i32) -> MwStatus {
    with(world, |world| {
        world.prioritise(GoalId(id), priority);
        Ok(())
    })
}
