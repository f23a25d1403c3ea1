//! Names the predicates that a guess depends on. The engine knows them by their hashes, and the body by their names.

use std::collections::BTreeMap;
use std::sync::Arc;

use mind_lang::ir::{Key, Name, Trigger};
use rustc_hash::FxHashMap;

use crate::beliefs::{GAME_CLAIMS, INTENTIONS, POLLED, Reads};
use crate::patch;
use crate::shared::Loaded;

/// What the engine may read although a program does not name it.
const OF_THE_ENGINE: [(&str, usize); 16] = [
    ("is_a", 2),
    ("place", 2),
    ("offers", 3),
    ("carrying", 1),
    ("in_hand", 1),
    ("slots", 2),
    ("claimed", 1),
    ("distance", 2),
    ("game_claims", 2),
    ("doing", 1),
    ("emotion", 2),
    ("phase", 2),
    ("using", 2),
    ("unavailable", 1),
    ("taken_from", 2),
    ("place_in_queue", 2),
];

struct Vocabulary {
    names: BTreeMap<Key, (Name, usize)>,
    /// Those whose every change concerns its agents. `None` is all.
    heeded: Option<Vec<Key>>,
}

/// By the serial numbers of their programs.
#[derive(Clone, Default)]
pub(super) struct Vocabularies(FxHashMap<u32, Arc<Vocabulary>>);

impl Vocabulary {
    fn of(loaded: &Loaded) -> Vocabulary {
        let written = patch::terms_of(&loaded.program.code).into_iter().filter(|term| term.is_literal());
        let written = written.filter_map(|term| Some((term.name()?.clone(), term.args().len())));
        let all = written.chain(OF_THE_ENGINE.map(|(name, arity)| (Name::new(name), arity)));
        let names: BTreeMap<Key, _> = all.map(|(name, arity)| (name.key(arity), (name, arity))).collect();
        let is_heeded = |key: &Key| {
            [Trigger::Added, Trigger::Removed].into_iter().any(|trigger| loaded.heeds(trigger, *key))
                || loaded.emergencies.may_meet(*key)
                || *key == GAME_CLAIMS && loaded.recalls_objects
        };
        let heeds_all = loaded.heeded.is_full() || loaded.emergencies.is_full();
        Vocabulary { heeded: (!heeds_all).then(|| names.keys().copied().filter(is_heeded).collect()), names }
    }
}

impl Vocabularies {
    /// These predicates, and those that the program heeds. `None` if one of them has no known name.
    pub fn name(&mut self, loaded: &Loaded, reads: &Reads) -> Option<Vec<(Name, usize)>> {
        if self.0.len() > 256 {
            self.0.clear();
        }
        let vocabulary = self.0.entry(loaded.serial).or_insert_with(|| Arc::new(Vocabulary::of(loaded)));
        let mut keys = vocabulary.heeded.clone()?;
        keys.extend(reads.iter().filter(|key| ![POLLED, INTENTIONS].contains(key)));
        keys.sort_unstable();
        keys.dedup();
        keys.iter().map(|key| vocabulary.names.get(key).cloned()).collect()
    }
}
