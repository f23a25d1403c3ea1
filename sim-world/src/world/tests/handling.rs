use super::*;

const TOOLS: &str = r#"objects = [
    { name = "shed", kind = "shed", at = [12, 10] }, { name = "table", kind = "table", at = [12, 3] },
    { kind = "axe", in = "shed" }, { kind = "saw", in = "shed" }, { kind = "shield", at = [8, 12] },
    { name = "oak", kind = "tree", at = [20, 15] },
]"#;

fn out_of_place(yard: &Yard) -> Vec<&str> {
    yard.world.out_of_place().map(|thing| thing.name.as_str()).collect()
}

#[test]
fn a_tool_is_fetched_used_until_blunt_and_put_back() {
    let mut yard = yard("[1, 1]", TOOLS);
    assert_eq!(yard.perceived("ann", "place"), ["place(shield1,at(8,12))", "place(axe1,shed)", "place(saw1,shed)"]);
    assert_eq!(yard.attempt("ann", "pick_up(axe1)"), "too_far");
    yard.does("ann", "move_to(axe1); pick_up(axe1); move_to(oak)");
    assert_eq!(yard.perceived("ann", "carrying"), ["carrying(axe1)"]);
    assert_eq!(yard.attempt("ann", "chop(oak)"), "no_tool");
    yard.does("ann", "wield(axe1); chop(oak); chop(oak); chop(oak)");
    assert_eq!(yard.attempt("ann", "chop(oak)"), "blunt");
    assert_eq!((yard.values("axe1"), yard.values("oak")), (&[0.0][..], &[2.0][..]));
    assert_eq!(out_of_place(&yard), ["axe1"]);
    yard.does("ann", "stow(axe1); stow(axe1); move_to(shed); put_down(axe1)");
    assert_eq!((out_of_place(&yard), yard.world.state.handlings), (vec![], 4));
}

#[test]
fn an_object_lands_at_home_in_the_nearest_place_or_on_the_ground() {
    let mut yard = yard("[1, 1]", TOOLS);
    yard.does("ann", "move_to(shield1); pick_up(shield1); move_to(table); put_down(shield1)");
    assert!(yard.perceived("ann", "place").contains(&"place(shield1,table)".into()));
    yard.does("ann", "pick_up(shield1); move_to(at(3, 18)); put_down(shield1)");
    assert_eq!((yard.at("shield1"), out_of_place(&yard)), (yard.at("ann"), vec!["shield1"]));
    yard.does("ann", "pick_up(shield1); move_to(at(8, 12)); put_down(shield1)");
    assert_eq!(out_of_place(&yard), NONE);
}

#[test]
fn wielding_with_full_hands_stows_what_was_idle_longest() {
    let mut yard = yard("[1, 1]", TOOLS);
    yard.does("ann", "move_to(shield1); pick_up(shield1); move_to(shed); pick_up(axe1); pick_up(saw1); move_to(oak)");
    yard.does("ann", "wield(axe1); wield(shield1); chop(oak); wield(saw1)");
    assert_eq!(yard.perceived("ann", "in_hand"), ["in_hand(axe1)", "in_hand(saw1)"]);
    assert_eq!(yard.perceived("ann", "carrying").len(), 3);
}

#[test]
fn handling_fails_with_its_reason() {
    let mut yard = yard("[14.5, 10]", TOOLS);
    for action in ["wield(axe1)", "stow(axe1)", "put_down(axe1)"] {
        assert_eq!(yard.attempt("bob", action), "not_carried");
    }
    assert_eq!(yard.attempt("bob", "pick_up(shed)"), "not_portable");
    yard.start("ann", "move_to(axe1)");
    yard.does("bob", "pick_up(axe1)");
    assert_eq!(yard.ending("ann"), "taken");
    assert_eq!(yard.attempt("ann", "pick_up(axe1)"), "taken");
}

#[test]
fn others_know_of_a_claim_from_setting_out_to_putting_back() {
    let mut yard = yard("[1, 1]", TOOLS);
    yard.start("ann", "move_to(axe1)");
    yard.tick();
    assert_eq!(yard.asked("bob", "claimed(X)"), ["claimed(axe1)"]);
    assert_eq!(yard.perceived("bob", "unavailable"), ["unavailable(axe)"]);
    assert_eq!(yard.ending("ann"), "done");
    yard.wait(0.2);
    assert_eq!(yard.asked("bob", "claimed(X)"), ["claimed(axe1)"]);
    yard.does("ann", "pick_up(axe1); pick_up(saw1)");
    yard.wait(5.0);
    assert_eq!(yard.perceived("bob", "unavailable"), ["unavailable(axe)", "unavailable(tool)", "unavailable(saw)"]);
    assert_eq!([yard.perceived("ann", "claimed"), yard.perceived("ann", "unavailable")].concat(), NONE);
    yard.does("ann", "put_down(axe1); put_down(saw1)");
    assert_eq!([yard.perceived("bob", "claimed"), yard.perceived("bob", "unavailable")].concat(), NONE);
}

#[test]
fn only_those_who_see_an_object_are_told_of_its_claim() {
    for (place, told) in [("[10, 12]", &["claimed(axe1)"][..]), ("[1, 1]", &[])] {
        let mut yard = yard(place, TOOLS);
        yard.start("ann", "move_to(axe1)");
        yard.tick();
        assert_eq!(yard.perceived("bob", "claimed"), told);
    }
}

#[test]
fn a_claim_lapses_when_nothing_follows_the_walk() {
    let mut yard = yard("[1, 1]", TOOLS);
    yard.does("ann", "move_to(axe1)");
    yard.wait(1.0);
    assert_eq!(yard.asked("bob", "claimed(X)"), NONE);
}

#[test]
fn what_a_removed_agent_carried_stays_behind() {
    let mut yard = yard("[8, 10]", "objects = [{ kind = 'axe', in = 'bob' }]\nrules = [{ at = 1, do = 'remove bob' }]");
    yard.does("bob", "wield(axe1)");
    yard.wait(1.0);
    assert_eq!(yard.perceived("ann", "place"), ["place(axe1,at(8,10))"]);
    yard.does("ann", "move_to(axe1); pick_up(axe1)");
}
