//! Reads TOML values while noting every mistake with its place, so that one pass reports them all.

use glam::DVec2;
use std::cell::RefCell;
use std::fmt;
use std::ops::{Range, RangeInclusive};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// No length, time or value is larger, so sums and squares stay finite.
pub(super) const HUGE: f64 = 1e9;

/// A cause, and perhaps a way forward.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Complaint {
    pub message: String,
    pub hint: Option<String>,
}

impl Complaint {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// `name` is no `what`; points to the nearest of the `known` ones.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let distance = |other: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
        let nearest = known.iter().min_by_key(|other| distance(other));
        let hint = match nearest {
            None => "there is none to choose from".to_owned(),
            Some(other) if distance(other) <= name.len().div_ceil(3) => format!("did you mean `{other}`?"),
            Some(other) if known.len() > 24 => format!("the nearest is `{other}`"),
            Some(_) => format!("choose from `{}`", known.join("`, `")),
        };
        Self::new(format!("unknown {what} `{name}`")).hint(hint)
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(out, "\nhint: {hint}"))
    }
}

/// The position of `name` among the `known` ones.
pub(super) fn find<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> Result<usize, Complaint> {
    known.clone().into_iter().position(|other| other == name).ok_or_else(|| Complaint::unknown(what, name, known))
}

/// Whether programs can write it without quotes.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[derive(Default)]
pub(super) struct Mistakes(pub RefCell<Vec<(Range<usize>, Complaint)>>);

impl Mistakes {
    pub fn note(&self, span: Range<usize>, complaint: Complaint) {
        self.0.borrow_mut().push((span, complaint));
    }
}

/// A value under its key. Each getter gives `None` after noting what is wrong.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    key: &'a Spanned<toml::de::DeString<'a>>,
    value: &'a Spanned<DeValue<'a>>,
    mistakes: &'a Mistakes,
}

impl<'a> Item<'a> {
    pub fn key(self) -> &'a str {
        self.key.get_ref()
    }

    /// The key, where it names something that programs will refer to.
    pub fn key_as_name(self) -> &'a str {
        if !is_name(self.key()) {
            self.mistakes.note(self.key.span(), bad_name(self.key()));
        }
        self.key()
    }

    pub fn complain(self, complaint: Complaint) {
        self.mistakes.note(self.value.span(), complaint);
    }

    pub fn check<T>(self, result: Result<T, Complaint>) -> Option<T> {
        result.map_err(|complaint| self.complain(complaint)).ok()
    }

    fn expect<T>(self, found: Option<T>, wanted: &str) -> Option<T> {
        let got = match self.value.get_ref() {
            DeValue::String(_) => "text",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "true or false",
            DeValue::Datetime(_) => "a date or time",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        self.check(found.ok_or_else(|| Complaint::new(format!("`{}` must be {wanted}, not {got}", self.key()))))
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn number(self, range: RangeInclusive<f64>) -> Option<f64> {
        let number = match self.value.get_ref() {
            DeValue::Integer(n) => Some(i64::from_str_radix(n.as_str(), n.radix()).map_or(f64::INFINITY, |n| n as f64)),
            DeValue::Float(n) => Some(n.as_str().parse().unwrap_or(f64::NAN)),
            _ => None,
        };
        let number = self.expect(number, "a number")?;
        let (key, low, high) = (self.key(), range.start(), range.end());
        let wrong = || Complaint::new(format!("`{key}` must be a number from {low} to {high}, not {number}"));
        self.check(range.contains(&number).then_some(number).ok_or_else(wrong))
    }

    pub fn whole(self, range: RangeInclusive<i32>) -> Option<i32> {
        let number = self.number(f64::from(*range.start())..=f64::from(*range.end()))?;
        let wrong = || Complaint::new(format!("`{}` must be a whole number, not {number}", self.key()));
        self.check((number.fract() == 0.0).then_some(number as i32).ok_or_else(wrong))
    }

    pub fn flag(self) -> Option<bool> {
        self.expect(self.value.get_ref().as_bool(), "true or false")
    }

    pub fn text(self) -> Option<&'a str> {
        self.expect(self.value.get_ref().as_str(), "text in quotes")
    }

    pub fn name(self) -> Option<&'a str> {
        let text = self.text()?;
        self.check(is_name(text).then_some(text).ok_or_else(|| bad_name(text)))
    }

    /// Text, turned into something by `parse`.
    pub fn parsed<T>(self, parse: impl FnOnce(&'a str) -> Result<T, Complaint>) -> Option<T> {
        self.check(parse(self.text()?))
    }

    pub fn one_of<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        self.parsed(|text| find(self.key(), text, choices.iter().map(|choice| choice.0))).map(|at| choices[at].1)
    }

    pub fn among(self, names: &[&str]) -> Option<&'a str> {
        self.parsed(|text| find(self.key(), text, names.iter().copied()).map(|_| text))
    }

    /// Two numbers in brackets.
    pub fn pair(self, range: RangeInclusive<f64>) -> Option<DVec2> {
        let array = self.expect(self.value.get_ref().as_array(), "two numbers, such as [4, 2.5]")?;
        let [x, y] = &array[..] else {
            self.complain(Complaint::new(format!("`{}` must be two numbers, not {}", self.key(), array.len())));
            return None;
        };
        let [x, y] = [x, y].map(|value| Self { value, ..self }.number(range.clone()));
        Some(DVec2::new(x?, y?))
    }

    /// The items of a list. Anything else is a list of one.
    pub fn list(self) -> Vec<Self> {
        match self.value.get_ref().as_array() {
            Some(array) => array.iter().map(|value| Self { value, ..self }).collect(),
            None => vec![self],
        }
    }

    /// The entries of a table whose keys the author chooses, in written order.
    pub fn entries(self) -> Vec<Self> {
        self.expect(self.value.get_ref().as_table(), "a table").map_or_else(Vec::new, |t| entries(t, self.mistakes))
    }

    /// A table with no other keys than these.
    pub fn table(self, keys: &[&str]) -> Option<Table<'a>> {
        Some(self.any_table()?.only(keys))
    }

    pub fn any_table(self) -> Option<Table<'a>> {
        let table = self.expect(self.value.get_ref().as_table(), "a table")?;
        Some(Table::new(table, self.value.span(), self.mistakes))
    }
}

