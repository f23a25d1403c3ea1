//! Takes a tick, a save or a load as far as it can go without the game, and without waiting.

use super::{Attachment, Event, Pace, World};
use crate::session::Turn;
use crate::{Connection, Error, Opening, RequestId};

#[derive(Default)]
pub(super) struct Progress {
    pub work: Option<Work>,
    /// The game has been told to sense, so a frame is due at the next poll.
    pub is_sensing: bool,
    /// The game has been told to start actions since: guesses, or those that came while a sense pursued a request.
    pub has_started: bool,
    /// The game has been told to sense for this request. Those that its senses make meanwhile cause no further round.
    pub sensing_for: Option<RequestId>,
    /// A tick in real time has had its frame.
    pub has_sent: bool,
    /// A lockstep tick is not over, though the game may have turned to something else.
    pub is_mid_tick: bool,
    was_ever_attached: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Work {
    Tick(Pace),
    Save,
    Load,
}

impl World {
    /// Begins a tick of so many seconds, and says whether it has. If the last lockstep tick is not over, lockstep
    /// goes on with that, and adds no time.
    ///
    /// Time that is negative or not finite counts as none.
    pub fn tick(&mut self, seconds: f64, pace: Pace) -> bool {
        self.begin(Work::Tick(pace));
        let is_lockstep = pace == Pace::Lockstep;
        if std::mem::replace(&mut self.progress.is_mid_tick, is_lockstep) && is_lockstep {
            return false;
        }
        let time = self.time + seconds.max(0.0);
        self.set_clock(self.tasks.tick + 1, if time.is_finite() { time } else { self.time });
        self.connection.iter_mut().for_each(|connection| connection.reload(&mut self.tasks));
        true
    }

    pub(super) fn set_clock(&mut self, tick: u64, time: f64) {
        (self.tasks.tick, self.time, self.tasks.time_ms) = (tick, time, (time * 1000.0).round() as u64);
    }

    pub(super) fn begin(&mut self, work: Work) {
        (self.progress.work, self.progress.is_sensing, self.progress.has_sent) = (Some(work), false, false);
        (self.progress.has_started, self.progress.sensing_for) = (false, None);
        if work != Work::Load {
            self.release_orders();
        }
    }

    /// The next event. After an error, which is final, all actions have stopped, and each later poll gives it again.
    pub fn poll(&mut self) -> Result<Event, Error> {
        loop {
            if let Some(event) = self.next_event() {
                return Ok(event);
            }
            self.check()?;
            let Some(work) = self.progress.work else { return Ok(Event::Done) };
            match self.go_on(work) {
                Ok(Some(event)) => return Ok(event),
                Ok(None) => {}
                Err(error) => self.fail(error),
            }
        }
    }

    /// With `None` something has changed, and there may be events.
    fn go_on(&mut self, work: Work) -> Result<Option<Event>, Error> {
        if std::mem::take(&mut self.progress.has_started) && self.layer.has_unsensed_report() {
            return Ok(Some(self.ask_to_sense()));
        }
        if self.progress.is_sensing {
            self.progress.has_started = work == Work::Tick(Pace::RealTime) && self.follow_guesses();
            self.progress.is_sensing = self.progress.has_started;
            return if self.progress.has_started { Ok(None) } else { self.send_frame(work).map(|()| None) };
        }
        self.end_overdue();
        if !self.tasks.queue.is_empty() || self.go_on_loading() {
            return Ok(None);
        }
        let is_loading = self.saving.is_loading();
        if work != Work::Load {
            self.dial()?;
        }
        if work != Work::Load && self.receive(work)? {
            return Ok(None);
        }
        let session = self.connection.as_ref().map(|connection| &connection.session);
        let turn = match work {
            Work::Tick(Pace::RealTime) if self.progress.has_sent => Turn::Done,
            Work::Tick(Pace::RealTime) => Turn::Frame,
            // Whether the save came sooner or later must not change a run.
            Work::Tick(Pace::Lockstep) | Work::Load if is_loading => Turn::Wait,
            Work::Tick(Pace::Lockstep) => session.map_or(Turn::Wait, |session| session.turn(&self.layer)),
            Work::Save if session.is_some_and(|session| session.is_idle()) => Turn::Frame,
            Work::Save => Turn::Wait,
            Work::Load => Turn::Done,
        };
        let can_send = session.is_some_and(|session| session.has_room());
        Ok(Some(match turn {
            Turn::Wait => Event::Waiting,
            Turn::Frame => {
                self.progress.is_sensing = true;
                self.saving.is_asking = can_send && (self.saving.is_wanted || work == Work::Save);
                self.ask_to_sense()
            }
            Turn::Done => {
                self.finish(work);
                Event::Done
            }
        }))
    }

