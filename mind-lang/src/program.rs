//! The compiled form. A program is made once, and shared by every agent of its kind.
//!
//! Variables are numbered slots of their plan or rule. Bodies are flat lists of steps with jumps.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::source::{Sources, Span};
use crate::term::{Change, Key, Name, Op, Term, Trigger};

/// A checked, compiled mind.
#[derive(Debug, Default)]
pub struct Program {
    #[doc(hidden)]
    pub code: Code,
}

impl Program {
    /// The file that it was compiled from.
    pub fn name(&self) -> &str {
        self.code.sources.name(0)
    }
}

/// The inside of a [`Program`].
#[derive(Debug, Default)]
pub struct Code {
    /// Its files. The first is the main one.
    pub sources: Sources,
    /// Initial beliefs and rules (as [`Op::Rule`]), in written order.
    pub beliefs: Vec<(Term, Span)>,
    /// Initial goals.
    pub goals: Vec<(Term, Span)>,
    /// Plans, sub-plans and behaviors.
    pub plans: Vec<Plan>,
    /// The plans for each [`trigger_key`], in written order. Sub-plans are found through their parents instead.
    pub index: FxHashMap<Key, Vec<u32>>,
    /// For each kind of [`Trigger`], the plans whose trigger is a variable.
    pub open: [Vec<u32>; 7],
    /// Emotions.
    pub emotions: Vec<Emotion>,
    /// Each `effect`, in written order.
    pub effects: Vec<Effect>,
    /// The numbers of the effects for each action.
    pub effects_of: FxHashMap<Key, Vec<u32>>,
    /// Each `remember`: its pattern, and its time in milliseconds.
    pub fading: Vec<(Term, u64)>,
    /// Each place where the program, not the library, calls an action of the body.
    pub actions: Vec<(Name, usize, Span)>,
    /// The paths and bytes of files that it may ask for while running.
    pub read_ahead: Vec<(String, Vec<u8>)>,
    /// Whether any plan has sub-plans.
    pub has_subplans: bool,
    /// Whether any plan is for a `^!` event.
    pub watches_goals: bool,
    /// What it was compiled under, as the files that it loads while running will be.
    pub options: Options,
}

/// What a run with no body may ask of the compiler. No snapshot holds them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Where files that a program names are looked for first. Each is empty or ends in `/`.
    pub folders: Vec<String>,
    /// An unknown internal action, or a function as a step, is no error, and fails when it is called.
    pub allow_unknown_actions: bool,
}

/// The key under which plans for an event are filed.
#[inline]
pub fn trigger_key(trigger: Trigger, predicate: Key) -> Key {
    Key(predicate.0.wrapping_add(trigger as u64))
}

impl Code {
    /// The plans that may be for an event, in written order.
    #[inline]
    pub fn plans_for(&self, trigger: Trigger, predicate: Key) -> &[u32] {
        self.index.get(&trigger_key(trigger, predicate)).unwrap_or(&self.open[trigger as usize])
    }
}

/// A plan or a behavior.
#[derive(Debug)]
pub struct Plan {
    /// The kind of event that it is for.
    pub trigger: Trigger,
    /// The event's literal.
    pub head: Term,
    /// What must hold for it to be chosen.
    pub context: Option<Condition>,
    /// What of its trigger and context can be told from the event's arguments.
    pub filter: Filter,
    /// It succeeds once this holds.
    pub until: Option<Condition>,
    /// It fails once this does not hold.
    pub maintain: Option<Condition>,
    /// Its body from 0, and then the branches, rules and blocks that belong to it.
    pub steps: Vec<(Step, Span)>,
    /// For each step that posts a literal subgoal, the program's plans for it.
    pub callees: Box<[Option<Arc<[u32]>>]>,
    /// The name of each slot.
    pub variables: Vec<String>,
    /// `priority(N)`.
    pub priority: Option<i32>,
    /// No other intention runs meanwhile.
    pub atomic: bool,
    /// It is passed over while another intention runs it with the same values of these.
    pub single: Option<Box<[Term]>>,
    /// It is dropped unless it has begun to act within this long.
    pub expires: Option<Term>,
    /// A preempted action is issued again, in place of failing.
    pub resume: bool,
    /// It applies only if there is a way to its end.
    pub lookahead: Option<Lookahead>,
    /// A structure of the context's variables that the rest of the plan uses: what tells one choice of it from another.
    pub chosen: Term,
    /// It comes from the library, whose actions a body need not have.
    pub library: bool,
    /// The plan whose sub-plan it is. It begins with that plan's slots.
    pub parent: Option<u32>,
    /// Its sub-plans.
    pub subplans: Vec<u32>,
    /// What makes it a behavior.
    pub behavior: Option<Box<Behavior>>,
    /// The plan as an [`Op::Plan`].
    pub term: Term,
    /// Its trigger in the source.
    pub span: Span,
}

impl Plan {
    /// Its label, or `[]`.
    pub fn label(&self) -> &Term {
        self.term.args().first().unwrap_or(&Term::Nil)
    }
}

