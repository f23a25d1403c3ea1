//! How the puppet follows guesses: by every rule, or all but one.

use mindwire_proto::v1::{self as proto, ActionStatus, BodyFrame, term::Value};

use super::puppet::Fault;

/// It follows the guesses of one agent, on one stream.
#[derive(Default)]
pub struct Follower {
    /// With the number of the frame that it answers.
    guess: Option<(proto::Guess, usize)>,
    sent: Vec<BodyFrame>,
}

impl Follower {
    pub fn hear(&mut self, guess: proto::Guess, answered: u64, fault: Fault) {
        let lead = |guess: &proto::Guess| guess.steps.first().map(|step| step.after);
        let has_same_lead = self.guess.as_ref().is_some_and(|(own, _)| lead(own) == lead(&guess));
        match fault {
            Fault::IgnoresCallOff if guess.steps.is_empty() => {}
            Fault::KeepsItsFirstGuess if has_same_lead => {}
            _ => self.guess = Some((guess, answered as usize)),
        }
    }

    /// Takes a step, if one is due in the frame that is being made, and gives what it starts.
    pub fn step(&mut self, next: &mut BodyFrame, fault: Fault) -> Option<Vec<proto::StartAction>> {
        let (guess, answered) = self.guess.as_mut()?;
        let after = guess.steps.first()?.after;
        let (ended_in, status) = match fault {
            Fault::StepsAFrameLate => (self.sent.last()?, ActionStatus::Succeeded),
            Fault::StepsAfterACancel if has_report(next, after, ActionStatus::Cancelled) => {
                (&*next, ActionStatus::Cancelled)
            }
            _ => (&*next, ActionStatus::Succeeded),
        };
        let is_in_time = (self.sent[*answered - 1].time_ms < next.time_ms || fault == Fault::StepsWithinTheTick)
            && (next.time_ms < guess.until_ms || fault == Fault::IgnoresUntil);
        let is_void = self.sent[*answered..].iter().any(|frame| voids(frame, guess, fault));
        if !has_report(ended_in, after, status) || !is_in_time || is_void {
            return None;
        }
        let starts = guess.steps.remove(0).starts;
        let taken = proto::TakenStep { agent: guess.agent, action: starts[0].id };
        match fault {
            Fault::HidesItsSteps => {}
            Fault::ListsAStepTwice => next.taken.extend([taken, taken]),
            Fault::ListsStepsBackwards => next.taken.insert(0, taken),
            _ => next.taken.push(taken),
        }
        Some(if fault == Fault::OnlyListsItsSteps { Vec::new() } else { starts })
    }

    pub fn note(&mut self, frame: &BodyFrame) {
        self.sent.push(frame.clone());
    }
}

fn has_report(frame: &BodyFrame, action: u64, status: ActionStatus) -> bool {
    frame.reports.iter().any(|report| report.action == action && report.status() == status)
}

fn voids(frame: &BodyFrame, guess: &proto::Guess, fault: Fault) -> bool {
    let matters = |term: &proto::Term| {
        let is_named = |it: &proto::PerceptSpec| term.value == Some(Value::Name(it.name.clone()));
        guess.depends_on.iter().any(is_named) && fault != Fault::IgnoresDependsOn
            || guess.depends_on_all && fault != Fault::IgnoresDependsOnAll
    };
    let heeds_reports = ![Fault::StepsAfterOtherReports, Fault::StepsAFrameLate].contains(&fault);
    frame.events.iter().filter_map(|event| event.term.as_ref()).any(matters)
        || frame.reports.iter().any(|report| report.status() != ActionStatus::Started) && heeds_reports
        || !frame.answers.is_empty() && fault != Fault::StepsAfterAnswers
}
