//! What each agent perceives.
//!
//! Percepts are first written as rows of [`Cell`]s, which allocate nothing. They become terms only if the row
//! differs from the last one.

use super::{Figure, Id, Location, Roles, Thing, World};
use crate::scenario::model::{ClassId, Kind, Model, Percept, Sense, Senses, Word};
use crate::scenario::phrase::{Arg, Quantity, Template, Who};
use crate::space::direction;
use body_client::Term;
use glam::DVec2;
use smallvec::SmallVec;

type Around<'a> = SmallVec<[&'a Thing; 32]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cell {
    /// Begins a percept that `world.toml` declares. Its arguments follow.
    Declared(Word),
    /// Likewise for one that every world has.
    BuiltIn(&'static str),
    Word(Word),
    Class(ClassId),
    Thing(Id),
    Number(f64),
    Spot(DVec2),
}

impl Cell {
    /// Appends bytes that no other cell has, nor begins with.
    pub fn encode(self, bytes: &mut Vec<u8>) {
        let (tag, word) = match self {
            Cell::Declared(word) => (0, word as u64),
            Cell::BuiltIn(name) => (1, name.len() as u64),
            Cell::Word(word) => (2, word as u64),
            Cell::Class(class) => (3, class as u64),
            Cell::Thing(id) => (4, id.serial),
            Cell::Number(number) => (5, number.to_bits()),
            Cell::Spot(at) => (6, at.x.to_bits()),
        };
        bytes.push(tag);
        bytes.extend_from_slice(&word.to_le_bytes());
        match self {
            Cell::BuiltIn(name) => bytes.extend_from_slice(name.as_bytes()),
            Cell::Spot(at) => bytes.extend_from_slice(&at.y.to_le_bytes()),
            _ => {}
        }
    }
}

/// Which portable objects have run out, worked out once for all agents.
#[derive(Default)]
pub(crate) struct Stock {
    /// Classes with no free object, and who has those that there are, in order.
    exhausted: Vec<(ClassId, Vec<Id>)>,
}

/// The percepts that a kind of body gets unasked, without those that everybody has.
pub(super) fn automatic(model: &Model, kind: &Kind) -> Vec<usize> {
    let fits = |percept: &Percept| !percept.asked && percept.sense != Sense::Common && kind.is(percept.by);
    (0..model.percepts.len()).filter(|&percept| fits(&model.percepts[percept])).collect()
}

/// How far a body with these percepts and senses looks unasked.
fn automatic_range(model: &Model, percepts: &[usize], senses: Senses) -> f64 {
    percepts.iter().map(|&percept| range(model.percepts[percept].sense, senses)).fold(senses.sight, f64::max)
}

/// The same for all bodies. `automatic` has the percepts of each kind.
pub(super) fn longest_range(model: &Model, automatic: &[Vec<usize>]) -> f64 {
    let kinds = model.kinds.iter().enumerate().filter_map(|(id, kind)| Some((id, kind.body.as_ref()?.senses)));
    let groups = model.groups.iter().filter_map(|group| Some((group.kind, group.agent.as_ref()?.senses)));
    kinds.chain(groups).map(|(kind, senses)| automatic_range(model, &automatic[kind], senses)).fold(0.0, f64::max)
}

/// Those of smell and hearing, for a body whose percepts only say who is within them. 0 for an unused sense.
#[derive(Clone, Copy)]
pub(crate) struct Ranges([f64; 2]);

fn hundredths(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    libm::round(number * 100.0) / 100.0 + 0.0
}

impl World {
    pub fn stock(&self) -> Stock {
        let kinds = &self.model.kinds;
        let is_portable = |class: &ClassId| kinds.iter().filter(|kind| kind.is(*class)).all(|kind| kind.portable);
        let mut stock = Stock::default();
        if !kinds.iter().any(|kind| kind.portable) {
            return stock;
        }
        stock.exhausted = (0..self.model.classes.len()).filter(is_portable).map(|class| (class, Vec::new())).collect();
        for thing in self.things().filter(|thing| self.kind(thing).portable && !thing.is_flying()) {
            let claimant = self.claimant(thing);

            stock.exhausted.retain_mut(|(class, claimants)| {
                let member = self.kind(thing).is(*class);
                claimants.extend(claimant.filter(|_| member));
                !member || claimant.is_some()
            });
        }
        stock.exhausted.iter_mut().for_each(|(_, claimants)| claimants.sort_unstable());
        stock
    }

    /// What everybody knows.
    pub fn perceive_common(&self, row: &mut Vec<Cell>) {
        if let Some(clock) = self.clock() {
            row.extend([Cell::BuiltIn("hour"), Cell::Number(libm::floor(clock.hour))]);
            row.extend(clock.daylight.then_some(Cell::BuiltIn("daylight")));
        }
        for percept in self.model.percepts.iter().filter(|percept| percept.sense == Sense::Common && !percept.asked) {
            self.subjects(percept.of).for_each(|it| self.write_if_true(percept, &Roles::it(it), row));
        }
    }

    /// `None` if the body's percepts can change while the same things stay in range. The answer holds for its life.
    pub fn ranges(&self, body: Id) -> Option<Ranges> {
        let (me, figure) = (self.get(body)?, self.figure(body)?);
        let percepts = self.automatic[me.kind].iter().map(|&percept| &self.model.percepts[percept]);
        let is_fixed = |arg: &Arg| matches!(arg, Arg::Word(_) | Arg::Who(Who::Agent | Who::It));
        let is_plain = percepts.clone().all(|it| it.when.is_empty() && it.term.args.iter().all(is_fixed));
        let used = |sense| if percepts.clone().any(|it| it.sense == sense) { range(sense, figure.senses) } else { 0.0 };
        let sees_or_carries = figure.senses.sight > 0.0 || self.kind(me).hands() > 0 || !figure.carried.is_empty();
        (is_plain && !sees_or_carries).then(|| Ranges([Sense::Smell, Sense::Hearing].map(used)))
    }

    /// A hash of who is within these ranges of the body.
    #[inline]
    pub fn company(&self, body: Id, Ranges([smell, hearing]): Ranges) -> u64 {
        let within = |range| if range > 0.0 { self.index.company(body.slot, range) } else { 0 };
        within(smell) ^ within(hearing).rotate_left(1)
    }

    /// An agent's automatic senses.
    pub fn perceive(&self, me: &Thing, stock: &Stock, row: &mut Vec<Cell>) {
        let Some(figure) = &me.figure else { return };
        let percepts = self.automatic[me.kind].iter().map(|&percept| &self.model.percepts[percept]);
        let range = automatic_range(&self.model, &self.automatic[me.kind], figure.senses);
        let mut around = Around::new();
        self.look_around(me, figure, range, &mut around);
        let sees = self.sight(me, figure);
        for &thing in &around {
            let seen = sees(thing);
            let roles = Roles { agent: Some(me.id), ..Roles::it(Some(thing.id)) };
            for percept in percepts.clone().filter(|percept| self.notices(me, figure, percept, thing, seen)) {
                self.write_if_true(percept, &roles, row);
            }
            if seen || thing.carrier().is_some() {
                self.describe(thing, figure, row);
            }
            if seen && self.is_claimed_against(me, thing) {
                row.extend([Cell::BuiltIn("claimed"), Cell::Thing(thing.id)]);
            }
        }
        if self.kind(me).hands() > 0 {
            let lacking = stock.exhausted.iter().filter(|(_, claimants)| claimants.binary_search(&me.id).is_err());
            row.extend(lacking.flat_map(|(class, _)| [Cell::BuiltIn("unavailable"), Cell::Class(*class)]));
        }
    }

    /// Goal-directed sensing: every percept of the pattern's name, of the nearest thing first.
    pub fn answer(&self, agent: Id, pattern: &Term) -> Vec<Term> {
        let (Some(me), Some(figure)) = (self.get(agent), self.figure(agent)) else { return Vec::new() };
        let name = pattern.name();
        if let (Some("distance"), [object, _]) = (name, pattern.args())
            && self.model.has_built_in_distance(self.kind(me))
        {
            return self.distances(me, figure, object);
        }
        if let (Some("distance"), [from, to, _]) = (name, pattern.args())
            && self.model.has_built_in_distance(self.kind(me))
            && let Some((a, b)) = self.point_of(from).zip(self.point_of(to))
        {
            return vec![Term::structure(
                "distance",
                [from.clone(), to.clone(), Term::Number(hundredths(a.distance(b)))],
            )];
        }
        let fits = |percept: &&Percept| {
            self.kind(me).is(percept.by) && name.is_none_or(|name| self.model.words[percept.term.name] == name)
        };
        let mut row = Vec::new();
        if let (Some("claimed"), [_]) = (name, pattern.args()) {
            let claimed = self.things().filter(|thing| self.is_claimed_against(me, thing));
            row.extend(claimed.flat_map(|thing| [Cell::BuiltIn("claimed"), Cell::Thing(thing.id)]));
        }
        for percept in self.model.percepts.iter().filter(fits) {
            let mut subjects: Vec<Option<Id>> = if percept.sense == Sense::Common {
                self.subjects(percept.of).collect()
            } else {
                let mut around = Around::new();
                self.look_around(me, figure, range(percept.sense, figure.senses), &mut around);
                let sees = self.sight(me, figure);
                let noticed = around.iter().filter(|it| self.notices(me, figure, percept, it, sees(it)));
                noticed.map(|thing| Some(thing.id)).collect()
            };
            let roles = |it| Roles { agent: Some(agent), ..Roles::it(it) };
            let distance = |it: &Option<Id>| self.measure(Quantity::Distance, &roles(*it)).unwrap_or(0.0);
            subjects.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            subjects.into_iter().for_each(|it| self.write_if_true(percept, &roles(it), &mut row));
        }
        if row.is_empty() {
            self.perceive(me, &self.stock(), &mut row);
            self.perceive_common(&mut row);
        }
        self.terms(&row).collect()
    }

    fn is_claimed_against(&self, me: &Thing, thing: &Thing) -> bool {
        let is_up_for_taking = self.kind(me).hands() > 0 && self.kind(thing).portable && !thing.is_flying();
        is_up_for_taking && self.claimant(thing).is_some_and(|claimant| claimant != me.id)
    }

    /// To the thing or the point that is named, wherever it is, or else to each in sight.
    fn distances(&self, me: &Thing, figure: &Figure, object: &Term) -> Vec<Term> {
        let metres = |thing: &Thing| me.at.distance(self.position(thing));
        let answer = |object, metres| Term::structure("distance", [object, Term::Number(hundredths(metres))]);
        match object {
            Term::Variable(_) => {
                let (near, sees) = (self.within(me.at, figure.senses.sight), self.sight(me, figure));
                let mut seen: Around = near.filter(|thing| sees(thing)).collect();
                seen.sort_unstable_by(|a, b| metres(a).total_cmp(&metres(b)).then(a.id.cmp(&b.id)));
                seen.into_iter().map(|thing| answer(Term::atom(&thing.name), metres(thing))).collect()
            }
            _ => Vec::from_iter(self.point_of(object).map(|spot| answer(object.clone(), me.at.distance(spot)))),
        }
    }

    /// Where a named thing is, or the point `at(X, Y)`.
    fn point_of(&self, place: &Term) -> Option<DVec2> {
        match (place, place.name(), place.args()) {
            (Term::Atom(name) | Term::String(name), ..) => Some(self.position(self.get(self.named(name)?)?)),
            (_, Some("at"), [Term::Number(x), Term::Number(y)]) => Some(DVec2::new(*x, *y)).filter(|at| at.is_finite()),
            _ => None,
        }
    }

    /// The body itself, what it carries and what is within `range`, the oldest first.
    fn look_around<'a>(&'a self, me: &'a Thing, figure: &Figure, range: f64, things: &mut Around<'a>) {
        things.push(me);
        self.index.around(me.id.slot, range, |slot| things.extend(self.state.things.get(slot)));
        figure.carried.iter().filter_map(|&id| self.get(id)).for_each(|thing| things.push(thing));
        things.sort_unstable_by_key(|thing| thing.id.serial);
    }

    fn notices(&self, me: &Thing, figure: &Figure, percept: &Percept, thing: &Thing, seen: bool) -> bool {
        let own = thing.id == me.id || thing.carrier().is_some();
        let range = range(percept.sense, figure.senses);
        percept.of.is_some_and(|class| self.kind(thing).is(class))
            && match percept.sense {
                Sense::Touch => own,
                Sense::Sight => seen,
                _ => !own && range > 0.0 && thing.at.distance_squared(me.at) <= range * range,
            }
    }

    /// Tells of a thing whether one of three rays, to its middle and its two edges, lies in the cone and gets there.
    fn sight(&self, me: &Thing, figure: &Figure) -> impl Fn(&Thing) -> bool {
        let Senses { sight, angle, near, .. } = figure.senses;
        let cone = (sight != 0.0).then(|| (direction(figure.heading), libm::cos(angle / 2.0) - 1e-9));
        move |thing| {
            let Some((ahead, least)) = cone else { return false };
            if thing.id == me.id || thing.carrier().is_some() || thing.at.distance(me.at) > sight {
                return false;
            }
            let edge = (thing.at - me.at).normalize_or_zero().perp() * self.kind(thing).radius;
            [thing.at, thing.at + edge, thing.at - edge].into_iter().any(|end| {
                let (ray, length) = (end - me.at, end.distance(me.at));
                (length <= near || ray.dot(ahead) >= least * length) && self.terrain.is_visible(me.at, end)
            })
        }
    }

    /// The percepts from which a behavior's `needs` are met.
    fn describe(&self, thing: &Thing, figure: &Figure, row: &mut Vec<Cell>) {
        let (kind, it) = (self.kind(thing), Cell::Thing(thing.id));
        row.extend(kind.classes[1..].iter().flat_map(|&class| [Cell::BuiltIn("is_a"), it, Cell::Class(class)]));
        for &(need, amount) in &kind.offers {
            row.extend([Cell::BuiltIn("offers"), it, Cell::Word(need), Cell::Number(amount)]);
        }
        match thing.location {
            Location::In(place, _) => row.extend([Cell::BuiltIn("place"), it, Cell::Thing(place)]),
            Location::Ground(at) if kind.portable => row.extend([Cell::BuiltIn("place"), it, Cell::Spot(at)]),
            Location::Carried(_) => row.extend([Cell::BuiltIn("carrying"), it]),
            _ => {}
        }
        if figure.in_hand.contains(&thing.id) {
            row.extend([Cell::BuiltIn("in_hand"), it]);
        }
    }

    fn write_if_true(&self, percept: &Percept, roles: &Roles, row: &mut Vec<Cell>) {
        let start = row.len();
        if self.holds(&percept.when, roles) && self.write(&percept.term, roles, row).is_none() {
            row.truncate(start);
        }
    }

    /// Numbers are rounded, so that a percept does not change with every step.
    fn write(&self, template: &Template, roles: &Roles, row: &mut Vec<Cell>) -> Option<()> {
        row.push(Cell::Declared(template.name));
        for arg in &template.args {
            row.push(match *arg {
                Arg::Word(word) => Cell::Word(word),
                Arg::Who(who) => Cell::Thing(self.who(who, roles)?.id),
                Arg::Quantity(Quantity::Distance) => {
                    Cell::Number(libm::round(self.measure(Quantity::Distance, roles)?))
                }
                Arg::Quantity(quantity) => Cell::Number(hundredths(self.measure(quantity, roles)?)),
            });
        }
        Some(())
    }

    pub(super) fn term(&self, template: &Template, roles: &Roles) -> Option<Term> {
        let mut row = Vec::new();
        self.write(template, roles, &mut row)?;
        self.terms(&row).next()
    }

    pub fn terms(&self, row: &[Cell]) -> impl Iterator<Item = Term> {
        row.chunk_by(|_, next| !matches!(next, Cell::Declared(_) | Cell::BuiltIn(_))).map(|cells| {
            let args = cells[1..].iter().map(|&cell| match cell {
                Cell::Number(number) => Term::Number(number),
                Cell::Spot(at) => Term::structure("at", at.to_array().map(|x| Term::Number(hundredths(x)))),
                _ => Term::atom(self.spelling(cell)),
            });
            let name = self.spelling(cells[0]);
            if cells.len() == 1 { Term::atom(name) } else { Term::structure(name, args) }
        })
    }

    fn spelling(&self, cell: Cell) -> &str {
        match cell {
            Cell::Declared(word) | Cell::Word(word) => &self.model.words[word],
            Cell::BuiltIn(name) => name,
            Cell::Class(class) => &self.model.classes[class],
            Cell::Thing(id) => self.get(id).map_or("", |thing| &thing.name),
            Cell::Number(_) | Cell::Spot(_) => "",
        }
    }
}

fn range(sense: Sense, senses: Senses) -> f64 {
    match sense {
        Sense::Smell => senses.smell,
        Sense::Hearing => senses.hearing,
        Sense::Sight => senses.sight,
        Sense::Touch | Sense::Common => 0.0,
    }
}
