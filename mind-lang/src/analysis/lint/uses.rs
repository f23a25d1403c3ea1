//! Where a declaration writes each of its variables.

use rustc_hash::FxHashMap;

use super::flow::Scopes;
use super::spelling::{Likeness, Spelling};
use super::{MOST_COMPARED, is_plain};
use crate::analysis::mention::{children, variable};
use crate::syntax::{Kind, Node};

/// One place where a variable or a constant is written.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub node: &'a Node,
    /// What it stands in, lists aside.
    pub holder: &'a Node,
}

/// A variable of a declaration. Two parts of a behavior that write the same name have one each.
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub spelling: Spelling,
    /// The part that alone sees it.
    pub part: Option<usize>,
    pub is_declared: bool,
    pub uses: Vec<Use<'a>>,
}

/// The variables of one declaration.
#[derive(Default)]
pub(super) struct Uses<'a> {
    /// In the order of their first uses.
    pub variables: Vec<Variable<'a>>,
    /// The positions of each name's variables.
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// The names without arguments that stand as arguments, each with its part.
    pub constants: Vec<(Use<'a>, Option<usize>)>,
}

impl<'a> Use<'a> {
    /// Which argument of a literal or a call it is.
    pub fn position(&self) -> Option<usize> {
        self.holder.args().iter().take(MOST_COMPARED).position(|arg| std::ptr::eq(arg, self.node))
    }

    /// Whether both stand in one literal or call, where an author sees them side by side.
    pub fn is_beside(&self, other: &Use) -> bool {
        std::ptr::eq(self.holder, other.holder) && self.holder.name().ends_with(char::is_alphanumeric)
    }
}

impl<'a> Variable<'a> {
    /// Its use, if it has only one and does not say by its name that this is meant.
    pub fn only_use(&self) -> Option<Use<'a>> {
        (self.uses.len() == 1 && !self.is_declared && !self.name.starts_with('_')).then(|| self.uses[0])
    }

    pub fn is_seen_in(&self, part: Option<usize>) -> bool {
        self.part.is_none() || part.is_none() || self.part == part
    }
}

impl<'a> Uses<'a> {
    pub fn of(scopes: &Scopes<'a>) -> Uses<'a> {
        let mut uses = Uses::default();
        scopes.declared.iter().for_each(|node| uses.add(node, None));
        uses.variables.iter_mut().for_each(|variable| variable.is_declared = true);
        scopes.shared.iter().for_each(|node| uses.add(node, None));
        for (part, nodes) in scopes.parts.iter().enumerate() {
            nodes.iter().for_each(|node| uses.add(node, Some(part)));
        }
        uses
    }

    fn add(&mut self, top: &'a Node, part: Option<usize>) {
        let mut pending = vec![Use { node: top, holder: top }];
        while let Some(found @ Use { node, holder }) = pending.pop() {
            match variable(node) {
                Some("_") => {}
                Some(name) => self.variable(name, part).uses.push(found),
                None if is_plain(node) && node.args().is_empty() && !std::ptr::eq(node, holder) => {
                    self.constants.push((found, part))
                }
                None => {}
            }
            let holder = if matches!(node.kind, Kind::List(..)) { holder } else { node };
            pending.extend(children(node).rev().map(|node| Use { node, holder }));
        }
    }

    fn variable(&mut self, name: &'a str, part: Option<usize>) -> &mut Variable<'a> {
        let (namesakes, variables) = (self.by_name.entry(name).or_default(), &mut self.variables);
        if !namesakes.last().is_some_and(|last| variables[*last].is_seen_in(part)) {
            namesakes.push(variables.len());
            variables.push(Variable { name, spelling: Spelling::of(name), part, is_declared: false, uses: Vec::new() });
        }
        &mut variables[namesakes[namesakes.len() - 1]]
    }

    /// The positions of the variables with this name.
    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The other variables that could have been meant where this one is written.
    pub fn around(&self, at: usize) -> impl Iterator<Item = &Variable<'a>> {
        let own = &self.variables[at];
        let near = self.variables[at.saturating_sub(MOST_COMPARED / 2)..].iter().take(MOST_COMPARED);
        near.filter(move |other| other.name != own.name && other.is_seen_in(own.part))
    }

    /// Those of them whose names are like its own.
    pub fn alike(&self, at: usize) -> impl Iterator<Item = (Likeness, &Variable<'a>)> {
        let all = self.around(at).map(move |other| (self.variables[at].spelling.likeness(&other.spelling), other));
        all.filter(|(likeness, _)| *likeness > Likeness::Unlike)
    }
}
