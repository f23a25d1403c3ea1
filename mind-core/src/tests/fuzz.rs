//! Saves with a right checksum and nonsense beneath it. Each is refused, or runs without a panic or a hang.

use proptest::prelude::*;

use super::fixtures::{saved_moment, server};
use super::invariants::{Shown, run};
use super::programs::{Dice, EVENTS, FACTS, program};
use super::{comeback, fewer, seeded, spawn, term};
use crate::world::snapshot::container::{Kind, Sections, open, seal};
use crate::{BodyFrame, Command, Percept, Report, RunningActions, Settings, World};
use serde_json::{Value, json};

/// The table of terms and the two layers.
pub type Layers = [Value; 3];

pub fn unpacked(save: &[u8]) -> Layers {
    let [terms, stable, exact, _] = open(Kind::Save, save, u64::MAX).unwrap();
    [terms, stable, exact].map(|section| rmp_serde::from_slice(&section).unwrap())
}

fn sections(layers: &Layers) -> Sections {
    let [terms, stable, exact] = layers.each_ref().map(|layer| rmp_serde::to_vec(layer).unwrap());
    [terms, stable, exact, Vec::new()]
}

pub fn repacked(layers: &Layers) -> Vec<u8> {
    seal(Kind::Save, &sections(layers))
}

/// Each value's pointer, by its path without the numbers. Drawing paths evenly gives the rare fields their share.
type Places = Vec<Vec<String>>;

fn places(root: &Value) -> Places {
    let (mut by_path, mut pending) =
        (std::collections::BTreeMap::<String, Vec<String>>::new(), vec![(root, String::new(), String::new())]);
    while let Some((value, pointer, path)) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items.iter().enumerate().map(|(at, item)| {
                (item, format!("{pointer}/{at}"), if pointer.is_empty() { at.to_string() } else { format!("{path}/") })
            })),
            Value::Object(entries) => pending.extend(
                entries.iter().map(|(name, value)| (value, format!("{pointer}/{name}"), format!("{path}/{name}"))),
            ),
            _ => {}
        }
        by_path.entry(path).or_default().push(pointer);
    }
    by_path.into_values().skip(1).collect()
}

/// Says what it changed.
fn mutate(root: &mut Value, places: &Places, dice: &mut Dice) -> String {
    let alike = &places[dice.below(places.len())];
    let (pointer, other) = (&alike[dice.below(alike.len())], &alike[dice.below(alike.len())]);
    let other = root.pointer(other).cloned().unwrap_or_default();
    let Some(value) = root.pointer_mut(pointer) else { return String::new() };
    match (&mut *value, dice.below(10)) {
        (_, 0..3) => *value = other,
        (Value::Bool(flag), _) => *flag = !*flag,
        (Value::Number(number), _) if number.is_f64() => *value = json!(dice.pick(&[0.0, -1.0, 1e-300, 1e300, 0.5])),
        (Value::Number(number), _) => {
            let old = number.as_u64().unwrap_or(0);
            let near =
                [old.wrapping_add(1), old.wrapping_sub(1), old / 2, dice.below(30) as u64, dice.below(300) as u64];
            *value = json!(if dice.chance(80) {
                dice.pick(&near)
            } else {
                dice.pick(&[1 << 30, u32::MAX.into(), 1 << 61, u64::MAX])
            });
        }
        (Value::Array(items), kind) if !items.is_empty() => {
            let (at, to) = (dice.below(items.len()), dice.below(items.len()));
            match kind {
                3..6 => _ = items.remove(at),
                6..8 => items.insert(to, items[at].clone()),
                _ => items.swap(at, to),
            }
        }
        (Value::Object(_), 3..5) => *value = Value::Null,
        _ => *value = other,
    }
    format!("{pointer} = {value:.300}\n")
}

/// Runs frames in which every action ends and all that the programs know of happens.
fn exercise(world: &mut World, dice: &mut Dice) {
    let actions =
        dice.pick(&[RunningActions::Running, RunningActions::Running, RunningActions::Lost, RunningActions::Stopped]);
    if world.come_back(comeback(world, actions)).is_err() {
        return;
    }
    let mut frame = BodyFrame { spawns: (1..=16).map(spawn).collect(), time: 15_000, ..BodyFrame::default() };
    frame.reports.extend((1..300).map(|action| (action, Report::Succeeded)).filter(|_| dice.chance(50)));
    frame.answers.extend((1..5).map(|query| (query, vec![term("tree(elm)")])));
    for round in 1..=8 {
        let event = ["wasp".into(), "bell(1)".into(), "stop".into(), format!("e{}", dice.below(EVENTS))];
        frame.events.push((None, term(&event[dice.below(4)])));
        frame.percepts.push(Percept { agent: None, term: term(dice.pick(&FACTS)), holds: dice.chance(50) });
        let commands = world.step(frame).commands;
        frame = BodyFrame { time: 15_000 + round * round * 300, ..BodyFrame::default() };
        for (_, command) in commands {
            match command {
                Command::Start(id, _) if dice.chance(80) => frame.reports.push((id, Report::Succeeded)),
                Command::Start(id, _) => frame.reports.push((id, Report::Failed(term("blocked")))),
                Command::Cancel(id) => frame.reports.push((id, Report::Cancelled)),
                Command::Flush => {}
            }
        }
    }
    world.snapshot().save(&[]);
}

