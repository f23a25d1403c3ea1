//! Percepts and sense events. An agent that would make nothing of one is not woken for it.

use mind_lang::Term;
use mind_lang::ir::{Key, Trigger};
use smallvec::SmallVec;
use triomphe::Arc;

use super::input::check_literal;
use super::warm::TOGETHER;
use super::{Place, World};
use crate::bdi::Origin;
use crate::beliefs::{Belief, PERCEPT, Table, with_source};
use crate::cache::fetch;
use crate::frame::{AgentId, Percept};

/// Where the one agent is that a percept is for, and its predicate. `None` for any other percept.
type Target = Option<(u32, Key)>;

#[inline]
fn trigger(holds: bool) -> Trigger {
    if holds { Trigger::Added } else { Trigger::Removed }
}

impl World {
    pub(super) fn take_percepts(&mut self, percepts: &[Percept]) {
        if !self.is_large() {
            return percepts.iter().for_each(|percept| self.take_percept(percept, self.target(percept)));
        }
        let targets: Vec<Target> = percepts.iter().map(|percept| self.target(percept)).collect();
        let start = |batch: usize| percepts.len().min(batch * TOGETHER);
        // Each stage has a tight loop of its own, so that the processor looks for a batch's pages together.
        for front in 0..percepts.len().div_ceil(TOGETHER) + 2 {
            let behind = |stages: usize| front.checked_sub(stages).map_or(0..0, |at| start(at)..start(at + 1));
            self.each_target(&targets[behind(0)], |kept, _| kept.warm_senses());
            self.each_target(&targets[behind(1)], |kept, key| kept.agent.beliefs.warm(key));
            let (percepts, targets) = (&percepts[behind(2)], &targets[behind(2)]);
            self.warm_for_percepts(percepts, targets);
            percepts.iter().zip(targets).for_each(|(percept, target)| self.take_percept(percept, *target));
        }
    }

    #[inline(always)]
    fn each_target(&self, targets: &[Target], visit: impl Fn(&Place, Key)) {
        for &(place, key) in targets.iter().flatten() {
            self.kept(place).inspect(|kept| visit(kept, key));
        }
    }

    #[inline]
    fn warm_for_percepts(&self, percepts: &[Percept], targets: &[Target]) {
        let mut waking = SmallVec::<[u32; TOGETHER]>::new();
        for (percept, &(place, key)) in percepts.iter().zip(targets).filter_map(|(it, to)| Some((it, to.as_ref()?))) {
            let Some(kept) = self.kept(place) else { continue };
            if !percept.term.args().is_empty()
                && let Some(Table::Many(rows)) = kept.agent.beliefs.table(key)
            {
                fetch(&**rows);
            }
            let is_heeded = self.shared.program_of(&kept.agent).heeds(trigger(percept.holds), key);
            if !kept.awake && (is_heeded || kept.agent.interest.may_meet(key)) {
                waking.push(place);
            }
        }
        if !waking.is_empty() {
            self.warm_for_input(waking.into_iter());
        }
    }

    #[inline(always)]
    fn take_percept(&mut self, percept: &Percept, target: Target) {
        match target {
            Some((place, key)) => self.perceive(place, key, &percept.term, percept.holds),
            None => self.take_other_percept(percept),
        }
    }

    #[inline]
    fn kept(&self, place: u32) -> Option<&Place> {
        self.places[place as usize].as_deref()
    }

    #[inline(always)]
    fn target(&self, Percept { agent, term, .. }: &Percept) -> Target {
        let place = *self.ids.get(agent.as_ref()?)?;
        term.key().filter(|_| check_literal("", term, true).is_ok()).map(|key| (place, key))
    }

