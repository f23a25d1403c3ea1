//! body-client against a real mind server.

use std::path::Path;
use std::time::Duration;

use body_client::{Connection, Error, Layer, Options, RefusalKind, Spawn};
use tokio::runtime::Runtime;

use crate::common::{DEADLINE, Port, mind_server, repeat_until};
use crate::game::{Park, REX, term};
use crate::server::Server;

#[path = "../../body-client/examples/corridor.rs"]
#[allow(dead_code, reason = "its `main` dials the usual port")]
mod corridor;

#[test]
fn the_example_of_the_front_page_walks_to_the_door() {
    let (server, url) = mind_server(Path::new(env!("CARGO_MANIFEST_DIR")).join("body-client/examples"), "0");
    assert_eq!(corridor::play(&url), Ok(10.0));
    server.stderr.wait_for("[ada] I am at the door.");
}

#[tokio::test]
async fn in_lockstep_only_lasting_actions_take_ticks() {
    let server = Server::start().await;
    let mut world = Park::new(&server.url);
    world.layer.add_goal(REX, term("thrice"), None);
    assert_eq!(world.lockstep().await.unwrap(), ["bark(1)", "bark(2)", "bark(3)", "goal Succeeded"]);
    world.layer.senses().event(REX, term("look"));
    assert_eq!(world.lockstep().await.unwrap(), ["bark([see(cat)])"]);

    world.layer.add_goal(REX, term("go(2)"), None);
    assert!(world.lockstep().await.unwrap().is_empty());
    assert!(world.lockstep().await.unwrap().is_empty());
    assert_eq!(world.lockstep().await.unwrap(), ["walk(2)", "bark(arrived)", "goal Succeeded"]);
}

#[tokio::test]
async fn endless_atomic_actions_do_not_stop_the_clock() {
    let server = Server::start().await;
    let mut world = Park::new(&server.url);
    world.layer.add_goal(REX, term("for_ever"), None);
    for _ in 0..3 {
        assert_eq!(world.lockstep().await.unwrap(), ["bark(again)"; 8]);
    }
}

#[tokio::test]
async fn a_dropped_goal_cancels_its_walk() {
    let server = Server::start().await;
    let mut world = Park::new(&server.url);
    let goal = world.layer.add_goal(REX, term("go(99)"), Some(3)).unwrap();
    world.lockstep().await.unwrap();
    world.layer.drop_goal(goal);
    assert_eq!(world.lockstep().await.unwrap(), ["walk(99) cancelled", "goal Dropped"]);
}

