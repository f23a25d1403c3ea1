//! What internal actions keep for an agent. Unlike beliefs, a query may change it.
//!
//! A term only names a collection, so an agent's state stays plain data. One that no term names is swept away.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use mind_lang::Term;
use mind_lang::ir::{MAX_DEPTH, MAX_SIZE, Name, Op, Structure};
use serde::{Deserialize, Serialize};

use super::numbers::Seeded;
use super::sweep::Finder;
use super::{lists, mistake};
use crate::audit::{Audit, Sound, ensure};
use crate::beliefs::INTENTIONS;
use crate::fault::{Fallible, over_limit, wrong};
use crate::query::resolve::checked;
use crate::query::{Asker, Query};
use crate::weight::{PART, out_of_memory};

/// What an empty collection weighs, in parts of a term.
const EMPTY: usize = 8;
const MAX_PARTS: usize = MAX_SIZE as usize / 2;
/// The least that is added between two sweeps.
const SWEEP_AFTER: usize = 1024;
const MAX_PROPERTIES: usize = 10_000;

/// With its collections [`Listed`], it stands in a snapshot's stable layer.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Store<Contents = Collection> {
    /// By number, in order.
    kept: Vec<(u64, Contents)>,
    last_number: u64,
    /// The size of all collections: at most, now, and after the last sweep.
    weight: (usize, usize),
    /// The size past which they are swept again.
    next_sweep: usize,
    /// In place of the agent's own stream, after `.set_random_seed`.
    pub seeded: Option<Seeded>,
    /// Namespace, key and value.
    pub properties: Vec<[Term; 3]>,
    /// How far below `info` a `.log` still shows.
    pub(super) detail: i8,
}

impl Default for Store {
    fn default() -> Store {
        let (kept, last_number, weight, seeded, properties, detail) = Default::default();
        Store { kept, last_number, weight, next_sweep: SWEEP_AFTER, seeded, properties, detail }
    }
}

impl Store {
    pub fn set_verbosity(&mut self, level: f64) {
        self.detail = level.clamp(0.0, 2.0) as i8 - 1;
    }
}

/// A collection's kind and items.
pub(crate) type Listed = (Name, Vec<Term>);

/// Items, keys and values are standalone.
#[derive(Clone)]
pub(crate) enum Collection {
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
            Collection::Map(entries) => {
                entries.iter().map(|(key, value)| size_of_term(key) + size_of_term(value)).sum()
            }
            _ => self.items().iter().map(size_of_term).sum(),
        }
    }
}

pub fn size_of_term(term: &Term) -> usize {
    term.shape().size as usize
}

impl From<Collection> for Listed {
    fn from(collection: Collection) -> Self {
        (collection.kind(), collection.items())
    }
}

impl From<Listed> for Collection {
    fn from((kind, items): Listed) -> Collection {
        let entry = |item: &Term| Some((item.args().first()?.clone(), item.args().get(1)?.clone()));
        match kind.as_str() {
            "set" => Collection::Set(items.into_iter().collect()),
            "map" => Collection::Map(items.iter().filter_map(entry).collect()),
            "queue" => Collection::Queue(items.into()),
            _ => Collection::Priority(items),
        }
    }
}

impl<Contents> Store<Contents> {
    pub fn convert<Other: From<Contents>>(self) -> Store<Other> {
        let Store { kept, last_number, weight, next_sweep, seeded, properties, detail } = self;
        let kept = kept.into_iter().map(|(number, contents)| (number, contents.into())).collect();
        Store { kept, last_number, weight, next_sweep, seeded, properties, detail }
    }
}

impl Store<Listed> {
    pub fn audit(&self, audit: &mut Audit) -> Sound {
        let numbers = self.kept.iter().map(|(number, _)| *number).chain([self.last_number.saturating_add(1), 1 << 53]);
        let is_light = self.weight.0.max(self.weight.1) <= 4 * MAX_PARTS;
        ensure(numbers.is_sorted_by(|a, b| a < b) && is_light, "its collections are unsound")?;
        audit.whole(self.kept.iter().flat_map(|(_, (_, items))| items).chain(self.properties.iter().flatten()))
    }
}

impl Store {
    fn find(&self, handle: &Term) -> Option<usize> {
        let number = handle.args().first()?.as_number()? as u64;
        self.kept.binary_search_by_key(&number, |(number, _)| *number).ok()
    }

    fn weigh(&self) -> usize {
        self.kept.iter().map(|(_, contents)| EMPTY + contents.weight()).sum()
    }

    /// About its bytes, as of the last sweep.
    pub fn bytes(&self) -> u64 {
        self.weight.1 as u64 * PART + self.properties.iter().flatten().map(crate::weight::weight).sum::<u64>()
    }

    #[inline]
    pub fn is_sweep_due(&self) -> bool {
        self.weight.0 > self.next_sweep
    }

    /// Keeps the collections that the agent's terms name, and those that they hold. `others` is the size of those terms.
    pub fn sweep(&mut self, mut finder: Finder, others: usize) {
        let mut named = vec![false; self.kept.len()];
        while let Some(handle) = finder.next_collection() {
            if let Some(at) = self.find(&handle).filter(|at| !std::mem::replace(&mut named[*at], true)) {
                finder.look_through(self.kept[at].1.items());
            }
        }
        let mut named = named.into_iter();
        self.kept.retain(|_| named.next().unwrap_or(true));
        // Sweeping only when as much has been added as it looks through keeps its cost in proportion.
        let weight = self.weigh();
        (self.weight, self.next_sweep) =
            ((weight, weight), weight + (weight + others + SWEEP_AFTER).min(MAX_PARTS / 4));
    }
}

