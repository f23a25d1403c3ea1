//! A literal may carry any annotation, so one that asks for a misspelt `source` would silently match nothing.

use super::{Lint, Linter, is_plain};
use crate::analysis::mention::Role;
use crate::syntax::Node;

impl Linter<'_> {
    pub(super) fn misspelt_sources(&mut self) {
        let is_slip = |note: &&Node| {
            let name = note.name();
            is_plain(note) && note.args().len() == 1 && name.len() < 8 && strsim::osa_distance(name, "source") == 1
        };
        let (mut asked, mut given) = (Vec::new(), Vec::new());
        for mention in &self.mentions {
            let notes = mention.node.annotations().iter().filter(is_slip);
            match mention.role {
                Role::Handled(_) | Role::Read => asked.extend(notes),
                Role::Believed | Role::Sent | Role::Posted | Role::Data => given.extend(notes.map(Node::name)),
                _ => {}
            }
        }
        given.sort_unstable();
        for note in asked.into_iter().filter(|note| given.binary_search(&note.name()).is_err()) {
            self.warn(Lint::UnknownAnnotation, note.span, |_| {
                let message = format!("nothing in this program gives the annotation `{}`", note.name());
                (message, "did you mean `source`?".into())
            });
        }
    }
}
