//! Internal actions that ask about beliefs, rules and namespaces, or change beliefs from inside a condition.

use mind_lang::Term;
use mind_lang::ir::Builtin;

use super::terms::without_sources;
use super::{misplaced, output, store};
use crate::beliefs::{Belief, EVERYTHING, INTENTIONS, Table};
use crate::fault::{Fallible, over_limit};
use crate::query::answers::Answers;
use crate::query::{Asker, Query};

pub(super) fn about_beliefs(query: &mut Query<impl Asker>, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
    let (place, value) = match (builtin, args) {
        (Builtin::Findall | Builtin::Setof, [template, condition, place]) => {
            let mut found = query.collect(template, condition, 0)?;
            if builtin == Builtin::Setof {
                found.sort();
                found.dedup();
            }
            return query.give_list(place, found);
        }
        (Builtin::Count, [condition, place]) => (place, Term::Number(query.count(condition, 0)?)),
        (Builtin::Eval, [place, condition]) => {
            (place, Term::word(if query.holds(condition, 0)? { "true" } else { "false" }))
        }
        (Builtin::Belief, [pattern]) => {
            query.read(pattern.key().unwrap_or(EVERYTHING));
            let is_fact = |belief: &Belief| belief.body().is_none_or(|body| body.is("true", 0));
            let mut found = Vec::new();
            query.stored(pattern, |_, belief| {
                let is_bare = pattern.is_literal() && pattern.annotations().is_nil();
                found.extend(is_fact(belief).then(|| if is_bare { belief.head().clone() } else { belief.literal() }));
                Ok(false)
            })?;
            return Ok(Answers::each(pattern, found));
        }
        (Builtin::RelevantRules, [head, place]) => {
            let rules = rules(query, head)?;
            return query.give_list(place, rules);
        }
        (Builtin::Namespace, [place]) => {
            let namespaces = namespaces(query)?;
            return Ok(Answers::each(place, namespaces));
        }
        (Builtin::NamespaceGetProp, [namespace, key, rest @ ..]) => {
            return property(query, namespace, key, rest);
        }
        _ => return have_effect(query, builtin, args).map(|()| Answers::One),
    };
    query.give(place, value)
}

fn have_effect(query: &mut Query<impl Asker>, builtin: Builtin, args: &[Term]) -> Fallible {
    match (builtin, args) {
        (Builtin::Perceive, _) => Ok(()),
        (Builtin::ListRules, _) => query.trial(|query| {
            let any = Term::Var(query.allocate(1));
            rules(query, &any)?.iter().try_for_each(|rule| output::print(query, rule.to_code()))
        }),
        (Builtin::NamespaceSetProp, [namespace, key, value]) => {
            store::set_property(query, namespace.standalone(), key.standalone(), value.standalone())
        }
        (Builtin::Abolish | Builtin::Asserta | Builtin::Assertz, [belief]) => {
            if query.out.put_off.len() >= query.shared.settings.limits.beliefs {
                return Err(over_limit(query.shared.settings.limits.beliefs, "changes to beliefs in one query"));
            }
            query.out.put_off.push((builtin, belief.standalone()));
            Ok(())
        }
        _ => Err(misplaced(builtin)),
    }
}

fn rules(query: &mut Query<impl Asker>, head: &Term) -> Fallible<Vec<Term>> {
    query.read(head.key().unwrap_or(EVERYTHING));
    let mut rules = Vec::new();
    query.stored(head, |_, belief| {
        rules.extend(belief.body().map(|_| without_sources(&belief.clause)));
        Ok(false)
    })?;
    Ok(rules)
}

fn namespaces(query: &mut Query<impl Asker>) -> Fallible<Vec<Term>> {
    query.read(EVERYTHING);
    let tables = query.beliefs.tables();
    query.spend(tables.len())?;
    let of = |table: &Table| Some(Term::atom(table.iter().next()?.head().name()?.parts().0?));
    let mut names: Vec<Term> = tables.into_iter().filter_map(of).chain([Term::word("default")]).collect();
    names.sort();
    names.dedup();
    Ok(names)
}

/// `rest` is the value and the default, as far as they are given.
fn property(query: &mut Query<impl Asker>, namespace: &Term, key: &Term, rest: &[Term]) -> Fallible<Answers> {
    query.read(INTENTIONS);
    let all = query.out.store.iter().flat_map(|store| &store.properties);
    let own = all.filter(|[space, name, _]| space == namespace && (!key.is_ground() || name == key));
    let width = 1 + rest.len().min(1);
    let rows: Vec<Term> = own.map(|row| Term::list(row[1..=width].to_vec())).collect();
    query.spend(query.out.store.as_ref().map_or(0, |store| store.properties.len()))?;
    match rest {
        [value, default] if rows.is_empty() && key.is_ground() => query.answer(value, default),
        _ if rows.is_empty() => Ok(Answers::from(key.is_ground())),
        _ => Ok(Answers::each(&Term::list([key].into_iter().chain(rest.first()).cloned()), rows)),
    }
}
