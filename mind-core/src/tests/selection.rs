//! Rule selection against two references that share no code with it.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::programs::Dice;
use super::{Puppet, seeded, term};
use crate::{BodyFrame, Percept, Report};

/// Facts by number, each with whether it must hold.
type Condition = Vec<(usize, bool)>;
const FACTS: usize = 5;

fn condition(dice: &mut Dice) -> Condition {
    (0..dice.below(3)).map(|_| (dice.below(FACTS), dice.chance(65))).collect()
}

fn written(condition: &Condition) -> String {
    condition
        .iter()
        .fold("true".to_owned(), |text, (fact, holds)| format!("{text} & {}f{fact}", if *holds { "" } else { "not " }))
}

fn holds(condition: &Condition, facts: &[bool]) -> bool {
    condition.iter().all(|(fact, holds)| facts[*fact] == *holds)
}

/// Toggles some facts, and gives the frame for that.
fn change(dice: &mut Dice, facts: &mut [bool], name: impl Fn(usize) -> String) -> BodyFrame {
    let mut frame = BodyFrame::default();
    while dice.chance(45) {
        let fact = dice.below(facts.len());
        facts[fact] ^= true;
        frame.percepts.push(Percept { agent: Some(1), term: term(&name(fact)), holds: facts[fact] });
    }
    frame
}

/// Sends a frame, confirms cancels at once and at the same time, and gives the action that runs afterwards.
fn settle(puppet: &mut Puppet, running: &mut Option<String>, mut frame: BodyFrame) {
    loop {
        let before = running.as_ref().map(|action| puppet.id(action));
        let commands = puppet.frame(frame);
        frame = BodyFrame::default();
        for (verb, action) in commands.split("; ").filter_map(|command| command.split_once(' ')) {
            assert_eq!(running.is_some(), verb == "cancel", "{commands}");
            frame.reports.extend(before.filter(|_| verb == "cancel").map(|id| (id, Report::Cancelled)));
            *running = (verb == "start").then(|| action.to_owned());
        }
        if frame.reports.is_empty() {
            return;
        }
        puppet.time -= 100;
    }
}

/// Writes a behavior and those below it, and adds each leaf with all the conditions on its path to `flat`.
fn hierarchy(dice: &mut Dice, name: &str, path: &Condition, flat: &mut Vec<(Condition, String)>) -> String {
    let (mut rules, mut below) = (String::new(), String::new());
    for number in 0..=dice.below(3) {
        let (own, name) = (condition(dice), format!("{name}_{number}"));
        let path = [&path[..], &own[..]].concat();
        if name.len() < 7 && dice.chance(55) {
            rules += &format!("{} -> !{name}. ", written(&own));
            below += &hierarchy(dice, &name, &path, flat);
        } else {
            rules += &format!("{} -> move_to({name}). ", written(&own));
            flat.push((path, format!("move_to({name})")));
        }
    }
    // A plan link that fails is passed over for a time, which Algorithm 1 has no notion of, so each plan has a last resort.
    flat.push((path.clone(), format!("move_to({name})")));
    format!("behavior {name} {{ execute {{ {rules}true -> move_to({name}). }} }}\n{below}")
}

struct Rule {
    condition: Condition,
    /// Whether it has an instance for each `thing(X)` that holds, or just one.
    each_thing: bool,
    flag: &'static str,
}

/// The manual's account of rule selection, with everything looked at in every frame.
#[derive(Default)]
struct Naive {
    current: Option<((usize, usize), u64)>,
    failed: BTreeSet<(usize, usize)>,
    cooling: Vec<(usize, u64)>,
}

impl Naive {
    fn end(&mut self, rules: &[Rule], now: u64) -> (usize, usize) {
        let (instance, _) = self.current.take().unwrap();
        self.cooling.extend((rules[instance.0].flag == "[cooldown(500ms)]").then_some((instance.0, now + 500)));
        instance
    }

