//! A long query takes its share of each frame, wherever it is asked, and comes to the answer that it would at once.

use super::{Puppet, loaded, spawn, term, thawed};
use crate::{BodyFrame, GoalChange, Limits, Message, Percept, Report, RunningActions};

/// `slow(X)` holds of 30000 alone, and takes several frames to find out.
const SLOW: &str = "slow(X) :- .range(X, 1, 30000) & X >= 30000.\n";

/// What is commanded, printed and reported until the agent is at rest, and in how many frames.
fn play(puppet: &mut Puppet, mut between: impl FnMut(&mut Puppet)) -> (Vec<String>, usize) {
    let (mut said, mut frames) = (Vec::new(), 1);
    said.extend(puppet.started.iter().map(|(_, action)| format!("start {action}")));
    loop {
        said.extend(puppet.last.printed.iter().map(|(_, text)| text.clone()));
        said.extend(puppet.last.messages.iter().map(|message| message.content.to_string()));
        said.extend(puppet.last.problems.iter().map(|problem| problem.message.clone()));
        if !puppet.world.is_busy() {
            return (said, frames);
        }
        between(puppet);
        said.extend(Some(puppet.tick()).filter(|commands| !commands.is_empty()));
        frames += 1;
        assert!(frames < 1000, "it never comes to rest after {said:?}: {}", puppet.world.stacks(1));
    }
}

#[test]
fn a_long_query_pauses_wherever_it_is_asked_and_survives_a_checkpoint() {
    for (source, expected) in [
        ("!g. +!g <- ?slow(X); .print(X).", "30000"),
        ("!g. +!g <- if (not slow(_)) { .print(no) } else { .print(yes) }.", "yes"),
        (
            "!g. +!g : .print(once) & false. +!g : slow(1). +!g : slow(X) & X < 0. +!g : slow(X) <- .print(X).",
            "once 30000",
        ),
        ("!g. +!g <- .findall(X, (.range(X, 1, 3) & slow(_)), L); .print(L).", "[1,2,3]"),
        ("!g. +!g <- !h(.count(slow(_)) + .count(slow(_) | slow(_))). +!h(N) <- .print(N).", "3"),
        ("!g. +!g <- +n(.count(slow(_))); ?n(N); .print(N).", "1"),
        ("!g. +!g <- for (.member(A, [a, b]) & slow(X)) { .print(A, X) }.", "a30000 b30000"),
        ("n(0). !g. +!g <- while (slow(_) & n(N) & N < 2) { -+n(N + 1); .print(N) }.", "0 1"),
        ("!g. +!g <- for (.member(A, [a, b]) & slow(X) & A == b) { .print(A, X) }.", "b30000"),
        ("in(0) :- slow(_). in(N) :- N > 0 & not not in(N - 1). !g. +!g : in(15) & in(2000) <- .print(deep).", "deep"),
        ("!g. +!g <- .wait(slow(X)); .print(X).", "30000"),
        (
            "!a. !b. +!a <: done & slow(X) & X < 0 <- .wait(100000). +!b <: done <- .print(b); +done; .print(never).",
            "b",
        ),
        ("!g. +!g <: false <- +e. { +e : slow(_) <- .print(sub). } +e : false. +e : .member(_, [1]) & false.", "sub"),
        ("!g. +!g : .assertz(c) & slow(_) & false. +!g : c <- .print(early). +!g <- ?c; .print(late).", "late"),
        ("!g. !h. +!g <- .wait(go & slow(X)); .print(X). +!h <- +go.", "30000"),
        ("!g. +!g <- !h; .print(done). +!h <: slow(_) <- say(never).", "done"),
        (
            "!b. behavior b { while slow(_). until slow(X) & X < 0. execute { slow(X) & X < 0 -> wag. slow(X) -> chop(X). } }",
            "start chop(30000)",
        ),
        ("!b. behavior b { execute { [max(X)] .member(X, [2, 3, 1]) & slow(_) -> chop(X). } }", "start chop(3)"),
        ("!g. +!g <- .send(self, askOne, slow(_), A); slow(X) = A; .print(X).", "30000"),
    ] {
        let source = format!("{SLOW}{source}");
        let settle = |mut puppet: Puppet, between: fn(&mut Puppet)| {
            let (mut said, frames) = play(&mut puppet, between);
            // Mail takes a frame each way.
            for _ in 0..2 {
                puppet.started.clear();
                puppet.tick();
                said.extend(play(&mut puppet, between).0);
            }
            (said.join(" "), frames)
        };
        let at_once =
            settle(Puppet::under(&source, spawn(1), Limits { steps: 50_000_000, ..Limits::default() }), |_| ());
        assert_eq!(at_once, (expected.to_owned(), 1), "{source}");
        let paused = settle(Puppet::new(&source), |_| ());
        assert!(paused.0 == expected && (paused.1 > 2 || source.contains("askOne")), "{paused:?} from {source}");
        assert_eq!(settle(Puppet::new(&source), |puppet| puppet.world = thawed(&puppet.world)), paused, "{source}");
    }
}

