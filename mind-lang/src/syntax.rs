//! The parsed form: terms with places. Plans and their steps are nodes too, so that a plan can become a term and back.

use crate::builtin::Function;
use crate::program::{Phase, Scoring, Way};
use crate::source::Span;
use crate::term::{Name, Op, Term};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Variable(String),
    /// A number, a string, or any ground term that came from a running agent.
    Constant(Term),
    List(Vec<Node>, Option<Box<Node>>),
    Compound {
        op: Op,
        name: Name,
        args: Vec<Node>,
        annotations: Option<Box<Node>>,
    },
}

impl Node {
    pub fn operation(op: Op, args: Vec<Node>, span: Span) -> Node {
        Node { kind: Kind::Compound { op, name: Name::new(op.symbol()), args, annotations: None }, span }
    }

    pub fn literal(name: &str, args: Vec<Node>, span: Span) -> Node {
        Node { kind: Kind::Compound { op: Op::Plain, name: Name::new(name), args, annotations: None }, span }
    }

    /// Stands for a part of a plan that is left out.
    pub fn absent(span: Span) -> Node {
        Node { kind: Kind::List(Vec::new(), None), span }
    }

    pub fn present(&self) -> Option<&Node> {
        (!matches!(&self.kind, Kind::List(items, None) if items.is_empty())).then_some(self)
    }

    pub fn op(&self) -> Option<Op> {
        if let Kind::Compound { op, .. } = &self.kind { Some(*op) } else { None }
    }

    pub fn name(&self) -> &str {
        if let Kind::Compound { name, .. } = &self.kind { name.as_str() } else { "" }
    }

    pub fn args(&self) -> &[Node] {
        if let Kind::Compound { args, .. } = &self.kind { args } else { &[] }
    }

    pub fn annotations(&self) -> &[Node] {
        if let Kind::Compound { annotations: Some(list), .. } = &self.kind { list.items() } else { &[] }
    }

    pub fn items(&self) -> &[Node] {
        if let Kind::List(items, _) = &self.kind { items } else { &[] }
    }

    pub fn number(&self) -> Option<f64> {
        if let Kind::Constant(term) = &self.kind { term.as_number() } else { None }
    }

    /// Whether it is a literal, or may turn out to be one while running.
    pub fn may_be_literal(&self) -> bool {
        matches!(self.kind, Kind::Variable(_)) || self.op().is_some_and(|op| op == Op::Plain || op.is_open_literal())
    }

    /// Whether it is a number, or is worked out to one.
    pub fn is_numeric(&self) -> bool {
        self.number().is_some() || self.op().is_some_and(Op::is_arithmetic)
    }

    /// The operands in whose place a name with arguments can only be meant as a function.
    pub fn numeric_operands(&self) -> &[Node] {
        match (self.op(), self.args()) {
            (Some(Op::Defined | Op::Function(Function::Count)), _) => &[],
            (Some(Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual), both) => both,
            (Some(Op::Equal | Op::Different | Op::Unify), both) if both.iter().any(Node::is_numeric) => both,
            (Some(op), operands) if op.is_arithmetic() => operands,
            _ => &[],
        }
    }

    /// The nodes directly below it, from the left.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Node> {
        let (parts, last): (&[Node], _) = match &self.kind {
            Kind::List(items, tail) => (items, tail.as_deref()),
            Kind::Compound { args, annotations, .. } => (args, annotations.as_deref()),
            _ => (&[], None),
        };
        parts.iter().chain(last)
    }

    /// It and everything below it, from the left.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().rev());
            Some(node)
        })
    }

    /// The node for a term that a running agent made.
    pub fn from_term(term: &Term, span: Span) -> Node {
        let boxed = |term: &Term| (!term.is_nil()).then(|| Box::new(Node::from_term(term, span)));
        let kind = match (term, term.op().zip(term.name())) {
            (Term::Var(number), _) => Kind::Variable(format!("_{number}")),
            (Term::Cons(_), _) if term.is_ground() && term.shape().size > 64 => Kind::Constant(term.clone()),
            (Term::Nil | Term::Cons(_), _) => {
                Kind::List(term.items().map(|item| Node::from_term(item, span)).collect(), boxed(term.tail()))
            }
            (_, Some((op, name))) => {
                let args = term.args().iter().map(|arg| Node::from_term(arg, span)).collect();
                Kind::Compound { op, name: name.clone(), args, annotations: boxed(term.annotations()) }
            }
            _ => Kind::Constant(term.clone()),
        };
        Node { kind, span }
    }
}

/// What stands at the top of a file.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    /// A literal, and the body if it is a rule.
    Belief(Node, Option<Node>),
    Goal(Node),
    /// An [`Op::Plan`].
    Plan(Node),
    /// An [`Op::Plan`] for the action as a goal. Its label has the flags.
    Effect(Node),
    Include {
        path: String,
        namespace: Option<String>,
        span: Span,
    },
    Emotion(Emotion),
    /// A pattern, and a time in milliseconds.
    Remember(Node, u64),
    Behavior(Box<Behavior>),
}

#[derive(Clone, Debug)]
pub(crate) struct Emotion {
    pub name: Name,
    pub span: Span,
    /// Variables.
    pub arguments: Vec<Node>,
    pub halflife: Option<f64>,
    pub start: f64,
    pub rates: Vec<(f64, Option<Node>)>,
    /// The belief, whether it holds above, its level and its `until`.
    pub thresholds: Vec<(Node, bool, f64, f64)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Behavior {
    pub label: Option<Node>,
    /// An [`Op::Trigger`].
    pub trigger: Option<Node>,
    pub context: Option<Node>,
    pub priority: Option<i32>,
    pub slack: i32,
    pub uses: Option<Vec<(Name, Span)>>,
    pub needs: Vec<Vec<Need>>,
    pub claims: Vec<Vec<Need>>,
    /// Each role's variable and condition.
    pub roles: Vec<(Node, Option<Node>)>,
    pub gather: Option<Node>,
    pub scoring: Scoring,
    /// Where it says `inertia`, `weighted` or `rescore`.
    pub scoring_words: Vec<Span>,
    pub until: Option<Node>,
    pub maintain: Option<Node>,
    pub timeout: Option<Node>,
    pub deadline: Option<Node>,
    pub persistent: bool,
    pub prepares_nothing: bool,
    pub rules: Vec<Rule>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) struct Need {
    pub way: Way,
    pub class: Node,
    /// The variable and the condition of `mug(M : mine(M))`.
    pub narrowing: Option<(Node, Node)>,
    pub search: Option<Node>,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    /// The variable after `execute`.
    pub role: Option<Node>,
    pub flags: Vec<Node>,
    pub condition: Node,
    pub body: Node,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub phase: Phase,
    /// The ending after `terminate`, the name after `to` or `from`, or the trigger after `emergency`.
    pub case: Option<Node>,
    pub only: bool,
    pub role: Option<Node>,
    pub context: Option<Node>,
    pub body: Node,
    pub span: Span,
}
