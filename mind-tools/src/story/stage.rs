//! The body that a story plays: it confirms starts and cancels at once, and keeps what the minds said.

use std::collections::VecDeque;

use mind_core::{
    ActionId, AgentId, BodyFrame, Command, Ending, MindFrame, Percept, ProblemKind, Report, SenseQuery, Settings,
    Spawn, World,
};
use mind_lang::Term;

use super::parse::Story;
use crate::files;

const FRAME_TIME: u64 = 100;
/// A mind that is still thinking after this many whole budgets, or frames at one time, never settles.
const MOST_BUDGETS: usize = 200;
const MOST_FRAMES: usize = 100_000;
/// Likewise for frames within long queries. The longest that is allowed takes half as many.
const MOST_QUERYING: usize = 10_000;

/// What the story knows of one agent.
#[derive(Default)]
pub(super) struct Role {
    /// `start(A)` and `cancel(A)` that the story has not yet expected.
    pub commands: VecDeque<Term>,
    pub running: Vec<(ActionId, Term)>,
    /// `send(...)`, `outcome(...)` and `print(...)` that it has not yet expected.
    pub said: Vec<Term>,
    pub queries: Vec<SenseQuery>,
    pub parked: Option<Vec<u8>>,
    /// The ids of the story's goals that have had no outcome.
    pub open: Vec<u64>,
    /// What it alone perceives, also while it is parked.
    percepts: Vec<Term>,
    spawn: Spawn,
}

/// A warning or a fault.
pub(super) struct Warning {
    /// Whose it is, by place in the cast. One about nobody in the cast is everybody's.
    pub role: Option<usize>,
    pub time: u64,
    pub message: String,
}

pub(super) struct Stage {
    pub world: World,
    pub roles: Vec<Role>,
    pub names: Vec<String>,
    /// Each goal that the story gave, and to whom. Its id is its place here.
    pub goals: Vec<(AgentId, Term)>,
    /// Those that the story has not yet expected.
    pub warnings: Vec<Warning>,
    pub time: u64,
}

impl Stage {
    /// Spawns the cast, and lets it think.
    pub fn set(story: &Story) -> Result<Stage, String> {
        let mut world = World::new(Settings { seed: story.seed, ..Settings::default() });
        world.add_body(story.body.clone())?;
        for (at, agent) in story.cast.iter().enumerate() {
            if story.cast[..at].iter().all(|earlier| earlier.mind != agent.mind) {
                world.add_mind(
                    &agent.mind,
                    files::compile(agent.mind.as_ref()).map_err(|errors| errors.to_string())?.into(),
                );
            }
        }
        let (roles, names) = story
            .cast
            .iter()
            .map(|agent| (Role { spawn: agent.clone(), ..Role::default() }, agent.name.clone()))
            .unzip();
        let mut stage = Stage { world, roles, names, goals: Vec::new(), warnings: Vec::new(), time: 0 };
        stage
            .settle(BodyFrame { spawns: story.cast.clone(), ..BodyFrame::default() })
            .map_err(|why| format!("error: {why}"))?;
        Ok(stage)
    }

    /// Moves time on by one frame.
    pub fn frame(&mut self, mut frame: BodyFrame) -> Result<(), String> {
        self.time += FRAME_TIME;
        frame.percepts.retain(|Percept { agent, term, holds }| {
            let is_meant = |at: &usize| agent.map_or(!holds, |agent| agent == *at as u64 + 1);
            for at in (0..self.roles.len()).filter(is_meant) {
                self.roles[at].percepts.retain(|known| known != term);
                self.roles[at].percepts.extend(holds.then(|| term.clone()));
            }
            agent.is_none_or(|agent| self.roles[agent as usize - 1].parked.is_none())
        });
        self.settle(frame)
    }

