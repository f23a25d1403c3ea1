//! [`World`], with conversions.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use body_client::{AgentId, Audience, Connection, Event, GoalId, Message, Outcome, Pace, RequestId};
use body_client::{Spawn, Term, World};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::events::{Told, pursued, told};
use crate::settings::{Body, Settings, manifest};
use crate::term::PyTerm;
use crate::values::{Literal, Reader};
use crate::{Error, Refused, failure};

/// A threshold's belief, whether that holds above it, its two levels, and whether it holds.
type Threshold = (String, bool, f64, f64, bool);

/// An agent, its body, the names of its senses, what each last gave, and their periods if any has one.
type Sensor<'py> = (u64, Bound<'py, PyAny>, Bound<'py, PyTuple>, Bound<'py, PyList>, Option<Vec<f64>>);

#[pyclass(frozen)]
pub struct Client {
    world: Mutex<World>,
    /// The next poll sends a frame, on which minds in the process think.
    is_sensing: AtomicBool,
    /// From the close until the goodbye.
    closed: Mutex<Option<Connection>>,
}

#[pyclass(frozen)]
pub struct Bell(body_client::Bell);

#[pymethods]
impl Bell {
    fn wait(&self, py: Python<'_>, seconds: f64) {
        py.detach(|| self.0.wait(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)));
    }
}

/// 0 is everybody.
fn audience(agent: u64) -> Audience {
    if agent == 0 { Audience::Everyone } else { AgentId(agent).into() }
}

fn gone() -> PyErr {
    Error::new_err("its agent is no longer in the world")
}

impl Client {
    fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn admit(&self, spawn: Spawn) -> PyResult<u64> {
        let name = spawn.name.clone();
        let agent = self.world().spawn(spawn);
        agent
            .map(|agent| agent.0)
            .ok_or_else(|| PyValueError::new_err(format!("there is already an agent named {name}")))
    }
}

#[pymethods]
impl Client {
    #[new]
    fn new(settings: Settings, bodies: Vec<Body>) -> PyResult<Client> {
        let world = World::new(settings.options()?, bodies.into_iter().map(manifest));
        let world = world.map_err(|error| PyValueError::new_err(error.to_string()))?;
        Ok(Client { world: world.into(), is_sensing: false.into(), closed: None.into() })
    }

    fn time(&self) -> f64 {
        self.world().time()
    }

    fn is_attached(&self) -> bool {
        self.world().is_attached()
    }

    fn bell(&self) -> Bell {
        Bell(self.world().bell())
    }

    fn check(&self) -> PyResult<()> {
        self.world().check().map_err(failure)
    }

    fn spawn(
        &self,
        name: &str,
        mind: &str,
        body: &str,
        personality: Vec<(String, f64)>,
        beliefs: &Bound<'_, PyAny>,
    ) -> PyResult<u64> {
        let mut spawn = Spawn::new(name, mind, body);
        (spawn.personality, spawn.beliefs) =
            (personality, Literal::facts(beliefs)?.iter().map(Literal::term).collect());
        self.admit(spawn)
    }

    fn despawn(&self, agent: u64) {
        self.world().despawn(AgentId(agent));
    }

    fn possess(&self, agent: u64) {
        self.world().possess(AgentId(agent));
    }

    fn release(&self, agent: u64) {
        self.world().release(AgentId(agent));
    }

    fn is_possessed(&self, agent: u64) -> bool {
        self.world().is_possessed(AgentId(agent))
    }

    fn park(&self, agent: u64) -> PyResult<u64> {
        Ok(self.world().park(AgentId(agent)).ok_or_else(gone)?.0)
    }

    fn unpark(&self, parked: &[u8], body: String) -> PyResult<(u64, String)> {
        let refusal = |error| Refused::new_err(("bad_save", format!("these bytes are no parked agent: {error}")));
        let mut spawn = Spawn::unpark(parked).map_err(refusal)?;
        spawn.body = body;
        let name = spawn.name.clone();
        Ok((self.admit(spawn)?, name))
    }

