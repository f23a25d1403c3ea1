//! Plans and messages.

use super::story;

#[test]
fn nobody_walks_off_while_the_hands_are_at_work() {
    story(
        "+order(W) <- move_to(W); give(W).",
        "event order(ann); order(bob) / do move_to(ann) / expect start give(ann) / quiet / succeed give(ann) / do move_to(bob) / do give(bob)",
    );
    story(
        "+order(W) <- move_to(W); say(hi); give(W). +hit <- say(ouch).",
        "event order(ann) / expect start move_to(ann) / event hit / do say(ouch)",
    );
}

#[test]
fn a_loop_or_a_wait_gives_others_their_turn() {
    story(
        "!live. +!live <- move_to(a); move_to(b); !live. +call <- move_to(gate).",
        "expect start move_to(a) / event call / succeed move_to(a) / do move_to(b) / do move_to(gate) / expect start move_to(a)",
    );
    story(
        "!live. +!live <- move_to(a). -!live <- !live. +call <- move_to(gate).",
        "expect start move_to(a) / event call / fail move_to(a) no / do move_to(gate) / expect start move_to(a)",
    );
    story(
        "!live. +!live <- for (.range(N, 1, 2)) { move_to(N) |&| say(N) }. +call <- move_to(gate).",
        "expect start move_to(1) / do say(1) / event call / succeed move_to(1) / expect start move_to(gate) / expect start say(2)",
    );
    story(
        "!b. behavior b { execute { true -> move_to(a); work(a). } } +call <- move_to(gate).",
        "expect start move_to(a) / event call / succeed move_to(a) / do work(a) / do move_to(gate) / expect start move_to(a)",
    );
}

#[test]
fn a_loop_that_only_thinks_keeps_the_turn() {
    story(
        "+dry(P) <- move_to(P); for (.range(N, 1, 3)) { +seen(N) }; !count(3); work(P). +!count(0). +!count(N) <- !count(N - 1).",
        "event dry(a); dry(b) / do move_to(a) / do work(a) / do move_to(b) / do work(b)",
    );
}

#[test]
fn each_message_is_dealt_with_before_the_next() {
    story(
        "n(0). +call : not .my_name(clerk) <- .my_name(Me); .send(clerk, tell, vote(Me)).
         +vote(_) : n(N) <- -+n(N + 1); .count(vote(_), C); if (C == 3) { say(all) }.",
        "agent clerk / agent ann / agent ben / agent cat / all: event call / clerk: do say(all) / clerk: believes n(3)",
    );
}

#[test]
fn conditions_see_each_own_step() {
    story(
        "@[maintain(not broke)] +!spend <- +bought(a); +broke; +bought(b).",
        "goal spend / expect outcome spend failure(maintenance) / believes not bought(b)",
    );
    story(
        "+!listen <- .wait(ringing); say(heard). +!ring <- +ringing; -ringing.",
        "goal listen / goal ring / do say(heard)",
    );
    story("+!sell <: sold <- +sold; +late. +sold <- +cheered.", "goal sell / believes cheered & not late");
}

#[test]
fn single_allows_one_for_each_binding() {
    story(
        "@[single(E)] +enemy(E, _) <- strike(E).",
        "event enemy(a, 9); enemy(a, 8); enemy(b, 7); enemy(b, 6) / do strike(a) / do strike(b) / event enemy(a, 5) / do strike(a)",
    );
}

#[test]
fn a_plan_that_is_late_is_dropped() {
    story(
        "+!talk <: bored <- hum. @[expires(2s)] +met(P) <- say(P).",
        "goal talk / expect start hum / event met(ann) / wait 1500ms / event met(bob) / wait 1s
         sense +bored / expect cancel hum / do say(bob)",
    );
    story(
        "@[expires(2s)] +met(P) <- move_to(P); say(P).",
        "event met(ann) / expect start move_to(ann) / wait 5s / succeed move_to(ann) / do say(ann)",
    );
    story(
        "+!talk <- hum. +!visit <- !greet; +greeted. @[expires(2s)] +!greet <- say(hi).",
        "goal talk / expect start hum / goal visit / wait 2s / expect outcome visit failure(expired)",
    );
}

#[test]
fn whoever_waits_for_one_who_leaves_is_told() {
    story(
        "+!ask <- .send(bob, askOne, price(_), _). +?price(_) <- idle.
         +!order <- .send(bob, achieve, job). +!job <- hum. +goal_ended(G, How) <- +ended(G, How).",
        "agent ann / agent bob / goal order / expect outcome order success / bob: expect start hum / goal ask / bob: expect start idle / bob: despawn
         expect outcome ask failure(left) / believes ended(job, dropped)",
    );
    story(
        "+!ask <- .send(bob, askOne, price(_), _). +!order <- .send(bob, achieve, job). +goal_ended(G, How) <- +ended(G, How).",
        "agent ann / agent bob / bob: despawn / goal ask / expect outcome ask failure(left) / goal order / believes ended(job, dropped)",
    );
    story(
        "+!ask <- .send(bob, askOne, price(_), _). +!kqml_received(_, askOne, _, Id) <- +owes(Id).",
        "agent ann / agent bob / goal ask / bob: believes owes(_) / bob: despawn / expect outcome ask failure(left)",
    );
    story(
        "price(3). +!ask <- .send([bob, cat], askOne, price(_), [price(P)]); say(P).",
        "agent ann / agent bob / agent cat / bob: despawn / goal ask / do say(3)",
    );
}

#[test]
fn subscribers_lose_a_provider() {
    story(
        "+!join <- .df_register(guard). +!quit <- .df_deregister(guard). +!watch <- .df_subscribe(guard).",
        "agent ann / agent bob / agent cat / goal watch / bob: goal join / cat: goal join / believes .count(provider(_, _), 2)
         bob: despawn / believes not provider(bob, _) & provider(cat, _) / cat: goal quit / believes not provider(_, _)",
    );
}

#[test]
fn a_suspended_intention_keeps_nobody_switched_out() {
    story(
        "!b. behavior b { execute { true -> idle. } } @[priority(9)] +!go <- move_to(a); .suspend; move_to(b). +on <- .resume(go).",
        "expect start idle / goal go / expect cancel idle / do move_to(a) / expect start idle
         event on / expect cancel idle / expect start move_to(b)",
    );
}

#[test]
fn the_one_who_has_arrived_goes_before_others_who_have_only_spoken() {
    story(
        "+call(B) <- say(B); move_to(B); work(B).",
        "event call(a); call(b); call(c) / do say(a) / expect start say(b) / expect start move_to(a) / succeed say(b) / do say(c) / succeed move_to(a) / expect start work(a) / quiet",
    );
}

#[test]
fn a_subgoal_that_expires_fails_if_a_step_or_a_plan_waits_for_it() {
    story(
        "+call(B) <- !treat(B); .print(after). @[expires(5s)] +!treat(B) <- move_to(B). -!treat(_) <- .print(missed).",
        "event call(a); call(b) / expect start move_to(a) / wait 7s / expect print \"missed\" / expect print \"after\"",
    );
}

#[test]
fn an_abolished_percept_stays_away_until_it_is_sensed_anew() {
    story(
        "+dry(P) <- .abolish(dry(P)); work(P).",
        "sense +dry(a) / expect start work(a) / succeed work(a) / believes not dry(a)
        sense -dry(a) / sense +dry(a) / expect start work(a)",
    );
}
