//! What a park or an ask gives.

use std::ffi::c_char;
use std::ptr::null;

use body_client::{Reply, Term};

use crate::foreign::Lent;
use crate::terms::{MwTerm, lend};

/// How far a request has come, with the fields that its reply has. The last three end it.
#[repr(u32)]
#[derive(PartialEq, Eq)]
pub enum MwReplyKind {
    /// No reply has come yet. The request stands, so try again, now or later.
    Waiting,
    /// Only from `mw_pursue`: do as at `MW_EVENT_KIND_SENSE`, and pursue it again.
    Sense,
    /// The agent is gone, and `bytes` is its mind. The next poll tells that its goals are dropped.
    Parked,
    /// `solutions` has one for each way in which the condition holds.
    Solutions,
    /// `text` says why there is neither, such as a mistake in the condition. The world goes on.
    Refused,
}

/// A variable of a condition, and its value.
#[repr(C)]
pub struct MwBinding {
    pub name: *const c_char,
    pub value: *const MwTerm,
}

/// One way in which a condition holds.
#[repr(C)]
pub struct MwSolution {
    pub bindings: *const MwBinding,
    pub binding_count: usize,
}

/// The reply to a request. The fields that its kind does not name are 0.
#[repr(C)]
pub struct MwReply {
    pub kind: MwReplyKind,
    pub text: *const c_char,
    pub bytes: *const u8,
    pub solutions: *const MwSolution,
    /// Of `bytes` or `solutions`.
    pub count: usize,
}

impl MwReply {
    pub fn bare(kind: MwReplyKind) -> MwReply {
        MwReply { kind, text: null(), bytes: null(), solutions: null(), count: 0 }
    }
}

/// What the last reply points to.
#[derive(Default)]
pub struct LentReply {
    lent: Lent,
    bindings: Vec<Vec<MwBinding>>,
    solutions: Vec<MwSolution>,
}

// Its pointers lead only into itself.
unsafe impl Send for LentReply {}

impl LentReply {
    pub fn lend(&mut self, reply: Reply) -> MwReply {
        *self = LentReply::default();
        match reply {
            Reply::Parked(mind) => {
                MwReply { count: mind.len(), bytes: self.lent.bytes(mind), ..MwReply::bare(MwReplyKind::Parked) }
            }
            Reply::Solutions(all) => {
                self.solutions = all.iter().map(|solution| self.solution(solution)).collect();
                let solutions = if all.is_empty() { null() } else { self.solutions.as_ptr() };
                MwReply { solutions, count: all.len(), ..MwReply::bare(MwReplyKind::Solutions) }
            }
            Reply::Refused(cause) => MwReply { text: self.lent.text(&cause), ..MwReply::bare(MwReplyKind::Refused) },
        }
    }

    fn solution(&mut self, found: &[(String, Term)]) -> MwSolution {
        let lent = &mut self.lent;
        let bindings = found.iter().map(|(name, value)| MwBinding { name: lent.text(name), value: lend(value, lent) });
        MwSolution { bindings: self.bindings.push_mut(bindings.collect()).as_ptr(), binding_count: found.len() }
    }
}