/// Which way a plan under `lookahead` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookahead {
    /// The first in written order.
    First,
    /// The one whose costs add up to the least.
    Cheapest,
}

/// What an action, or a behavior, is imagined to do.
#[derive(Debug)]
pub struct Effect {
    /// Its head is the action, its context what that needs, and its steps what it changes.
    pub plan: Plan,
    /// `cost(N)`.
    pub cost: Option<Term>,
}

/// Rules a plan out before any variable is bound.
#[derive(Debug, Default)]
pub struct Filter {
    /// The trigger's atoms and numbers, and then the context's comparisons in written order.
    pub tests: Box<[Test]>,
    /// The context is nothing but those.
    pub is_whole: bool,
}

/// What must hold of an event's arguments.
#[derive(Debug)]
pub struct Test {
    /// What is compared.
    pub comparison: Comparison,
    /// `None` in the trigger. In the context, the beliefs that it asks for before.
    pub after: Option<Box<[Key]>>,
}

/// A relation other than `=..`.
#[derive(Debug)]
#[repr(u8)]
pub enum Comparison {
    /// The argument of this number with a number, and whether it holds if that is less, equal or greater.
    Number(u32, f64, [bool; 3]),
    /// The argument of this number with an atom, and whether they are to be the same.
    Atom(u32, Term, bool),
    /// Any other. A variable's number is that of an argument.
    Terms(Op, Term, Term),
}

/// A logical formula, and where it is written.
#[derive(Clone, Debug)]
pub struct Condition {
    /// The formula.
    pub term: Term,
    /// Its place.
    pub span: Span,
    /// The places of what `&` joins in it, in written order and through brackets. Without one, that is its own.
    pub conjuncts: Box<[Span]>,
}

/// One step of a body. A `u32` is the position of another step.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Step {
    /// `!g`
    Achieve(Term),
    /// `!!g`
    Spawn(Term),
    /// `?c`
    Test(Term),
    /// `+b`, `-b` and their kin.
    Change(Change, Term),
    /// An action of the body, or a variable that holds a step.
    Act(Term),
    /// An internal action.
    Call(Term),
    /// A relation or a formula that must hold.
    Check(Term),
    /// Jumps unless the condition holds.
    Unless(Term, u32),
    /// Jumps.
    Jump(u32),
    /// Begins a loop: notes which variables are free. For a `for`, also finds the solutions.
    Loop(Option<Term>),
    /// Frees those variables again, and begins the next pass, or jumps out. A `while` has its condition here.
    Pass(Option<Term>, u32),
    /// Runs branches side by side, until all have ended or one has.
    Fork {
        /// Whether it waits for all.
        all: bool,
        /// Where each branch begins.
        branches: Vec<u32>,
        /// The step after the fork.
        join: u32,
    },
    /// Runs the plan's behavior.
    Behave,
    /// Ends a body, a branch, a rule or a block.
    End,
}

impl Step {
    /// The term that the step works on.
    #[inline]
    pub fn term(&self) -> Option<&Term> {
        match self {
            Step::Achieve(term) | Step::Spawn(term) | Step::Test(term) | Step::Change(_, term) => Some(term),
            Step::Act(term) | Step::Call(term) | Step::Check(term) | Step::Unless(term, _) => Some(term),
            Step::Loop(term) | Step::Pass(term, _) => term.as_ref(),
            Step::Jump(_) | Step::Fork { .. } | Step::Behave | Step::End => None,
        }
    }
}

/// An emotion, before any personality.
#[derive(Debug)]
pub struct Emotion {
    /// Its name.
    pub name: Name,
    /// How many arguments it has. They are the first slots of its conditions and of its thresholds' beliefs.
    pub arity: usize,
    /// In milliseconds. It decays toward `start` where no rate applies.
    pub halflife: Option<f64>,
    /// Its first level.
    pub start: f64,
    /// Changes per second. The first whose condition holds applies.
    pub rates: Vec<(f64, Option<Condition>)>,
    /// Its thresholds.
    pub thresholds: Vec<Threshold>,
    /// Its name in the source.
    pub span: Span,
}

/// A level at which an emotion keeps a belief.
#[derive(Debug)]
pub struct Threshold {
    /// The belief.
    pub belief: Term,
    /// Whether it holds above the level, or below.
    pub above: bool,
    /// Where it begins.
    pub level: f64,
    /// Where it ends.
    pub until: f64,
}

