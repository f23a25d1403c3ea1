//! Gives meaning to the conditions and effects of `world.toml`.

use super::{Id, Location, News, Thing, World};
use crate::scenario::model::{KindId, Value, Word};
use crate::scenario::phrase::{Comparison, Effect, Quantity, Template, Who};
use body_client::Term;

/// Who is who in a phrase.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Roles {
    pub agent: Option<Id>,
    pub target: Option<Id>,
    pub tool: Option<Id>,
    pub it: Option<Id>,
}

impl Roles {
    pub fn it(it: Option<Id>) -> Self {
        Self { it, ..Self::default() }
    }
}

/// To nine places, so that ten steps of 0.1 make exactly 1.
pub(crate) fn rounded(number: f64) -> f64 {
    libm::round(number * 1e9) / 1e9
}

fn slot(values: &[Value], name: Word) -> Option<usize> {
    values.iter().position(|value| value.name == name)
}

impl World {
    pub(super) fn who(&self, who: Who, roles: &Roles) -> Option<&Thing> {
        self.get(match who {
            Who::Agent => roles.agent,
            Who::Target => roles.target,
            Who::Tool => roles.tool,
            Who::It => roles.it,
            Who::Named(name) => self.named(&self.model.words[name]),
        }?)
    }

    /// `None` for the value of a thing that is gone or lacks it, and for an emotion, of which a world knows nothing.
    pub fn measure(&self, quantity: Quantity, roles: &Roles) -> Option<f64> {
        Some(match quantity {
            Quantity::Number(number) => number,
            Quantity::Value(None, name) => self.state.values[slot(&self.model.values, name)?],
            Quantity::Value(Some(who), name) => {
                let thing = self.who(who, roles)?;
                thing.values[slot(&self.kind(thing).values, name)?]
            }
            Quantity::X(who) => self.position(self.who(who, roles)?).x,
            Quantity::Y(who) => self.position(self.who(who, roles)?).y,
            Quantity::Count(class) => {
                let kinds = self.model.kinds.iter().zip(&self.counts);
                let count = kinds.filter(|(kind, _)| kind.is(class)).map(|(_, count)| count).sum::<usize>() as f64;
                self.model.crowd.map_or(count, |crowd| count * crowd.in_a_plot as f64 / crowd.count as f64)
            }
            Quantity::Distance => {
                self.get(roles.agent?)?.at.distance(self.position(self.get(roles.target.or(roles.it)?)?))
            }
            Quantity::Emotion(..) => return None,
            Quantity::Time => self.seconds(),
            Quantity::Hour => self.clock()?.hour,
            Quantity::Day => self.clock()?.day as f64,
        })
    }

    pub fn holds(&self, condition: &[Comparison], roles: &Roles) -> bool {
        condition.iter().all(|comparison| comparison.holds(|quantity| self.measure(quantity, roles)))
    }

    /// In order. One that speaks of a thing that is gone is skipped.
    pub(super) fn apply(&mut self, effects: &[Effect], roles: &Roles) {
        for effect in effects {
            self.apply_one(effect, roles);
        }
    }

    fn apply_one(&mut self, effect: &Effect, roles: &Roles) -> Option<()> {
        match *effect {
            Effect::Change { whose, value, keep, sign, by } => {
                let by = sign * self.measure(by, roles)?;
                self.change(whose, value, roles, |old| keep * old + by)?;
            }
            Effect::Add(kind, None) => drop(self.add(kind, None)?),
            Effect::Add(kind, Some(near)) => drop(self.add(kind, Some(self.position(self.who(near, roles)?)))?),
            Effect::Remove(who) => self.remove(self.who(who, roles)?.id),
            Effect::Throw(kind, at) => self.throw(kind, roles.agent?, self.who(at, roles)?.id)?,
            Effect::Event(ref term, to) => {
                self.news.push(News::Event(self.who(to, roles)?.id, self.term(term, roles)?))
            }
            Effect::Sound(ref term, to) => self.sound(term, to, roles)?,
            Effect::Handle(handling, who) => self.handle(roles.agent?, handling, self.who(who, roles)?.id),
        }
        Some(())
    }

    fn change(&mut self, whose: Option<Who>, name: Word, roles: &Roles, new: impl Fn(f64) -> f64) -> Option<()> {
        let model = self.model.clone();
        self.changed = true;
        let (declared, values) = match whose {
            None => (&model.values, &mut self.state.values[..]),
            Some(who) => {
                let &Thing { id, kind, .. } = self.who(who, roles)?;
                self.note_values(id, kind);
                let thing = self.get_mut(id)?;
                (&model.kinds[thing.kind].values, &mut thing.values[..])
            }
        };
        let at = slot(declared, name)?;
        values[at] = rounded(new(values[at])).clamp(declared[at].min, declared[at].max);
        Some(())
    }

    /// It flies to where the target stands now, so stepping aside avoids it.
    fn throw(&mut self, kind: KindId, thrower: Id, target: Id) -> Option<()> {
        let (from, to) = (self.get(thrower)?.at, self.position(self.get(target)?));
        let flight = Location::Flying { to, target };
        let missile = self.insert_numbered(kind, from, |thing| (thing.location, thing.home) = (flight, flight))?;
        let warning = Term::structure("incoming", [Term::atom(&self.get(missile)?.name)]);
        self.news.push(News::Event(target, warning));
        Some(())
    }

    fn sound(&mut self, term: &Template, to: Option<Who>, roles: &Roles) -> Option<()> {
        let source = self.get(roles.agent.or(roles.it)?)?;
        let (at, term) = (self.position(source), self.term(term, roles)?);
        let hears = |thing: &&Thing| {
            let hearing = thing.figure.as_ref().map_or(0.0, |figure| figure.senses.hearing);
            thing.id != source.id && hearing > 0.0 && thing.at.distance(at) <= hearing
        };
        let mut hearers: Vec<Id> = match to {
            Some(who) => self.who(who, roles).filter(hears).map(|thing| thing.id).into_iter().collect(),
            None => self.within(at, self.model.keenest_hearing).filter(hears).map(|thing| thing.id).collect(),
        };
        hearers.sort_unstable();
        self.news.extend(hearers.into_iter().map(|hearer| News::Event(hearer, term.clone())));
        Some(())
    }
}
