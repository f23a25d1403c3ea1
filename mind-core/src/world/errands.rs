//! Does between frames what agents ask of the world: creating and removing agents, loading files, and stopping.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Key, Later, Name, Trigger};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{World, budget};
use crate::agent::steps::society;
use crate::agent::{Mind, cutscene};
use crate::audit::HIGHEST_COUNT;
use crate::beliefs::SELF;
use crate::effect::{Errand, StackId};
use crate::fault::{Blame, Failure, Fallible};
use crate::frame::{AgentId, Spawn};
use crate::intentions::{Origin, believe, events, plans, unwind};
use crate::shared::{Loaded, PlanRef, Shared};

/// Files are never unloaded, so a loop that includes a file in ever new namespaces must end somewhere.
pub(super) const MAX_LOADED: usize = 2_000;
/// Agents that each create more would otherwise fill memory within a few frames.
const MAX_MADE: usize = 100_000;

type Reader = Arc<dyn Fn(&str) -> Result<Vec<u8>, String> + Send + Sync>;

/// What is skipped here follows from a snapshot's stable layer.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Errands {
    pub pending: Vec<(AgentId, StackId, u64, Errand)>,
    /// The living agents that agents made. Their ids count down from the highest, away from the game's.
    #[serde(skip)]
    pub made: BTreeSet<AgentId>,
    #[serde(skip)]
    pub made_so_far: u64,
    /// The last number that was put after a name which was taken.
    pub numbered: Option<(Name, u64)>,
    /// When agents that were killed with a delay go.
    pub deaths: BTreeSet<(u64, AgentId)>,
    /// A `.stopMAS` with this delay has yet to be announced.
    pub stopping: Option<u64>,
    pub exit_code: i32,
    /// Programs by path, namespace and the fingerprint of their text.
    #[serde(skip)]
    pub loaded: BTreeMap<(String, String, Key), u32>,
    #[serde(skip)]
    pub reader: Option<Reader>,
}

impl Errands {
    pub fn add(&mut self, agent: AgentId, stack: StackId, number: u64, errand: Errand) {
        self.pending.push((agent, stack, number, errand));
    }

    pub fn any_pending(&self) -> bool {
        !self.pending.is_empty() || self.stopping.is_some()
    }

    pub fn next_death(&self) -> Option<u64> {
        self.deaths.first().map(|(time, _)| *time)
    }

    pub fn made(&self, agent: AgentId) -> bool {
        self.made.contains(&agent)
    }

    /// Whether what came from a snapshot is safe to go on with.
    pub fn is_sound(&self) -> bool {
        self.numbered.as_ref().is_none_or(|(_, number)| *number < HIGHEST_COUNT)
    }

    pub fn forget(&mut self, agent: AgentId) {
        self.made.remove(&agent);
        self.numbered = None;
    }
}

impl World {
    /// Lets `.include` and `.create_agent` read files whose names are put together while running. Those that a program
    /// spells out were read when it was compiled. Runs repeat only while `read` gives the same.
    pub fn set_file_reader(&mut self, read: impl Fn(&str) -> Result<Vec<u8>, String> + Send + Sync + 'static) {
        self.errands.reader = Some(Arc::new(read));
    }

    /// Says that there is no game, so that a message to a name which no agent has fails its step, and a spawn's beliefs
    /// and goals are taken as Jason takes those of a project.
    #[doc(hidden)]
    pub fn close(&mut self) {
        self.shared.is_closed = true;
    }

    /// Gives an agent that is yet to be spawned the option `verbose` of a Jason project, which is as `.verbose`. At 0, what
    /// it prints also comes with no name, and with its own line ends. No snapshot holds that.
    #[doc(hidden)]
    pub fn set_verbosity(&mut self, agent: AgentId, level: f64) {
        self.verbosity.insert(agent, level);
    }

    /// The code that `.stopMAS` was given, or 0.
    pub fn exit_code(&self) -> i32 {
        self.errands.exit_code
    }

    pub(super) fn stop_after(&mut self, delay: u64, code: i32) {
        let time = self.shared.now.saturating_add(delay);
        if self.stop.is_none_or(|earlier| time < earlier) {
            self.errands.stopping = Some(delay).filter(|_| self.stop.is_none());
            (self.stop, self.errands.exit_code) = (Some(time), code);
        }
    }

