//! The belief base. Agents of one kind share their program's tables until they change them.

mod imagined;
mod index;
mod keys;
mod notes;
mod reads;
mod table;
mod tables;

use mind_lang::Term;
use mind_lang::ir::{Key, Name, Op};
use serde::{Deserialize, Serialize};

use crate::weight::weight;
pub(crate) use imagined::{Imagined, Moment};
pub(crate) use keys::{
    CARRYING, CLAIMED, DISTANCE, DOING, EMOTION, GAME_CLAIMS, INNER, IS_A, OFFERS, PHASE, PLACE, QUEUE, RECEIVED,
    REMEMBERED, SLOTS, UNAVAILABLE, USING,
};
use notes::Notes;
pub(crate) use reads::{Changes, EVERYTHING, INTENTIONS, Interest, POLLED, Reads, narrowed};
pub(crate) use table::{Position, Rows, SMALL, Table};
use tables::Tables;
pub(crate) use tables::Witness;

const SOURCE: Key = Name::short_key("source", 1);
pub(crate) const SELF: Term = Term::word("self");
pub(crate) const PERCEPT: Term = Term::word("percept");

/// A fact or a rule.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Belief {
    /// A literal without annotations, or an [`Op::Rule`].
    pub clause: Term,
    notes: Notes,
    /// How many variables the clause has.
    pub slots: u32,
}

impl Belief {
    /// The belief for a literal or a rule, from `source` unless it names its own.
    #[inline(always)]
    pub fn new(term: &Term, source: &Term) -> Belief {
        if is_bare_fact(term) {
            return Belief { clause: term.clone(), notes: Notes::Few(source.clone()), slots: 0 };
        }
        Belief::apart(term, source)
    }

    fn apart(term: &Term, source: &Term) -> Belief {
        let term = term.standalone();
        let slots = term.variable_count();
        if head(&term).annotations().is_nil() {
            return Belief { clause: term, notes: Notes::Few(source.clone()), slots };
        }
        let notes = match only_source(head(&term).annotations()) {
            Some(who @ Term::Atom(_)) => who.clone(),
            _ => with_source(head(&term), source).annotations().clone(),
        };
        Belief { clause: term.annotated(Term::Nil), notes: notes.into(), slots }
    }

    /// Its clause and its notes, as a snapshot holds them.
    pub fn parts(&self) -> (&Term, &Term) {
        (&self.clause, self.notes.term())
    }

    pub fn from_parts(clause: Term, notes: Term) -> Belief {
        Belief { slots: clause.variable_count().max(notes.variable_count()), clause, notes: notes.into() }
    }

    /// About its bytes, with its place in a table and an index.
    #[inline(always)]
    pub fn weight(&self) -> u64 {
        let of =
            |term: &Term| if matches!(term, Term::Atom(name) if name.extra_size() == 0) { 0 } else { weight(term) };
        64 + of(&self.clause) + self.notes.weight()
    }

    #[inline]
    pub fn head(&self) -> &Term {
        head(&self.clause)
    }

    #[inline]
    pub fn body(&self) -> Option<&Term> {
        match &self.clause {
            Term::Struct(rule) if rule.op() == Op::Rule => Some(&rule.args()[1]),
            _ => None,
        }
    }

    pub fn annotations(&self) -> Term {
        self.notes.list()
    }

    /// The head with its annotations.
    pub fn literal(&self) -> Term {
        self.head().annotated(self.annotations())
    }

    /// Its source, if that is a name and its one annotation.
    #[inline]
    pub fn sole_source(&self) -> Option<&Term> {
        if let Notes::Few(source @ Term::Atom(_)) = &self.notes { Some(source) } else { None }
    }

    /// Whether `source` is its one annotation.
    #[inline]
    pub fn is_only_from(&self, source: &Term) -> bool {
        matches!(&self.notes, Notes::Few(own) if own == source)
    }
}