#[test]
fn a_query_keeps_the_beliefs_that_it_began_with_and_what_came_meanwhile_follows_in_order() {
    let source =
        "!g. +!g <- .findall(A, (slow(_) & seen(A)), L); .print(L). +seen(A) <- .print(A). +bang <- .print(bang).";
    let mut puppet = Puppet::new(&format!("{SLOW}seen(old). {source}"));
    puppet.sense("seen(new)", true);
    puppet.event("bang");
    assert!(puppet.last.printed.is_empty() && puppet.believes("seen(new)"));
    let said = play(&mut puppet, |_| ()).0;
    assert_eq!(said.iter().filter(|text| *text != "old").collect::<Vec<_>>(), ["[old]", "new", "bang"]);
}

#[test]
fn a_condition_that_changes_while_it_is_asked_is_asked_again() {
    let mut puppet =
        Puppet::new(&format!("{SLOW}!b. behavior b {{ execute {{ slow(_) & enemy -> whistle. true -> wander. }} }}"));
    puppet.sense("enemy", true);
    play(&mut puppet, |_| ());
    assert_eq!(puppet.started.last().unwrap().1, "whistle");
}

#[test]
fn a_behavior_acts_although_its_long_condition_changes_in_every_frame() {
    let mut puppet =
        Puppet::new(&format!("{SLOW}!b. behavior b {{ execute {{ not noise(0) & slow(_) -> wander. }} }}"));
    (1..40).for_each(|number| _ = puppet.sense(&format!("noise({number})"), true));
    assert_eq!(puppet.started.iter().map(|(_, action)| action).collect::<Vec<_>>(), ["wander"]);
}

#[test]
fn a_runaway_holds_up_nobody_else_and_ends_at_the_limit_or_with_its_goal() {
    let source = "+!think <- .count(.range(A, 1, 100000) & .range(B, 1, 100000) & A < 0, _). +poke <- say(ouch).";
    let mut puppet = Puppet::under(source, spawn(1), Limits { query_steps: 100_000, ..Limits::default() });
    let think = |id| vec![(1, GoalChange::Add { id, goal: term("think"), priority: None })];
    puppet.frame(BodyFrame { spawns: vec![spawn(2)], goals: think(1), ..BodyFrame::default() });
    assert_eq!(
        puppet.frame(BodyFrame { events: vec![(Some(2), term("poke"))], ..BodyFrame::default() }),
        "start say(ouch)"
    );
    puppet.report("say(ouch)", Report::Succeeded);
    let (said, frames) = play(&mut puppet, |_| ());
    assert!(
        said.concat().contains("limit of 100000 steps for one query") && (5..12).contains(&frames),
        "{frames} {said:?}"
    );

    puppet.frame(BodyFrame { goals: think(2), ..BodyFrame::default() });
    puppet.event("poke");
    assert_eq!(
        puppet.frame(BodyFrame { goals: vec![(1, GoalChange::Drop(2))], ..BodyFrame::default() }),
        "start say(ouch)"
    );
    assert!(!puppet.world.is_busy());
}

#[test]
fn after_a_load_or_a_reload_a_paused_query_begins_anew() {
    let source = |word: &str| format!("{SLOW}!g. +!g : slow(X) <- .print({word}, X).");
    let mut puppet = Puppet::new(&source("old"));
    puppet.world = loaded(&puppet.world, &source("old"), RunningActions::Running);
    puppet.tick();
    puppet.world.add_mind("mind", super::compile(&source("new")));
    assert_eq!(play(&mut puppet, |_| ()).0, ["new30000"]);
}

#[test]
fn a_question_from_the_game_and_an_emotions_rate_pause_too() {
    let source = format!("{SLOW}emotion fear {{ rate 0.1 while wolf & slow(_). }}");
    let mut puppet = Puppet::new(&source);
    puppet.frame(BodyFrame {
        percepts: vec![Percept { agent: Some(1), term: term("wolf"), holds: true }],
        ..BodyFrame::default()
    });
    assert!(play(&mut puppet, |_| ()).1 > 2);
    assert_eq!(puppet.last.emotions.iter().map(|change| change.rate).collect::<Vec<_>>(), [0.1]);
    let ask =
        Message { from: "game".into(), to: "agent1".into(), performative: "askOne".into(), content: term("slow(_)") };
    puppet.frame(BodyFrame { messages: vec![ask], ..BodyFrame::default() });
    let (said, frames) = play(&mut puppet, |_| ());
    assert!(said == ["slow(30000)"] && frames > 2, "{said:?} in {frames}");
}

