//! Describes the world to the viewer.

mod part;

pub(crate) use part::{is_large, part};

use crate::game::{Game, Layer};
use crate::scenario::model::{self, KindId};
use crate::space::Shape;
use crate::viewer::scene::{self, Layout, Scene};
use crate::world::{Activity, Figure, Roles, Stage, Target, Thing, World};
use body_client::{Emotion, Term};

/// How many seconds an action that takes no time stays on view, and how many words do.
const GESTURE: f64 = 0.8;
const SPEECH: f64 = 2.5;

pub(crate) fn layout(world: &World) -> Layout {
    let model = &world.model;
    let offer = |&kind: &KindId| scene::Offer {
        kind: model.kinds[kind].name.clone(),
        look: look(&model.kinds[kind].look, None),
    };
    let offers =
        |bodies| model.clicks.iter().filter(|&&kind| model.kinds[kind].body.is_some() == bodies).map(offer).collect();
    let obstacle = |it: &model::Scenery| scene::Obstacle {
        look: look(&it.look, None),
        shape: shape(it.barrier.shape),
        blocks_sight: it.barrier.tall,
    };
    let paint = |it: &model::Scenery| scene::Place {
        name: String::new(),
        look: look(&it.look, None),
        shape: shape(it.barrier.shape),
    };
    let place = |thing: &Thing| scene::Place {
        name: thing.name.clone(),
        look: look(&world.kind(thing).look, Some(thing)),
        shape: shape(Shape::Circle { centre: thing.at, radius: world.kind(thing).radius }),
    };
    let places = world.things().filter(|thing| world.kind(thing).place).map(place);
    Layout {
        name: model.name.clone(),
        about: model.about.clone(),
        size: model.size.into(),
        plot: model.crowd.map(|_| model.plot.into()),
        tick_seconds: model.seconds(1),
        obstacles: model.obstacles.iter().map(obstacle).collect(),
        places: model.ground.iter().map(paint).chain(places).collect(),
        droppable: offers(false),
        addable: offers(true),
    }
}

fn look(usual: &model::Look, thing: Option<&Thing>) -> scene::Look {
    let colour = thing.and_then(|thing| thing.colour.clone()).or_else(|| usual.colour.clone());
    scene::Look { name: usual.name.clone(), colour }
}

fn shape(shape: Shape) -> scene::Shape {
    match shape {
        Shape::Rect { min, max } => scene::Shape::Rect { min: min.into(), max: max.into() },
        Shape::Circle { centre, radius } => scene::Shape::Circle { centre: centre.into(), radius },
    }
}

pub(crate) fn scene(game: &Game, layer: &Layer) -> Scene {
    scene_of(game, layer, &game.world.things().collect::<Vec<_>>())
}

fn scene_of(game: &Game, layer: &Layer, things: &[&Thing]) -> Scene {
    let world = &game.world;
    let lies_about = |thing: &&Thing| thing.figure.is_none() && thing.carrier().is_none() && !world.kind(thing).place;
    let object = |thing: &Thing| scene::Object {
        id: thing.id.serial,
        item: item(world, thing),
        at: thing.at.into(),
        flying: thing.is_flying(),
    };
    Scene {
        tick: world.state.tick,
        time: world.seconds(),
        day: world.clock().map(|clock| scene::Day { number: clock.day, light: clock.light }),
        agents: things.iter().filter_map(|thing| agent(game, layer, thing)).collect(),
        objects: things.iter().copied().filter(lies_about).map(object).collect(),
        population: None,
        dots: None,
    }
}

fn item(world: &World, thing: &Thing) -> scene::Item {
    let kind = world.kind(thing);
    let states = kind.states.iter().filter(|(_, condition)| world.holds(condition, &Roles::it(Some(thing.id))));
    let states = states.map(|(state, _)| state.clone()).collect();
    scene::Item { name: thing.name.clone(), look: look(&kind.look, Some(thing)), states }
}

