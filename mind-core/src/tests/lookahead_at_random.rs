//! The search beside an exhaustive one, on small random domains.

use std::collections::BTreeSet;
use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::Config;

use super::invariants::Shown;
use super::programs::Dice;
use super::{Puppet, seeded, spawn, term, thawed};
use crate::{BodyFrame, Limits, Percept, Report};

const FACTS: usize = 4;
const ACTIONS: usize = 5;
const GOALS: usize = 4;

/// Bit `n` is the belief `p(n)`.
type State = u8;

#[derive(Clone, Copy)]
struct Condition {
    holds: State,
    lacks: State,
}

struct Action {
    needs: Condition,
    adds: State,
    removes: State,
    cost: u32,
}

#[derive(Clone, Copy)]
enum Step {
    Act(usize),
    Goal(usize),
    /// `chop(X)`, which removes the `p(X)` that the context has chosen, and costs X.
    UseUp,
}

struct Plan {
    goal: usize,
    context: Condition,
    steps: Vec<Step>,
}

struct Domain {
    start: State,
    actions: Vec<Action>,
    plans: Vec<Plan>,
    /// What must hold at the end.
    end: Condition,
}

fn facts(state: State) -> impl Iterator<Item = usize> {
    (0..FACTS).filter(move |fact| state >> fact & 1 == 1)
}

impl Condition {
    fn draw(dice: &mut Dice) -> Condition {
        let mut some = || (0..FACTS).filter(|_| dice.chance(14)).fold(0, |all, fact| all | 1 << fact);
        let holds = some();
        Condition { holds, lacks: some() & !holds }
    }

    fn is_met(self, state: State) -> bool {
        state & self.holds == self.holds && state & self.lacks == 0
    }

    fn text(self) -> String {
        let parts =
            facts(self.holds).map(|it| format!("p({it})")).chain(facts(self.lacks).map(|it| format!("not p({it})")));
        parts.chain(["true".to_owned()]).collect::<Vec<_>>().join(" & ")
    }
}

impl Plan {
    fn chooses(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::UseUp))
    }
}

impl Domain {
    fn draw(seed: u64) -> Domain {
        let dice = &mut Dice::new(seed);
        let action = |dice: &mut Dice| {
            let (adds, removes) = (1 << dice.below(FACTS), dice.below(16) as State & dice.below(16) as State);
            Action { needs: Condition::draw(dice), adds, removes: removes & !adds, cost: dice.below(5) as u32 }
        };
        let step = |dice: &mut Dice| match dice.below(10) {
            0..4 => Step::Goal(dice.below(GOALS)),
            4 => Step::UseUp,
            _ => Step::Act(dice.below(ACTIONS)),
        };
        let plan = |goal, dice: &mut Dice| Plan {
            goal,
            context: Condition::draw(dice),
            steps: (0..dice.below(4)).map(|_| step(dice)).collect(),
        };
        Domain {
            start: dice.below(16) as State,
            actions: (0..ACTIONS).map(|_| action(dice)).collect(),
            plans: (0..3 * GOALS).map(|at| plan(at % GOALS, dice)).collect(),
            end: Condition { holds: 1 << dice.below(FACTS), lacks: 0 },
        }
    }

    fn text(&self, flag: &str) -> String {
        let mut text = format!("@[{flag}] +go <- !g0; !g1; {}; say(done). +go <- say(none).\n", self.end.text());
        text += "effect [cost(X)] chop(X) : p(X) <- -p(X).\n";
        for (number, Action { needs, adds, removes, cost }) in self.actions.iter().enumerate() {
            let changes =
                facts(*removes).map(|it| format!("-p({it})")).chain(facts(*adds).map(|it| format!("+p({it})")));
            let changes = changes.collect::<Vec<_>>().join("; ");
            let _ = writeln!(text, "effect [cost({cost})] hone({number}) : {} <- {changes}.", needs.text());
        }
        for plan in &self.plans {
            let steps = plan.steps.iter().map(|step| match step {
                Step::Act(number) => format!("hone({number}); "),
                Step::Goal(goal) => format!("!g{goal}; "),
                Step::UseUp => "chop(X); ".to_owned(),
            });
            let (choice, steps) = (if plan.chooses() { " & p(X)" } else { "" }, steps.collect::<String>());
            let _ = writeln!(text, "+!g{} : {}{choice} <- {steps}true.", plan.goal, plan.context.text());
        }
        text
    }

    /// The state after an action, and its cost.
    fn after(&self, step: Step, chosen: usize, state: State) -> Option<(State, u32)> {
        match step {
            Step::Act(number) => {
                let Action { needs, adds, removes, cost } = self.actions[number];
                needs.is_met(state).then_some((state & !removes | adds, cost))
            }
            _ => (state >> chosen & 1 == 1).then_some((state & !(1 << chosen), chosen as u32)),
        }
    }

