//! `--record` and `mindwire replay`, as processes.

use std::fs;
use std::path::Path;

use mindwire_proto::v1::inspect_service_client::InspectServiceClient;
use mindwire_proto::v1::{self as proto, operate_request::Change};
use tonic::transport::Channel;

use crate::common::{DEADLINE, Finished, Process, command, repeat_until, run};

const VILLAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/village");
const WORLD: &str = "village";

type Inspector = InspectServiceClient<Channel>;

fn replay(path: &Path) -> Finished {
    Process::start(command("mindwire").arg("replay").arg(path)).finish()
}

fn recording_server(minds: &Path, record: &Path) -> (Process, String) {
    let mut server = command("mind-server");
    server.args(["--listen", "0", "--store", "none", "--history", "--minds"]).arg(minds).arg("--record").arg(record);
    let server = Process::start(&mut server);
    let url = server.stdout.wait_for("listening on ");
    (server, url)
}

fn village(url: &str) -> Process {
    let world = Process::start(command("sim-world").args([
        "village",
        "--mind",
        url,
        "--world-id",
        WORLD,
        "--headless",
        "--speed",
        "5",
    ]));
    world.stderr.wait_for("attached world");
    world
}

async fn tick(inspector: &mut Inspector) -> u64 {
    inspector.get_world(proto::GetWorldRequest { world: WORLD.into() }).await.unwrap().into_inner().world.unwrap().tick
}

async fn run_on(inspector: &mut Inspector, ticks: u64) {
    let until = tick(inspector).await + ticks;
    let wait = async {
        while tick(inspector).await < until {
            tokio::time::sleep(DEADLINE / 5000).await;
        }
    };
    tokio::time::timeout(DEADLINE, wait).await.unwrap();
}

/// All that is said of an agent, but for what tells a recording from a live world.
async fn view(inspector: &mut Inspector, agent: &str) -> (proto::GetAgentResponse, Vec<proto::HistoryEntry>) {
    let (world, agent) = (WORLD.to_owned(), agent.to_owned());
    let now = inspector.get_agent(proto::GetAgentRequest { world: world.clone(), agent: agent.clone() }).await.unwrap();
    let past = inspector.get_history(proto::GetHistoryRequest { world, agent, cursor: String::new() }).await.unwrap();
    (proto::GetAgentResponse { world: None, ..now.into_inner() }, past.into_inner().entries)
}

async fn hold(inspector: &mut Inspector) -> u64 {
    inspector.resume(proto::ResumeRequest { world: WORLD.into(), step: true }).await.unwrap();
    let held = async {
        loop {
            let state = inspector.get_world(proto::GetWorldRequest { world: WORLD.into() }).await.unwrap().into_inner();
            if let Some(world) = state.world.filter(|world| world.held) {
                return world.tick;
            }
        }
    };
    tokio::time::timeout(DEADLINE, held).await.unwrap()
}

