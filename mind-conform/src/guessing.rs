//! The trials of anticipation. Each starts a *lead*, an action that has succeeded before, and guesses what follows it.
//!
//! The answers fall behind meanwhile. So a guess can answer a frame after which its agent is known to have changed.

use std::collections::BTreeSet;
use std::time::Duration;

use mindwire_proto::v1::{ActionKind, ActionStatus};
use tokio::time::Instant;

use crate::actions::{Action, State};
use crate::guesses::{Guess, Step};
use crate::referee::Referee;
use crate::rules::Rule;
use crate::run::Run;
use crate::samples::{self, Sample};
use crate::stream::Over;
use crate::streams::QUIET;

/// How many atomic actions, and how many fixed ones, are tried in search of a lead.
const LEADS: usize = 3;
/// A lead that runs for longer, in world time, is cancelled.
const LEAD_MS: u64 = 5000;
/// A trial waits for the frame that it needs until both have passed, so that a stalled machine costs it no chance.
const WATCH: Duration = Duration::from_secs(1);
const WATCH_FRAMES: u64 = 8;

const NEED_A_GUESS: [Rule; 7] = [
    Rule::StepsInOrder,
    Rule::StepWithSuccess,
    Rule::GuessedActions,
    Rule::GuessInTime,
    Rule::GuessReplaced,
    Rule::GuessPercepts,
    Rule::GuessVoid,
];

/// What stands between a guess and its step.
#[derive(Clone, Copy, PartialEq)]
enum Hindrance {
    /// The guess answers the latest frame, so the success may come at that same time.
    SameTime,
    Lapsed,
    CalledOff,
    Replaced,
    Answer,
    Report,
    /// A change to a predicate that the guess names.
    Percept,
    /// A change to any, for a guess that depends on all.
    AnyPercept,
}

impl Run {
    pub async fn try_guesses(&mut self) -> Result<(), Over> {
        let why = if !self.referee.guesses.are_wanted {
            self.report().not_exercised(&[Rule::AnticipationAgreed], "No frame asked for guesses.");
            "No frame asked for guesses."
        } else if self.leads(ActionKind::Atomic).is_empty() && self.leads(ActionKind::Fixed).is_empty() {
            "No action succeeded, for a guess to follow. Name one with --action."
        } else if !self.try_leads().await? {
            "It needs a body that takes a sound guess as it should."
        } else {
            self.try_cancelled_lead().await?;
            self.report().not_exercised(&[Rule::GuessPercepts], "No percept changed while a guess was open.");
            "No guess came to that before its action ended."
        };
        self.report().not_exercised(&NEED_A_GUESS, why);
        Ok(())
    }

    /// Says whether the body takes guesses. Otherwise it proves nothing that it leaves the void ones.
    async fn try_leads(&mut self) -> Result<bool, Over> {
        use Hindrance::*;
        let (mut untried, mut takes_guesses) = (vec![Lapsed, Answer, Report, Replaced, SameTime], false);
        for kind in [ActionKind::Atomic, ActionKind::Fixed] {
            let Some(lead) = self.find_lead(kind).await? else { continue };
            let start = Instant::now();
            takes_guesses = true;
            // A lasting lead takes longer. But only that can be called off later, or change percepts as it runs.
            for hindrance in [CalledOff, Percept, AnyPercept].into_iter().chain(untried.clone()) {
                if start.elapsed() < self.options.patience && self.try_hindrance(&lead, hindrance).await? {
                    untried.retain(|it| *it != hindrance);
                }
            }
        }
        Ok(takes_guesses)
    }

    /// The quickest first.
    fn leads(&self, kind: ActionKind) -> Vec<Sample> {
        let took = |action: &Action| match action.state {
            State::Ended(ActionStatus::Succeeded, then) => Some(then.time_ms - action.started.time_ms),
            _ => None,
        };
        let all = self.referee.actions.all.values().filter(|it| it.sample.kind == kind && self.is_free(&it.sample));
        let mut leads: Vec<_> = all.filter_map(|action| Some((took(action)?, &action.sample))).collect();
        leads.sort_by_key(|(took, _)| *took);
        let mut specs = BTreeSet::new();
        leads.into_iter().map(|(_, lead)| lead).filter(|lead| specs.insert(lead.spec)).take(LEADS).cloned().collect()
    }