    pub(super) fn run_errands(&mut self) {
        while let Some((_, agent)) = self.errands.deaths.first().copied().filter(|(time, _)| *time <= self.shared.now) {
            self.errands.deaths.pop_first();
            if self.ids.contains_key(&agent) {
                self.despawn(agent);
            }
        }
        if let Some(delay) = self.errands.stopping.take() {
            (0..self.places.len() as u32).for_each(|place| self.announce_end(place, delay));
        }
        if self.errands.pending.is_empty() {
            return;
        }
        for (agent, stack, number, errand) in std::mem::take(&mut self.errands.pending) {
            let Some(place) = self.ids.get(&agent).copied() else { continue };
            let result = self.run_errand(place, stack, errand);
            let result = result.map_err(|why| Failure::new(Blame::Mistake, "ia_failed", why));
            self.with(place, |mind| society::errand_done(mind, stack, number, result));
        }
    }

    fn run_errand(&mut self, place: u32, stack: StackId, errand: Errand) -> Result<Term, String> {
        let asker = self.places[place as usize].as_ref().map(|seat| seat.agent.name.clone()).ok_or("it is gone")?;
        match errand {
            Errand::Create(name, file) => return self.create(place, stack, &name, file),
            Errand::Clone(name) => self.clone_agent(place, stack, &name)?,
            Errand::Kill(name, delay) => self.kill(&name, delay)?,
            Errand::Include(file, namespace) => {
                let program = self.load_file(place, stack, &file, &namespace)?;
                self.with(place, |mind| include(mind, program)).transpose().map_err(|fault| fault.message)?;
                return Ok(Term::atom(&namespace));
            }
            Errand::Provide(service, provides) => {
                self.mail.extend(self.shared.directory.provide(&asker, &service, provides)?)
            }
            Errand::Subscribe(service) => self.mail.extend(self.shared.directory.subscribe(&asker, &service)?),
        }
        Ok(Term::Nil)
    }

    /// An id and a name that no living agent has.
    fn identity(&mut self, wanted: &Name) -> Result<(AgentId, Name), String> {
        let most = MAX_MADE.min(self.shared.settings.limits.agents);
        if self.errands.made.len() >= most || self.ids.len() >= self.shared.settings.limits.agents {
            return Err(format!("this passes the limit of {most} agents that other agents create"));
        }
        budget::check_room_for(self, &Name::default())?;
        let mut name = wanted.clone();
        let mut number =
            self.errands.numbered.take().filter(|(last, _)| last == wanted).map_or(0, |(_, number)| number);
        while self.shared.names.contains_key(&name) || self.dormant.contains_key(&name) {
            number += 1;
            name = Name::new(&format!("{}_{number}", wanted.as_str()));
        }
        self.errands.numbered = Some((wanted.clone(), number));
        loop {
            self.errands.made_so_far += 1;
            let id = u64::MAX - self.errands.made_so_far;
            if !self.ids.contains_key(&id) {
                self.errands.made.insert(id);
                return Ok((id, name));
            }
        }
    }

    fn create(&mut self, place: u32, stack: StackId, name: &Name, file: Option<String>) -> Result<Term, String> {
        let program = self.load_file(place, stack, file.as_deref().unwrap_or_default(), "default")?;
        let (id, name) = self.identity(name)?;
        let spawn = Spawn { id, name: name.as_str().to_owned(), ..Spawn::default() };
        self.try_spawn(&spawn, Some(program)).inspect_err(|_| self.errands.forget(id))?;
        Ok(Term::string(name.as_str()))
    }

    fn clone_agent(&mut self, place: u32, stack: StackId, name: &Name) -> Result<(), String> {
        let Some(mut copy) = self.places[place as usize].as_ref().map(|seat| seat.agent.clone()) else { return Ok(()) };
        (copy.id, copy.name) = self.identity(name)?;
        let seed = Key::of_text(copy.name.as_str()).mix(self.shared.settings.seed);
        copy.random = Pcg32::new(seed.0, seed.mix(1).0);
        copy.mail.clear();
        copy.signature = Term::Nil;
        // Whoever gave a goal hears of it from the original alone.
        copy.events.iter_mut().filter_map(|event| event.origin()).for_each(|origin| *origin = Origin::Nobody);
        copy.more.iter_mut().for_each(|more| more.askers = Default::default());
        copy.stacks.ids().into_iter().for_each(|id| copy.stacks[id].intention.origin = Origin::Nobody);
        let root = copy.stacks.get(stack).map(|stack| stack.root);
        let place = self.admit(copy);
        self.with(place, cutscene::release);
        self.with(place, |mind| root.into_iter().for_each(|root| unwind::drop_stack(mind, root)));
        Ok(())
    }

