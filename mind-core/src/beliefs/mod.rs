//! The belief base. Agents of one kind share their program's tables until they change them.

mod table;

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Key, Name, Op};

use crate::memory::weight;
pub(crate) use table::{Position, Probe, Table};

pub(crate) const SELF: Term = Term::word("self");
pub(crate) const PERCEPT: Term = Term::word("percept");

/// A fact or a rule.
#[derive(Clone)]
pub(crate) struct Belief {
    /// A literal without annotations, or an [`Op::Rule`].
    pub clause: Term,
    /// A list of annotations. Any other term `S` is short for `[source(S)]`, which most beliefs have.
    notes: Term,
    /// How many variables the clause has.
    pub slots: u32,
}

impl Belief {
    /// The belief for a literal or a rule, from `source` unless it names its own.
    pub fn new(term: &Term, source: &Term) -> Belief {
        let term = term.standalone();
        let slots = term.variable_count();
        if head(&term).annotations().is_nil() {
            return Belief { clause: term, notes: source.clone(), slots };
        }
        let notes = with_source(head(&term), source).annotations().clone();
        Belief { clause: term.annotated(Term::Nil), notes, slots }
    }

    /// Its clause and its notes, as a snapshot holds them.
    pub fn parts(&self) -> (&Term, &Term) {
        (&self.clause, &self.notes)
    }

    pub fn from_parts(clause: Term, notes: Term) -> Belief {
        Belief { slots: clause.variable_count().max(notes.variable_count()), clause, notes }
    }

    /// About its bytes, with its place in a table and an index.
    #[inline]
    pub fn weight(&self) -> u64 {
        64 + weight(&self.clause) + weight(&self.notes)
    }

    pub fn head(&self) -> &Term {
        head(&self.clause)
    }

    pub fn body(&self) -> Option<&Term> {
        (self.clause.op() == Some(Op::Rule)).then(|| &self.clause.args()[1])
    }

    pub fn annotations(&self) -> Term {
        if self.notes.is_list() { self.notes.clone() } else { Term::cons(source(self.notes.clone()), Term::Nil) }
    }

    /// The head with its annotations.
    pub fn literal(&self) -> Term {
        self.head().annotated(self.annotations())
    }

    /// Whether `source` is its one annotation.
    pub fn is_only_from(&self, source: &Term) -> bool {
        self.notes == *source
    }
}

fn head(clause: &Term) -> &Term {
    if clause.op() == Some(Op::Rule) { &clause.args()[0] } else { clause }
}

pub(crate) fn source(who: Term) -> Term {
    Term::literal(const { Name::short("source") }, &mut [who], Term::Nil)
}

pub(crate) fn is_source(annotation: &Term) -> bool {
    annotation.is("source", 1)
}

/// The literal with `source(who)`, unless it has a source already.
pub(crate) fn with_source(literal: &Term, who: &Term) -> Term {
    if literal.annotations().items().any(is_source) {
        return literal.clone();
    }
    literal.annotated(Term::cons(source(who.clone()), literal.annotations().clone()).sorted_set())
}

#[derive(Clone, Default)]
pub(crate) struct Beliefs {
    /// Sorted by key, for searching alone.
    tables: Vec<(Key, Arc<Table>)>,
    len: usize,
    weight: u64,
}

impl Beliefs {
    /// `None` if a predicate has two tables, or a table has no belief.
    pub fn from_tables(tables: Vec<Arc<Table>>) -> Option<Beliefs> {
        let keyed = |table: Arc<Table>| {
            let key = table.iter().next()?.head().key()?;
            Some((key, table))
        };
        let mut tables: Vec<_> = tables.into_iter().map(keyed).collect::<Option<_>>()?;
        tables.sort_by_key(|(key, _)| *key);
        let len = tables.iter().map(|(_, table)| table.len()).sum();
        let weight = tables.iter().map(|(_, table)| table.weight()).sum();
        tables.is_sorted_by(|a, b| a.0 < b.0).then_some(Beliefs { tables, len, weight })
    }

    /// About their bytes.
    #[inline]
    pub fn weight(&self) -> u64 {
        self.weight
    }

    /// Changes a table, which is copied first if it is shared.
    #[inline]
    fn change<T>(&mut self, at: usize, change: impl FnOnce(&mut Table) -> T) -> T {
        let table = Arc::make_mut(&mut self.tables[at].1);
        let before = (table.len(), table.weight());
        let result = change(table);
        (self.len, self.weight) = (self.len + table.len() - before.0, self.weight + table.weight() - before.1);
        result
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn search(&self, key: Key) -> Result<usize, usize> {
        self.tables.binary_search_by_key(&key, |(key, _)| *key)
    }

    #[inline]
    pub fn table(&self, key: Key) -> Option<&Table> {
        self.search(key).ok().map(|at| &*self.tables[at].1)
    }

    /// Every table, by name and arity.
    pub fn tables(&self) -> Vec<&Table> {
        let mut tables: Vec<&Table> = self.tables.iter().map(|(_, table)| &**table).collect();
        tables
            .sort_by_key(|table| table.iter().next().map(|belief| (belief.head().name(), belief.head().args().len())));
        tables
    }

    /// Adds a belief, or its annotations to the one that is there. Gives what is new, for its event.
    pub fn add(&mut self, key: Key, belief: Belief, last: bool) -> Option<Belief> {
        let at = self.search(key).unwrap_or_else(|at| {
            if self.tables.len() < 4 {
                self.tables.reserve_exact(1);
            }
            self.tables.insert(at, (key, Arc::default()));
            at
        });
        let table = &self.tables[at].1;
        let Some((position, held)) =
            table.find(&belief.clause).and_then(|position| Some((position, table.get(position)?)))
        else {
            self.change(at, |table| table.insert(belief.clone(), last));
            return Some(belief);
        };
        if held.notes == belief.notes {
            return None;
        }
        let (old, offered) = (held.annotations(), belief.annotations());
        let new: Vec<Term> = offered.items().filter(|note| !old.items().any(|known| known == *note)).cloned().collect();
        if new.is_empty() {
            return None;
        }
        self.change(at, |table| table.set_notes(position, Term::list_with_tail(new.clone(), old).sorted_set()));
        Some(Belief { notes: Term::list(new), ..belief })
    }

    /// Takes annotations off a belief, and removes it once it has no source. With `None`, removes it whatever it has.
    pub fn remove(&mut self, key: Key, position: Position, annotations: Option<&Term>) {
        let Ok(at) = self.search(key) else { return };
        if let (Some(gone), Some(belief)) = (annotations, self.tables[at].1.get(position)) {
            let left = Term::list(
                belief.annotations().items().filter(|note| !gone.items().any(|other| other == *note)).cloned(),
            );
            if left.items().any(is_source) {
                return self.change(at, |table| table.set_notes(position, left));
            }
        }
        self.change(at, |table| table.remove(position));
        if self.tables[at].1.is_empty() {
            self.tables.remove(at);
        }
    }
}
