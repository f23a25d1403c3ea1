//! A body that does random things within the protocol, and checks the mind's side of it as it goes.

mod controls;

use std::collections::{BTreeMap, BTreeSet};

use mind_lang::Term;

use super::programs::{CLASSES, Dice, EVENTS, FACTS, GOALS};
use super::{ACTIONS, spawn, term, world};
use crate::{
    ActionKind, BodyFrame, Command, GoalChange, MindFrame, Percept, ProblemKind, Report, Settings, Spawn, TraceEntry,
    World,
};

struct Running {
    agent: u64,
    action: Term,
    cancelled: bool,
}

pub struct Chaos {
    pub world: World,
    dice: Dice,
    pub time: u64,
    agents: Vec<u64>,
    last_agent: u64,
    /// How many agents live at a time.
    pub crowd: usize,
    running: BTreeMap<u64, Running>,
    given_ids: BTreeSet<u64>,
    pub controls: controls::Controls,
    /// The goals that were given and have no outcome yet.
    goals: BTreeSet<u64>,
    last_goal: u64,
    /// What it perceives, and the goals as they were given, for a resync.
    percepts: BTreeSet<(Option<u64>, Term)>,
    given: BTreeMap<u64, (u64, GoalChange)>,
    /// The actions that it has forgotten, and may be given again.
    stopped: BTreeSet<u64>,
    /// Its first frame is over, so its clock cannot go back.
    is_late: bool,
    names: BTreeMap<u64, String>,
    pub trace: Vec<TraceEntry>,
    /// Every command, with its time.
    pub commands: Vec<String>,
    /// The commands and the trace together, for reading.
    pub log: Vec<String>,
    /// Reports that crossed a cancel, and actions that a despawn ended.
    pub crossings: usize,
    pub orphans: usize,
}

fn spec(action: &Term) -> (ActionKind, &'static [&'static str]) {
    ACTIONS
        .iter()
        .find(|(name, arity, ..)| action.is(name, *arity))
        .map(|(_, _, kind, channels)| (*kind, *channels))
        .unwrap()
}

impl Chaos {
    pub fn new(source: &str, seed: u64, trace: bool) -> Chaos {
        let world = world(source, Settings { seed, trace, plain_hrp: seed.is_multiple_of(5), ..Settings::default() });
        let (agents, running, goals, trace, commands, log) = Default::default();
        let dice = Dice::new(!seed);
        Chaos {
            world,
            dice,
            time: 0,
            agents,
            last_agent: 0,
            crowd: 2,
            running,
            given_ids: BTreeSet::new(),
            controls: Default::default(),
            goals,
            last_goal: 0,
            percepts: BTreeSet::new(),
            given: BTreeMap::new(),
            stopped: BTreeSet::new(),
            is_late: false,
            names: BTreeMap::new(),
            trace,
            commands,
            log,
            crossings: 0,
            orphans: 0,
        }
    }

    /// A frame in which anything may happen.
    pub fn stir(&mut self) {
        let mut frame = BodyFrame::default();
        if self.agents.len() < self.crowd - 1 || self.dice.chance(1) {
            self.replace_agent(&mut frame);
        }
        let (agent, dice) = (self.dice.pick(&self.agents), &mut self.dice);
        while dice.chance(30) {
            let object = || format!("is_a({0}1, {0})", CLASSES[self.time as usize / 100 % 3]);
            let percept = if dice.chance(85) { dice.pick(&FACTS).to_owned() } else { object() };
            frame.percepts.push(Percept {
                agent: dice.chance(90).then_some(agent),
                term: term(&percept),
                holds: dice.chance(55),
            });
        }
        while dice.chance(10) {
            frame.events.push((Some(agent), term(&format!("e{}", dice.below(EVENTS)))));
        }
        let (goal, known) =
            (term(&format!("g{}", dice.below(GOALS))), self.last_goal.saturating_sub(dice.below(3) as u64));
        let change = match dice.below(60) {
            0..5 => {
                self.last_goal += 1;
                self.goals.insert(self.last_goal);
                Some(GoalChange::Add {
                    id: self.last_goal,
                    goal,
                    priority: dice.chance(30).then(|| dice.below(40) as i32),
                })
            }
            5 => Some(GoalChange::Drop(known)),
            6 => Some(GoalChange::DropMatching(goal)),
            7 => Some(GoalChange::Prioritise(known, dice.below(40) as i32)),
            _ => None,
        };
        frame.goals.extend(change.map(|change| (agent, change)));
        self.end_actions(&mut frame, false);
        self.step(frame, 100);
    }

    /// A frame with one percept for the whole world.
    pub fn announce(&mut self, percept: &str, holds: bool) {
        self.step(
            BodyFrame { percepts: vec![Percept { agent: None, term: term(percept), holds }], ..BodyFrame::default() },
            0,
        );
    }

