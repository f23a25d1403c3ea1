//! Finds out whose percepts have changed, and tells the layer.

use super::{Game, Member};
use crate::world::{Cell, Id, Ranges, Stock, World};
use body_client::{AgentId, Audience, Senses, Term};
use std::panic::resume_unwind;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use xxhash_rust::xxh3::xxh3_128;

/// With fewer agents for each, another thread costs more than it saves.
const LEAST_SHARE: usize = 1500;
/// Agents are sensed for so many at a time, which bounds the percepts that wait for the layer.
const BATCH: usize = 32_768;

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// Stands for a row of percepts, which would be slow to fetch from memory for comparing.
pub(super) type Digest = Option<[u8; 16]>;

/// What an agent perceived last, if that is known.
pub(super) struct Sensed {
    row: Digest,
    ranges: Option<Ranges>,
    /// Stands for who was within them.
    company: Option<u64>,
}

impl Sensed {
    pub fn new(world: &World, body: Id) -> Self {
        Self { row: None, ranges: world.ranges(body), company: None }
    }

    /// Whether its percepts may differ from those at the last call.
    fn is_due(&mut self, world: &World, body: Id) -> bool {
        let company = self.ranges.map(|ranges| world.company(body, ranges));
        company.is_none() || std::mem::replace(&mut self.company, company) != company
    }
}

/// The row that is being written.
#[derive(Default)]
struct Row {
    cells: Vec<Cell>,
    bytes: Vec<u8>,
}

impl Row {
    /// Its percepts, unless they are those of `last`. It is then empty again.
    fn take_if_new(&mut self, world: &World, last: &mut Digest) -> Option<Vec<Term>> {
        self.cells.iter().for_each(|cell| cell.encode(&mut self.bytes));
        let digest = xxh3_128(&self.bytes).to_le_bytes();
        let terms = (last.replace(digest) != Some(digest)).then(|| world.terms(&self.cells).collect());
        self.cells.clear();
        self.bytes.clear();
        terms
    }
}

impl Game {
    /// Sensing only reads the world, so threads share it out. The layer hears of it in the order of the spawns.
    pub(super) fn perceive(&mut self, senses: &mut Senses) {
        let (world, stock, mut row) = (&self.world, &self.world.stock(), Row::default());
        world.perceive_common(&mut row.cells);
        if let Some(terms) = row.take_if_new(world, &mut self.common) {
            senses.set(Audience::Everyone, "all", terms);
        }
        let mut tell = |(agent, terms): (AgentId, Vec<Term>)| senses.set(agent, "all", terms);
        let due = self.members.iter_mut().filter_map(|it| it.sensed.is_due(world, it.id).then_some(it));
        for batch in due.collect::<Vec<_>>().chunks_mut(BATCH) {
            let threads = (batch.len() / LEAST_SHARE).clamp(1, *CORES);
            let mut shares = batch.chunks_mut(batch.len().div_ceil(threads));
            let own = shares.next().unwrap_or_default();
            let shares: Vec<_> = shares.map(Mutex::new).collect();
            let help = |share: &Mutex<&mut [&mut Member]>| -> Vec<_> {
                changes(world, stock, &mut share.lock().unwrap_or_else(PoisonError::into_inner)).collect()
            };
            thread::scope(|scope| {
                let start = |share| (share, thread::Builder::new().spawn_scoped(scope, move || help(share)));
                let helpers: Vec<_> = shares.iter().map(start).collect();
                changes(world, stock, own).for_each(&mut tell);
                for (share, helper) in helpers {
                    // If the system has no thread to give, this one does the share.
                    let found = helper.map_or_else(|_| Ok(help(share)), |helper| helper.join());
                    found.unwrap_or_else(|panic| resume_unwind(panic)).into_iter().for_each(&mut tell);
                }
            });
        }
    }
}

fn changes(world: &World, stock: &Stock, members: &mut [&mut Member]) -> impl Iterator<Item = (AgentId, Vec<Term>)> {
    let mut row = Row::default();
    (0..members.len()).filter_map(move |place| {
        world.prefetch_for_senses(|ahead| members.get(place + ahead).map(|member| member.id));
        let member = &mut *members[place];
        world.perceive(world.get(member.id)?, stock, &mut row.cells);
        Some((member.agent, row.take_if_new(world, &mut member.sensed.row)?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scenario;
    use crate::trace::Trace;

    #[test]
    fn a_crowd_that_threads_share_is_told_everything_once_and_in_the_order_of_its_spawns() {
        let text = "version = 1\nsize = [9, 9]\ncrowd = { of = 'ant', count = 4000 }\nbodies.ant.actions = []\n\
                    agents = { body = 'ant', count = 1 }\npercepts = { term = 'me(It)', sense = 'touch', of = 'ant' }";
        let scenario = Scenario::parse("hill", "world.toml", text.as_bytes()).unwrap();
        let (mut game, mut layer) = Game::new(&scenario, 1, Trace::new(None)).unwrap();
        assert!(game.members.len() > 2 * LEAST_SHARE);
        assert!(layer.take_frame(&mut game, 0, 0).percepts.iter().map(|percept| percept.agent).eq(1..=4000));
        game.world.changed = true;
        assert_eq!(layer.take_frame(&mut game, 0, 0).percepts, []);
    }

    #[test]
    fn one_who_only_smells_is_sensed_when_something_comes_or_goes() {
        let text = "version = 1\nsize = [30, 9]\nbodies.ant = { actions = [], smell = 4 }\nkinds.crumb = {}\n\
                    agents = [{ body = 'ant', at = [2, 2] }, { body = 'ant', at = [25, 2] }]\n\
                    objects = { kind = 'crumb', at = [3, 2] }\n\
                    rules = { at = 0.1, do = ['remove crumb1', 'add crumb at ant1'] }\n\
                    percepts = { term = 'smell(It)', sense = 'smell', of = 'crumb' }";
        let scenario = Scenario::parse("hill", "world.toml", text.as_bytes()).unwrap();
        let (mut game, mut layer) = Game::new(&scenario, 1, Trace::new(None)).unwrap();
        let due = |Game { members, world, .. }: &mut Game| -> Vec<bool> {
            members.iter_mut().map(|member| member.sensed.is_due(world, member.id)).collect()
        };
        assert_eq!(due(&mut game), [true, true]);
        game.tick(&mut layer);
        assert_eq!(due(&mut game), [false, false]);
        // The new crumb takes the slot of the old one.
        game.tick(&mut layer);
        assert_eq!(due(&mut game), [true, false]);
    }
}
