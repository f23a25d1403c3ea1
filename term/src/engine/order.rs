//! Equality and the order of terms: numbers, strings, lists, literals, variables.

use std::cmp::Ordering;

use super::{Key, Name, Term};

impl PartialEq for Term {
    #[inline]
    fn eq(&self, other: &Term) -> bool {
        match (self, other) {
            (Term::Atom(a), Term::Atom(b)) => a == b,
            (Term::Number(a), Term::Number(b)) => a == b || a.is_nan() && b.is_nan(),
            (Term::Var(a), Term::Var(b)) => a == b,
            (Term::Nil, Term::Nil) => true,
            (Term::String(a), Term::String(b)) => a == b,
            (Term::Struct(_), Term::Struct(_)) | (Term::Cons(_), Term::Cons(_)) => compounds_equal(self, other),
            _ => false,
        }
    }
}

fn compounds_equal(a: &Term, b: &Term) -> bool {
    match (a, b) {
        _ if a.shape() != b.shape() => false,
        (Term::Struct(a), Term::Struct(b)) => {
            a.is_same(b)
                || a.name() == b.name()
                    && a.op() == b.op()
                    && a.args() == b.args()
                    && a.annotations() == b.annotations()
        }
        _ => a.items().eq(b.items()) && a.tail() == b.tail(),
    }
}

impl Eq for Term {}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        match (self, other) {
            (Term::Number(a), Term::Number(b)) => a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan())),
            (Term::String(a), Term::String(b)) => a.cmp(b),
            (Term::Var(a), Term::Var(b)) => a.cmp(b),
            (Term::Cons(_), Term::Cons(_)) => {
                self.items().cmp(other.items()).then_with(|| self.tail().cmp(other.tail()))
            }
            _ => match (self.name(), other.name()) {
                (Some(a), Some(b)) => compare_names(a, b)
                    .then_with(|| self.args().cmp(other.args()))
                    .then_with(|| self.annotations().cmp(other.annotations()))
                    .then_with(|| other.is_literal().cmp(&self.is_literal())),
                _ => rank(self).cmp(&rank(other)),
            },
        }
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn compare_names(a: &Name, b: &Name) -> Ordering {
    if a == b {
        return Ordering::Equal;
    }
    let ((space_a, negated_a, functor_a), (space_b, negated_b, functor_b)) = (a.parts(), b.parts());
    (space_a.unwrap_or("default"), functor_a, negated_a, a).cmp(&(
        space_b.unwrap_or("default"),
        functor_b,
        negated_b,
        b,
    ))
}

fn rank(term: &Term) -> u8 {
    match term {
        Term::Number(_) => 0,
        Term::String(_) => 1,
        Term::Nil => 2,
        Term::Cons(_) => 3,
        Term::Atom(_) | Term::Struct(_) => 4,
        Term::Var(_) => 5,
    }
}

impl Term {
    /// A fingerprint that ground terms share if they can unify, so annotations do not count.
    #[doc(hidden)]
    #[inline]
    pub fn fingerprint(&self) -> Key {
        match self {
            Term::Number(value) if value.is_nan() => Key(1),
            // Adding zero makes -0 and 0 one number.
            Term::Number(value) => Key(1).mix((value + 0.0).to_bits()),
            Term::Atom(name) => name.key(0),
            _ => self.compound_fingerprint(),
        }
    }

    fn compound_fingerprint(&self) -> Key {
        match self {
            Term::String(text) => Key::of_text(text),
            Term::Var(_) => Key(2),
            Term::Struct(s) => s.args().iter().fold(s.key(), |key, arg| key.mix(arg.fingerprint().0)),
            _ => self.items().fold(Key(3), |key, item| key.mix(item.fingerprint().0)),
        }
    }
}
