//! A body that keeps every rule, or all but one.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use mindwire_proto::parts::Joiner;
use mindwire_proto::v1::{self as proto, ActionKind, ActionStatus, Opening, RefusalKind};
use mindwire_proto::v1::{attach_request, attach_response::Payload, command::Order, goal_change::Change};
use prost::Message;

use super::follower::Follower;
use crate::body::{dog, event, term};
use crate::line::{Carrier, Heard, Line, envelope};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fault {
    #[default]
    None,
    NoHello,
    FrameFirst,
    SecondHello,
    KindlessAction,
    Garbage,
    SkipsANumber,
    TimeGoesBack,
    ClaimsLockstep,
    FloodsFrames,
    ReusesAnId,
    UnknownBody,
    EventForNobody,
    VariableInPercept,
    ResendsPercepts,
    TwoFinalReports,
    UnknownId,
    SlowAtomic,
    OpenSucceeds,
    IgnoresCancel,
    AnswersLateCancel,
    StartsBeforeCancels,
    IgnoresFlush,
    ReportsForTheDeparted,
    IgnoresQueries,
    AnswersTwice,
    TripsOverUnknown,
    TakesUnknownForAnswer,
    SkipsParts,
    NeverCuts,
    NewInstance,
    WrongMark,
    ResyncWithoutPercepts,
    ResyncWithoutGoals,
    ResyncKeepsActions,
    AltersKeptFrames,
    RecoversAfterDiverged,
    RedialsWhenSuperseded,
    AsksUnoffered,
    AsksThoughDeclined,
    InventsAStep,
    ListsAStepTwice,
    ListsStepsBackwards,
    StepsAFrameLate,
    StepsAfterACancel,
    HidesItsSteps,
    OnlyListsItsSteps,
    StepsWithinTheTick,
    IgnoresUntil,
    IgnoresCallOff,
    KeepsItsFirstGuess,
    IgnoresDependsOn,
    IgnoresDependsOnAll,
    StepsAfterOtherReports,
    StepsAfterAnswers,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    pub fault: Fault,
    pub real_time: bool,
    pub redials: bool,
    pub parts: bool,
    pub anticipates: bool,
    /// After this many frames it closes its stream, or falls silent.
    pub leaves_after: Option<u64>,
    pub silent_after: Option<u64>,
}

const REX: u64 = 1;
/// It leaves as soon as it has begun to act.
const GHOST: u64 = 2;

#[derive(Default)]
pub struct Puppet {
    manner: Manner,
    tick: u64,
    /// By id: the action's name, and the ticks that it has run.
    running: BTreeMap<u64, (String, u64)>,
    ghost_has_left: bool,
    next: proto::BodyFrame,
    made: u64,
    kept: VecDeque<proto::BodyFrame>,
    answered: u64,
    mark: Vec<u8>,
    hello: proto::Hello,
    asks_for_guesses: bool,
    follower: Follower,
}

impl Puppet {
    pub async fn play(manner: Manner, carrier: Carrier, url: String) {
        let mut puppet = Puppet { manner, hello: hello(manner), ..Default::default() };
        while let Some(line) = Line::dial(carrier, &url, None).await {
            let opening = match puppet.attend(line).await {
                _ if !manner.redials => return,
                Some(RefusalKind::Diverged) if !puppet.is(Fault::RecoversAfterDiverged) => Opening::Resync,
                Some(RefusalKind::Superseded) if puppet.is(Fault::RedialsWhenSuperseded) => Opening::Recover,
                Some(RefusalKind::Diverged) | None => Opening::Recover,
                Some(_) => return,
            };
            let (answered, first_kept) = (puppet.answered, puppet.made + 1 - puppet.kept.len() as u64);
            let mark = if puppet.is(Fault::WrongMark) { vec![1] } else { puppet.mark.clone() };
            puppet.hello.instance += u64::from(puppet.is(Fault::NewInstance));
            puppet.hello.recovery = Some(proto::Recovery { answered, mark, first_kept });
            puppet.hello.set_opening(opening);
        }
    }

    fn is(&self, fault: Fault) -> bool {
        self.manner.fault == fault
    }

