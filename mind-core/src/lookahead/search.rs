//! The search: depth first over imagined frames. Its whole state is plain data, so it can stop between any two steps.

use mind_lang::Term;
use mind_lang::ir::{Key, Trigger};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::attempt::Attempt;
use super::choosing::{Call, Question};
use super::memo::Memo;
use super::way::{Choice, Kind, Way};
use super::{Above, attempt, choosing, effects, steps};
use crate::beliefs::{Imagined, Moment, Reads};
use crate::fault::Fallible;
use crate::intentions::{Agent, Loop, Mind, State, trial};
use crate::query::solutions::Solutions;
use crate::query::{Flow, Query, operands};
use crate::shared::{PlanHandle, PlanRef};

/// In place of the number of a frame.
pub(super) const NONE: u32 = u32::MAX;
/// A search takes at most this share of an agent's memory.
const MEMORY_SHARE: u64 = 4;
/// It forgets where it has been once that takes this share. A larger memo would hold up a frame as it is dropped.
const MEMO_SHARE: u64 = 2048;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Search {
    pub(super) imagined: Imagined,
    pub(super) vars: Vec<Term>,
    trail: Vec<u32>,
    /// A frame stays when it has returned, as the search may come back into it.
    pub(super) frames: Vec<Frame>,
    pub(super) at: Cursor,
    pub(super) loops: Vec<Loop>,
    log: Vec<Undo>,
    pub(super) points: Vec<Point>,
    /// Each choice so far, with the number of its first change.
    pub(super) trace: Vec<(Choice, u32)>,
    pub(super) actions: u32,
    pub(super) cost: f64,
    /// The goals that have not returned, by their `key`. It follows from the frames.
    #[serde(skip)]
    pub(super) open: FxHashMap<u64, u32>,
    pub(super) memo: Memo,
    serial: u64,
    must_backtrack: bool,
    /// Beliefs have changed since the goal conditions and the maintenance conditions were looked at.
    pub(super) is_unguarded: bool,
    pub(super) reads: Reads,
    pub(super) aim: Aim,
    best: Option<(f64, Found)>,
    pub(super) attempt: Attempt,
    /// A behavior was passed over, as nobody knows where its objects are.
    pub(super) has_met_unknown: bool,
}

