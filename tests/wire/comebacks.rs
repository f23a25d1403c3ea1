//! A game on body-client comes back: from a killed server, from its own end, and from a save.

#![cfg(unix)]

use std::fs;

use body_client::{Connection, Error, Layer, Opening, Options, RefusalKind};
use tempfile::TempDir;

use crate::game::{Game, Park, REX, dog, term};
use crate::restartable::Restartable;
use crate::server::{DOG, soon};

const MEMORY: &str = "+note(X) <- +memory(X).\n+recall <- .findall(X, memory(X), All); bark(All).\n";

fn server(flags: &[&str]) -> (Restartable, TempDir) {
    let minds = tempfile::tempdir().unwrap();
    fs::write(minds.path().join("dog.asl"), [DOG, MEMORY].concat()).unwrap();
    (Restartable::start(minds.path(), flags), minds)
}

fn options(server: &Restartable, opening: Opening) -> Options {
    let mut options = Options::new(server.url(), "park");
    options.opening = opening;
    options
}

/// Rex remembers a bone, and has three ticks of a walk before him.
async fn midway(options: Options) -> (Park, Vec<u8>) {
    let mut world = Park::with(options);
    world.game.smells = vec![term("smell(cat)")];
    world.layer.add_goal(REX, term("go(4)"), None);
    world.sense("note(bone)").await;
    world.connection.request_save();
    world.lockstep().await.unwrap();
    let minds = world.connection.take_save().unwrap();
    (world, minds)
}

/// What happens, tick by tick, until the goal ends.
async fn rest(world: &mut Park) -> Vec<String> {
    let mut ticks: Vec<String> = Vec::new();
    while ticks.len() < 10 && !ticks.last().is_some_and(|last| last.contains("goal")) {
        ticks.push(world.lockstep().await.unwrap().join(", "));
    }
    ticks
}

const ARRIVES: &str = "walk(4), bark(arrived), goal Succeeded";

#[tokio::test]
async fn a_killed_server_recovers_exactly_unless_the_frames_were_too_many() {
    let (mut server, _minds) = server(&["--checkpoint-every", "1h"]);
    let (mut world, _) = midway(options(&server, Opening::NewGame)).await;
    server.restart("KILL");
    assert_eq!(rest(&mut world).await, ["recovered", "", ARRIVES]);
    assert_eq!(world.sense("recall").await, ["bark([bone])"]);

    let mut forgetful = options(&server, Opening::NewGame);
    forgetful.max_kept_bytes = 0;
    let (mut world, _) = midway(forgetful).await;
    server.restart("KILL");
    assert!(rest(&mut world).await[0].starts_with("walk(4) failed: body_lost, resynced"));
}

#[tokio::test]
async fn in_real_time_a_walk_ends_while_the_server_is_away_and_is_reported_once() {
    let (mut server, _minds) = server(&[]);
    let (mut world, _) = midway(options(&server, Opening::NewGame)).await;
    server.stop("KILL");
    let diary = tokio::task::spawn_blocking(move || {
        world.real_time_until(|world| !world.connection.is_attached() && world.game.diary == ["walk(4)"]);
        server.come_back();
        world.real_time_until(|world| world.game.diary.len() == 4);
        world.game.diary
    });
    assert_eq!(diary.await.unwrap(), ["walk(4)", "recovered", "bark(arrived)", "goal Succeeded"]);
}

#[tokio::test]
async fn a_game_that_closes_can_resume_with_its_minds() {
    let (mut server, _minds) = server(&["--checkpoint-every", "1h"]);
    let (world, _) = midway(options(&server, Opening::NewGame)).await;
    soon(world.connection.close()).await;
    server.restart("KILL");
    let mut world = Park::with(options(&server, Opening::Resume));
    world.game.smells = vec![term("smell(cat)")];
    let mut diary = world.sense("recall").await;
    diary.sort();
    assert_eq!(diary, ["bark([bone])", "resynced 1"]);
    assert_eq!(Park::with(options(&server, Opening::NewGame)).sense("recall").await, ["bark([])"]);
}

#[tokio::test]
async fn a_game_that_saves_only_itself_starts_its_actions_again() {
    let (server, _minds) = server(&[]);
    let (_, minds) = midway(options(&server, Opening::NewGame)).await;
    let mut world = Park::with(options(&server, Opening::Load(minds)));
    world.game.smells = vec![term("smell(cat)")];
    world.layer.add_goal(REX, term("go(4)"), None);
    assert_eq!(rest(&mut world).await, ["resynced 1", "", "", "", ARRIVES]);
    assert_eq!(world.sense("recall").await, ["bark([bone])"]);
}

#[tokio::test]
async fn a_running_game_goes_back_to_a_save_exactly_and_a_bad_one_disturbs_nothing() {
    let (mut server, _minds) = server(&[]);
    let (mut world, minds) = midway(options(&server, Opening::NewGame)).await;
    let (game, layer) = (world.game.clone(), world.layer.save().unwrap());
    let load = |server: &Restartable, minds: &[u8]| {
        let layer = Layer::load([dog()], &layer).unwrap();
        let connection = Connection::open(options(server, Opening::Load(minds.into())), &layer).unwrap();
        Park { connection, layer, game: Game::clone(&game) }
    };
    let refused = load(&server, &minds[..minds.len() - 1]).lockstep().await;
    assert!(matches!(refused, Err(Error::Refused { kind: RefusalKind::BadSave, .. })), "{refused:?}");
    for _ in 0..2 {
        assert_eq!(rest(&mut world).await, ["", "", ARRIVES]);
        world.sense("note(later)").await;
        assert_eq!(world.sense("recall").await, ["bark([later,bone])"]);
        world = load(&server, &minds);
    }
    assert_eq!(world.sense("recall").await, ["bark([bone])"]);
    server.restart("KILL");
    assert_eq!(rest(&mut world).await, ["recovered", ARRIVES]);
}

#[test]
fn a_plain_game_loop_saves_and_loads_in_real_time() {
    let (server, _minds) = server(&[]);
    let mut world = Park::with(options(&server, Opening::NewGame));
    world.layer.add_goal(REX, term("must_go(1e18)"), None);
    world.real_time_until(|world| world.layer.actions(REX).count() == 1);
    world.connection.request_save();
    let (mut minds, mut notes) = (None, Vec::new());
    crate::common::repeat_until(|| {
        // Some of these are in the minds' save, and the others wait in the layer's.
        if notes.len() < 20 {
            notes.push(notes.len().to_string());
            world.layer.senses().event(REX, term(&format!("note({})", notes.len() - 1)));
        }
        world.real_time();
        minds = world.connection.take_save();
        minds.is_some()
    });
    let layer = Layer::load([dog()], &world.layer.save().unwrap()).unwrap();
    assert!(world.connection.close_blocking(crate::common::DEADLINE));

    let connection = Connection::open(options(&server, Opening::Load(minds.unwrap())), &layer).unwrap();
    let mut world = Park { connection, layer, game: world.game };
    world.layer.add_goal(REX, term("thrice"), None);
    world.real_time_until(|world| world.game.diary.len() == 4);
    world.layer.senses().event(REX, term("recall"));
    world.real_time_until(|world| world.game.diary.len() == 5);
    notes.reverse();
    assert_eq!(world.game.diary[4], format!("bark([{}])", notes.join(",")));
    assert_eq!(world.layer.actions(REX).count(), 1);
}
