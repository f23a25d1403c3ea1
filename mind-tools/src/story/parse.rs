//! A `.story` file to its cast and its lines.

use std::path::{Path, PathBuf};

use mind_core::{Manifest, Spawn};
use mind_lang::ir::{Diagnostic, Sources, Span};
use mind_lang::{Diagnostics, Term, View};

use crate::lines::{Parsed, Piece, lines};
use crate::manifest;

const HEADER: [&str; 8] = ["mind", "agent", "action", "percept", "body", "personality", "belief", "seed"];
const LINES: [&str; 19] = [
    "sense",
    "event",
    "goal",
    "drop",
    "prioritise",
    "succeed",
    "fail",
    "wait",
    "expect",
    "do",
    "believes",
    "quiet",
    "message",
    "answer",
    "despawn",
    "possess",
    "release",
    "park",
    "unpark",
];
/// A day of world time is 864,000 frames.
const LONGEST_WAIT: f64 = 86_400_000.0;

#[derive(Default)]
pub(super) struct Story {
    pub sources: Sources,
    pub seed: u64,
    pub body: Manifest,
    /// Each agent, whose `mind` is the path of its program. Ids count from 1.
    pub cast: Vec<Spawn>,
    pub lines: Vec<Line>,
    /// Where the implied `quiet` stands.
    pub end: Span,
}

pub(super) struct Line {
    pub span: Span,
    pub who: Who,
    pub what: What,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Who {
    /// The line has no name before it.
    First,
    Named(usize),
    All,
}

/// Percepts, each with whether it comes or goes.
pub(super) type Senses = Vec<(Term, bool)>;

pub(super) enum What {
    Sense(Senses),
    Events(Vec<Term>),
    Goals(Vec<(Term, Option<i32>)>),
    Drop(Term),
    Prioritise(Term, i32),
    /// An action ends, with a reason if it fails.
    End {
        action: Term,
        failure: Option<Term>,
        with: Senses,
    },
    Wait(u64),
    Expect(Expected),
    Believes(Term),
    Quiet,
    /// From whom, the performative and the content.
    Message(String, String, Term),
    Answer(Term, Vec<Term>),
    Despawn,
    /// Or releases.
    Possess(bool),
    Park,
    Unpark,
}

pub(super) enum Expected {
    Start(Term),
    Cancel(Term),
    /// `send(To, Performative, Content)`, `outcome(Goal, Ending)` or `print(Text)`.
    Said(Term),
    /// A part of its message.
    Warning(String),
}

struct Reader<'a> {
    story: Story,
    folder: &'a Path,
    /// The program of agents that name none.
    mind: Option<PathBuf>,
    /// Whether the one agent is only implied by `mind`, so that the first `agent` line takes its place.
    implied: bool,
    errors: Vec<Diagnostic>,
}

pub(super) fn read(path: &Path) -> Result<Story, Diagnostics> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut reader = Reader { story: Story::default(), folder, mind: None, implied: false, errors: Vec::new() };
    (reader.story.body.kind, reader.story.seed) = ("story".to_owned(), 1);
    match manifest::load(path, &mut reader.story.sources) {
        Ok((file, text)) => lines(file, &text).for_each(|line| reader.line(line)),
        Err(message) => reader.errors.push(Diagnostic::unplaced(message)),
    }
    if reader.story.cast.is_empty() && reader.errors.is_empty() {
        let error = Diagnostic::error(Span::default(), "this story has no `mind` line");
        reader.errors.push(error.hint("begin it with `mind FILE.asl`"));
    }
    if reader.errors.is_empty() {
        Ok(reader.story)
    } else {
        Err(Diagnostics { list: reader.errors, sources: reader.story.sources })
    }
}