    /// Each state in which some steps can end, with each cost. `None` if that takes too long to list.
    fn ends(
        &self,
        steps: &[Step],
        chosen: usize,
        start: State,
        open: &mut Vec<(usize, State)>,
        work: &mut u32,
    ) -> Option<BTreeSet<(State, u32)>> {
        let mut ends = BTreeSet::from([(start, 0)]);
        for step in steps {
            let mut next = BTreeSet::new();
            for (state, cost) in ends {
                *work = work.checked_sub(1)?;
                let Step::Goal(goal) = *step else {
                    next.extend(self.after(*step, chosen, state).map(|(state, more)| (state, cost + more)));
                    continue;
                };
                if open.contains(&(goal, state)) {
                    continue;
                }
                open.push((goal, state));
                for plan in self.plans.iter().filter(|plan| plan.goal == goal && plan.context.is_met(state)) {
                    for chosen in facts(if plan.chooses() { state } else { 1 }) {
                        let below = self.ends(&plan.steps, chosen, state, open, work)?;
                        next.extend(below.into_iter().map(|(state, more)| (state, cost + more)));
                    }
                }
                open.pop();
            }
            ends = next;
        }
        Some(ends)
    }

    /// Plays the body, and gives what its actions have cost, if the agent found a way.
    fn play(&self, flag: &str, steps: u64) -> Option<u32> {
        let mut puppet = Puppet::under(&self.text(flag), spawn(1), Limits { steps, ..Limits::default() });
        let percepts = |from: State, to: State| {
            let percept =
                |fact| Percept { agent: Some(1), term: term(&format!("p({fact})")), holds: to >> fact & 1 == 1 };
            facts(from ^ to).map(percept).collect()
        };
        let (mut state, mut paid) = (self.start, 0);
        let mut frame =
            BodyFrame { percepts: percepts(0, state), events: vec![(Some(1), term("go"))], ..BodyFrame::default() };
        loop {
            let commands = puppet.frame(std::mem::take(&mut frame));
            assert_eq!(puppet.problems(), "");
            assert!(
                puppet.last.trace.iter().all(|line| line.fields.iter().all(|(name, _)| name != "cause")),
                "it searched again"
            );
            let Some(action) = commands.strip_prefix("start ") else {
                assert!(commands.is_empty() && puppet.world.is_busy(), "{commands}");
                if puppet.time.is_multiple_of(3_100) {
                    puppet.world = thawed(&puppet.world);
                }
                continue;
            };
            let number = || usize::from(action.as_bytes()[5] - b'0');
            let step = match &action[..4] {
                "hone" => Step::Act(number()),
                "chop" => Step::UseUp,
                _ if action == "say(none)" => return (assert_eq!(puppet.started.len(), 1), None).1,
                _ => return (assert!(self.end.is_met(state)), Some(paid)).1,
            };
            let (next, cost) = self.after(step, number(), state).expect("it can be done");
            (frame.percepts, frame.reports) = (percepts(state, next), vec![(puppet.id(action), Report::Succeeded)]);
            (state, paid) = (next, paid + cost);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 4 * seeded().cases, ..seeded() })]

    #[test]
    fn a_way_is_found_exactly_when_there_is_one_and_the_cheapest_is_cheapest(seed: u64) {
        let domain = Domain::draw(seed);
        let _shown = Shown(format!("start: {:04b}\n{}", domain.start, domain.text("lookahead")));
        let ends = domain.ends(&[Step::Goal(0), Step::Goal(1)], 0, domain.start, &mut Vec::new(), &mut 20_000);
        prop_assume!(ends.is_some());
        let least = ends.into_iter().flatten().filter(|(state, _)| domain.end.is_met(*state)).map(|(_, cost)| cost).min();
        let steps = [10_000, 40][seed as usize % 2];
        assert_eq!(domain.play("lookahead", steps).is_some(), least.is_some());
        assert_eq!(domain.play("lookahead(cheapest)", steps), least);
    }
}

/// The property above would pass on domains that never have a way, or always take the cheapest first.
#[test]
fn the_domains_are_of_every_sort() {
    let sort = |domain: Domain| {
        domain.ends(&[Step::Goal(0), Step::Goal(1)], 0, domain.start, &mut Vec::new(), &mut 2_000)?;
        Some(domain.play("lookahead", 10_000).map(|first| Some(first) == domain.play("lookahead(cheapest)", 10_000)))
    };
    let sorts: Vec<_> = (0..150).map(Domain::draw).filter_map(sort).collect();
    for wanted in [None, Some(true), Some(false)] {
        assert!(sorts.iter().filter(|sort| **sort == wanted).count() >= 8, "few are {wanted:?}");
    }
}
