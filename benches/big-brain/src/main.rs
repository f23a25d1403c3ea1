//! The options of `scores` on big-brain, as a process that `mindwire-bench` plays against.

#[path = "../../src/reacting/needs.rs"]
mod needs;
#[path = "../../src/reacting/side.rs"]
#[expect(dead_code, reason = "other sides are compared at each tick")]
mod side;

use std::{io, mem};

use anyhow::{Result, ensure};
use bevy::prelude::*;
use big_brain::prelude::*;

use needs::{FACTS, NEEDS, SQUARED, level, need_of};
use side::{Actions, Change, Compared, Side};

/// A thinker takes five turns to begin, and big-brain spreads a turn of all over several updates if it takes 10 ms.
const QUIET_UPDATES: usize = 30;

#[derive(Component)]
struct Needs([f32; NEEDS]);

#[derive(Component)]
struct Number(u32);

#[derive(Default, Resource)]
struct Doing(Actions);

#[derive(Clone, Component, Debug, ScorerBuilder)]
struct Urge<const NEED: usize>;

#[derive(ActionBuilder, Clone, Component, Debug)]
struct Act<const NEED: usize>;

fn score<const NEED: usize>(actors: Query<&Needs>, mut scorers: Query<(&Actor, &mut Score), With<Urge<NEED>>>) {
    for (Actor(actor), mut score) in &mut scorers {
        if let Ok(Needs(levels)) = actors.get(*actor) {
            score.set(if NEED < SQUARED { levels[NEED] * levels[NEED] } else { levels[NEED] });
        }
    }
}

fn act<const NEED: usize>(
    mut doing: ResMut<Doing>,
    actors: Query<&Number>,
    mut actions: Query<(&Actor, &mut ActionState), With<Act<NEED>>>,
) {
    for (Actor(actor), mut state) in &mut actions {
        let number = || actors.get(*actor).expect("no agent is despawned").0;
        match *state {
            ActionState::Requested => {
                doing.0.start(number(), NEED as u32 + 1);
                *state = ActionState::Executing;
            }
            ActionState::Cancelled => {
                doing.0.stop(number());
                *state = ActionState::Failure;
            }
            _ => {}
        }
    }
}

struct Brains {
    app: App,
    /// Each agent's entity and facts.
    agents: Vec<(Entity, u64)>,
}

impl Brains {
    fn new(agents: Vec<u64>) -> Brains {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, BigBrainPlugin::new(PreUpdate))).init_resource::<Doing>();
        macro_rules! add_options {
            ($($need:literal)*) => {{
                app.add_systems(PreUpdate, ($(score::<$need>,)*).in_set(BigBrainSet::Scorers));
                app.add_systems(PreUpdate, ($(act::<$need>,)*).in_set(BigBrainSet::Actions));
                || Thinker::build().picker(Highest)$(.when(Urge::<$need>, Act::<$need>))*
            }};
        }
        let thinker = add_options!(0 1 2 3 4 5 6 7);
        app.finish();
        app.cleanup();
        let spawn = |(number, facts)| {
            let needs = Needs(std::array::from_fn(|need| level(facts, need)));
            (app.world_mut().spawn((Number(number), needs, thinker())).id(), facts)
        };
        let agents = (0..).zip(agents).map(spawn).collect();
        Brains { app, agents }
    }

    fn update(&mut self, actions: &mut Actions) {
        self.app.world_mut().resource_mut::<Doing>().0 = mem::take(actions);
        self.app.update();
        *actions = mem::take(&mut self.app.world_mut().resource_mut::<Doing>().0);
    }
}

impl Side for Brains {
    fn tick(&mut self, changes: &[Change], actions: &mut Actions) -> Result<()> {
        for &Change { agent, fact } in changes {
            let ((entity, facts), need) = (&mut self.agents[agent as usize], need_of(fact));
            *facts ^= 1 << fact;
            let mut needs = self.app.world_mut().get_mut::<Needs>(*entity).expect("every agent has needs");
            needs.0[need] = level(*facts, need);
        }
        self.update(actions);
        Ok(())
    }

    fn settle(&mut self, actions: &mut Actions) {
        let mut quiet = 0;
        while quiet < QUIET_UPDATES {
            let starts = actions.starts;
            self.update(actions);
            quiet = if actions.starts == starts { quiet + 1 } else { 0 };
        }
    }
}

fn main() -> Result<()> {
    side::serve(io::stdin().lock(), io::stdout(), Compared::EachRound, |facts, agents, _| {
        ensure!(facts == FACTS, "there cannot be {facts} facts");
        Ok(Box::new(Brains::new(agents)))
    })
}
