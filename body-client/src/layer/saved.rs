//! A saved layer's format. It is protobuf, like the wire messages in it, and changes only by gaining fields.

use prost::Message;

use crate::proto;

#[derive(Message)]
pub(super) struct Layer {
    #[prost(message, repeated, tag = "1")]
    pub agents: Vec<Agent>,
    #[prost(message, repeated, tag = "2")]
    pub senses: Vec<Sense>,
    /// Each agent's oldest first.
    #[prost(message, repeated, tag = "3")]
    pub actions: Vec<Action>,
    #[prost(message, repeated, tag = "4")]
    pub goals: Vec<Goal>,
    /// The despawns, percepts, events, goals, possessions, messages and names to forget that wait for the next frame.
    #[prost(message, required, tag = "5")]
    pub pending: proto::BodyFrame,
    #[prost(message, repeated, tag = "6")]
    pub reports: Vec<Report>,
    #[prost(message, repeated, tag = "7")]
    pub answers: Vec<Answer>,
    #[prost(uint64, repeated, tag = "8")]
    pub refused: Vec<u64>,
    #[prost(uint64, tag = "9")]
    pub announced: u64,
    #[prost(uint64, tag = "10")]
    pub last_agent: u64,
    #[prost(uint64, tag = "11")]
    pub last_goal: u64,
    #[prost(uint64, tag = "12")]
    pub last_action: u64,
    #[prost(uint64, repeated, tag = "13")]
    pub possessed: Vec<u64>,
}

#[derive(Message)]
pub(super) struct Agent {
    #[prost(message, required, tag = "1")]
    pub spawn: proto::Spawn,
    #[prost(message, repeated, tag = "2")]
    pub emotions: Vec<Emotion>,
    #[prost(message, optional, tag = "3")]
    pub phase: Option<proto::PhaseChange>,
    #[prost(message, repeated, tag = "4")]
    pub way: Vec<proto::Term>,
}

#[derive(Message)]
pub(super) struct Emotion {
    #[prost(message, required, tag = "1")]
    pub change: proto::EmotionChange,
    #[prost(uint64, tag = "2")]
    pub since_ms: u64,
}

#[derive(Message)]
pub(super) struct Sense {
    /// 0 is everyone.
    #[prost(uint64, tag = "1")]
    pub agent: u64,
    #[prost(string, optional, tag = "2")]
    pub name: Option<String>,
    #[prost(message, repeated, tag = "3")]
    pub percepts: Vec<proto::Term>,
}

#[derive(Message)]
pub(super) struct Action {
    #[prost(uint64, tag = "1")]
    pub agent: u64,
    #[prost(message, required, tag = "2")]
    pub start: proto::StartAction,
    /// As it was when the action started.
    #[prost(message, required, tag = "3")]
    pub spec: proto::ActionSpec,
    /// In MessagePack, with the names of fields. None while it waits for its channels.
    #[prost(bytes = "vec", optional, tag = "4")]
    pub tokens: Option<Vec<u8>>,
}

#[derive(Message)]
pub(super) struct Goal {
    #[prost(uint64, tag = "1")]
    pub agent: u64,
    #[prost(message, required, tag = "2")]
    pub add: proto::AddGoal,
    #[prost(bool, tag = "3")]
    pub dropping: bool,
}

#[derive(Message)]
pub(super) struct Report {
    #[prost(uint64, tag = "1")]
    pub agent: u64,
    #[prost(message, required, tag = "2")]
    pub report: proto::ActionReport,
}

#[derive(Message)]
pub(super) struct Answer {
    #[prost(uint64, tag = "1")]
    pub agent: u64,
    #[prost(message, required, tag = "2")]
    pub answer: proto::SenseAnswer,
}
