//! What an edit to the initial beliefs, rules and goals does to an agent that has lived since.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use mind_lang::Term;
use mind_lang::ir::{Change, Code, Key, Op, Span, Step, Trigger};
use serde::{Deserialize, Serialize};

use crate::agent::{Mind, watchdog};
use crate::beliefs::{Belief, EVERYTHING, SELF};
use crate::intentions::{Origin, believe, events, first_goals, unwind};

/// What a program gives an agent at first, which is what an edit is measured against.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Initial {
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

/// Only what the edit changed is changed: a fact that the agent has given up since stays given up.
#[derive(Default)]
pub(crate) struct Edit {
    /// Each that was removed, with the one that took its place.
    facts: Vec<(Term, Option<(Term, Span)>)>,
    /// Each with whether plans replace beliefs of its predicate, with `-+`.
    new_facts: Vec<(Term, Span, bool)>,
    /// The old rules and the new ones, of each predicate in which they differ.
    rules: BTreeMap<Key, [Vec<Belief>; 2]>,
    goals: Vec<(Term, Span)>,
    pub withdrawn: BTreeSet<Term>,
}

fn is_rule(belief: &Term) -> bool {
    belief.op() == Some(Op::Rule)
}

/// What a program had before and lacks now, and what it has now and lacked before.
fn difference(before: &[Term], now: &[(Term, Span)]) -> (Vec<Term>, Vec<(Term, Span)>) {
    let (had, has): (BTreeSet<&Term>, BTreeSet<&Term>) =
        (before.iter().collect(), now.iter().map(|it| &it.0).collect());
    let removed = before.iter().filter(|term| !has.contains(term) && !is_rule(term));
    (
        removed.cloned().collect(),
        now.iter().filter(|(term, _)| !had.contains(term) && !is_rule(term)).cloned().collect(),
    )
}

/// Facts are paired by all their arguments, by all but the last, by the first, and then as they come.
const LIKENESSES: [fn(usize) -> usize; 4] = [|all| all, |all| all.saturating_sub(1), |all| all.min(1), |_| 0];

