//! Checks state that came from outside. The engine indexes and loops on trust, and a save may hold anything.

use mind_lang::Term;

/// `Err` says what is wrong.
pub(crate) type Sound<T = ()> = Result<T, String>;

/// No count that a run can reach is higher, and none up to here can overflow.
pub(crate) const HIGHEST_COUNT: u64 = 1 << 62;
/// How many numbers the variables of a term that stands alone may skip.
const SKIPPED_VARIABLES: u32 = 1024;

pub(crate) fn ensure(holds: bool, flaw: &str) -> Sound {
    if holds { Ok(()) } else { Err(flaw.to_owned()) }
}

/// Keeps the work in proportion to the bytes, in which a few shared terms can stand for very many.
pub(crate) struct Audit {
    pub budget: u64,
}

impl Audit {
    pub fn spend(&mut self, work: u64) -> Sound {
        self.budget = self.budget.checked_sub(work).ok_or("it stands for far more than its size allows")?;
        Ok(())
    }

    /// Each occurrence of a variable.
    pub fn variables(&mut self, term: &Term) -> Sound<Vec<u32>> {
        let mut found = Vec::new();
        if !term.is_ground() {
            self.spend(term.shape().size.into())?;
            term.each_variable(&mut |slot| found.push(slot));
        }
        Ok(found)
    }

    pub fn within(&mut self, term: &Term, slots: usize) -> Sound {
        ensure(self.variables(term)?.iter().all(|slot| (*slot as usize) < slots), "a variable has no slot")
    }

    /// For terms that get a slot for each number up to their highest variable.
    pub fn standalone<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>) -> Sound {
        terms.into_iter().try_for_each(|term| self.within(term, (term.shape().size + SKIPPED_VARIABLES) as usize))
    }

    /// For standalone terms that are compared or written out.
    pub fn whole<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>) -> Sound {
        terms.into_iter().try_for_each(|term| {
            self.spend(term.shape().size.into())?;
            self.standalone([term])
        })
    }
}

/// Whether edges between the numbers below `count` form no cycle. Chains are too long for a recursive search.
pub(crate) fn is_acyclic(count: usize, mut edges: Vec<(u32, u32)>) -> bool {
    edges.sort_unstable();
    let mut incoming = vec![0_u32; count];
    edges.iter().for_each(|(_, to)| incoming[*to as usize] += 1);
    let mut free: Vec<u32> = (0..count as u32).filter(|node| incoming[*node as usize] == 0).collect();
    while let Some(node) = free.pop() {
        let first = edges.partition_point(|(from, _)| *from < node);
        for (_, to) in edges[first..].iter().take_while(|(from, _)| *from == node) {
            incoming[*to as usize] -= 1;
            free.extend((incoming[*to as usize] == 0).then_some(*to));
        }
    }
    incoming.iter().all(|count| *count == 0)
}
