//! Internal actions on sets, queues and maps.

use std::collections::BTreeSet;

use mind_lang::Term;
use mind_lang::ir::{Builtin, Name, Op};

use super::store::{Collection, size_of_term};
use super::{misplaced, store};
use crate::fault::{Fallible, wrong};
use crate::query::answers::Answers;
use crate::query::{Asker, Query};

pub(super) fn about_collections(query: &mut Query<impl Asker>, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
    let (kind, verb) = builtin.name()[1..].split_once('.').unwrap_or_default();
    let [subject, rest @ ..] = args else { return Err(misplaced(builtin)) };
    match subject {
        Term::Var(_) if verb == "create" || kind != "queue" => {
            let ordered = verb == "create" && rest.first().is_some_and(|option| option.is("priority", 0));
            let made =
                store::keep(query, (Name::short(if ordered { "priority_queue" } else { kind }), Vec::new()).into())?;
            match query.answer(subject, &made)? {
                Answers::One if verb != "create" => use_collection(query, builtin, &made, rest),
                answers => Ok(answers),
            }
        }
        _ if verb == "create" => Ok(Answers::None),
        Term::Struct(s) if s.op() == Op::Collection && s.name().as_str().ends_with(kind) => {
            use_collection(query, builtin, subject, rest)
        }
        _ => Err(wrong(&format!("a {kind} from `.{kind}.create`"), subject)),
    }
}

fn use_collection(query: &mut Query<impl Asker>, builtin: Builtin, subject: &Term, args: &[Term]) -> Fallible<Answers> {
    use Builtin::*;
    query.spend(args.first().map_or(0, size_of_term) / 16)?;
    let found = match (builtin, args) {
        (SetCopy | QueueCopy | MapCopy, _) => {
            let contents = store::collection(query, subject)?.into_owned();
            Some(store::keep(query, contents)?)
        }
        (SetToList | QueueToList, [place]) => {
            let items = contents(query, subject)?;
            return query.give_list(place, items);
        }
        (MapKey, [key]) if key.is_ground() => store::collection(query, subject)?.get(key).map(|_| key.clone()),
        (MapKey | MapValue, [place]) => {
            let entries = contents(query, subject)?;
            let side = usize::from(builtin == MapValue);
            return Ok(Answers::each(place, entries.iter().map(|entry| entry.args()[side].clone())));
        }
        (MapGet, [key, place, default @ ..]) => {
            return match (store::collection(query, subject)?.get(&key.standalone()).cloned(), default) {
                (None, [default]) => query.answer(place, default),
                (found, _) => Ok(Answers::each(place, found)),
            };
        }
        (QueueHead, _) => store::collection(query, subject)?.head().cloned(),
        (QueueRemove, _) => store::collection_mut(query, subject)?.take_head(),
        (MapRemove, [key, _]) => store::collection_mut(query, subject)?.remove(&key.standalone()),
        _ => return change_collection(query, builtin, subject, args).map(|()| Answers::One),
    };
    Ok(Answers::each(&args[args.len() - 1], found))
}

fn change_collection(query: &mut Query<impl Asker>, builtin: Builtin, subject: &Term, args: &[Term]) -> Fallible {
    use Builtin::*;
    let items: Vec<Term> = match (builtin, args) {
        (SetAddAll | SetUnion | QueueAddAll | SetDifference | SetIntersection, [items]) => contents(query, items)?,
        _ => args.iter().map(Term::standalone).collect(),
    };
    if matches!(builtin, SetAdd | SetAddAll | SetUnion | QueueAdd | QueueAddAll | MapPut) {
        store::grow_store(query, items.iter().map(size_of_term).sum())?;
    }
    match (builtin, store::collection_mut(query, subject)?) {
        (SetClear | QueueClear | MapClear, collection) => *collection = (collection.kind(), Vec::new()).into(),
        (SetRemove | SetDifference, collection) => items.iter().for_each(|item| _ = collection.remove(item)),
        (SetIntersection, Collection::Set(set)) => {
            *set = items.into_iter().filter(|item| set.contains(item)).collect::<BTreeSet<_>>();
        }
        (_, Collection::Set(set)) => set.extend(items),
        (_, Collection::Queue(queue)) => queue.extend(items),
        (_, Collection::Priority(heap)) => items.into_iter().for_each(|item| push(heap, item)),
        (_, Collection::Map(map)) => _ = map.insert(items[0].clone(), items[1].clone()),
    }
    Ok(())
}

/// The standalone items of a list or a collection.
fn contents(query: &mut Query<impl Asker>, whole: &Term) -> Fallible<Vec<Term>> {
    let items = if whole.is_list() {
        whole.items().map(Term::standalone).collect()
    } else {
        store::collection(query, whole)?.items()
    };
    query.spend(items.len())?;
    Ok(items)
}

pub(super) fn collection_member(query: &mut Query<impl Asker>, item: &Term, whole: &Term) -> Fallible<Answers> {
    let known = match &*store::collection(query, whole)? {
        Collection::Map(_) => return Err(wrong("a list, a set or a queue (for a map there is `.map.key`)", whole)),
        Collection::Set(set) if item.is_ground() => Some(set.contains(item)),
        _ => None,
    };
    match known {
        Some(holds) => Ok(Answers::from(holds)),
        None => contents(query, whole).map(|items| Answers::each(item, items)),
    }
}

impl Collection {
    fn get(&self, key: &Term) -> Option<&Term> {
        if let Collection::Map(map) = self { map.get(key) } else { None }
    }

    fn remove(&mut self, key: &Term) -> Option<Term> {
        match self {
            Collection::Set(set) => set.take(key),
            Collection::Map(map) => map.remove(key),
            _ => None,
        }
    }

    fn head(&self) -> Option<&Term> {
        match self {
            Collection::Queue(queue) => queue.front(),
            Collection::Priority(heap) => heap.first(),
            _ => None,
        }
    }

    fn take_head(&mut self) -> Option<Term> {
        match self {
            Collection::Queue(queue) => queue.pop_front(),
            Collection::Priority(heap) if !heap.is_empty() => Some(pop(heap)),
            _ => None,
        }
    }
}

/// Programs see the heap's layout when they list it, and `BinaryHeap` promises none. This one is the textbook's.
fn push(heap: &mut Vec<Term>, item: Term) {
    let mut at = heap.len();
    heap.push(item);
    while at > 0 && heap[at] < heap[(at - 1) / 2] {
        heap.swap(at, (at - 1) / 2);
        at = (at - 1) / 2;
    }
}

fn pop(heap: &mut Vec<Term>) -> Term {
    let (least, mut at) = (heap.swap_remove(0), 0);
    while let Some(child) = (2 * at + 1..heap.len().min(2 * at + 3)).min_by_key(|child| &heap[*child])
        && heap[child] < heap[at]
    {
        heap.swap(at, child);
        at = child;
    }
    least
}
