//! Hands each of an agent's notes to those who listen: the trace, its timeline, and breakpoints.

use super::{
    Above, action_notes, behavior_notes, behavior_views, breakpoints, causes, choices, failures, moods, observer,
    verdicts, ways,
};
use crate::effect::{Effect, StackId};
use crate::fault::event_text;
use crate::intentions::{Frame, Mind, Note, Stack};
use crate::query::Pausing;

#[cold]
pub fn hear(mind: &mut Mind<impl Above>, note: Note) {
    // Work that had paused is begun anew, and has been told of.
    if mind.out.pausing == Pausing::Resuming && matches!(note, Note::Step(_) | Note::Mail(_)) {
        return;
    }
    if mind.shared.settings.trace
        && let Some((kind, fields)) = trace_line(mind, note)
    {
        mind.emit(Effect::Trace(kind, fields));
    }
    match note {
        Note::Step(id) if mind.out.breaks => breakpoints::break_at_step(mind, id),
        Note::PlanTaken(id, spent) if mind.out.watched || mind.out.breaks => choices::note_plan_taken(mind, id, spent),
        Note::RuleTaken { id, rule, stack, is_back } if mind.out.watched || mind.out.breaks => {
            verdicts::note_rule_taken(mind, id, rule, stack, is_back)
        }
        Note::Phase(id, phase) => {
            if mind.out.watched {
                behavior_notes::put_phase_on_timeline(mind, id, phase);
            }
            if mind.out.breaks {
                let name = behavior_views::behavior_name(mind, id);
                breakpoints::break_at_phase(mind, id, phase, &name);
            }
        }
        note if mind.out.watched => put_on_timeline(mind, note),
        _ => {}
    }
}

fn put_on_timeline(mind: &mut Mind<impl Above>, note: Note) {
    match note {
        Note::Percept(literal, holds) => observer::note_percept(mind, literal, holds),
        Note::SenseEvent(literal) => observer::note_sense_event(mind, literal),
        Note::Mail(mail) => observer::note_mail(mind, mail),
        Note::Threshold { emotion, level, belief, holds } => moods::note_threshold(mind, emotion, level, belief, holds),
        Note::FrameEnded => observer::note_frame_end(mind),
        Note::Spawn(id, goal) => choices::note_spawn(mind, id, goal),
        Note::PlansConsidered(id) => mind.observer.begin_choice(mind.agent.stacks[id].frames.len()),
        Note::PlanTried(id, trial, base) => choices::note_plan_tried(mind, id, trial, base),
        Note::NoWay(why) => ways::note_no_way(mind, why),
        Note::Way(id, actions, cause) => ways::note_way(mind, id, actions, cause),
        Note::PlansOutranked(later) => choices::note_outranked(mind, later),
        Note::NoPlan(id, trigger, goal) => choices::note_no_plan(mind, id, trigger, goal),
        Note::Failing { id, depth, fault, handler } => failures::note_failing(mind, id, depth, fault, handler),
        Note::StackEnded(id, outcome) => failures::note_stack_end(mind, id, outcome),
        Note::ActionWanted(id, ticket) => observer::note_request(mind, id, ticket),
        Note::ActionStarted(at) => action_notes::note_start(mind, at),
        Note::ActionCancelled(at, after) => action_notes::note_cancel(mind, at, after),
        Note::ActionReported(ticket, report) => action_notes::note_report(mind, ticket, report),
        Note::Switched(holder, suspender) => causes::note_switch(mind, holder, suspender),
        Note::CutOff(id, phase, job) => behavior_notes::note_cut_off(mind, id, phase.name(), job),
        Note::Emergency(id) => behavior_notes::note_emergency(mind, id),
        Note::Ending { id, outcome, is_achieved } => behavior_notes::note_ending(mind, id, outcome, is_achieved),
        Note::Leaving(id, outcome) => behavior_notes::note_leaving(mind, id, outcome),
        Note::RulesConsidered => {
            mind.out.reach = None;
            mind.observer.begin_choice(0);
        }
        Note::RulePassed { id, rule, sleeps, cools_until } => {
            verdicts::note_rule_passed(mind, id, rule, sleeps, cools_until)
        }
        Note::RuleStopped { id, rule, stack, is_late, earlier } => {
            verdicts::note_rule_stopped(mind, id, (rule, stack), is_late, earlier)
        }
        Note::RuleScored { id, rule, score } => verdicts::note_rule_scored(mind, id, rule, score),
        Note::NoRule(id) => verdicts::note_no_rule(mind, id),
        _ => {}
    }
}

/// The kind and the fields of a note's line in the trace, if it has one.
fn trace_line(mind: &Mind<impl Above>, note: Note) -> Option<(&'static str, Vec<(&'static str, String)>)> {
    let behavior = |kind, id: StackId, field, value: &str| {
        let run = mind.agent.claims().iter().find(|claim| claim.stack == id).map_or(0, |claim| claim.ticket);
        let name = mind.agent.goal_of(id).name().map(ToString::to_string).unwrap_or_default();
        (kind, vec![("behavior", name), (field, value.to_owned()), ("run", run.to_string())])
    };
    let intention = |id: StackId, frame: &Frame, state| {
        let goal = event_text(frame.trigger, &frame.goal);
        ("intention", vec![("intention", id.serial().to_string()), ("goal", goal), ("state", state)])
    };
    Some(match note {
        Note::Warning(text) => ("fault", vec![("message", text.to_owned())]),
        Note::Threshold { emotion, belief, holds, .. } => (
            "emotion",
            vec![("emotion", emotion.to_string()), ("belief", belief.to_string()), ("holds", holds.to_string())],
        ),
        Note::PlanTaken(id, _) => match &mind.agent.stacks[id] {
            Stack { parent: None, frames, .. } if frames.len() == 1 => intention(id, &frames[0], "started".to_owned()),
            _ => return None,
        },
        Note::Way(id, actions, cause) => {
            let root = mind.agent.stacks[id].root.serial().to_string();
            let fields = [("intention", root), ("actions", ways::text(actions))];
            ("way", fields.into_iter().chain(cause.map(|cause| ("cause", cause.to_owned()))).collect())
        }
        Note::IntentionEnded(id, frame, outcome) => intention(id, frame, outcome.term().to_string()),
        Note::Phase(id, phase) => behavior("phase", id, "phase", phase.name()),
        Note::CutOff(id, phase, _) => behavior("cut_off", id, "phase", phase.name()),
        Note::Leaving(id, outcome) if mind.agent.running(id).phase.is_some() => {
            behavior("behavior_ended", id, "ending", &outcome.term().to_string())
        }
        Note::Despawned(id) => behavior("behavior_ended", id, "ending", "despawned"),
        _ => return None,
    })
}
