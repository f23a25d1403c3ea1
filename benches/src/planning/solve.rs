//! Our planner: one agent looks ahead over a translated problem, and its way is the plan.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use mind_core::{ActionKind, BodyFrame, Settings};
use mind_lang::Term;

use super::hddl::{self, Model};
use crate::lockstep::{self, Lockstep};

const AGENT: u64 = 1;

/// A plan for the problem in these files, or else its translation.
pub fn files(domain: &Path, problem: &Path, only_translates: bool) -> Result<String> {
    let text = |path: &Path| fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()));
    let model = hddl::read(&text(domain)?, &text(problem)?)?;
    if only_translates { Ok(hddl::program(&model)) } else { plan(&model) }
}

/// In the competition's format.
pub fn plan(model: &Model) -> Result<String> {
    let actions = model.tasks.iter().enumerate().filter(|(_, task)| task.action.is_some());
    let actions = actions.map(|(at, task)| lockstep::action(&hddl::task_name(at), task.types.len(), ActionKind::Fixed));
    let mut settings = Settings::default();
    let limits = &mut settings.limits;
    (limits.memory, limits.world_memory, limits.depth) = (8 << 30, 8 << 30, 10_000_000);
    (limits.steps, limits.query_steps) = (1_000_000, 1 << 60);
    let mut minds = Lockstep::with(settings, &hddl::program(model), actions.collect(), Vec::new())?;
    let mut frame = BodyFrame { spawns: vec![lockstep::spawn(AGENT)], ..BodyFrame::default() };
    // Its first action is never reported, so the whole way stands.
    while minds.step(std::mem::take(&mut frame))?.is_empty() {
        ensure!(minds.world().is_busy(), "the agent has stopped without a way");
    }
    decomposition(model, &minds.world().way(AGENT)).context("the way is not one of this problem")
}

/// A task's id is its place in the way.
fn decomposition(model: &Model, way: &[(u32, Term, Option<Term>)]) -> Option<String> {
    let (_finish, way) = way.split_last()?;
    let (mut children, mut parents) = (vec![String::new(); way.len()], Vec::<usize>::new());
    for (id, (depth, ..)) in way.iter().enumerate() {
        parents.truncate(*depth as usize);
        parents.last().into_iter().for_each(|parent| _ = write!(children[*parent], " {id}"));
        parents.push(id);
    }
    let number = |term: &Term| hddl::number(term.name()?.as_str());
    let (mut actions, mut methods) = (String::new(), String::new());
    for (id, (_, task, label)) in way.iter().enumerate().skip(1) {
        let text = if label.is_some() { &mut methods } else { &mut actions };
        write!(text, "{id} {}", model.tasks.get(number(task)?)?.name).ok()?;
        for arg in task.args() {
            text.extend([" ", model.objects.get(number(arg)?)?]);
        }
        if let Some(label) = label {
            text.extend([" -> ", &model.methods.get(number(label)?)?.name, &children[id]]);
        }
        text.push('\n');
    }
    Some(format!("==>\n{actions}root{}\n{methods}<==\n", children.first()?))
}
