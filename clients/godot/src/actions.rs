//! Runs actions as calls of a character's methods, and wakes those that wait.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use body_client::{AgentId, Outcome, Term};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::act::MindAct;
use crate::body::{Ability, Parameter};
use crate::cast::Actor;
use crate::mind::Mind;
use crate::stage::Stage;
use crate::term::MindTerm;
use crate::values::{self, whole_number};

/// Sums of a step such as 1/60 fall a little short of the round numbers that actions wait for.
const ROUNDING: f64 = 1e-7;

/// Made once, as each is a lookup under a lock.
pub struct Signals {
    pub resumed: StringName,
    ended: StringName,
    completed: StringName,
    on_return: StringName,
    action_started: StringName,
    action_ended: StringName,
}

impl Default for Signals {
    fn default() -> Signals {
        let [resumed, ended, completed, on_return, action_started, action_ended] =
            ["resumed", "ended", "completed", "_return", "action_started", "action_ended"].map(StringName::from);
        Signals { resumed, ended, completed, on_return, action_started, action_ended }
    }
}

#[derive(Default)]
pub struct Actions {
    runs: RefCell<BTreeMap<(AgentId, u64), Rc<Run>>>,
    /// The length of the current tick.
    pub delta: Cell<f64>,
    signals: Rc<Signals>,
}

pub struct Run {
    stage: Weak<Stage>,
    actor: Rc<Actor>,
    id: u64,
    pub action: Term,
    is_open: bool,
    pub signals: Rc<Signals>,
    /// It has one if its method takes it or waits, and until it is over.
    act: RefCell<Option<Gd<MindAct>>>,
    is_over: Cell<bool>,
    /// The world time that it still waits for.
    left: Cell<Option<f64>>,
}

impl Actions {
    pub fn advance(&self, delta: f64) {
        self.delta.set(delta);
        let is_due = |run: &&Rc<Run>| {
            let left = run.left.get().filter(|_| run.actor.is_active()).map(|left| left - delta);
            left.inspect(|left| run.left.set(Some(*left))).is_some_and(|left| left <= ROUNDING)
        };
        let due = Vec::from_iter(self.runs.borrow().values().filter(is_due).cloned());
        due.iter().for_each(|run| run.resume());
    }

    pub fn get(&self, agent: AgentId, id: u64) -> Option<Rc<Run>> {
        self.runs.borrow().get(&(agent, id)).cloned()
    }

    pub fn stop_all_of(&self, agent: AgentId) {
        let runs = Vec::from_iter(self.runs.borrow().range((agent, 0)..=(agent, u64::MAX)).map(|(_, run)| run.clone()));
        runs.iter().for_each(|run| run.end("cancelled"));
    }

    /// No script hears of it.
    pub fn abandon_all(&self) {
        for run in self.runs.take().into_values() {
            run.is_over.set(true);
            run.act.take().inspect(|act| run.let_go(act));
        }
    }
}

impl Stage {
    pub fn start(self: &Rc<Stage>, agent: AgentId, id: u64, action: Term, index: usize) {
        let Some(actor) = self.cast.borrow().actor(agent) else { return };
        let (kind, signals) = (actor.kind.clone(), self.actions.signals.clone());
        let (ability, (act, is_over, left)) = (&kind.abilities[index], Default::default());
        let run = Rc::new(Run {
            stage: Rc::downgrade(self),
            actor,
            id,
            action,
            is_open: ability.is_open,
            signals,
            act,
            is_over,
            left,
        });
        self.actions.runs.borrow_mut().insert((agent, id), run.clone());
        run.tell_mind(&run.signals.action_started, None);
        if !run.is_over()
            && let Err(reason) = self.call(&run, ability)
        {
            run.report(Outcome::Failed(reason.into()));
        }
    }

    fn call(&self, run: &Rc<Run>, ability: &Ability) -> Result<(), &'static str> {
        let mut node = run.actor.part(ability.part).ok_or("gone")?;
        let misfit = |cause: String| {
            self.warn(&format!("`{}` cannot call {}(): {cause}", run.action, ability.method));
            "bad_argument"
        };
        let mut arguments = Vec::from_iter(ability.takes_act.then(|| run.act().to_variant()));
        for (term, parameter) in run.action.args().iter().zip(&ability.parameters) {
            arguments.push(match (self.argument(term, parameter, &node), term) {
                (Some(argument), _) => argument,
                (None, Term::Atom(_)) if parameter.sort == VariantType::OBJECT => return Err("gone"),
                (None, _) => return Err(misfit(format!("`{term}` does not fit the type of its parameter"))),
            });
        }
        let result = node
            .try_call(&ability.method, &arguments)
            .map_err(|_| misfit("an argument is not of the class or the type that its parameter has".into()))?;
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

