//! The actions and queries that the body has been given, and what it still owes for them.

use std::collections::{BTreeMap, BTreeSet};

use mindwire_proto::v1::{self as proto, ActionKind, ActionStatus, BodyFrame};

use crate::report::Report;
use crate::rules::Rule;
use crate::samples::Sample;

/// The protocol's limit for a cancel. It sets none for a query, which gets the same.
pub const OWED_WITHIN_MS: u64 = 5000;
/// What "at once" allows a body in real time, whose actions may run on another thread: both must pass.
const AT_ONCE_MS: u64 = 250;
const AT_ONCE_FRAMES: u64 = 3;

/// Where a frame stands in the exchange.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub number: u64,
    pub tick: u64,
    pub time_ms: u64,
    /// The last answer that the body had when it made this frame.
    pub received: u64,
    pub anticipates: bool,
    pub is_still: bool,
}

pub struct Action {
    pub sample: Sample,
    /// The frame whose answer started it, or which took it from a guess.
    pub started: Moment,
    is_guessed: bool,
    /// The answer that cancelled it.
    pub cancelled_in: Option<u64>,
    /// Whether any report has named it.
    pub was_heard_of: bool,
    pub state: State,
}

#[derive(Clone, Copy)]
pub enum State {
    Running,
    Ended(ActionStatus, Moment),
    /// The report that it owed did not come. It may still hold its channels.
    GivenUp,
    /// A report on it would break this rule, for this reason.
    Void(Rule, &'static str),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Debt {
    Report(u64),
    Answer(u64),
}

struct Due {
    rule: Rule,
    cause: Cause,
    /// The answer that asked for it, or the frame that took its step.
    asked_in: u64,
    /// The first frame that was made after that answer had come.
    since: Option<Moment>,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Start,
    Step,
    Cancel,
    Query,
}

enum Query {
    Open { agent: u64 },
    Answered { frame: u64, bytes: usize },
    Void(Rule, &'static str),
}

#[derive(Default)]
pub struct Actions {
    pub all: BTreeMap<u64, Action>,
    queries: BTreeMap<u64, Query>,
    dues: BTreeMap<Debt, Due>,
}

pub const DESPAWNED: State = State::Void(Rule::DespawnedAgents, "its agent has left");

impl Actions {
    pub fn start(&mut self, id: u64, sample: Sample, started: Moment) {
        let due = Due { rule: Rule::AtomicAtOnce, cause: Cause::Start, asked_in: started.number, since: None };
        self.begin(id, sample, started, due);
    }

    /// The body has started it by itself, just before this frame.
    pub fn start_guessed(&mut self, id: u64, sample: Sample, now: Moment) {
        let due = Due { rule: Rule::GuessedActions, cause: Cause::Step, asked_in: now.number, since: Some(now) };
        self.begin(id, sample, now, due);
    }

    /// The report is due only if the action is atomic.
    fn begin(&mut self, id: u64, sample: Sample, started: Moment, due: Due) {
        let (is_guessed, state) = (due.cause == Cause::Step, State::Running);
        self.dues.extend((sample.kind == ActionKind::Atomic).then_some((Debt::Report(id), due)));
        self.all.insert(id, Action { sample, started, is_guessed, cancelled_in: None, was_heard_of: false, state });
    }

    /// If no report follows, that breaks `rule`.
    pub fn cancel(&mut self, id: u64, asked_in: u64, rule: Rule) {
        let Some(action) = self.all.get_mut(&id) else { return };
        action.cancelled_in = Some(asked_in);
        if matches!(action.state, State::Running) {
            self.dues.insert(Debt::Report(id), Due { rule, cause: Cause::Cancel, asked_in, since: None });
        }
    }

    /// If no answer follows, that breaks `rule`.
    pub fn ask(&mut self, id: u64, agent: u64, asked_in: u64, rule: Rule) {
        self.queries.insert(id, Query::Open { agent });
        self.dues.insert(Debt::Answer(id), Due { rule, cause: Cause::Query, asked_in, since: None });
    }

