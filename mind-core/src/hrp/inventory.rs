//! Questions about objects. They go through the solver, so a program may define `is_a` and the rest by rules.

use mind_lang::Term;
use mind_lang::ir::{Need, Way};

use crate::fault::Fallible;
use crate::query::Query;

/// Which objects count.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Known {
    Perceived,
    Remembered,
}

impl Query<'_> {
    /// Whether `name(object)` holds.
    pub(super) fn says(&mut self, name: &str, object: &Term) -> Fallible<bool> {
        self.trial(|query| {
            let fact = Term::structure(name, [query.import(&object.standalone())]);
            query.holds(&fact, 0)
        })
    }

    /// Every `X` for which `name(X)` holds, oldest belief first.
    pub(super) fn all(&mut self, name: &str) -> Fallible<Vec<Term>> {
        let object = Term::Var(self.allocate(1));
        let mut found = self.collect(&object, &Term::structure(name, [object.clone()]), 0)?;
        found.reverse();
        Ok(found)
    }

    /// The objects of a class, perceived ones first; or those that advertise for a need, the highest amount first.
    pub(super) fn of_class(&mut self, class: &Term, offering: bool, known: Known) -> Fallible<Vec<Term>> {
        let first = self.allocate(2);
        let name = if offering { "offers" } else { "is_a" };
        let args = [Term::Var(first), class.clone(), Term::Var(first + 1)];
        let goal = Term::structure(name, args.into_iter().take(2 + usize::from(offering)));
        let facts = self.collect(&goal, &goal, 0)?;
        let mut rows: Vec<&[Term]> = facts.iter().rev().map(Term::args).collect();
        let memory = self.agent.objects().filter(|_| known == Known::Remembered);
        rows.extend(
            memory.into_iter().flat_map(|memory| memory.recall(name, self.shared.now)).filter(|row| row[1] == *class),
        );
        rows.sort_by(|a, b| b.get(2).cmp(&a.get(2)));
        Ok(rows.into_iter().map(|row| row[0].clone()).filter(Term::is_ground).collect())
    }

    /// Whether an object is of any of these classes.
    pub(super) fn serves(&mut self, object: &Term, needs: &[(Term, bool)]) -> Fallible<bool> {
        for (class, offering) in needs {
            if self.of_class(class, *offering, Known::Remembered)?.contains(object) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first object that fits a need, is not in `except`, and passes `test`.
    fn first_fitting(
        &mut self,
        (need, base): (&Need, u32),
        known: Known,
        except: &[Term],
        test: impl Fn(&mut Self, &Term) -> Fallible<bool>,
    ) -> Fallible<Option<Term>> {
        let class = self.resolve(&need.class, base)?;
        for object in self.of_class(&class, need.way == Way::Offering, known)? {
            let fits = |query: &mut Self| match &need.narrowing {
                Some((variable, condition)) => {
                    Ok(query.unify(variable, base, &object, 0)? && query.holds(&condition.term, base)?)
                }
                None => Fallible::Ok(true),
            };
            if !except.contains(&object) && test(self, &object)? && self.trial(fits)? {
                return Ok(Some(object));
            }
        }
        Ok(None)
    }

    /// For each need of a set, the object that meets it now: a different one for each.
    pub(super) fn meet(&mut self, set: &[Need], base: u32) -> Fallible<Vec<Option<Term>>> {
        let (mut met, mut used) = (Vec::new(), Vec::new());
        for need in set {
            let object = match need.way {
                Way::Seen => self.first_fitting((need, base), Known::Perceived, &used, |_, _| Ok(true))?,
                _ => self.first_fitting((need, base), Known::Remembered, &used, |query, object| {
                    query.says("carrying", object)
                })?,
            };
            used.extend(object.clone());
            met.push(object);
        }
        Ok(met)
    }

    /// An object to fetch for a need.
    pub(super) fn candidate(&mut self, need: &Need, base: u32, known: Known, tried: &[Term]) -> Fallible<Option<Term>> {
        if need.way == Way::Seen {
            return Ok(None);
        }
        self.first_fitting((need, base), known, tried, |query, object| {
            Ok(!query.says("carrying", object)? && !query.says("claimed", object)?)
        })
    }

    /// The class of a need that is not met and cannot be, if the set has one.
    pub(super) fn unavailable_in(
        &mut self,
        set: &[Need],
        met: &[Option<Term>],
        base: u32,
        tried: &[Term],
    ) -> Fallible<Option<Term>> {
        for (need, _) in set.iter().zip(met).filter(|(_, object)| object.is_none()) {
            let class = self.resolve(&need.class, base)?;
            // A failed search says nothing against an object that has turned up since.
            let in_vain = self.agent.objects().is_some_and(|memory| memory.was_searched_in_vain(&class));
            if self.says("unavailable", &class)?
                && !(in_vain && self.candidate(need, base, Known::Remembered, tried)?.is_some())
            {
                return Ok(Some(class));
            }
        }
        Ok(None)
    }

    /// What to fetch for another behavior's object list: from the first set that could be completed, or else the first.
    pub(super) fn worth_preparing(
        &mut self,
        sets: &[Vec<Need>],
        base: u32,
        known: Known,
        tried: &[Term],
    ) -> Fallible<Option<Term>> {
        let (mut complete, mut partial) = (None, None);
        for set in sets {
            let (mut first, mut lacks) = (None, false);
            for (need, object) in set.iter().zip(self.meet(set, base)?) {
                if object.is_none() && need.way != Way::Seen {
                    let is_named = self.resolve(&need.class, base)?.is_ground();
                    let found = if is_named { self.candidate(need, base, known, tried)? } else { None };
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
}
