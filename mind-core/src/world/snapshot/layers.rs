//! The two layers. Both are MessagePack with field names, in which a term is its number in the table.

use std::collections::{BTreeMap, VecDeque};

use mind_lang::Term;
use mind_lang::ir::{Name, Trigger};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::behaviors::{Cooldowns, Objects};
use crate::effect::{Mail, StackId};
use crate::emotions::Mood;
use crate::frame::{ActionId, AgentId, Manifest, MindFrame};
use crate::intentions::TopGoal;
use crate::patch::{Initial, Prints};
use crate::query::{Listed, Store};
use crate::settings::Settings;
use crate::shared::Directory;
use crate::world::errands::Errands;
use crate::world::operate::Operation;
use crate::world::resync::{Resync, RunningActions};

/// Names the exact layer's shape and meaning. A layer of another layout is passed over, unless it is migrated.
pub const LAYOUT: u32 = 2;

/// It may gain fields that have defaults. Any other change needs a new version of the container.
#[derive(Serialize, Deserialize)]
pub struct Stable {
    /// The release that wrote it.
    pub engine: String,
    pub layout: u32,
    pub settings: Settings,
    pub now: u64,
    pub ahead: u64,
    pub tick: u64,
    pub frame: u64,
    pub last_action: ActionId,
    pub last_query: u64,
    pub bodies: Vec<Manifest>,
    pub resync: Option<Resync>,
    pub programs: Vec<Option<Version>>,
    pub programs_added: u32,
    pub plans_added: u64,
    pub minds: BTreeMap<String, u32>,
    pub reloaded: Vec<u32>,
    /// The whole world's, oldest first.
    pub percepts: Vec<Term>,
    pub mail: Vec<Mail>,
    #[serde(default)]
    pub departed: VecDeque<(u64, Name)>,
    pub operations: Vec<(Name, Operation)>,
    pub directory: Directory,
    pub orphans: Vec<(u64, ActionId)>,
    pub queries: Vec<(u64, AgentId)>,
    pub agents_made: u64,
    /// Each is one predicate's clauses with their annotations, or their one source. Agents share those that are equal.
    pub predicates: Vec<Vec<(Term, Term)>>,
    pub agents: Vec<Memories>,
}

/// One version of a program.
#[derive(Serialize, Deserialize)]
pub struct Version {
    /// Empty for a file that an agent asked for.
    pub mind: String,
    /// For such a file.
    pub namespace: Option<String>,
    /// In a save, without its folder.
    pub path: String,
    pub serial: u32,
    pub earlier_plans: u64,
    pub fingerprint: u64,
    pub initial: Initial,
    /// Without them, an agent whose program was edited has only its outline.
    #[serde(default)]
    pub prints: Option<Prints>,
    /// By path. A save has none.
    pub sources: BTreeMap<String, Vec<u8>>,
}

/// What is left of an agent if its stacks are of no use.
#[derive(Serialize, Deserialize)]
pub struct Memories {
    pub id: AgentId,
    pub name: Name,
    /// Whether another agent made it.
    pub made: bool,
    /// If it waits for a spawn: what has become of its actions.
    #[serde(default)]
    pub dormant: Option<RunningActions>,
    pub program: u32,
    pub body: Option<u32>,
    pub personality: Box<[(Name, f64)]>,
    pub random: Pcg32,
    pub serial: u64,
    /// Places in [`Stable::predicates`].
    pub beliefs: Vec<u32>,
    pub mail: VecDeque<Mail>,
    pub objects: Option<Objects>,
    #[serde(default)]
    pub cooldowns: Option<Cooldowns>,
    pub collections: Option<Store<Listed>>,
    pub outline: Outline,
}

/// What the exact layer has in more detail.
#[derive(Serialize, Deserialize)]
pub struct Outline {
    pub emotions: Vec<Mood>,
    pub goals: Vec<TopGoal>,
    /// Those that the body has, each with whether it was asked to stop.
    pub actions: Vec<(ActionId, Term, bool)>,
    /// Objects to put back.
    pub borrowed: Vec<Term>,
    /// What `.at` is to raise, and when.
    pub reminders: Vec<(u64, Trigger, Term)>,
    /// When each belief fades, with its source.
    #[serde(default)]
    pub fading: Vec<(u64, Term, Term)>,
    /// Plans that were added, each with its label and whether it goes before the program's.
    pub added_plans: Vec<(Term, Term, bool)>,
    pub removed_plans: Vec<Term>,
    /// The programs whose plans `.include` added.
    pub included: Vec<u32>,
}

/// The agents stand in the order of [`Stable::agents`].
#[derive(Serialize, Deserialize)]
pub struct Exact<Seat> {
    pub places: Vec<Option<Seat>>,
    pub free: Vec<u32>,
    pub spawned: u64,
    pub awake: Vec<(u64, u32)>,
    pub restless: Vec<(u64, u32)>,
    pub restarted: Vec<u32>,
    pub busy: bool,
    /// Who waits for each of [`Stable::queries`].
    pub askers: Vec<(StackId, u64)>,
    pub stop: Option<u64>,
    pub errands: Errands,
    pub answer: MindFrame,
    #[serde(default)]
    pub next_turn: u64,
}
