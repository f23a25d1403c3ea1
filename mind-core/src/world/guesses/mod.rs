//! Anticipation: a mind tells its body what it would start if the running action succeeded and nothing else changed.
//!
//! A guess is worked out on a copy. When the body has taken it, the agent thinks the same in earnest, before anything else of
//! that frame is applied. So nothing may change the agent while the body could still take it:
//!
//! - What comes from the body voids the guess on both sides, by the same rule.
//! - What falls due does so no earlier than the guess's `until`.
//! - Mail, reloads and operators wait until the body has heard that the guess is off.
//! - An agent that others can change at any moment gets none: one that waits for a claim, or has joint behaviors.

mod making;
mod taking;
mod vocabulary;

use std::collections::{BTreeSet, VecDeque};

use mind_lang::Term;
use mind_lang::ir::Key;
use serde::{Deserialize, Serialize};

use super::World;
use crate::frame::{ActionId, BodyFrame, Guess, GuessStep};
use crate::words::listed;
pub(super) use making::make_guesses;
pub(super) use taking::take_expected;

/// An agent to whom something happens in frame after frame guesses only this often.
const REST: u64 = 100;

/// What an agent has guessed. One with no steps is kept too, so that it is not tried again in vain.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Forecast {
    steps: VecDeque<GuessStep>,
    /// `None` is every predicate.
    depends_on: Option<Vec<Key>>,
    until: u64,
    /// The numbers of the frames that made it, and that called it off.
    made: u64,
    called_off: Option<u64>,
    /// Only its time or a new action ends it.
    is_resting: bool,
}

/// It follows from the agents' forecasts.
#[derive(Clone, Default)]
pub(super) struct Guessing {
    /// What the last frame has asked for. `None` before the first.
    is_on: Option<bool>,
    /// The places of those who may have an action and no forecast.
    due: Vec<u32>,
    lapses: BTreeSet<(u64, u32)>,
    called_off: BTreeSet<u32>,
    /// What the body has started for the agent who is thinking.
    expected: Vec<(ActionId, Term)>,
    vocabularies: vocabulary::Vocabularies,
}

impl Guessing {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on == Some(true)
    }

    #[cfg(test)]
    pub fn size(&self) -> usize {
        self.due.len() + self.lapses.len() + self.called_off.len() + self.expected.len()
    }
}

fn forecast(world: &World, place: u32) -> Option<&Forecast> {
    world.places[place as usize].as_ref()?.forecast.as_deref()
}

fn keep(world: &mut World, place: u32, forecast: Forecast) {
    world.guessing.lapses.insert((forecast.until, place));
    world.guessing.called_off.extend(forecast.called_off.map(|_| place));
    if let Some(seat) = world.place_mut(place) {
        seat.forecast = Some(Box::new(forecast));
    }
}

/// Takes an agent's forecast from it.
pub(super) fn remove(world: &mut World, place: u32) -> Option<Forecast> {
    forecast(world, place)?;
    let forecast = world.place_mut(place)?.forecast.take()?;
    world.guessing.lapses.remove(&(forecast.until, place));
    world.guessing.called_off.remove(&place);
    Some(*forecast)
}

/// The agent is to guess anew at the end of the frame.
pub(super) fn renew(world: &mut World, place: u32) {
    remove(world, place);
    if world.guessing.is_on() {
        world.guessing.due.push(place);
    }
}

/// Something has happened to an agent that has a forecast.
#[inline(never)]
pub(super) fn disturb(world: &mut World, place: u32) {
    let Some(made) = forecast(world, place).filter(|it| !it.is_resting).map(|it| it.made) else { return };
    if made.saturating_add(1) < world.shared.frame {
        return renew(world, place);
    }
    remove(world, place);
    keep(
        world,
        place,
        Forecast { until: world.shared.now.saturating_add(REST), is_resting: true, ..Forecast::default() },
    );
}

