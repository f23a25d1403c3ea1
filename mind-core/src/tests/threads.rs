//! The number of threads changes nothing. In tests, any frame with three agents is worth sharing.

use std::collections::BTreeSet;
use std::sync::{Arc, Barrier, Mutex};

use mind_lang::Term;
use proptest::prelude::*;

use super::programs::{Dice, EVENTS, FACTS, GOALS, program};
use super::{compile, fewer, spawn, term, world};
use crate::{BodyFrame, Command, GoalChange, MindFrame, Percept, Report, Settings, Spawn, World};

const AGENTS: u64 = 24;

/// Mail, chance, prints, errands and a fault, beside whatever the random program does.
const SOCIETY: &str = r#"
    +chat : .random(R) & .all_names(All) & .nth(math.floor(R * .length(All)), All, To) <- .send(To, achieve, greet(R)).
    +!greet(R)[source(S)] : R < 0.4 <- .print(S, " says ", R); .send(S, askOne, f0, A); .print(A).
    +!greet(R) : R < 0.6 <- .df_register(friend); .df_search(friend, Friends); .print(Friends).
    +!greet(R) : R < 0.7 <- .broadcast(signal, e1).
    +!greet(R) : R < 0.8 <- Y = nothing; X = R + Y; .print(X).
    +!greet(_) <- .wait(250); +f1.
"#;

fn stirred(dice: &mut Dice, time: u64, running: &mut Vec<(u64, bool)>) -> BodyFrame {
    let mut frame = BodyFrame { tick: time, time, ..BodyFrame::default() };
    for agent in 1..=AGENTS {
        if dice.chance(25) {
            frame.percepts.push(Percept { agent: Some(agent), term: term(dice.pick(&FACTS)), holds: dice.chance(55) });
        }
        if dice.chance(20) {
            let event = if dice.chance(50) { "chat".to_owned() } else { format!("e{}", dice.below(EVENTS)) };
            frame.events.push((Some(agent), term(&event)));
        }
        if dice.chance(4) {
            let goal = term(&format!("g{}", dice.below(GOALS)));
            frame.goals.push((agent, GoalChange::Add { id: time + agent, goal, priority: None }));
        }
    }
    let ended = running.extract_if(.., |(_, is_cancelled)| *is_cancelled || dice.chance(25));
    frame.reports = ended.map(|(id, it)| (id, if it { Report::Cancelled } else { Report::Succeeded })).collect();
    frame
}

/// Every answer, the history of those who are watched, and the world at the end.
fn run(source: &str, seed: u64, threads: usize) -> (Vec<MindFrame>, String, Vec<u8>) {
    let mut settings = Settings { seed, trace: true, ..Settings::default() };
    settings.limits.steps = [20, 10_000][seed as usize % 2];
    let (mut world, mut dice, mut running) = (world(source, settings), Dice::new(seed), Vec::new());
    world.set_threads(threads);
    let mut answers = vec![world.step(BodyFrame { spawns: (1..=AGENTS).map(spawn).collect(), ..BodyFrame::default() })];
    let watched = ["agent5", "agent17"];
    watched.iter().for_each(|name| _ = world.watch(name));
    let mut snapshot = world.snapshot();
    for tick in 1..=40 {
        let answer = world.step(stirred(&mut dice, tick * 100, &mut running));
        for (_, command) in &answer.commands {
            match command {
                Command::Start(id, _) => running.push((*id, false)),
                Command::Cancel(id) => running.iter_mut().for_each(|(own, it)| *it |= own == id),
                Command::Flush => {}
            }
        }
        answers.push(answer);
        // While one is held, agents are copied as they change.
        if tick % 8 == 0 {
            snapshot = world.snapshot();
        }
    }
    let entries = watched.iter().flat_map(|name| world.history(name, (0, 0)).unwrap().entries);
    let histories = entries.map(|entry| format!("{} {:?} {}\n", entry.text, entry.ended, entry.outcome)).collect();
    (answers, histories, snapshot.checkpoint(&[]))
}

