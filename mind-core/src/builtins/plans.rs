//! Internal actions that read and change an agent's plans.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Code, Op, Span, Trigger};

use super::{Errand, misplaced};
use crate::bdi::{PlanRef, StackId, as_event, with_label};
use crate::beliefs::{SELF, with_source};
use crate::fault::{Fallible, wrong};
use crate::mind::Mind;
use crate::query::{Answers, INTENTIONS, Query};

/// A place in the source, as annotations.
pub(super) fn place(code: &Code, span: Span) -> [Term; 2] {
    [
        Term::structure("code_line", [Term::Number(code.sources.line(span) as f64)]),
        Term::structure("code_src", [Term::string(code.sources.name(span.file))]),
    ]
}

impl<'q> Query<'q> {
    pub(super) fn about_plans(&mut self, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
        self.read(INTENTIONS);
        match (builtin, args) {
            (Builtin::PlanLabel, [plan, label @ Term::Var(_)]) if plan.op() == Some(Op::Plan) => {
                self.answer(label, &plan.args()[0])
            }
            (Builtin::PlanLabel, [plan, label]) => {
                let label = if let Term::String(text) = label { &Term::atom(text) } else { label };
                let rows = self.plans(None)?.into_iter().map(|(_, plan)| Term::list([plan.args()[0].clone(), plan]));
                Ok(Answers::each(&Term::list([label.clone(), plan.clone()]), rows))
            }
            (Builtin::RelevantPlan, [event @ Term::Var(_), plan]) if plan.op() == Some(Op::Plan) => {
                self.answer(event, &plan.args()[1])
            }
            (Builtin::RelevantPlan, [event, place]) => {
                let plans = self.plans(Some(event))?;
                Ok(Answers::each(place, plans.into_iter().map(|(_, plan)| plan)))
            }
            (Builtin::RelevantPlans, [event, place, labels @ ..]) => {
                let plans: Vec<Term> = self.plans(Some(event))?.into_iter().map(|(_, plan)| plan).collect();
                let names: Vec<Term> = plans.iter().map(|plan| plan.args()[0].clone()).collect();
                match (self.give_list(place, plans)?, labels) {
                    (Answers::One, [labels]) => self.give_list(labels, names),
                    (answers, _) => Ok(answers),
                }
            }
            (Builtin::ListPlans, _) => {
                for (reference, plan) in self.plans(args.first())? {
                    let shown = super::output::named(&plan, &reference.open(self.shared).variables, 0);
                    self.print(format!("{}.", shown.to_code()))?;
                }
                Ok(Answers::One)
            }
            _ => Err(misplaced(builtin)),
        }
    }

    /// The plans whose triggers match an event, or all of them, each also as a standalone term with its label.
    pub fn plans(&mut self, event: Option<&Term>) -> Fallible<Vec<(PlanRef, Term)>> {
        let wanted = |event| as_event(event)?.ok_or_else(|| wrong("an event such as {+!goal}", event));
        let event: Option<(Trigger, Term)> = event.map(wanted).transpose()?;
        // From any source, unless it names one.
        let event = event.map(|(trigger, literal)| (trigger, with_source(&literal, &Term::Var(u32::MAX)).standalone()));
        let mut found = Vec::new();
        for (reference, label) in self.agent.labelled_plans(self.shared) {
            self.spend(1)?;
            let plan = reference.open(self.shared);
            if event.as_ref().is_none_or(|(trigger, literal)| plan.trigger == *trigger && self.fit(&plan.head, literal))
            {
                found.push((reference.clone(), with_label(&plan.term, label)));
            }
        }
        Ok(found)
    }
}

impl Mind<'_> {
    pub(super) fn change_plans(&mut self, id: StackId, builtin: Builtin, args: &[Term]) -> Fallible {
        let source = &args.get(1).cloned().unwrap_or(SELF);
        match (builtin, &args[0]) {
            (Builtin::AddPlan, plans) => {
                self.add_plans(plans, source, args.get(2).is_some_and(|end| end.is("begin", 0)))
            }
            (Builtin::RemovePlan, which) => self.remove_plans(which, source),
            (_, Term::String(file)) => {
                let (place, namespace) = match args.get(1) {
                    None => (Term::word("default"), "default".to_owned()),
                    Some(place @ Term::Var(_)) => (place.clone(), format!("ns{}", self.agent.next_serial())),
                    Some(place @ Term::Atom(name)) => (place.clone(), name.as_str().to_owned()),
                    Some(other) => return Err(wrong("a namespace", other)),
                };
                self.send_on_errand(id, Errand::Include(file.to_string(), namespace), Some(place));
                Ok(())
            }
            (_, other) => Err(wrong("a file's name in quotes", other)),
        }
    }
}
