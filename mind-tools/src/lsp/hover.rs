//! What a name means.

use std::path::Path;

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};
use mind_core::{ActionKind, ActionSpec, Manifest};
use mind_lang::analysis::{Analysis, Declaration, Declared, Place, Symbol};
use mind_lang::ir::{Builtin, Function};

use super::{Cursor, words};

const MOST_DECLARATIONS: usize = 8;
const MOST_LINES: usize = 12;

pub(super) fn at(cursor: &Cursor) -> Option<Hover> {
    let symbol = cursor.analysis.symbol_at(cursor.file, cursor.offset)?;
    let place = symbol.place.unwrap_or(Place::Value);
    let mut parts = standard(&symbol.name);
    let declarations = cursor.analysis.declarations_of(&symbol);
    // A program may use these words for names of its own.
    if declarations.is_empty()
        || place == Place::EmotionClause && declarations.iter().all(|own| own.name_span != symbol.span)
    {
        parts.extend(words::find(place, &symbol.name, symbol.arity).map(|word| explained(word.usage, word.text)));
    }
    parts.extend(cursor.bodies.iter().filter_map(|body| of_body(body, &symbol, place)));
    parts.extend(declarations.iter().take(MOST_DECLARATIONS).map(|own| declared(cursor.analysis, own)));
    if declarations.len() > MOST_DECLARATIONS {
        parts.push(format!("and {} more", declarations.len() - MOST_DECLARATIONS));
    }
    let contents = HoverContents::Markup(markdown(parts.join("\n\n---\n\n")));
    (!parts.is_empty()).then(|| Hover { contents, range: Some(cursor.lines.range(symbol.span)) })
}

pub(super) fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn explained(code: &str, text: &str) -> String {
    format!("```agentspeak\n{code}\n```\n{text}")
}

/// An internal action, a function, or both.
fn standard(name: &str) -> Vec<String> {
    let action = Builtin::named(name).map(|builtin| (builtin.usage(), builtin.text()));
    let function = Function::named(name).map(|function| (function.usage(), function.text()));
    action.into_iter().chain(function).map(|(usage, text)| explained(&format!("{name}{usage}"), text)).collect()
}

fn of_body(body: &Manifest, Symbol { name, arity, .. }: &Symbol, place: Place) -> Option<String> {
    let text = match place {
        Place::Step | Place::Action | Place::Effect => {
            describe_action(body, body.actions.iter().find(|action| action.name == *name && action.arity == *arity)?)
        }
        Place::Belief | Place::Condition | Place::Value if body.percepts.contains(&(name.clone(), *arity)) => {
            format!("A percept of the body `{}`.", body.kind)
        }
        _ => return None,
    };
    Some(explained(&format!("{name}/{arity}"), &text))
}

pub(super) fn describe_action(body: &Manifest, action: &ActionSpec) -> String {
    let lasts = match action.kind {
        ActionKind::Atomic => "takes no world time",
        ActionKind::Fixed => "lasts until it succeeds or fails",
        ActionKind::Open => "lasts until its plan or rule is left",
    };
    let channels = if action.channels.is_empty() { "no channel".to_owned() } else { action.channels.join(", ") };
    format!("An action of the body `{}`. It {lasts}, and occupies {channels}.", body.kind)
}

/// The start of a declaration's source, with the comment above it and its place.
fn declared(analysis: &Analysis, declaration: &Declaration) -> String {
    let (sources, span) = (analysis.sources(), declaration.span);
    let text = sources.text(span.file);
    let line_start = text[..span.start as usize].rfind('\n').map_or(0, |newline| newline + 1);
    let indent = &text[line_start..span.start as usize];
    let after = text[span.end as usize..].lines().next().unwrap_or_default();
    let remark = if after.trim_start_matches(['.', ' ', '\t']).starts_with("//") { after.len() } else { 0 };
    let mut lines = text[span.start as usize..span.end as usize + remark].lines();
    let shown = lines.by_ref().take(MOST_LINES).map(|line| line.strip_prefix(indent).unwrap_or(line));
    let mut code: Vec<&str> = shown.map(|line| &line[..line.floor_char_boundary(200)]).collect();
    code.extend(lines.next().map(|_| "    ..."));
    let file = Path::new(sources.name(span.file)).file_name().unwrap_or_default().display();
    let owner = analysis.outline(span.file).iter().find(|whole| whole.parts.iter().any(|part| part.span == span));
    let place = match owner.filter(|_| declaration.kind == Declared::Threshold) {
        Some(emotion) => format!("A threshold of the emotion `{}`, at {file}:{}", emotion.name, sources.line(span)),
        None => format!("{file}:{}", sources.line(span)),
    };
    let comment = if indent.trim().is_empty() { comment_above(&text[..line_start]) } else { String::new() };
    explained(&code.join("\n"), format!("{comment}\n\n{place}").trim_start())
}

/// The comment that `text` ends in, with no blank line after it.
fn comment_above(text: &str) -> String {
    let text = text.strip_suffix('\n').unwrap_or(text).trim_end_matches([' ', '\t']);
    if let Some((_, block)) = text.strip_suffix("*/").and_then(|open| open.rsplit_once("/*")) {
        let lines: Vec<&str> = block.lines().map(|line| line.trim().trim_matches('*').trim()).collect();
        return lines.join("\n").trim().to_owned();
    }
    let lines =
        text.rsplit('\n').map_while(|line| Some(line.trim().strip_prefix("//")?.trim_start_matches('/').trim()));
    lines.take(MOST_LINES).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join("\n")
}
