//! What is kept of the plans that agents run, to know them again in another version. It is hashes, and no text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use mind_lang::Term;
use mind_lang::ir::{Behavior, Code, Condition, Key, Plan, Step};
use serde::{Deserialize, Serialize};

use super::fingerprint::{extended, hash, kind_and_places, of_emotions, of_plan};
use crate::agent::Agent;
use crate::intentions::is_unlabelled;
use crate::shared::PlanRef;

/// Of one version of a program. It stands in a snapshot's stable layer.
#[derive(Serialize, Deserialize)]
pub(crate) struct Prints {
    /// By their numbers.
    pub(super) plans: Vec<(u32, PlanPrint)>,
    /// The `whole` of every plan in their families.
    pub(super) relatives: BTreeSet<Key>,
    pub(super) emotions: Key,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PlanPrint {
    pub whole: Key,
    /// Plans of one family are for the same event, and are all behaviors or all not.
    pub family: Key,
    /// Its place in the family.
    pub rank: u32,
    pub label: Option<Key>,
    pub head: Print,
    pub context: Print,
    pub steps: Vec<Print>,
    /// The name of each slot, unless it is `_`.
    pub names: Vec<Option<Key>>,
    /// A behavior's rules and then its blocks.
    pub bodies: Vec<Steps>,
    /// A behavior's object list.
    pub needs: Option<Key>,
}

/// A step or a condition, with its variables apart.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Print {
    pub shape: Key,
    /// As they occur.
    pub slots: Vec<u32>,
    /// How far it jumps ahead, which changes with the steps that it passes over.
    pub skips: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Steps {
    pub start: u32,
    /// A rule's condition, or a block's case and context.
    pub given: Print,
    pub kind: Kind,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Kind {
    Rule { key: Key, identity: Vec<u32> },
    Block(mind_lang::ir::Phase),
}

impl Print {
    fn of<'t>(kind: impl Serialize, terms: impl IntoIterator<Item = &'t Term>) -> Print {
        let mut slots = Vec::new();
        let mut blank = |slot| {
            slots.push(slot);
            0
        };
        let terms: Vec<Term> = terms.into_iter().map(|term| term.rename(&mut blank)).collect();
        Print { shape: hash(&(kind, terms)), slots, skips: None }
    }

    fn of_step(at: u32, step: &Step) -> Print {
        match step {
            // A jump to the end is compiled as the end.
            Step::End => Print::of("jump", []),
            Step::Jump(to) | Step::Unless(_, to) | Step::Pass(_, to) if *to > at => {
                Print { skips: Some(to - at), ..Print::of(kind_and_places(step).0, step.term()) }
            }
            _ => {
                let (kind, places) = kind_and_places(step);
                let distances: Vec<u32> = places.iter().map(|to| to.abs_diff(at)).collect();
                Print::of((kind, distances), step.term())
            }
        }
    }
}

fn formula(condition: &Option<Condition>) -> Option<&Term> {
    condition.as_ref().map(|condition| &condition.term)
}

fn family(code: &Code, plan: &Plan) -> Key {
    let kind = 4 * plan.trigger as u64 + 2 * u64::from(plan.library) + u64::from(plan.behavior.is_some());
    let within = plan.parent.map(|parent| &code.plans[parent as usize]).map_or(0, |parent| {
        Print::of(family(code, parent), [&parent.head].into_iter().chain(formula(&parent.context))).shape.0
    });
    plan.head.key().unwrap_or(Key(0)).mix(kind).mix(within)
}

/// The numbers of the plans in each of these families.
pub(super) fn members(code: &Code, families: impl IntoIterator<Item = Key>) -> BTreeMap<Key, Vec<u32>> {
    let mut members: BTreeMap<Key, Vec<u32>> = families.into_iter().map(|family| (family, Vec::new())).collect();
    for (number, plan) in (0..).zip(&code.plans) {
        members.entry(family(code, plan)).and_modify(|numbers| numbers.push(number));
    }
    members
}

fn bodies(behavior: &Behavior) -> Vec<Steps> {
    let rules = behavior.rules.iter().map(|rule| Steps {
        start: rule.body,
        given: Print::of(&rule.role, [&rule.condition.term]),
        kind: Kind::Rule { key: rule.key, identity: rule.identity.clone() },
    });
    let blocks = behavior.blocks.iter().map(|block| Steps {
        start: block.body,
        given: Print::of(
            extended(block.only, block.role.is_some(), &block.role),
            block.case.iter().chain(formula(&block.context)),
        ),
        kind: Kind::Block(block.phase),
    });
    rules.chain(blocks).collect()
}

fn needs(behavior: &Behavior) -> Key {
    let needs = || behavior.needs.iter().flatten();
    let sizes: Vec<usize> = behavior.needs.iter().map(Vec::len).collect();
    let ways: Vec<u8> = needs().map(|need| need.way as u8).collect();
    let narrowings = needs().flat_map(|need| &need.narrowing).map(|(_, condition)| &condition.term);
    Print::of((sizes, ways), needs().map(|need| &need.class).chain(narrowings)).shape
}

impl PlanPrint {
    pub fn of(code: &Code, number: u32, rank: usize) -> PlanPrint {
        let plan = &code.plans[number as usize];
        PlanPrint {
            whole: of_plan(code, plan),
            family: family(code, plan),
            rank: rank as u32,
            label: plan.label().key().filter(|_| !is_unlabelled(plan.label())),
            head: Print::of((), [&plan.head]),
            context: Print::of((), formula(&plan.context)),
            steps: (0..).zip(&plan.steps).map(|(at, (step, _))| Print::of_step(at, step)).collect(),
            names: plan.variables.iter().map(|name| (name != "_").then(|| Key::of_text(name))).collect(),
            bodies: plan.behavior.as_deref().map(bodies).unwrap_or_default(),
            needs: plan.behavior.as_deref().map(needs),
        }
    }

