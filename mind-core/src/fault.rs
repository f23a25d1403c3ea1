//! Why a step did not succeed.

use std::sync::Arc;

use mind_lang::Program;
use mind_lang::Term;
use mind_lang::ir::{Diagnostic, Op, Span, Trigger};
use serde::{Deserialize, Serialize};

/// Whose doing a failure is, which decides who hears of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Blame {
    /// The world's: an action failed, or was preempted. Part of life, and only traced.
    World,
    /// A plan gave up. Reported if it ends the intention.
    Plan,
    /// The author's. Reported unless a `-!` plan handles it.
    Mistake,
    /// A limit's. No `-!` plan runs, as it would only run into the limit again.
    Limit,
    /// Nobody's: a query has had its share of the frame, and is asked again in the next. It never fails a plan.
    Pause,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub blame: Blame,
    /// What `-!g[error(E)]` sees.
    pub error: Term,
    pub message: String,
    /// More annotations for the `-!` plan.
    pub annotations: Vec<Term>,
    /// The file, line and goal stack where it began, once that is known and worth telling.
    pub report: Option<Account>,
    /// A `-!` plan was there for it and did not apply, which in Jason ends the search for one.
    pub unhandled: bool,
    /// The author has written both its cause and what follows, so it is no surprise if it ends the intention.
    #[serde(default)]
    pub is_foreseen: bool,
}

/// A place in a program.
pub(crate) type Site = (Arc<Program>, Span);

/// Most failures are caught, and nobody reads theirs. So it is written out only then, or when it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) enum Account {
    Written(String),
    Noted(Arc<(String, Option<Site>, GoalStack)>),
}

/// The goals that led somewhere, innermost first, and how many more there are.
#[derive(Debug)]
pub(crate) struct GoalStack(pub Vec<(Trigger, Term, Site)>, pub usize);

impl From<String> for Account {
    fn from(text: String) -> Account {
        Account::Written(text)
    }
}

impl From<Account> for String {
    fn from(report: Account) -> String {
        match report {
            Account::Written(text) => text,
            Account::Noted(noted) => match &*noted {
                (message, Some((program, span)), goals) => {
                    format!("{}{goals}", Diagnostic::error(*span, message).render(&program.code.sources))
                }
                (message, None, goals) => format!("error: {message}{goals}"),
            },
        }
    }
}

impl std::fmt::Display for GoalStack {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        for (trigger, goal, (program, span)) in &self.0 {
            write!(f, "\n  in {} at {}", event_text(*trigger, goal), program.code.sources.place(*span))?;
        }
        if self.1 > 0 { write!(f, "\n  and {} more", self.1) } else { Ok(()) }
    }
}

/// An event as it is written, for messages.
pub(crate) fn event_text(trigger: Trigger, literal: &Term) -> String {
    format!("{}{}", Op::Trigger(trigger).symbol(), literal.annotated(Term::Nil).standalone().brief())
}

pub(crate) type Fault = Box<Failure>;
pub(crate) type Fallible<T = ()> = Result<T, Fault>;

impl Failure {
    #[cold]
    pub fn new(blame: Blame, error: &str, message: impl Into<String>) -> Fault {
        let (error, message) = (Term::atom(error), message.into());
        Box::new(Failure {
            blame,
            error,
            message,
            annotations: Vec::new(),
            report: None,
            unhandled: blame == Blame::Limit,
            is_foreseen: false,
        })
    }

    #[cold]
    pub fn pause() -> Fault {
        Failure::new(Blame::Pause, "pause", "")
    }

    #[inline]
    pub fn is_pause(&self) -> bool {
        self.blame == Blame::Pause
    }

    /// A failure that the world brought about, with `reason(R)`.
    pub fn because(error: &str, reason: Term, message: impl Into<String>) -> Fault {
        let mut failure = Failure::new(Blame::World, error, message);
        failure.annotations.push(Term::structure("reason", [reason]));
        failure
    }

    /// Gives `-!` plans the `error_msg` that Jason would, while the author still gets the plainer message.
    pub fn with_jason_message(mut self: Fault, message: impl FnOnce() -> String) -> Fault {
        self.annotations.push(Term::structure("error_msg", [Term::string(&message())]));
        self
    }

    /// What its author is told.
    pub fn text(&self) -> String {
        self.report.as_ref().map_or_else(|| self.message.clone(), |report| report.clone().into())
    }

    /// Its `reason(R)`, or else its error.
    pub fn reason(&self) -> Term {
        let reason = self.annotations.iter().find(|annotation| annotation.is("reason", 1));
        reason.map_or(&self.error, |reason| &reason.args()[0]).standalone()
    }
}

/// An argument of the wrong kind.
#[cold]
pub(crate) fn wrong(wanted: &str, found: &Term) -> Fault {
    let found =
        if let Term::Var(_) = found { "an unbound variable".to_owned() } else { format!("`{}`", found.brief()) };
    Failure::new(Blame::Mistake, "wrong_arguments", format!("expected {wanted}, but found {found}"))
}

#[cold]
pub(crate) fn over_limit(limit: impl std::fmt::Display, of: &str) -> Fault {
    Failure::new(Blame::Limit, "limit", format!("this passes the limit of {limit} {of}"))
}

pub(crate) fn number(term: &Term) -> Fallible<f64> {
    term.as_number().ok_or_else(|| wrong("a number", term))
}

/// A length of world time in whole milliseconds.
pub(crate) fn duration(term: &Term) -> Fallible<u64> {
    term.as_number()
        .filter(|time| !time.is_nan())
        .map(|time| time.ceil() as u64)
        .ok_or_else(|| wrong("a length of time", term))
}

pub(crate) fn list(term: &Term) -> Fallible<&Term> {
    if term.is_list() { Ok(term) } else { Err(wrong("a list", term)) }
}

pub(crate) fn literal(term: &Term) -> Fallible<&Term> {
    if term.is_literal() { Ok(term) } else { Err(wrong("a literal", term)) }
}
