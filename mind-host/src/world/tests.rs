//! A world through its checkpoints and saves, in the wire's terms.

use mindwire_proto::v1::{self as proto, Opening, RefusalKind, command::Order};

use super::HostedWorld;
use crate::{Minds, WorldSettings, edge};

pub fn minds(source: &str) -> Minds {
    Minds::compile("minds".as_ref(), ["dog.asl"], &|_| Ok(source.into())).unwrap()
}

pub fn hello(opening: Opening) -> proto::Hello {
    let action = |name: &str| proto::ActionSpec {
        name: name.into(),
        arity: 1,
        kind: proto::ActionKind::Fixed.into(),
        channels: vec![name.into()],
    };
    let dog =
        proto::Manifest { kind: "dog".into(), actions: vec![action("walk"), action("say")], percepts: Vec::new() };
    proto::Hello { world_id: "yard".into(), seed: 5, bodies: vec![dog], opening: opening.into(), ..Default::default() }
}

pub fn frame(tick: u64) -> proto::BodyFrame {
    proto::BodyFrame { number: tick, tick, time_ms: tick * 100, ..Default::default() }
}

pub fn with_rex(frame: proto::BodyFrame) -> proto::BodyFrame {
    let rex =
        proto::Spawn { agent: 1, name: "rex".into(), mind: "dog".into(), body: "dog".into(), ..Default::default() };
    proto::BodyFrame { spawns: vec![rex], ..frame }
}

pub fn commands(answer: &proto::MindFrame) -> String {
    let shown = answer.commands.iter().map(|command| match &command.order {
        Some(Order::Start(start)) => format!("{} {}", start.id, edge::text(&start.action)),
        other => format!("{other:?}"),
    });
    shown.collect::<Vec<_>>().join("; ")
}

pub const WALKER: &str = "!go. +!go <- walk(home). -!go[reason(R)] <- say(R).";

fn walking(source: &str, settings: &WorldSettings) -> (HostedWorld, Vec<u8>) {
    let mut world = HostedWorld::open(&hello(Opening::Unspecified), &minds(source), settings).unwrap();
    let save = world.answer(proto::BodyFrame { save: true, ..with_rex(frame(1)) }).save;
    (world, save)
}

#[test]
fn a_save_is_loaded_with_a_resync_or_exactly() {
    let (settings, (_, save)) = (WorldSettings::default(), walking(WALKER, &WorldSettings::default()));
    let load =
        |opening| HostedWorld::open(&proto::Hello { save: save.clone(), ..hello(opening) }, &minds(WALKER), &settings);
    let mut loaded = load(Opening::Load).unwrap();
    assert_eq!((loaded.agents(), commands(&loaded.answer(with_rex(frame(1)))).as_str()), (1, "1 walk(home)"));
    let answer = load(Opening::LoadExact).unwrap().answer(frame(2));
    assert_eq!((answer.commands.len(), answer.problems.len(), answer.save.len()), (0, 0, 0));
    let cut = proto::Hello { save: save[..save.len() - 1].into(), ..hello(Opening::Load) };
    assert_eq!(HostedWorld::open(&cut, &minds(WALKER), &settings).err().unwrap().kind(), RefusalKind::BadSave);
}

#[test]
fn a_thawed_world_has_its_own_programs_until_it_is_given_the_server_s() {
    let (settings, newer) = (WorldSettings::default(), minds(&format!("{WALKER} !new. +!new <- say(new).")));
    let checkpoint = walking(WALKER, &settings).0.freeze().encode();
    for (reloads, expected) in [(false, "8 walk(home)"), (true, "8 walk(home); 9 say(new)")] {
        let (mut world, is_exact) = HostedWorld::thaw("yard", &checkpoint, &newer, &settings).unwrap();
        assert!(is_exact && world.freeze().encode() == checkpoint && world.reloads(&minds(WALKER)).is_empty());
        world.reloads(&newer).iter().filter(|_| reloads).for_each(|input| world.take(input));
        world.resync(&proto::Hello { last_action: 7, ..hello(Opening::Resync) }).unwrap();
        assert_eq!(commands(&world.answer(with_rex(frame(1)))), expected);
    }
}

#[test]
fn a_faulty_resync_changes_nothing() {
    let mut world = walking(WALKER, &WorldSettings::default()).0;
    let (before, mut faulty) = (world.freeze().encode(), hello(Opening::Resync));
    faulty.bodies.push(faulty.bodies[0].clone());
    assert_eq!(world.resync(&faulty).unwrap_err().kind(), RefusalKind::BadHello);
    assert!(world.freeze().encode() == before);
}

#[test]
fn limits_are_the_checkpoint_s_until_a_resync() {
    let source = "!go. +!go <- walk(f(home)); !go. -!go[reason(R)] <- say(R); !go.";
    let checkpoint = walking(source, &WorldSettings { term_depth: 2, ..WorldSettings::default() }).0.freeze().encode();
    let mut world = HostedWorld::thaw("yard", &checkpoint, &minds(source), &WorldSettings::default()).unwrap().0;
    assert_eq!(commands(&world.answer(frame(2))), "2 say(unsendable)");
    world.resync(&hello(Opening::Resync)).unwrap();
    assert_eq!(commands(&world.answer(with_rex(frame(1)))), "3 say(unsendable)");
    let reports = vec![proto::ActionReport { action: 3, status: proto::ActionStatus::Succeeded.into(), reason: None }];
    assert_eq!(commands(&world.answer(proto::BodyFrame { reports, ..frame(2) })), "4 walk(f(home))");
}
