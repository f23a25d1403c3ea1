//! What ends a connection, and what stops a save or a load.

pub use crate::proto::RefusalKind;

/// Why a connection is over for good. A server that is merely away is no error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The URL cannot lead to a mind server.
    #[error("`{url}` is not a mind server's URL: {cause}")]
    BadUrl {
        /// As given.
        url: String,
        /// What is wrong with it.
        cause: String,
    },
    /// There are no certificates to trust, or the server has none that they vouch for.
    #[error("cannot use TLS with the mind server at {url}: {cause}")]
    Tls {
        /// As given.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// The server ended the stream, and dialling again would not help.
    #[error("the mind server refused this world: {message}")]
    Refused {
        /// The sort of refusal.
        kind: RefusalKind,
        /// The server's words.
        message: String,
    },
    /// The server broke a rule of the protocol.
    #[error("the mind server broke the protocol: {0}")]
    Protocol(String),
    /// The background task could not start, or its runtime has shut down.
    #[error("the connection's background task is not running: {0}")]
    Runtime(String),
    /// The game has closed it.
    #[error("this world is closed")]
    Closed,
}

/// Why a [`Layer`](crate::Layer) cannot be saved or loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The bytes are something else.
    #[error("it is not a save of this sort")]
    NotASave,
    /// A later release wrote it.
    #[error("it is a save of version {found}, and this program reads up to version {known}; a newer one is needed")]
    Newer {
        /// The save's version.
        found: u64,
        /// The latest that this release reads.
        known: u64,
    },
    /// It is cut short or corrupt.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// An action's [`Body::Tokens`](crate::Body::Tokens) cannot be written, or are not of the type that was saved.
    #[error("the state of the action `{action}` does not fit: {cause}")]
    Tokens {
        /// As source text.
        action: String,
        /// What serde said.
        cause: String,
    },
    /// No save of the minds could fit the layer now.
    #[error("a frame is unanswered; save the layer right after `Connection::take_save` has given the minds")]
    Unanswered,
}
