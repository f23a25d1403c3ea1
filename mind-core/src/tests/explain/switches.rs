//! Who has the body, who makes way, and why.

use super::super::Puppet;
use super::links;
use crate::inspect::{ChannelUser, EntryKind, Switch};
use crate::{BodyFrame, Percept, Report};

const WOODCUTTER: &str = "!cut_wood.
behavior cut_wood { priority 10. until fort(built) & paid. execute { true -> chop(oak). } }
behavior fight(E) { priority 50. uses hands. until not enemy(E). execute { true -> hone(E). } }
behavior nap { priority 5. execute { true -> wander. } }
+enemy(E) <- !fight(E).
+tired <- !nap.
@[priority(20)] +itch <- move_to(tree); .wait(scratched).";

fn switch(puppet: &Puppet, behavior: &str) -> Switch {
    let mut behaviors = puppet.view().behaviors.into_iter();
    behaviors.find(|own| own.name == behavior).unwrap().switched_out.expect("it is switched out")
}

#[test]
fn a_behavior_that_is_switched_out_says_by_what_and_why() {
    let [mut watched, mut late] = [Puppet::watched(WOODCUTTER), Puppet::new(WOODCUTTER)];
    for puppet in [&mut watched, &mut late] {
        puppet.sense("enemy(orc)", true);
        puppet.report("chop(oak)", Report::Cancelled);
        let behavior = puppet.view().behaviors.remove(0);
        assert_eq!((behavior.phase, behavior.interrupted), ("switched", "execute"));
        assert_eq!(behavior.success.unwrap().reason(), "`fort(built)` does not hold");
        assert_eq!(
            links(&switch(puppet, "cut_wood").chain),
            ["plan +enemy(orc) at !fight(E) E=orc", "behavior +!fight(orc) at fight(E) E=orc"]
        );
    }
    let because = "`hands`, with priority 50 against 10. Its intention began with `+enemy(orc)`.";
    let [then, now] = [&watched, &late].map(|puppet| switch(puppet, "cut_wood"));
    assert_eq!((then.recorded, then.reason), (true, format!("At 0:00.2, `fight(orc)` wanted {because}")));
    assert_eq!((now.recorded, now.reason), (false, format!("`fight(orc)` wants {because}")));
    assert_eq!(
        late.view().summary[1],
        format!("`cut_wood` is switched out by `fight(orc)`. `fight(orc)` wants {because}")
    );
    assert_eq!(
        watched.notes(EntryKind::Action, "chop(oak)"),
        ["It was cancelled: its intention makes way for `fight(orc)`, at priority 50 against 10."]
    );
    assert!(watched.notes(EntryKind::Phase, "switch_out")[0].starts_with("It makes way for `fight(orc)`. At 0:00.2"));
}

#[test]
fn each_channel_has_its_holders_and_its_waiters() {
    let mut puppet = Puppet::new(WOODCUTTER);
    puppet.event("tired");
    let waiting = puppet.view().behaviors.remove(1).activity;
    assert_eq!(waiting, "waiting for its first turn: `cut_wood` has the whole body, at priority 10 against 5");
    puppet.sense("enemy(orc)", true);
    let hands = puppet.view().channels.into_iter().find(|channel| channel.name == "hands").unwrap();
    let names =
        |users: &[ChannelUser]| users.iter().map(|user| (user.title.clone(), user.priority)).collect::<Vec<_>>();
    assert_eq!(names(&hands.holders), [("fight(orc)".into(), 50), ("hone(orc)".into(), 50)]);
    assert_eq!(names(&hands.waiters), [("cut_wood".into(), 10), ("nap".into(), 5)]);
}

#[test]
fn a_suspender_that_no_longer_wants_the_body_keeps_its_place_until_it_ends() {
    let mut puppet = Puppet::new(WOODCUTTER);
    puppet.event("itch");
    assert_eq!(switch(&puppet, "cut_wood").suspender, "move_to(tree)");
    puppet.report("chop(oak)", Report::Cancelled);
    puppet.report("move_to(tree)", Report::Succeeded);
    assert_eq!(
        puppet.view().summary,
        [
            "agent1 has no action under way.",
            "`cut_wood` is switched out by `itch`. It outranked this one when it wanted the body, and keeps its \
             place until it ends. Its intention began with `+itch`.",
            "`+itch` (mind.asl:7) is waiting until `scratched`: `scratched` does not hold."
        ]
    );
}

#[test]
fn a_behavior_whose_suspender_has_ended_says_who_keeps_it_out_now() {
    let source = format!("{WOODCUTTER} behavior flee {{ priority 30. execute {{ true -> wander. }} }} +fear <- !flee.");
    let mut puppet = Puppet::new(&source);
    puppet.sense("enemy(orc)", true);
    puppet.report("chop(oak)", Report::Cancelled);
    puppet.event("fear");
    puppet.sense("enemy(orc)", false);
    let switch = switch(&puppet, "cut_wood");
    assert_eq!((switch.suspender.as_str(), switch.intention), ("fight(orc)", None));
    assert_eq!(switch.reason, "That no longer keeps it out, but `flee` has the whole body, at priority 30 against 10.");
}

