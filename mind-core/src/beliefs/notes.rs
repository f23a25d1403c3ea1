//! A belief's annotations. Most beliefs have one source, and what a crowd has told has as many as the crowd.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use mind_lang::Term;
use serde::{Deserialize, Serialize};
use triomphe::Arc;

use super::{is_source, signature};
use crate::weight::{PART, weight};

/// Up to so many are kept as a list, which is built anew for each change.
const FEW: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Term", into = "Term")]
pub(super) enum Notes {
    /// A list. Any other term `S` is short for `[source(S)]`.
    Few(Term),
    Many(Arc<Set>),
}

#[derive(Clone)]
pub(super) struct Set {
    /// None has a variable.
    items: BTreeSet<Term>,
    /// The size of the list, which is made when it is asked for.
    size: u64,
    list: OnceLock<Term>,
}

impl From<Term> for Notes {
    fn from(notes: Term) -> Notes {
        let is_set = notes.is_ground() && notes.items().nth(FEW).is_some() && notes.items().is_sorted_by(|a, b| a < b);
        if !is_set {
            return Notes::Few(notes);
        }
        Notes::Many(Arc::new(Set {
            items: notes.items().cloned().collect(),
            size: notes.shape().size.into(),
            list: notes.into(),
        }))
    }
}

impl From<Notes> for Term {
    fn from(notes: Notes) -> Term {
        notes.term().clone()
    }
}

impl Notes {
    /// As a list, or as the one source.
    #[inline]
    pub fn term(&self) -> &Term {
        match self {
            Notes::Few(notes) => notes,
            Notes::Many(set) => set.list.get_or_init(|| Term::list(set.items.iter().cloned())),
        }
    }

    pub fn list(&self) -> Term {
        if self.term().is_list() { self.term().clone() } else { signature(self.term().clone()) }
    }

    #[inline(always)]
    pub fn weight(&self) -> u64 {
        match self {
            Notes::Few(Term::Atom(name)) if name.extra_size() == 0 => 0,
            Notes::Few(notes) => weight(notes),
            Notes::Many(set) => PART * set.size,
        }
    }

    /// Those of a list that it lacks.
    pub fn lacking(&self, wanted: &Term) -> Vec<Term> {
        let own = if let Notes::Few(_) = self { self.list() } else { Term::Nil };
        let has = |note: &Term| {
            matches!(self, Notes::Many(set) if set.items.contains(note)) || own.items().any(|it| it == note)
        };
        wanted.items().filter(|note| !has(note)).cloned().collect()
    }

    /// For annotations that it lacks.
    pub fn add(&mut self, new: &[Term]) {
        match self {
            Notes::Many(set) if new.iter().all(Term::is_ground) => {
                let set = Arc::make_mut(set);
                set.list.take();
                for note in new {
                    set.size += u64::from(set.items.insert(note.clone())) * u64::from(note.shape().size);
                }
            }
            _ => *self = Term::list_with_tail(new.to_vec(), self.list()).sorted_set().into(),
        }
    }

    /// Whether it has a source beside those of a list.
    pub fn has_other_source(&self, gone: &Term) -> bool {
        let stays = |note: &Term| is_source(note) && gone.items().all(|other| other != note);
        if let Notes::Many(set) = self { set.items.iter().any(stays) } else { self.list().items().any(stays) }
    }

    pub fn remove(&mut self, gone: &Term) {
        let Notes::Many(set) = self else {
            return *self =
                Notes::Few(Term::list(self.list().items().filter(|note| gone.items().all(|it| it != *note)).cloned()));
        };
        let set = Arc::make_mut(set);
        set.list.take();
        for note in gone.items() {
            set.size -= u64::from(set.items.remove(note)) * u64::from(note.shape().size);
        }
    }
}
