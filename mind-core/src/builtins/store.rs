//! What internal actions keep for an agent. Unlike beliefs, a query may change it.
//!
//! A term only names a collection, so an agent's state stays plain data. A collection is freed once the store holds
//! the last copy of that term.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use mind_lang::Term;
use mind_lang::ir::{MAX_DEPTH, MAX_SIZE, Name, Op, Structure};
use serde::{Deserialize, Serialize};

use super::mistake;
use super::numbers::Seeded;
use crate::fault::{Fallible, over_limit, wrong};
use crate::query::{INTENTIONS, Query, checked};

/// What an empty collection weighs, in parts of a term.
const EMPTY: usize = 8;
const MAX_PROPERTIES: usize = 10_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Store {
    /// In order of their numbers.
    kept: Vec<Kept>,
    last_number: u64,
    /// The size of all collections, now and after the last sweep.
    weight: (usize, usize),
    /// In place of the agent's own stream, after `.set_random_seed`.
    pub seeded: Option<Seeded>,
    /// Namespace, key and value.
    pub(super) properties: Vec<[Term; 3]>,
    /// How far below `info` a `.log` still shows.
    pub(super) detail: i8,
}

#[derive(Clone, Serialize, Deserialize)]
struct Kept {
    number: u64,
    /// Stored terms are read back as separate copies, so a collection that was stored lives as long as its agent.
    #[serde(skip)]
    handle: Option<Structure>,
    contents: Collection,
}

/// Items, keys and values are standalone.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "(Name, Vec<Term>)", into = "(Name, Vec<Term>)")]
pub(super) enum Collection {
    Set(BTreeSet<Term>),
    Queue(VecDeque<Term>),
    /// A binary heap with the least item first.
    Priority(Vec<Term>),
    Map(BTreeMap<Term, Term>),
}

impl Collection {
    pub fn kind(&self) -> Name {
        Name::short(match self {
            Collection::Set(_) => "set",
            Collection::Queue(_) => "queue",
            Collection::Priority(_) => "priority_queue",
            Collection::Map(_) => "map",
        })
    }

    pub fn len(&self) -> usize {
        match self {
            Collection::Set(items) => items.len(),
            Collection::Queue(items) => items.len(),
            Collection::Priority(items) => items.len(),
            Collection::Map(entries) => entries.len(),
        }
    }

    /// A map's items are `entry(Key, Value)`.
    pub fn items(&self) -> Vec<Term> {
        match self {
            Collection::Set(items) => items.iter().cloned().collect(),
            Collection::Queue(items) => items.iter().cloned().collect(),
            Collection::Priority(items) => items.clone(),
            Collection::Map(entries) => {
                entries.iter().map(|(key, value)| Term::structure("entry", [key.clone(), value.clone()])).collect()
            }
        }
    }

    pub fn weight(&self) -> usize {
        match self {
            Collection::Map(entries) => entries.iter().map(|(key, value)| weight(key) + weight(value)).sum(),
            _ => self.items().iter().map(weight).sum(),
        }
    }
}

pub(super) fn weight(term: &Term) -> usize {
    term.shape().size as usize
}

impl From<Collection> for (Name, Vec<Term>) {
    fn from(collection: Collection) -> Self {
        (collection.kind(), collection.items())
    }
}

impl From<(Name, Vec<Term>)> for Collection {
    fn from((kind, items): (Name, Vec<Term>)) -> Collection {
        let entry = |item: &Term| Some((item.args().first()?.clone(), item.args().get(1)?.clone()));
        match kind.as_str() {
            "set" => Collection::Set(items.into_iter().collect()),
            "map" => Collection::Map(items.iter().filter_map(entry).collect()),
            "queue" => Collection::Queue(items.into()),
            _ => Collection::Priority(items),
        }
    }
}

impl Store {
    fn find(&self, handle: &Term) -> Option<usize> {
        let number = handle.args().first()?.as_number()? as u64;
        self.kept.binary_search_by_key(&number, |kept| kept.number).ok()
    }

