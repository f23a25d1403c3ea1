//! Finds what is near a point.
//!
//! A point is filed under an anchor, which follows it only when it has strayed too far. Each body also has a list of
//! the points whose anchors are near its own. So a step writes one position, and looking round reads one short list.

use super::grid::{Grid, narrow};
use crate::prefetch::prefetch;
use glam::DVec2;
use smallvec::SmallVec;

/// How far a point strays from its anchor.
const LEASH: f64 = 2.0;
/// The longest range that the lists serve. They would grow with its square.
const MOST_REACH: f64 = 10.0;
/// In a crowd, a body's neighbours are seldom further from it in number.
const ROW: usize = 512;
/// An odd number with no pattern in its bits.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Points, by small numbers that the caller gives them.
#[derive(Debug)]
pub(crate) struct Index {
    anchors: Grid<([f32; 2], Tag)>,
    /// NaN for a number that is not in use.
    points: Vec<DVec2>,
    ties: Vec<Ties>,
    size: DVec2,
    /// The range that the lists serve.
    reach: f64,
    /// The number of points that the grid was made for.
    planned: usize,
    /// How many points have ever been entered.
    entered: u32,
}

/// A point's number, and in the lowest bit whether it is a body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tag(u32);

impl Tag {
    fn number(self) -> usize {
        self.0 as usize >> 1
    }

    fn is_body(self) -> bool {
        self.0 & 1 == 1
    }
}

#[derive(Debug, Default)]
#[repr(align(64))]
struct Ties {
    tag: Tag,
    anchor: DVec2,
    /// Each of these lists it in turn. Of the two, at least one is a body.
    neighbours: SmallVec<[Tag; 8]>,
    /// The index's count when one of them was last entered, perhaps under the number of an earlier one.
    entered: u32,
}

impl Index {
    /// For about `count` points in a world of this size, whose bodies often look as far as `reach`. It grows as needed.
    pub fn new(size: DVec2, count: usize, reach: f64) -> Self {
        let (anchors, points, ties) = (Grid::new(size, count), Vec::new(), Vec::new());
        Self { anchors, points, ties, size, reach: reach.min(MOST_REACH), planned: count, entered: 0 }
    }

    /// Enters a point under a number that is not in use.
    pub fn insert(&mut self, number: usize, at: DVec2, is_body: bool) {
        if number > 2 * self.planned {
            let old = std::mem::replace(&mut self.anchors, Grid::new(self.size, number));
            old.into_entries().for_each(|(anchor, tag)| self.file(widen(anchor), tag));
            self.planned = number;
        }
        if number >= self.points.len() {
            self.points.resize(number + 1, DVec2::NAN);
            self.ties.resize_with(number + 1, Ties::default);
        }
        (self.points[number], self.entered) = (at, self.entered.wrapping_add(1));
        self.ties[number] = Ties { tag: Tag((number as u32) << 1 | u32::from(is_body)), ..Ties::default() };
        self.anchor(number, at, None);
    }

    /// Moves a point, if it is there.
    #[inline]
    pub fn shift(&mut self, number: usize, to: DVec2) {
        let Some(point) = self.points.get_mut(number).filter(|point| !point.x.is_nan()) else { return };
        *point = to;
        let anchor = self.ties[number].anchor;
        if anchor.distance_squared(to) > LEASH * LEASH {
            self.anchor(number, to, Some(anchor));
        }
    }

    pub fn remove(&mut self, number: usize) {
        let Some(point) = self.points.get_mut(number).filter(|point| !point.x.is_nan()) else { return };
        *point = DVec2::NAN;
        let Ties { tag, anchor, neighbours, .. } = std::mem::take(&mut self.ties[number]);
        neighbours.into_iter().for_each(|other| self.ties[other.number()].untie(tag));
        self.unfile(anchor, tag);
    }

    fn file(&mut self, anchor: DVec2, tag: Tag) {
        self.anchors.edit(anchor, anchor, |cell| cell.push((narrow(anchor), tag)));
    }

    fn unfile(&mut self, anchor: DVec2, tag: Tag) {
        self.anchors.edit(anchor, anchor, |cell| cell.retain(|(_, other)| *other != tag));
    }