    fn argument(&self, term: &Term, parameter: &Parameter, actor: &Gd<Node>) -> Option<Variant> {
        let numbers = || match term {
            Term::List(items) => {
                items.iter().map(|item| item.as_number().map(real::from_f64)).collect::<Option<Vec<_>>>()
            }
            _ => None,
        };
        Some(match (parameter.sort, term) {
            (VariantType::OBJECT, _) if parameter.class == "MindTerm" => MindTerm::wrap(term.clone()).to_variant(),
            (VariantType::OBJECT, _) => self.names.borrow_mut().find(term.as_atom()?, actor)?.to_variant(),
            (VariantType::STRING | VariantType::STRING_NAME, Term::Atom(text) | Term::String(text)) => {
                text.to_variant()
            }
            (VariantType::STRING | VariantType::STRING_NAME, _) => term.to_string().to_variant(),
            (VariantType::BOOL, _) => term.as_atom()?.parse::<bool>().ok()?.to_variant(),
            (VariantType::INT, _) => whole_number(term.as_number()?)?.to_variant(),
            (VariantType::FLOAT, _) => term.as_number()?.to_variant(),
            (VariantType::VECTOR2, _) => Vector2::from_array(numbers()?.try_into().ok()?).to_variant(),
            (VariantType::VECTOR3, _) => Vector3::from_array(numbers()?.try_into().ok()?).to_variant(),
            _ => values::with_nodes(term, &|name| self.names.borrow().node_named(name)),
        })
    }
}

impl Run {
    pub fn stage(&self) -> Option<Rc<Stage>> {
        self.stage.upgrade()
    }

    pub fn mind(&self) -> Option<Gd<Mind>> {
        self.actor.mind.is_instance_valid().then(|| self.actor.mind.clone())
    }

    pub fn is_over(&self) -> bool {
        self.is_over.get()
    }

    pub fn wake_after(&self, seconds: f64) {
        self.left.set(Some(seconds.max(0.0)));
    }

    pub fn resume(&self) {
        self.left.set(None);
        let act = self.act.borrow().clone();
        if let Some(mut act) = act {
            act.emit_signal(&self.signals.resumed, &[true.to_variant()]);
        }
    }

    pub fn returned(&self, result: &Variant) {
        if result.get_type() == VariantType::BOOL && !result.booleanize() {
            self.report(Outcome::Failed("failed".into()));
        } else if !self.is_open {
            self.report(Outcome::Succeeded);
        }
    }

    pub fn report(&self, outcome: Outcome) {
        let Some(stage) = self.stage().filter(|_| !self.is_over()) else { return };
        let word = match outcome {
            Outcome::Succeeded => "succeeded",
            Outcome::Failed(_) => "failed",
            Outcome::Cancelled => "cancelled",
        };
        stage.with(|world| world.report(self.actor.agent, self.id, outcome));
        self.end(word);
    }

    pub fn end(&self, outcome: &str) {
        if self.is_over.replace(true) {
            return;
        }
        self.stage().map(|stage| stage.actions.runs.borrow_mut().remove(&(self.actor.agent, self.id)));
        if let Some(mut act) = self.act.take() {
            // Godot leaks the locals of a coroutine that is dropped, so each gets to run to its end.
            for (signal, value) in
                [(&self.signals.ended, outcome.to_variant()), (&self.signals.resumed, false.to_variant())]
            {
                if self.actor.mind.is_instance_valid() {
                    act.emit_signal(signal, &[value]);
                }
            }
            self.let_go(&act);
        }
        self.tell_mind(&self.signals.action_ended, Some(outcome));
    }

    /// A handler that has captured the act would keep it for ever.
    fn let_go(&self, act: &Gd<MindAct>) {
        if act.has_connections(&self.signals.ended) {
            let ended = Signal::from_object_signal(act, &self.signals.ended);
            ended.connections().iter_shared().for_each(|it| ended.disconnect(&it.get_or_nil("callable").to()));
        }
    }

    fn act(self: &Rc<Run>) -> Gd<MindAct> {
        self.act.borrow_mut().get_or_insert_with(|| MindAct::of(self.clone())).clone()
    }

    fn tell_mind(&self, signal: &StringName, outcome: Option<&str>) {
        if let Some(mut mind) = self.mind().filter(|mind| mind.has_connections(signal)) {
            let action = MindTerm::wrap(self.action.clone()).to_variant();
            mind.emit_signal(
                signal,
                &Vec::from_iter([action].into_iter().chain(outcome.map(|word| word.to_variant()))),
            );
        }
    }
}
