//! The three sorts of phrase in `world.toml`: conditions, terms and effects.

use super::model::{ClassId, KindId, Model, Word};
use super::reader::{Complaint, HUGE, find, is_name};
use std::cmp::Ordering;

/// Whom a phrase speaks of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Who {
    /// `Self`: the one who acts or perceives.
    Agent,
    Target,
    Tool,
    It,
    Named(Word),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quantity {
    Number(f64),
    /// The world's if nobody's.
    Value(Option<Who>, Word),
    /// Of the agent with this name.
    Emotion(Word, Word),
    X(Who),
    Y(Who),
    Count(ClassId),
    Distance,
    Time,
    Hour,
    Day,
}

#[derive(Debug)]
pub(crate) struct Comparison {
    pub left: Quantity,
    pub accepts: fn(Ordering) -> bool,
    pub right: Quantity,
}

impl Comparison {
    /// It does not if a side has no value.
    pub fn holds(&self, measure: impl Fn(Quantity) -> Option<f64>) -> bool {
        let sides = measure(self.left).zip(measure(self.right));
        sides.and_then(|(left, right)| left.partial_cmp(&right)).is_some_and(self.accepts)
    }
}

/// All of these hold.
pub(crate) type Condition = Vec<Comparison>;

/// A percept or an event, with its arguments yet to be filled in.
#[derive(Debug)]
pub(crate) struct Template {
    pub name: Word,
    pub args: Vec<Arg>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Arg {
    Word(Word),
    Who(Who),
    Quantity(Quantity),
}

#[derive(Debug)]
pub(crate) enum Effect {
    /// The value becomes `keep` times itself plus `sign` times `by`.
    Change {
        whose: Option<Who>,
        value: Word,
        keep: f64,
        sign: f64,
        by: Quantity,
    },
    Add(KindId, Option<Who>),
    Remove(Who),
    Throw(KindId, Who),
    Event(Template, Who),
    Sound(Template, Option<Who>),
    Handle(Handling, Who),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Handling {
    Take,
    Leave,
    Wield,
    Stow,
}

/// The kinds that each role may be where a phrase stands. `None` for a role that means nothing there.
#[derive(Default)]
pub(super) struct Scope {
    pub agent: Option<Vec<KindId>>,
    pub target: Option<Vec<KindId>>,
    pub tool: Option<Vec<KindId>>,
    pub it: Option<Vec<KindId>>,
    /// Whether what is no value of a named agent is taken for an emotion.
    pub emotions: bool,
}

type Parsed<T> = Result<T, Complaint>;

const VERBS: [&str; 9] = ["add", "remove", "throw", "event", "sound", "take", "leave", "wield", "stow"];
/// Values that the world and each thing have without declaring them.
pub(super) const WORLD_VALUES: [&str; 3] = ["time", "hour", "day"];
pub(super) const THING_VALUES: [&str; 2] = ["x", "y"];

pub(super) struct Phrase<'a> {
    rest: &'a str,
    scope: &'a Scope,
    model: &'a mut Model,
}

impl<'a> Phrase<'a> {
    /// Reads the whole of `text` with `read`.
    pub fn parse<T>(
        text: &'a str,
        scope: &'a Scope,
        model: &'a mut Model,
        read: fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let mut phrase = Self { rest: text.trim(), scope, model };
        let parsed = read(&mut phrase)?;
        match phrase.peek() {
            _ if phrase.rest.is_empty() => Ok(parsed),
            "and" => Err(phrase.expected("the end").hint("write `&` for `and`")),
            "or" if scope.emotions => Err(phrase.expected("the end").hint("write `|` for `or`")),
            _ => Err(phrase.expected("the end")),
        }
    }

    pub fn condition(&mut self) -> Parsed<Condition> {
        let mut all = Vec::new();
        loop {
            let left = self.quantity()?;
            let accepts = match self.symbol(&["<=", ">=", "==", "!=", "<", ">"]) {
                Some("<=") => Ordering::is_le,
                Some(">=") => Ordering::is_ge,
                Some("==") => Ordering::is_eq,
                Some("!=") => Ordering::is_ne,
                Some("<") => Ordering::is_lt,
                Some(_) => Ordering::is_gt,
                None => return Err(self.expected("`<`, `<=`, `==`, `!=`, `>=` or `>`")),
            };
            all.push(Comparison { left, accepts, right: self.quantity()? });
            if self.symbol(&["&"]).is_none() {
                return Ok(all);
            }
        }
    }

    pub fn template(&mut self) -> Parsed<Template> {
        let name = self.peek();
        if !is_name(name) {
            return Err(self.expected("a name that begins with a small letter"));
        }
        self.word();
        let mut args = Vec::new();
        let mut more = self.symbol(&["("]).is_some();
        while more {
            args.push(self.arg()?);
            more = self.symbol(&[",", ")"]).ok_or_else(|| self.expected("`,` or `)`"))? == ",";
        }
        Ok(Template { name: self.model.word(name), args })
    }

