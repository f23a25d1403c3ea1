//! The belief base. Agents of one kind share their program's tables until they change them.

mod table;

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Key, Name, Op};
use serde::{Deserialize, Serialize};

pub(crate) use table::{Position, Probe, Table};

pub(crate) const SELF: Term = Term::word("self");
pub(crate) const PERCEPT: Term = Term::word("percept");

/// A fact or a rule.
#[derive(Clone, Serialize, Deserialize)]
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

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Beliefs {
    /// Sorted by key, for searching alone.
    tables: Vec<(Key, Arc<Table>)>,
    len: usize,
}

impl Beliefs {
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
        let table = &mut self.tables[at].1;
        let Some((position, held)) =
            table.find(&belief.clause).and_then(|position| Some((position, table.get(position)?)))
        else {
            Arc::make_mut(table).insert(belief.clone(), last);
            self.len += 1;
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
        Arc::make_mut(table).get_mut(position)?.notes = Term::list_with_tail(new.clone(), old).sorted_set();
        Some(Belief { notes: Term::list(new), ..belief })
    }

    /// Takes annotations off a belief, and removes it once it has no source. With `None`, removes it whatever it has.
    pub fn remove(&mut self, key: Key, position: Position, annotations: Option<&Term>) {
        let Ok(at) = self.search(key) else { return };
        let table = Arc::make_mut(&mut self.tables[at].1);
        if let (Some(gone), Some(belief)) = (annotations, table.get_mut(position)) {
            let left = Term::list(
                belief.annotations().items().filter(|note| !gone.items().any(|other| other == *note)).cloned(),
            );
            if left.items().any(is_source) {
                belief.notes = left;
                return;
            }
        }
        self.len -= usize::from(table.remove(position).is_some());
        if table.is_empty() {
            self.tables.remove(at);
        }
    }
}
