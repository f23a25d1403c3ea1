//! An agent whose query has paused does nothing else until that has ended. The query keeps the beliefs that it began
//! with, and to the rest of the agent its frames count as one long frame.

use mind_lang::Term;
use mind_lang::ir::Op;
use serde::{Deserialize, Serialize};

use super::above::Above;
use super::mind::Mind;
use super::state::Agent;
use crate::beliefs::{Beliefs, EVERYTHING};
use crate::effect::StackId;
use crate::fault::{Failure, Fallible};
use crate::query::{Paused, Pausing, Query};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pause {
    pub task: Task,
    pub beliefs: Beliefs,
    searches: Vec<Paused>,
    /// The changes to beliefs that it has asked for, as calls. They are made when it has ended.
    put_off: Vec<Term>,
    pub since: u64,
    /// For a plan's context: how many plans were tried before.
    pub tried: usize,
}

impl Pause {
    pub(super) fn weight(&self) -> u64 {
        self.searches.iter().map(Paused::weight).sum()
    }
}

/// What a query is asked for, and so what is begun anew to go on with it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Task {
    /// The next step of a stack, or the choice of a plan for it.
    Turn(StackId),
    /// The conditions of a stack, and of the others of its intention.
    Review(StackId),
    /// The answer to the first message.
    Mail,
    /// The choice of emotions' rates.
    Rates,
}

impl Task {
    #[inline(always)]
    pub fn stack(self) -> Option<StackId> {
        if let Task::Turn(id) | Task::Review(id) = self { Some(id) } else { None }
    }
}

impl<U: Above> Mind<'_, U> {
    /// As [`Mind::query`], for a caller that changes nothing if it gets a pause. Without a stack, as [`Mind::ask`].
    #[inline]
    pub fn try_query<T>(&mut self, task: Task, ask: impl FnOnce(&mut Query<Agent<U>>) -> Fallible<T>) -> Fallible<T> {
        let pausing = self.out.pausing;
        if matches!(pausing, Pausing::Resuming | Pausing::Paused) {
            self.lend_searches()?;
        }
        let ask = |query: &mut Query<_>| {
            if pausing != Pausing::Barred {
                query.allow_pause();
            }
            ask(query)
        };
        let result = self.query_for(task.stack(), ask);
        if !self.out.paused.is_empty() {
            self.keep_searches(task, result.as_ref().is_err_and(|fault| fault.is_pause()));
        }
        result
    }

    #[cold]
    fn lend_searches(&mut self) -> Fallible {
        let pause = self.agent.more().pause.as_mut().filter(|_| self.out.pausing == Pausing::Resuming);
        let pause = pause.ok_or_else(Failure::pause)?;
        self.out.paused = std::mem::take(&mut pause.searches);
        for call in std::mem::take(&mut pause.put_off) {
            if let (Some(Op::Call(builtin)), [term]) = (call.op(), call.args()) {
                self.out.put_off.push((builtin, term.clone()));
            }
        }
        Ok(())
    }

    #[cold]
    fn keep_searches(&mut self, task: Task, has_paused: bool) {
        let (searches, earlier) = (std::mem::take(&mut self.out.paused), self.agent.more().pause.take());
        // A review has several conditions, and the next to pause has it come by this one again. A step may ask other
        // queries before the one that has paused.
        if searches.iter().any(Paused::is_running) || matches!(task, Task::Review(_) | Task::Rates) {
            let begin = || (self.agent.beliefs.clone(), self.now());
            let (beliefs, since) = earlier.map_or_else(begin, |pause| (pause.beliefs, pause.since));
            let put_off = self.out.put_off.extract_if(.., |_| has_paused);
            let put_off = put_off.map(|(builtin, term)| Term::operation(Op::Call(builtin), vec![term])).collect();
            self.agent.more().pause = Some(Box::new(Pause { task, beliefs, searches, put_off, since, tried: 0 }));
            // It has yet to learn what its query reads.
            self.agent.interest.insert(EVERYTHING);
        } else {
            self.out.pausing = Pausing::Allowed;
        }
        if has_paused {
            self.out.pausing = Pausing::Paused;
        }
    }

    #[inline]
    pub fn has_paused(&self) -> bool {
        self.out.pausing == Pausing::Paused
    }

    /// The work that had paused has been begun anew. Unless it has paused again, it is over.
    #[inline]
    pub fn end_resuming(&mut self) {
        if self.out.pausing == Pausing::Resuming {
            (self.agent.more().pause, self.out.pausing) = (None, Pausing::Allowed);
        }
    }

    /// Does work whose queries must run to their end.
    pub fn without_pausing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let pausing = std::mem::replace(&mut self.out.pausing, Pausing::Barred);
        let result = work(self);
        self.out.pausing = pausing;
        result
    }
}
