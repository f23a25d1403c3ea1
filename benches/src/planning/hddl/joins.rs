//! Orders the literals of a condition: a test as soon as its variables are bound, and else the one with the fewest matches.

use super::model::{Arg, Atom, EQUAL, Literal, Model, Objects};
use super::ranges::Ranges;

/// Follows the variables of a method or an action from one of its conditions to the next.
pub struct Joins<'m> {
    model: &'m Model,
    ranges: &'m Ranges,
    /// What each can be, once it is bound.
    values: Vec<Option<Objects>>,
}

impl<'m> Joins<'m> {
    /// Those of its task are bound.
    pub fn new(model: &'m Model, ranges: &'m Ranges, task: &Atom, variables: usize) -> Joins<'m> {
        let mut joins = Joins { model, ranges, values: vec![None; variables] };
        joins.bind(task, &ranges.tasks[task.name]);
        joins
    }

    fn is_bound(&self, variable: usize) -> bool {
        self.values[variable].is_some()
    }

    /// It leaves out the types that are certain.
    pub fn order(&mut self, mut left: Vec<Literal>) -> Vec<Literal> {
        let mut ordered = Vec::new();
        loop {
            let ranks = left.iter().map(|literal| self.rank(literal)).enumerate();
            let Some((at, _)) = ranks.min_by(|a, b| a.1.total_cmp(&b.1)) else { return ordered };
            let literal = left.remove(at);
            if !self.is_certain(&literal) {
                if literal.holds {
                    self.bind(&literal.atom, &self.ranges.predicates[literal.atom.name]);
                }
                ordered.push(literal);
            }
        }
    }

    /// The lowest goes first. For one that binds, it is how many matches the initial state suggests.
    fn rank(&self, Literal { holds, atom }: &Literal) -> f64 {
        let (predicate, unbound) =
            (&self.model.predicates[atom.name], atom.variables().filter(|it| !self.is_bound(*it)));
        match (unbound.count(), holds, atom.name) {
            (0, ..) => f64::from(predicate.is_type) - 2.0,
            (1, true, EQUAL) => 0.0,
            (_, false, _) | (_, _, EQUAL) => f64::INFINITY,
            _ => {
                let is_known = |arg: &Arg| !matches!(arg, Arg::Variable(it) if !self.is_bound(*it));
                let known = atom.args.iter().zip(&self.ranges.predicates[atom.name]).filter(|(arg, _)| is_known(arg));
                let keys: f64 = known.map(|(_, range)| range.count_ones(..).max(1) as f64).product();
                predicate.facts.len().max(1) as f64 / keys
            }
        }
    }

    fn is_certain(&self, Literal { atom, .. }: &Literal) -> bool {
        self.model.predicates[atom.name].is_type
            && match (atom.args[0], self.ranges.of_type(atom.name)) {
                (Arg::Variable(it), all) => self.values[it].as_ref().is_some_and(|values| values.is_subset(all)),
                (Arg::Object(object), all) => all.contains(object),
            }
    }

    fn bind(&mut self, atom: &Atom, ranges: &[Objects]) {
        for (arg, range) in atom.args.iter().zip(ranges) {
            if let Arg::Variable(number) = arg {
                self.values[*number].get_or_insert_with(|| range.clone()).intersect_with(range);
            }
        }
    }
}
