//! Tells the minds what each kind of body can do and perceive.

use super::model::{BodyKind, Kind, Model, Sense, Takes};
use super::phrase::{Effect, Template};
use body_client::Manifest;
use std::collections::BTreeSet;

pub(super) fn manifests(model: &Model) -> Vec<Manifest> {
    model.kinds.iter().filter_map(|kind| Some(manifest(kind, kind.body.as_ref()?, model))).collect()
}

fn manifest(kind: &Kind, body: &BodyKind, model: &Model) -> Manifest {
    let mut manifest = Manifest::new(&kind.name);
    for action in body.actions.iter().map(|&action| &model.actions[action]) {
        let arity = usize::from(action.takes != Takes::Nothing);
        manifest = manifest.action(&action.name, arity, action.kind(), action.channels.iter().map(String::as_str));
    }
    percepts(kind, model).into_iter().fold(manifest, |manifest, (name, arity)| manifest.percept(name, arity))
}

/// Senses can differ from agent to agent, so this lists all that one of this kind might get.
fn percepts<'a>(kind: &Kind, model: &'a Model) -> BTreeSet<(&'a str, usize)> {
    let signature = |term: &Template| (model.words[term.name].as_str(), term.args.len());
    let declared = model.percepts.iter().filter(|percept| kind.is(percept.by) || percept.sense == Sense::Common);
    let mut all: BTreeSet<_> = declared.map(|percept| signature(&percept.term)).collect();
    let effects = (model.actions.iter().map(|action| &action.effects))
        .chain(model.rules.iter().map(|rule| &rule.effects))
        .chain(model.kinds.iter().map(|kind| &kind.hit));
    all.extend(effects.flatten().filter_map(|effect| match effect {
        Effect::Event(term, _) | Effect::Sound(term, _) => Some(signature(term)),
        Effect::Throw(..) => Some(("incoming", 1)),
        _ => None,
    }));
    all.extend([("is_a", 2), ("place", 2), ("offers", 3)]);
    if kind.hands() > 0 {
        all.extend([("carrying", 1), ("in_hand", 1), ("claimed", 1), ("unavailable", 1)]);
    }
    all.extend([("distance", 2), ("distance", 3)].into_iter().filter(|_| model.has_built_in_distance(kind)));
    if model.day.is_some() {
        all.extend([("hour", 1), ("daylight", 0)]);
    }
    all
}
