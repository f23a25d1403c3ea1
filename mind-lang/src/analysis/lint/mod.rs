//! Warnings. A false alarm teaches authors to ignore them all, so each lint keeps quiet when in doubt.

mod annotations;
mod beliefs;
mod calls;
mod effects;
mod endless;
mod flags;
mod flow;
mod fragile;
mod functions;
mod goals;
mod joints;
mod labels;
mod leads;
mod matching;
mod names;
mod once;
mod outranked;
mod patterns;
mod performatives;
mod piling;
mod polled;
mod reassigned;
mod scores;
mod silence;
mod spelling;
mod unreachable;
mod uses;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mention::{self, Mention, Role};
use super::{Analysis, Declaration, Declared, Signature};
use crate::diagnostic::{Diagnostic, nearest};
use crate::source::Span;
use crate::syntax::{Behavior, Item, Node};
use crate::term::{Name, Op, Trigger};
pub use names::Lint;
pub(super) use performatives::own_performatives;
pub use silence::Silence;

/// More warnings than this are noise, and looking for their hints takes time.
const MAX_WARNINGS: usize = 200;

/// A generated program may have thousands of plans for one event, or of names. Where each would be compared with every
/// other, a lint looks at only so many.
const MOST_COMPARED: usize = 128;
const MOST_NAMES: usize = 1000;

/// What is known of the world that a program will live in.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// The kinds of body that it may have.
    pub bodies: Vec<String>,
    /// What they perceive. Empty if that is not declared.
    pub percepts: Vec<Signature>,
    /// What they can do. Empty if the body is not known.
    pub actions: Vec<Action>,
    /// The classes of the world's objects. Empty if the world is not known.
    pub classes: Vec<String>,
    /// Beliefs that it may be given at spawn, or told by other agents.
    pub beliefs: Vec<Signature>,
    /// The other programs that have one of its joint behaviors.
    pub partners: Partners,
    /// The warnings that nobody there wants.
    pub allowed: Vec<Lint>,
}

/// What the programs of a mind's partners have, all taken together.
#[derive(Clone, Debug, Default)]
pub struct Partners {
    /// What their agents may believe.
    pub beliefs: Vec<Signature>,
    /// What they have plans for.
    pub goals: Vec<Signature>,
    /// The joint behaviors of which they have a text of their own.
    pub joints: Vec<Signature>,
}

/// An action of a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// Its name and arity.
    pub signature: Signature,
    /// It takes no time.
    pub is_atomic: bool,
    /// It runs until it is stopped.
    pub is_open: bool,
    /// What it occupies.
    pub channels: Vec<String>,
}

impl Surroundings {
    /// The action that a step calls, unless the bodies differ about it.
    fn action(&self, step: &Node) -> Option<&Action> {
        let signature = (functor(step.name()), step.args().len());
        let mut all = self.actions.iter().filter(|action| action.signature == signature);
        all.next().filter(|first| all.all(|other| other == *first))
    }
}

/// A name, with its namespace, and an arity.
type Predicate<'a> = (&'a str, usize);

struct Linter<'a> {
    analysis: &'a Analysis,
    items: &'a [Item],
    mentions: Vec<Mention<'a>>,
    /// The mentions of each predicate, by role.
    by_predicate: FxHashMap<Predicate<'a>, Vec<(Role, Vec<&'a Node>)>>,
    /// The conditions of each predicate's rules.
    rules: FxHashMap<Predicate<'a>, Vec<&'a Node>>,
    /// The declarations that have an error, of which the parser may have skipped any part.
    broken: Vec<&'a Declaration>,
    /// The words in those.
    doubtful: FxHashSet<&'a str>,
    silence: Silence<'a>,
    /// For a warning at a place of a named file, which inclusion of that file got it.
    warned: FxHashMap<(Lint, &'a str, u32), u32>,
    warnings: Vec<Diagnostic>,
}

