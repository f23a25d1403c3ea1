//! Actions and queries that a body may take, made up from its manifest and percepts.

use std::collections::BTreeSet;

use mind_host::edge;
use mindwire_proto::v1::{self as proto, ActionKind, ActionSpec, term::Value};

use crate::referee::Referee;

/// How many agents of each kind act. More would find nothing new.
const ACTORS: usize = 4;
/// How many sets of arguments are tried for one action.
const TRIES: usize = 5;
const PATTERNS: usize = 32;
const PERCEPTS_READ: usize = 200;
/// A manifest may claim any arity, and a term must be built for it.
const LARGEST_ARITY: u32 = 64;

/// An action for an agent.
#[derive(Clone)]
pub struct Sample {
    pub agent: u64,
    pub term: proto::Term,
    pub text: String,
    pub kind: ActionKind,
    pub channels: Vec<String>,
    /// Which action of which manifest it is.
    pub spec: (usize, usize),
}

/// The likeliest first: every action's first try comes before any second. `given` are the user's own.
pub fn actions(referee: &Referee, given: &[proto::Term]) -> Vec<Sample> {
    let mut ranked = Vec::new();
    for (kind, manifest) in referee.hello.bodies.iter().enumerate() {
        let actors = referee.agents.living.iter().filter(|(_, agent)| agent.body == manifest.kind);
        let actors: Vec<_> = actors.map(|(id, _)| *id).take(ACTORS).collect();
        for (index, spec) in manifest.actions.iter().enumerate().filter(|(_, spec)| spec.arity <= LARGEST_ARITY) {
            let own: Vec<_> = given.iter().filter(|term| fits(term, spec)).cloned().collect();
            let is_made_up = own.is_empty() && spec.arity > 0;
            for (attempt, &agent) in actors.iter().cycle().skip(index).take(TRIES.max(own.len())).enumerate() {
                let terms = if own.is_empty() { &made_up(referee, agent, spec) } else { &own };
                let term = terms[attempt % terms.len()].clone();
                let text = edge::source(Some(&term)).unwrap_or_default();
                let channels = spec.channels.clone();
                let sample = Sample { agent, term, text, kind: spec.kind(), channels, spec: (kind, index) };
                ranked.push(((attempt, is_made_up), sample));
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, sample)| sample).collect()
}

pub fn fits(term: &proto::Term, spec: &ActionSpec) -> bool {
    matches!(&term.value, Some(Value::Name(name)) if *name == spec.name) && term.args.len() == spec.arity as usize
}

/// Things that the agent perceives, and plain numbers. Never empty.
fn made_up(referee: &Referee, agent: u64, spec: &ActionSpec) -> Vec<proto::Term> {
    let arity = spec.arity as usize;
    let percepts =
        || referee.agents.percepts_of(agent).take(PERCEPTS_READ).filter(|it| edge::source(Some(it)).is_some());
    let things = percepts().filter_map(|percept| percept.args.first()).map(|thing| vec![thing.clone(); arity]);
    let alike = percepts().filter(|percept| percept.args.len() == arity).map(|percept| percept.args.clone());
    let others = referee.agents.living.iter().filter(|(id, other)| **id != agent && !other.name.is_empty()).take(1);
    let others = others.map(|(_, other)| vec![structure(&other.name, Vec::new()); arity]);
    let mut tries: Vec<Vec<proto::Term>> = Vec::new();
    for args in alike.chain(things).chain(others) {
        if !tries.contains(&args) {
            tries.push(args);
        }
    }
    let number = proto::Term { value: Some(Value::Number(5.0)), ..Default::default() };
    tries.insert(tries.len().min(1), vec![number; arity]);
    tries.into_iter().map(|args| structure(&spec.name, args)).collect()
}

/// Queries for what the agent perceives or may perceive, and last one that has no answer.
pub fn patterns(referee: &Referee, agent: u64) -> Vec<proto::Term> {
    let seen = referee.agents.percepts_of(agent).take(PERCEPTS_READ).filter_map(|percept| match &percept.value {
        Some(Value::Name(name)) => Some((name, percept.args.len() as u32)),
        _ => None,
    });
    let body = referee.agents.living.get(&agent).map(|agent| &agent.body);
    let manifest = referee.hello.bodies.iter().filter(|manifest| Some(&manifest.kind) == body);
    let declared = manifest.flat_map(|manifest| &manifest.percepts).map(|spec| (&spec.name, spec.arity));
    let kinds: BTreeSet<_> =
        seen.chain(declared).filter(|(name, arity)| !name.is_empty() && *arity <= LARGEST_ARITY).collect();
    let pattern = |(name, arity): (&String, u32)| structure(name, (0..arity).map(variable).collect());
    kinds.into_iter().take(PATTERNS).map(pattern).chain([nothing()]).collect()
}

/// A query that no body has an answer to.
pub fn nothing() -> proto::Term {
    structure("unheard_of", vec![variable(0)])
}

fn structure(name: &str, args: Vec<proto::Term>) -> proto::Term {
    proto::Term { value: Some(Value::Name(name.into())), args, ..Default::default() }
}

fn variable(number: u32) -> proto::Term {
    proto::Term { value: Some(Value::Variable(number)), ..Default::default() }
}