/// Gives how many mutants were accepted.
fn fuzz(server: &World, save: &[u8], seed: u64, mutants: usize) -> usize {
    let (sound, mut dice) = (Value::Array(unpacked(save).into()), Dice::new(seed));
    let places = places(&sound);
    let attempt = |_: &usize| {
        let mut mutant = sound.clone();
        let changes = Shown((0..=dice.below(3)).map(|_| mutate(&mut mutant, &places, &mut dice)).collect());
        let mut sections = sections(&[0, 1, 2].map(|layer| mutant[layer].take()));
        if dice.chance(10) {
            let section = &mut sections[dice.below(3)];
            let at = dice.below(section.len());
            section[at] = dice.pick(&[0, 0xc0, 0xdb, 0xdd, 0xdf, 0xff, 0x91]);
        }
        let is_accepted =
            server.load(&seal(Kind::Save, &sections), 1 << 30).map(|mut it| exercise(&mut it.world, &mut dice)).is_ok();
        drop(changes);
        is_accepted
    };
    (0..mutants).filter(attempt).count()
}

proptest! {
    #![proptest_config(fewer())]

    #[test]
    fn mutants_of_a_random_run_do_no_harm(seed: u64) {
        let source = Shown(program(seed, false));
        let world = run(&source.0, seed, false, |_| ()).world;
        let server = if seed % 8 == 0 { program(!seed, false) } else { source.0.clone() };
        fuzz(&super::world(&server, Settings::default()), &world.snapshot().save(&[]), seed, 12);
    }
}

#[test]
fn mutants_of_the_fixture_do_no_harm() {
    let (save, mutants) = (saved_moment().0.snapshot().save(&[]), seeded().cases as usize);
    let accepted = fuzz(&server(), &save, mutants as u64, mutants);
    assert!((mutants / 10..mutants * 9 / 10).contains(&accepted), "{accepted} of {mutants} were accepted");
}

#[track_caller]
fn refusal(save: &[u8]) -> String {
    server().load(save, 1 << 20).err().expect("it is refused")
}

#[test]
fn a_cut_flipped_foreign_or_newer_save_is_refused() {
    let save = saved_moment().0.snapshot().save(&[]);
    let server = server();
    for at in (0..24).chain((24..save.len()).step_by(97)) {
        let mut flipped = save.clone();
        flipped[at] ^= 1;
        assert!(server.load(&save[..at], u64::MAX).is_err() && server.load(&flipped, u64::MAX).is_err(), "{at}");
    }
    assert!(refusal(&save[..save.len() - 1]).contains("corrupt or cut short"));
    assert!(refusal(&[&save[..8], &[2], &save[9..]].concat()).contains("newer Mindwire"));
    assert!(refusal(&server.snapshot().checkpoint(&[])).contains("not a save"));
}

#[test]
fn bombs_and_cycles_are_refused() {
    let zeros = seal(Kind::Save, &[vec![0; 2 << 20], Vec::new(), Vec::new(), Vec::new()]);
    assert!(zeros.len() < 20_000 && refusal(&zeros).contains("limit of 1048576 bytes"));
    let endless = seal(Kind::Save, &[vec![0xdd, 0xff, 0xff, 0xff, 0xff], Vec::new(), Vec::new(), Vec::new()]);
    assert!(refusal(&endless).contains("cannot be used"));

    let sound = unpacked(&server().snapshot().save(&[]));
    let with_rows = |count: usize, row: fn(usize) -> Value| {
        let mut layers = sound.clone();
        let rows = layers[0].as_array_mut().unwrap();
        rows.push(json!("Nil"));
        let nil = rows.len() - 1;
        rows.extend((nil..nil + count).map(row));
        let last = rows.len() - 1;
        layers[1]["mail"] = vec![json!(["a", "b", "tell", last, null, false]); 100].into();
        refusal(&repacked(&layers))
    };
    assert!(with_rows(1, |last| json!({"Cons": [last + 1, last]})).contains("contains a later one"));
    assert!(with_rows(600, |last| json!({"Structure": ["Plain", "f", [], last]})).contains("too deep"));
    assert!(with_rows(40, |last| json!({"Cons": [last, last]})).contains("too large"));
    assert!(with_rows(22, |last| json!({"Cons": [last, last]})).contains("far more than its size"));
    assert!(with_rows(1, |_| json!({"Variable": 4_000_000_000_u32})).contains("no slot"));
    assert!(with_rows(1, |last| json!({"Structure": ["Rule", ":-", [], last]})).contains("operands"));
}
