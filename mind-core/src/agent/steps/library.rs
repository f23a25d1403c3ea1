//! Internal actions that read and change an agent's plans.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Op, Trigger};

use super::society;
use crate::agent::{Mind, Query, doubt_ways};
use crate::beliefs::{INTENTIONS, SELF, with_source};
use crate::effect::{Errand, StackId};
use crate::fault::{Fallible, wrong};
use crate::intentions::{as_event, plans};
use crate::query::builtins::output;
use crate::query::{Answers, misplaced, named};
use crate::shared::{PlanRef, with_label};

pub fn about_plans(query: &mut Query, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
    query.read(INTENTIONS);
    match (builtin, args) {
        (Builtin::PlanLabel, [plan, label @ Term::Var(_)]) if plan.op() == Some(Op::Plan) => {
            query.answer(label, &plan.args()[0])
        }
        (Builtin::PlanLabel, [plan, label]) => {
            let label = if let Term::String(text) = label { &Term::atom(text) } else { label };
            let rows = plans(query, None)?.into_iter().map(|(_, plan)| Term::list([plan.args()[0].clone(), plan]));
            Ok(Answers::each(&Term::list([label.clone(), plan.clone()]), rows))
        }
        (Builtin::RelevantPlan, [event @ Term::Var(_), plan]) if plan.op() == Some(Op::Plan) => {
            query.answer(event, &plan.args()[1])
        }
        (Builtin::RelevantPlan, [event, place]) => {
            let plans = plans(query, Some(event))?;
            Ok(Answers::each(place, plans.into_iter().map(|(_, plan)| plan)))
        }
        (Builtin::RelevantPlans, [event, place, labels @ ..]) => {
            let plans: Vec<Term> = plans(query, Some(event))?.into_iter().map(|(_, plan)| plan).collect();
            let names: Vec<Term> = plans.iter().map(|plan| plan.args()[0].clone()).collect();
            match (query.give_list(place, plans)?, labels) {
                (Answers::One, [labels]) => query.give_list(labels, names),
                (answers, _) => Ok(answers),
            }
        }
        (Builtin::ListPlans, _) => {
            for (reference, plan) in plans(query, args.first())? {
                let shown = named(&plan, &reference.open(query.shared).variables, 0);
                output::print(query, format!("{}.", shown.to_code()))?;
            }
            Ok(Answers::One)
        }
        _ => Err(misplaced(builtin)),
    }
}

/// The plans whose triggers match an event, or all of them, each also as a standalone term with its label.
pub fn plans(query: &mut Query, event: Option<&Term>) -> Fallible<Vec<(PlanRef, Term)>> {
    let wanted = |event| as_event(event)?.ok_or_else(|| wrong("an event such as {+!goal}", event));
    let event: Option<(Trigger, Term)> = event.map(wanted).transpose()?;
    // From any source, unless it names one.
    let event = event.map(|(trigger, literal)| (trigger, with_source(&literal, &Term::Var(u32::MAX)).standalone()));
    let mut found = Vec::new();
    for (reference, label) in query.agent.labelled_plans(query.shared) {
        query.spend(1)?;
        let plan = reference.open(query.shared);
        if event.as_ref().is_none_or(|(trigger, literal)| plan.trigger == *trigger && query.fit(&plan.head, literal)) {
            found.push((reference.clone(), with_label(&plan.term, label)));
        }
    }
    Ok(found)
}

pub(super) fn change_plans(mind: &mut Mind, id: StackId, builtin: Builtin, args: &[Term]) -> Fallible {
    doubt_ways(mind.agent);
    let source = &args.get(1).cloned().unwrap_or(SELF);
    match (builtin, &args[0]) {
        (Builtin::AddPlan, plans) => {
            plans::add_plans(mind, plans, source, args.get(2).is_some_and(|end| end.is("begin", 0)))
        }
        (Builtin::RemovePlan, which) => plans::remove_plans(mind, which, source),
        (_, Term::String(file)) => {
            let (place, namespace) = match args.get(1) {
                None => (Term::word("default"), "default".to_owned()),
                Some(place @ Term::Var(_)) => (place.clone(), format!("ns{}", mind.agent.next_serial())),
                Some(place @ Term::Atom(name)) => (place.clone(), name.as_str().to_owned()),
                Some(other) => return Err(wrong("a namespace", other)),
            };
            society::send_on_errand(mind, id, Errand::Include(file.to_string(), namespace), Some(place));
            Ok(())
        }
        (_, other) => Err(wrong("a file's name in quotes", other)),
    }
}