    pub(super) fn ask_to_sense(&mut self) -> Event {
        self.layer.senses.set_time(self.tasks.time_ms);
        self.layer.senses.begin_round();
        Event::Sense { is_saving: self.saving.is_asking }
    }

    fn follow_guesses(&mut self) -> bool {
        let Some(connection) = &mut self.connection else { return false };
        connection.session.ask_for_save(self.saving.is_asking);
        let time_ms = self.tasks.time_ms;
        connection.session.follows_guesses() && self.layer.follow_guesses(&mut self.tasks, time_ms)
    }

    /// Nothing is dialled while a load opens the game.
    pub(super) fn dial(&mut self) -> Result<(), Error> {
        if self.connection.is_none() && !self.saving.is_loading() {
            self.connection = Some(Connection::open_with(self.options.clone(), &self.layer, self.bell.clone(), None)?);
        }
        Ok(())
    }

    pub(super) fn fail(&mut self, error: Error) {
        self.discard_orders();
        self.abandon_load();
        self.failure = Some(error);
    }

    pub(super) fn finish(&mut self, work: Work) {
        self.progress.work = None;
        if let Work::Tick(_) = work {
            self.progress.is_mid_tick = false;
            self.connection.iter_mut().for_each(|connection| connection.session.end_tick());
        }
    }

    fn send_frame(&mut self, work: Work) -> Result<(), Error> {
        self.progress.has_sent = true;
        self.prepare_save();
        let Some(connection) = &mut self.connection else { return Ok(()) };
        let (layer, tasks) = (&mut self.layer, &mut self.tasks);
        let (tick, time_ms, can_send) = (tasks.tick, tasks.time_ms, connection.session.has_room());
        connection.session.ask_for_save(self.saving.is_asking);
        match work {
            Work::Tick(Pace::RealTime) => connection.send_in_real_time(layer, tasks, tick, time_ms)?,
            Work::Tick(Pace::Lockstep) => _ = connection.session.lockstep(layer, tasks, tick, time_ms),
            Work::Save | Work::Load => {
                let framing = connection.session.saving_framing(layer);
                connection.session.send_frame(layer, tasks, (tick, time_ms), framing);
            }
        }
        connection.send();
        if can_send {
            self.saving.dormant_goals.retain(|name, _| !self.names.contains_key(name));
        }
        Ok(())
    }

    /// Takes one envelope, so that the game hears of it before the next. Says whether there was one.
    pub(super) fn receive(&mut self, work: Work) -> Result<bool, Error> {
        let Some(connection) = &mut self.connection else { return Ok(false) };
        if !connection.receive_one(&mut self.layer, &mut self.tasks)? {
            return Ok(false);
        }
        let is_first = connection.is_attached() && !std::mem::replace(&mut self.progress.was_ever_attached, true);
        if is_first && self.options.opening == Opening::NewGame && !self.saving.has_loaded {
            self.tasks.tell(Event::Attached(Attachment::Fresh));
        }
        if let Some(minds) = connection.session.take_answered_save() {
            self.finish_save(minds, work);
        }
        Ok(true)
    }
}
