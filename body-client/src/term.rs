//! Terms to and from the wire.

use mindwire_term::Term;

use crate::proto::{self, term::Value};

pub(crate) trait OnTheWire: Sized {
    fn to_wire(&self) -> proto::Term;

    /// A term that is missing, or of a kind from a newer protocol, is the atom `unknown`.
    fn from_wire(term: Option<proto::Term>) -> Self;

    fn all_from_wire(terms: Vec<proto::Term>) -> Vec<Self> {
        terms.into_iter().map(|term| Self::from_wire(Some(term))).collect()
    }
}

impl OnTheWire for Term {
    fn to_wire(&self) -> proto::Term {
        let all = |terms: &[Term]| terms.iter().map(Term::to_wire).collect();
        let (value, args) = match self {
            Term::Atom(name) | Term::Structure { name, .. } => (Value::Name(name.clone()), self.args()),
            Term::Number(value) => (Value::Number(*value), &[][..]),
            Term::String(text) => (Value::Text(text.clone()), &[][..]),
            Term::List(items) => (Value::List(true), &items[..]),
            Term::Variable(number) => (Value::Variable(*number), &[][..]),
        };
        proto::Term { value: Some(value), args: all(args), annotations: all(self.annotations()) }
    }

    fn from_wire(term: Option<proto::Term>) -> Term {
        let all = Term::all_from_wire;
        let proto::Term { value, args, annotations } = term.unwrap_or_default();
        match value {
            Some(Value::Name(name)) => Term::literal(name, all(args), all(annotations)),
            Some(Value::Number(value)) => Term::Number(value),
            Some(Value::Text(text)) => Term::String(text),
            Some(Value::List(_)) => Term::List(all(args)),
            Some(Value::Variable(number)) => Term::Variable(number),
            None => Term::atom("unknown"),
        }
    }
}
