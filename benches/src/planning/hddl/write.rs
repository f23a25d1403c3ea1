//! Writes a model as a program. A name is a letter and a number, as HDDL allows names that we do not.
//!
//! Invariant: no rule here is for one domain, and methods keep their written order.

use std::fmt::{self, Display, Formatter};

use super::joins::Joins;
use super::model::{Action, Arg, Atom, EQUAL, Literal, Method, Model, Task};
use super::needs::{self, Needs};
use super::ranges::Ranges;

struct Writer<'m> {
    model: &'m Model,
    ranges: Ranges,
    needs: Needs,
    /// For each predicate, whether a condition has it.
    is_read: Vec<bool>,
    text: String,
}

pub fn program(model: &Model) -> String {
    let ranges = Ranges::of(model);
    let (needs, is_read) = (Needs::of(model, &ranges), vec![false; model.predicates.len()]);
    let mut writer = Writer { model, ranges, needs, is_read, text: format!("!{}.\n", task_name(model.root())) };
    for (number, task) in model.tasks.iter().enumerate() {
        task.action.iter().for_each(|action| writer.effect(number, task, action));
    }
    model.methods.iter().enumerate().for_each(|(number, method)| writer.plan(number, method));
    for (name, predicate) in model.predicates.iter().enumerate().filter(|(name, _)| writer.is_read[*name]) {
        for fact in &predicate.facts {
            let fact = Atom { name, args: fact.iter().copied().map(Arg::Object).collect() };
            writer.text += &format!("{}.\n", Named('p', &fact));
        }
    }
    writer.text
}

pub fn task_name(number: usize) -> String {
    format!("t{number}")
}

/// Of an object, a task or a method, by its name in the program.
pub fn number(name: &str) -> Option<usize> {
    name.get(1..)?.parse().ok()
}

impl Writer<'_> {
    fn effect(&mut self, name: usize, task: &Task, action: &Action) {
        let head = Atom { name, args: (0..task.types.len()).map(Arg::Variable).collect() };
        let context = Joins::new(self.model, &self.ranges, &head, head.args.len()).order(needs::declared(task));
        // What is both deleted and added holds afterwards.
        let changes = [(false, '-'), (true, '+')].into_iter().flat_map(|(holds, sign)| {
            let effects = action.effects.iter().filter(move |effect| effect.holds == holds);
            effects.map(move |effect| format!("{sign}{}", Named('p', &effect.atom)))
        });
        let conditions = [context];
        self.declare(format!("effect {}", Named('t', &head)), &conditions, changes.collect());
    }

    /// A variable is bound as late as can be: in the context if that or the first subtask has it, and otherwise by a test
    /// before the first subtask that does.
    fn plan(&mut self, number: usize, method: &Method) {
        let along = self.needs.along(method, &self.ranges);
        let first_use = |variable| {
            let has = |atom: &Atom| atom.args.contains(&Arg::Variable(variable));
            let is_early = has(&method.task) || method.precondition.iter().any(|literal| has(&literal.atom));
            method.subtasks.iter().position(has).filter(|_| !is_early).unwrap_or(0)
        };
        let first_uses: Vec<usize> = (0..method.types.len()).map(first_use).collect();
        let own_types = self.model.tasks[method.task.name].types.iter().zip(&method.task.args);
        let own_types = own_types.map(|(kind, arg)| Literal::of_type(*kind, *arg));
        let types: Vec<Literal> = needs::types(&method.types).chain(own_types).collect();

        let mut joins = Joins::new(self.model, &self.ranges, &method.task, method.types.len());
        let condition = |(at, needs): (usize, &Vec<Literal>)| {
            let is_due = |it: &&Literal| it.atom.variables().map(|it| first_uses[it]).max().unwrap_or(0) == at;
            joins.order(needs.iter().chain(&types).filter(is_due).cloned().collect())
        };
        let conditions: Vec<Vec<Literal>> = along.iter().enumerate().map(condition).collect();

        let mut steps = Vec::new();
        for (at, subtask) in method.subtasks.iter().enumerate() {
            if at > 0 && !conditions[at].is_empty() {
                steps.push(format!("?({})", conjunction(&conditions[at])));
            }
            let sign = if self.model.tasks[subtask.name].action.is_some() { "" } else { "!" };
            steps.push(format!("{sign}{}", Named('t', subtask)));
        }
        let lookahead = if method.task.name == self.model.root() { "[lookahead]" } else { "" };
        self.declare(format!("@m{number}{lookahead} +!{}", Named('t', &method.task)), &conditions, steps);
    }

    /// The first condition is the context.
    fn declare(&mut self, head: String, conditions: &[Vec<Literal>], steps: Vec<String>) {
        conditions.iter().flatten().for_each(|literal| self.is_read[literal.atom.name] = true);
        self.text += &head;
        for (sign, part) in [(" : ", conjunction(&conditions[0])), (" <- ", steps.join("; "))] {
            if !part.is_empty() {
                self.text.extend([sign, &part]);
            }
        }
        self.text += ".\n";
    }
}

fn conjunction(literals: &[Literal]) -> String {
    let text = |Literal { holds, atom }: &Literal| match (atom.name, holds) {
        (EQUAL, true) => format!("{} = {}", atom.args[0], atom.args[1]),
        (EQUAL, false) => format!("{} \\== {}", atom.args[0], atom.args[1]),
        (_, true) => Named('p', atom).to_string(),
        (_, false) => format!("not {}", Named('p', atom)),
    };
    literals.iter().map(text).collect::<Vec<_>>().join(" & ")
}

/// An atom, with the letter of its name.
struct Named<'a>(char, &'a Atom);

impl Display for Named<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Named(letter, Atom { name, args }) = self;
        write!(out, "{letter}{name}")?;
        args.iter().enumerate().try_for_each(|(at, arg)| write!(out, "{}{arg}", if at == 0 { "(" } else { ", " }))?;
        out.write_str(if args.is_empty() { "" } else { ")" })
    }
}

impl Display for Arg {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Arg::Variable(number) => write!(out, "V{number}"),
            Arg::Object(number) => write!(out, "o{number}"),
        }
    }
}
