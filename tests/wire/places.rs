//! One client, and three places for its minds: the game's process, a server over gRPC, and one over a WebSocket.

use std::time::Duration;

use body_client::{
    ActionKind, Connection, Error, Event, InProcess, Loader, Manifest, Minds, Notice, Opening, Options, Outcome, Pace,
    RefusalKind, Spawn, World, WorldSettings,
};

use crate::game::{Park, REX, dog, term};
use crate::server::{Server, minds, soon};

fn in_process(minds: Minds) -> Options {
    Options::in_process(InProcess::new(minds, WorldSettings::default()), "park")
}

/// With a load in the middle of a walk.
async fn day(mut options: Options) -> Vec<String> {
    let mut park = Park::with(options.clone());
    let mut diary = [park.sense("roll").await, park.sense("look").await].concat();
    park.connection.request_save();
    diary.extend(park.sense("leave").await);
    options.opening = Opening::Load(park.connection.take_save().unwrap());
    let mut layer = body_client::Layer::load([dog()], &park.layer.save().unwrap()).unwrap();
    park.connection = Connection::open(options, &layer).unwrap();
    std::mem::swap(&mut park.layer, &mut layer);
    for _ in 0..9 {
        diary.extend(park.lockstep().await.unwrap());
    }
    diary.extend(park.sense("roll").await);
    soon(park.connection.close()).await;
    diary
}

#[tokio::test]
async fn a_body_has_the_same_day_wherever_its_minds_are() {
    let server = Server::start().await;
    let own = day(in_process(minds())).await;
    assert_eq!(own[1..4], ["bark([see(cat)])", "walk(9)", "bark(arrived)"]);
    assert_eq!(day(Options::new(&server.url, "park")).await, own);
    assert_eq!(day(Options::new(server.url.replace("http", "ws"), "park")).await, own);
}

#[tokio::test]
async fn a_later_connection_takes_minds_in_the_process_over() {
    let options = in_process(minds());
    let mut older = Park::with(options.clone());
    older.sense("echo(1)").await;
    let mut newer = Park::with(options);
    assert!(matches!(older.lockstep().await, Err(Error::Refused { kind: RefusalKind::Superseded, .. })));
    assert_eq!(newer.sense("echo(2)").await, ["bark(2)"]);
}

#[tokio::test]
async fn a_panic_among_minds_in_the_process_is_an_error() {
    let loader = Loader::default().internal_action(".bug", |_| panic!("a bug"));
    let mut park =
        Park::with(in_process(loader.compile("".as_ref(), ["dog.asl"], &|_| Ok("+go <- .bug.".into())).unwrap()));
    park.layer.senses().event(REX, term("go"));
    let error = park.lockstep().await.unwrap_err();
    assert!(matches!(&error, Error::Refused { kind: RefusalKind::Quarantined, message } if message.contains("a bug")));
}

#[tokio::test]
async fn a_kind_of_body_may_come_late() {
    let server = Server::start().await;
    let mut park = Park::new(&server.url);
    park.sense("echo(1)").await;
    let wolf = Manifest::new("wolf").action("walk", 1, ActionKind::Fixed, []).action("bark", 1, ActionKind::Atomic, []);
    park.layer.add_body(wolf);
    let fang = park.layer.spawn(Spawn::new("fang", "dog", "wolf"));
    park.layer.senses().event(fang, term("echo(howl)"));
    assert_eq!(park.lockstep().await.unwrap(), ["bark(howl)"]);
}

/// A tick of a second, in which the game does nothing that it is told.
fn tick(world: &mut World) -> Vec<String> {
    world.tick(1.0, Pace::Lockstep);
    let told = std::iter::repeat_with(|| world.poll().unwrap()).take_while(|event| *event != Event::Done);
    let words = |event| match event {
        Event::Start { id, action, .. } => Some(format!("start {id} {action}")),
        Event::Cancel { id, .. } => Some(format!("cancel {id}")),
        Event::Stop { id, .. } => Some(format!("stop {id}")),
        Event::Notice(Notice::Problem(problem)) => Some(problem.message),
        _ => None,
    };
    told.filter_map(words).collect()
}

#[test]
fn a_cancelled_action_keeps_its_channels_until_it_is_reported_or_overdue() {
    let source = [("dog.asl".into(), "+!go(N) <- walk(N).".into())].into();
    let mut world = World::new(in_process(Minds::from_sources(&source).unwrap()), [dog()]).unwrap();
    let rex = world.spawn(Spawn::new("rex", "dog", "dog")).unwrap();
    let hurry = |world: &mut World, haste: i32| {
        world.add_goal(rex, term(&format!("go({haste})")), Some(haste));
        tick(world)
    };
    assert_eq!(hurry(&mut world, 1), ["start 1 walk(1)"]);
    assert_eq!(hurry(&mut world, 2), ["cancel 1"]);
    world.report(rex, 1, Outcome::Cancelled);
    assert_eq!(tick(&mut world), ["start 2 walk(2)"]);
    assert_eq!(hurry(&mut world, 3), ["cancel 2"]);
    let overdue = ["rex went on with walk(2) for 3 s after a cancel, and is stopped", "stop 2", "start 3 walk(3)"];
    assert_eq!([(); 3].map(|()| tick(&mut world)), [&[][..], &[], &overdue]);
    world.report(rex, 2, Outcome::Succeeded);
    assert_eq!((tick(&mut world).len(), world.actions(rex).count()), (0, 1));
}

#[test]
fn a_save_that_is_asked_for_in_ticks_outlasts_a_load() {
    let mut world = World::new(in_process(minds()), [dog()]).unwrap();
    let steps = |world: &mut World| {
        let told = std::iter::repeat_with(|| world.poll().unwrap()).take_while(|event| *event != Event::Done);
        told.filter(|it| matches!(it, Event::Sense { is_saving: true } | Event::Saved(_) | Event::Loaded))
            .collect::<Vec<_>>()
    };
    world.save();
    let Some(Event::Saved(save)) = steps(&mut world).pop() else { panic!("no save") };
    world.request_load(&save);
    world.request_save();
    world.tick(1.0, Pace::RealTime);
    assert!(matches!(steps(&mut world)[..], [Event::Loaded, Event::Sense { .. }, Event::Saved(_)]));
}

/// A server whose process is stopped still has a kernel that takes bytes, as this relay does once it is told to freeze.
#[tokio::test]
async fn a_frozen_server_is_noticed_after_the_time_that_was_set() {
    let server = Server::start().await;
    for scheme in ["http", "ws"] {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut options = Options::new(format!("{scheme}://{}", listener.local_addr().unwrap()), scheme);
        options.redial_after = Some(World::REDIAL_AFTER);
        let mut park = Park::with(options);
        let mut near = soon(listener.accept()).await.unwrap().0;
        let mut far = tokio::net::TcpStream::connect(server.url.trim_start_matches("http://")).await.unwrap();
        tokio::select! {
            _ = tokio::io::copy_bidirectional(&mut near, &mut far) => panic!("the relay has ended"),
            diary = park.sense("echo(1)") => assert_eq!(diary, ["bark(1)"]),
        }
        tokio::time::pause();
        let mut seconds = 0;
        while park.connection.is_attached() && seconds < 60 {
            tokio::time::sleep(Duration::from_secs(1)).await;
            seconds += 1;
            park.real_time();
        }
        tokio::time::resume();
        assert!((10..=22).contains(&seconds), "{scheme}: {seconds} s");
    }
}
