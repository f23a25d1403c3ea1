//! The chain from an event down to a step, read off the stacks.

use mind_lang::ir::{Behavior, Plan, Span, Step};

use super::explanation::{Binding, Link, Place};
use super::text::bindings;
use super::{Above, observer};
use crate::effect::StackId;
use crate::intentions::{Mind, Stack, State, event_title, titles};

/// How many frames of a long chain are shown at its beginning and at its end.
const SHOWN: (usize, usize) = (8, 24);

/// A rule or a block.
struct Part {
    kind: &'static str,
    heading: Span,
    first_step: u32,
}

/// The rule or block that a step of a behavior is in.
fn part_at(behavior: &Behavior, step: u32) -> Option<Part> {
    let rules = behavior.rules.iter().map(|rule| ("rule", rule.condition.span, rule.body));
    let blocks = behavior.blocks.iter().map(|block| ("block", block.span, block.body));
    let parts = rules.chain(blocks).map(|(kind, heading, first_step)| Part { kind, heading, first_step });
    parts.filter(|part| part.first_step <= step).max_by_key(|part| part.first_step)
}

/// The fork that a step is in a branch of, or that has its end there.
fn fork_where(plan: &Plan, is_it: impl Fn(&[u32], u32) -> bool) -> Option<usize> {
    plan.steps.iter().rposition(|(step, _)| matches!(step, Step::Fork { branches, join, .. } if is_it(branches, *join)))
}

/// What led to a stack's current step, outermost first.
pub fn chain(mind: &Mind<impl Above>, id: StackId) -> Vec<Link> {
    chain_at(mind, id, false)
}

/// `has_stepped` is for the middle of a step, when a stack is still ready and has already moved on.
pub(super) fn chain_at(mind: &Mind<impl Above>, id: StackId, has_stepped: bool) -> Vec<Link> {
    let mut stacks: Vec<&Stack> = mind.agent.stacks.lineage(id).collect();
    stacks.reverse();
    let spawner =
        stacks.first().and_then(|root| observer::marks(mind, root.id)?.spawner.as_deref()).unwrap_or_default();
    [spawner.to_vec(), links(mind, &stacks, has_stepped)].concat()
}

/// The frames of some stacks, without the middle of a long run.
pub(super) fn links(mind: &Mind<impl Above>, stacks: &[&Stack], has_stepped: bool) -> Vec<Link> {
    let frames = || stacks.iter().flat_map(|stack| (0..stack.frames.len()).map(move |depth| (*stack, depth)));
    let count: usize = stacks.iter().map(|stack| stack.frames.len()).sum();
    let omitted = count.saturating_sub(SHOWN.0 + SHOWN.1);
    let kept = frames().take(SHOWN.0).chain(frames().skip(SHOWN.0 + omitted));
    let mut links: Vec<Link> = kept.map(|(stack, depth)| link(mind, stack, depth, has_stepped)).collect();
    if let Some(first_after) = links.get_mut(SHOWN.0) {
        first_after.omitted_before = omitted;
    }
    links
}

fn link(mind: &Mind<impl Above>, stack: &Stack, depth: usize, has_stepped: bool) -> Link {
    let (frame, above) = (&stack.frames[depth], stack.frames.get(depth + 1));
    let plan = frame.plan.open(mind.shared);
    let is_in_behavior = stack.parent.is_some_and(|parent| mind.agent.stacks[parent].behavior.is_some());
    let part = match plan.behavior.as_deref().filter(|_| is_in_behavior) {
        _ if !frame.part => None,
        Some(behavior) => part_at(behavior, frame.next),
        None => {
            let fork = fork_where(&plan, |branches, join| (branches[0]..join).contains(&frame.next));
            fork.map(|fork| Part { kind: "branch", heading: plan.steps[fork].1, first_step: fork as u32 + 1 })
        }
    };
    let last_step = frame.next.saturating_sub(1).max(part.as_ref().map_or(0, |part| part.first_step)) as usize;
    let step = match &stack.state {
        _ if above.is_some() => last_step,
        State::Ready if !has_stepped => frame.next as usize,
        State::Forked(_) => fork_where(&plan, |_, join| join == frame.next).unwrap_or(last_step),
        _ => last_step,
    };
    let place = Place::new(&frame.plan, part.as_ref().map_or(plan.span, |part| part.heading), mind.shared);
    let (kind, title) = match part {
        Some(part) => (part.kind, place.text()),
        None if plan.behavior.is_some() => ("behavior", event_title(frame.trigger, &frame.goal, &stack.vars)),
        None => ("plan", event_title(frame.trigger, &frame.goal, &stack.vars)),
    };
    // A tail call has taken over the slots of the frames that it leaves behind.
    let slots_end = above.map_or(stack.vars.len(), |above| above.base as usize);
    let has_slots = frame.base as usize + plan.variables.len() <= slots_end;
    Link {
        kind,
        title,
        step: place.at(plan.steps[step].1),
        place,
        bindings: if has_slots { bindings(&plan.variables, frame.base, &stack.vars) } else { Vec::new() },
        choice: observer::marks(mind, stack.id).and_then(|marks| marks.choices.get(depth)?.clone()),
        omitted_before: 0,
        frame: Some((stack.id, depth)),
    }
}

/// The event or goal of a frame, or for a rule, block or branch, its heading.
pub fn title(mind: &Mind<impl Above>, id: StackId, depth: usize) -> String {
    let stack = &mind.agent.stacks[id];
    let is_part = stack.frames.get(depth).is_some_and(|frame| frame.part);
    if is_part { link(mind, stack, depth, true).title } else { titles::goal_title(mind, id, depth) }
}

/// A place in the plan of a stack's top frame.
pub fn place_in(mind: &Mind<impl Above>, id: StackId, span: Span) -> Place {
    let frames = &mind.agent.stacks[id].frames;
    Place::new(&frames[frames.len() - 1].plan, span, mind.shared)
}

/// The variables of a stack's first frame.
pub fn first_bindings(mind: &Mind<impl Above>, id: StackId) -> Vec<Binding> {
    let stack = mind.agent.stacks.get(id).filter(|stack| !stack.frames.is_empty());
    stack.map(|stack| link(mind, stack, 0, true).bindings).unwrap_or_default()
}
