//! Takes villagers out of saved runs of `village`, in the middle of whatever they were doing.

use std::fs;
use std::path::Path;

use anyhow::Result;
use body_client::seal::Seal;
use body_client::{AgentId, Layer, Opening, Term};

use super::game::{Game, manifests};
use crate::bench::{Bench, copy_of, root};
use crate::process;

/// That of `sim-world`'s saves, whose last two sections are the layer and the minds.
const SAVE: Seal = Seal { magic: *b"MWWORLD\n", version: 1 };
const NAMES: [&str; 4] = ["mia", "kit", "ulf", "bo"];
/// They are spawned first.
pub const VILLAGERS: [AgentId; 4] = [AgentId(1), AgentId(2), AgentId(3), AgentId(4)];
/// What a villager's own senses give. The other percepts are the whole world's.
const SENSED: &str = ".member(Found, [is_a(_, _), place(_, _), offers(_, _, _), carrying(_), in_hand(_), claimed(_), \
                      unavailable(_), tree(_, _), blunt(_), laden, smell(_, _)]) & Found";

/// A run as it was saved.
pub struct Moment {
    save: Vec<u8>,
    tick: u64,
}

/// What a game keeps of one who is away.
pub struct Villager {
    pub mind: Vec<u8>,
    pub percepts: Vec<Term>,
}

/// One run, saved after every so many ticks.
pub fn moments(bench: &Bench, count: u64, every: u64) -> Result<Vec<Moment>> {
    let (folder, village) = (tempfile::tempdir()?, root().join("scenarios/village"));
    let moment = |number| {
        let flags = [format!("--ticks={every}"), "--load=save".into()];
        let save = play(bench, folder.path(), &village, &flags[..if number == 1 { 1 } else { 2 }])?;
        Ok(Moment { save, tick: number * every })
    };
    (1..=count).map(moment).collect()
}

/// A run with this seed, whose villagers have it in their names.
pub fn namesakes(bench: &Bench, seed: usize, tick: u64) -> Result<Moment> {
    let village = copy_of("village")?;
    let file = village.path().join("world.toml");
    let rename = |world: String, name| world.replace(&format!("\"{name}\""), &format!("\"{name}{seed}\""));
    fs::write(&file, NAMES.into_iter().fold(fs::read_to_string(&file)?, rename))?;
    let flags = [format!("--ticks={tick}"), format!("--seed={seed}")];
    Ok(Moment { save: play(bench, village.path(), village.path(), &flags)?, tick })
}

fn play(bench: &Bench, folder: &Path, village: &Path, flags: &[String]) -> Result<Vec<u8>> {
    let mut run = bench.program("mindwire")?;
    process::run(run.current_dir(folder).arg("run").arg(village).args(["--headless", "--save=save"]).args(flags))?;
    Ok(fs::read(folder.join("save"))?)
}

impl Moment {
    /// Its minds and its layer, with all their percepts and running actions.
    pub fn load(&self) -> Result<Game> {
        let [_, _, _, layer, minds] = SAVE.open(&self.save)?;
        Game::open(Layer::load(manifests()?, layer)?, Opening::Load(minds.to_vec()), self.tick)
    }

    pub fn villagers(&self) -> Result<Vec<Villager>> {
        let mut game = self.load()?;
        let percepts = VILLAGERS.into_iter().map(|agent| game.find(agent, SENSED)).collect::<Result<Vec<_>>>()?;
        let minds = game.park(&VILLAGERS)?;
        Ok(minds.into_iter().zip(percepts).map(|(mind, percepts)| Villager { mind, percepts }).collect())
    }
}