proptest! {
    #![proptest_config(fewer())]

    #[test]
    fn answers_histories_and_checkpoints_are_the_same_on_any_number_of_threads(seed: u64) {
        let source = program(seed, false) + SOCIETY;
        let alone = run(&source, seed, 1);
        prop_assert!(alone.0.iter().any(|answer| !answer.printed.is_empty()));
        prop_assert!(run(&source, seed, 2 + seed as usize % 5) == alone, "{}", source);
    }
}

fn bodiless(world: &mut World, threads: usize) -> Vec<String> {
    world.set_threads(threads);
    let spawns = (1..=AGENTS).map(|id| Spawn { body: String::new(), ..spawn(id) }).collect();
    let mut printed = world.step(BodyFrame { spawns, ..BodyFrame::default() }).printed;
    while let Some(time) = world.next_time() {
        printed.extend(world.step(BodyFrame { time, ..BodyFrame::default() }).printed);
    }
    printed.into_iter().map(|(name, text)| format!("{name} {text}")).collect()
}

#[test]
fn those_who_come_after_a_stop_are_not_heard_and_do_not_set_the_exit_code() {
    let source = "!g. +!g : .my_name(agent9) <- .stopMAS(0, 3). +!g : .my_name(agent20) <- .stopMAS(0, 4).
        +!g <- .print(here).";
    for threads in [1, 2, 8] {
        let mut world = World::default();
        world.add_mind("mind", compile(source));
        assert_eq!(bodiless(&mut world, threads), (1..=8).map(|id| format!("agent{id} here")).collect::<Vec<_>>());
        assert_eq!(world.exit_code(), 3);
    }
}

fn with_host(source: &str, action: impl Fn() + Send + Sync + 'static) -> World {
    let mut world = World::default();
    world.add_internal_action("host.call", move |_: &[Term]| {
        action();
        Ok(vec![Vec::new()])
    });
    let program = mind_lang::compile_with("mind.asl", &|_| Ok(source.into()), &["host.call"]);
    world.add_mind("mind", program.unwrap().into());
    world
}

#[test]
fn agents_do_think_at_the_same_time() {
    let (barrier, seen) = (Barrier::new(2), Arc::new(Mutex::new(BTreeSet::new())));
    let threads = seen.clone();
    let source = "!g. +!g : .my_name(agent3) | .my_name(agent20) <- host.call; .print(met). +!g.";
    let mut world = with_host(source, move || {
        threads.lock().unwrap().insert(format!("{:?}", std::thread::current().id()));
        barrier.wait();
    });
    assert_eq!(bodiless(&mut world, 2), ["agent3 met", "agent20 met"]);
    assert_eq!(seen.lock().unwrap().len(), 2);
}

#[test]
fn a_panic_on_any_thread_reaches_the_caller_with_its_message() {
    for agent in [2, 13, AGENTS] {
        let mut world = with_host(&format!("!g. +!g : .my_name(agent{agent}) <- host.call. +!g."), || panic!("a bug"));
        let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| bodiless(&mut world, 4))).unwrap_err();
        assert_eq!(panic.downcast_ref::<&str>(), Some(&"a bug"));
    }
}

#[test]
fn the_hosts_executor_is_given_the_work_and_what_it_leaves_is_done_all_the_same() {
    struct Lazy(std::sync::Arc<std::sync::atomic::AtomicUsize>, bool);
    impl crate::Executor for Lazy {
        fn run(&self, threads: usize, work: &(dyn Fn() + Sync)) {
            self.0.fetch_max(threads, std::sync::atomic::Ordering::Relaxed);
            self.1.then(work);
        }
    }
    for works in [true, false] {
        let (mut world, asked) =
            (super::world("!g. +!g <- .print(hi).", Default::default()), std::sync::Arc::default());
        world.set_executor(3, Lazy(std::sync::Arc::clone(&asked), works));
        let answer =
            world.step(crate::BodyFrame { spawns: (1..=20).map(super::spawn).collect(), ..Default::default() });
        assert_eq!((answer.printed.len(), asked.load(std::sync::atomic::Ordering::Relaxed)), (20, 3));
    }
}