/// Whether it is a literal with no variable and no annotation.
#[inline]
pub(crate) fn is_bare_fact(term: &Term) -> bool {
    match term {
        Term::Struct(s) => s.op() == Op::Plain && !s.shape().variables && s.annotations().is_nil(),
        _ => matches!(term, Term::Atom(_)),
    }
}

#[inline]
pub(crate) fn head(clause: &Term) -> &Term {
    match clause {
        Term::Struct(rule) if rule.op() == Op::Rule => &rule.args()[0],
        _ => clause,
    }
}

pub(crate) fn source(who: Term) -> Term {
    Term::literal(const { Name::short("source") }, &mut [who], Term::Nil)
}

/// `[source(who)]`
pub(crate) fn signature(who: Term) -> Term {
    Term::cons(source(who), Term::Nil)
}

pub(crate) fn is_source(annotation: &Term) -> bool {
    annotation.is("source", 1)
}

/// `S`, if the annotations are `[source(S)]` and no more.
#[inline]
pub(crate) fn only_source(annotations: &Term) -> Option<&Term> {
    let Term::Cons(cell) = annotations else { return None };
    let is_sole = cell.tail.is_nil() && cell.head.key() == Some(SOURCE) && cell.head.annotations().is_nil();
    cell.head.args().first().filter(|_| is_sole)
}

/// The literal with `source(who)`, unless it has a source already.
pub(crate) fn with_source(literal: &Term, who: &Term) -> Term {
    if literal.annotations().is_nil() {
        return literal.annotated(signature(who.clone()));
    }
    if literal.annotations().items().any(is_source) {
        return literal.clone();
    }
    literal.annotated(Term::cons(source(who.clone()), literal.annotations().clone()).sorted_set())
}

/// A snapshot has them by predicate. Only a paused query stores them as they are, with their positions.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Beliefs {
    tables: Tables,
    len: usize,
    weight: u64,
    /// It stays true when the last rule has gone.
    may_have_rules: bool,
}

impl Beliefs {
    /// `None` if a predicate has two tables.
    pub fn from_tables(tables: Vec<Table>) -> Option<Beliefs> {
        let (len, weight) = (tables.iter().map(Table::len).sum(), tables.iter().map(Table::weight).sum());
        let may_have_rules = tables.iter().any(Table::has_rules);
        let mut keyed = Tables::default();
        for table in tables {
            let key = table.iter().next()?.head().key()?;
            let (spot, None) = keyed.search(key) else { return None };
            keyed.insert(spot, key, table);
        }
        Some(Beliefs { tables: keyed, len, weight, may_have_rules })
    }

    pub fn call_witness(&mut self) -> Witness {
        self.tables.witness.insert(Witness::default()).clone()
    }

    /// About their bytes.
    #[inline]
    pub fn weight(&self) -> u64 {
        self.weight
    }

