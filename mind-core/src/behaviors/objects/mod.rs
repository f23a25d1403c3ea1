//! The objects that behaviors need: finding, fetching and wielding them, and putting them back.

pub(crate) mod distances;
pub(crate) mod inventory;
pub(crate) mod needs;
pub(crate) mod recall;
pub(crate) mod reserving;
pub(crate) mod tidying;
pub(crate) mod upkeep;
