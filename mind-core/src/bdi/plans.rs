//! An agent's plan library: its program's plans, and those that it added or removed while running.

use std::ops::Deref;
use std::sync::Arc;

use mind_lang::ir::{Code, Key, Op, Plan, Trigger, compile_plan};
use mind_lang::{Program, Term};
use serde::{Deserialize, Serialize};

use crate::fault::{Blame, Failure, Fallible, over_limit, wrong};
use crate::mind::{Mind, Shared};

/// Names a plan in an agent's state.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum PlanRef {
    /// By the world's program and its number there.
    Written(u32, u32),
    /// By the added plan and its number there, which is 0 unless it is a sub-plan.
    Added(Arc<Added>, u32),
}

/// A plan made while running. It is stored as its term.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "(Term, Term)", into = "(Term, Term)")]
pub(crate) struct Added {
    program: Arc<Program>,
    pub source: Term,
}

impl TryFrom<(Term, Term)> for Added {
    type Error = String;

    fn try_from((plan, source): (Term, Term)) -> Result<Added, String> {
        Ok(Added { program: Arc::new(compile_plan(&plan)?), source })
    }
}

impl From<Added> for (Term, Term) {
    fn from(added: Added) -> (Term, Term) {
        (added.program.code.plans[0].term.clone(), added.source)
    }
}

impl PlanRef {
    /// Another plan of the same program.
    pub fn sibling(&self, number: u32) -> PlanRef {
        match self {
            PlanRef::Written(program, _) => PlanRef::Written(*program, number),
            PlanRef::Added(added, _) => PlanRef::Added(added.clone(), number),
        }
    }

    #[inline]
    pub fn open<'a>(&self, shared: &'a Shared) -> PlanHandle<'a> {
        match self {
            PlanRef::Written(program, number) => {
                let code = &shared.programs[*program as usize].program.code;
                PlanHandle::Written(code, &code.plans[*number as usize])
            }
            PlanRef::Added(added, number) => PlanHandle::Added(added.clone(), *number),
        }
    }
}

impl PartialEq for PlanRef {
    fn eq(&self, other: &PlanRef) -> bool {
        match (self, other) {
            (PlanRef::Written(a, x), PlanRef::Written(b, y)) => a == b && x == y,
            (PlanRef::Added(a, x), PlanRef::Added(b, y)) => {
                x == y && a.program.code.plans[0].term == b.program.code.plans[0].term
            }
            _ => false,
        }
    }
}

/// A plan in hand, which does not borrow the agent.
pub(crate) enum PlanHandle<'a> {
    Written(&'a Code, &'a Plan),
    Added(Arc<Added>, u32),
}

impl PlanHandle<'_> {
    pub fn code(&self) -> &Code {
        match self {
            PlanHandle::Written(code, _) => code,
            PlanHandle::Added(added, _) => &added.program.code,
        }
    }
}

impl Deref for PlanHandle<'_> {
    type Target = Plan;

    #[inline]
    fn deref(&self) -> &Plan {
        match self {
            PlanHandle::Written(_, plan) => plan,
            PlanHandle::Added(added, number) => &added.program.code.plans[*number as usize],
        }
    }
}

/// How an agent's plans differ from its program's.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct OwnPlans {
    /// Tried before the program's, last added first.
    before: Vec<Arc<Added>>,
    after: Vec<Arc<Added>>,
    /// The program's plans that were removed, as terms, so that they stay removed in a new version of the program.
    removed: Vec<Term>,
}

/// Each added plan is compiled on its own, and takes a few kilobytes.
const MAX_ADDED: usize = 20_000;

impl crate::agent::Agent {
    #[inline]
    pub fn own_plans(&self) -> Option<&OwnPlans> {
        self.more.as_ref()?.plans.as_deref()
    }

