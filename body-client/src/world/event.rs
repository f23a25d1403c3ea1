//! What a [`World`](crate::World) tells its game.

use crate::{AgentId, Error, Notice, Term};

/// The next thing for the game to do or to know.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Begin this action. Its channels are free. [`report`](crate::World::report) how it ends, now or later.
    Start {
        /// Who acts.
        agent: AgentId,
        /// The action's id.
        id: u64,
        /// What to do.
        action: Term,
        /// Which of its manifest's actions it is, from 0.
        index: usize,
    },
    /// Wind this action down, and report how it ended. It keeps its channels until then, for up to 3 s of world time.
    Cancel {
        /// Who acts.
        agent: AgentId,
        /// The action's id.
        id: u64,
    },
    /// This action is over without the game's word, and wants no report: its agent or its minds are gone, or it took too
    /// long over a cancel.
    Stop {
        /// Who acted.
        agent: AgentId,
        /// The action's id.
        id: u64,
    },
    /// [`answer`](crate::World::answer) a program's `.sense(Pattern)`. Otherwise the agent's percepts are the answer.
    Query {
        /// Who asks.
        agent: AgentId,
        /// What for.
        pattern: Term,
    },
    /// A frame is about to be made, so say what agents perceive now.
    Sense {
        /// The frame asks for a save, which will fit the game as it is now.
        is_saving: bool,
    },
    /// A goal has ended, or a mind has something to say. Of actions it tells nothing.
    Notice(Notice),
    /// Minds have accepted the world, for the first time or again.
    Attached(Attachment),
    /// The save that was asked for.
    Saved(Vec<u8>),
    /// The save has been accepted, and all actions have stopped. Put the game back before the next poll.
    Loaded,
    /// The save has been refused, and the world goes on as it was.
    NotLoaded(Error),
    /// Nothing can be done until a server answers. Wait for the [bell](crate::World::bell), or do something else.
    Waiting,
    /// The tick, save or load is over.
    Done,
}

/// How a world has found its minds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    /// They start from their programs: a new game, or a server that has lost them.
    Fresh,
    /// They have their memories, from the store or a save. Running actions have stopped.
    Resynced,
    /// They go on exactly where the connection broke, and so do the actions.
    Recovered,
}

/// Whether a tick waits for the minds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// One frame, and no waiting. A server's answer takes effect in a later tick, and that of minds in the process in this one.
    RealTime,
    /// It waits for the answer, and for a server. Atomic actions, cancels and queries take no world time.
    Lockstep,
}