    pub fn is_behavior(&self) -> bool {
        self.needs.is_some()
    }

    /// The rule or the block that a step belongs to.
    pub fn body_at(&self, step: u32) -> Option<usize> {
        self.bodies.iter().rposition(|body| body.start <= step)
    }

    /// None of them if the print is unsound.
    pub fn steps_of(&self, body: usize) -> &[Print] {
        let start = |body: usize| self.bodies.get(body).map_or(self.steps.len(), |body| body.start as usize);
        let range: Range<usize> = start(body)..start(body + 1);
        self.steps.get(range).unwrap_or_default()
    }

    /// What comparing it costs.
    pub fn size(&self) -> u64 {
        let prints = self.steps.iter().chain(self.bodies.iter().map(|body| &body.given));
        let parts: usize = prints.chain([&self.head, &self.context]).map(|print| 1 + print.slots.len()).sum();
        (parts + self.names.len()) as u64
    }
}

impl Prints {
    /// The numbers of the plans that are on these agents' stacks, for each of the world's programs.
    pub fn in_use<'a>(agents: impl Iterator<Item = &'a Agent>) -> BTreeMap<u32, BTreeSet<u32>> {
        let mut used = BTreeMap::<u32, BTreeSet<u32>>::new();
        for frame in agents.flat_map(|agent| agent.stacks.iter()).flat_map(|stack| &stack.frames) {
            if let PlanRef::Written(program, number) = frame.plan {
                used.entry(program).or_default().insert(number);
            }
        }
        used
    }

    pub fn of(code: &Code, used: &BTreeSet<u32>) -> Prints {
        let members = members(code, used.iter().map(|number| family(code, &code.plans[*number as usize])));
        let ranked = || members.values().flat_map(|numbers| numbers.iter().copied().enumerate());
        let plans = ranked().filter(|(_, number)| used.contains(number));
        Prints {
            plans: plans.map(|(rank, number)| (number, PlanPrint::of(code, number, rank))).collect(),
            relatives: ranked().map(|(_, number)| of_plan(code, &code.plans[number as usize])).collect(),
            emotions: of_emotions(code),
        }
    }
}
