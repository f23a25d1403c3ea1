//! Internal actions that print, and terms as they are shown.

use std::fmt::{self, Write};

use mind_lang::Term;
use mind_lang::ir::Builtin;

use super::{format, misplaced, store};
use crate::effect::Effect;
use crate::fault::{Fallible, Fault, number, over_limit, wrong};
use crate::query::answers::Answers;
use crate::query::show::named;
use crate::query::{Asker, Query};

/// Doubling a string with every step would otherwise fill memory in a moment.
pub(super) const MAX_TEXT: usize = 16 << 20;

pub(super) fn too_long() -> Fault {
    over_limit(MAX_TEXT, "bytes in one string")
}

/// Text that refuses to pass the limit, so that a term with much sharing is never written out whole.
#[derive(Default)]
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MAX_TEXT { Err(fmt::Error) } else { self.0.write_str(text) }
    }
}

pub(super) fn output(query: &mut Query<impl Asker>, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
    match (builtin, args) {
        (Builtin::Print | Builtin::Println, _) => print_terms(query, args, builtin == Builtin::Println)?,
        (Builtin::Printf, [format, values @ ..]) => {
            let text = format::format(query, format, values)?;
            print(query, text)?;
        }
        (Builtin::Puts, [text, place @ ..]) => {
            let text = interpolated(query, text)?;
            if let [place] = place {
                return query.answer(place, &Term::string(&text));
            }
            print(query, text)?;
        }
        (Builtin::Log, [level, terms @ ..]) => {
            let Term::Atom(level) = level else { return Err(wrong("a level such as `info`", level)) };
            let detail = match level.as_str() {
                "severe" | "warning" => -1,
                "fine" => 1,
                "finer" | "finest" => 2,
                _ => 0,
            };
            if detail <= query.out.store.as_ref().map_or(0, |store| store.detail) {
                print_terms(query, terms, true)?;
            }
        }
        (Builtin::Verbose, [level]) => store::store(query).set_verbosity(number(level)?),
        (Builtin::PrintUnifier, _) => {
            for (name, value) in bindings(query)? {
                print_terms(query, &[Term::string(&name), Term::string("="), value], true)?;
            }
        }
        _ => return Err(misplaced(builtin)),
    }
    Ok(Answers::One)
}

pub fn print(query: &mut Query<impl Asker>, text: String) -> Fallible {
    write(query, text, true)
}

fn write(query: &mut Query<impl Asker>, text: String, ends_line: bool) -> Fallible {
    // What is printed piles up until the frame ends, and so costs more than other work.
    query.spend(16 + text.len())?;
    query.out.effects.push(Effect::Print(text, ends_line));
    Ok(())
}

fn print_terms(query: &mut Query<impl Asker>, terms: &[Term], ends_line: bool) -> Fallible {
    let unbound = |term: &Term| matches!(term, Term::Var(_)).then(|| Term::string("<no-value>"));
    let marks: Vec<Option<Term>> = terms.iter().map(unbound).collect();
    let text = text_of(query, terms.iter().zip(&marks).flat_map(|(term, mark)| [term].into_iter().chain(mark)))?;
    write(query, text, ends_line)
}

/// Resolved terms one after another: strings without quotes, variables by name, and collections by contents.
pub(super) fn text_of<'t>(
    query: &mut Query<impl Asker>,
    parts: impl IntoIterator<Item = &'t Term>,
) -> Fallible<String> {
    let mut text = Bounded::default();
    for part in parts {
        match part {
            Term::String(part) => text.write_str(part),
            _ => write!(text, "{}", store::packed(query, part).map(|part| with_names(query, part))?),
        }
        .map_err(|_| too_long())?;
    }
    query.spend(text.0.len() / 16)?;
    Ok(text.0)
}

fn with_names(query: &Query<impl Asker>, term: Term) -> Term {
    let Some((plan, base, _)) = query.top_frame().filter(|_| !term.is_ground()) else { return term };
    named(&term, &plan.variables, base)
}

/// The current plan's bound variables.
fn bindings(query: &mut Query<impl Asker>) -> Fallible<Vec<(String, Term)>> {
    let Some((plan, base, _)) = query.top_frame() else { return Ok(Vec::new()) };
    let mut bound = Vec::new();
    // A tail call has freed the slots of the plan that made it.
    for (slot, name) in (base..query.vars.len() as u32).zip(&plan.variables) {
        match query.substitute(&Term::Var(slot), 0)? {
            Term::Var(_) => {}
            value => bound.push((name.clone(), value)),
        }
    }
    Ok(bound)
}

/// The parser has taken a written string apart already.
fn interpolated(query: &mut Query<impl Asker>, text: &Term) -> Fallible<String> {
    if text.is_list() {
        return text_of(query, text.items());
    }
    let Term::String(text) = text else { return Err(wrong("a string", text)) };
    let bindings = bindings(query)?;
    let mut pieces = text.split("#{");
    let mut parts: Vec<Term> = pieces.next().map(Term::string).into_iter().collect();
    for piece in pieces {
        let value = |name: &str| bindings.iter().find(|(known, _)| known == name).map(|(_, value)| value.clone());
        parts.extend(match piece.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((value, rest)) => [value, Term::string(rest)],
            None => [Term::string("#{"), Term::string(piece)],
        });
    }
    text_of(query, &parts)
}
