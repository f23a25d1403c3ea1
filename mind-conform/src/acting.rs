//! The trials of actions: cancels, flushes, and each action once.

use std::collections::BTreeSet;
use std::time::Duration;

use mindwire_proto::v1::{self as proto, ActionKind, ActionStatus, command::Order};
use tokio::time::Instant;

use crate::actions::State;
use crate::rules::Rule;
use crate::run::Run;
use crate::samples::{self, Sample};
use crate::stream::Over;

/// How long the body may take to spawn an agent that can act.
const SPAWN_WITHIN: Duration = Duration::from_secs(2);
/// How many actions are started in search of one that lasts.
const SEARCH: usize = 16;
/// An action is left to run for this much world time, or else for this much real time and this many frames.
const DWELL_MS: u64 = 5000;
const DWELL: Duration = Duration::from_secs(1);
const DWELL_FRAMES: u64 = 12;
/// After this, no further action is tried.
const SWEEP: Duration = Duration::from_millis(1500);

const NEED_A_CANCEL: [Rule; 3] = [Rule::CancelThenStart, Rule::Flush, Rule::OpenNeverSucceeds];

impl Run {
    pub async fn try_actions(&mut self) -> Result<(), Over> {
        let (start, can_act) = (Instant::now(), self.referee.hello.bodies.iter().any(|it| !it.actions.is_empty()));
        while can_act && self.samples().is_empty() && start.elapsed() < SPAWN_WITHIN {
            self.step().await?;
        }
        if let Some(id) = self.start_lasting().await? {
            self.cancel(id, Rule::CancelAnswered);
            self.settle().await?;
        }
        if self.can_cancel() {
            self.try_cancel_then_start().await?;
            self.try_flush().await?;
        }
        self.sweep().await?;
        self.try_late_cancel().await?;
        self.explain_gaps();
        Ok(())
    }

    fn explain_gaps(&mut self) {
        let specs = || self.referee.hello.bodies.iter().flat_map(|manifest| &manifest.actions);
        let lacks = |kind| !specs().any(|spec| spec.kind() == kind);
        let (lacks_atomic, lacks_open) = (lacks(ActionKind::Atomic), lacks(ActionKind::Open));
        let report = &mut self.referee.report;
        if lacks_atomic {
            report.not_exercised(&[Rule::AtomicAtOnce, Rule::AtomicSameTick], "It has no atomic action.");
        }
        if lacks_open {
            report.not_exercised(&[Rule::OpenNeverSucceeds], "It has no open action.");
        }
        let why = "No action lasted long enough to be cancelled. Name one with --action.";
        let why = if report.is_broken(Rule::CancelAnswered) { "It needs a cancel that works." } else { why };
        report.not_exercised(&NEED_A_CANCEL, why);
        report.not_exercised(&[Rule::CancelAnswered], why);
        report.not_exercised(&[Rule::DespawnedAgents], "No agent left while it had an action.");
    }

    pub fn can_cancel(&self) -> bool {
        self.referee.report.is_kept(Rule::CancelAnswered)
    }

    pub fn samples(&self) -> Vec<Sample> {
        samples::actions(&self.referee, &self.given)
    }

    pub fn state(&self, id: u64) -> State {
        self.referee.actions.all[&id].state
    }

    pub fn is_running(&self, id: u64) -> bool {
        matches!(self.state(id), State::Running)
    }

    /// A mind never starts an action whose channels are taken.
    pub fn is_free(&self, sample: &Sample) -> bool {
        let busy = self.referee.actions.all.values().filter(|it| matches!(it.state, State::Running | State::GivenUp));
        let mut own = busy.map(|action| &action.sample).filter(|other| other.agent == sample.agent);
        self.referee.agents.can_act(sample.agent)
            && !own
                .any(|other| other.spec == sample.spec || other.channels.iter().any(|it| sample.channels.contains(it)))
    }

    /// Gives an action that the body has begun and not ended. Open ones are best, since only a cancel ends them.
    pub async fn start_lasting(&mut self) -> Result<Option<u64>, Over> {
        let mut samples = self.samples();
        samples.retain(|sample| sample.kind != ActionKind::Atomic);
        let has_lasted = |sample: &Sample| {
            let mut cancelled = self.referee.actions.all.values().filter(|action| action.cancelled_in.is_some());
            cancelled.any(|action| action.sample.text == sample.text)
        };
        samples.sort_by_key(|sample| (!has_lasted(sample), sample.kind != ActionKind::Open));
        let mut tried = BTreeSet::new();
        for sample in samples {
            if tried.len() < SEARCH && self.is_free(&sample) && tried.insert((sample.agent, sample.text.clone())) {
                let id = self.start(&sample);
                self.deliver(1).await?;
                if self.is_running(id) && self.referee.actions.all[&id].cancelled_in.is_none() {
                    return Ok(Some(id));
                }
            }
        }
        Ok(None)
    }

