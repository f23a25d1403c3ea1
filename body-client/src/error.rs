//! What ends a connection.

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
}
