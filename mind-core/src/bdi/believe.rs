//! Changes to beliefs, and the events that they raise.

use mind_lang::Term;
use mind_lang::ir::{Change, Key, Name, Op, Trigger};
use smallvec::SmallVec;

use super::{Origin, StackId, State};
use crate::beliefs::{Belief, PERCEPT, SELF, Table, head, is_bare_fact, is_source, with_source};
use crate::fault::{Fallible, over_limit, wrong};
use crate::mind::Mind;

#[inline]
fn event_for(belief: &Belief, is_heeded: bool, perceived: &Term) -> Option<Term> {
    (is_heeded && belief.body().is_none()).then(|| match belief {
        _ if belief.is_only_from(&SELF) => belief.clause.clone(),
        _ if belief.is_only_from(&PERCEPT) => belief.clause.annotated(perceived.clone()),
        _ => belief.literal(),
    })
}

impl Mind<'_> {
    /// Adds or removes a ground literal from a source outside any plan. Its event starts a new intention.
    pub fn perceive(&mut self, literal: &Term, holds: bool, source: &Term) {
        if self.out.watched && *source == PERCEPT {
            self.note_percept(literal, holds);
        }
        let changed =
            if holds { self.add_belief(literal, source, false) } else { Ok(self.remove_exactly(literal, source)) };
        match changed {
            Ok(Some(event)) => {
                self.raise_or_report(if holds { Trigger::Added } else { Trigger::Removed }, event, Origin::Nobody)
            }
            Ok(None) => {}
            Err(fault) => self.report(format!("{} was not believed: {}", literal.brief(), fault.message)),
        }
    }

    /// Gives the literal for the event, if the belief is new and anything heeds it.
    pub fn add_belief(&mut self, term: &Term, source: &Term, last: bool) -> Fallible<Option<Term>> {
        let belief = Belief::new(term, source);
        let key = belief.head().key().ok_or_else(|| wrong("a belief", term))?;
        let held =
            |mind: &Self| mind.agent.beliefs.table(key).is_some_and(|table| table.find(&belief.clause).is_some());
        if self.agent.beliefs.len() >= self.limits().beliefs && !held(self) {
            return Err(over_limit(self.limits().beliefs, "beliefs for one agent"));
        }
        if let Err(fault) = self.afford_belief(belief.weight())
            && !(held(self) && belief.is_only_from(source))
        {
            return Err(fault);
        }
        let is_heeded = self.heeds(Trigger::Added, key);
        let news = |new: &Belief| {
            (self.loaded.has_needs.then(|| new.clause.clone()), event_for(new, is_heeded, &self.out.perceived.0))
        };
        let Some((clause, event)) = self.agent.beliefs.add(key, belief, last, news) else { return Ok(None) };
        self.changed(key, clause.as_ref().unwrap_or(term), true);
        Ok(event)
    }

    #[inline]
    fn changed(&mut self, key: Key, clause: &Term, holds: bool) {
        self.touch_belief(key);
        if self.loaded.has_needs {
            self.remember(key, clause, holds);
        }
    }

    /// Takes a source, and the term's own annotations, off the belief that equals it.
    fn remove_exactly(&mut self, term: &Term, source: &Term) -> Option<Term> {
        let key = head(term).key().filter(|key| self.agent.beliefs.withdraw(*key, term, source))?;
        let is_heeded = self.heeds(Trigger::Removed, key);
        let gone = (is_heeded || self.loaded.has_needs).then(|| Belief::new(term, source));
        self.changed(key, gone.as_ref().map_or(term, |gone| &gone.clause), false);
        event_for(&gone?, is_heeded, &self.out.perceived.0)
    }

    /// Removes the first fact that matches a resolved pattern, and binds the pattern to it.
    pub fn remove_matching(&mut self, id: Option<StackId>, pattern: &Term, source: &Term) -> Fallible<Option<Term>> {
        if pattern.is_ground() || pattern.op() == Some(Op::Rule) {
            return Ok(self.remove_exactly(pattern, source));
        }
        let plain = pattern.is_literal() && pattern.annotations().is_nil();
        let mut found = None;
        let search = |query: &mut crate::query::Query| {
            let pattern = if id.is_some() { pattern.clone() } else { query.import(pattern) };
            let pattern = if plain { pattern } else { with_source(&pattern, source) };
            query.commit(|query| {
                query.stored(&pattern, |query, belief| {
                    let from_source = |note: &Term| is_source(note) && note.args()[0] == *source;
                    if belief.body().is_some()
                        || plain && !belief.is_only_from(source) && !belief.annotations().items().any(from_source)
                    {
                        return Ok(false);
                    }
                    let annotations = Term::list(query.resolve(&pattern, 0)?.annotations().items().cloned());
                    found = Some(belief.clause.annotated(annotations));
                    Ok(true)
                })
            })
        };
        match id {
            Some(id) => self.query(id, search)?,
            None => self.ask(search)?,
        };
        Ok(found.and_then(|found| self.remove_exactly(&found, source)))
    }

    /// `.abolish`
    pub fn abolish(&mut self, pattern: &Term) -> Fallible {
        let mut found: Vec<Belief> = Vec::new();
        self.ask(|query| {
            let pattern = query.import(&pattern.standalone());
            query.stored(&pattern, |_, belief| {
                found.extend(belief.body().is_none().then(|| belief.clone()));
                Ok(false)
            })
        })?;
        for belief in found {
            let Some(key) = belief.head().key() else { continue };
            let Some(position) = self.agent.beliefs.table(key).and_then(|table| table.find(&belief.clause)) else {
                continue;
            };
            self.agent.beliefs.remove(key, position, None);
            self.changed(key, &belief.clause, false);
            if let Some(event) = event_for(&belief, self.heeds(Trigger::Removed, key), &self.out.perceived.0) {
                self.raise(Trigger::Removed, event, Origin::Nobody)?;
            }
        }
        Ok(())
    }

    /// Removes the fact that `-+belief` replaces.
    fn remove_predecessor(&mut self, name: &Name, belief: &Term) -> Fallible<Option<Term>> {
        let arity = belief.args().len();
        if let Some(Table::One(held)) = self.agent.beliefs.table(name.key(arity))
            && is_bare_fact(&held.clause)
            && held.is_only_from(&SELF)
            && belief.annotations().is_nil()
        {
            self.out.steps += u64::from(arity > 0);
            return Ok(self.remove_exactly(&held.clause.clone(), &SELF));
        }
        let mut anything: SmallVec<[Term; 4]> = (0..arity as u32).map(|at| Term::Var(u32::MAX - at)).collect();
        let pattern = Term::literal(name.clone(), &mut anything, belief.annotations().clone()).standalone();
        self.remove_matching(None, &pattern, &SELF)
    }

    fn wait_a_turn(&mut self, id: StackId) {
        if self.takes_single_steps() {
            self.agent.stacks[id].state = State::Posting(Trigger::Added, Term::Nil);
        }
    }

    /// A step such as `+b`. As in Jason, its event's plan runs as part of this intention, except with `++` and `--`.
    pub(super) fn change_belief(&mut self, id: StackId, change: Change, belief: &Term, base: u32) -> Fallible {
        let belief = self.try_query(super::Work::Turn(id), |query| query.resolve(belief, base))?;
        if change == Change::Replace
            && let Some(name) = belief.name().filter(|_| belief.is_literal())
            && let Some(event) = self.remove_predecessor(name, &belief)?
        {
            self.raise(Trigger::Removed, event, Origin::Nobody)?;
        }
        let count = self.agent.beliefs.len();
        let (trigger, event) = match change {
            Change::Remove | Change::RemoveApart => (Trigger::Removed, self.remove_matching(Some(id), &belief, &SELF)?),
            _ => (Trigger::Added, self.add_belief(&belief, &SELF, change == Change::AddLast)?),
        };
        let apart = matches!(change, Change::AddApart | Change::RemoveApart);
        let Some(event) = event else {
            // In Jason even an event that no plan is for waits its turn, and the intention with it.
            if !apart && !self.agent.events.is_empty() && self.agent.beliefs.len() != count {
                self.wait_a_turn(id);
            }
            return Ok(());
        };
        if apart {
            return self.raise(trigger, event, Origin::Nobody);
        }
        self.announce(trigger, &event);
        let event = self.query(id, |query| query.import(&event));
        self.agent.stacks[id].state = State::Posting(trigger, event);
        Ok(())
    }
}
