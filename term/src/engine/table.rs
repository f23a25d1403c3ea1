//! Many terms as one flat list, in which equal parts stand once.
//!
//! Terms share their parts, so written out as trees they could take a million times the room that they do in memory.
//! A table depends on the terms' values alone, and not on what they happen to share.

use std::cell::RefCell;
use std::thread::LocalKey;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use triomphe::Arc;

use super::{MAX_DEPTH, MAX_SIZE, Name, Op, Structure, Term};

/// The engine wraps a few levels around terms that it has checked.
const DEEPEST: u16 = MAX_DEPTH + 16;

/// One part of a term. It names its own parts by their places, which are earlier. Saves hold it, so it never changes.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Row(Part);

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Part {
    Atom(Name),
    /// By its bits.
    Number(u64),
    String(Text),
    Variable(u32),
    Nil,
    Cons(u32, u32),
    Structure(Op, Name, Vec<u32>, u32),
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
struct Text(Arc<Box<str>>);

impl From<String> for Text {
    fn from(text: String) -> Text {
        Text(Arc::new(text.into()))
    }
}

impl From<Text> for String {
    fn from(text: Text) -> String {
        text.0.to_string()
    }
}

/// Gives each term a number, the same for equal terms.
#[derive(Default)]
pub struct TermTable {
    by_value: FxHashMap<Part, u32>,
    /// Those that may be met again. Each is with its term, which keeps its address from being used again.
    by_address: FxHashMap<usize, (u32, Term)>,
}

thread_local! {
    pub(super) static WRITING: RefCell<Option<TermTable>> = const { RefCell::new(None) };
    pub(super) static GATHERING: RefCell<Option<Vec<Term>>> = const { RefCell::new(None) };
    pub(super) static READING: RefCell<Option<Vec<Term>>> = const { RefCell::new(None) };
}

/// Lends a value to this thread's terms, as serde has no way to hand them one.
fn lend<V: Default, T>(to: &'static LocalKey<RefCell<Option<V>>>, value: &mut V, work: impl FnOnce() -> T) -> T {
    struct Loan<'a, V: Default + 'static>(&'static LocalKey<RefCell<Option<V>>>, &'a mut V);
    impl<V: Default> Drop for Loan<'_, V> {
        fn drop(&mut self) {
            *self.1 = self.0.take().unwrap_or_default();
        }
    }
    to.set(Some(std::mem::take(value)));
    let _loan = Loan(to, value);
    work()
}

impl TermTable {
    /// The number of a term, which is added if it is new.
    pub fn add(&mut self, term: &Term) -> u32 {
        let (mut cells, mut rest) = (Vec::new(), term);
        let mut number = loop {
            let known = rest.shared_address().and_then(|address| self.by_address.get(&address));
            let part = match (known, rest) {
                (Some((number, _)), _) => break *number,
                (_, Term::Cons(cell)) => {
                    cells.push((rest, &cell.head));
                    rest = &cell.tail;
                    continue;
                }
                (_, Term::Atom(name)) => Part::Atom(name.clone()),
                (_, Term::Number(value)) => Part::Number(value.to_bits()),
                (_, Term::String(text)) => Part::String(Text(text.clone())),
                (_, Term::Var(number)) => Part::Variable(*number),
                (_, Term::Nil) => Part::Nil,
                (_, Term::Struct(s)) => {
                    let args = s.args().iter().map(|arg| self.add_inner(arg)).collect();
                    Part::Structure(s.op(), s.name().clone(), args, self.add_inner(s.annotations()))
                }
            };
            break self.number(part, rest);
        };
        for (cell, head) in cells.into_iter().rev() {
            let part = Part::Cons(self.add_inner(head), number);
            number = self.number(part, cell);
        }
        number
    }

    fn add_inner(&mut self, term: &Term) -> u32 {
        if term.shape().depth < 8 { self.add(term) } else { stacker::maybe_grow(64 << 10, 2 << 20, || self.add(term)) }
    }

