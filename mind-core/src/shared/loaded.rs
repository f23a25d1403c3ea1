//! A program as a world holds it.

use std::sync::{Arc, OnceLock};

use mind_lang::ir::{Key, Name, Phase, Step, Trigger, trigger_key};
use mind_lang::{Program, Term};

use crate::beliefs::{Belief, Beliefs, EVERYTHING, INNER, Interest, RECEIVED, REMEMBERED, SELF, UNAVAILABLE};

/// A program, with what is worked out once for all its agents.
#[derive(Clone, Default)]
pub(crate) struct Loaded {
    /// Counts the world's programs from 1, and unlike its place is never used again. 0 marks a vacant place.
    pub serial: u32,
    /// How many plans the programs before it had, so that a label stays unique when its plan is sent to another agent.
    pub earlier_plans: u64,
    /// For a file that an agent asked for: the namespace that it was read into.
    pub namespace: Option<String>,
    /// The kind of mind that it is a version of.
    pub kind: String,
    pub program: Arc<Program>,
    /// Once it has been asked for.
    pub fingerprint: Arc<OnceLock<u64>>,
    /// Its initial beliefs, which agents share until they change them.
    pub beliefs: Beliefs,
    /// Built-in beliefs whose names the program uses for its own.
    pub defines: Vec<Key>,
    pub has_priorities: bool,
    /// Whether it is linked with the library, and so deals with objects.
    pub has_needs: bool,
    /// Whether it has needs or claims.
    pub recalls_objects: bool,
    pub has_joints: bool,
    /// Whether it has joint behaviors or claims.
    pub has_company: bool,
    /// Whether it may ask for its place in a queue.
    pub follows_queues: bool,
    /// Whether it has plans for `jag_sleeping` or `jag_awaking`.
    pub heeds_sleep: bool,
    /// Whether it has a plan for `goal_ended`, which one such as `+X` is not: a Jason program would not expect to hear it.
    pub heeds_outcomes: bool,
    /// Whether it has a plan for `kqml_received`, likewise.
    pub reads_its_mail: bool,
    /// Holds the predicates that [`Loaded::heeds`] may be true of.
    pub heeded: Interest,
    /// The predicates whose events its behaviors have emergency blocks for.
    pub emergencies: Interest,
}

impl Loaded {
    /// Whether a change of beliefs may raise an event for one of its plans, or be remembered.
    #[inline(always)]
    pub fn heeds(&self, trigger: Trigger, key: Key) -> bool {
        self.heeded.may_meet(key) && self.heeds_in_fact(trigger, key)
    }

    fn heeds_in_fact(&self, trigger: Trigger, key: Key) -> bool {
        let code = &self.program.code;
        code.has_subplans
            || !code.plans_for(trigger, key).is_empty()
            || self.recalls_objects && REMEMBERED.contains(&key)
            || code.fading.iter().any(|(pattern, _)| pattern.key() == Some(key))
    }

    pub fn new(kind: &str, program: Arc<Program>) -> Loaded {
        let code = &program.code;
        let mut beliefs = Beliefs::default();
        for belief in code.beliefs.iter().map(|(term, _)| Belief::new(term, &SELF)) {
            if let Some(key) = belief.head().key() {
                beliefs.add(key, belief, true, |_| ());
            }
        }
        let changes = |key: Key| {
            let mut steps = code.plans.iter().flat_map(|plan| &plan.steps);
            steps.any(|(step, _)| matches!(step, Step::Change(_, belief) if belief.key() == Some(key)))
        };
        let defines = INNER
            .into_iter()
            .filter(|key| *key != UNAVAILABLE && (beliefs.table(*key).is_some() || changes(*key)))
            .collect();
        let has_priorities = code.plans.iter().any(|plan| plan.priority.is_some());
        let has_needs = code.sources.name(code.sources.count().saturating_sub(1)) == "(library)";
        let behaviors = || code.plans.iter().flat_map(|plan| &plan.behavior);
        let recalls_objects = has_needs || behaviors().any(|behavior| !behavior.claims.is_empty());
        let has_joints = behaviors().any(|behavior| !behavior.roles.is_empty());
        let has_company = behaviors().any(|behavior| behavior.company.0 != 0);
        let follows_queues = (0..code.sources.count()).any(|file| code.sources.text(file).contains("place_in_queue"));
        let heeds = |trigger, key| code.index.contains_key(&trigger_key(trigger, key));
        let heeds_sleep =
            ["jag_sleeping", "jag_awaking"].iter().any(|name| heeds(Trigger::Added, Name::short_key(name, 0)));
        let heeds_outcomes = heeds(Trigger::Added, Name::short_key("goal_ended", 2));
        let reads_its_mail = heeds(Trigger::Achieve, RECEIVED);
        let blocks = behaviors().flat_map(|behavior| &behavior.blocks);
        let events = blocks.filter(|block| block.phase == Phase::Emergency).filter_map(|block| block.case.as_ref());
        let emergencies = events.map(|event| event.args().first().and_then(Term::key).unwrap_or(EVERYTHING)).collect();
        let reactions = code.plans.iter().filter(|plan| matches!(plan.trigger, Trigger::Added | Trigger::Removed));
        let heeded = (reactions.map(|plan| plan.head.key().unwrap_or(EVERYTHING)))
            .chain(code.has_subplans.then_some(EVERYTHING))
            .chain(REMEMBERED.into_iter().filter(|_| recalls_objects))
            .chain(code.fading.iter().filter_map(|(pattern, _)| pattern.key()))
            .collect();
        Loaded {
            heeded,
            kind: kind.to_owned(),
            program,
            beliefs,
            defines,
            has_priorities,
            heeds_sleep,
            heeds_outcomes,
            reads_its_mail,
            has_needs,
            recalls_objects,
            has_joints,
            has_company,
            follows_queues,
            emergencies,
            ..Loaded::default()
        }
    }
}