#[test]
fn events_are_handled_although_a_condition_is_always_being_asked() {
    let source = "some :- .range(X, 1, 6000) & X < 0. +poke <- .print(ouch).
        !b. behavior b { execute { some -> wag. some -> wag. not noise(0) & slow(_) -> wander. } }";
    let (mut puppet, mut printed) = (Puppet::new(&format!("{SLOW}{source}")), 0);
    puppet.event("poke");
    for number in 1..40 {
        puppet.sense(&format!("noise({number})"), true);
        printed += puppet.last.printed.len();
    }
    assert_eq!((printed, puppet.started.len()), (1, 1));
}

#[test]
fn a_percept_is_heard_by_a_query_that_paused_between_two_frames() {
    let source = "!g. +!g <- .wait(50); !b.
        behavior b { execute { .range(X, 1, 300000) & X = 300000 & enemy -> whistle. true -> wander. } }";
    let mut puppet = Puppet::new(source);
    puppet.time += 100;
    puppet.sense("enemy", true);
    play(&mut puppet, |_| ());
    assert_eq!(puppet.started.last().unwrap().1, "whistle");
}

#[test]
fn no_action_starts_while_a_condition_that_may_end_its_plan_is_asked() {
    let mut puppet = Puppet::new(&format!("{SLOW}!g. +!g <: done & slow(_) <- chop(a); chop(b)."));
    let (percepts, reports) =
        (vec![Percept { agent: Some(1), term: term("done"), holds: true }], vec![(1, Report::Succeeded)]);
    puppet.frame(BodyFrame { percepts, reports, ..BodyFrame::default() });
    assert_eq!(play(&mut puppet, |_| ()).0, ["start chop(a)"]);
}

#[test]
fn a_plan_takes_no_step_before_its_condition_is_answered_also_after_a_load() {
    let source = format!("{SLOW}!g. +!g <: slow(_) <- .print(never).");
    let mut puppet = Puppet::new(&source);
    puppet.world = loaded(&puppet.world, &source, RunningActions::Running);
    puppet.tick();
    assert_eq!(play(&mut puppet, |_| ()).0, [""; 0]);
}

#[test]
fn being_watched_in_some_frames_makes_no_query_longer() {
    let frames =
        |between: fn(&mut Puppet)| play(&mut Puppet::new(&format!("{SLOW}!g. +!g : slow(X) <- say(X).")), between);
    assert_eq!(
        frames(|puppet| match puppet.time / 100 % 2 {
            0 => puppet.world.stop_watching("agent1"),
            _ => assert!(puppet.world.watch("agent1")),
        }),
        frames(|_| ())
    );
}

#[test]
fn what_paused_queries_have_found_counts_as_their_worlds_memory() {
    let source = "+go <- .findall(X, .range(X, 1, 2000000), _).";
    let mut puppet = Puppet::under(source, spawn(1), Limits { world_memory: 2 << 20, ..Limits::default() });
    puppet.event("go");
    let (said, frames) = play(&mut puppet, |_| ());
    assert!(said.concat().contains("world") && frames < 100, "{frames} {said:?}");
}

#[test]
fn a_query_that_starts_over_has_changed_nothing() {
    let source =
        format!("{SLOW}key(1). !g. +!g : key(K) & .abolish(key(_)) & slow(_) <- .count(key(_), N); .print(K, N).");
    let mut puppet = Puppet::new(&source);
    puppet.world = loaded(&puppet.world, &source, RunningActions::Running);
    puppet.tick();
    assert_eq!(play(&mut puppet, |_| ()).0, ["10"]);

    let source = "!g. +!g <- .queue.create(Q); .queue.add_all(Q, [a, b]); ?(.queue.remove(Q, X) & slow(_)); .print(X).";
    assert_eq!(play(&mut Puppet::new(&format!("{SLOW}{source}")), |_| ()), (vec!["a".to_owned()], 2));
}

#[test]
fn one_long_query_after_another_starves_no_event() {
    for count in (10_000..20_000).step_by(250) {
        let source = format!("!g. +!g <- while (true) {{ .count(.range(_, 1, {count}), _) }}. +poke <- say(ouch).");
        let mut puppet = Puppet::new(&source);
        puppet.event("poke");
        (0..12).for_each(|_| _ = puppet.tick());
        assert_eq!(puppet.started.len(), 1, "with {count}");
    }
}

#[test]
fn a_query_that_lasts_half_a_minute_is_warned_of_once() {
    let mut puppet = Puppet::new("!g. +!g <- say(hm); .count(.range(_, 1, 10000000), _).");
    puppet.report("say(hm)", Report::Succeeded);
    let mut told = Vec::new();
    for _ in 0..60 {
        puppet.time += 900;
        puppet.tick();
        told.extend(puppet.last.problems.iter().map(|problem| problem.message.clone()));
    }
    assert!(told.len() == 1 && told[0].contains("a query has run for 30 s") && told[0].contains("1:21"), "{told:?}");
    assert!(puppet.world.stacks(1).starts_with("in a long query, for 60 s so far"), "{}", puppet.world.stacks(1));
}
