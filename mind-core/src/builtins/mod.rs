//! Internal actions. Their names, arities and descriptions stand in mind-lang's table; this only routes.
//!
//! One that may stand in a condition is a method of [`Query`], and hands each answer on. One that changes the agent or
//! waits is a method of [`Mind`].

mod agents;
mod beliefs;
mod collections;
mod format;
mod goals;
mod intentions;
mod lists;
mod numbers;
mod output;
mod plans;
mod store;
mod strings;
mod sweep;
mod terms;

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Builtin, Group, Op, Place};
use smallvec::SmallVec;

use crate::bdi::{StackId, Work};
use crate::fault::{Blame, Failure, Fallible, Fault, wrong};
use crate::mind::Mind;
use crate::query::{Answers, INTENTIONS, Query};
pub(crate) use agents::Errand;
pub(crate) use output::named;
pub(crate) use store::{Listed, Store};
pub(crate) use terms::{with_nested_source, without_sources};

/// An internal action of the host's. Given the arguments, it gives the arguments of each solution, or what is wrong.
pub(crate) type InternalAction = Arc<dyn Fn(&[Term]) -> Result<Vec<Vec<Term>>, String> + Send + Sync>;

type Arguments = SmallVec<[Term; 4]>;

impl<'q> Query<'q> {
    /// A call's arguments, resolved. Those that are conditions are left unevaluated.
    fn arguments(&mut self, builtin: Builtin, args: &[Term], base: u32) -> Fallible<Arguments> {
        if !builtin.arity().contains(&args.len()) {
            return Err(wrong(&format!("`{}{}`", builtin.name(), builtin.usage()), &Term::list(args.to_vec())));
        }
        let lazy = builtin.unevaluated(args.len());
        let mut resolved = Arguments::new();
        for (at, arg) in args.iter().enumerate() {
            resolved.push(if at < lazy { self.substitute(arg, base) } else { self.resolve(arg, base) }?);
        }
        Ok(resolved)
    }

    pub fn call(&mut self, call: &Term, base: u32) -> Fallible<Answers> {
        let Some(Op::Call(builtin)) = call.op() else { return self.call_custom(call, base) };
        let args = &self.arguments(builtin, call.args(), base)?[..];
        match builtin.group() {
            _ if builtin.place() == Place::Body => Err(misplaced(builtin)),
            Group::Goals => self.about_intentions(builtin, args),
            Group::Beliefs => self.about_beliefs(builtin, args),
            Group::Plans => self.about_plans(builtin, args),
            Group::Agents => self.about_agents(builtin, args),
            Group::Lists => self.about_lists(builtin, args),
            Group::Strings => self.about_strings(builtin, args),
            Group::Collections => self.about_collections(builtin, args),
            Group::Numbers => self.about_numbers(builtin, args),
            Group::Terms => self.about_terms(builtin, args),
            Group::Output => self.output(builtin, args),
            Group::Body | Group::Functions => Err(misplaced(builtin)),
        }
    }

    /// Whether two standalone terms unify.
    pub fn fit(&mut self, pattern: &Term, term: &Term) -> bool {
        self.trial(|query| {
            let (pattern, term) = (query.import(pattern), query.import(term));
            query.unify(&pattern, 0, &term, 0).unwrap_or(false)
        })
    }

    fn call_custom(&mut self, call: &Term, base: u32) -> Fallible<Answers> {
        let name = call.name().map(|name| name.as_str()).unwrap_or_default();
        self.out.unrepeatable = true;
        let action = call.name().and_then(|name| self.shared.internal_actions.get(name));
        let action = action.ok_or_else(|| mistake(format!("there is no internal action `{name}`")))?;
        let args = self.resolve(&Term::list(call.args().to_vec()), base)?;
        let given: Vec<Term> = self.packed(&args)?.standalone().items().cloned().collect();
        let solutions = action(&given).map_err(|why| mistake(format!("`{name}`: {why}")))?;
        Ok(Answers::each(&args, solutions.into_iter().map(|solution| Term::list(solution).standalone())))
    }
}

impl Mind<'_> {
    /// An internal action as a step.
    #[inline]
    pub fn call(&mut self, id: StackId, call: &Term, base: u32) -> Fallible {
        let sent = (call.op() == Some(Op::Call(Builtin::Send))).then(|| self.send_simply(id, call.args(), base));
        sent.flatten().unwrap_or_else(|| self.call_any(id, call, base))
    }

    #[inline(never)]
    fn call_any(&mut self, id: StackId, call: &Term, base: u32) -> Fallible {
        let builtin = match call.op() {
            Some(Op::Call(builtin)) if builtin.place() == Place::Body || builtin == Builtin::Fail => builtin,
            _ if self.try_query(Work::Turn(id), |query| {
                query.commit(|query| query.call(call, base)?.take_first(query))
            })? =>
            {
                return self.catch_up_on_beliefs();
            }
            _ => return Err(failed(call)),
        };
        let args = &self.try_query(Work::Turn(id), |query| query.arguments(builtin, call.args(), base))?[..];
        match builtin {
            Builtin::Start => self.request(id, &args[0], false, false)?,
            Builtin::Stop => self.stop_actions(&args[0]),
            Builtin::Sense => self.sense(id, &args[0], args.get(1))?,
            Builtin::Feel => self.feel(&args[0], &args[1])?,
            Builtin::Keep => self.keep(id, &args[0])?,
            Builtin::Wait => self.wait(id, args)?,
            Builtin::Fail => {
                let mut fault = failed(call);
                if !args.is_empty() {
                    fault.error = Term::atom("internal_action");
                    fault.annotations = [args, &[Term::structure("error", [fault.error.clone()])]].concat();
                    if !args.iter().any(|given| given.is("error_msg", 1)) {
                        fault = fault.with_jason_message(|| "fail".to_owned());
                    }
                }
                return Err(fault);
            }
            _ if builtin.group() == Group::Plans => self.change_plans(id, builtin, args)?,
            _ if builtin.group() == Group::Agents => self.deal_with_agents(id, builtin, args)?,
            _ => {
                self.touch(INTENTIONS);
                self.manage_goals(id, builtin, args)?;
            }
        }
        Ok(())
    }
}

fn failed(call: &Term) -> Fault {
    let name = call.name().map(|name| name.as_str()).unwrap_or_default();
    Failure::new(Blame::Plan, "ia_failed", format!("`{name}` failed")).with_jason_message(String::new)
}

fn misplaced(builtin: Builtin) -> Fault {
    Failure::new(Blame::Mistake, "wrong_arguments", format!("`{}` cannot stand in a condition", builtin.name()))
}

/// A mistake that is not in the kind of an argument.
fn mistake(message: impl Into<String>) -> Fault {
    Failure::new(Blame::Mistake, "internal_action", message)
}
