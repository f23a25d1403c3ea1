//! The Mindwire wire protocol, generated from its .proto files, whose comments are its rules.
//!
//! It knows neither minds nor bodies: each side converts at its own edge. Messages gain fields as the protocol
//! grows, so build them with `..Default::default()`.

#[doc(hidden)]
pub mod packed;
pub mod parts;
mod verbatim;

#[doc(hidden)]
pub use verbatim::Verbatim;

/// Package `mindwire.v1`.
#[allow(missing_docs, clippy::all, reason = "generated code")]
pub mod v1 {
    tonic::include_proto!("mindwire.v1");
}

/// The value of `Hello.protocol_version`.
pub const PROTOCOL_VERSION: u32 = 1;

/// The encoded `FileDescriptorSet` of the protocol, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