    /// The frame that brings an agent back, with what it perceives now.
    pub fn unpark(&mut self, at: usize) -> Result<BodyFrame, String> {
        let role = &mut self.roles[at];
        let parked = role.parked.take().ok_or_else(|| format!("{} is not parked", self.names[at]))?;
        let percept = |term: &Term| Percept { agent: Some(role.spawn.id), term: term.clone(), holds: true };
        let percepts = role.percepts.iter().map(percept).collect();
        Ok(BodyFrame { spawns: vec![Spawn { parked, ..role.spawn.clone() }], percepts, ..BodyFrame::default() })
    }

    pub fn wait(&mut self, time: u64) -> Result<(), String> {
        (0..time.div_ceil(FRAME_TIME)).try_for_each(|_| self.frame(BodyFrame::default()))
    }

    fn settle(&mut self, mut frame: BodyFrame) -> Result<(), String> {
        let (mut budgets, mut querying) = (0, 0);
        for _ in 0..MOST_FRAMES {
            let answer = self.world.step(BodyFrame { tick: self.time / FRAME_TIME, time: self.time, ..frame });
            frame = BodyFrame { reports: self.hear(answer)?, ..BodyFrame::default() };
            match self.world.is_querying() {
                true => querying += 1,
                false => budgets += usize::from(self.world.is_busy()),
            }
            if frame.reports.is_empty() && !self.world.is_busy() && self.world.next_time() != Some(self.time) {
                return Ok(());
            }
            if budgets > MOST_BUDGETS || querying > MOST_QUERYING {
                break;
            }
        }
        Err("the mind never stops thinking: does a loop or a rule go round without an action or a wait?".to_owned())
    }

    fn role(&mut self, agent: AgentId) -> &mut Role {
        &mut self.roles[agent as usize - 1]
    }

    fn say(&mut self, name: &str, said: Term) {
        if let Some(at) = self.names.iter().position(|known| known == name) {
            self.roles[at].said.push(said);
        }
    }

    fn end_goal(&mut self, id: u64, ending: Term) {
        let (agent, goal) = self.goals[id as usize].clone();
        let role = self.role(agent);
        role.open.retain(|open| *open != id);
        role.said.push(Term::structure("outcome", [goal, ending]));
    }

    /// Takes in an answer, and gives the reports that confirm its commands.
    fn hear(&mut self, answer: MindFrame) -> Result<Vec<(ActionId, Report)>, String> {
        let mut reports = Vec::new();
        for (agent, command) in answer.commands {
            let role = self.role(agent);
            if let Command::Start(id, action) = command {
                role.commands.push_back(Term::structure("start", [action.clone()]));
                role.running.push((id, action));
                reports.push((id, Report::Started));
                continue;
            }
            for (id, action) in
                role.running.extract_if(.., |(id, _)| command == Command::Flush || command == Command::Cancel(*id))
            {
                role.commands.push_back(Term::structure("cancel", [action]));
                reports.push((id, Report::Cancelled));
            }
        }
        for query in answer.queries {
            self.role(query.agent).queries.push(query);
        }
        for outcome in answer.outcomes {
            let ending = match outcome.ending {
                Ending::Succeeded => Term::atom("success"),
                Ending::Failed(reason) => Term::structure("failure", [reason]),
                Ending::Dropped => Term::atom("dropped"),
            };
            self.end_goal(outcome.id, ending);
        }
        for (agent, mind) in answer.parked {
            self.role(agent).parked = Some(mind);
            for id in self.role(agent).open.clone() {
                self.end_goal(id, Term::atom("dropped"));
            }
        }
        for message in answer.messages {
            self.say(
                &message.from,
                Term::structure("send", [Term::atom(&message.to), Term::atom(&message.performative), message.content]),
            );
        }
        for (name, text) in answer.printed {
            self.say(&name, Term::structure("print", [Term::string(&text)]));
        }
        for problem in answer.problems {
            if problem.kind != ProblemKind::Fault {
                return Err(problem.message);
            }
            let role = problem.agent.map(|id| id as usize - 1).filter(|at| *at < self.names.len());
            self.warnings.push(Warning { role, time: self.time, message: problem.message });
        }
        Ok(reports)
    }
}
