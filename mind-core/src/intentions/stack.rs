//! Stacks of plans, and the tree that they form.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Plan, Trigger};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::above::{Above, Signal, Standing, Suspender};
use super::events::Origin;
use super::loops::Loop;
use super::mind::Mind;
use super::schedule;
use super::unwind::Unwinding;
use super::wait::Wait;
use crate::audit::{Sound, ensure};
use crate::beliefs::Reads;
use crate::effect::{StackId, Ticket};
use crate::fault::{Fallible, Fault, over_limit};
use crate::rare::{Blank, Rare, short_list};
use crate::shared::{Channels, PlanRef};
use crate::weight::STACK;

/// What every review looks at comes first, to share a few cache lines.
#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Stack {
    pub id: StackId,
    /// Its conditions need checking.
    pub stale: bool,
    /// It is in the agent's `ready` queue, or posting through its `events`.
    pub queued: bool,
    /// It is in the agent's `watching` list.
    pub watching: bool,
    /// It, or a stack below it, has waited for something that takes world time.
    pub lasted: bool,
    /// A check of its plans' conditions was cut short by a pause, and comes before its next step.
    pub is_unchecked: bool,
    /// It follows a way that was looked for ahead, or is looking for one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_way: bool,
    /// It takes no step until a search for its way has ended.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_searching: bool,
    /// It and all below it are behaviors that are switched out, so a review may pass them over until they may act.
    #[serde(skip)]
    pub dormant: bool,
    /// As the last review found it.
    #[serde(skip)]
    pub standing: Standing,
    /// Where the record of its top frame's behavior is.
    pub behavior: Option<u32>,
    #[serde(deserialize_with = "short_list")]
    pub children: SmallVec<[StackId; 2]>,
    pub frames: Vec<Frame>,
    pub parent: Option<StackId>,
    /// The stack that stands for the whole intention.
    pub root: StackId,
    /// What its conditions read.
    pub reads: Reads,
    pub state: State,
    pub vars: Vec<Term>,
    pub loops: Rare<Vec<Loop>>,
    /// What its first frame inherits.
    pub floor: Traits,
    /// Meaningful on the root alone.
    pub intention: Rare<Intention>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Intention {
    pub origin: Origin,
    /// The goal that it began with, which tail calls take off its stack. `[]` if another event began it.
    pub goal: Term,
    /// Given from outside, in place of the written priorities.
    pub priority: Option<i32>,
    pub suspended: bool,
    /// Who switched it out.
    pub suspender: Option<Arc<Suspender>>,
    #[serde(default)]
    pub switched_at: u64,
    /// It has begun to act, and has not waited or come round since. These are the channels of its fixed actions.
    #[serde(default)]
    pub turn: Option<Channels>,
    /// For an intention of a sub-plan: the stack and the frame of the goal that it lives within.
    pub within: Option<(StackId, usize)>,
    /// A body gave its goal, and has come back without it. An equal goal from the body is this one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unclaimed: bool,
}

impl Blank for Intention {
    const BLANK: &Intention = &Intention {
        origin: Origin::Nobody,
        goal: Term::Nil,
        priority: None,
        suspended: false,
        suspender: None,
        switched_at: 0,
        turn: None,
        within: None,
        is_unclaimed: false,
    };

    fn is_blank(&self) -> bool {
        let Intention { origin, goal, priority, suspended, suspender, switched_at, turn, within, is_unclaimed } = self;
        matches!(
            (origin, goal, priority, suspended, suspender, switched_at, turn, within, is_unclaimed),
            (Origin::Nobody, Term::Nil, None, false, None, 0, None, None, false)
        )
    }
}

/// What a plan hands down to its subgoals.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Traits {
    pub priority: Option<i32>,
    pub atomic: bool,
    pub resume: bool,
}

impl Traits {
    #[inline]
    pub fn with(self, plan: &Plan) -> Traits {
        // A behavior lasts, and lives by taking turns, so it is never atomic.
        let atomic = (self.atomic || plan.atomic) && plan.behavior.is_none();
        Traits { priority: self.priority.max(plan.priority), atomic, resume: self.resume || plan.resume }
    }
}