    /// The agent of an open query.
    pub fn asker(&self, id: u64) -> Option<u64> {
        match self.queries.get(&id)? {
            Query::Open { agent } => Some(*agent),
            _ => None,
        }
    }

    pub fn void(&mut self, id: u64, state: State) {
        self.all.entry(id).and_modify(|action| action.state = state);
        self.dues.remove(&Debt::Report(id));
    }

    /// What the answer to a query took in its frame.
    pub fn answer_bytes(&self, id: u64) -> Option<usize> {
        match self.queries.get(&id)? {
            Query::Answered { bytes, .. } => Some(*bytes),
            _ => None,
        }
    }

    pub fn owes_nothing(&self) -> bool {
        self.dues.is_empty()
    }

    /// Stops waiting, and gives the rules that are thus left open.
    pub fn forgive(&mut self) -> Vec<Rule> {
        for debt in self.dues.keys().copied().collect::<Vec<_>>() {
            self.give_up(debt);
        }
        std::mem::take(&mut self.dues).into_values().map(|due| due.rule).collect()
    }

    pub fn demand_resync(&mut self) {
        let why = "it is from before the resync";
        self.all.values_mut().for_each(|action| action.state = State::Void(Rule::Resync, why));
        self.queries.values_mut().for_each(|query| *query = Query::Void(Rule::Resync, why));
        self.dues.clear();
    }

    pub fn see(&mut self, frame: &BodyFrame, now: Moment, report: &mut Report) {
        self.despawn(&frame.despawns, report);
        frame.reports.iter().for_each(|item| self.hear_report(item, now, report));
        frame.answers.iter().for_each(|answer| self.hear_answer(answer, now, report));
        self.despawn(&frame.parks, report);
        self.collect_debts(now, report);
    }

    fn despawn(&mut self, agents: &[u64], report: &mut Report) {
        if agents.is_empty() {
            return;
        }
        let agents: BTreeSet<_> = agents.iter().copied().collect();
        for (id, action) in &mut self.all {
            if agents.contains(&action.sample.agent) && matches!(action.state, State::Running) {
                action.state = DESPAWNED;
                self.dues.remove(&Debt::Report(*id));
                report.keeps(Rule::DespawnedAgents);
            }
        }
        for (id, query) in &mut self.queries {
            if matches!(query, Query::Open { agent } if agents.contains(agent)) {
                *query = Query::Void(Rule::DespawnedAgents, "its agent has left");
                self.dues.remove(&Debt::Answer(*id));
            }
        }
    }

    fn hear_report(&mut self, item: &proto::ActionReport, now: Moment, report: &mut Report) {
        let (id, status, number) = (item.action, item.status(), now.number);
        let Some(action) = self.all.get_mut(&id) else {
            let how = format!("frame {number}: {} for the unknown action id {id}", word(status));
            return report.breaks(Rule::NoUnknownAction, how);
        };
        report.keeps(Rule::NoUnknownAction);
        action.was_heard_of = true;
        let heard = format!("frame {number}: {} for action {id}, `{}`", word(status), action.sample.text);
        match action.state {
            State::GivenUp => {}
            State::Void(rule, why) => report.breaks(rule, format!("{heard}, though {why}")),
            State::Ended(first, then) => {
                let cancel_came_since = action.cancelled_in.is_some_and(|it| then.received < it && it <= now.received);
                let rule = if cancel_came_since { Rule::LateCancelIgnored } else { Rule::OneFinalReport };
                report
                    .breaks(rule, format!("{heard}, after its final report, {} in frame {}", word(first), then.number));
            }
            State::Running if matches!(status, ActionStatus::Started | ActionStatus::Unspecified) => {}
            State::Running => {
                action.state = State::Ended(status, now);
                report.keeps(Rule::OneFinalReport);
                judge_ending(action, status, now, &heard, report);
                self.pay(Debt::Report(id), report);
            }
        }
    }

