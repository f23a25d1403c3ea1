//! Questions about objects. They are queries, so a program may define `is_a` and the rest by rules.

use std::collections::BTreeSet;

use mind_lang::Term;
use mind_lang::ir::{Key, Need, Way};

use crate::behaviors::Above;
use crate::beliefs::{CLAIMED, DISTANCE, IS_A, SLOTS};
use crate::fault::{Fallible, wrong};
use crate::intentions::Agent;
use crate::query::Query;
use crate::shared::bookings::Slot;

/// So many objects that suit equally are compared for the nearest.
pub const MOST_COMPARED: usize = 512;
const GREAT_MANY: usize = 64;

/// Which objects count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Perceived,
    Remembered,
}

/// Whether `name(object)` holds.
pub fn says(query: &mut Query<Agent<impl Above>>, name: &str, object: &Term) -> Fallible<bool> {
    query.trial(|query| {
        let fact = Term::structure(name, [query.import(&object.standalone())]);
        query.holds(&fact, 0)
    })
}

/// Every `X` for which `name(X)` holds, oldest belief first.
pub(super) fn all(query: &mut Query<Agent<impl Above>>, name: &str) -> Fallible<Vec<Term>> {
    let object = Term::Var(query.allocate(1));
    let mut found = query.collect(&object, &Term::structure(name, [object.clone()]), 0)?;
    found.reverse();
    Ok(found)
}

/// The objects of a class, perceived ones first; or those that advertise for a need, the highest amount first. Each
/// comes with its amount, or `[]`.
fn ranked(
    query: &mut Query<Agent<impl Above>>,
    class: &Term,
    offering: bool,
    known: Scope,
) -> Fallible<Vec<(Term, Term)>> {
    let first = query.allocate(2);
    let name = if offering { "offers" } else { "is_a" };
    let args = [Term::Var(first), class.clone(), Term::Var(first + 1)];
    let goal = Term::structure(name, args.into_iter().take(2 + usize::from(offering)));
    let facts = query.collect(&goal, &goal, 0)?;
    let mut rows: Vec<&[Term]> = facts.iter().rev().map(Term::args).collect();
    let memory = query.agent.objects().filter(|_| known == Scope::Remembered);
    rows.extend(
        memory.into_iter().flat_map(|memory| memory.recall(name, query.out.now)).filter(|row| row[1] == *class),
    );
    rows.sort_by(|a, b| b.get(2).cmp(&a.get(2)));
    let rows = rows.into_iter().filter(|row| row[0].is_ground());
    Ok(rows.map(|row| (row[0].clone(), row.get(2).cloned().unwrap_or_default())).collect())
}

pub(super) fn is_of_class(
    query: &mut Query<Agent<impl Above>>,
    object: &Term,
    class: &Term,
    offering: bool,
    known: Scope,
) -> Fallible<bool> {
    Ok(ranked(query, class, offering, known)?.iter().any(|(other, _)| other == object))
}

