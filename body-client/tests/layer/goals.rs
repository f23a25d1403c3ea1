use body_client::proto::{self, goal_change::Change};
use body_client::{AgentId, Ending, GoalId, Notice};

use crate::game::{Kennel, REX, term, wire};

fn succeeded(id: u64) -> proto::MindFrame {
    let outcome = proto::GoalOutcome { agent: 1, id, ending: proto::GoalEnding::Succeeded.into(), reason: None };
    proto::MindFrame { outcomes: vec![outcome], ..Default::default() }
}

#[test]
fn a_goal_ends_once_and_is_then_out_of_reach() {
    let mut world = Kennel::new();
    let id = world.layer.add_goal(REX, term("sit"), None).unwrap();
    assert_eq!(world.frame().goals.len(), 1);
    world.answer(succeeded(id.0));
    world.layer.drop_goal(id);
    world.layer.prioritise(id, 3);
    assert_eq!(world.frame().goals, []);
    world.layer.despawn(&mut world.game, REX);
    assert_eq!(world.game.notices, [Notice::GoalEnded { agent: REX, id, ending: Ending::Succeeded }]);
}

#[test]
fn a_despawn_drops_goals_even_if_an_outcome_is_on_its_way() {
    let mut world = Kennel::new();
    let id = world.layer.add_goal(REX, term("sit"), None).unwrap();
    world.frame();
    world.layer.despawn(&mut world.game, REX);
    world.answer(succeeded(id.0));
    assert_eq!(world.game.notices, [Notice::GoalEnded { agent: REX, id, ending: Ending::Dropped }]);
}

#[test]
fn nobody_takes_a_goal_for_an_unknown_agent() {
    assert_eq!(Kennel::new().layer.add_goal(AgentId(9), term("sit"), None), None);
}

#[test]
fn new_minds_get_the_goals_that_are_still_wanted() {
    let mut world = Kennel::new();
    let [kept, dropped, matched] =
        ["sit", "beg", "fetch(ball)"].map(|goal| world.layer.add_goal(REX, term(goal), Some(1)).unwrap());
    world.layer.prioritise(kept, 7);
    world.layer.drop_goal(dropped);
    world.layer.drop_goals_matching(REX, term("fetch(_)"));
    assert_eq!(world.frame().goals.len(), 6);

    world.layer.resync(&mut world.game);
    let again = |id: GoalId, goal, value| {
        Change::Add(proto::AddGoal {
            id: id.0,
            goal: Some(wire(&term(goal))),
            priority: Some(proto::Priority { value }),
        })
    };
    let expected = [
        again(kept, "sit", 7),
        again(dropped, "beg", 1),
        Change::Drop(dropped.0),
        again(matched, "fetch(ball)", 1),
        Change::Drop(matched.0),
    ];
    assert_eq!(world.frame().goals, expected.map(|change| proto::GoalChange { agent: 1, change: Some(change) }));
    assert_eq!(world.game.notices, []);
}