    /// Gives the refusal that ended the stream, if one did.
    async fn attend(&mut self, mut line: Line) -> Option<RefusalKind> {
        match self.manner.fault {
            Fault::NoHello => {}
            Fault::FrameFirst => line.send(envelope(attach_request::Payload::Frame(Default::default()))),
            _ => line.say_hello(self.hello.clone()),
        }
        let (mut joiner, mut limits) = (Joiner::new(u64::MAX), proto::Limits::default());
        loop {
            let Heard::Envelope(bytes) = line.hear().await else { return None };
            let mut payload = proto::AttachResponse::decode(bytes).unwrap().payload;
            if let Some(Payload::Part(part)) = payload {
                let Some(whole) = joiner.push(part).unwrap().filter(|_| !self.is(Fault::SkipsParts)) else { continue };
                payload = proto::AttachResponse::decode(&whole[..]).unwrap().payload;
            }
            match payload {
                Some(Payload::Welcome(welcome)) => {
                    limits = welcome.limits.unwrap();
                    self.welcomed(&welcome).iter().for_each(|frame| self.send(&line, frame, limits));
                }
                Some(Payload::Frame(answer)) => self.obey(answer),
                Some(Payload::Refusal(refusal)) => return Some(refusal.kind()),
                None if self.is(Fault::TripsOverUnknown) => return None,
                None if self.is(Fault::TakesUnknownForAnswer) => self.answered += 1,
                _ => {}
            }
            let window = match self.manner.fault {
                Fault::FloodsFrames => limits.frames_in_flight + 1,
                _ if self.manner.real_time => limits.frames_in_flight,
                _ => 1,
            };
            while self.made - self.answered < window.into() && self.manner.silent_after != Some(self.made) {
                if self.manner.leaves_after == Some(self.made) {
                    drop(line);
                    // Time for the goodbye to get out.
                    tokio::time::sleep(Duration::from_secs(60)).await;
                    return Some(RefusalKind::Unspecified);
                }
                let frame = self.frame();
                self.send(&line, &frame, limits);
                self.kept.push_back(frame);
            }
        }
    }

    fn send(&self, line: &Line, frame: &proto::BodyFrame, limits: proto::Limits) {
        let bytes = envelope(attach_request::Payload::Frame(frame.clone()));
        match (self.manner.fault, frame.number) {
            (Fault::Garbage, 3) => line.send(vec![0xff; 3]),
            (Fault::SecondHello, 3) => line.say_hello(self.hello.clone()),
            _ if bytes.len() > limits.part_bytes as usize && !self.is(Fault::NeverCuts) => {
                line.send_in_parts(&bytes, "")
            }
            _ => line.send(bytes),
        }
    }

    /// Gives the frames to send again.
    fn welcomed(&mut self, welcome: &proto::Welcome) -> Vec<proto::BodyFrame> {
        let is_resync = std::mem::replace(&mut self.hello.epoch, welcome.epoch) != 0;
        self.asks_for_guesses =
            welcome.anticipation || self.is(Fault::AsksUnoffered) || self.is(Fault::AsksThoughDeclined);
        if welcome.exact {
            let again = self.kept.iter().filter(|frame| frame.number > welcome.last_frame).cloned();
            return again.map(|it| proto::BodyFrame { save: self.is(Fault::AltersKeptFrames), ..it }).collect();
        }
        (self.made, self.answered, self.mark, self.kept, self.next, self.follower) = Default::default();
        for id in std::mem::take(&mut self.running).into_keys() {
            if self.is(Fault::ResyncKeepsActions) {
                self.report(id, ActionStatus::Failed);
            }
        }
        self.next.spawns.push(dog(REX, "rex"));
        if !self.ghost_has_left {
            self.next.spawns.push(proto::Spawn { body: "ghost".into(), ..dog(GHOST, "ghost") });
        }
        if !(is_resync && self.is(Fault::ResyncWithoutPercepts)) {
            self.perceive("smell(bone)");
            self.perceive("see(tree, 4)");
        }
        if !(is_resync && self.is(Fault::ResyncWithoutGoals)) {
            let goal = proto::AddGoal { id: 7, goal: term("guard"), priority: None };
            self.next.goals.push(proto::GoalChange { agent: REX, change: Some(Change::Add(goal)) });
        }
        Vec::new()
    }

    fn perceive(&mut self, source: &str) {
        self.next.percepts.push(proto::Percept { agent: REX, term: term(source), removed: false });
    }

    fn obey(&mut self, mut answer: proto::MindFrame) {
        (self.answered, self.mark) = (self.answered + 1, answer.mark);
        self.kept.retain(|frame| frame.number > answer.durable_through);
        if self.is(Fault::StartsBeforeCancels) {
            answer.commands.sort_by_key(|command| !matches!(command.order, Some(Order::Start(_))));
        }
        for proto::Command { agent, order } in answer.commands {
            match order.unwrap() {
                _ if agent == GHOST && self.ghost_has_left => {}
                Order::Start(start) => self.start(start.id, &start.action.unwrap()),
                Order::Cancel(_) if self.is(Fault::IgnoresCancel) => {}
                Order::Cancel(id) if self.running.contains_key(&id) || self.is(Fault::AnswersLateCancel) => {
                    self.end(id, ActionStatus::Cancelled);
                }
                Order::Flush(_) if !self.is(Fault::IgnoresFlush) => {
                    std::mem::take(&mut self.running).into_keys().for_each(|id| self.end(id, ActionStatus::Cancelled));
                }
                Order::Cancel(_) | Order::Flush(_) => {}
            }
        }
        answer.guesses.into_iter().for_each(|guess| self.follower.hear(guess, answer.number, self.manner.fault));
        let times = usize::from(!self.is(Fault::IgnoresQueries)) + usize::from(self.is(Fault::AnswersTwice));
        for query in answer.queries.iter().filter(|query| query.agent == REX) {
            self.next.answers.extend(vec![proto::SenseAnswer { query: query.id, matches: vec![] }; times]);
        }
    }