fn bad_name(text: &str) -> Complaint {
    Complaint::new(format!("`{text}` cannot be a name"))
        .hint("a name is a small letter from a to z, then such letters, capitals, digits or `_`")
}

fn entries<'a>(table: &'a DeTable<'a>, mistakes: &'a Mistakes) -> Vec<Item<'a>> {
    let mut items: Vec<Item> = table.iter().map(|(key, value)| Item { key, value, mistakes }).collect();
    items.sort_by_key(|item| item.key.span().start);
    items
}

pub(super) struct Table<'a> {
    items: Vec<Item<'a>>,
    span: Range<usize>,
    mistakes: &'a Mistakes,
}

impl<'a> Table<'a> {
    pub fn new(table: &'a DeTable<'a>, span: Range<usize>, mistakes: &'a Mistakes) -> Self {
        Self { items: entries(table, mistakes), span, mistakes }
    }

    pub fn only(self, keys: &[&str]) -> Self {
        for item in self.items.iter().filter(|item| !keys.contains(&item.key())) {
            self.mistakes.note(item.key.span(), Complaint::unknown("key", item.key(), keys.iter().copied()));
        }
        self
    }

    pub fn complain(&self, complaint: Complaint) {
        self.mistakes.note(self.span.clone(), complaint);
    }

    pub fn items(&self) -> Vec<Item<'a>> {
        self.items.clone()
    }

    pub fn get(&self, key: &str) -> Option<Item<'a>> {
        self.items.iter().find(|item| item.key() == key).copied()
    }

    pub fn require(&self, key: &str) -> Option<Item<'a>> {
        self.get(key).or_else(|| {
            self.complain(Complaint::new(format!("`{key}` is missing")));
            None
        })
    }

    /// Complains if `key` is there, since it would have no effect.
    pub fn forbid(&self, key: &str, reason: &str) {
        if let Some(item) = self.get(key) {
            self.mistakes.note(item.key.span(), Complaint::new(format!("`{key}` {reason}")));
        }
    }

    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Option<f64> {
        self.get(key)?.number(range)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key).and_then(Item::flag).unwrap_or(false)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key)?.text().map(str::to_owned)
    }

    pub fn list(&self, key: &str) -> Vec<Item<'a>> {
        self.get(key).map_or_else(Vec::new, Item::list)
    }

    pub fn entries(&self, key: &str) -> Vec<Item<'a>> {
        self.get(key).map_or_else(Vec::new, Item::entries)
    }
}
