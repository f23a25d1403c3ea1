//! The bodies and agents of a world, and whether its programs have what the world asks of them.

use std::collections::BTreeSet;
use std::path::Path;

use mind_core::{Manifest, Spawn};
use mind_lang::Term;
use mind_lang::analysis::{Analysis, Lint, Signature, Silence};
use mind_lang::ir::{Diagnostic, Sources, Span, Trigger, decode};

use super::Checker;
use crate::files;

pub(super) const WORLD_FILE: &str = "world.toml";

/// Who lives in a world.
#[derive(Clone, Debug, Default)]
pub struct Cast {
    /// Its kinds of body.
    pub bodies: Vec<Manifest>,
    /// Its agents, with every goal that they will be given. One without a name stands for those that may be added.
    pub agents: Vec<Spawn>,
    /// The classes that its things belong to.
    pub classes: Vec<String>,
}

impl Cast {
    /// The agents that run this file.
    pub(super) fn running(&self, file: &Path) -> impl Iterator<Item = &Spawn> {
        let mind = file.file_stem().unwrap_or_default().to_owned();
        self.agents.iter().filter(move |agent| *agent.mind == mind)
    }
}

impl Checker<'_> {
    /// What a world asks of its minds and they lack, with the text of the world.
    pub(super) fn check_world(&mut self, path: &Path) -> Vec<(Diagnostic, Sources)> {
        let Some(cast) = self.stage(path) else { return Vec::new() };
        let (name, mut sources) = (path.to_string_lossy(), Sources::default());
        sources.add(&name, files::read_regular(&name).and_then(|bytes| decode(&bytes)).unwrap_or_default());
        let programs = files::programs_in(files::folder_of(path));
        let mut mistakes = missing_minds(&cast, &programs, &sources);
        for program in programs.iter().filter(|program| cast.running(program).next().is_some()) {
            let analysis = self.analyse(program);
            let served = Goals::of(&analysis);
            for agent in cast.running(program).filter(|_| analysis.errors().is_empty()) {
                mistakes.extend(wrong_traits(agent, &analysis, &sources));
                mistakes.extend(agent.goals.iter().filter_map(|goal| without_plan(goal, &served, &sources)));
            }
        }
        for program in programs.iter().filter(|program| cast.running(program).next().is_none()) {
            let has_errors = |analysis: &Analysis| !analysis.errors().is_empty();
            if has_errors(&self.analyse(program)) && !self.programs_with(program).iter().any(has_errors) {
                let message = format!("{} works only when it is included", program.display());
                let hint = "move it to a subfolder: each program beside world.toml is loaded as a mind of its own";
                mistakes.push(Diagnostic::unplaced(message).hint(hint));
            }
        }
        let silence = Silence::new(&sources, &self.setup.allow);
        mistakes.retain(|mistake| !silence.hides(mistake));
        mistakes.into_iter().chain(silence.mistakes()).map(|mistake| (mistake, sources.clone())).collect()
    }
}

fn missing_minds(cast: &Cast, programs: &[impl AsRef<Path>], world: &Sources) -> Vec<Diagnostic> {
    let minds: Vec<&str> = programs.iter().filter_map(|path| path.as_ref().file_stem()?.to_str()).collect();
    // A body's own mind is not needed if its agents all name theirs.
    let is_needed = |agent: &&Spawn| {
        !agent.name.is_empty() || cast.agents.iter().all(|other| other.body != agent.body || other.name.is_empty())
    };
    let missing = cast.agents.iter().filter(is_needed).filter(|agent| !minds.contains(&agent.mind.as_str()));
    let report = |agent: &Spawn| {
        let mind = &agent.mind;
        let words = [format!("mind = \"{mind}\""), format!("bodies.{mind}"), format!("\"{mind}\"")];
        located(world, &words, format!("there is no program {mind}.asl for the body `{}`", agent.body))
            .hint("write it beside world.toml, or name another with `mind = \"NAME\"`")
            .suggest(mind, &minds)
    };
    missing.map(report).collect()
}

fn wrong_traits(agent: &Spawn, analysis: &Analysis, world: &Sources) -> Option<Diagnostic> {
    let why = mind_core::check_personality(analysis.program(), &agent.personality).err()?;
    let key = why.split('`').nth(1).unwrap_or_default();
    let message = format!("an agent with the mind `{}` cannot be spawned: {why}", agent.mind);
    Some(located(world, &[key.to_owned()], message))
}

fn without_plan(goal: &Term, served: &Goals, world: &Sources) -> Option<Diagnostic> {
    let name = goal.name()?.as_str();
    served.lack(goal, |message| located(world, &[format!("\"{name}\""), format!("\"{name}(")], message))
}

pub(super) fn signature(literal: &Term) -> Option<Signature> {
    Some((literal.name()?.as_str().to_owned(), literal.args().len()))
}

/// The goals that a program has plans for.
pub(super) struct Goals<'a> {
    program: &'a str,
    /// `None` if a plan is for any goal.
    served: Option<BTreeSet<Signature>>,
}

impl<'a> Goals<'a> {
    pub fn of(analysis: &'a Analysis) -> Goals<'a> {
        let plans = analysis.program().code.plans.iter().filter(|plan| plan.trigger == Trigger::Achieve);
        let served = plans.map(|plan| plan.head.key().and_then(|_| signature(&plan.head))).collect();
        Goals { program: analysis.program().name(), served }
    }

    /// The warning for a goal that an agent is given and has no plan for. `placed` gives its message a place.
    pub fn lack(&self, goal: &Term, placed: impl FnOnce(String) -> Diagnostic) -> Option<Diagnostic> {
        let served = self.served.as_ref()?;
        let (name, arity) = signature(goal).filter(|wanted| !served.contains(wanted))?;
        let known = served.iter().map(|(name, arity)| format!("{name}/{arity}"));
        let mistake = placed(format!("{} has no plan for the goal `{name}/{arity}`", self.program))
            .hint(format!("write a plan that begins with `+!{name}`, or a behavior of that name"))
            .suggest(&format!("{name}/{arity}"), known);
        Some(mistake.named(Lint::NoPlan))
    }
}

/// A [`Cast`] has no places, so an error is shown at the first of these texts that the world's file holds.
fn located(world: &Sources, texts: &[String], message: String) -> Diagnostic {
    let found = texts.iter().find_map(|text| Some((world.text(0).find(text)?, text.len())));
    match found {
        Some((start, length)) => {
            Diagnostic::error(Span { file: 0, start: start as u32, end: (start + length) as u32 }, message)
        }
        None => Diagnostic::unplaced(format!("{}: {message}", world.name(0))),
    }
}
