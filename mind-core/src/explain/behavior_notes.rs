//! What a watched agent's behaviors leave on its timeline.

use mind_lang::ir::Phase;

use super::history::{Entry, EntryKind, Open};
use super::{Above, activity, behavior_views, causes, chain, failures, observer};
use crate::behaviors::switching;
use crate::effect::StackId;
use crate::intentions::{Mind, Outcome, titles};

/// Notes why a phase's job is about to be dropped.
#[cold]
pub(super) fn note_cut_off(mind: &mut Mind<impl Above>, id: StackId, phase: &str, job: Option<StackId>) {
    let why = format!("the `{phase}` of `{}` passed its deadline", titles::goal_text(mind, id));
    observer::history(mind).annotate(Open::Phase(id), "It was cut off at its deadline.".to_owned());
    job.into_iter().for_each(|job| observer::mark(mind, job).stopped = Some(why.clone()));
}

/// Notes why the jobs below a behavior are about to be dropped.
#[cold]
pub(super) fn note_emergency(mind: &mut Mind<impl Above>, id: StackId) {
    let why = format!("an emergency has broken into `{}`", titles::goal_text(mind, id));
    for below in mind.agent.stacks.tree(id) {
        let Some(running) = mind.agent.behavior(below) else { continue };
        let jobs = [&running.main, &running.aside].into_iter().flatten().filter_map(|work| work.job.as_ref());
        let dropped = jobs.filter(|job| job.goal.is_some() && !switching::has_begun_behavior(mind, job.stack));
        for job in dropped.map(|job| job.stack).collect::<Vec<_>>() {
            observer::mark(mind, job).stopped = Some(why.clone());
        }
    }
}

/// A behavior's end is being decided. `is_achieved` says that its `until` holds.
#[cold]
pub(super) fn note_ending(mind: &mut Mind<impl Above>, id: StackId, outcome: &Outcome, is_achieved: bool) {
    let why = match (activity::why_left(mind, id), outcome) {
        _ if mind.agent.running(id).ending.is_some() => return,
        (Some(why), _) => why,
        (None, Outcome::Failed(fault)) => {
            failures::note_failure_begun(mind, id, mind.agent.stacks[id].frames.len() - 1, fault);
            fault.message.clone()
        }
        (None, _) if is_achieved => "its `until` condition holds".to_owned(),
        (None, _) => "a `.done` step has ended it".to_owned(),
    };
    observer::mark(mind, id).ending.get_or_insert(why);
}

pub fn note_running_behaviors(mind: &mut Mind<impl Above>) {
    for id in mind.agent.claims().iter().map(|claim| claim.stack).collect::<Vec<_>>() {
        if let Some(phase) = mind.agent.running(id).phase {
            put_phase_on_timeline(mind, id, phase);
            observer::history(mind).annotate(Open::Phase(id), "It was under way when the watching began.".to_owned());
        }
    }
}

pub(super) fn put_phase_on_timeline(mind: &mut Mind<impl Above>, id: StackId, phase: Phase) {
    let why = match phase {
        Phase::SwitchOut | Phase::Switched => {
            causes::describe_switch(mind, id).map(|switch| match &switch.suspender[..] {
                "" => switch.reason,
                suspender => format!("It makes way for `{suspender}`. {}", switch.reason),
            })
        }
        Phase::Terminate => {
            observer::marks(mind, id).and_then(|marks| marks.ending.as_ref()).map(|why| format!("It ends, as {why}."))
        }
        _ => None,
    };
    let (lanes, text, notes) =
        (vec![behavior_views::behavior_name(mind, id)], phase.name().to_owned(), why.into_iter().collect());
    let entry = Entry {
        lanes,
        text,
        notes,
        chain: chain::chain(mind, id),
        ..Entry::new(EntryKind::Phase, observer::moment(mind))
    };
    observer::history(mind).open(Open::Phase(id), entry);
}

#[cold]
pub(super) fn note_leaving(mind: &mut Mind<impl Above>, id: StackId, outcome: &Outcome) {
    let moment = observer::moment(mind);
    observer::history(mind).close(Open::Phase(id), moment, &outcome.term().brief());
    let marks = observer::mark(mind, id);
    (marks.ending, marks.is_idle) = (None, false);
}
