//! Terms straight between packed arrays and the core, by the rules of those in `term`.

use mind_lang::Term;
use mind_lang::ir::Name;
use mindwire_proto::packed::{Error, Node, Reader, Writer};

use super::term::Flaw;
use crate::TERM_DEPTH;

/// Reads the terms of one Packed.
pub struct Terms {
    /// By symbol number.
    names: Vec<Name>,
    /// The finished parts of the terms that are still open.
    parts: Vec<Term>,
    /// The first in the present term, which is read to its end all the same, since the next item begins there.
    flaw: Option<Flaw>,
}

impl Terms {
    pub fn new(reader: &Reader) -> Terms {
        Terms { names: reader.symbols().iter().map(|text| Name::new(text)).collect(), parts: Vec::new(), flaw: None }
    }

    /// A flaw costs one item, and an error the rest of them.
    #[inline]
    pub fn ground(&mut self, reader: &mut Reader) -> Result<Result<Term, Flaw>, Error> {
        self.push(reader, 1)?;
        let term = self.parts.pop().unwrap_or_default();
        Ok(match self.flaw.take() {
            None if term.is_ground() => Ok(term),
            flaw => Err(flaw.unwrap_or(Flaw::Variable)),
        })
    }

    /// Leaves are read in the caller's loop.
    #[inline(always)]
    fn push(&mut self, reader: &mut Reader, depth: usize) -> Result<(), Error> {
        let term = match reader.node()? {
            node if depth > TERM_DEPTH => reader.skip(node.parts()).map(|()| self.flawed(Flaw::TooDeep(TERM_DEPTH)))?,
            node @ Node::Name { name, .. } if name.text.is_empty() => {
                reader.skip(node.parts()).map(|()| self.flawed(Flaw::EmptyName))?
            }
            Node::Name { name, args: 0, annotations: 0 } => Term::Atom(self.names[name.number].clone()),
            Node::Number(value) if value.is_finite() => Term::number(value),
            Node::Number(value) => self.flawed(Flaw::NotFinite(value)),
            Node::Text(text) => Term::string(text),
            Node::Variable(number) => Term::variable(number),
            Node::Name { name, args, annotations } => self.structure(reader, name.number, args, annotations, depth)?,
            Node::List(items) => self.push_all(reader, items, depth).map(|at| Term::list(self.parts.drain(at..)))?,
        };
        self.parts.push(term);
        Ok(())
    }

    fn structure(
        &mut self,
        reader: &mut Reader,
        name: usize,
        args: u32,
        annotations: u32,
        depth: usize,
    ) -> Result<Term, Error> {
        let first = self.push_all(reader, args, depth)?;
        let term = Term::literal(self.names[name].clone(), &mut self.parts[first..], Term::Nil);
        self.parts.truncate(first);
        if annotations == 0 {
            return Ok(term);
        }
        self.push_all(reader, annotations, depth)?;
        Ok(term.with_annotations(self.parts.drain(first..)))
    }

    /// Gives the place of the first.
    fn push_all(&mut self, reader: &mut Reader, count: u32, depth: usize) -> Result<usize, Error> {
        let first = self.parts.len();
        for _ in 0..count {
            self.push(reader, depth + 1)?;
        }
        Ok(first)
    }

    #[cold]
    fn flawed(&mut self, flaw: Flaw) -> Term {
        self.flaw.get_or_insert(flaw);
        Term::Nil
    }
}

/// Whether the wire can carry it.
pub fn is_sendable(term: &Term, depth: usize) -> bool {
    usize::from(term.shape().depth) < depth && is_finite(term)
}

fn is_finite(term: &Term) -> bool {
    match term {
        Term::Number(value) => value.is_finite(),
        Term::Struct(structure) => structure.args().iter().all(is_finite) && is_finite(structure.annotations()),
        _ => term.items().all(is_finite),
    }
}

pub fn write(term: &Term, writer: &mut Writer) {
    match term {
        Term::Atom(name) => writer.name(name.as_str(), 0, 0),
        Term::Number(value) => writer.number(*value),
        Term::String(text) => writer.text(text),
        Term::Var(number) => writer.variable(*number),
        Term::Nil | Term::Cons(_) => {
            writer.list(term.items().count());
            term.items().for_each(|item| write(item, writer));
        }
        Term::Struct(structure) => {
            let (args, annotations) = (structure.args(), structure.annotations().items());
            writer.name(structure.name().as_str(), args.len(), annotations.clone().count());
            args.iter().chain(annotations).for_each(|part| write(part, writer));
        }
    }
}