pub(super) fn warnings(analysis: &Analysis, surroundings: &Surroundings) -> Vec<Diagnostic> {
    let mut linter = Linter::new(analysis, &surroundings.allowed);
    let searched = linter.searched();
    linter.variables(&searched);
    linter.reassigned_variables();
    linter.unknown_functions();
    linter.unknown_performatives();
    linter.misspelt_sources();
    linter.duplicate_labels();
    linter.flags();
    linter.settings_without_scores();
    let polled = linter.polled_rules();
    linter.polled_conditions(&polled);
    linter.unreachable_plans(&polled, &searched);
    linter.unreachable_rules(&polled);
    if linter.has_whole_program() {
        linter.goals_without_plans(surroundings);
        linter.unknown_suspenders();
        linter.endless_behaviors(surroundings);
        linter.joints(surroundings);
        linter.together_outside_joints();
        linter.unknown_beliefs(surroundings);
        linter.effects(surroundings);
        linter.idle_remembering(surroundings);
        linter.unknown_emotions();
        linter.patterns(surroundings);
        linter.unknown_classes(surroundings);
        if let Some(calls) = linter.call_graph() {
            linter.fragile(&calls, &searched);
            linter.outranked(&calls, surroundings);
            linter.piling_goals(&calls, surroundings);
        }
    }
    linter.warnings
}

impl<'a> Linter<'a> {
    fn new(analysis: &'a Analysis, allowed: &[Lint]) -> Linter<'a> {
        let items = &analysis.draft.items;
        let mentions = mention::all(items);
        let mut by_predicate = FxHashMap::<_, Vec<(Role, Vec<_>)>>::default();
        for Mention { role, node } in mentions.iter().copied().filter(|mention| mention.role != Role::Watched) {
            let roles = by_predicate.entry(predicate(node)).or_default();
            match roles.iter_mut().find(|(own, _)| *own == role) {
                Some((_, nodes)) => nodes.push(node),
                None => roles.push((role, vec![node])),
            }
        }
        let mut rules = FxHashMap::<_, Vec<_>>::default();
        for item in items {
            if let Item::Belief(head, Some(body)) = item {
                rules.entry(predicate(head)).or_default().push(body);
            }
        }
        let errors = analysis.errors().iter().filter_map(|error| error.span);
        let mut broken: Vec<_> = errors.filter_map(|span| analysis.declaration_at(span.file, span.start)).collect();
        broken.sort_by_key(|declaration| declaration.span);
        broken.dedup_by_key(|declaration| declaration.span);
        let words = |declaration: &&Declaration| {
            text(analysis, declaration.span).split(|c: char| !c.is_alphanumeric() && c != '_')
        };
        let doubtful = broken.iter().flat_map(words).collect();
        let silence = Silence::new(analysis.sources(), allowed);
        let warnings = silence.mistakes().collect();
        Linter {
            analysis,
            items,
            mentions,
            by_predicate,
            rules,
            broken,
            doubtful,
            silence,
            warned: FxHashMap::default(),
            warnings,
        }
    }

    /// Whether every file of the program was found and read to its end.
    fn has_whole_program(&self) -> bool {
        self.broken.iter().all(|declaration| declaration.kind != Declared::Directive)
            && self.analysis.errors().len() < 50
            && !self.calls(".include")
    }

    /// `make` is called only if the warning is wanted.
    fn warn(&mut self, lint: Lint, span: Span, make: impl FnOnce(&Self) -> (String, String)) {
        let covers = |broken: &&Declaration| {
            broken.span.file == span.file && (broken.span.start..broken.span.end).contains(&span.start)
        };
        // What lies in a directive is a plan that a goal pattern made, which the author cannot change.
        let around = self.analysis.declaration_at(span.file, span.start);
        let is_generated = around.is_some_and(|own| own.kind == Declared::Directive);
        if is_generated || self.is_full() || self.broken.iter().any(covers) || self.silence.covers(lint, Some(span)) {
            return;
        }
        // A file that is included twice has its mistakes once.
        let place = (lint, self.analysis.sources().name(span.file), span.start);
        if *self.warned.entry(place).or_insert(span.file) != span.file {
            return;
        }
        let (message, hint) = make(self);
        self.warnings.push(Diagnostic::warning(span, message).hint(hint).named(lint));
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &'a Node> {
        self.mentions.iter().filter(move |mention| mention.role == role).map(|mention| mention.node)
    }

    /// The literals that have this role, and the name and arity of `node`.
    fn like(&self, node: &'a Node, role: Role) -> impl ExactSizeIterator<Item = &'a Node> {
        let mut roles = self.by_predicate.get(&predicate(node)).into_iter().flatten();
        roles.find(|(own, _)| *own == role).map_or(&[][..], |(_, nodes)| nodes).iter().copied()
    }

    fn has_role(&self, node: &Node, role: Role) -> bool {
        let from = self.mentions.partition_point(|mention| mention.node.span < node.span);
        self.mentions[from..].iter().take_while(|mention| mention.node.span == node.span).any(|own| own.role == role)
    }

    /// The literals with the name and arity of `node`, in any role.
    fn namesakes(&self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        self.by_predicate.get(&predicate(node)).into_iter().flatten().flat_map(|(_, nodes)| nodes.iter().copied())
    }

    fn is_full(&self) -> bool {
        self.warnings.len() >= MAX_WARNINGS
    }

    fn calls(&self, internal_action: &str) -> bool {
        self.with_role(Role::Called).any(|call| call.name() == internal_action)
    }

    fn behaviors(&self) -> impl Iterator<Item = &'a Behavior> + use<'a> {
        self.items.iter().filter_map(|item| if let Item::Behavior(behavior) = item { Some(&**behavior) } else { None })
    }

    fn effect_items(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.items.iter().filter_map(|item| if let Item::Effect(effect) = item { Some(effect) } else { None })
    }

    /// Whether a declaration with an error may be what defines this literal.
    fn is_doubtful(&self, node: &Node) -> bool {
        self.doubtful.contains(functor(node.name()).as_str())
    }

    /// `line 3`, with its file if that is not the one of `from`.
    fn place(&self, span: Span, from: Span) -> String {
        let sources = self.analysis.sources();
        if span.file == from.file { format!("line {}", sources.line(span)) } else { sources.place(span) }
    }
}

fn text(analysis: &Analysis, span: Span) -> &str {
    analysis.sources().text(span.file).get(span.start as usize..span.end as usize).unwrap_or_default()
}

/// The outermost nodes of a declaration that hold its conditions, values and steps.
fn roots(item: &Item) -> Vec<&Node> {
    let flow::Scopes { shared, parts, .. } = flow::Flow::new(None).item(item);
    shared.into_iter().chain(parts.into_iter().flatten()).collect()
}

fn predicate(node: &Node) -> Predicate<'_> {
    (node.name(), node.args().len())
}

fn borrowed<'s>(signatures: impl IntoIterator<Item = &'s Signature>) -> impl Iterator<Item = Predicate<'s>> {
    signatures.into_iter().map(|(name, arity)| (name.as_str(), *arity))
}

