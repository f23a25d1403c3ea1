//! An action's life: parsed, cut into tokens of one tick, each checked and carried out.

use super::walk::Stride;
use super::{Activity, Figure, Id, Roles, Stage, Target, Thing, World};
use crate::scenario::model::{Action, ActionId, Motion, THING, Takes};
use crate::scenario::phrase::{Effect, Handling};
use body_client::{ActionKind, Term};
use glam::DVec2;
use std::borrow::Cow;
use std::f64::consts::TAU;

/// Why an action fails: the name of an atom.
pub(crate) type Reason = Cow<'static, str>;

/// One tick of an action.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    agent: Id,
    action: ActionId,
    target: Target,
    deed: Deed,
    has_mishap: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Deed {
    Step(DVec2),
    Wait,
    Work,
    /// The last tick of work, in which the effects happen.
    Finish,
}

impl World {
    /// The command parser. Gives the key of the new activity.
    pub fn begin(&mut self, agent: Id, term: &Term) -> Result<u64, Reason> {
        let model = self.model.clone();
        let body = self.get(agent).and_then(|me| model.kinds[me.kind].body.as_ref()).ok_or("gone")?;
        let named = body.actions.iter().find(|&&action| term.name() == Some(&model.actions[action].name));
        let action = *named.ok_or("unknown_action")?;
        let (target, words) = match (model.actions[action].takes, term.args()) {
            (Takes::Nothing, []) => (Target::None, None),
            (Takes::Words, [Term::String(text) | Term::Atom(text)]) => (Target::None, Some(text.clone())),
            (Takes::Words, [other]) => (Target::None, Some(other.to_string())),
            (Takes::Class(class), [arg]) => (self.target(arg, class, &model.actions[action])?, None),
            _ => return Err("unknown_action".into()),
        };
        let (key, tick) = (self.next_serial(), self.state.tick);
        let figure = self.figure_mut(agent).ok_or("gone")?;
        if let Some(words) = words {
            figure.speech = Some((words, tick));
        }
        figure.activities.push(Activity { key, action, target, stage: Stage::New, mishap: None });
        Ok(key)
    }

    fn target(&self, arg: &Term, class: usize, action: &Action) -> Result<Target, Reason> {
        if let (Some("at"), &[Term::Number(x), Term::Number(y)]) = (arg.name(), arg.args()) {
            return match DVec2::new(x, y) {
                _ if class != THING || action.motion.is_none() => Err("wrong_kind".into()),
                at if self.terrain.is_inside(at, 0.0) => Ok(Target::Spot(at)),
                _ => Err("no_path".into()),
            };
        }
        let (Term::Atom(name) | Term::String(name)) = arg else { return Err("wrong_kind".into()) };
        let thing = self.named(name).and_then(|id| self.get(id)).ok_or("gone")?;
        if self.kind(thing).is(class) { Ok(Target::Thing(thing.id)) } else { Err("wrong_kind".into()) }
    }

    #[inline]
    pub fn next_token(&mut self, agent: Id, key: u64) -> Result<Token, Reason> {
        self.prefetch_for_actions(agent.slot);
        // It is lent out, so that it can change while the rest of the world is read.
        let mut figure = self.get_mut(agent).and_then(|me| me.figure.take()).ok_or("gone")?;
        let token = self.token_of(agent, &mut figure, key);
        if let Some(me) = self.state.things.get_mut(agent.slot) {
            me.figure.get_or_insert(figure);
        }
        token
    }

    #[inline]
    fn token_of(&mut self, agent: Id, figure: &mut Figure, key: u64) -> Result<Token, Reason> {
        let activity = figure.activities.iter_mut().find(|activity| activity.key == key).ok_or("gone")?;
        let Activity { action, target, ref mut stage, ref mut mishap, .. } = *activity;
        let is_new = matches!(stage, Stage::New);
        if is_new {
            match self.model.actions[action].motion {
                None | Some(Motion::Turn) => *stage = Stage::Working(0),
                Some(_) => *stage = Stage::Moving(self.set_out(agent, figure.heading, action, target)?),
            }
        }
        let me = self.get(agent).ok_or("gone")?;
        let deed = self.advance_stage(me, figure.speed, &self.model.actions[action], target, stage)?;
        if is_new && mishap.is_none() {
            *mishap = self.plan_mishap(me, figure.speed, key, action, target, stage);
        }
        let has_mishap = mishap.filter(|_| self.state.mishaps.is_some()).is_some_and(|tick| {
            tick.get() <= self.state.tick || deed == Deed::Finish && !self.model.actions[action].open
        });
        Ok(Token { agent, action, target, deed, has_mishap })
    }

    #[inline]
    fn advance_stage(
        &self,
        me: &Thing,
        speed: f64,
        action: &Action,
        target: Target,
        stage: &mut Stage,
    ) -> Result<Deed, Reason> {
        if let Stage::Moving(walk) = stage {
            match self.stride(me, speed, action, target, walk)? {
                Stride::To(to) => return Ok(Deed::Step(to)),
                Stride::Wait => return Ok(Deed::Wait),
                Stride::Arrived => *stage = Stage::Working(0),
            }
        }
        if let Stage::Working(done) = stage
            && *done + 1 < action.ticks
        {
            *done += 1;
            return Ok(Deed::Work);
        }
        *stage = Stage::New;
        Ok(Deed::Finish)
    }