fn collection_term(kind: Name, inside: Term) -> Structure {
    Structure::new(Op::Collection, kind, &mut [inside], Term::Nil)
}

pub(super) fn store<'m>(query: &'m mut Query<impl Asker>) -> &'m mut Store {
    query.out.store.get_or_insert_default()
}

/// Makes room for more contents. Until the next sweep, garbage may take as much again.
pub(super) fn grow_store(query: &mut Query<impl Asker>, more: usize) -> Fallible {
    let limit = query.shared.settings.limits.memory;
    let room = (limit.saturating_sub(query.beliefs.weight()) / PART).min(MAX_PARTS as u64) as usize;
    let store = store(query);
    let is_crowded = store.weight.0 + more > 2 * room;
    if is_crowded {
        store.weight.0 = store.weigh();
    }
    if (if is_crowded { store.weight.0 } else { store.weight.1 }) + more > room {
        store.next_sweep = 0;
        return Err(match room {
            MAX_PARTS => over_limit(MAX_PARTS, "parts in an agent's sets, queues and maps"),
            _ => over_limit(limit, "bytes of memory for one agent, with its sets, queues and maps"),
        });
    }
    store.weight.0 += more;
    store.next_sweep = store.next_sweep.min(room.max(store.weight.1 + room / 16));
    Ok(())
}

/// Keeps a collection, and gives the term that names it.
pub(super) fn keep(query: &mut Query<impl Asker>, contents: Collection) -> Fallible<Term> {
    query.spend(contents.len())?;
    grow_store(query, EMPTY + contents.weight())?;
    let store = store(query);
    store.last_number += 1;
    let handle = collection_term(contents.kind(), Term::Number(store.last_number as f64));
    store.kept.push((store.last_number, contents));
    Ok(Term::Struct(handle))
}

/// The collection that a term names, or that came packed in a message.
pub(super) fn collection<'m>(query: &'m mut Query<impl Asker>, term: &Term) -> Fallible<Cow<'m, Collection>> {
    // Any turn may change a collection, and every turn touches this.
    query.read(INTENTIONS);
    match (term.op().zip(term.name()), term.args()) {
        (Some((Op::Collection, kind)), [items]) if items.is_list() => {
            let items = lists::items_of(query, items)?.iter().map(Term::standalone).collect();
            Ok(Cow::Owned((kind.clone(), items).into()))
        }
        _ => collection_mut(query, term).map(|collection| Cow::Borrowed(&*collection)),
    }
}

pub(super) fn collection_mut<'m>(query: &'m mut Query<impl Asker>, term: &Term) -> Fallible<&'m mut Collection> {
    query.out.must_finish |= query.nesting > 0;
    if term.op() != Some(Op::Collection) {
        return Err(wrong("a set, a queue or a map", term));
    }
    let store = store(query);
    let at = store.find(term).ok_or_else(|| mistake("this collection came in a message: change a copy of it"))?;
    Ok(&mut store.kept[at].1)
}

/// The resolved term with each collection's contents in place of its number, to be shown, compared or sent.
#[inline]
pub fn packed(query: &mut Query<impl Asker>, term: &Term) -> Fallible<Term> {
    if query.out.store.as_ref().is_none_or(|store| store.kept.is_empty()) {
        return Ok(term.clone());
    }
    pack(query, term, 0, &mut 0)
}

fn pack(query: &mut Query<impl Asker>, term: &Term, depth: u16, size: &mut usize) -> Fallible<Term> {
    let depth = depth.saturating_add(term.shape().depth.max(1));
    *size += size_of_term(term);
    if depth > MAX_DEPTH || *size > MAX_SIZE as usize {
        return Err(over_limit(MAX_DEPTH, "levels in one term, or on its size: does a collection hold itself?"));
    }
    query.spend(size_of_term(term))?;
    checked(term.replace(&mut |part| -> Fallible<_> {
        if part.op() != Some(Op::Collection) || part.args()[0].is_list() {
            return Ok(None);
        }
        let (kind, items) = collection(query, part).map(|collection| (collection.kind(), collection.items()))?;
        let items = query.import(&Term::list(items));
        Ok(Some(Term::Struct(collection_term(kind, pack(query, &items, depth, size)?))))
    })?)
}

pub(super) fn set_property(query: &mut Query<impl Asker>, namespace: Term, key: Term, value: Term) -> Fallible {
    let count = store(query).properties.len();
    let limit = query.shared.settings.limits.memory;
    if store(query).bytes() + crate::weight::weight(&key) + crate::weight::weight(&value) > limit {
        return Err(out_of_memory(limit));
    }
    query.spend(count)?;
    let properties = &mut store(query).properties;
    match properties.iter_mut().find(|[space, name, _]| *space == namespace && *name == key) {
        Some([.., old]) => *old = value,
        None if count >= MAX_PROPERTIES => return Err(over_limit(MAX_PROPERTIES, "properties of namespaces")),
        None => properties.push([namespace, key, value]),
    }
    Ok(())
}
