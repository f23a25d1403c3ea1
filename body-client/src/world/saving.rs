//! Saves a world and loads one, while it goes on.

use std::collections::BTreeSet;

use super::save::{Save, SavedGoals};
use super::tasks::Task;
use super::ticks::Work;
use super::{Event, World};
use crate::{AgentId, Connection, Ending, Error, GoalId, Layer, Opening, Options, Term};

#[derive(Default)]
pub(super) struct Saving {
    pub is_wanted: bool,
    /// The frame that is due asks for a save.
    pub is_asking: bool,
    /// The last frame that asked for one did so because it was wanted.
    was_wanted: bool,
    /// The clock and the open goals as that frame had them.
    asked_at: (u64, f64, Vec<(AgentId, GoalId)>),
    /// A load has a connection of its own, and the world keeps its old one until that is welcomed.
    loading: Option<(Result<Save, Error>, Option<Connection>)>,
    pub has_loaded: bool,
    /// For a load that opens the game: the last goal from before it. What the game gives meanwhile is for the loaded minds.
    opens_after: Option<GoalId>,
    /// The loaded goals of the names that no frame has spawned since.
    pub dormant_goals: SavedGoals,
    /// Loaded goals that the game has not asked for.
    pub unclaimed: BTreeSet<GoalId>,
}

impl Saving {
    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Gives a new agent the goals that a save has for its name.
    pub fn wake(&mut self, layer: &mut Layer<Task>, agent: AgentId, name: &str) {
        let goals = self.dormant_goals.get(name).into_iter().flatten();
        self.unclaimed.extend(goals.filter_map(|(goal, priority)| layer.add_goal(agent, goal.clone(), *priority)));
    }

    pub fn claim(&mut self, layer: &Layer<Task>, agent: AgentId, goal: &Term) -> Option<GoalId> {
        if self.unclaimed.is_empty() {
            return None;
        }
        let is_meant = |id: &GoalId| self.unclaimed.contains(id) && is_goal(layer, *id, goal);
        self.unclaimed.take(&layer.goals.of(agent).into_iter().find(is_meant)?)
    }
}

fn is_goal(layer: &Layer<Task>, id: GoalId, goal: &Term) -> bool {
    layer.goals.get(id).is_some_and(|(own, _)| own == goal)
}

impl World {
    /// Begins a save between two ticks. Poll until [`Event::Done`], which follows [`Event::Saved`]. The game is then as
    /// the saved minds know it, so save that next.
    pub fn save(&mut self) {
        self.begin(Work::Save);
    }

    /// Has the next frame of a tick ask for a save. Save the game itself at the [`Event::Sense`] that says so, and go
    /// on with the ticks until [`Event::Saved`].
    pub fn request_save(&mut self) {
        self.saving.is_wanted = true;
    }

    /// Begins a load between two ticks. Poll until [`Event::Done`], which follows [`Event::Loaded`] or
    /// [`Event::NotLoaded`].
    ///
    /// Each agent gets the saved mind of its name, at the next tick or whenever it is spawned, and the actions that were
    /// running start again.
    pub fn load(&mut self, save: &[u8]) {
        self.request_load(save);
        self.saving.opens_after = None;
        self.begin(Work::Load);
    }

    /// As [`load`](World::load), in the course of the next ticks.
    pub fn request_load(&mut self, save: &[u8]) {
        self.saving.opens_after = self.connection.is_none().then(|| self.layer.goals.last());
        self.saving.loading = Some((Save::read(save), None));
    }

    /// Gives up a load that has not been accepted yet. The world goes on as it was.
    pub fn abandon_load(&mut self) {
        self.saving.loading = None;
    }

    pub(super) fn prepare_save(&mut self) {
        if self.saving.is_asking {
            let of = |(agent, _)| self.layer.goals.of(agent).into_iter().map(move |id| (agent, id));
            self.saving.was_wanted = self.saving.is_wanted;
            self.saving.asked_at = (self.tasks.tick, self.time, self.layer.agents().flat_map(of).collect());
        }
    }

