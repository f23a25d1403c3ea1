//! What an agent does once its frames have moved: it starts again what could not, and looks anew at the rest.

use mind_lang::Term;
use mind_lang::ir::{Diagnostic, Op};

use crate::agent::Mind;
use crate::behaviors::company::{self, joints};
use crate::effect::{Effect, StackId};
use crate::fault::{Fallible, event_text};
use crate::frame::ProblemKind;
use crate::intentions::{Outcome, Then, Traits, Until, conditions, unwind, wait};

/// Each list has parents before their children.
#[derive(Default)]
pub(crate) struct Sequel {
    pub(super) moved: Vec<Moved>,
    /// The lowest frame of each stack that cannot go on.
    pub(super) lost: Vec<(StackId, usize)>,
    /// Instances whose rule is gone, or has other steps up to theirs.
    pub(super) orphans: Vec<StackId>,
}

/// A frame that is in a plan which has changed.
pub(super) struct Moved {
    pub id: StackId,
    pub depth: usize,
    /// The slots that its new context is to fill.
    pub fresh: Vec<u32>,
    /// Its whole context must hold, or another plan is the right one.
    pub is_split: bool,
}

impl Sequel {
    pub fn is_empty(&self) -> bool {
        self.moved.is_empty() && self.lost.is_empty()
    }
}

pub fn take_sequel(mind: &mut Mind, Sequel { moved, mut lost, orphans }: Sequel) {
    for frame @ Moved { id, depth, fresh, is_split } in &moved {
        // A behavior is running already, so it does not matter if its context fails.
        let is_running = mind.agent.stacks[*id].frames[*depth].plan.open(mind.shared).behavior.is_some();
        if (*is_split || !fresh.is_empty()) && !meet_context(mind, frame) && !is_running {
            lost.push((*id, *depth));
        }
    }
    let mut moved: Vec<(StackId, usize)> = moved.into_iter().map(|frame| (frame.id, frame.depth)).collect();
    moved.reverse();
    moved.dedup_by_key(|(id, _)| *id);
    moved.iter().rev().for_each(|(id, _)| renew_traits(mind, *id));

    lost.sort_unstable();
    let is_news = |mind: &Mind, id: StackId| {
        let is_lost = |id: StackId| lost.binary_search_by_key(&id, |(own, _)| *own).is_ok() || orphans.contains(&id);
        !orphans.contains(&id) && !mind.agent.stacks.lineage(id).skip(1).any(|above| is_lost(above.id))
    };
    for &(id, depth) in &lost {
        start_again(mind, id, depth, is_news(mind, id));
    }
    orphans.into_iter().for_each(|id| unwind::drop_stack(mind, id));
    for (id, depth) in moved {
        let is_top = mind.agent.stacks.get(id).is_some_and(|stack| depth + 1 == stack.frames.len());
        if is_top && matches!(wait::waiting_for(mind, id), Some(Until::Never)) {
            // It may have gained steps, or lost the condition that it waited for.
            wait::end_wait(mind, id, Ok(()));
        }
        if is_top {
            company::follow_edit(mind, id);
        }
        conditions::make_stale(mind, id);
    }
}

/// Says whether it holds as far as it must, and gave each fresh slot a value. The plan's own steps may have made the
/// rest of it false.
fn meet_context(mind: &mut Mind, &Moved { id, depth, ref fresh, is_split }: &Moved) -> bool {
    let frame = &mind.agent.stacks[id].frames[depth];
    let (plan, base) = (frame.plan.open(mind.shared), frame.base);
    let Some(context) = plan.context.as_ref().map(|context| &context.term) else { return fresh.is_empty() };
    let matters = |part: &&Term| {
        let mut matters = is_split;
        part.each_variable(&mut |slot| matters |= fresh.contains(&slot));
        matters
    };
    let condition = match context.op() {
        Some(Op::And) => Term::operation(
            Op::And,
            context.args().iter().filter(matters).cloned().chain([Term::word("true")]).collect(),
        ),
        _ => context.clone(),
    };
    let values = mind.query(id, |query| {
        query.trial(|query| -> Fallible<Option<Vec<Term>>> {
            let holds = query.prove(&condition, base)?;
            holds.then(|| fresh.iter().map(|slot| query.resolve(&Term::Var(*slot), base)).collect()).transpose()
        })
    });
    let Some(values) = values.ok().flatten().filter(|values| values.iter().all(Term::is_ground)) else {
        return false;
    };
    fresh.iter().zip(values).for_each(|(slot, value)| mind.agent.stacks[id].vars[(base + slot) as usize] = value);
    true
}

fn renew_traits(mind: &mut Mind, top: StackId) {
    for id in mind.agent.stacks.tree(top) {
        let floor = mind.agent.stacks[id].parent.map(|parent| mind.agent.stacks[parent].traits());
        let stack = &mut mind.agent.stacks[id];
        stack.floor = floor.unwrap_or(stack.floor);
        let mut traits = stack.floor;
        for frame in &mut stack.frames {
            traits = match frame.part {
                true => Traits { resume: traits.resume || frame.traits.resume, ..traits },
                false => traits.with(&frame.plan.open(mind.shared)),
            };
            frame.traits = traits;
        }
    }
}

/// A goal gets a plan anew. Of a behavior's blocks only `init` is worth that, and the others are cut short.
fn start_again(mind: &mut Mind, id: StackId, depth: usize, is_news: bool) {
    let Some(stack) = mind.agent.stacks.get(id) else { return };
    let Some(frame) = stack.live_frames().get(depth) else { return };
    let (trigger, goal) = (frame.trigger, frame.goal.clone());
    let Some(parent) = stack.parent.filter(|_| frame.part) else {
        if is_news {
            tell_of_edit(mind, trigger, &goal, "starts again, as its plan has changed up to the step that it was at");
        }
        let is_guest = depth == 0 && joints::is_guest(mind.agent, id);
        return unwind::unwind(
            mind,
            id,
            depth,
            if is_guest { Then::End(Outcome::Dropped) } else { Then::Retry(trigger, goal) },
        );
    };
    let above = &mind.agent.stacks[parent];
    let top = above.frames.len().saturating_sub(1);
    if mind.agent.behavior_of(above).is_some_and(|running| running.is_initialised_by(id)) {
        start_again(mind, parent, top, is_news);
    } else if let Some(frame) = above.frames.last().filter(|_| is_news) {
        tell_of_edit(mind, frame.trigger, &frame.goal.clone(), "skips the rest of a block, as that has changed");
    }
    unwind::drop_stack(mind, id);
}

fn tell_of_edit(mind: &mut Mind, trigger: mind_lang::ir::Trigger, goal: &Term, what: &str) {
    let (code, message) = (mind.code(), format!("{} {what}", event_text(trigger, goal)));
    let text = match goal.key().and_then(|key| code.plans_for(trigger, key).first()) {
        Some(plan) => Diagnostic::warning(code.plans[*plan as usize].span, message).render(&code.sources),
        None => format!("warning: {message}"),
    };
    mind.emit(Effect::Problem(ProblemKind::Fault, text));
}
