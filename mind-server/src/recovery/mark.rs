//! `MindFrame.mark`. A body may hand one to a later release, so tags never change.

#[derive(Clone, PartialEq, prost::Message)]
pub struct Mark {
    /// The running hash of all answers up to this one.
    #[prost(fixed64, tag = "1")]
    pub digest: u64,
    /// The inputs that were taken after the last checkpoint.
    #[prost(message, repeated, tag = "2")]
    pub taken: Vec<Taken>,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Taken {
    #[prost(uint64, tag = "1")]
    pub input: u64,
    /// It came just before this frame.
    #[prost(uint64, tag = "2")]
    pub frame: u64,
}
