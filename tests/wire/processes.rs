//! The two services as processes: start order, restarts, signals and logs.

use std::fs;

use mindwire_proto::v1::{ActionStatus, BodyFrame};

use crate::body::{Body, event, start};
use crate::common::{Port, Process, command, mind_server, run};

const DOG_WORLD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/dog-world");

fn sim_world(url: &str, flags: &[&str]) -> Process {
    Process::start(command("sim-world").args(["dog-world", "--mind", url]).args(flags))
}

#[test]
fn either_start_order_gives_the_same_run() {
    let (port, folder) = (Port::reserve(), tempfile::tempdir().unwrap());
    let traces = ["early", "late"].map(|name| folder.path().join(name).display().to_string());
    let early = sim_world(&port.url(), &["--headless", "--ticks", "200", "--trace", &traces[0]]);
    early.stderr.wait_for(&format!("waiting for the mind server at {}", port.url()));
    let _server = mind_server(DOG_WORLD, &port.address);
    let early = early.finish().succeeded();
    let late = sim_world(&port.url(), &["--headless", "--ticks", "200", "--trace", &traces[1]]).finish().succeeded();

    assert_eq!((early.stderr.matches("waiting").count(), late.stderr.matches("waiting").count()), (1, 0));
    let [early, late] = traces.map(|path| fs::read_to_string(path).unwrap());
    assert!(early.contains("\"start\""));
    assert_eq!(early, late);
}

#[cfg(unix)]
#[test]
fn worlds_outlive_a_server_that_is_killed_or_stopped() {
    let port = Port::reserve();
    let worlds = [sim_world(&port.url(), &["--headless"]), sim_world(&port.url(), &["--viewer", "0"])];
    for (round, signal) in [(1, "KILL"), (2, "TERM"), (3, "INT")] {
        let (server, _) = mind_server(DOG_WORLD, &port.address);
        worlds.iter().for_each(|world| _ = world.stderr.wait_for_nth("attached world", round));
        server.signal(signal);
        assert_eq!(server.finish().code, (signal != "KILL").then_some(0));
        worlds.iter().for_each(|world| _ = world.stderr.wait_for_nth("lost the mind server", round));
    }
    for world in worlds {
        world.signal("TERM");
        world.finish().succeeded();
    }
}

#[cfg(unix)]
#[test]
fn a_shutdown_does_not_wait_for_stuck_clients() {
    let (server, url) = mind_server(DOG_WORLD, "0");
    let _mute = std::net::TcpStream::connect(url.trim_start_matches("http://")).unwrap();
    let frozen = sim_world(&url, &["--headless"]);
    frozen.stderr.wait_for("attached world");
    frozen.signal("STOP");
    server.signal("TERM");
    assert!(server.finish().succeeded().stderr.contains("not waiting for clients"));
}

#[cfg(unix)]
#[test]
fn a_counted_run_that_is_interrupted_does_not_claim_success() {
    let port = Port::reserve();
    let world = sim_world(&port.url(), &["--headless", "--ticks", "10"]);
    world.stderr.wait_for("waiting for the mind server");
    world.signal("INT");
    assert_eq!(world.finish().code, Some(130));
}

#[test]
fn a_superseded_world_says_so_and_exits() {
    let (_server, url) = mind_server(DOG_WORLD, "0");
    let first = sim_world(&url, &["--headless", "--world-id", "park"]);
    first.stderr.wait_for("attached world `park`");
    run("sim-world", &["--mind", &url, "--headless", "--ticks", "5", "--world-id", "park"]).succeeded();
    first.finish().failed_with(&["another body has attached as the world `park`"]);
}

#[tokio::test]
async fn the_server_logs_prints_and_problems_under_their_world() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("dog.asl"), crate::server::DOG).unwrap();
    let (server, url) = mind_server(folder.path(), "0");
    let mut body = Body::with_rex(&url, "park").await;
    body.runs_on().await;
    let answer = body.exchange(BodyFrame { events: vec![event(1, "see(X)"); 25], ..Default::default() }).await;
    assert_eq!(answer.problems.len(), 25);
    for line in ["[rex] hello world", "events[0]: a term has a variable", "frame 3 has 5 more problems"] {
        assert!(server.stderr.wait_for(line).contains("world=\"park\""));
    }
}

#[tokio::test]
async fn a_saved_program_reaches_every_world_and_a_broken_one_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let save = |source: &str| fs::write(folder.path().join("dog.asl"), source).unwrap();
    save(crate::server::DOG);
    let (server, url) = mind_server(folder.path(), "0");
    let mut bodies = [Body::with_rex(&url, "park").await, Body::with_rex(&url, "yard").await];
    assert_eq!(bodies[1].sense("leave").await.commands, [start(1, 1, "walk(9)")]);

    save("+greet(X) <- .print(.");
    server.stderr.wait_for("the mind `dog` keeps its old program");
    server.stderr.wait_for("dog.asl:1:");
    bodies[0].runs_on().await;

    save(&crate::server::DOG.replace("hello", "howdy").replace("arrived", "home"));
    server.stderr.wait_for("reloaded the mind `dog`");
    for body in &mut bodies {
        let answer = body.sense("greet(you)").await;
        assert_eq!((answer.printed[0].text.as_str(), answer.commands), ("howdy you", vec![]));
    }
    let after_walk = bodies[1].report(1, ActionStatus::Succeeded).await;
    assert_eq!(after_walk.commands, [start(1, 2, "bark(arrived)")], "a running intention finishes on its old plan");
}
