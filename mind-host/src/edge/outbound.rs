//! The core's answer for the wire. A term that the body could not parse is held back, with a problem.

use mind_core::{
    AgentId, Command, Decay, EmotionChange, Ending, GoalOutcome, Guess, GuessStep, Message, MindFrame, PhaseChange,
    Problem, ProblemKind, Reply, SenseQuery, ThresholdState, TraceEntry,
};
use mind_lang::{Term, View};
use mindwire_proto::packed::{self, WORTH_PACKING};
use mindwire_proto::v1::{self as proto, GoalEnding, command::Order};

use super::packed::{is_sendable, write};
use super::term::{Flaw, to_wire, within};
use super::{Edge, Unsent};

pub fn frame(number: u64, mut frame: MindFrame, edge: &mut Edge, packs: bool) -> proto::MindFrame {
    let mut writer = Writer { edge, problems: frame.problems.into_iter().map(problem).collect() };
    proto::MindFrame {
        number,
        packed_commands: pack(&mut frame.commands, packs, |it, arrays| writer.packed_command(it, arrays)),
        packed_emotions: pack_emotions(&mut frame.emotions, packs),
        packed_phases: pack(&mut frame.phases, packs, |it, arrays| arrays.phase(it.agent, &it.behavior, &it.phase)),
        commands: frame.commands.into_iter().filter_map(|(agent, command)| writer.command(agent, command)).collect(),
        queries: frame.queries.into_iter().filter_map(|query| writer.query(query)).collect(),
        outcomes: frame.outcomes.into_iter().map(|outcome| writer.outcome(outcome)).collect(),
        messages: frame.messages.into_iter().filter_map(|message| writer.message(message)).collect(),
        emotions: frame.emotions.into_iter().map(emotion).collect(),
        phases: frame.phases.into_iter().map(phase).collect(),
        ways: frame.ways.into_iter().map(|(agent, actions)| writer.way(agent, &actions)).collect(),
        printed: frame.printed.into_iter().map(|(agent, text)| proto::Printed { agent, text }).collect(),
        trace: frame.trace.into_iter().map(trace).collect(),
        guesses: frame.guesses.into_iter().map(|guess| writer.guess(guess)).collect(),
        parked: frame.parked.into_iter().map(|(agent, mind)| proto::ParkedMind { agent, mind }).collect(),
        replies: frame.replies.into_iter().map(|reply| writer.reply(reply)).collect(),
        problems: writer.problems,
        ..Default::default()
    }
}

/// Takes all of a list or nothing, so that its order is kept.
fn pack<T>(
    list: &mut Vec<T>,
    packs: bool,
    mut write: impl FnMut(T, &mut packed::Writer),
) -> Option<Box<proto::Packed>> {
    if !packs || list.len() < WORTH_PACKING {
        return None;
    }
    let mut arrays = packed::Writer::default();
    std::mem::take(list).into_iter().for_each(|item| write(item, &mut arrays));
    arrays.take()
}

/// The arrays have no room for a decay or an end. Plain items are read first, so only what follows the last is packed.
fn pack_emotions(list: &mut Vec<EmotionChange>, packs: bool) -> Option<Box<proto::Packed>> {
    let Some(last) = list.iter().rposition(|change| change.decay.is_some() || change.is_over) else {
        return pack(list, packs, packed_emotion);
    };
    let mut rest = list.split_off(last + 1);
    let packed = pack(&mut rest, packs, packed_emotion);
    list.append(&mut rest);
    packed
}

struct Writer<'a> {
    edge: &'a mut Edge,
    problems: Vec<proto::Problem>,
}

