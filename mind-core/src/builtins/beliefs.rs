//! Internal actions that ask about beliefs, rules and namespaces, or change beliefs from inside a condition.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Op, Trigger};

use super::{misplaced, without_sources};
use crate::bdi::Origin;
use crate::beliefs::{Belief, SELF, Table};
use crate::fault::{Fallible, over_limit, wrong};
use crate::mind::Mind;
use crate::query::{Answers, EVERYTHING, INTENTIONS, Query};

impl<'q> Query<'q> {
    pub(super) fn about_beliefs(&mut self, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
        let (place, value) = match (builtin, args) {
            (Builtin::Findall | Builtin::Setof, [template, condition, place]) => {
                let mut found = self.collect(template, condition, 0)?;
                if builtin == Builtin::Setof {
                    found.sort();
                    found.dedup();
                }
                return self.give_list(place, found);
            }
            (Builtin::Count, [condition, place]) => (place, Term::Number(self.count(condition, 0)?)),
            (Builtin::Eval, [place, condition]) => {
                (place, Term::word(if self.holds(condition, 0)? { "true" } else { "false" }))
            }
            (Builtin::Belief, [pattern]) => {
                self.read(pattern.key().unwrap_or(EVERYTHING));
                let is_fact = |belief: &Belief| belief.body().is_none_or(|body| body.is("true", 0));
                let mut found = Vec::new();
                self.stored(pattern, |_, belief| {
                    let is_bare = pattern.is_literal() && pattern.annotations().is_nil();
                    found.extend(
                        is_fact(belief).then(|| if is_bare { belief.head().clone() } else { belief.literal() }),
                    );
                    Ok(false)
                })?;
                return Ok(Answers::each(pattern, found));
            }
            (Builtin::RelevantRules, [head, place]) => {
                let rules = self.rules(head)?;
                return self.give_list(place, rules);
            }
            (Builtin::Namespace, [place]) => {
                let namespaces = self.namespaces()?;
                return Ok(Answers::each(place, namespaces));
            }
            (Builtin::NamespaceGetProp, [namespace, key, rest @ ..]) => {
                return self.property(namespace, key, rest);
            }
            _ => return self.have_effect(builtin, args).map(|()| Answers::One),
        };
        self.give(place, value)
    }

    fn have_effect(&mut self, builtin: Builtin, args: &[Term]) -> Fallible {
        match (builtin, args) {
            (Builtin::Perceive, _) => Ok(()),
            (Builtin::ListRules, _) => self.trial(|query| {
                let any = Term::Var(query.allocate(1));
                query.rules(&any)?.iter().try_for_each(|rule| query.print(rule.to_code()))
            }),
            (Builtin::NamespaceSetProp, [namespace, key, value]) => {
                self.set_property(namespace.standalone(), key.standalone(), value.standalone())
            }
            (Builtin::Abolish | Builtin::Asserta | Builtin::Assertz, [belief]) => {
                if self.out.put_off.len() >= self.shared.settings.limits.beliefs {
                    return Err(over_limit(self.shared.settings.limits.beliefs, "changes to beliefs in one query"));
                }
                self.out.put_off.push((builtin, belief.standalone()));
                Ok(())
            }
            _ => Err(misplaced(builtin)),
        }
    }

    fn rules(&mut self, head: &Term) -> Fallible<Vec<Term>> {
        self.read(head.key().unwrap_or(EVERYTHING));
        let mut rules = Vec::new();
        self.stored(head, |_, belief| {
            rules.extend(belief.body().map(|_| without_sources(&belief.clause)));
            Ok(false)
        })?;
        Ok(rules)
    }

    fn namespaces(&mut self) -> Fallible<Vec<Term>> {
        self.read(EVERYTHING);
        let tables = self.beliefs.tables();
        self.spend(tables.len())?;
        let of = |table: &Table| Some(Term::atom(table.iter().next()?.head().name()?.parts().0?));
        let mut names: Vec<Term> = tables.into_iter().filter_map(of).chain([Term::word("default")]).collect();
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// `rest` is the value and the default, as far as they are given.
    fn property(&mut self, namespace: &Term, key: &Term, rest: &[Term]) -> Fallible<Answers> {
        self.read(INTENTIONS);
        let all = self.out.store.iter().flat_map(|store| &store.properties);
        let own = all.filter(|[space, name, _]| space == namespace && (!key.is_ground() || name == key));
        let width = 1 + rest.len().min(1);
        let rows: Vec<Term> = own.map(|row| Term::list(row[1..=width].to_vec())).collect();
        self.spend(self.out.store.as_ref().map_or(0, |store| store.properties.len()))?;
        match rest {
            [value, default] if rows.is_empty() && key.is_ground() => self.answer(value, default),
            _ if rows.is_empty() => Ok(Answers::from(key.is_ground())),
            _ => Ok(Answers::each(&Term::list([key].into_iter().chain(rest.first()).cloned()), rows)),
        }
    }
}

impl Mind<'_> {
    /// Makes the changes to beliefs that the last queries asked for, since a query cannot change what it searches.
    #[inline]
    pub fn catch_up_on_beliefs(&mut self) -> Fallible {
        if self.out.put_off.is_empty() {
            return Ok(());
        }
        std::mem::take(&mut self.out.put_off).into_iter().try_for_each(|(builtin, term)| {
            let open = matches!(term, Term::Var(_)) || term.op().is_some_and(Op::is_open_literal);
            match builtin {
                Builtin::Abolish if open || term.is_literal() => self.abolish(&term),
                Builtin::Abolish => Err(wrong("a pattern for beliefs", &term)),
                _ => self
                    .add_belief(&term, &SELF, builtin == Builtin::Assertz)?
                    .map_or(Ok(()), |event| self.raise(Trigger::Added, event, Origin::Nobody)),
            }
        })
    }
}
