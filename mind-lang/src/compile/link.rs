//! What needs the whole program: the library, the index of plans, and which behaviors lie below which.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Compiler;
use crate::parser::Parser;
use crate::program::{Code, Plan, Step, trigger_key};
use crate::syntax::Item;
use crate::term::{Key, Name, Trigger};

const LIBRARY: &str = include_str!("../library.asl");

impl Compiler<'_> {
    /// Adds the library's plans after the program's own: all of them if a behavior has needs, and otherwise those for
    /// goals that the program posts and has no plan for. A plain Jason program thus never meets them.
    pub(super) fn link_library(&mut self) {
        let plans = &self.code.plans;
        let has_needs =
            plans.iter().any(|plan| plan.behavior.as_ref().is_some_and(|behavior| !behavior.needs.is_empty()));
        let posted = plans.iter().flat_map(|plan| &plan.steps).filter_map(|(step, _)| match step {
            Step::Achieve(goal) | Step::Spawn(goal) => goal.key(),
            _ => None,
        });
        let posted: Vec<Key> = posted.chain(self.code.goals.iter().filter_map(|(goal, _)| goal.key())).collect();
        let defines = |key: Key| {
            let for_goals = plans.iter().filter(|plan| matches!(plan.trigger, Trigger::Achieve | Trigger::Failed));
            for_goals.into_iter().any(|plan| plan.head.key().is_none_or(|own| own == key))
        };
        let wanted = |item: &Item| {
            let Item::Plan(plan) = item else { return false };
            let goal = &plan.args()[1].args()[0];
            let key = Name::new(goal.name()).key(goal.args().len());
            has_needs || posted.contains(&key) && !defines(key)
        };
        let file = self.code.sources.count();
        let items: Vec<Item> = Parser::new(file, LIBRARY, None).file().0.into_iter().filter(wanted).collect();
        if !items.is_empty() {
            self.code.sources.add("(library)", LIBRARY.to_owned());
            self.in_library = true;
            items.iter().for_each(|item| self.item(item));
        }
    }
}

pub(super) fn index(code: &mut Code) {
    code.watches_goals = code.plans.iter().any(|plan| plan.trigger == Trigger::State);
    let top_level = || (0..).zip(&code.plans).filter(|(_, plan)| plan.parent.is_none());
    for (position, plan) in top_level().filter(|(_, plan)| plan.head.key().is_none()) {
        code.open[plan.trigger as usize].push(position);
    }
    for (position, plan) in top_level() {
        let Some(key) = plan.head.key() else { continue };
        let filed = code
            .index
            .entry(trigger_key(plan.trigger, key))
            .or_insert_with(|| code.open[plan.trigger as usize].clone());
        filed.insert(filed.partition_point(|earlier| *earlier < position), position);
    }
    let shared: FxHashMap<Key, Arc<[u32]>> = code.index.iter().map(|(key, plans)| (*key, plans[..].into())).collect();
    let callees = |(step, _): &(Step, _)| match step {
        Step::Achieve(goal) => shared.get(&trigger_key(Trigger::Achieve, goal.key()?)).cloned(),
        _ => None,
    };
    code.plans.iter_mut().for_each(|plan| plan.callees = plan.steps.iter().map(callees).collect());
}

/// Follows literal subgoals through plans and behaviors, for deep preparation.
pub(super) fn find_behaviors_below(code: &mut Code) {
    if code.plans.iter().all(|plan| plan.behavior.as_ref().is_none_or(|behavior| behavior.needs.is_empty())) {
        return;
    }
    for top in 0..code.plans.len() {
        if code.plans[top].behavior.is_none() {
            continue;
        }
        let mut reached = vec![top as u32];
        let mut next = 0;
        while let Some(plan) = reached.get(next) {
            for below in subgoal_plans(code, &code.plans[*plan as usize]) {
                if !reached.contains(&below) {
                    reached.push(below);
                }
            }
            next += 1;
        }
        let below =
            reached.split_off(1).into_iter().filter(|plan| code.plans[*plan as usize].behavior.is_some()).collect();
        if let Some(behavior) = &mut code.plans[top].behavior {
            behavior.below = below;
        }
    }
}

/// The plans that may serve a plan's subgoals. One whose written arguments differ from the goal's cannot.
fn subgoal_plans<'a>(code: &'a Code, plan: &'a Plan) -> impl Iterator<Item = u32> + 'a {
    let goals = plan
        .steps
        .iter()
        .filter_map(|(step, _)| if let Step::Achieve(goal) = step { goal.key().zip(Some(goal)) } else { None });
    goals.flat_map(move |(key, goal)| {
        code.plans_for(Trigger::Achieve, key).iter().copied().filter(move |candidate| {
            let pairs = code.plans[*candidate as usize].head.args().iter().zip(goal.args());
            pairs.into_iter().all(|(a, b)| !a.is_settled() || !b.is_settled() || a == b)
        })
    })
}
