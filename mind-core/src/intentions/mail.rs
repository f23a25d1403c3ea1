//! Messages between agents. What is sent in one frame is read in the next.

use mind_lang::Term;
use mind_lang::ir::Name;

use super::above::Above;
use super::events::{Event, Origin};
use super::mind::Mind;
use super::wait;
use super::wait::Until;
use crate::beliefs::signature;
use crate::effect::{Effect, LEFT, Mail, StackId};
use crate::fault::{Blame, Failure, Fallible, duration, wrong};
use crate::query::builtins::store;
use crate::query::operands;
use crate::weight::{ENTRY, weight};

pub(crate) const TELL: Name = Name::short("tell");
const UNTELL: Name = Name::short("untell");

/// The number in a message id such as `ask12`, which `kqml_received` gives to a question whose asker waits.
pub fn ask_number(id: &Term) -> Option<u64> {
    id.as_text()?.strip_prefix("ask")?.parse().ok()
}

pub fn send(mind: &mut Mind<impl Above>, to: Name, performative: Name, content: Term, number: Option<u64>) {
    send_to(mind, mind.shared.names.get(&to).copied(), to, performative, content, number);
}

#[inline(always)]
fn send_to(
    mind: &mut Mind<impl Above>,
    place: Option<u32>,
    to: Name,
    performative: Name,
    content: Term,
    number: Option<u64>,
) {
    let (from, wants_outcome) = (mind.agent.name.clone(), mind.loaded.heeds_outcomes);
    if mind.agent.signature.is_nil() {
        mind.agent.signature = signature(Term::Atom(from.clone()));
    }
    let signature = mind.agent.signature.clone();
    mind.emit(Effect::Mail(Mail { from, to, performative, content, number, wants_outcome, signature, place }));
}

/// The usual `.send`: three simple arguments, for one agent of this world. `None` if it is another.
#[inline]
pub fn send_simply(mind: &mut Mind<impl Above>, id: StackId, args: &[Term], base: u32) -> Option<Fallible> {
    let ([to, Term::Atom(performative), content], None) = (args, &mind.out.store) else { return None };
    let vars = &mind.agent.stacks[id].vars;
    let to = match operands::followed(to, base, vars) {
        Term::Atom(name) if *name != const { Name::short("self") } => name.clone(),
        Term::String(text) => Name::new(text),
        _ => return None,
    };
    let content = operands::build(vars, content, base, &mut mind.out.literals)?;
    let place = *mind.shared.names.get(&to).filter(|_| content.is_ground())?;
    Some(mind.afford_to_send(ENTRY).map(|()| {
        mind.out.steps += 1;
        send_to(mind, Some(place), to, performative.clone(), content, None);
    }))
}

/// `.send`
pub fn send_step(mind: &mut Mind<impl Above>, id: StackId, args: &[Term]) -> Fallible {
    let name = |term: &Term| match term {
        Term::Atom(name) if *name == const { Name::short("self") } => Ok(mind.agent.name.clone()),
        Term::Atom(name) => Ok(name.clone()),
        Term::String(text) => Ok(Name::new(text)),
        other => Err(wrong("an agent's name", other)),
    };
    let receivers: smallvec::SmallVec<[Name; 1]> = if args[0].is_list() {
        args[0].items().map(name).collect::<Fallible<_>>()?
    } else {
        smallvec::smallvec![name(&args[0])?]
    };
    let Term::Atom(performative) = &args[1] else { return Err(wrong("a performative such as `tell`", &args[1])) };
    let place = args.get(3).filter(|_| performative.as_bytes().starts_with(b"ask"));
    let timeout = args.get(4).map(duration).transpose()?;
    let number = if place.is_some() { Some(mind.agent.next_serial()) } else { args.get(3).and_then(ask_number) };
    let content = match mind.out.store {
        Some(_) => mind.query(id, |query| store::packed(query, &args[2]))?.standalone(),
        None => args[2].standalone(),
    };
    let outside = receivers.iter().filter(|receiver| !mind.shared.names.contains_key(*receiver)).count();
    let written_out = if outside > 0 { outside as u64 * weight(&content) } else { 0 };
    mind.out.steps += receivers.len() as u64;
    mind.afford_to_send(receivers.len() as u64 * ENTRY + written_out)?;
    for (receiver, content) in receivers.iter().zip(std::iter::repeat_n(content, receivers.len())) {
        if mind.shared.is_closed && !mind.shared.names.contains_key(receiver) {
            let message = format!("no agent has the name `{}`", receiver.as_str());
            return Err(Failure::new(Blame::Mistake, "receiver_not_found", message));
        }
        if place.is_none() {
            forget_asker(mind, receiver, number);
        }
        send(mind, receiver.clone(), performative.clone(), content, number);
    }
    if let Some((place, number)) = place.zip(number) {
        let gathered = args[0].is_list().then(|| (receivers.len(), Vec::new()));
        wait::block(mind, id, Until::Reply { number, place: place.clone(), gathered }, timeout, None);
        if receivers.is_empty() {
            give_reply(mind, id, place, &Term::Nil);
        }
    }
    Ok(())
}

