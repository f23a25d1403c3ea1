//! Plans and behaviors that wait for a body which a first goal's behavior never gives up.

use rustc_hash::FxHashSet;

use super::calls::{Calls, Plan, is_action, spawned, steps, subgoal};
use super::matching::conjuncts;
use super::scores::always_applies;
use super::{Lint, Linter, MOST_COMPARED, Predicate, Surroundings, predicate};
use crate::analysis::mention::{Role, descendants, in_condition};
use crate::syntax::{Behavior, Node};
use crate::term::{Op, Trigger};

/// The internal actions that end an intention, or change its rank.
const UNSEATING: [&str; 8] = [
    ".drop_desire",
    ".drop_intention",
    ".drop_all_desires",
    ".drop_all_intentions",
    ".succeed_goal",
    ".fail_goal",
    ".suspend",
    ".prioritise",
];

/// A behavior that holds its claim for as long as the agent lives.
struct Holder<'a> {
    /// The position of its first goal among the first goals.
    goal: usize,
    /// Whether that goal is the behavior's own, so that it asks for the body at once.
    is_prompt: bool,
    head: &'a Node,
    behavior: &'a Behavior,
    priority: i32,
    /// The open actions that its rules run.
    open: Vec<&'a Node>,
    /// The beliefs on which its rules depend.
    reads: FxHashSet<Predicate<'a>>,
}

impl Holder<'_> {
    fn claims(&self, channel: &str) -> bool {
        self.behavior.uses.as_ref().is_none_or(|uses| uses.iter().any(|(own, _)| own.is(channel)))
    }
}

impl<'a> Linter<'a> {
    pub(super) fn outranked(&mut self, calls: &Calls<'a>, surroundings: &Surroundings) {
        let holders =
            (0..calls.first_goals.len().min(MOST_COMPARED)).filter_map(|goal| self.holder(calls, goal, surroundings));
        let mut told = FxHashSet::default();
        for holder in holders.collect::<Vec<_>>() {
            let mut seen = FxHashSet::default();
            let mut pending = rivals(calls, &holder);
            while let Some((at, inherited, stirs)) = pending.pop() {
                let plan = &calls.plans[at];
                let written = inherited.max(plan.priority());
                let (priority, is_holder) = (written.unwrap_or(0), plan.head.span == holder.head.span);
                if is_holder || !seen.insert((at, written, stirs)) || calls.is_given_to(plan.head, &[".prioritise"]) {
                    continue;
                }
                // It may change what the holder's rules read, and so end the open action. Or it is content to miss its turn.
                let changes = plan.steps().filter(|step| matches!(step.op(), Some(Op::Change(_)))).flat_map(Node::args);
                let stirs = stirs
                    || plan.flag("expires").is_some()
                    || changes.chain([plan.head]).any(|belief| holder.reads.contains(&predicate(belief)));
                let mut post = |goal, written| {
                    pending.extend(calls.plans_for(Trigger::Achieve, goal).map(|at| (at, written, stirs)));
                };
                let own = || plan.steps().filter(|_| plan.behavior.is_none());
                own().filter_map(subgoal).for_each(|goal| post(goal, written));
                own().filter_map(spawned).for_each(|goal| post(goal, None));
                if priority > holder.priority {
                    continue;
                }
                let found = match plan.behavior {
                    Some(behavior) => blocked_behavior(plan, behavior, &holder),
                    None => own().find_map(|step| blocked_action(step, priority, stirs, &holder, surroundings)),
                };
                let Some((node, effect)) = found.filter(|(node, _)| told.insert(node.span)) else { continue };
                self.warn(Lint::Outranked, node.span, |linter| {
                    let (name, place) = (holder.head.name(), linter.place(holder.head.span, node.span));
                    let above = holder.priority.saturating_add(10);
                    let mend = match plan.behavior {
                        Some(_) => format!("say `priority {above}.`, or give the two other channels with `uses`"),
                        None => format!("put `@[priority({above})]` before this plan, or make it a rule of `{name}`"),
                    };
                    (
                        format!(
                            "{effect}: `{name}` at {place} never ends, and priority {priority} does not outrank its {}",
                            holder.priority
                        ),
                        mend,
                    )
                });
            }
        }
    }

