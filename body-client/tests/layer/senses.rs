use body_client::{Audience, proto};

use crate::game::{Kennel, REX, sensed, term, text, wire};

#[test]
fn a_world_where_nothing_changed_sends_only_the_time() {
    let mut world = Kennel::new();
    world.layer.senses().set(REX, "smell", [term("bone"), term("cat")]);
    assert_eq!(world.sensed(), "1+bone 1+cat");
    world.layer.senses().set(REX, "smell", [term("cat"), term("bone"), term("cat")]);
    let frame = world.layer.take_frame(&mut world.game, 7, 350);
    assert_eq!(frame, proto::BodyFrame { number: 3, tick: 7, time_ms: 350, unanswered: 1, ..Default::default() });
}

#[test]
fn losses_go_before_gains_and_gains_keep_their_order() {
    let mut world = Kennel::new();
    world.layer.senses().set(REX, "smell", [term("at(1)"), term("bone")]);
    world.frame();
    world.layer.senses().set(REX, "smell", [term("zebra"), term("bone"), term("at(2)"), term("zebra")]);
    assert_eq!(world.sensed(), "1-at(1) 1+zebra 1+at(2)");
}

#[test]
fn a_percept_lasts_while_any_sense_has_it() {
    let mut world = Kennel::new();
    let senses = world.layer.senses();
    senses.set(REX, "smell", [term("cat")]);
    senses.set(REX, "sight", [term("cat")]);
    senses.add(REX, term("cat"));
    senses.set(REX, "smell", []);
    senses.remove(REX, &term("cat"));
    assert_eq!(world.sensed(), "1+cat");
    world.layer.senses().set(REX, "sight", []);
    assert_eq!(world.sensed(), "1-cat");
}

#[test]
fn changes_between_two_frames_queue_up_in_order() {
    let mut world = Kennel::new();
    for hour in ["hour(1)", "hour(2)"] {
        world.layer.senses().set(Audience::Everyone, "clock", [term(hour)]);
        world.layer.senses().event(REX, term("chime"));
    }
    assert_eq!(world.sensed(), "0+hour(1) 0-hour(1) 0+hour(2) 1!chime 1!chime");
}

#[test]
fn an_agent_that_comes_and_goes_between_frames_is_never_mentioned() {
    let mut world = Kennel::new();
    let mayfly = world.spawn("mayfly");
    world.layer.senses().add(mayfly, term("day"));
    world.layer.senses().event(mayfly, term("dusk"));
    world.layer.add_goal(mayfly, term("live"), None);
    world.layer.despawn(&mut world.game, mayfly);
    world.layer.senses().add(mayfly, term("night"));
    assert_eq!(world.frame(), proto::BodyFrame { number: 2, ..Default::default() });
}

#[test]
fn a_resync_sends_agents_and_percepts_afresh_and_no_stale_event() {
    let mut world = Kennel::new();
    let fido = world.spawn("fido");
    let senses = world.layer.senses();
    senses.add(Audience::Everyone, term("day"));
    senses.set(REX, "smell", [term("cat"), term("bone")]);
    senses.set(REX, "sight", [term("cat")]);
    world.frame();
    world.layer.senses().event(REX, term("stale"));
    world.layer.resync(&mut world.game);
    world.layer.despawn(&mut world.game, fido);
    world.layer.senses().set(REX, "smell", [term("cat")]);
    world.layer.senses().event(REX, term("fresh"));

    let frame = world.frame();
    assert_eq!(sensed(&frame), "0+day 1+cat 1!fresh");
    assert_eq!(frame.spawns.iter().map(|spawn| spawn.name.as_str()).collect::<Vec<_>>(), ["rex"]);
    assert_eq!((frame.number, frame.despawns), (1, vec![]));
}

#[test]
fn an_agent_whose_spawn_was_refused_is_left_out_until_a_resync() {
    let mut world = Kennel::new();
    let problem = |kind: proto::ProblemKind| proto::Problem { kind: kind.into(), agent: 1, message: "no".into() };
    let problems = vec![problem(proto::ProblemKind::SpawnRefused), problem(proto::ProblemKind::UnknownAgent)];
    world.answer(proto::MindFrame { problems, ..Default::default() });
    assert_eq!(world.game.notices.len(), 1, "the second problem only follows from the first");
    world.layer.senses().add(REX, term("day"));
    assert_eq!(world.sensed(), "");
    world.layer.resync(&mut world.game);
    assert_eq!(world.sensed(), "1+day");
}

#[test]
fn a_query_is_answered_with_the_matches_alone() {
    let mut world = Kennel::new();
    world.game.known = ["far(cat,9)", "far(bone,2)", "near(cat,1)", "far(cat,3)"].map(term).into();
    let query = proto::SenseQuery { id: 4, agent: 1, pattern: Some(wire(&term("far(cat, D)"))) };
    world.answer(proto::MindFrame { queries: vec![query], ..Default::default() });
    let answers = world.frame().answers;
    assert_eq!(answers.iter().map(|answer| answer.query).collect::<Vec<_>>(), [4]);
    assert_eq!(answers[0].matches.iter().map(text).collect::<Vec<_>>(), ["far(cat,9)", "far(cat,3)"]);
}

#[test]
fn an_emotion_drifts_from_the_time_of_the_frame_that_was_answered() {
    let mut world = Kennel::new();
    world.layer.take_frame(&mut world.game, 1, 1000);
    world.layer.take_frame(&mut world.game, 2, 2000);
    let fear = proto::EmotionChange { agent: 1, name: "fear".into(), level: 0.5, rate: -0.25, ..Default::default() };
    let phase = proto::PhaseChange { agent: 1, behavior: "flee".into(), phase: "init".into() };
    world.answer(proto::MindFrame { emotions: vec![fear], phases: vec![phase], ..Default::default() });
    assert_eq!([1000, 2000, 9000].map(|time| world.layer.emotions(REX)[0].level_at(time)), [0.5, 0.25, 0.0]);
    assert_eq!(world.layer.phase(REX).unwrap().behavior, "flee");

    let idle = proto::PhaseChange { agent: 1, ..Default::default() };
    world.answer(proto::MindFrame { phases: vec![idle], ..Default::default() });
    assert_eq!(world.layer.phase(REX), None);
}
