//! What a behavior holds of the things that agents share, and what it asks for. The world's answers are written here too.

use std::sync::Arc;

use mind_lang::Term;
use serde::{Deserialize, Serialize};

use crate::audit::{Audit, Sound, ensure};
use crate::shift::Shift;

/// An object or a token, and how many agents may hold it, as the one who asks believes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub thing: Term,
    pub capacity: u32,
}

/// Any one of these slots, the first for choice.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Want {
    pub class: Term,
    pub slots: Vec<Slot>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub priority: i32,
    pub since: u64,
    /// Alternatives. One is granted whole, with a different thing for each want.
    pub sets: Vec<Vec<Want>>,
    /// It will give up by itself.
    pub is_timed: bool,
}

/// How a request for several things has fared, whose parts may be free only in turn.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patience {
    /// A bit for each want of its first set that has been free since the last miss.
    pub seen_free: u64,
    pub misses: u8,
    /// What later requests must leave to it.
    pub earmarks: Vec<Term>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Booking {
    /// Each with its class.
    pub held: Vec<(Term, Slot)>,
    pub request: Option<Arc<Request>>,
    /// The request has been refused, and is in the queue.
    pub is_queued: bool,
    pub patience: Patience,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Claims,
    Needs,
}

impl Request {
    /// Whether it may have left objects out, and should be made anew if it is refused.
    pub fn may_be_partial(&self) -> bool {
        self.sets.iter().flatten().any(|want| want.slots.len() > ENOUGH)
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.sets.iter().flatten().flat_map(|want| &want.slots)
    }
}

impl Booking {
    pub fn shift(&mut self, shift: Shift) {
        if let (Some(request), Shift::Back(_)) = (&mut self.request, shift) {
            shift.moment(&mut std::sync::Arc::make_mut(request).since);
        }
    }

    /// Says whether that is news.
    pub fn ask(&mut self, request: Option<Request>) -> bool {
        let is_news = self.request.as_deref() != request.as_ref();
        if is_news {
            (self.request, self.is_queued, self.patience) = (request.map(Arc::new), false, Patience::default());
        }
        is_news
    }

    pub fn audit(&self, audit: &mut Audit) -> Sound {
        let wants = || self.request.iter().flat_map(|request| &request.sets).flatten();
        let held = || self.held.iter().flat_map(|(class, slot)| [class, &slot.thing]);
        let asked = || wants().flat_map(|want| want.slots.iter().map(|slot| &slot.thing).chain([&want.class]));
        audit.whole(held().chain(asked()).chain(&self.patience.earmarks))?;
        let is_small = self.request.iter().flat_map(|request| &request.sets).all(|set| set.len() <= MOST_WANTS);
        ensure(is_small, "a behavior claims too much at once")
    }
}

/// Of very many objects, a claim lists no more once so many are free beyond what its set needs.
pub(crate) const ENOUGH: usize = 8;

/// In one set.
pub(crate) const MOST_WANTS: usize = 64;