fn functor(name: &str) -> String {
    Name::new(name).parts().2.to_owned()
}

/// `name/arity`, without the mark that keeps a local namespace private.
fn spelled((name, arity): Predicate) -> String {
    format!("{}/{arity}", name.trim_start_matches(|c: char| c == '#' || c.is_ascii_digit()))
}

fn is_plain(node: &Node) -> bool {
    node.op() == Some(Op::Plain)
}

/// The kind of event and the literal of an [`Op::Trigger`].
fn event(trigger: &Node) -> Option<(Trigger, &Node)> {
    if let (Some(Op::Trigger(kind)), [head]) = (trigger.op(), trigger.args()) { Some((kind, head)) } else { None }
}

/// The same name with another arity or in another namespace, or else the nearest name.
fn suggestion(wrong: Predicate, known: &[Predicate]) -> Option<String> {
    let (bare, known) = (functor(wrong.0), &known[..known.len().min(MOST_NAMES)]);
    let namesake =
        known.iter().map(|(name, _)| *name).filter(|name| functor(name) == bare).min_by_key(|name| *name != wrong.0);
    let name = namesake.or_else(|| nearest(wrong.0, known.iter().map(|(name, _)| *name)))?;
    let meant = known.iter().filter(|(other, _)| *other == name).min_by_key(|(_, arity)| arity.abs_diff(wrong.1))?;
    Some(format!("did you mean `{}`?", spelled(*meant)))
}