impl Writer<'_> {
    fn packed_command(&mut self, (agent, command): (AgentId, Command), arrays: &mut packed::Writer) {
        match command {
            Command::Start(id, action) if is_sendable(&action, self.edge.term_depth as usize) => {
                arrays.start(agent, id);
                write(&action, arrays);
            }
            other => self.command(agent, other).iter().for_each(|command| arrays.plain_command(command)),
        }
    }

    fn command(&mut self, agent: AgentId, command: Command) -> Option<proto::Command> {
        let order = match command {
            Command::Start(id, action) => {
                let Some(action) = self.term(agent, "action", &action) else {
                    self.edge.unsent_actions.push(Unsent { agent, id });
                    return None;
                };
                Order::Start(proto::StartAction { id, action: Some(action) })
            }
            Command::Cancel(id) if self.edge.unsent_actions.contains(&Unsent { agent, id }) => return None,
            Command::Cancel(id) => Order::Cancel(id),
            Command::Flush => Order::Flush(proto::Flush {}),
        };
        Some(proto::Command { agent, order: Some(order) })
    }

    /// It ends before an action that cannot be sent.
    fn guess(&self, Guess { agent, steps, depends_on, until }: Guess) -> proto::Guess {
        let start = |(id, action): &(u64, Term)| {
            Some(proto::StartAction { id: *id, action: Some(self.sendable(action).ok()?) })
        };
        let step = |GuessStep { after, starts }| {
            Some(proto::GuessStep { after, starts: starts.iter().map(start).collect::<Option<_>>()? })
        };
        let predicate = |(name, arity): (String, usize)| proto::PerceptSpec { name, arity: arity as u32 };
        proto::Guess {
            agent,
            steps: steps.into_iter().map_while(step).collect(),
            depends_on_all: depends_on.is_none(),
            depends_on: depends_on.into_iter().flatten().map(predicate).collect(),
            until_ms: until,
        }
    }

    /// It too ends before an action that cannot be sent.
    fn way(&self, agent: AgentId, actions: &[Term]) -> proto::WayChange {
        proto::WayChange { agent, actions: actions.iter().map_while(|action| self.sendable(action).ok()).collect() }
    }

    fn reply(&self, Reply { id, variables, solutions }: Reply) -> proto::Reply {
        let send = |values: &Term| self.sendable(values).map_err(|flaw| format!("a solution cannot be sent: {flaw}"));
        match solutions.and_then(|all| all.iter().map(send).collect()) {
            Ok(solutions) => proto::Reply { id, variables, solutions, error: String::new() },
            Err(mut error) => {
                super::shorten(&mut error, 4096);
                proto::Reply { id, error, ..Default::default() }
            }
        }
    }

    fn sendable(&self, term: &Term) -> Result<proto::Term, Flaw> {
        within(Ok(term.clone()), self.edge.term_depth as usize).and_then(|term| to_wire(&term))
    }

    fn query(&mut self, SenseQuery { id, agent, pattern }: SenseQuery) -> Option<proto::SenseQuery> {
        let Some(pattern) = self.term(agent, "sense query", &pattern) else {
            self.edge.unsent_queries.push(Unsent { agent, id });
            return None;
        };
        Some(proto::SenseQuery { id, agent, pattern: Some(pattern) })
    }

    fn outcome(&mut self, GoalOutcome { agent, id, ending }: GoalOutcome) -> proto::GoalOutcome {
        let (ending, reason) = match ending {
            Ending::Succeeded => (GoalEnding::Succeeded, None),
            Ending::Dropped => (GoalEnding::Dropped, None),
            Ending::Failed(reason) => {
                let reason = self.term(agent, "reason", &reason).or_else(|| to_wire(&Term::atom("unsendable")).ok());
                (GoalEnding::Failed, reason)
            }
        };
        proto::GoalOutcome { agent, id, ending: ending.into(), reason }
    }

    fn message(&mut self, Message { from, to, performative, content }: Message) -> Option<proto::Message> {
        let content = self.term(0, "message", &content)?;
        Some(proto::Message { sender: from, receiver: to, performative, content: Some(content) })
    }

    fn term(&mut self, agent: AgentId, what: &str, term: &Term) -> Option<proto::Term> {
        let flaw = match self.sendable(term) {
            Ok(term) => return Some(term),
            Err(flaw) => flaw,
        };
        let name = match term.view() {
            View::Structure { name, args, .. } => format!(" `{name}/{}`", args.len()),
            _ => String::new(),
        };
        let message = format!("the {what}{name} cannot be sent to the body: {flaw}");
        self.problems.push(proto::Problem { kind: proto::ProblemKind::Fault.into(), agent, message });
        None
    }
}

pub fn emotion(change: EmotionChange) -> proto::EmotionChange {
    let EmotionChange { agent, name, level, rate, thresholds, decay, is_over } = change;
    let threshold = |ThresholdState { belief, above, level, until, holds }| proto::Threshold {
        belief,
        above,
        level,
        until_level: until,
        holds,
    };
    let thresholds = thresholds.into_iter().map(threshold).collect();
    let decay = decay.map(|Decay { halflife, rest }| proto::Decay { halflife_ms: halflife, rest });
    proto::EmotionChange { agent, name, level, rate, thresholds, decay, over: is_over }
}

fn packed_emotion(
    EmotionChange { agent, name, level, rate, thresholds, .. }: EmotionChange,
    arrays: &mut packed::Writer,
) {
    arrays.emotion(agent, &name, level, rate, thresholds.len());
    for ThresholdState { belief, above, level, until, holds } in thresholds {
        arrays.threshold(&belief, above, holds, level, until);
    }
}

fn phase(PhaseChange { agent, behavior, phase }: PhaseChange) -> proto::PhaseChange {
    proto::PhaseChange { agent, behavior, phase }
}

fn problem(Problem { kind, agent, message }: Problem) -> proto::Problem {
    let kind = match kind {
        ProblemKind::UnknownAgent => proto::ProblemKind::UnknownAgent,
        ProblemKind::UnknownAction => proto::ProblemKind::UnknownAction,
        ProblemKind::UnknownQuery => proto::ProblemKind::UnknownQuery,
        ProblemKind::SpawnRefused => proto::ProblemKind::SpawnRefused,
        ProblemKind::BadItem => proto::ProblemKind::BadItem,
        ProblemKind::CancelTimedOut => proto::ProblemKind::CancelTimedOut,
        ProblemKind::Fault => proto::ProblemKind::Fault,
        _ => proto::ProblemKind::Unspecified,
    };
    proto::Problem { kind: kind.into(), agent: agent.unwrap_or(0), message }
}

fn trace(TraceEntry { tick, agent, kind, fields }: TraceEntry) -> proto::TraceEntry {
    let fields = fields.into_iter().map(|(name, value)| proto::TraceField { name, value }).collect();
    proto::TraceEntry { tick, agent, kind, fields }
}
