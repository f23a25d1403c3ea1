//! Agents come and go.

use mind_lang::Term;
use mind_lang::ir::{Key, Name, Op, Trigger, nearest};
use rand_pcg::Pcg32;
use rustc_hash::FxHashSet;
use triomphe::Arc;

use super::input::check_literal;
use super::resync::dormant;
use super::{Seat, World, budget, guesses, output};
use crate::agent::{Agent, Mind};
use crate::behaviors::objects::recall;
use crate::behaviors::phases;
use crate::beliefs::{Belief, PERCEPT, SELF};

use crate::emotions::{Feeling, changes, personalise};
use crate::fault::Fallible;
use crate::frame::{ActionId, AgentId, BodyFrame, Manifest, ProblemKind, Spawn, TraceEntry};
use crate::intentions::{Origin, Outcome, believe, events, fading, mail, plans};

/// For this long, and for this many, the name of an agent that has left is not taken for one outside the world.
const DEPARTURE_TIME: u64 = 60_000;
const MAX_DEPARTED: usize = 16_384;

/// What a world's manifests may weigh, once frames add to them.
const MANIFEST_BYTES: usize = 4 << 20;

/// Kinds are compared in pairs, so each weighs enough to keep them few.
fn manifest_bytes(manifest: &Manifest) -> usize {
    let actions = manifest.actions.iter().flat_map(|action| action.channels.iter().chain([&action.name]));
    let names = actions.chain(manifest.percepts.iter().map(|(name, _)| name));
    names.map(|name| 32 + name.len()).sum::<usize>().max(4096) + manifest.kind.len()
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a String> + Clone) -> String {
    let hint = match nearest(name, known.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("there are: {}", known.map(String::as_str).collect::<Vec<_>>().join(", ")),
    };
    format!("there is no kind of {what} `{name}`; {hint}")
}

impl World {
    #[cold]
    pub(super) fn take_bodies(&mut self, frame: &mut BodyFrame) {
        let mut bytes: usize = self.shared.bodies.iter().map(|body| manifest_bytes(&body.manifest)).sum();
        for manifest in frame.bodies.drain(..) {
            let more = bytes + manifest_bytes(&manifest);
            let added = if self.shared.bodies.iter().any(|body| body.manifest == manifest) {
                Ok(())
            } else if more > MANIFEST_BYTES {
                Err(format!("a kind of body would pass the limit of {MANIFEST_BYTES} bytes for a world's manifests"))
            } else {
                self.add_body(manifest).map(|()| bytes = more)
            };
            self.accepts(None, added);
        }
    }

    pub(super) fn spawn(&mut self, spawn: &Spawn) {
        self.try_spawn(spawn, None).unwrap_or_else(|why| self.refuse(spawn, &why));
    }

    pub(super) fn refuse(&mut self, spawn: &Spawn, why: &str) {
        self.problem(ProblemKind::SpawnRefused, Some(spawn.id), format!("`{}` was not spawned: {why}", spawn.name));
    }

    pub(super) fn try_spawn(&mut self, spawn: &Spawn, program: Option<u32>) -> Result<(), String> {
        let agent = self.make_agent(spawn, program)?;
        let place = self.admit(agent);
        self.with(place, |mind| come_to_life(mind, spawn));
        self.show_world(place);
        Ok(())
    }

    /// Has an agent perceive what every agent does.
    pub(super) fn show_world(&mut self, place: u32) {
        if self.percepts.is_empty() {
            return;
        }
        let mut percepts: Vec<(u64, Term)> =
            self.percepts.iter().map(|(percept, when)| (*when, percept.clone())).collect();
        percepts.sort_unstable_by_key(|(when, _)| *when);
        self.with(place, |mind| {
            percepts.iter().for_each(|(_, percept)| believe::perceive(mind, percept, true, &PERCEPT))
        });
    }

    /// Gives an agent its place. It thinks in this frame.
    pub(super) fn admit(&mut self, mut agent: Agent) -> u32 {
        dormant::forget_dormant(self, &agent.name);
        self.shared.ledger.enter(&mut agent.usage);
        let place = self.free.pop().unwrap_or_else(|| {
            self.places.push(None);
            self.places.len() as u32 - 1
        });
        self.company.attend_to_all_of(&agent, self.shared.program(agent.program).has_joints, false);
        self.spawned += 1;
        self.ids.insert(agent.id, place);
        self.shared.names.insert(agent.name.clone(), place);
        self.places[place as usize] =
            Some(Arc::new(Seat { agent, age: self.spawned, awake: true, alarm: None, forecast: None }));
        self.awake.push((self.spawned, place));
        self.watch_if_due(place);
        place
    }