/// What a behavior has beyond a plan. Times are terms, as they may use its arguments.
#[derive(Debug)]
pub struct Behavior {
    /// The channels that it claims. `None` is the whole body.
    pub uses: Option<Vec<(Name, Span)>>,
    /// Its object list: alternatives of sets.
    pub needs: Vec<Vec<Need>>,
    /// What it must hold before it begins, likewise.
    pub claims: Vec<Vec<Need>>,
    /// If it is a joint behavior, its roles. The first is the poster's.
    pub roles: Vec<Role>,
    /// How long it waits for partners.
    pub gather: Option<Term>,
    /// Stands for its claims and roles, in every version of the program that leaves them as they are. 0 if it has none.
    pub company: Key,
    /// How it chooses among scored rules.
    pub scoring: Scoring,
    /// It succeeds once this holds.
    pub until: Option<Condition>,
    /// It fails once this does not hold.
    pub maintain: Option<Condition>,
    /// It fails after this long.
    pub timeout: Option<Term>,
    /// `terminate` and `switch_out` are cut off after this long.
    pub deadline: Option<Term>,
    /// It idles when no rule is left, in place of failing.
    pub persistent: bool,
    /// How far below the highest priority it may be, and still be chained.
    pub slack: i32,
    /// Whether it fetches for other behaviors.
    pub prepares: bool,
    /// The behaviors that its literal goals lead to, at any depth, nearest first.
    pub below: Vec<u32>,
    /// Its rules, highest priority first.
    pub rules: Vec<Rule>,
    /// Its written blocks.
    pub blocks: Vec<Block>,
    /// For each phase, whether it has any of those.
    pub has_block: [bool; 9],
    /// Whether any condition can end it or break into it.
    pub has_conditions: bool,
}

/// A member's part in a joint behavior.
#[derive(Debug)]
pub struct Role {
    /// The variable that holds the member's name.
    pub slot: u32,
    /// That variable's name.
    pub name: Name,
    /// What a candidate must believe.
    pub condition: Option<Condition>,
}

/// The settings for scored rules.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scoring {
    /// The share by which a challenger must beat the running instance.
    pub inertia: f64,
    /// A new choice is drawn in proportion to the scores.
    pub weighted: bool,
    /// How often a score that drifts is worked out again, in milliseconds.
    pub rescore: u64,
}

impl Default for Scoring {
    fn default() -> Scoring {
        Scoring { inertia: 0.1, weighted: false, rescore: 500 }
    }
}

/// One entry of an object list.
#[derive(Debug)]
pub struct Need {
    /// How it is met.
    pub way: Way,
    /// The class, or for `offering` the need that an object advertises.
    pub class: Term,
    /// The variable that stands for the object, and what must hold of it.
    pub narrowing: Option<(Term, Condition)>,
    /// How long to search. `None` is no limit.
    pub search: Option<Term>,
    /// Its place.
    pub span: Span,
}

/// How a need is met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// By carrying an object of the class.
    Carried,
    /// By perceiving one.
    Seen,
    /// By carrying the object that advertises most.
    Offering,
    /// By holding a token. Its class is `token(Term, N)`.
    Token,
}

/// One if-then rule of `execute`.
#[derive(Debug)]
pub struct Rule {
    /// Its trigger.
    pub condition: Condition,
    /// Where its body begins.
    pub body: u32,
    /// The slots of the condition that the body uses: what tells one instance from another.
    pub identity: Vec<u32>,
    /// The condition is needed only to start.
    pub sticky: bool,
    /// Earlier rules wait for it.
    pub uninterruptible: bool,
    /// An instance fails after this long.
    pub timeout: Option<Term>,
    /// The rule is passed over for this long after an instance has ended.
    pub cooldown: Option<Term>,
    /// Each binding of these cools down apart.
    pub cools_by: Vec<Term>,
    /// An instance that was interrupted goes on from that action.
    pub resume: bool,
    /// Names it among all rules, wherever it stands and in every version of the program that leaves it as it is.
    pub key: Key,
    /// Which bindings to prefer, and whether the greatest.
    pub prefer: Option<(Term, bool)>,
    /// What an instance is worth.
    pub score: Option<Term>,
    /// The scored rules that it competes with, or else itself alone.
    pub tier: Range<usize>,
    /// The role that it is for.
    pub role: Option<Name>,
}

/// A written block of a phase.
#[derive(Debug)]
pub struct Block {
    /// Its phase.
    pub phase: Phase,
    /// The ending after `terminate`, the name after `to` or `from`, or an emergency's trigger.
    pub case: Option<Term>,
    /// It replaces the default.
    pub only: bool,
    /// The role that it is for.
    pub role: Option<Name>,
    /// What must hold for it to be used.
    pub context: Option<Condition>,
    /// Where its body begins.
    pub body: u32,
    /// Its heading in the source.
    pub span: Span,
}

/// The nine phases of a StateFull Plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// Gets ready.
    Init,
    /// Runs the rules.
    Execute,
    /// Ends consistently.
    Terminate,
    /// Decides what to keep.
    Finish,
    /// Puts things back.
    Cleanup,
    /// Makes way for another.
    SwitchOut,
    /// Waits for its turn to come again.
    Switched,
    /// Takes up its work again.
    SwitchIn,
    /// Meets something sudden.
    Emergency,
}

impl Phase {
    /// All nine.
    pub const ALL: [Phase; 9] = {
        use Phase::*;
        [Init, Execute, Terminate, Finish, Cleanup, SwitchOut, Switched, SwitchIn, Emergency]
    };

    /// Its name in programs and traces.
    pub fn name(self) -> &'static str {
        ["init", "execute", "terminate", "finish", "cleanup", "switch_out", "switched", "switch_in", "emergency"]
            [self as usize]
    }
}