    /// The same action again, so that it needs the very channels that the cancel frees. It may fail once by chance.
    async fn try_cancel_then_start(&mut self) -> Result<(), Over> {
        for is_last_try in [false, true] {
            let Some(first) = self.start_lasting().await? else { break };
            let sample = self.referee.actions.all[&first].sample.clone();
            self.cancel(first, Rule::CancelThenStart);
            let second = self.start(&sample);
            self.deliver(1).await?;
            let State::Ended(status @ (ActionStatus::Failed | ActionStatus::Cancelled), then) = self.state(second)
            else {
                self.cancel(second, Rule::CancelThenStart);
                return self.settle().await;
            };
            self.settle().await?;
            // The game ends the actions of an agent that it possesses.
            let (agent, started) =
                (self.referee.agents.living.get(&sample.agent), self.referee.actions.all[&second].started);
            if is_last_try && agent.is_some_and(|agent| agent.changed_hands_in <= started.number) {
                let (frame, text) = (then.number, &sample.text);
                let ending = if status == ActionStatus::Failed { "failed" } else { "was cancelled" };
                let how =
                    format!("frame {frame}: action {second}, `{text}`, {ending} at once after the cancel of {first}");
                self.report().breaks(Rule::CancelThenStart, format!("{how}, though it runs when it is started alone"));
            }
        }
        Ok(())
    }

    async fn try_flush(&mut self) -> Result<(), Over> {
        let Some(first) = self.start_lasting().await? else { return Ok(()) };
        let agent = self.referee.actions.all[&first].sample.agent;
        let lasting = self.samples().into_iter().filter(|sample| sample.kind != ActionKind::Atomic);
        let beside = lasting.filter(|sample| sample.agent == agent).find(|sample| self.is_free(sample));
        let second = beside.map(|sample| self.start(&sample));
        self.deliver(1).await?;
        if self.referee.agents.living.contains_key(&agent) {
            self.order(agent, Order::Flush(proto::Flush {}));
            for id in second.into_iter().chain([first]) {
                self.referee.actions.cancel(id, self.answering().number, Rule::Flush);
            }
        }
        self.settle().await
    }

    /// Lets each action run for a while, with other arguments for as long as it fails.
    async fn sweep(&mut self) -> Result<(), Over> {
        let (mut untried, start) = (self.samples(), Instant::now());
        untried
            .retain(|sample| sample.kind == ActionKind::Atomic || !self.referee.report.is_broken(Rule::CancelAnswered));
        untried.sort_by_key(|sample| sample.kind != ActionKind::Atomic);
        let mut watched: Vec<(u64, Instant)> = Vec::new();
        while start.elapsed() < SWEEP + self.options.patience {
            while let Some(index) = untried.iter().position(|sample| self.is_next(sample, &watched)) {
                watched.push((self.start(&untried.remove(index)), Instant::now()));
            }
            if watched.is_empty() && self.referee.actions.owes_nothing() {
                break;
            }
            self.step().await?;
            let done: Vec<_> = watched.extract_if(.., |(id, since)| self.has_had_its_time(*id, *since)).collect();
            for (id, _) in done {
                if !matches!(self.state(id), State::Ended(ActionStatus::Failed, _)) {
                    untried.retain(|sample| sample.spec != self.referee.actions.all[&id].sample.spec);
                }
                if self.is_running(id) {
                    self.cancel(id, Rule::CancelAnswered);
                }
            }
            if start.elapsed() >= SWEEP {
                untried.clear();
            }
        }
        self.settle().await
    }

    /// An atomic action has its own deadline.
    fn has_had_its_time(&self, id: u64, since: Instant) -> bool {
        let (action, now) = (&self.referee.actions.all[&id], self.referee.now);
        let in_real_time = since.elapsed() >= DWELL && now.number - action.started.number >= DWELL_FRAMES;
        let has_dwelt = in_real_time || now.time_ms - action.started.time_ms >= DWELL_MS;
        !self.is_running(id) || has_dwelt && action.sample.kind != ActionKind::Atomic
    }

    fn is_next(&self, sample: &Sample, watched: &[(u64, Instant)]) -> bool {
        self.is_free(sample) && !watched.iter().any(|(id, _)| self.referee.actions.all[id].sample.spec == sample.spec)
    }

    /// In real time a cancel often crosses the final report.
    async fn try_late_cancel(&mut self) -> Result<(), Over> {
        // Time for a second report that the body would send anyway.
        self.deliver(2).await?;
        let living = &self.referee.agents.living;
        let mut ended = self.referee.actions.all.iter().filter(|(_, action)| matches!(action.state, State::Ended(..)));
        let ended = ended.rfind(|(_, action)| living.contains_key(&action.sample.agent)).map(|(id, _)| *id);
        let Some(id) = ended.filter(|_| !self.referee.report.is_broken(Rule::OneFinalReport)) else { return Ok(()) };
        self.cancel(id, Rule::LateCancelIgnored);
        self.referee.provocation = Some((Rule::LateCancelIgnored, "a cancel for an action that had ended"));
        self.deliver(1).await?;
        self.referee.provocation = None;
        self.report().keeps(Rule::LateCancelIgnored);
        Ok(())
    }
}
