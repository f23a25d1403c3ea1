//! What every agent of a world reads.

pub(crate) mod bookings;
mod directory;
mod ledger;
mod loaded;
pub(crate) mod manifest;
mod plan_ref;
pub(crate) mod registry;

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Key, Name};
use rustc_hash::FxHashMap;

use crate::settings::Settings;
pub(crate) use directory::Directory;
use ledger::Ledger;
pub(crate) use ledger::{AGENT, LEEWAY, MOST, UNREAD, Usage, world_is_full};
pub(crate) use loaded::Loaded;
pub(crate) use manifest::{Body, Channels, WHOLE_BODY};
pub(crate) use plan_ref::{Added, GONE, PlanHandle, PlanRef, place_notes, with_label};
use registry::Registry;

/// An internal action of the host's. Given the arguments, it gives the arguments of each solution, or what is wrong.
pub(crate) type InternalAction = Arc<dyn Fn(&[Term]) -> Result<Vec<Vec<Term>>, String> + Send + Sync>;

/// What every agent of a world reads, and none changes, but for the ledger.
#[derive(Clone, Default)]
pub(crate) struct Shared {
    pub settings: Settings,
    /// World time in milliseconds. A thinking agent has its own, in its scratch.
    pub now: u64,
    /// There is no game, so a message to a name that no agent has can go nowhere.
    pub is_closed: bool,
    /// The number of this frame, and of the last whose answer the body had received when it made this one.
    pub frame: u64,
    pub received: u64,
    /// Each keeps its place for as long as any agent uses it, so that a running intention keeps its plans.
    pub programs: Vec<Loaded>,
    /// How many programs and plans there have been.
    pub added: (u32, u64),
    pub bodies: Vec<Body>,
    /// Where each living agent is kept.
    pub names: FxHashMap<Name, u32>,
    pub internal_actions: FxHashMap<Name, InternalAction>,
    pub directory: Directory,
    pub ledger: Ledger,
    pub registry: Arc<Registry>,
    /// Any of its programs has had claims or joint behaviors.
    pub has_company: bool,
    /// Claims and joint behaviors are settled for now, so those who have any may start actions.
    pub is_settled: bool,
}

impl Shared {
    /// Gives a program its place.
    pub fn add_program(&mut self, loaded: Loaded) -> u32 {
        self.has_company |= loaded.has_company;
        let (programs, earlier_plans) = self.added;
        self.added = (programs + 1, earlier_plans + loaded.program.code.plans.len() as u64);
        let place = self.programs.iter().position(|loaded| loaded.serial == 0).unwrap_or_else(|| {
            self.programs.push(Loaded::default());
            self.programs.len() - 1
        });
        self.programs[place] = Loaded { serial: programs + 1, earlier_plans, ..loaded };
        place as u32
    }

    /// False only if no program has an emergency block for an event of this predicate.
    #[inline]
    pub fn may_be_emergency(&self, key: Key) -> bool {
        self.programs.iter().any(|loaded| loaded.emergencies.may_meet(key))
    }

    #[inline]
    pub fn program(&self, place: u32) -> &Loaded {
        &self.programs[place as usize]
    }
}
