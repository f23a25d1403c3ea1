use super::*;

#[test]
fn a_throw_hits_who_stands_and_misses_who_dodges() {
    let mut yard = yard("[13, 10]", "");
    yard.does("ann", "hurl(bob)");
    yard.wait(1.5);
    assert_eq!(yard.events(), ["bob incoming(stone1)", "bob hit(stone1)"]);
    yard.does("ann", "hurl(bob)");
    yard.does("bob", "dodge(stone2)");
    yard.wait(1.5);
    assert_eq!(yard.events(), ["bob incoming(stone2)"]);
    assert_eq!((yard.values("bob"), yard.world.things().count()), (&[2.0][..], 2));
}

#[test]
fn an_open_action_repeats_its_effects() {
    let mut yard = yard("[1, 1]", "");
    yard.start("ann", "hum");
    yard.wait(3.5);
    assert_eq!((yard.values("ann"), yard.endings.len()), (&[6.0][..], 0));
}

#[test]
fn days_and_nights_pass() {
    let mut yard = yard("[1, 1]", "day = { length = 24, start = 18.5 }");
    let sky = |yard: &Yard| [yard.perceived("ann", "hour"), yard.perceived("ann", "daylight")].concat();
    assert_eq!(sky(&yard), ["hour(18)", "daylight"]);
    yard.wait(2.0);
    assert_eq!(sky(&yard), ["hour(20)"]);
    yard.wait(10.0);
    assert_eq!((sky(&yard), yard.world.clock().unwrap().day), (vec!["hour(6)".into(), "daylight".into()], 2));
}

#[test]
fn a_rule_without_times_fires_once_each_time_its_condition_begins() {
    let more = r#"values = { heat = { rate = 1, max = 3 }, alarms = 0 }
        rules = [{ when = "World.heat > 2", do = "World.alarms += 1" }, { every = 10, do = "World.heat = 0" }]
        percepts = [{ term = "state(World.heat, World.alarms)", sense = "common" }]"#;
    let mut yard = yard("[1, 1]", more);
    yard.wait(9.0);
    assert_eq!(yard.perceived("ann", "state"), ["state(3,1)"]);
    yard.wait(3.5);
    assert_eq!(yard.perceived("ann", "state"), ["state(2.5,2)"]);
}

#[test]
fn a_timed_rule_replenishes_under_ever_new_names() {
    let more = r#"objects = [{ kind = "cake" }]
        rules = [{ every = 1, when = "count(cake) < 2", do = "add cake" }, { at = 4.5, of = "cake", do = "remove It" }]
        percepts = [{ term = "cake(It)", sense = "common", of = "cake" }]"#;
    let mut yard = yard("[1, 1]", more);
    yard.wait(4.0);
    assert_eq!(yard.perceived("ann", "cake"), ["cake(cake1)", "cake(cake2)"]);
    yard.wait(1.0);
    assert_eq!(yard.perceived("ann", "cake"), ["cake(cake3)"]);
}

#[test]
fn a_rule_notices_new_things_and_values_that_a_later_rule_sets() {
    let more = r#"values = { alarms = 0 }
        objects = [{ kind = "tree", at = [20, 5] }]
        rules = [
            { of = "tree", when = "It.wood == 5", do = "World.alarms += 1" },
            { at = 1, do = "tree1.wood = 4" }, { at = 2, do = "tree1.wood = 5" }, { at = 3, do = "add tree" },
        ]
        percepts = [{ term = "alarms(World.alarms)", sense = "common" }]"#;
    let mut yard = yard("[1, 1]", more);
    for (seconds, alarms) in [(1.5, 1), (1.0, 2), (1.0, 3), (1.0, 3)] {
        yard.wait(seconds);
        assert_eq!(yard.perceived("ann", "alarms"), [format!("alarms({alarms})")]);
    }
}
