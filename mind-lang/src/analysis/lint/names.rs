//! The name of each sort of warning. Authors write them in programs and scripts, so none may change.

use std::fmt;
use std::str::FromStr;

use crate::diagnostic::nearest;

macro_rules! lints {
    ($($id:ident $name:literal,)*) => {
        /// A sort of warning. It prints as its name, and is parsed from it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Lint { $(#[doc = concat!("`", $name, "`")] $id,)* }

        impl Lint {
            /// Every one.
            pub const ALL: &[Lint] = &[$(Lint::$id,)*];

            /// What authors call it.
            pub fn name(self) -> &'static str {
                match self { $(Lint::$id => $name,)* }
            }
        }
    };
}

lints! {
    UnboundVariable "unbound-variable",
    UsedOnce "used-once",
    Reassigned "reassigned",
    NoPlan "no-plan",
    UnknownPercept "unknown-percept",
    UnknownBelief "unknown-belief",
    UnknownEmotion "unknown-emotion",
    UnknownClass "unknown-class",
    UnknownFlag "unknown-flag",
    UnknownFunction "unknown-function",
    UnknownPerformative "unknown-performative",
    UnknownAnnotation "unknown-annotation",
    MatchesNothing "matches-nothing",
    UnreachablePlan "unreachable-plan",
    UnreachableRule "unreachable-rule",
    DuplicateLabel "duplicate-label",
    Contradiction "contradiction",
    NeverSucceeds "never-succeeds",
    FragileLoop "fragile-loop",
    FragileBehavior "fragile-behavior",
    Outranked "outranked",
    PilesUp "piles-up",
    Polled "polled",
    CannotFetch "cannot-fetch",
    NoScore "no-score",
    UnusedRemember "unused-remember",
    RoleWithoutRule "role-without-rule",
    UnmatchedTogether "unmatched-together",
    UnusedEffect "unused-effect",
    ImpossibleEffect "impossible-effect",
    AmbiguousReplace "ambiguous-replace",
    NoCost "no-cost",
    NeedsJava "needs-java",
    NoEnvironment "no-environment",
    IgnoredOption "ignored-option",
    AgentName "agent-name",
    UnreadableBody "unreadable-body",
    UnknownWarning "unknown-warning",
}

impl Lint {
    pub(super) fn named(name: &str) -> Option<Lint> {
        Lint::ALL.iter().copied().find(|lint| lint.name() == name)
    }

    /// What is wrong with a name that no warning has, and a hint.
    pub(super) fn refusal(wrong: &str) -> (String, String) {
        let (names, written) = (Lint::ALL.iter().map(|lint| lint.name()), wrong.to_lowercase());
        let holds_it = || names.clone().find(|name| written.len() > 3 && name.contains(&written));
        let hint = match nearest(&written, names.clone()).or_else(holds_it) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("there are: {}", names.collect::<Vec<_>>().join(", ")),
        };
        (format!("no warning is called `{wrong}`"), hint)
    }
}

impl fmt::Display for Lint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Lint {
    type Err = String;

    fn from_str(name: &str) -> Result<Lint, String> {
        Lint::named(name.trim()).ok_or_else(|| {
            let (message, hint) = Lint::refusal(name.trim());
            format!("{message}; {hint}")
        })
    }
}