    /// The top-level plans for an event, or all of them, in the order in which they are tried.
    pub fn plans(&self, shared: &Shared, event: Option<(Trigger, Key)>) -> Vec<PlanRef> {
        let code = &shared.program_of(self).program.code;
        let written: Vec<u32> = match event {
            Some((trigger, key)) => code.plans_for(trigger, key).to_vec(),
            None => {
                (0..code.plans.len() as u32).filter(|number| code.plans[*number as usize].parent.is_none()).collect()
            }
        };
        let Some(own) = self.own_plans() else {
            return written.into_iter().map(|number| PlanRef::Written(self.program, number)).collect();
        };
        let written = written.into_iter().filter(|number| !own.removed.contains(&code.plans[*number as usize].term));
        let added = |added: &Arc<Added>| {
            let fits = event.is_none_or(|(trigger, key)| !added.program.code.plans_for(trigger, key).is_empty());
            fits.then(|| PlanRef::Added(added.clone(), 0))
        };
        let before = own.before.iter().rev().filter_map(added);
        before
            .chain(written.map(|number| PlanRef::Written(self.program, number)))
            .chain(own.after.iter().filter_map(added))
            .collect()
    }
}

impl Mind<'_> {
    /// Whether any plan outside a goal's scope is for this kind of event.
    #[inline]
    pub fn has_plans(&self, trigger: Trigger, key: Key) -> bool {
        match self.agent.own_plans() {
            None => !self.code().plans_for(trigger, key).is_empty(),
            Some(_) => !self.agent.plans(self.shared, Some((trigger, key))).is_empty(),
        }
    }

    /// Pushes the one plan of a program that was made for this goal.
    pub(super) fn push_program(&mut self, id: super::StackId, program: Program, goal: Term) -> Fallible {
        let plan = PlanRef::Added(Arc::new(Added { program: program.into(), source: crate::beliefs::SELF }), 0);
        self.push_chosen(id, plan, goal)
    }

    /// Adds a plan, a plan's text, or a list of those.
    pub fn add_plans(&mut self, plans: &Term, source: &Term, first: bool) -> Fallible {
        if plans.is_list() {
            return plans.items().try_for_each(|plan| self.add_plans(plan, source, first));
        }
        let bad =
            |why: String| Failure::new(Blame::Mistake, "wrong_arguments", format!("this plan cannot be added: {why}"));
        let plan = match plans {
            Term::String(text) => mind_lang::parse_term(&format!("{{ {} }}", text.trim().trim_end_matches('.')))
                .map_err(|errors| bad(errors.list[0].message.clone()))?,
            plan => plan.standalone(),
        };
        let plan = match plan.op() {
            Some(Op::Trigger(_)) => Term::operation(
                Op::Plan,
                vec![Term::Nil, plan, Term::Nil, Term::Nil, Term::operation(Op::Body, Vec::new())],
            ),
            Some(Op::Plan) => plan,
            _ => return Err(wrong("a plan in braces", &plan)),
        };
        self.out.steps += u64::from(plan.shape().size);
        let added = Arc::new(Added::try_from((plan, source.clone())).map_err(bad)?);
        let own = self.agent.more().plans.get_or_insert_default();
        if own.before.len() + own.after.len() >= MAX_ADDED {
            return Err(over_limit(MAX_ADDED, "added plans"));
        }
        if first { &mut own.before } else { &mut own.after }.push(added);
        Ok(())
    }

    /// Removes the plans with a label, or equal to a plan, or either of those in a list. Says whether there were any.
    pub fn remove_plans(&mut self, which: &Term, source: &Term) -> bool {
        if which.is_list() {
            return which.items().fold(true, |all, one| self.remove_plans(one, source) & all);
        }
        let whole = which.standalone();
        let is_meant = |plan: &Plan| plan.term == whole || which.is_literal() && plan.label().key() == which.key();
        let code = self.code();
        let own = self.agent.more().plans.get_or_insert_default();
        let count = own.before.len() + own.after.len();
        for list in [&mut own.before, &mut own.after] {
            list.retain(|added| !(added.source == *source && is_meant(&added.program.code.plans[0])));
        }
        let mut found = count > own.before.len() + own.after.len();
        for plan in code.plans.iter().filter(|plan| *source == crate::beliefs::SELF && is_meant(plan)) {
            if !own.removed.contains(&plan.term) {
                own.removed.push(plan.term.clone());
                found = true;
            }
        }
        found
    }
}