    /// `program` is given for an agent whose file is not one of the world's kinds of mind.
    fn make_agent(&mut self, spawn: &Spawn, program: Option<u32>) -> Result<Agent, String> {
        let (name, body) = self.check_newcomer(spawn)?;
        spawn.beliefs.iter().try_for_each(|belief| check_literal("a belief", belief, !self.shared.is_closed))?;
        spawn.goals.iter().try_for_each(|goal| check_literal("a goal", goal, false))?;
        let program = program.map_or_else(|| self.mind_named(&spawn.mind), Ok)?;
        let personality: Box<[_]> = spawn.personality.iter().map(|(key, value)| (Name::new(key), *value)).collect();
        let feelings = self.fit(program, body, &personality)?;
        let (shared, loaded) = (&self.shared, &self.shared.programs[program as usize]);
        let seed = Key::of_text(&spawn.name).mix(shared.settings.seed);
        let (random, beliefs) = (Pcg32::new(seed.0, seed.mix(1).0), loaded.beliefs.clone());
        let mut agent = Agent { id: spawn.id, name, program, body, random, beliefs, personality, ..Agent::default() };
        if let Some(level) = self.verbosity.get(&spawn.id) {
            agent.more().store.get_or_insert_default().set_verbosity(*level);
        }
        if !feelings.is_empty() {
            agent.feelings_mut().all = feelings;
        }
        Ok(agent)
    }

    /// Its name and its body, if it may come.
    pub(super) fn check_newcomer(&self, spawn: &Spawn) -> Result<(Name, Option<u32>), String> {
        let (shared, name) = (&self.shared, Name::new(&spawn.name));
        if spawn.name.is_empty() || shared.names.contains_key(&name) {
            return Err("an agent needs a name that no living agent has".to_owned());
        }
        if self.ids.contains_key(&spawn.id) {
            return Err(format!("the agent id {} is in use", spawn.id));
        }
        budget::check_room_for(self, &name)?;
        let kinds = shared.bodies.iter().map(|body| &body.manifest.kind);
        match kinds.clone().position(|kind| *kind == spawn.body) {
            None if !spawn.body.is_empty() => Err(unknown("body", &spawn.body, kinds)),
            body => Ok((name, body.map(|body| body as u32))),
        }
    }

    pub(super) fn mind_named(&self, mind: &str) -> Result<u32, String> {
        self.minds.get(mind).copied().ok_or_else(|| unknown("mind", mind, self.minds.keys()))
    }

    /// The emotions that an agent begins with, if a program fits its body and personality.
    pub(super) fn fit(
        &mut self,
        program: u32,
        body: Option<u32>,
        personality: &[(Name, f64)],
    ) -> Result<Vec<Feeling>, String> {
        let loaded = &self.shared.programs[program as usize];
        let code = &loaded.program.code;
        if let Some(body) = body {
            let fit = self.fits.entry((program, body)).or_insert_with(|| {
                let errors = self.shared.bodies[body as usize].check(&loaded.program);
                let errors: Vec<String> = errors.iter().map(|error| error.render(&code.sources)).collect();
                if errors.is_empty() {
                    Ok(())
                } else {
                    Err(format!("its mind does not fit its body\n{}", errors.join("\n\n")))
                }
            });
            fit.clone()?;
        }
        let mut feelings: Vec<Feeling> =
            code.emotions.iter().map(|emotion| Feeling::new(emotion, self.shared.now)).collect();
        personalise(&mut feelings, &code.emotions, personality)?;
        Ok(feelings)
    }

    /// The answer may have begun with words for these agents, whom the body has no more: after a load, or from the time
    /// between the frames.
    pub(super) fn take_despawns(&mut self, gone: &[AgentId]) {
        if !(self.frame.commands.is_empty() && self.frame.emotions.is_empty() && self.frame.queries.is_empty()) {
            let gone: FxHashSet<_> = gone.iter().collect();
            self.frame.commands.retain(|(agent, _)| !gone.contains(agent));
            self.frame.emotions.retain(|change| !gone.contains(&change.agent));
            self.frame.queries.retain(|query| !gone.contains(&query.agent));
        }
        gone.iter().for_each(|id| self.despawn(*id));
    }

    /// Frees an agent, and runs none of its blocks.
    pub(super) fn despawn(&mut self, id: AgentId) {
        if let Some(place) = self.place_of(id, "a despawn") {
            self.remove(place, close_up);
        }
    }

    /// Takes an agent out of the world, after it has taken its leave.
    pub(super) fn remove(&mut self, place: u32, take_leave: fn(&mut Mind)) -> Option<Agent> {
        self.set_alarm(place, None);
        guesses::remove(self, place);
        let mut agent = self.places[place as usize].take().map(Arc::unwrap_or_clone)?.agent;
        let under_way: Vec<ActionId> = agent.actions().iter().filter(|it| it.is_under_way()).map(|it| it.id).collect();
        Mind::with(&mut agent, &self.shared, &mut self.workspace, take_leave);
        self.shared.ledger.leave(&agent.usage);
        self.company.attend_to_all_of(&agent, self.shared.program(agent.program).has_joints, true);
        for effect in std::mem::take(&mut self.workspace.out.effects) {
            output::carry_out(self, place, agent.id, &agent.name, effect);
        }
        under_way.into_iter().for_each(|action| self.orphan(action));
        self.queries.retain(|_, (asker, ..)| *asker != agent.id);
        self.ids.remove(&agent.id);
        self.shared.names.remove(&agent.name);
        self.workspace.observer.forget(&agent.name);
        self.note_departure(&agent.name);
        self.errands.forget(agent.id);
        self.free.push(place);
        Some(agent)
    }

