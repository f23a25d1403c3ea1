//! `for` and `while`. Each pass begins with the variables unbound that were unbound before the loop.
//!
//! As in Jason, `for (A & B)` asks B only when it comes to each solution of A, so B sees what earlier passes did.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Op};
use serde::{Deserialize, Serialize};

use super::above::{Above, Signal};
use super::mind::Mind;
use super::pause::Task;
use super::state::Agent;
use crate::effect::StackId;
use crate::fault::Fallible;
use crate::query::{Flow, Query};

/// How many numbers of a `.range` are listed at a time.
const STRETCH: f64 = 1024.0;

/// A `for` or a `while` under way.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Loop {
    /// How many frames there are, its own included.
    pub depth: usize,
    /// The slots that each pass begins unbound.
    pub free: Vec<u32>,
    pub slots: u32,
    pub search: Passes,
    /// An action has been started in this pass.
    #[serde(default)]
    pub acted: bool,
}

/// What is left of a `for`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Passes {
    pub variables: Term,
    /// Values of the variables, each with the list of conditions that they have yet to meet. The next is last.
    pub pending: Vec<(Term, Term)>,
}

pub fn begin_loop(mind: &mut Mind<impl Above>, id: StackId, condition: Option<&Term>, base: u32) -> Fallible {
    let stack = &mind.agent.stacks[id];
    let (depth, slots) = (stack.frames.len(), stack.vars.len() as u32);
    let mut free: Vec<u32> = (base..slots).collect();
    stack.frames[depth - 1].goal.each_variable(&mut |slot| free.push(slot));
    free.retain(|slot| matches!(stack.vars[*slot as usize], Term::Var(own) if own == *slot));
    let condition = condition.map(|condition| mind.query(id, |query| query.substitute(condition, base)));
    let search = condition.transpose()?.map(Passes::new).unwrap_or_default();
    mind.agent.stacks[id].loops.push(Loop { depth, free, slots, search, acted: false });
    Ok(())
}

pub fn begin_pass(
    mind: &mut Mind<impl Above>,
    id: StackId,
    condition: Option<&Term>,
    exit: u32,
    base: u32,
) -> Fallible {
    let stack = &mut mind.agent.stacks[id];
    let Some(mut current) = stack.loops.pop_if(|inner| inner.depth == stack.frames.len()) else { return Ok(()) };
    stack.vars.truncate(current.slots as usize);
    for slot in &current.free {
        stack.vars[*slot as usize] = Term::Var(*slot);
    }
    let again = match condition {
        Some(condition) => mind.prove(id, condition, base),
        None => mind.try_query(Task::Turn(id), |query| current.search.next(query)),
    };
    if mind.has_paused() {
        mind.agent.stacks[id].loops.push(current);
        return again.map(drop);
    }
    let again = again?;
    if again && std::mem::take(&mut current.acted) {
        mind.signal(Signal::CameRound(id));
    }
    if again {
        mind.agent.stacks[id].loops.push(current)
    } else {
        jump(mind, id, exit)
    }
    Ok(())
}

impl Passes {
    pub fn new(condition: Term) -> Passes {
        let mut variables = Vec::new();
        condition.each_variable(&mut |slot| variables.push(Term::Var(slot)));
        variables.sort();
        variables.dedup();
        let variables = if variables.len() == 1 { variables.remove(0) } else { Term::structure("pass", variables) };
        let parts = if condition.op() == Some(Op::And) { condition.args().to_vec() } else { vec![condition] };
        Passes { pending: vec![(variables.standalone(), Term::list(parts))], variables }
    }

    /// Binds the variables to the next solution, if there is one.
    pub fn next(&mut self, query: &mut Query<Agent<impl Above>>) -> Flow {
        while let Some((values, conditions)) = self.pending.pop() {
            let Term::Cons(first) = &conditions else { return query.accept(&self.variables, &values) };
            query.trial(|query| -> Fallible {
                let fresh = query.import(&values);
                query.unify(&self.variables, 0, &fresh, 0)?;
                let (now, later) =
                    split_range(query, &first.head).map_or((first.head.clone(), None), |(a, b)| (a, Some(b)));
                let found = query.collect(&self.variables, &now, 0);
                let found = found.inspect_err(|_| self.pending.push((values.clone(), conditions.clone())))?;
                self.pending.extend(later.map(|later| (values, Term::cons(later, first.tail.clone()))));
                self.pending.extend(found.into_iter().rev().map(|values| (values, first.tail.clone())));
                Ok(())
            })?;
        }
        Ok(false)
    }
}

/// A long `.range` as its first stretch and the rest, so that a loop over it takes no memory.
fn split_range(query: &mut Query<Agent<impl Above>>, condition: &Term) -> Option<(Term, Term)> {
    let (Some(op @ Op::Call(Builtin::Range)), [place @ Term::Var(_), bounds @ ..]) = (condition.op(), condition.args())
    else {
        return None;
    };
    let mut number = |term: &Term| Some(query.resolve(term, 0).ok()?.as_number()?.trunc());
    let (first, last) = (number(bounds.first()?)?, number(bounds.get(1)?)?);
    let step = bounds.get(2).map_or(Some(1.0), &mut number)?;
    let range =
        |from, to| Term::operation(op, vec![place.clone(), Term::Number(from), Term::Number(to), Term::Number(step)]);
    let middle = first + STRETCH * step;
    (step != 0.0 && (last - first) / step > STRETCH && number(place).is_none())
        .then(|| (range(first, middle - step), range(middle, last)))
}

#[inline]
pub fn jump(mind: &mut Mind<impl Above>, id: StackId, to: u32) {
    if let Some(frame) = mind.agent.stacks[id].frames.last_mut() {
        frame.next = to;
    }
}
