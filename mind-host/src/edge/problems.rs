//! Keeps an answer's problems within bounds. An item of two bytes can earn a hundred, and answers are kept.

use mind_core::{Problem, ProblemKind};

/// The problems of one answer have about so much text.
const TEXT_BYTES: usize = 4 << 20;
/// A message may quote a name of any length.
const MESSAGE_BYTES: usize = 16 << 10;

/// Leaves out the middle, since a long name often stands before the cause.
pub fn shorten(text: &mut String, bytes: usize) {
    if text.len() > bytes {
        let start = &text[..text.floor_char_boundary(bytes / 2)];
        let end = &text[text.ceil_char_boundary(text.len() - bytes / 2)..];
        *text = format!("{start}...{end}");
    }
}

/// The problems of one answer.
#[derive(Default)]
pub struct Problems {
    kept: Vec<Problem>,
    bytes: usize,
    left_out: usize,
}

impl Problems {
    /// A body must hear of each refused spawn, if need be without the cause.
    pub fn add(&mut self, kind: ProblemKind, agent: Option<u64>, message: impl FnOnce() -> String) {
        if self.bytes < TEXT_BYTES {
            let mut message = message();
            shorten(&mut message, MESSAGE_BYTES);
            self.bytes += message.len();
            self.kept.push(Problem { kind, agent, message });
        } else {
            self.left_out += 1;
            self.kept.extend((kind == ProblemKind::SpawnRefused).then(|| Problem {
                kind,
                agent,
                message: String::new(),
            }));
        }
    }

    /// Adds the core's. The items that came with a refused spawn name an unknown agent, which would only bury the cause.
    pub fn finish(mut self, core: Vec<Problem>) -> Vec<Problem> {
        let refused = self.kept.iter().chain(&core).filter(|problem| problem.kind == ProblemKind::SpawnRefused);
        let refused: std::collections::BTreeSet<_> = refused.map(|problem| problem.agent).collect();
        for Problem { kind, agent, message } in core {
            // The core has a bound of its own, past which it gives no messages.
            self.bytes = if message.is_empty() { TEXT_BYTES } else { self.bytes };
            if kind != ProblemKind::UnknownAgent || !refused.contains(&agent) {
                self.add(kind, agent, || message);
            }
        }
        if self.left_out > 0 {
            let message = format!("{} more problems are not told: one answer tells 4 MiB of them", self.left_out);
            self.kept.push(Problem { kind: ProblemKind::BadItem, agent: None, message });
        }
        self.kept
    }
}