    #[inline]
    pub fn may_have_rules(&self) -> bool {
        self.may_have_rules
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn table(&self, key: Key) -> Option<&Table> {
        self.tables.search(key).1
    }

    #[inline(never)]
    pub fn has_rules_for(&self, keys: &[Key]) -> bool {
        keys.iter().any(|key| self.table(*key).is_some_and(Table::has_rules))
    }

    /// Removes the one belief of a predicate, if that is a bare fact from this source alone.
    #[inline]
    pub fn take_only(&mut self, key: Key, source: &Term) -> Option<Term> {
        let (spot, Some(Table::One(held))) = self.tables.search(key) else { return None };
        (is_bare_fact(&held.clause) && held.is_only_from(source)).then_some(())?;
        (self.len, self.weight) = (self.len - 1, self.weight - held.weight());
        if let Some(Table::One(held)) = self.tables.remove(spot) { Some(held.clause) } else { None }
    }

    /// Fetches the place of a predicate's table ahead.
    #[inline]
    pub fn warm(&self, key: Key) {
        self.tables.warm(key);
    }

    /// Prefetches all of a small belief base.
    #[inline(always)]
    pub fn warm_first(&self) {
        self.tables.warm_first();
    }

    /// Every table, by name and arity.
    pub fn tables(&self) -> Vec<&Table> {
        let mut tables: Vec<&Table> = self.tables.iter().collect();
        tables.sort_by_cached_key(|table| {
            table.iter().next().map(|belief| (belief.head().name(), belief.head().args().len()))
        });
        tables
    }

    /// Adds a belief, or its annotations to the one that is there. Gives what `news` makes of what is new, if anything is.
    #[inline]
    pub fn add<T>(&mut self, key: Key, belief: Belief, last: bool, news: impl FnOnce(&Belief) -> T) -> Option<T> {
        let (spot, table) = self.tables.search(key);
        if let Some(position) = table.and_then(|table| table.find(&belief.clause)) {
            return annotate(self.tables.table_mut(spot), position, belief, &mut self.weight).map(|new| news(&new));
        }
        let told = news(&belief);
        self.may_have_rules |= belief.body().is_some();
        (self.len, self.weight) = (self.len + 1, self.weight + belief.weight());
        match table {
            Some(_) => self.tables.table_mut(spot).insert(belief, last),
            None => self.tables.insert(spot, key, Table::One(belief)),
        }
        Some(told)
    }

    /// Takes annotations off a belief, and removes it once it has no source. With `None`, removes it whatever it has.
    pub fn remove(&mut self, key: Key, position: Position, annotations: Option<&Term>) {
        let (spot, Some(table)) = self.tables.search(key) else { return };
        let Some(belief) = table.get(position) else { return };
        if let Some(gone) = annotations.filter(|gone| belief.notes.has_other_source(gone)) {
            return change_notes(self.tables.table_mut(spot), position, &mut self.weight, |notes| notes.remove(gone));
        }
        (self.len, self.weight) = (self.len - 1, self.weight - belief.weight());
        if !self.tables.table_mut(spot).remove(position) {
            self.tables.remove(spot);
        }
    }

    /// Takes a source, and the term's own annotations, off the belief that equals it. Says whether it had them.
    #[inline]
    pub fn withdraw(&mut self, key: Key, term: &Term, source: &Term) -> bool {
        let (spot, Some(table)) = self.tables.search(key) else { return false };
        let gone = (!is_bare_fact(term)).then(|| Belief::new(term, source));
        let position = table.find(gone.as_ref().map_or(term, |gone| &gone.clause));
        let Some((position, held)) = position.and_then(|at| Some((at, table.get(at)?))) else { return false };
        let whose = gone.as_ref().map_or(source, |gone| gone.notes.term());
        if !whose.is_list() && held.is_only_from(whose) {
            (self.len, self.weight) = (self.len - 1, self.weight - held.weight());
            if !self.tables.table_mut(spot).remove(position) {
                self.tables.remove(spot);
            }
            return true;
        }
        let annotations = Belief::new(term, source).annotations();
        let has_them = held.notes.lacking(&annotations).is_empty();
        if has_them {
            self.remove(key, position, Some(&annotations));
        }
        has_them
    }
}

/// Gives a belief that is held already the annotations of the same one. Gives that with those that were new.
fn annotate(table: &mut Table, position: Position, belief: Belief, weight: &mut u64) -> Option<Belief> {
    let held = table.get(position).filter(|held| !held.is_only_from(belief.notes.term()))?;
    let new = Some(held.notes.lacking(&belief.annotations())).filter(|new| !new.is_empty())?;
    change_notes(table, position, weight, |notes| notes.add(&new));
    Some(Belief { notes: Notes::Few(Term::list(new)), ..belief })
}

fn change_notes(table: &mut Table, position: Position, weight: &mut u64, change: impl FnOnce(&mut Notes)) {
    *weight -= table.weight();
    table.change_notes(position, change);
    *weight += table.weight();
}
