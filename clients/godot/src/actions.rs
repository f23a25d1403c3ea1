//! Starts actions as calls of a character's methods, and keeps those that run.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use body_client::{ActionKind, AgentId, Outcome, Term};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::arguments::argument;
use crate::cast::Actor;
use crate::run::{Run, Signals};
use crate::stage::Stage;

#[derive(Default)]
pub struct Actions {
    runs: RefCell<BTreeMap<(AgentId, u64), Rc<Run>>>,
    /// Actions that start once their character is in the tree and not paused, each with its place in the manifest.
    put_off: RefCell<BTreeMap<(AgentId, u64), (Term, usize)>>,
    /// The length of the current tick.
    pub delta: Cell<f64>,
    pub signals: Rc<Signals>,
}

impl Actions {
    pub fn advance(&self, delta: f64) {
        self.delta.set(delta);
        let mut due = Vec::new();
        self.runs.borrow().values().for_each(|run| run.advance(delta, &mut due));
        for (run, place, has_come) in due {
            if has_come { run.resume(place) } else { run.report(Outcome::Failed("gone".into())) }
        }
    }

    pub fn forget(&self, run: &Run) {
        self.runs.borrow_mut().remove(&(run.actor.agent, run.id));
    }

    pub fn stop(&self, agent: AgentId, id: u64) {
        self.put_off.borrow_mut().remove(&(agent, id));
        let run = self.runs.borrow().get(&(agent, id)).cloned();
        run.inspect(|run| run.end("cancelled"));
    }

    pub fn stop_all_of(&self, agent: AgentId) {
        self.stop_lasting_of(agent);
        self.all_of(agent).iter().for_each(|run| run.end("cancelled"));
    }

    /// An atomic action is in the middle of its call, and ends as that returns.
    pub fn stop_lasting_of(&self, agent: AgentId) {
        self.put_off.borrow_mut().extract_if((agent, 0)..=(agent, u64::MAX), |_, _| true).for_each(drop);
        self.all_of(agent).iter().filter(|run| run.kind() != ActionKind::Atomic).for_each(|run| run.lose_body());
    }

    /// For a character that leaves the tree: those that wait on their acts end, and start again if it comes back.
    pub fn put_off_all_of(&self, agent: AgentId) {
        for run in self.all_of(agent).into_iter().filter(|run| run.is_waiting() && !run.is_over()) {
            self.put_off.borrow_mut().insert((agent, run.id), (run.action.clone(), run.index));
            run.end("cancelled");
        }
    }

    fn all_of(&self, agent: AgentId) -> Vec<Rc<Run>> {
        self.runs.borrow().range((agent, 0)..=(agent, u64::MAX)).map(|(_, run)| run.clone()).collect()
    }

    pub fn abandon_all(&self) {
        self.runs.take().into_values().for_each(|run| run.abandon());
    }
}

impl Stage {
    pub fn start_put_off(self: &Rc<Stage>) {
        // One of them may stop another.
        let waiting = Vec::from_iter(self.actions.put_off.borrow().keys().copied());
        for (agent, id) in waiting {
            let Some((action, index)) = self.actions.put_off.borrow_mut().remove(&(agent, id)) else { continue };
            self.start(agent, id, action, index);
        }
    }

    /// Performs the atomic actions that wait for a character that is paused.
    pub fn perform_put_off_of(self: &Rc<Stage>, agent: AgentId) {
        let Some(actor) = self.cast.borrow().actor(agent) else { return };
        let is_atomic = |_: &_, (_, index): &mut (Term, usize)| actor.kind.abilities[*index].kind == ActionKind::Atomic;
        let atomic =
            Vec::from_iter(self.actions.put_off.borrow_mut().extract_if((agent, 0)..=(agent, u64::MAX), is_atomic));
        for ((_, id), (action, index)) in atomic {
            self.perform(actor.clone(), id, action, index);
        }
    }

    pub fn start(self: &Rc<Stage>, agent: AgentId, id: u64, action: Term, index: usize) {
        let Some(actor) = self.cast.borrow().actor(agent) else { return };
        if actor.is_active() {
            self.perform(actor, id, action, index);
        } else {
            self.actions.put_off.borrow_mut().insert((agent, id), (action, index));
        }
    }

    fn perform(self: &Rc<Stage>, actor: Rc<Actor>, id: u64, action: Term, index: usize) {
        let run = Run::new(self, actor, id, action, index);
        self.actions.runs.borrow_mut().insert((run.actor.agent, id), run.clone());
        run.tell_mind(&run.signals.action_started, None);
        if !run.is_over()
            && let Err(reason) = run.watching(|| self.call(&run))
        {
            run.report(Outcome::Failed(reason.into()));
        }
    }

    fn call(&self, run: &Rc<Run>) -> Result<(), &'static str> {
        let ability = &run.actor.kind.abilities[run.index];
        let mut node = run.actor.part(ability.part).ok_or("gone")?;
        let place = node.clone();
        let misfit = |cause: String| {
            self.warn(&format!("`{}` cannot call {}() of {}: {cause}", run.action, ability.method, place.get_path()));
            "bad_argument"
        };
        let mut arguments = Vec::from_iter(ability.takes_act.then(|| run.act().to_variant()));
        for (term, parameter) in run.action.args().iter().zip(&ability.parameters) {
            let converted = argument(term, parameter, &mut self.names.borrow_mut());
            arguments.push(match (converted, term) {
                (Some(argument), _) => argument,
                (None, Term::Atom(_)) if parameter.sort == VariantType::OBJECT => return Err("gone"),
                (None, _) => {
                    return Err(misfit(format!(
                        "`{term}` does not fit the type of the parameter `{}`",
                        parameter.name
                    )));
                }
            });
        }
        let result = node.try_call(&ability.method, &arguments).map_err(|_| {
            let nodes = ability.parameters.iter().filter(|parameter| parameter.sort == VariantType::OBJECT);
            let wanted = Vec::from_iter(nodes.map(|parameter| format!("`{}: {}`", parameter.name, parameter.class)));
            misfit(format!("a node is not of the class that it wants: {}", wanted.join(", ")))
        })?;
        let waiting = (result.get_type() == VariantType::OBJECT).then(|| result.try_to::<Gd<Object>>().ok()).flatten();
        match waiting
            .filter(|object| object.has_signal(&run.signals.completed) && object.is_class("GDScriptFunctionState"))
        {
            Some(_) if run.is_over() => {}
            Some(mut state) => {
                let on_return = Callable::from_object_method(&run.act(), &run.signals.on_return);
                state.connect_flags(&run.signals.completed, &on_return, ConnectFlags::ONE_SHOT);
            }
            None => run.returned(&result),
        }
        Ok(())
    }
}
