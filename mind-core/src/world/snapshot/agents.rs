//! Puts each agent of a snapshot together again: with its stacks if they can be used, or else from its outline.

use std::sync::Arc;

use mind_lang::Term;
use rustc_hash::FxHashMap;

use super::container::Kind;
use super::layers::{Memories, Outline};
use super::programs::{Found, Likeness};
use super::restart;
use crate::agent::{Agent, interest};
use crate::audit::{Audit, HIGHEST_COUNT, Sound, ensure};
use crate::behaviors::{audit_behaviors, cooldowns};
use crate::beliefs::{Belief, Beliefs, Table};
use crate::body::audit_actions;
use crate::frame::{Command, Ending, GoalOutcome, ProblemKind};
use crate::intentions::audit_stacks;
use crate::lookahead::{self, Ways};
use crate::patch::{Patches, Sequel, frames};
use crate::shared::{Added, GONE, PlanRef, Shared};
use crate::weight::out_of_memory;
use crate::world::resync::arrivals;
use crate::world::resync::dormant;
use crate::world::{Seat, World, company};

/// Compiling a part of a plan takes about as long as looking at this many.
const COMPILING: u64 = 64;

pub struct Reader {
    kind: Kind,
    /// Whether the exact layer could be read.
    has_stacks: bool,
    pub programs: Vec<Found>,
    pub patches: Patches,
    /// `None` for one without beliefs, which no agent may have.
    predicates: Vec<Option<Table>>,
    /// By the address of the term that each was compiled from, which is kept alive with it.
    compiled: FxHashMap<Option<usize>, (Term, Arc<Added>)>,
    pub audit: Audit,
}

fn predicate(beliefs: Vec<(Term, Term)>, audit: &mut Audit) -> Sound<Option<Table>> {
    let mut table: Option<Table> = None;
    for (clause, notes) in beliefs {
        let slots = clause.shape().size + notes.shape().size + 1024;
        [&clause, &notes].into_iter().try_for_each(|term| audit.within(term, slots as usize))?;
        let belief = Belief::from_parts(clause, notes);
        let key = belief.head().key();
        let first = table.iter().flat_map(Table::iter).next();
        ensure(key.is_some() && first.is_none_or(|first| first.head().key() == key), "a belief is none")?;
        match &mut table {
            Some(table) => table.insert(belief, true),
            None => table = Some(Table::One(belief)),
        }
    }
    Ok(table)
}

impl Reader {
    pub fn new(
        kind: Kind,
        has_stacks: bool,
        programs: Vec<Found>,
        patches: Patches,
        predicates: Vec<Vec<(Term, Term)>>,
        mut audit: Audit,
    ) -> Sound<Reader> {
        let predicates = predicates.into_iter().map(|beliefs| predicate(beliefs, &mut audit)).collect::<Sound<_>>()?;
        Ok(Reader { kind, has_stacks, programs, patches, predicates, compiled: FxHashMap::default(), audit })
    }

    /// Says whether all of them go on exactly.
    pub fn settle(mut self, world: &mut World, agents: Vec<Memories>, places: Vec<Option<Seat>>) -> Sound<bool> {
        world.places.resize(places.len(), None);
        let places = (0..).zip(places).filter_map(|(place, seat)| Some((place, seat?)));
        let (mut changed, mut sleepers, mut is_exact) = (Vec::new(), Vec::new(), true);
        for ((place, mut seat), memories) in places.zip(agents) {
            let (name, made, dormant) = (memories.name.clone(), memories.made, memories.dormant);
            let about = |why| format!("in the agent `{name}`, {why}");
            let outline = self.remember(&mut seat.agent, memories, &world.shared).map_err(about)?;
            if let Some(percepts) = arrivals::collected(&seat.agent) {
                self.audit.whole(percepts).map_err(about)?;
                let are_sound = percepts.iter().all(|percept| percept.is_literal() && percept.is_settled());
                ensure(are_sound, "a percept is none").map_err(about)?;
                world.arrivals.insert(place);
            }
            let program = &self.programs[seat.agent.program as usize];
            if program.likeness == Likeness::Missing {
                leave_out(world, place, &seat.agent, &program.name, dormant.is_none().then_some(&outline));
                is_exact = false;
                continue;
            }
            let sequel = match self.goes_on(&mut seat.agent, &world.shared) {
                // A checkpoint is the engine's own work, and its memories are worth more than a refusal.
                Err(_) if self.kind == Kind::Checkpoint => None,
                verdict => verdict.map_err(about)?,
            };
            if sequel.is_none() {
                restart::start_afresh(&mut seat.agent, &outline, &world.shared);
            }
            if sequel
                .as_ref()
                .is_none_or(|sequel| !sequel.is_empty() || self.is_edited(&seat.agent, &outline, &world.shared))
            {
                changed.push((place, outline, sequel));
            }
            interest::note_interest(&mut seat.agent);
            world.shared.ledger.enter(&mut seat.agent.usage);
            if let Some(actions) = dormant {
                sleepers.push((place, actions));
                world.places[place as usize] = Some(triomphe::Arc::new(seat));
            } else {
                world.errands.made.extend(made.then_some(seat.agent.id));
                take_seat(world, place, seat).map_err(about)?;
            }
        }
        is_exact &= changed.is_empty();
        world.queries.retain(|_, (agent, ..)| world.ids.contains_key(agent));
        changed.into_iter().try_for_each(|(place, outline, sequel)| self.take_up(world, place, outline, sequel))?;
        dormant::keep_dormant(world, sleepers)?;
        company::find_company(world, is_exact);
        Ok(is_exact)
    }