    /// The behavior that a first goal comes to, through last steps that leave no choice.
    fn holder(&self, calls: &Calls<'a>, goal: usize, surroundings: &Surroundings) -> Option<Holder<'a>> {
        let (mut posted, mut written) = (calls.first_goals[goal], None);
        for depth in 0..MOST_COMPARED {
            let plan = &calls.plans[calls.plans_for(Trigger::Achieve, posted).next()?];
            if !conjuncts(plan.context).is_empty() || plan.has_end() || calls.is_given_to(plan.head, &UNSEATING) {
                return None;
            }
            written = written.max(plan.priority());
            let Some(behavior) = plan.behavior else {
                let last = plan.bodies[0].args().last()?;
                (posted, written) =
                    subgoal(last).map(|goal| (goal, written)).or(spawned(last).map(|goal| (goal, None)))?;
                continue;
            };
            // It waits without the body, and other agents can end it.
            if !behavior.claims.is_empty() || !behavior.roles.is_empty() {
                return None;
            }
            let has_default = behavior.rules.iter().any(always_applies);
            let lasting = behavior.rules.iter().filter(|rule| rule.flags.iter().all(|flag| flag.name() != "timeout"));
            let mut open: Vec<&Node> = lasting.flat_map(|rule| steps(&rule.body)).collect();
            let below = calls.below(open.iter().copied().filter_map(subgoal), |plan| !plan.has_end());
            open.extend(below.into_iter().flat_map(|at| calls.plans[at].steps()));
            open.retain(|step| is_action(step) && surroundings.action(step).is_some_and(|action| action.is_open));
            let read = behavior.rules.iter().flat_map(|rule| in_condition(&rule.condition));
            let reads =
                self.with_premises(read.filter(|mention| mention.role == Role::Read).map(|mention| mention.node));
            let (reads, priority) = (reads.into_iter().map(predicate).collect(), written.unwrap_or(0));
            let holder = Holder { goal, is_prompt: depth == 0, head: plan.head, behavior, priority, open, reads };
            return (behavior.persistent || has_default).then_some(holder);
        }
        None
    }

    /// These literals and calls, and all that stands in the rules for them.
    pub(super) fn with_premises(&self, literals: impl Iterator<Item = &'a Node>) -> Vec<&'a Node> {
        let (mut all, mut seen, mut next) = (Vec::from_iter(literals), FxHashSet::default(), 0);
        while let Some(wanted) = all.get(next).copied().map(predicate) {
            if seen.len() < MOST_COMPARED && seen.insert(wanted) {
                all.extend(self.rules.get(&wanted).into_iter().flatten().copied().flat_map(descendants));
            }
            next += 1;
        }
        all
    }
}

/// The plans with which other intentions begin. One for a belief that a step changes may be part of the holder's own.
fn rivals(calls: &Calls, holder: &Holder) -> Vec<(usize, Option<i32>, bool)> {
    let reacts = |at: &usize| calls.plans[*at].is_for_belief() && !calls.is_changed(calls.plans[*at].head);
    let mut rivals: Vec<usize> = (0..calls.plans.len()).filter(reacts).collect();
    let started = holder.behavior.rules.iter().flat_map(|rule| steps(&rule.body)).filter_map(spawned);
    rivals.extend(started.flat_map(|goal| calls.plans_for(Trigger::Achieve, goal)));
    // Of equals, the first goal that is written first gets the body, and may be done with it.
    for (position, goal) in calls.first_goals.iter().enumerate().filter(|_| holder.is_prompt) {
        let is_lower = |plan: &Plan| plan.behavior.is_some() && plan.priority().unwrap_or(0) < holder.priority;
        let plans = calls.plans_for(Trigger::Achieve, goal);
        rivals.extend(plans.filter(|at| position > holder.goal || is_lower(&calls.plans[*at])));
    }
    rivals.into_iter().rev().map(|at| (at, None, false)).collect()
}

fn blocked_behavior<'a>(plan: &Plan<'a>, behavior: &Behavior, holder: &Holder) -> Option<(&'a Node, String)> {
    let overlaps =
        behavior.uses.as_ref().is_none_or(|uses| uses.iter().any(|(channel, _)| holder.claims(channel.as_str())));
    overlaps.then(|| (plan.head, format!("the behavior `{}` never gets the body", plan.head.name())))
}

fn blocked_action<'a>(
    step: &'a Node,
    priority: i32,
    stirs: bool,
    holder: &Holder,
    surroundings: &Surroundings,
) -> Option<(&'a Node, String)> {
    let channels = &surroundings.action(step).filter(|_| is_action(step))?.channels;
    if let Some(channel) = channels.iter().find(|channel| priority < holder.priority && holder.claims(channel)) {
        return Some((step, format!("this action never gets `{channel}`")));
    }
    holder.open.iter().filter(|_| !stirs).find_map(|open| {
        let channel = surroundings.action(open)?.channels.iter().find(|channel| channels.contains(channel))?;
        Some((step, format!("this action waits for `{channel}` for as long as `{}` runs", open.name())))
    })
}
