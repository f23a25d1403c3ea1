//! A `World` that possesses, parks, asks and anticipates.

use std::time::Duration;

use body_client::{
    AgentId, Event, InProcess, Minds, Options, Outcome, Pace, Pursuit, Reply, RequestId, Spawn, World, WorldSettings,
};

use crate::common::{mind_server, run};
use crate::game::{dog, term};

const DOG: &str = "
    home(kennel).
    +!stroll <- walk(1); walk(2).
    +!greet <- bark(hello); bark(again).
";

fn options() -> Options {
    let minds = Minds::from_sources(&[("dog.asl".into(), DOG.into())].into()).unwrap();
    Options::in_process(InProcess::new(minds, WorldSettings::default()), "park")
}

fn world_with(options: Options, goal: &str) -> (World, AgentId) {
    let mut world = World::new(options, [dog()]).unwrap();
    let rex = spawn(&mut world, "rex");
    world.add_goal(rex, term(goal), None);
    (world, rex)
}

fn spawn(world: &mut World, name: &str) -> AgentId {
    world.spawn(Spawn::new(name, "dog", "dog")).unwrap()
}

/// A tick of 0.1 s, in which barks succeed at once. `game` hears each event first.
fn tick_with(world: &mut World, pace: Pace, mut game: impl FnMut(&mut World, &Event)) -> Vec<String> {
    world.tick(0.1, pace);
    let mut diary = Vec::new();
    loop {
        let event = world.poll().unwrap();
        game(world, &event);
        match event {
            Event::Done => return diary,
            Event::Waiting => world.bell().wait(Duration::MAX),
            Event::Sense { .. } if pace == Pace::RealTime => diary.push("sense".into()),
            Event::Stop { .. } => diary.push("stop".into()),
            Event::Start { agent, id, action, .. } => {
                diary.push(action.to_string());
                if action.name() == Some("bark") {
                    world.report(agent, id, Outcome::Succeeded);
                }
            }
            _ => {}
        }
    }
}

fn tick(world: &mut World) -> Vec<String> {
    tick_with(world, Pace::Lockstep, |_, _| {})
}

fn reply_with(world: &mut World, request: Option<RequestId>, mut sense: impl FnMut(&mut World)) -> Reply {
    loop {
        match world.pursue(request.unwrap()).unwrap() {
            Pursuit::Sense => sense(world),
            Pursuit::Waiting => world.bell().wait(Duration::MAX),
            Pursuit::Done(reply) => return reply,
        }
    }
}

fn ask(world: &mut World, agent: AgentId, condition: &str) -> Reply {
    let request = world.ask(agent, condition);
    reply_with(world, request, |_| {})
}

fn park(world: &mut World, agent: AgentId) -> Vec<u8> {
    let request = world.park(agent);
    let Reply::Parked(parked) = reply_with(world, request, |_| {}) else { panic!("no mind") };
    parked
}

#[test]
fn a_possessed_dog_stops_and_a_released_one_goes_on() {
    let (mut world, rex) = world_with(options(), "stroll");
    assert_eq!(tick(&mut world), ["walk(1)"]);
    world.possess(rex);
    assert!(world.is_possessed(rex));
    assert_eq!([(); 2].map(|()| tick(&mut world)), [&["stop"][..], &[]]);
    world.release(rex);
    assert_eq!(tick(&mut world), ["walk(1)"]);
}

#[test]
fn a_parked_dog_goes_on_in_another_world() {
    let (mut world, rex) = world_with(options(), "stroll");
    tick(&mut world);
    let parked = park(&mut world, rex);
    assert_eq!((tick(&mut world), world.find("rex"), world.park(rex)), (vec!["stop".into()], None, None));
    let mut other = World::new(options(), [dog()]).unwrap();
    other.spawn(Spawn::unpark(&parked).unwrap());
    assert_eq!(tick(&mut other), ["walk(1)"]);
    assert!(Spawn::unpark(&parked[..parked.len() - 1]).is_err());
}

/// Rex, in the first walk of a stroll.
#[test]
fn the_first_version_of_a_parked_agent_opens() {
    let mut world = World::new(options(), [dog()]).unwrap();
    let spawn = Spawn::unpark(include_bytes!("../../body-client/tests/fixtures/agent-1.parked")).unwrap();
    assert_eq!([&spawn.name, &spawn.mind, &spawn.body], ["rex", "dog", "dog"]);
    world.spawn(spawn);
    assert_eq!(tick(&mut world), ["walk(1)"]);
}

