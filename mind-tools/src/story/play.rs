//! Plays a story's lines, and explains the first that goes wrong.

use std::fmt::Write;

use mind_core::{BodyFrame, GoalChange, Message, Percept, Report};
use mind_lang::Term;
use mind_lang::ir::Diagnostic;

use super::parse::{Expected, Line, Senses, Story, What, Who};
use super::stage::{Stage, Warning};

/// How many beliefs a failure shows.
const BELIEFS_SHOWN: usize = 40;

/// Gives the warnings that the story did not expect, or else the whole report of a failure.
pub(super) fn play(story: &Story, strict: bool) -> Result<Vec<String>, String> {
    let mut stage = Stage::set(story)?;
    let last = Line { span: story.end, who: Who::All, what: What::Quiet };
    for (line, is_implied) in story.lines.iter().map(|line| (line, false)).chain([(&last, true)]) {
        let mut at = if let Who::Named(at) = line.who { at } else { 0 };
        if let Err(why) = stage.perform(line, &mut at) {
            let why = if is_implied { format!("at the end of the story, {why}") } else { why };
            return Err(format!(
                "{}\n{}",
                Diagnostic::error(line.span, why).render(&story.sources),
                stage.describe(at)
            ));
        }
    }
    if let Some(first) = stage.warnings.first().filter(|_| strict) {
        let reason = first.message.lines().next().unwrap_or_default();
        let reason = reason.split_once(": ").map_or(reason, |(_, reason)| reason);
        let error = Diagnostic::error(story.end, "at the end of the story, a warning has not been expected")
            .hint(format!("if it is meant, write `expect warning {}`", Term::string(reason)));
        return Err(format!("{}\n{}", error.render(&story.sources), stage.describe(first.role.unwrap_or(0))));
    }
    Ok(stage.unexpected())
}

/// Whether a term is as a story writes it. A variable fits anything.
fn fits(pattern: &Term, term: &Term) -> bool {
    match (pattern, term) {
        (Term::Var(_), _) => true,
        (Term::Cons(_), Term::Cons(_)) => {
            let (wanted, found) = (pattern.items().count(), term.items().count());
            (wanted == found || wanted < found && !pattern.tail().is_nil())
                && pattern.items().zip(term.items()).all(|(a, b)| fits(a, b))
        }
        (Term::Struct(_) | Term::Atom(_), _) => {
            pattern.name() == term.name()
                && pattern.args().len() == term.args().len()
                && pattern.args().iter().zip(term.args()).all(|(a, b)| fits(a, b))
        }
        _ => pattern == term,
    }
}

/// `start(wag)` as a story writes it: `start wag`.
fn spelled(term: &Term) -> String {
    let args: Vec<String> = term.args().iter().map(Term::brief).collect();
    format!("`{} {}`", term.name().map_or("", |name| name.as_str()), args.join(" "))
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.take(BELIEFS_SHOWN + 1).collect();
    match items.len() {
        0 => "nothing".to_owned(),
        count if count > BELIEFS_SHOWN => format!("{}, and more", items[..BELIEFS_SHOWN].join(", ")),
        _ => items.join(", "),
    }
}

