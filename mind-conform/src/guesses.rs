//! The guesses that the body has been given, and the steps of them that it takes.
//!
//! A change in the very frame of a step voids nothing here, since it may have come after the step.

use mindwire_proto::v1::{self as proto, ActionStatus, BodyFrame};

use crate::actions::{Actions, Moment};
use crate::agents::Agents;
use crate::changes::{Changes, Predicate};
use crate::report::Report;
use crate::rules::Rule;
use crate::samples::Sample;

pub struct Guess {
    pub agent: u64,
    /// With none, the last guess is called off.
    pub steps: Vec<Step>,
    /// `None` is every predicate.
    pub depends_on: Option<Vec<Predicate>>,
    pub until_ms: u64,
}

pub struct Step {
    pub after: u64,
    /// The id of the one action that it starts.
    pub id: u64,
    pub sample: Sample,
}

struct Given {
    guess: Guess,
    /// The frame that it answers.
    answers: Moment,
    /// The answer that replaced it or called it off, and which it did.
    ended_by: Option<(u64, &'static str)>,
}

#[derive(Default)]
pub struct Guesses {
    /// Whether the last Welcome has accepted anticipation.
    pub is_agreed: bool,
    /// Whether a frame has asked for guesses by that right, on any stream.
    pub are_wanted: bool,
    pub changes: Changes,
    given: Vec<Given>,
    /// The last frame that was not still.
    last_moving: Moment,
}

impl Guess {
    pub fn to_wire(&self) -> proto::Guess {
        let step = |Step { after, id, sample }: &Step| proto::GuessStep {
            after: *after,
            starts: vec![proto::StartAction { id: *id, action: Some(sample.term.clone()) }],
        };
        let predicates = self.depends_on.iter().flatten().cloned();
        proto::Guess {
            agent: self.agent,
            steps: self.steps.iter().map(step).collect(),
            depends_on: predicates.map(|(name, arity)| proto::PerceptSpec { name, arity }).collect(),
            depends_on_all: self.depends_on.is_none(),
            until_ms: self.until_ms,
        }
    }
}

impl Guesses {
    pub fn give(&mut self, guess: Guess, answers: Moment) {
        let how = if guess.steps.is_empty() { "called it off" } else { "replaced it" };
        if let Some(last) = self.given.iter_mut().rfind(|given| given.guess.agent == guess.agent) {
            last.ended_by = Some((answers.number, how));
        }
        self.given.push(Given { guess, answers, ended_by: None });
    }

    pub fn demand_resync(&mut self) {
        *self = Guesses { is_agreed: self.is_agreed, are_wanted: self.are_wanted, ..Guesses::default() };
    }

    /// Before `actions` has seen the frame.
    pub fn see(&mut self, frame: &BodyFrame, now: Moment, agents: &Agents, actions: &mut Actions, report: &mut Report) {
        if frame.anticipate || !frame.taken.is_empty() {
            let field = if frame.anticipate { "anticipate" } else { "taken" };
            let fault = || format!("frame {}: it has `{field}`, and the Welcome had no `anticipation`", now.number);
            report.judge(Rule::AnticipationAgreed, (!self.is_agreed).then(fault));
            self.are_wanted |= self.is_agreed;
        }
        if !self.is_agreed || !self.are_wanted {
            return;
        }
        // A game that waits for a reply takes in answers, and may do so between a step and its frame.
        let has_waited =
            now.number > self.last_moving.number + 1 || !frame.questions.is_empty() || !frame.parks.is_empty();
        let then = if has_waited { Moment { received: self.last_moving.received, ..now } } else { now };
        frame.taken.iter().for_each(|taken| self.hear_step(taken, frame, then, actions, report));
        frame.reports.iter().for_each(|item| self.hear_report(item, then, actions, report));
        self.changes.see(frame, agents, actions);
        if !now.is_still {
            self.last_moving = now;
        }
    }

    /// The guess that has a step which starts this action, and the step's place in it.
    fn find(&self, id: u64) -> Option<(&Given, usize)> {
        self.given.iter().find_map(|given| Some((given, given.guess.steps.iter().position(|step| step.id == id)?)))
    }

