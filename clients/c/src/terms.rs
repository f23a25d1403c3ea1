//! Terms as trees of structs.

use std::cell::RefCell;
use std::ffi::c_char;

use body_client::Term;

use crate::foreign::{Lent, Out, given, list, text, utf8};
use crate::status::{Done, MwStatus, bad_argument, guard};

/// What a term is.
#[repr(u32)]
pub enum MwTermKind {
    /// Only in what you give. A whole term with no arguments is source text, as in `(MwTerm){.text = "see(cat)"}`. Any
    /// other is a name, so an argument is always one atom.
    Auto,
    /// An atom, or with arguments or annotations a structure.
    Name,
    Number,
    String,
    /// Its items are its arguments.
    List,
    /// Equal numbers in one term are one variable.
    Variable,
}

/// A value of the agent language.
#[repr(C)]
pub struct MwTerm {
    /// An `MwTermKind`.
    pub kind: u32,
    /// The length of `text`. Leave it 0 for text that has no NUL but at its end.
    pub text_bytes: u32,
    /// A name or a string. In what the library gives, it is never null.
    pub text: *const c_char,
    /// The value of a number, or the number of a variable.
    pub number: f64,
    /// The arguments, and after them the annotations.
    pub args: *const MwTerm,
    pub arg_count: u32,
    pub annotation_count: u32,
}

const AUTO: u32 = MwTermKind::Auto as u32;
const NAME: u32 = MwTermKind::Name as u32;
const NUMBER: u32 = MwTermKind::Number as u32;
const STRING: u32 = MwTermKind::String as u32;
const LIST: u32 = MwTermKind::List as u32;
const VARIABLE: u32 = MwTermKind::Variable as u32;

pub unsafe fn term(what: &str, term: *const MwTerm) -> Done<Term> {
    unsafe { read(what, given(what, term)?, 1) }
}

pub unsafe fn terms(what: &str, first: *const MwTerm, count: usize) -> Done<Vec<Term>> {
    unsafe { list(what, first, count)?.iter().map(|term| read(what, term, 1)).collect() }
}

/// For percepts, events, beliefs and reasons.
pub fn fact(what: &str, term: Term) -> Done<Term> {
    if term.is_ground() {
        Ok(term)
    } else {
        Err(bad_argument(format!("`{what}` has a variable in it, so it is no fact: {term}")))
    }
}

pub unsafe fn facts(what: &str, first: *const MwTerm, count: usize) -> Done<Vec<Term>> {
    unsafe { terms(what, first, count) }?.into_iter().map(|term| fact(what, term)).collect()
}

unsafe fn read(what: &str, term: &MwTerm, depth: usize) -> Done<Term> {
    let bad = |cause: &str| Err(bad_argument(format!("in `{what}`, {cause}")));
    if depth > Term::MAX_DEPTH {
        return bad(&format!("a term has more than {} levels", Term::MAX_DEPTH));
    }
    let words = || match term.text_bytes {
        0 if term.text.is_null() => {
            Err(bad_argument(format!("in `{what}`, a term's `text` is null; a number needs its `kind`")))
        }
        0 => unsafe { text(what, term.text) },
        length => utf8(what, unsafe { list(what, term.text.cast(), length as usize) }?),
    };
    let parts = unsafe { list(what, term.args, term.arg_count as usize + term.annotation_count as usize) }?;
    let (args, annotations) = parts.split_at(term.arg_count as usize);
    let all = |parts: &[MwTerm]| parts.iter().map(|part| unsafe { read(what, part, depth + 1) }).collect::<Done<_>>();
    match term.kind {
        AUTO if depth == 1 && parts.is_empty() => words()?.parse().or_else(|error| bad(&format!("{error}"))),
        AUTO | NAME => match words()? {
            "" => bad("a name is empty"),
            name => Ok(Term::literal(name.into(), all(args)?, all(annotations)?)),
        },
        NUMBER if term.number.is_finite() => Ok(Term::Number(term.number)),
        NUMBER => bad("a number is not finite"),
        STRING => Ok(Term::string(words()?)),
        LIST => Ok(Term::List(all(args)?)),
        VARIABLE => Ok(Term::Variable(term.number as u32)),
        kind => bad(&format!("{kind} is no MwTermKind")),
    }
}

pub fn lend(term: &Term, lent: &mut Lent) -> *const MwTerm {
    let root = written(term, lent);
    lent.terms(vec![root])
}

fn written(term: &Term, lent: &mut Lent) -> MwTerm {
    let (kind, words, number, args) = match term {
        Term::Atom(name) | Term::Structure { name, .. } => (NAME, name.as_str(), 0.0, term.args()),
        Term::Number(value) => (NUMBER, "", *value, &[][..]),
        Term::String(text) => (STRING, text.as_str(), 0.0, &[][..]),
        Term::List(items) => (LIST, "", 0.0, &items[..]),
        Term::Variable(number) => (VARIABLE, "", f64::from(*number), &[][..]),
    };
    let parts = args.iter().chain(term.annotations()).map(|part| written(part, lent)).collect();
    MwTerm {
        kind,
        text_bytes: words.len() as u32,
        text: if words.is_empty() { c"".as_ptr() } else { lent.text(words) },
        number,
        args: lent.terms(parts),
        arg_count: args.len() as u32,
        annotation_count: term.annotations().len() as u32,
    }
}

thread_local! {
    static PARSED: RefCell<Lent> = RefCell::default();
    static PRINTED: RefCell<Lent> = RefCell::default();
}

/// Reads a term, such as one in source text, as the library would. The result lasts until this thread's next `mw_parse`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_parse(source: *const MwTerm, parsed: *mut *const MwTerm) -> MwStatus {
    guard(|| {
        let (parsed, term) = unsafe { (Out::needed("parsed", parsed)?, term("source", source)?) };
        PARSED.with_borrow_mut(|lent| {
            lent.clear();
            parsed.give(lend(&term, lent));
        });
        Ok(())
    })
}

/// Gives a term as source text, and its length unless `bytes` is null. It lasts until this thread's next `mw_print`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_print(term: *const MwTerm, source: *mut *const c_char, bytes: *mut usize) -> MwStatus {
    guard(|| {
        let (source, text) = unsafe { (Out::needed("source", source)?, self::term("term", term)?.to_string()) };
        PRINTED.with_borrow_mut(|lent| {
            lent.clear();
            source.give(lent.text(&text));
        });
        unsafe { Out::optional(bytes) }.give(text.len());
        Ok(())
    })
}

/// Says whether a term is this pattern with its variables filled in. Annotations do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_matches(pattern: *const MwTerm, term: *const MwTerm, matches: *mut bool) -> MwStatus {
    guard(|| unsafe {
        Out::needed("matches", matches)?.give(self::term("pattern", pattern)?.matches(&self::term("term", term)?));
        Ok(())
    })
}
