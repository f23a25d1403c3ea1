//! The emergency phase, which breaks into any other but `switched`, with no switch_out.

use std::collections::VecDeque;

use mind_lang::Term;
use mind_lang::ir::{Block, Key, Op, Phase, Trigger};
use serde::{Deserialize, Serialize};

use super::work::{Progress, Slot, Work};
use super::{Above, phases, switching, work};
use crate::beliefs::{SELF, with_source};
use crate::effect::StackId;
use crate::intentions::{Mind, Note, Standing, conditions, failure};
use crate::rare::Blank;

/// A character that is this far behind with its emergencies misses the later ones.
const MAX_PENDING: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Emergencies {
    pub work: Option<Work>,
    /// Where each waiting block begins, and its slots.
    pub pending: VecDeque<(u32, Vec<Term>)>,
    /// The bindings that have fired a condition, by its number, for as long as they hold.
    fired: Vec<(usize, Term)>,
    /// Those that are pending could not begin when they came.
    #[serde(default)]
    have_waited: bool,
}

impl Blank for Emergencies {
    const BLANK: &Emergencies =
        &Emergencies { work: None, pending: VecDeque::new(), fired: Vec::new(), have_waited: false };

    fn is_blank(&self) -> bool {
        self.are_over() && self.fired.is_empty() && !self.have_waited
    }
}

impl Emergencies {
    #[inline]
    pub fn are_over(&self) -> bool {
        self.work.is_none() && self.pending.is_empty()
    }
}

/// The literal in a block's heading, if it is an emergency for this kind of event.
fn pattern_for(block: &Block, trigger: Trigger, key: Option<Key>) -> Option<&Term> {
    let case = block.case.as_ref().filter(|case| case.op() == Some(Op::Trigger(trigger)))?;
    case.args().first().filter(|own| own.key().is_none_or(|own| Some(own) == key))
}

/// Whether any of its running behaviors has a block for this kind of event.
#[inline]
pub fn has_emergency_for(mind: &Mind<impl Above>, trigger: Trigger, key: Key) -> bool {
    let has_block = |id| mind.written(id).blocks.iter().any(|block| pattern_for(block, trigger, Some(key)).is_some());
    let claims = mind.agent.claims();
    !claims.is_empty() && mind.shared.may_be_emergency(key) && claims.iter().any(|claim| has_block(claim.stack))
}

fn can_meet_emergency(mind: &Mind<impl Above>, id: StackId) -> bool {
    mind.agent.running(id).phase.is_some_and(|phase| phase != Phase::Switched)
}

fn queue_emergency(mind: &mut Mind<impl Above>, id: StackId, first: u32, vars: Vec<Term>) {
    let (is_frozen, emergencies) = (mind.standing(id) == Standing::Frozen, &mut *mind.running(id).emergencies);
    if emergencies.are_over() {
        emergencies.have_waited = is_frozen;
    }
    if emergencies.pending.len() < MAX_PENDING {
        emergencies.pending.push_back((first, vars));
    }
    conditions::ask_review(mind, id);
}

/// The next that is pending, and whose condition still holds if it has had to wait.
fn next_emergency(mind: &mut Mind<impl Above>, id: StackId) -> Option<(u32, Vec<Term>)> {
    let (written, have_waited) =
        (mind.written(id), std::mem::replace(&mut mind.running(id).emergencies.have_waited, true));
    loop {
        let (first, vars) = mind.running(id).emergencies.pending.pop_front()?;
        let block = written.blocks.iter().find(|block| block.body == first && have_waited);
        let Some((block, context)) = block.and_then(|block| Some((block, block.context.as_ref()?))) else {
            return Some((first, vars));
        };
        // An event's context is asked anew. A condition fires for each binding, so it must hold for this one.
        let pattern = block.case.as_ref().and_then(|case| case.args().first());
        let (holds, event) = mind.query(id, |query| {
            let lent = std::mem::replace(&mut query.vars, vars.clone());
            let holds = pattern.is_none() && query.holds(&context.term, 0).unwrap_or(false);
            let event = pattern.and_then(|pattern| query.substitute(pattern, 0).ok());
            query.vars = lent;
            (holds, event)
        });
        let anew = event.and_then(|event| work::block_slots(mind, id, block, pattern, &[event.standalone()]).ok()?);
        if let Some(vars) = anew.or(holds.then_some(vars)) {
            return Some((first, vars));
        }
    }
}

