//! Beliefs that are asked about or waited for, and that nothing ever brings.

use rustc_hash::FxHashSet;

use super::{
    Lint, Linter, MOST_NAMES, Predicate, Surroundings, borrowed, functor, is_plain, predicate, spelled, suggestion,
};
use crate::analysis::mention::{Mention, Role};
use crate::diagnostic::nearest;
use crate::syntax::Node;
use crate::term::Trigger;

/// What the engine itself answers or raises, and what a game tells the whole world.
const BUILT_IN: [Predicate; 13] = [
    ("true", 0),
    ("false", 0),
    ("doing", 1),
    ("emotion", 2),
    ("phase", 2),
    ("using", 2),
    ("unavailable", 1),
    ("place_in_queue", 2),
    ("game_claims", 2),
    ("taken_from", 2),
    ("goal_ended", 2),
    ("jag_sleeping", 0),
    ("jag_awaking", 0),
];

/// What the engine itself asks about.
const ABOUT_OBJECTS: [Predicate; 6] =
    [("is_a", 2), ("offers", 3), ("place", 2), ("slots", 2), ("claimed", 1), ("carrying", 1)];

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
                // What an effect changes is reported there.
                Role::Read if self.like(node, Role::Foreseen).len() > 0 => continue,
                Role::Read | Role::Foreseen | Role::Handled(Trigger::Added | Trigger::Removed)
                    if known.binary_search(&wanted).is_err() =>
                {
                    &known
                }
                Role::Remembered if !percepts.is_empty() && known.binary_search(&wanted).is_err() => &known,
                _ => continue,
            };
            if borrowed(&surroundings.partners.beliefs).any(|own| own == wanted) && self.is_for_a_role(node.span) {
                continue;
            }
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
            if role == Role::Foreseen {
                self.warn(Lint::ImpossibleEffect, node.span, |_| {
                    let message = format!(
                        "this effect can never come true: the body `{bodies}` has no percept `{}`, and nothing else adds that belief",
                        spelled(wanted)
                    );
                    let hint = "an effect is only imagined, so declare the percept, or change the belief in a plan";
                    (message, suggestion(wanted, candidates).unwrap_or(hint.into()))
                });
                continue;
            }
            self.warn(Lint::UnknownPercept, node.span, |_| {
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

    /// Without a list of percepts any name may be one, unless it is written once and is one slip from a known belief, in its
    /// name or in its number of arguments.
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
        let miscounted = || known.iter().find(|own| own.0 == name && !BUILT_IN.contains(own));
        if let Some(meant) = known.iter().find(|(other, count)| *count == arity && is_slip(other)).or_else(miscounted) {
            self.warn(Lint::UnknownBelief, node.span, |_| {
                let message = format!("nothing in this program adds the belief `{}`", spelled((name, arity)));
                (message, format!("did you mean `{}`?", spelled(*meant)))
            });
        }
    }

    /// A `remember` for what only rules give. Or, where any name may be a percept, for a slip of one that is in use.
    pub(super) fn idle_remembering(&mut self, surroundings: &Surroundings) {
        let is_belief = |mention: &&Mention| {
            matches!(mention.role, Role::Believed | Role::Read | Role::Handled(Trigger::Added | Trigger::Removed))
        };
        let used: Vec<Predicate> = self.mentions.iter().filter(is_belief).map(|own| predicate(own.node)).collect();
        for pattern in self.with_role(Role::Remembered).take(MOST_NAMES).collect::<Vec<_>>() {
            let (wanted, Surroundings { percepts, beliefs, .. }) = (predicate(pattern), surroundings);
            let is_given = borrowed(percepts.iter().chain(beliefs)).chain(ABOUT_OBJECTS).any(|own| own == wanted);
            if is_given || self.is_doubtful(pattern) || self.is_awaited_from_others(pattern) {
                continue;
            }
            let name = spelled(wanted);
            if self.rules.get(&wanted).is_some_and(|rules| rules.len() == self.like(pattern, Role::Believed).len()) {
                let message = format!("`{name}` follows from a rule, so it does not linger");
                self.warn(Lint::UnusedRemember, pattern.span, |_| {
                    (message, "remember the beliefs that the rule asks about".into())
                });
            } else if percepts.is_empty()
                && self.namesakes(pattern).count() == self.like(pattern, Role::Remembered).len()
                && let Some(hint) = suggestion(wanted, &used)
            {
                self.warn(Lint::UnusedRemember, pattern.span, |_| {
                    (format!("nothing in this program adds or asks about `{name}`"), hint)
                });
            }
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
            if !is_plain(emotion) || self.is_doubtful(emotion) {
                continue;
            }
            let name = emotion.name();
            match emotions.iter().find(|own| own.name.is(name)).map(|own| own.arity) {
                None => self.warn(Lint::UnknownEmotion, emotion.span, |_| {
                    let near = nearest(name, &names).map(|near| format!("did you mean `{near}`?"));
                    let message = format!("there is no emotion `{name}`, so this never holds");
                    (message, near.unwrap_or_else(|| format!("there are: {}", names.join(", "))))
                }),
                Some(arity) if arity != emotion.args().len() => self.warn(Lint::UnknownEmotion, emotion.span, |_| {
                    let blanks = if arity == 0 { String::new() } else { format!("({})", vec!["_"; arity].join(", ")) };
                    let message = format!("the emotion is `{name}/{arity}`, so this never holds");
                    (message, format!("write it as in `emotion({name}{blanks}, Level)`"))
                }),
                Some(_) => {}
            }
        }
    }
}