    pub fn effect(&mut self) -> Parsed<Effect> {
        if self.after_word().starts_with('.') {
            return self.change();
        }
        Ok(match VERBS[find("effect", self.word(), VERBS)?] {
            "add" => Effect::Add(self.new_kind()?, self.who_after("at")?),
            "remove" => Effect::Remove(self.removable()?),
            "throw" => self.throw()?,
            "event" => Effect::Event(self.template()?, self.who_after("to")?.ok_or_else(|| self.expected("`to`"))?),
            "sound" => self.sound()?,
            "take" => self.handle(Handling::Take)?,
            "leave" => self.handle(Handling::Leave)?,
            "wield" => self.handle(Handling::Wield)?,
            _ => self.handle(Handling::Stow)?,
        })
    }

    fn change(&mut self) -> Parsed<Effect> {
        let Quantity::Value(whose, value) = self.quantity()? else {
            return Err(Complaint::new("only values declared under `values` can be changed"));
        };
        let (keep, sign) = match self.symbol(&["+=", "-=", "="]) {
            Some("+=") => (1.0, 1.0),
            Some("-=") => (1.0, -1.0),
            Some(_) => (0.0, 1.0),
            None => return Err(self.expected("`=`, `+=` or `-=`")),
        };
        Ok(Effect::Change { whose, value, keep, sign, by: self.quantity()? })
    }

    fn throw(&mut self) -> Parsed<Effect> {
        self.need_agent("throw")?;
        let id = self.new_kind()?;
        let kind = &self.model.kinds[id];
        if kind.body.is_some() || kind.solid || kind.speed == 0.0 {
            return Err(Complaint::new(format!("`{}` cannot be thrown", kind.name))
                .hint("it must be a kind of object that has a `speed` and is not solid"));
        }
        Ok(Effect::Throw(id, self.who_after("at")?.ok_or_else(|| self.expected("`at`"))?))
    }

    fn sound(&mut self) -> Parsed<Effect> {
        if self.scope.agent.is_none() && self.scope.it.is_none() {
            return Err(Complaint::new("a sound needs something to come from").hint("give the rule an `of`"));
        }
        Ok(Effect::Sound(self.template()?, self.who_after("to")?))
    }

    fn handle(&mut self, handling: Handling) -> Parsed<Effect> {
        self.need_agent("handle objects")?;
        Ok(Effect::Handle(handling, self.who()?.0))
    }

    fn need_agent(&self, to: &str) -> Parsed<()> {
        self.scope.agent.as_ref().map(drop).ok_or_else(|| Complaint::new(format!("only an action can {to}")))
    }

    fn new_kind(&mut self) -> Parsed<KindId> {
        let name = self.word();
        let kind = find("kind", name, self.model.kinds.iter().map(|kind| kind.name.as_str()))?;
        if self.model.kinds[kind].place { Err(fixed_place()) } else { Ok(kind) }
    }

    fn removable(&mut self) -> Parsed<Who> {
        let (who, kinds) = self.who()?;
        if kinds.iter().all(|&kind| self.model.kinds[kind].place) { Err(fixed_place()) } else { Ok(who) }
    }

    fn arg(&mut self) -> Parsed<Arg> {
        let word = self.peek();
        let plain = !self.after_word().starts_with(['.', '(']) && word != "Distance";
        if plain && is_name(word) {
            self.word();
            Ok(Arg::Word(self.model.word(word)))
        } else if plain && word.starts_with(char::is_alphabetic) {
            Ok(Arg::Who(self.who()?.0))
        } else {
            self.quantity().map(Arg::Quantity)
        }
    }

    fn quantity(&mut self) -> Parsed<Quantity> {
        match self.peek() {
            _ if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '-') => self.number(),
            "" => Err(self.expected("a number, or a value such as `It.water`")),
            "count" if self.after_word().starts_with('(') => self.count(),
            "Distance" => self.distance(),
            "World" => self.world_value(),
            _ => self.thing_value(),
        }
    }

