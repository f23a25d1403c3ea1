//! Two plans with one label, which what names a plan by its label cannot tell apart.

use rustc_hash::FxHashMap;

use super::{Lint, Linter, functor, is_plain};
use crate::syntax::{Item, Node};

impl Linter<'_> {
    pub(super) fn duplicate_labels(&mut self) {
        let labels = self.items.iter().filter_map(|item| match item {
            Item::Plan(plan) => plan.args().first(),
            Item::Behavior(behavior) => behavior.label.as_ref(),
            _ => None,
        });
        let is_name = |label: &&Node| is_plain(label) && label.args().is_empty() && label.name() != "unlabelled";
        let (sources, mut seen) = (self.analysis.sources(), FxHashMap::default());
        // A file that is included twice, or a goal pattern, repeats a label that is written once.
        let place = |label: &Node| (sources.name(label.span.file), label.span.start);
        for label in labels.filter(is_name) {
            let first: &Node = seen.entry(label.name()).or_insert(label);
            if place(first) != place(label) {
                self.warn(Lint::DuplicateLabel, label.span, |linter| {
                    let (name, other) = (functor(label.name()), linter.place(first.span, label.span));
                    let message = format!("the plan at {other} has the label `{name}` too");
                    (message, "give each a label of its own; flags need none, as in `@[atomic]`".into())
                });
            }
        }
    }
}
