//! The random body follows guesses, possesses agents, and parks them.

use std::collections::{BTreeMap, BTreeSet};

use mind_lang::Term;

use super::{Chaos, spec};
use crate::tests::spawn;
use crate::{ActionKind, BodyFrame, Command, Guess, Percept, Report, Spawn};

#[derive(Default)]
pub struct Controls {
    pub anticipates: bool,
    /// Each with when it was made.
    guesses: BTreeMap<u64, (Guess, u64)>,
    pub steps_taken: usize,
    pub steps_in_chains: usize,
    pub possessed: BTreeSet<u64>,
    pub parked: BTreeMap<u64, Vec<u8>>,
}

impl Controls {
    pub(super) fn hear(&mut self, guesses: Vec<Guess>, parked: Vec<(u64, Vec<u8>)>, time: u64) {
        self.guesses.extend(guesses.into_iter().map(|guess| (guess.agent, (guess, time))));
        self.parked.extend(parked);
    }
}

impl Chaos {
    pub(super) fn follow_guesses(&mut self, frame: &mut BodyFrame) {
        frame.anticipate = self.controls.anticipates;
        for (agent, (guess, made)) in std::mem::take(&mut self.controls.guesses) {
            let matters = |whose: Option<u64>, term: &Term| {
                let is_it = |(name, arity): &(String, usize)| term.is(name, *arity);
                whose.is_none_or(|it| it == agent) && guess.depends_on.as_ref().is_none_or(|all| all.iter().any(is_it))
            };
            let is_own = |id: &u64| self.commands.iter().any(|it| it.contains(&format!("agent{agent} Start({id},")));
            let ended = Vec::from_iter(frame.reports.iter().filter(|(id, _)| is_own(id)).cloned());
            if frame.percepts.iter().any(|it| matters(it.agent, &it.term))
                || frame.events.iter().any(|(whose, event)| matters(*whose, event))
                || frame.goals.iter().map(|it| &it.0).chain(&frame.despawns).chain(&frame.parks).any(|it| *it == agent)
                || frame.possessions.iter().any(|it| it.0 == agent)
                || self.time >= guess.until
            {
                continue;
            }
            if ended.is_empty() {
                self.controls.guesses.insert(agent, (guess, made));
            } else if made < self.time && guess.steps.first().is_some_and(|it| ended == [(it.after, Report::Succeeded)])
            {
                self.take(guess, frame);
            }
        }
    }

    fn take(&mut self, Guess { agent, steps, .. }: Guess, frame: &mut BodyFrame) {
        for (number, step) in steps.into_iter().enumerate() {
            if number > 0 {
                let link = &self.running[&step.after].action;
                assert_eq!(spec(link).0, ActionKind::Atomic);
                // The others change what it senses.
                if !link.is("say", 1) {
                    return;
                }
                self.running.remove(&step.after);
                frame.reports.push((step.after, Report::Succeeded));
                self.controls.steps_in_chains += 1;
            }
            frame.taken.push((agent, step.starts[0].0));
            self.controls.steps_taken += 1;
            for (id, action) in step.starts {
                self.commands.push(format!("{} agent{agent} {:?}", self.time, Command::Start(id, action.clone())));
                self.log.push(format!("{} (a guess)", self.commands.last().unwrap()));
                self.obey(agent, Command::Start(id, action));
            }
        }
    }

    /// Possesses, releases, parks or unparks somebody.
    pub fn meddle(&mut self) {
        let (agent, parked) = (self.agents.last().copied(), self.controls.parked.keys().next().copied());
        match (self.dice.below(4), agent, parked) {
            (0 | 1, Some(agent), _) => self.possess(agent, !self.controls.possessed.contains(&agent)),
            (_, _, Some(parked)) => self.unpark(parked),
            (2, Some(agent), None) => self.park(agent),
            _ => {}
        }
    }

    pub fn stop_meddling(&mut self) {
        Vec::from_iter(self.controls.parked.keys().copied()).into_iter().for_each(|agent| self.unpark(agent));
        let possessed = self.agents.iter().copied().filter(|agent| self.controls.possessed.contains(agent));
        Vec::from_iter(possessed).into_iter().for_each(|agent| self.possess(agent, false));
    }

    /// No cancel may wait for long.
    fn absence(&mut self) -> u64 {
        let longest = if self.running.values().any(|running| running.cancelled) { 100 } else { 70_000 };
        self.dice.pick(&[0, 100, 100, longest])
    }

    /// Half the time the body stops at once, and else it waits for the cancels.
    fn possess(&mut self, agent: u64, is_taken: bool) {
        let at_once = is_taken && self.dice.chance(50);
        let stopped = self.running.extract_if(.., |_, running| at_once && running.agent == agent);
        let reports = stopped.map(|(id, _)| (id, Report::Cancelled)).collect();
        _ = if is_taken { self.controls.possessed.insert(agent) } else { self.controls.possessed.remove(&agent) };
        self.log.push(format!("agent{agent} is possessed: {is_taken}"));
        let delay = if is_taken { 0 } else { self.absence() };
        self.step(BodyFrame { possessions: vec![(agent, is_taken)], reports, ..BodyFrame::default() }, delay);
        assert!(!is_taken || self.running.values().all(|running| running.agent != agent || running.cancelled));
    }

    fn park(&mut self, agent: u64) {
        self.agents.retain(|other| *other != agent);
        self.running.retain(|_, running| running.agent != agent);
        self.goals.retain(|id| self.given[id].0 != agent);
        self.log.push(format!("agent{agent} is parked"));
        self.controls.guesses.remove(&agent);
        self.step(BodyFrame { parks: vec![agent], still: true, ..BodyFrame::default() }, 0);
    }

    fn unpark(&mut self, agent: u64) {
        let parked = self.controls.parked.remove(&agent).unwrap();
        let own = self.percepts.iter().filter(|(whose, _)| *whose == Some(agent));
        let frame = BodyFrame {
            spawns: vec![Spawn { parked, ..spawn(agent) }],
            percepts: own.map(|(agent, term)| Percept { agent: *agent, term: term.clone(), holds: true }).collect(),
            possessions: self.controls.possessed.get(&agent).map(|agent| (*agent, true)).into_iter().collect(),
            ..BodyFrame::default()
        };
        self.agents.push(agent);
        self.log.push(format!("agent{agent} is unparked"));
        let delay = self.absence();
        self.step(frame, delay);
    }
}