    fn number(&mut self, part: Part, term: &Term) -> u32 {
        let next = self.by_value.len() as u32;
        let number = *self.by_value.entry(part).or_insert(next);
        self.by_address.extend(term.shared_address().map(|address| (address, (number, term.clone()))));
        number
    }

    /// The terms that are serialized while `work` runs. Nothing is written for them.
    pub fn gather(work: impl FnOnce()) -> Vec<Term> {
        let mut terms = Vec::new();
        lend(&GATHERING, &mut terms, work);
        terms
    }

    /// While `work` runs, a term is serialized as its number in this table.
    pub fn writing<T>(&mut self, work: impl FnOnce() -> T) -> T {
        lend(&WRITING, self, work)
    }

    /// While `work` runs, a term is deserialized from its number in `terms`.
    pub fn reading<T>(terms: &mut Vec<Term>, work: impl FnOnce() -> T) -> T {
        lend(&READING, terms, work)
    }

    /// Its rows, by number.
    pub fn into_rows(self) -> Vec<Row> {
        let mut rows: Vec<(Part, u32)> = self.by_value.into_iter().collect();
        rows.sort_unstable_by_key(|(_, number)| *number);
        rows.into_iter().map(|(part, _)| Row(part)).collect()
    }

    /// The terms of a table, by number.
    ///
    /// # Errors
    /// What is wrong with rows that no table gave.
    pub fn terms(rows: Vec<Row>) -> Result<Vec<Term>, &'static str> {
        // Each with how deep it nests, which unlike its shape counts what stands in place of a list's tail.
        let mut terms: Vec<(Term, u16)> = Vec::with_capacity(rows.len());
        for Row(part) in rows {
            let earlier = |number: u32| terms.get(number as usize).cloned().ok_or("a term contains a later one");
            let rest = |number| earlier(number).map(|(term, depth)| (depth + u16::from(!term.is_list()), term));
            let (term, depth) = match part {
                Part::Atom(name) => (Term::Atom(name), 0),
                Part::Number(bits) => (Term::Number(f64::from_bits(bits)), 0),
                Part::String(text) => (Term::String(text.0), 0),
                Part::Variable(number) => (Term::Var(number), 0),
                Part::Nil => (Term::Nil, 0),
                Part::Cons(head, tail) => {
                    let ((head, head_depth), (tail_depth, tail)) = (earlier(head)?, rest(tail)?);
                    (Term::cons(head, tail), tail_depth.max(head_depth + 1))
                }
                Part::Structure(op, _, args, _) if !op.takes(args.len()) => {
                    return Err("an operator has the wrong number of operands");
                }
                Part::Structure(op, name, args, annotations) => {
                    let (mut args, depths): (Vec<Term>, Vec<u16>) =
                        args.into_iter().map(earlier).collect::<Result<_, _>>()?;
                    let (depth, annotations) = rest(annotations)?;
                    let depth = depths.into_iter().fold(depth, |deepest, depth| deepest.max(depth + 1));
                    (Term::Struct(Structure::new(op, name, &mut args, annotations)), depth)
                }
            };
            if depth > DEEPEST || term.shape().size > 4 * MAX_SIZE {
                return Err("a term is too deep or too large");
            }
            terms.push((term, depth));
        }
        Ok(terms.into_iter().map(|(term, _)| term).collect())
    }
}

#[doc(hidden)]
impl Term {
    /// Its [`address`](Term::address), unless nothing else refers to it. A walk need remember no other.
    #[inline]
    pub fn shared_address(&self) -> Option<usize> {
        let is_unique = match self {
            Term::String(text) => text.is_unique(),
            Term::Cons(cell) => cell.is_unique(),
            Term::Struct(s) => s.is_unique(),
            _ => true,
        };
        if is_unique { None } else { self.address() }
    }

    /// Where its inside lies, which its copies share.
    pub fn address(&self) -> Option<usize> {
        match self {
            Term::String(text) => Some(std::ptr::from_ref::<Box<str>>(text).addr()),
            Term::Cons(cell) => Some(std::ptr::from_ref(&cell.head).addr()),
            Term::Struct(s) => Some(std::ptr::from_ref(s.name()).addr()),
            _ => None,
        }
    }
}