    fn anchor(&mut self, number: usize, at: DVec2, old: Option<DVec2>) {
        let at = widen(narrow(at));
        // A little more, so that rounding loses none at the very edge.
        let (tag, span) = (self.ties[number].tag, self.reach + 2.0 * LEASH + 1e-6);
        let is_tied = |one: DVec2, other: DVec2| one.distance_squared(other) <= span * span;
        let (min, max) = old.map_or((at, at), |old| (old.min(at), old.max(at)));
        self.anchors.within(min - span - 1e-6, max + span + 1e-6).for_each(|&(there, other)| {
            let there = widen(there);
            let (is, was) = (is_tied(at, there), old.is_some_and(|old| is_tied(old, there)));
            if is == was || other == tag || !(tag.is_body() || other.is_body()) {
                return;
            }
            for (one, another) in [(tag, other), (other, tag)] {
                let ties = &mut self.ties[one.number()];
                if is {
                    ties.neighbours.push(another)
                } else {
                    ties.untie(another)
                }
                if old.is_none() {
                    ties.entered = self.entered;
                }
            }
        });
        old.inspect(|&old| self.unfile(old, tag));
        self.ties[number].anchor = at;
        self.file(at, tag);
    }

    /// Every point within `range`, in no useful order.
    pub fn near(&self, at: DVec2, range: f64) -> impl Iterator<Item = usize> {
        let around = self.candidates(at - range, at + range).map(Tag::number);
        around.filter(move |&number| self.points[number].distance_squared(at) <= range * range)
    }

    /// Every point in a rectangle, in no useful order.
    pub fn inside(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = usize> {
        let is_inside = move |at: DVec2| at.cmpge(min).all() && at.cmple(max).all();
        self.candidates(min, max).map(Tag::number).filter(move |&number| is_inside(self.points[number]))
    }

    fn candidates(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = Tag> {
        let margin = LEASH + 1e-6;
        self.anchors.within(min - margin, max + margin).map(|(_, tag)| *tag)
    }

    /// Shows every other point within `range` of this body, in no useful order.
    pub fn around(&self, body: usize, range: f64, show: impl FnMut(usize)) {
        let (mut far, at) = (Vec::new(), self.points.get(body).copied().unwrap_or(DVec2::NAN));
        let numbers = self.neighbours(body, range, &mut far).iter().map(|tag| tag.number());
        numbers.filter(|&number| self.points[number].distance_squared(at) <= range * range).for_each(show);
    }

    /// Whether any other body within `range` of this one passes the test.
    #[inline(always)]
    pub fn any_body_around(&self, body: usize, range: f64, test: impl Fn(usize) -> bool) -> bool {
        let (mut far, Some(&at)) = (Vec::new(), self.points.get(body)) else { return false };
        for tag in self.neighbours(body, range, &mut far) {
            // Reading its own position again costs less than a branch.
            let read = std::hint::select_unpredictable(tag.is_body(), tag.number(), body);
            if (self.points[read].distance_squared(at) <= range * range) & (read != body) && test(read) {
                return true;
            }
        }
        false
    }

    /// A hash that changes whenever another point comes within `range` of this body or leaves it, and seldom else.
    #[inline]
    pub fn company(&self, body: usize, range: f64) -> u64 {
        let (mut far, Some((&at, ties))) = (Vec::new(), self.points.get(body).zip(self.ties.get(body))) else {
            return 0;
        };
        self.prefetch(body + 8);
        let entered = if range <= self.reach { ties.entered } else { self.entered };
        self.neighbours(body, range, &mut far).iter().fold(u64::from(entered), |hash, tag| {
            let is_near = self.points[tag.number()].distance_squared(at) <= range * range;
            let mixed = u64::from(tag.0 + 1).wrapping_mul(MIXER);
            hash.wrapping_add((mixed ^ mixed >> 32).wrapping_mul(MIXER) & u64::from(is_near).wrapping_neg())
        })
    }

    /// All other points within `range` of this body, and some more. For a long range they are gathered in `far`.
    #[inline]
    fn neighbours<'a>(&'a self, body: usize, range: f64, far: &'a mut Vec<Tag>) -> &'a [Tag] {
        let Some(ties) = self.ties.get(body) else { return far };
        if range <= self.reach {
            return &ties.neighbours;
        }
        self.gather(body, range, far);
        far
    }

    #[inline(never)]
    fn gather(&self, body: usize, range: f64, tags: &mut Vec<Tag>) {
        let at = self.points[body];
        tags.extend(self.candidates(at - range, at + range).filter(|tag| tag.number() != body));
    }

    /// Prefetches this body's list, and positions that the bodies after it will read.
    #[inline]
    pub fn prefetch(&self, body: usize) {
        self.ties.get(body).map(prefetch);
        self.points.get(body + ROW).map(prefetch);
    }

    /// The points that this body will look at.
    #[inline]
    pub fn listed(&self, body: usize) -> impl Iterator<Item = usize> {
        self.ties.get(body).into_iter().flat_map(|ties| &ties.neighbours).map(|tag| tag.number())
    }
}

fn widen(point: [f32; 2]) -> DVec2 {
    point.map(f64::from).into()
}

impl Ties {
    fn untie(&mut self, tag: Tag) {
        if let Some(place) = self.neighbours.iter().position(|&other| other == tag) {
            self.neighbours.swap_remove(place);
        }
    }
}
