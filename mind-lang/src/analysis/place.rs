//! What may stand at a position, judged from the tokens before it alone, as the rest may not be typed yet.

use super::outline::Lexed;
use super::{Declaration, Declared};
use crate::program::Phase;

/// What is expected at a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The start of a declaration.
    Top,
    /// A goal, or the name of a behavior.
    Goal,
    /// A belief or a percept.
    Belief,
    /// A part of a condition.
    Condition,
    /// A step of a body.
    Step,
    /// An action of the body, as an argument.
    Action,
    /// The action or the behavior that an `effect` is for.
    Effect,
    /// The name of an emotion.
    Emotion,
    /// A channel of the body.
    Channel,
    /// A setting or a phase of a behavior.
    Clause,
    /// What follows the name of a phase.
    Heading,
    /// A class of object, after `needs`.
    Need,
    /// A class of object or a token, after `claims`.
    Claim,
    /// A clause of an emotion.
    EmotionClause,
    /// A flag in a plan's label.
    PlanFlag,
    /// The argument of the flag `lookahead`.
    Lookahead,
    /// A flag of an `effect`.
    EffectFlag,
    /// A flag of a behavior's rule.
    RuleFlag,
    /// The name of a directive.
    Directive,
    /// Any term.
    Value,
}

/// An open bracket.
struct Level<'a> {
    /// What is expected right after it, and after each `.` in it.
    first: Place,
    /// What is expected once it is closed.
    after: Place,
    /// The name whose arguments it holds, and how many of them have ended.
    call: Option<(&'a str, usize)>,
}

impl<'a> Lexed<'a> {
    /// The place of the token at `at`, which is in or after `declaration`.
    pub fn place(&self, declaration: Option<&Declaration>, at: usize) -> Place {
        let Some(declaration) = declaration else { return Place::Top };
        let (mut place, mut levels) = (Place::Top, Vec::new());
        for earlier in self.first_from(declaration.span.start)..at {
            place = self.after(earlier, place, &mut levels, declaration);
        }
        // The marks before a name go before its namespace too.
        let mut back = 1 + usize::from(self.before(at, 1) == "~");
        if self.before(at, back) == "::" {
            back += 1 + usize::from(self.name(at.wrapping_sub(back + 1)).is_some());
        }
        match (self.before(at, back), place) {
            ("!" | "!!", _) | ("to" | "from", Place::Heading) | ("behavior" | "behaviour" | "joint", Place::Top) => {
                Place::Goal
            }
            ("emotion", Place::Top) => Place::Emotion,
            ("+" | "-", Place::Top | Place::Step | Place::Heading) | ("remember", Place::Top) => Place::Belief,
            _ => place,
        }
    }

    /// The first token that begins at or after an offset.
    pub fn first_from(&self, offset: u32) -> usize {
        self.tokens.partition_point(|(_, span)| span.start < offset)
    }

    fn after(&self, at: usize, place: Place, levels: &mut Vec<Level<'a>>, declaration: &Declaration) -> Place {
        match (self.spelling(at), place) {
            ("(" | "[" | "{", _) => {
                let level = self.open(at, place, levels.is_empty(), declaration);
                let first = level.first;
                levels.push(level);
                first
            }
            (")" | "]" | "}", _) => match levels.pop().map_or(Place::Top, |level| level.after) {
                // A block ends a clause of a behavior.
                _ if self.spelling(at) == "}" && levels.last().is_some_and(|outer| outer.first == Place::Clause) => {
                    Place::Clause
                }
                after => after,
            },
            (",", _) => match levels.last_mut().and_then(|level| level.call.as_mut()) {
                Some((name, ended)) => {
                    *ended += 1;
                    argument(name, *ended)
                }
                None => place,
            },
            (".", _) => levels.last().map_or(Place::Top, |level| level.first),
            (":" | ":-" | "<:" | "?", _) | ("until" | "while", Place::Clause) | ("while", Place::EmotionClause) => {
                Place::Condition
            }
            ("<-" | "->" | ";" | "|&|" | "|||", _) => Place::Step,
            ("=" | "==" | "\\==" | "=..", Place::Step) => Place::Value,
            ("effect", Place::Top) if self.span(at).start == declaration.span.start => Place::Effect,
            ("uses", Place::Clause) => Place::Channel,
            ("needs", Place::Clause) => Place::Need,
            ("claims", Place::Clause) => Place::Claim,
            (word, Place::Clause) if Phase::ALL.iter().any(|phase| phase.name() == word) => Place::Heading,
            (_, Place::Clause) => Place::Value,
            _ => place,
        }
    }

    fn open(&self, at: usize, place: Place, is_outermost: bool, declaration: &Declaration) -> Level<'a> {
        let (before, mut call) = (self.before(at, 1), None);
        let is_in_label = self.span(at).start < declaration.heading.start || self.span(at).end == declaration.span.end;
        let first = match (self.spelling(at), declaration.kind) {
            ("{", Declared::Behavior) if is_outermost => Place::Clause,
            ("{", Declared::Emotion) if is_outermost => Place::EmotionClause,
            ("{", Declared::Directive) => Place::Directive,
            ("{", _)
                if before == "execute"
                    || place == Place::Heading && self.before(at, 2) == "execute" && before.is_empty() =>
            {
                Place::Condition
            }
            ("{", _) => Place::Step,
            ("[", _) if place == Place::Effect && before == "effect" => Place::EffectFlag,
            ("[", _) if is_outermost && (before == "@" || self.before(at, 2) == "@") => Place::PlanFlag,
            ("[", _) if is_outermost && is_in_label && declaration.label.is_some() => Place::PlanFlag,
            ("[", Declared::Behavior) if place == Place::Condition && matches!(before, "{" | ".") => Place::RuleFlag,
            ("[", _) => Place::Value,
            _ if place == Place::PlanFlag && before == "lookahead" => Place::Lookahead,
            _ if matches!(before, "if" | "elif" | "for" | "while" | "not") => Place::Condition,
            _ if self.name(at.wrapping_sub(1)).is_some() => {
                call = Some((before, 0));
                argument(before, 0)
            }
            _ => place,
        };
        let ends_declaration = is_outermost && matches!(first, Place::Clause | Place::EmotionClause | Place::Directive);
        Level { first, after: if ends_declaration { Place::Top } else { place }, call }
    }
}

/// What is expected as an argument of a standard name.
pub(super) fn argument(name: &str, position: usize) -> Place {
    match (name, position) {
        (".feel" | "emotion", 0) => Place::Emotion,
        (".start" | ".stop" | "doing", 0) => Place::Action,
        (".findall" | ".setof", 1) | (".count" | "maintain", 0) => Place::Condition,
        (".sense" | ".abolish", 0) => Place::Belief,
        (".succeed_goal" | ".fail_goal" | ".drop_intention" | ".drop_desire" | ".drop_event", 0)
        | (".intend" | ".desire" | ".suspend" | ".resume" | ".suspended" | ".prioritise" | "phase", 0) => Place::Goal,
        _ => Place::Value,
    }
}
