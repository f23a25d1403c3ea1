//! The values that a body and its minds exchange.

mod parse;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::text::{Dialect, is_word, write_list, write_literal, write_variable};

pub use parse::ParseTermError;

/// A value of the agent language. It parses from source text, prints as source text, and is serialized as that text.
///
/// ```
/// use mindwire_term::Term;
///
/// let smell = Term::structure("smell", [Term::atom("bone"), Term::number(2.5)]);
/// assert_eq!(smell.to_string(), "smell(bone,2.5)");
/// assert!("smell(What, _)".parse::<Term>()?.matches(&smell));
/// # Ok::<(), mindwire_term::ParseTermError>(())
/// ```
#[derive(Clone, Debug)]
pub enum Term {
    /// `bone`
    Atom(String),
    /// `2.5`. The mind takes only finite numbers.
    Number(f64),
    /// `"woof"`
    String(String),
    /// `[a, b]`
    List(Vec<Term>),
    /// `tree(oak, 9)[tall]`. With neither arguments nor annotations it equals the atom.
    Structure {
        /// The functor. A leading `~` is strong negation.
        name: String,
        /// Its arguments.
        args: Vec<Term>,
        /// Its annotations.
        annotations: Vec<Term>,
    },
    /// A blank in a pattern. Equal numbers in one term are one variable.
    Variable(u32),
}

impl Term {
    /// The protocol's limit: a deeper term could not be sent. An atom has one level.
    pub const MAX_DEPTH: usize = 64;

    /// An atom.
    pub fn atom(name: impl Into<String>) -> Term {
        Term::Atom(name.into())
    }

    /// A number. A 64-bit id would lose digits as one, so make that an atom.
    pub fn number(value: impl Into<f64>) -> Term {
        Term::Number(value.into())
    }

    /// A string.
    pub fn string(text: impl Into<String>) -> Term {
        Term::String(text.into())
    }

    /// A list.
    pub fn list(items: impl IntoIterator<Item = Term>) -> Term {
        Term::List(items.into_iter().collect())
    }

    /// A structure, or an atom if there are no arguments.
    pub fn structure(name: impl Into<String>, args: impl IntoIterator<Item = Term>) -> Term {
        Term::literal(name.into(), args.into_iter().collect(), Vec::new())
    }

    /// A structure with annotations, or an atom if it has neither those nor arguments.
    #[doc(hidden)]
    #[inline]
    pub fn literal(name: String, args: Vec<Term>, annotations: Vec<Term>) -> Term {
        if args.is_empty() && annotations.is_empty() {
            return Term::Atom(name);
        }
        Term::Structure { name, args, annotations }
    }

    /// The name of an atom or a structure.
    #[inline]
    pub fn name(&self) -> Option<&str> {
        match self {
            Term::Atom(name) | Term::Structure { name, .. } => Some(name),
            _ => None,
        }
    }

    /// The arguments of a structure. Other terms have none.
    #[inline]
    pub fn args(&self) -> &[Term] {
        if let Term::Structure { args, .. } = self { args } else { &[] }
    }

    /// The annotations of a structure. Other terms have none.
    #[inline]
    pub fn annotations(&self) -> &[Term] {
        if let Term::Structure { annotations, .. } = self { annotations } else { &[] }
    }

    /// The name of a term that has no arguments. Annotations do not count.
    #[inline]
    pub fn as_atom(&self) -> Option<&str> {
        self.name().filter(|_| self.args().is_empty())
    }

    /// The value of a number.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        if let Term::Number(value) = self { Some(*value) } else { None }
    }

    /// Whether it has no variable.
    pub fn is_ground(&self) -> bool {
        match self {
            Term::Variable(_) => false,
            Term::List(items) => items.iter().all(Term::is_ground),
            _ => self.args().iter().chain(self.annotations()).all(Term::is_ground),
        }
    }

    /// Whether `other` is this pattern with its variables filled in. Annotations are left for the mind to match.
    #[inline]
    pub fn matches(&self, other: &Term) -> bool {
        self.bind(other, &mut Vec::new())
    }

    /// The value of each variable, by its number, if `other` [matches](Term::matches).
    pub fn bindings<'a>(&self, other: &'a Term) -> Option<Vec<(u32, &'a Term)>> {
        let mut bound = Vec::new();
        self.bind(other, &mut bound).then_some(bound)
    }

    /// Prints as source text, with these names for its variables.
    #[doc(hidden)]
    pub fn named<'a>(&'a self, variables: &'a [String]) -> impl fmt::Display + 'a {
        Named(self, variables)
    }

    fn bind<'a>(&self, other: &'a Term, bound: &mut Vec<(u32, &'a Term)>) -> bool {
        let (patterns, terms) = match (self, other) {
            (Term::Variable(number), _) => {
                if let Some((_, earlier)) = bound.iter().find(|(known, _)| known == number) {
                    return *earlier == other;
                }
                bound.push((*number, other));
                return true;
            }
            (Term::List(patterns), Term::List(terms)) => (&patterns[..], &terms[..]),
            _ if self.name().is_some() && self.name() == other.name() => (self.args(), other.args()),
            _ => return self == other,
        };
        patterns.len() == terms.len() && patterns.iter().zip(terms).all(|(pattern, term)| pattern.bind(term, bound))
    }

    fn key(&self) -> Key<'_> {
        match self {
            Term::Variable(number) => Key::Variable(*number),
            Term::Number(value) => {
                // Adding zero makes -0 equal to 0. Flipping a negative's magnitude orders the bits as numbers.
                let bits = (value + 0.0).to_bits().cast_signed();
                Key::Number(if bits < 0 { bits ^ i64::MAX } else { bits })
            }
            Term::String(text) => Key::String(text),
            Term::List(items) => Key::List(items),
            Term::Atom(name) => Key::Literal(name, &[], &[]),
            Term::Structure { name, args, annotations } => Key::Literal(name, args, annotations),
        }
    }
}

/// What equality, order and hashing all go by, so that they agree.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Key<'a> {
    Variable(u32),
    Number(i64),
    String(&'a str),
    List(&'a [Term]),
    Literal(&'a str, &'a [Term], &'a [Term]),
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Term {}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Named(self, &[]).fmt(out)
    }
}

struct Named<'a>(&'a Term, &'a [String]);

impl<'a> fmt::Display for Named<'a> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Named(term, variables) = *self;
        let all = |terms: &'a [Term]| terms.iter().map(|term| Named(term, variables));
        match term {
            Term::Number(value) => Dialect::Data.write_number(out, *value),
            Term::String(text) => Dialect::Data.write_string(out, text),
            Term::List(items) => write_list(out, all(items), None),
            Term::Variable(number) => match variables.get(*number as usize) {
                Some(name) => out.write_str(name),
                None => write_variable(out, *number),
            },
            Term::Atom(name) | Term::Structure { name, .. } => {
                write_literal(out, name, is_word(name.strip_prefix('~').unwrap_or(name)), all(term.args()))?;
                if term.annotations().is_empty() { Ok(()) } else { write_list(out, all(term.annotations()), None) }
            }
        }
    }
}

/// An atom.
impl From<&str> for Term {
    #[inline]
    fn from(name: &str) -> Term {
        Term::atom(name)
    }
}

impl From<f64> for Term {
    #[inline]
    fn from(value: f64) -> Term {
        Term::Number(value)
    }
}

impl serde::Serialize for Term {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Term {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Term, D::Error> {
        parse::parse(&String::deserialize(deserializer)?, true).map(|(term, _)| term).map_err(serde::de::Error::custom)
    }
}
