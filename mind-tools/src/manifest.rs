//! `.body` files: a body's actions and percepts, a line each.

use std::path::Path;

use mind_core::{ActionKind, ActionSpec, Manifest};
use mind_lang::Diagnostics;
use mind_lang::ir::{Diagnostic, Sources, decode};

use crate::files;
use crate::lines::{Parsed, Piece, lines};

/// Reads a `.body` file. The kind of body is named after it.
///
/// # Errors
/// Every bad line, or why the file cannot be read.
pub fn read_manifest(path: &Path) -> Result<Manifest, Diagnostics> {
    let mut manifest =
        Manifest { kind: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), ..Manifest::default() };
    let mut sources = Sources::default();
    let list =
        read_into(&mut manifest, path, &mut sources).unwrap_or_else(|message| vec![Diagnostic::unplaced(message)]);
    if list.is_empty() { Ok(manifest) } else { Err(Diagnostics { list, sources }) }
}

/// Adds a file to the sources, and gives its number and text.
pub(crate) fn load(path: &Path, sources: &mut Sources) -> Result<(u32, String), String> {
    let name = path.to_string_lossy();
    let text =
        files::read(&name).and_then(|bytes| decode(&bytes)).map_err(|why| format!("cannot read {name}: {why}"))?;
    Ok((sources.add(&name, text.clone()), text))
}

/// Adds a file's lines to a manifest, and gives the bad ones.
pub(crate) fn read_into(
    manifest: &mut Manifest,
    path: &Path,
    sources: &mut Sources,
) -> Result<Vec<Diagnostic>, String> {
    let (file, text) = load(path, sources)?;
    Ok(lines(file, &text).filter_map(|line| declare(manifest, line).err()).map(|error| *error).collect())
}

/// An `action` or a `percept` line. A later line for the same action replaces an earlier one.
pub(crate) fn declare(manifest: &mut Manifest, line: Piece) -> Parsed<()> {
    const FORMS: &str = "write `action NAME/ARITY atomic|fixed|open CHANNEL...` or `percept NAME/ARITY`";
    let (word, rest) = line.first();
    if !matches!(word.text, "action" | "percept") {
        return Err(word
            .error(format!("a body has no `{}`", word.text), FORMS)
            .suggest(word.text, ["action", "percept"])
            .into());
    }
    let (signature, rest) = rest.first();
    let parsed = signature.split_last('/').and_then(|(name, arity)| Some((name, arity.text.parse().ok()?)));
    let (name, arity) =
        parsed.filter(|(name, _)| !name.is_empty()).ok_or_else(|| signature.error("expected NAME/ARITY", FORMS))?;
    let name = name.name()?;
    if word.text == "percept" {
        manifest.percepts.push((name, arity));
        return if rest.is_empty() { Ok(()) } else { Err(rest.error("a percept has nothing after its arity", FORMS)) };
    }
    let (kind, channels) = rest.first();
    let kind = match kind.text {
        "atomic" => ActionKind::Atomic,
        "fixed" => ActionKind::Fixed,
        "open" => ActionKind::Open,
        _ => return Err(kind.error("expected `atomic`, `fixed` or `open`", FORMS)),
    };
    let channels = channels.words().map(|channel| channel.without_last(',').name()).collect::<Parsed<_>>()?;
    manifest.actions.retain(|earlier| earlier.name != name || earlier.arity != arity);
    manifest.actions.push(ActionSpec { name, arity, kind, channels });
    Ok(())
}
