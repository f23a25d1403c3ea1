//! Emotions, and the steps that name them.

use super::{Compiler, Scope};
use crate::diagnostic::Diagnostic;
use crate::program::{Emotion, Threshold};
use crate::syntax::{self, Node};
use crate::term::Term;

impl Compiler<'_> {
    pub(super) fn emotion(&mut self, written: &syntax::Emotion) {
        let syntax::Emotion { name, span, start, halflife, .. } = written.clone();
        if self.code.emotions.iter().any(|other| other.name == name) {
            let error = Diagnostic::error(span, format!("the emotion `{name}` is declared twice"));
            self.errors.push(error.hint("join the two"));
        }
        let mut scope = Scope::default();
        for (slot, variable) in (0..).zip(&written.arguments) {
            if scope.term(variable) != Term::Var(slot) {
                self.errors
                    .push(Diagnostic::error(variable.span, "this argument stands twice").hint("give it another name"));
            }
        }
        let (arity, rates, thresholds) = (written.arguments.len(), Vec::new(), Vec::new());
        let mut emotion = Emotion { name, arity, halflife, start, rates, thresholds, span };
        for (rate, condition) in &written.rates {
            emotion
                .rates
                .push((*rate, condition.as_ref().map(|condition| self.condition(&mut scope.clone(), condition))));
        }
        for (node, above, level, until) in &written.thresholds {
            let threshold = Threshold { belief: scope.clone().term(node), above: *above, level: *level, until: *until };
            self.errors.extend(self.wrong_threshold(&emotion, &threshold, node));
            emotion.thresholds.push(threshold);
        }
        self.code.emotions.push(emotion);
    }

    fn wrong_threshold(&self, emotion: &Emotion, threshold: &Threshold, node: &Node) -> Option<Diagnostic> {
        let (belief, mut slots) = (&threshold.belief, Vec::new());
        belief.each_variable(&mut |slot| slots.push(slot));
        slots.sort_unstable();
        slots.dedup();
        let mut others = self.code.emotions.iter().chain([emotion]).flat_map(|other| &other.thresholds);
        let is_own = !belief.shape().arithmetic && others.all(|other| other.belief != *belief);
        let holds_at_first =
            if threshold.above { emotion.start > threshold.level } else { emotion.start < threshold.level };
        let (message, hint) = match emotion.arity {
            0 if is_own && slots.is_empty() => return None,
            0 => (
                "a threshold needs a belief of its own, with no variable in it",
                "give it a new name, and join beliefs with a rule",
            ),
            arity if !is_own || !slots.into_iter().eq(0..arity as u32) => (
                "a threshold needs a belief of its own, with the emotion's arguments and no other variable",
                "write one such as `grudge(Who)` for `anger(Who)`",
            ),
            _ if holds_at_first => (
                "this holds at the emotion's `start`, so it would hold of everybody",
                "turn it round, as in `trusts(Who) above 0.3`, and ask for `not trusts(Who)`",
            ),
            _ => return None,
        };
        Some(Diagnostic::error(node.span, message).hint(hint))
    }

    pub(super) fn check_felt(&mut self) {
        let names: Vec<&str> = self.code.emotions.iter().map(|emotion| emotion.name.as_str()).collect();
        for felt in self.felt.iter().filter(|_| self.custom.is_some()) {
            let name = felt.name();
            self.errors.push(match self.code.emotions.iter().find(|emotion| emotion.name.is(name)) {
                None => Diagnostic::error(felt.span, format!("there is no emotion `{name}`"))
                    .hint(format!("declare it: `emotion {name} {{ ... }}`"))
                    .suggest(name, &names),
                Some(Emotion { arity, .. }) if *arity > 0 && *arity != felt.args().len() => {
                    Diagnostic::error(felt.span, format!("the emotion is `{name}/{arity}`"))
                        .hint(format!("say whom it is about, as in `{name}(bob)`"))
                }
                Some(_) => continue,
            });
        }
    }
}
