//! Changes to beliefs, and the events that they raise.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Change, Key, Name, Op, Trigger};
use smallvec::SmallVec;

use super::above::{Above, Signal};
use super::events::Origin;
use super::mind::Mind;
use super::note::Note;
use super::stack::State;
use super::{events, fading, failure};
use crate::beliefs::{Belief, INNER, PERCEPT, SELF, Table, head, is_bare_fact, is_source, with_source};
use crate::effect::StackId;
use crate::fault::{Fallible, over_limit, wrong};
use crate::query::Query;

#[inline]
fn event_for(belief: &Belief, is_heeded: bool, perceived: &Term) -> Option<Term> {
    (is_heeded && belief.body().is_none()).then(|| match belief {
        _ if belief.is_only_from(&SELF) => belief.clause.clone(),
        _ if belief.is_only_from(&PERCEPT) => belief.clause.annotated(perceived.clone()),
        _ => belief.literal(),
    })
}

/// Adds or removes a ground literal from a source outside any plan. Its event starts a new intention.
pub fn perceive(mind: &mut Mind<impl Above>, literal: &Term, holds: bool, source: &Term) {
    if mind.out.is_heard && *source == PERCEPT {
        mind.note(Note::Percept(literal, holds));
    }
    if holds || mind.code().fading.is_empty() || *source != PERCEPT || !fading::lingers(mind, literal) {
        settle(mind, literal, holds, source);
    }
}

/// As [`perceive`], with no lingering.
#[inline]
pub(super) fn settle(mind: &mut Mind<impl Above>, literal: &Term, holds: bool, source: &Term) {
    let changed =
        if holds { add_belief(mind, literal, source, false) } else { Ok(remove_exactly(mind, literal, source)) };
    match changed {
        Ok(Some(event)) => {
            events::raise_or_report(mind, if holds { Trigger::Added } else { Trigger::Removed }, event, Origin::Nobody)
        }
        Ok(None) => {}
        Err(fault) => mind.report(format!("{} was not believed: {}", literal.brief(), fault.message)),
    }
}

/// Gives the literal for the event, if the belief is new and anything heeds it.
pub fn add_belief(mind: &mut Mind<impl Above>, term: &Term, source: &Term, last: bool) -> Fallible<Option<Term>> {
    let belief = Belief::new(term, source);
    let key = belief.head().key().ok_or_else(|| wrong("a belief", term))?;
    let held = |mind: &Mind<_>| mind.agent.beliefs.table(key).is_some_and(|table| table.find(&belief.clause).is_some());
    if mind.agent.beliefs.len() >= mind.limits().beliefs && !held(mind) {
        return Err(over_limit(mind.limits().beliefs, "beliefs for one agent"));
    }
    if let Err(fault) = mind.afford_belief(belief.weight())
        && !(held(mind) && belief.is_only_from(source))
    {
        return Err(fault);
    }
    if !mind.code().fading.is_empty() {
        fading::renew(mind, term, source, last);
    }
    let is_heeded = events::heeds(mind, Trigger::Added, key);
    let news = |new: &Belief| {
        (mind.loaded.recalls_objects.then(|| new.clause.clone()), event_for(new, is_heeded, &mind.out.perceived.0))
    };
    let Some((clause, event)) = mind.agent.beliefs.add(key, belief, last, news) else { return Ok(None) };
    changed(mind, key, clause.as_ref().unwrap_or(term), true);
    Ok(event)
}

#[inline]
fn changed(mind: &mut Mind<impl Above>, key: Key, clause: &Term, holds: bool) {
    mind.touch_belief(key, clause);
    if mind.agent.interest.may_meet(key) {
        mind.signal(Signal::Changed(key, clause, holds));
    }
    if mind.loaded.recalls_objects {
        mind.signal(Signal::Believed(key, clause, holds));
    }
}

