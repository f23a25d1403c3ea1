//! Terms to and from the wire.

use mind_lang::{Term, View};
use mindwire_proto::v1::{self as proto, term::Value};

use crate::TERM_DEPTH;

/// Why a term cannot cross the wire.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("a term is missing or has no value")]
    Missing,
    #[error("a term is deeper than the limit of {0} levels")]
    TooDeep(usize),
    #[error("the number {0} is not finite")]
    NotFinite(f64),
    #[error("a term has an empty name")]
    EmptyName,
    #[error("a term has `args` but is neither a name nor a list")]
    StrayArgs,
    #[error("a term has `annotations` but is not a name")]
    StrayAnnotations,
    #[error("a term has a variable where a value is needed")]
    Variable,
}

/// A term that may have variables. They are renumbered from 0, so that a huge number costs nothing.
pub fn pattern(term: Option<&proto::Term>) -> Result<Term, Flaw> {
    Ok(read(term.ok_or(Flaw::Missing)?, 1)?.standalone())
}

/// A term without variables.
pub fn ground(term: Option<&proto::Term>) -> Result<Term, Flaw> {
    Some(read(term.ok_or(Flaw::Missing)?, 1)?).filter(Term::is_ground).ok_or(Flaw::Variable)
}

/// Applies a world's own limit, which may be lower than the wire's.
#[inline]
pub fn within(term: Result<Term, Flaw>, depth: usize) -> Result<Term, Flaw> {
    match term {
        Ok(term) if usize::from(term.shape().depth) < depth => Ok(term),
        Ok(_) | Err(Flaw::TooDeep(_)) => Err(Flaw::TooDeep(depth)),
        flawed => flawed,
    }
}

fn read(term: &proto::Term, depth: usize) -> Result<Term, Flaw> {
    if depth > TERM_DEPTH {
        return Err(Flaw::TooDeep(TERM_DEPTH));
    }
    let all = |terms: &[proto::Term]| terms.iter().map(|term| read(term, depth + 1)).collect::<Result<Vec<_>, _>>();
    match term.value.as_ref().ok_or(Flaw::Missing)? {
        Value::Name(name) if name.is_empty() => Err(Flaw::EmptyName),
        Value::Name(name) if term.annotations.is_empty() => Ok(Term::structure(name, all(&term.args)?)),
        Value::Name(name) => Ok(Term::structure(name, all(&term.args)?).with_annotations(all(&term.annotations)?)),
        _ if !term.annotations.is_empty() => Err(Flaw::StrayAnnotations),
        Value::List(true) => Ok(Term::list(all(&term.args)?)),
        Value::List(false) => Err(Flaw::Missing),
        _ if !term.args.is_empty() => Err(Flaw::StrayArgs),
        Value::Number(value) => finite(*value).map(Term::number),
        Value::Text(text) => Ok(Term::string(text)),
        Value::Variable(number) => Ok(Term::variable(*number)),
    }
}

pub fn to_wire(term: &Term) -> Result<proto::Term, Flaw> {
    write(term, 1)
}

fn write(term: &Term, depth: usize) -> Result<proto::Term, Flaw> {
    if depth > TERM_DEPTH {
        return Err(Flaw::TooDeep(TERM_DEPTH));
    }
    let one = |term: &Term| write(term, depth + 1);
    let mut wire = proto::Term::default();
    wire.value = Some(match term.view() {
        View::Atom(name) => Value::Name(name.into()),
        View::Number(value) => Value::Number(finite(value)?),
        View::String(text) => Value::Text(text.into()),
        View::Variable(number) => Value::Variable(number),
        View::List(items) => {
            wire.args = items.into_iter().map(one).collect::<Result<_, _>>()?;
            Value::List(true)
        }
        View::Structure { name, args, annotations } => {
            wire.args = args.iter().map(one).collect::<Result<_, _>>()?;
            wire.annotations = annotations.into_iter().map(one).collect::<Result<_, _>>()?;
            Value::Name(name.into())
        }
    });
    Ok(wire)
}

fn finite(value: f64) -> Result<f64, Flaw> {
    if value.is_finite() { Ok(value) } else { Err(Flaw::NotFinite(value)) }
}
