//! Runs minds behind the protocol: envelopes in, envelopes out. A server does so for each of its worlds, and a game
//! can do so in its own process.
//!
//! Invariant: no network and no async runtime, so neither tokio nor tonic is linked. It converts frames at its edge,
//! and leaves every decision to `mind-core`, which no protobuf type reaches.
//!
//! ```
//! use mind_host::{InProcess, Minds, WorldSettings};
//! use mindwire_proto::v1::{AttachRequest, AttachResponse, Hello, attach_request, attach_response};
//! use prost::Message;
//!
//! let minds = Minds::compile("minds".as_ref(), ["dog.asl"], &|_| Ok("!nap. +!nap.".into()))?;
//! let mut host = InProcess::new(minds, WorldSettings::default());
//!
//! let hello = Hello { protocol_version: 1, world_id: "yard".into(), ..Hello::default() };
//! let envelope = AttachRequest { payload: Some(attach_request::Payload::Hello(hello)) }.encode_to_vec();
//! let answer = AttachResponse::decode(&host.answer(&envelope)[..])?;
//! assert!(matches!(answer.payload, Some(attach_response::Payload::Welcome(welcome)) if welcome.minds == ["dog"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod in_process;
mod log;
mod minds;
mod recording;
mod settings;

// These are for Mindwire's own crates, and no part of the stable API.
#[doc(hidden)]
pub mod edge;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod inspection;
#[doc(hidden)]
pub mod reload;
#[doc(hidden)]
pub mod world;

pub use in_process::{InProcess, Keeper};
pub use mind_core::Limits;
pub use mind_lang::{Term, View};
pub use minds::{Files, LoadError, Loader, Minds};
pub use recording::{Recorder, Replay, ReplayError};
pub use settings::WorldSettings;

/// The deepest term on the wire. Protobuf parsers take 100 nested messages, and a frame needs a few of those.
const TERM_DEPTH: usize = 64;