#[cfg(unix)]
#[tokio::test]
async fn village_with_an_operator_s_goal_and_a_reload_verifies_and_is_explained_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (minds, path) = (folder.path(), folder.path().join("village.rec"));
    let source = |file: &str| fs::read_to_string(Path::new(VILLAGE).join(file)).unwrap();
    ["dog.asl", "villager.asl"].into_iter().for_each(|file| fs::write(minds.join(file), source(file)).unwrap());
    let (server, url) = recording_server(minds, &path);
    let (_world, mut live) = (village(&url), Inspector::connect(url).await.unwrap());
    run_on(&mut live, 20).await;
    let agents =
        live.list_agents(proto::ListAgentsRequest { world: WORLD.into(), ..Default::default() }).await.unwrap();
    let agent = agents.into_inner().agents.into_iter().find(|agent| agent.mind == "villager").unwrap().name;

    fs::write(
        minds.join("villager.asl"),
        source("villager.asl") + "\n+!greet <- .send(player, tell, hello); .print(greeted).\n",
    )
    .unwrap();
    server.stderr.wait_for("reloaded the mind `villager`");
    run_on(&mut live, 5).await;
    let change = Some(Change::AddGoal("greet".into()));
    live.operate(proto::OperateRequest {
        world: WORLD.into(),
        agent: agent.clone(),
        change: change.clone(),
        priority: None,
    })
    .await
    .unwrap();
    server.stderr.wait_for("greeted");
    run_on(&mut live, 20).await;
    // A tick may have several frames, and a seek stops after the last.
    let mut moment = (hold(&mut live).await, view(&mut live, &agent).await);
    while hold(&mut live).await == moment.0 {
        moment.1 = view(&mut live, &agent).await;
    }
    live.resume(proto::ResumeRequest { world: WORLD.into(), step: false }).await.unwrap();
    run_on(&mut live, 10).await;
    drop(live);
    server.signal("TERM");
    server.finish().succeeded();

    let summary = replay(&path).succeeded().stdout;
    assert!(summary.contains("verified the world `village`") && summary.contains("2 outside inputs"), "{summary}");
    assert!(!summary.contains("cut short"), "{summary}");

    let player = Process::start(command("mindwire").arg("replay").arg(&path).arg("--inspect"));
    let url = player.stdout.wait_for("listening on ");
    let mut recorded = Inspector::connect(url.clone()).await.unwrap();
    assert!(tick(&mut recorded).await > moment.0);
    let state = recorded
        .seek(proto::SeekRequest { world: WORLD.into(), tick: moment.0 })
        .await
        .unwrap()
        .into_inner()
        .world
        .unwrap();
    assert!(state.recording && state.tick == moment.0 && state.first_tick < state.tick && state.tick < state.last_tick);
    let seen = view(&mut recorded, &agent).await;
    assert!(seen.1.iter().any(|entry| entry.kind() == proto::EntryKind::Operator));
    assert_eq!(seen, moment.1);

    let refused = recorded.operate(proto::OperateRequest { world: WORLD.into(), agent, change, priority: None }).await;
    assert_eq!(refused.unwrap_err().code(), tonic::Code::FailedPrecondition);
    run("sim-world", &["village", "--mind", &url, "--world-id", WORLD, "--headless"]).failed_with(&["takes no body"]);
}

#[test]
fn mindwire_run_records_once_and_a_damaged_file_is_told_from_a_cut_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dogs.rec");
    let record = || {
        Process::start(command("mindwire").args(["run", "--headless", "--ticks", "100", "--record"]).arg(&path))
            .finish()
    };
    record().succeeded();
    let (bytes, whole) = (fs::read(&path).unwrap(), replay(&path).succeeded().stdout);
    assert!(whole.contains(" to 100,") && !whole.contains("cut short"), "{whole}");
    record().failed_with(&["dogs.rec", "exists already"]);
    assert!(fs::read(&path).unwrap() == bytes);

    fs::write(&path, &bytes[..bytes.len() - 500]).unwrap();
    assert!(replay(&path).succeeded().stdout.contains("replayed up to the cut"));
    fs::write(&path, [&bytes[..bytes.len() - 500], &bytes[bytes.len() - 499..]].concat()).unwrap();
    replay(&path).failed_with(&["dogs.rec", "corrupt near byte"]);
    replay(folder.path()).failed_with(&["not a file"]);
}

#[cfg(unix)]
#[test]
fn a_killed_server_leaves_a_recording_that_replays() {
    let folder = tempfile::tempdir().unwrap();
    let (server, url) = recording_server(VILLAGE.as_ref(), folder.path());
    let (_world, path) = (village(&url), folder.path().join("village.1.rec"));
    let size = || fs::metadata(&path).map_or(0, |about| about.len());
    repeat_until(|| size() > 1000);
    let start = size();
    repeat_until(|| size() > start + 3000);
    server.signal("KILL");
    server.finish();
    let summary = replay(&path).succeeded().stdout;
    assert!(summary.contains("cut short") && !summary.contains(" 0 frames"), "{summary}");
}

#[cfg(unix)]
#[test]
fn a_full_disk_ends_the_recording_and_no_world() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mindwire) = (folder.path().join("dogs.rec"), env!("CARGO_BIN_EXE_mindwire"));
    // With the signal ignored, a write past the limit on a file's size fails as one to a full disk does.
    let script = "trap '' XFSZ; ulimit -f 32; exec \"$0\" run dog-world --headless --ticks 600 --record \"$1\"";
    let output = std::process::Command::new("sh").args(["-c", script, mindwire]).arg(&path).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.matches("its recording ends here").count() == 1, "{log}");
    assert!(replay(&path).succeeded().stdout.contains("cut short"));
}