/// Takes a source, and the term's own annotations, off the belief that equals it.
fn remove_exactly(mind: &mut Mind<impl Above>, term: &Term, source: &Term) -> Option<Term> {
    let key = head(term).key().filter(|key| mind.agent.beliefs.withdraw(*key, term, source))?;
    let is_heeded = events::heeds(mind, Trigger::Removed, key);
    let gone = (is_heeded || mind.loaded.recalls_objects).then(|| Belief::new(term, source));
    changed(mind, key, gone.as_ref().map_or(term, |gone| &gone.clause), false);
    event_for(&gone?, is_heeded, &mind.out.perceived.0)
}

/// Removes the first fact that matches a resolved pattern, and binds the pattern to it.
pub fn remove_matching(
    mind: &mut Mind<impl Above>,
    id: Option<StackId>,
    pattern: &Term,
    source: &Term,
) -> Fallible<Option<Term>> {
    if pattern.is_ground() || pattern.op() == Some(Op::Rule) {
        return Ok(remove_exactly(mind, pattern, source));
    }
    let plain = pattern.is_literal() && pattern.annotations().is_nil();
    if let Some((id, key)) = id.zip(pattern.key()).filter(|_| plain)
        && let Some(Table::One(held)) = mind.agent.beliefs.table(key)
        && (is_bare_fact(&held.clause) && held.is_only_from(source) && !INNER.contains(&key))
        && let Some(fits) = mind.decider(id, None).condition(pattern, 0, true)
    {
        return Ok(fits.then(|| remove_only(mind, key, source)).flatten().flatten());
    }
    let mut found = None;
    let search = |query: &mut Query<_>| {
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
        Some(id) => mind.query(id, search)?,
        None => mind.ask(search)?,
    };
    Ok(found.and_then(|found| remove_exactly(mind, &found, source)))
}

/// `.abolish`
pub fn abolish(mind: &mut Mind<impl Above>, pattern: &Term) -> Fallible {
    let mut found: Vec<Belief> = Vec::new();
    mind.ask(|query| {
        let pattern = query.import(&pattern.standalone());
        query.stored(&pattern, |_, belief| {
            found.extend(belief.body().is_none().then(|| belief.clone()));
            Ok(false)
        })
    })?;
    for belief in found {
        let Some(key) = belief.head().key() else { continue };
        let Some(position) = mind.agent.beliefs.table(key).and_then(|table| table.find(&belief.clause)) else {
            continue;
        };
        mind.agent.beliefs.remove(key, position, None);
        changed(mind, key, &belief.clause, false);
        if let Some(event) = event_for(&belief, events::heeds(mind, Trigger::Removed, key), &mind.out.perceived.0) {
            events::raise(mind, Trigger::Removed, event, Origin::Nobody)?;
        }
    }
    Ok(())
}

/// Removes a predicate's one fact, if it is from this source alone. Gives its event, if anything heeds that.
#[inline]
fn remove_only(mind: &mut Mind<impl Above>, key: Key, source: &Term) -> Option<Option<Term>> {
    let gone = mind.agent.beliefs.take_only(key, source)?;
    let is_heeded = events::heeds(mind, Trigger::Removed, key);
    changed(mind, key, &gone, false);
    if is_heeded {
        return Some(event_for(&Belief::new(&gone, source), true, &mind.out.perceived.0));
    }
    mind.out.literals.keep(gone);
    Some(None)
}

/// Removes the fact that `-+belief` replaces.
fn remove_predecessor(mind: &mut Mind<impl Above>, name: &Name, belief: &Term) -> Fallible<Option<Term>> {
    let arity = belief.args().len();
    if let Some(key) = belief.key().filter(|_| belief.annotations().is_nil())
        && let Some(event) = remove_only(mind, key, &SELF)
    {
        mind.out.steps += u64::from(arity > 0);
        return Ok(event);
    }
    let mut anything: SmallVec<[Term; 4]> = (0..arity as u32).map(|at| Term::Var(u32::MAX - at)).collect();
    let pattern = Term::literal(name.clone(), &mut anything, belief.annotations().clone()).standalone();
    remove_matching(mind, None, &pattern, &SELF)
}

