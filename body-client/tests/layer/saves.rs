//! A layer that is saved and loaded goes on as if it had not been.

use body_client::proto::{self, AddGoal, goal_change::Change};
use body_client::seal::Seal;
use body_client::{AgentId, Audience, GoalId, Layer, Message, SaveError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::exactly_once::{Minds, Move, any_move};
use crate::game::{Kennel, REX, Tokens, dog, sensed, start, term, wire};

const SEAL: Seal = Seal { magic: *b"MWLAYER\n", version: 1 };
/// `busy().layer.save()` in the first version. Every release must load it.
const FIXTURE: &[u8] = include_bytes!("../fixtures/layer-1.save");

/// Something of every sort that a layer holds.
fn busy() -> Kennel {
    let mut world = Kennel::new();
    let [gone, refused] = ["fido", "spot"].map(|name| world.spawn(name));
    world.layer.senses().set(REX, "smell", [term("bone")]);
    let goal = world.layer.add_goal(REX, term("fetch(ball)"), Some(2)).unwrap();
    world.frame();
    world.game.known = vec![term("far(cat)")];
    let threshold =
        proto::Threshold { belief: "scared".into(), above: true, level: 0.5, until_level: 0.4, holds: true };
    let thresholds = vec![threshold];
    world.answer(proto::MindFrame {
        queries: vec![proto::SenseQuery { id: 4, agent: 1, pattern: Some(wire(&term("far(X)"))) }],
        emotions: vec![proto::EmotionChange {
            agent: 1,
            name: "fear".into(),
            level: 0.75,
            rate: -0.25,
            thresholds,
            ..Default::default()
        }],
        phases: vec![proto::PhaseChange { agent: 1, behavior: "hunt".into(), phase: "execute".into() }],
        problems: vec![proto::Problem { kind: proto::ProblemKind::SpawnRefused.into(), agent: 3, message: "".into() }],
        ..Default::default()
    });
    world.order(REX, [start(1, "walk(2)"), start(2, "jump(1)"), start(3, "yap")]);
    world.tick();
    world.layer.despawn(&mut world.game, gone);
    world.spawn("pup");
    world.layer.senses().add(Audience::Everyone, term("day"));
    world.layer.senses().add(refused, term("unheard"));
    world.layer.senses().event(REX, term("bang"));
    world.layer.drop_goal(goal);
    let [sender, receiver, performative] = ["player", "rex", "tell"].map(String::from);
    world.layer.send(Message { sender, receiver, performative, content: term("sit") });
    world
}

fn load(save: &[u8]) -> Result<Layer<Tokens>, SaveError> {
    Layer::load([dog()], save)
}

#[test]
fn the_first_version_opens_with_all_that_it_held() {
    let (mut loaded, mut kept) = (Kennel { layer: load(FIXTURE).unwrap(), ..busy() }, busy());
    assert_eq!(
        (loaded.layer.emotions(REX), loaded.layer.phase(REX)),
        (kept.layer.emotions(REX), kept.layer.phase(REX))
    );
    assert_eq!(loaded.layer.emotions(REX)[0].level_at(1000), 0.5);
    let frame = loaded.frame();
    assert_eq!(frame, proto::BodyFrame { number: 1, ..kept.frame() });
    assert_eq!(sensed(&frame), "0+day 1!bang");
    let counts =
        [frame.despawns.len(), frame.spawns.len(), frame.reports.len(), frame.answers.len(), frame.messages.len()];
    assert_eq!(counts, [1, 1, 2, 1, 1]);
    assert_eq!([loaded.tick(), loaded.tick()], ["walk rest(legs)", "jump rest(legs,tail)"]);
    assert_eq!((loaded.spawn("new"), loaded.layer.add_goal(REX, term("sit"), None)), (AgentId(5), Some(GoalId(2))));

    loaded.layer.resync(&mut loaded.game);
    let frame = loaded.frame();
    assert_eq!(sensed(&frame), "0+day 1+bone 3+unheard");
    let fetch = AddGoal { id: 1, goal: Some(wire(&term("fetch(ball)"))), priority: Some(proto::Priority { value: 2 }) };
    assert_eq!(
        Vec::from_iter(frame.goals.into_iter().take(2).flat_map(|it| it.change)),
        [Change::Add(fetch), Change::Drop(1)]
    );
}

#[test]
fn what_cannot_be_saved_or_loaded_says_why() {
    let mut world = busy();
    let save = world.layer.save().unwrap();
    assert_eq!(load(b"a photograph").err(), Some(SaveError::NotASave));
    assert_eq!(load(&save[..save.len() - 1]).err(), Some(SaveError::Damaged("it is cut short".into())));
    assert_eq!(load(&Seal { version: 2, ..SEAL }.wrap(&[])).err(), Some(SaveError::Newer { found: 2, known: 1 }));
    let misfit = Layer::<f64>::load([dog()], &save).err().unwrap().to_string();
    assert!(misfit.starts_with("the state of the action `walk(2)` does not fit: "), "{misfit}");
    world.frame();
    assert_eq!(world.layer.save(), Err(SaveError::Unanswered));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn loading_after_every_move_changes_nothing(moves in proptest::collection::vec(any_move(), 1..80)) {
        let [kept, reloaded] = [false, true].map(|reloads| {
            let (mut world, mut minds) = (Kennel::new(), Minds::with_rex());
            // No save fits a layer between a resync and its first frame.
            for next in moves.iter().filter(|next| !matches!(next, Move::Resync)) {
                minds.play(&mut world, next.clone());
                world.answer(proto::MindFrame::default());
                if reloads {
                    world.layer = load(&world.layer.save().unwrap()).unwrap();
                }
            }
            (proto::BodyFrame { number: 0, ..world.frame() }, minds, world.game.log, world.game.notices)
        });
        prop_assert_eq!(kept, reloaded);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn no_damage_beneath_the_checksum_leads_to_a_panic(damage in proptest::collection::vec(any::<(usize, u8)>(), 1..4)) {
        let mut bytes = SEAL.open::<1>(FIXTURE).unwrap()[0].to_vec();
        for (place, byte) in damage {
            let place = place % bytes.len();
            match byte {
                0..16 => drop(bytes.splice(place..=place, [0xff; 9].into_iter().chain([1]))),
                _ => bytes[place] = byte - 16,
            }
        }
        if let Ok(layer) = load(&SEAL.wrap(&[&bytes])) {
            let mut world = Kennel { layer, game: crate::game::Game { lenient: true, ..Default::default() } };
            let pup = world.spawn("pup");
            world.layer.add_goal(pup, term("sit"), None);
            world.tick();
            prop_assert!(world.frame().spawns.iter().any(|spawn| spawn.agent == pup.0));
            world.layer.despawn(&mut world.game, REX);
            world.layer.resync(&mut world.game);
            prop_assert_eq!(world.frame().number, 1);
        }
    }
}

#[test]
fn a_way_is_kept_in_a_save_and_goes_with_its_agent_or_its_minds() {
    let way = [term("walk(2)"), term("yap")];
    let show = |world: &mut Kennel, actions: &[_]| {
        let change = |agent| proto::WayChange { agent, actions: actions.iter().map(wire).collect() };
        world.frame();
        world.answer(proto::MindFrame { ways: vec![change(1), change(99)], ..Default::default() });
        assert_eq!(world.layer.way(REX), actions);
    };
    let mut world = busy();
    show(&mut world, &way);
    assert_eq!(load(&world.layer.save().unwrap()).unwrap().way(REX), way);
    show(&mut world, &[]);
    show(&mut world, &way);
    world.layer.resync(&mut world.game);
    assert!(world.layer.way(REX).is_empty());
    show(&mut world, &way);
    world.layer.despawn(&mut world.game, REX);
    assert!(world.layer.way(REX).is_empty());
}