#[tokio::test]
async fn a_refused_spawn_is_told_once_and_fails_its_goals() {
    let server = Server::start().await;
    let mut world = Park::new(&server.url);
    let spot = world.layer.spawn(Spawn::new("spot", "typo", "dog"));
    world.layer.senses().add(spot, term("day"));
    assert_eq!(world.lockstep().await.unwrap(), ["SpawnRefused"]);
    world.layer.senses().add(spot, term("night"));
    world.layer.add_goal(spot, term("greet"), None);
    assert_eq!(world.lockstep().await.unwrap(), ["goal failed: spawn_refused"]);
    world.layer.despawn(&mut world.game, spot);
    assert!(world.lockstep().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_new_server_gets_agents_percepts_and_goals_afresh() {
    let port = Port::reserve();
    let server = Server::start_with(&port.address, |_| {}).await;
    let mut world = Park::new(&port.address);
    world.game.smells = vec![term("smell(bone)")];
    world.layer.add_goal(REX, term("must_go(3)"), None);
    assert_eq!(world.lockstep().await.unwrap(), ["bark(smelled(bone,percept))"]);

    server.stop().await;
    let (diary, _server) = tokio::join!(world.lockstep(), Server::start_with(&port.address, |_| {}));
    assert_eq!(diary.unwrap(), ["walk(3) failed: body_lost", "resynced 0", "bark(smelled(bone,percept))"]);
    world.lockstep().await.unwrap();
    world.lockstep().await.unwrap();
    assert_eq!(world.lockstep().await.unwrap(), ["walk(3)", "goal Succeeded"]);
}

#[tokio::test]
async fn a_superseded_body_stops_for_good() {
    let server = Server::start().await;
    let mut first = Park::new(&server.url);
    first.lockstep().await.unwrap();
    let mut second = Park::new(&server.url);
    second.lockstep().await.unwrap();
    let message = "another body has attached as the world `park`".to_owned();
    for _ in 0..2 {
        assert_eq!(
            first.lockstep().await,
            Err(Error::Refused { kind: RefusalKind::Superseded, message: message.clone() })
        );
        second.lockstep().await.unwrap();
    }
}

#[test]
fn a_url_that_cannot_work_is_an_error_at_once() {
    for (url, cause) in [
        ("ftp://127.0.0.1:1", "the scheme must be http or https, or ws or wss"),
        ("http://127.0.0.1:99999", "the port must be a number from 1 to 65535"),
        ("127.0.0.1:0", "the port must be a number from 1 to 65535"),
        ("http://:1", "it names no host"),
        ("no such host", "invalid uri character"),
    ] {
        let error = Connection::open(Options::new(url, "park"), &Layer::<()>::new([])).err().unwrap();
        assert_eq!(error.to_string(), format!("`{url}` is not a mind server's URL: {cause}"));
    }
}

#[test]
fn a_plain_game_loop_in_lockstep_can_start_before_the_server() {
    let port = Port::reserve();
    let Park { mut layer, mut game, mut connection } = Park::new(&port.url());
    layer.senses().event(REX, term("greet(early)"));
    assert_eq!(connection.lockstep_blocking(&mut layer, &mut game, 0, 0, Duration::from_millis(1)), Ok(false));

    let runtime = Runtime::new().unwrap();
    let _server = runtime.block_on(Server::start_with(&port.address, |_| {}));
    assert_eq!(connection.lockstep_blocking(&mut layer, &mut game, 0, 0, DEADLINE), Ok(true));
    assert_eq!(game.diary, ["hello early"]);
}

#[test]
fn in_real_time_the_world_runs_with_or_without_a_server() {
    let (port, runtime) = (Port::reserve(), Runtime::new().unwrap());
    let mut world = Park::new(&port.url());
    world.layer.add_goal(REX, term("must_go(1e18)"), None);
    (0..100).for_each(|_| world.real_time());
    for restarts in 0..3 {
        let server = runtime.block_on(Server::start_with(&port.address, |_| {}));
        world.real_time_until(|world| world.game.diary.len() == 2 * restarts && world.layer.actions(REX).count() == 1);
        runtime.block_on(server.stop());
        world.real_time_until(|world| !world.connection.is_attached());
        assert_eq!(world.layer.actions(REX).count(), 1, "the walk goes on");
    }
    assert_eq!(world.game.diary, ["walk(1000000000000000000) failed: body_lost", "resynced 0"].repeat(2));
}

/// A server that answers only while a test lets its runtime run.
fn halting_server() -> (Runtime, Server) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let server = runtime.block_on(Server::start());
    (runtime, server)
}

fn run_both_until(runtime: &Runtime, world: &mut Park, done: impl Fn(&Park) -> bool) {
    repeat_until(|| {
        runtime.block_on(tokio::task::yield_now());
        world.real_time();
        done(world)
    });
}

#[test]
fn in_real_time_changes_queue_up_in_order_while_the_server_stalls() {
    let (runtime, server) = halting_server();
    let mut world = Park::new(&server.url);
    run_both_until(&runtime, &mut world, |world| world.connection.is_attached());
    for index in 0..100 {
        world.layer.senses().event(REX, term(&format!("greet({index})")));
        world.real_time();
    }
    assert!(world.game.diary.is_empty());
    run_both_until(&runtime, &mut world, |world| world.game.diary.len() == 100);
    assert_eq!(world.game.diary, Vec::from_iter((0..100).map(|index| format!("hello {index}"))));
}

#[test]
fn a_backlog_past_its_limit_ends_in_a_resync() {
    let (runtime, server) = halting_server();
    let mut options = Options::new(&server.url, "park");
    options.max_backlog = 50;
    let mut world = Park::with(options);
    world.layer.senses().event(REX, term("greet(stale)"));
    run_both_until(&runtime, &mut world, |world| !world.game.diary.is_empty());
    repeat_until(|| {
        world.layer.senses().event(REX, term("greet(stale)"));
        world.real_time();
        !world.connection.is_attached()
    });
    world.game.smells = vec![term("smell(bone)")];
    run_both_until(&runtime, &mut world, |world| world.game.diary.last().is_some_and(|line| line.starts_with("bark")));
    world.game.diary.retain(|line| line != "hello stale");
    assert!(world.game.diary[0].starts_with("resynced"));
    assert_eq!(world.game.diary[1..], ["bark(smelled(bone,percept))"]);
}
