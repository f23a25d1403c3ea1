//! What the world hands to the viewer: one [`Layout`] at the start, and a [`Scene`] whenever a page wants one.
//!
//! Lengths are metres, with x to the right and y downward from the top left corner. Angles are radians from +x
//! toward +y. Times are seconds of world time. Pages skip scenes, so one tells what holds now, and
//! never what just happened. `viewer/types.js` mirrors these types.

use serde::{Deserialize, Serialize};

/// `[x, y]`.
pub type Point = [f64; 2];

/// How something is drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Look {
    /// One of [`looks`](super::looks). Any other name gets a plain figure with a label.
    pub name: String,
    /// A CSS colour for the coat, the shirt or the main part. Without it, a body's is picked by its id.
    pub colour: Option<String>,
}

/// Everything that never changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Layout {
    /// The scenario's name.
    pub name: String,
    /// A sentence about what to watch for. May be empty.
    pub about: String,
    /// Width and height.
    pub size: Point,
    /// In a crowd's world, the spacing at which obstacles and nameless places repeat, wherever they fit whole.
    pub plot: Option<Point>,
    /// World time that one tick takes.
    pub tick_seconds: f64,
    /// What stands in the way.
    pub obstacles: Vec<Obstacle>,
    /// Named areas that bodies walk into.
    pub places: Vec<Place>,
    /// Kinds of object that a click may drop. The first is a click's default.
    pub droppable: Vec<Offer>,
    /// Kinds of agent that a click may add.
    pub addable: Vec<Offer>,
}

/// A footprint on the ground.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Shape {
    /// A disc.
    Circle { centre: Point, radius: f64 },
    /// A box along the axes, from its top left to its bottom right corner.
    Rect { min: Point, max: Point },
}

/// Something that bodies walk round.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Obstacle {
    pub look: Look,
    pub shape: Shape,
    /// Whether it cuts sight cones. A pond does not.
    pub blocks_sight: bool,
}

/// A named area, drawn so that what lies in it stays visible.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Place {
    pub name: String,
    pub look: Look,
    pub shape: Shape,
}

/// A button of the page's toolbar.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Offer {
    /// Shown on the button, and given back in [`Event`](super::Event).
    pub kind: String,
    pub look: Look,
}

/// The world at one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scene {
    pub tick: u64,
    pub time: f64,
    /// `None` in a world where it is always day.
    pub day: Option<Day>,
    pub agents: Vec<Agent>,
    /// Objects on the ground or in the air, but not those that somebody carries.
    pub objects: Vec<Object>,
    /// Of a large world, a scene has only what one page has in view. This is then the number of all agents.
    pub population: Option<usize>,
    /// What is in view, if it is too much or too far away to be described.
    pub dots: Option<Dots>,
}

/// What a page shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct View {
    /// The top left and bottom right corners.
    pub min: Point,
    pub max: Point,
    /// Whether dots are all that it could draw.
    pub far: bool,
    /// The agent that it needs in full, wherever that is.
    pub selected: Option<u64>,
}

/// Agents and objects from far away. Positions are in decimetres.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Dots {
    /// One agent in so many is here. With more than 1, no objects are.
    pub one_in: usize,
    pub looks: Vec<Look>,
    /// Four numbers for each: id, position in `looks`, x and y.
    pub agents: Vec<u64>,
    /// Two for each: x and y.
    pub objects: Vec<u64>,
}

/// The time of day.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Day {
    /// From 1.
    pub number: u64,
    /// From 0 at night to 1 by day. The page eases between values, so a plain 0 or 1 will do.
    pub light: f64,
}

/// A character. One without a mind, such as a scripted enemy, has no emotions and no behavior.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Agent {
    /// The same in every scene, and never reused among agents.
    pub id: u64,
    pub name: String,
    /// Its kind or personality, for the reader.
    pub kind: String,
    pub look: Look,
    pub at: Point,
    pub heading: f64,
    /// Its running actions. Legs move whenever `at` does, whatever the poses.
    pub actions: Vec<Action>,
    /// Where its walk still leads. Drawn for the selected character.
    pub path: Vec<Point>,
    /// Words in a bubble, for as long as the world keeps them here.
    pub speech: Option<String>,
    pub emotions: Vec<Emotion>,
    /// Its foremost behavior and that behavior's phase. Both are empty when there is none.
    pub behavior: String,
    pub phase: String,
    /// What it has in mind under `lookahead`, from the action that is under way. Drawn for the selected character.
    pub way: Vec<WayStep>,
    /// One entry for each hand, the main hand first. A dog's one entry, if any, is its mouth.
    pub hands: Vec<Option<Item>>,
    /// `None` for a body without a bag.
    pub bag: Option<Vec<Item>>,
    pub senses: Senses,
}

/// A running action.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Action {
    /// As source text: `walk_to(food3)`.
    pub text: String,
    /// One of [`looks::POSES`](super::looks::POSES). Any other is shown as `work`, and an empty one not at all.
    pub pose: String,
    /// From 0 to 1, if it takes a known time.
    pub progress: Option<f64>,
}

/// An action or a behavior that a character has in mind.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct WayStep {
    /// As source text: `work(mill)`.
    pub text: String,
    /// Where the first thing or spot that it names is now, leaving out what the character carries.
    pub at: Option<Point>,
}

/// An emotion at the scene's time.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Emotion {
    /// Faces know fear, aggression or anger, joy or happiness, hunger, sadness and fatigue. All get a bar.
    pub name: String,
    /// From 0 to 1.
    pub level: f64,
    pub thresholds: Vec<Threshold>,
}

/// A mark on an emotion's bar.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Threshold {
    /// The belief that it keeps.
    pub belief: String,
    /// Whether the belief holds above `level` or below it.
    pub above: bool,
    /// Where the belief begins.
    pub level: f64,
    /// Where it ends.
    pub until: f64,
    /// Whether it holds now.
    pub holds: bool,
}

/// How far a body's senses reach. 0 is a sense that it lacks.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Senses {
    pub smell: f64,
    pub hearing: f64,
    pub sight: f64,
    /// The whole width of the sight cone, in radians.
    pub sight_angle: f64,
    /// How far it sees outside the cone.
    pub sight_near: f64,
}

/// An object, wherever it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Item {
    /// As programs name it: `axe1`.
    pub name: String,
    pub look: Look,
    /// Words that describe it now. Those in [`looks::STATES`](super::looks::STATES) change the drawing.
    pub states: Vec<String>,
}

/// An object that nobody carries.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Object {
    /// The same in every scene, and never reused among objects.
    pub id: u64,
    #[serde(flatten)]
    pub item: Item,
    pub at: Point,
    /// Whether it has been thrown and has not landed.
    pub flying: bool,
}
