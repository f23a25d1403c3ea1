//! Names of atoms and predicates.
//!
//! There is no symbol table: a short name lies in the term itself and a long one is counted, so ever-new object ids
//! cost nothing once nothing refers to them, and threads share no lock.

use std::fmt;

use serde::{Deserialize, Serialize};
use triomphe::Arc;

use super::Term;
use crate::text::{is_word, write_literal};

const INLINE: usize = 14;

/// A name, with its namespace and strong negation written into it: `bag::~full`.
#[derive(Clone, PartialEq, Eq)]
pub struct Name(Repr);

#[derive(Clone, PartialEq, Eq)]
enum Repr {
    /// The bytes, zero-padded, and then their count.
    Short([u8; INLINE + 1]),
    Long(Arc<(u64, Box<str>)>),
}

/// The fingerprint of a name and an arity, under which beliefs and plans are filed.
///
/// It is the same in every process. Nothing that an agent can observe is ordered by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(pub u64);

impl Key {
    /// Folds another value into the fingerprint.
    #[inline]
    pub const fn mix(self, value: u64) -> Key {
        let wide = (self.0 ^ value ^ 0x243f_6a88_85a3_08d3) as u128 * 0x9e37_79b9_7f4a_7c15;
        Key((wide as u64 ^ (wide >> 64) as u64).rotate_left(23))
    }

    /// The fingerprint of any text.
    pub fn of_text(text: &str) -> Key {
        text.as_bytes().chunks(8).fold(Key(text.len() as u64), |key, chunk| {
            key.mix(chunk.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)))
        })
    }
}

impl Name {
    /// A name of any length.
    #[inline]
    pub fn new(text: &str) -> Name {
        if text.len() <= INLINE {
            Name::short(text)
        } else {
            Name(Repr::Long(Arc::new((Key::of_text(text).0, text.into()))))
        }
    }

    /// A name of at most 14 bytes, for constants.
    #[inline]
    pub const fn short(text: &str) -> Name {
        let mut bytes = [0; INLINE + 1];
        bytes.split_at_mut(INLINE).0.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        bytes[INLINE] = text.len() as u8;
        Name(Repr::Short(bytes))
    }

    /// The whole name.
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Repr::Short(_) => std::str::from_utf8(self.as_bytes()).unwrap_or_default(),
            Repr::Long(long) => &long.1,
        }
    }

    /// The whole name, which is quicker to get as bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        match &self.0 {
            Repr::Short(bytes) => &bytes[..usize::from(bytes[INLINE])],
            Repr::Long(long) => long.1.as_bytes(),
        }
    }

    /// How many more parts of a term it counts as, for its length.
    #[inline(always)]
    pub fn extra_size(&self) -> u32 {
        if let Repr::Long(long) = &self.0 { (long.1.len() / 64) as u32 } else { 0 }
    }

    /// Whether this is the given name.
    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.as_bytes() == text.as_bytes()
    }

    /// The key of a predicate whose name has at most 14 bytes, for constants.
    pub const fn short_key(text: &str, arity: usize) -> Key {
        let name = Name::short(text);
        let key = match &name.0 {
            Repr::Short(bytes) => hash_short(bytes).mix(arity as u64),
            Repr::Long(_) => Key(0),
        };
        std::mem::forget(name);
        key
    }

    /// The key of the predicate with this name and arity.
    #[inline(always)]
    pub fn key(&self, arity: usize) -> Key {
        match &self.0 {
            Repr::Short(bytes) => hash_short(bytes),
            Repr::Long(long) => Key(long.0),
        }
        .mix(arity as u64)
    }

    /// The namespace (`None` for the default one), whether it is strongly negated, and the bare functor.
    pub fn parts(&self) -> (Option<&str>, bool, &str) {
        let text = self.as_str();
        // Making a searcher takes longer than looking through a name.
        let (namespace, rest) = match self.has_colon().then(|| text.split_once("::")).flatten() {
            Some((namespace, rest)) if !text.starts_with('\'') => (Some(namespace), rest),
            _ => (None, text),
        };
        rest.strip_prefix('~').map_or((namespace, false, rest), |functor| (namespace, true, functor))
    }

    #[inline]
    fn has_colon(&self) -> bool {
        match &self.0 {
            Repr::Short(bytes) => bytes.iter().fold(false, |found, byte| found | (*byte == b':')),
            Repr::Long(long) => long.1.contains(':'),
        }
    }

    /// The inverse of [`Name::parts`].
    #[inline]
    pub fn from_parts(namespace: Option<&str>, negated: bool, functor: &str) -> Name {
        let tilde = if negated { "~" } else { "" };
        match namespace {
            Some(namespace) if namespace != "default" => Name::new(&format!("{namespace}::{tilde}{functor}")),
            _ if negated => Name::new(&format!("~{functor}")),
            _ => Name::new(functor),
        }
    }

    /// The same name in the default namespace, which is the only one that a body knows.
    pub fn without_namespace(&self) -> Name {
        match self.has_colon().then(|| self.parts()) {
            Some((Some(_), negated, functor)) => Name::from_parts(None, negated, functor),
            _ => self.clone(),
        }
    }

    /// As it prints, without the cost of a formatter for the usual name.
    pub fn text(&self) -> String {
        let text = self.as_str();
        if is_word(text) { text.to_owned() } else { self.to_string() }
    }

    /// The name that a text in quotes stands for. In Jason `'oak'` is not `oak`, so an ordinary word keeps its quotes.
    /// Any other text loses them, to equal the name that a game sends.
    pub fn meaning_of_quoted(text: String) -> String {
        if keeps_quotes(&text) { format!("'{text}'") } else { text }
    }

    /// The whole name, without the quotes that `'oak'` keeps.
    pub fn unquoted(&self) -> &str {
        quoted_word(self.as_str()).unwrap_or(self.as_str())
    }

    /// Whether a literal of this name stays in the default namespace, wherever it is written.
    #[inline]
    pub fn is_global(functor: &str) -> bool {
        matches!(functor, "true" | "false" | "self" | "percept" | "default")
    }

    /// Whether the name reads back as itself if it stands in source text as it is.
    pub(super) fn needs_no_quotes(&self) -> bool {
        let (namespace, _, functor) = self.parts();
        (is_word(functor) || quoted_word(functor).is_some())
            && namespace.is_none_or(|space| is_word(space) && space != "default" && !Name::is_global(functor))
    }
}

/// A keyword does not, as it needs them in some places.
fn keeps_quotes(text: &str) -> bool {
    is_word(text) && !matches!(text, "true" | "false" | "if" | "elif" | "else" | "for" | "while")
}

fn quoted_word(name: &str) -> Option<&str> {
    name.strip_prefix('\'')?.strip_suffix('\'').filter(|word| keeps_quotes(word))
}

#[inline]
const fn hash_short(bytes: &[u8; INLINE + 1]) -> Key {
    // Two whole words, which overlap by a byte.
    let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) else { return Key(0) };
    Key(0).mix(u64::from_le_bytes(*first)).mix(u64::from_le_bytes(*last))
}

impl Default for Name {
    fn default() -> Name {
        Name::short("")
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_literal(f, self.as_str(), self.needs_no_quotes(), &[] as &[Term])
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::hash::Hash for Name {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.key(0).0);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> std::cmp::Ordering {
        self.as_bytes().cmp(other.as_bytes())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
        String::deserialize(deserializer).map(|text| Name::new(&text))
    }
}
