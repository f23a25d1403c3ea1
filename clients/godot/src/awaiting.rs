//! Which methods of a script wait. Godot does not tell, so it is read from the source, or from what an export noted of it.

use godot::classes::{ClassDb, FileAccess, Script};
use godot::prelude::*;

const NOTED: &str = "res://addons/mindwire/awaiting.json";

/// `None` if there is no telling.
pub fn of_script(script: &Gd<Script>) -> Option<Vec<String>> {
    let source = script.get_source_code().to_string();
    if !source.is_empty() {
        return Some(in_source(&source));
    }
    let noted = FileAccess::file_exists(NOTED).then(|| FileAccess::get_file_as_string(NOTED))?;
    let noted = ClassDb::singleton().class_call_static("JSON", "parse_string", &[noted.to_variant()]);
    let methods = noted.try_to::<VarDictionary>().ok()?.get(&script.get_path())?;
    Some(methods.try_to::<VarArray>().ok()?.iter_shared().map(|name| name.to_string()).collect())
}

/// The script's own functions that have an `await`, and not those of its inner classes.
pub fn in_source(source: &str) -> Vec<String> {
    let (mut awaiting, mut function) = (Vec::new(), None);
    for line in code_of(source).lines() {
        let words =
            || line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
        if line.starts_with(|first: char| first.is_alphabetic() || first == '@') {
            function = words().skip_while(|word| *word != "func").nth(1).map(String::from);
        }
        if words().any(|word| word == "await") {
            awaiting.extend(function.take());
        }
    }
    awaiting
}

/// Without comments and strings, and with each statement on one line.
fn code_of(source: &str) -> String {
    let (mut code, mut rest, mut brackets) = (String::new(), source.trim_start_matches('\u{feff}'), 0_usize);
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        match letter {
            '#' => length = rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => length = string_length(rest),
            '\\' => length = rest.find('\n').map_or(rest.len(), |end| end + 1),
            '\n' if brackets > 0 => code.push(' '),
            _ => code.push(letter),
        }
        brackets = (brackets + usize::from("([{".contains(letter))).saturating_sub(usize::from(")]}".contains(letter)));
        rest = &rest[length..];
    }
    code
}

fn string_length(text: &str) -> usize {
    let quote = ["\"\"\"", "'''"].into_iter().find(|quote| text.starts_with(quote)).unwrap_or(&text[..1]);
    let mut letters = text.char_indices().skip(quote.len());
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if text[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    text.len()
}