    pub(super) fn finish_save(&mut self, minds: Vec<u8>, work: Work) {
        let (tick, time, open) = std::mem::take(&mut self.saving.asked_at);
        let mut save = Save { tick, time, goals: self.saving.dormant_goals.clone(), notes: self.notes.clone(), minds };
        for (agent, id) in open {
            if let (Some(name), Some((goal, priority))) = (self.layer.name(agent), self.layer.goals.get(id)) {
                save.goals.entry(name.into()).or_default().push((goal.clone(), priority));
            }
        }
        // An earlier save, which the game gave up waiting for, does not fit the game as it is now.
        if work == Work::Save && self.progress.has_sent {
            self.hold_orders();
            self.finish(work);
        } else if work == Work::Save || !self.saving.was_wanted {
            return;
        }
        self.saving.is_wanted = false;
        self.tasks.tell(Event::Saved(save.write()));
    }

    /// Says whether anything has changed.
    pub(super) fn go_on_loading(&mut self) -> bool {
        self.try_loading().unwrap_or_else(|error| {
            self.abandon_load();
            self.tasks.tell(Event::NotLoaded(error));
            true
        })
    }

    fn try_loading(&mut self) -> Result<bool, Error> {
        let Some((save, connection)) = &mut self.saving.loading else { return Ok(false) };
        let save = save.as_mut().map_err(|error| error.clone())?;
        let connection = match connection {
            Some(connection) => connection,
            None => {
                let options =
                    Options { opening: Opening::Load(std::mem::take(&mut save.minds)), ..self.options.clone() };
                connection.insert(Connection::open_with(
                    options,
                    &self.layer,
                    self.bell.clone(),
                    self.connection.as_ref(),
                )?)
            }
        };
        // Its Welcome resyncs the layer.
        self.tasks.is_loading = true;
        let received = connection.receive_one(&mut self.layer, &mut self.tasks);
        self.tasks.is_loading = false;
        if connection.is_attached()
            && let Some((Ok(save), connection)) = self.saving.loading.take()
        {
            self.connection = connection;
            self.restore(save);
        }
        received
    }

    fn restore(&mut self, save: Save) {
        self.discard_orders();
        let anew = Saving { has_loaded: true, is_wanted: self.saving.is_wanted, ..Saving::default() };
        let opens_after = std::mem::replace(&mut self.saving, anew).opens_after;
        if opens_after.is_none() {
            self.layer.leave_minds_behind();
        }
        let last_outdated = opens_after.unwrap_or(self.layer.goals.last());
        for (agent, name) in Vec::from_iter(self.layer.agents().map(|(agent, name)| (agent, name.to_owned()))) {
            self.restore_goals(agent, save.goals.get(&name).map_or(&[], Vec::as_slice), last_outdated);
        }
        (self.saving.dormant_goals, self.notes) = (save.goals, save.notes);
        self.set_clock(save.tick, save.time);
        self.progress.has_sent = false;
        self.progress.is_mid_tick &= self.progress.work != Some(Work::Load);
        self.tasks.tell(Event::Loaded);
    }

    /// One that is open now too keeps its id.
    fn restore_goals(&mut self, agent: AgentId, saved: &[(Term, Option<i32>)], last_outdated: GoalId) {
        let mut open = self.layer.goals.of(agent);
        for (goal, priority) in saved {
            let kept = open.iter().position(|id| is_goal(&self.layer, *id, goal)).map(|place| open.remove(place));
            kept.inspect(|id| self.layer.goals.restore(*id, *priority));
            self.saving.unclaimed.extend(kept.or_else(|| self.layer.add_goal(agent, goal.clone(), *priority)));
        }
        open.retain(|id| *id <= last_outdated);
        open.into_iter().for_each(|id| self.layer.goals.end(&mut self.tasks, id, Ending::Dropped));
    }
}
