//! What a compound term means beyond its name. Conditions, arithmetic and quoted plans are all terms.

use serde::{Deserialize, Serialize};

use super::builtin::{Builtin, Function};

/// The role of a [`Structure`](super::Structure). Saves hold the names of its variants, and of those within them.
#[derive(Clone, Copy, Debug, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "`Op::symbol` says what the operators are")]
#[expect(clippy::derived_hash_with_manual_eq, reason = "it compares what a derived one would")]
#[repr(u8)]
pub enum Op {
    /// An ordinary literal.
    Plain,
    Add,
    Subtract,
    Multiply,
    Divide,
    Div,
    Mod,
    Power,
    Minus,
    Function(Function),
    /// A call of `{ register_function }`'s: the predicate whose last argument is its value, less that argument.
    Defined,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    Different,
    Unify,
    Univ,
    /// Takes any number of operands, so that a long condition is not a deep term.
    And,
    Or,
    Not,
    /// A standard internal action.
    Call(Builtin),
    /// An internal action that the embedding program registers, found by name.
    Custom,
    /// `X[a]`: a variable with annotations.
    Annotated,
    /// `~X`: a strongly negated variable.
    Negated,
    /// `NS::p` or `ns::X`: a namespace and a literal, one of which is a variable.
    Namespaced,
    /// `{ head :- body }`.
    Rule,
    /// Label, trigger, context, goal condition, body, then sub-plans. A part that is left out is `[]`.
    Plan,
    Trigger(Trigger),
    /// Steps in sequence.
    Body,
    Achieve,
    Spawn,
    Test,
    Change(Change),
    /// Condition, body, condition, body..., and perhaps a last body for `else`.
    If,
    For,
    While,
    ForkAll,
    ForkAny,
    /// Refers to a set, a queue or a map of an agent's by number, or holds the list of its contents.
    Collection,
    /// Prints as its name. Stands for a variable in what is shown.
    Verbatim,
}

/// The kinds of event that a plan can be for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Trigger {
    /// `+b`
    Added,
    /// `-b`
    Removed,
    /// `+!g`
    Achieve,
    /// `-!g`
    Failed,
    /// `+?g`
    Test,
    /// `-?g`
    TestFailed,
    /// `^!g`
    State,
}

/// The steps that change a belief.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Change {
    /// `+b`
    Add,
    /// `+>b`
    AddLast,
    /// `++b`: its event starts a new intention.
    AddApart,
    /// `-b`
    Remove,
    /// `--b`
    RemoveApart,
    /// `-+b`
    Replace,
}

/// A derived one is called where this comes down to one instruction.
impl PartialEq for Op {
    #[inline(always)]
    fn eq(&self, other: &Op) -> bool {
        match (*self, *other) {
            (Op::Function(a), Op::Function(b)) => a == b,
            (Op::Call(a), Op::Call(b)) => a == b,
            (Op::Trigger(a), Op::Trigger(b)) => a == b,
            (Op::Change(a), Op::Change(b)) => a == b,
            (a, b) => std::mem::discriminant(&a) == std::mem::discriminant(&b),
        }
    }
}

impl Op {
    /// Whether a relation holds of two terms in this order.
    #[inline(always)]
    pub fn holds_of(self, order: std::cmp::Ordering) -> bool {
        match self {
            Op::Equal | Op::Unify => order.is_eq(),
            Op::Different => order.is_ne(),
            Op::Less => order.is_lt(),
            Op::LessOrEqual => order.is_le(),
            Op::Greater => order.is_gt(),
            _ => order.is_ge(),
        }
    }

    /// How the operator is written.
    #[inline]
    pub fn symbol(self) -> &'static str {
        match self {
            Op::Add | Op::Trigger(Trigger::Added) | Op::Change(Change::Add) => "+",
            Op::Subtract | Op::Minus | Op::Trigger(Trigger::Removed) | Op::Change(Change::Remove) => "-",
            Op::Multiply => "*",
            Op::Divide => "/",
            Op::Div => "div",
            Op::Mod => "mod",
            Op::Power => "**",
            Op::Less => "<",
            Op::LessOrEqual => "<=",
            Op::Greater => ">",
            Op::GreaterOrEqual => ">=",
            Op::Equal => "==",
            Op::Different => "\\==",
            Op::Unify => "=",
            Op::Univ => "=..",
            Op::And => "&",
            Op::Or => "|",
            Op::Not => "not",
            Op::Negated => "~",
            Op::Namespaced => "::",
            Op::Rule => ":-",
            Op::Plan => "<-",
            Op::Body => ";",
            Op::Achieve => "!",
            Op::Spawn => "!!",
            Op::Test => "?",
            Op::Trigger(Trigger::Achieve) => "+!",
            Op::Trigger(Trigger::Failed) => "-!",
            Op::Trigger(Trigger::Test) => "+?",
            Op::Trigger(Trigger::TestFailed) => "-?",
            Op::Trigger(Trigger::State) => "^!",
            Op::Change(Change::AddLast) => "+>",
            Op::Change(Change::AddApart) => "++",
            Op::Change(Change::RemoveApart) => "--",
            Op::Change(Change::Replace) => "-+",
            Op::If => "if",
            Op::For => "for",
            Op::While => "while",
            Op::ForkAll => "|&|",
            Op::ForkAny => "|||",
            Op::Function(function) => function.name(),
            Op::Call(builtin) => builtin.name(),
            Op::Plain | Op::Custom | Op::Annotated | Op::Defined | Op::Collection | Op::Verbatim => "",
        }
    }

    /// Whether it can have this many operands. Calls are checked when they are made.
    pub(super) fn takes(self, count: usize) -> bool {
        use Op::*;
        match self {
            Plain | Function(_) | Defined | Call(_) | Custom | Body | Verbatim => true,
            Minus | Not | Annotated | Negated | Trigger(_) | Achieve | Spawn | Test | Change(_) | Collection => {
                count == 1
            }
            And | Or | If | ForkAll | ForkAny => count >= 2,
            Plan => count >= 5,
            _ => count == 2,
        }
    }

    /// Whether a term with this operator stands for a number.
    #[inline]
    pub fn is_arithmetic(self) -> bool {
        use Op::*;
        matches!(self, Add | Subtract | Multiply | Divide | Div | Mod | Power | Minus | Function(_) | Defined)
    }

    /// Whether it compares or unifies two terms.
    #[inline]
    pub fn is_relation(self) -> bool {
        use Op::*;
        matches!(self, Less | LessOrEqual | Greater | GreaterOrEqual | Equal | Different | Unify | Univ)
    }

    /// Whether it is a literal whose name is not known until a variable is bound.
    #[inline]
    pub fn is_open_literal(self) -> bool {
        matches!(self, Op::Annotated | Op::Negated | Op::Namespaced)
    }

    /// Whether it is code in braces, inside which nothing is evaluated.
    #[inline]
    pub fn is_quoted(self) -> bool {
        matches!(self, Op::Rule | Op::Plan | Op::Body)
    }
}