#[test]
fn a_behavior_may_be_switched_out_by_an_earlier_rule_or_by_being_suspended() {
    let source = "!day. +halt <- .suspend(day).
        behavior day { execute { blunt -> !sharpen. true -> !cut_wood. } }
        behavior cut_wood { execute { true -> chop(oak). } }
        +!sharpen <- hone(axe).";
    let [mut watched, mut late] = [Puppet::watched(source), Puppet::new(source)];
    watched.sense("blunt", true);
    late.sense("blunt", true);
    let [then, now] = [&watched, &late].map(|puppet| switch(puppet, "cut_wood"));
    assert_eq!(then.reason, "In `day`, the earlier rule `blunt` (mind.asl:2) came to hold, and displaced `true`.");
    assert_eq!(now.reason, "In `day`, an earlier rule displaced the one that it runs under.");
    assert_eq!((then.suspender.as_str(), links(&now.chain).remove(1).as_str()), ("sharpen", "rule blunt at !sharpen"));
    late.event("halt");
    assert_eq!(switch(&late, "day").reason, "Its intention is suspended until a `.resume`.");
}

#[test]
fn an_action_says_who_it_waits_for_and_who_preempted_it() {
    let mut puppet =
        Puppet::watched("!a. !b. +!a <- chop(oak). +!b <- hone(axe). @[priority(7)] +wolf <- move_to(den).");
    let waiting = puppet.view().actions.remove(1);
    assert_eq!((waiting.stage, waiting.id), ("waiting", 0));
    assert_eq!(waiting.waits_for, "`chop(oak)` has `hands`, and came first at the same priority of 0");
    puppet.event("wolf");
    assert_eq!(
        puppet.notes(EntryKind::Action, "chop(oak)"),
        ["It was cancelled: `move_to(den)` took `legs`, at priority 7 against 0."]
    );
}

#[test]
fn an_emergency_and_a_deadline_are_named_as_causes() {
    let source = "!work. behavior work { until done. deadline 1s. execute { true -> chop(oak). }
        emergency +arrow { say(ouch) } terminate { whistle } }";
    let mut puppet = Puppet::watched(source);
    let why = |puppet: &Puppet, action| puppet.notes(EntryKind::Action, action).join(" ");
    puppet.event("arrow");
    assert_eq!(why(&puppet, "chop(oak)"), "It was cancelled: an emergency has broken into `work`.");
    puppet.report("chop(oak)", Report::Cancelled);
    puppet.report("say(ouch)", Report::Succeeded);
    puppet.sense("done", true);
    assert_eq!(why(&puppet, "chop(oak)"), "It was cancelled: `work` ends, as its `until` condition holds.");
    puppet.time += 1000;
    puppet.report("chop(oak)", Report::Cancelled);
    assert_eq!(why(&puppet, "whistle"), "It was cancelled: the `terminate` of `work` passed its deadline.");
}

#[test]
fn objects_are_needed_carried_prepared_and_to_be_put_back() {
    let source = "!work. is_a(axe1, axe). place(axe1, shed). is_a(stone1, stone).
        behavior work { needs axe | saw & gloves. execute { blunt -> !sharpen. true -> chop(oak). } }
        behavior sharpen { needs stone. execute { true -> hone(axe). } }";
    let mut puppet = Puppet::new(source);
    let succeed = |puppet: &mut Puppet, action: &str, fact: &str| {
        let percepts = vec![Percept { agent: Some(1), term: super::super::term(fact), holds: true }];
        puppet.frame(BodyFrame {
            percepts,
            reports: vec![(puppet.id(action), Report::Succeeded)],
            ..Default::default()
        })
    };
    assert_eq!(puppet.view().behaviors[0].activity, "in `init`, at `!fetch(axe1)`");
    for object in ["axe1", "stone1"] {
        puppet.report(&format!("move_to({object})"), Report::Succeeded);
        succeed(&mut puppet, &format!("pick_up({object})"), &format!("carrying({object})"));
    }
    assert_eq!(succeed(&mut puppet, "wield(axe1)", "in_hand(axe1)"), "start chop(oak)");
    let objects = puppet.view().behaviors.remove(0).objects.into_iter().map(|object| {
        let state =
            [("carried", object.carried), ("in hand", object.in_hand)].map(|(word, is)| if is { word } else { "" });
        format!(
            "{} {} {} {} {} {}",
            object.role,
            object.alternative,
            object.need,
            object.item,
            state.join(" "),
            object.taken_from
        )
    });
    let objects: Vec<String> = objects.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        objects,
        [
            "needed 1 axe axe1 carried in hand shed",
            "needed 2 saw",
            "needed 2 gloves",
            "prepared 0 stone1 carried",
            "to_put_back 0 axe1 carried in hand shed",
            "to_put_back 0 stone1 carried"
        ]
    );
}
