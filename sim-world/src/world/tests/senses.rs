use super::*;

const CAKES: &str = r#"
percepts = [
    { term = "see(It)", sense = "sight", of = "cake" },
    { term = "smell(It)", sense = "smell", of = "cake" },
    { term = "scent(It, Distance)", sense = "smell", of = "cake", asked = true },
]
objects = [
    { name = "ahead", kind = "cake", at = [14, 10] },
    { name = "too_far", kind = "cake", at = [15.5, 10] },
    { name = "aside", kind = "cake", at = [6, 15] },
    { name = "behind", kind = "cake", at = [2, 10] },
    { name = "at_heel", kind = "cake", at = [4, 10] },
    { name = "walled", kind = "cake", at = [8, 8] },
    { name = "fenced", kind = "cake", at = [9, 13] },
]
obstacles = [{ at = [7, 8.4], size = [0.2, 2] }, { at = [7, 11.6], size = [0.2, 2], low = true }]
"#;

#[test]
fn sight_is_a_cone_that_tall_obstacles_block() {
    let mut yard = yard("[1, 1]", CAKES);
    assert_eq!(yard.perceived("ann", "see"), ["see(ahead)", "see(at_heel)", "see(fenced)"]);
    assert_eq!(yard.perceived("ann", "offers")[0], "offers(ahead,food,3)");
    yard.does("ann", "move_to(behind)");
    assert_eq!(yard.perceived("ann", "see"), ["see(behind)", "see(at_heel)"]);
}

#[test]
fn looking_around_sweeps_the_cone_once_round() {
    let mut yard = yard("[1, 1]", CAKES);
    let before = yard.perceived("ann", "see");
    yard.start("ann", "look_around");
    yard.wait(0.4);
    assert_eq!(yard.perceived("ann", "see"), ["see(aside)", "see(at_heel)"]);
    assert_eq!((yard.ending("ann"), yard.perceived("ann", "see")), ("done".into(), before));
}

#[test]
fn smell_is_a_circle_that_nothing_blocks() {
    assert_eq!(yard("[1, 1]", CAKES).perceived("ann", "smell"), ["smell(behind)", "smell(at_heel)", "smell(walled)"]);
}

#[test]
fn what_must_be_asked_for_comes_nearest_first() {
    let yard = yard("[1, 1]", CAKES);
    assert_eq!(yard.asked("ann", "scent(_, _)"), ["scent(at_heel,1)", "scent(behind,3)", "scent(walled,4)"]);
    assert_eq!(yard.perceived("ann", "scent"), NONE);
}

#[test]
fn the_distance_to_a_named_thing_is_told_wherever_it_is_and_only_if_asked() {
    let yard = yard("[1, 1]", &CAKES.replace("objects = [", r#"objects = [{ kind = "axe", in = "bob" },"#));
    for (object, metres) in [("too_far", 10.5), ("walled", 3.61), ("bob", 9.85), ("axe1", 9.85), ("ann", 0.0)] {
        assert_eq!(yard.asked("ann", &format!("distance({object}, _)")), [format!("distance({object},{metres})")]);
    }
    assert_eq!(yard.asked("ann", "distance(at(1, 1), _)"), ["distance(at(1,1),9.85)"]);
    for pattern in ["distance(moon, _)", "distance(3, _)", "distance(at(1, north), _)"] {
        assert_eq!(yard.asked("ann", pattern), NONE);
    }
    assert_eq!(yard.perceived("ann", "distance"), NONE);
}

#[test]
fn distances_to_no_thing_in_particular_are_to_those_in_sight_nearest_first() {
    assert_eq!(
        yard("[1, 1]", CAKES).asked("ann", "distance(_, _)"),
        ["distance(at_heel,1)", "distance(fenced,5)", "distance(ahead,9)"]
    );
}

#[test]
fn a_world_s_own_distance_stays_and_a_body_without_hands_has_none() {
    let own = yard("[1, 1]", &CAKES.replace("scent(", "distance("));
    assert_eq!(own.asked("ann", "distance(_, _)"), ["distance(at_heel,1)", "distance(behind,3)", "distance(walled,4)"]);

    let text = format!("agents = {{ name = 'rex', body = 'dog' }}\n{YARD}\n[bodies.dog]\nsight = 9");
    let scenario = Scenario::parse("yard", "world.toml", text.as_bytes()).unwrap();
    let declares = |manifest: &body_client::Manifest| format!("{manifest:?}").contains(r#""distance""#);
    assert_eq!(Vec::from_iter(scenario.manifests().iter().map(declares)), [true, false]);
    let world = World::new(scenario.model, 1).unwrap();
    assert_eq!(world.answer(world.named("rex").unwrap(), &"distance(rex, _)".parse().unwrap()), []);
}

#[test]
fn a_sound_reaches_each_hearer_by_its_own_range() {
    let agents = r#"agents = [
        { name = "ann", body = "person", at = [5, 10] }, { name = "near", body = "person", at = [10, 10] },
        { name = "far", body = "person", at = [12, 10] }, { name = "keen", body = "person", at = [25, 10], hearing = 30 },
        { name = "deaf", body = "person", at = [6, 10], hearing = 0 },
    ]"#;
    let mut yard = yard_with(agents, "");
    yard.does("ann", "shout");
    assert_eq!(yard.events(), ["near shouted(ann)", "keen shouted(ann)"]);
}

#[test]
fn touch_tells_of_the_own_body_and_bag_alone() {
    let more = r#"objects = [{ kind = "axe", in = "ann" }, { kind = "axe", in = "bob" }, { kind = "axe", at = [5.5, 10] }]
        percepts = [
            { term = "feel(It, It.edge)", sense = "touch", of = "axe" },
            { term = "feel(It, It.health)", sense = "touch", of = "person" },
        ]"#;
    assert_eq!(yard("[6, 10]", more).perceived("ann", "feel"), ["feel(ann,3)", "feel(axe1,0.3)"]);
}

#[test]
fn a_world_at_rest_is_not_sensed_again() {
    let mut yard = yard("[1, 1]", CAKES);
    yard.world.changed = false;
    yard.wait(1.0);
    assert!(!yard.world.changed);
}