    /// The evaluator.
    #[inline]
    pub fn evaluate(&self, token: &Token) -> Result<(), Reason> {
        let action = &self.model.actions[token.action];
        let has_terms = token.target.thing().is_some() || action.tool.is_some();
        if has_terms || !action.effects.is_empty() || !action.needs.is_empty() {
            self.check_terms(token.agent, action, token.target, matches!(token.deed, Deed::Work | Deed::Finish))?;
        }
        if token.has_mishap { Err("mishap".into()) } else { Ok(()) }
    }

    fn check_terms(&self, agent: Id, action: &Action, aim: Target, is_at_work: bool) -> Result<(), Reason> {
        let me = self.get(agent).ok_or("gone")?;
        let roles = self.roles(me, action, aim)?;
        if let (Target::Thing(target), None | Some(Motion::To)) = (aim, action.motion) {
            let target = self.get(target).ok_or("gone")?;
            self.check_handlings(me, action, &roles)?;
            if target.carrier().is_some_and(|carrier| carrier != me.id) {
                return Err("taken".into());
            }
            if is_at_work && !self.reaches(me, aim, action.reach)? {
                return Err("too_far".into());
            }
        } else {
            self.check_handlings(me, action, &roles)?;
        }
        let unmet = action.needs.iter().find(|(_, condition)| !self.holds(condition, &roles));
        unmet.map_or(Ok(()), |(reason, _)| Err(reason.clone().into()))
    }

    #[inline]
    fn roles(&self, me: &Thing, action: &Action, target: Target) -> Result<Roles, Reason> {
        let tool = action.tool.map(|class| self.tool_in_hand(me, class).ok_or("no_tool")).transpose()?;
        Ok(Roles { agent: Some(me.id), target: target.thing(), tool, it: None })
    }

    /// Only the first is checked, since it may make the next possible: `take`, then `wield`.
    #[inline]
    fn check_handlings(&self, me: &Thing, action: &Action, roles: &Roles) -> Result<(), Reason> {
        let first = action.effects.iter().find_map(|effect| match effect {
            Effect::Handle(handling, who) => Some((*handling, *who)),
            _ => None,
        });
        first.map_or(Ok(()), |(handling, who)| self.can_handle(me, handling, self.who(who, roles).ok_or("gone")?))
    }

    fn reaches(&self, me: &Thing, target: Target, reach: f64) -> Result<bool, Reason> {
        let (at, size) = self.extent(target)?;
        let was_seen = me.figure.as_ref().is_some_and(|figure| figure.sighted == Some([me.at, at]));
        Ok(me.at.distance(at) <= self.kind(me).radius + size + reach
            && (was_seen || self.terrain.is_visible(me.at, at)))
    }

    /// The executor. Tells whether the action has succeeded.
    #[inline]
    pub fn execute(&mut self, token: Token) -> bool {
        let Token { agent, target, deed, .. } = token;
        let action @ &Action { motion, ticks, open, .. } = &self.model.actions[token.action];
        let takes = || action.effects.iter().any(|effect| matches!(effect, Effect::Handle(Handling::Take, _)));
        // Work that repeats to no effect, such as whistling, is only for show.
        let is_for_show = open && action.tool.is_none() && action.effects.is_empty();
        if let Some(object) = target.thing().filter(|_| motion == Some(Motion::To) || takes()) {
            self.claim(agent, object);
        }
        if motion == Some(Motion::Turn) {
            self.turn_by(agent, TAU / ticks.max(1) as f64);
        }
        match deed {
            Deed::Step(to) => self.step_to(agent, to),
            Deed::Wait => {}
            Deed::Work if matches!(motion, None | Some(Motion::To)) => self.face(agent, target),
            Deed::Work => {}
            Deed::Finish if is_for_show => {}
            Deed::Finish => self.finish(agent, token.action, target),
        }
        deed == Deed::Finish && !open
    }

    /// The evaluator has found the target in view. A walk that runs beside the work keeps the say over the heading.
    fn face(&mut self, agent: Id, target: Target) {
        let thing = target.thing().and_then(|id| self.get(id)).filter(|thing| thing.carrier().is_none());
        let (Some(&Thing { at: there, .. }), Ok((seen, _))) = (thing, self.extent(target)) else { return };
        let Some(Thing { at, figure: Some(figure), .. }) = self.get_mut(agent) else { return };
        figure.sighted = Some([*at, seen]);
        if !figure.activities.iter().any(|activity| matches!(activity.stage, Stage::Moving(_))) {
            self.turn_to(agent, there);
        }
    }

    fn finish(&mut self, agent: Id, id: ActionId, target: Target) {
        let model = self.model.clone();
        let action = &model.actions[id];
        let Some(Ok(roles)) = self.get(agent).map(|me| self.roles(me, action, target)) else { return };
        if let Some(tool) = roles.tool {
            self.touch(agent, tool);
        }
        let tick = self.state.tick;
        if let Some(figure) = self.figure_mut(agent).filter(|_| action.kind() == ActionKind::Atomic) {
            figure.gesture = Some((id, tick));
        }
        self.apply(&action.effects, &roles);
    }

    /// The neutral pose: nothing of the activity is left, however it ended.
    pub fn end(&mut self, agent: Id, key: u64) {
        if let Some(figure) = self.figure_mut(agent) {
            figure.activities.retain(|activity| activity.key != key);
        }
    }
}
