//! Follows an edit's key into a parsed `world.toml`.
//!
//! What an edit brings gets positions after the end of the file. So the ordinary reader checks it, and a mistake's position
//! says which edit made it.

use super::Edit;
use crate::scenario::reader::Complaint;
use crate::scenario::{KEYS, actions};
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

type Node<'a> = Spanned<DeValue<'a>>;

const LISTS: [&str; 7] = ["agents", "objects", "rules", "percepts", "orders", "obstacles", "ground"];

/// The edit's positions begin at `at`.
pub(crate) fn apply<'a>(root: &mut Node<'a>, edit: &'a Edit, at: usize) -> Result<(), Complaint> {
    let value = DeValue::parse(&edit.value).map_err(|error| Complaint::new(error.message()))?;
    let key: Vec<&str> = edit.key.split('.').collect();
    if let Some(meant) = misplaced(&key, root) {
        return Err(Complaint::new(format!("unknown key `{}`", edit.key)).hint(format!("did you mean `{meant}`?")));
    }
    let personalities = root.get_ref().get("personalities").cloned();
    Walk { key, value: moved(value, at + 1), span: at..at + 1, personalities }.enter(root, 0)
}

/// The right key, if this one leaves out the section that has its name, or has another.
fn misplaced(key: &[&str], root: &Node) -> Option<String> {
    let has = |section: &str, name: &str| match root.get_ref().get(section).map(Node::get_ref) {
        Some(DeValue::Array(entries)) => entries.iter().any(|entry| labels(entry).any(|label| label == name)),
        table => table.is_some_and(|table| table.get(name).is_some()),
    };
    let (sections, rest): (&[&str], _) = match *key {
        ["World", _, ..] => (&["values"], &key[1..]),
        [section @ ("kinds" | "bodies"), name, ..] if !has(section, name) => (&["bodies", "kinds"], &key[1..]),
        [section @ ("agents" | "objects"), name, ..] if !has(section, name) => (&["agents", "objects"], &key[1..]),
        [first, ..] if KEYS.contains(&first) => return None,
        _ => (&["values", "bodies", "kinds", "actions", "personalities", "agents", "objects"], key),
    };
    sections.iter().find(|section| has(section, rest[0])).map(|section| format!("{section}.{}", rest.join(".")))
}

fn moved(node: Node, by: usize) -> Node {
    let shift = |span: Range<usize>| span.start + by..span.end + by;
    let span = shift(node.span());
    let value = match node.into_inner() {
        DeValue::Array(items) => DeValue::Array(items.into_iter().map(|item| moved(item, by)).collect()),
        DeValue::Table(table) => {
            let entries = table.into_iter();
            let entries =
                entries.map(|(key, item)| (Spanned::new(shift(key.span()), key.into_inner()), moved(item, by)));
            DeValue::Table(entries.collect())
        }
        plain => plain,
    };
    Spanned::new(span, value)
}

/// What an entry of a list can be called.
fn labels<'a>(entry: &'a Node) -> impl Iterator<Item = &'a str> {
    ["name", "body", "kind"].into_iter().filter_map(|key| entry.get_ref().get(key)?.get_ref().as_str())
}

/// For a table whose keys the author chooses, what they name. A slip in such a key would declare something new.
fn declares(path: &[&str]) -> Option<&'static str> {
    Some(match path {
        ["bodies"] => "body",
        ["kinds"] => "kind",
        ["actions"] => "action",
        ["personalities"] => "personality",
        ["values"] | ["bodies" | "kinds", _, "values"] => "value",
        ["bodies" | "kinds", _, "offers"] => "offer",
        ["actions", _, "needs"] => "need",
        _ => return None,
    })
}

/// Where a number is short for a table, the key that it stands for.
fn short_for(path: &[&str]) -> Option<&'static str> {
    match path {
        ["values", _] | ["bodies" | "kinds", _, "values", _] => Some("start"),
        ["bodies" | "agents", _, "sight"] => Some("range"),
        _ => None,
    }
}

struct Walk<'a> {
    key: Vec<&'a str>,
    value: Node<'a>,
    /// Of each key and table that has to be added on the way.
    span: Range<usize>,
    personalities: Option<Node<'a>>,
}

impl<'a> Walk<'a> {
    fn here<T>(&self, value: T) -> Spanned<T> {
        Spanned::new(self.span.clone(), value)
    }

