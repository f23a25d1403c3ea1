//! What an agent does with a message that it reads.

use mind_lang::Term;
use mind_lang::ir::{Name, Op, Trigger};

use super::steps::{goals, library};
use super::{Mind, performatives};
use crate::beliefs::{RECEIVED, SELF, is_bare_fact, source};
use crate::effect::{ACHIEVE, LEFT, Mail, StackId};
use crate::fault::{Blame, Failure, Fallible, literal, wrong};
use crate::intentions::{Note, Origin, State, TELL, Task, Until, ask_number, believe, events, mail, plans, wait};
use crate::query::builtins::store;
use crate::query::{with_nested_source, without_sources};
use crate::shared::with_label;

/// Of the asks that its own plans have yet to answer, an agent keeps this many in mind.
const MAX_ASKERS: usize = 1_000;

#[inline]
pub(super) fn read_mail(mind: &mut Mind, mut mail: Mail) {
    mind.note(Note::Mail(&mail));
    let is_plain_order = mail.performative == ACHIEVE && mail.number.is_none() && !mail.wants_outcome;
    let is_signed = !mail.signature.is_nil() && mail.from != mind.agent.name;
    let result = if is_plain_order && is_signed && is_bare_fact(&mail.content) && !handles_own_mail(mind) {
        mail.content.annotate(std::mem::take(&mut mail.signature));
        events::raise(mind, Trigger::Achieve, std::mem::take(&mut mail.content), Origin::Nobody)
    } else {
        read_other_mail(mind, &mail)
    };
    if let Err(fault) = result {
        report_refusal(mind, &mail, &fault);
    }
}

#[cold]
fn report_refusal(mind: &mut Mind, mail: &Mail, fault: &Failure) {
    let Mail { performative, from, .. } = mail;
    // In an open world mail may come from outside, and a restored one must answer alike though it has fewer programs.
    let trace = if mind.shared.is_closed { performatives::trace(mind.shared, performative) } else { String::new() };
    mind.report(format!("a `{performative}` from {from} was not carried out: {}{trace}", fault.message));
}

#[inline(never)]
fn read_other_mail(mind: &mut Mind, mail: &Mail) -> Fallible {
    let sender = if mail.from == mind.agent.name { SELF } else { Term::Atom(mail.from.clone()) };
    if mail.is_reply() {
        take_reply(mind, mail);
        Ok(())
    } else if handles_own_mail(mind) {
        if let Some(number) = mail.number {
            let askers = &mut *mind.agent.more().askers;
            askers.drain(..askers.len().saturating_sub(MAX_ASKERS - 1));
            askers.push((mail.from.clone(), number));
        }
        let id =
            mail.number.map_or_else(|| format!("mid{}", mind.agent.next_serial()), |number| format!("ask{number}"));
        let parts = [sender, Term::Atom(mail.performative.clone()), mail.content.clone(), Term::atom(&id)];
        events::raise(mind, Trigger::Achieve, Term::structure("kqml_received", parts), Origin::Nobody)
    } else {
        obey(mind, mail, &sender)
    }
}

/// A plan for any goal, such as `+!G`, does not count.
fn handles_own_mail(mind: &Mind) -> bool {
    (mind.loaded.reads_its_mail || mind.agent.own_plans().is_some())
        && (mind.agent.plans(mind.shared, Some((Trigger::Achieve, RECEIVED))).iter())
            .any(|plan| plan.open(mind.shared).head.key().is_some())
}

/// Does what is usual for a `kqml_received` goal that none of the program's plans applies to.
pub(super) fn obey_goal(mind: &mut Mind, goal: &Term) -> Fallible {
    let [sender @ Term::Atom(from), Term::Atom(performative), content, id] = goal.args() else {
        return Err(wrong("kqml_received(Sender, Performative, Content, Id)", goal));
    };
    let to = mind.agent.name.clone();
    let from = if *sender == SELF { to.clone() } else { from.clone() };
    let (performative, content, number) = (performative.clone(), content.standalone(), ask_number(id));
    mail::forget_asker(mind, &from, number);
    mind.without_pausing(|mind| obey(mind, &Mail { number, ..Mail::new(from, to, performative, content) }, sender))
}

fn obey(mind: &mut Mind, mail: &Mail, sender: &Term) -> Fallible {
    let performative = mail.performative.as_bytes();
    let each = || mail.content.items().chain((!mail.content.is_list()).then_some(&mail.content));
    let literals =
        || each().map(|content| literal(content).map(|content| with_nested_source(content, sender).standalone()));
    match performative {
        b"achieve" => literals().try_for_each(|goal| take_order(mind, mail, goal?)),
        b"tell" if mail.content.is_list() => take_told_list(mind, mail, sender),
        b"tell" => take_told(mind, &mail.content, sender),
        b"untell" => literals().try_for_each(|belief| {
            believe::remove_matching(mind, None, &belief?, sender)?
                .map_or(Ok(()), |event| events::raise(mind, Trigger::Removed, event, Origin::Nobody))
        }),
        b"signal" => literals().try_for_each(|event| {
            events::raise(mind, Trigger::Added, event?.with_annotations([Term::word("signal")]), Origin::Nobody)
        }),
        b"unachieve" => {
            each().for_each(|goal| goals::drop_goals(mind, goal, true));
            Ok(())
        }
        b"tellHow" => plans::add_plans(mind, &without_sources(&mail.content), sender, false),
        b"untellHow" => plans::remove_plans(mind, &mail.content, sender),
        b"askOne" | b"askAll" => answer_question(mind, mail, sender, performative == b"askAll"),
        b"askHow" => {
            let plans = mind.ask(|query| library::plans(query, Some(&mail.content)));
            let found = plans.iter().flatten().map(|(_, plan)| without_sources(plan));
            mail::send(mind, mail.from.clone(), Name::short("tellHow"), Term::list(found), mail.number);
            plans.map(drop)
        }
        _ => {
            let known = "tell, untell, achieve, unachieve, signal, askOne, askAll, askHow, tellHow and untellHow, \
                    unless a plan for `+!kqml_received` adds one";
            Err(Failure::new(Blame::Mistake, "wrong_arguments", format!("the performatives are {known}")))
        }
    }
}

