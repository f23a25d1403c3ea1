//! Snapshots that were committed. They are never made again: each new format or layout adds a pair beside them.

#![expect(clippy::disallowed_methods, reason = "the fixtures are files")]

use std::collections::{BTreeMap, BTreeSet};

use super::fuzz::{repacked, unpacked};
use super::{comeback, manifest, spawn, term};
use crate::{BodyFrame, Command, GoalChange, Percept, Report, RunningActions, Settings, World};
use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/fixtures");
/// Oldest first: the layout's number, and a letter once it has gained fields.
const FIXTURES: [&str; 5] = ["1", "1b", "2", "2b", "2c"];
const MIGRATE: &str = "docs/saves.md says what is due when the stored form changes";
/// Each is one frame further behind, so that they stand in different phases.
const KEEPERS: u64 = 16;
const SAVED_AFTER: u64 = KEEPERS + 1;

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FOLDER}/{name}")).unwrap()
}

pub fn server() -> World {
    let read = |path: &str| {
        Ok(if path.ends_with("echo.asl") {
            include_str!("fixtures/echo.asl")
        } else {
            include_str!("fixtures/keeper.asl")
        }
        .into())
    };
    let mut world = World::new(Settings { seed: 7, ..Settings::default() });
    world.add_mind("mind", mind_lang::compile("keeper.asl", &read).unwrap_or_else(|errors| panic!("{errors}")).into());
    world.add_body(manifest()).unwrap();
    world
}

/// A body that ends each action in the next frame, but for those that last.
#[derive(Clone, Default)]
pub struct Script {
    frame: u64,
    running: BTreeMap<u64, (u64, String, bool)>,
    queries: Vec<(u64, u64)>,
}

impl Script {
    fn happenings(&self, frame: &mut BodyFrame, agent: u64) {
        let goal = |id, goal| (agent, GoalChange::Add { id, goal: term(goal), priority: None });
        let percept = |text| Percept { agent: Some(agent), term: term(text), holds: true };
        match self.frame.checked_sub(agent) {
            Some(0) => {
                frame.spawns.push(crate::Spawn { personality: vec![("fear.start".into(), 0.3)], ..spawn(agent) });
                frame.percepts.extend(["is_a(axe1, axe)", "place(axe1, shed)", "carrying(axe1)"].map(percept));
                frame.goals.extend([
                    goal(1, "work(oak)"),
                    goal(2, ["call", "look", "fidget", "stumble(_)"][agent as usize % 4]),
                ]);
            }
            Some(3) => frame.events.push((Some(agent), term("wasp"))),
            Some(5) => frame.goals.push(goal(3, "flee")),
            Some(11) => frame.percepts.extend(["felled(oak)", "wolf"].map(percept)),
            Some(20) => frame.events.push((Some(agent), term("bell(3)"))),
            _ => {}
        }
    }

    /// Plays a frame, and gives what was decided in it.
    pub fn play(&mut self, world: &mut World) -> String {
        self.frame += 1;
        let mut frame = BodyFrame { tick: self.frame, time: self.frame * 100, ..BodyFrame::default() };
        (1..=KEEPERS).for_each(|agent| self.happenings(&mut frame, agent));
        let ends = |_: &u64, (_, action, cancelled): &mut (u64, String, bool)| {
            *cancelled || !["chop", "w"].iter().any(|name| action.starts_with(name)) || action.starts_with("wield")
        };
        for (id, (_, action, cancelled)) in self.running.extract_if(.., ends) {
            let report = if action == "move_to(ditch)" { Report::Failed(term("slipped")) } else { Report::Succeeded };
            frame.reports.push((id, if cancelled { Report::Cancelled } else { report }));
        }
        let due = self.queries.extract_if(.., |(_, asked)| *asked + 5 <= self.frame);
        frame.answers.extend(due.map(|(id, _)| (id, vec![term("tree(elm)")])));
        let answer = world.step(frame);
        let mut said = String::new();
        for (agent, command) in answer.commands {
            match &command {
                Command::Start(id, action) => _ = self.running.insert(*id, (agent, action.to_string(), false)),
                Command::Cancel(id) => self.running.get_mut(id).into_iter().for_each(|action| action.2 = true),
                Command::Flush => {}
            }
            said += &format!("{} agent{agent} {command:?}\n", self.frame);
        }
        self.queries.extend(answer.queries.iter().map(|query| (query.id, self.frame)));
        let outcomes = answer.outcomes.iter().map(|it| format!("agent{} goal {} {:?}", it.agent, it.id, it.ending));
        let printed = answer.printed.iter().map(|(agent, text)| format!("{agent}: {text}"));
        let problems = answer.problems.iter().map(|problem| format!("problem: {}", problem.message));
        said + &outcomes
            .chain(printed)
            .chain(problems)
            .map(|line| format!("{} {line}\n", self.frame))
            .collect::<String>()
    }