fn wait_a_turn(mind: &mut Mind<impl Above>, id: StackId) {
    if mind.takes_single_steps() {
        mind.agent.stacks[id].state = State::Posting(Trigger::Added, Term::Nil);
    }
}

/// A step such as `+b`. As in Jason, its event's plan runs as part of this intention, except with `++` and `--`.
pub fn change_belief(mind: &mut Mind<impl Above>, id: StackId, change: Change, belief: &Term, base: u32) -> Fallible {
    let belief = mind.resolve(id, belief, base)?;
    if change == Change::Replace
        && let Some(name) = belief.name().filter(|_| belief.is_literal())
        && let Some(event) = remove_predecessor(mind, name, &belief)?
    {
        events::raise(mind, Trigger::Removed, event, Origin::Nobody)?;
    }
    let count = mind.agent.beliefs.len();
    let (trigger, event) = match change {
        Change::Remove | Change::RemoveApart => (Trigger::Removed, remove_matching(mind, Some(id), &belief, &SELF)?),
        _ => (Trigger::Added, add_belief(mind, &belief, &SELF, change == Change::AddLast)?),
    };
    let apart = matches!(change, Change::AddApart | Change::RemoveApart);
    let Some(event) = event else {
        // In Jason even an event that no plan is for waits its turn, and the intention with it.
        if !apart && !mind.agent.events.is_empty() && mind.agent.beliefs.len() != count {
            wait_a_turn(mind, id);
        }
        return Ok(());
    };
    if apart {
        return events::raise(mind, trigger, event, Origin::Nobody);
    }
    events::announce(mind, trigger, &event);
    let event = mind.query(id, |query| query.import(&event));
    mind.agent.stacks[id].state = State::Posting(trigger, event);
    Ok(())
}

/// Makes the changes to beliefs that the last queries asked for, since a query cannot change what it searches.
#[inline]
pub fn catch_up_on_beliefs(mind: &mut Mind<impl Above>) -> Fallible {
    if mind.out.put_off.is_empty() {
        return Ok(());
    }
    std::mem::take(&mut mind.out.put_off).into_iter().try_for_each(|(builtin, term)| {
        let open = matches!(term, Term::Var(_)) || term.op().is_some_and(Op::is_open_literal);
        match builtin {
            Builtin::Abolish if open || term.is_literal() => abolish(mind, &term),
            Builtin::Abolish => Err(wrong("a pattern for beliefs", &term)),
            _ => add_belief(mind, &term, &SELF, builtin == Builtin::Assertz)?
                .map_or(Ok(()), |event| events::raise(mind, Trigger::Added, event, Origin::Nobody)),
        }
    })
}

/// Makes the changes to beliefs that conditions asked for. No step is to blame if that fails.
#[inline]
pub fn keep_up_with_conditions(mind: &mut Mind<impl Above>) {
    if !mind.out.put_off.is_empty() {
        make_put_off_changes(mind);
    }
}

#[cold]
fn make_put_off_changes(mind: &mut Mind<impl Above>) {
    if let Err(fault) = catch_up_on_beliefs(mind) {
        mind.report(format!("a condition's change to beliefs was not made: {}", fault.message));
    }
}

/// Works out the arithmetic in a term that belongs to no plan.
pub fn evaluate(mind: &mut Mind<impl Above>, term: &Term) -> Fallible<Term> {
    mind.ask(|query| {
        let base = query.allocate(term.variable_count() as usize);
        query.resolve(term, base)
    })
}

/// As [`evaluate`], for a term of the program, which stays as it is if that fails.
pub fn evaluated(mind: &mut Mind<impl Above>, term: &Term, span: mind_lang::ir::Span) -> Term {
    evaluate(mind, term).unwrap_or_else(|fault| {
        failure::report_at(mind, mind.code(), span, &fault);
        term.clone()
    })
}
