//! A body's frame for the core. A bad item becomes a problem, and leaves no intention or caller waiting.

use std::fmt::Display;

use mind_core::{BodyFrame, Ending, GoalChange, GoalOutcome, Manifest, Message, Percept, ProblemKind, Report, Spawn};
use mind_lang::Term;
use mindwire_proto::packed;
use mindwire_proto::v1::{self as proto, ActionStatus, goal_change::Change};

use super::packed::Terms;
use super::problems::Problems;
use super::term::{Flaw, ground, pattern, within};

/// What the body is told about the items that the core never saw.
#[derive(Default)]
pub struct Skipped {
    pub problems: Problems,
    pub outcomes: Vec<GoalOutcome>,
}

pub fn frame(frame: proto::BodyFrame, term_depth: usize) -> (BodyFrame, Skipped) {
    let mut reader = Reader { frame: frame.number, field: "", index: 0, term_depth, skipped: Skipped::default() };
    let converted = BodyFrame {
        tick: frame.tick,
        time: frame.time_ms,
        unanswered: frame.unanswered,
        despawns: frame.despawns,
        spawns: reader.each("spawns", frame.spawns, Reader::spawn),
        percepts: {
            let plain = reader.each("percepts", frame.percepts, Reader::percept);
            reader.each_packed("packed_percepts", plain, frame.packed_percepts, Reader::packed_percept)
        },
        events: {
            let plain = reader.each("events", frame.events, Reader::event);
            reader.each_packed("packed_events", plain, frame.packed_events, Reader::packed_event)
        },
        reports: {
            let plain = reader.each("reports", frame.reports, Reader::report);
            reader.each_packed("packed_reports", plain, frame.packed_reports, Reader::packed_report)
        },
        answers: reader.each("answers", frame.answers, Reader::answer),
        goals: reader.each("goals", frame.goals, Reader::goal),
        messages: reader.each("messages", frame.messages, Reader::message),
        forget: frame.forget,
        forget_all: frame.forget_all,
        bodies: reader.each("bodies", frame.bodies, Reader::body),
        anticipate: frame.anticipate,
        taken: frame.taken.into_iter().map(|step| (step.agent, step.action)).collect(),
        possessions: frame.possessions.into_iter().map(|it| (it.agent, !it.released)).collect(),
        parks: frame.parks,
        questions: frame.questions.into_iter().map(question).collect(),
        still: frame.still,
    };
    (converted, reader.skipped)
}

/// Knows which item it is at, so that a problem can name it.
struct Reader {
    frame: u64,
    field: &'static str,
    index: usize,
    term_depth: usize,
    skipped: Skipped,
}

impl Reader {
    fn each<A, B>(&mut self, field: &'static str, items: Vec<A>, read: fn(&mut Self, A) -> Option<B>) -> Vec<B> {
        self.field = field;
        let mut converted = Vec::with_capacity(items.len());
        for (index, item) in items.into_iter().enumerate() {
            self.index = index;
            converted.extend(read(self, item));
        }
        converted
    }

    /// Adds to the plain items of the same list.
    fn each_packed<B>(
        &mut self,
        field: &'static str,
        mut converted: Vec<B>,
        list: Option<Box<proto::Packed>>,
        read: impl Fn(&mut Self, &mut packed::Reader, &mut Terms, u64) -> Result<Option<B>, packed::Error>,
    ) -> Vec<B> {
        let Some(list) = list else { return converted };
        self.field = field;
        converted.reserve(list.ids.len());
        let all = packed::Reader::new(&list).and_then(|arrays| {
            let mut terms = Terms::new(&arrays);
            arrays.each(|arrays, id| {
                self.index = arrays.index();
                read(self, arrays, &mut terms, id).map(|item| converted.extend(item))
            })
        });
        if let Err(error) = all {
            let message = || format!("frame {}, {}; the rest of it is skipped", self.frame, error.in_field(field));
            self.skipped.problems.add(ProblemKind::BadItem, None, message);
        }
        converted
    }

    #[inline]
    fn packed_percept(
        &mut self,
        arrays: &mut packed::Reader,
        terms: &mut Terms,
        agent: u64,
    ) -> Result<Option<Percept>, packed::Error> {
        let holds = !arrays.removed()?;
        Ok(self.checked(agent, terms.ground(arrays)?).map(|term| Percept { agent: audience(agent), term, holds }))
    }

    #[inline]
    fn packed_event(
        &mut self,
        arrays: &mut packed::Reader,
        terms: &mut Terms,
        agent: u64,
    ) -> Result<Option<(Option<u64>, Term)>, packed::Error> {
        Ok(self.checked(agent, terms.ground(arrays)?).map(|term| (audience(agent), term)))
    }

    #[inline]
    fn packed_report(
        &mut self,
        arrays: &mut packed::Reader,
        terms: &mut Terms,
        action: u64,
    ) -> Result<Option<(u64, Report)>, packed::Error> {
        let status = ActionStatus::try_from(arrays.code()?.cast_signed()).unwrap_or_default();
        let reason = (status == ActionStatus::Failed).then(|| terms.ground(arrays)).transpose()?;
        Ok(self.reported(action, status, reason))
    }