    /// A long step, in which objects vanish and actions fail.
    pub fn jolt(&mut self) {
        let (dice, mut frame) = (&mut self.dice, BodyFrame::default());
        let objects = self.percepts.iter().filter(|(agent, term)| {
            agent.is_none_or(|id| self.agents.contains(&id)) && !term.args().is_empty() && dice.chance(40)
        });
        frame.percepts.extend(objects.map(|(agent, term)| Percept { agent: *agent, term: term.clone(), holds: false }));
        let failing = self.running.extract_if(.., |_, running| running.cancelled || dice.chance(50));
        frame.reports.extend(failing.map(|(id, _)| (id, Report::Failed(term("mishap")))));
        let delay = self.dice.pick(&[0, 3_000, 40_000, 900_000]);
        self.step(frame, delay);
    }

    /// Lets twice this time pass in which the body does as it is told. Gives those who did nothing in its second half.
    pub fn idlers(&mut self, time: u64) -> Vec<String> {
        let (middle, mut idle) = (self.time + time, self.agents.clone());
        while self.time < middle + time {
            let mut frame = BodyFrame::default();
            self.end_actions(&mut frame, true);
            self.step(frame, 2_500);
            idle.retain(|agent| self.time < middle || self.running.values().all(|running| running.agent != *agent));
        }
        idle.iter().map(|agent| self.world.name_of(*agent).unwrap().to_owned()).collect()
    }

    /// Forgets its actions, turns its clock back, and says all that holds, with the two agents' ids swapped.
    pub fn resync(&mut self) {
        self.note_names();
        let swap = |id: u64| if let [a, b] = self.agents[..] { a + b - id } else { id };
        let lives = |id: &u64| self.agents.contains(id);
        let percepts = self.percepts.iter().filter(|(agent, _)| agent.as_ref().is_none_or(lives));
        let goals = self.given.iter().filter(|(id, (agent, _))| self.goals.contains(id) && lives(agent));
        let frame = BodyFrame {
            spawns: self
                .agents
                .iter()
                .map(|id| Spawn { id: swap(*id), name: self.names[id].clone(), ..spawn(0) })
                .collect(),
            percepts: percepts
                .map(|(agent, term)| Percept { agent: agent.map(swap), term: term.clone(), holds: true })
                .collect(),
            goals: goals.map(|(_, (agent, goal))| (swap(*agent), goal.clone())).collect(),
            ..BodyFrame::default()
        };
        self.stopped.extend(std::mem::take(&mut self.running).into_keys());
        self.percepts.clear();
        let earliest = if std::mem::take(&mut self.is_late) { self.time } else { 0 };
        self.time = self.dice.pick(&[earliest, self.time, self.time + 5000]);
        self.step(frame, 0);
        self.stopped.clear();
    }

    /// The first frame of a resumed game that has spawned nobody.
    pub fn leave_all_dormant(&mut self) {
        self.note_names();
        self.stopped = std::mem::take(&mut self.running).into_keys().collect();
        self.step(BodyFrame::default(), 0);
        self.is_late = true;
    }

    fn note_names(&mut self) {
        self.names.extend(self.agents.iter().filter_map(|id| Some((*id, self.world.name_of(*id)?.to_owned()))));
    }

    fn replace_agent(&mut self, frame: &mut BodyFrame) {
        if self.agents.len() == self.crowd {
            let gone = self.agents.remove(0);
            frame.despawns.push(gone);
            // A report may cross the despawn too.
            for (id, _) in self.running.extract_if(.., |_, running| running.agent == gone) {
                frame.reports.extend(self.dice.chance(50).then_some((id, Report::Cancelled)));
                self.orphans += 1;
            }
        }
        self.last_agent += 1;
        self.agents.push(self.last_agent);
        frame.spawns.push(spawn(self.last_agent));
    }

    fn end_actions(&mut self, frame: &mut BodyFrame, obedient: bool) {
        let dice = &mut self.dice;
        self.running.retain(|id, Running { agent, action, cancelled }| {
            let report = match (*cancelled, spec(action).0, if obedient { 0 } else { dice.below(20) }) {
                (true, _, 0..10) => Report::Cancelled,
                (true, _, 10..14) | (false, ActionKind::Fixed, 0..4) | (false, ActionKind::Atomic, 0..17) => {
                    Report::Succeeded
                }
                (_, _, 19) if *cancelled || dice.chance(30) => Report::Failed(term("blocked")),
                _ => return true,
            };
            self.crossings += usize::from(*cancelled && report != Report::Cancelled);
            for (name, fact, holds) in [
                ("pick_up", "carrying", true),
                ("put_down", "carrying", false),
                ("wield", "in_hand", true),
                ("stow", "in_hand", false),
            ] {
                if action.is(name, 1) && report == Report::Succeeded {
                    frame.percepts.push(Percept {
                        agent: Some(*agent),
                        term: Term::structure(fact, action.args().to_vec()),
                        holds,
                    });
                }
            }
            frame.reports.push((*id, report));
            false
        });
    }

