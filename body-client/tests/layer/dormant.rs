//! Forgetting the minds that a server remembers.

use body_client::Layer;

use crate::game::{Kennel, dog};

fn forgotten(world: &mut Kennel) -> (String, bool) {
    let frame = world.frame();
    (frame.forget.join(" "), frame.forget_all)
}

#[test]
fn a_forget_goes_out_once_with_the_first_spawns() {
    let mut world = Kennel::untold();
    ["rex", "fido", "rex"].into_iter().for_each(|name| world.layer.forget(name));
    world.layer.forget_all();
    world.layer.resync(&mut world.game);
    assert_eq!(forgotten(&mut world), ("fido rex".into(), true));
    assert_eq!(forgotten(&mut world), ("".into(), false));
}

#[test]
fn a_forget_outlasts_a_resync_and_spares_the_living() {
    let mut world = Kennel::new();
    world.spawn("pup");
    ["rex", "fido"].into_iter().for_each(|name| world.layer.forget(name));
    world.layer.forget_all();
    world.layer.resync(&mut world.game);
    assert_eq!(forgotten(&mut world), ("fido pup".into(), false));
    assert_eq!(forgotten(&mut world), ("".into(), true));
}

#[test]
fn a_forget_that_waits_is_saved() {
    let mut world = Kennel::new();
    world.layer.forget("fido");
    world.layer.forget_all();
    world.layer = Layer::load([dog()], &world.layer.save().unwrap()).unwrap();
    assert_eq!(forgotten(&mut world), ("fido".into(), true));
}
