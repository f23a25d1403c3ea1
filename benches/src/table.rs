//! The rows of the table, and how figures are written.

use std::time::Duration;

pub const HEAD: &str = "| What | Mindwire | Peer | Ratio | Target | Result |\n|---|---|---|---|---|---|";
const VOID: &str = "**outputs differ**";

/// One measurement. All but `what` and `ours` may stay empty.
#[derive(Debug, Default)]
pub struct Row {
    what: String,
    ours: String,
    peer: String,
    ratio: String,
    target: String,
    result: &'static str,
}

impl Row {
    pub fn new(what: impl Into<String>, ours: impl Into<String>) -> Row {
        Row { what: what.into(), ours: ours.into(), ..Row::default() }
    }

    /// What it is compared with: a name and a figure.
    pub fn peer(self, peer: impl Into<String>) -> Row {
        Row { peer: peer.into(), ..self }
    }

    /// A ratio with no target.
    pub fn ratio(self, ratio: f64) -> Row {
        Row { ratio: format!("{}×", number(ratio)), ..self }
    }

    /// A ratio that should reach `least`. It is `None` when a peer is missing.
    pub fn at_least(self, ratio: impl Into<Option<f64>>, least: f64) -> Row {
        let target = format!("≥ {least}×");
        match ratio.into() {
            Some(ratio) => self.ratio(ratio).target(target, ratio >= least),
            None => Row { target, result: "peer missing", ..self },
        }
    }

    /// A ratio that should not pass `most`. It is `None` when a peer is missing.
    pub fn at_most(self, ratio: impl Into<Option<f64>>, most: f64) -> Row {
        let target = format!("≤ {most}×");
        match ratio.into() {
            Some(ratio) => self.ratio(ratio).target(target, ratio <= most),
            None => Row { target, result: "peer missing", ..self },
        }
    }

    /// Any other target.
    pub fn target(self, target: impl Into<String>, is_met: bool) -> Row {
        Row { target: target.into(), result: if is_met { "met" } else { "**missed**" }, ..self }
    }

    /// A figure counts for nothing if the work was done wrong.
    pub fn void_unless(self, is_right: bool) -> Row {
        if is_right { self } else { Row { result: VOID, ..self } }
    }

    pub fn is_void(&self) -> bool {
        self.result == VOID
    }
}

/// The row that opens a section.
pub fn heading(title: &str) -> String {
    format!("| **{title}** | | | | | |")
}

pub fn render(sections: &[(&str, Vec<Row>)]) -> String {
    let mut lines = vec![HEAD.to_owned()];
    for (title, rows) in sections {
        lines.push(heading(title));
        lines.extend(rows.iter().map(|Row { what, ours, peer, ratio, target, result }| {
            format!("| {what} | {ours} | {peer} | {ratio} | {target} | {result} |").replace("|  ", "| ")
        }));
    }
    lines.join("\n")
}

/// Three digits, or a whole number with its thousands set off.
pub fn number(value: f64) -> String {
    match value.abs() {
        size if size < 0.9995 && size > 0.0 => format!("{value:.3}"),
        size if size < 9.995 => format!("{value:.2}"),
        size if size < 99.95 => format!("{value:.1}"),
        size => format!("{}{}", if value < 0.0 { "-" } else { "" }, count(size.round() as usize)),
    }
}

pub fn count(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", self::count(count / 1000), count % 1000) }
}

pub fn time(time: Duration) -> String {
    scaled(time.as_secs_f64() * 1e9, &["ns", "µs", "ms", "s"])
}

/// In powers of 1,000.
pub fn bytes(bytes: f64) -> String {
    scaled(bytes, &["B", "KB", "MB", "GB"])
}

fn scaled(value: f64, units: &[&str]) -> String {
    if value.abs() >= 999.5 && units.len() > 1 {
        scaled(value / 1000.0, &units[1..])
    } else {
        format!("{} {}", number(value), units[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_says_whether_its_target_is_met() {
        let rows = vec![
            Row::new("a", "1 s").peer("Jason 10 s").at_least(10.0, 10.0),
            Row::new("b", "2 s").at_least(9.99, 10.0),
            Row::new("c", "3 s").at_least(None, 10.0),
            Row::new("d", "4 s").at_most(2.5, 2.0),
            Row::new("e", "5 s"),
            Row::new("f", "6 s").at_least(20.0, 10.0).void_unless(false),
        ];
        let expected = "
| **Some** | | | | | |
| a | 1 s | Jason 10 s | 10.0× | ≥ 10× | met |
| b | 2 s | | 9.99× | ≥ 10× | **missed** |
| c | 3 s | | | ≥ 10× | peer missing |
| d | 4 s | | 2.50× | ≤ 2× | **missed** |
| e | 5 s | | | | |
| f | 6 s | | 20.0× | ≥ 10× | **outputs differ** |";
        assert_eq!(render(&[("Some", rows)]), format!("{HEAD}{expected}"));
    }

    #[test]
    fn figures_have_three_digits_and_a_unit() {
        assert_eq!([0.25, 9.996, 99.96, 1_002_003.4].map(number), ["0.250", "10.0", "100", "1,002,003"]);
        assert_eq!([56_040, 999_700].map(Duration::from_nanos).map(time), ["56.0 µs", "1.00 ms"]);
        assert_eq!([640.0, 2048.0, 3.5e12].map(bytes), ["640 B", "2.05 KB", "3,500 GB"]);
    }
}
