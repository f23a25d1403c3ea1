//! Beliefs that are asked about or waited for, and that nothing ever brings.

use rustc_hash::FxHashSet;

use super::{Linter, MOST_NAMES, Predicate, Surroundings, borrowed, functor, is_plain, predicate, spelled, suggestion};
use crate::analysis::mention::{Mention, Role, variable};
use crate::diagnostic::nearest;
use crate::syntax::Node;
use crate::term::Trigger;

/// What the engine itself answers or raises.
const BUILT_IN: [Predicate; 11] = [
    ("true", 0),
    ("false", 0),
    ("doing", 1),
    ("emotion", 2),
    ("phase", 2),
    ("using", 2),
    ("unavailable", 1),
    ("taken_from", 2),
    ("goal_ended", 2),
    ("jag_sleeping", 0),
    ("jag_awaking", 0),
];

impl<'a> Linter<'a> {
    pub(super) fn unknown_beliefs(&mut self, surroundings: &Surroundings) {
        let percepts: Vec<Predicate> = borrowed(&surroundings.percepts).collect();
        let defines =
            |mention: &&Mention| matches!(mention.role, Role::Believed | Role::Sent | Role::Handled(Trigger::Test));
        let own = self.mentions.iter().filter(defines).map(|mention| predicate(mention.node));
        let mut known: Vec<Predicate> = own.chain(borrowed(&surroundings.beliefs)).chain(BUILT_IN).collect();
        known.extend(&percepts);
        known.sort_unstable();
        known.dedup();
        // After `+B`, whatever is written as an argument somewhere may be believed.
        let believes_data = self.with_role(Role::Believed).any(|belief| !is_plain(belief));
        let bodies = surroundings.bodies.join("` or `");
        let mut reported = FxHashSet::default();
        for Mention { role, node } in self.mentions.clone().into_iter().filter(|mention| is_plain(mention.node)) {
            let wanted = predicate(node);
            let candidates = match role {
                Role::Sensed if !percepts.is_empty() && !percepts.contains(&(&functor(wanted.0), wanted.1)) => {
                    &percepts
                }
                Role::Read | Role::Handled(Trigger::Added | Trigger::Removed)
                    if known.binary_search(&wanted).is_err() =>
                {
                    &known
                }
                _ => continue,
            };
            if !reported.insert(wanted) || self.is_doubtful(node) {
                continue;
            }
            let may_come =
                self.is_awaited_from_others(node) || believes_data && self.like(node, Role::Data).next().is_some();
            if may_come && role != Role::Sensed {
                continue;
            }
            if percepts.is_empty() {
                self.misspelt_belief(node, &known);
                continue;
            }
            self.warn(node.span, |_| {
                let rest = if role == Role::Sensed { "" } else { ", and nothing else adds that belief" };
                let hint = "declare the percept, or add the belief; for one that is told, write `[source(_)]` after it";
                let all = || {
                    format!(
                        "it has: {}",
                        percepts.iter().map(|percept| spelled(*percept)).collect::<Vec<_>>().join(", ")
                    )
                };
                let other = || if role == Role::Sensed { all() } else { hint.to_owned() };
                let message = format!("the body `{bodies}` has no percept `{}`{rest}", spelled(wanted));
                (message, suggestion(wanted, candidates).unwrap_or_else(other))
            });
        }
    }

    /// Whether the program says anywhere that this belief has a source other than the senses.
    fn is_awaited_from_others(&self, node: &'a Node) -> bool {
        let sources = self.namesakes(node).flat_map(Node::annotations).filter(|note| note.name() == "source");
        sources.flat_map(Node::args).any(|source| !matches!(source.name(), "percept" | "self"))
    }

    /// Without a list of percepts any name may be one, unless it is written once and is one slip from a known belief.
    fn misspelt_belief(&mut self, node: &'a Node, known: &[Predicate]) {
        let (name, arity) = predicate(node);
        if known.len() > MOST_NAMES || self.namesakes(node).count() > 1 {
            return;
        }
        let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit() || c == '~', "");
        // `pos_x` and `pos_y`, or `item` and `items`, differ on purpose.
        let is_slip = |other: &str| {
            other.len() >= 5
                && name.len().abs_diff(other.len()) <= 1
                && name.chars().last() == other.chars().last()
                && name.chars().next() == other.chars().next()
                && strsim::osa_distance(name, other) == 1
                && letters(name) != letters(other)
        };
        if let Some(meant) = known.iter().find(|(other, count)| *count == arity && is_slip(other)) {
            self.warn(node.span, |_| {
                let message = format!("nothing in this program adds the belief `{}`", spelled((name, arity)));
                (message, format!("did you mean `{}`?", spelled(*meant)))
            });
        }
    }

    pub(super) fn unknown_emotions(&mut self) {
        let emotions = &self.analysis.program().code.emotions;
        let names: Vec<&str> = emotions.iter().map(|emotion| emotion.name.as_str()).collect();
        let is_level = |node: &&Node| predicate(node) == ("emotion", 2);
        if names.is_empty() || self.with_role(Role::Believed).any(|belief| is_level(&belief)) {
            return;
        }
        for emotion in self.with_role(Role::Read).filter(is_level).map(|node| &node.args()[0]).collect::<Vec<_>>() {
            if variable(emotion).is_none()
                && is_plain(emotion)
                && !names.contains(&emotion.name())
                && !self.is_doubtful(emotion)
            {
                self.warn(emotion.span, |_| {
                    let near = nearest(emotion.name(), &names).map(|near| format!("did you mean `{near}`?"));
                    let message = format!("there is no emotion `{}`, so this never holds", emotion.name());
                    (message, near.unwrap_or_else(|| format!("there are: {}", names.join(", "))))
                });
            }
        }
    }
}
