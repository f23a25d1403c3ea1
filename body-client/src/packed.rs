//! Terms straight to and from packed arrays.

use mindwire_proto::packed::{Error, Node, Reader, Writer};

use crate::Term;

/// What a protobuf parser would take of a plain term.
const DEEPEST: usize = 100;

pub(crate) fn write(term: &Term, writer: &mut Writer) {
    match term {
        Term::Atom(name) => writer.name(name, 0, 0),
        Term::Number(value) => writer.number(*value),
        Term::String(text) => writer.text(text),
        Term::Variable(number) => writer.variable(*number),
        Term::List(items) => {
            writer.list(items.len());
            items.iter().for_each(|item| write(item, writer));
        }
        Term::Structure { name, args, annotations } => {
            writer.name(name, args.len(), annotations.len());
            args.iter().chain(annotations).for_each(|part| write(part, writer));
        }
    }
}

pub(crate) fn read(reader: &mut Reader) -> Result<Term, Error> {
    read_at(reader, 1)
}

fn read_at(reader: &mut Reader, depth: usize) -> Result<Term, Error> {
    if depth > DEEPEST {
        return Err(reader.error(format_args!("a term is deeper than {DEEPEST} levels")));
    }
    Ok(match reader.node()? {
        Node::Name { name, args: 0, annotations: 0 } => Term::atom(name.text),
        Node::Name { name, args, annotations } => Term::Structure {
            name: name.text.into(),
            args: read_all(reader, args, depth)?,
            annotations: read_all(reader, annotations, depth)?,
        },
        Node::Number(value) => Term::Number(value),
        Node::Text(text) => Term::string(text),
        Node::List(items) => Term::List(read_all(reader, items, depth)?),
        Node::Variable(number) => Term::Variable(number),
    })
}

fn read_all(reader: &mut Reader, count: u32, depth: usize) -> Result<Vec<Term>, Error> {
    // The count is only a claim.
    let mut terms = Vec::with_capacity(count.min(16) as usize);
    for _ in 0..count {
        terms.push(read_at(reader, depth + 1)?);
    }
    Ok(terms)
}
