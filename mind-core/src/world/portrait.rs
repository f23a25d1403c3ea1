//! A copy of one agent, on which questions are asked while its world goes on.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::agent::{Agent, Mind, Workspace, shift_times};
use crate::effect::StackId;
use crate::explain::{
    AgentView, Detail, Entry, MAX_DETAILS, MAX_ITEMS, Notebook, Observer, QUERY_STEPS, Summary, action_views,
    behavior_views, hindsight, moods, ways,
};
use crate::intentions::event_title;
use crate::shared::Shared;
use crate::shift::Shift;

/// A copy of one agent.
pub struct Portrait {
    agent: Agent,
    /// Without other agents, and without the host's internal actions, which may have effects.
    shared: Shared,
    workspace: Workspace,
    setbacks: Vec<Arc<Entry>>,
    last_ignored: Option<Arc<Entry>>,
    /// What it has told its body to expect.
    pub(super) guess: Option<String>,
}

impl Portrait {
    pub(crate) fn new(agent: &Agent, world: &Shared, observer: &Observer, tick: u64) -> Portrait {
        let mut shared = Shared {
            settings: world.settings.clone(),
            now: world.now,
            frame: world.frame,
            programs: world.programs.clone(),
            bodies: world.bodies.clone(),
            registry: world.registry.clone(),
            ..Shared::default()
        };
        shared.settings.limits.query_steps = shared.settings.limits.query_steps.min(QUERY_STEPS);
        let (mut copy, mut setbacks, mut last_ignored) = (Notebook::default(), Vec::new(), None);
        if let Some(notebook) = observer.notebooks.get(&agent.name) {
            (copy.marks, copy.moods) = (notebook.marks.clone(), notebook.moods.clone());
            copy.requests = notebook.requests.clone();
            (setbacks, last_ignored) = (notebook.history.setbacks(), notebook.history.last_ignored());
        }
        let mut workspace = Workspace::default();
        workspace.observer.tick = tick;
        workspace.observer.notebooks.insert(agent.name.clone(), copy);
        let mut agent = agent.clone();
        // Its time limits are shown as they would be after a release.
        agent
            .possession()
            .map(|it| it.since)
            .inspect(|since| shift_times(&mut agent, Shift::StartLimits(*since, world.now)));
        Portrait { agent, shared, workspace, setbacks, last_ignored, guess: None }
    }

    /// What the agent does, and why.
    pub fn explain(mut self) -> AgentView {
        let agent = Summary::new(&self.agent, &self.shared);
        let warning = self.agent.warning(&self.shared).unwrap_or_default().to_owned();
        Mind::with(&mut self.agent, &self.shared, &mut self.workspace, |mind| {
            let mut detail = Detail { reviewed: BTreeMap::new(), room: MAX_DETAILS };
            let mut actions = action_views::describe_actions(mind);
            actions.iter_mut().for_each(|action| detail.fill(mind, &mut action.chain));
            let mut behaviors = Vec::new();
            for id in mind.agent.claims().iter().take(MAX_ITEMS).map(|claim| claim.stack).collect::<Vec<_>>() {
                let mut behavior = behavior_views::describe_behavior(mind, id, detail.room > 0);
                detail.room = detail.room.saturating_sub(behavior.rules.candidates.len());
                behavior.switched_out.iter_mut().for_each(|switch| detail.fill(mind, &mut switch.chain));
                behaviors.push(behavior);
            }
            let roots = mind.agent.stacks.ids().into_iter().filter(|id| mind.agent.stacks[*id].parent.is_none());
            let roots: Vec<StackId> = roots.collect();
            let mut stacks_left = 2 * MAX_ITEMS;
            let intentions = roots.iter().take(MAX_ITEMS);
            let intentions =
                intentions.map(|root| hindsight::view_intention(mind, *root, &mut stacks_left, &mut detail)).collect();
            let pending = mind.agent.events.iter().filter_map(|pending| pending.written()).take(MAX_ITEMS);
            let mut view = AgentView {
                agent,
                program: mind.loaded.program.clone(),
                summary: Vec::new(),
                warning,
                actions,
                intentions,
                intention_count: roots.len(),
                behaviors,
                ways: ways::describe_ways(mind),
                channels: action_views::describe_channels(mind),
                pending: pending.map(|(trigger, literal)| event_title(trigger, literal, &[])).collect(),
                emotions: moods::describe_emotions(mind),
                setbacks: self.setbacks,
            };
            view.summary = view.in_short(self.last_ignored.as_deref());
            if mind.agent.possession().is_some() {
                view.summary
                    .insert(0, format!("The game has possessed {}, who waits for the release.", view.agent.name));
            }
            view.summary.extend(self.guess);
            mind.out.put_off.clear();
            view
        })
    }
}
