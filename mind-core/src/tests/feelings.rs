//! Emotions with arguments, half-lives and fading beliefs: over time, and through saves and edits.

use super::{Puppet, compile, loaded, spawn};
use crate::{Decay, RunningActions, Spawn};

const GRUDGES: &str = "emotion anger(Who) { halflife 10s. grudge(Who) above 0.5 until 0.2. }
    remember seen(_) for 20s.
    +hit(Who) <- .feel(anger(Who), 0.8); +seen(Who).";

fn wait(puppet: &mut Puppet, time: u64) {
    puppet.time += time - 100;
    puppet.tick();
}

#[test]
fn a_level_halves_with_one_alarm_for_each_threshold_and_is_then_forgotten() {
    let mut puppet = Puppet::new(&GRUDGES.replace("; +seen(Who)", ""));
    puppet.event("hit(bob)");
    let (began, told) = (puppet.time, puppet.last.emotions[0].clone());
    assert_eq!((&told.name[..], told.level, told.decay), ("anger(bob)", 0.8, Some(Decay { halflife: 1e4, rest: 0.0 })));
    assert_eq!((&told.thresholds[0].belief[..], told.thresholds[0].holds), ("grudge(bob)", true));
    assert_eq!(puppet.world.next_time(), Some(began + 20_001));
    wait(&mut puppet, 10_000);
    assert!(puppet.believes("emotion(anger(bob), 0.4) & grudge(bob) & emotion(anger(ann), 0)"));
    wait(&mut puppet, 10_100);
    assert!(puppet.believes("not grudge(bob)"));
    wait(&mut puppet, 80_000);
    assert_eq!(puppet.last.emotions.iter().map(|it| (it.level, it.is_over)).collect::<Vec<_>>(), [(0.0, true)]);
    assert_eq!((puppet.world.next_time(), puppet.world.agents().map(|it| it.feelings().about.len()).sum()), (None, 0));
}

#[test]
fn a_plain_emotion_decays_toward_the_start_of_its_personality_while_no_rate_applies() {
    let source =
        "emotion mood { start 0.5. halflife 1s. rate -0.1 while rain. glad above 0.7. } +gift <- .feel(mood, 0.4).";
    let mut puppet = Puppet::with(source, Spawn { personality: vec![("mood.start".into(), 0.2)], ..spawn(1) });
    puppet.event("gift");
    wait(&mut puppet, 1000);
    assert!(puppet.believes("emotion(mood, 0.4)"));
    wait(&mut puppet, 60_000);
    puppet.sense("rain", true);
    wait(&mut puppet, 1000);
    assert!(puppet.believes("emotion(mood, 0.1)"));
}

#[test]
fn a_personality_sets_a_threshold_for_every_value() {
    let mut puppet = Puppet::with(GRUDGES, Spawn { personality: vec![("anger.grudge".into(), 0.9)], ..spawn(1) });
    puppet.event("hit(bob)");
    assert!(puppet.believes("not grudge(bob)"));
    puppet.event("hit(bob)");
    assert!(puppet.believes("grudge(bob)"));
}

#[test]
fn grudges_and_memories_go_on_through_a_save_a_patch_and_a_reload() {
    let edited = GRUDGES.replace("above 0.5", "above 0.6") + " other.";
    for (source, is_reload) in [(GRUDGES, false), (&edited, false), (&edited, true)] {
        let mut puppet = Puppet::new(GRUDGES);
        puppet.event("hit(bob)");
        wait(&mut puppet, 10_000);
        match is_reload {
            true => puppet.world.add_mind("mind", compile(source)),
            false => puppet.world = loaded(&puppet.world, source, RunningActions::Running),
        }
        puppet.tick();
        wait(&mut puppet, 9_800);
        assert!(puppet.believes("grudge(bob) & seen(bob)"), "{source}");
        wait(&mut puppet, 200);
        assert!(puppet.believes("not grudge(bob) & not seen(bob)"), "{source}");
    }
}

#[test]
fn an_edit_makes_beliefs_begin_to_fade_or_cease_to() {
    let (without, with) = ("+tell(X) <- +news(X).", "+tell(X) <- +news(X). remember news(_) for 5s.");
    for (before, after, stays) in [(without, with, false), (with, without, true)] {
        let mut puppet = Puppet::new(before);
        puppet.event("tell(war)");
        puppet.world = loaded(&puppet.world, after, RunningActions::Running);
        wait(&mut puppet, 6_000);
        assert_eq!(puppet.believes("news(war)"), stays);
    }
}

#[test]
fn a_percept_whose_annotations_change_is_believed_for_as_long_as_it_is_perceived() {
    let mut puppet = Puppet::new("remember foe(_) for 1s.");
    puppet.sense("foe(orc)[far]", true);
    puppet.sense("foe(orc)[far]", false);
    puppet.sense("foe(orc)[near]", true);
    wait(&mut puppet, 5_000);
    assert!(puppet.believes("foe(orc)[near] & not foe(orc)[far]"));
}
