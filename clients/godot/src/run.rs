//! One run of an action: what its code waits for, and how it ends.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use body_client::{ActionKind, Outcome, Term};
use godot::prelude::*;

use crate::act::MindAct;
use crate::cast::Actor;
use crate::mind::Mind;
use crate::stage::Stage;
use crate::term::MindTerm;

/// Sums of a step such as 1/60 fall a little short of the round numbers that actions wait for.
const ROUNDING: f64 = 1e-7;

/// Made once, as each is a lookup under a lock.
pub struct Signals {
    resumed: StringName,
    ended: StringName,
    pub completed: StringName,
    pub on_return: StringName,
    pub action_started: StringName,
    action_ended: StringName,
}

impl Default for Signals {
    fn default() -> Signals {
        let [resumed, ended, completed, on_return, action_started, action_ended] =
            ["resumed", "ended", "completed", "_return", "action_started", "action_ended"].map(StringName::from);
        Signals { resumed, ended, completed, on_return, action_started, action_ended }
    }
}

#[derive(Clone, Copy)]
pub enum Wait {
    /// The world time that is left.
    Time(f64),
    /// A signal of this object.
    Signal(Option<InstanceId>),
}

/// One of the act's signals, and the wait that it ends.
struct Slot {
    name: StringName,
    signal: Signal,
    wait: Option<Wait>,
}

pub struct Run {
    stage: Weak<Stage>,
    pub actor: Rc<Actor>,
    pub id: u64,
    pub action: Term,
    /// Its place in the manifest.
    pub index: usize,
    pub signals: Rc<Signals>,
    /// It has one if its method takes it or waits, and until it is over.
    act: RefCell<Option<Gd<MindAct>>>,
    is_over: Cell<bool>,
    /// Its own code has taken its body, and may yet end in the same call.
    has_taken_body: Cell<bool>,
    /// The act has a signal for each coroutine that waits on it at once.
    waits: RefCell<Vec<Slot>>,
    /// While the world runs its code: how many errors scripts had had before.
    errors_before: Cell<Option<i64>>,
}

impl Run {
    pub fn new(stage: &Rc<Stage>, actor: Rc<Actor>, id: u64, action: Term, index: usize) -> Rc<Run> {
        let (stage, signals) = (Rc::downgrade(stage), stage.actions.signals.clone());
        let (act, is_over, has_taken_body, waits, errors_before) = Default::default();
        Rc::new(Run { stage, actor, id, action, index, signals, act, is_over, has_taken_body, waits, errors_before })
    }

    pub fn stage(&self) -> Option<Rc<Stage>> {
        self.stage.upgrade()
    }

    pub fn mind(&self) -> Option<Gd<Mind>> {
        self.actor.mind.is_instance_valid().then(|| self.actor.mind.clone())
    }

    pub fn kind(&self) -> ActionKind {
        self.actor.kind.abilities[self.index].kind
    }

    pub fn is_over(&self) -> bool {
        self.is_over.get()
    }

    pub fn is_waiting(&self) -> bool {
        self.waits.borrow().iter().any(|slot| slot.wait.is_some())
    }

    /// Gives the place of the wait, and the act's signal that ends it.
    pub fn wait(&self, act: impl FnOnce() -> Gd<MindAct>, wait: Wait) -> (usize, Signal) {
        let mut waits = self.waits.borrow_mut();
        let place = waits.iter().position(|slot| slot.wait.is_none()).unwrap_or(waits.len());
        if place == waits.len() {
            let mut act = act();
            let signal =
                if place == 0 { self.signals.resumed.clone() } else { StringName::from(&format!("resumed_{place}")) };
            if place > 0 {
                act.add_user_signal(&GString::from(&signal));
            }
            waits.push(Slot { signal: Signal::from_object_signal(&act, &signal), name: signal, wait: None });
        }
        waits[place].wait = Some(wait);
        (place, waits[place].signal.clone())
    }

    /// Lets time pass, and notes the places of the waits that are over: with `false`, those for a signal that cannot come.
    pub fn advance(self: &Rc<Run>, delta: f64, due: &mut Vec<(Rc<Run>, usize, bool)>) {
        if !self.is_waiting() || !self.actor.is_active() {
            return;
        }
        for (place, Slot { wait, .. }) in self.waits.borrow_mut().iter_mut().enumerate() {
            match wait {
                Some(Wait::Time(left)) if *left - delta <= ROUNDING => due.push((self.clone(), place, true)),
                Some(Wait::Time(left)) => *left -= delta,
                Some(Wait::Signal(emitter)) if !can_emit(*emitter) => due.push((self.clone(), place, false)),
                _ => {}
            }
        }
    }

