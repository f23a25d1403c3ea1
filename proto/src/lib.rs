//! The Mindwire wire protocol, generated from its .proto files, whose comments are its rules.
//!
//! It knows neither minds nor bodies: each side converts at its own edge. Messages gain fields as the protocol
//! grows, so build them with `..Default::default()`.
//!
//! The services come with the feature `grpc`, which is on by default. Without it, neither tonic nor tokio is linked.

#[doc(hidden)]
pub mod packed;
pub mod parts;
#[cfg(feature = "grpc")]
mod verbatim;

#[cfg(feature = "grpc")]
#[doc(hidden)]
pub use verbatim::Verbatim;

/// Package `mindwire.v1`.
#[allow(missing_docs, clippy::all, reason = "generated code")]
pub mod v1 {
    include!(concat!(env!("OUT_DIR"), "/mindwire.v1.rs"));
}

/// The value of `Hello.protocol_version`.
pub const PROTOCOL_VERSION: u32 = 1;

/// The encoded `FileDescriptorSet` of the protocol, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
