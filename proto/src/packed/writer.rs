//! Items and terms into arrays.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::*;
use crate::v1::Packed;

const RECENT_SYMBOLS: usize = 512;

/// Builds one [`Packed`]. Each item begins with its own method, and a term is written from its root down.
#[derive(Clone, Debug, Default)]
pub struct Writer {
    packed: Packed,
    items: usize,
    /// By hash, the last symbol that had it. One that has been pushed out is written again, which costs less than a
    /// table of every object's id would.
    recent: Vec<Recent>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Recent {
    number: u32,
    start: u32,
}

impl Writer {
    /// How many items it has.
    pub fn items(&self) -> usize {
        self.items
    }

    /// Gives what has been written, if anything, and begins anew.
    pub fn take(&mut self) -> Option<Box<Packed>> {
        (self.items > 0).then(|| Box::new(std::mem::take(self).packed))
    }

    /// For a list of this writer's own whose items each have one id, `codes` codes and one term.
    pub fn retain(&mut self, codes: usize, keeps: impl Fn(u64) -> bool) {
        if self.packed.ids.iter().all(|&id| keeps(id)) {
            return;
        }
        let all = std::mem::take(self).packed;
        let copy = |reader: &mut Reader, id| {
            if !keeps(id) {
                (0..codes).try_for_each(|_| reader.code().map(drop))?;
                return reader.skip(1);
            }
            self.item(id);
            (0..codes).try_for_each(|_| reader.code().map(|code| self.code(code)))?;
            let mut terms = 1;
            while terms > 0 {
                let node = reader.node()?;
                terms = terms - 1 + node.parts();
                self.node(node);
            }
            Ok(())
        };
        Reader::new(&all).and_then(|reader| reader.each(copy)).expect("it was written here");
    }

    fn node(&mut self, node: Node) {
        match node {
            Node::Name { name, args, annotations } => self.name(name.text, args as usize, annotations as usize),
            Node::Number(value) => self.number(value),
            Node::Text(text) => self.text(text),
            Node::List(items) => self.list(items as usize),
            Node::Variable(number) => self.variable(number),
        }
    }

    /// Begins an item.
    #[inline]
    pub fn item(&mut self, id: u64) {
        self.items += 1;
        self.packed.ids.push(id);
    }

    /// Its term follows.
    #[inline]
    pub fn percept(&mut self, agent: u64, removed: bool) {
        self.item(agent);
        self.code(removed.into());
    }

    /// Its term follows.
    #[inline]
    pub fn start(&mut self, agent: u64, action: u64) {
        self.item(agent);
        self.code(START);
        self.packed.ids.push(action);
    }

    #[inline]
    pub fn cancel(&mut self, agent: u64, action: u64) {
        self.item(agent);
        self.code(CANCEL);
        self.packed.ids.push(action);
    }

    pub fn flush(&mut self, agent: u64) {
        self.item(agent);
        self.code(FLUSH);
    }

    pub fn phase(&mut self, agent: u64, behavior: &str, phase: &str) {
        self.item(agent);
        self.symbol(behavior, 0, 0);
        self.symbol(phase, 0, 0);
    }

    /// Its thresholds follow.
    pub fn emotion(&mut self, agent: u64, name: &str, level: f64, rate: f64, thresholds: usize) {
        self.item(agent);
        self.symbol(name, 0, 0);
        self.packed.numbers.extend([level, rate]);
        self.code(thresholds as u32);
    }

    pub fn threshold(&mut self, belief: &str, above: bool, holds: bool, level: f64, until: f64) {
        self.symbol(belief, 0, 0);
        self.code(u32::from(above) | u32::from(holds) << 1);
        self.packed.numbers.extend([level, until]);
    }

    /// An atom, or a structure whose arguments and annotations follow.
    #[inline]
    pub fn name(&mut self, name: &str, args: usize, annotations: usize) {
        match (args, annotations) {
            (0, 0) => self.symbol(name, KIND_BITS, ATOM),
            (_, 0) => {
                self.symbol(name, KIND_BITS, STRUCTURE);
                self.code(args as u32);
            }
            _ => {
                self.symbol(name, KIND_BITS, ANNOTATED);
                self.packed.codes.extend([args as u32, annotations as u32]);
            }
        }
    }

    #[inline]
    pub fn number(&mut self, value: f64) {
        let whole = value as u32 & u32::MAX >> KIND_BITS;
        // By their bits, so that -0 stays what it is.
        if f64::from(whole).to_bits() == value.to_bits() {
            self.code(whole << KIND_BITS | WHOLE);
        } else {
            self.code(NUMBER);
            self.packed.numbers.push(value);
        }
    }

    pub fn text(&mut self, text: &str) {
        self.symbol(text, KIND_BITS, TEXT);
    }

    /// Its items follow.
    pub fn list(&mut self, items: usize) {
        self.code((items as u32) << KIND_BITS | LIST);
    }

    pub fn variable(&mut self, number: u32) {
        self.packed.codes.extend([VARIABLE, number]);
    }

    #[inline]
    pub(super) fn code(&mut self, code: u32) {
        self.packed.codes.push(code);
    }

    fn symbol(&mut self, text: &str, shift: u32, kind: u32) {
        if self.recent.is_empty() {
            self.recent.resize(RECENT_SYMBOLS, Recent::default());
        }
        let Packed { symbols, symbol_bytes, codes, .. } = &mut self.packed;
        let mut hasher = FxHasher::default();
        hasher.write(text.as_bytes());
        let recent = &mut self.recent[hasher.finish() as usize % RECENT_SYMBOLS];
        let is_known = text.len() <= SHORT_SYMBOL_BYTES
            && symbol_bytes.get(recent.number as usize) == Some(&(text.len() as u32))
            && symbols.as_bytes()[recent.start as usize..].starts_with(text.as_bytes());
        if !is_known {
            *recent = Recent { number: symbol_bytes.len() as u32, start: symbols.len() as u32 };
            symbols.push_str(text);
            symbol_bytes.push(text.len() as u32);
        }
        codes.push(recent.number << shift | kind);
    }
}
