//! Terms through serde. Lists are flat, so that a long one does not nest.
//!
//! While a [`TermTable`](super::TermTable) is written or read, a term is its number there.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::table::{GATHERING, READING, WRITING};
use super::{Name, Op, Structure, Term};

#[derive(Serialize, Deserialize)]
enum Stored {
    Atom(Name),
    /// By its bits: text formats have no NaN or infinity.
    Number(u64),
    String(String),
    Variable(u32),
    List(Vec<Term>, Option<Box<Term>>),
    Structure(Op, Name, Vec<Term>, Box<Term>),
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(number) = WRITING.with_borrow_mut(|table| table.as_mut().map(|table| table.add(self))) {
            return serializer.serialize_u32(number);
        }
        if GATHERING.with_borrow_mut(|terms| terms.as_mut().map(|terms| terms.push(self.clone()))).is_some() {
            return serializer.serialize_unit();
        }
        match self {
            Term::Atom(name) => Stored::Atom(name.clone()),
            Term::Number(value) => Stored::Number(value.to_bits()),
            Term::String(text) => Stored::String(text.to_string()),
            Term::Var(number) => Stored::Variable(*number),
            Term::Nil | Term::Cons(_) => {
                let tail = Some(self.tail()).filter(|tail| !tail.is_nil());
                Stored::List(self.items().cloned().collect(), tail.cloned().map(Box::new))
            }
            Term::Struct(s) => {
                Stored::Structure(s.op(), s.name().clone(), s.args().to_vec(), s.annotations().clone().into())
            }
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Term, D::Error> {
        if READING.with_borrow(Option::is_some) {
            let number = usize::deserialize(deserializer)?;
            let term = READING.with_borrow(|terms| terms.as_ref()?.get(number).cloned());
            return term.ok_or_else(|| D::Error::custom("a term is missing"));
        }
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Atom(name) => Term::Atom(name),
            Stored::Number(bits) => Term::Number(f64::from_bits(bits)),
            Stored::String(text) => Term::string(&text),
            Stored::Variable(number) => Term::Var(number),
            Stored::List(items, tail) => Term::list_with_tail(items, tail.map_or(Term::Nil, |tail| *tail)),
            Stored::Structure(op, name, mut args, notes) => Term::Struct(Structure::new(op, name, &mut args, *notes)),
        })
    }
}
