//! What a game decides about its line to the mind server.

use std::fmt;
use std::time::Duration;

/// How a world attaches.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The mind server: `http://host:port`, `https://host:port`, or `host:port` for the first. With `ws://` or
    /// `wss://` the frames go over a WebSocket, and not over gRPC.
    pub url: String,
    /// Names the world on that server. A later body with the same id takes over from this one.
    pub world_id: String,
    /// Which minds the world gets. A new game unless set.
    pub opening: Opening,
    /// The id is made up for this run, so the server deletes the world when the connection is
    /// [closed](crate::Connection::close). Off unless set.
    pub transient: bool,
    /// The server's token for bodies, if it has one.
    pub token: Option<String>,
    /// With `https`: the certificates to trust, as PEM, in place of the system's.
    pub ca_cert: Option<Vec<u8>>,
    /// Seeds the random numbers of a new game's minds. 1 unless set.
    pub seed: u64,
    /// Runs a new game's behaviors as plain HRP.
    pub plain_hrp: bool,
    /// Asks for [`Notice::Trace`](crate::Notice::Trace).
    pub trace: bool,
    /// In lockstep, the most frames in one tick, so that an endless run of atomic actions cannot stop the clock.
    /// 8 unless set.
    pub frames_per_tick: u32,
    /// In real time, the most changes that queue up for a server that is away or has stopped answering. Past that
    /// the world is resynced. 1,000,000 unless set.
    pub max_backlog: usize,
    /// The most memory for frames that the server has not yet made durable. Past that the oldest are forgotten, and
    /// a server that is killed meanwhile costs a resync. 256 MiB unless set.
    pub max_kept_bytes: usize,
    /// Offers the packed encoding for long lists, which is faster and changes no decision. On unless set.
    pub packed: bool,
    /// In real time, starts the action that a mind has foreseen in the tick in which the last one succeeds. On unless set.
    pub anticipate: bool,
    /// Dials again once a server has answered no ping for this long. Unless it is set, only a cut network is noticed,
    /// and a server that stands in a debugger is waited for.
    pub redial_after: Option<Duration>,
    /// Further HTTP headers, for a proxy in front of the server.
    pub headers: Vec<(String, String)>,
    #[cfg(feature = "in-process")]
    pub(crate) host: Option<crate::connection::Host>,
}

/// Which minds a world gets when it first attaches.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Opening {
    /// Minds that start from their programs. With the first frame they replace any that are stored under the world's
    /// id.
    NewGame,
    /// The minds that are stored under the world's id, if there are any. Agents get their memories back by name.
    Resume,
    /// The minds from [`Connection::take_save`](crate::Connection::take_save), or a save of any binding. With a layer from
    /// [`Layer::load`](crate::Layer::load) all goes on exactly where it was. With any other, agents get their minds
    /// back by name, and the actions that were running start again.
    Load(Vec<u8>),
}

impl Options {
    /// The usual options for this server and world.
    pub fn new(url: impl Into<String>, world_id: impl Into<String>) -> Options {
        Options {
            url: url.into(),
            world_id: world_id.into(),
            opening: Opening::NewGame,
            transient: false,
            token: None,
            ca_cert: None,
            seed: 1,
            plain_hrp: false,
            trace: false,
            frames_per_tick: 8,
            max_backlog: 1_000_000,
            max_kept_bytes: 256 << 20,
            packed: true,
            anticipate: true,
            redial_after: None,
            headers: Vec::new(),
            #[cfg(feature = "in-process")]
            host: None,
        }
    }

    /// The usual options for minds in the game's own process. Clones share those minds, so one can load a save into them.
    ///
    /// Nothing is stored, so [`Opening::Resume`] begins a new game.
    #[cfg(feature = "in-process")]
    pub fn in_process(minds: crate::InProcess, world_id: impl Into<String>) -> Options {
        Options { host: Some(minds.into()), ..Options::new("this process", world_id) }
    }
}

/// Keeps the token out of logs.
impl fmt::Debug for Options {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Options")
            .field("url", &self.url)
            .field("world_id", &self.world_id)
            .field("opening", &self.opening)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Opening {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Opening::NewGame => write!(out, "NewGame"),
            Opening::Resume => write!(out, "Resume"),
            Opening::Load(save) => write!(out, "Load({} bytes)", save.len()),
        }
    }
}
