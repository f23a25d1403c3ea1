//! The outline of a file.

use lsp_types::{DocumentSymbol, SymbolKind};
use mind_lang::analysis::{Declaration, Declared};
use mind_lang::ir::Trigger;

use super::Cursor;
use super::documents::Lines;

const LONGEST_NAME: usize = 100;

pub(super) fn of(cursor: &Cursor) -> Vec<DocumentSymbol> {
    cursor.analysis.outline(cursor.file).iter().filter_map(|declaration| symbol(declaration, cursor.lines)).collect()
}

fn symbol(declaration: &Declaration, lines: &Lines) -> Option<DocumentSymbol> {
    let kind = match declaration.kind {
        Declared::Belief | Declared::Threshold => SymbolKind::CONSTANT,
        Declared::Rule => SymbolKind::PROPERTY,
        Declared::Goal => SymbolKind::KEY,
        Declared::Plan(Trigger::Added | Trigger::Removed) => SymbolKind::EVENT,
        Declared::Plan(_) => SymbolKind::FUNCTION,
        Declared::Behavior => SymbolKind::CLASS,
        Declared::Role => SymbolKind::VARIABLE,
        Declared::Remember => SymbolKind::FIELD,
        Declared::Effect => SymbolKind::OPERATOR,
        Declared::Phase => SymbolKind::METHOD,
        Declared::Emotion => SymbolKind::ENUM,
        Declared::Directive => SymbolKind::MODULE,
        Declared::Unknown => return None,
    };
    let heading = lines.text(declaration.heading).lines().map(|line| line.split(" //").next().unwrap_or(line));
    let heading = heading.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let (name, context) = heading.split_once(" : ").map_or((&*heading, None), |(name, context)| (name, Some(context)));
    let short = |text: &str| text.chars().take(LONGEST_NAME).collect::<String>();
    let parts: Vec<DocumentSymbol> = declaration.parts.iter().filter_map(|part| symbol(part, lines)).collect();
    #[allow(deprecated, reason = "the struct has no other constructor")]
    (!name.is_empty()).then(|| DocumentSymbol {
        name: short(name),
        detail: context.map(short),
        kind,
        tags: None,
        deprecated: None,
        range: lines.range(declaration.span),
        selection_range: lines.range(declaration.name_span),
        children: (!parts.is_empty()).then_some(parts),
    })
}
