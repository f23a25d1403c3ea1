//! The emergency phase, which breaks into any other but `switched`, with no switch_out.

use std::collections::VecDeque;

use mind_lang::Term;
use mind_lang::ir::{Block, Key, Op, Phase, Trigger};
use serde::{Deserialize, Serialize};

use super::Standing;
use super::work::{Progress, Slot, Work};
use crate::bdi::StackId;
use crate::beliefs::{SELF, with_source};
use crate::mind::Mind;
use crate::rare::Blank;

/// A character that is this far behind with its emergencies misses the later ones.
const MAX_PENDING: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Emergencies {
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

impl Mind<'_> {
    /// Whether any of its running behaviors has a block for this kind of event.
    #[inline]
    pub fn has_emergency_for(&self, trigger: Trigger, key: Key) -> bool {
        let has_block =
            |id| self.written(id).blocks.iter().any(|block| pattern_for(block, trigger, Some(key)).is_some());
        let claims = self.agent.claims();
        !claims.is_empty() && self.shared.may_be_emergency(key) && claims.iter().any(|claim| has_block(claim.stack))
    }

    fn can_meet_emergency(&self, id: StackId) -> bool {
        self.agent.running(id).phase.is_some_and(|phase| phase != Phase::Switched)
    }

    fn queue_emergency(&mut self, id: StackId, first: u32, vars: Vec<Term>) {
        let (is_frozen, emergencies) = (self.standing(id) == Standing::Frozen, &mut *self.running(id).emergencies);
        if emergencies.are_over() {
            emergencies.have_waited = is_frozen;
        }
        if emergencies.pending.len() < MAX_PENDING {
            emergencies.pending.push_back((first, vars));
        }
        self.ask_review(id);
    }

    /// The next that is pending, and whose condition still holds if it has had to wait.
    fn next_emergency(&mut self, id: StackId) -> Option<(u32, Vec<Term>)> {
        let (written, have_waited) =
            (self.written(id), std::mem::replace(&mut self.running(id).emergencies.have_waited, true));
        loop {
            let (first, vars) = self.running(id).emergencies.pending.pop_front()?;
            let block = written.blocks.iter().find(|block| block.body == first && have_waited);
            let Some((block, context)) = block.and_then(|block| Some((block, block.context.as_ref()?))) else {
                return Some((first, vars));
            };
            // An event's context is asked anew. A condition fires for each binding, so it must hold for this one.
            let pattern = block.case.as_ref().and_then(|case| case.args().first());
            let (holds, event) = self.query(id, |query| {
                let lent = std::mem::replace(&mut query.vars, vars.clone());
                let holds = pattern.is_none() && query.holds(&context.term, 0).unwrap_or(false);
                let event = pattern.and_then(|pattern| query.substitute(pattern, 0).ok());
                query.vars = lent;
                (holds, event)
            });
            let anew = event.and_then(|event| self.block_slots(id, block, pattern, &[event.standalone()]).ok()?);
            if let Some(vars) = anew.or(holds.then_some(vars)) {
                return Some((first, vars));
            }
        }
    }

    /// Offers an event to each intention's behaviors. The innermost that has a block for it takes it.
    pub fn raise_emergencies(&mut self, trigger: Trigger, literal: &Term) {
        let mut met = Vec::new();
        for at in (0..self.agent.claims().len()).rev() {
            let (id, root) = (self.agent.claims()[at].stack, self.agent.claims()[at].root);
            if met.contains(&root) || !self.can_meet_emergency(id) {
                continue;
            }
            let written = self.written(id);
            for block in &written.blocks {
                let Some(pattern) = pattern_for(block, trigger, literal.key()) else { continue };
                match self.block_slots(id, block, Some(pattern), &[with_source(literal, &SELF).standalone()]) {
                    Ok(Some(vars)) => {
                        self.queue_emergency(id, block.body, vars);
                        met.push(root);
                        break;
                    }
                    Ok(None) => {}
                    Err(fault) => self.report_at(written.0.code(), block.span, &fault),
                }
            }
        }
    }

    pub(super) fn check_emergency_conditions(&mut self, id: StackId) {
        let (written, base) = (self.written(id), self.agent.stacks[id].base());
        let blocks = written.blocks.iter().filter(|block| block.phase == Phase::Emergency && block.case.is_none());
        for (number, (block, condition)) in
            blocks.filter_map(|block| Some((block, &block.context.as_ref()?.term))).enumerate()
        {
            if !self.can_meet_emergency(id) {
                return;
            }
            let mut named = Vec::new();
            condition
                .each_variable(&mut |slot| named.extend((written.0.variables[slot as usize] != "_").then_some(slot)));
            let template = |base: u32| Term::list(named.iter().map(|slot| Term::Var(base + slot)));
            let holding = self.try_watch(id, |query| query.collect(&template(0), condition, base));
            if self.has_paused() {
                return;
            }
            let holding =
                holding.inspect_err(|fault| self.report_at(written.0.code(), block.span, fault)).unwrap_or_default();
            if let Some(emergencies) = self.running(id).emergencies.used() {
                emergencies.fired.retain(|(own, values)| *own != number || holding.contains(values));
            }
            for values in holding.into_iter().take(MAX_PENDING) {
                let firing = (number, values);
                if self.running(id).emergencies.fired.contains(&firing) {
                    continue;
                }
                let vars = self.query(id, |query| {
                    query.trial(|query| {
                        query
                            .accept(&template(base), &firing.1)
                            .and_then(|_| query.export(base, written.0.variables.len()))
                    })
                });
                self.running(id).emergencies.fired.push(firing);
                // It may have come and gone, and come again, while it waited.
                let is_pending = |vars: &Vec<Term>| {
                    self.agent.running(id).emergencies.pending.iter().any(|it| (it.0, &it.1) == (block.body, vars))
                };
                vars.ok()
                    .filter(|vars| !is_pending(vars))
                    .into_iter()
                    .for_each(|vars| self.queue_emergency(id, block.body, vars));
            }
        }
    }

    /// Begins, continues or ends an emergency, and says whether anything moved. `None` if there is none.
    #[inline(never)]
    pub(super) fn meet_emergency(&mut self, id: StackId) -> Option<bool> {
        if self.running(id).emergencies.work.is_some() {
            match self.do_work(id, Slot::Emergency) {
                Progress::Waiting => return Some(false),
                Progress::Moved => {}
                Progress::Done | Progress::Failed(_) => {
                    self.running(id).emergencies.work = None;
                    self.go_back(id);
                }
            }
            return Some(true);
        }
        self.can_meet_emergency(id).then_some(())?;
        let (first, vars) = self.next_emergency(id)?;
        if self.out.watched {
            self.note_emergency(id);
        }
        for below in self.agent.stacks.tree(id) {
            if self.agent.stacks.get(below).is_some_and(|stack| stack.behavior.is_some()) {
                self.set_work_aside(below);
                self.make_stale(below);
            }
        }
        let mut work = Work::over(Phase::Emergency);
        work.renew_deadline(self.now(), self.agent.running(id).deadline);
        self.running(id).emergencies.work = Some(work);
        self.enter(id, Phase::Emergency);
        if let Err(fault) = self.run_block(id, Slot::Emergency, first, vars) {
            self.trouble(id, Slot::Emergency, fault);
        }
        Some(true)
    }
}
