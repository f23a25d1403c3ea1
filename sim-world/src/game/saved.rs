//! What a game has beside its world's state, as it stands in a save.

use super::Game;
use crate::Summary;
use crate::scenario::model::Model;
use crate::world::{HIGHEST_COUNT, Id, News, State, World};
use body_client::{AgentId, GoalId, Term};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    news: Vec<News>,
    changed: bool,
    members: Vec<(AgentId, Id, String)>,
    goals: Vec<(GoalId, (AgentId, Term))>,
    /// Given, achieved, failed and dropped.
    goal_counts: [u64; 4],
    #[serde(default)]
    faults: u64,
}

impl Game {
    pub fn save(&self) -> Saved {
        let Summary { goals_given, goals_achieved, goals_failed, goals_dropped, faults, .. } = self.summary;
        Saved {
            news: self.world.news.clone(),
            changed: self.world.changed,
            members: self.members.iter().map(|it| (it.agent, it.id, self.bodies[&it.agent].1.clone())).collect(),
            goals: self.goals.clone().into_iter().collect(),
            goal_counts: [goals_given, goals_achieved, goals_failed, goals_dropped],
            faults,
        }
    }

    /// The error names what is unsound.
    pub fn restore(model: Arc<Model>, state: State, saved: Saved) -> Result<Self, String> {
        if saved.goal_counts.iter().chain([&saved.faults]).any(|&count| count > HIGHEST_COUNT) {
            return Err("the counts of goals are impossible".into());
        }
        let ordered = model.orders.partition_point(|order| order.tick <= state.tick);
        let mut game = Self::of(World::restore(model, state, saved.news, saved.changed)?);
        if !saved.members.is_sorted_by(|one, next| one.0 < next.0) {
            return Err("the list of agents is impossible".into());
        }
        saved.members.into_iter().for_each(|(agent, id, name)| game.enrol(agent, id, name));
        let [goals_given, goals_achieved, goals_failed, goals_dropped] = saved.goal_counts;
        let faults = saved.faults;
        game.summary =
            Summary { goals_given, goals_achieved, goals_failed, goals_dropped, faults, ..Summary::default() };
        (game.ordered, game.goals) = (ordered, saved.goals.into_iter().collect());
        Ok(game)
    }
}
