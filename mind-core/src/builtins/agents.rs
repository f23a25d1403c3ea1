//! Internal actions that reach other agents, or that only the world can carry out.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Name};
use serde::{Deserialize, Serialize};

use super::{misplaced, mistake};
use crate::bdi::{StackId, Until};
use crate::fault::{Fallible, duration, list, number, wrong};
use crate::mind::{Effect, Mind, Shared};
use crate::query::{Answers, POLLED, Query};

/// What an agent asks of the world. It is done between frames, as a thinking agent changes nothing but itself.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Errand {
    /// With the name of its file.
    Create(Name, Option<String>),
    Clone(Name),
    /// After a delay.
    Kill(Name, u64),
    /// A file, into a namespace.
    Include(String, String),
    /// A service, and whether the agent now provides it.
    Provide(Name, bool),
    Subscribe(Name),
}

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

impl<'q> Query<'q> {
    pub(super) fn about_agents(&mut self, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
        let (shared, place) = (self.shared, &args[args.len() - 1]);
        let names = match builtin {
            Builtin::MyName => return self.answer(place, &Term::Atom(self.agent.name.clone())),
            Builtin::AllNames => Term::list(shared.sorted_names()),
            Builtin::DfSearch => Term::list(shared.directory.providers(&name(&args[0])?).cloned().map(Term::Atom)),
            _ => return Err(misplaced(builtin)),
        };
        self.read(POLLED);
        self.out.unrepeatable = true;
        self.spend(names.shape().size as usize)?;
        self.answer(place, &names)
    }
}

impl Mind<'_> {
    pub(super) fn deal_with_agents(&mut self, id: StackId, builtin: Builtin, args: &[Term]) -> Fallible {
        let errand = match (builtin, args) {
            (Builtin::Send, _) => return self.send_step(id, args),
            (Builtin::Broadcast, [performative, content]) => {
                let own = Term::Atom(self.agent.name.clone());
                let others = Term::list(self.shared.sorted_names().filter(|name| *name != own));
                return self.send_step(id, &[others, performative.clone(), content.clone()]);
            }
            (Builtin::StopMas, _) => return self.stop_run(id, args),
            (Builtin::CreateAgent, _) => return self.create_agent(id, args),
            (Builtin::Clone, _) if self.agent.body.is_some() => {
                return Err(mistake("an agent with a body cannot be cloned, as only the game makes bodies"));
            }
            (Builtin::Clone, [copy]) => Errand::Clone(name(copy)?),
            (Builtin::KillAgent, [who, delay @ ..]) => Errand::Kill(name(who)?, delay.first().map_or(Ok(0), duration)?),
            (Builtin::DfSubscribe, [service, ..]) => Errand::Subscribe(name(service)?),
            (_, [service, ..]) => Errand::Provide(name(service)?, builtin == Builtin::DfRegister),
            _ => return Err(misplaced(builtin)),
        };
        self.send_on_errand(id, errand, None);
        Ok(())
    }

    fn create_agent(&mut self, id: StackId, args: &[Term]) -> Fallible {
        let file = match args.get(1) {
            Some(Term::String(file)) => Some(file.to_string()),
            Some(other) => return Err(wrong("a file's name in quotes", other)),
            None => None,
        };
        if let Some(option) = args.get(2).map(list).transpose()?.and_then(|options| options.items().next()) {
            return Err(mistake(format!("the option {} names a Java class, which cannot be loaded", option.brief())));
        }
        let Term::Var(slot) = args[0] else {
            self.send_on_errand(id, Errand::Create(name(&args[0])?, file), None);
            return Ok(());
        };
        // As in Jason, it is named after the variable.
        let written = self.agent.stacks[id].frames.last().and_then(|frame| {
            frame.plan.open(self.shared).variables.get(slot.checked_sub(frame.base)? as usize).cloned()
        });
        let written = written.filter(|name| !name.starts_with('_')).unwrap_or_else(|| "agent".to_owned());
        let (first, rest) = written.split_at(written.ceil_char_boundary(1));
        self.send_on_errand(id, Errand::Create(Name::new(&(first.to_lowercase() + rest)), file), Some(args[0].clone()));
        Ok(())
    }

    fn stop_run(&mut self, id: StackId, args: &[Term]) -> Fallible {
        let delay = args.first().map_or(Ok(0), duration)?;
        let code = args.get(1).filter(|code| !code.is("false", 0)).map_or(Ok(0.0), number)?;
        self.emit(Effect::Stop(delay, code as i32));
        if delay == 0 && self.agent.body.is_none() {
            self.block(id, Until::Never, None, None);
            self.pause();
        }
        Ok(())
    }

    /// Has a stack wait for the world. `place` gets what the errand gives back.
    pub(super) fn send_on_errand(&mut self, id: StackId, errand: Errand, place: Option<Term>) {
        let number = self.agent.next_serial();
        self.emit(Effect::Errand(id, number, errand));
        self.block(id, Until::Errand(number, place), None, None);
        if self.agent.body.is_none() {
            // In Jason this is one step like any other, so the other intentions must not run ahead.
            self.pause();
        }
    }

    /// Thinks no more in this frame.
    fn pause(&mut self) {
        self.out.has_yielded = true;
        self.out.steps = self.out.steps.max(self.limits().steps);
    }

    pub fn errand_done(&mut self, id: StackId, done: u64, result: Fallible<Term>) {
        let Some(Until::Errand(number, place)) = self.waiting_for(id).cloned() else { return };
        if number == done {
            let accept = |value| place.map_or(Ok(true), |place| self.query(id, |query| query.accept(&place, &value)));
            let result = result.and_then(accept).map(drop);
            self.end_wait(id, result);
        }
    }
}
