//! Terms as bytes that sort as the terms do, many in one block of memory.
//!
//! A term is a tree of small allocations, and comparing with one that was stored ticks ago misses the cache on each.

use smallvec::SmallVec;

use crate::Term;

/// Ends a list of terms, and sorts before any term.
const END: u8 = 0;
// The sorts of term, in their order.
const VARIABLE: u8 = 1;
const NUMBER: u8 = 2;
const STRING: u8 = 3;
const LIST: u8 = 4;
const LITERAL: u8 = 5;
const SIGN: u64 = 1 << 63;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Keys {
    bytes: Vec<u8>,
    ends: SmallVec<[u32; 4]>,
}

impl Keys {
    pub fn push(&mut self, term: &Term) {
        encode(term, &mut self.bytes);
        self.ends.push(self.bytes.len() as u32);
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, place: u32) -> &[u8] {
        let place = place as usize;
        &self.bytes[place.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[place] as usize]
    }
}

pub(super) fn key(term: &Term) -> Vec<u8> {
    let mut key = Vec::with_capacity(64);
    encode(term, &mut key);
    key
}

fn encode(term: &Term, key: &mut Vec<u8>) {
    // No byte of UTF-8 is 255, so there is room for `END` below them.
    let text = |sort: u8, text: &str, key: &mut Vec<u8>| {
        key.push(sort);
        key.extend(text.bytes().map(|byte| byte + 1));
        key.push(END);
    };
    let all = |terms: &[Term], key: &mut Vec<u8>| {
        terms.iter().for_each(|term| encode(term, key));
        key.push(END);
    };
    match term {
        Term::Variable(number) => {
            key.push(VARIABLE);
            key.extend(number.to_be_bytes());
        }
        Term::Number(value) => {
            // Adding zero turns -0 into 0.
            let bits = (value + 0.0).to_bits();
            key.push(NUMBER);
            key.extend(if bits & SIGN == 0 { bits | SIGN } else { !bits }.to_be_bytes());
        }
        Term::String(string) => text(STRING, string, key),
        Term::List(items) => {
            key.push(LIST);
            all(items, key);
        }
        Term::Atom(name) | Term::Structure { name, .. } => {
            text(LITERAL, name, key);
            all(term.args(), key);
            all(term.annotations(), key);
        }
    }
}

/// The term of a key.
pub(super) fn decode(mut key: &[u8]) -> Term {
    next(&mut key).expect("a key holds a term")
}

/// `None` at the end of a list.
fn next(key: &mut &[u8]) -> Option<Term> {
    let text = |key: &mut &[u8]| {
        let text = key.split_off(..=key.iter().position(|&byte| byte == END)?)?.split_last()?.1;
        String::from_utf8(text.iter().map(|byte| byte - 1).collect()).ok()
    };
    let all = |key: &mut &[u8]| std::iter::from_fn(|| next(key)).collect::<Vec<_>>();
    Some(match *key.split_off_first()? {
        VARIABLE => Term::Variable(u32::from_be_bytes(key.split_off(..4)?.try_into().ok()?)),
        NUMBER => {
            let bits = u64::from_be_bytes(key.split_off(..8)?.try_into().ok()?);
            Term::Number(f64::from_bits(if bits & SIGN == 0 { !bits } else { bits ^ SIGN }))
        }
        STRING => Term::String(text(key)?),
        LIST => Term::List(all(key)),
        LITERAL => match (text(key)?, all(key), all(key)) {
            (name, args, annotations) if args.is_empty() && annotations.is_empty() => Term::Atom(name),
            (name, args, annotations) => Term::Structure { name, args, annotations },
        },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn any_term() -> impl Strategy<Value = Term> {
        let text = || prop::collection::vec(prop::sample::select(&['\0', 'a', 'b', '\u{10ffff}']), 0..3);
        let text = move || text().prop_map(String::from_iter);
        let number = prop::sample::select(&[f64::NEG_INFINITY, -2.5, -1.0, -0.0, 0.0, 1.0, 256.0, f64::NAN]);
        let leaf = prop_oneof![
            text().prop_map(Term::Atom),
            text().prop_map(Term::String),
            number.prop_map(Term::Number),
            (254..258_u32).prop_map(Term::Variable),
        ];
        leaf.prop_recursive(3, 12, 3, move |term| {
            let all = || prop::collection::vec(term.clone(), 0..3);
            let structure = |(name, args, annotations)| Term::Structure { name, args, annotations };
            prop_oneof![all().prop_map(Term::List), (text(), all(), all()).prop_map(structure)]
        })
    }

    proptest! {
            #[test]
            fn keys_sort_as_their_terms_and_give_them_back(terms in prop::collection::vec(any_term(), 0..20)) {
                let mut all = Keys::default();
    terms.iter().for_each(|term| all.push(term));
    let keys: Vec<_> = (0..all.len() as u32).map(|place| all.get(place)).collect();
    for (key, term) in keys.iter().zip(&terms) {
                    prop_assert_eq!(&decode(key), term);
                    prop_assert!(keys.iter().zip(&terms).all(|(other, its)| key.cmp(other) == term.cmp(its)));
                }
            }
        }
}