/// A plan being carried out.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub plan: PlanRef,
    /// The event's literal. Its variables are slots of the frames below, which is how bindings get back.
    pub goal: Term,
    pub trigger: Trigger,
    /// The next step.
    pub next: u32,
    /// Its first slot.
    pub base: u32,
    pub traits: Traits,
    /// It is a branch, a rule or a block of the parent stack's top frame, and has no goal of its own.
    pub part: bool,
    /// It has a goal condition or a maintenance condition.
    pub guarded: bool,
    /// An action has been started for it.
    pub acted: bool,
    /// A tail call has freed its slots, and it has nothing left to do.
    #[serde(default)]
    pub spent: bool,
    /// When it is dropped if it has not acted. 0 is never.
    #[serde(default)]
    pub expires: u64,
}

impl Frame {
    /// Whether it pursues an achievement goal.
    pub fn achieves(&self) -> bool {
        !self.part && matches!(self.trigger, Trigger::Achieve | Trigger::Failed)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) enum State {
    /// It can take its next step.
    #[default]
    Ready,
    /// An event of its own needs a plan.
    Posting(Trigger, Term),
    /// A `-!` plan is needed for this goal.
    Recovering(Trigger, Term, Fault),
    Waiting(Box<Wait>),
    Acting(Ticket),
    /// Its children are branches. Whether it waits for all of them.
    Forked(bool),
    Behaving,
    Unwinding(Box<Unwinding>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Succeeded,
    Failed(Fault),
    Dropped,
}

impl Stack {
    /// For a root. Goals that are being left close all the same, as nothing could name them to resume them.
    #[inline]
    pub fn is_suspended(&self) -> bool {
        self.intention.suspended && !matches!(self.state, State::Unwinding(_))
    }

    /// Whether all of it is on its way out.
    #[inline]
    pub fn is_ending(&self) -> bool {
        matches!(&self.state, State::Unwinding(unwinding) if unwinding.ends_stack())
    }

    /// Makes it as new, but for its buffers.
    pub fn clear(&mut self) {
        let Stack { id: _, root: _, parent: _, children, frames, vars, loops, state, floor, behavior, .. } = self;
        (*state, *floor, *behavior) = Default::default();
        children.clear();
        frames.clear();
        vars.clear();
        loops.used().map(Vec::clear);
        self.reads.clear();
        (self.stale, self.queued, self.watching, self.lasted, self.is_unchecked, self.dormant) = Default::default();
        (self.has_way, self.is_searching) = Default::default();
        self.intention.used().map(std::mem::take);
    }

    #[inline(always)]
    pub fn traits(&self) -> Traits {
        self.frames.last().map_or(self.floor, |frame| frame.traits)
    }

    /// The first slot of the top frame.
    #[inline(always)]
    pub fn base(&self) -> u32 {
        self.frames.last().map_or(0, |frame| frame.base)
    }

    /// The frames that are not on their way out.
    pub fn live_frames(&self) -> &[Frame] {
        match &self.state {
            State::Unwinding(unwinding) => &self.frames[..unwinding.keep.min(self.frames.len())],
            _ => &self.frames,
        }
    }

    /// The goal that an intention began with, or if an event began it, the first that it posted. Standalone.
    pub fn first_goal(&self) -> Option<Term> {
        let posted = || self.frames.iter().find(|frame| frame.achieves()).map(|frame| frame.goal.standalone());
        Some(self.intention.goal.clone()).filter(Term::is_literal).or_else(posted)
    }

    /// Whether it could do something now.
    #[inline(always)]
    pub fn is_runnable(&self) -> bool {
        match self.state {
            State::Ready | State::Posting(..) | State::Recovering(..) => !self.is_searching,
            State::Unwinding(_) => self.children.is_empty() && self.behavior.is_none(),
            _ => false,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stacks {
    places: Vec<Option<Box<Stack>>>,
    free: Vec<u32>,
}

impl Stacks {
    /// For the audit to check.
    pub fn from_parts(places: Vec<Option<Box<Stack>>>, free: Vec<u32>) -> Stacks {
        Stacks { places, free }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.places.len() - self.free.len()
    }

    #[inline(always)]
    pub fn get(&self, id: StackId) -> Option<&Stack> {
        self.places.get(id.place())?.as_deref().filter(|stack| stack.id == id)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: StackId) -> Option<&mut Stack> {
        self.places.get_mut(id.place())?.as_deref_mut().filter(|stack| stack.id == id)
    }

    #[inline]
    pub fn has(&self, id: StackId) -> bool {
        self.get(id).is_some()
    }

    #[inline]
    pub fn places(&self) -> &[Option<Box<Stack>>] {
        &self.places
    }

    /// Every stack, oldest first.
    pub fn ids(&self) -> Vec<StackId> {
        let mut ids: Vec<StackId> = self.iter().map(|stack| stack.id).collect();
        ids.sort_unstable();
        ids
    }

    pub fn iter(&self) -> impl Iterator<Item = &Stack> {
        self.places.iter().flatten().map(|stack| &**stack)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Stack> {
        self.places.iter_mut().flatten().map(|stack| &mut **stack)
    }

    /// A stack and all below it, each before its children.
    pub fn tree(&self, top: StackId) -> SmallVec<[StackId; 8]> {
        let mut tree: SmallVec<[StackId; 8]> = self.get(top).map(|_| top).into_iter().collect();
        let mut next = 0;
        while let Some(id) = tree.get(next) {
            self[*id].children.iter().for_each(|child| tree.push(*child));
            next += 1;
        }
        tree
    }

    /// Whether a stack or one below it has a behavior.
    pub fn has_behavior(&self, top: StackId) -> bool {
        self.get(top)
            .is_some_and(|stack| stack.behavior.is_some() || stack.children.iter().any(|it| self.has_behavior(*it)))
    }

    /// A stack, its parent, and so on up to the root.
    pub fn lineage(&self, id: StackId) -> impl Iterator<Item = &Stack> {
        std::iter::successors(self.get(id), |stack| self.get(stack.parent?))
    }

    /// Each stack is in its place, and has a number of its own that the agent has given out.
    pub(super) fn audit(&self, last_serial: u64) -> Sound {
        let mut free = self.free.clone();
        free.sort_unstable();
        let places = || (0..).zip(&self.places);
        let is_placed =
            places().all(|(place, stack)| stack.as_ref().is_none_or(|stack| stack.id.place() == place as usize));
        let is_free = places().filter(|(_, stack)| stack.is_none()).map(|(place, _)| place).eq(free);
        let serials: Vec<u64> =
            [0].into_iter().chain(self.ids().iter().map(|id| id.serial())).chain([last_serial + 1]).collect();
        ensure(is_placed && is_free && serials.is_sorted_by(|a, b| a < b), "a stack is out of place")
    }

    fn remove(&mut self, id: StackId) -> Option<Box<Stack>> {
        let stack = self.places.get_mut(id.place())?.take()?;
        if self.len() == 1 {
            self.places.clear();
            self.free.clear();
        } else {
            self.free.push(id.place() as u32);
        }
        Some(stack)
    }
}

const ALIVE: &str = "a stack is looked up with `get` wherever it may have ended";

impl Index<StackId> for Stacks {
    type Output = Stack;

    #[inline(always)]
    fn index(&self, id: StackId) -> &Stack {
        debug_assert!(self.has(id), "{ALIVE}");
        self.places[id.place()].as_deref().expect(ALIVE)
    }
}

impl IndexMut<StackId> for Stacks {
    #[inline(always)]
    fn index_mut(&mut self, id: StackId) -> &mut Stack {
        debug_assert!(self.has(id), "{ALIVE}");
        self.places[id.place()].as_deref_mut().expect(ALIVE)
    }
}

/// So many stacks are weighed only along with the steps that opened them.
const FEW: usize = 8;

/// How deep stacks may nest, through forks and behaviors. Ending a tree recurses over it.
pub(super) const MAX_NESTING: usize = 200;

/// A new, empty stack: an intention, or a child of `parent`.
pub fn open_stack(mind: &mut Mind<impl Above>, parent: Option<StackId>) -> Fallible<StackId> {
    let most = mind.limits().intentions.min(StackId::PLACES);
    if mind.agent.stacks.len() >= most {
        return Err(over_limit(most, "intentions for one agent"));
    }
    let is_too_deep = |parent| mind.agent.stacks.lineage(parent).count() >= MAX_NESTING;
    if mind.agent.stacks.len() >= MAX_NESTING && parent.is_some_and(is_too_deep) {
        return Err(over_limit(MAX_NESTING, "behaviors and forks inside one another"));
    }
    if mind.agent.stacks.len() >= FEW {
        mind.afford(STACK)?;
    }
    let serial = mind.agent.next_serial();
    let stacks = &mut mind.agent.stacks;
    let place = stacks.free.pop().unwrap_or_else(|| {
        stacks.places.push(None);
        stacks.places.len() as u32 - 1
    });
    let id = StackId::new(serial, place);
    let mut stack = mind.spares.stack(parent.is_none());
    (stack.id, stack.root, stack.parent) = (id, id, parent);
    if let Some(parent) = parent {
        let parent = &mut stacks[parent];
        parent.children.push(id);
        (stack.root, stack.floor) = (parent.root, parent.traits());
    }
    stacks.places[place as usize] = Some(stack);
    Ok(id)
}

/// A child that runs a part of the parent's top plan from step `first`, with these slots.
pub fn open_part(mind: &mut Mind<impl Above>, parent: StackId, first: u32, vars: Vec<Term>) -> Fallible<StackId> {
    let frame = mind.agent.stacks[parent].frames.last().map(|frame| Frame {
        plan: frame.plan.clone(),
        goal: Term::Nil,
        next: first,
        base: 0,
        part: true,
        guarded: false,
        expires: 0,
        ..*frame
    });
    let id = open_stack(mind, Some(parent))?;
    let stack = &mut mind.agent.stacks[id];
    if !vars.is_empty() {
        stack.vars = vars;
    }
    // The part, and a subgoal of it.
    stack.frames.reserve_exact(2);
    stack.frames.extend(frame);
    schedule::schedule(mind, id);
    Ok(id)
}

/// Forgets a stack that has no frames and no children left.
pub(super) fn close_stack(mind: &mut Mind<impl Above>, id: StackId) {
    let Some(mut stack) = mind.agent.stacks.remove(id) else { return };
    if let Some(parent) = stack.parent.and_then(|parent| mind.agent.stacks.get_mut(parent)) {
        parent.children.retain(|child| *child != id);
    }
    if stack.watching {
        mind.agent.more().watching.retain(|other| *other != id);
    }
    if let Some(intention) = stack.intention.used() {
        mind.out.literals.keep(std::mem::take(&mut intention.goal));
    }
    mind.spares.keep_stack(stack);
}

/// Notes that world time passes for this stack, so that the rules above it do not go to sleep.
pub fn note_lasting(mind: &mut Mind<impl Above>, id: StackId) {
    let (mut next, mut child) = (Some(id), None);
    while let Some(stack) = next.and_then(|id| mind.agent.stacks.get_mut(id)) {
        let (parent, had_lasted) = (stack.id, std::mem::replace(&mut stack.lasted, true));
        next = stack.parent.filter(|_| !had_lasted);
        if let (Some(_), Some(child)) = (stack.behavior, child.replace(parent)) {
            mind.signal(Signal::Lasts { parent, child });
        }
    }
}

#[inline]
pub fn end_turn(mind: &mut Mind<impl Above>, id: StackId) {
    let root = mind.agent.stacks[id].root;
    mind.agent.stacks[root].intention.turn = None;
}

/// Marks the plans and loops of a stack, and of those that forked it.
pub fn note_acted(mind: &mut Mind<impl Above>, id: StackId) {
    let mut next = Some(id);
    while let Some(stack) = next.and_then(|id| mind.agent.stacks.get_mut(id)) {
        if stack.id != id && !matches!(stack.state, State::Forked(_)) {
            return;
        }
        stack.frames.iter_mut().rev().take_while(|frame| !frame.acted).for_each(|frame| frame.acted = true);
        stack
            .loops
            .used()
            .into_iter()
            .flatten()
            .rev()
            .take_while(|inner| !inner.acted)
            .for_each(|inner| inner.acted = true);
        next = stack.parent;
    }
}