    /// Frames in which the body does as it is told, until the minds have nothing left to do. Says whether that came.
    pub fn calm_down(&mut self, drop_everything: bool) -> bool {
        for round in 0..3000 {
            let mut frame = BodyFrame::default();
            frame.events.extend((drop_everything && round % 20 == 0).then(|| (None, term("stop"))));
            self.end_actions(&mut frame, true);
            let delay = if frame.reports.is_empty() || round % 5 == 0 { 20_000 } else { 100 };
            self.step(frame, delay);
            if self.running.is_empty()
                && self.world.agents().all(|agent| agent.stacks.len() == 0 && agent.actions().is_empty())
            {
                return true;
            }
        }
        false
    }

    /// Ends the run. Every goal has had its one outcome, and the world keeps nothing.
    pub fn close(&mut self) {
        let despawns = std::mem::take(&mut self.agents);
        self.step(BodyFrame { despawns, ..BodyFrame::default() }, 100);
        self.step(BodyFrame::default(), 60_000);
        assert_eq!(self.goals, BTreeSet::new(), "these goals have no outcome");
        assert_eq!(self.world.bookkeeping(), 0);
    }

    fn step(&mut self, mut frame: BodyFrame, delay: u64) {
        self.time += delay;
        self.follow_guesses(&mut frame);
        let still = frame.still;
        for Percept { agent, term, holds } in &frame.percepts {
            // A percept has no count, so whoever takes it back takes it from that agent.
            self.percepts.retain(|(whose, other)| other != term || whose != agent && (*holds || agent.is_some()));
            self.percepts.extend(holds.then(|| (*agent, term.clone())));
        }
        for (agent, change) in &frame.goals {
            if let GoalChange::Add { id, .. } = change {
                self.given.insert(*id, (*agent, change.clone()));
            }
        }
        let MindFrame { commands, outcomes, problems, trace, guesses, parked, .. } =
            self.world.step(BodyFrame { tick: self.time, time: self.time, ..frame });
        self.log.extend(trace.iter().map(|entry| {
            let values: Vec<&str> = entry.fields.iter().map(|(_, value)| value.as_str()).collect();
            format!("{} {} {} {}", entry.tick, entry.agent, entry.kind, values.join(" "))
        }));
        for (agent, command) in commands {
            self.commands.push(format!("{} agent{agent} {command:?}", self.time));
            self.log.extend(self.commands.last().cloned());
            self.obey(agent, command);
        }
        self.controls.hear(guesses, parked, self.time);
        for outcome in outcomes {
            assert!(self.goals.remove(&outcome.id), "goal {} has a second outcome", outcome.id);
        }
        for problem in problems {
            assert_eq!(problem.kind, ProblemKind::Fault, "{}", problem.message);
            assert!(!problem.message.contains("ahead of time"), "{}\n{}", problem.message, self.stacks());
        }
        let is_behind = |agent: &mut crate::agent::Agent| agent.more.as_ref().is_some_and(|more| more.behind.is_some());
        let is_hurried = self.world.settings().limits != Default::default();
        assert!(
            is_hurried || still || !self.world.is_busy() || self.world.agents().any(is_behind),
            "a mind goes round without end at {}\n{}",
            self.time,
            self.stacks()
        );
        self.trace.extend(trace);
    }

    fn obey(&mut self, agent: u64, command: Command) {
        match command {
            Command::Start(id, action) => {
                assert!(self.given_ids.insert(id) || self.stopped.remove(&id), "the id {id} is used again");
                assert!(!self.controls.possessed.contains(&agent), "{action} starts in a cutscene");
                for other in self.running.values().filter(|other| other.agent == agent && !other.cancelled) {
                    let shared = spec(&action).1.iter().any(|channel| spec(&other.action).1.contains(channel));
                    assert!(!shared, "{action} starts on a channel of {}", other.action);
                }
                self.running.insert(id, Running { agent, action, cancelled: false });
            }
            Command::Cancel(id) => {
                let running =
                    self.running.get_mut(&id).unwrap_or_else(|| panic!("action {id} is cancelled after its end"));
                assert!(!std::mem::replace(&mut running.cancelled, true), "action {id} is cancelled twice");
            }
            Command::Flush => panic!("the core cancels each action by its id"),
        }
    }

    pub fn has_logged_lately(&self) -> bool {
        self.trace.last().is_some_and(|entry| entry.tick + 200_000 > self.time)
    }

    pub fn is_acting(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn stacks(&self) -> String {
        let stacks: String = self.agents.iter().map(|agent| self.world.stacks(*agent)).collect();
        let log: Vec<&str> = self.log.iter().map(String::as_str).filter(|line| !line.contains("+stop")).collect();
        format!("{stacks}after\n{}", log[log.len().saturating_sub(30)..].join("\n"))
    }
}
