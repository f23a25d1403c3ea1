//! What stories cannot play: reports that cross cancels, bad items, despawns, and what the body is told.

use super::{Puppet, spawn, term, world};
use crate::{BodyFrame, Ending, GoalChange, Percept, Report, Settings, Spawn};

const FLEE: &str = "@flee[priority(50)] +bark <- move_to(away).";

#[test]
fn an_action_that_succeeded_as_it_was_preempted_counts_as_done() {
    for flags in ["", "@p[resume]"] {
        let mut dog = Puppet::new(&format!("{FLEE} {flags} +food <- eat(bowl); +fed; move_to(home)."));
        dog.event("food");
        assert_eq!(dog.event("bark"), "cancel eat(bowl); start move_to(away)");
        assert_eq!(dog.report("eat(bowl)", Report::Succeeded), "");
        assert!(dog.believes("fed"));
        assert_eq!(dog.report("move_to(away)", Report::Succeeded), "start move_to(home)");
    }
}

#[test]
fn a_rule_whose_action_succeeded_as_it_was_switched_out_is_not_run_again() {
    let mut man = Puppet::new(&format!(
        "{FLEE} !pay. behavior pay {{ execute {{ true -> chop(oak); .done. }} terminate success {{ say(paid) }} }}"
    ));
    assert_eq!(man.event("bark"), "cancel chop(oak); start move_to(away)");
    assert_eq!(man.report("move_to(away)", Report::Succeeded), "");
    assert_eq!(man.report("chop(oak)", Report::Succeeded), "start say(paid)");
}

#[test]
fn a_cancel_that_the_body_ignores_is_timed_out() {
    let mut dog = Puppet::new(&format!("{FLEE} !dine. +!dine <- eat(bowl). -!dine[reason(R)] <- +lost(R)."));
    dog.event("bark");
    dog.time += 4_800;
    dog.tick();
    assert!(dog.believes("doing(eat(bowl)) & not lost(_)"));
    dog.tick();
    assert_eq!(
        dog.problems(),
        "CancelTimedOut: action 1, eat(bowl), got no final report within 5000 ms of its cancel\n"
    );
    assert!(dog.believes("lost(preempted) & not doing(eat(_))"));
    dog.report("eat(bowl)", Report::Succeeded);
    assert_eq!(dog.problems(), "UnknownAction: a report names action 1, which has ended already\n");
}

#[test]
fn a_cancel_is_not_timed_out_while_it_or_its_report_is_on_the_way() {
    let mut dog = Puppet::new(&format!("{FLEE} !dine. +!dine <- eat(bowl); +fed."));
    dog.event("bark");
    dog.time += 60_000;
    dog.frame(BodyFrame { unanswered: 1, ..BodyFrame::default() });
    assert_eq!(dog.problems(), "");
    dog.time += 60_000;
    dog.report("eat(bowl)", Report::Succeeded);
    assert!(dog.problems().is_empty() && dog.believes("fed"));
}

#[test]
fn each_bad_item_is_named_and_the_rest_of_the_frame_is_applied() {
    let mut dog = Puppet::new("emotion fear { scared above 0.5. } +food <- eat(bowl).");
    let percept = |agent, text| Percept { agent: Some(agent), term: term(text), holds: true };
    let timid = |key: &str, value| vec![(key.to_owned(), value)];
    let commands = dog.frame(BodyFrame {
        despawns: vec![7],
        spawns: vec![
            Spawn { name: "other".into(), ..spawn(1) },
            Spawn { name: "agent1".into(), ..spawn(2) },
            Spawn { mind: "mnid".into(), ..spawn(3) },
            Spawn { personality: timid("fear.scraed", 0.1), ..spawn(4) },
            Spawn { personality: timid("fear.scared", 7.0), ..spawn(5) },
        ],
        percepts: vec![percept(9, "food"), percept(1, "3"), percept(1, "near(X)"), percept(1, "food")],
        reports: vec![(99, Report::Succeeded)],
        answers: vec![(5, Vec::new())],
        goals: vec![(8, GoalChange::Add { id: 3, goal: term("g"), priority: None })],
        ..BodyFrame::default()
    });
    assert_eq!(commands, "start eat(bowl)");
    let expected = "\
UnknownAgent: a despawn names agent 7, which does not exist
SpawnRefused: `other` was not spawned: the agent id 1 is in use
SpawnRefused: `agent1` was not spawned: an agent needs a name that no living agent has
SpawnRefused: `agent3` was not spawned: there is no kind of mind `mnid`; did you mean `mind`?
SpawnRefused: `agent4` was not spawned: the personality sets `fear.scraed`, which the program lacks; did you mean `fear.scared`?
SpawnRefused: `agent5` was not spawned: the personality sets `fear.scared` to 7, but a level is from 0 to 1 and a rate is finite
UnknownAgent: a percept names agent 9, which does not exist
BadItem: a percept must be an atom or a structure, but is 3
BadItem: a percept must have no variable, but is near(_0)
UnknownAction: a report names action 99, which was never started
UnknownQuery: an answer names query 5, which is not open
UnknownAgent: a goal names agent 8, which does not exist
";
    assert_eq!(dog.problems(), expected);
    assert_eq!(dog.last.outcomes[0].ending, Ending::Failed(term("refused")));
}

