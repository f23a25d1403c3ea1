//! A domain and a problem as one, with numbers in place of names.

use fixedbitset::FixedBitSet;

/// Some of the objects.
pub type Objects = FixedBitSet;

/// The number of the predicate `=`.
pub const EQUAL: usize = 0;

#[derive(Default)]
pub struct Model {
    pub objects: Vec<String>,
    /// A type is a predicate too, which no action changes.
    pub predicates: Vec<Predicate>,
    pub tasks: Vec<Task>,
    pub methods: Vec<Method>,
}

#[derive(Default)]
pub struct Predicate {
    pub arity: usize,
    pub is_type: bool,
    /// At the start.
    pub facts: Vec<Vec<usize>>,
}

pub struct Task {
    pub name: String,
    /// Of its parameters, which are its variables.
    pub types: Vec<usize>,
    /// `None` if methods decompose it.
    pub action: Option<Action>,
}

#[derive(Default)]
pub struct Action {
    pub precondition: Vec<Literal>,
    pub effects: Vec<Literal>,
}

pub struct Method {
    pub name: String,
    /// Of its variables.
    pub types: Vec<usize>,
    pub task: Atom,
    pub precondition: Vec<Literal>,
    /// In order.
    pub subtasks: Vec<Atom>,
}

/// A predicate or a task, with arguments.
#[derive(Clone, PartialEq)]
pub struct Atom {
    pub name: usize,
    pub args: Vec<Arg>,
}

#[derive(Clone, PartialEq)]
pub struct Literal {
    pub holds: bool,
    pub atom: Atom,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arg {
    Variable(usize),
    Object(usize),
}

impl Model {
    /// The task whose one method is the problem's network. It is the last.
    pub fn root(&self) -> usize {
        self.tasks.len() - 1
    }

    /// The action that ends the root's method. Its precondition is the problem's goal.
    pub fn finish(&self) -> usize {
        self.tasks.len() - 2
    }
}

impl Atom {
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.args.iter().filter_map(|arg| if let Arg::Variable(number) = arg { Some(*number) } else { None })
    }
}

impl Literal {
    pub fn of_type(kind: usize, arg: Arg) -> Literal {
        Literal { holds: true, atom: Atom { name: kind, args: vec![arg] } }
    }

    /// With other arguments for its variables, if each has one.
    pub fn renamed(&self, value: impl Fn(usize) -> Option<Arg>) -> Option<Literal> {
        let args = self.atom.args.iter().map(|arg| if let Arg::Variable(it) = arg { value(*it) } else { Some(*arg) });
        Some(Literal { holds: self.holds, atom: Atom { name: self.atom.name, args: args.collect::<Option<_>>()? } })
    }
}