    fn start(&mut self, id: u64, action: &proto::Term) {
        let Some(proto::term::Value::Name(name)) = &action.value else { panic!("{action:?}") };
        match name.as_str() {
            _ if self.running.values().any(|(other, _)| other == name) => self.end(id, ActionStatus::Failed),
            "bark" if !self.is(Fault::SlowAtomic) => self.end(id, ActionStatus::Succeeded),
            "walk" if Some(action) != term("walk(tree)").as_ref() => self.end(id, ActionStatus::Failed),
            "fade" => {
                self.ghost_has_left = true;
                self.next.despawns.push(GHOST);
                if self.is(Fault::ReportsForTheDeparted) {
                    self.end(id, ActionStatus::Cancelled);
                }
            }
            _ => {
                self.running.insert(id, (name.clone(), 0));
                self.report(id, ActionStatus::Started);
            }
        }
    }

    fn end(&mut self, id: u64, status: ActionStatus) {
        self.running.remove(&id);
        self.report(id, status);
        if self.is(Fault::TwoFinalReports) && status == ActionStatus::Succeeded {
            self.report(id, status);
        }
    }

    fn report(&mut self, action: u64, status: ActionStatus) {
        self.next.reports.push(proto::ActionReport { action, status: status.into(), reason: None });
    }

    fn frame(&mut self) -> proto::BodyFrame {
        let has_reply = self.next.reports.iter().any(|report| report.status() != ActionStatus::Started);
        if self.manner.real_time || !has_reply {
            self.run_a_tick();
        }
        let unanswered = if self.is(Fault::ClaimsLockstep) { 0 } else { (self.made - self.answered) as u32 };
        self.made += 1;
        let (mut number, mut time_ms) = (self.made, self.tick * 100);
        match (self.manner.fault, number) {
            (Fault::SkipsANumber, 4) => number += 1,
            (Fault::TimeGoesBack, 4) => time_ms = 0,
            (Fault::ReusesAnId, 4) => self.next.spawns.push(dog(REX, "fido")),
            (Fault::UnknownBody, 4) => self.next.spawns.push(proto::Spawn { body: "cat".into(), ..dog(9, "tom") }),
            (Fault::EventForNobody, 4) => self.next.events.push(event(99, "boo")),
            (Fault::VariableInPercept, 4) => self.perceive("see(X, 1)"),
            (Fault::ResendsPercepts, 4) => self.perceive("smell(bone)"),
            (Fault::UnknownId, 4) => self.report(4040, ActionStatus::Succeeded),
            (Fault::InventsAStep, 4) if self.asks_for_guesses => {
                self.next.taken.push(proto::TakenStep { agent: REX, action: 4040 })
            }
            (Fault::StepsWithinTheTick, _) => time_ms = 0,
            _ => {}
        }
        self.next.time_ms = time_ms;
        if self.asks_for_guesses {
            self.follow_guesses();
        }
        proto::BodyFrame { number, tick: self.tick, unanswered, ..std::mem::take(&mut self.next) }
    }

    fn follow_guesses(&mut self) {
        self.next.anticipate = true;
        self.next.events.extend(self.tick.is_multiple_of(5).then(|| event(REX, "flea")));
        while let Some(starts) = self.follower.step(&mut self.next, self.manner.fault) {
            starts.into_iter().for_each(|start| self.start(start.id, &start.action.unwrap()));
        }
        self.follower.note(&self.next);
    }

    fn run_a_tick(&mut self) {
        self.tick += 1;
        for (id, (name, ticks)) in self.running.clone() {
            self.running.insert(id, (name.clone(), ticks + 1));
            if ticks == 6 && (name != "wag" || self.is(Fault::OpenSucceeds)) {
                self.end(id, ActionStatus::Succeeded);
            }
        }
    }
}

fn hello(manner: Manner) -> proto::Hello {
    let action = |name: &str, arity, kind: ActionKind, channel: &str| proto::ActionSpec {
        name: name.into(),
        arity,
        kind: if manner.fault == Fault::KindlessAction { 0 } else { kind.into() },
        channels: vec![channel.into()],
    };
    let manifest = |kind: &str, actions| proto::Manifest { kind: kind.into(), actions, percepts: vec![] };
    let of_dog = vec![
        action("wag", 0, ActionKind::Open, "tail"),
        action("walk", 1, ActionKind::Fixed, "legs"),
        action("bark", 0, ActionKind::Atomic, "mouth"),
    ];
    proto::Hello {
        protocol_version: 1,
        world_id: "park".into(),
        bodies: vec![manifest("dog", of_dog), manifest("ghost", vec![action("fade", 0, ActionKind::Fixed, "all")])],
        instance: if manner.redials { 41 } else { 0 },
        part_bytes: if manner.parts { 1024 } else { 0 },
        anticipation: manner.anticipates && manner.fault != Fault::AsksUnoffered,
        ..Default::default()
    }
}