#[test]
fn a_program_that_calls_an_action_which_its_body_lacks_is_refused_with_its_line() {
    let problems =
        Puppet::new("+food(F) <-\n    move_too(F).\nbehavior b { uses leg. execute { true -> wag. } }").problems();
    for words in [
        "no action `move_too/1`",
        "mind.asl:2:5",
        "did you mean `move_to/1`?",
        "no channel `leg`",
        "did you mean `legs`?",
    ] {
        assert!(problems.contains(words), "{problems}");
    }
}

#[test]
fn a_despawn_runs_no_blocks_and_closes_the_trace() {
    let mut man = Puppet::new("behavior b { execute { true -> wander. } terminate { .print(bye) } }");
    man.frame(BodyFrame {
        goals: vec![(1, GoalChange::Add { id: 4, goal: term("b"), priority: None })],
        ..BodyFrame::default()
    });
    assert_eq!((man.last.phases[0].behavior.as_str(), man.last.phases[0].phase.as_str()), ("b", "execute"));
    assert_eq!(man.frame(BodyFrame { despawns: vec![1], ..BodyFrame::default() }), "");
    assert_eq!((man.last.printed.len(), &man.last.outcomes[0].ending), (0, &Ending::Dropped));
    assert_eq!(man.last.trace.iter().map(|entry| entry.kind.as_str()).collect::<Vec<_>>(), ["behavior_ended"]);
}

#[test]
fn an_agent_spawned_later_perceives_what_the_whole_world_does() {
    let mut dog = Puppet::new("+night <- say(night).");
    let percept = |text| Percept { agent: None, term: term(text), holds: true };
    dog.frame(BodyFrame { percepts: vec![percept("night"), percept("rain")], ..BodyFrame::default() });
    dog.frame(BodyFrame { percepts: vec![Percept { holds: false, ..percept("rain") }], ..BodyFrame::default() });
    assert_eq!(dog.frame(BodyFrame { spawns: vec![spawn(2)], ..BodyFrame::default() }), "start say(night)");
    assert_eq!(dog.world.beliefs(2), [term("night[source(percept)]")]);
}

#[test]
fn an_emotion_wakes_its_agent_at_the_threshold_and_is_told_only_then() {
    let personality = vec![("hunger.hungry".to_owned(), 0.7)];
    let mut dog = Puppet::with(
        "emotion hunger { start 0.2. rate 0.01. hungry above 0.6 until 0.3. }",
        Spawn { personality, ..spawn(1) },
    );
    let told = &dog.last.emotions[0];
    assert_eq!((told.level, told.rate, told.thresholds[0].level, told.thresholds[0].until), (0.2, 0.01, 0.7, 0.4));
    assert_eq!(dog.world.next_time(), Some(100 + 50_001));
    dog.time = 50_000;
    dog.tick();
    assert!(dog.last.emotions.is_empty() && !dog.believes("hungry"));
    dog.tick();
    assert!(dog.last.emotions[0].thresholds[0].holds && dog.believes("hungry"));
    assert_eq!(dog.world.next_time(), None);
}

#[test]
fn an_endless_loop_starves_neither_other_intentions_nor_its_own_conditions() {
    let mut dog = Puppet::new("!spin. +!spin <: enough <- while (true) { X = 1 }. +food <- eat(bowl).");
    assert!(dog.world.is_busy());
    assert_eq!(dog.event("food"), "start eat(bowl)");
    dog.sense("enough", true);
    assert!(!dog.world.is_busy());
}

#[test]
fn each_agent_has_its_own_random_stream() {
    let draws = |seed, ids: &[u64]| {
        let mut world = world("!go. +!go <- .print(math.random).", Settings { seed, ..Settings::default() });
        world.step(BodyFrame { spawns: ids.iter().map(|id| spawn(*id)).collect(), ..BodyFrame::default() }).printed
    };
    assert_eq!(draws(1, &[1, 2])[1], draws(1, &[2])[0]);
    assert_ne!(draws(1, &[1, 2])[0].1, draws(1, &[1, 2])[1].1);
    assert_ne!(draws(1, &[1]), draws(2, &[1]));
}