impl Edit {
    pub fn between(old: &Initial, new: &Code) -> Edit {
        let (removed, mut added) = difference(&old.beliefs, &new.beliefs);
        let mut facts: Vec<_> = removed.into_iter().map(|fact| (fact, None)).collect();
        for leading in LIKENESSES {
            let subject = |fact: &Term| (fact.key(), fact.args()[..leading(fact.args().len())].to_vec());
            let mut open = BTreeMap::<_, VecDeque<_>>::new();
            for (fact, successor) in facts.iter_mut().filter(|(_, successor)| successor.is_none()) {
                open.entry(subject(fact)).or_default().push_back(successor);
            }
            added.retain(|new| {
                let successor = open.get_mut(&subject(&new.0)).and_then(VecDeque::pop_front);
                successor.map(|successor| *successor = Some(new.clone())).is_none()
            });
        }
        let replaced = |(step, _): &(Step, Span)| match step {
            Step::Change(Change::Replace, belief) => belief.key(),
            _ => None,
        };
        let replaced: BTreeSet<Key> = new.plans.iter().flat_map(|plan| &plan.steps).filter_map(replaced).collect();
        let is_replaced = |fact: &Term| fact.key().is_some_and(|key| replaced.contains(&key));
        let new_facts = added.into_iter().map(|(fact, span)| (fact.clone(), span, is_replaced(&fact))).collect();

        let mut rules = BTreeMap::<Key, [Vec<Belief>; 2]>::new();
        let both = old.beliefs.iter().map(|term| (0, term)).chain(new.beliefs.iter().map(|(term, _)| (1, term)));
        for (version, rule) in both.filter(|(_, term)| is_rule(term)).map(|(at, term)| (at, Belief::new(term, &SELF))) {
            if let Some(key) = rule.head().key() {
                rules.entry(key).or_default()[version].push(rule);
            }
        }
        rules.retain(|_, [old, new]| old.iter().map(|rule| &rule.clause).ne(new.iter().map(|rule| &rule.clause)));
        let (withdrawn, goals) = difference(&old.goals, &new.goals);
        Edit { facts, new_facts, rules, goals, withdrawn: withdrawn.into_iter().collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.size() == 0
    }

    /// What taking it costs.
    pub fn size(&self) -> u64 {
        let Edit { facts, new_facts, rules, goals, withdrawn } = self;
        let old = facts.iter().map(|(fact, _)| fact).chain(rules.values().flatten().flatten().map(|rule| &rule.clause));
        old.map(|term| 1 + u64::from(term.shape().size)).sum::<u64>()
            + (new_facts.len() + goals.len() + withdrawn.len()) as u64
    }
}

pub fn take_edit(mind: &mut Mind, edit: &Edit) {
    // All of a predicate's, so that they stand in their new order.
    for (key, [old, new]) in &edit.rules {
        for rule in old {
            let found = mind.agent.beliefs.table(*key).and_then(|table| table.find(&rule.clause));
            found.into_iter().for_each(|position| mind.agent.beliefs.remove(*key, position, None));
        }
        new.iter().for_each(|rule| _ = mind.agent.beliefs.add(*key, rule.clone(), true, |_| ()));
        mind.touch(*key);
        // A rule may stand for any first argument.
        mind.agent.more().changed.facts.insert(EVERYTHING);
    }
    for (old, new) in &edit.facts {
        let old = believe::evaluated(mind, old, Span::default());
        let table = old.key().and_then(|key| mind.agent.beliefs.table(key));
        if table.is_some_and(|table| table.find(&Belief::new(&old, &SELF).clause).is_some()) {
            believe::perceive(mind, &old, false, &SELF);
            new.iter().for_each(|(fact, span)| believe_initially(mind, fact, *span));
        }
    }
    for (fact, span, is_replaced) in &edit.new_facts {
        if !(*is_replaced && fact.key().is_some_and(|key| has_own_value(mind, key))) {
            believe_initially(mind, fact, *span);
        }
    }
    for (goal, span) in &edit.goals {
        let goal = believe::evaluated(mind, goal, *span).standalone();
        if let Some(first) = mind.agent.more.as_mut().and_then(|more| more.first_goals.as_mut()) {
            first.stopped.retain(|stopped| stopped.key() != goal.key());
        }
        events::raise_or_report(mind, Trigger::Achieve, goal, Origin::Nobody);
    }
}

fn believe_initially(mind: &mut Mind, fact: &Term, span: Span) {
    let fact = believe::evaluated(mind, fact, span);
    believe::perceive(mind, &fact, true, &SELF);
}

/// Whether it holds a belief of this predicate that its program does not begin with.
fn has_own_value(mind: &Mind, key: Key) -> bool {
    let initial = mind.loaded.beliefs.table(key);
    let mut held = mind.agent.beliefs.table(key).into_iter().flat_map(|table| table.iter());
    held.any(|belief| initial.is_none_or(|initial| initial.find(&belief.clause).is_none()))
}

/// Drops the agent's own goals that the program no longer begins with.
pub fn drop_withdrawn(mind: &mut Mind, edit: &Edit) {
    for id in mind.agent.stacks.ids() {
        let intention = mind.agent.stacks.get(id).map(|stack| &stack.intention);
        if intention.is_some_and(|it| matches!(it.origin, Origin::Nobody) && edit.withdrawn.contains(&it.goal)) {
            unwind::drop_stack(mind, id);
        }
    }
}

pub fn post_stopped_goals(mind: &mut Mind) {
    let first = mind.agent.more.as_mut().and_then(|more| more.first_goals.as_mut());
    for goal in first.map(|first| std::mem::take(&mut first.stopped)).unwrap_or_default() {
        let is_first = goal.key().is_some_and(|key| first_goals::is_first_goal(mind, key));
        if is_first && watchdog::pursuers_of(mind.agent, &goal.annotated(Term::Nil)) == 0 {
            events::raise_or_report(mind, Trigger::Achieve, goal, Origin::Nobody);
        }
    }
}
