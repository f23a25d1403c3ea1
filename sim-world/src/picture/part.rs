//! The part of a large world that one page has in view. What it costs to send and draw has a bound.

use super::{look, scene_of};
use crate::game::{Game, Layer};
use crate::viewer::scene::{Dots, Scene, View};
use crate::world::{Thing, World};
use rustc_hash::FxHashMap;

/// A world of no more things is shown whole, and all pages share the scene.
const WHOLE: usize = 600;
/// So many agents have a card in the page's list, wherever they are.
const LISTED: usize = 24;
/// With more in view, they are dots.
const MOST_AGENTS: usize = 400;
const MOST_OBJECTS: usize = 1500;
const MOST_DOTS: usize = 10_000;

pub(crate) fn is_large(world: &World) -> bool {
    world.count() > WHOLE
}

pub(crate) fn part(game: &Game, layer: &Layer, view: &View) -> Scene {
    let world = &game.world;
    let (mut agents, mut objects) = (Vec::new(), Vec::new());
    for (slot, kind) in world.inside(view.min.into(), view.max.into()).filter(|(_, kind)| !kind.place) {
        if kind.body.is_some() { &mut agents } else { &mut objects }.push(slot);
    }
    let selected = view.selected.and_then(|serial| game.body_numbered(serial));
    let mut described: Vec<&Thing> =
        game.bodies().take(LISTED).chain(selected).filter_map(|id| world.get(id)).collect();
    let as_dots = view.far || agents.len() > MOST_AGENTS || objects.len() > MOST_OBJECTS;
    if !as_dots {
        described.extend(agents.iter().chain(&objects).filter_map(|&slot| world.in_slot(slot)));
    }
    described.sort_unstable_by_key(|thing| thing.id);
    described.dedup_by_key(|thing| thing.id);
    let dots = as_dots.then(|| dots(world, &agents, &objects, view.selected));
    Scene { population: Some(game.bodies().len()), dots, ..scene_of(game, layer, &described) }
}

/// Of the things in these slots, without the selected one.
fn dots(world: &World, agents: &[usize], objects: &[usize], selected: Option<u64>) -> Dots {
    // A power of two, so that the same ones are drawn while the view shifts.
    let one_in = agents.len().div_ceil(MOST_DOTS).next_power_of_two();
    // Slots run along the ground, so every nth would make stripes.
    let is_drawn =
        |slot: &&usize| ((**slot as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40).is_multiple_of(one_in as u64);
    let decimetres = |thing: &Thing| (thing.at * 10.0).to_array().map(|length| length as u64);
    let (mut dots, mut looks) = (Dots { one_in, ..Dots::default() }, FxHashMap::default());
    let agents = agents.iter().filter(is_drawn).filter_map(|&slot| world.in_slot(slot));
    for thing in agents.filter(|thing| Some(thing.id.serial) != selected) {
        let look = *looks.entry((thing.kind, &thing.colour)).or_insert_with(|| {
            dots.looks.push(look(&world.kind(thing).look, Some(thing)));
            dots.looks.len() as u64 - 1
        });
        dots.agents.extend([thing.id.serial, look].into_iter().chain(decimetres(thing)));
    }
    if one_in == 1 && objects.len() <= MOST_DOTS {
        dots.objects.extend(objects.iter().filter_map(|&slot| world.in_slot(slot)).flat_map(decimetres));
    }
    dots
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scenario;
    use crate::trace::Trace;

    /// Of a field with one sheep and one bale in each 10 m by 10 m.
    fn seen(sheep: usize, view: View) -> Scene {
        let text = format!(
            "version = 1\nsize = [10, 10]\ncrowd = {{ of = 'sheep', count = {sheep} }}\nbodies.sheep.actions = []\n\
             kinds.hay = {{}}\nagents = {{ body = 'sheep', count = 1 }}\nobjects = {{ kind = 'hay', count = 1 }}"
        );
        let scenario = Scenario::parse("field", "world.toml", text.as_bytes()).unwrap();
        let (game, layer) = Game::new(&scenario, 1, Trace::new(None)).unwrap();
        assert!(is_large(&game.world));
        part(&game, &layer, &view)
    }

    #[test]
    fn a_near_view_describes_what_is_in_it_and_the_listed_and_selected_agents() {
        let scene = seen(900, View { min: [100.0, 100.0], max: [150.0, 150.0], far: false, selected: Some(1800) });
        assert_eq!((scene.agents.len(), scene.objects.len(), scene.population), (LISTED + 25 + 1, 25, Some(900)));
        assert_eq!((scene.agents.last().unwrap().name.as_str(), scene.dots), ("sheep900", None));
    }

    #[test]
    fn a_full_view_has_dots_and_never_many_more_than_the_most() {
        let all = View { min: [-1e300, -5.0], max: [1e300, 1e300], ..View::default() };
        let dots = seen(900, all).dots.unwrap();
        assert_eq!((dots.one_in, dots.agents.len() / 4, dots.objects.len() / 2), (1, 900, 900));
        let dots = seen(24_000, all).dots.unwrap();
        assert_eq!((dots.one_in, dots.objects.len(), dots.looks.len()), (4, 0, 1));
        assert!((5_700..6_300).contains(&(dots.agents.len() / 4)));
    }

    #[test]
    fn a_view_that_is_inside_out_or_of_nobody_is_empty() {
        let scene = seen(900, View { min: [200.0, 90.0], max: [10.0, 200.0], far: false, selected: Some(u64::MAX) });
        assert_eq!((scene.agents.len(), scene.objects.len()), (LISTED, 0));
    }
}