fn agent(game: &Game, layer: &Layer, thing: &Thing) -> Option<scene::Agent> {
    let (world, figure, agent) = (&game.world, thing.figure.as_deref()?, game.agent(thing.id)?);
    let (kind, phase) = (world.kind(thing), layer.phase(agent));
    let personality = figure.personality.map(|personality| &world.model.personalities[personality].name);
    let model::Senses { smell, hearing, sight, angle, near } = figure.senses;
    let items = |in_hand: bool| {
        let ids = figure.carried.iter().filter(move |id| figure.in_hand.contains(id) == in_hand);
        ids.filter_map(|&id| world.get(id)).map(|thing| item(world, thing))
    };
    let turns = figure.activities.iter().filter_map(|activity| match &activity.stage {
        Stage::Moving(walk) => Some(walk.turns.iter().rev()),
        _ => None,
    });
    Some(scene::Agent {
        id: thing.id.serial,
        name: thing.name.clone(),
        kind: personality.filter(|name| !name.is_empty()).unwrap_or(&kind.name).clone(),
        look: look(&kind.look, Some(thing)),
        at: thing.at.into(),
        heading: figure.heading,
        actions: actions(world, figure),
        path: turns.flatten().map(|&turn| turn.into()).collect(),
        speech: figure.speech.as_ref().filter(|(_, tick)| age(world, *tick) < SPEECH).map(|(words, _)| words.clone()),
        emotions: layer.emotions(agent).iter().map(|felt| emotion(felt, world.milliseconds())).collect(),
        behavior: phase.map(|phase| phase.behavior.clone()).unwrap_or_default(),
        phase: phase.map(|phase| phase.phase.clone()).unwrap_or_default(),
        way: layer.way(agent).iter().map(|action| way_step(world, thing, action)).collect(),
        hands: items(true).map(Some).chain(std::iter::repeat(None)).take(kind.hands()).collect(),
        bag: (kind.hands() > 0).then(|| items(false).collect()),
        senses: scene::Senses { smell, hearing, sight, sight_angle: angle, sight_near: near },
    })
}

fn way_step(world: &World, me: &Thing, action: &Term) -> scene::WayStep {
    let locate = |arg: &Term| match (arg, arg.args()) {
        (Term::Atom(name) | Term::String(name), _) => {
            let named = world.get(world.named(name)?)?;
            let standing = world.get(named.carrier().unwrap_or(named.id))?;
            (standing.id != me.id).then(|| standing.at.into())
        }
        (_, &[Term::Number(x), Term::Number(y)]) if arg.name() == Some("at") => Some([x, y]),
        _ => None,
    };
    scene::WayStep { text: action.to_string(), at: action.args().iter().find_map(locate) }
}

fn age(world: &World, tick: u64) -> f64 {
    world.model.seconds(world.state.tick - tick)
}

fn actions(world: &World, figure: &Figure) -> Vec<scene::Action> {
    let gesture = figure.gesture.filter(|(_, tick)| age(world, *tick) < GESTURE).map(|(action, _)| {
        let action = &world.model.actions[action];
        scene::Action { text: action.name.clone(), pose: action.pose.clone(), progress: None }
    });
    figure.activities.iter().map(|activity| action(world, activity)).chain(gesture).collect()
}

fn action(world: &World, activity: &Activity) -> scene::Action {
    let action = &world.model.actions[activity.action];
    let text = match activity.target {
        Target::Thing(id) if let Some(thing) = world.get(id) => format!("{}({})", action.name, thing.name),
        Target::Spot(at) => format!("{}(at({},{}))", action.name, at.x, at.y),
        _ => action.name.clone(),
    };
    let progress = match activity.stage {
        Stage::Working(done) if !action.open => Some(done as f64 / action.ticks.max(1) as f64),
        _ => None,
    };
    // The pose of an action that both walks and works is that of its work.
    let on_the_way = matches!(activity.stage, Stage::Moving(_)) && action.ticks > 0;
    scene::Action { text, pose: if on_the_way { "walk".to_owned() } else { action.pose.clone() }, progress }
}

fn emotion(emotion: &Emotion, milliseconds: u64) -> scene::Emotion {
    let threshold = |it: &body_client::Threshold| scene::Threshold {
        belief: it.belief.clone(),
        above: it.above,
        level: it.level,
        until: it.until,
        holds: it.holds,
    };
    let thresholds = emotion.thresholds.iter().map(threshold).collect();
    scene::Emotion { name: emotion.name.clone(), level: emotion.level_at(milliseconds), thresholds }
}
