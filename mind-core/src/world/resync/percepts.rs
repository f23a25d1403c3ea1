//! The percepts that a resync frame leaves out have ceased to hold.

use std::collections::{BTreeMap, BTreeSet};

use mind_lang::Term;

use super::arrivals;
use crate::agent::Agent;
use crate::beliefs::{Belief, PERCEPT, is_source, source};
use crate::frame::{AgentId, BodyFrame, Percept};
use crate::intentions::believe;
use crate::world::World;

/// The annotations of each literal that is perceived.
type Perceived<'a> = BTreeMap<Term, Vec<&'a Term>>;

pub(super) fn forget_percepts(world: &mut World, places: &[u32], frame: &BodyFrame) {
    let everywhere = frame.percepts.iter().filter(|percept| percept.holds && percept.agent.is_none());
    let everywhere: BTreeSet<&Term> = everywhere.map(|percept| &percept.term).collect();
    let ceased = world.percepts.extract_if(.., |percept, _| !everywhere.contains(percept)).map(|(percept, _)| percept);
    // Those that name a source of their own do not look like percepts among the beliefs.
    let signed: Vec<Term> = ceased.filter(|percept| percept.annotations().items().any(is_source)).collect();
    world.company.note_game_claims();
    arrivals::arrive(world, places, frame, &signed);
}

/// Of these agents' percepts, those stay that the frame has, or that the whole world still has.
pub(super) fn forget_own_percepts(world: &mut World, places: &[u32], percepts: &[Percept], signed: &[Term]) {
    let everywhere: Vec<Term> = world.percepts.keys().cloned().collect();
    let perceived = by_audience(percepts, &everywhere);
    for &place in places {
        let Some(agent) = world.places[place as usize].as_ref().map(|seat| &seat.agent) else { continue };
        let gone = ceased(agent, &perceived);
        world.with(place, |mind| {
            gone.iter().chain(signed).for_each(|percept| believe::perceive(mind, percept, false, &PERCEPT))
        });
    }
}

pub(super) fn by_audience<'a>(
    percepts: &'a [Percept],
    everywhere: &'a [Term],
) -> BTreeMap<Option<AgentId>, Perceived<'a>> {
    let holding = percepts.iter().filter(|percept| percept.holds).map(|percept| (percept.agent, &percept.term));
    let mut perceived: BTreeMap<Option<AgentId>, Perceived> = BTreeMap::new();
    for (agent, term) in holding.chain(everywhere.iter().map(|term| (None, term))) {
        let annotations = perceived.entry(agent).or_default().entry(term.annotated(Term::Nil)).or_default();
        annotations.extend(term.annotations().items());
    }
    perceived
}

pub(super) fn ceased(agent: &Agent, perceived: &BTreeMap<Option<AgentId>, Perceived>) -> Vec<Term> {
    let now: Vec<&Perceived> = [None, Some(agent.id)].iter().filter_map(|whose| perceived.get(whose)).collect();
    let beliefs = agent.beliefs.tables().into_iter().flat_map(|table| table.iter().rev());
    beliefs.filter_map(|belief| outdated(belief, &now)).collect()
}

/// The percept to take back, if a belief was perceived and is not any more, or not with those annotations.
fn outdated(belief: &Belief, now: &[&Perceived]) -> Option<Term> {
    let (annotations, mark) = (belief.annotations(), source(PERCEPT));
    annotations.items().find(|note| **note == mark)?;
    // If it has another source too, nothing says whose the other annotations are.
    let is_only_perceived = annotations.items().all(|note| *note == mark || !is_source(note));
    let own: Vec<Term> = annotations.items().filter(|note| is_only_perceived && **note != mark).cloned().collect();
    let offered: Vec<&Vec<&Term>> = now.iter().filter_map(|perceived| perceived.get(&belief.clause)).collect();
    let holds = !offered.is_empty() && own.iter().all(|note| offered.iter().any(|notes| notes.contains(&note)));
    (!holds).then(|| belief.clause.annotated(Term::list(own)))
}
