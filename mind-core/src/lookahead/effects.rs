//! What actions, behaviors and a plan's own steps are imagined to do to beliefs.

use mind_lang::Term;
use mind_lang::ir::{Change, Key, Op};

use super::choosing::{self, Purpose};
use super::search::{Search, Sort, Untried};
use super::way::Kind;
use super::{Above, attempt};
use crate::behaviors::objects::inventory;
use crate::beliefs::{Belief, PERCEPT, Position, SELF, head};
use crate::fault::{Fallible, wrong};
use crate::intentions::Mind;
use crate::query::Flow;

/// Imagines an action, or the behavior for a goal, by the first of its effects from this place on that applies.
pub(super) fn try_effects(
    search: &mut Search,
    mind: &mut Mind<impl Above>,
    (action, open): (Term, Term),
    from: u32,
    last: u64,
) -> Flow {
    let code = mind.code();
    let numbers = action.key().and_then(|key| code.effects_of.get(&key)).map_or(&[][..], Vec::as_slice);
    let (before, points) = (search.bindings(), search.points.len() as u32);
    for (at, number) in (0..).zip(numbers).skip(from as usize) {
        let (plan, base) = (&code.effects[*number as usize].plan, search.vars.len() as u32);
        if (at as usize) + 1 < numbers.len() {
            search.offer(Untried::Effects(action.clone(), open.clone(), at + 1));
        }
        let fits = search.ask(mind, |query| {
            query.allocate(plan.variables.len());
            query.unify_trigger(&plan.head, base, &action)
        })?;
        if fits {
            let purpose = Purpose::Effect { action, open, number: *number, base, points };
            return choosing::ask(
                search,
                mind,
                plan.context.as_ref().map(|context| &context.term),
                base,
                purpose,
                last,
            );
        }
        search.points.truncate(points as usize);
        search.unbind(before);
    }
    if from > 0 { Ok(false) } else { act(search, mind, &action, open.standalone(), None) }
}

/// An action or a behavior can be done, perhaps with the effect of a number, whose slots begin at a base.
pub(super) fn act(
    search: &mut Search,
    mind: &mut Mind<impl Above>,
    action: &Term,
    values: Term,
    effect: Option<(u32, u32)>,
) -> Flow {
    let Some((plan, base)) = search.frame().map(|frame| (frame.plan(mind), frame.base)) else { return Ok(false) };
    let action = search.resolve(mind, action, 0)?.annotated(Term::Nil).standalone();
    if plan.behavior.is_none() && !action.is_settled() {
        return Ok(attempt::stop(search, mind, |_, _| {
            format!("the action `{}` has an unbound variable", action.brief())
        }));
    }
    if !search.choose(Kind::Deed { values, action, effect: effect.map(|(number, _)| number) }) {
        return Ok(false);
    }
    if let Some(until) = plan.behavior.as_ref().and_then(|behavior| behavior.until.as_ref()) {
        come_true(search, mind, &until.term, base)?;
    }
    effect.into_iter().for_each(|(number, base)| search.enter(Sort::Effect(number), base, false, true));
    Ok(true)
}

/// Adds an effect's cost, at the end of its steps. Says whether the way is still worth following.
pub(super) fn pay(search: &mut Search, mind: &mut Mind<impl Above>, number: u32, base: u32) -> Flow {
    let Some(cost) = &mind.code().effects[number as usize].cost else { return Ok(true) };
    let cost = search.resolve(mind, cost, base)?;
    search.cost += cost.as_number().filter(|cost| *cost >= 0.0).ok_or_else(|| wrong("a cost of 0 or more", &cost))?;
    Ok(search.is_promising())
}

/// A behavior is one step.
pub(super) fn behave(search: &mut Search, mind: &mut Mind<impl Above>, last: u64) -> Flow {
    let Some(frame) = search.frame() else { return Ok(false) };
    let (plan, base, goal) = (frame.plan(mind), frame.base, frame.pursuit().map(|pursuit| pursuit.goal.clone()));
    let (Some(behavior), Some(goal)) = (&plan.behavior, goal) else { return Ok(false) };
    let mut holds = |term: &Term| search.ask(mind, |query| query.holds(term, base));
    if behavior.until.as_ref().map_or(Ok(false), |until| holds(&until.term))? {
        return Ok(search.choose(super::steps::plain_deed()));
    }
    let name = || goal.standalone().brief();
    if !behavior.maintain.as_ref().map_or(Ok(true), |maintain| holds(&maintain.term))? {
        return Ok(attempt::stop(search, mind, |_, _| format!("the `while` condition of `{}` does not hold", name())));
    }
    match search.ask(mind, |query| query.trial(|query| inventory::knows_where(query, &behavior.needs, base)))? {
        Ok(is_known) if is_known || search.aim.is_hopeful => {
            let goal = search.resolve(mind, &goal, 0)?;
            try_effects(search, mind, (goal, Term::Nil), 0, last)
        }
        Ok(_) => Ok((search.has_met_unknown = true, false).1),
        Err(class) => {
            Ok(attempt::stop(search, mind, |_, _| format!("`{}` needs a `{class}`, and none is to be had", name())))
        }
    }
}

