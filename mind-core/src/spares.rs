//! Buffers that agents borrow while they work. One at rest holds none, and one that wakes gets one that is in cache.

use std::collections::VecDeque;

use mind_lang::Term;
use mind_lang::ir::Structure;

use crate::agent::Agent;
use crate::bdi::{Event, Mail, Stack, StackId};
use crate::hrp::Running;

/// How many of each kind are kept, and the most items that one of them has room for.
const KEPT: usize = 64;
const ROOM: usize = 16;
/// Likewise for stacks and behaviors. A crowd that changes its mind closes many in one frame, and opens them in another.
const KEPT_STACKS: usize = 2048;

#[derive(Default)]
pub(crate) struct Spares {
    pub events: Queues<Event>,
    pub ready: Queues<(i32, StackId)>,
    pub mail: Queues<Mail>,
    #[expect(clippy::vec_box, reason = "agents hold their stacks in boxes")]
    stacks: Vec<Box<Stack>>,
    #[expect(clippy::vec_box, reason = "stacks hold their behaviors in boxes")]
    behaviors: Vec<Box<Running>>,
    pub literals: Literals,
}

/// Goals that are over, by arity, for new ones to take their memory.
#[derive(Default)]
pub(crate) struct Literals([Vec<Structure>; 4]);

impl Literals {
    #[inline(always)]
    pub fn take(&mut self, arity: usize) -> Option<Structure> {
        self.0[arity - 1].pop()
    }

    /// Only a small one is kept, as it keeps its arguments meanwhile.
    #[inline(always)]
    pub fn keep(&mut self, goal: Term) {
        if let Term::Struct(goal) = goal
            && let Some(kept) = self.0.get_mut(goal.args().len().wrapping_sub(1))
            && (kept.len() < KEPT && goal.shape().size as usize <= ROOM && goal.is_unique())
        {
            kept.push(goal);
        }
    }
}

pub(crate) struct Queues<T>(Vec<VecDeque<T>>);

impl<T> Default for Queues<T> {
    fn default() -> Self {
        Queues(Vec::new())
    }
}

impl<T> Queues<T> {
    /// Gives a queue a buffer, if it has none.
    #[inline]
    pub fn lend<'q>(&mut self, queue: &'q mut VecDeque<T>) -> &'q mut VecDeque<T> {
        if queue.capacity() == 0 {
            *queue = self.0.pop().unwrap_or_else(|| VecDeque::with_capacity(1));
        }
        queue
    }

    #[inline]
    fn take_back(&mut self, queue: &mut VecDeque<T>) {
        if queue.is_empty() && queue.capacity() > 0 {
            let spare = std::mem::take(queue);
            if spare.capacity() <= ROOM && self.0.len() < KEPT {
                self.0.push(spare);
            }
        }
    }
}

impl Spares {
    /// Takes the buffers of an agent's empty queues.
    #[inline]
    pub fn take_back(&mut self, agent: &mut Agent) {
        self.events.take_back(&mut agent.events);
        self.ready.take_back(&mut agent.ready);
        self.mail.take_back(&mut agent.mail);
    }

    #[inline]
    pub fn stack(&mut self) -> Box<Stack> {
        self.stacks.pop().unwrap_or_default()
    }

    pub fn keep_stack(&mut self, mut stack: Box<Stack>) {
        if self.stacks.len() < KEPT_STACKS && stack.frames.capacity() <= 8 && stack.vars.capacity() <= 32 {
            self.literals.keep(std::mem::take(&mut stack.intention.goal));
            stack.clear();
            self.stacks.push(stack);
        }
    }

    #[inline]
    pub fn behavior(&mut self) -> Box<Running> {
        self.behaviors.pop().unwrap_or_default()
    }

    pub fn keep_behavior(&mut self, mut running: Box<Running>) {
        if self.behaviors.len() < KEPT_STACKS {
            running.clear();
            self.behaviors.push(running);
        }
    }
}
