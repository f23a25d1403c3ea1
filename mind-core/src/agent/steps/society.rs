//! Internal actions that reach other agents, or that only the world can carry out.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Name};

use crate::agent::{Mind, Query};
use crate::effect::{Effect, Errand, StackId};
use crate::fault::{Fallible, duration, list, number, wrong};
use crate::intentions::{Cause, Complaint, Until, mail, wait};
use crate::query::{Answers, misplaced, mistake};
use crate::shared::Shared;

impl Shared {
    fn sorted_names(&self) -> impl Iterator<Item = Term> {
        let mut names: Vec<Name> = self.names.keys().cloned().collect();
        names.sort();
        names.into_iter().map(Term::Atom)
    }
}

fn name(term: &Term) -> Fallible<Name> {
    match term.as_text() {
        Some(text) => Ok(Name::new(text)),
        None if term.is_ground() && term.shape().size < 1000 => Ok(Name::new(&term.to_text())),
        None => Err(wrong("a name", term)),
    }
}

pub fn about_agents(query: &mut Query, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
    let (shared, place) = (query.shared, &args[args.len() - 1]);
    let names = match builtin {
        Builtin::MyName => return query.answer(place, &Term::Atom(query.agent.name.clone())),
        Builtin::AllNames => Term::list(shared.sorted_names()),
        Builtin::DfSearch => Term::list(shared.directory.providers(&name(&args[0])?).cloned().map(Term::Atom)),
        _ => return Err(misplaced(builtin)),
    };
    query.read_moment();
    query.out.unrepeatable = true;
    query.spend(names.shape().size as usize)?;
    query.answer(place, &names)
}

pub(super) fn deal_with_agents(mind: &mut Mind, id: StackId, builtin: Builtin, args: &[Term]) -> Fallible {
    let errand = match (builtin, args) {
        (Builtin::Send, _) => return mail::send_step(mind, id, args),
        (Builtin::Broadcast, [performative, content]) => {
            let own = Term::Atom(mind.agent.name.clone());
            let others = Term::list(mind.shared.sorted_names().filter(|name| *name != own));
            return mail::send_step(mind, id, &[others, performative.clone(), content.clone()]);
        }
        (Builtin::StopMas, _) => return stop_run(mind, id, args),
        (Builtin::CreateAgent, _) => return create_agent(mind, id, args),
        (Builtin::Clone, _) if mind.agent.body.is_some() => {
            return Err(mistake("an agent with a body cannot be cloned, as only the game makes bodies"));
        }
        (Builtin::Clone, [copy]) => Errand::Clone(name(copy)?),
        (Builtin::KillAgent, [who, delay @ ..]) => Errand::Kill(name(who)?, delay.first().map_or(Ok(0), duration)?),
        (Builtin::DfSubscribe, [service, ..]) => Errand::Subscribe(name(service)?),
        (_, [service, ..]) => Errand::Provide(name(service)?, builtin == Builtin::DfRegister),
        _ => return Err(misplaced(builtin)),
    };
    send_on_errand(mind, id, errand, None);
    Ok(())
}

fn create_agent(mind: &mut Mind, id: StackId, args: &[Term]) -> Fallible {
    let file = match args.get(1) {
        Some(Term::String(file)) => Some(file.to_string()),
        Some(other) => return Err(wrong("a file's name in quotes", other)),
        None => None,
    };
    if let Some(option) = args.get(2).map(list).transpose()?.and_then(|options| options.items().next()) {
        return Err(mistake(format!("the option {} names a Java class, which cannot be loaded", option.brief())));
    }
    let Term::Var(slot) = args[0] else {
        send_on_errand(mind, id, Errand::Create(name(&args[0])?, file), None);
        return Ok(());
    };
    // As in Jason, it is named after the variable.
    let written = mind.agent.stacks[id]
        .frames
        .last()
        .and_then(|frame| frame.plan.open(mind.shared).variables.get(slot.checked_sub(frame.base)? as usize).cloned());
    let written = written.filter(|name| !name.starts_with('_')).unwrap_or_else(|| "agent".to_owned());
    let (first, rest) = written.split_at(written.ceil_char_boundary(1));
    send_on_errand(mind, id, Errand::Create(Name::new(&(first.to_lowercase() + rest)), file), Some(args[0].clone()));
    Ok(())
}

fn stop_run(mind: &mut Mind, id: StackId, args: &[Term]) -> Fallible {
    let delay = args.first().map_or(Ok(0), duration)?;
    let code = args.get(1).filter(|code| !code.is("false", 0)).map_or(Ok(0.0), number)?;
    if mind.shared.bodies.is_empty() {
        mind.emit(Effect::Stop(delay, code as i32));
    } else {
        let message = "`.stopMAS` does not stop a world with bodies".to_owned();
        let hint = "only the game ends its world: ask it to with an action or a message".to_owned();
        mind.warn_at_step(id, Complaint { cause: Cause::Past, message, hint });
    }
    if delay == 0 && mind.agent.body.is_none() {
        wait::block(mind, id, Until::Never, None, None);
        pause(mind);
    }
    Ok(())
}

/// Has a stack wait for the world. `place` gets what the errand gives back.
pub(super) fn send_on_errand(mind: &mut Mind, id: StackId, errand: Errand, place: Option<Term>) {
    let number = mind.agent.next_serial();
    mind.emit(Effect::Errand(id, number, errand));
    wait::block(mind, id, Until::Errand(number, place), None, None);
    if mind.agent.body.is_none() {
        // In Jason this is one step like any other, so the other intentions must not run ahead.
        pause(mind);
    }
}

/// Thinks no more in this frame.
fn pause(mind: &mut Mind) {
    mind.out.has_yielded = true;
    mind.out.steps = mind.out.steps.max(mind.limits().steps);
}

pub fn errand_done(mind: &mut Mind, id: StackId, done: u64, result: Fallible<Term>) {
    let Some(Until::Errand(number, place)) = wait::waiting_for(mind, id).cloned() else { return };
    if number == done {
        let accept = |value| place.map_or(Ok(true), |place| mind.query(id, |query| query.accept(&place, &value)));
        let result = result.and_then(accept).map(drop);
        wait::end_wait(mind, id, result);
    }
}
