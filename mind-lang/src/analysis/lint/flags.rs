//! A label may carry any annotation, so a misspelt flag would silently do nothing.

use super::{Lint, Linter, is_plain};
use crate::analysis::mention::Role;
use crate::syntax::Node;

/// Each flag's name, arity and usage.
const FLAGS: [(&str, usize, &str); 7] = [
    ("priority", 1, "priority(N)"),
    ("maintain", 1, "maintain(Condition)"),
    ("atomic", 0, "atomic"),
    ("single", 0, "single"),
    ("resume", 0, "resume"),
    ("expires", 1, "expires(Time)"),
    ("lookahead", 0, "lookahead"),
];

const NO_FLAG: &str = "this is not a flag of a plan, so it does nothing";

impl Linter<'_> {
    pub(super) fn flags(&mut self) {
        for label in self.with_role(Role::Label).collect::<Vec<_>>() {
            if let ("priority" | "maintain" | "expires", [_]) | ("lookahead", _) = (label.name(), label.args()) {
                let arguments = if label.args().is_empty() { "" } else { "(...)" };
                let hint = format!("flags go in brackets: `@[{}{arguments}]`", label.name());
                self.warn(Lint::UnknownFlag, label.span, |_| ("this is the plan's name, not a flag".into(), hint));
            }
            for flag in label.annotations().iter().filter(|flag| is_plain(flag)) {
                if let Some(fault) = fault(flag) {
                    self.warn(Lint::UnknownFlag, flag.span, |_| fault);
                }
            }
        }
    }
}

fn fault(flag: &Node) -> Option<(String, String)> {
    let name = flag.name();
    if let ("priority", [value]) = (name, flag.args()) {
        let message = match value.number() {
            Some(number) if f64::from(number as i32) == number => return None,
            Some(number) => format!("a priority is a whole number, so this one counts as {}", number as i32),
            None => "this priority is not a number, so it is ignored".to_owned(),
        };
        return Some((message, "write one such as `priority(10)`; `.prioritise` sets one while running".into()));
    }
    match (name, flag.args()) {
        ("lookahead", [which]) if which.name() == "cheapest" => return None,
        ("lookahead", [_, ..]) => {
            let message = "`lookahead` takes no argument but `cheapest`, so this plan does not look ahead";
            return Some((message.into(), "write `lookahead` or `lookahead(cheapest)`".into()));
        }
        ("cheapest", []) => return Some((NO_FLAG.into(), "did you mean `lookahead(cheapest)`?".into())),
        _ => {}
    }
    if matches!(name, "sticky" | "uninterruptible" | "cooldown" | "timeout" | "score") {
        let hint = "a plan has priority(N), maintain(Condition), expires(Time), atomic, single, resume and lookahead";
        return Some((format!("`{name}` is a flag of a behavior's rule, and does nothing here"), hint.into()));
    }
    let is_near = |known: &str| strsim::osa_distance(name, known) <= known.len() / 4;
    let (known, arity, usage) = FLAGS.into_iter().find(|(known, ..)| is_near(known))?;
    let is_right = known == name && (arity == flag.args().len() || name == "single");
    (!is_right).then(|| (NO_FLAG.into(), format!("did you mean `{usage}`?")))
}