    /// One for everybody, or a bad one.
    #[inline(never)]
    fn take_other_percept(&mut self, &Percept { agent, ref term, holds }: &Percept) {
        let is_good = self.accepts(agent, check_literal("a percept", term, true));
        let Some(key) = term.key().filter(|_| is_good) else { return };
        if agent.is_none() && holds {
            self.last_percept += 1;
            self.percepts.entry(term.clone()).or_insert(self.last_percept);
        } else if agent.is_none() {
            self.percepts.remove(term);
        }
        self.audience(agent, "a percept").for_each(|place| self.perceive(place, key, term, holds));
    }

    /// Whether an agent sleeps, and nothing that it has or does is for this event.
    #[inline(always)]
    fn sleeps_through(&self, kept: &Place, trigger: Trigger, key: Key) -> bool {
        let agent = &kept.agent;
        (!kept.awake && agent.heeds_only_its_program)
            && !self.shared.program_of(agent).heeds(trigger, key)
            && !self.shared.may_be_emergency(key)
            && !self.scratch.observer.attends(&agent.name).0
    }

    #[inline(always)]
    fn perceive(&mut self, place: u32, key: Key, term: &Term, holds: bool) {
        if !self.perceive_asleep(place, key, term, holds) {
            self.perceive_awake(place, term, holds);
        }
    }

    #[inline(never)]
    fn perceive_awake(&mut self, place: u32, term: &Term, holds: bool) {
        self.with(place, |mind| mind.perceive(term, holds, &PERCEPT));
    }

    /// Changes a sleeping agent's belief without waking it, if nothing would come of that. Says whether it did.
    #[inline(always)]
    fn perceive_asleep(&mut self, place: u32, key: Key, term: &Term, holds: bool) -> bool {
        let trigger = trigger(holds);
        let is_unheeded = |kept: &Place| !kept.agent.interest.may_meet(key) && self.sleeps_through(kept, trigger, key);
        if !self.kept(place).is_some_and(is_unheeded) {
            return false;
        }
        let limits = &self.shared.settings.limits;
        let Some(Place { agent, .. }) = self.places[place as usize].as_mut().map(Arc::make_mut) else { return false };
        if !holds {
            agent.beliefs.withdraw(key, term, &PERCEPT);
            return true;
        }
        let belief = Belief::new(term, &PERCEPT);
        let fits = agent.beliefs.len() < limits.beliefs && agent.has_room_for(belief.weight(), limits);
        if fits {
            agent.beliefs.add(key, belief, false, |_| ());
        }
        fits
    }

    pub(super) fn take_sense_events(&mut self, events: &mut [(Option<AgentId>, Term)]) {
        for batch in events.chunks_mut(TOGETHER) {
            if self.is_large() {
                self.warm_for_input(batch.iter().filter_map(|(agent, _)| self.ids.get(&(*agent)?).copied()));
            }
            batch.iter_mut().for_each(|(agent, event)| self.take_sense_event(*agent, std::mem::take(event)));
        }
    }

    #[inline]
    fn take_sense_event(&mut self, agent: Option<AgentId>, mut event: Term) {
        let is_good = self.accepts(agent, check_literal("a sense event", &event, true));
        let Some(key) = event.key().filter(|_| is_good) else { return };
        let mut is_signed = false;
        for place in self.audience(agent, "a sense event") {
            if self.kept(place).is_none_or(|kept| self.sleeps_through(kept, Trigger::Added, key)) {
                continue;
            }
            match (std::mem::replace(&mut is_signed, true), event.annotations()) {
                (true, _) => {}
                (false, Term::Nil) => event.annotate(self.scratch.perceived.0.clone()),
                (false, _) => event = with_source(&event, &PERCEPT),
            }
            let event = if agent.is_some() { std::mem::take(&mut event) } else { event.clone() };
            self.with(place, |mind| {
                if mind.out.watched {
                    mind.note_sense_event(&event);
                }
                if mind.heeds(Trigger::Added, key) {
                    mind.raise_or_report(Trigger::Added, event, Origin::Nobody);
                }
            });
        }
    }
}