    fn ask(&self, agent: u64, condition: &str) -> PyResult<u64> {
        Ok(self.world().ask(AgentId(agent), condition).ok_or_else(gone)?.0)
    }

    fn abandon_question(&self, request: u64) {
        self.world().abandon_question(RequestId(request));
    }

    fn pursue<'py>(&self, py: Python<'py>, request: u64) -> PyResult<Told<'py>> {
        pursued(py, py.detach(|| self.world().pursue(RequestId(request))).map_err(failure)?)
    }

    fn take_trouble(&self) -> Option<String> {
        self.world().take_trouble()
    }

    fn forget(&self, name: &str) {
        self.world().forget(name);
    }

    fn forget_all(&self) {
        self.world().forget_all();
    }

    fn perceive(&self, agent: u64, percepts: &Bound<'_, PyAny>) -> PyResult<()> {
        let percepts = Literal::facts(percepts)?;
        self.world().perceive(audience(agent), "", &percepts);
        Ok(())
    }

    /// Calls the senses of each [`Sensor`] that are due.
    ///
    /// A body's senses count as one, so that a percept which passes from one to another does not flicker.
    fn sense(&self, sensors: &Bound<'_, PyList>) -> PyResult<()> {
        for sensor in sensors {
            let (agent, body, senses, last, periods): Sensor<'_> = sensor.extract()?;
            let (mut percepts, mut has_news) = (Vec::new(), false);
            for (place, sense) in senses.iter_borrowed().enumerate() {
                if self.world().name(AgentId(agent)).is_none() {
                    break;
                }
                let every = periods.as_ref().and_then(|periods| periods.get(place));
                let is_due = every.is_none_or(|every| self.world().is_due(AgentId(agent), *every));
                let mut sensed = if is_due {
                    body.call_method0(sense.cast::<PyString>()?)?
                } else {
                    sensors.py().None().into_bound(sensors.py())
                };
                has_news |= !sensed.is_none();
                if senses.len() > 1 {
                    if !sensed.is_none() {
                        let kept = Literal::facts(&sensed)?.into_iter().map(|fact| fact.into_object(sensors.py()));
                        last.set_item(place, kept.collect::<PyResult<Vec<_>>>()?)?;
                    }
                    sensed = last.get_item(place)?;
                }
                if !sensed.is_none() {
                    percepts.append(&mut Literal::facts(&sensed)?);
                }
            }
            if has_news {
                self.world().perceive(AgentId(agent), "", &percepts);
            }
        }
        Ok(())
    }

    fn event(&self, agent: u64, event: Bound<'_, PyAny>) -> PyResult<()> {
        let event = Literal::fact(event)?.term();
        self.world().event(audience(agent), event);
        Ok(())
    }

    fn send(&self, sender: String, receiver: String, performative: String, content: &Bound<'_, PyAny>) -> PyResult<()> {
        let content = Reader::default().whole(content)?;
        self.world().send(Message { sender, receiver, performative, content });
        Ok(())
    }

    fn add_goal<'py>(
        &self,
        agent: u64,
        goal: Bound<'py, PyAny>,
        priority: Option<i32>,
    ) -> PyResult<(u64, Bound<'py, PyTerm>)> {
        let (py, goal) = (goal.py(), Literal::of(goal)?);
        let id = self.world().add_goal(AgentId(agent), goal.term(), priority);
        Ok((id.ok_or_else(gone)?.0, goal.into_object(py)?))
    }

    fn goals(&self, agent: u64) -> PyResult<Vec<(u64, PyTerm)>> {
        let goals = self.world().goals(AgentId(agent));
        goals.iter().map(|(id, goal)| Ok((id.0, PyTerm::copy_of(goal, &[])?))).collect()
    }

    fn drop_goal(&self, goal: u64) {
        self.world().drop_goal(GoalId(goal));
    }

    fn drop_goals(&self, agent: u64, pattern: Bound<'_, PyAny>) -> PyResult<()> {
        let pattern = Literal::of(pattern)?.term();
        self.world().drop_goals_matching(AgentId(agent), pattern);
        Ok(())
    }

    fn prioritise(&self, goal: u64, priority: i32) {
        self.world().prioritise(GoalId(goal), priority);
    }

    fn actions(&self, agent: u64) -> PyResult<Vec<PyTerm>> {
        self.world().actions(AgentId(agent)).map(|action| PyTerm::copy_of(action, &[])).collect()
    }

    fn next_action(&self, agent: u64) -> PyResult<Option<PyTerm>> {
        self.world().next_action(AgentId(agent)).map(|action| PyTerm::copy_of(action, &[])).transpose()
    }

    fn emotions(&self, agent: u64) -> Vec<(String, f64, f64, Vec<Threshold>)> {
        let threshold = |it: &body_client::Threshold| (it.belief.clone(), it.above, it.level, it.until, it.holds);
        let world = self.world();
        let emotions = world.emotions(AgentId(agent));
        emotions
            .map(|(it, level)| {
                (it.name.clone(), level, it.rate_at_level(level), it.thresholds.iter().map(threshold).collect())
            })
            .collect()
    }

    fn phase(&self, agent: u64) -> Option<(String, String)> {
        self.world().phase(AgentId(agent)).map(|shown| (shown.behavior.clone(), shown.phase.clone()))
    }

    fn tick(&self, seconds: f64, is_lockstep: bool) -> bool {
        self.world().tick(seconds, if is_lockstep { Pace::Lockstep } else { Pace::RealTime })
    }

    fn save(&self) {
        self.world().save();
    }

    fn load(&self, save: &[u8]) {
        self.world().load(save);
    }

    fn abandon_load(&self) {
        self.world().abandon_load();
    }

    fn poll<'py>(&self, py: Python<'py>) -> PyResult<Told<'py>> {
        loop {
            let poll = || self.world().poll();
            let event = if self.is_sensing.load(Relaxed) { py.detach(poll) } else { poll() }.map_err(failure)?;
            self.is_sensing.store(matches!(event, Event::Sense { .. }), Relaxed);
            if let Some(told) = told(py, event)? {
                return Ok(told);
            }
        }
    }

    fn end(&self, agent: u64, id: u64, is_cancelled: bool) {
        self.world().report(AgentId(agent), id, if is_cancelled { Outcome::Cancelled } else { Outcome::Succeeded });
    }

    fn fail(&self, agent: u64, id: u64, reason: &Bound<'_, PyAny>) -> PyResult<()> {
        let reason = Some(Reader::default().whole(reason)?).filter(Term::is_ground);
        let reason = reason.ok_or_else(|| crate::TermError::new_err("it has a variable in it"))?;
        self.world().report(AgentId(agent), id, Outcome::Failed(reason));
        Ok(())
    }

    fn answer(&self, candidates: &Bound<'_, PyAny>) -> PyResult<()> {
        let candidates: Vec<Term> = Literal::facts(candidates)?.iter().map(Literal::term).collect();
        self.world().answer(&candidates);
        Ok(())
    }

    #[cfg(feature = "inspector")]
    fn open_inspector(&self, port: u16) -> PyResult<Option<String>> {
        Ok(self.world().with_minds(|minds| mind_server::open_inspector(minds, port)).transpose()?)
    }

    #[cfg(not(feature = "inspector"))]
    fn open_inspector(&self, _port: u16) -> PyResult<Option<String>> {
        Err(Error::new_err("this package was built without the inspector"))
    }

    fn close(&self) {
        if let Some(connection) = self.world().close() {
            *self.closed.lock().unwrap_or_else(PoisonError::into_inner) = Some(connection);
        }
    }

    /// Any thread may call it, after `close`.
    fn say_goodbye(&self, py: Python<'_>, seconds: u64) {
        let connection = self.closed.lock().unwrap_or_else(PoisonError::into_inner).take();
        py.detach(|| connection.map(|connection| connection.close_blocking(Duration::from_secs(seconds))));
    }
}
