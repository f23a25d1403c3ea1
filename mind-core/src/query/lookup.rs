//! Finds the beliefs that a goal may match, by the index that suits it.

use mind_lang::Term;
use smallvec::SmallVec;

use super::{Asker, Flow, Query};
use crate::beliefs::{Belief, Position, SMALL, Table};
use crate::fault::Fallible;

impl<'q, A: Asker> Query<'q, A> {
    /// What narrows the search of a large table: all arguments if they are known, or else the one that leaves fewest.
    #[inline]
    pub(super) fn best_index(&mut self, table: &Table, goal: &Term, base: u32) -> Fallible<Option<(u32, u64)>> {
        let Some(name) = goal.name().filter(|_| table.is_large()) else { return Ok(None) };
        let (arity, mut known) = (goal.args().len(), SmallVec::<[(usize, u64); 4]>::new());
        for (position, arg) in goal.args().iter().enumerate() {
            let value = self.resolve(arg, base)?;
            if value.is_settled() {
                known.push((position, value.fingerprint().0));
            }
        }
        if known.len() == arity {
            return Ok(Some((arity as u32, known.iter().fold(name.key(arity), |all, (_, print)| all.mix(*print)).0)));
        }
        let (mut best, mut fewest) = (None, usize::MAX);
        for (position, print) in known {
            let left = table.probe(position, print).map_or(usize::MAX, |probe| probe.len());
            if left < fewest {
                (best, fewest) = (Some((position as u32, print)), left);
            }
            // Another index would cost more than it could save.
            if left <= SMALL {
                break;
            }
        }
        Ok(best)
    }

    /// Calls `found` with each stored fact that the resolved pattern matches, bound to it, until it says stop.
    pub fn stored(&mut self, pattern: &Term, mut found: impl FnMut(&mut Self, &'q Belief) -> Flow) -> Flow {
        let tables = match pattern.key() {
            Some(key) => self.beliefs.table(key).into_iter().collect(),
            None => SmallVec::<[_; 1]>::from_vec(self.beliefs.tables()),
        };
        for table in tables {
            let index = if pattern.is_literal() { self.best_index(table, pattern, 0)? } else { None };
            let probe = index.and_then(|(argument, print)| table.probe(argument as usize, print));
            let mut from = Position::MIN;
            while let Some((position, belief)) = table.next(from, probe) {
                from = position + 1;
                self.spend(1)?;
                let mark = self.mark();

                let matches = if pattern.is_literal() && pattern.annotations().is_nil() {
                    self.unify_head(pattern, 0, belief)?
                } else {
                    let own = self.allocate(belief.slots as usize);
                    self.unify(pattern, 0, &belief.literal(), own)?
                };
                if matches && found(self, belief)? {
                    return Ok(true);
                }
                self.undo(mark);
            }
        }
        Ok(false)
    }
}
