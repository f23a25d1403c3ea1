//! Emotions that decay, and those with arguments.

use body_client::{Layer, proto};
use mindwire_proto::packed::Writer;

use crate::game::{Kennel, REX, Tokens, dog};

fn decaying(name: &str, level: f64, halflife_ms: f64, rest: f64) -> proto::EmotionChange {
    let decay = Some(proto::Decay { halflife_ms, rest });
    proto::EmotionChange { agent: 1, name: name.into(), level, decay, ..Default::default() }
}

/// As the answer to a frame at 1 s.
fn tell(world: &mut Kennel, emotions: Vec<proto::EmotionChange>) {
    world.layer.take_frame(&mut world.game, 1, 1000);
    world.answer(proto::MindFrame { emotions, ..Default::default() });
}

fn names(world: &Kennel) -> Vec<&str> {
    world.layer.emotions(REX).iter().map(|emotion| emotion.name.as_str()).collect()
}

#[test]
fn a_level_decays_from_either_side_and_comes_to_rest() {
    let mut world = Kennel::new();
    tell(&mut world, vec![decaying("anger(bob)", 0.75, 500.0, 0.25), decaying("trust", 0.0, 1000.0, 0.5)]);
    let [anger, trust] = world.layer.emotions(REX) else { panic!("{:?}", names(&world)) };
    assert_eq!([0, 1000, 1500, 2000, 5500].map(|time| anger.level_at(time)), [0.75, 0.75, 0.5, 0.375, 0.25]);
    assert_eq!([1000, 2000, u64::MAX].map(|time| trust.level_at(time)), [0.0, 0.25, 0.5]);
    assert!((anger.rate_at_level(0.5) - (anger.level_at(1501) - anger.level_at(1499)) * 500.0).abs() < 1e-6);
    assert_eq!(anger.rate_at_level(0.25), 0.0);
}

#[test]
fn a_decay_without_a_halflife_is_none() {
    let mut world = Kennel::new();
    for halflife_ms in [0.0, -1.0, f64::NAN] {
        tell(&mut world, vec![decaying("fear", 0.5, halflife_ms, 0.0)]);
        let fear = &world.layer.emotions(REX)[0];
        assert_eq!((fear.level_at(2000), fear.rate_at_level(0.5)), (0.5, 0.0));
    }
}

#[test]
fn a_packed_change_ends_a_decay() {
    let (mut world, mut arrays) = (Kennel::new(), Writer::default());
    tell(&mut world, vec![decaying("fear", 1.0, 500.0, 0.0)]);
    arrays.emotion(1, "fear", 0.5, 0.25, 0);
    world.layer.take_frame(&mut world.game, 2, 2000);
    world.answer(proto::MindFrame { packed_emotions: arrays.take(), ..Default::default() });
    assert_eq!(world.layer.emotions(REX)[0].level_at(3000), 0.75);
}

#[test]
fn one_with_arguments_is_forgotten_when_it_is_over_or_the_minds_start_over() {
    let mut world = Kennel::new();
    let felt = |name| decaying(name, 0.5, 500.0, 0.0);
    tell(&mut world, ["anger(bob)", "fear", "anger(ann)"].map(felt).into());
    tell(&mut world, ["anger(bob)", "anger(eve)"].map(|name| proto::EmotionChange { over: true, ..felt(name) }).into());
    assert_eq!(names(&world), ["fear", "anger(ann)"]);
    world.layer.resync(&mut world.game);
    assert_eq!(names(&world), ["fear"]);
}

#[test]
fn a_saved_layer_keeps_a_decay() {
    let mut world = Kennel::new();
    tell(&mut world, vec![decaying("anger(bob)", 0.75, 500.0, 0.25)]);
    let loaded = Layer::<Tokens>::load([dog()], &world.layer.save().unwrap()).unwrap();
    assert_eq!(loaded.emotions(REX), world.layer.emotions(REX));
    assert_eq!(loaded.emotions(REX)[0].level_at(1500), 0.5);
}
