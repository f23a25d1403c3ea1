//! docs/internal-actions.md is made from the table. `UPDATE_DOCS=1 cargo test -p mind-tools reference` rewrites it.

use std::path::Path;

use mind_lang::ir::{Builtin, Function, Place};

const HEAD: &str = "# Internal actions and functions

An argument marked `+` must be bound, one marked `-` is given back, and `?` is either. Brackets hold what may be left
out. An action that \"holds for each\" has several solutions: a context or a `for` can try them all, and a step takes the
first. Actions marked *step* cannot stand in a condition.

A wrong argument fails the step. In a condition it is reported, and that call counts as false. [jason.md](jason.md) lists
what differs from Jason.

This page is generated from `term/src/engine/builtin.rs` by `UPDATE_DOCS=1 cargo test -p mind-tools reference`.
";

fn page() -> String {
    let actions = Builtin::ALL.iter().map(|one| (one.subject(), one.name(), one.usage(), one.place(), one.text()));
    let functions = Function::ALL.iter().map(|one| (one.subject(), one.name(), one.usage(), one.place(), one.text()));
    let (mut page, mut section) = (HEAD.to_owned(), "");
    for (subject, name, usage, place, text) in actions.chain(functions) {
        if std::mem::replace(&mut section, subject) != subject {
            page += &format!("\n## {subject}\n\n| Call | What it does |\n|---|---|\n");
        }
        page += &format!("| `{name}{usage}`{} | {text} |\n", if place == Place::Body { " *step*" } else { "" });
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/internal-actions.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    let saved = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(saved == page(), "run UPDATE_DOCS=1 cargo test -p mind-tools reference");
}