    /// Whether an edit changes an agent whose running plans are all the same.
    fn is_edited(&self, agent: &Agent, outline: &Outline, shared: &Shared) -> bool {
        let fades = !shared.program(agent.program).program.code.fading.is_empty();
        !self.programs[agent.program as usize].edit.is_empty()
            || self.has_other_emotions(agent)
            || self.patches.contains_key(&agent.program) && (fades || !outline.fading.is_empty())
            || outline.included.iter().any(|program| self.patches.contains_key(program))
    }

    pub fn has_other_emotions(&self, agent: &Agent) -> bool {
        self.patches.get(&agent.program).is_some_and(|patch| !patch.has_same_emotions)
    }

    /// Gives an agent what the exact layer leaves out.
    fn remember(&mut self, agent: &mut Agent, memories: Memories, shared: &Shared) -> Sound<Outline> {
        let Memories {
            id,
            name,
            made: _,
            dormant: _,
            program,
            body,
            personality,
            random,
            serial,
            beliefs,
            mail,
            objects,
            cooldowns,
            collections,
            outline,
        } = memories;
        let has_parts =
            (program as usize) < self.programs.len() && body.is_none_or(|body| (body as usize) < shared.bodies.len());
        ensure(has_parts && serial < HIGHEST_COUNT, "its mind or its body is missing")?;
        let predicates = beliefs.iter().map(|number| self.predicates.get(*number as usize)?.clone());
        let beliefs =
            predicates.collect::<Option<Vec<_>>>().and_then(Beliefs::from_tables).ok_or("beliefs are missing")?;
        if self.kind != Kind::Checkpoint && beliefs.len() > shared.settings.limits.beliefs {
            return Err(format!("this passes the limit of {} beliefs for one agent", shared.settings.limits.beliefs));
        }
        if self.kind != Kind::Checkpoint && beliefs.weight() / 2 > shared.settings.limits.memory {
            return Err(out_of_memory(shared.settings.limits.memory).message);
        }
        self.audit.spend(beliefs.len() as u64)?;
        self.audit.whole(mail.iter().map(|mail| &mail.content))?;
        self.audit.whole(outline.actions.iter().map(|(_, action, _)| action))?;
        *agent = Agent { id, name, program, body, personality, random, serial, beliefs, mail, ..std::mem::take(agent) };
        if let Some(objects) = objects {
            objects.audit(shared.now, &mut self.audit)?;
            agent.behaviors_mut().objects = Some(Box::new(objects));
        }
        if let Some(cooldowns) = cooldowns {
            cooldowns.audit(&mut self.audit)?;
            agent.behaviors_mut().cooldowns = Some(Box::new(cooldowns));
        }
        if let Some(store) = collections {
            store.audit(&mut self.audit)?;
            agent.more().store = Some(Box::new(store.convert()));
        }
        Ok(outline)
    }