    fn hear_answer(&mut self, answer: &proto::SenseAnswer, now: Moment, report: &mut Report) {
        let id = answer.query;
        let (rule, why) = match self.queries.get_mut(&id) {
            Some(query @ Query::Open { .. }) => {
                *query = Query::Answered { frame: now.number, bytes: prost::encoding::message::encoded_len(1, answer) };
                return self.pay(Debt::Answer(id), report);
            }
            Some(Query::Answered { frame, .. }) => (Rule::QueryAnsweredOnce, format!("it had one in frame {frame}")),
            Some(Query::Void(rule, why)) => (*rule, why.to_string()),
            None => (Rule::QueryAnsweredOnce, "it was never asked".into()),
        };
        report.breaks(rule, format!("frame {}: an answer to query {id}, though {why}", now.number));
    }

    fn pay(&mut self, debt: Debt, report: &mut Report) {
        if let Some(due) = self.dues.remove(&debt) {
            report.keeps(due.rule);
        }
    }

    fn collect_debts(&mut self, now: Moment, report: &mut Report) {
        let overdue: Vec<_> = self.dues.extract_if(.., |_, due| due.is_over(now)).collect();
        for (debt, Due { rule, cause, asked_in, since }) in overdue {
            let lack = match debt {
                Debt::Answer(id) => format!("query {id} has no answer"),
                Debt::Report(id) => format!("action {id}, `{}`, has no final report", self.all[&id].sample.text),
            };
            let order = match cause {
                Cause::Query => "query in answer",
                Cause::Start => "start in answer",
                Cause::Step => "step in frame",
                Cause::Cancel if rule == Rule::Flush => "flush in answer",
                Cause::Cancel => "cancel in answer",
            };
            let waited = now.time_ms - since.unwrap_or(now).time_ms;
            report.breaks(rule, format!("frame {}: {lack}, {waited} ms after the {order} {asked_in}", now.number));
            self.give_up(debt);
        }
    }

    fn give_up(&mut self, debt: Debt) {
        if let Debt::Report(id) = debt {
            self.all.entry(id).and_modify(|action| action.state = State::GivenUp);
        }
    }
}

impl Due {
    fn is_over(&mut self, now: Moment) -> bool {
        if self.since.is_none() && now.received < self.asked_in {
            return false;
        }
        let since = self.since.get_or_insert(now);
        let (time, frames) = (now.time_ms - since.time_ms, now.number - since.number);
        match self.cause {
            Cause::Start | Cause::Step => time >= AT_ONCE_MS && frames >= AT_ONCE_FRAMES,
            Cause::Cancel | Cause::Query => time >= OWED_WITHIN_MS,
        }
    }
}

fn judge_ending(action: &Action, status: ActionStatus, now: Moment, heard: &str, report: &mut Report) {
    match (action.sample.kind, status) {
        // One that succeeds as it is cancelled counts as done.
        (ActionKind::Open, ActionStatus::Succeeded) if action.cancelled_in.is_none() => {
            report.breaks(Rule::OpenNeverSucceeds, format!("{heard}, which the manifest calls open"));
        }
        (ActionKind::Open, ActionStatus::Cancelled) => report.keeps(Rule::OpenNeverSucceeds),
        (ActionKind::Atomic, _) if action.is_guessed => {}
        (ActionKind::Atomic, _) if (now.tick, now.time_ms) == (action.started.tick, action.started.time_ms) => {
            report.keeps(Rule::AtomicSameTick);
        }
        // No frame tells lockstep from real time with one frame in flight, so this breaks nothing.
        (ActionKind::Atomic, _) => {
            report.not_offered(&[Rule::AtomicSameTick], "It reports in a later tick, as a body in real time does.");
        }
        _ => {}
    }
}

fn word(status: ActionStatus) -> &'static str {
    status.as_str_name().trim_start_matches("ACTION_STATUS_")
}
