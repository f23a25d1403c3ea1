//! An agent's plan library: its program's plans, and those that it added or removed while running.

use mind_lang::ir::{Key, Op, Trigger};
use mind_lang::{Program, Term};
use serde::{Deserialize, Serialize};

use super::above::Above;
use super::memory::plan_weight;
use super::mind::Mind;
use super::select;
use super::state::Agent;
use super::wait::as_event;
use crate::beliefs::{SELF, is_source, source, with_source};
use crate::effect::StackId;
use crate::fault::{Blame, Failure, Fallible, Fault, over_limit, wrong};
use crate::shared::{Added, PlanRef, Shared};

/// How an agent's plans differ from its program's.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct OwnPlans {
    /// Tried before the program's, last added first.
    pub before: Vec<Own>,
    pub after: Vec<Own>,
    /// The program's plans that were removed, as terms, so that they stay removed in a new version of the program.
    pub removed: Vec<Term>,
    pub has_subplans: bool,
    pub watches_goals: bool,
}

/// A plan that was added or included while running.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Own {
    pub plan: PlanRef,
    /// With the sources that it came from as annotations.
    pub label: Term,
}

/// Each added plan is compiled on its own, and takes a few kilobytes.
const MAX_ADDED: usize = 20_000;

pub(crate) fn is_unlabelled(label: &Term) -> bool {
    !label.is_literal() || label.is("unlabelled", 0)
}

/// The label that a plan gets when it has none, which keeps its annotations.
fn numbered(label: &Term, number: u64) -> Term {
    Term::atom(&format!("p__{number}")).annotated(label.annotations().clone())
}

impl<U: Above> Agent<U> {
    #[inline(always)]
    pub fn own_plans(&self) -> Option<&OwnPlans> {
        self.more.as_ref()?.plans.as_deref()
    }

    /// Every plan that its stacks and its own library name.
    fn named_plans(&self) -> impl Iterator<Item = &PlanRef> {
        let own = self.own_plans().into_iter().flat_map(|own| own.before.iter().chain(&own.after));
        self.stacks.iter().flat_map(|stack| &stack.frames).map(|frame| &frame.plan).chain(own.map(|own| &own.plan))
    }

    pub fn named_plans_mut(&mut self) -> impl Iterator<Item = &mut PlanRef> {
        let own = self.more.iter_mut().flat_map(|more| &mut more.plans);
        let own = own.flat_map(|own| own.before.iter_mut().chain(&mut own.after)).map(|own| &mut own.plan);
        self.stacks.iter_mut().flat_map(|stack| &mut stack.frames).map(|frame| &mut frame.plan).chain(own)
    }

    /// The places of the world's programs that it uses, with repeats.
    pub fn programs(&self) -> impl Iterator<Item = u32> {
        let written = |plan: &PlanRef| if let PlanRef::Written(program, _) = plan { Some(*program) } else { None };
        self.named_plans().filter_map(written).chain([self.program])
    }

    /// The top-level plans for an event, or all of them, in the order in which they are tried.
    pub fn plans(&self, shared: &Shared, event: Option<(Trigger, Key)>) -> Vec<PlanRef> {
        let code = &shared.program(self.program).program.code;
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
        let added = |own: &Own| {
            let plan = own.plan.open(shared);
            let fits = |(trigger, key)| plan.trigger == trigger && plan.head.key().is_none_or(|head| head == key);
            event.is_none_or(fits).then(|| own.plan.clone())
        };
        let before = own.before.iter().rev().filter_map(added);
        before
            .chain(written.map(|number| PlanRef::Written(self.program, number)))
            .chain(own.after.iter().filter_map(added))
            .collect()
    }

    /// Every top-level plan in order, with its label and sources. Unlabelled ones are numbered, as in Jason.
    pub fn labelled_plans(&self, shared: &Shared) -> Vec<(PlanRef, Term)> {
        let (own, code) = (self.own_plans(), &shared.program(self.program).program.code);
        let entry = |own: &Own| (own.plan.clone(), own.label.clone());
        let mut all: Vec<_> = own.iter().flat_map(|own| own.before.iter().rev().map(entry)).collect();
        let mut count = shared.program(self.program).earlier_plans;
        for (number, plan) in (0..).zip(&code.plans).filter(|(_, plan)| plan.parent.is_none() && !plan.library) {
            count += u64::from(is_unlabelled(plan.label()));
            let label = if is_unlabelled(plan.label()) { numbered(plan.label(), count) } else { plan.label().clone() };
            if own.is_none_or(|own| !own.removed.contains(&plan.term)) {
                all.push((PlanRef::Written(self.program, number), with_source(&label, &SELF)));
            }
        }
        all.extend(own.iter().flat_map(|own| own.after.iter().map(entry)));
        all
    }
}

/// Whether any plan outside a goal's scope is for this kind of event.
#[inline]
pub fn has_plans(mind: &Mind<impl Above>, trigger: Trigger, key: Key) -> bool {
    match mind.agent.own_plans() {
        None => !mind.code().plans_for(trigger, key).is_empty(),
        Some(_) => !mind.agent.plans(mind.shared, Some((trigger, key))).is_empty(),
    }
}

#[inline(always)]
pub fn has_subplans(mind: &Mind<impl Above>) -> bool {
    mind.code().has_subplans || mind.agent.own_plans().is_some_and(|own| own.has_subplans)
}

/// Whether any plan is for a `^!` event.
#[inline(always)]
pub fn watches_goals(mind: &Mind<impl Above>) -> bool {
    mind.code().watches_goals || mind.agent.own_plans().is_some_and(|own| own.watches_goals)
}