/// Gives an agent a percept or a sense event. Whether that wakes it must not matter, as an inspector changes that.
#[inline(never)]
pub(super) fn sense(world: &mut World, place: u32, key: Key, give: impl FnOnce(&mut World)) {
    if forecast(world, place).is_some_and(|it| it.depends_on.as_ref().is_none_or(|keys| keys.contains(&key))) {
        disturb(world, place);
    }
    let spared = forecast(world, place).is_some().then(|| world.place_mut(place)?.forecast.take()).flatten();
    give(world);
    if let Some((spared, seat)) = spared.and_then(|it| Some((it, world.place_mut(place)?))) {
        seat.forecast = Some(spared);
    }
}

/// Whether something that the body cannot see must wait, as it may yet take the agent's guess. That is called off.
#[inline]
pub(super) fn holds_off(world: &mut World, place: u32) -> bool {
    let Some(called_off) = forecast(world, place).filter(|it| !it.steps.is_empty()).map(|it| it.called_off) else {
        return false;
    };
    let frame = world.shared.frame;
    if let Some(seat) = world.place_mut(place).filter(|_| called_off.is_none()) {
        seat.forecast.iter_mut().for_each(|forecast| forecast.called_off = Some(frame));
        let guess = Guess { agent: seat.agent.id, depends_on: Some(Vec::new()), ..Guess::default() };
        world.frame.guesses.push(guess);
        world.guessing.called_off.insert(place);
    }
    true
}

/// As [`holds_off`], for a change to any agent.
pub(super) fn any_holds_off(world: &mut World) -> bool {
    let places = Vec::from_iter(world.guessing.lapses.iter().map(|(_, place)| *place));
    places.into_iter().filter(|place| holds_off(world, *place)).count() > 0
}

/// Before anything else in a frame.
#[inline]
pub(super) fn begin_frame(world: &mut World, frame: &mut BodyFrame) {
    if frame.anticipate || world.guessing.is_on != Some(false) || !frame.taken.is_empty() {
        attend(world, frame);
    }
}

#[inline(never)]
fn attend(world: &mut World, frame: &mut BodyFrame) {
    if world.resync.is_some() {
        forget_all(world);
    }
    taking::take_steps(world, frame);
    if world.guessing.is_on.replace(frame.anticipate) != Some(frame.anticipate) {
        for place in 0..world.places.len() as u32 {
            match remove(world, place).filter(|_| frame.anticipate) {
                Some(forecast) => keep(world, place, forecast),
                None => renew(world, place),
            }
        }
    }
    if !frame.anticipate {
        world.guessing.due.clear();
    }
    let is_heard = |place: &u32| forecast(world, *place).and_then(|it| it.called_off) <= Some(world.shared.received);
    let lapsed = world.guessing.lapses.iter().take_while(|(until, _)| *until <= world.shared.now).map(|it| it.1);
    let over: Vec<u32> = world.guessing.called_off.iter().copied().filter(is_heard).chain(lapsed).collect();
    over.into_iter().for_each(|place| renew(world, place));
}

/// For a body that has forgotten them.
pub(super) fn forget_all(world: &mut World) {
    (0..world.places.len() as u32).for_each(|place| _ = remove(world, place));
    world.guessing.is_on = None;
}

/// For the inspector.
pub(super) fn in_words(world: &World, place: u32) -> Option<String> {
    let (agent, forecast) = (&world.places[place as usize].as_ref()?.agent, forecast(world, place)?);
    let first = forecast.steps.front().filter(|_| forecast.called_off.is_none())?;
    let after = agent.actions().iter().find(|action| action.id == first.after)?.term.brief();
    let starts = |step: &GuessStep| listed(step.starts.iter().map(|(_, action)| format!("`{}`", action.brief())));
    let steps = Vec::from_iter(forecast.steps.iter().map(starts)).join(", and then ");
    Some(format!("If `{after}` succeeds and nothing else changes, the body goes straight on with {steps}."))
}
