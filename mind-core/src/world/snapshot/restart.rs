//! An agent takes up an edited program. One whose stacks are of no use keeps its memories, and begins again.

use mind_lang::Term;

use super::agents::Reader;
use super::layers::Outline;
use crate::agent::{Agent, Mind, interest};
use crate::audit::{Sound, ensure};
use crate::behaviors::Behaviors;
use crate::beliefs::SELF;
use crate::body::Action;
use crate::effect::Effect;
use crate::emotions::{Feeling, Mood, changes, personalise};
use crate::frame::ProblemKind;
use crate::intentions::{More, Own, OwnPlans, Timer, fading, plans, restart};
use crate::patch::{Sequel, initial, sequel};
use crate::shared::{PlanRef, Shared};
use crate::world::{World, output};

/// Forgets all that it was doing, but for the actions that the body still has.
pub(super) fn start_afresh(agent: &mut Agent, outline: &Outline, shared: &Shared) {
    (agent.stacks, agent.events, agent.ready, agent.atomic, agent.unchosen) = Default::default();
    let More { upper, store, askers, possession, arrival, .. } =
        agent.more.take().map(|more| *more).unwrap_or_default();
    let Behaviors { mut objects, cooldowns, .. } = upper.behaviors;
    objects.iter_mut().for_each(|objects| objects.start_over(outline.borrowed.clone()));
    agent.more = Some(Box::new(More { store, askers, possession, arrival, ..More::default() }));
    *agent.behaviors_mut() = Behaviors { objects, cooldowns, ..Behaviors::default() };
    for (id, action, is_cancelled) in &outline.actions {
        let left_over = Action::left_over(agent, shared, *id, action, *is_cancelled);
        agent.wishes().actions.push(left_over);
    }
}

impl Reader {
    pub(super) fn take_up(
        &mut self,
        world: &mut World,
        place: u32,
        mut outline: Outline,
        sequel: Option<Sequel>,
    ) -> Sound {
        let Some(seat) = world.places[place as usize].as_mut().map(triomphe::Arc::make_mut) else { return Ok(()) };
        let agent = &mut seat.agent;
        self.audit_outline(agent.program, &outline)?;
        if sequel.is_none() {
            agent.more().plans = self.own_plans(&mut outline)?;
            for (time, trigger, literal) in std::mem::take(&mut outline.reminders) {
                agent.set_timer(time, Timer::Raise(trigger, literal));
            }
            for (time, belief, source) in std::mem::take(&mut outline.fading) {
                agent.set_timer(time, Timer::Fade(belief, source));
            }
        }

        let edit = &self.programs[agent.program as usize].edit;
        Mind::with(agent, &world.shared, &mut world.workspace, |mind| {
            if sequel.is_none() || self.has_other_emotions(mind.agent) {
                let feelings = fresh_feelings(mind);
                changes::carry_feelings_over(mind, &outline.emotions, feelings);
            }
            for program in outline.included.iter().filter(|it| sequel.is_none() || self.patches.contains_key(it)) {
                // A label that an edit has given to another plan costs only the plans after it.
                let _ = plans::adopt_all(mind, *program, &SELF);
            }
            let goals = outline.goals.into_iter().filter(|top| top.id.is_some() || !edit.withdrawn.contains(&top.goal));
            goals.filter(|_| sequel.is_none()).for_each(|top| restart::restart_goal(mind, top));
            initial::take_edit(mind, edit);
            fading::follow_program(mind);
            if let Some(sequel) = sequel {
                sequel::take_sequel(mind, sequel);
                initial::drop_withdrawn(mind, edit);
            }
        });
        interest::note_interest(agent);
        // Emotions are told with the next frame's time, and the agent's id may be another by then.
        let (id, name) = (agent.id, agent.name.clone());
        let is_dormant = world.ids.get(&id) != Some(&place);
        for effect in std::mem::take(&mut world.workspace.out.effects) {
            match effect {
                Effect::Emotion(_) => {}
                Effect::Problem(_, why) => {
                    world.problem(ProblemKind::Fault, None, format!("[{}] {why}", name.as_str()))
                }
                effect if is_dormant && !matches!(effect, Effect::Mail(_)) => {}
                effect => output::carry_out(world, place, id, &name, effect),
            }
        }
        world.restarted.extend((!is_dormant).then_some(place));
        Ok(())
    }

    fn audit_outline(&mut self, program: u32, outline: &Outline) -> Sound {
        self.audit.spend(self.programs[program as usize].edit.size())?;
        self.audit.whole(outline.goals.iter().map(|top| &top.goal))?;
        self.audit.whole(outline.reminders.iter().map(|(_, _, literal)| literal))?;
        self.audit.whole(outline.emotions.iter().flat_map(|mood| &mood.beliefs).chain(&outline.borrowed))?;
        self.audit.whole(outline.emotions.iter().map(|mood| &mood.about))?;
        self.audit.whole(outline.fading.iter().flat_map(|(_, belief, source)| [belief, source]))?;
        self.audit.spend(outline.included.len() as u64 * 100_000)?;
        ensure(outline.included.iter().all(|program| (*program as usize) < self.programs.len()), "a file is missing")?;
        let is_action = |(_, action, _): &(_, Term, _)| action.is_literal() && action.is_settled();
        ensure(outline.actions.iter().all(is_action), "an action is none")?;
        let is_mood = |mood: &Mood| {
            (0.0..=1.0).contains(&mood.level)
                && (mood.about.is_nil() || mood.about.is_settled() && !mood.about.args().is_empty())
        };
        ensure(outline.emotions.iter().all(is_mood), "an emotion is out of range")
    }

    fn own_plans(&mut self, outline: &mut Outline) -> Sound<Option<Box<OwnPlans>>> {
        if outline.added_plans.is_empty() && outline.removed_plans.is_empty() {
            return Ok(None);
        }
        let mut own = OwnPlans { removed: std::mem::take(&mut outline.removed_plans), ..OwnPlans::default() };
        for (plan, label, first) in std::mem::take(&mut outline.added_plans) {
            let added = self.compile(&plan)?;
            own.has_subplans |= added.code().has_subplans;
            own.watches_goals |= added.code().watches_goals;
            if first { &mut own.before } else { &mut own.after }.push(Own { plan: PlanRef::Added(added, 0), label });
        }
        Ok(Some(Box::new(own)))
    }
}

/// Its program's emotions, with as much of its personality as still fits them.
fn fresh_feelings(mind: &mut Mind) -> Vec<Feeling> {
    let emotions = &mind.code().emotions;
    let fresh = || emotions.iter().map(|emotion| Feeling::new(emotion, mind.shared.now)).collect::<Vec<_>>();
    let mut feelings = fresh();
    if personalise(&mut feelings, emotions, &mind.agent.personality).is_err() {
        let fits = |one: &&_| personalise(&mut fresh(), emotions, std::slice::from_ref(*one)).is_ok();
        mind.agent.personality = mind.agent.personality.iter().filter(fits).cloned().collect();
        feelings = fresh();
        let _ = personalise(&mut feelings, emotions, &mind.agent.personality);
    }
    feelings
}
