//! The memory that an envelope's fields take on their way to the minds, as estimated from their bytes.
//!
//! Each figure is for the worst case: lists have just doubled, and every item earns a problem.

use mindwire_proto::v1 as proto;

/// No byte of a frame costs more. One of a Hello may.
pub const MOST_A_BYTE: usize = 1024;
/// A problem that the core words for an item.
const PROBLEM: usize = 224;
/// What the allocator adds to a small block.
const BLOCK: usize = 24;
/// Kinds of body are compared in pairs, so this also keeps their number within reason.
const MANIFEST: usize = 16 << 10;
/// A world, its snapshots and its checkpoints each have the manifests.
const MANIFEST_COPIES: usize = 8;

/// What one field costs.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// Of a place in the parser's list.
    slot: usize,
    /// Of each value, beside its slot.
    each: usize,
    /// Of each byte of a string.
    byte: usize,
}

impl Cost {
    /// Of a field of the message `owner` that holds messages of the type `held`.
    pub fn of_message(owner: &str, held: &str, is_repeated: bool) -> Cost {
        // The parser's own form is freed before the core finds a problem, and so pays for most of one.
        let (slot, each) = match held {
            "Term" => (size_of::<proto::Term>(), 112),
            "Spawn" => (size_of::<proto::Spawn>(), size_of::<mind_core::Spawn>() + PROBLEM / 2),
            "Trait" => (size_of::<proto::Trait>(), 64),
            "Percept" => (size_of::<proto::Percept>(), 96),
            "SenseEvent" => (size_of::<proto::SenseEvent>(), 96),
            "ActionReport" => (size_of::<proto::ActionReport>(), 96),
            "SenseAnswer" => (size_of::<proto::SenseAnswer>(), PROBLEM),
            "GoalChange" => (size_of::<proto::GoalChange>(), 2 * PROBLEM),
            "Message" => (size_of::<proto::Message>(), PROBLEM),
            "Possession" | "TakenStep" => (size_of::<proto::TakenStep>(), 2 * PROBLEM),
            "Question" => (size_of::<proto::Question>(), 4 * PROBLEM),
            "Manifest" if owner == "BodyFrame" => (size_of::<proto::Manifest>(), 2 * PROBLEM),
            "Manifest" => (0, MANIFEST),
            _ if owner == "Manifest" => (0, MANIFEST_COPIES * 128),
            _ => (0, 128),
        };
        Cost { slot: if is_repeated { slot } else { 0 }, each, byte: 0 }
    }

    pub fn of_string(owner: &str, is_repeated: bool) -> Cost {
        let slot = if is_repeated { size_of::<String>() } else { 0 };
        match owner {
            "Manifest" | "ActionSpec" | "PerceptSpec" => {
                Cost { slot: 0, each: MANIFEST_COPIES * (slot + BLOCK), byte: MANIFEST_COPIES }
            }
            // Only a refusal quotes these, and a save is weighed by itself.
            "Hello" | "Recovery" | "Part" => Cost { slot, each: BLOCK, byte: 1 },
            // The parser's, the core's, and those in a problem that quotes it.
            _ => Cost { slot, each: BLOCK, byte: 4 },
        }
    }

    /// Of an id in a list. It stands for an item.
    pub const ID: Cost = Cost { slot: 0, each: 56 + PROBLEM, byte: 0 };
    /// Of a code or a symbol's length in a Packed: at worst a cell of a list, with its share of a structure.
    pub const CODE: Cost = Cost { slot: 0, each: 112, byte: 0 };
    /// What a code costs on top if it may stand for a short string, which is copied at each use.
    pub const TEXT: usize = 112;
    pub const DOUBLE: Cost = Cost { slot: 0, each: 16, byte: 0 };

    /// Of the `nth` value in a row, from 0. A list begins with four slots, and doubles.
    pub fn value(self, nth: usize, bytes: usize) -> usize {
        self.slot * [4, 0, 2][nth.min(2)] + self.each + self.byte * bytes
    }
}
