//! What may be typed at a position.

use std::collections::HashSet;

use lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionTextEdit, Documentation, Range, TextEdit};
use mind_lang::analysis::{Declared, Place, Typing};
use mind_lang::ir::{self, Builtin, Function, Name, Trigger};

use super::hover::{describe_action, markdown};
use super::{Cursor, words};

/// A generated program may have any number of names.
const MOST_OFFERED: usize = 2000;

struct Offers<'a> {
    cursor: &'a Cursor<'a>,
    typing: Typing,
    /// What an item replaces. Editors would not count the `.` of an internal action as part of the word.
    range: Range,
    items: Vec<CompletionItem>,
    offered: HashSet<(String, String)>,
}

pub(super) fn at(cursor: &Cursor) -> Vec<CompletionItem> {
    let Some(typing) = cursor.analysis.typing(cursor.file, cursor.offset) else { return Vec::new() };
    let (place, range) = (typing.place, cursor.lines.range(typing.span));
    let mut offers = Offers { cursor, typing, range, items: Vec::new(), offered: HashSet::new() };
    match place {
        Place::Goal => offers.declared(Kind::FUNCTION, &[Declared::Plan(Trigger::Achieve), Declared::Behavior]),
        Place::Emotion => offers.declared(Kind::ENUM, &[Declared::Emotion]),
        Place::Belief | Place::Condition | Place::Top | Place::Value => offers.beliefs(),
        Place::Step if offers.typing.is_in_effect => {}
        Place::Step | Place::Action => offers.actions(),
        Place::Effect => {
            offers.actions();
            offers.declared(Kind::FUNCTION, &[Declared::Behavior]);
        }
        Place::Channel => offers.channels(),
        Place::Heading => offers.roles(),
        _ => {}
    }
    if matches!(place, Place::Step | Place::Condition | Place::Value) {
        offers.variables();
        offers.standard();
    }
    for word in words::at(place) {
        offers.add(word.name(), Kind::KEYWORD, word.usage.to_owned(), word.text);
    }
    offers.items
}

impl Offers<'_> {
    fn add(&mut self, label: &str, kind: Kind, detail: String, text: &str) {
        // The editor narrows the list by what is typed, but after a `.` only dotted names can be meant.
        let fits = !self.cursor.lines.text(self.typing.span).contains('.') || label.contains('.');
        if label.is_empty()
            || !fits
            || self.items.len() >= MOST_OFFERED
            || !self.offered.insert((label.to_owned(), detail.clone()))
        {
            return;
        }
        self.items.push(CompletionItem {
            label: label.to_owned(),
            kind: Some(kind),
            detail: Some(detail),
            documentation: (!text.is_empty()).then(|| Documentation::MarkupContent(markdown(text.to_owned()))),
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(self.range, label.to_owned()))),
            ..CompletionItem::default()
        });
    }

    fn predicate(&mut self, name: &str, arity: usize, kind: Kind, text: &str) {
        if !name.is_empty() {
            let name = Name::new(name).text();
            self.add(&name, kind, format!("{name}/{arity}"), text);
        }
    }

    /// The half-typed name is part of the program too, and no use as an offer.
    fn used(&mut self, signatures: Vec<(String, usize)>, kind: Kind) {
        let typed = self.cursor.lines.text(self.typing.span);
        for (name, arity) in signatures.iter().filter(|(name, _)| name != typed && !matches!(&**name, "true" | "false"))
        {
            self.predicate(name, *arity, kind, "");
        }
    }

    fn declared(&mut self, kind: Kind, wanted: &[Declared]) {
        let typed = self.typing.span;
        for own in self.cursor.analysis.declarations().filter(|own| wanted.contains(&own.kind)) {
            if (own.name_span.file, own.name_span.start) != (typed.file, typed.start) {
                self.predicate(&own.name, own.arity, kind, "");
            }
        }
    }

    fn beliefs(&mut self) {
        for body in self.cursor.bodies {
            for (name, arity) in &body.percepts {
                self.predicate(name, *arity, Kind::EVENT, &format!("A percept of the body `{}`.", body.kind));
            }
        }
        self.declared(Kind::FIELD, &[Declared::Belief, Declared::Rule, Declared::Threshold]);
        self.used(self.cursor.analysis.beliefs(), Kind::FIELD);
    }

    fn actions(&mut self) {
        for body in self.cursor.bodies {
            for action in &body.actions {
                self.predicate(&action.name, action.arity, Kind::METHOD, &describe_action(body, action));
            }
        }
        if self.cursor.bodies.is_empty() {
            self.used(self.cursor.analysis.actions(), Kind::METHOD);
        }
    }

    fn channels(&mut self) {
        for channel in self.cursor.bodies.iter().flat_map(|body| &body.actions).flat_map(|action| &action.channels) {
            self.add(&Name::new(channel).text(), Kind::ENUM_MEMBER, "channel".to_owned(), "");
        }
    }

    fn roles(&mut self) {
        for name in std::mem::take(&mut self.typing.roles) {
            self.add(&name, Kind::VARIABLE, "role".to_owned(), "");
        }
    }

    fn variables(&mut self) {
        for name in std::mem::take(&mut self.typing.variables) {
            self.add(&name, Kind::VARIABLE, "variable".to_owned(), "");
        }
    }

    fn standard(&mut self) {
        let may_act = self.typing.place == Place::Step && !self.typing.is_in_effect;
        let fits = |builtin: &&Builtin| may_act || builtin.place() == ir::Place::Anywhere;
        for builtin in Builtin::ALL.iter().filter(fits) {
            let name = builtin.name();
            self.add(name, Kind::FUNCTION, format!("{name}{}", builtin.usage()), builtin.text());
        }
        for function in Function::ALL {
            self.add(
                function.name(),
                Kind::FUNCTION,
                format!("{}{}", function.name(), function.usage()),
                function.text(),
            );
        }
    }
}
