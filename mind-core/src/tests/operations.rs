//! A plan's filter and the operations on simple terms give what the machine gives, on random plans that call each other.

use std::fmt::Write;

use proptest::prelude::*;

use super::programs::Dice;
use super::{Puppet, compile, seeded};
use crate::{BodyFrame, Limits, MindFrame, Settings, Spawn, World};

const GOALS: usize = 4;
const BELIEFS: &str = "mode(on). size(2). pair(1, a). pair(2, b). lucky(X) :- .print(asked(X)) & X \\== b.\n";

fn value(dice: &mut Dice) -> &'static str {
    dice.pick(&["A", "A", "B", "B", "C", "D", "0", "1", "2", "a", "b", "f(A)", "[B]", "_", "\"s\""])
}

fn sum(dice: &mut Dice) -> String {
    match dice.below(3) {
        0 => {
            format!("{} {} {}", dice.pick(&["N", "A"]), dice.pick(&["+", "*", "mod", "/"]), dice.pick(&["N", "2", "B"]))
        }
        _ => value(dice).to_owned(),
    }
}

fn relation(dice: &mut Dice) -> String {
    let op = dice.pick(&["=", "=", "==", "\\==", "<", ">=", "\\=="]);
    format!("{} {op} {}", dice.pick(&["A", "B", "C", "N"]), sum(dice))
}

fn conjunct(dice: &mut Dice) -> String {
    match dice.below(8) {
        0 => dice.pick(&["mode(on)", "mode(off)", "not mode(off)", "size(C)", "size(N)", "mode(D)"]).to_owned(),
        1 => format!("pair({}, {})", value(dice), value(dice)),
        2 => format!("lucky({})", value(dice)),
        _ => relation(dice),
    }
}

fn step(dice: &mut Dice) -> String {
    let goal = |dice: &mut Dice| format!("g{}(N - 1, {}, {})", dice.below(GOALS), sum(dice), value(dice));
    match dice.below(14) {
        0..6 => format!("!{}", goal(dice)),
        6..8 => relation(dice),
        8 => format!("if ({}) {{ !{} }} else {{ C = N }}", relation(dice), goal(dice)),
        9 => format!("!!{}", goal(dice)),
        10 => format!(".send(self, achieve, {})", goal(dice)),
        11 => dice.pick(&["-+size(N)", "-mode(_)", "+mode(on)", "-pair(N, _)", "+pair(N, c)"]).to_owned(),
        _ => ".print(N, A, B, C)".to_owned(),
    }
}

/// Each goal counts down, so every run ends. If `is_disguised`, only the machine can answer its triggers and contexts.
fn program(seed: u64, is_disguised: bool) -> String {
    let (dice, mut text) = (&mut Dice::new(seed), BELIEFS.to_owned());
    let (note, otherwise) = if is_disguised { ("[source(_)]", " | false") } else { ("", "") };
    for goal in 0..GOALS {
        let _ = writeln!(
            text,
            "!start({goal}). +!start({goal}) <- !g{goal}(4, X, Y); .print(X, Y). -!start({goal}) <- .print(failed)."
        );
        let _ = writeln!(text, "+!g{goal}(0, {}, {}){note}. +!g{goal}(0, _, _){note}.", value(dice), value(dice));
        for _ in 0..=dice.below(3) {
            let context: String = (0..dice.below(3)).map(|_| format!(" & {}", conjunct(dice))).collect();
            let body: Vec<String> = (0..=dice.below(3)).map(|_| step(dice)).collect();
            let trigger = format!("g{goal}(N, {}, {}){note}", value(dice), value(dice));
            let _ = writeln!(text, "+!{trigger} : (N > 0{context}){otherwise} <- {}.", body.join("; "));
        }
        let _ = writeln!(text, "+!g{goal}(N, A, B){note} : N > 0{otherwise} <- !g{goal}(N - 1, B, A).");
        let _ = writeln!(text, "-!g{goal}(N, A, B)[error(E)] <- .print(E, N, A, B).");
    }
    text
}

fn run(source: &str, steps: u64, is_watched: bool) -> Vec<MindFrame> {
    let mut world = World::new(Settings { limits: Limits { steps, ..Limits::default() }, ..Settings::default() });
    world.add_mind("mind", compile(source));
    world.watch_crowd(usize::from(is_watched));
    let spawns = vec![Spawn { body: String::new(), ..super::spawn(1) }];
    let mut answers = vec![world.step(BodyFrame { spawns, ..BodyFrame::default() })];
    while let Some(time) = world.next_time() {
        answers.push(world.step(BodyFrame { time, ..BodyFrame::default() }));
    }
    answers
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_watched_agent_gets_as_far_in_each_frame(seed: u64) {
        let (source, steps) = (program(seed, false), [3, 17, 10_000][seed as usize % 3]);
        prop_assert_eq!(run(&source, steps, false), run(&source, steps, true), "{}", source);
    }

    #[test]
    fn plans_that_need_the_machine_print_the_same(seed: u64) {
        let printed = |is_disguised| -> Vec<_> {
            let answers = run(&program(seed, is_disguised), 1_000_000, false);
            // An unbound variable is named after its slot, and the disguise takes one.
            let slot = regex_lite::Regex::new(r"_\d+|[A-Z]").unwrap();
            answers.iter().flat_map(|answer| &answer.printed).map(|(_, text)| slot.replace_all(text, "_").into_owned()).collect()
        };
        prop_assert_eq!(printed(false), printed(true), "{}", program(seed, false));
    }
}

#[test]
fn a_percept_that_nothing_reads_is_believed_and_counts_once_something_does() {
    let mut dog = Puppet::new("!b. behavior b { execute { alert & enemy -> whistle. true -> wander. } }");
    assert_eq!(dog.sense("enemy", true), "");
    assert!(dog.believes("enemy[source(percept)]"));
    assert_eq!(dog.sense("alert", true), "cancel wander; start whistle");
    assert_eq!(dog.sense("enemy", false).split("; ").next(), Some("cancel whistle"));
}

#[test]
fn a_belief_goes_with_its_last_source_however_that_is_written() {
    let puppet = Puppet::new(
        "!g. +!g <- +b[source(ann)]; -b; !show; -b[source(bo)]; !show; -b[source(ann), old]; !show;
            +b[source(bo)]; -b[source(ann)]; !show; +b; -b[source(self)]; !show; -b[source(bo)]; !show.
        +!show <- .findall(S, b[source(S)], L); .print(L).",
    );
    let shown: Vec<&str> = puppet.last.printed.iter().map(|(_, text)| text.as_str()).collect();
    assert_eq!(shown, ["[ann]", "[ann]", "[ann]", "[bo]", "[bo]", "[]"]);
}
