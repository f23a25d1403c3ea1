//! The game's control over one mind: it takes the body for a while, parks the mind, or asks what it believes.

use std::rc::Rc;
use std::time::Instant;

use body_client::{AgentId, Pursuit, Reply, RequestId, Spawn, Term, World};
use godot::global::Error;
use godot::prelude::*;

use crate::events::{CALL_PATIENCE, PATIENCE};
use crate::mind::Mind;
use crate::names::is_doomed;
use crate::stage::Stage;
use crate::values;

/// Where a `Mind` is between a park and an unpark.
#[derive(Default)]
pub enum Parking {
    #[default]
    Awake,
    /// The minds have yet to answer, so a second park goes on with this request.
    Leaving(RequestId),
    Parked,
    /// Its next spawn is this one.
    Returning(Box<Spawn>),
}

impl Stage {
    pub fn possess(self: &Rc<Stage>, agent: AgentId) {
        self.take_body(agent, |world| world.possess(agent));
    }

    pub fn park(self: &Rc<Stage>, mind: &Gd<Mind>, agent: AgentId) -> Option<Vec<u8>> {
        let earlier = if let Parking::Leaving(request) = *mind.bind().parking.borrow() { Some(request) } else { None };
        let request = earlier.or_else(|| self.take_body(agent, |world| world.park(agent))?)?;
        set_parking(mind, Parking::Leaving(request));
        match self.see_through("park", request)? {
            Reply::Parked(parked) => {
                set_parking(mind, Parking::Parked);
                self.dismiss(agent);
                Some(parked)
            }
            refusal => {
                set_parking(mind, Parking::Awake);
                self.tell_refusal("park", refusal)
            }
        }
    }

    pub fn unpark(&self, parked: &[u8], mind: &Gd<Mind>) -> Error {
        let spawn = match Spawn::unpark(parked) {
            Ok(spawn) => spawn,
            Err(error) => {
                self.fail(&format!("unpark() cannot read the parked mind: {error}"));
                return Error::ERR_FILE_CORRUPT;
            }
        };
        let is_here = mind.is_inside_tree();
        if is_here && Mind::join(mind).is_none_or(|stage| !std::ptr::eq(&*stage, self)) {
            self.fail(&format!("unpark() was given {}, which belongs to another world", mind.get_path()));
            return Error::ERR_INVALID_PARAMETER;
        }
        if !self.may_return(&spawn.name, mind) {
            return Error::ERR_ALREADY_EXISTS;
        }
        // A character that has just entered the tree may have told its first mind what it perceives.
        let (stage, agent, senses) = (mind.bind().stage(), mind.bind().agent.get(), mind.bind().senses.take());
        mind.bind().parking.replace(Parking::Parked);
        stage.zip(agent).inspect(|(stage, agent)| stage.despawn(*agent));
        if mind.is_instance_valid() {
            mind.bind().senses.replace(senses);
            mind.bind().parking.replace(Parking::Returning(spawn.into()));
            mind.is_inside_tree().then(|| self.spawn(mind));
        }
        Error::OK
    }

    /// A parked mind keeps its name, so no other that stays may have it.
    pub fn may_return(&self, name: &str, mind: &Gd<Mind>) -> bool {
        let namesake = self.ask(|world| world.find(name)).flatten().and_then(|agent| self.cast.borrow().actor(agent));
        let other = namesake.map(|actor| actor.mind.clone()).filter(|other| other.is_instance_valid() && other != mind);
        let staying = other.filter(|other| other.is_inside_tree() && !is_doomed(&other.clone().upcast()));
        staying
            .inspect(|other| self.fail(&format!("`{name}` cannot be unparked: {} has that name", other.get_path())))
            .is_none()
    }

    pub fn solve(&self, agent: AgentId, condition: &str) -> Option<Array<VarDictionary>> {
        let request = self.with(|world| world.ask(agent, condition))??;
        let solution = |bindings: Vec<(String, Term)>| {
            let mut solution = VarDictionary::new();
            bindings.iter().for_each(|(name, value)| solution.set(name.as_str(), &values::plain(value)));
            solution
        };
        let reply = self.see_through("ask", request);
        self.with(|world| world.abandon_question(request));
        match reply? {
            Reply::Solutions(solutions) => Some(solutions.into_iter().map(solution).collect()),
            refusal => self.tell_refusal("ask", refusal),
        }
    }

    /// The client counts the agent's atomic actions as done, so none may be left undone.
    fn take_body<T>(self: &Rc<Stage>, agent: AgentId, take: impl FnOnce(&mut World) -> T) -> Option<T> {
        self.perform_put_off_of(agent);
        let taken = self.with(take);
        self.actions.stop_lasting_of(agent);
        taken
    }

    /// Waits for a reply, within a tick or between two. What else the minds say meanwhile waits for the next poll.
    fn see_through(&self, call: &str, request: RequestId) -> Option<Reply> {
        let is_hopeless = self.has_waited_in_vain.get() && self.ask(World::is_attached) == Some(false);
        let deadline = Instant::now() + if is_hopeless { PATIENCE[1] } else { CALL_PATIENCE };
        loop {
            match self.with(|world| world.pursue(request))?.map_err(|error| self.fail(&error.to_string())).ok()? {
                Pursuit::Done(reply) => {
                    self.has_waited_in_vain.set(false);
                    return Some(reply);
                }
                Pursuit::Sense => {
                    let was_busy = self.is_busy.replace(true);
                    self.sense();
                    self.is_busy.set(was_busy);
                }
                Pursuit::Waiting => {
                    let Some(left) = deadline.checked_duration_since(Instant::now()) else { break };
                    self.ask(World::bell)?.wait(left);
                }
            }
        }
        self.has_waited_in_vain.set(true);
        self.fail(&format!("{call}() has had no answer from the minds: call it again once they are back"));
        None
    }

    fn tell_refusal<T>(&self, call: &str, reply: Reply) -> Option<T> {
        if let Reply::Refused(cause) = reply {
            self.fail(&format!("{call}() has failed: {cause}"));
        }
        None
    }
}

/// A script may have freed it meanwhile.
fn set_parking(mind: &Gd<Mind>, parking: Parking) {
    if mind.is_instance_valid() {
        mind.bind().parking.replace(parking);
    }
}
