//! What a `MindWorld` and its minds share: the client, once it is open, and all that belongs to it.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use body_client::{GoalId, Notice, Term, World};
use godot::prelude::*;

use crate::actions::Actions;
use crate::cast::Cast;
use crate::goal::MindGoal;
use crate::names::Names;
use crate::script_errors::ScriptErrors;
use crate::values::{self, reported};
use crate::world::MindWorld;

/// How often programs that had mistakes at the start are compiled again, where they can be reloaded.
const RETRY_EVERY: Duration = Duration::from_millis(300);
/// How long a game that ends waits for a server to store its minds.
const FAREWELL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Stage {
    /// The `MindWorld`.
    pub node: OnceCell<InstanceId>,
    world: RefCell<Option<World>>,
    /// Why it could not be opened, and when it may be tried again.
    failure: RefCell<Option<(String, Option<Instant>)>>,
    pub names: RefCell<Names>,
    pub cast: RefCell<Cast>,
    pub actions: Actions,
    pub goals: RefCell<BTreeMap<GoalId, Gd<MindGoal>>>,
    /// A tick, a save or a load is under way.
    pub is_busy: Cell<bool>,
    /// What the game hears once that is over.
    pub news: RefCell<VecDeque<Notice>>,
    /// Scripts are being asked what they perceive.
    pub is_sensing: Cell<bool>,
    /// A park or an ask has had no answer, so the next do not wait for a server that is away.
    pub has_waited_in_vain: Cell<bool>,
    pub is_closed: Cell<bool>,
    pub inspector: OnceCell<String>,
    errors: RefCell<Option<ScriptErrors>>,
}

impl Stage {
    pub fn node(&self) -> Option<Gd<MindWorld>> {
        Gd::try_from_instance_id(*self.node.get()?).ok()
    }

    /// Works on the client, which it opens if need be. `work` must run no script.
    pub fn with<T>(&self, work: impl FnOnce(&mut World) -> T) -> Option<T> {
        if self.world.borrow().is_none() {
            self.open();
        }
        self.world.borrow_mut().as_mut().map(work)
    }

    /// As [`with`](Stage::with), for a question that is no reason to open it.
    pub fn ask<T>(&self, question: impl FnOnce(&World) -> T) -> Option<T> {
        self.world.borrow().as_ref().map(question)
    }

    #[cold]
    fn open(&self) {
        let is_due =
            self.failure.borrow().as_ref().is_none_or(|(_, retry)| retry.is_some_and(|at| at <= Instant::now()));
        let Some(node) = self.node().filter(|_| is_due && !self.is_closed.get()) else { return };
        let (opened, reloads) = (node.bind().open(), node.bind().reloads());
        match opened {
            Ok(world) => _ = (self.world.replace(Some(world)), self.errors.replace(Some(ScriptErrors::listen()))),
            Err(cause) => {
                let told = self.failure.replace(Some((cause.clone(), reloads.then(|| Instant::now() + RETRY_EVERY))));
                if told.is_none_or(|(earlier, _)| earlier != cause) {
                    self.fail(&cause);
                }
            }
        }
    }

    pub fn script_errors(&self) -> i64 {
        self.errors.borrow().as_ref().map_or(0, ScriptErrors::count)
    }

    /// Only characters that stay in the tree hear of it.
    pub fn close(&self) {
        self.is_closed.set(true);
        let staying = Vec::from_iter(self.cast.borrow().minds().filter(|mind| mind.is_inside_tree()));
        staying
            .iter()
            .filter_map(|mind| mind.is_instance_valid().then(|| mind.bind().agent.get())?)
            .for_each(|agent| self.despawn(agent));
        self.errors.take();
        self.actions.abandon_all();
        self.goals.take();
        self.cast.take();
        if let Some(connection) = self.world.take().and_then(|mut world| world.close()) {
            connection.close_blocking(FAREWELL);
        }
    }

    pub fn emit(&self, signal: &str, arguments: &[Variant]) {
        if let Some(mut node) = self.node() {
            node.emit_signal(signal, arguments);
        }
    }

    pub fn warn(&self, message: &str) {
        godot::global::push_warning(&[format!("Mindwire: {message}").to_variant()]);
        self.emit("problem", &[message.to_variant()]);
    }

    pub fn fail(&self, message: &str) {
        reported(Err::<(), _>(message));
        self.emit("problem", &[message.to_variant()]);
    }

    pub fn term(&self, value: &Variant) -> Option<Term> {
        reported(values::whole(value, &mut |node| Ok(self.names.borrow_mut().name_of(node))))
    }

    pub fn fact(&self, value: &Variant) -> Option<Term> {
        reported(values::fact(value, &mut |node| Ok(self.names.borrow_mut().name_of(node))))
    }

    pub fn facts(&self, values: &Variant, giver: &Gd<Node>) -> Option<Vec<Term>> {
        values::facts(values, giver, &mut |node| Ok(self.names.borrow_mut().name_of(node)))
    }
}
