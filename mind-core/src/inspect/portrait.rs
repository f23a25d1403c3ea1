//! A copy of one agent, on which questions are asked while its world goes on.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::observer::Notebook;
use super::text::event;
use super::{AgentView, Candidate, Choice, Entry, IntentionView, Link, StackView, Summary};
use crate::agent::Agent;
use crate::bdi::{Origin, StackId};
use crate::mind::{Mind, Scratch, Shared};

/// No list is longer.
pub(crate) const MAX_ITEMS: usize = 200;
/// How many frames and candidates one view has before its chains are cut to their ends, with no choices.
const MAX_DETAILS: usize = 4_000;
/// What one question may take, and all of a view's.
const QUERY_STEPS: u64 = 200_000;
const ALL_STEPS: u64 = 5_000_000;

pub struct Portrait {
    agent: Agent,
    /// Without other agents, and without the host's internal actions, which may have effects.
    shared: Shared,
    scratch: Scratch,
    setbacks: Vec<Arc<Entry>>,
    last_ignored: Option<Arc<Entry>>,
}

/// Gives frames that have no recorded choice one that is worked out now, while the view has room.
struct Detail {
    reviewed: BTreeMap<(StackId, usize), Arc<Choice>>,
    room: usize,
}

impl Portrait {
    pub(crate) fn new(agent: &Agent, world: &Shared, observer: &super::Observer, tick: u64) -> Portrait {
        let mut shared = Shared {
            settings: world.settings.clone(),
            now: world.now,
            frame: world.frame,
            programs: world.programs.clone(),
            bodies: world.bodies.clone(),
            ..Shared::default()
        };
        shared.settings.limits.query_steps = shared.settings.limits.query_steps.min(QUERY_STEPS);
        let (mut copy, mut setbacks, mut last_ignored) = (Notebook::default(), Vec::new(), None);
        if let Some(notebook) = observer.notebooks.get(&agent.name) {
            (copy.marks, copy.moods) = (notebook.marks.clone(), notebook.moods.clone());
            copy.requests = notebook.requests.clone();
            (setbacks, last_ignored) = (notebook.history.setbacks(), notebook.history.last_ignored());
        }
        let mut scratch = Scratch::default();
        scratch.observer.tick = tick;
        scratch.observer.notebooks.insert(agent.name.clone(), copy);
        Portrait { agent: agent.clone(), shared, scratch, setbacks, last_ignored }
    }

    /// What the agent does, and why.
    pub fn explain(mut self) -> AgentView {
        let agent = Summary::new(&self.agent, &self.shared);
        let warning = self.agent.warning(&self.shared).unwrap_or_default().to_owned();
        Mind::with(&mut self.agent, &self.shared, &mut self.scratch, |mind| {
            let mut detail = Detail { reviewed: BTreeMap::new(), room: MAX_DETAILS };
            let mut actions = mind.describe_actions();
            actions.iter_mut().for_each(|action| detail.fill(mind, &mut action.chain));
            let mut behaviors = Vec::new();
            for id in mind.agent.claims().iter().take(MAX_ITEMS).map(|claim| claim.stack).collect::<Vec<_>>() {
                let mut behavior = mind.describe_behavior(id, detail.room > 0);
                detail.room = detail.room.saturating_sub(behavior.rules.candidates.len());
                behavior.switched_out.iter_mut().for_each(|switch| detail.fill(mind, &mut switch.chain));
                behaviors.push(behavior);
            }
            let roots = mind.agent.stacks.ids().into_iter().filter(|id| mind.agent.stacks[*id].parent.is_none());
            let roots: Vec<StackId> = roots.collect();
            let mut stacks_left = 2 * MAX_ITEMS;
            let intentions = roots.iter().take(MAX_ITEMS);
            let intentions = intentions.map(|root| mind.view_intention(*root, &mut stacks_left, &mut detail)).collect();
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
                channels: mind.describe_channels(),
                pending: pending.map(|(trigger, literal)| event(trigger, literal, &[])).collect(),
                emotions: mind.describe_emotions(),
                setbacks: self.setbacks,
            };
            view.summary = view.in_short(self.last_ignored.as_deref());
            mind.out.put_off.clear();
            view
        })
    }
}

impl Detail {
    fn fill(&mut self, mind: &mut Mind, chain: &mut Vec<Link>) {
        if self.room == 0 {
            if chain.len() > 2 {
                let omitted: usize = chain.drain(1..chain.len() - 1).map(|link| 1 + link.omitted_before).sum();
                chain[1].omitted_before += omitted;
            }
            return chain.iter_mut().for_each(|link| link.choice = None);
        }
        for link in chain {
            if let (None, Some((id, depth))) = (&link.choice, link.frame) {
                link.choice = self.review(mind, link.kind, id, depth);
            }
            link.choice.take_if(|_| self.room == 0);
            self.room = self.room.saturating_sub(1 + link.choice.as_ref().map_or(0, |choice| choice.candidates.len()));
        }
    }

    fn review(&mut self, mind: &mut Mind, kind: &str, id: StackId, depth: usize) -> Option<Arc<Choice>> {
        let choice = match (self.reviewed.get(&(id, depth)), kind) {
            (Some(known), _) => known.clone(),
            (None, "plan" | "behavior") => mind.review_plans(id, depth),
            (None, "rule") => mind.review_rules(mind.agent.stacks[id].parent?, MAX_ITEMS),
            _ => return None,
        };
        self.reviewed.insert((id, depth), choice.clone());
        Some(choice)
    }
}

impl Mind<'_> {
    fn view_intention(&mut self, root: StackId, stacks_left: &mut usize, detail: &mut Detail) -> IntentionView {
        let mut stacks = Vec::new();
        for id in self.agent.stacks.tree(root).into_iter().take((*stacks_left).max(1)) {
            *stacks_left = stacks_left.saturating_sub(1);
            let stack = &self.agent.stacks[id];
            let (parent, mut frames) = (stack.parent.map(|parent| parent.serial), self.links(&[stack], false));
            detail.fill(self, &mut frames);
            let (activity, awaited) = (self.activity(id), self.awaited(id));
            stacks.push(StackView { id: id.serial, parent, activity, frames, awaited });
        }
        let (trigger, giver) = (self.title(root, 0), self.giver(root));
        IntentionView { id: root.serial, trigger, giver, priority: self.rank(root), stacks }
    }

    /// Who gave an intention's goal. Empty if it is the agent's own.
    pub fn giver(&self, root: StackId) -> String {
        match &self.agent.stacks[root].intention.origin {
            Origin::Given(..) => "body".to_owned(),
            Origin::Operator(_) => "operator".to_owned(),
            Origin::Ordered(order) => order.0.as_str().to_owned(),
            Origin::Asked(question) => question.0.as_str().to_owned(),
            _ => String::new(),
        }
    }

    /// The verdict that `judge` gives on present beliefs, or `unknown` if the agent itself might come to another.
    pub fn afterwards(&mut self, unknown: Candidate, judge: impl FnOnce(&mut Self) -> Candidate) -> Candidate {
        let before = self.out.steps;
        if before > ALL_STEPS {
            return unknown.because("the conditions before it took too long");
        }
        (self.out.unrepeatable, self.out.passed_over, self.out.reach) = (false, None, None);
        let verdict = judge(self);
        if self.out.unrepeatable {
            unknown.because("it draws a random number, or asks the host or the world")
        } else if self.out.steps - before > QUERY_STEPS {
            unknown.because("it takes too long")
        } else {
            verdict
        }
    }
}