    /// One after which the body takes a sound guess, and breaks no rule by that.
    async fn find_lead(&mut self, kind: ActionKind) -> Result<Option<Sample>, Over> {
        for lead in self.leads(kind) {
            let before = self.referee.report.breaches(&NEED_A_GUESS);
            let is_taken = self.try_sound_guess(&lead).await?;
            if self.referee.report.breaches(&NEED_A_GUESS) > before {
                break;
            } else if is_taken {
                return Ok(Some(lead));
            }
        }
        Ok(None)
    }

    /// It leads through an atomic action to a lasting one, if the agent has those. Says whether a step was taken.
    async fn try_sound_guess(&mut self, lead: &Sample) -> Result<bool, Over> {
        self.fall_behind(is_a_tick_ahead).await?;
        if !self.can_guess(lead) {
            return Ok(false);
        }
        let atomic = self.leads(ActionKind::Atomic).into_iter().find(|sample| sample.agent == lead.agent);
        let has_lasted = |action: &&Action| matches!(action.state, State::Ended(ActionStatus::Cancelled, _));
        let mut lasting = self.referee.actions.all.values().filter(has_lasted).map(|action| &action.sample);
        let lasting = lasting.find(|sample| sample.agent == lead.agent && self.is_free(sample));
        let last = lasting.unwrap_or(lead).clone();
        let id = self.start(lead);
        let guess = self.guess(id, atomic.into_iter().chain([last]));
        let first = guess.steps[0].id;
        self.give(guess);
        self.see_through(id).await?;
        Ok(self.referee.actions.all.contains_key(&first))
    }

    /// Says whether the lead succeeded.
    async fn try_hindrance(&mut self, lead: &Sample, hindrance: Hindrance) -> Result<bool, Over> {
        self.prepare(lead, hindrance).await?;
        let sensed = self.referee.guesses.changes.sensed_after(lead.agent, self.answering().number);
        let sensed = sensed.map(|(predicate, _)| predicate.clone()).next();
        if !self.can_guess(lead) || hindrance == Hindrance::Percept && sensed.is_none() {
            return Ok(false);
        }
        let id = self.start(lead);
        let mut guess = self.guess(id, [lead.clone()]);
        match hindrance {
            Hindrance::Lapsed => guess.until_ms = self.answering().time_ms.saturating_add(1),
            Hindrance::Percept => guess.depends_on = Some(Vec::from_iter(sensed)),
            Hindrance::AnyPercept => guess.depends_on = None,
            _ => {}
        }
        self.give(guess);
        if matches!(hindrance, Hindrance::CalledOff | Hindrance::Replaced) {
            // An atomic action is over before the next answer.
            if lead.kind != ActionKind::Atomic {
                self.step().await?;
            }
            if self.is_running(id) && self.answering().anticipates {
                let next = self.guess(id, (hindrance == Hindrance::Replaced).then(|| lead.clone()));
                self.give(next);
            }
        }
        self.see_through(id).await?;
        Ok(matches!(self.state(id), State::Ended(ActionStatus::Succeeded, _)))
    }

