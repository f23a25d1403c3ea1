//! Moves an agent's frames to the plans of a new version. It runs before a save is audited, so it trusts nothing.

use std::collections::BTreeMap;

use mind_lang::ir::Key;

use super::pairs::{Move, Pair, Patch, Patches};
use super::prints::{Kind, Steps};
use super::sequel::{Moved, Sequel};
use crate::agent::{Agent, doubt_ways};
use crate::audit::{Audit, Sound};
use crate::behaviors::{Rewritten, rewriting};
use crate::effect::StackId;
use crate::intentions::{Frame, Layout, Stack, State};
use crate::shared::{PlanRef, Shared};

enum Fate {
    /// It finishes as it was written.
    Stays,
    Same(u32),
    Moves(u32, Move),
    /// Its plan has changed after a tail call had left it nothing to do.
    IsOver,
    IsLost,
}

/// What has become of a plan that waits for its branches, if they must share that.
#[derive(Clone, Copy)]
enum Fork {
    Stays,
    IsLost,
}

fn fate(stack: &Stack, depth: usize, patch: &Patch, pair: &Pair, fork: Option<Fork>) -> Fate {
    let (frame, is_top) = (&stack.frames[depth], depth + 1 == stack.frames.len());
    let is_running = is_top && stack.behavior.is_some();
    let end = stack.frames.get(depth + 1).map_or(stack.vars.len(), |above| above.base as usize);
    match (fork.filter(|_| frame.part), &pair.new) {
        (Some(Fork::Stays), _) => return Fate::Stays,
        (Some(Fork::IsLost), _) => return Fate::IsLost,
        (_, Some((number, new))) if new.whole == pair.old.whole => return Fate::Same(*number),
        _ if patch.keeps_old && !(pair.old.is_behavior() && pair.new.is_some()) => return Fate::Stays,
        _ if frame.spent || frame.base as usize + pair.old.names.len() > end => return Fate::IsOver,
        _ => {}
    }
    // Values for new variables can be given to one frame, but not to the copies that branches and rules have.
    let has_copies = frame.part || is_top && matches!(stack.state, State::Forked(_));
    let moved = pair.follow(frame.next, is_top && matches!(stack.state, State::Ready));
    match moved.filter(|moved| moved.fresh.is_empty() || !has_copies).zip(pair.new.as_ref()) {
        Some((moved, (number, _))) => Fate::Moves(*number, moved),
        None if patch.keeps_old && !is_running => Fate::Stays,
        None => Fate::IsLost,
    }
}

impl Pair {
    fn rewritten(&self) -> Rewritten {
        let Some((_, new)) = &self.new else { return Rewritten::default() };
        let key = |kind: &Kind| if let Kind::Rule { key, .. } = kind { Some(*key) } else { None };
        let pairs = || self.old.bodies.iter().zip(&self.bodies);
        let keys = |(old, to): (&Steps, &Option<(usize, bool)>)| -> Option<(Key, Key)> {
            key(&old.kind).zip(key(&new.bodies[to.as_ref()?.0].kind))
        };
        Rewritten {
            same_rules: pairs().map(|pair| pair.1.filter(|to| to.1 && keys(pair).is_some()).map(|to| to.0)).collect(),
            keys: pairs().filter_map(keys).collect(),
            has_same_needs: self.old.needs == new.needs,
        }
    }
}

fn leave_plan(frame: &mut Frame, is_running: bool) {
    (frame.plan, frame.next, frame.guarded) = (PlanRef::gone(is_running), u32::from(is_running), false);
}

/// Leaves no frame in a version that is gone. What is left to do takes thinking, and is in the sequel.
pub fn follow(agent: &mut Agent, patches: &Patches, shared: &Shared, audit: &mut Audit) -> Sound<Sequel> {
    doubt_ways(agent);
    let (mut sequel, mut forks, mut behaviors) = (Sequel::default(), BTreeMap::<StackId, Fork>::new(), Vec::new());
    for id in agent.stacks.ids() {
        let stack = agent.stacks.get_mut(id).ok_or("a stack is out of place")?;
        let fork = stack.parent.and_then(|parent| forks.get(&parent).copied());
        let (mut layouts, mut lost) = (Vec::new(), None);
        for depth in 0..stack.frames.len() {
            let PlanRef::Written(program, number) = stack.frames[depth].plan else { continue };
            let Some(patch) = patches.get(&program) else { continue };
            let pair = patch.pairs.get(&number).ok_or("a plan is missing")?;
            let fate = fate(stack, depth, patch, pair, fork);
            let is_top = depth + 1 == stack.frames.len();
            let (is_running, frame) = (is_top && stack.behavior.is_some(), &mut stack.frames[depth]);
            match &fate {
                _ if !(is_top && matches!(stack.state, State::Forked(_))) => {}
                Fate::Stays => _ = forks.insert(id, Fork::Stays),
                Fate::IsLost => _ = forks.insert(id, Fork::IsLost),
                _ => {}
            }
            match fate {
                Fate::Stays => {}
                Fate::Same(number) => frame.plan = PlanRef::Written(patch.target, number),
                Fate::Moves(number, Move { next, slots, fresh }) => {
                    audit.spend(pair.old.size())?;
                    (frame.plan, frame.next) = (PlanRef::Written(patch.target, number), next);
                    let plan = frame.plan.open(shared);
                    frame.guarded = !frame.part && (plan.until.is_some() || plan.maintain.is_some());
                    behaviors.extend(is_running.then(|| (id, pair.rewritten())));
                    sequel.moved.push(Moved {
                        id,
                        depth,
                        fresh: fresh.clone(),
                        is_split: pair.is_split && !frame.part,
                    });
                    layouts.push(Layout { depth, slots, count: plan.variables.len() as u32, fresh });
                }
                Fate::IsOver => leave_plan(frame, false),
                Fate::IsLost if patch.keeps_old => lost = lost.or(Some(depth)),
                Fate::IsLost => {
                    leave_plan(frame, is_running);
                    behaviors.extend(is_running.then(|| (id, Rewritten::default())));
                    lost = lost.or(Some(depth));
                }
            }
        }
        stack.lay_out(&layouts, audit)?;
        sequel.lost.extend(lost.map(|depth| (id, depth)));
    }
    for (id, rewritten) in behaviors {
        sequel.orphans.extend(rewriting::take_new_rules(agent, id, &rewritten, shared));
    }
    Ok(sequel)
}