    pub fn play_on(&mut self, world: &mut World, frames: u64) -> String {
        (0..frames).map(|_| self.play(world)).collect()
    }
}

/// The world and the body at the moment that the fixtures hold.
pub fn saved_moment() -> (World, Script) {
    let (mut world, mut script) = (server(), Script::default());
    let said = script.play_on(&mut world, SAVED_AFTER);
    assert!(!said.contains("problem"), "{said}");
    (world, script)
}

#[test]
fn the_committed_saves_and_checkpoints_go_on_exactly() {
    FIXTURES.into_iter().for_each(goes_on_exactly);
}

fn goes_on_exactly(name: &str) {
    let fixture = |ending| fixture(&format!("{name}.{ending}"));
    // What the world that was saved went on to do.
    let sequel = String::from_utf8(fixture("sequel")).unwrap();
    for restored in [server().load(&fixture("save"), u64::MAX), World::default().restore(&fixture("checkpoint"))] {
        let mut restored = restored.unwrap_or_else(|why| panic!("{why}: {MIGRATE}"));
        assert!(restored.exact, "its agents start again: {MIGRATE}");
        assert_eq!(restored.extra, b"extra");
        assert_eq!(saved_moment().1.play_on(&mut restored.world, 50), sequel, "{MIGRATE}");
    }
}

#[test]
fn the_fixtures_hold_every_phase() {
    let exact = unpacked(&fixture("1.save"))[2].to_string();
    for phase in mind_lang::ir::Phase::ALL {
        assert!(exact.contains(&format!("\"phase\":\"{phase:?}\"")), "{phase:?}");
    }
}

fn fields(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| fields(item, path, found)),
        Value::Object(entries) => {
            entries.iter().for_each(|(name, value)| fields(value, &format!("{path}.{name}"), found))
        }
        _ => _ = found.insert(path.to_owned()),
    }
}

#[test]
fn the_layout_is_that_of_the_newest_fixture() {
    let layout = |save: &[u8]| {
        let mut found = BTreeSet::new();
        unpacked(save)
            .iter()
            .zip(["terms", "stable", "exact"])
            .for_each(|(layer, name)| fields(layer, name, &mut found));
        found
    };
    let (was, is) = (
        layout(&fixture(&format!("{}.save", FIXTURES[FIXTURES.len() - 1]))),
        layout(&saved_moment().0.snapshot().save(&[])),
    );
    assert_eq!(was.symmetric_difference(&is).collect::<Vec<_>>(), [""; 0], "a migration is due: {MIGRATE}");
}

/// As a release would that has another layout, and no migration.
#[test]
fn the_stable_layer_alone_keeps_memories_and_goals() {
    let mut layers = unpacked(&fixture("1.save"));
    (layers[1]["layout"], layers[2]) = (0.into(), Value::Null);
    let mut restored = server().load(&repacked(&layers), u64::MAX).unwrap();
    assert!(!restored.exact);
    let world = &mut restored.world;
    world.come_back(comeback(world, RunningActions::Running)).unwrap();
    let kept = "home(hut) & wolf & emotion(fear, 0.284) & prices(P) & .map.get(P, axe, 3) & taken_from(axe1, shed)";
    assert_eq!(world.believes(1, &term(kept)), Ok(true));
    let said = saved_moment().1.play_on(world, 60);
    assert!(
        !said.contains("problem") && said.contains("agent16 goal 1 Succeeded") && said.contains("agent16: hum0"),
        "{said}"
    );
}

#[test]
#[ignore = "writes the fixtures for a new layout, to be renamed and committed"]
fn write_fixtures() {
    let (mut world, mut script) = saved_moment();
    let snapshot = world.snapshot();
    let sequel = script.play_on(&mut world, 50).into_bytes();
    for (ending, bytes) in
        [("save", snapshot.save(b"extra")), ("checkpoint", snapshot.checkpoint(b"extra")), ("sequel", sequel)]
    {
        std::fs::write(format!("{FOLDER}/new.{ending}"), bytes).unwrap();
    }
}
