//! Structures and list cells: one shared allocation each, with a summary of what lies below.

use triomphe::{Arc, ThinArc};

use super::{Key, Name, Op, Term};

/// How deep a term may nest while running. Everything that recurses over terms relies on it.
pub const MAX_DEPTH: u16 = 512;
/// How many nodes a term may have while running. Sharing could otherwise double a term's size with every step.
pub const MAX_SIZE: u32 = 8_000_000;

/// A summary of a term, so that a ground term is never walked to find out that it is ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Nodes, counting shared ones each time. A long string or name counts as many.
    pub size: u32,
    /// Nesting. Lists are flat.
    pub depth: u16,
    /// Whether a variable occurs in it.
    pub variables: bool,
    /// Whether arithmetic occurs in it.
    pub arithmetic: bool,
}

impl Shape {
    /// That of a number.
    pub const LEAF: Shape = Shape { size: 1, depth: 0, variables: false, arithmetic: false };

    #[inline]
    fn with(self, other: Shape, nested: u16) -> Shape {
        Shape {
            size: self.size.saturating_add(other.size),
            depth: self.depth.max(other.depth.saturating_add(nested)),
            variables: self.variables | other.variables,
            arithmetic: self.arithmetic | other.arithmetic,
        }
    }
}

struct Header {
    name: Name,
    annotations: Term,
    shape: Shape,
    key: Key,
    op: Op,
}

/// A name with arguments or annotations, or an operator with its operands.
#[derive(Clone)]
pub struct Structure(ThinArc<Header, Term>);

impl Structure {
    /// Builds one from arguments that it takes out of `args`. `annotations` is a list.
    #[inline]
    pub fn new(op: Op, name: Name, args: &mut [Term], annotations: Term) -> Structure {
        let header = Structure::header(op, name, args, annotations);
        Structure(ThinArc::from_header_and_iter(header, args.iter_mut().map(std::mem::take)))
    }

    /// An ordinary literal without annotations, with this one's name and as many arguments, which `fill` puts in their
    /// places, giving each one's shape. It takes the memory of a `spare` of that arity, if nothing else holds that. `None` if `fill` gives up.
    #[inline(always)]
    pub fn refilled(
        &self,
        spare: Option<Structure>,
        mut fill: impl FnMut(&Term, &mut Term) -> Option<Shape>,
    ) -> Option<Structure> {
        let mut made = spare.unwrap_or_else(|| self.blank());
        let is_filled = made.0.with_arc_mut(|arc| {
            let Some(own) = Arc::get_mut(arc).filter(|own| own.slice().len() == self.args().len()) else {
                return false;
            };
            let mut shape = Shape { size: 1 + self.name().extra_size(), depth: 1, ..Shape::LEAF };
            for (written, place) in self.args().iter().zip(own.slice_mut()) {
                match fill(written, place) {
                    Some(Shape { size: 1, depth: 0, variables, arithmetic: false }) => {
                        (shape.size, shape.variables) = (shape.size.saturating_add(1), shape.variables | variables)
                    }
                    Some(part) => shape = shape.with(part, 1),
                    None => return false,
                }
            }
            let header = own.header_mut();
            if header.key != self.key() {
                (header.name, header.key) = (self.name().clone(), self.key());
            }
            if !header.annotations.is_nil() {
                header.annotations = Term::Nil;
            }
            (header.shape, header.op) = (shape, Op::Plain);
            true
        });
        is_filled.then_some(made)
    }

    #[inline(never)]
    fn blank(&self) -> Structure {
        let header = Header {
            name: self.name().clone(),
            annotations: Term::Nil,
            shape: Shape::LEAF,
            key: self.key(),
            op: Op::Plain,
        };
        Structure(ThinArc::from_header_and_iter(header, self.args().iter().map(|_| Term::Nil)))
    }

    /// The same literal with another list of annotations.
    pub(super) fn annotated(&self, annotations: Term) -> Structure {
        let header = match self.annotations() {
            Term::Nil => {
                let shape = self.shape().with(annotations.shape(), 0);
                Header { name: self.name().clone(), annotations, shape, key: self.key(), op: self.op() }
            }
            _ => Structure::header(self.op(), self.name().clone(), self.args(), annotations),
        };
        Structure(ThinArc::from_header_and_iter(header, self.args().iter().cloned()))
    }

    /// Swaps its `[]` for these annotations, unless it is shared. Says whether it did.
    #[inline]
    pub(super) fn annotate(&mut self, annotations: &mut Term) -> bool {
        self.0.with_arc_mut(|arc| {
            let Some(header) = Arc::get_mut(arc).map(|own| own.header_mut()) else { return false };
            header.shape = header.shape.with(annotations.shape(), 0);
            std::mem::swap(&mut header.annotations, annotations);
            true
        })
    }

    #[inline]
    fn header(op: Op, name: Name, args: &[Term], annotations: Term) -> Header {
        let mut shape = Shape { size: 1 + name.extra_size(), arithmetic: op.is_arithmetic(), ..Shape::LEAF };
        for arg in args {
            shape = shape.with(arg.shape(), 1);
        }
        if !annotations.is_nil() {
            shape = shape.with(annotations.shape(), 0);
        }
        shape.arithmetic &= !op.is_quoted();
        Header { key: name.key(args.len()), name, annotations, shape, op }
    }

    /// Its role.
    #[inline(always)]
    pub fn op(&self) -> Op {
        self.0.header.header.op
    }

    /// Its functor, or the operator's symbol.
    #[inline(always)]
    pub fn name(&self) -> &Name {
        &self.0.header.header.name
    }

    /// Its arguments.
    #[inline(always)]
    pub fn args(&self) -> &[Term] {
        &self.0.slice
    }

    /// Its annotations, as a list.
    #[inline(always)]
    pub fn annotations(&self) -> &Term {
        &self.0.header.header.annotations
    }

    /// The key of its name and arity.
    #[inline(always)]
    pub fn key(&self) -> Key {
        self.0.header.header.key
    }

    /// Its summary.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.0.header.header.shape
    }

    /// Whether nothing else holds it.
    #[inline(always)]
    pub fn is_unique(&self) -> bool {
        self.0.with_arc(Arc::is_unique)
    }

    /// Whether both are the same allocation.
    #[inline]
    pub fn is_same(&self, other: &Structure) -> bool {
        self.0.heap_ptr() == other.0.heap_ptr()
    }
}

/// One item of a list, and the rest.
pub struct Cell {
    /// The item.
    pub head: Term,
    /// The rest: a list, or a variable.
    pub tail: Term,
    pub(super) shape: Shape,
}

impl Cell {
    #[inline]
    pub(super) fn new(head: Term, tail: Term) -> Arc<Cell> {
        let shape = tail.shape().with(head.shape(), 1);
        Arc::new(Cell { head, tail, shape })
    }
}

impl Drop for Cell {
    /// Frees the rest in a loop, as recursion would overflow the stack on a long list.
    fn drop(&mut self) {
        if !matches!(self.tail, Term::Cons(_)) {
            return;
        }
        let mut rest = std::mem::take(&mut self.tail);
        while let Term::Cons(cell) = rest {
            let Some(mut cell) = Arc::into_unique(cell) else { break };
            rest = std::mem::take(&mut cell.tail);
        }
    }
}
