//! The predicates that the engine gives a meaning.

use mind_lang::ir::{Key, Name};

pub(crate) const DOING: Key = Name::short_key("doing", 1);
pub(crate) const EMOTION: Key = Name::short_key("emotion", 2);
pub(crate) const PHASE: Key = Name::short_key("phase", 2);
pub(crate) const USING: Key = Name::short_key("using", 2);
pub(crate) const UNAVAILABLE: Key = Name::short_key("unavailable", 1);
pub(crate) const QUEUE: Key = Name::short_key("place_in_queue", 2);
const TAKEN_FROM: Key = Name::short_key("taken_from", 2);
/// Those that are read off an agent's state.
pub(crate) const INNER: [Key; 7] = [DOING, EMOTION, PHASE, USING, UNAVAILABLE, TAKEN_FROM, QUEUE];

pub(crate) const IS_A: Key = Name::short_key("is_a", 2);
pub(crate) const PLACE: Key = Name::short_key("place", 2);
pub(crate) const OFFERS: Key = Name::short_key("offers", 3);
pub(crate) const CARRYING: Key = Name::short_key("carrying", 1);
/// Those that an agent remembers of objects.
pub(crate) const REMEMBERED: [Key; 4] = [IS_A, PLACE, OFFERS, CARRYING];

/// The goal that a program can have plans for, to deal with its mail itself.
pub(crate) const RECEIVED: Key = Name::short_key("kqml_received", 4);

pub(crate) const SLOTS: Key = Name::short_key("slots", 2);
pub(crate) const CLAIMED: Key = Name::short_key("claimed", 1);
pub(crate) const DISTANCE: Key = Name::short_key("distance", 2);
/// The percept with which the game claims a slot.
pub(crate) const GAME_CLAIMS: Key = Name::short_key("game_claims", 2);
