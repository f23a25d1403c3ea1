//! Terms: the data of the language. A term is 16 bytes, and cloning one copies no structure.

pub mod builtin;
mod compound;
mod name;
mod op;
mod order;
mod print;
mod stored;
mod table;

use triomphe::Arc;

pub use compound::{Cell, MAX_DEPTH, MAX_SIZE, Shape, Structure};
pub use name::{Key, Name};
pub use op::{Change, Op, Trigger};
pub use table::{Row, TermTable};

/// An atom, number, string, list, structure or variable. Look inside with [`Term::view`].
///
/// It prints as source text, and is ordered as `.sort` orders it.
#[derive(Clone, Default)]
pub enum Term {
    #[doc(hidden)]
    Atom(Name),
    #[doc(hidden)]
    Number(f64),
    #[doc(hidden)]
    String(Arc<Box<str>>),
    #[doc(hidden)]
    Var(u32),
    #[doc(hidden)]
    #[default]
    Nil,
    #[doc(hidden)]
    Cons(Arc<Cell>),
    #[doc(hidden)]
    Struct(Structure),
}

const _: () = assert!(size_of::<Term>() <= 16, "an agent's memory is mostly terms");

/// The inside of a [`Term`].
#[derive(Clone, Debug, PartialEq)]
pub enum View<'a> {
    /// `oak`
    Atom(&'a str),
    /// `2.5`
    Number(f64),
    /// `"hello"`
    String(&'a str),
    /// An unbound variable, by number.
    Variable(u32),
    /// `[a, b]`. An unbound tail is left out.
    List(Vec<&'a Term>),
    /// `tree(oak, 9)[tall]`. An operator's name is its symbol.
    Structure {
        /// The functor.
        name: &'a str,
        /// Its arguments.
        args: &'a [Term],
        /// Its annotations.
        annotations: Vec<&'a Term>,
    },
}

impl Term {
    /// An atom.
    pub fn atom(name: &str) -> Term {
        Term::Atom(Name::new(name))
    }

    /// A number.
    #[inline]
    pub fn number(value: f64) -> Term {
        Term::Number(value)
    }

    /// A string.
    pub fn string(text: &str) -> Term {
        Term::String(Arc::new(text.into()))
    }

    /// An unbound variable. Variables of one term with the same number are the same.
    pub fn variable(number: u32) -> Term {
        Term::Var(number)
    }

    /// A list.
    pub fn list(items: impl IntoIterator<Item = Term>) -> Term {
        Term::list_with_tail(items.into_iter().collect(), Term::Nil)
    }

    /// A structure, or an atom if there are no arguments.
    pub fn structure(name: &str, args: impl IntoIterator<Item = Term>) -> Term {
        Term::literal(Name::new(name), &mut args.into_iter().collect::<Vec<_>>(), Term::Nil)
    }

    /// This literal with more annotations. Annotations are a sorted set; other terms have none.
    pub fn with_annotations(&self, annotations: impl IntoIterator<Item = Term>) -> Term {
        let mut all: Vec<Term> = self.annotations().items().cloned().chain(annotations).collect();
        all.sort();
        all.dedup();
        self.annotated(Term::list_with_tail(all, Term::Nil))
    }

    /// What kind of term this is, and its parts.
    pub fn view(&self) -> View<'_> {
        match self {
            Term::Atom(name) => View::Atom(name.as_str()),
            Term::Number(value) => View::Number(*value),
            Term::String(text) => View::String(text),
            Term::Var(number) => View::Variable(*number),
            Term::Nil | Term::Cons(_) => View::List(self.items().collect()),
            Term::Struct(s) => View::Structure {
                name: s.name().as_str(),
                args: s.args(),
                annotations: s.annotations().items().collect(),
            },
        }
    }
}

/// For Mindwire's own crates.
#[doc(hidden)]
impl Term {
    /// An atom of at most 14 bytes, for constants.
    pub const fn word(name: &str) -> Term {
        Term::Atom(Name::short(name))
    }

    /// An ordinary literal. It takes its arguments out of `args`.
    #[inline]
    pub fn literal(name: Name, args: &mut [Term], annotations: Term) -> Term {
        if args.is_empty() && annotations.is_nil() {
            return Term::Atom(name);
        }
        Term::Struct(Structure::new(Op::Plain, name, args, annotations))
    }

    /// An operator with its operands.
    pub fn operation(op: Op, mut operands: Vec<Term>) -> Term {
        Term::Struct(Structure::new(op, Name::new(op.symbol()), &mut operands, Term::Nil))
    }

    #[inline]
    pub fn cons(head: Term, tail: Term) -> Term {
        Term::Cons(Cell::new(head, tail))
    }

    pub fn list_with_tail(items: Vec<Term>, tail: Term) -> Term {
        items.into_iter().rev().fold(tail, |rest, item| Term::cons(item, rest))
    }

    /// This list sorted and without repeats, as annotations are kept. An unbound tail stays.
    pub fn sorted_set(self) -> Term {
        if self.items().is_sorted_by(|a, b| a < b) {
            return self;
        }
        let mut items: Vec<Term> = self.items().cloned().collect();
        items.sort();
        items.dedup();
        Term::list_with_tail(items, self.tail().clone())
    }

    /// This literal with exactly the given list of annotations.
    pub fn annotated(&self, annotations: Term) -> Term {
        match self {
            Term::Atom(name) => Term::literal(name.clone(), &mut [], annotations),
            Term::Struct(s) if s.annotations().is_nil() && annotations.is_nil() => self.clone(),
            Term::Struct(s) if s.op() == Op::Plain && s.args().is_empty() && annotations.is_nil() => {
                Term::Atom(s.name().clone())
            }
            Term::Struct(s) if s.op() == Op::Plain => Term::Struct(s.annotated(annotations)),
            _ => self.clone(),
        }
    }

    /// As [`Term::annotated`], with no copy if nothing else holds it.
    #[inline]
    pub fn annotate(&mut self, mut annotations: Term) {
        let is_bare = |s: &Structure| s.op() == Op::Plain && s.annotations().is_nil() && !annotations.is_nil();
        if let Term::Struct(s) = self
            && is_bare(s)
            && s.annotate(&mut annotations)
        {
            return;
        }
        *self = self.annotated(annotations);
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        match self {
            Term::Struct(s) => s.shape(),
            Term::Cons(cell) => cell.shape,
            Term::Var(_) => Shape { variables: true, ..Shape::LEAF },
            Term::String(text) => Shape { size: 1 + (text.len() / 64) as u32, ..Shape::LEAF },
            Term::Atom(name) => Shape { size: 1 + name.extra_size(), ..Shape::LEAF },
            _ => Shape::LEAF,
        }
    }

    /// Whether bindings cannot change it: it has no variable, and nothing to evaluate.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        let shape = match self {
            Term::Struct(s) => s.shape(),
            Term::Cons(cell) => cell.shape,
            _ => return !matches!(self, Term::Var(_)),
        };
        !shape.variables && !shape.arithmetic
    }

    #[inline(always)]
    pub fn is_ground(&self) -> bool {
        match self {
            Term::Struct(s) => !s.shape().variables,
            Term::Cons(cell) => !cell.shape.variables,
            _ => !matches!(self, Term::Var(_)),
        }
    }

    #[inline(always)]
    pub fn is_nil(&self) -> bool {
        matches!(self, Term::Nil)
    }

    #[inline]
    pub fn is_list(&self) -> bool {
        matches!(self, Term::Nil | Term::Cons(_))
    }

    /// Whether it is an atom or an ordinary structure: what a belief, a goal or an action can be.
    #[inline(always)]
    pub fn is_literal(&self) -> bool {
        self.op() == Some(Op::Plain)
    }

    /// Whether it is a literal of this name and arity.
    #[inline]
    pub fn is(&self, name: &str, arity: usize) -> bool {
        self.args().len() == arity && self.name().is_some_and(|own| own.is(name))
    }

    #[inline(always)]
    pub fn op(&self) -> Option<Op> {
        match self {
            Term::Atom(_) => Some(Op::Plain),
            Term::Struct(s) => Some(s.op()),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn name(&self) -> Option<&Name> {
        match self {
            Term::Atom(name) => Some(name),
            Term::Struct(s) => Some(s.name()),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn args(&self) -> &[Term] {
        match self {
            Term::Struct(s) => s.args(),
            _ => &[],
        }
    }

    #[inline(always)]
    pub fn annotations(&self) -> &Term {
        match self {
            Term::Struct(s) => s.annotations(),
            _ => &Term::Nil,
        }
    }

    /// The key of its predicate, if it is a literal.
    #[inline(always)]
    pub fn key(&self) -> Option<Key> {
        match self {
            Term::Atom(name) => Some(name.key(0)),
            Term::Struct(s) if s.op() == Op::Plain => Some(s.key()),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn as_number(&self) -> Option<f64> {
        if let Term::Number(value) = self { Some(*value) } else { None }
    }

    /// The text of an atom or a string.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Term::Atom(name) => Some(name.as_str()),
            Term::String(text) => Some(text),
            _ => None,
        }
    }

    /// The items of a list. Any other term has none.
    #[inline]
    pub fn items(&self) -> impl Iterator<Item = &Term> + Clone {
        let mut rest = self;
        std::iter::from_fn(move || {
            let Term::Cons(cell) = rest else { return None };
            rest = &cell.tail;
            Some(&cell.head)
        })
    }

    /// What follows a list's last item.
    pub fn tail(&self) -> &Term {
        let mut rest = self;
        while let Term::Cons(cell) = rest {
            rest = &cell.tail;
        }
        rest
    }

    /// Visits each occurrence of a variable, from the left.
    #[inline]
    pub fn each_variable(&self, visit: &mut impl FnMut(u32)) {
        match self {
            Term::Var(number) => visit(*number),
            Term::Struct(_) | Term::Cons(_) if !self.is_ground() => self.each_inner_variable(visit),
            _ => {}
        }
    }

    fn each_inner_variable(&self, visit: &mut impl FnMut(u32)) {
        let mut rest = self;
        while !rest.is_ground() {
            match rest {
                Term::Var(number) => return visit(*number),
                Term::Struct(s) => {
                    s.args().iter().for_each(|arg| arg.each_variable(visit));
                    rest = s.annotations();
                }
                Term::Cons(cell) => {
                    cell.head.each_variable(visit);
                    rest = &cell.tail;
                }
                _ => return,
            }
        }
    }

    /// One more than its highest variable.
    #[inline]
    pub fn variable_count(&self) -> u32 {
        let mut count = 0;
        self.each_variable(&mut |number| count = count.max(number.saturating_add(1)));
        count
    }

    /// This term with each variable renumbered.
    pub fn rename(&self, number: &mut impl FnMut(u32) -> u32) -> Term {
        match self {
            Term::Var(old) => Term::Var(number(*old)),
            Term::Struct(s) if s.shape().variables => {
                let mut args: Vec<Term> = s.args().iter().map(|arg| arg.rename(number)).collect();
                Term::Struct(Structure::new(s.op(), s.name().clone(), &mut args, s.annotations().rename(number)))
            }
            Term::Cons(cell) if cell.shape.variables => {
                let items = self.items().map(|item| item.rename(number)).collect();
                Term::list_with_tail(items, self.tail().rename(number))
            }
            _ => self.clone(),
        }
    }

    /// This term with the parts replaced for which `other` gives something, outermost first.
    pub fn replace<E>(&self, other: &mut impl FnMut(&Term) -> Result<Option<Term>, E>) -> Result<Term, E> {
        stacker::maybe_grow(64 << 10, 2 << 20, || {
            Ok(match (other(self)?, self) {
                (Some(replacement), _) => replacement,
                (None, Term::Struct(s)) => {
                    let mut args: Vec<Term> =
                        s.args().iter().map(|arg| arg.replace(other)).collect::<Result<_, E>>()?;
                    Term::Struct(Structure::new(s.op(), s.name().clone(), &mut args, s.annotations().replace(other)?))
                }
                (None, Term::Cons(_)) => {
                    let items = self.items().map(|item| item.replace(other)).collect::<Result<_, E>>()?;
                    Term::list_with_tail(items, self.tail().replace(other)?)
                }
                (None, _) => self.clone(),
            })
        })
    }

    /// This term with its variables numbered from 0, so that it means the same anywhere.
    #[inline]
    pub fn standalone(&self) -> Term {
        if self.is_ground() { self.clone() } else { self.renumbered() }
    }

    fn renumbered(&self) -> Term {
        let mut numbers = rustc_hash::FxHashMap::default();
        self.rename(&mut |old| {
            let next = numbers.len() as u32;
            *numbers.entry(old).or_insert(next)
        })
    }
}