    fn kill(&mut self, name: &Name, delay: u64) -> Result<(), String> {
        let place = self.shared.names.get(name).copied();
        let found = place.and_then(|place| Some((place, self.places[place as usize].as_ref()?.agent.id)));
        let (place, id) = found.ok_or_else(|| format!("no agent has the name `{}`", name.as_str()))?;
        if !self.shared.bodies.is_empty() && !self.errands.made(id) {
            return Err(format!("the game spawned `{}`, so only the game can remove it", name.as_str()));
        }
        if delay == 0 {
            self.despawn(id);
        } else {
            self.announce_end(place, delay);
            self.errands.deaths.insert((self.shared.now.saturating_add(delay), id));
        }
        Ok(())
    }

    fn announce_end(&mut self, place: u32, delay: u64) {
        let event = Term::structure("jag_shutting_down", [Term::Number(delay as f64)]);
        self.with(place, |mind| events::raise_or_report(mind, Trigger::Added, event, Origin::Nobody));
    }

    /// The number of the program in the file that a stack's current step names. No name is an empty program.
    fn load_file(&mut self, place: u32, stack: StackId, written: &str, namespace: &str) -> Result<u32, String> {
        let (shared, errands) = (&self.shared, &mut self.errands);
        let agent = &self.places[place as usize].as_ref().ok_or("it is gone")?.agent;
        let frame = agent.stacks.get(stack).and_then(|stack| stack.frames.last());
        let (program, file) = match frame.map(|frame| (&frame.plan, frame.plan.open(shared).span.file)) {
            Some((PlanRef::Written(program, _), file)) => (*program, file),
            _ => (agent.program, 0),
        };
        let unread = || Err("its whole name must stand in the program as a string".to_owned());
        let read = |path: &str| errands.reader.as_ref().map_or_else(unread, |read| read(path));
        let later = Later { asker: &shared.programs[program as usize].program.code, file, written, read: &read };
        let found = match if written.is_empty() { Ok(Default::default()) } else { later.find() } {
            Ok(found) => found,
            Err(why) => return self.minds.get(written.trim_end_matches(".asl")).copied().ok_or(why),
        };
        let key = (found.0.clone(), namespace.to_owned(), Key::of_text(&found.1));
        if let Some(known) = errands.loaded.get(&key) {
            return Ok(*known);
        }
        if errands.loaded.len() >= MAX_LOADED {
            return Err(format!("this passes the limit of {MAX_LOADED} files loaded while running"));
        }
        let loaded = shared.compile_file(&later, found, namespace, shared.added.0 + 1)?;
        let number = self.shared.add_program(loaded);
        self.errands.loaded.insert(key, number);
        Ok(number)
    }
}

impl Shared {
    pub(super) fn internal_action_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.internal_actions.keys().map(Name::as_str).collect();
        names.sort_unstable();
        names
    }

    /// Compiles the path and text of a file that an agent asked for, as the program with this serial number.
    pub(super) fn compile_file(
        &self,
        later: &Later,
        file: (String, String),
        namespace: &str,
        serial: u32,
    ) -> Result<Loaded, String> {
        let own = Some(namespace.to_owned()).filter(|name| name != "default");
        let program = later.compile(file, own, serial - 1, &self.internal_action_names())?;
        Ok(Loaded { namespace: Some(namespace.to_owned()), ..Loaded::new("", Arc::new(program)) })
    }
}

/// Takes on another program's plans, beliefs and goals.
fn include(mind: &mut Mind, program: u32) -> Fallible {
    let code = &mind.shared.programs[program as usize].program.code;
    if let Some(emotion) = code.emotions.first() {
        let message = format!("the emotion `{}` cannot be added while running: use `{{ include }}`", emotion.name);
        return Err(Failure::new(Blame::Mistake, "ia_failed", message));
    }
    plans::adopt_all(mind, program, &SELF)?;
    for (belief, span) in code.beliefs.iter().rev() {
        let belief = believe::evaluated(mind, belief, *span);
        if let Some(event) = believe::add_belief(mind, &belief, &SELF, false)? {
            events::raise(mind, Trigger::Added, event, Origin::Nobody)?;
        }
    }
    code.goals.iter().try_for_each(|(goal, span)| {
        let goal = believe::evaluated(mind, goal, *span);
        events::raise(mind, Trigger::Achieve, goal.standalone(), Origin::Nobody)
    })
}
