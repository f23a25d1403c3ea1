//! A budget of steps for all agents in a frame.

use super::{spawn, term, thawed, world};
use crate::{BodyFrame, Limits, Percept, Settings, World};

const AGENTS: u64 = 12;

fn crowd(source: &str, frame_steps: u64) -> (World, BodyFrame) {
    let limits = Limits { frame_steps, steps: 200, ..Limits::default() };
    let spawns = (1..=AGENTS).map(spawn).collect();
    (world(source, Settings { limits, ..Settings::default() }), BodyFrame { spawns, ..BodyFrame::default() })
}

/// Who printed in each frame. A snapshot is taken and restored after each.
fn speakers(mut world: World, first: BodyFrame, frames: u64) -> Vec<Vec<String>> {
    let mut first = Some(first);
    let step = |frame| {
        let answer = world.step(BodyFrame { time: frame * 50, ..first.take().unwrap_or_default() });
        assert_eq!(answer.problems, []);
        world = thawed(&world);
        let mut names: Vec<_> = answer.printed.into_iter().map(|(agent, _)| agent).collect();
        names.dedup();
        names
    };
    (0..frames).map(step).collect()
}

#[test]
fn agents_that_never_rest_take_turns() {
    let (world, first) = crowd("!spin. +!spin <- while (true) { .print(hi) }.", 500);
    let frames = speakers(world, first, 8);
    assert!(frames.iter().all(|names| names.len() == 3), "{frames:?}");
    let round = (1..=AGENTS).map(|number| format!("agent{number}"));
    assert_eq!(frames.concat(), Vec::from_iter(round.clone().chain(round)));
}

#[test]
fn what_happens_to_an_agent_while_it_waits_for_its_turn_is_not_lost() {
    for source in
        ["+rain <- .print(wet).", "!a. +!a <- .wait(rain); .print(wet).", "!a. +!a <- .wait(70ms); .print(up)."]
    {
        let (world, mut first) = crowd(source, 1);
        first.percepts.push(Percept { agent: None, term: term("rain"), holds: true });
        let frames = speakers(world, first, 4 * AGENTS);
        assert!(frames.iter().all(|names| names.len() <= 2), "{frames:?}");
        assert_eq!(frames.concat().len() as u64, AGENTS, "{source}: {frames:?}");
    }
}
