//! Weighs terms as if they shared all that is equal, which unlike what they do share is the same in every run.

use mind_lang::Term;
use mind_lang::ir::Key;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::weight::PART;

/// It knows a part by its hash alone, so that it takes a fraction of the memory that it counts.
#[derive(Default)]
pub struct Census {
    hashes: FxHashSet<u64>,
    /// The hashes of the parts that may be met again, by address.
    shared: FxHashMap<usize, u64>,
    pub bytes: u64,
    /// What equal parts take beyond that, as they are.
    pub repeated_bytes: u64,
}

impl Census {
    /// The term must outlive the census. Gives its hash.
    pub fn add(&mut self, term: &Term) -> u64 {
        let (mut cells, mut rest) = (Vec::new(), term);
        let mut hash = loop {
            if let Some(known) = rest.shared_address().and_then(|address| self.shared.get(&address)) {
                break *known;
            }
            break match rest {
                Term::Cons(cell) => {
                    cells.push((rest, &cell.head));
                    rest = &cell.tail;
                    continue;
                }
                Term::Struct(s) => {
                    let parts = s.args().iter().chain([s.annotations()]);
                    let hash = parts.fold(s.name().key(0), |hash, part| hash.mix(self.add_inner(part)));
                    self.count(rest, hash.0, 64 * u64::from(1 + s.name().extra_size()) + 16 * s.args().len() as u64)
                }
                Term::String(text) => self.count(rest, xxh3_64(text.as_bytes()), PART + text.len() as u64),
                Term::Atom(name) if name.extra_size() > 0 => {
                    self.count(rest, name.key(0).0, name.as_str().len() as u64)
                }
                Term::Var(number) => Key(2).mix(u64::from(*number)).0,
                _ => rest.fingerprint().0,
            };
        };
        for (cell, head) in cells.into_iter().rev() {
            let whole = Key(hash).mix(3).mix(self.add_inner(head));
            hash = self.count(cell, whole.0, PART);
        }
        hash
    }

    fn add_inner(&mut self, term: &Term) -> u64 {
        match term {
            Term::Number(value) => value.to_bits(),
            _ if term.shape().depth < 8 => self.add(term),
            _ => stacker::maybe_grow(64 << 10, 2 << 20, || self.add(term)),
        }
    }

    fn count(&mut self, term: &Term, hash: u64, bytes: u64) -> u64 {
        *if self.hashes.insert(hash) { &mut self.bytes } else { &mut self.repeated_bytes } += bytes;
        if let Some(address) = term.shared_address() {
            self.shared.insert(address, hash);
        }
        hash
    }
}
