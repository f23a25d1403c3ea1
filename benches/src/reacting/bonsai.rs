//! The structure as a bonsai-bt tree of the library's reactive nodes, with the facts as its blackboard.

use bonsai_bt::{Action, ActionArgs, BT, Behavior, Event, Failure, RUNNING, Select, Sequence, Success, UpdateArgs};

use super::side::{Actions, Change, Side};
use super::structure::{CHOOSERS, GUARDS, child, guard};

#[derive(Clone, Copy)]
enum Leaf {
    Holds(u32),
    Act(u32),
}

pub struct Bonsai(Vec<BT<Leaf, u64>>);

fn tree(facts: u32, node: u32) -> Behavior<Leaf> {
    if node >= CHOOSERS {
        return Action(Leaf::Act(node));
    }
    let below = |rule| tree(facts, child(node, rule));
    let guarded = |rule| Sequence(vec![Action(Leaf::Holds(guard(facts, node, rule))), below(rule)]).memory(false);
    Select((0..GUARDS).map(guarded).chain([below(GUARDS)]).collect()).memory(false)
}

impl Bonsai {
    pub fn new(facts: u32, agents: Vec<u64>) -> Bonsai {
        let tree = tree(facts, 0);
        Bonsai(agents.into_iter().map(|bits| BT::new(tree.clone(), bits)).collect())
    }
}

impl Side for Bonsai {
    fn tick(&mut self, changes: &[Change], actions: &mut Actions) -> anyhow::Result<()> {
        changes.iter().for_each(|change| *self.0[change.agent as usize].blackboard_mut() ^= 1 << change.fact);
        let event = Event::from(UpdateArgs { dt: 0.033 });
        for (agent, tree) in (0..).zip(&mut self.0) {
            tree.tick(&event, &mut |args: ActionArgs<Event, Leaf>, bits: &mut u64| match *args.action {
                Leaf::Holds(fact) => (if *bits >> fact & 1 == 1 { Success } else { Failure }, args.dt),
                Leaf::Act(leaf) => {
                    actions.keep(agent, leaf);
                    RUNNING
                }
            });
        }
        Ok(())
    }
}
