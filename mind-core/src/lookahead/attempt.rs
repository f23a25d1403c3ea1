//! How far a search has got at best, and what stopped it there.

use mind_lang::Term;
use mind_lang::ir::{Op, Plan};
use serde::{Deserialize, Serialize};

use super::Above;
use super::search::Search;
use crate::intentions::Mind;
use crate::query::{conjuncts, named, shown};
use crate::words::listed;

/// So many of its last actions are named.
const MOST_NAMED: usize = 6;
/// After so many dead ends have been described, the next must lie a quarter further on.
const MOST_DESCRIBED: u32 = 64;
/// A condition that took more steps is not asked again to find the part that fails.
const MOST_STEPS: u64 = 1_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Attempt {
    /// Its actions, and its choices.
    length: Option<(u32, usize)>,
    described: u32,
    last_actions: Vec<Term>,
    obstacle: String,
}

impl Attempt {
    pub fn has_obstacle(&self) -> bool {
        self.length.is_some()
    }

    /// As a clause.
    pub fn text(&self) -> String {
        let (count, mut names) = (self.length.map_or(0, |(actions, _)| actions as usize), Vec::new());
        names.extend((count > self.last_actions.len()).then(|| format!("{} actions", count - self.last_actions.len())));
        names.extend(self.last_actions.iter().map(|action| format!("`{}`", action.brief())));
        match (names.is_empty(), &self.obstacle[..]) {
            (_, "") => "nothing is left to try".to_owned(),
            (true, obstacle) => obstacle.to_owned(),
            (false, obstacle) => format!("after {}, {obstacle}", listed(names.into_iter())),
        }
    }
}

/// Whether a dead end here would be the best so far.
#[inline]
pub(super) fn is_news(search: &Search) -> bool {
    let Attempt { length: Some(best), described, .. } = search.attempt else { return true };
    (search.actions, search.trace.len()) > best && (described < MOST_DESCRIBED || search.trace.len() > best.1 / 4 * 5)
}

/// The search has come to a dead end, so this gives `false`.
#[inline]
pub(super) fn stop<U: Above>(
    search: &mut Search,
    mind: &mut Mind<U>,
    why: impl FnOnce(&mut Search, &mut Mind<U>) -> String,
) -> bool {
    if is_news(search) {
        let actions = search.trace.iter().rev().filter_map(|(choice, _)| choice.action());
        let mut last_actions: Vec<Term> = actions.take(MOST_NAMED.min(search.actions as usize)).cloned().collect();
        last_actions.reverse();
        let (length, described) = (Some((search.actions, search.trace.len())), search.attempt.described + 1);
        search.attempt = Attempt { length, described, last_actions, obstacle: why(search, mind) };
    }
    false
}

/// What a context, which has failed in so many steps, is short of.
pub(super) fn lack(search: &mut Search, mind: &mut Mind<impl Above>, plan: &Plan, base: u32, steps: u64) -> String {
    let whole = plan.context.as_ref().map_or(&Term::Nil, |context| &context.term);
    let parts: Vec<Term> =
        if steps > MOST_STEPS { vec![whole.clone()] } else { conjuncts(whole).into_iter().cloned().collect() };
    search.ask(mind, |query| {
        let first = |count: usize| Term::operation(Op::And, parts[..count].to_vec());
        let held = (1..parts.len()).take_while(|count| matches!(query.holds(&first(*count), base), Ok(true))).count();
        query.trial(|query| {
            let _ = (held > 0).then(|| query.first(&first(held), base));
            let (written, now) =
                (named(&parts[held], &plan.variables, 0).brief(), shown(&parts[held], base, &query.vars));
            let is_comparison = parts[held].op().is_some_and(Op::is_relation) && written != now;
            if is_comparison {
                format!("needs `{}`, which would be `{}`", bare(&written), bare(&now))
            } else {
                format!("needs `{now}`")
            }
        })
    })
}

/// Without the brackets in which an operation is printed.
fn bare(text: &str) -> &str {
    text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(text)
}
