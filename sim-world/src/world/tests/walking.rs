use super::*;

#[test]
fn a_walk_takes_its_length_over_the_speed() {
    let mut yard = yard("[1, 1]", "");
    yard.does("ann", "move_to(at(15, 10))");
    assert!(yard.at("ann").distance(DVec2::new(15.0, 10.0)) < 0.06);
    assert_eq!(yard.world.state.tick, 101);
    assert!((yard.world.state.walked - 10.0).abs() < 0.06);
}

#[test]
fn a_walk_leaves_a_dead_end_and_rounds_a_tree_to_what_is_out_of_sight() {
    let trap = "obstacles = [{ at = [8, 10], size = [1, 7] }, { at = [6, 7], size = [5, 1] }, { at = [6, 13], size = [5, 1] }]";
    let objects = r#"objects = [{ kind = "cake", at = [20, 10] }, { kind = "tree", at = [15, 12] }]"#;
    let mut yard = yard("[1, 1]", &format!("{trap}\n{objects}"));
    yard.does("ann", "move_to(cake1)");
    assert!(yard.at("ann").distance(yard.at("cake1")) < 1.0);
}

#[test]
fn a_walk_ends_inside_an_open_place_and_beside_a_solid_one() {
    let mut yard = yard("[1, 1]", "objects = [{ kind = 'table', at = [12, 10] }, { kind = 'shed', at = [20, 10] }]");
    yard.does("ann", "move_to(table1)");
    assert!(yard.at("ann").distance(yard.at("table1")) < 1.1);
    yard.does("ann", "move_to(shed1)");
    assert!((1.9..2.2).contains(&yard.at("ann").distance(yard.at("shed1"))));
}

#[test]
fn a_walk_fails_with_its_reason() {
    let mut yard = yard("[25, 5]", "obstacles = [{ at = [20, 10], size = [0.2, 20] }]");
    assert_eq!(yard.attempt("ann", "move_to(bob)"), "no_path");
    assert_eq!(yard.attempt("ann", "move_to(at(-1, 3))"), "no_path");
    assert_eq!(yard.attempt("ann", "move_to(nobody)"), "gone");
    assert_eq!(yard.attempt("ann", "move_to([1])"), "wrong_kind");
    assert_eq!(yard.attempt("ann", "chop(bob)"), "wrong_kind");
}

#[test]
fn a_walk_fails_when_its_target_vanishes() {
    let mut yard =
        yard("[1, 1]", "objects = [{ kind = 'cake', at = [25, 10] }]\nrules = [{ at = 2, do = 'remove cake1' }]");
    assert_eq!(yard.attempt("ann", "move_to(cake1)"), "gone");
    assert_eq!(yard.world.state.tick, 41);
}

#[test]
fn two_who_meet_head_on_pass_each_other() {
    let mut yard = yard("[15, 10]", "");
    yard.start("bob", "move_to(at(5, 10))");
    yard.does("ann", "move_to(at(15, 10))");
    assert_eq!(yard.ending("bob"), "done");
    assert!(yard.world.state.walked < 22.0);
}

#[test]
fn somebody_standing_in_the_only_door_blocks_it() {
    let mut yard =
        yard("[10, 10]", "obstacles = [{ at = [10, 4.7], size = [1, 9.4] }, { at = [10, 15.3], size = [1, 9.4] }]");
    assert_eq!(yard.attempt("ann", "move_to(at(15, 10))"), "blocked");
    yard.does("bob", "move_to(at(20, 3))");
    yard.does("ann", "move_to(at(15, 10))");
}

#[test]
fn a_runner_catches_up_with_a_wanderer() {
    let mut yard = yard("[20, 10]", "");
    yard.start("bob", "wander");
    yard.does("ann", "move_to(bob)");
    assert!(yard.at("ann").distance(yard.at("bob")) < 1.2);
}

#[test]
fn flight_gains_ground_even_from_a_corner() {
    let mut yard = yard("[0.5, 0.5]", "");
    yard.does("ann", "move_to(bob)");
    yard.does("bob", "run_from(ann)");
    yard.does("ann", "run_from(bob)");
    assert!(yard.at("ann").distance(yard.at("bob")) > 6.0);
}

const CROWD: &str = r#"
agents = [{ body = "person", count = 25 }]
objects = [{ kind = "tree", count = 8 }, { kind = "shed", at = [15, 10] }]
obstacles = [{ at = [8, 10], size = [0.3, 12] }, { at = [22, 5], radius = 3 }]
"#;

fn wandering_crowd() -> Yard {
    let mut yard = yard_with(CROWD, "");
    (1..=25).for_each(|number| yard.start(&format!("person{number}"), "wander"));
    yard.wait(20.0);
    yard
}

#[test]
fn a_crowd_keeps_moving_and_does_the_same_each_time() {
    let (one, other) = (wandering_crowd(), wandering_crowd());
    assert_eq!(one.endings, []);
    assert!(one.world.state.walked > 0.8 * 25.0 * 20.0 * 1.4, "only {} m", one.world.state.walked);
    assert_eq!(format!("{:?}", one.world.state), format!("{:?}", other.world.state));
}

#[test]
fn a_crowd_with_no_spot_given_covers_the_world() {
    let yard = yard_with("agents = [{ body = 'person', count = 41 }]", "");
    for corner in [[0.0, 0.0], [15.0, 0.0], [0.0, 10.0], [15.0, 10.0]].map(DVec2::from) {
        let inside = |at: DVec2| at.cmpge(corner).all() && at.cmplt(corner + DVec2::new(15.0, 10.0)).all();
        assert!((7..=14).contains(&yard.world.things().filter(|thing| inside(thing.at)).count()), "{corner}");
    }
}

#[test]
fn a_world_without_room_says_for_whom() {
    let text = "version = 1\nsize = [2, 2]\nbodies.cow.radius = 0.9\nagents = [{ body = 'cow', count = 2 }]";
    let scenario = Scenario::parse("pen", "world.toml", text.as_bytes()).unwrap();
    assert_eq!(World::new(scenario.model, 1).unwrap_err(), "cow2");
}

#[test]
fn a_walk_goes_round_a_tree_that_grows_in_its_way() {
    let more = "objects = [{ kind = 'cake', at = [12, 10] }]\nrules = [{ at = 1, do = 'add tree at cake1' }]";
    let mut yard = yard("[1, 1]", more);
    yard.does("ann", "move_to(at(20, 10))");
    assert_eq!(yard.at("tree1"), DVec2::new(12.0, 10.0));
    assert!((15.05..15.5).contains(&yard.world.state.walked));
}