fn take_told(mind: &mut Mind, belief: &Term, sender: &Term) -> Fallible {
    let signed = (!is_bare_fact(belief)).then(|| with_nested_source(belief, sender));
    believe::add_belief(mind, signed.as_ref().unwrap_or(belief), sender, false)?
        .map_or(Ok(()), |event| events::raise(mind, Trigger::Added, event, Origin::Nobody))
}

/// As in Jason, an item with a variable or one that is no literal is left out, and the rest is believed.
fn take_told_list(mind: &mut Mind, mail: &Mail, sender: &Term) -> Fallible {
    let is_belief = |item: &&Term| item.is_literal() && item.is_ground() || item.op() == Some(Op::Rule);
    if let Some(item) = mail.content.items().find(|item| !is_belief(item)) {
        let (from, item) = (&mail.from, item.brief());
        mind.report(format!("warning: `{item}` is left out of a list that {from} told, as it is not a ground literal"));
    }
    mail.content.items().filter(is_belief).try_for_each(|belief| take_told(mind, belief, sender))
}

fn take_order(mind: &mut Mind, mail: &Mail, goal: Term) -> Fallible {
    let order = || Origin::Ordered(Box::new((mail.from.clone(), goal.annotated(Term::Nil))));
    let origin = if mail.wants_outcome { order() } else { Origin::Nobody };
    events::raise(mind, Trigger::Achieve, goal, origin)
}

fn answer_question(mind: &mut Mind, mail: &Mail, sender: &Term, all: bool) -> Fallible {
    let question = &mail.content;
    let mut found = (Vec::new(), 0);
    let asked = mind.try_query(Task::Mail, |query| {
        let notes = Term::Var(query.allocate(question.variable_count() as usize + 1) + question.variable_count());
        let wanted = Term::list_with_tail(question.annotations().items().cloned().collect(), notes);
        let question = question.annotated(wanted);
        query.search((&question, 0), &Term::word("$answers"), &mut found, &mut |query, (answers, _)| {
            let answer = query.resolve(&question, 0).and_then(|answer| store::packed(query, &answer))?;
            let notes = answer.annotations().items().filter(|note| **note != source(SELF));
            answers.push(answer.annotated(Term::list(notes.cloned())));
            Ok(!all)
        })
    });
    let (mut answers, _) = found;
    if mind.has_paused() {
        mind.agent.mail.push_front(mail.clone());
        return Ok(());
    }
    if all {
        let answers = Term::list(answers).standalone();
        mail::send(mind, mail.from.clone(), TELL, answers, mail.number);
    } else if answers.is_empty() && question.key().is_some_and(|key| plans::has_plans(mind, Trigger::Test, key)) {
        let origin = Origin::Asked(Box::new((mail.from.clone(), mail.number, question.clone())));
        events::raise(mind, Trigger::Test, with_nested_source(question, sender), origin)?;
    } else {
        mail::answer_one(mind, mail.from.clone(), mail.number, question, answers.pop());
    }
    asked.map(drop)
}

fn take_reply(mind: &mut Mind, mail: &Mail) {
    let sender = Term::Atom(mail.from.clone());
    let signed = |plan: &Term| match plan.args() {
        [label, ..] if plan.op() == Some(Op::Plan) => with_label(plan, with_nested_source(label, &sender)),
        _ => plan.clone(),
    };
    let content = match mail.performative.as_str() {
        "untell" => Term::word("false"),
        "tellHow" if mail.content.is_list() => Term::list(mail.content.items().map(signed)),
        _ => with_nested_source(&mail.content, &sender),
    };
    let awaits = |id: &StackId| matches!(wait::waiting_for(mind, *id), Some(Until::Reply { number, .. }) if Some(*number) == mail.number);
    let Some(id) = mind.agent.stacks.iter().map(|stack| stack.id).find(awaits) else { return };
    let State::Waiting(wait) = &mut mind.agent.stacks[id].state else { return };
    let Until::Reply { place, gathered, .. } = &mut wait.until else { return };
    let place = place.clone();
    match gathered {
        None | Some((..=1, _)) if mail.performative == LEFT => {
            let message = format!("`{}` has left without answering", mail.from.as_str());
            wait::end_wait(mind, id, Err(Failure::because("receiver_not_found", Term::word("left"), message)));
        }
        None => mail::give_reply(mind, id, &place, &content),
        Some((asked, replies)) => {
            // Of several, the others' replies will do.
            if mail.performative == LEFT {
                *asked -= 1
            } else {
                replies.push(content)
            }
            if replies.len() >= *asked {
                let replies = Term::list(std::mem::take(replies));
                mail::give_reply(mind, id, &place, &replies);
            }
        }
    }
}
