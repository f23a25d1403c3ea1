//! The characters of a world: who comes, who goes, and what their bodies sense.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use body_client::{AgentId, Spawn, Term};
use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::body::{self, Kind, SENSE_EVERY};
use crate::controls::Parking;
use crate::mind::Mind;
use crate::stage::Stage;
use crate::term::MindTerm;
use crate::values::reported;

#[derive(Default)]
pub struct Cast {
    actors: BTreeMap<AgentId, Rc<Actor>>,
    /// Minds that have entered or left the tree since the last tick, each with its agent if it had one.
    moved: Vec<(InstanceId, Option<AgentId>)>,
    kinds: FxHashMap<Vec<InstanceId>, Rc<Kind>>,
    /// By script.
    is_part: FxHashMap<InstanceId, bool>,
}

pub struct Actor {
    pub agent: AgentId,
    pub mind: Gd<Mind>,
    pub kind: Rc<Kind>,
    /// The node of each of its kind's scripts.
    parts: Vec<Gd<Node>>,
    is_active: Rc<Cell<bool>>,
}

impl Actor {
    pub fn part(&self, part: usize) -> Option<Gd<Node>> {
        self.parts[part].is_instance_valid().then(|| self.parts[part].clone())
    }

    /// Whether its code may run: it is in the tree, and not paused there.
    pub fn is_active(&self) -> bool {
        self.is_active.get()
    }
}

impl Cast {
    pub fn actor(&self, agent: AgentId) -> Option<Rc<Actor>> {
        self.actors.get(&agent).cloned()
    }

    pub fn minds(&self) -> impl Iterator<Item = Gd<Mind>> {
        self.actors.values().filter(|actor| actor.mind.is_instance_valid()).map(|actor| actor.mind.clone())
    }

    pub fn note_move(&mut self, mind: InstanceId, agent: Option<AgentId>) {
        self.moved.push((mind, agent));
    }

    pub fn body_of(&mut self, character: &Gd<Node>) -> (Rc<Kind>, Vec<Gd<Node>>) {
        let mut parts: Vec<(Gd<Node>, Gd<Script>)> =
            Vec::from_iter(character.get_script().map(|own| (character.clone(), own)));
        for child in character.get_children().iter_shared() {
            let is_part = |script: &Gd<Script>| {
                *self.is_part.entry(script.instance_id()).or_insert_with(|| body::is_part(script))
            };
            parts.extend(child.get_script().filter(is_part).map(|script| (child, script)));
        }
        let (nodes, scripts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let key: Vec<InstanceId> = scripts.iter().map(Gd::instance_id).collect();
        if let Some(kind) = self.kinds.get(&key) {
            return (kind.clone(), nodes);
        }
        let file = scripts.first().map(|script| script.get_path().get_file().get_basename().to_string());
        let mut name = file.filter(|file| !file.is_empty()).unwrap_or_else(|| "character".into());
        if self.kinds.values().any(|kind| kind.name == name) {
            name = format!("{name} {}", self.kinds.len() + 1);
        }
        (self.kinds.entry(key).insert_entry(Kind::new(name, scripts).into()).get().clone(), nodes)
    }
}

impl Stage {
    /// Despawns the minds that have left the tree, and spawns those that have come.
    pub fn settle(&self) {
        let moved = std::mem::take(&mut self.cast.borrow_mut().moved);
        let here = |id| {
            let mind = Gd::<Mind>::try_from_instance_id(id).ok();
            mind.filter(|mind| {
                mind.is_inside_tree() && mind.bind().stage().is_some_and(|stage| std::ptr::eq(&*stage, self))
            })
        };
        for agent in moved.iter().filter_map(|(mind, agent)| agent.filter(|_| here(*mind).is_none())) {
            self.despawn(agent);
        }
        for (id, _) in moved {
            let Some(mind) = here(id) else { continue };
            if self.with(|_| ()).is_none() {
                self.cast.borrow_mut().note_move(id, None);
            } else if mind.bind().agent_in(self).is_none() {
                self.spawn(&mind);
            }
        }
    }

    pub fn spawn(&self, mind: &Gd<Mind>) -> Option<AgentId> {
        self.with(|_| ())?;
        let character = mind.get_parent()?;
        let parking = mind.bind().parking.replace(Parking::Parked);
        let mut spawn = match parking {
            Parking::Parked => return None,
            Parking::Returning(spawn) if !self.may_return(&spawn.name, mind) => return None,
            Parking::Returning(spawn) => {
                mind.bind().parking.take();
                self.names.borrow_mut().give(&character, &spawn.name);
                *spawn
            }
            Parking::Awake | Parking::Leaving(_) => {
                mind.bind().parking.take();
                self.first_spawn(mind, &character)?
            }
        };
        // One that is being freed still has the name.
        let namesake = self.ask(|world| world.find(&spawn.name))?.and_then(|agent| self.cast.borrow().actor(agent));
        if let Some(namesake) = namesake {
            if namesake.is_active()
                && namesake.mind.get_parent().as_ref() == Some(&character)
                && !namesake.mind.is_queued_for_deletion()
            {
                return reported(Err(format!("{} has a second Mind", character.get_path())));
            }
            self.despawn(namesake.agent);
        }
        let (kind, parts) = self.cast.borrow_mut().body_of(&character);
        spawn.body.clone_from(&kind.name);
        let agent = self.with(|world| {
            if Rc::strong_count(&kind) == 2 {
                world.add_body(kind.manifest.clone());
            }
            let agent = world.spawn(spawn)?;
            mind.bind().senses.borrow().iter().for_each(|(sense, percepts)| world.perceive(agent, sense, percepts));
            Some(agent)
        })??;
        let is_active = mind.bind().is_active.clone();
        self.cast.borrow_mut().actors.insert(agent, Actor { agent, mind: mind.clone(), kind, parts, is_active }.into());
        mind.bind().agent.set(Some(agent));
        Some(agent)
    }

