//! Which objects can ever stand where, and which facts a task can ever change.

use fixedbitset::FixedBitSet;

use super::model::{Arg, Atom, EQUAL, Literal, Model, Objects};

pub struct Ranges {
    /// For each argument of each predicate. A type has one.
    pub predicates: Vec<Vec<Objects>>,
    /// For each argument of each task.
    pub tasks: Vec<Vec<Objects>>,
    /// For each predicate, the actions' effects on it.
    changes: Vec<Vec<Change>>,
    /// For each task, itself and all that it can be decomposed into.
    below: Vec<FixedBitSet>,
}

struct Change {
    action: usize,
    holds: bool,
    args: Vec<Objects>,
}

impl Ranges {
    pub fn of(model: &Model) -> Ranges {
        let none = |arity| vec![Objects::with_capacity(model.objects.len()); arity];
        let mut ranges = Ranges {
            predicates: model.predicates.iter().map(|predicate| none(predicate.arity)).collect(),
            tasks: model.tasks.iter().map(|task| none(task.types.len())).collect(),
            changes: model.predicates.iter().map(|_| Vec::new()).collect(),
            below: below(model),
        };
        ranges.predicates[EQUAL].iter_mut().for_each(|any| any.insert_range(..));
        for (predicate, range) in model.predicates.iter().zip(&mut ranges.predicates) {
            predicate.facts.iter().for_each(|fact| range.iter_mut().zip(fact).for_each(|(all, it)| all.insert(*it)));
        }
        for (number, task) in model.tasks.iter().enumerate() {
            for Literal { holds, atom } in task.action.iter().flat_map(|action| &action.effects) {
                let args = ranges.values(atom, &task.types);
                if *holds {
                    widen(&mut ranges.predicates[atom.name], &args);
                }
                ranges.changes[atom.name].push(Change { action: number, holds: *holds, args });
            }
        }
        for method in &model.methods {
            for subtask in &method.subtasks {
                let args = ranges.values(subtask, &method.types);
                widen(&mut ranges.tasks[subtask.name], &args);
            }
        }
        ranges
    }

    pub fn of_type(&self, kind: usize) -> &Objects {
        &self.predicates[kind][0]
    }

    /// What an atom's arguments can be, if its variables have these types.
    fn values(&self, atom: &Atom, types: &[usize]) -> Vec<Objects> {
        let value = |arg: &Arg| match *arg {
            Arg::Variable(number) => self.of_type(types[number]).clone(),
            Arg::Object(object) => Objects::from_iter([object]),
        };
        atom.args.iter().map(value).collect()
    }

    /// Whether a literal that is false before a task may be true after it.
    pub fn may_achieve(&self, task: usize, literal: &Literal, types: &[usize]) -> bool {
        let meets = |(arg, changed): (&Arg, &Objects)| match *arg {
            Arg::Variable(number) => !self.of_type(types[number]).is_disjoint(changed),
            Arg::Object(object) => changed.contains(object),
        };
        self.changes[literal.atom.name].iter().any(|Change { action, holds, args }| {
            *holds == literal.holds && self.below[task][*action] && literal.atom.args.iter().zip(args).all(meets)
        })
    }
}

fn widen(ranges: &mut [Objects], by: &[Objects]) {
    ranges.iter_mut().zip(by).for_each(|(range, more)| range.union_with(more));
}

fn below(model: &Model) -> Vec<FixedBitSet> {
    let mut children = vec![Vec::new(); model.tasks.len()];
    model.methods.iter().for_each(|method| children[method.task.name].extend(method.subtasks.iter().map(|it| it.name)));
    let reached = |task| {
        let (mut seen, mut open) = (FixedBitSet::with_capacity(children.len()), vec![task]);
        while let Some(task) = open.pop() {
            if !seen.put(task) {
                open.extend(&children[task]);
            }
        }
        seen
    };
    (0..children.len()).map(reached).collect()
}