    fn select(&mut self, rules: &[Rule], facts: &[bool], now: u64) {
        let exists = |(rule, thing): (usize, usize)| {
            holds(&rules[rule].condition, facts) && (!rules[rule].each_thing || facts[FACTS + thing])
        };
        let first = |naive: &Naive| {
            let all = rules
                .iter()
                .enumerate()
                .flat_map(|(number, rule)| (0..if rule.each_thing { 3 } else { 1 }).map(move |thing| (number, thing)));
            let cools = |rule: usize| naive.cooling.iter().any(|(own, until)| *own == rule && *until > now);
            all.into_iter().find(|instance| exists(*instance) && !naive.failed.contains(instance) && !cools(instance.0))
        };
        self.failed.retain(|instance| exists(*instance));
        if let Some((instance, began)) = self.current {
            let flag = rules[instance.0].flag;
            let is_late = flag == "[timeout(700ms)]" && now >= began + 700;
            let outranked = flag != "[uninterruptible]" && first(self).is_some_and(|other| other.0 < instance.0);
            if is_late || outranked || flag != "[sticky]" && !exists(instance) {
                self.end(rules, now);
                self.failed.extend((is_late && exists(instance)).then_some(instance));
            }
        }
        self.current = self.current.or(first(self).map(|instance| (instance, now)));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_hierarchy_picks_the_same_action_as_its_flattened_plan(seed: u64) {
        let (mut dice, mut leaves) = (Dice::new(seed), Vec::new());
        let nested = hierarchy(&mut dice, "b", &Vec::new(), &mut leaves);
        let flat: String = leaves.iter().map(|(path, action)| format!("{} -> {action}. ", written(path))).collect();
        for source in [format!("+go <- !b. {nested}"), format!("+go <- !b. behavior b {{ execute {{ {flat} }} }}")] {
            let (mut puppet, mut dice, mut facts, mut running) = (Puppet::new(&source), Dice::new(seed), [false; FACTS], None);
            settle(&mut puppet, &mut running, BodyFrame { events: vec![(Some(1), term("go"))], ..BodyFrame::default() });
            for _ in 0..40 {
                let expected = leaves.iter().find(|(path, _)| holds(path, &facts)).map(|(_, action)| action);
                prop_assert_eq!(running.as_ref(), expected, "{:?} in\n{}", facts, source);
                let mut frame = change(&mut dice, &mut facts, |fact| format!("f{fact}"));
                frame.reports.extend(running.take_if(|_| dice.chance(20)).map(|action| (puppet.id(&action), Report::Succeeded)));
                settle(&mut puppet, &mut running, frame);
            }
        }
    }

    #[test]
    fn selection_agrees_with_a_reference_that_checks_everything_in_every_frame(seed: u64) {
        let mut dice = Dice::new(seed);
        let flags = ["", "", "[sticky]", "[uninterruptible]", "[timeout(700ms)]", "[cooldown(500ms)]"];
        let mut rules: Vec<Rule> =
            (0..=dice.below(5)).map(|_| Rule { condition: condition(&mut dice), each_thing: dice.chance(40), flag: dice.pick(&flags) }).collect();
        rules.push(Rule { condition: Vec::new(), each_thing: false, flag: "" });
        let rule = |(number, rule): (usize, &Rule)| {
            let (flags, thing) = (rule.flag.trim_matches(['[', ']']), if rule.each_thing { "thing(X)" } else { "X = 0" });
            format!("[min(X){}{flags}] {} & {thing} -> move_to(at({number}, X)).\n", if flags.is_empty() { "" } else { ", " }, written(&rule.condition))
        };
        let source = format!("+go <- !b. behavior b {{ execute {{\n{} }} }}", rules.iter().enumerate().map(rule).collect::<String>());
        let (mut puppet, mut naive, mut facts, mut running) = (Puppet::new(&source), Naive::default(), [false; FACTS + 3], None);
        let mut frame = BodyFrame { events: vec![(Some(1), term("go"))], ..BodyFrame::default() };
        for _ in 0..80 {
            settle(&mut puppet, &mut running, frame);
            naive.select(&rules, &facts, puppet.time);
            let expected = naive.current.map(|((rule, thing), _)| format!("move_to(at({rule},{thing}))"));
            prop_assert_eq!(&running, &expected, "{:?} at {} in\n{}", facts, puppet.time, source);
            frame = change(&mut dice, &mut facts, |fact| if fact < FACTS { format!("f{fact}") } else { format!("thing({})", fact - FACTS) });
            if let Some(action) = running.take_if(|_| dice.chance(25)) {
                let instance = naive.end(&rules, puppet.time + 100);
                // The last rule never fails, so that the behavior goes on.
                let fails = instance.0 + 1 < rules.len() && dice.chance(50);
                if fails { _ = naive.failed.insert(instance) } else { naive.failed.clear() }
                frame.reports.push((puppet.id(&action), if fails { Report::Failed(term("blocked")) } else { Report::Succeeded }));
            }
        }
    }

    #[test]
    fn jitter_round_a_threshold_with_until_causes_a_bounded_number_of_switches(seed: u64) {
        let starts = |threshold: &str| {
            let rules = "behavior day { execute { tired -> whistle. true -> wander. } }";
            let source = format!("emotion e {{ {threshold}. }} !day. +level(L) : emotion(e, Now) <- .feel(e, L - Now). {rules}");
            let (mut puppet, mut dice, mut running) = (Puppet::new(&source), Dice::new(seed), Some("wander".to_owned()));
            for _ in 0..60 {
                let event = term(&format!("level({})", 0.505 + dice.below(20) as f64 / 100.0));
                settle(&mut puppet, &mut running, BodyFrame { events: vec![(Some(1), event)], ..BodyFrame::default() });
            }
            puppet.started.len()
        };
        prop_assert_eq!(starts("tired above 0.6 until 0.4"), 2);
        prop_assert!(starts("tired above 0.6") > 10);
    }
}