pub fn answer_one(
    mind: &mut Mind<impl Above>,
    asker: Name,
    number: Option<u64>,
    question: &Term,
    answer: Option<Term>,
) {
    let (performative, content) = answer.map_or_else(|| (UNTELL, question.clone()), |answer| (TELL, answer));
    send(mind, asker, performative, content.standalone(), number);
}

pub fn forget_asker(mind: &mut Mind<impl Above>, name: &Name, number: Option<u64>) {
    if let Some((askers, number)) = mind.agent.more.as_mut().and_then(|more| more.askers.used()).zip(number) {
        askers.retain(|(asker, asked)| (asker, *asked) != (name, number));
    }
}

/// The agent leaves. Whoever waits for an answer from it is told, and so is the sender of any other mail that it does not keep.
pub fn bounce_mail(mind: &mut Mind<impl Above>, keeps_mail: bool) {
    let is_kept = |mail: &Mail| keeps_mail && (mail.number.is_none() || mail.is_reply());
    let (kept, bounced): (Vec<Mail>, _) = std::mem::take(&mut mind.agent.mail).into_iter().partition(is_kept);
    mind.agent.mail = kept.into();
    for mail in bounced.iter().flat_map(Mail::bounce) {
        send(mind, mail.to, mail.performative, mail.content, mail.number);
    }
    let mut askers = mind.agent.more.as_mut().map(|more| std::mem::take(&mut *more.askers)).unwrap_or_default();
    let pending = mind.agent.events.iter_mut().filter_map(Event::origin);
    for origin in mind.agent.stacks.iter_mut().map(|stack| &mut stack.intention.origin).chain(pending) {
        if let Origin::Asked(question) = origin
            && let (asker, Some(number), _) = &**question
        {
            askers.push((asker.clone(), *number));
            *origin = Origin::Nobody;
        }
    }
    for (asker, number) in askers {
        send(mind, asker, LEFT, Term::Nil, Some(number));
    }
}

/// The agent leaves for a while, so the replies that it has not had will not reach it.
pub fn give_up_asks(mind: &mut Mind<impl Above>) {
    for id in mind.agent.stacks.ids() {
        let Some(Until::Reply { number, gathered, .. }) = wait::waiting_for(mind, id) else { continue };
        if gathered.is_some() {
            wait::time_out(mind, id);
        } else if mind.agent.mail.iter().all(|mail| mail.number != Some(*number)) {
            let fault =
                Failure::because("receiver_not_found", Term::word("left"), "it was parked before the answer came");
            wait::end_wait(mind, id, Err(fault));
        }
    }
}

pub fn give_reply(mind: &mut Mind<impl Above>, id: StackId, place: &Term, reply: &Term) {
    let misfit = || {
        Failure::new(Blame::Plan, "ask_failed", format!("the reply {} does not fit the fourth argument", reply.brief()))
    };
    let result = mind.query(id, |query| query.accept(place, &reply.standalone()));
    wait::end_wait(mind, id, result.and_then(|fits| if fits { Ok(()) } else { Err(misfit()) }));
}
