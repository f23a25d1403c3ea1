//! Living agents take up a new version of their program. Running plans finish as they were written.

use mind_lang::Term;
use mind_lang::ir::{Code, Op, Trigger};

use super::World;
use crate::bdi::Origin;
use crate::beliefs::{Belief, SELF};
use crate::emotion::Feeling;
use crate::frame::ProblemKind;
use crate::mind::Mind;
use crate::query::EVERYTHING;

impl World {
    pub(super) fn reload(&mut self, program: u32) {
        let mut refusals: Vec<String> = Vec::new();
        for place in 0..self.places.len() as u32 {
            let is_same_kind =
                |old: u32| self.shared.programs[old as usize].kind == self.shared.programs[program as usize].kind;
            let Some(agent) = self.places[place as usize]
                .as_ref()
                .map(|kept| &kept.agent)
                .filter(|agent| is_same_kind(agent.program))
            else {
                continue;
            };
            let (id, name, old) = (agent.id, agent.name.clone(), agent.program);
            match self.fit(program, agent.body, &agent.personality.clone()) {
                Ok(feelings) => {
                    // Its emotions catch up under the program that they belong to.
                    self.with(place, |mind| mind.agent.program = program);
                    self.with(place, |mind| {
                        mind.take_up_program(&mind.shared.programs[old as usize].program.code, feelings)
                    });
                }
                // A crowd of one kind has one reason.
                Err(why) if refusals.contains(&why) => {}
                Err(why) => {
                    self.problem(ProblemKind::Fault, Some(id), format!("`{name}` keeps its old program: {why}"));
                    refusals.push(why);
                }
            }
        }
    }
}

/// What one list has and the other lacks.
fn lacking<'a, T>(list: &'a [(Term, T)], other: &'a [(Term, T)]) -> impl Iterator<Item = &'a (Term, T)> {
    let other: std::collections::BTreeSet<&Term> = other.iter().map(|(term, _)| term).collect();
    list.iter().filter(move |(term, _)| !other.contains(term))
}

impl Mind<'_> {
    fn take_up_program(&mut self, old: &Code, feelings: Vec<Feeling>) {
        let new = self.code();
        self.carry_feelings_over(&old.emotions, feelings);
        self.replace_rules(old);
        // Only what the edit changed is changed: a fact that the agent has given up since stays given up.
        let is_fact = |(belief, _): &&(Term, _)| belief.op() != Some(Op::Rule);
        for (fact, span) in lacking(&old.beliefs, &new.beliefs).filter(is_fact) {
            let fact = self.evaluated(fact, *span);
            self.perceive(&fact, false, &SELF);
        }
        for (fact, span) in lacking(&new.beliefs, &old.beliefs).filter(is_fact) {
            let fact = self.evaluated(fact, *span);
            self.perceive(&fact, true, &SELF);
        }
        for (goal, span) in lacking(&new.goals, &old.goals) {
            let goal = self.evaluated(goal, *span).standalone();
            self.raise_or_report(Trigger::Achieve, goal, Origin::Nobody);
        }
        self.reload_behaviors();
        self.touch(EVERYTHING);
    }

    /// All of them, so that they stand in their new order.
    fn replace_rules(&mut self, old: &Code) {
        let rules = |code: &Code| -> Vec<Belief> {
            let rules = code.beliefs.iter().filter(|(belief, _)| belief.op() == Some(Op::Rule));
            rules.map(|(rule, _)| Belief::new(rule, &SELF)).collect()
        };
        let (old, new) = (rules(old), rules(self.code()));
        if old.iter().map(|rule| &rule.clause).eq(new.iter().map(|rule| &rule.clause)) {
            return;
        }
        for rule in &old {
            let found =
                rule.head().key().and_then(|key| Some((key, self.agent.beliefs.table(key)?.find(&rule.clause)?)));
            found.into_iter().for_each(|(key, position)| self.agent.beliefs.remove(key, position, None));
        }
        for rule in new {
            rule.head().key().map(|key| self.agent.beliefs.add(key, rule, true));
        }
    }
}
