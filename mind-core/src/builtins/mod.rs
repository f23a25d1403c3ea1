//! Internal actions. Their names, arities and descriptions stand in mind-lang's table; this only routes.
//!
//! One that may stand in a condition is a method of [`Query`], and hands each answer on. One that changes the agent or
//! waits is a method of [`Mind`].

mod goals;
mod lists;

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Builtin, Op, Place};
use smallvec::SmallVec;

use crate::bdi::StackId;
use crate::beliefs::SELF;
use crate::fault::{Blame, Failure, Fallible, Fault, duration, wrong};
use crate::mind::{Effect, Mind};
use crate::query::{Flow, INTENTIONS, Next, Query};

/// An internal action of the host's. Given the arguments, it gives the arguments of each solution, or what is wrong.
pub(crate) type InternalAction = Arc<dyn Fn(&[Term]) -> Result<Vec<Vec<Term>>, String> + Send + Sync>;

type Arguments = SmallVec<[Term; 4]>;

impl<'q> Query<'q> {
    /// A call's arguments, resolved. Those that are conditions are left unevaluated.
    fn arguments(&mut self, builtin: Builtin, args: &[Term], base: u32) -> Fallible<Arguments> {
        if !builtin.arity().contains(&args.len()) {
            return Err(wrong(&format!("`{}{}`", builtin.name(), builtin.usage()), &Term::list(args.to_vec())));
        }
        let lazy = match builtin {
            Builtin::Findall | Builtin::Setof => 2,
            Builtin::Count | Builtin::Wait => 1,
            _ => 0,
        };
        let resolved = args
            .iter()
            .enumerate()
            .map(|(at, arg)| if at < lazy { self.substitute(arg, base) } else { self.resolve(arg, base) });
        resolved.collect()
    }

    pub fn call(&mut self, builtin: Builtin, args: &[Term], base: u32, next: Next<'_, 'q>) -> Flow {
        let args = &self.arguments(builtin, args, base)?[..];
        match builtin {
            Builtin::Fail => Ok(false),
            Builtin::Intend => self.intend(&args[0], false, next),
            Builtin::Desire => self.intend(&args[0], true, next),
            Builtin::Suspended => self.suspended(args, next),
            Builtin::Findall | Builtin::Setof => self.findall(args, builtin == Builtin::Setof, next),
            Builtin::Count => {
                self.count(&args[0], 0).and_then(|count| self.answer(&args[1], &Term::Number(count), next))
            }
            Builtin::MyName => self.answer(&args[0], &Term::Atom(self.agent.name.clone()), next),
            Builtin::AllNames => {
                self.read(crate::query::POLLED);
                self.spend(self.shared.names.len())?;
                self.answer(&args[0], &Term::list(self.shared.sorted_names().into_iter().map(Term::Atom)), next)
            }
            Builtin::Member => self.member(&args[0], &args[1], next),
            Builtin::Length => {
                self.length(&args[0]).and_then(|length| self.answer(&args[1], &Term::Number(length), next))
            }
            Builtin::Concat => self.concat(args, next),
            Builtin::Range => self.range(args, next),
            Builtin::Random => {
                let number = Term::Number(self.random());
                self.answer(&args[0], &number, next)
            }
            Builtin::Ground => Ok(args[0].is_ground() && next(self)?),
            Builtin::Print | Builtin::Println => {
                let text = self.text_of(args)?;
                self.out.effects.push(Effect::Print(text));
                next(self)
            }
            _ => Err(Failure::new(
                Blame::Mistake,
                "wrong_arguments",
                format!("`{}` cannot stand in a condition", builtin.name()),
            )),
        }
    }

    pub fn call_custom(&mut self, call: &Term, base: u32, next: Next<'_, 'q>) -> Flow {
        let mistake = |message| Failure::new(Blame::Mistake, "ia_failed", message);
        let name = call.name().map(|name| name.to_string()).unwrap_or_default();
        let action = call.name().and_then(|name| self.shared.internal_actions.get(name));
        let action = action.ok_or_else(|| mistake(format!("there is no internal action `{name}`")))?;
        let args = self.resolve(&Term::list(call.args().to_vec()), base)?;
        let given: Vec<Term> = args.standalone().items().cloned().collect();
        let solutions = action(&given).map_err(|why| mistake(format!("`{name}`: {why}")))?;
        self.answers(&args, solutions.into_iter().map(|solution| Term::list(solution).standalone()), next)
    }
}

impl Mind<'_> {
    /// An internal action as a step.
    pub fn call(&mut self, id: StackId, call: &Term, base: u32) -> Fallible {
        let builtin = match call.op() {
            Some(Op::Call(builtin)) if builtin.place() == Place::Body || builtin == Builtin::Fail => builtin,
            _ if self.query(id, |query| query.prove(call, base))? => return Ok(()),
            _ => return Err(failed(call)),
        };
        let args = &self.query(id, |query| query.arguments(builtin, call.args(), base))?[..];
        match builtin {
            Builtin::Start => self.request(id, &args[0], false, false)?,
            Builtin::Stop => self.stop_actions(&args[0]),
            Builtin::Sense => self.sense(id, &args[0], args.get(1))?,
            Builtin::Feel => self.feel(&args[0], &args[1])?,
            Builtin::Keep => self.keep(id, &args[0])?,
            Builtin::Wait => self.wait(id, args)?,
            Builtin::Fail => {
                let mut fault = failed(call);
                fault.annotations.extend(args.iter().cloned());
                return Err(fault);
            }
            Builtin::Abolish => self.abolish(&args[0])?,
            Builtin::AddPlan => self.add_plans(
                &args[0],
                args.get(1).unwrap_or(&SELF),
                args.get(2).is_some_and(|end| end.is("begin", 0)),
            )?,
            Builtin::RemovePlan => {
                if !self.remove_plans(&args[0], args.get(1).unwrap_or(&SELF)) {
                    return Err(failed(call));
                }
            }
            Builtin::Send => self.send_step(id, args)?,
            Builtin::Broadcast => {
                let others = self.shared.sorted_names().into_iter().filter(|name| *name != self.agent.name);
                self.send_step(id, &[Term::list(others.map(Term::Atom)), args[0].clone(), args[1].clone()])?;
            }
            Builtin::StopMas => {
                let delay = args.first().map_or(Ok(0), duration)?;
                self.emit(Effect::Stop(delay));
                if delay == 0 && self.agent.body.is_none() {
                    // Nothing more runs in this frame.
                    self.block(id, crate::bdi::Until::Never, None, None);
                    self.out.steps = self.out.steps.max(self.limits().steps);
                }
            }
            _ => {
                self.touch(INTENTIONS);
                self.manage_goals(id, builtin, args)?;
            }
        }
        Ok(())
    }
}

fn failed(call: &Term) -> Fault {
    Failure::new(
        Blame::Plan,
        "ia_failed",
        format!("`{}` failed", call.name().map(|name| name.to_string()).unwrap_or_default()),
    )
}

impl crate::mind::Shared {
    fn sorted_names(&self) -> Vec<mind_lang::ir::Name> {
        let mut names: Vec<_> = self.names.keys().cloned().collect();
        names.sort();
        names
    }
}