    pub fn resume(&self, place: usize) {
        let signal =
            self.waits.borrow_mut().get_mut(place).and_then(|slot| slot.wait.take().map(|_| slot.name.clone()));
        let act = self.act.borrow().clone();
        if let Some((mut act, signal)) = act.zip(signal) {
            self.watching(|| act.emit_signal(&signal, &[true.to_variant()]));
        }
    }

    /// Runs its code, so that an error in that fails it.
    pub fn watching<T>(&self, code: impl FnOnce() -> T) -> T {
        let outer = self.errors_before.replace(self.stage().map(|stage| stage.script_errors()));
        let result = code();
        self.errors_before.set(outer);
        self.has_taken_body.set(false);
        result
    }

    /// For a possession or a park.
    pub fn lose_body(&self) {
        self.end("cancelled");
        self.has_taken_body.set(self.errors_before.get().is_some());
    }

    fn may_report(&self) -> bool {
        !self.is_over() || self.has_taken_body.get()
    }

    pub fn returned(&self, result: &Variant) {
        let Some(stage) = self.stage().filter(|_| self.may_report()) else { return };
        let is_unheard = |Slot { name, wait, .. }: &Slot| {
            wait.is_some() && self.act.borrow().as_ref().is_some_and(|act| !act.has_connections(name))
        };
        if !self.is_over() && self.waits.borrow().iter().any(is_unheard) {
            stage.warn(&format!("`{}` calls act.tick(), wait() or until() without `await`", self.action));
        }
        if self.errors_before.get().is_some_and(|before| before < stage.script_errors()) {
            self.report(Outcome::Failed("error".into()));
        } else if result.get_type() == VariantType::BOOL && !result.booleanize() {
            self.report(Outcome::Failed("failed".into()));
        } else if self.kind() != ActionKind::Open {
            self.report(Outcome::Succeeded);
        }
    }

    pub fn report(&self, outcome: Outcome) {
        let Some(stage) = self.stage().filter(|_| self.may_report()) else { return };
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
        self.stage().inspect(|stage| stage.actions.forget(self));
        if let Some(mut act) = self.act.take() {
            // Godot leaks the locals of a coroutine that is dropped, so each gets to run to its end.
            let waiting =
                Vec::from_iter(self.waits.borrow().iter().filter(|it| it.wait.is_some()).map(|it| it.name.clone()));
            let waits = waiting.iter().map(|signal| (signal, false.to_variant()));
            for (signal, value) in [(&self.signals.ended, outcome.to_variant())].into_iter().chain(waits) {
                if self.actor.mind.is_instance_valid() {
                    act.emit_signal(signal, &[value]);
                }
            }
            self.let_go(&act);
        }
        self.tell_mind(&self.signals.action_ended, Some(outcome));
    }

    /// No script hears of it.
    pub fn abandon(&self) {
        self.is_over.set(true);
        self.act.take().inspect(|act| self.let_go(act));
    }

    /// A handler that has captured the act would keep it for ever.
    fn let_go(&self, act: &Gd<MindAct>) {
        if act.has_connections(&self.signals.ended) {
            let ended = Signal::from_object_signal(act, &self.signals.ended);
            ended.connections().iter_shared().for_each(|it| ended.disconnect(&it.get_or_nil("callable").to()));
        }
    }

    pub fn act(self: &Rc<Run>) -> Gd<MindAct> {
        self.act.borrow_mut().get_or_insert_with(|| MindAct::of(self.clone())).clone()
    }

    pub fn tell_mind(&self, signal: &StringName, outcome: Option<&str>) {
        if let Some(mut mind) = self.mind().filter(|mind| mind.has_connections(signal)) {
            let action = MindTerm::wrap(self.action.clone()).to_variant();
            mind.emit_signal(
                signal,
                &Vec::from_iter([action].into_iter().chain(outcome.map(|word| word.to_variant()))),
            );
        }
    }
}

/// A tween that was killed never finishes.
fn can_emit(emitter: Option<InstanceId>) -> bool {
    let emitter = emitter.and_then(|id| Gd::<Object>::try_from_instance_id(id).ok());
    emitter.is_some_and(|mut emitter| !emitter.is_class("Tween") || emitter.call("is_valid", &[]).booleanize())
}
