use crate::Scenario;
use crate::world::World;

const PASTURE: &str = r#"
version = 1
size = [20, 10]
crowd = { of = "sheep", count = 16 }
obstacles = [{ at = [15, 5], radius = 1 }]
bodies.sheep.actions = []
bodies.shepherd.actions = []
kinds.hay = {}
agents = [{ body = "sheep", count = 3 }, { body = "sheep", count = 1 }, { body = "shepherd" }]
objects = [{ kind = "hay", count = 2 }]
rules = [{ every = 1, when = "count(hay) < 5", do = "add hay" }]
"#;

fn parse(text: &str) -> Result<Scenario, String> {
    Scenario::parse("pasture", "world.toml", text.as_bytes()).map_err(|error| error.to_string())
}

fn pasture(sheep: usize) -> World {
    World::new(parse(PASTURE).unwrap().with_crowd("sheep", sheep).unwrap().model, 1).unwrap()
}

fn count(world: &World, kind: &str) -> usize {
    world.things().filter(|thing| world.kind(thing).name == kind).count()
}

#[test]
fn the_ground_and_what_is_spread_over_it_grow_with_the_crowd() {
    for sheep in [1, 2, 4, 7, 100, 1001] {
        let world = pasture(sheep);
        assert_eq!(["sheep", "hay", "shepherd"].map(|kind| count(&world, kind)), [sheep, sheep.div_ceil(2), 1]);
        assert!((world.model.size.element_product() / sheep as f64 - 50.0).abs() < 1e-9);
    }
    assert_eq!(parse(PASTURE).unwrap().model.size, [40.0, 20.0].into());
}

#[test]
fn obstacles_repeat_wherever_they_fit_whole() {
    let rocks = |sheep| pasture(sheep).model.barriers().count();
    assert_eq!([1, 4, 9, 16, 400].map(rocks), [0, 1, 1, 4, 100]);
}

#[test]
fn a_rule_supplies_each_plot_as_it_would_the_one() {
    for (sheep, plots) in [(4, 1), (400, 100)] {
        let mut world = pasture(sheep);
        let mut hay_a_second_later = || {
            for _ in 0..20 {
                world.advance();
                world.conclude();
            }
            count(&world, "hay")
        };
        assert_eq!([(); 5].map(|()| hay_a_second_later()), [3, 4, 5, 5, 5].map(|hay| hay * plots));
    }
}

#[test]
fn a_crowd_that_cannot_be_is_refused_with_the_cause() {
    let sized = |text: &str, of, count| parse(text).unwrap().with_crowd(of, count).unwrap_err().to_string();
    assert!(sized(PASTURE, "sheep", 0).contains("from 1 to 666664, not 0"));
    assert!(sized(PASTURE, "sheep", 666_665).contains("from 1 to 666664, not 666665"));
    assert!(sized(PASTURE, "dog", 5).contains("is of `sheep`, not of `dog`"));
    assert!(sized(&PASTURE.replace("crowd =", "#"), "sheep", 5).contains("`pasture` has no crowd"));
    assert!(sized(&PASTURE.replace("[20, 10]", "[50000, 10]"), "sheep", 17).contains("from 1 to 16,"));

    let written = |right, wrong| parse(&PASTURE.replace(right, wrong)).unwrap_err();
    assert!(written("of = \"sheep\"", "of = \"shep\"").contains("did you mean `sheep`?"));
    assert!(written("of = \"sheep\"", "of = \"shepherd\"").contains("nobody to grow from"));
    assert!(written("count = 16", "count = 0").contains("world.toml:4:"));
}
