//! Takes a world through a tick, a save or a load, and passes on what it tells.

use std::rc::Rc;
use std::time::{Duration, Instant};

use body_client::{Event, Message, Notice, Outcome, Pace, TraceEntry, World};
use godot::prelude::*;

use crate::stage::Stage;
use crate::values::{self, reported};

/// How long a lockstep tick waits for a server. After that the game draws a frame, and each later call waits less.
pub const PATIENCE: [Duration; 2] = [Duration::from_secs(1), Duration::from_millis(10)];
/// How long a save, a load, a park or an ask waits for a server.
pub const CALL_PATIENCE: Duration = Duration::from_secs(10);

/// Marks a stage as busy, for as long as it lives. The game then gets its news, and may save in a handler.
struct Turn<'a>(&'a Stage);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.is_busy.set(false);
        self.0.tell_news();
    }
}

impl Stage {
    fn take_turn(&self, call: &str) -> Option<Turn<'_>> {
        if self.is_busy.get() {
            return reported(Err(format!("{call}() cannot be called during the world's own tick: defer the call")));
        }
        // A handler that saves or loads may have come before the rest of them.
        self.tell_news();
        self.is_busy.set(true);
        let turn = Turn(self);
        self.settle();
        Some(turn)
    }

    fn tell_news(&self) {
        let next = || self.news.borrow_mut().pop_front();
        std::iter::from_fn(next).for_each(|notice| self.hear(notice));
    }

    /// Says whether the tick is over.
    pub fn step(self: &Rc<Stage>, delta: f64, pace: Pace) -> Option<bool> {
        let turn = self.take_turn("step")?;
        let is_new = self.with(|world| world.check().is_ok().then(|| world.tick(delta, pace)))??;
        if is_new {
            self.actions.advance(delta);
            self.start_put_off();
        }
        let is_done = self.run(PATIENCE[usize::from(!is_new)], &mut |_| ())?;
        drop(turn);
        if is_done {
            self.emit("ticked", &[self.actions.delta.get().to_variant()]);
        }
        Some(is_done)
    }

    pub fn save(self: &Rc<Stage>) -> Option<Vec<u8>> {
        let save = |world: &mut World| {
            world.notes = self.names.borrow().to_save();
            world.save();
        };
        match self.transfer("save", save)? {
            Event::Saved(save) => Some(save),
            _ => None,
        }
    }

    /// `None` if the minds could not be asked, and `false` if they refuse the save.
    pub fn load(self: &Rc<Stage>, save: &[u8]) -> Option<bool> {
        let told = self.transfer("load", |world| world.load(save));
        self.with(World::abandon_load);
        if let Event::NotLoaded(error) = told? {
            self.fail(&match error {
                body_client::Error::Refused { message, .. } => message,
                error => error.to_string(),
            });
            return Some(false);
        }
        self.take_saved_names();
        Some(true)
    }

    fn transfer(self: &Rc<Stage>, call: &str, begin: impl FnOnce(&mut World)) -> Option<Event> {
        let (_turn, mut result) = (self.take_turn(call)?, None);
        self.with(begin)?;
        if !self.run(CALL_PATIENCE, &mut |event| result = Some(event))? {
            self.fail(&format!("{call}() has had no answer from the minds within {} s", CALL_PATIENCE.as_secs()));
        }
        result
    }

    /// Says whether the work is done. `None` if the world is over.
    fn run(self: &Rc<Stage>, patience: Duration, result: &mut dyn FnMut(Event)) -> Option<bool> {
        let mut waiting_since = None;
        loop {
            match self.with(World::poll)?.map_err(|error| self.fail(&error.to_string())).ok()? {
                Event::Done => return Some(true),
                Event::Waiting => {
                    match patience.checked_sub(waiting_since.get_or_insert_with(Instant::now).elapsed()) {
                        Some(left) => self.ask(World::bell)?.wait(left),
                        None => return Some(false),
                    }
                }
                Event::Start { agent, id, action, index } => self.start(agent, id, action, index),
                Event::Cancel { agent, id } | Event::Stop { agent, id } => {
                    self.with(|world| world.report(agent, id, Outcome::Cancelled));
                    self.actions.stop(agent, id);
                }
                Event::Query { agent, pattern } => _ = self.answer(agent, pattern),
                Event::Sense { .. } => self.sense(),
                Event::Notice(line @ Notice::Trace(_)) => self.hear(line),
                Event::Notice(notice) => self.news.borrow_mut().push_back(notice),
                Event::Attached(_) => self.emit("attached", &[]),
                event @ (Event::Saved(_) | Event::Loaded | Event::NotLoaded(_)) => result(event),
            }
        }
    }

    fn hear(&self, notice: Notice) {
        match notice {
            Notice::GoalEnded { id, ending, .. } => self.end_goal(id, ending),
            Notice::Message(Message { sender, receiver, performative, content }) => {
                let [sender, receiver, performative] = [sender, receiver, performative].map(|text| text.to_variant());
                self.emit("message_received", &[sender, receiver, performative, values::plain(&content)]);
            }
            Notice::Printed { agent, text } => {
                godot_print!("[{agent}] {text}");
                self.emit("printed", &[agent.to_variant(), text.to_variant()]);
            }
            Notice::Problem(problem) if problem.kind == body_client::ProblemKind::SpawnRefused => {
                self.fail(&problem.message)
            }
            Notice::Problem(problem) => self.warn(&problem.message),
            Notice::Trouble(trouble) => self.warn(&trouble),
            Notice::NotReloaded(errors) => self.fail(&errors),
            Notice::Reloaded(mind) => {
                godot_print!("Mindwire: reloaded the mind `{mind}`");
                self.emit("reloaded", &[mind.to_variant()]);
            }
            Notice::Trace(TraceEntry { tick, agent, kind, fields, .. }) => {
                let mut line = VarDictionary::new();
                line.set("tick", tick as i64);
                for (name, value) in [("agent".into(), agent), ("kind".into(), kind)].into_iter().chain(fields) {
                    line.set(name.as_str(), value.as_str());
                }
                self.emit("traced", &[line.to_variant()]);
            }
            _ => {}
        }
    }
}
