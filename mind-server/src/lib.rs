//! Serves minds to many worlds at once, over gRPC.
//!
//! Invariant: it never knows what a body is or what a mind wants. It keeps the protocol's rules, converts frames at
//! its edge, and leaves every decision to `mind-core`, which no protobuf type reaches.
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

mod edge;
mod greeting;
mod grpc;
mod host;
mod input;
mod inspect;
mod metrics;
mod minds;
mod page;
mod reload;
mod resident;
mod session;
mod world;

use std::time::Duration;

pub use grpc::serve;
pub use mind_lang::{Term, View};
pub use minds::{LoadError, Loader, Minds};

/// The deepest term on the wire. Protobuf parsers take 100 nested messages, and a frame needs a few of those.
const TERM_DEPTH: usize = 64;

/// How a server runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The largest envelope that a body may send. 256 MiB unless set.
    pub frame_bytes: usize,
    /// How many frames a body in real time may leave unanswered. 8 unless set.
    pub frames_in_flight: u16,
    /// How long a new stream may take to say Hello. 10 s unless set.
    pub hello_within: Duration,
    /// How long a shutdown waits for clients to hang up. 2 s unless set.
    pub shutdown_within: Duration,
    /// Watches the folder that the minds were loaded from, and gives running worlds each program that is saved.
    /// Off unless set.
    pub reload: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            frame_bytes: 256 << 20,
            frames_in_flight: 8,
            hello_within: Duration::from_secs(10),
            shutdown_within: Duration::from_secs(2),
            reload: false,
        }
    }
}

impl Settings {
    fn on_the_wire(&self) -> mindwire_proto::v1::Limits {
        mindwire_proto::v1::Limits {
            frame_bytes: self.frame_bytes as u64,
            term_depth: TERM_DEPTH as u32,
            frames_in_flight: self.frames_in_flight.max(1).into(),
            part_bytes: self.frame_bytes as u32,
        }
    }
}
