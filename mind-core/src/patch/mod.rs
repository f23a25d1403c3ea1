//! Agents go on under an edited program: in a reload, or from a save that an earlier version made.
//!
//! A save holds no source text, so the old version is known by its [`Prints`] alone. Each plan that an agent runs is
//! paired with one of the new version, and each frame moves there if the steps up to its own are the same.

mod fingerprint;
pub(crate) mod frames;
pub(crate) mod initial;
mod pairs;
mod prints;
pub(crate) mod sequel;

pub(crate) use fingerprint::{fingerprint, terms_of};
pub(crate) use initial::{Edit, Initial};
pub(crate) use pairs::{Patch, Patches};
pub(crate) use prints::Prints;
pub(crate) use sequel::Sequel;
