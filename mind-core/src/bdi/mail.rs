//! Messages between agents. What is sent in one frame is read in the next.

use mind_lang::Term;
use mind_lang::ir::{Key, Name, Op, Trigger};
use serde::{Deserialize, Serialize};

use super::{Event, Origin, Outcome, StackId, State, Until};
use crate::beliefs::{SELF, is_bare_fact, signature, source};
use crate::builtins::{with_nested_source as from, without_sources};
use crate::fault::{Blame, Failure, Fallible, duration, wrong};
use crate::memory::{ENTRY, weight};
use crate::mind::{Effect, Mind};
use crate::query::simple;

/// It stands in a snapshot's stable layer as it is.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mail {
    pub from: Name,
    pub to: Name,
    pub performative: Name,
    /// Standalone.
    pub content: Term,
    /// The number of the ask that waits, or of the ask that this answers.
    pub number: Option<u64>,
    /// The sender wants to hear how the goal ends.
    pub wants_outcome: bool,
    /// The sender's [`signature`], if that was at hand, and else `[]`.
    #[serde(skip)]
    pub signature: Term,
    /// Where the receiver was kept when it was sent, if it was an agent of this world.
    #[serde(skip)]
    pub place: Option<u32>,
}

const ACHIEVE: Name = Name::short("achieve");
const TELL: Name = Name::short("tell");
const UNTELL: Name = Name::short("untell");
/// In place of the reply of one who has left.
const LEFT: Name = Name::short("$left");
/// Of the asks that its own plans have yet to answer, an agent keeps this many in mind.
const MAX_ASKERS: usize = 1_000;
/// The goal that a program can have plans for, to deal with its mail itself.
pub(crate) const RECEIVED: Key = Name::short_key("kqml_received", 4);

impl Mail {
    /// One that nobody waits for an answer to.
    pub fn new(from: Name, to: Name, performative: Name, content: Term) -> Mail {
        Mail { from, to, performative, content, number: None, wants_outcome: false, signature: Term::Nil, place: None }
    }

    /// What its sender is told if its receiver leaves without having read it.
    pub fn bounce(&self) -> Vec<Mail> {
        let back = |performative, content| Mail::new(self.to.clone(), self.from.clone(), performative, content);
        if self.number.is_some() && !self.is_reply() {
            return vec![Mail { number: self.number, ..back(LEFT, Term::Nil) }];
        }
        let goals = self.content.items().chain((!self.content.is_list()).then_some(&self.content));
        let goals = goals.filter(|goal| self.performative == ACHIEVE && self.wants_outcome && goal.is_literal());
        let ended = |goal: &Term| Term::structure("goal_ended", [goal.annotated(Term::Nil), Outcome::Dropped.term()]);
        goals.map(|goal| back(Name::short("signal"), ended(goal).standalone())).collect()
    }

    fn is_reply(&self) -> bool {
        self.number.is_some() && !self.performative.as_bytes().starts_with(b"ask")
    }
}

/// The number in a message id such as `ask12`, which `kqml_received` gives to a question whose asker waits.
fn ask_number(id: &Term) -> Option<u64> {
    id.as_text()?.strip_prefix("ask")?.parse().ok()
}

