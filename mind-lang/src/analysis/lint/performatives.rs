//! A program may have performatives of its own, so only a slip of a standard one is reported.

use super::{Lint, Linter, event, is_plain};
use crate::analysis::mention::Role;
use crate::syntax::{Item, Node};

const STANDARD: [&str; 10] =
    ["tell", "untell", "achieve", "unachieve", "signal", "askOne", "askAll", "askHow", "tellHow", "untellHow"];

impl Linter<'_> {
    pub(super) fn unknown_performatives(&mut self) {
        let own: Vec<&str> = own_performatives(self.items).collect();
        for call in self.with_role(Role::Called).collect::<Vec<_>>() {
            let ((".send", [_, written, ..]) | (".broadcast", [written, ..])) = (call.name(), call.args()) else {
                continue;
            };
            let name = written.name();
            if is_plain(written)
                && !STANDARD.contains(&name)
                && let Some(meant) = meant(name)
                && !own.contains(&name)
            {
                self.warn(Lint::UnknownPerformative, written.span, |_| {
                    (format!("there is no performative `{name}`"), format!("did you mean `{meant}`?"))
                });
            }
        }
    }
}

/// The names in the plans for `kqml_received`.
pub(in crate::analysis) fn own_performatives(items: &[Item]) -> impl Iterator<Item = &str> {
    let plans = items.iter().filter_map(|item| if let Item::Plan(plan) = item { Some(plan) } else { None });
    let reads_mail =
        |plan: &&Node| plan.args().get(1).and_then(event).is_some_and(|(_, head)| head.name() == "kqml_received");
    plans.filter(reads_mail).flat_map(Node::descendants).filter(|node| is_plain(node)).map(Node::name)
}

/// With another first letter it is another word, such as `sell`.
fn meant(name: &str) -> Option<&'static str> {
    let letters = if name == "ask" { "askone".to_owned() } else { name.to_lowercase().replace('_', "") };
    let slips = |known: &&str| strsim::osa_distance(&letters, &known.to_lowercase());
    let near = |known: &&str| letters.starts_with(&known[..1]) && slips(known) <= 1;
    STANDARD.into_iter().filter(near).min_by_key(slips)
}
