//! Watched conditions whose answer changes with time or chance, so that no event says when to look again.

use rustc_hash::FxHashMap;

use super::{Lint, Linter, Predicate, predicate, spelled};
use crate::analysis::mention::{self, Mention, Role, variable};
use crate::syntax::{Item, Node};

#[derive(Clone, Copy)]
enum Cause {
    Emotion,
    Chance,
    Clock,
}

/// What makes conditions of one program unsteady.
pub(super) struct Polled<'a> {
    /// The rules that do, each with what it reads in the end.
    rules: FxHashMap<Predicate<'a>, (Cause, &'a Node)>,
    /// The emotions that have a rate or a half-life.
    drifting: Vec<&'a str>,
}

impl<'a> Polled<'a> {
    fn cause(&self, Mention { role, node }: Mention<'a>) -> Option<(Cause, &'a Node)> {
        let drifts =
            |emotion: &Node| self.drifting.iter().any(|name| *name == emotion.name() || variable(emotion).is_some());
        match (role, node.name(), node.args()) {
            (Role::Called, ".random" | ".shuffle" | "math.random", _) => Some((Cause::Chance, node)),
            (Role::Called, "system.time" | ".time" | ".date", _) => Some((Cause::Clock, node)),
            (Role::Read, "emotion", [emotion, _]) if drifts(emotion) => Some((Cause::Emotion, node)),
            (Role::Read, ..) => self.rules.get(&predicate(node)).copied(),
            _ => None,
        }
    }

    /// Whether asking twice at one moment gives the same answer.
    pub fn is_steady(&self, condition: &[&'a Node]) -> bool {
        let mut mentions = condition.iter().flat_map(|part| mention::in_condition(part));
        !mentions.any(|mention| matches!(self.cause(mention), Some((Cause::Chance, _))))
    }
}

impl<'a> Linter<'a> {
    pub(super) fn polled_rules(&self) -> Polled<'a> {
        let mut polled = Polled { rules: FxHashMap::default(), drifting: Vec::new() };
        for item in self.items {
            if let Item::Emotion(emotion) = item
                && (emotion.halflife.is_some() || emotion.rates.iter().any(|(rate, _)| *rate != 0.0))
            {
                polled.drifting.push(emotion.name.as_str());
            }
        }
        let (mut readers, mut pending) = (FxHashMap::<Predicate, Vec<Predicate>>::default(), Vec::new());
        for item in self.items {
            let Item::Belief(head, Some(body)) = item else { continue };
            for mention in mention::in_condition(body) {
                pending.extend(polled.cause(mention).map(|cause| (predicate(head), cause)));
                if mention.role == Role::Read {
                    readers.entry(predicate(mention.node)).or_default().push(predicate(head));
                }
            }
        }
        while let Some((rule, cause)) = pending.pop() {
            polled.rules.entry(rule).or_insert(cause);
            pending.extend(readers.remove(&rule).into_iter().flatten().map(|reader| (reader, cause)));
        }
        polled
    }

    pub(super) fn polled_conditions(&mut self, polled: &Polled<'a>) {
        for condition in self.with_role(Role::Watched).collect::<Vec<_>>() {
            let mut mentions = mention::in_condition(condition).into_iter();
            let found = mentions.find_map(|mention| Some((mention.node, polled.cause(mention)?)));
            let Some((node, (cause, origin))) = found else { continue };
            let (what, hint) = match cause {
                Cause::Emotion => (
                    "a drifting emotion's level",
                    "give the emotion a threshold, as in `hungry above 0.6.`, and use its belief",
                ),
                Cause::Chance => (
                    "a new random number each time",
                    "draw the number once, in a step or a plan's context; for a rule, there is `cooldown(T)`",
                ),
                Cause::Clock => ("the clock", "use `timeout`, `cooldown(T)`, `.wait(T)` or `.at`, which set a timer"),
            };
            self.warn(Lint::Polled, node.span, |linter| {
                let reader = match origin.span == node.span {
                    true => "it reads".to_owned(),
                    false => format!(
                        "the rule `{}` leads to {}, which reads",
                        spelled(predicate(node)),
                        linter.place(origin.span, node.span)
                    ),
                };
                (format!("this condition must be polled in every frame: {reader} {what}"), hint.to_owned())
            });
        }
    }
}
