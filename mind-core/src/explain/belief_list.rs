//! An agent's beliefs, to be searched while its world goes on. The copy shares their tables.

use std::sync::Arc;

use mind_lang::{Program, Term};

use super::keywords::Keywords;
use super::text::cut;
use crate::beliefs::{Belief, Beliefs, SELF, is_source};

pub struct BeliefList {
    pub(crate) beliefs: Beliefs,
    pub(crate) program: Arc<Program>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BeliefView {
    pub belief: String,
    pub sources: Vec<String>,
    pub is_rule: bool,
}

impl BeliefList {
    /// One page of those that match, and how many do in all.
    pub fn page(&self, search: &str, offset: usize, limit: usize) -> (Vec<BeliefView>, usize) {
        let search = Keywords::new(search);
        let text = |belief: &Belief| {
            let view = self.view(belief);
            format!("{} {}", view.belief, view.sources.join(" "))
        };
        let all = self.beliefs.tables().into_iter().flat_map(|table| table.iter());
        let (mut page, mut total) = (Vec::new(), 0);
        for belief in all.filter(|belief| search.finds(|| text(belief))) {
            if total >= offset && page.len() < limit {
                page.push(self.view(belief));
            }
            total += 1;
        }
        (page, total)
    }

    fn view(&self, belief: &Belief) -> BeliefView {
        let annotations = belief.annotations();
        let (sources, others): (Vec<&Term>, Vec<&Term>) = annotations.items().partition(|note| is_source(note));
        let text = match belief.body() {
            Some(_) => self.rule_as_written(belief).unwrap_or_else(|| belief.clause.brief()),
            None => belief.clause.annotated(Term::list(others.into_iter().cloned())).brief(),
        };
        let sources = sources.iter().map(|source| source.args()[0].brief()).collect();
        BeliefView { belief: text, sources, is_rule: belief.body().is_some() }
    }

    /// With its variables' names, if it is one of the program's.
    fn rule_as_written(&self, rule: &Belief) -> Option<String> {
        let code = &self.program.code;
        let is_it =
            |written: &Term| written.op() == rule.clause.op() && Belief::new(written, &SELF).clause == rule.clause;
        let (_, span) = code.beliefs.iter().find(|(written, _)| is_it(written))?;
        code.sources.text(span.file).get(span.start as usize..span.end as usize).map(cut)
    }
}