    fn number(&mut self) -> Parsed<Quantity> {
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c)).unwrap_or(self.rest.len());
        let text = self.advance(end);
        let number = text.parse().ok().filter(|number| (-HUGE..=HUGE).contains(number));
        number
            .map(Quantity::Number)
            .ok_or_else(|| Complaint::new(format!("`{text}` is no number from -{HUGE} to {HUGE}")))
    }

    fn count(&mut self) -> Parsed<Quantity> {
        self.word();
        self.symbol(&["("]);
        let class = find("class", self.word(), self.model.classes.iter().map(String::as_str))?;
        self.symbol(&[")"]).map(|_| Quantity::Count(class)).ok_or_else(|| self.expected("`)`"))
    }

    fn distance(&mut self) -> Parsed<Quantity> {
        self.word();
        let measurable = self.scope.agent.is_some() && (self.scope.target.is_some() || self.scope.it.is_some());
        let nothing = || Complaint::new("`Distance` means nothing here").hint("it is from `Self` to `Target` or `It`");
        measurable.then_some(Quantity::Distance).ok_or_else(nothing)
    }

    fn world_value(&mut self) -> Parsed<Quantity> {
        self.word();
        let name = self.value_name()?;
        let declared = self.model.values.iter().map(|value| self.model.words[value.name].as_str());
        find("value of the world", name, declared.chain(WORLD_VALUES))?;
        match name {
            "hour" | "day" if self.model.day.is_none() => {
                Err(Complaint::new(format!("`World.{name}` needs a `[day]` table")))
            }
            "hour" => Ok(Quantity::Hour),
            "day" => Ok(Quantity::Day),
            "time" => {
                self.model.reads_time = true;
                Ok(Quantity::Time)
            }
            _ => Ok(Quantity::Value(None, self.model.word(name))),
        }
    }

    fn thing_value(&mut self) -> Parsed<Quantity> {
        let (who, kinds) = self.who()?;
        let name = self.value_name()?;
        let values = kinds.iter().flat_map(|&kind| &self.model.kinds[kind].values);
        let found = find("value", name, values.map(|value| self.model.words[value.name].as_str()).chain(THING_VALUES));
        let feels = self.scope.emotions && kinds.iter().all(|&kind| self.model.kinds[kind].body.is_some());
        Ok(match (found, who, name) {
            (Err(_), Who::Named(agent), _) if feels => Quantity::Emotion(agent, self.model.word(name)),
            (Err(complaint), ..) => return Err(complaint),
            (.., "x") => Quantity::X(who),
            (.., "y") => Quantity::Y(who),
            _ => Quantity::Value(Some(who), self.model.word(name)),
        })
    }

    fn value_name(&mut self) -> Parsed<&'a str> {
        self.symbol(&["."]).ok_or_else(|| self.expected("`.` and the name of a value"))?;
        Ok(self.word())
    }

    fn who_after(&mut self, preposition: &str) -> Parsed<Option<Who>> {
        if self.peek() != preposition {
            return Ok(None);
        }
        self.word();
        Ok(Some(self.who()?.0))
    }

    fn who(&mut self) -> Parsed<(Who, Vec<KindId>)> {
        if self.peek().is_empty() {
            return Err(self.expected("a role such as `Target`, or a name"));
        }
        let name = self.word();
        let Scope { agent, target, tool, it, .. } = self.scope;
        let roles = [
            ("Self", Who::Agent, agent),
            ("Target", Who::Target, target),
            ("Tool", Who::Tool, tool),
            ("It", Who::It, it),
        ];
        let usable = roles.iter().filter(|role| role.2.is_some()).map(|role| role.0);
        match (roles.iter().find(|role| role.0 == name), self.model.named.get(name)) {
            (Some((_, who, Some(kinds))), _) => Ok((*who, kinds.clone())),
            (Some(_), _) => Err(Complaint::new(format!("`{name}` means nothing here")).hint(match name {
                "Self" => "it is who acts or perceives",
                "Target" => "it is the thing that an action `takes`",
                "Tool" => "it is the `tool` of an action",
                _ => "it is the thing that a percept or a rule is `of`",
            })),
            (None, Some(&kind)) => Ok((Who::Named(self.model.word(name)), vec![kind])),
            (None, None) if self.model.values.iter().any(|value| self.model.words[value.name] == name) => {
                Err(Complaint::new(format!("unknown name `{name}`")).hint(format!("did you mean `World.{name}`?")))
            }
            (None, None) => {
                let known = usable.chain(["World"]).chain(self.model.named.keys().map(String::as_str));
                Err(Complaint::unknown("name", name, known.filter(|known| *known != name)))
            }
        }
    }

    fn peek(&self) -> &'a str {
        &self.rest[..self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len())]
    }

    fn after_word(&self) -> &'a str {
        &self.rest[self.peek().len()..]
    }

    fn word(&mut self) -> &'a str {
        self.advance(self.peek().len())
    }

    fn symbol(&mut self, choices: &[&str]) -> Option<&'a str> {
        let found = choices.iter().find(|choice| self.rest.starts_with(**choice))?;
        Some(self.advance(found.len()))
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn expected(&self, what: &str) -> Complaint {
        Complaint::new(match self.rest {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what}, but found `{rest}`"),
        })
    }
}

pub(super) fn fixed_place() -> Complaint {
    Complaint::new("places cannot be added or removed while the world runs")
}