impl Mind<'_> {
    pub fn send(&mut self, to: Name, performative: Name, content: Term, number: Option<u64>) {
        self.send_to(self.shared.names.get(&to).copied(), to, performative, content, number);
    }

    #[inline(always)]
    fn send_to(&mut self, place: Option<u32>, to: Name, performative: Name, content: Term, number: Option<u64>) {
        let (from, wants_outcome) = (self.agent.name.clone(), self.loaded.heeds_outcomes);
        if self.agent.signature.is_nil() {
            self.agent.signature = signature(Term::Atom(from.clone()));
        }
        let signature = self.agent.signature.clone();
        self.emit(Effect::Mail(Mail { from, to, performative, content, number, wants_outcome, signature, place }));
    }

    /// The usual `.send`: three simple arguments, for one agent of this world. `None` if it is another.
    #[inline]
    pub fn send_simply(&mut self, id: StackId, args: &[Term], base: u32) -> Option<Fallible> {
        let ([to, Term::Atom(performative), content], None) = (args, &self.out.store) else { return None };
        let vars = &self.agent.stacks[id].vars;
        let to = match simple::followed(to, base, vars) {
            Term::Atom(name) if *name != const { Name::short("self") } => name.clone(),
            Term::String(text) => Name::new(text),
            _ => return None,
        };
        let content = match content {
            Term::Struct(content) if content.shape().variables => {
                simple::resolve(vars, content, base, &mut self.out.spares.literals)?
            }
            _ => simple::argument(vars, content, base)?.term(),
        };
        let place = *self.shared.names.get(&to).filter(|_| content.is_ground())?;
        Some(self.afford_to_send(ENTRY).map(|()| {
            self.out.steps += 1;
            self.send_to(Some(place), to, performative.clone(), content, None);
        }))
    }

    /// `.send`
    pub fn send_step(&mut self, id: StackId, args: &[Term]) -> Fallible {
        let name = |term: &Term| match term {
            Term::Atom(name) if *name == const { Name::short("self") } => Ok(self.agent.name.clone()),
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
        let number = if place.is_some() { Some(self.agent.next_serial()) } else { args.get(3).and_then(ask_number) };
        let content = match self.out.store {
            Some(_) => self.query(id, |query| query.packed(&args[2]))?.standalone(),
            None => args[2].standalone(),
        };
        let outside = receivers.iter().filter(|receiver| !self.shared.names.contains_key(*receiver)).count();
        let written_out = if outside > 0 { outside as u64 * weight(&content) } else { 0 };
        self.out.steps += receivers.len() as u64;
        self.afford_to_send(receivers.len() as u64 * ENTRY + written_out)?;
        for (receiver, content) in receivers.iter().zip(std::iter::repeat_n(content, receivers.len())) {
            if self.shared.is_closed && !self.shared.names.contains_key(receiver) {
                let message = format!("no agent has the name `{}`", receiver.as_str());
                return Err(Failure::new(Blame::Mistake, "receiver_not_found", message));
            }
            if place.is_none() {
                self.forget_asker(receiver, number);
            }
            self.send(receiver.clone(), performative.clone(), content, number);
        }
        if let Some((place, number)) = place.zip(number) {
            let gathered = args[0].is_list().then(|| (receivers.len(), Vec::new()));
            self.block(id, Until::Reply { number, place: place.clone(), gathered }, timeout, None);
            if receivers.is_empty() {
                self.give_reply(id, place, &Term::Nil);
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn read_mail(&mut self, mut mail: Mail) {
        if self.out.watched {
            self.note_mail(&mail);
        }
        let is_plain_order = mail.performative == ACHIEVE && mail.number.is_none() && !mail.wants_outcome;
        let is_signed = !mail.signature.is_nil() && mail.from != self.agent.name;
        let result = if is_plain_order && is_signed && is_bare_fact(&mail.content) && !self.handles_own_mail() {
            mail.content.annotate(std::mem::take(&mut mail.signature));
            self.raise(Trigger::Achieve, std::mem::take(&mut mail.content), Origin::Nobody)
        } else {
            self.read_other_mail(&mail)
        };
        if let Err(fault) = result {
            self.report(format!("a `{}` from {} was not carried out: {}", mail.performative, mail.from, fault.message));
        }
    }

    #[inline(never)]
    fn read_other_mail(&mut self, mail: &Mail) -> Fallible {
        let sender = if mail.from == self.agent.name { SELF } else { Term::Atom(mail.from.clone()) };
        if mail.is_reply() {
            self.take_reply(mail);
            Ok(())
        } else if self.handles_own_mail() {
            if let Some(number) = mail.number {
                let askers = &mut *self.agent.more().askers;
                askers.drain(..askers.len().saturating_sub(MAX_ASKERS - 1));
                askers.push((mail.from.clone(), number));
            }
            let id =
                mail.number.map_or_else(|| format!("mid{}", self.agent.next_serial()), |number| format!("ask{number}"));
            let parts = [sender, Term::Atom(mail.performative.clone()), mail.content.clone(), Term::atom(&id)];
            self.raise(Trigger::Achieve, Term::structure("kqml_received", parts), Origin::Nobody)
        } else {
            self.obey(mail, &sender)
        }
    }

    /// A plan for any goal, such as `+!G`, does not count.
    fn handles_own_mail(&self) -> bool {
        (self.loaded.reads_its_mail || self.agent.own_plans().is_some())
            && (self.agent.plans(self.shared, Some((Trigger::Achieve, RECEIVED))).iter())
                .any(|plan| plan.open(self.shared).head.key().is_some())
    }

    /// Does what is usual for a `kqml_received` goal that none of the program's plans applies to.
    pub(super) fn obey_goal(&mut self, goal: &Term) -> Fallible {
        let [sender @ Term::Atom(from), Term::Atom(performative), content, id] = goal.args() else {
            return Err(wrong("kqml_received(Sender, Performative, Content, Id)", goal));
        };
        let to = self.agent.name.clone();
        let from = if *sender == SELF { to.clone() } else { from.clone() };
        let (performative, content, number) = (performative.clone(), content.standalone(), ask_number(id));
        self.forget_asker(&from, number);
        self.without_pausing(|mind| mind.obey(&Mail { number, ..Mail::new(from, to, performative, content) }, sender))
    }

    fn obey(&mut self, mail: &Mail, sender: &Term) -> Fallible {
        let performative = mail.performative.as_bytes();
        let each = || mail.content.items().chain((!mail.content.is_list()).then_some(&mail.content));
        let literals =
            || each().map(|content| crate::fault::literal(content).map(|content| from(content, sender).standalone()));
        match performative {
            b"achieve" => literals().try_for_each(|goal| self.take_order(mail, goal?)),
            b"tell" => each().try_for_each(|belief| {
                let signed = (!is_bare_fact(belief)).then(|| from(belief, sender));
                self.add_belief(signed.as_ref().unwrap_or(belief), sender, false)?
                    .map_or(Ok(()), |event| self.raise(Trigger::Added, event, Origin::Nobody))
            }),
            b"untell" => literals().try_for_each(|belief| {
                self.remove_matching(None, &belief?, sender)?
                    .map_or(Ok(()), |event| self.raise(Trigger::Removed, event, Origin::Nobody))
            }),
            b"signal" => literals().try_for_each(|event| {
                self.raise(Trigger::Added, event?.with_annotations([Term::word("signal")]), Origin::Nobody)
            }),
            b"unachieve" => {
                each().for_each(|goal| self.drop_goals(goal, true));
                Ok(())
            }
            b"tellHow" => self.add_plans(&without_sources(&mail.content), sender, false),
            b"untellHow" => self.remove_plans(&mail.content, sender),
            b"askOne" | b"askAll" => self.answer_question(mail, sender, performative == b"askAll"),
            b"askHow" => {
                let plans = self.ask(|query| query.plans(Some(&mail.content)));
                let found = plans.iter().flatten().map(|(_, plan)| without_sources(plan));
                self.send(mail.from.clone(), Name::short("tellHow"), Term::list(found), mail.number);
                plans.map(drop)
            }
            _ => {
                let known = "tell, untell, achieve, unachieve, signal, askOne, askAll, askHow, tellHow and untellHow, \
                    unless a plan for `+!kqml_received` adds one";
                Err(Failure::new(Blame::Mistake, "wrong_arguments", format!("the performatives are {known}")))
            }
        }
    }

    fn take_order(&mut self, mail: &Mail, goal: Term) -> Fallible {
        let order = || Origin::Ordered(Box::new((mail.from.clone(), goal.annotated(Term::Nil))));
        let origin = if mail.wants_outcome { order() } else { Origin::Nobody };
        self.raise(Trigger::Achieve, goal, origin)
    }

    fn answer_question(&mut self, mail: &Mail, sender: &Term, all: bool) -> Fallible {
        let question = &mail.content;
        let mut found = (Vec::new(), 0);
        let asked = self.try_query(super::Work::Mail, |query| {
            let notes = Term::Var(query.allocate(question.variable_count() as usize + 1) + question.variable_count());
            let wanted = Term::list_with_tail(question.annotations().items().cloned().collect(), notes);
            let question = question.annotated(wanted);
            query.search((&question, 0), &Term::word("$answers"), &mut found, &mut |query, (answers, _)| {
                let answer = query.resolve(&question, 0).and_then(|answer| query.packed(&answer))?;
                let notes = answer.annotations().items().filter(|note| **note != source(SELF));
                answers.push(answer.annotated(Term::list(notes.cloned())));
                Ok(!all)
            })
        });
        let (mut answers, _) = found;
        if self.has_paused() {
            self.agent.mail.push_front(mail.clone());
            return Ok(());
        }
        if all {
            let answers = Term::list(answers).standalone();
            self.send(mail.from.clone(), TELL, answers, mail.number);
        } else if answers.is_empty() && question.key().is_some_and(|key| self.has_plans(Trigger::Test, key)) {
            let origin = Origin::Asked(Box::new((mail.from.clone(), mail.number, question.clone())));
            self.raise(Trigger::Test, from(question, sender), origin)?;
        } else {
            self.answer_one(mail.from.clone(), mail.number, question, answers.pop());
        }
        asked.map(drop)
    }

    pub(super) fn answer_one(&mut self, asker: Name, number: Option<u64>, question: &Term, answer: Option<Term>) {
        let (performative, content) = answer.map_or_else(|| (UNTELL, question.clone()), |answer| (TELL, answer));
        self.send(asker, performative, content.standalone(), number);
    }

    fn forget_asker(&mut self, name: &Name, number: Option<u64>) {
        if let Some((askers, number)) = self.agent.more.as_mut().and_then(|more| more.askers.used()).zip(number) {
            askers.retain(|(asker, asked)| (asker, *asked) != (name, number));
        }
    }

    /// The agent leaves. Whoever waits for an answer or an outcome from it is told.
    pub fn bounce_mail(&mut self) {
        for mail in std::mem::take(&mut self.agent.mail).iter().flat_map(Mail::bounce) {
            self.send(mail.to, mail.performative, mail.content, mail.number);
        }
        let mut askers = self.agent.more.as_mut().map(|more| std::mem::take(&mut *more.askers)).unwrap_or_default();
        let pending = self.agent.events.iter_mut().filter_map(Event::origin);
        for origin in self.agent.stacks.iter_mut().map(|stack| &mut stack.intention.origin).chain(pending) {
            if let Origin::Asked(question) = origin
                && let (asker, Some(number), _) = &**question
            {
                askers.push((asker.clone(), *number));
                *origin = Origin::Nobody;
            }
        }
        for (asker, number) in askers {
            self.send(asker, LEFT, Term::Nil, Some(number));
        }
    }

    fn take_reply(&mut self, mail: &Mail) {
        let sender = Term::Atom(mail.from.clone());
        let signed = |plan: &Term| match plan.args() {
            [label, ..] if plan.op() == Some(Op::Plan) => super::with_label(plan, from(label, &sender)),
            _ => plan.clone(),
        };
        let content = match mail.performative.as_str() {
            "untell" => Term::word("false"),
            "tellHow" if mail.content.is_list() => Term::list(mail.content.items().map(signed)),
            _ => from(&mail.content, &sender),
        };
        let awaits = |id: &StackId| matches!(self.waiting_for(*id), Some(Until::Reply { number, .. }) if Some(*number) == mail.number);
        let Some(id) = self.agent.stacks.iter().map(|stack| stack.id).find(awaits) else { return };
        let State::Waiting(wait) = &mut self.agent.stacks[id].state else { return };
        let Until::Reply { place, gathered, .. } = &mut wait.until else { return };
        let place = place.clone();
        match gathered {
            None | Some((..=1, _)) if mail.performative == LEFT => {
                let message = format!("`{}` has left without answering", mail.from.as_str());
                self.end_wait(id, Err(Failure::because("receiver_not_found", Term::word("left"), message)));
            }
            None => self.give_reply(id, &place, &content),
            Some((asked, replies)) => {
                // Of several, the others' replies will do.
                if mail.performative == LEFT {
                    *asked -= 1
                } else {
                    replies.push(content)
                }
                if replies.len() >= *asked {
                    let replies = Term::list(std::mem::take(replies));
                    self.give_reply(id, &place, &replies);
                }
            }
        }
    }

    pub(super) fn give_reply(&mut self, id: StackId, place: &Term, reply: &Term) {
        let misfit = || {
            Failure::new(
                Blame::Plan,
                "ask_failed",
                format!("the reply {} does not fit the fourth argument", reply.brief()),
            )
        };
        let result = self.query(id, |query| query.accept(place, &reply.standalone()));
        self.end_wait(id, result.and_then(|fits| if fits { Ok(()) } else { Err(misfit()) }));
    }
}
