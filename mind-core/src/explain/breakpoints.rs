//! Breakpoints. A hit stops nothing here: it is noted with its chain, and whoever steps the world may then wait.

use std::sync::Arc;

use mind_lang::Program;
use mind_lang::ir::{Code, Name, Phase, Span, Step, nearest};

use super::explanation::{Link, Moment};
use super::{Above, chain, observer};
use crate::effect::StackId;
use crate::intentions::Mind;

const MAX_BREAKPOINTS: usize = 100;
const MAX_HITS: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakpoint {
    pub id: u64,
    /// `None` is any.
    pub agent: Option<String>,
    pub site: Site,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Site {
    Line { file: String, line: usize },
    Phase { phase: Phase, behavior: Option<String> },
}

#[derive(Clone)]
pub struct Hit {
    pub breakpoint: u64,
    pub agent: String,
    pub moment: Moment,
    pub chain: Vec<Link>,
}

#[derive(Default)]
pub(crate) struct Breakpoints {
    pub set: Vec<Breakpoint>,
    last_id: u64,
    pub hits: Vec<Hit>,
}

impl Breakpoint {
    fn concerns(&self, name: &Name) -> bool {
        self.agent.as_ref().is_none_or(|agent| name.is(agent))
    }
}

impl Breakpoints {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.set.is_empty()
    }

    pub fn concern(&self, name: &Name) -> bool {
        self.set.iter().any(|breakpoint| breakpoint.concerns(name))
    }

    /// Sets one where these programs have code for it, or says why not.
    pub fn add(&mut self, agent: Option<String>, site: Site, programs: &[Arc<Program>]) -> Result<Breakpoint, String> {
        let codes: Vec<&Code> = programs.iter().map(|program| &program.code).collect();
        let site = match site {
            Site::Line { file, line } => line_with_code(&file, line, &codes)?,
            Site::Phase { behavior: Some(ref name), .. } => check_behavior(name, &codes).map(|()| site)?,
            site => site,
        };
        if let Some(same) = self.set.iter().find(|other| other.agent == agent && other.site == site) {
            return Ok(same.clone());
        }
        if self.set.len() >= MAX_BREAKPOINTS {
            return Err(format!("this passes the limit of {MAX_BREAKPOINTS} breakpoints in a world"));
        }
        self.last_id += 1;
        let breakpoint = Breakpoint { id: self.last_id, agent, site };
        self.set.push(breakpoint.clone());
        Ok(breakpoint)
    }
}

/// Whether a breakpoint can stand before a step. The others are the compiler's own.
fn is_written(step: &Step) -> bool {
    !matches!(step, Step::End | Step::Jump(_) | Step::Behave | Step::Loop(_))
}

/// Where a program's plans, rules and steps begin.
fn stops(code: &Code) -> impl Iterator<Item = Span> {
    code.plans.iter().flat_map(|plan| {
        let rules = plan.behavior.iter().flat_map(|behavior| &behavior.rules).map(|rule| rule.condition.span);
        let steps = plan.steps.iter().filter(|(step, _)| is_written(step)).map(|(_, span)| *span);
        [plan.span].into_iter().chain(rules).chain(steps)
    })
}

fn line_with_code(wanted: &str, line: usize, codes: &[&Code]) -> Result<Site, String> {
    let mut files: Vec<&str> =
        codes.iter().flat_map(|code| (0..code.sources.count()).map(|file| code.sources.name(file))).collect();
    files.sort_unstable();
    files.dedup();
    let ends_so = |file: &&str| file.strip_suffix(wanted).is_some_and(|folder| folder.ends_with(['/', '\\']));
    let matching: Vec<&str> = files.iter().copied().filter(ends_so).collect();
    let file = match matching[..] {
        _ if files.contains(&wanted) => wanted,
        [file] => file,
        [] => return Err(format!("there is no file `{wanted}`; there are: {}", files.join(", "))),
        _ => return Err(format!("`{wanted}` may be any of: {}", matching.join(", "))),
    };
    let lines = codes.iter().flat_map(|code| {
        stops(code).filter(|span| code.sources.name(span.file) == file).map(|span| code.sources.line(span))
    });
    let found = lines.filter(|own| *own >= line).min();
    let found = found.ok_or_else(|| format!("{file} has no plan, rule or step on line {line} or below it"))?;
    Ok(Site::Line { file: file.to_owned(), line: found })
}

fn check_behavior(wanted: &str, codes: &[&Code]) -> Result<(), String> {
    let behaviors = codes.iter().flat_map(|code| &code.plans).filter(|plan| plan.behavior.is_some());
    let names: Vec<&str> = behaviors.filter_map(|plan| Some(plan.head.name()?.as_str())).collect();
    if names.contains(&wanted) {
        return Ok(());
    }
    let hint = nearest(wanted, names).map_or_else(String::new, |near| format!("; did you mean `{near}`?"));
    Err(format!("there is no behavior `{wanted}`{hint}"))
}

/// Before a stack's next step.
#[cold]
pub fn break_at_step(mind: &mut Mind<impl Above>, id: StackId) {
    let Some(frame) = mind.agent.stacks[id].frames.last() else { return };
    let plan = frame.plan.open(mind.shared);
    let (step, span) = &plan.steps[frame.next as usize];
    if is_written(step) {
        break_at_line(mind, id, plan.code(), *span);
    }
}

/// A stack's top plan or rule has been taken. If its first step is on the same line, that one is the hit.
pub fn break_at_heading(mind: &mut Mind<impl Above>, id: StackId, heading: Span) {
    let Some(frame) = mind.agent.stacks[id].frames.last().filter(|_| mind.out.breaks) else { return };
    let plan = frame.plan.open(mind.shared);
    let ((step, first), sources) = (&plan.steps[frame.next as usize], &plan.code().sources);
    if !is_written(step) || sources.line(*first) != sources.line(heading) {
        break_at_line(mind, id, plan.code(), heading);
    }
}

fn break_at_line(mind: &mut Mind<impl Above>, id: StackId, code: &Code, span: Span) {
    let (own_file, own_line) = (code.sources.name(span.file), code.sources.line(span));
    break_if(mind, id, |site| matches!(site, Site::Line { file, line } if *line == own_line && file == own_file));
}

pub fn break_at_phase(mind: &mut Mind<impl Above>, id: StackId, entered: Phase, name: &str) {
    break_if(mind, id, |site| match site {
        Site::Phase { phase, behavior } => *phase == entered && behavior.as_ref().is_none_or(|own| own == name),
        Site::Line { .. } => false,
    });
}

fn break_if(mind: &mut Mind<impl Above>, id: StackId, is_here: impl Fn(&Site) -> bool) {
    let breakpoints = &mind.observer.breakpoints;
    let met = breakpoints.set.iter().filter(|own| own.concerns(&mind.agent.name) && is_here(&own.site));
    let hits = met.take(MAX_HITS - breakpoints.hits.len()).map(|breakpoint| Hit {
        breakpoint: breakpoint.id,
        agent: mind.agent.name.as_str().to_owned(),
        moment: observer::moment(mind),
        chain: chain::chain(mind, id),
    });
    let hits: Vec<Hit> = hits.collect();
    mind.observer.breakpoints.hits.extend(hits);
}