    /// `node` is what the first `depth` names of the key lead to.
    fn enter(&self, node: &mut Node<'a>, depth: usize) -> Result<(), Complaint> {
        let (path, rest) = self.key.split_at(depth);
        let Some(&next) = rest.first() else {
            match (short_for(path).filter(|_| !self.value.get_ref().is_table()), node.get_mut()) {
                (Some(key), DeValue::Table(table)) => drop(table.insert(self.here(key.into()), self.value.clone())),
                _ => *node = self.value.clone(),
            }
            return Ok(());
        };
        self.write_out(node, path);
        match node.get_mut() {
            DeValue::Table(table) if matches!(path, ["personalities", _] | ["agents", _, "personality"]) => {
                self.in_personality(table, &rest.join("."));
                Ok(())
            }
            DeValue::Table(table) => self.in_table(table, next, depth),
            DeValue::Array(entries) => self.in_list(entries, next, depth),
            _ => Err(Complaint::new(format!("`{}` is a single value, and has no `{next}`", path.join(".")))),
        }
    }

    /// Replaces a short form by the long one, which a key can lead into.
    fn write_out(&self, node: &mut Node<'a>, path: &[&str]) {
        match (path, short_for(path), node.get_ref()) {
            (_, Some(key), short) if !short.is_table() => {
                *node = self.here(DeValue::Table([(self.here(key.into()), node.clone())].into_iter().collect()));
            }
            ([list], _, DeValue::Table(entry)) if LISTS.contains(list) => {
                let only = (!entry.is_empty()).then(|| node.clone());
                *node = self.here(DeValue::Array(only.into_iter().collect()));
            }
            (["agents", _, "personality"], _, DeValue::String(name)) => {
                if let Some(named) = self.personalities.as_ref().and_then(|all| all.get_ref().get(name.as_ref())) {
                    *node = named.clone();
                }
            }
            _ => {}
        }
    }

    fn in_table(&self, table: &mut DeTable<'a>, name: &'a str, depth: usize) -> Result<(), Complaint> {
        let path = &self.key[..depth];
        if name == "*" && declares(path).is_some() && !table.is_empty() {
            return table.iter_mut().try_for_each(|(_, node)| self.enter(node, depth + 1));
        }
        if let Some(node) = table.get_mut(name) {
            return self.enter(node, depth + 1);
        }
        let standard = if path == ["actions"] { actions::standard() } else { DeTable::new() };
        let mut node = match (standard.get(name), declares(path)) {
            (Some(action), _) => action.clone(),
            (None, Some(what)) => {
                let known = table.keys().map(|key| key.get_ref().as_ref());
                let known = known.chain(standard.keys().map(|key| key.get_ref().as_ref()));
                return Err(Complaint::unknown(what, name, known));
            }
            (None, None) => self.here(DeValue::Table(DeTable::new())),
        };
        self.enter(&mut node, depth + 1)?;
        table.insert(self.here(name.into()), node);
        Ok(())
    }

    fn in_list(&self, entries: &mut DeArray<'a>, name: &str, depth: usize) -> Result<(), Complaint> {
        let is_meant =
            |at: &usize| name == "*" || name.parse() == Ok(at + 1) || labels(&entries[*at]).any(|label| label == name);
        let meant: Vec<usize> = (0..entries.len()).filter(is_meant).collect();
        if !meant.is_empty() {
            return meant.into_iter().try_for_each(|at| self.enter(&mut entries.as_mut()[at], depth + 1));
        }
        let mut known: Vec<&str> = entries.iter().flat_map(labels).collect();
        known.sort_unstable();
        known.dedup();
        let list = self.key[..depth].join(".");
        let complaint = Complaint::new(format!("`{list}` has no entry `{name}`"));
        Err(match entries.len() {
            0 => complaint.hint("it is empty"),
            last if known.is_empty() || name.parse::<i64>().is_ok() => {
                complaint.hint(format!("its entries are numbered from 1 to {last}"))
            }
            _ => Complaint { message: complaint.message, ..Complaint::unknown("entry", name, known) },
        })
    }

    /// `fear.start` may be written as one key or as two, and a threshold has both a number and an `until`. So all is made flat.
    fn in_personality(&self, table: &mut DeTable<'a>, key: &str) {
        for (key, node) in std::mem::take(table) {
            flatten(Spanned::new(key.span(), key.get_ref().to_string()), node, table);
        }
        if self.value.get_ref().is_table() {
            let is_kept = |other: &str| !other.starts_with(&format!("{key}."));
            *table = std::mem::take(table).into_iter().filter(|(other, _)| is_kept(other.get_ref())).collect();
        }
        flatten(self.here(key.to_owned()), self.value.clone(), table);
    }
}

fn flatten<'a>(path: Spanned<String>, node: Node<'a>, flat: &mut DeTable<'a>) {
    match node.get_ref().as_table() {
        Some(table) => table.iter().for_each(|(key, inner)| {
            flatten(Spanned::new(key.span(), format!("{}.{}", path.get_ref(), key.get_ref())), inner.clone(), flat);
        }),
        None => drop(flat.insert(Spanned::new(path.span(), path.into_inner().into()), node)),
    }
}
