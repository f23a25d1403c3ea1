//! Serves Mindwire minds to worlds over gRPC.
