//! Buffers that agents borrow while they work. One at rest holds none, and one that wakes gets one that is in cache.

use std::collections::VecDeque;

use super::above::{Above, Visit};
use super::events::Event;
use super::stack::Stack;
use super::state::Agent;
use crate::effect::{Mail, StackId};

/// How many of each kind are kept, and the most items that one of them has room for.
const KEPT: usize = 64;
const ROOM: usize = 16;
/// Likewise for stacks. A crowd that changes its mind closes many in one frame, and opens them in another.
const KEPT_STACKS: usize = 2048;

#[derive(Default)]
pub(crate) struct Spares {
    pub events: Queues<Event>,
    pub ready: Queues<(i32, StackId)>,
    pub mail: Queues<Mail>,
    pub visits: Vec<Visit>,
    #[expect(clippy::vec_box, reason = "agents hold their stacks in boxes")]
    /// Children, and roots, which have room for an intention.
    stacks: [Vec<Box<Stack>>; 2],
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
    pub fn take_back(&mut self, agent: &mut Agent<impl Above>) {
        self.events.take_back(&mut agent.events);
        self.ready.take_back(&mut agent.ready);
        self.mail.take_back(&mut agent.mail);
    }

    #[inline]
    pub fn stack(&mut self, is_root: bool) -> Box<Stack> {
        self.stacks[usize::from(is_root)].pop().unwrap_or_default()
    }

    pub fn keep_stack(&mut self, mut stack: Box<Stack>) {
        let kept = &mut self.stacks[usize::from(stack.parent.is_none())];
        if kept.len() < KEPT_STACKS && stack.frames.capacity() <= 8 && stack.vars.capacity() <= 32 {
            stack.clear();
            kept.push(stack);
        }
    }
}