    fn body(&mut self, body: proto::Manifest) -> Option<Manifest> {
        super::manifest(body).map_or_else(|cause| self.bad(0, cause), Some)
    }

    fn spawn(&mut self, spawn: proto::Spawn) -> Option<Spawn> {
        let terms = |terms: &[proto::Term]| {
            terms.iter().map(|term| within(pattern(Some(term)), self.term_depth)).collect::<Result<_, _>>()
        };
        let cause = match (terms(&spawn.beliefs), terms(&spawn.goals)) {
            _ if spawn.agent == 0 => "agent ids begin at 1, since 0 is the whole world".into(),
            (Err(flaw), _) => format!("in its beliefs, {flaw}"),
            (_, Err(flaw)) => format!("in its goals, {flaw}"),
            (Ok(beliefs), Ok(goals)) => {
                let personality = spawn.personality.into_iter().map(|one| (one.name, one.value)).collect();
                let proto::Spawn { agent: id, name, mind, body, parked, .. } = spawn;
                return Some(Spawn { id, name, mind, body, personality, beliefs, goals, parked });
            }
        };
        self.problem(ProblemKind::SpawnRefused, spawn.agent, format!("cannot spawn `{}`: {cause}", spawn.name));
        None
    }

    fn percept(&mut self, percept: proto::Percept) -> Option<Percept> {
        let term = self.checked(percept.agent, ground(percept.term.as_ref()))?;
        Some(Percept { agent: audience(percept.agent), term, holds: !percept.removed })
    }

    fn event(&mut self, event: proto::SenseEvent) -> Option<(Option<u64>, Term)> {
        Some((audience(event.agent), self.checked(event.agent, ground(event.term.as_ref()))?))
    }

    fn report(&mut self, report: proto::ActionReport) -> Option<(u64, Report)> {
        self.reported(report.action, report.status(), report.reason.as_ref().map(|reason| ground(Some(reason))))
    }

    fn reported(
        &mut self,
        action: u64,
        status: ActionStatus,
        reason: Option<Result<Term, Flaw>>,
    ) -> Option<(u64, Report)> {
        let converted = match status {
            ActionStatus::Started => Report::Started,
            ActionStatus::Succeeded => Report::Succeeded,
            ActionStatus::Cancelled => Report::Cancelled,
            ActionStatus::Failed => {
                let reason = reason.and_then(|reason| self.checked(0, reason));
                Report::Failed(reason.unwrap_or_else(|| Term::atom("unknown")))
            }
            ActionStatus::Unspecified => {
                return self.bad(0, format!("the report on action {action} has no status"));
            }
        };
        Some((action, converted))
    }

    fn answer(&mut self, answer: proto::SenseAnswer) -> Option<(u64, Vec<Term>)> {
        Some((answer.query, answer.matches.iter().filter_map(|term| self.checked(0, ground(Some(term)))).collect()))
    }

    fn goal(&mut self, proto::GoalChange { agent, change }: proto::GoalChange) -> Option<(u64, GoalChange)> {
        let change = match change {
            Some(Change::Add(proto::AddGoal { id, goal, priority })) => {
                let Some(goal) = self.checked(agent, pattern(goal.as_ref())) else {
                    let ending = Ending::Failed(Term::atom("bad_goal"));
                    self.skipped.outcomes.push(GoalOutcome { agent, id, ending });
                    return None;
                };
                GoalChange::Add { id, goal, priority: priority.map(|priority| priority.value) }
            }
            Some(Change::Drop(id)) => GoalChange::Drop(id),
            Some(Change::DropMatching(goal)) => GoalChange::DropMatching(self.checked(agent, pattern(Some(&goal)))?),
            Some(Change::Prioritise(proto::PrioritiseGoal { id, priority })) => match priority {
                Some(priority) => GoalChange::Prioritise(id, priority.value),
                None => return self.bad(agent, format!("the new priority of goal {id} is missing")),
            },
            None => return self.bad(agent, "it has no change"),
        };
        Some((agent, change))
    }

    fn message(&mut self, message: proto::Message) -> Option<Message> {
        let content = self.checked(0, pattern(message.content.as_ref()))?;
        Some(Message { from: message.sender, to: message.receiver, performative: message.performative, content })
    }

    #[inline]
    fn checked(&mut self, agent: u64, term: Result<Term, Flaw>) -> Option<Term> {
        within(term, self.term_depth).map_or_else(|flaw| self.bad(agent, flaw), Some)
    }

    fn bad<T>(&mut self, agent: u64, cause: impl Display) -> Option<T> {
        self.problem(ProblemKind::BadItem, agent, cause);
        None
    }

    #[cold]
    fn problem(&mut self, kind: ProblemKind, agent: u64, cause: impl Display) {
        let message = || format!("frame {}, {}[{}]: {cause}", self.frame, self.field, self.index);
        self.skipped.problems.add(kind, audience(agent), message);
    }
}

fn question(proto::Question { id, agent, condition }: proto::Question) -> mind_core::Question {
    mind_core::Question { id, agent, condition }
}

fn audience(agent: u64) -> Option<u64> {
    (agent != 0).then_some(agent)
}