    /// Makes room for more contents. Sweeping only when the weight has doubled keeps its cost in proportion.
    pub(super) fn grow(&mut self, more: usize) -> Fallible {
        if self.weight.0 + more > (2 * self.weight.1 + 1024).min(MAX_SIZE as usize) {
            // Freeing one may free those that it holds, whether they are older or younger.
            for _ in 0..2 {
                self.kept.retain(|kept| !kept.handle.as_ref().is_some_and(Structure::is_unique));
                self.kept.reverse();
            }
            let weight = self.kept.iter().map(|kept| EMPTY + kept.contents.weight()).sum();
            self.weight = (weight, weight);
            if weight + more > MAX_SIZE as usize / 2 {
                return Err(over_limit(MAX_SIZE / 2, "parts in an agent's sets, queues and maps"));
            }
        }
        self.weight.0 += more;
        Ok(())
    }
}

fn collection_term(kind: Name, inside: Term) -> Structure {
    Structure::new(Op::Collection, kind, &mut [inside], Term::Nil)
}

impl Query<'_> {
    pub(super) fn store(&mut self) -> &mut Store {
        self.out.store.get_or_insert_default()
    }

    /// Keeps a collection, and gives the term that names it.
    pub(super) fn keep(&mut self, contents: Collection) -> Fallible<Term> {
        self.spend(contents.len())?;
        let store = self.store();
        store.grow(EMPTY + contents.weight())?;
        store.last_number += 1;
        let handle = collection_term(contents.kind(), Term::Number(store.last_number as f64));
        store.kept.push(Kept { number: store.last_number, handle: Some(handle.clone()), contents });
        Ok(Term::Struct(handle))
    }

    /// The collection that a term names, or that came packed in a message.
    pub(super) fn collection(&mut self, term: &Term) -> Fallible<Cow<'_, Collection>> {
        // Any turn may change a collection, and every turn touches this.
        self.read(INTENTIONS);
        match (term.op().zip(term.name()), term.args()) {
            (Some((Op::Collection, kind)), [items]) if items.is_list() => {
                let items = self.items_of(items)?.iter().map(Term::standalone).collect();
                Ok(Cow::Owned((kind.clone(), items).into()))
            }
            _ => self.collection_mut(term).map(|collection| Cow::Borrowed(&*collection)),
        }
    }

    pub(super) fn collection_mut(&mut self, term: &Term) -> Fallible<&mut Collection> {
        if term.op() != Some(Op::Collection) {
            return Err(wrong("a set, a queue or a map", term));
        }
        let store = self.store();
        let at = store.find(term).ok_or_else(|| mistake("this collection came in a message: change a copy of it"))?;
        Ok(&mut store.kept[at].contents)
    }

    /// The resolved term with each collection's contents in place of its number, to be shown, compared or sent.
    #[inline]
    pub fn packed(&mut self, term: &Term) -> Fallible<Term> {
        if self.out.store.as_ref().is_none_or(|store| store.kept.is_empty()) {
            return Ok(term.clone());
        }
        self.pack(term, 0, &mut 0)
    }

    fn pack(&mut self, term: &Term, depth: u16, size: &mut usize) -> Fallible<Term> {
        let depth = depth.saturating_add(term.shape().depth.max(1));
        *size += weight(term);
        if depth > MAX_DEPTH || *size > MAX_SIZE as usize {
            return Err(over_limit(MAX_DEPTH, "levels in one term, or on its size: does a collection hold itself?"));
        }
        self.spend(weight(term))?;
        checked(term.replace(&mut |part| -> Fallible<_> {
            if part.op() != Some(Op::Collection) || part.args()[0].is_list() {
                return Ok(None);
            }
            let (kind, items) = self.collection(part).map(|collection| (collection.kind(), collection.items()))?;
            let items = self.import(&Term::list(items));
            Ok(Some(Term::Struct(collection_term(kind, self.pack(&items, depth, size)?))))
        })?)
    }

    pub(super) fn set_property(&mut self, namespace: Term, key: Term, value: Term) -> Fallible {
        let count = self.store().properties.len();
        self.spend(count)?;
        let properties = &mut self.store().properties;
        match properties.iter_mut().find(|[space, name, _]| *space == namespace && *name == key) {
            Some([.., old]) => *old = value,
            None if count >= MAX_PROPERTIES => return Err(over_limit(MAX_PROPERTIES, "properties of namespaces")),
            None => properties.push([namespace, key, value]),
        }
        Ok(())
    }
}
