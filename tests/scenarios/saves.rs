//! Saving at any tick and loading gives the same rest of the run.
//!
//! A run is played in pieces, each from the save of the one before. The pieces' traces, of bodies and minds, must add
//! up to that of the run in one piece.

use crate::play::folder;
use mind_server::{Minds, Settings};
use serde_json::Value;
use sim_world::{Options, Save, Scenario, Summary};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::future::pending;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use tokio::net::TcpListener;

pub fn woodland() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sim-world/tests/fixtures/woodland")
}

struct Stage {
    scenario: Scenario,
    url: String,
}

impl Stage {
    async fn new(folder: &Path) -> Stage {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(mind_server::serve(listener, Minds::load(folder).unwrap(), Settings::default(), pending()));
        let scenario = Scenario::parse("it", "world.toml", &fs::read(folder.join("world.toml")).unwrap()).unwrap();
        Stage { scenario, url }
    }

    /// Saves and loads at each of these ticks, and ends at `last`.
    async fn play(&self, stops: &BTreeSet<u64>, last: u64) -> (String, Summary) {
        let (trace, (keep, kept)) = (tempfile::NamedTempFile::new().unwrap(), mpsc::channel::<Vec<u8>>());
        let mut summary = Summary::default();
        for &stop in stops.range(..last).chain([&last]) {
            let (mut options, keep) = (Options::new(&self.url), keep.clone());
            (options.world_id, options.ticks) = (Some("it".into()), Some(stop - summary.ticks));
            options.trace = Some(Box::new(trace.as_file().try_clone().unwrap()));
            options.trace_minds = true;
            options.load = kept.try_recv().ok().map(|save| Save::read(&self.scenario, &save).unwrap());
            if stop < last {
                options.save = Some(Box::new(move |save| keep.send(save.into()).map_err(std::io::Error::other)));
            }
            summary = sim_world::run(&self.scenario, options, pending()).await.unwrap();
        }
        (fs::read_to_string(trace).unwrap(), summary)
    }
}

/// For each behavior and each phase that it is in when a tick ends, the ticks that it enters and leaves it in.
fn stays(trace: &str) -> BTreeMap<(String, String), Vec<(u64, u64)>> {
    let (mut stays, mut present) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for line in trace.lines().map(|line| line.parse::<Value>().unwrap()) {
        if line["kind"] == "phase" || line["kind"] == "behavior_ended" {
            let text = |key: &str| line[key].as_str().unwrap_or_default().to_owned();
            let tick = line["tick"].as_u64().unwrap();
            match present.insert((text("agent"), text("run")), (text("phase"), tick)) {
                Some((phase, since)) if since < tick => {
                    stays.entry((text("behavior"), phase)).or_default().push((since, tick))
                }
                _ => {}
            }
        }
    }
    stays
}

/// Stops at the start, middle and end of a stay of each behavior in each phase, and once in every `stride` ticks.
/// Gives those phases. `SAVE_STRIDE=1` stops at every tick.
async fn goes_on_the_same(folder: &Path, ticks: u64, stride: u64) -> BTreeSet<String> {
    let stride = std::env::var("SAVE_STRIDE").map_or(stride, |stride| stride.parse().unwrap());
    let stage = Stage::new(folder).await;
    let (whole, summary) = stage.play(&BTreeSet::new(), ticks).await;
    let stays = stays(&whole);
    let scattered = (0..summary.ticks / stride).map(|nth| nth * stride + nth * 2_654_435_761 % stride);
    let in_phases = stays.values().map(|all| all[all.len() / 2]).flat_map(|(from, to)| [from, (from + to) / 2, to - 1]);
    let (pieces, pieces_summary) = stage.play(&scattered.chain(in_phases).collect(), summary.ticks).await;
    for (number, (piece, whole)) in pieces.lines().zip(whole.lines()).enumerate() {
        assert_eq!(piece, whole, "line {} of {}", number + 1, folder.display());
    }
    assert_eq!((pieces.len(), pieces_summary), (whole.len(), summary));
    stays.into_keys().map(|(_, phase)| phase).collect()
}

#[tokio::test]
async fn village_goes_on_the_same_from_any_phase() {
    let phases = goes_on_the_same(&folder("village"), 3200, 100).await;
    assert_eq!(
        Vec::from_iter(phases),
        ["cleanup", "execute", "init", "switch_in", "switch_out", "switched", "terminate"]
    );
}

#[tokio::test]
async fn woodland_goes_on_the_same_from_every_tick_of_all_nine_phases() {
    assert_eq!(goes_on_the_same(&woodland(), 1000, 1).await.len(), 9);
}

#[tokio::test]
async fn the_paper_s_scenarios_go_on_the_same() {
    let mut phases = BTreeSet::new();
    for name in [
        "chaining",
        "cleanup",
        "cross-plan",
        "deep-preparation",
        "dinner",
        "emergency",
        "new-orders",
        "woodcutter-warrior",
    ] {
        phases.extend(goes_on_the_same(&folder(name), 3000, 400).await);
    }
    assert_eq!(phases.len(), 8, "all but `finish`, which takes no time in them");
}

#[tokio::test]
async fn the_heist_goes_on_the_same_amid_turns_and_searches() {
    goes_on_the_same(&folder("heist"), 900, 30).await;
}

#[tokio::test]
async fn the_bakery_goes_on_the_same_amid_ways_and_repairs() {
    goes_on_the_same(&folder("bakery"), 2400, 170).await;
}

#[tokio::test]
async fn dog_world_goes_on_the_same_while_food_comes_and_goes() {
    goes_on_the_same(&folder("dog-world"), 1000, 40).await;
}