impl Stage {
    /// `at` is the agent that the line is about. `quiet` sets it to the one that is not.
    fn perform(&mut self, line: &Line, at: &mut usize) -> Result<(), String> {
        let agent = *at as u64 + 1;
        let audience = (line.who != Who::All).then_some(agent);
        let percepts = |senses: &Senses| {
            senses.iter().map(|(term, holds)| Percept { agent: audience, term: term.clone(), holds: *holds }).collect()
        };
        let is_for_it =
            !matches!(line.what, What::Unpark | What::Wait(_) | What::Expect(_) | What::Quiet | What::Sense(_));
        if self.roles[*at].parked.is_some() && line.who != Who::All && is_for_it {
            return Err(format!("{} is parked; write `unpark` first", self.names[*at]));
        }
        let mut frame = BodyFrame::default();
        match &line.what {
            What::Sense(senses) => frame.percepts = percepts(senses),
            What::Events(events) => frame.events = events.iter().map(|event| (audience, event.clone())).collect(),
            What::Goals(goals) => {
                for (goal, priority) in goals {
                    frame.goals.push((
                        agent,
                        GoalChange::Add { id: self.goals.len() as u64, goal: goal.clone(), priority: *priority },
                    ));
                    self.roles[*at].open.push(self.goals.len() as u64);
                    self.goals.push((agent, goal.clone()));
                }
            }
            What::Drop(goal) => frame.goals.push((agent, GoalChange::DropMatching(goal.clone()))),
            What::Prioritise(pattern, priority) => {
                let id = self.goals.iter().rposition(|(owner, goal)| *owner == agent && fits(pattern, goal));
                let id = id.ok_or_else(|| format!("no `goal` line has given {pattern}"))?;
                frame.goals.push((agent, GoalChange::Prioritise(id as u64, *priority)));
            }
            What::End { action, failure, with } => {
                let running = &mut self.roles[*at].running;
                let found = running.iter().position(|(_, running)| fits(action, running));
                let (id, _) = running.remove(found.ok_or_else(|| format!("{action} is not running"))?);
                frame.reports.push((id, failure.clone().map_or(Report::Succeeded, Report::Failed)));
                frame.percepts = percepts(with);
            }
            What::Message(from, performative, content) => {
                let (from, to, performative) = (from.clone(), self.names[*at].clone(), performative.clone());
                frame.messages.push(Message { from, to, performative, content: content.clone() });
            }
            What::Answer(pattern, answers) => {
                let queries = &mut self.roles[*at].queries;
                let found = queries.iter().position(|query| fits(pattern, &query.pattern));
                let asked = || listed(queries.iter().map(|query| query.pattern.brief()));
                let found = found
                    .ok_or_else(|| format!("expected a `.sense` of {pattern}, but the mind asks for {}", asked()))?;
                frame.answers.push((queries.remove(found).id, answers.clone()));
            }
            What::Despawn => {
                self.roles[*at].running.clear();
                frame.despawns.push(agent);
            }
            What::Possess(is_taken) => frame.possessions.push((agent, *is_taken)),
            What::Park => {
                self.roles[*at].running.clear();
                self.roles[*at].queries.clear();
                frame.parks.push(agent);
            }
            What::Unpark => frame = self.unpark(*at)?,
            What::Wait(time) => return self.wait(*time),
            What::Expect(expected) => return self.expect(*at, expected),
            What::Believes(condition) => {
                return self
                    .world
                    .believes(agent, condition)?
                    .then_some(())
                    .ok_or_else(|| "this does not hold".to_owned());
            }
            What::Quiet => return self.quiet(line.who, at),
        }
        self.frame(frame)
    }

    fn expect(&mut self, at: usize, expected: &Expected) -> Result<(), String> {
        let role = &mut self.roles[at];
        let wanted = match expected {
            Expected::Start(action) => Term::structure("start", [action.clone()]),
            Expected::Cancel(action) => Term::structure("cancel", [action.clone()]),
            Expected::Warning(text) => return self.expect_warning(at, text),
            Expected::Said(wanted) => {
                let next = role.said.iter().position(|said| said.name() == wanted.name());
                return match next.map(|next| role.said.remove(next)) {
                    Some(said) if fits(wanted, &said) => Ok(()),
                    said => Err(format!(
                        "expected {}, but the next is {}",
                        spelled(wanted),
                        listed(said.iter().map(spelled))
                    )),
                };
            }
        };
        if role.commands.pop_front_if(|command| fits(&wanted, command)).is_some() {
            return Ok(());
        }
        Err(format!("expected {}, but the mind sent {}", spelled(&wanted), listed(role.commands.iter().map(spelled))))
    }

    fn expect_warning(&mut self, at: usize, text: &str) -> Result<(), String> {
        let is_own = |warning: &Warning| warning.role.is_none_or(|role| role == at);
        if let Some(found) = self.warnings.iter().position(|warning| is_own(warning) && warning.message.contains(text))
        {
            self.warnings.remove(found);
            return Ok(());
        }
        let has = if self.warnings.iter().any(is_own) { "only those below" } else { "none" };
        Err(format!("expected a warning with {}, but {} has {has}", Term::string(text), self.names[at]))
    }

    fn unexpected(&self) -> Vec<String> {
        let show = |Warning { role, time, message }: &Warning| {
            format!("[{}] at {time} ms: {message}", role.map_or("?", |at| &self.names[at]))
        };
        self.warnings.iter().map(show).collect()
    }

    fn quiet(&self, who: Who, at: &mut usize) -> Result<(), String> {
        let mut meant =
            self.roles.iter().enumerate().filter(|(own, _)| !matches!(who, Who::Named(named) if named != *own));
        let Some((loud, role)) = meant.find(|(_, role)| !role.commands.is_empty()) else { return Ok(()) };
        *at = loud;
        Err(format!("expected quiet, but the mind sent {}", listed(role.commands.iter().map(spelled))))
    }

    fn describe(&self, at: usize) -> String {
        let (agent, role) = (at as u64 + 1, &self.roles[at]);
        let mut text = format!("{} at {} ms\n", self.names[at], self.time);
        let _ = writeln!(text, "  running: {}", listed(role.running.iter().map(|(_, action)| action.brief())));
        let _ = writeln!(
            text,
            "  believes: {}",
            listed(self.world.beliefs(agent).iter().map(|belief| belief.annotated(Term::Nil).brief()))
        );
        let stacks = self.world.stacks(agent);
        for line in stacks.lines().chain(stacks.is_empty().then_some("no intentions")) {
            let _ = writeln!(text, "  {line}");
        }
        text + &self.unexpected().join("\n")
    }
}