    /// Goes on until the frames that wait for their answers are such as this hindrance needs.
    async fn prepare(&mut self, lead: &Sample, hindrance: Hindrance) -> Result<(), Over> {
        if hindrance == Hindrance::SameTime {
            while self.referee.pending.len() > 1 {
                self.step().await?;
            }
            return Ok(());
        }
        self.fall_behind(is_a_tick_ahead).await?;
        let agent = lead.agent;
        match hindrance {
            _ if !self.can_guess(lead) => return Ok(()),
            Hindrance::Answer if self.referee.report.is_kept(Rule::QueryAnsweredOnce) => {
                self.ask(agent, samples::nothing(), Rule::QueryAnsweredOnce);
            }
            Hindrance::Report if lead.kind == ActionKind::Atomic => _ = self.start(lead),
            Hindrance::Report if self.can_cancel() => {
                let id = self.start(lead);
                self.cancel(id, Rule::CancelAnswered);
            }
            Hindrance::Percept | Hindrance::AnyPercept => {
                let has_sensed =
                    |it: &Referee| it.guesses.changes.sensed_after(agent, it.pending[0].number).count() > 0;
                return self.fall_behind(|referee| is_a_tick_ahead(referee) && has_sensed(referee)).await;
            }
            _ => return Ok(()),
        }
        self.step().await?;
        self.fall_behind(|referee| is_a_tick_ahead(referee) && referee.actions.owes_nothing()).await
    }

    /// An action that is cancelled has not succeeded.
    async fn try_cancelled_lead(&mut self) -> Result<(), Over> {
        let id = if self.can_cancel() { self.start_lasting().await? } else { None };
        let Some(id) = id else { return Ok(()) };
        if self.answering().anticipates {
            let guess = self.guess(id, [self.referee.actions.all[&id].sample.clone()]);
            self.give(guess);
            self.deliver(1).await?;
        }
        self.cancel(id, Rule::CancelAnswered);
        self.see_through(id).await
    }

    fn can_guess(&self, lead: &Sample) -> bool {
        self.answering().anticipates && self.is_free(lead)
    }

    /// A guess with a step for each action, which depends on nothing and never lapses.
    fn guess(&mut self, lead: u64, actions: impl IntoIterator<Item = Sample>) -> Guess {
        let (agent, mut after) = (self.referee.actions.all[&lead].sample.agent, lead);
        let step = |sample| {
            self.last_action += 1;
            Step { after: std::mem::replace(&mut after, self.last_action), id: self.last_action, sample }
        };
        Guess {
            agent,
            steps: actions.into_iter().map(step).collect(),
            depends_on: Some(Vec::new()),
            until_ms: u64::MAX,
        }
    }

    /// Waits for a lead to end, and then ends what has followed it.
    async fn see_through(&mut self, lead: u64) -> Result<(), Over> {
        let latest = self.referee.now.time_ms.saturating_add(LEAD_MS);
        let is_running = |referee: &Referee| matches!(referee.actions.all[&lead].state, State::Running);
        self.step_until(|referee| !is_running(referee) || referee.now.time_ms > latest).await?;
        // Time for a step that comes too late.
        self.deliver(1).await?;
        let is_left = |action: &Action| action.sample.kind != ActionKind::Atomic && action.cancelled_in.is_none();
        let left =
            self.referee.actions.all.range(lead..).filter(|(id, action)| self.is_running(**id) && is_left(action));
        let left: Vec<_> = left.map(|(id, _)| *id).filter(|_| self.can_cancel()).collect();
        for id in left {
            self.cancel(id, if id == lead { Rule::CancelAnswered } else { Rule::GuessedActions });
        }
        self.settle().await
    }

    /// Answers only when the body would wait otherwise, until `done` or for a while.
    async fn fall_behind(&mut self, done: impl Fn(&Referee) -> bool) -> Result<(), Over> {
        let (start, last) = (Instant::now(), self.referee.now.number + WATCH_FRAMES);
        while !done(&self.referee) && (start.elapsed() < WATCH || self.referee.now.number < last) {
            let has_room = self.referee.pending.len() < self.referee.limits.frames_in_flight as usize;
            match if has_room { self.receive_within(QUIET).await } else { Err(Over::Silent) } {
                Err(Over::Silent) => self.step().await?,
                received => received?,
            }
        }
        Ok(())
    }
}

/// Then the next answer's guess comes to a body whose time has moved on, as a step needs.
fn is_a_tick_ahead(referee: &Referee) -> bool {
    referee.pending[0].anticipates && referee.pending[0].time_ms < referee.now.time_ms
}
