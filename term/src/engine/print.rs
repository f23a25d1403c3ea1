//! A mind's terms as source text, with its operators and plans spelled as Jason spells them.

use std::fmt::{self, Display, Formatter, Write};

use super::{Op, Structure, Term};
use crate::text::{Dialect, joined, write_list, write_literal, write_variable};

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Term::Atom(name) => name.fmt(f),
            Term::Number(value) => Dialect::Program.write_number(f, *value),
            Term::String(text) => Dialect::Program.write_string(f, text),
            Term::Var(number) => write_variable(f, *number),
            Term::Nil | Term::Cons(_) => write_list(f, self.items(), Some(self.tail()).filter(|tail| !tail.is_nil())),
            Term::Struct(s) if s.op().is_quoted() || matches!(s.op(), Op::Trigger(_)) => {
                write!(f, "{{ {} }}", Code(self))
            }
            Term::Struct(s) => structure(s, f),
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

fn structure(s: &Structure, f: &mut Formatter<'_>) -> fmt::Result {
    let symbol = s.op().symbol();
    match (s.op(), s.args()) {
        (Op::Verbatim, _) => f.write_str(s.name().as_str())?,
        (Op::Collection, [contents]) if contents.is_list() => collection(s.name().as_str(), contents, f)?,
        (Op::Plain | Op::Call(_) | Op::Custom | Op::Function(_) | Op::Defined | Op::Collection, args) => {
            // In quotes, the name of a call would be read as an atom.
            write_literal(f, s.name().as_str(), s.op() != Op::Plain || s.name().needs_no_quotes(), args)?;
        }
        (Op::Not, [operand]) => write!(f, "not ({operand})")?,
        (Op::Minus, [operand]) => write!(f, "(-{operand})")?,
        (Op::Namespaced, [namespace, literal]) => write!(f, "{namespace}::{literal}")?,
        (Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Power, [a, b]) => write!(f, "({a}{symbol}{b})")?,
        (_, [operand]) => write!(f, "{symbol}{operand}")?,
        (_, [first, rest @ ..]) => {
            // Jason nests a chain to the right.
            write!(f, "({first}")?;
            for (position, operand) in rest.iter().enumerate() {
                write!(f, " {symbol} {}{operand}", if position + 1 < rest.len() { "(" } else { "" })?;
            }
            f.write_str(&")".repeat(rest.len()))?;
        }
        (_, []) => {}
    }
    if s.annotations().is_nil() { Ok(()) } else { s.annotations().fmt(f) }
}

fn collection(kind: &str, contents: &Term, f: &mut Formatter<'_>) -> fmt::Result {
    let (open, separator, close) = if matches!(kind, "set" | "map") { ('{', ",", '}') } else { ('[', ", ", ']') };
    f.write_char(open)?;
    let entry = |item: &Term, f: &mut Formatter<'_>| match kind {
        "map" => joined(f, item.args(), "->"),
        _ => item.fmt(f),
    };
    joined(f, contents.items().map(|item| fmt::from_fn(move |f| entry(item, f))), separator)?;
    f.write_char(close)
}

/// A plan, rule or step without the braces that it has as a term.
struct Code<'a>(&'a Term);

impl Display for Code<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(op) = self.0.op() else { return self.0.fmt(f) };
        let symbol = op.symbol();
        match (op, self.0.args()) {
            (Op::Rule, [head, body]) => write!(f, "{head} :- {body}"),
            (Op::Plan, [label, trigger, context, until, body, ..]) => {
                if !label.is_nil() {
                    write!(f, "@{label} ")?;
                }
                Code(trigger).fmt(f)?;
                for (mark, part) in [(":", context), ("<:", until)].into_iter().filter(|(_, part)| !part.is_nil()) {
                    write!(f, " {mark} {part}")?;
                }
                if body.args().is_empty() && body.op() == Some(Op::Body) {
                    Ok(())
                } else {
                    write!(f, " <- {}", Code(body))
                }
            }
            (Op::Trigger(_), [literal]) => write!(f, "{symbol}{literal}"),
            (Op::Body, steps) => joined(f, steps.iter().map(Code), "; "),
            (Op::For | Op::While, [condition, body]) => write!(f, "{symbol} ({condition}) {{ {} }}", Code(body)),
            (Op::If, parts) => parts.chunks(2).enumerate().try_for_each(|(position, arm)| match arm {
                [test, body] => {
                    write!(f, "{} ({test}) {{ {} }}", if position == 0 { "if" } else { " elif" }, Code(body))
                }
                _ => write!(f, " else {{ {} }}", Code(&arm[0])),
            }),
            (Op::ForkAll | Op::ForkAny, branches) => {
                joined(f, branches.iter().map(|branch| format!("({})", Code(branch))), &format!(" {symbol} "))
            }
            _ => self.0.fmt(f),
        }
    }
}

impl Term {
    /// The term as `.print` shows it: a string without its quotes.
    #[doc(hidden)]
    pub fn to_text(&self) -> String {
        match self {
            Term::String(text) => text.to_string(),
            _ => self.to_string(),
        }
    }

    /// A plan, rule or step as it stands in a file, without braces.
    #[doc(hidden)]
    pub fn to_code(&self) -> String {
        Code(self).to_string()
    }

    /// The start of the term's text, for messages, which a huge term should not flood.
    #[doc(hidden)]
    pub fn brief(&self) -> String {
        struct Brief(String);
        impl Write for Brief {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.extend(text.chars().take(200));
                if self.0.len() < 200 { Ok(()) } else { Err(fmt::Error) }
            }
        }
        let mut brief = Brief(String::new());
        if write!(brief, "{self}").is_err() {
            brief.0.push_str("...");
        }
        brief.0
    }
}
