//! Pulls preconditions up: what a subtask needs, and nothing before it can achieve, is needed from the start.

use super::model::{Arg, Literal, Method, Model, Task};
use super::ranges::Ranges;

/// For each task, literals about its parameters without which it cannot begin.
pub struct Needs(Vec<Vec<Literal>>);

impl Needs {
    pub fn of(model: &Model, ranges: &Ranges) -> Needs {
        let mut needs = Needs(model.tasks.iter().map(declared).collect());
        let mut methods = vec![Vec::new(); model.tasks.len()];
        model.methods.iter().for_each(|method| methods[method.task.name].push(method));
        let mut has_grown = vec![true; model.tasks.len()];
        while has_grown.contains(&true) {
            let had_grown = std::mem::replace(&mut has_grown, vec![false; model.tasks.len()]);
            for (task, methods) in methods.iter().enumerate() {
                if had_grown[task] || methods.iter().flat_map(|it| &it.subtasks).any(|it| had_grown[it.name]) {
                    let (common, known) = (needs.common(methods, ranges), needs.0[task].len());
                    add(&mut needs.0[task], common);
                    has_grown[task] = needs.0[task].len() > known;
                }
            }
        }
        needs
    }

    /// What all the methods of one task need of its parameters.
    fn common(&self, methods: &[&Method], ranges: &Ranges) -> Vec<Literal> {
        let each = methods.iter().map(|method| {
            let parameter = |it| method.task.args.iter().position(|arg| *arg == Arg::Variable(it)).map(Arg::Variable);
            self.along(method, ranges)[0].iter().filter_map(|literal| literal.renamed(parameter)).collect::<Vec<_>>()
        });
        each.reduce(|common, own| common.into_iter().filter(|it| own.contains(it)).collect()).unwrap_or_default()
    }

    /// What a method needs before each subtask, and at its end. The first includes its precondition and its types.
    pub fn along(&self, method: &Method, ranges: &Ranges) -> Vec<Vec<Literal>> {
        let mut along = vec![Vec::new(); method.subtasks.len() + 1];
        along[0].clone_from(&method.precondition);
        for (at, subtask) in method.subtasks.iter().enumerate().rev() {
            let own = self.0[subtask.name].iter().filter_map(|need| need.renamed(|it| Some(subtask.args[it])));
            let later = along[at + 1].iter().filter(|need| !ranges.may_achieve(subtask.name, need, &method.types));
            let needs: Vec<Literal> = own.chain(later.cloned()).collect();
            add(&mut along[at], needs);
        }
        add(&mut along[0], types(&method.types));
        along
    }
}

/// The types of a task's parameters, and an action's precondition.
pub fn declared(task: &Task) -> Vec<Literal> {
    task.action.iter().flat_map(|action| action.precondition.iter().cloned()).chain(types(&task.types)).collect()
}

pub fn types(types: &[usize]) -> impl Iterator<Item = Literal> {
    types.iter().enumerate().map(|(at, kind)| Literal::of_type(*kind, Arg::Variable(at)))
}

fn add(literals: &mut Vec<Literal>, more: impl IntoIterator<Item = Literal>) {
    for literal in more {
        if !literals.contains(&literal) {
            literals.push(literal);
        }
    }
}
