//! Serves minds to many worlds at once, over gRPC and WebSocket.
//!
//! Invariant: it never knows what a body is or what a mind wants. It keeps the protocol's rules, stores worlds and
//! recovers them, and leaves what a frame means to `mind-host`.
//!
//! ```no_run
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let minds = mind_server::Minds::load("scenarios/dog-world".as_ref())?;
//! let listener = tokio::net::TcpListener::bind("127.0.0.1:50051").await?;
//! let interrupted = async { tokio::signal::ctrl_c().await.unwrap_or_default() };
//! mind_server::serve(listener, minds, mind_server::Settings::default(), interrupted).await?;
//! # Ok(())
//! # }
//! ```

mod attach;
mod endpoint;
mod host;
mod inspect;
mod load;
mod metrics;
mod page;
mod pending;
mod recovery;
mod reload;
mod replay;
mod resident;
mod session;
#[cfg(test)]
mod simulation;
mod store;
mod threads;
mod turns;
mod upkeep;
mod window;

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use mind_host::WorldSettings;
use mindwire_proto::parts::HELLO_PART_BYTES;

pub use endpoint::{Access, Tls, Token, probe, serve};
pub use mind_host::{Limits, LoadError, Loader, Minds, Recorder, Replay, ReplayError, Term, View};
pub use replay::serve_replay;
pub use store::{Store, StoreError, StoredWorld};
pub use window::open_inspector;

/// The way in, with no worlds behind it, for Mindwire's own crates. It is no part of the stable API.
#[doc(hidden)]
pub mod transport {
    pub use crate::endpoint::{Door, Joining, Link, Port};
    pub use crate::threads::apart;
}

/// How a server runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Tokens, TLS, and the names and sites that it answers.
    pub access: Access,
    /// Where worlds are checkpointed. Unless it is set, minds last only as long as the server.
    pub store: Option<Store>,
    /// How often a world that has changed is checkpointed. 5 s unless set.
    pub checkpoint_every: Duration,
    /// How long a world stays in memory after its body has left. 5 minutes unless set.
    pub unload_after: Duration,
    /// The most worlds in memory. 1000 unless set.
    pub worlds: usize,
    /// The largest envelope that a body may send, even in parts. 256 MiB unless set.
    pub frame_bytes: usize,
    /// How many items and terms one envelope may hold. 10,000,000 unless set.
    pub frame_items: usize,
    /// The memory that one envelope may take as it is decoded, as estimated beforehand. 512 MiB unless set.
    pub decoded_bytes: usize,
    /// The memory that a save may take as it is loaded, as estimated beforehand. 1 GiB unless set.
    pub loaded_bytes: usize,
    /// The largest gRPC message. 1 MiB unless set, and at least 60 KiB.
    pub part_bytes: usize,
    /// The largest WebSocket message. 60 KiB unless set, and at least that.
    pub websocket_part_bytes: usize,
    /// The deepest term on the wire, from 1 to 64. 64 unless set.
    pub term_depth: usize,
    /// What no world or agent may pass. A stored world keeps those that it had, until its body resyncs.
    pub limits: Limits,
    /// How many frames a body in real time may leave unanswered. 8 unless set.
    pub frames_in_flight: u16,
    /// How long a new stream may take to say Hello. 10 s unless set.
    pub hello_within: Duration,
    /// How many streams may be waiting to say Hello at once. 1024 unless set.
    pub greetings: usize,
    /// How long a connection may take over TLS or headers, or stay with no request. 10 s unless set.
    pub idle_within: Duration,
    /// How long a shutdown waits for clients to hang up. 2 s unless set.
    pub shutdown_within: Duration,
    /// Watches the folder that the minds were loaded from, and gives running worlds each program that is saved.
    /// Off unless set.
    pub reload: bool,
    /// Records every world. Off unless set.
    pub record: Option<Recorder>,
    /// How many agents of each world keep a history from their spawn on, before any inspector asks. 0 unless set.
    pub history: usize,
    /// How many threads agents think on, shared among the worlds that are in a frame. It changes no decision. One for
    /// each core unless set.
    pub threads: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        let WorldSettings {
            frame_bytes,
            frame_items,
            decoded_bytes,
            loaded_bytes,
            term_depth,
            limits,
            record,
            history,
            ..
        } = WorldSettings::default();
        Settings {
            access: Access::default(),
            store: None,
            checkpoint_every: Duration::from_secs(5),
            unload_after: Duration::from_secs(300),
            worlds: 1000,
            frame_bytes,
            frame_items,
            decoded_bytes,
            loaded_bytes,
            part_bytes: 1 << 20,
            websocket_part_bytes: HELLO_PART_BYTES,
            term_depth,
            limits,
            frames_in_flight: 8,
            hello_within: Duration::from_secs(10),
            greetings: 1024,
            idle_within: Duration::from_secs(10),
            shutdown_within: Duration::from_secs(2),
            reload: false,
            record,
            history,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
        }
    }
}

impl Settings {
    /// Says what would keep [`serve`] from starting at this address, such as a token that is lacking off loopback.
    pub fn check(&self, address: SocketAddr) -> io::Result<()> {
        let invalid = |message| io::Error::new(io::ErrorKind::InvalidInput, message);
        let parts = [("--max-part-bytes", self.part_bytes), ("--max-websocket-part-bytes", self.websocket_part_bytes)];
        for (flag, bytes) in parts {
            if !(HELLO_PART_BYTES..=1 << 30).contains(&bytes) {
                return Err(invalid(format!("{flag} is {bytes}, and must be from 60KiB to 1GiB")));
            }
        }
        for (flag, time) in [("--max-hello-wait", self.hello_within), ("--max-idle", self.idle_within)] {
            if time.is_zero() {
                return Err(invalid(format!("{flag} is 0, which would let nobody in")));
            }
        }
        if self.checkpoint_every.is_zero() {
            return Err(invalid("--checkpoint-every is 0, and must be longer".into()));
        }
        self.access.check(address).map_err(invalid)
    }

    /// The limits that a Welcome names.
    #[doc(hidden)]
    pub fn on_the_wire(&self, part_bytes: usize) -> mindwire_proto::v1::Limits {
        self.for_worlds().on_the_wire(self.frames_in_flight, part_bytes)
    }

    fn for_worlds(&self) -> WorldSettings {
        let mut own = WorldSettings::default();
        (own.frame_bytes, own.frame_items, own.term_depth) = (self.frame_bytes, self.frame_items, self.term_depth);
        (own.decoded_bytes, own.loaded_bytes) = (self.decoded_bytes, self.loaded_bytes);
        (own.limits, own.record) = (self.limits.clone(), self.record.clone());
        (own.history, own.threads) = (self.history, self.threads);
        own
    }
}
