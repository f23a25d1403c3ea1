//! Internal actions that print, and terms as they are shown.

use std::convert::Infallible;
use std::fmt::{self, Write};

use mind_lang::Term;
use mind_lang::ir::{Builtin, Name, Op, Structure};

use super::misplaced;
use crate::fault::{Fallible, Fault, number, over_limit, wrong};
use crate::mind::Effect;
use crate::query::{Answers, Query};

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

impl<'q> Query<'q> {
    pub(super) fn output(&mut self, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
        match (builtin, args) {
            (Builtin::Print | Builtin::Println, _) => self.print_terms(args)?,
            (Builtin::Printf, [format, values @ ..]) => {
                let text = self.format(format, values)?;
                self.print(text)?;
            }
            (Builtin::Puts, [text, place @ ..]) => {
                let text = self.interpolated(text)?;
                if let [place] = place {
                    return self.answer(place, &Term::string(&text));
                }
                self.print(text)?;
            }
            (Builtin::Log, [level, terms @ ..]) => {
                let Term::Atom(level) = level else { return Err(wrong("a level such as `info`", level)) };
                let detail = match level.as_str() {
                    "severe" | "warning" => -1,
                    "fine" => 1,
                    "finer" | "finest" => 2,
                    _ => 0,
                };
                if detail <= self.out.store.as_ref().map_or(0, |store| store.detail) {
                    self.print_terms(terms)?;
                }
            }
            (Builtin::Verbose, [level]) => self.store().detail = number(level)?.clamp(0.0, 2.0) as i8 - 1,
            (Builtin::PrintUnifier, _) => {
                for (name, value) in self.bindings()? {
                    self.print_terms(&[Term::string(&name), Term::string("="), value])?;
                }
            }
            _ => return Err(misplaced(builtin)),
        }
        Ok(Answers::One)
    }

    pub(super) fn print(&mut self, text: String) -> Fallible {
        // A query cannot yield, so what it prints piles up, and costs more than other work.
        self.spend(16 + text.len())?;
        self.out.effects.push(Effect::Print(text));
        Ok(())
    }

    fn print_terms(&mut self, terms: &[Term]) -> Fallible {
        let unbound = |term: &Term| matches!(term, Term::Var(_)).then(|| Term::string("<no-value>"));
        let marks: Vec<Option<Term>> = terms.iter().map(unbound).collect();
        let text = self.text_of(terms.iter().zip(&marks).flat_map(|(term, mark)| [term].into_iter().chain(mark)))?;
        self.print(text)
    }

    /// Resolved terms one after another: strings without quotes, variables by name, and collections by contents.
    pub(super) fn text_of<'t>(&mut self, parts: impl IntoIterator<Item = &'t Term>) -> Fallible<String> {
        let mut text = Bounded::default();
        for part in parts {
            match part {
                Term::String(part) => text.write_str(part),
                _ => write!(text, "{}", self.packed(part).map(|part| self.with_names(part))?),
            }
            .map_err(|_| too_long())?;
        }
        self.spend(text.0.len() / 16)?;
        Ok(text.0)
    }

    fn with_names(&self, term: Term) -> Term {
        let frame = self.stack.and_then(|id| self.agent.stacks[id].frames.last());
        let Some(frame) = frame.filter(|_| !term.is_ground()) else { return term };
        named(&term, &frame.plan.open(self.shared).variables, frame.base)
    }

    /// The current plan's bound variables.
    fn bindings(&mut self) -> Fallible<Vec<(String, Term)>> {
        let Some(frame) = self.stack.and_then(|id| self.agent.stacks[id].frames.last()) else { return Ok(Vec::new()) };
        let mut bound = Vec::new();
        // A tail call has freed the slots of the plan that made it.
        for (slot, name) in (frame.base..self.vars.len() as u32).zip(&frame.plan.open(self.shared).variables) {
            match self.substitute(&Term::Var(slot), 0)? {
                Term::Var(_) => {}
                value => bound.push((name.clone(), value)),
            }
        }
        Ok(bound)
    }

    /// The parser has taken a written string apart already.
    fn interpolated(&mut self, text: &Term) -> Fallible<String> {
        if text.is_list() {
            return self.text_of(text.items());
        }
        let Term::String(text) = text else { return Err(wrong("a string", text)) };
        let bindings = self.bindings()?;
        let mut pieces = text.split("#{");
        let mut parts: Vec<Term> = pieces.next().map(Term::string).into_iter().collect();
        for piece in pieces {
            let value = |name: &str| bindings.iter().find(|(known, _)| known == name).map(|(_, value)| value.clone());
            parts.extend(match piece.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
                Some((value, rest)) => [value, Term::string(rest)],
                None => [Term::string("#{"), Term::string(piece)],
            });
        }
        self.text_of(&parts)
    }
}

/// A term for showing, in which the variables from `base` on have these names.
pub(crate) fn named(term: &Term, names: &[String], base: u32) -> Term {
    let Ok(shown) = term.replace::<Infallible>(&mut |part| {
        let Term::Var(slot) = part else { return Ok(part.is_ground().then(|| part.clone())) };
        let name = slot.checked_sub(base).and_then(|at| names.get(at as usize)).filter(|name| *name != "_");
        Ok(name.map(|name| Term::Struct(Structure::new(Op::Verbatim, Name::new(name), &mut [], Term::Nil))))
    });
    shown
}
