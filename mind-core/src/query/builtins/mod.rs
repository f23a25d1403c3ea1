//! Internal actions that may stand in a condition. Their names, arities and descriptions are in mind-lang's table.

mod collections;
mod format;
mod knowledge;
pub(crate) mod lists;
pub(crate) mod numbers;
pub(crate) mod output;
pub(crate) mod store;
pub(crate) mod strings;
pub(crate) mod sweep;
pub(crate) mod terms;

use mind_lang::Term;
use mind_lang::ir::{Builtin, Group, Op, Place};
use smallvec::SmallVec;

use super::answers::Answers;
use super::{Asker, Query};
use crate::fault::{Blame, Failure, Fallible, Fault, wrong};

type Arguments = SmallVec<[Term; 4]>;

/// A call's arguments, resolved. Those that are conditions are left unevaluated.
pub fn arguments(query: &mut Query<impl Asker>, builtin: Builtin, args: &[Term], base: u32) -> Fallible<Arguments> {
    if !builtin.arity().contains(&args.len()) {
        return Err(wrong(&format!("`{}{}`", builtin.name(), builtin.usage()), &Term::list(args.to_vec())));
    }
    let lazy = builtin.unevaluated(args.len());
    let mut resolved = Arguments::new();
    for (at, arg) in args.iter().enumerate() {
        resolved.push(if at < lazy { query.substitute(arg, base) } else { query.resolve(arg, base) }?);
    }
    Ok(resolved)
}

pub fn call(query: &mut Query<impl Asker>, call: &Term, base: u32) -> Fallible<Answers> {
    let Some(Op::Call(builtin)) = call.op() else { return call_custom(query, call, base) };
    let args = &arguments(query, builtin, call.args(), base)?[..];
    match builtin.group() {
        _ if builtin.place() == Place::Body => Err(misplaced(builtin)),
        Group::Goals | Group::Plans | Group::Agents => Asker::answer(query, builtin, args),
        Group::Beliefs => knowledge::about_beliefs(query, builtin, args),
        Group::Lists => lists::about_lists(query, builtin, args),
        Group::Strings => strings::about_strings(query, builtin, args),
        Group::Collections => collections::about_collections(query, builtin, args),
        Group::Numbers => numbers::about_numbers(query, builtin, args),
        Group::Terms => terms::about_terms(query, builtin, args),
        Group::Output => output::output(query, builtin, args),
        Group::Body | Group::Functions => Err(misplaced(builtin)),
    }
}

fn call_custom(query: &mut Query<impl Asker>, call: &Term, base: u32) -> Fallible<Answers> {
    let name = call.name().map(|name| name.as_str()).unwrap_or_default();
    (query.out.unrepeatable, query.out.holds_until) = (true, 0);
    let action = call.name().and_then(|name| query.shared.internal_actions.get(name));
    let action = action.ok_or_else(|| mistake(format!("there is no internal action `{name}`")))?;
    let args = query.resolve(&Term::list(call.args().to_vec()), base)?;
    let given: Vec<Term> = store::packed(query, &args)?.standalone().items().cloned().collect();
    let solutions = action(&given).map_err(|why| mistake(format!("`{name}`: {why}")))?;
    Ok(Answers::each(&args, solutions.into_iter().map(|solution| Term::list(solution).standalone())))
}

pub fn misplaced(builtin: Builtin) -> Fault {
    Failure::new(Blame::Mistake, "wrong_arguments", format!("`{}` cannot stand in a condition", builtin.name()))
}

/// A mistake that is not in the kind of an argument.
pub fn mistake(message: impl Into<String>) -> Fault {
    Failure::new(Blame::Mistake, "internal_action", message)
}