    /// What is left to do if its stacks can be used. An error if they should be, and are unsound.
    fn goes_on(&mut self, agent: &mut Agent, shared: &Shared) -> Sound<Option<Sequel>> {
        audit_behaviors::audit_records(agent)?;
        let likeness = |program: u32| self.programs.get(program as usize).map(|found| found.likeness);
        ensure(agent.programs().all(|program| likeness(program).is_some()), "a plan's program is missing")?;
        let is_known = |program: u32| likeness(program) == Some(Likeness::Same) || self.patches.contains_key(&program);
        if !self.has_stacks || !agent.programs().all(is_known) {
            return Ok(None);
        }
        let mut sequel = Sequel::default();
        // A paused query is not audited, and its agent may be about to get other plans.
        if self.kind != Kind::Checkpoint || !self.patches.is_empty() {
            agent.forget_pause();
        }
        if agent.programs().any(|program| self.patches.contains_key(&program)) {
            // The plans of an edited file are included anew.
            for own in
                agent.more.iter_mut().flat_map(|more| &mut more.plans).flat_map(|own| [&mut own.before, &mut own.after])
            {
                own.retain(
                    |own| !matches!(&own.plan, PlanRef::Written(program, _) if self.patches.contains_key(program)),
                );
            }
            sequel = frames::follow(agent, &self.patches, shared, &mut self.audit)?;
        }
        let mut resolve = |plan: &mut PlanRef| {
            let (count, number) = match plan {
                PlanRef::Written(program, number) => {
                    (shared.programs[*program as usize].program.code.plans.len(), number)
                }
                PlanRef::Added(added, number) => {
                    *added = self.compile(&added.term)?;
                    (added.code().plans.len(), number)
                }
                PlanRef::Gone(number) => (GONE.code.plans.len(), number),
            };
            ensure((*number as usize) < count, "a plan is missing")
        };
        agent.named_plans_mut().try_for_each(&mut resolve)?;
        agent
            .more
            .iter_mut()
            .flat_map(|more| more.upper.ways.used())
            .flat_map(Ways::plans_mut)
            .try_for_each(resolve)?;
        let emotions = &shared.program(agent.program).program.code.emotions;
        self.audit.whole(
            agent.feelings().about.iter().flat_map(|((_, about), own)| own.beliefs.iter().flatten().chain([about])),
        )?;
        let feels = self.has_other_emotions(agent) || agent.feelings().fit(emotions, shared.now);
        ensure(feels, "its emotions are not its program's")?;
        self.audit.whole(agent.actions().iter().map(|action| &action.term))?;
        audit_stacks::audit_intentions(agent, shared, &mut self.audit)?;
        audit_behaviors::audit_behaviors(agent, shared, &mut self.audit)?;
        audit_actions::audit_actions(agent, shared)?;
        lookahead::audit_ways(agent, &mut self.audit)?;
        cooldowns::take_over_cooldowns(agent, shared);
        Ok(Some(sequel))
    }

    pub fn compile(&mut self, plan: &Term) -> Sound<Arc<Added>> {
        if let Some((_, added)) = self.compiled.get(&plan.address()) {
            return Ok(added.clone());
        }
        self.audit.spend(COMPILING * u64::from(plan.shape().size))?;
        let added = Added::compile(plan)?;
        self.compiled.insert(plan.address(), (plan.clone(), added.clone()));
        Ok(added)
    }
}

fn take_seat(world: &mut World, place: u32, seat: Seat) -> Sound {
    let agent = &seat.agent;
    let is_new =
        world.ids.insert(agent.id, place).is_none() && world.shared.names.insert(agent.name.clone(), place).is_none();
    ensure(is_new, "its id or its name is another's")?;
    for action in agent.actions().iter().filter(|action| action.is_under_way()) {
        ensure(world.actions.insert(action.id, Some((place, action.ticket))).is_none(), "an action is another's")?;
    }
    world.alarms.extend(seat.alarm.map(|time| (time, place)));
    world.places[place as usize] = Some(triomphe::Arc::new(seat));
    Ok(())
}

/// An agent whose program is gone leaves as a despawned one does, and its body is told to stop. A dormant
/// one has no outline to tell of.
fn leave_out(world: &mut World, place: u32, agent: &Agent, program: &str, outline: Option<&Outline>) {
    let message = format!("`{}` is left out, as its mind `{program}` is not there any more", agent.name.as_str());
    world.problem(ProblemKind::Fault, None, message);
    for (action, _, is_cancelled) in outline.iter().flat_map(|outline| &outline.actions) {
        world.orphan(*action);
        world.frame.commands.extend((!is_cancelled).then_some((agent.id, Command::Cancel(*action))));
    }
    let dropped = |id| GoalOutcome { agent: agent.id, id, ending: Ending::Dropped };
    world
        .frame
        .outcomes
        .extend(outline.iter().flat_map(|outline| &outline.goals).filter_map(|goal| goal.id).map(dropped));
    world.note_departure(&agent.name);
    world.free.push(place);
}
