//! Helps an author to find a misspelt performative. Only the receiver can tell that one is unknown, and mail does not
//! say which step sent it.

use std::collections::BTreeSet;

use mind_lang::Term;
use mind_lang::ir::{Builtin, Name, Op, Step, nearest};

use crate::shared::Shared;

const KNOWN: [&str; 10] =
    ["tell", "untell", "achieve", "unachieve", "signal", "askOne", "askAll", "askHow", "tellHow", "untellHow"];
const PLACES_SHOWN: usize = 5;

/// Lines to end a report with: the steps that spell out this performative, and what it may stand for. A known one has
/// none.
#[cold]
pub(super) fn trace(shared: &Shared, performative: &Name) -> String {
    if KNOWN.contains(&performative.as_str()) {
        return String::new();
    }
    let mut places = BTreeSet::new();
    for code in shared.programs.iter().map(|loaded| &loaded.program.code) {
        let steps = code.plans.iter().flat_map(|plan| plan.steps.iter());
        places.extend(steps.filter(|(step, _)| sends(step, performative)).map(|(_, span)| code.sources.place(*span)));
    }
    let places = places.iter().take(PLACES_SHOWN).map(|place| format!("\n  `{performative}` is sent at {place}"));
    let hint = nearest(performative.as_str(), KNOWN).map(|near| format!("\n  hint: did you mean `{near}`?"));
    places.chain(hint).collect()
}

fn sends(step: &Step, performative: &Name) -> bool {
    let Step::Call(call) = step else { return false };
    match (call.op(), call.args()) {
        (Some(Op::Call(Builtin::Send)), [_, Term::Atom(written), ..])
        | (Some(Op::Call(Builtin::Broadcast)), [Term::Atom(written), _]) => written == performative,
        _ => false,
    }
}
