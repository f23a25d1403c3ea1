use body_client::proto::{self, command::Order};
use body_client::{Notice, Outcome};

use crate::game::{Kennel, REX, start, term};

#[test]
fn a_walk_takes_one_token_a_tick_and_succeeds_with_its_last() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "walk(2)")]);
    assert_eq!(world.tick(), "walk");
    assert_eq!(world.reports(), "1 Started");
    assert_eq!(world.tick(), "walk rest(legs)");
    assert_eq!(world.reports(), "1 Succeeded");
    assert_eq!(world.tick(), "");
}

#[test]
fn an_action_with_no_tokens_succeeds() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "walk(0)")]);
    assert_eq!(world.tick(), "rest(legs)");
    assert_eq!(world.reports(), "1 Started, 1 Succeeded");
}

#[test]
fn the_evaluator_fails_a_walk_midway() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "walk(5)")]);
    world.tick();
    world.game.blocked = true;
    assert_eq!(world.tick(), "rest(legs)");
    assert_eq!(world.reports(), "1 Started, 1 Failed blocked");
}

#[test]
fn actions_that_cannot_be_parsed_fail_and_leave_the_pose_alone() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "walk(far)"), start(2, "fly"), start(3, "walk")]);
    assert_eq!(world.reports(), "1 Failed not_a_number, 2 Failed unknown_action, 3 Failed unknown_action");
    assert_eq!(world.tick(), "");
}

#[test]
fn an_atomic_action_takes_no_tick() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "yap")]);
    assert_eq!(world.game.log, ["yap", "rest()"]);
    assert_eq!(world.reports(), "1 Succeeded");
}

#[test]
fn different_channels_run_together_and_one_channel_queues() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "walk(1)"), start(2, "wag"), start(3, "walk(1)")]);
    assert_eq!(world.layer.actions(REX).map(ToString::to_string).collect::<Vec<_>>(), ["walk(1)", "wag"]);
    assert_eq!(world.tick(), "walk rest(legs) wag");
    assert_eq!(world.tick(), "wag walk rest(legs)");
    assert_eq!(world.reports(), "1 Started, 2 Started, 1 Succeeded, 3 Started, 3 Succeeded");
}

#[test]
fn a_later_action_does_not_overtake_one_that_waits_for_two_channels() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "wag"), start(2, "jump(1)"), start(3, "walk(1)")]);
    assert_eq!(world.tick(), "wag");
    world.order(REX, [Order::Cancel(1)]);
    assert_eq!(world.tick(), "rest(tail) jump rest(legs,tail)");
    assert_eq!(world.tick(), "walk rest(legs)");
}

#[test]
fn a_start_may_follow_a_cancel_in_one_frame() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "walk(9)")]);
    world.order(REX, [Order::Cancel(1), start(2, "walk(9)")]);
    assert_eq!(world.tick(), "rest(legs) walk");
    assert_eq!(world.reports(), "1 Started, 1 Cancelled, 2 Started");
}

#[test]
fn a_cancel_that_crosses_a_success_changes_nothing() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "walk(1)")]);
    world.tick();
    world.order(REX, [Order::Cancel(1)]);
    assert_eq!(world.reports(), "1 Started, 1 Succeeded");
}

#[test]
fn a_flush_cancels_running_and_queued_actions_of_one_agent() {
    let mut world = Kennel::new();
    let fido = world.spawn("fido");
    world.order(REX, [start(1, "wag"), start(2, "flick")]);
    world.order(fido, [start(3, "walk(9)")]);
    world.order(REX, [Order::Flush(proto::Flush {})]);
    assert_eq!(world.tick(), "rest(tail) walk");
    assert_eq!(world.reports(), "1 Started, 3 Started, 1 Cancelled, 2 Cancelled");
}

#[test]
fn a_despawn_ends_actions_for_the_game_and_reports_none() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "wag")]);
    world.layer.despawn(&mut world.game, REX);
    world.order(REX, [start(2, "walk(1)")]);
    let frame = world.frame();
    assert_eq!((frame.despawns, frame.reports), (vec![1], vec![]));
    let ended = Notice::Ended { agent: REX, id: 1, action: term("wag"), outcome: Outcome::Cancelled };
    assert_eq!(world.game.notices, [Notice::Started { agent: REX, id: 1, action: term("wag") }, ended]);
}

#[test]
fn a_resync_fails_actions_and_reports_none_of_them() {
    let mut world = Kennel::new();
    world.order(REX, [start(1, "wag")]);
    world.layer.resync(&mut world.game);
    assert_eq!(world.reports(), "");
    world.order(REX, [start(2, "walk(1)")]);
    assert_eq!(world.reports(), "2 Started");
    let lost = Notice::Ended { agent: REX, id: 1, action: term("wag"), outcome: Outcome::Failed(term("body_lost")) };
    assert_eq!(world.game.notices[1..], [lost, Notice::Started { agent: REX, id: 2, action: term("walk(1)") }]);
}
