//! An agent between two frames, as plain data. The inspector's protocol says what each field means.

use std::sync::Arc;

use super::explanation::{Candidate, Choice, Link, Place};
use super::history::Entry;
use super::roster::Summary;
use crate::frame::{ActionId, EmotionChange};

pub struct AgentView {
    pub agent: Summary,
    pub program: Arc<mind_lang::Program>,
    pub summary: Vec<String>,
    pub warning: String,
    pub actions: Vec<ActionView>,
    pub intentions: Vec<IntentionView>,
    pub intention_count: usize,
    pub behaviors: Vec<BehaviorView>,
    pub ways: Vec<WayView>,
    pub channels: Vec<ChannelView>,
    pub emotions: Vec<EmotionView>,
    pub pending: Vec<String>,
    pub setbacks: Vec<Arc<Entry>>,
}

pub struct ActionView {
    pub id: ActionId,
    pub action: String,
    pub stage: &'static str,
    pub channels: Vec<String>,
    pub stack: u64,
    pub waits_for: String,
    pub chain: Vec<Link>,
}

pub struct IntentionView {
    pub id: u64,
    pub trigger: String,
    pub giver: String,
    pub priority: i32,
    pub stacks: Vec<StackView>,
}

pub struct StackView {
    pub id: u64,
    pub parent: Option<u64>,
    pub activity: String,
    pub frames: Vec<Link>,
    pub awaited: Option<Candidate>,
}

pub struct BehaviorView {
    pub stack: u64,
    pub intention: u64,
    pub name: String,
    pub goal: String,
    pub place: Place,
    pub phase: &'static str,
    pub interrupted: &'static str,
    pub ending: String,
    pub activity: String,
    pub switched_out: Option<Switch>,
    pub rules: Arc<Choice>,
    pub objects: Vec<ObjectView>,
    /// What it holds, with whom it acts, and what it waits for from other agents.
    pub company: Vec<String>,
    pub success: Option<Candidate>,
}

pub struct WayView {
    pub stack: u64,
    pub goal: String,
    /// The steps of the search so far, while there is one.
    pub searched: Option<u64>,
    pub steps: Vec<WayStep>,
}

pub struct WayStep {
    /// `goal`, `action` or `horizon`.
    pub kind: &'static str,
    pub text: String,
    /// How many goals it lies below.
    pub depth: u32,
    pub is_under_way: bool,
}

pub struct Switch {
    pub suspender: String,
    pub intention: Option<u64>,
    pub reason: String,
    pub recorded: bool,
    pub chain: Vec<Link>,
}

#[derive(Default)]
pub struct ObjectView {
    pub role: &'static str,
    pub need: String,
    pub alternative: usize,
    pub item: String,
    pub carried: bool,
    pub in_hand: bool,
    pub taken_from: String,
}

pub struct ChannelView {
    pub name: String,
    pub holders: Vec<ChannelUser>,
    pub waiters: Vec<ChannelUser>,
}

#[derive(Clone)]
pub struct ChannelUser {
    pub title: String,
    pub is_behavior: bool,
    pub intention: u64,
    pub priority: i32,
}

pub struct EmotionView {
    pub now: EmotionChange,
    /// Times and levels, to be joined by straight lines.
    pub points: Vec<(u64, f64)>,
}