/// Whether an object is of any of these classes.
pub(in crate::behaviors) fn serves(
    query: &mut Query<Agent<impl Above>>,
    object: &Term,
    needs: &[(Term, bool)],
) -> Fallible<bool> {
    for (class, offering) in needs {
        if is_of_class(query, object, class, *offering, Scope::Remembered)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether an object meets the condition of a need, if that has one.
pub(super) fn suits(query: &mut Query<Agent<impl Above>>, need: &Need, base: u32, object: &Term) -> Fallible<bool> {
    let Some((variable, condition)) = &need.narrowing else { return Ok(true) };
    query.trial(|query| Ok(query.unify(variable, base, object, 0)? && query.holds(&condition.term, base)?))
}

/// Of the objects that fit a need, are not in `except` and pass `test`, the first `most` that suit best.
fn fitting<U: Above>(
    query: &mut Query<Agent<U>>,
    (need, base): (&Need, u32),
    (known, most): (Scope, usize),
    except: &[Term],
    test: impl Fn(&mut Query<Agent<U>>, &Term) -> Fallible<bool>,
) -> Fallible<Vec<Term>> {
    let (class, mut found, mut best) = (query.resolve(&need.class, base)?, Vec::new(), None);
    for (object, amount) in ranked(query, &class, need.way == Way::Offering, known)? {
        if found.len() >= most || best.as_ref().is_some_and(|best| *best != amount) {
            break;
        }
        if !except.contains(&object) && test(query, &object)? && suits(query, need, base, &object)? {
            found.push(object);
            best = Some(amount);
        }
    }
    Ok(found)
}

/// The objects in sight that would meet a `seen` need.
pub(super) fn in_sight(
    query: &mut Query<Agent<impl Above>>,
    need: &Need,
    base: u32,
    except: &[Term],
) -> Fallible<Vec<Term>> {
    fitting(query, (need, base), (Scope::Perceived, MOST_COMPARED), except, |_, _| Ok(true))
}

/// The carried object that meets a need: one in hand, or else one in the bag.
fn carried_for(
    query: &mut Query<Agent<impl Above>>,
    need: &Need,
    base: u32,
    except: &[Term],
) -> Fallible<Option<Term>> {
    let is_carried = |query: &mut Query<_>, object: &Term| says(query, "carrying", object);
    let carried = fitting(query, (need, base), (Scope::Remembered, MOST_COMPARED), except, is_carried)?;
    for object in carried.iter().filter(|_| carried.len() > 1) {
        if says(query, "in_hand", object)? {
            return Ok(Some(object.clone()));
        }
    }
    Ok(carried.into_iter().next())
}

/// For each need of a set, the object that meets it now: a different one for each.
pub fn meet(query: &mut Query<Agent<impl Above>>, set: &[Need], base: u32) -> Fallible<Vec<Option<Term>>> {
    let (mut met, mut used) = (Vec::new(), Vec::new());
    for need in set {
        let object = match need.way {
            Way::Seen => fitting(query, (need, base), (Scope::Perceived, 1), &used, |_, _| Ok(true))?.pop(),
            _ => carried_for(query, need, base, &used)?,
        };
        used.extend(object.clone());
        met.push(object);
    }
    Ok(met)
}

/// The objects that it could equally well fetch for a need.
pub(in crate::behaviors) fn candidates(
    query: &mut Query<Agent<impl Above>>,
    need: &Need,
    base: u32,
    known: Scope,
    tried: &[Term],
) -> Fallible<Vec<Term>> {
    if need.way == Way::Seen {
        return Ok(Vec::new());
    }
    fitting(query, (need, base), (known, MOST_COMPARED), tried, |query, object| {
        Ok(!says(query, "carrying", object)? && !says(query, "claimed", object)? && has_room(query, object)?)
    })
}

fn has_room(query: &mut Query<Agent<impl Above>>, object: &Term) -> Fallible<bool> {
    query.out.holds_until = 0;
    let registry = &query.shared.registry;
    Ok(!registry.is_taken(object) || registry.has_room(&slot_of(query, object)?, &query.agent.name))
}

pub fn count_of_slots(count: &Term) -> Fallible<u32> {
    count
        .as_number()
        .filter(|count| *count >= 0.0)
        .map(|count| count as u32)
        .ok_or_else(|| wrong("a number of slots", count))
}

/// Whether the agent has any belief or rule for a predicate, which is then read.
fn knows_of(query: &mut Query<Agent<impl Above>>, key: Key) -> bool {
    query.read(key);
    query.beliefs.table(key).is_some()
}

pub(super) fn slot_of(query: &mut Query<Agent<impl Above>>, object: &Term) -> Fallible<Slot> {
    let counts = match knows_of(query, SLOTS) {
        true => query.trial(|query| {
            let count = Term::Var(query.allocate(1));
            query.collect(&count, &Term::structure("slots", [object.clone(), count.clone()]), 0)
        })?,
        false => Vec::new(),
    };
    Ok(Slot { thing: object.clone(), capacity: counts.first().map_or(Ok(1), count_of_slots)? })
}

/// Every object that would meet a need, whoever holds it, with what it advertises.
pub fn shared_objects(
    query: &mut Query<Agent<impl Above>>,
    need: &Need,
    base: u32,
    except: &[Term],
) -> Fallible<Vec<(Slot, Term)>> {
    let class = query.resolve(&need.class, base)?;
    let objects = ranked(query, &class, need.way == Way::Offering, Scope::Remembered)?;
    as_slots(query, (need, base), except, objects.into_iter(), usize::MAX)
}

/// Those that suit, each once, until `enough` of them have room.
fn as_slots(
    query: &mut Query<Agent<impl Above>>,
    (need, base): (&Need, u32),
    except: &[Term],
    objects: impl Iterator<Item = (Term, Term)>,
    mut enough: usize,
) -> Fallible<Vec<(Slot, Term)>> {
    query.out.holds_until = 0;
    let (mut seen, mut found) = (BTreeSet::from_iter(except.iter().cloned()), Vec::new());
    for (object, amount) in objects {
        if seen.insert(object.clone())
            && !(knows_of(query, CLAIMED) && says(query, "claimed", &object)?)
            && suits(query, need, base, &object)?
        {
            let slot = slot_of(query, &object)?;
            enough -= usize::from(query.shared.registry.has_room(&slot, &query.agent.name));
            found.push((slot, amount));
        }
        if enough == 0 {
            break;
        }
    }
    Ok(found)
}

/// As [`shared_objects`], for a claim. Where a great many suit equally, it gives those that the agent holds or believes a
/// distance of, and of the rest no more than have `enough` room. Each agent begins those at a place of its own, so
/// a claim costs the same in a town of any size.
pub fn objects_to_claim(
    query: &mut Query<Agent<impl Above>>,
    need: &Need,
    base: u32,
    enough: usize,
) -> Fallible<Vec<(Slot, Term)>> {
    let (class, beliefs, agent) = (query.resolve(&need.class, base)?, query.beliefs, query.agent);
    let facts = beliefs.table(IS_A).filter(|_| need.way != Way::Offering && !beliefs.has_rules_for(&[IS_A, DISTANCE]));
    let facts = facts.and_then(|table| Some((table, table.probe(1, class.fingerprint().0)?)));
    let Some((table, probe)) = facts.filter(|(_, probe)| probe.len() > GREAT_MANY.max(enough)) else {
        return shared_objects(query, need, base, &[]);
    };
    query.read(IS_A);
    let held = query.shared.registry.entries_of(&agent.name).iter().flat_map(|it| &it.held).map(|slot| &slot.thing);
    let near = beliefs.table(DISTANCE).into_iter().flat_map(|table| table.iter()).map(|it| &it.head().args()[0]);
    let mut first = Vec::new();
    for object in held.chain(near).filter(|object| object.is_ground()) {
        let fact = Term::structure("is_a", [object.clone(), class.clone()]);
        first.extend(query.trial(|query| query.holds(&fact, 0))?.then(|| object.clone()));
    }
    let (enough, now) = (enough + first.len(), query.out.now);
    let believed = table.tour(probe, Key::of_text(agent.name.as_str()).mix(1).0).map(|belief| belief.head().args());
    let rest = believed.chain(agent.objects().into_iter().flat_map(|memory| memory.recall("is_a", now)));
    let rest = rest.filter(|row| row[0].is_ground() && (row[1] == class || matches!(row[1], Term::Var(_))));
    let objects = first.into_iter().chain(rest.map(|row| row[0].clone()));
    as_slots(query, (need, base), &[], objects.map(|object| (object, Term::Nil)), enough)
}

/// The class of a need that is not met and cannot be, if the set has one.
pub(super) fn unavailable_in(
    query: &mut Query<Agent<impl Above>>,
    set: &[Need],
    met: &[Option<Term>],
    base: u32,
    tried: &[Term],
) -> Fallible<Option<Term>> {
    for (need, _) in set.iter().zip(met).filter(|(_, object)| object.is_none()) {
        let class = query.resolve(&need.class, base)?;
        // A failed search says nothing against an object that has turned up since.
        let in_vain = query.agent.objects().is_some_and(|memory| memory.was_searched_in_vain(&class));
        if says(query, "unavailable", &class)?
            && (!in_vain || candidates(query, need, base, Scope::Remembered, tried)?.is_empty())
        {
            return Ok(Some(class));
        }
    }
    Ok(None)
}

/// Whether it has, or knows where to get, all of one set. An error is the class that keeps the last set from being completed.
pub fn knows_where(
    query: &mut Query<Agent<impl Above>>,
    sets: &[Vec<Need>],
    base: u32,
) -> Fallible<Result<bool, Term>> {
    let mut verdict = None;
    for set in sets {
        let met = meet(query, set, base)?;
        if let Some(class) = unavailable_in(query, set, &met, base, &[])? {
            verdict = verdict.filter(Result::is_ok).or(Some(Err(class)));
            continue;
        }
        let mut is_known = true;
        for (need, _) in set.iter().zip(&met).filter(|(_, object)| object.is_none()) {
            is_known = is_known && !candidates(query, need, base, Scope::Remembered, &[])?.is_empty();
        }
        if is_known {
            return Ok(Ok(true));
        }
        verdict = Some(Ok(false));
    }
    Ok(verdict.unwrap_or(Ok(true)))
}

/// The candidates to fetch for another behavior's object list: from the first set that could be completed, or else the first.
pub(super) fn worth_preparing(
    query: &mut Query<Agent<impl Above>>,
    sets: &[Vec<Need>],
    base: u32,
    known: Scope,
    tried: &[Term],
) -> Fallible<Option<Vec<Term>>> {
    let (mut complete, mut partial) = (None, None);
    for set in sets {
        let (mut first, mut lacks) = (None, false);
        for (need, object) in set.iter().zip(meet(query, set, base)?) {
            if object.is_none() && need.way != Way::Seen {
                let is_named = query.resolve(&need.class, base)?.is_ground();
                let found = is_named
                    .then(|| candidates(query, need, base, known, tried))
                    .transpose()?
                    .filter(|found| !found.is_empty());
                lacks |= found.is_none();
                first = first.or(found);
            }
        }
        match (lacks, first) {
            (false, None) => return Ok(None),
            (false, first) => complete = complete.or(first),
            (true, first) => partial = partial.or(first),
        }
    }
    Ok(complete.or(partial))
}
