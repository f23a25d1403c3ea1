//! Living agents take up a new version of their program. Running plans finish as they were written.

use std::collections::BTreeSet;

use mind_lang::Term;
use mind_lang::ir::{Code, Op, Span, Trigger};
use serde::{Deserialize, Serialize};

use super::World;
use crate::bdi::Origin;
use crate::beliefs::{Belief, SELF};
use crate::emotion::{Feeling, Mood, moods};
use crate::frame::ProblemKind;
use crate::mind::{Loaded, Mind};
use crate::query::EVERYTHING;

impl World {
    pub(super) fn take_up_reloads(&mut self) {
        if !self.reloaded.is_empty() {
            std::mem::take(&mut self.reloaded).into_iter().for_each(|program| self.reload(program));
            self.free_old_programs();
        }
    }

    /// Frees the versions that no agent uses any more, so that reloads do not pile up.
    fn free_old_programs(&mut self) {
        let mut used: Vec<bool> = self.shared.programs.iter().map(|loaded| loaded.namespace.is_some()).collect();
        let agents = self.places.iter().flatten().flat_map(|kept| kept.agent.programs());
        agents.chain(self.minds.values().copied()).for_each(|program| used[program as usize] = true);
        for (loaded, _) in self.shared.programs.iter_mut().zip(&used).filter(|(_, used)| !**used) {
            *loaded = Loaded::default();
        }
        self.fits.clear();
    }

    fn reload(&mut self, program: u32) {
        let mut refusals: Vec<String> = Vec::new();
        for place in 0..self.places.len() as u32 {
            let is_same_kind =
                |old: u32| self.shared.programs[old as usize].kind == self.shared.programs[program as usize].kind;
            let Some(agent) = self.places[place as usize]
                .as_ref()
                .map(|kept| &kept.agent)
                .filter(|agent| agent.program != program && is_same_kind(agent.program))
            else {
                continue;
            };
            let (id, name, old) = (agent.id, agent.name.clone(), agent.program);
            match self.fit(program, agent.body, &agent.personality.clone()) {
                Ok(feelings) => {
                    // Its emotions catch up under the program that they belong to.
                    self.with(place, |mind| mind.agent.program = program);
                    self.with(place, |mind| {
                        let old = &mind.shared.programs[old as usize].program.code;
                        let moods = moods(&old.emotions, &mind.agent.feelings, mind.now());
                        mind.take_up_program(&Initial::of(old), &moods, feelings);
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

/// What a program gives an agent at first, which is what an edit is measured against.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Initial {
    /// Facts and rules.
    pub beliefs: Vec<Term>,
    pub goals: Vec<Term>,
}

impl Initial {
    pub fn of(code: &Code) -> Initial {
        let terms = |written: &[(Term, Span)]| written.iter().map(|(term, _)| term.clone()).collect();
        Initial { beliefs: terms(&code.beliefs), goals: terms(&code.goals) }
    }
}

/// What the program has now, and lacked before.
fn added<'a>(now: &'a [(Term, Span)], before: &'a [Term]) -> impl Iterator<Item = &'a (Term, Span)> {
    let before: BTreeSet<&Term> = before.iter().collect();
    now.iter().filter(move |(term, _)| !before.contains(term))
}

/// What the program had before, and lacks now.
pub(super) fn removed<'a>(before: &'a [Term], now: &'a [(Term, Span)]) -> impl Iterator<Item = &'a Term> {
    let now: BTreeSet<&Term> = now.iter().map(|(term, _)| term).collect();
    before.iter().filter(move |term| !now.contains(term))
}

fn is_rule(belief: &Term) -> bool {
    belief.op() == Some(Op::Rule)
}

impl Mind<'_> {
    pub(super) fn take_up_program(&mut self, old: &Initial, moods: &[Mood], feelings: Vec<Feeling>) {
        let new = self.code();
        self.carry_feelings_over(moods, feelings);
        self.replace_rules(&old.beliefs);
        // Only what the edit changed is changed: a fact that the agent has given up since stays given up.
        for fact in removed(&old.beliefs, &new.beliefs).filter(|belief| !is_rule(belief)) {
            let fact = self.evaluated(fact, Span::default());
            self.perceive(&fact, false, &SELF);
        }
        for (fact, span) in added(&new.beliefs, &old.beliefs).filter(|(belief, _)| !is_rule(belief)) {
            let fact = self.evaluated(fact, *span);
            self.perceive(&fact, true, &SELF);
        }
        for (goal, span) in added(&new.goals, &old.goals) {
            let goal = self.evaluated(goal, *span).standalone();
            self.raise_or_report(Trigger::Achieve, goal, Origin::Nobody);
        }
        self.reload_behaviors();
        self.touch(EVERYTHING);
    }

    /// All of them, so that they stand in their new order.
    fn replace_rules(&mut self, old: &[Term]) {
        let rule = |belief: &Term| is_rule(belief).then(|| Belief::new(belief, &SELF));
        let old: Vec<Belief> = old.iter().filter_map(rule).collect();
        let new: Vec<Belief> = self.code().beliefs.iter().filter_map(|(belief, _)| rule(belief)).collect();
        if old.iter().map(|rule| &rule.clause).eq(new.iter().map(|rule| &rule.clause)) {
            return;
        }
        for rule in &old {
            let found =
                rule.head().key().and_then(|key| Some((key, self.agent.beliefs.table(key)?.find(&rule.clause)?)));
            found.into_iter().for_each(|(key, position)| self.agent.beliefs.remove(key, position, None));
        }
        for rule in new {
            rule.head().key().map(|key| self.agent.beliefs.add(key, rule, true, |_| ()));
        }
    }
}
