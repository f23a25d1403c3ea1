//! Internal actions that tell kinds of term apart, copy terms, and annotate them.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Op};

use super::misplaced;
use crate::beliefs::{is_source, source, with_source};
use crate::fault::Fallible;
use crate::query::answers::Answers;
use crate::query::{Asker, Query};
use crate::shared::{place_notes, with_label};

/// In the order in which `.type` gives them.
const TYPES: [&str; 13] = [
    "number",
    "atom",
    "literal",
    "string",
    "list",
    "set",
    "map",
    "structure",
    "rule",
    "plan",
    "queue",
    "ground",
    "free",
];

pub(super) fn about_terms(query: &mut Query<impl Asker>, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
    let (place, value) = match (builtin, args) {
        (Builtin::Version, [place]) => (place, Term::string("3.3.0")),
        (_, [term]) => return Ok(Answers::from(has_type(term, &builtin.name()[1..]))),
        (Builtin::Type, [term, place]) => {
            return Ok(Answers::each(place, TYPES.into_iter().filter(|name| has_type(term, name)).map(Term::atom)));
        }
        (Builtin::CopyTerm | Builtin::RenameApart, [term, place]) => {
            return Ok(Answers::each(place, [term.standalone()]));
        }
        (Builtin::AddAnnot, [term, annotation, place]) => {
            (place, each(term, &|literal| literal.with_annotations([annotation.clone()])))
        }
        (Builtin::AddNestedSource, [term, who, place]) => (place, with_nested_source(term, who)),
        (Builtin::RemoveSourceAnnot, [term, place]) => (place, without_sources(term)),
        (Builtin::GetSrcInfo, [term, place]) => {
            let literal = if let (Some(Op::Body), [first, ..]) = (term.op(), term.args()) { first } else { term };
            (place, literal.with_annotations(current_place(query)))
        }
        _ => return Err(misplaced(builtin)),
    };
    query.spend(args[0].shape().size as usize)?;
    query.give(place, value)
}

fn current_place(query: &Query<impl Asker>) -> Vec<Term> {
    let Some((plan, _, next)) = query.top_frame() else { return Vec::new() };
    place_notes(plan.code(), plan.steps[next.saturating_sub(1) as usize].1).into()
}

fn has_type(term: &Term, name: &str) -> bool {
    let op = term.op();
    let atom = || matches!(term, Term::Atom(name) if !name.parts().1);
    let literal = || op.is_some_and(|op| !op.is_arithmetic() && !op.is_open_literal() && op != Op::Collection);
    match name {
        "number" => term.as_number().is_some() || op.is_some_and(Op::is_arithmetic),
        "atom" => atom(),
        "literal" => literal(),
        "string" => matches!(term, Term::String(_)),
        "list" => term.is_list(),
        "structure" => term.is_list() || literal() && !atom(),
        "rule" => op == Some(Op::Rule),
        "plan" => op == Some(Op::Body),
        "internal_action" => matches!(op, Some(Op::Call(_) | Op::Custom)),
        "ground" => term.is_ground(),
        "free" => matches!(term, Term::Var(_)) || op.is_some_and(Op::is_open_literal),
        kind => op == Some(Op::Collection) && term.name().is_some_and(|own| own.as_str().ends_with(kind)),
    }
}

/// Changes a literal, a rule's head, or each of those in a list.
fn each(term: &Term, change: &dyn Fn(&Term) -> Term) -> Term {
    match (term.op(), term.args()) {
        _ if term.is_list() => Term::list(term.items().map(|item| each(item, change))),
        (Some(Op::Rule), [head, body]) => Term::operation(Op::Rule, vec![change(head), body.clone()]),
        _ => change(term),
    }
}

/// The term with `who` as its source. Sources that it had are nested in that one.
pub(crate) fn with_nested_source(term: &Term, who: &Term) -> Term {
    each(term, &|literal| {
        if literal.annotations().is_nil() {
            return with_source(literal, who);
        }
        let (sources, mut notes): (Vec<Term>, Vec<Term>) = literal.annotations().items().cloned().partition(is_source);
        notes.push(source(who.clone()).annotated(Term::list(sources)));
        literal.annotated(Term::list_with_tail(notes, Term::Nil).sorted_set())
    })
}

pub(crate) fn without_sources(term: &Term) -> Term {
    let bare = |literal: &Term| {
        literal.annotated(Term::list(literal.annotations().items().filter(|note| !is_source(note)).cloned()))
    };
    each(term, &|term| match (term.op(), term.args()) {
        (Some(Op::Plan), [label, ..]) => with_label(term, bare(label)),
        _ => bare(term),
    })
}
