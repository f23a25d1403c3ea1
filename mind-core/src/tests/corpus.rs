//! Plain AgentSpeak under a budget of a few steps, so that a save falls in the middle of whatever a plan can be doing.
//! The audit must take each such state, and the run must go on as if nothing had happened.

#![expect(clippy::disallowed_methods, reason = "the programs are files")]

use std::path::{Path, PathBuf};

use super::{compile, seeded};
use crate::{BodyFrame, Limits, Settings, Spawn, World};

/// Variables that cross plans, tail calls, loops and branches.
const KNOTS: [&str; 5] = [
    "!g. +!g <- !a(3, R, S); .print(R, S). +!a(0, end(_), S) <- S = s(_). +!a(N, f(T, U), S) <- U = N; !b(N, T, S). +!b(N, T, S) <- !a(N - 1, T, S).",
    "!g. +!g <- !a(X); .print(X). +!a(f(Y)) <- for (.member(Z, [1, 2]) & .range(I, 1, 2)) { !b(Y, W); .print(Y, Z, I, W) }; while (not b) { !b(Y, _); +b }. +!b(g(V), V).",
    "!g. +!g <- !a(X, Y); .print(X, Y). +!a(f(Z), _) <- !b(Z); .fail. +!b(g(_)). -!a(X, Y)[error(E), code(C)] <- X = E; !b(Y); .print(C).",
    "!g. +!g <- !a(X); .print(X). +!a(f(A, B)) <- (!b(A); .wait(5)) |&| (!b(B) ||| .wait(9)); B = A. +!b(g(_)) <- .wait(1).",
    "!g(1). +!g(N) <: done <- S = { X = 1; !h(X, Y); .print(Y) }; S; +e(2). { +e(M) <- .print(N, M); +done. } +!h(X, f(X, _)).",
];

fn run(server: &World, agents: &[String], saves_every: Option<usize>) -> Vec<crate::MindFrame> {
    let spawn = |(id, name): (u64, &String)| Spawn { id, name: name.clone(), mind: name.clone(), ..Spawn::default() };
    let mut world = server.clone();
    let mut answers =
        vec![world.step(BodyFrame { spawns: (1..).zip(agents).map(spawn).collect(), ..BodyFrame::default() })];
    while let Some(time) = world.next_time().filter(|_| answers.len() < 300) {
        if saves_every.is_some_and(|every| answers.len() % every == 0) {
            let restored =
                server.load(&world.snapshot().save(&[]), u64::MAX).unwrap_or_else(|why| panic!("{agents:?}: {why}"));
            assert!(restored.exact, "{agents:?}");
            world = restored.world;
        }
        answers.push(world.step(BodyFrame { time, ..BodyFrame::default() }));
    }
    answers
}

fn server(steps: u64) -> World {
    World::new(Settings { limits: Limits { steps, ..Limits::default() }, ..Settings::default() })
}

#[test]
fn knotted_variables_are_saved_at_every_step() {
    for source in KNOTS {
        let (mut server, agents) = (server(1), ["knot".to_owned()]);
        server.add_mind("knot", compile(source));
        let straight = run(&server, &agents, None);
        assert!(straight.iter().all(|answer| answer.problems.is_empty()), "{source}: {straight:?}");
        assert!(straight.iter().any(|answer| !answer.printed.is_empty()), "{source}");
        assert_eq!(straight, run(&server, &agents, Some(1)), "{source}");
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}

#[test]
fn the_programs_that_are_checked_against_jason_are_saved_in_mid_stride() {
    let read = |path: &str| std::fs::read(path).map_err(|error| error.to_string());
    for folder in entries(concat!(env!("CARGO_MANIFEST_DIR"), "/../mind-tools/tests/agentspeak").as_ref()) {
        let (mut server, mut agents) = (server(3), Vec::new());
        for file in entries(&folder).into_iter().filter(|file| file.extension().is_some_and(|ending| ending == "asl")) {
            agents.push(file.file_stem().unwrap().to_str().unwrap().to_owned());
            server
                .add_mind(&agents[agents.len() - 1], mind_lang::compile(file.to_str().unwrap(), &read).unwrap().into());
        }
        let every = (700 / seeded().cases as usize).max(1);
        assert!(run(&server, &agents, None) == run(&server, &agents, Some(every)), "{}", folder.display());
    }
}
