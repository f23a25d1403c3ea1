//! Gives frames the slots of other plans, and renumbers every variable of their stack to match.

use mind_lang::Term;

use super::stack::{Stack, State};
use super::unwind::Then;
use super::wait::Until;
use crate::audit::{Audit, Sound, ensure};

/// The slots of one frame in its new plan.
pub(crate) struct Layout {
    pub depth: usize,
    /// Where each old slot goes. One that has no place is kept after the plan's own, as others may refer to it.
    pub slots: Vec<Option<u32>>,
    pub count: u32,
    /// New slots that get a value before the plan goes on.
    pub fresh: Vec<u32>,
}

impl Layout {
    fn changes_nothing(&self) -> bool {
        self.slots.iter().copied().eq((0..self.count).map(Some))
    }

    /// The new slots that stand for no old one.
    fn added(&self) -> impl Iterator<Item = u32> {
        (0..self.count).filter(|slot| !self.slots.contains(&Some(*slot)))
    }
}

impl Stack {
    /// The layouts are lowest first.
    pub fn lay_out(&mut self, layouts: &[Layout], audit: &mut Audit) -> Sound {
        if layouts.iter().all(Layout::changes_nothing) {
            return Ok(());
        }
        // The new number of each slot, and how many slots each frame gains.
        let (mut numbers, mut count, mut gains) = (Vec::new(), 0, vec![0; self.frames.len()]);
        for layout in layouts {
            let base = self.frames[layout.depth].base as usize;
            ensure(numbers.len() <= base && base + layout.slots.len() <= self.vars.len(), "a plan lacks its slots")?;
            let first = count + (base - numbers.len()) as u32;
            numbers.extend(count..first);
            count = first + layout.count;
            for slot in &layout.slots {
                numbers.push(slot.map_or(count, |slot| first + slot));
                count += u32::from(slot.is_none());
            }
            gains[layout.depth] = count - first - layout.slots.len() as u32;
        }
        let end = count + (self.vars.len() - numbers.len()) as u32;
        numbers.extend(count..end);
        audit.spend(end.into())?;

        for term in self.open_terms().filter(|term| !term.is_ground()) {
            audit.within(term, numbers.len())?;
            *term = term.rename(&mut |slot| numbers[slot as usize]);
        }
        let old = std::mem::replace(&mut self.vars, (0..end).map(Term::Var).collect());
        old.into_iter().zip(&numbers).for_each(|(value, slot)| self.vars[*slot as usize] = value);
        let mut below = vec![0];
        for (depth, (frame, gain)) in self.frames.iter_mut().zip(gains).enumerate() {
            frame.base = frame.base.saturating_add(below[depth]);
            below.push(below[depth] + gain);
        }
        for inner in self.loops.iter_mut() {
            inner.slots = inner.slots.saturating_add(*below.get(inner.depth).ok_or("a loop belongs to no plan")?);
            for slot in &mut inner.free {
                *slot = *numbers.get(*slot as usize).ok_or("a variable has no slot")?;
            }
            if let Ok(at) = layouts.binary_search_by_key(&inner.depth, |layout| layout.depth + 1) {
                let (layout, base) = (&layouts[at], self.frames[inner.depth - 1].base);
                inner.free.extend(layout.added().filter(|slot| !layout.fresh.contains(slot)).map(|slot| base + slot));
            }
        }
        Ok(())
    }

    /// The terms whose variables are its slots.
    fn open_terms(&mut self) -> impl Iterator<Item = &mut Term> {
        let mut terms: Vec<&mut Term> = Vec::new();
        match &mut self.state {
            State::Posting(_, goal) | State::Recovering(_, goal, _) => terms.push(goal),
            State::Unwinding(unwinding) => {
                if let Then::Retry(_, goal) | Then::Recover(_, goal, _) = &mut unwinding.then {
                    terms.push(goal);
                }
            }
            State::Waiting(wait) => {
                terms.extend(wait.elapsed.iter_mut().map(|(_, place)| place));
                match &mut wait.until {
                    Until::Time(_) | Until::Never | Until::Together => {}
                    Until::Event(_, term) | Until::Condition(term) | Until::Reply { place: term, .. } => {
                        terms.push(term)
                    }
                    Until::Errand(_, place) => terms.extend(place),
                    Until::Sense { pattern, all, .. } => terms.extend([pattern].into_iter().chain(all)),
                }
            }
            State::Ready | State::Acting(_) | State::Forked(_) | State::Behaving => {}
        }
        for search in self.loops.iter_mut().map(|inner| &mut inner.search) {
            terms.extend(search.pending.iter_mut().map(|(_, conditions)| conditions).chain([&mut search.variables]));
        }
        self.vars.iter_mut().chain(self.frames.iter_mut().map(|frame| &mut frame.goal)).chain(terms)
    }
}
