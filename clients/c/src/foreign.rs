//! The caller's memory as Rust values, and the library's as the caller may read it.

use std::ffi::{CStr, c_char};

use crate::status::{Done, bad_argument};
use crate::terms::MwTerm;

/// A name and its value.
#[repr(C)]
pub struct MwPair {
    pub name: *const c_char,
    pub value: *const c_char,
}

pub unsafe fn given<'a, T>(what: &str, pointer: *const T) -> Done<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| bad_argument(format!("`{what}` is null")))
}

pub unsafe fn list<'a, T>(what: &str, first: *const T, count: usize) -> Done<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if first.is_null() || count > isize::MAX as usize / size_of::<T>() {
        return Err(bad_argument(format!("`{what}` is null or too short for its count of {count}")));
    }
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

pub unsafe fn text<'a>(what: &str, pointer: *const c_char) -> Done<&'a str> {
    unsafe { optional_text(what, pointer) }?.ok_or_else(|| bad_argument(format!("`{what}` is null")))
}

pub unsafe fn optional_text<'a>(what: &str, pointer: *const c_char) -> Done<Option<&'a str>> {
    (!pointer.is_null()).then(|| utf8(what, unsafe { CStr::from_ptr(pointer) }.to_bytes())).transpose()
}

pub fn utf8<'a>(what: &str, bytes: &'a [u8]) -> Done<&'a str> {
    str::from_utf8(bytes).map_err(|error| bad_argument(format!("`{what}` is not UTF-8: {error}")))
}

pub unsafe fn pairs(what: &str, first: *const MwPair, count: usize) -> Done<Vec<(String, String)>> {
    let read = |pair: &MwPair| unsafe { Ok((text(what, pair.name)?.into(), text(what, pair.value)?.into())) };
    unsafe { list(what, first, count) }?.iter().map(read).collect()
}

/// Where a result goes. It is checked before the work, so that a null one changes nothing.
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub unsafe fn needed(what: &str, pointer: *mut T) -> Done<Out<T>> {
        if pointer.is_null() { Err(bad_argument(format!("`{what}` is null"))) } else { Ok(Out(pointer)) }
    }

    pub unsafe fn optional(pointer: *mut T) -> Out<T> {
        Out(pointer)
    }

    pub fn give(self, value: T) {
        if !self.0.is_null() {
            unsafe { self.0.write(value) }
        }
    }
}

/// Owns what the caller has pointers to, until it is cleared.
#[derive(Default)]
pub struct Lent {
    bytes: Vec<Vec<u8>>,
    terms: Vec<Vec<MwTerm>>,
    pairs: Vec<MwPair>,
}

// Its pointers lead only into itself.
unsafe impl Send for Lent {}

impl Lent {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.terms.clear();
        self.pairs.clear();
    }

    pub fn bytes(&mut self, bytes: Vec<u8>) -> *const u8 {
        self.bytes.push_mut(bytes).as_ptr()
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        self.bytes([text.as_bytes(), &[0]].concat()).cast()
    }

    pub fn terms(&mut self, terms: Vec<MwTerm>) -> *const MwTerm {
        if terms.is_empty() { std::ptr::null() } else { self.terms.push_mut(terms).as_ptr() }
    }

    /// It holds one such list at a time.
    pub fn pairs(&mut self, pairs: &[(String, String)]) -> *const MwPair {
        self.pairs =
            pairs.iter().map(|(name, value)| MwPair { name: self.text(name), value: self.text(value) }).collect();
        self.pairs.as_ptr()
    }
}