    pub(super) fn note_departure(&mut self, name: &Name) {
        self.mail.extend(self.shared.directory.forget(name));
        let is_old = |(time, _): &mut (u64, Name)| self.shared.now.saturating_sub(*time) >= DEPARTURE_TIME;
        while self.departed.pop_front_if(is_old).is_some() {}
        self.departed.drain(..self.departed.len().saturating_sub(MAX_DEPARTED - 1));
        self.departed.push_back((self.shared.now, name.clone()));
    }

    pub(super) fn has_just_left(&self, name: &Name) -> bool {
        let mut recent =
            self.departed.iter().rev().take_while(|(time, _)| self.shared.now.saturating_sub(*time) < DEPARTURE_TIME);
        recent.any(|(_, own)| own == name)
    }

    /// Expects, for a while, a report on an action whose agent is gone.
    pub(super) fn orphan(&mut self, action: ActionId) {
        self.actions.insert(action, None);
        self.orphans.push_back((self.shared.now.saturating_add(self.shared.settings.limits.cancel_time), action));
    }

    pub(super) fn trace_entry(&self, agent: &Name, kind: &str, fields: Vec<(&str, String)>) -> TraceEntry {
        let fields = fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        TraceEntry { tick: self.tick, agent: agent.as_str().to_owned(), kind: kind.to_owned(), fields }
    }
}

fn come_to_life(mind: &mut Mind, spawn: &Spawn) {
    let code = mind.code();
    let is_fact = |belief: &Term| belief.op() != Some(Op::Rule);
    let mut computed = Vec::new();
    if code.beliefs.iter().any(|(belief, _)| belief.shape().arithmetic) {
        // Each agent works these out for itself, as they may draw random numbers.
        mind.agent.beliefs = Default::default();
        computed = code.beliefs.iter().map(|(belief, span)| believe::evaluated(mind, belief, *span)).collect();
        for belief in computed.iter().map(|term| Belief::new(term, &SELF)) {
            belief.head().key().map(|key| mind.agent.beliefs.add(key, belief, true, |_| ()));
        }
    }
    // What a Jason project gives an agent comes before what its program does. What a game gives comes after.
    let none = &Spawn::default();
    let (before, after) = if mind.shared.is_closed { (spawn, none) } else { (none, spawn) };
    if let Err(fault) = take_first_beliefs(mind, &before.beliefs) {
        mind.report(format!("its project's beliefs were not all added: {}", fault.message));
    }
    // As in Jason, initial beliefs raise their events last first, ahead of the initial goals.
    for (at, (belief, _)) in code.beliefs.iter().enumerate().rev().filter(|(_, (belief, _))| is_fact(belief)) {
        if let Some(key) = belief.key() {
            let belief = computed.get(at).unwrap_or(belief);
            if mind.loaded.recalls_objects {
                recall::remember(mind, key, &belief.annotated(Term::Nil), true);
            }
            if plans::has_plans(mind, Trigger::Added, key) {
                events::raise_or_report(mind, Trigger::Added, belief.standalone(), Origin::Nobody);
            }
        }
    }
    after.beliefs.iter().for_each(|belief| believe::perceive(mind, belief, true, &SELF));
    changes::cross_thresholds(mind);
    changes::choose_rates(mind);
    changes::show_all(mind);
    fading::follow_program(mind);
    if !spawn.goals.is_empty() {
        mind.agent
            .more()
            .first_goals
            .get_or_insert_default()
            .spawned_with
            .extend(spawn.goals.iter().filter_map(Term::key));
    }
    let goals: Vec<Term> = code.goals.iter().map(|(goal, span)| believe::evaluated(mind, goal, *span)).collect();
    for goal in before.goals.iter().chain(&goals).chain(&after.goals) {
        events::raise_or_report(mind, Trigger::Achieve, goal.standalone(), Origin::Nobody);
    }
}

/// They lie behind the program's beliefs, last first, and raise their events in written order.
fn take_first_beliefs(mind: &mut Mind, beliefs: &[Term]) -> Fallible {
    let mut added = Vec::new();
    for belief in beliefs.iter().rev() {
        let belief = believe::evaluate(mind, belief)?;
        added.extend(believe::add_belief(mind, &belief, &SELF, true)?);
    }
    added.into_iter().rev().try_for_each(|event| events::raise(mind, Trigger::Added, event, Origin::Nobody))
}

/// Closes phases in the trace, and tells whoever gave a goal.
pub(super) fn close_up(mind: &mut Mind) {
    phases::close_phases(mind);
    mail::bounce_mail(mind, false);
    events::drop_events(mind, |_, _| true);
    for id in mind.agent.stacks.ids() {
        let origin = std::mem::take(&mut mind.agent.stacks[id].intention.origin);
        events::tell_origin(mind, origin, &Outcome::Dropped, None);
    }
}