impl Reader<'_> {
    fn line(&mut self, line: Piece) {
        self.story.end = line.span();
        let (word, rest) = line.first();
        let read = if !HEADER.contains(&word.text) {
            self.scene(line)
        } else if self.story.lines.is_empty() {
            self.header(line, word, rest)
        } else {
            Err(word.error(
                format!("`{}` comes too late", word.text),
                "move it up, above the first line that makes a frame or expects",
            ))
        };
        self.errors.extend(read.err().map(|error| *error));
    }

    fn header(&mut self, line: Piece, word: Piece, rest: Piece) -> Parsed<()> {
        match word.text {
            "mind" => {
                let path = self.folder.join(rest.path()?);
                if self.story.cast.is_empty() {
                    self.cast(&path.file_stem().unwrap_or_default().to_string_lossy(), &path);
                    self.implied = true;
                } else if self.implied {
                    return Err(word.error(
                        "this story has a mind already",
                        "for several agents, write `agent NAME FILE` for each",
                    ));
                }
                self.mind = Some(path);
            }
            "agent" => self.agent(rest)?,
            "body" => {
                let read =
                    manifest::read_into(&mut self.story.body, &self.folder.join(rest.path()?), &mut self.story.sources);
                self.errors.extend(read.map_err(|why| rest.error(why, "its path is relative to the story"))?);
            }
            "seed" => {
                self.story.seed =
                    rest.text.parse().map_err(|_| rest.error("expected a whole number", "write `seed 7`"))?
            }
            "personality" | "belief" => {
                let agent = self
                    .story
                    .cast
                    .last_mut()
                    .ok_or_else(|| word.error("there is no agent yet", "put `mind` or `agent` first"))?;
                for item in rest.items() {
                    match (word.text, item.first()) {
                        ("belief", _) => agent.beliefs.push(ground(item)?),
                        (_, (key, value)) => agent.personality.push((key.text.to_owned(), value.number()?)),
                    }
                }
            }
            _ => manifest::declare(&mut self.story.body, line)?,
        }
        Ok(())
    }

    fn agent(&mut self, rest: Piece) -> Parsed<()> {
        let (name, file) = rest.first();
        let own = (!file.is_empty()).then(|| file.path()).transpose()?.map(|file| self.folder.join(file));
        let Some(path) = own.or(self.mind.clone()).filter(|_| !name.is_empty()) else {
            return Err(rest.error(
                "an agent needs a name and a mind",
                "write `agent NAME FILE`, or `agent NAME` after `mind FILE`",
            ));
        };
        if std::mem::take(&mut self.implied) {
            self.story.cast.clear();
        }
        let spelled = name.name()?;
        if spelled == "all" || self.story.cast.iter().any(|agent| agent.name == spelled) {
            return Err(
                name.error(format!("the name `{}` is taken", name.text), "give each agent its own, other than `all`")
            );
        }
        self.cast(&spelled, &path);
        Ok(())
    }

    fn cast(&mut self, name: &str, mind: &Path) {
        let (id, mind, body) =
            (self.story.cast.len() as u64 + 1, mind.to_string_lossy().into_owned(), self.story.body.kind.clone());
        self.story.cast.push(Spawn { id, name: name.to_owned(), mind, body, ..Spawn::default() });
    }

    fn scene(&mut self, line: Piece) -> Parsed<()> {
        let (first, after) = line.first();
        let names = || self.story.cast.iter().map(|agent| agent.name.as_str());
        let (who, (word, rest)) = match first.text.strip_suffix(':') {
            None => (Who::First, (first, after)),
            Some("all") => (Who::All, after.first()),
            Some(name) => {
                let unknown = || {
                    first
                        .error(format!("there is no agent `{name}`"), format!("declare it: `agent {name}`"))
                        .suggest(name, names())
                };
                let spelled = first.without_last(':').name()?;
                (Who::Named(names().position(|known| known == spelled).ok_or_else(unknown)?), after.first())
            }
        };
        if who == Who::All && !matches!(word.text, "sense" | "event" | "quiet" | "wait") {
            return Err(first
                .error(format!("`{}` is for one agent", word.text), "`all:` goes with `sense`, `event` and `quiet`"));
        }
        let mut push = |what| self.story.lines.push(Line { span: line.span(), who, what });
        if word.text == "do" {
            push(What::Expect(Expected::Start(rest.around("with").0.term()?)));
        }
        push(what(word, rest)?);
        Ok(())
    }
}

