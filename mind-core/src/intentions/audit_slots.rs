//! What the engine takes for granted about a stack's variables.
//!
//! The end of a plan, and of a loop's pass, cuts off the slots above some point, and mends only those below that it
//! was given. So no other slot may refer across such a cut, in either direction.

use mind_lang::Term;

use super::stack::{Stack, State};
use super::unwind::Then;
use super::wait::Until;
use crate::audit::{Audit, Sound, ensure, is_acyclic};

/// Where the slots will be cut, and those below that are mended then.
type Cut = (u32, Vec<u32>);

/// The cuts of a stack, lowest first, and how far up each slot can be reached.
struct Cuts {
    places: Vec<u32>,
    /// For each slot, the first cut above it that does not mend it.
    closed_by: Vec<usize>,
}

impl Cuts {
    fn new(cuts: Vec<Cut>, slots: usize) -> Sound<Cuts> {
        let places: Vec<u32> = cuts.iter().map(|(place, _)| *place).collect();
        let is_in_order = places.is_sorted() && places.last().is_none_or(|last| *last as usize <= slots);
        ensure(is_in_order, "slots are out of order")?;
        let mut closed_by: Vec<usize> =
            (0..slots as u32).map(|slot| places.partition_point(|at| *at <= slot)).collect();
        for (number, (place, mended)) in cuts.into_iter().enumerate() {
            for slot in mended {
                ensure(slot < place && closed_by[slot as usize] >= number, "a goal has a variable of another's")?;
                closed_by[slot as usize] = number + 1;
            }
        }
        Ok(Cuts { places, closed_by })
    }

    /// Whether a slot is open to what lies above the first `cuts` cuts.
    fn reaches(&self, slot: u32, cuts: usize) -> bool {
        self.closed_by.get(slot as usize).is_some_and(|closed| *closed >= cuts)
    }

    fn below(&self, slot: u32) -> usize {
        self.places.partition_point(|place| *place <= slot)
    }
}

impl Stack {
    pub(super) fn audit_slots(&self, audit: &mut Audit) -> Sound {
        let cuts = Cuts::new(self.cuts(audit)?, self.vars.len())?;
        for (from, to) in references(&self.vars, audit)? {
            ensure(cuts.reaches(from.min(to), cuts.below(from.max(to))), "a variable refers to another plan's")?;
        }
        let (mut terms, mut slots, mut open) = (Vec::new(), self.vars.len(), cuts.places.len());
        match &self.state {
            State::Posting(_, goal) | State::Recovering(_, goal, _) => terms.push(goal),
            State::Waiting(wait) => terms.extend(wait.until.terms().chain(wait.elapsed.iter().map(|(_, place)| place))),
            State::Unwinding(unwinding) => {
                if let Then::Retry(_, goal) | Then::Recover(_, goal, _) = &unwinding.then {
                    terms.push(goal);
                }
                if let Some(first_to_go) = self.frames.get(unwinding.keep) {
                    slots = first_to_go.base as usize;
                    open = unwinding.keep + self.loops.partition_point(|inner| inner.depth <= unwinding.keep);
                }
            }
            _ => {}
        }
        for term in terms {
            let is_open = |slot: &u32| (*slot as usize) < slots && cuts.reaches(*slot, open);
            ensure(audit.variables(term)?.iter().all(is_open), "a goal has a variable of another's")?;
        }
        Ok(())
    }

    fn cuts(&self, audit: &mut Audit) -> Sound<Vec<Cut>> {
        let (mut cuts, mut loops) = (Vec::new(), self.loops.iter().peekable());
        for (below, frame) in self.frames.iter().enumerate() {
            cuts.push((frame.base, audit.variables(&frame.goal)?));
            while let Some(inner) = loops.next_if(|inner| inner.depth == below + 1) {
                let conditions = inner.search.pending.iter().map(|(_, conditions)| conditions);
                for term in conditions.chain([&inner.search.variables]) {
                    let is_free =
                        |slot: &u32| *slot < inner.slots && (*slot >= frame.base || inner.free.contains(slot));
                    let variables = audit.variables(term)?;
                    audit.spend((variables.len() * inner.free.len() / 64) as u64)?;
                    ensure(variables.iter().all(is_free), "a loop has a variable of another's")?;
                }
                audit.standalone(inner.search.pending.iter().map(|(values, _)| values))?;
                cuts.push((inner.slots, inner.free.clone()));
            }
        }
        ensure(loops.next().is_none(), "a loop belongs to no plan")?;
        Ok(cuts)
    }
}

/// Which slot mentions which, once it is known that each exists and that none contains itself.
pub(crate) fn references(vars: &[Term], audit: &mut Audit) -> Sound<Vec<(u32, u32)>> {
    let mut edges = Vec::new();
    for (slot, value) in (0..).zip(vars).filter(|(slot, value)| **value != Term::Var(*slot)) {
        let mut mentioned = audit.variables(value)?;
        mentioned.sort_unstable();
        mentioned.dedup();
        edges.extend(mentioned.into_iter().map(|other| (slot, other)));
    }
    ensure(edges.iter().all(|(_, to)| (*to as usize) < vars.len()), "a variable has no slot")?;
    ensure(edges.is_empty() || is_acyclic(vars.len(), edges.clone()), "a variable contains itself")?;
    Ok(edges)
}

impl Until {
    /// Those that are resolved against the stack's slots.
    fn terms(&self) -> impl Iterator<Item = &Term> {
        let terms = match self {
            Until::Time(_) | Until::Never | Until::Together => [None, None],
            Until::Event(_, term) | Until::Condition(term) | Until::Reply { place: term, .. } => [Some(term), None],
            Until::Errand(_, place) => [place.as_ref(), None],
            Until::Sense { pattern, all, .. } => [Some(pattern), all.as_ref()],
        };
        terms.into_iter().flatten()
    }
}