/// Makes a condition hold, as far as it says which facts must come or go.
pub(super) fn come_true(search: &mut Search, mind: &mut Mind<impl Above>, condition: &Term, base: u32) -> Fallible {
    if search.ask(mind, |query| query.holds(condition, base))? {
        return Ok(());
    }
    match (condition.op(), condition.args()) {
        (Some(Op::And), parts) => parts.iter().try_for_each(|part| come_true(search, mind, part, base)),
        (Some(Op::Or), [first, ..]) => come_true(search, mind, first, base),
        (Some(Op::Not), [fact]) if fact.is_literal() => {
            let pattern = search.resolve(mind, fact, base)?;
            abolish(search, mind, &pattern)
        }
        (Some(Op::Plain), _) => {
            let fact = search.resolve(mind, condition, base)?;
            if fact.is_ground() { add(search, &fact, &PERCEPT, false) } else { Ok(()) }
        }
        _ => Ok(()),
    }
}

/// Makes the changes that a step under way was foreseen to make, as far as they have not come about.
pub(super) fn foresee(search: &mut Search, changes: &[(bool, Term)]) {
    for (holds, clause) in changes {
        match (holds, head(clause).key()) {
            (true, _) => _ = add(search, clause, &PERCEPT, false),
            (false, Some(key)) => remove_clause(search, key, clause),
            (false, None) => {}
        }
    }
}

/// `+b`, `-b` and their kin, with a resolved belief. An effect's change ignores sources.
pub(super) fn change(
    search: &mut Search,
    mind: &mut Mind<impl Above>,
    change: Change,
    belief: &Term,
    is_effect: bool,
) -> Fallible {
    let key = head(belief).key().ok_or_else(|| wrong("a belief", belief))?;
    let names_source = !head(belief).annotations().is_nil();
    let may_go = |held: &Belief| held.body().is_none() && (is_effect || names_source || held.is_only_from(&SELF));
    search.reads.insert(key);
    let table = search.imagined.beliefs().table(key);
    let gone = match change {
        Change::Replace => {
            let all = std::iter::successors(table.and_then(|it| it.next(Position::MIN, None)), |(at, _)| {
                table?.next(at + 1, None)
            });
            all.into_iter().find(|(_, held)| may_go(held)).map(|(position, _)| position)
        }
        Change::Remove | Change::RemoveApart if belief.is_ground() => {
            let position = table.and_then(|table| table.find(&belief.annotated(Term::Nil)));
            position.filter(|position| table.and_then(|table| table.get(*position)).is_some_and(may_go))
        }
        Change::Remove | Change::RemoveApart => {
            let (pattern, mut found) = (belief.annotated(Term::Nil), None);
            search.ask(mind, |query| {
                query.stored(&pattern, |_, held| Ok(may_go(held) && found.replace(held.clause.clone()).is_none()))
            })?;
            found.and_then(|clause| search.imagined.beliefs().table(key)?.find(&clause))
        }
        _ => None,
    };
    gone.into_iter().for_each(|position| search.imagined.remove(key, position));
    search.is_unguarded = true;
    match change {
        Change::Remove | Change::RemoveApart => Ok(()),
        _ => add(search, belief, &if is_effect { PERCEPT } else { SELF }, change == Change::AddLast),
    }
}

pub(super) fn add(search: &mut Search, belief: &Term, source: &Term, last: bool) -> Fallible {
    let key = head(belief).key().ok_or_else(|| wrong("a belief", belief))?;
    search.reads.insert(key);
    search.imagined.add(key, Belief::new(belief, source), last);
    search.is_unguarded = true;
    Ok(())
}

/// Removes every fact that matches a resolved pattern.
pub(super) fn abolish(search: &mut Search, mind: &mut Mind<impl Above>, pattern: &Term) -> Fallible {
    let mut found = Vec::new();
    search.ask(mind, |query| {
        query.stored(pattern, |_, held| {
            found.extend(held.clause.key().map(|key| (key, held.clause.clone())));
            Ok(false)
        })
    })?;
    pattern.key().into_iter().for_each(|key| search.reads.insert(key));
    found.iter().for_each(|(key, clause)| remove_clause(search, *key, clause));
    Ok(())
}

fn remove_clause(search: &mut Search, key: Key, clause: &Term) {
    search.reads.insert(key);
    let position = search.imagined.beliefs().table(key).and_then(|table| table.find(clause));
    position.into_iter().for_each(|position| search.imagined.remove(key, position));
    search.is_unguarded = true;
}
