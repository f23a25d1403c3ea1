//! What reaches a world from outside its body's frames. Checkpoints and recordings hold it, so tags never change.

mod operate;

use std::collections::BTreeMap;

pub use operate::Operate;

/// One change, which a world takes between two frames.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Input {
    #[prost(oneof = "Change", tags = "1, 2")]
    pub change: Option<Change>,
}

#[derive(Clone, PartialEq, prost::Oneof)]
pub enum Change {
    #[prost(message, tag = "1")]
    Reload(Reload),
    #[prost(message, tag = "2")]
    Operate(Operate),
}

/// A new kind of mind, or a new version of one.
#[derive(Clone, PartialEq, Eq, prost::Message)]
pub struct Reload {
    #[prost(string, tag = "1")]
    pub mind: String,
    /// The file that it is compiled from.
    #[prost(string, tag = "2")]
    pub path: String,
    /// That file and those that it includes.
    #[prost(btree_map = "string, bytes", tag = "3")]
    pub files: BTreeMap<String, Vec<u8>>,
}
