//! For every program and every history of senses: looking changes nothing, and what is seen is whole.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mind_lang::Term;
use mind_lang::ir::Phase;
use proptest::prelude::*;

use super::super::chaos::Chaos;
use super::super::programs::program;
use super::super::{seeded, world};
use crate::inspect::{AgentView, EntryKind, Site, Verdict};
use crate::{Settings, World};

const FRAMES: usize = 80;

/// Gives conditions everything that asking twice would give away: chance, printing, changes to beliefs and
/// collections, and a host's function that counts its calls.
fn with_effects(source: &str) -> String {
    source
        .replace("f1", "(f1 & .random(_) & math.random < 0.8)")
        .replace("f2", "(f2 & .print(asked) & host.count(_) & .assertz(asked(2)))")
        .replace("thing(X) ->", ".set.create(S) & thing(X) & .set.add(S, X) & .length(S) < 2 ->")
}

/// All that a run did and became, with `look` called before each frame.
fn run(source: &str, seed: u64, mut look: impl FnMut(&mut World, usize)) -> (Vec<String>, u64, String) {
    let mut settings = Settings { seed, trace: true, ..Settings::default() };
    settings.limits.steps = [7, 40, 300][seed as usize % 3];
    let mut chaos = Chaos::new("", seed, true);
    chaos.world = world("", settings);
    let calls = Arc::new(AtomicU64::new(0));
    let counter = calls.clone();
    let count = move |_: &[Term]| Ok(vec![vec![Term::number(counter.fetch_add(1, Ordering::Relaxed) as f64)]]);
    chaos.world.add_internal_action("host.count", count);
    let program = mind_lang::compile_with("mind.asl", &|_| Ok(source.into()), &["host.count"]);
    chaos.world.add_mind("mind", program.unwrap_or_else(|errors| panic!("{errors}")).into());
    for frame in 0..FRAMES {
        look(&mut chaos.world, frame);
        chaos.stir();
    }
    let state = chaos.world.agents().map(|agent| serde_json::to_string(&*agent).unwrap()).collect();
    (chaos.log, calls.load(Ordering::Relaxed), state)
}

fn views(world: &World) -> Vec<AgentView> {
    world.roster("").page(0, 9).0.iter().map(|name| world.portrait(name).unwrap().explain()).collect()
}

/// Every reason is there for an agent that has been watched all its life.
fn check_whole(world: &World, view: &AgentView) {
    for link in
        view.actions.iter().flat_map(|action| &action.chain).filter(|link| !matches!(link.kind, "block" | "branch"))
    {
        let choice = link.choice.as_ref().filter(|choice| choice.recorded).expect("its choice was recorded");
        let taken = choice.candidates.iter().position(|candidate| candidate.verdict == Verdict::Chosen).unwrap();
        assert_eq!(choice.candidates[taken].place.start(), link.place.start());
        let is_scored = choice.candidates[taken].reason().contains("it scores");
        assert!(choice.candidates[taken + 1..].iter().all(|later| is_scored || later.verdict == Verdict::Outranked));
        for earlier in &choice.candidates[..taken] {
            assert!(!matches!(earlier.verdict, Verdict::Applies | Verdict::Outranked | Verdict::Unknown));
            assert_eq!(earlier.conjunct.is_some(), earlier.verdict == Verdict::ConditionFails);
        }
    }
    for behavior in &view.behaviors {
        assert!(
            behavior.switched_out.is_some() || !behavior.phase.starts_with("switch") || behavior.phase == "switch_in"
        );
    }
    let entries = world.history(&view.agent.name, (0, 0)).unwrap().entries;
    for entry in entries.iter().filter(|entry| entry.outcome == "cancelled") {
        assert!(!entry.notes.is_empty(), "nothing says why {} was cancelled at {:?}", entry.text, entry.ended);
    }
    let mut ongoing: Vec<_> = entries.iter().filter(|entry| entry.ended.is_none()).collect();
    assert_eq!(ongoing.extract_if(.., |entry| entry.kind == EntryKind::Action).count(), view.agent.actions.len());
    assert_eq!(ongoing.len(), view.behaviors.iter().filter(|behavior| !behavior.phase.is_empty()).count());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_run_is_the_same_with_and_without_an_inspector(seed: u64) {
        let source = with_effects(&program(seed, false));
        let inspected = run(&source, seed, |world, frame| {
            if frame == 0 {
                (1..source.lines().count()).step_by(3).for_each(|line| {
                    let _ = world.set_breakpoint(None, Site::Line { file: "mind.asl".into(), line });
                });
                for phase in Phase::ALL {
                    world.set_breakpoint(None, Site::Phase { phase, behavior: None }).unwrap();
                }
                world.watch_crowd(usize::from(seed % 2 == 0) * 9);
            }
            // The other half are watched on and off, and so have frames from before the watching.
            for view in views(world) {
                if frame % 20 == 19 { world.stop_watching(&view.agent.name) } else { _ = world.watch(&view.agent.name) }
            }
            world.take_hits();
        });
        assert_eq!(inspected, run(&source, seed, |_, _| ()), "{source}");
    }

    #[test]
    fn every_choice_switch_and_cancel_of_a_watched_agent_has_its_reason(seed: u64) {
        let source = program(seed, false);
        let mut chaos = Chaos::new(&source, seed, false);
        chaos.world.watch_crowd(9);
        for _ in 0..FRAMES {
            chaos.stir();
            views(&chaos.world).iter().for_each(|view| check_whole(&chaos.world, view));
        }
    }
}