#[test]
fn a_question_needs_no_tick_and_can_be_given_up() {
    let (mut world, rex) = world_with(options(), "stroll");
    assert_eq!(ask(&mut world, rex, "home(Where)"), Reply::Solutions(vec![vec![("Where".into(), term("kennel"))]]));
    assert!(matches!(ask(&mut world, rex, "home("), Reply::Refused(_)));
    let request = world.ask(rex, "true").unwrap();
    world.abandon_question(request);
    assert_eq!((tick(&mut world), world.take_reply(request)), (vec!["walk(1)".into()], None));
}

#[test]
fn a_question_for_a_new_dog_does_not_overtake_its_spawn() {
    let (mut world, rex) = world_with(options(), "stroll");
    tick(&mut world);
    let fido = spawn(&mut world, "fido");
    let request = world.ask(fido, "true");
    ask(&mut world, rex, "true");
    assert_eq!(reply_with(&mut world, request, |_| {}), Reply::Solutions(vec![vec![]]));
}

#[test]
fn a_park_senses_once_though_a_sense_asks() {
    let (mut world, rex) = world_with(options(), "stroll");
    tick(&mut world);
    world.report(rex, 1, Outcome::Succeeded);
    let (request, mut rounds) = (world.park(rex), 0);
    let reply = reply_with(&mut world, request, |world| {
        rounds += 1;
        assert_eq!((rounds, ask(world, rex, "true")), (1, Reply::Solutions(vec![vec![]])));
    });
    assert!(matches!((rounds, reply), (1, Reply::Parked(_))));
}

#[test]
fn a_park_in_the_middle_of_a_tick_keeps_no_other_dog_waiting() {
    let (mut world, _) = world_with(options(), "greet");
    let fido = spawn(&mut world, "fido");
    world.add_goal(fido, term("stroll"), None);
    let diary = tick_with(&mut world, Pace::Lockstep, |world, event| {
        if matches!(event, Event::Start { agent, .. } if *agent == fido) {
            park(world, fido);
        }
    });
    assert_eq!(diary, ["bark(hello)", "walk(1)", "stop", "bark(again)"]);
}

#[test]
fn what_starts_after_a_sense_has_asked_is_sensed_before_its_report() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("dog.asl"), DOG).unwrap();
    let (server, url) = mind_server(folder.path(), "127.0.0.1:0");
    let (mut world, rex) = world_with(Options::new(url, "park"), "greet");
    ask(&mut world, rex, "true");
    server.signal("STOP");
    assert_eq!(tick_with(&mut world, Pace::RealTime, |_, _| {}), ["sense"]);
    let diary = tick_with(&mut world, Pace::RealTime, |world, event| {
        if matches!(event, Event::Sense { .. }) {
            server.signal("CONT");
            ask(world, rex, "true");
        }
    });
    assert_eq!(diary[..3], ["sense", "bark(hello)", "sense"]);
}

#[test]
fn the_next_action_is_foreseen_and_starts_before_the_frame() {
    let (mut world, rex) = world_with(options(), "stroll");
    for _ in 0..2 {
        tick_with(&mut world, Pace::RealTime, |_, _| {});
    }
    assert_eq!(world.next_action(rex), Some(&term("walk(2)")));
    world.report(rex, 1, Outcome::Succeeded);
    assert_eq!(tick_with(&mut world, Pace::RealTime, |_, _| {}), ["sense", "walk(2)"]);
    assert_eq!(world.next_action(rex), None);
}

#[test]
fn a_sense_with_a_period_is_due_at_first_and_then_once_in_each() {
    let (mut world, rex) = world_with(options(), "stroll");
    let mut turns = Vec::new();
    for _ in 0..11 {
        tick_with(&mut world, Pace::Lockstep, |world, event| {
            if matches!(event, Event::Sense { .. }) && world.is_due(rex, 0.5) {
                turns.push(world.ticks());
            }
        });
    }
    assert_eq!(turns, [1, turns[1], turns[1] + 5]);
}

#[test]
fn check_reads_a_manifest_as_a_body_file() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("dog.asl");
    std::fs::write(program.with_extension("body"), dog().percept("Big Cat", 1).to_body_file()).unwrap();
    let check = |source: &str| {
        std::fs::write(&program, source).unwrap();
        run("mindwire", &["check", "--strict", program.to_str().unwrap()])
    };
    check("+'Big Cat'(Cat) <- bark(Cat); walk(3).").succeeded();
    let report = check("+'Big Cat'(Cat) <- bakr(Cat).").failed_with(&[]).stdout;
    assert!(report.contains("bark/1"), "{report}");
}