/// What a search is for.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Aim {
    /// It may make these choices and no others.
    pub guide: Option<Vec<Choice>>,
    pub is_cheapest: bool,
    /// A behavior may have to search for its objects.
    pub is_hopeful: bool,
    /// For the plan that is given up and each above it: its finished steps, and the one that was under way.
    pub past: Vec<(Vec<u64>, Option<u64>)>,
    /// As in a [`Way`].
    pub latest: Vec<(Key, u64)>,
    pub horizons: Vec<u64>,
    pub seed: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Frame {
    pub sort: Sort,
    pub base: u32,
    /// As in a [`Choice`].
    pub depth: u32,
    pub caller: Cursor,
    /// The nearest frame from it down that has a goal condition or a maintenance condition.
    pub guard: u32,
    /// No choice of its steps is noted, as no way is followed there.
    pub is_silent: bool,
    /// It takes the first plan and the first solution, as the interpreter will.
    pub is_committed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Sort {
    Goal(PlanRef, Pursuit),
    Branch(PlanRef),
    Effect(u32),
}

/// What a search knows of a goal, whichever plan it has.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Pursuit {
    /// Resolved.
    pub goal: Term,
    /// A fingerprint of it and of the beliefs that it came up with. 0 if that was before the search.
    pub key: u64,
    /// Names what follows its success. A tail call shares that with its poster.
    pub sequel: u64,
    pub is_tail_call: bool,
    /// How many choice points and entries of the memo there were.
    pub points: u32,
    pub memo: u32,
    /// It has come up below itself with something else to follow, so what failed there may not fail elsewhere.
    pub has_recurred: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Cursor {
    pub frame: u32,
    pub next: u32,
    /// While its plan has done as one in the [`Aim::past`] did: which, and in how many steps.
    pub past: Option<(u32, u32)>,
}

/// A choice point.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Point {
    at: Cursor,
    moment: Moment,
    bindings: Bindings,
    frames: u32,
    log: u32,
    trace: u32,
    actions: u32,
    cost: f64,
    untried: Untried,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Untried {
    /// The plans from this rank on.
    Plans(Call, u32),
    /// The effects of an action from this place on, with the action's unbound variables.
    Effects(Term, Term, u32),
    Solutions(Box<Solutions>, Question),
    /// Taking the step after all, although it was finished once.
    Again,
}

/// How long the trail is, and how many slots there are.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Bindings(u32, u32);

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Undo {
    Opened(u64),
    Closed(u64, u32),
    /// A loop has freed a slot that had this value, when the trail had this length.
    Freed(u32, Term, u32),
    LoopBegun,
    LoopEnded(Box<Loop>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Found {
    /// What the step that is under way has yet to change.
    pub pending: Vec<(bool, Term)>,
    pub choices: Vec<Choice>,
}

pub(super) enum Verdict {
    Found(Found),
    None,
    /// It has come to its limit.
    TooLong,
}

/// Where in its stack a search begins.
#[derive(Clone, Copy)]
pub(super) enum Start<'g> {
    /// After the step that is under way, or else with the next.
    Here,
    /// With the step that has been begun, and waits for the body.
    Again,
    /// With the goal of the frame at this depth. One that is being posted there may be bound to the plan of a rank.
    Goal(usize, Trigger, &'g Term, Option<u32>),
}

impl Search {
    pub(super) fn new(mind: &mut Mind<impl Above>, way: &Way, start: Start, aim: Aim) -> Search {
        let stack = &mind.agent.stacks[way.stack];
        let start = match (start, &stack.state) {
            (Start::Here, State::Posting(trigger, goal)) => Start::Goal(stack.frames.len(), *trigger, goal, None),
            _ => start,
        };
        let kept = if let Start::Goal(depth, ..) = start { depth } else { stack.frames.len() };
        let own_loops = stack.loops.iter().filter(|inner| (way.depth + 1..=kept).contains(&inner.depth));
        let mut search = Search {
            imagined: Imagined::new(mind.agent.beliefs.clone()),
            vars: stack.vars.clone(),
            trail: Vec::new(),
            frames: Vec::new(),
            at: Cursor { frame: NONE, next: 0, past: None },
            loops: own_loops.map(|inner| Loop { depth: inner.depth - way.depth, ..inner.clone() }).collect(),
            log: Vec::new(),
            points: Vec::new(),
            trace: Vec::new(),
            actions: 0,
            cost: 0.0,
            open: FxHashMap::default(),
            memo: Memo::default(),
            serial: 0,
            must_backtrack: false,
            is_unguarded: true,
            reads: Reads::default(),
            aim,
            best: None,
            attempt: Attempt::default(),
            has_met_unknown: false,
        };
        mind.out.steps += (search.vars.len() / 8 + kept - way.depth) as u64;
        for frame in &stack.frames[way.depth..kept] {
            let pursuit = Pursuit { goal: frame.goal.clone(), sequel: search.next_serial(), ..Pursuit::default() };
            search.enter(Sort::Goal(frame.plan.clone(), pursuit), frame.base, frame.guarded, false);
            search.at.next = frame.next;
        }
        match start {
            Start::Here => effects::foresee(&mut search, way.under_way().map_or(&[], |choice| &choice.changes)),
            Start::Again => search.at.next -= 1,
            Start::Goal(depth, trigger, goal, only) => {
                if let Some(frame) = stack.frames.get(depth) {
                    trial::unbind(&mut search.vars, goal, frame.base as usize);
                }
                let past = (!search.aim.past.is_empty()).then_some(0);
                let call = Call::new(&mut search, (trigger, goal.clone()), false, past);
                search.offer(Untried::Plans(Call { only, ..call }, 0));
                search.must_backtrack = true;
            }
        }
        search
    }

    /// Searches until the agent's step `last`. It gives up once it is `out_of_steps`.
    pub(super) fn advance(&mut self, mind: &mut Mind<impl Above>, last: u64, out_of_steps: bool) -> Option<Verdict> {
        if out_of_steps || self.weight() > mind.limits().memory / MEMORY_SHARE {
            return Some(self.best.take().map_or(Verdict::TooLong, |(_, best)| Verdict::Found(best)));
        }
        if self.memo.len() as u64 > mind.limits().memory / MEMO_SHARE {
            self.memo.truncate(0);
            self.pursuits_mut().for_each(|pursuit| pursuit.memo = 0);
        }
        if self.open.is_empty() {
            let keys = self.lineage().filter_map(|at| Some((self.frames[at as usize].pursuit()?.key, at)));
            self.open = keys.filter(|(key, _)| *key != 0).collect();
        }
        // What a condition prints, draws or changes is only imagined.
        let out = &mut *mind.out;
        let kept = (out.random.0.clone(), out.store.clone(), out.sent, out.must_finish, out.passed_over.take());
        let (effects, put_off, paused) = (out.effects.len(), out.put_off.len(), std::mem::take(&mut out.paused));
        let verdict = self.run(mind, last);
        let out = &mut *mind.out;
        ((out.random.0, out.store, out.sent, out.must_finish, out.passed_over), out.paused) = (kept, paused);
        out.effects.truncate(effects);
        out.put_off.truncate(put_off);
        verdict
    }

    fn run(&mut self, mind: &mut Mind<impl Above>, last: u64) -> Option<Verdict> {
        while mind.out.steps < last {
            mind.out.steps += 1;
            let went_on = if self.must_backtrack {
                let Some(point) = self.points.pop() else {
                    return Some(self.best.take().map_or(Verdict::None, |(_, best)| Verdict::Found(best)));
                };
                self.retry(mind, point, last)
            } else if self.at.frame != NONE {
                steps::take(self, mind, last)
            } else if self.aim.is_cheapest && self.aim.guide.is_none() && self.cost > 0.0 {
                mind.out.steps += self.trace.len() as u64 / 4;
                self.best = Some((self.cost, self.found(self.trace.clone())));
                Ok(false)
            } else {
                let trace = std::mem::take(&mut self.trace);
                return Some(Verdict::Found(self.found(trace)));
            };
            self.must_backtrack = !went_on.unwrap_or_else(|fault| attempt::stop(self, mind, |_, _| fault.message));
        }
        None
    }

    fn found(&self, trace: Vec<(Choice, u32)>) -> Found {
        let (mut changes, mut choices) = (self.imagined.changes(), Vec::with_capacity(trace.len()));
        for (choice, first) in trace.into_iter().rev() {
            let own;
            (changes, own) = changes.split_at(first as usize);
            choices.push(Choice { changes: own.to_vec(), ..choice });
        }
        choices.reverse();
        Found { pending: changes.to_vec(), choices }
    }

    /// Whether it can still beat the best way so far.
    pub(super) fn is_promising(&self) -> bool {
        self.best.as_ref().is_none_or(|(best, _)| self.cost < *best)
    }

    /// Notes that the search can come back to where it is.
    #[inline]
    pub(super) fn offer(&mut self, untried: Untried) {
        self.points.push(Point {
            at: self.at,
            moment: self.imagined.moment(),
            bindings: self.bindings(),
            frames: self.frames.len() as u32,
            log: self.log.len() as u32,
            trace: self.trace.len() as u32,
            actions: self.actions,
            cost: self.cost,
            untried,
        });
    }

    fn retry(&mut self, mind: &mut Mind<impl Above>, point: Point, last: u64) -> Flow {
        let undone = self.log.len() - point.log as usize + self.frames.len() - point.frames as usize;
        mind.out.steps += undone as u64 / 4;
        while let Some(undo) = (self.log.len() > point.log as usize).then(|| self.log.pop()).flatten() {
            match undo {
                Undo::Opened(key) => _ = self.open.remove(&key),
                Undo::Closed(key, frame) => _ = self.open.insert(key, frame),
                Undo::Freed(slot, value, trail) => {
                    self.unbind(Bindings(trail, self.vars.len() as u32));
                    self.vars[slot as usize] = value;
                }
                Undo::LoopBegun => _ = self.loops.pop(),
                Undo::LoopEnded(inner) => self.loops.push(*inner),
            }
        }
        self.unbind(point.bindings);
        self.imagined.go_back(point.moment);
        let left = self.frames[point.frames as usize..].iter().filter_map(Frame::pursuit);
        if let Some(doubtful) = left.into_iter().find(|pursuit| pursuit.has_recurred) {
            self.memo.truncate(doubtful.memo as usize);
            let len = self.memo.len() as u32;
            self.lower_marks(len);
        }
        self.frames.truncate(point.frames as usize);
        self.trace.truncate(point.trace as usize);
        (self.at, self.actions, self.cost, self.is_unguarded) = (point.at, point.actions, point.cost, false);
        match point.untried {
            _ if !self.is_promising() => Ok(false),
            Untried::Plans(call, from) => choosing::try_plans(self, mind, call, from, last),
            Untried::Effects(action, open, from) => effects::try_effects(self, mind, (action, open), from, last),
            Untried::Solutions(solutions, question) => choosing::ask_on(self, mind, *solutions, question, last),
            Untried::Again => steps::perform(self, mind, None, last),
        }
    }

    /// The memo has been cut to this length.
    fn lower_marks(&mut self, len: u32) {
        let pursuits = self.frames.iter_mut().rev().filter_map(Frame::pursuit_mut);
        pursuits.take_while(|pursuit| pursuit.memo > len).for_each(|pursuit| pursuit.memo = len);
    }

    #[inline]
    pub(super) fn bindings(&self) -> Bindings {
        Bindings(self.trail.len() as u32, self.vars.len() as u32)
    }

    #[inline]
    pub(super) fn unbind(&mut self, Bindings(trail, slots): Bindings) {
        for slot in self.trail.drain(trail as usize..).filter(|slot| *slot < slots) {
            self.vars[slot as usize] = Term::Var(slot);
        }
        self.vars.truncate(slots as usize);
    }

    /// Unbinds a slot for another pass of a loop.
    pub(super) fn free(&mut self, slot: u32) {
        let value = std::mem::replace(&mut self.vars[slot as usize], Term::Var(slot));
        if value != Term::Var(slot) {
            self.log.push(Undo::Freed(slot, value, self.trail.len() as u32));
        }
    }

    pub(super) fn begin_loop(&mut self, inner: Loop) {
        self.loops.push(inner);
        self.log.push(Undo::LoopBegun);
    }

    /// Takes the innermost loop, if it is that of a frame at this depth or above.
    pub(super) fn end_loop(&mut self, depth: u32) -> Option<Loop> {
        let inner = self.loops.pop_if(|inner| inner.depth >= depth as usize)?;
        self.log.push(Undo::LoopEnded(Box::new(inner.clone())));
        Some(inner)
    }

    /// Pushes a frame, and goes to its first step.
    pub(super) fn enter(&mut self, sort: Sort, base: u32, is_guarded: bool, is_committed: bool) {
        let (own, below) = (self.frames.len() as u32, self.frame());
        let (depth, guard) = below.map_or((1, NONE), |below| (below.depth + 1, below.guard));
        let is_silent = is_committed || below.is_some_and(|below| below.is_silent);
        let guard = if is_guarded { own } else { guard };
        let frame = Frame { sort, base, depth, caller: self.at, guard, is_silent, is_committed };
        if let Some(key) = frame.pursuit().map(|pursuit| pursuit.key).filter(|key| *key != 0) {
            self.open.insert(key, own);
            self.log.push(Undo::Opened(key));
        }
        self.frames.push(frame);
        self.at = Cursor { frame: own, next: 0, past: None };
        self.is_unguarded |= is_guarded;
    }

    /// Goes back to whatever pushed the present frame.
    pub(super) fn leave(&mut self) {
        let (own, frame) = (self.at.frame, &self.frames[self.at.frame as usize]);
        let (depth, key) = (frame.depth, frame.pursuit().map_or(0, |pursuit| pursuit.key));
        self.at = frame.caller;
        while self.end_loop(depth).is_some() {}
        if key != 0 {
            self.open.remove(&key);
            self.log.push(Undo::Closed(key, own));
        }
    }

    /// Notes a choice for the step that has just been begun. Says whether the guide allows it.
    #[inline]
    pub(super) fn choose(&mut self, kind: Kind) -> bool {
        if self.frame().is_some_and(|frame| frame.is_silent) {
            return true;
        }
        let (depth, step) = (self.frame().map_or(0, |frame| frame.depth), self.at.next.saturating_sub(1));
        let choice = Choice { depth, step, kind, changes: Vec::new() };
        if let Some(guide) = &self.aim.guide {
            if !guide.get(self.trace.len()).is_some_and(|expected| expected.agrees_with(&choice)) {
                return false;
            }
            self.points.clear();
        }
        self.actions += u32::from(choice.action().is_some());
        self.trace.push((choice, self.imagined.changes().len() as u32));
        true
    }

    /// The choice that the guide has for the step that has just been begun.
    pub(super) fn expected(&self) -> Option<&Kind> {
        let choice = self.aim.guide.as_ref()?.get(self.trace.len())?;
        let (depth, is_silent) = self.frame().map_or((0, false), |frame| (frame.depth, frame.is_silent));
        (!is_silent && (choice.depth, choice.step) == (depth, self.at.next.saturating_sub(1))).then_some(&choice.kind)
    }

    #[inline]
    pub(super) fn frame(&self) -> Option<&Frame> {
        self.frames.get(self.at.frame as usize)
    }

    pub(super) fn is_committed(&self) -> bool {
        self.frame().is_some_and(|frame| frame.is_committed)
    }

    /// The present frame, the one that pushed it, and so on.
    pub(super) fn lineage(&self) -> impl Iterator<Item = u32> {
        let known = |at: u32| (at != NONE).then_some(at);
        std::iter::successors(known(self.at.frame), move |at| known(self.frames[*at as usize].caller.frame))
    }

    pub(super) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Asks of the imagined beliefs.
    #[inline]
    pub(super) fn ask<U: Above, T>(&mut self, mind: &mut Mind<U>, ask: impl FnOnce(&mut Query<Agent<U>>) -> T) -> T {
        let mut query = Query::new(&*mind.agent, mind.shared, mind.out, None, std::mem::take(&mut self.vars));
        std::mem::swap(&mut query.out.trail, &mut self.trail);
        (query.beliefs, query.reads) = (self.imagined.beliefs(), Some(std::mem::take(&mut self.reads)));
        let result = ask(&mut query);
        std::mem::swap(&mut query.out.trail, &mut self.trail);
        (self.vars, self.reads) = (query.vars, query.reads.unwrap_or_default());
        result
    }

    #[inline]
    pub(super) fn resolve(&mut self, mind: &mut Mind<impl Above>, term: &Term, base: u32) -> Fallible<Term> {
        match operands::build(&self.vars, term, base, &mut mind.out.literals) {
            Some(built) => Ok(built),
            None => self.ask(mind, |query| query.resolve(term, base)),
        }
    }

    fn pursuits_mut(&mut self) -> impl Iterator<Item = &mut Pursuit> {
        self.frames.iter_mut().filter_map(Frame::pursuit_mut)
    }

    pub(super) fn plans_mut(&mut self) -> impl Iterator<Item = &mut PlanRef> {
        let running = self.frames.iter_mut().filter_map(|frame| match &mut frame.sort {
            Sort::Goal(plan, _) | Sort::Branch(plan) => Some(plan),
            Sort::Effect(_) => None,
        });
        let asked = self.points.iter_mut().filter_map(|point| match &mut point.untried {
            Untried::Solutions(_, question) => question.plan_mut(),
            _ => None,
        });
        running.chain(asked)
    }

    /// About its bytes.
    pub(super) fn weight(&self) -> u64 {
        let small = self.vars.len() + 2 * self.log.len() + 3 * self.memo.len() + 10 * self.imagined.changes().len();
        (16 * small + 192 * (self.frames.len() + self.trace.len()) + 512 * self.points.len()) as u64
    }
}

impl Frame {
    #[inline]
    pub fn plan<'a>(&self, mind: &Mind<'a, impl Above>) -> PlanHandle<'a> {
        match &self.sort {
            Sort::Goal(plan, _) | Sort::Branch(plan) => plan.open(mind.shared),
            Sort::Effect(number) => PlanHandle::Written(mind.code(), &mind.code().effects[*number as usize].plan),
        }
    }

    #[inline]
    pub fn pursuit(&self) -> Option<&Pursuit> {
        if let Sort::Goal(_, pursuit) = &self.sort { Some(pursuit) } else { None }
    }

    pub fn pursuit_mut(&mut self) -> Option<&mut Pursuit> {
        if let Sort::Goal(_, pursuit) = &mut self.sort { Some(pursuit) } else { None }
    }
}
