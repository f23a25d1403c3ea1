//! A character who has stopped making sense says so, and any other says nothing.

use super::story;

#[test]
fn a_goal_of_its_own_that_fails() {
    story(
        "!live. +!live <- move_to(a); !live.",
        r#"expect start move_to(a) / fail move_to(a) blocked / expect warning "npc.asl:1:18""#,
    );
    story(
        "+dry(P) <- !tend(P). +!tend(P) <- work(P).",
        r#"event dry(a) / expect start work(a) / fail work(a) no / expect warning "`-!tend(_)`""#,
    );
    story("!b. behavior b { execute { tree(T) -> work(T). } }", r#"expect warning "`persistent.`""#);
    story(
        "!b. behavior b { while not dusk. execute { true -> idle. } }",
        r#"expect start idle / sense +dusk / expect cancel idle / expect warning "its `while` condition""#,
    );
}

#[test]
fn a_failure_that_somebody_hears_of_is_no_warning() {
    story("!live. +!live <- move_to(a). -!live.", "expect start move_to(a) / fail move_to(a) blocked");
    story("+!go <- move_to(a).", "goal go / expect start move_to(a) / fail move_to(a) blocked");
}

#[test]
fn a_wait_behind_what_will_not_end() {
    story(
        "!live. behavior live { until dusk. execute { true -> sit(x). } } +bell <- move_to(gate).",
        r#"expect start sit(x) / event bell / wait 29s / quiet / wait 1s / expect warning "behind the open action `sit(x)`" / wait 10min"#,
    );
    story(
        "!live. behavior live { persistent. execute { true -> work(a). } } behavior eat { execute { true -> work(b). } }",
        r#"expect start work(a) / goal eat / wait 30s / expect warning "`+!eat` has waited 30 s for the whole body, behind `+!live`, which never ends""#,
    );
    story(
        "!live. behavior live { execute { true -> work(a). } } @[priority(5)] +bell <- move_to(gate); .wait(never).",
        r#"expect start work(a) / event bell / expect cancel work(a) / do move_to(gate) / wait 1min / expect warning "which does nothing""#,
    );
}

#[test]
fn a_wait_behind_what_will_end_is_no_warning() {
    story(
        "+!far <- move_to(a). +bell <- move_to(gate).",
        "goal far / expect start move_to(a) / event bell / wait 5min",
    );
    story(
        "!live. behavior live { timeout 1h. execute { true -> idle. } } +bell <- move_to(gate).",
        "expect start idle / event bell / wait 5min",
    );
    story(
        "!live. behavior live { execute { true -> work(a). } } behavior sleep { priority 5. until day. execute { true -> idle. } }",
        "expect start work(a) / goal sleep / expect cancel work(a) / expect start idle / wait 5min",
    );
}

#[test]
fn a_question_without_an_answer() {
    story(
        "+!ask <- .send(player, askOne, name(_), _).",
        r#"goal ask / wait 30s / expect warning "this ask has had no answer for 30 s" / wait 5min"#,
    );
    story("+!look <- .sense(tree(_)).", r#"goal look / wait 30s / expect warning "this `.sense` has had no answer""#);
}

#[test]
fn a_goal_that_piles_up() {
    story(
        "+enemy(E, _) <- !fight(E). +!fight(E) <- strike(E).",
        r#"event enemy(a, 9); enemy(a, 8); enemy(b, 8); enemy(a, 7); enemy(a, 6) / expect start strike(a)
         event enemy(a, 5) / expect warning "`fight(a)` is piling up" / event enemy(a, 4) / wait 1min / event enemy(a, 3)"#,
    );
}

#[test]
fn a_world_with_bodies_is_not_stopped() {
    story("!g. +!g <- .stopMAS; move_to(a).", r#"expect start move_to(a) / expect warning "`.stopMAS` does not stop""#);
}
