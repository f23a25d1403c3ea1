//! The core's explanations in the protocol's terms.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use mind_core::inspect::*;
use mind_lang::Program;
use mindwire_proto::v1 as proto;
use xxhash_rust::xxh3::Xxh3;

pub fn files(program: &Program) -> Vec<proto::SourceFile> {
    let sources = &program.code.sources;
    let file = |file| proto::SourceFile { name: sources.name(file).to_owned(), text: sources.text(file).to_owned() };
    (0..sources.count()).map(file).collect()
}

/// A hash of a program's files, which is never 0.
pub fn version(program: &Program) -> u32 {
    let (sources, mut hash) = (&program.code.sources, Xxh3::new());
    for text in (0..sources.count()).flat_map(|file| [sources.name(file), sources.text(file)]) {
        hash.update(text.as_bytes());
        hash.update(&[0xff]);
    }
    (hash.digest() as u32).max(1)
}

pub fn summary(Summary { name, id, mind, body, behavior, phase, actions, warning }: Summary) -> proto::AgentSummary {
    proto::AgentSummary { name, id, mind, body, behavior, phase: phase.to_owned(), actions, warning }
}

pub fn belief(BeliefView { belief, sources, is_rule }: BeliefView) -> proto::BeliefState {
    proto::BeliefState { belief, sources, rule: is_rule }
}

pub fn entry(entry: &Entry) -> proto::HistoryEntry {
    let kind = match entry.kind {
        EntryKind::Action => proto::EntryKind::Action,
        EntryKind::Phase => proto::EntryKind::Phase,
        EntryKind::Sense => proto::EntryKind::Sense,
        EntryKind::Emotion => proto::EntryKind::Emotion,
        EntryKind::Choice => proto::EntryKind::Choice,
        EntryKind::Failure => proto::EntryKind::Failure,
        EntryKind::Operator => proto::EntryKind::Operator,
    };
    let ended = entry.ended.unwrap_or_default();
    proto::HistoryEntry {
        id: entry.id,
        kind: kind.into(),
        lanes: entry.lanes.clone(),
        text: entry.text.clone(),
        tick: entry.began.tick,
        time_ms: entry.began.time,
        ongoing: entry.ended.is_none(),
        end_tick: ended.tick,
        end_time_ms: ended.time,
        outcome: entry.outcome.clone(),
    }
}

fn verdict(verdict: Verdict) -> proto::Verdict {
    match verdict {
        Verdict::Chosen => proto::Verdict::Chosen,
        Verdict::TriggerDiffers => proto::Verdict::TriggerDiffers,
        Verdict::ConditionFails => proto::Verdict::ConditionFails,
        Verdict::FailedBefore => proto::Verdict::FailedBefore,
        Verdict::CoolingDown => proto::Verdict::CoolingDown,
        Verdict::Sleeping => proto::Verdict::Sleeping,
        Verdict::Outranked => proto::Verdict::Outranked,
        Verdict::Outscored => proto::Verdict::Outscored,
        Verdict::Waiting => proto::Verdict::Waiting,
        Verdict::AlreadyRunning => proto::Verdict::AlreadyRunning,
        Verdict::Applies => proto::Verdict::Applies,
        Verdict::Error => proto::Verdict::Error,
        Verdict::Unknown => proto::Verdict::Unknown,
    }
}

fn bindings(bindings: &[Binding]) -> Vec<proto::Binding> {
    bindings.iter().cloned().map(|Binding { name, value }| proto::Binding { name, value }).collect()
}

fn object(view: ObjectView) -> proto::ObjectState {
    let ObjectView { role, need, alternative, item, carried, in_hand, taken_from } = view;
    let (role, alternative) = (role.to_owned(), alternative as u32);
    proto::ObjectState { role, need, alternative, item, carried, in_hand, taken_from }
}

fn channel(ChannelView { name, holders, waiters }: ChannelView) -> proto::ChannelState {
    let user = |ChannelUser { title, is_behavior, intention, priority }| proto::ChannelUser {
        title,
        behavior: is_behavior,
        intention,
        priority,
    };
    let [holders, waiters] = [holders, waiters].map(|users| users.into_iter().map(user).collect());
    proto::ChannelState { name, holders, waiters }
}

fn emotion(EmotionView { now, points }: EmotionView) -> proto::EmotionState {
    let proto::EmotionChange { name, level, rate, thresholds, decay, .. } = mind_host::edge::emotion(now);
    let points = points.into_iter().map(|(time_ms, level)| proto::EmotionPoint { time_ms, level }).collect();
    proto::EmotionState { name, level, rate, thresholds, points, decay }
}

fn way(WayView { stack, goal, searched, steps }: WayView) -> proto::WayState {
    let step = |WayStep { kind, text, depth, is_under_way }| proto::WayStep {
        kind: kind.to_owned(),
        text,
        depth,
        under_way: is_under_way,
    };
    let steps = steps.into_iter().map(step).collect();
    proto::WayState { stack, goal, searching: searched.is_some(), search_steps: searched.unwrap_or(0), steps }
}

/// Converts whatever has places. It hashes each program once.
#[derive(Default)]
pub struct Wire {
    versions: RefCell<HashMap<*const Program, u32>>,
}