/// Pushes the one plan of a program that was made for this goal.
pub fn push_program(mind: &mut Mind<impl Above>, id: StackId, program: Program, goal: Term) -> Fallible {
    select::push_chosen(mind, id, PlanRef::Added(Added::new(program), 0), goal)
}

/// Adds a plan, a plan's text, or a list of those.
pub fn add_plans(mind: &mut Mind<impl Above>, plans: &Term, source: &Term, first: bool) -> Fallible {
    if plans.is_list() {
        return plans.items().try_for_each(|plan| add_plans(mind, plan, source, first));
    }
    let plan = match plans {
        Term::String(text) => mind_lang::ir::parse_plan(&text.replace("\\\"", "\"")).map_err(not_added)?,
        plan => plan.standalone(),
    };
    let trigger = as_event(&plan)?.map(|(trigger, head)| Term::operation(Op::Trigger(trigger), vec![head]));
    let empty = Term::operation(Op::Body, Vec::new());
    let plan = match trigger {
        Some(trigger) => Term::operation(Op::Plan, vec![Term::Nil, trigger, Term::Nil, Term::Nil, empty]),
        None if plan.op() == Some(Op::Plan) => plan,
        None => return Err(wrong("a plan in braces", &plan)),
    };
    mind.out.steps += u64::from(plan.shape().size);
    adopt(mind, PlanRef::Added(Added::compile(&plan).map_err(not_added)?, 0), source, first)
}

/// Takes the top-level plans of another of the world's programs into the library.
pub fn adopt_all(mind: &mut Mind<impl Above>, program: u32, from: &Term) -> Fallible {
    let plans = &mind.shared.programs[program as usize].program.code.plans;
    let mut top_level = (0..).zip(plans).filter(|(_, plan)| plan.parent.is_none());
    top_level.try_for_each(|(number, _)| adopt(mind, PlanRef::Written(program, number), from, false))
}

/// Takes a plan into the library. One that is there already only gains the source.
fn adopt(mind: &mut Mind<impl Above>, reference: PlanRef, from: &Term, first: bool) -> Fallible {
    let (shared, plan) = (mind.shared, reference.open(mind.shared));
    let known = mind.agent.labelled_plans(shared);
    mind.out.steps += known.len() as u64;
    // A behavior's term is only its heading.
    let is_same = |other: &PlanRef| {
        *other == reference || plan.behavior.is_none() && other.open(shared).term.args()[1..] == plan.term.args()[1..]
    };
    let mut label = plan.label().clone();
    let taken = known.iter().any(|(_, other)| other.key() == label.key());
    if is_unlabelled(&label) || taken && label.name().is_some_and(|name| name.as_str().starts_with("p__")) {
        label = numbered(&label, 1_000_000 + mind.agent.next_serial());
    } else if taken && !known.iter().any(|(other, _)| is_same(other)) {
        return Err(not_added(format!("another plan has the label `{}`", label.annotated(Term::Nil))));
    }
    let own = mind.agent.more().plans.get_or_insert_default();
    if let Some((same, _)) = known.iter().find(|(other, _)| is_same(other)) {
        for added in own.before.iter_mut().chain(&mut own.after).filter(|added| added.plan == *same) {
            added.label = added.label.with_annotations([source(from.clone())]);
        }
        return Ok(());
    }
    if own.before.len() + own.after.len() >= MAX_ADDED {
        return Err(over_limit(MAX_ADDED, "added plans"));
    }
    mind.afford(plan_weight(&reference))?;
    let own = mind.agent.more().plans.get_or_insert_default();
    own.has_subplans |= plan.code().has_subplans;
    own.watches_goals |= plan.code().watches_goals;
    let added = Own { plan: reference.clone(), label: label.with_annotations([source(from.clone())]) };
    if first { &mut own.before } else { &mut own.after }.push(added);
    Ok(())
}

/// Takes a source off the plans with a label, or equal to a plan, or either of those in a list.
pub fn remove_plans(mind: &mut Mind<impl Above>, which: &Term, from: &Term) -> Fallible {
    let which = match which {
        _ if which.is_list() => return which.items().try_for_each(|one| remove_plans(mind, one, from)),
        Term::String(text) => Term::atom(text.trim_start_matches('@')),
        _ if which.op() == Some(Op::Plan) && !is_unlabelled(&which.args()[0]) => which.args()[0].clone(),
        _ if which.op() == Some(Op::Plan) || which.is_literal() => which.standalone(),
        _ => return Err(wrong("a plan's label", which)),
    };
    let (shared, known) = (mind.shared, mind.agent.labelled_plans(mind.shared));
    mind.out.steps += known.len() as u64;
    let is_meant = |(plan, label): &(PlanRef, Term)| match which.op() {
        Some(Op::Plan) => plan.open(shared).term.args()[1..] == which.args()[1..],
        _ => label.key() == which.key(),
    };
    let Some((plan, label)) = known.into_iter().find(is_meant) else { return Ok(()) };
    let left = label.annotations().items().filter(|note| **note != source(from.clone()));
    let label = label.annotated(Term::list(left.cloned()));
    let stays = label.annotations().items().any(is_source);
    let own = mind.agent.more().plans.get_or_insert_default();
    for list in [&mut own.before, &mut own.after] {
        let Some(at) = list.iter().position(|added| added.plan == plan) else { continue };
        list[at].label = label;
        if !stays {
            list.remove(at);
        }
        return Ok(());
    }
    own.removed.extend((!stays).then(|| plan.open(shared).term.clone()));
    Ok(())
}

fn not_added(why: String) -> Fault {
    Failure::new(Blame::Mistake, "wrong_arguments", format!("this plan cannot be added: {why}"))
}
