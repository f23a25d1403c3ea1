//! The Mindwire wire protocol, generated from its .proto files.
