//! Internal actions as steps: those that change the agent or wait, and any other for its first answer.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Group, Op, Place};

use super::{goals, library, society};
use crate::agent::Mind;
use crate::behaviors::company::joints;
use crate::behaviors::objects::tidying;
use crate::beliefs::INTENTIONS;
use crate::body::actions;
use crate::effect::StackId;
use crate::emotions::changes;
use crate::fault::{Blame, Failure, Fallible, Fault};
use crate::intentions::{Task, believe, mail, wait};
use crate::query::builtins;

/// An internal action as a step.
#[inline]
pub fn call(mind: &mut Mind, id: StackId, call: &Term, base: u32) -> Fallible {
    let sent = (call.op() == Some(Op::Call(Builtin::Send))).then(|| mail::send_simply(mind, id, call.args(), base));
    sent.flatten().unwrap_or_else(|| call_any(mind, id, call, base))
}

#[inline(never)]
fn call_any(mind: &mut Mind, id: StackId, call: &Term, base: u32) -> Fallible {
    let builtin = match call.op() {
        Some(Op::Call(builtin)) if builtin.place() == Place::Body || builtin == Builtin::Fail => builtin,
        _ if mind.try_query(Task::Turn(id), |query| {
            query.commit(|query| builtins::call(query, call, base)?.take_first(query))
        })? =>
        {
            return believe::catch_up_on_beliefs(mind);
        }
        _ => return Err(failed(call)),
    };
    let args = &mind.try_query(Task::Turn(id), |query| builtins::arguments(query, builtin, call.args(), base))?[..];
    match builtin {
        Builtin::Start => actions::request(mind, id, &args[0], false, false)?,
        Builtin::Stop => actions::stop_actions(mind, &args[0]),
        Builtin::Sense => wait::sense(mind, id, &args[0], args.get(1))?,
        Builtin::Feel => changes::feel(mind, &args[0], &args[1])?,
        Builtin::Keep => tidying::keep(mind, id, &args[0])?,
        Builtin::Together => joints::together(mind, id)?,
        Builtin::Wait => wait::wait(mind, id, args)?,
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
        _ if builtin.group() == Group::Plans => library::change_plans(mind, id, builtin, args)?,
        _ if builtin.group() == Group::Agents => society::deal_with_agents(mind, id, builtin, args)?,
        _ => {
            mind.touch(INTENTIONS);
            goals::manage_goals(mind, id, builtin, args)?;
        }
    }
    Ok(())
}

fn failed(call: &Term) -> Fault {
    let name = call.name().map(|name| name.as_str()).unwrap_or_default();
    Failure::new(Blame::Plan, "ia_failed", format!("`{name}` failed")).with_jason_message(String::new)
}
