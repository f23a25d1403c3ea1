//! Names that are only compared while running, so that a slip in one matches nothing and says nothing.

use super::{
    Lint, Linter, MOST_NAMES, Predicate, Surroundings, borrowed, functor, is_plain, predicate, spelled, suggestion,
};
use crate::analysis::mention::{Mention, Role};
use crate::analysis::place::{Place, argument};
use crate::diagnostic::nearest;
use crate::program::Way;
use crate::syntax::{Need, Node};
use crate::term::Trigger;

const SERVED: Role = Role::Handled(Trigger::Achieve);

impl<'a> Linter<'a> {
    /// The goal in `.drop_desire(g)` and its kin, and the action in `doing(a)` and `.stop(a)`.
    pub(super) fn patterns(&mut self, surroundings: &Surroundings) {
        let heads: Vec<&Node> = self.with_role(SERVED).collect();
        let knows_goals = heads.iter().all(|head| is_plain(head)) && !self.may_learn_plans();
        let goals: Vec<Predicate> = heads.into_iter().map(predicate).collect();
        let actions: Vec<Predicate> = borrowed(surroundings.actions.iter().map(|action| &action.signature)).collect();
        for Mention { role, node } in self.mentions.clone() {
            let is_standard = role == Role::Called || role == Role::Read && self.like(node, Role::Believed).len() == 0;
            let Some(pattern) = node.args().first().filter(|pattern| is_standard && is_plain(pattern)) else {
                continue;
            };
            let wanted = predicate(pattern);
            let (known, what) = match (argument(node.name(), 0), predicate(node)) {
                (_, ("doing", 1) | (".stop", 1))
                    if !actions.is_empty() && !actions.contains(&(&functor(wanted.0), wanted.1)) =>
                {
                    (&actions, "the body has no action")
                }
                (Place::Goal, _) if role == Role::Called && knows_goals && !self.may_be_pursued(pattern) => {
                    (&goals, "there is no plan for the goal")
                }
                _ => continue,
            };
            self.warn(Lint::MatchesNothing, pattern.span, |_| {
                let hint = suggestion(wanted, known).unwrap_or("write its name, and `_` for each argument".into());
                (format!("{what} `{}`, so this matches nothing", spelled(wanted)), hint)
            });
        }
    }

    fn may_be_pursued(&self, goal: &'a Node) -> bool {
        [SERVED, Role::Posted].into_iter().any(|role| self.like(goal, role).len() > 0)
            || self.is_in_library(goal)
            || self.is_doubtful(goal)
    }

    pub(super) fn unknown_classes(&mut self, Surroundings { classes, .. }: &Surroundings) {
        if classes.is_empty() || self.with_role(Role::Believed).any(|belief| predicate(belief) == ("is_a", 2)) {
            return;
        }
        let needs = self.behaviors().flat_map(|behavior| behavior.needs.iter().chain(&behavior.claims).flatten());
        let is_class = |need: &&Need| matches!(need.way, Way::Carried | Way::Seen) && is_plain(&need.class);
        for class in needs.filter(is_class).map(|need| &need.class) {
            if !classes.iter().any(|known| known == class.name()) {
                self.warn(Lint::UnknownClass, class.span, |_| {
                    let near = nearest(class.name(), classes.iter().take(MOST_NAMES))
                        .map(|near| format!("did you mean `{near}`?"));
                    let message = format!("the world has no class `{}`, so none is ever found", class.name());
                    (message, near.unwrap_or("declare it under `[kinds]` in world.toml".into()))
                });
            }
        }
    }
}