fn what(word: Piece, rest: Piece) -> Parsed<What> {
    let (before, with) = rest.around("with");
    Ok(match word.text {
        "sense" => What::Sense(senses(rest)?),
        "event" => What::Events(some(rest, ground)?),
        "goal" => What::Goals(some(rest, |item| {
            let (goal, priority) = item.around("priority");
            Ok((
                literal(goal)?,
                priority.map(|priority| priority.number()).transpose()?.map(|priority| priority as i32),
            ))
        })?),
        "drop" => What::Drop(rest.term()?),
        "prioritise" => What::Prioritise(rest.first().0.term()?, rest.first().1.number()? as i32),
        "succeed" | "do" | "fail" => {
            let (action, reason) = if word.text == "fail" { before.first() } else { (before, before.first().1) };
            let failure =
                (word.text == "fail").then(|| if reason.is_empty() { Ok(Term::atom("failed")) } else { reason.term() });
            What::End {
                action: action.term()?,
                failure: failure.transpose()?,
                with: with.map_or(Ok(Vec::new()), senses)?,
            }
        }
        "wait" => match rest.number()? {
            time @ 0.0..=LONGEST_WAIT => What::Wait(time.ceil() as u64),
            _ => return Err(rest.error("a wait is from nothing to a day long", "write one such as 500ms, 3s or 2min")),
        },
        "expect" => What::Expect(expected(rest)?),
        "believes" => What::Believes(rest.term()?),
        "message" => {
            let (from, (performative, content)) = (rest.first().0, rest.first().1.first());
            What::Message(from.name()?, performative.text.to_owned(), content.term()?)
        }
        "answer" => What::Answer(before.term()?, with.map_or(Ok(Vec::new()), |with| some(with, ground))?),
        "quiet" | "despawn" | "possess" | "release" | "park" | "unpark" if !rest.is_empty() => {
            return Err(rest.error(format!("`{}` stands alone", word.text), "a comment begins with `#`"));
        }
        "quiet" => What::Quiet,
        "despawn" => What::Despawn,
        "possess" | "release" => What::Possess(word.text == "possess"),
        "park" => What::Park,
        "unpark" => What::Unpark,
        _ => {
            let error = word
                .error(format!("a story has no `{}`", word.text), format!("its lines begin with {}", LINES.join(", ")));
            return Err(error.suggest(word.text, LINES.into_iter().chain(HEADER)).into());
        }
    })
}

fn expected(rest: Piece) -> Parsed<Expected> {
    let (kind, rest) = rest.first();
    let (first, (second, third)) = (rest.first().0, rest.first().1.first());
    Ok(match kind.text {
        "start" => Expected::Start(rest.term()?),
        "cancel" => Expected::Cancel(rest.term()?),
        "print" => Expected::Said(Term::structure("print", [rest.term()?])),
        "outcome" => Expected::Said(Term::structure("outcome", [first.term()?, rest.first().1.term()?])),
        "send" => Expected::Said(Term::structure("send", [first.term()?, second.term()?, third.term()?])),
        "warning" => match rest.term().as_ref().map(Term::view) {
            Ok(View::String(text)) => Expected::Warning(text.to_owned()),
            _ => return Err(rest.error("expected a part of the warning, in quotes", "write `expect warning \"TEXT\"`")),
        },
        _ => {
            let message = "expected `start`, `cancel`, `send`, `outcome`, `print` or `warning`";
            return Err(kind.error(message, "write `expect start ACTION`"));
        }
    })
}

/// One or more items, with `;` between them.
fn some<T>(piece: Piece, item: impl Fn(Piece) -> Parsed<T>) -> Parsed<Vec<T>> {
    if piece.is_empty() { item(piece).map(|one| vec![one]) } else { piece.items().into_iter().map(item).collect() }
}

fn senses(piece: Piece) -> Parsed<Senses> {
    some(piece, |item| match item.text.chars().next() {
        Some(sign @ ('+' | '-')) => Ok((ground(item.unsigned())?, sign == '+')),
        _ => Err(item.error("expected `+` or `-`", "a percept comes with `+`, and goes with `-`")),
    })
}

fn literal(piece: Piece) -> Parsed<Term> {
    let term = piece.term()?;
    if term.is_literal() {
        Ok(term)
    } else {
        Err(piece.error("expected an atom or a structure", "write one such as `tree(oak)`"))
    }
}

fn ground(piece: Piece) -> Parsed<Term> {
    let term = literal(piece)?;
    if term.is_settled() {
        Ok(term)
    } else {
        Err(piece.error("the body says this, so it has no variable or arithmetic", "write the value itself"))
    }
}