impl Wire {
    fn version(&self, program: &Arc<Program>) -> u32 {
        *self.versions.borrow_mut().entry(Arc::as_ptr(program)).or_insert_with(|| version(program))
    }

    fn place(&self, place: &Place) -> Option<proto::SourcePlace> {
        let ((line, column), (end_line, end_column)) = (place.start(), place.end());
        Some(proto::SourcePlace {
            program: place.program().map_or(0, |program| self.version(program)),
            file: place.file().to_owned(),
            line: line as u32,
            column: column as u32,
            end_line: end_line as u32,
            end_column: end_column as u32,
            text: place.text(),
        })
    }

    fn candidate(&self, candidate: &Candidate) -> proto::Candidate {
        proto::Candidate {
            place: self.place(&candidate.place),
            verdict: verdict(candidate.verdict).into(),
            reason: candidate.reason(),
            conjunct: candidate.conjunct.as_ref().and_then(|conjunct| self.place(conjunct)),
            bindings: bindings(&candidate.bindings),
        }
    }

    fn choice(&self, choice: &Choice) -> proto::Choice {
        proto::Choice {
            recorded: choice.recorded,
            tick: choice.moment.tick,
            time_ms: choice.moment.time,
            subject: choice.subject.clone(),
            candidates: choice.candidates.iter().map(|candidate| self.candidate(candidate)).collect(),
        }
    }

    fn chain(&self, chain: &[Link]) -> Vec<proto::PlanFrame> {
        let frame = |link: &Link| proto::PlanFrame {
            kind: link.kind.to_owned(),
            title: link.title.clone(),
            place: self.place(&link.place),
            step: self.place(&link.step),
            bindings: bindings(&link.bindings),
            choice: link.choice.as_ref().map(|choice| self.choice(choice)),
            omitted_before: link.omitted_before as u32,
        };
        chain.iter().map(frame).collect()
    }

    fn action(&self, view: ActionView) -> proto::ActionState {
        let ActionView { id, action, stage, channels, stack, waits_for, chain } = view;
        proto::ActionState {
            id,
            action,
            stage: stage.to_owned(),
            channels,
            stack,
            waits_for,
            chain: self.chain(&chain),
        }
    }

    fn intention(
        &self,
        IntentionView { id, trigger, giver, priority, stacks }: IntentionView,
    ) -> proto::IntentionState {
        let stack = |view: StackView| proto::StackState {
            id: view.id,
            parent: view.parent.unwrap_or(0),
            activity: view.activity,
            frames: self.chain(&view.frames),
            awaited: view.awaited.map(|awaited| self.candidate(&awaited)),
        };
        proto::IntentionState { id, trigger, giver, priority, stacks: stacks.into_iter().map(stack).collect() }
    }

    fn behavior(&self, view: BehaviorView) -> proto::BehaviorState {
        let switch = |Switch { suspender, intention, reason, recorded, chain }| proto::Switch {
            suspender,
            intention: intention.unwrap_or(0),
            reason,
            chain: self.chain(&chain),
            recorded,
        };
        proto::BehaviorState {
            stack: view.stack,
            intention: view.intention,
            name: view.name,
            goal: view.goal,
            place: self.place(&view.place),
            phase: view.phase.to_owned(),
            interrupted: view.interrupted.to_owned(),
            ending: view.ending,
            activity: view.activity,
            switched_out: view.switched_out.map(switch),
            rules: Some(self.choice(&view.rules)),
            objects: view.objects.into_iter().map(object).collect(),
            success: view.success.map(|success| self.candidate(&success)),
            company: view.company,
        }
    }

    pub fn agent(&self, view: AgentView, world: proto::WorldState) -> proto::GetAgentResponse {
        proto::GetAgentResponse {
            agent: Some(summary(view.agent)),
            world: Some(world),
            program: self.version(&view.program),
            summary: view.summary,
            warning: view.warning,
            actions: view.actions.into_iter().map(|action| self.action(action)).collect(),
            intentions: view.intentions.into_iter().map(|intention| self.intention(intention)).collect(),
            behaviors: view.behaviors.into_iter().map(|behavior| self.behavior(behavior)).collect(),
            ways: view.ways.into_iter().map(way).collect(),
            channels: view.channels.into_iter().map(channel).collect(),
            emotions: view.emotions.into_iter().map(emotion).collect(),
            pending: view.pending,
            setbacks: view.setbacks.iter().map(|setback| entry(setback)).collect(),
            intention_count: view.intention_count as u32,
        }
    }

    pub fn explained(&self, explained: &Entry) -> proto::ExplainEntryResponse {
        proto::ExplainEntryResponse {
            entry: Some(entry(explained)),
            notes: explained.notes.clone(),
            chain: self.chain(&explained.chain),
            choice: explained.choice.as_ref().map(|choice| self.choice(choice)),
        }
    }

    pub fn hit(&self, hit: &Hit) -> proto::BreakpointHit {
        proto::BreakpointHit {
            breakpoint: hit.breakpoint,
            agent: hit.agent.clone(),
            tick: hit.moment.tick,
            time_ms: hit.moment.time,
            chain: self.chain(&hit.chain),
        }
    }
}