/// Offers an event to each intention's behaviors. The innermost that has a block for it takes it.
pub fn raise_emergencies(mind: &mut Mind<impl Above>, trigger: Trigger, literal: &Term) {
    let mut met = Vec::new();
    for at in (0..mind.agent.claims().len()).rev() {
        let (id, root) = (mind.agent.claims()[at].stack, mind.agent.claims()[at].root);
        if met.contains(&root) || !can_meet_emergency(mind, id) {
            continue;
        }
        let written = mind.written(id);
        for block in &written.blocks {
            let Some(pattern) = pattern_for(block, trigger, literal.key()) else { continue };
            match work::block_slots(mind, id, block, Some(pattern), &[with_source(literal, &SELF).standalone()]) {
                Ok(Some(vars)) => {
                    queue_emergency(mind, id, block.body, vars);
                    met.push(root);
                    break;
                }
                Ok(None) => {}
                Err(fault) => failure::report_at(mind, written.0.code(), block.span, &fault),
            }
        }
    }
}

pub(super) fn check_emergency_conditions(mind: &mut Mind<impl Above>, id: StackId) {
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    let blocks = written.blocks.iter().filter(|block| block.phase == Phase::Emergency && block.case.is_none());
    for (number, (block, condition)) in
        blocks.filter_map(|block| Some((block, &block.context.as_ref()?.term))).enumerate()
    {
        if !can_meet_emergency(mind, id) {
            return;
        }
        if !mind.agent.running(id).plays(&block.role) {
            continue;
        }
        let mut named = Vec::new();
        condition.each_variable(&mut |slot| named.extend((written.0.variables[slot as usize] != "_").then_some(slot)));
        let template = |base: u32| Term::list(named.iter().map(|slot| Term::Var(base + slot)));
        let holding = mind.try_track(id, |query| query.collect(&template(0), condition, base));
        if mind.has_paused() {
            return;
        }
        let holding = holding
            .inspect_err(|fault| failure::report_at(mind, written.0.code(), block.span, fault))
            .unwrap_or_default();
        if let Some(emergencies) = mind.running(id).emergencies.used() {
            emergencies.fired.retain(|(own, values)| *own != number || holding.contains(values));
        }
        for values in holding.into_iter().take(MAX_PENDING) {
            let firing = (number, values);
            if mind.running(id).emergencies.fired.contains(&firing) {
                continue;
            }
            let vars = mind.query(id, |query| {
                query.trial(|query| {
                    query.accept(&template(base), &firing.1).and_then(|_| query.export(base, written.0.variables.len()))
                })
            });
            mind.running(id).emergencies.fired.push(firing);
            // It may have come and gone, and come again, while it waited.
            let is_pending = |vars: &Vec<Term>| {
                mind.agent.running(id).emergencies.pending.iter().any(|it| (it.0, &it.1) == (block.body, vars))
            };
            vars.ok()
                .filter(|vars| !is_pending(vars))
                .into_iter()
                .for_each(|vars| queue_emergency(mind, id, block.body, vars));
        }
    }
}

/// Begins, continues or ends an emergency, and says whether anything moved. `None` if there is none.
#[inline(never)]
pub(super) fn meet_emergency(mind: &mut Mind<impl Above>, id: StackId) -> Option<bool> {
    if mind.running(id).emergencies.work.is_some() {
        match work::do_work(mind, id, Slot::Emergency) {
            Progress::Waiting => return Some(false),
            Progress::Moved => {}
            Progress::Done | Progress::Failed(_) => {
                mind.running(id).emergencies.work = None;
                phases::go_back(mind, id);
            }
        }
        return Some(true);
    }
    can_meet_emergency(mind, id).then_some(())?;
    let (first, vars) = next_emergency(mind, id)?;
    mind.note(Note::Emergency(id));
    for below in mind.agent.stacks.tree(id) {
        if mind.agent.stacks.get(below).is_some_and(|stack| stack.behavior.is_some()) {
            switching::set_work_aside(mind, below);
            conditions::make_stale(mind, below);
        }
    }
    let mut work = Work::over(Phase::Emergency);
    work.renew_deadline(mind.now(), mind.agent.running(id).deadline);
    mind.running(id).emergencies.work = Some(work);
    phases::enter(mind, id, Phase::Emergency);
    if let Err(fault) = work::run_block(mind, id, Slot::Emergency, first, vars) {
        work::trouble(mind, id, Slot::Emergency, fault);
    }
    Some(true)
}