    /// The agent that a Mind's properties describe, as yet with no body.
    fn first_spawn(&self, mind: &Gd<Mind>, character: &Gd<Node>) -> Option<Spawn> {
        let (wanted, program) = (mind.bind().agent_name.to_string(), mind.bind().mind.to_string());
        if program.is_empty() {
            return reported(Err(format!("{} has no `mind`: set it to the name of an .asl file", mind.get_path())));
        }
        let name = match wanted.as_str() {
            "" => self.names.borrow_mut().name_of(character),
            wanted => self.names.borrow_mut().register(character, wanted),
        };
        if !wanted.is_empty() && name != wanted {
            self.warn(&format!("another node has the name `{wanted}`, so {} is `{name}`", character.get_path()));
        }
        let mut spawn = Spawn::new(name, program.trim_end_matches(".asl"), "");
        mind.bind().describe(self, &mut spawn);
        Some(spawn)
    }

    pub fn despawn(&self, agent: AgentId) {
        if self.cast.borrow().actor(agent).is_none() {
            return;
        }
        let goals = self.with(|world| (world.goals(agent), world.despawn(agent)).0);
        self.actions.stop_all_of(agent);
        self.dismiss(agent).map(|mind| mind.bind().senses.take());
        goals.into_iter().flatten().for_each(|(id, _)| self.end_goal(id, body_client::Ending::Dropped));
    }

    /// Forgets an agent that has left the world. It gives the Mind that is now without one.
    pub fn dismiss(&self, agent: AgentId) -> Option<Gd<Mind>> {
        let actor = self.cast.borrow_mut().actors.remove(&agent)?;
        let is_its_own = actor.mind.is_instance_valid() && actor.mind.bind().agent_in(self) == Some(agent);
        is_its_own.then(|| actor.mind.clone()).inspect(|mind| mind.bind().agent.set(None))
    }

    /// Its mind starts afresh at the next tick.
    pub fn respawn(&self, mind: &Gd<Mind>) {
        let agent = mind.bind().agent.get();
        self.cast.borrow_mut().note_move(mind.instance_id(), None);
        agent.inspect(|agent| self.despawn(*agent));
    }

    /// After a load, a character that was named otherwise in the save takes that name, and so that mind.
    pub fn take_saved_names(&self) {
        self.with(|world| self.names.borrow_mut().load(std::mem::take(&mut world.notes)));
        let actors =
            Vec::from_iter(self.cast.borrow().actors.values().filter(|it| it.mind.is_instance_valid()).cloned());
        let mut possessed = Vec::new();
        for actor in actors {
            let name = actor.mind.get_parent().map(|character| self.names.borrow_mut().name_of(&character));
            if self.ask(|world| world.name(actor.agent) != name.as_deref()) == Some(true) {
                let is_possessed = self.ask(|world| world.is_possessed(actor.agent)) == Some(true);
                possessed.extend(is_possessed.then(|| actor.mind.clone()));
                self.respawn(&actor.mind);
            }
        }
        possessed.into_iter().filter(Gd::is_instance_valid).for_each(Mind::possess);
    }

    /// A sense that parks or asks does not make all sense again.
    pub fn sense(&self) {
        if self.is_sensing.replace(true) {
            return;
        }
        let (method, period) = (StringName::from("_sense"), StringName::from(SENSE_EVERY));
        let sensing =
            Vec::from_iter(self.cast.borrow().actors.values().filter(|it| !it.kind.senses.is_empty()).cloned());
        for actor in sensing {
            for (number, sense) in actor.kind.senses.iter().enumerate() {
                let Some(mut node) = actor.part(sense.part).filter(|_| actor.is_active()) else { continue };
                if sense.has_period && !self.is_due(actor.agent, &node, &node.get(&period)) {
                    continue;
                }
                let sensed = reported(node.try_call(&method, &[])).filter(|sensed| !sensed.is_nil());
                if let Some(percepts) = sensed.and_then(|sensed| self.facts(&sensed, &node)) {
                    // No sense that a script names is a control character.
                    let mut sense = [0; 4];
                    let sense = char::from(number as u8).encode_utf8(&mut sense);
                    self.with(|world| world.perceive(actor.agent, sense, &percepts));
                }
            }
        }
        self.is_sensing.set(false);
    }

    fn is_due(&self, agent: AgentId, node: &Gd<Node>, every: &Variant) -> bool {
        let seconds = every.try_to_relaxed::<f64>().ok().filter(|seconds| *seconds >= 0.0);
        let misfit = || format!("`{SENSE_EVERY}` of {} is {every}, which is no number of seconds", node.get_path());
        reported(seconds.ok_or_else(misfit))
            .is_none_or(|seconds| self.ask(|world| world.is_due(agent, seconds)) == Some(true))
    }

    pub fn answer(&self, agent: AgentId, pattern: Term) -> Option<()> {
        let actor = self.cast.borrow().actor(agent)?;
        let (part, method) = actor.kind.queries.get(pattern.name()?)?;
        let mut node = actor.part(*part)?;
        let found = reported(node.try_call(method, &[MindTerm::wrap(pattern).to_variant()]));
        let found =
            found.filter(|found| !found.is_nil()).and_then(|found| self.facts(&found, &node)).unwrap_or_default();
        self.with(|world| world.answer(&found))
    }
}
