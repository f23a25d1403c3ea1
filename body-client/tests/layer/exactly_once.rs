//! Every action ends exactly once, for the game and on the wire, whatever crosses whatever.

use std::collections::{BTreeMap, BTreeSet};

use body_client::proto::{self, ActionStatus, command::Order};
use body_client::{AgentId, Notice};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::game::{Kennel, start, term};

#[derive(Clone, Debug)]
pub enum Move {
    Start(u64, &'static str),
    /// Any action so far, ended or not.
    Cancel(usize),
    Flush(u64),
    Spawn,
    Despawn(u64),
    Sense(u64),
    Block(bool),
    Tick,
    Frame,
    Resync,
}

pub fn any_move() -> impl Strategy<Value = Move> {
    let actions = &["walk(0)", "walk(1)", "walk(3)", "walk(far)", "jump(2)", "wag", "flick", "yap", "fly"][..];
    prop_oneof![
        16 => (1..5u64, proptest::sample::select(actions)).prop_map(|(agent, action)| Move::Start(agent, action)),
        8 => (0..99usize).prop_map(Move::Cancel),
        2 => (1..5u64).prop_map(Move::Flush),
        3 => Just(Move::Spawn),
        1 => (1..5u64).prop_map(Move::Despawn),
        2 => (1..5u64).prop_map(Move::Sense),
        2 => any::<bool>().prop_map(Move::Block),
        8 => Just(Move::Tick),
        6 => Just(Move::Frame),
        1 => Just(Move::Resync),
    ]
}

/// What a mind server would know, checking each frame as one would.
#[derive(Debug, Default, PartialEq)]
pub struct Minds {
    agents: BTreeSet<u64>,
    /// The agent of each action, by id from 1.
    ordered: Vec<u64>,
    open: BTreeMap<u64, u64>,
}

impl Minds {
    pub fn with_rex() -> Minds {
        Minds { agents: [1].into(), ..Minds::default() }
    }

    fn read(&mut self, frame: proto::BodyFrame) {
        for agent in frame.despawns {
            assert!(self.agents.remove(&agent), "despawn of an unknown agent");
            self.open.retain(|_, whose| *whose != agent);
        }
        assert!(frame.spawns.iter().all(|spawn| self.agents.insert(spawn.agent)), "second spawn");
        assert!(frame.percepts.iter().all(|percept| self.agents.contains(&percept.agent)), "percept for nobody");
        for report in frame.reports {
            assert!(self.open.contains_key(&report.action), "{report:?} is for an action that is over");
            if report.status() != ActionStatus::Started {
                self.open.remove(&report.action);
            }
        }
    }

    pub fn play(&mut self, world: &mut Kennel, next: Move) {
        match next {
            Move::Start(agent, action) if self.agents.contains(&agent) => {
                self.ordered.push(agent);
                self.open.insert(self.ordered.len() as u64, agent);
                world.order(AgentId(agent), [start(self.ordered.len() as u64, action)]);
            }
            Move::Cancel(pick) if !self.ordered.is_empty() => {
                let index = pick % self.ordered.len();
                world.order(AgentId(self.ordered[index]), [Order::Cancel(index as u64 + 1)]);
            }
            Move::Start(..) | Move::Cancel(_) => {}
            Move::Flush(agent) => world.order(AgentId(agent), [Order::Flush(proto::Flush {})]),
            Move::Spawn => _ = world.spawn("pup"),
            Move::Despawn(agent) => world.layer.despawn(&mut world.game, AgentId(agent)),
            Move::Sense(agent) => world.layer.senses().add(AgentId(agent), term("cat")),
            Move::Block(blocked) => world.game.blocked = blocked,
            Move::Tick => drop(world.tick()),
            Move::Frame => self.read(world.frame()),
            Move::Resync => {
                world.layer.resync(&mut world.game);
                *self = Minds { ordered: std::mem::take(&mut self.ordered), ..Minds::default() };
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_action_ends_exactly_once(moves in proptest::collection::vec(any_move(), 1..120)) {
        let mut world = Kennel::new();
        let mut minds = Minds::with_rex();
        for next in moves {
            minds.play(&mut world, next);
        }
        world.layer.cancel_all(&mut world.game);
        minds.read(world.frame());
        prop_assert_eq!(minds.open, BTreeMap::new(), "the minds still wait");
        prop_assert_eq!(world.game.posed, BTreeSet::new(), "not back in the neutral pose");

        let (mut started, mut ended) = (BTreeSet::new(), BTreeSet::new());
        for notice in world.game.notices {
            match notice {
                Notice::Started { id, .. } => prop_assert!(started.insert(id)),
                Notice::Ended { id, .. } => prop_assert!(started.contains(&id) && ended.insert(id)),
                _ => {}
            }
        }
        prop_assert_eq!(started, ended);
    }
}