    fn hear_step(
        &self,
        &proto::TakenStep { agent, action: id }: &proto::TakenStep,
        frame: &BodyFrame,
        now: Moment,
        actions: &mut Actions,
        report: &mut Report,
    ) {
        let mut breaks = |rule, why: &str| {
            report.breaks(rule, format!("frame {}: agent {agent} took the step to action {id}{why}", now.number));
        };
        let Some((given, index)) = self.find(id).filter(|(given, _)| given.guess.agent == agent) else {
            return breaks(Rule::StepsInOrder, ", which none of its guesses has");
        };
        if actions.all.contains_key(&id) {
            return breaks(Rule::StepsInOrder, " a second time");
        }
        let Step { after, sample, .. } = &given.guess.steps[index];
        let is_success = |item: &proto::ActionReport| item.action == *after && item.status() == ActionStatus::Succeeded;
        let fault = if index > 0 && !actions.all.contains_key(after) {
            Some((Rule::StepsInOrder, format!("it had not taken the one to {after}")))
        } else if !frame.reports.iter().any(is_success) {
            Some((Rule::StepWithSuccess, format!("this frame has no success of action {after}")))
        } else {
            self.hindrance(given, now)
        };
        // Even a faulty step has begun, so that one mistake breaks one rule.
        actions.start_guessed(id, sample.clone(), now);
        match fault {
            Some((rule, why)) => breaks(rule, &format!(", `{}`, though {why}", sample.text)),
            None => [Rule::StepsInOrder, Rule::StepWithSuccess].into_iter().for_each(|rule| report.keeps(rule)),
        }
    }

    fn hear_report(&self, item: &proto::ActionReport, now: Moment, actions: &mut Actions, report: &mut Report) {
        let id = item.action;
        if let Some((given, index)) = self.find(id).filter(|_| !actions.all.contains_key(&id)) {
            let sample = &given.guess.steps[index].sample;
            let how = format!("frame {}: a report on the guessed action {id}, `{}`", now.number, sample.text);
            report.breaks(Rule::GuessedActions, format!("{how}, whose step is not in `taken`"));
            actions.start_guessed(id, sample.clone(), now);
        }
        // A rule against a step is kept when the body has had the chance to take one, and has not.
        let is_passed_up = |step: &Step| step.after == id && !actions.all.contains_key(&step.id);
        for given in self.given.iter().filter(|given| given.guess.steps.first().is_some_and(is_passed_up)) {
            if let Some((rule, _)) = self.hindrance(given, now).filter(|_| item.status() == ActionStatus::Succeeded) {
                report.keeps(rule);
            }
        }
    }

    /// Why no step of a guess may be taken in this frame, and the rule that says so.
    fn hindrance(&self, Given { guess, answers, ended_by }: &Given, now: Moment) -> Option<(Rule, String)> {
        let (time, answered) = (now.time_ms, answers.number);
        let matters = |predicate: &Predicate| guess.depends_on.as_ref().is_none_or(|all| all.contains(predicate));
        let mut sensed = self.changes.sensed_after(guess.agent, answered).filter(|(predicate, _)| matters(predicate));
        if now.is_still {
            Some((Rule::GuessInTime, "this frame is still".into()))
        } else if time <= answers.time_ms {
            Some((Rule::GuessInTime, format!("its time is still {time} ms, as in the answered frame {answered}")))
        } else if time >= guess.until_ms {
            Some((Rule::GuessInTime, format!("its time is {time} ms, and until_ms is {}", guess.until_ms)))
        } else if let Some((answer, how)) = ended_by.filter(|(answer, _)| *answer <= now.received) {
            Some((Rule::GuessReplaced, format!("it has had answer {answer}, which {how}")))
        } else if let Some(((name, arity), frame)) = sensed.next() {
            let why = format!("the guess in answer {answered} depends on `{name}/{arity}`, which is in frame {frame}");
            Some((Rule::GuessPercepts, why))
        } else {
            let (frame, what) = self.changes.other_after(guess.agent, answered)?;
            Some((Rule::GuessVoid, format!("the guess is from answer {answered}, and frame {frame} has {what}")))
        }
    }
}
