//! Waiting behaviors go in the order that walks least.

use std::collections::BTreeMap;

use mind_lang::Term;

use super::{compile, manifest, spawn, term, thawed};
use crate::{BodyFrame, Command, GoalChange, Manifest, Percept, Report, Settings, World};

const JOBS: &str = "
    behavior visit(Place) { execute { true -> move_to(Place); chop(Place); .done. } }
    behavior fell(Place) { needs axe. execute { true -> move_to(Place); chop(Place); .done. } }
    behavior cut(Place) { needs saw. execute { true -> move_to(Place); chop(Place); .done. } }
    behavior hum { execute { true -> say(hum); .done. } }
    +!wield(_). +!stow(_).";

/// Places are `p(X)` on a road, and the agents begin at 0. The axe is at `p(10)`, and the saw at `p(50)`.
struct Road {
    world: World,
    next: BodyFrame,
    at: BTreeMap<u64, f64>,
    /// Each action but a walk, with the agent's number.
    done: Vec<String>,
    walked: f64,
    goals: u64,
}

fn spot(place: &Term) -> f64 {
    place.args().first().and_then(Term::as_number).unwrap_or(if place.is("axe1", 0) { 10.0 } else { 50.0 })
}

impl Road {
    /// The body declares `distance` with these numbers of arguments.
    fn new(arities: &[usize], agents: u64) -> Road {
        let mut world = World::new(Settings::default());
        world.add_mind("mind", compile(JOBS));
        let percepts = arities.iter().map(|arity| ("distance".to_owned(), *arity)).collect();
        world.add_body(Manifest { percepts, ..manifest() }).unwrap();
        let facts = ["is_a(axe1, axe)", "place(axe1, p(10))", "is_a(saw1, saw)", "place(saw1, p(50))"];
        let percepts = facts.map(|fact| Percept { agent: None, term: term(fact), holds: true }).into();
        let next = BodyFrame { spawns: (1..=agents).map(spawn).collect(), percepts, ..BodyFrame::default() };
        Road {
            world,
            next,
            at: (1..=agents).map(|agent| (agent, 0.0)).collect(),
            done: Vec::new(),
            walked: 0.0,
            goals: 0,
        }
    }

    fn give(&mut self, agent: u64, goals: &str) {
        for goal in goals.split("; ") {
            self.goals += 1;
            self.next.goals.push((agent, GoalChange::Add { id: self.goals, goal: term(goal), priority: None }));
        }
    }

    /// Every action but a search takes one frame. Says whether anything happened.
    fn tick(&mut self) -> bool {
        let time = self.next.time + 100;
        let answer = self.world.step(std::mem::replace(&mut self.next, BodyFrame { time, ..BodyFrame::default() }));
        assert_eq!(answer.problems, []);
        for query in &answer.queries {
            let ends = &query.pattern.args()[..query.pattern.args().len() - 1];
            let length = (spot(&ends[0]) - ends.get(1).map_or(self.at[&query.agent], spot)).abs();
            self.next.answers.push((
                query.id,
                vec![Term::structure("distance", ends.iter().cloned().chain([Term::number(length)]))],
            ));
        }
        for (agent, command) in &answer.commands {
            match command {
                Command::Start(_, action) if action.is("wander", 0) => {}
                Command::Start(id, action) => self.act(*agent, *id, action),
                Command::Cancel(id) => self.next.reports.push((*id, Report::Cancelled)),
                Command::Flush => {}
            }
        }
        !(answer.queries.is_empty() && answer.commands.is_empty())
    }

    fn act(&mut self, agent: u64, id: u64, action: &Term) {
        let target = &action.args()[0];
        self.next.reports.push((id, Report::Succeeded));
        if action.is("move_to", 1) {
            self.walked += (spot(target) - self.at.insert(agent, spot(target)).unwrap()).abs();
            return;
        }
        if action.is("pick_up", 1) || action.is("put_down", 1) {
            assert_eq!(self.at[&agent], spot(target), "{action} away from its home");
            let carrying = Term::structure("carrying", [target.clone()]);
            self.next.percepts.push(Percept { agent: Some(agent), term: carrying, holds: action.is("pick_up", 1) });
        }
        self.done.push(format!("{}{action}", if agent == 1 { "" } else { "other " }));
    }

    fn finish(&mut self) -> String {
        assert!((0..5_000).any(|_| !self.tick()), "it never ends");
        self.done.join("; ")
    }
}

#[test]
fn a_tool_is_fetched_and_put_back_where_he_passes_it() {
    let mut road = Road::new(&[2, 3], 1);
    road.give(1, "cut(p(60)); visit(p(30)); fell(p(70)); visit(p(5))");
    let done = road.finish();
    assert_eq!(road.walked, 130.0, "{done}");
    assert!(
        done.starts_with("chop(p(5)); pick_up(axe1)") && done.ends_with("put_down(axe1)") && road.done.len() == 8,
        "{done}"
    );
}

#[test]
fn they_go_as_they_came_with_no_distances_and_nobody_overtakes_what_is_no_job() {
    for (arities, goals, order) in [
        (&[][..], "visit(p(9)); visit(p(1))", "chop(p(9)); chop(p(1))"),
        (&[2], "visit(p(9)); visit(p(1))", "chop(p(1)); chop(p(9))"),
        (&[2, 3], "visit(p(9)); visit(p(5)); hum; visit(p(1))", "chop(p(5)); chop(p(9)); say(hum); chop(p(1))"),
    ] {
        let mut road = Road::new(arities, 1);
        road.give(1, goals);
        assert_eq!(road.finish(), order);
    }
}

#[test]
fn a_far_job_does_not_wait_for_ever_while_near_ones_keep_coming() {
    let mut road = Road::new(&[2, 3], 1);
    road.give(1, "visit(p(900)); visit(p(1))");
    for _ in 0..40 {
        road.give(1, "visit(p(2))");
        (0..3).for_each(|_| _ = road.tick());
    }
    assert!(road.done.iter().position(|action| action == "chop(p(900))").is_some_and(|at| at <= 5), "{:?}", road.done);
}

#[test]
fn fifty_jobs_are_all_done_in_one_pass_along_the_road() {
    let mut road = Road::new(&[2, 3], 1);
    (0..50).for_each(|job| road.give(1, &format!("fell(p({}))", 11 + job * 37 % 50)));
    while road.tick() {
        assert!(!road.world.is_busy());
        road.world = thawed(&road.world);
    }
    assert_eq!((road.done.len(), &road.done[51][..]), (52, "put_down(axe1)"));
    assert!(road.walked < 150.0, "{}", road.walked);
}

#[test]
fn a_tool_goes_back_at_once_if_somebody_waits_for_it() {
    let mut road = Road::new(&[2, 3], 2);
    road.give(1, "fell(p(20)); visit(p(30)); visit(p(40)); visit(p(45))");
    while road.done.last().is_none_or(|action| action != "pick_up(axe1)") {
        road.tick();
    }
    road.give(2, "fell(p(11))");
    let done = road.finish();
    assert!(
        done.starts_with("pick_up(axe1); chop(p(20)); put_down(axe1)") && done.contains("other chop(p(11))"),
        "{done}"
    );
}

#[test]
fn a_job_whose_tool_another_has_goes_after_the_others() {
    let mut road = Road::new(&[2, 3], 2);
    road.give(2, "fell(p(20))");
    (0..2).for_each(|_| _ = road.tick());
    road.give(1, "fell(p(1)); visit(p(30))");
    let done = road.finish();
    assert!(
        done.find("chop(p(30))") < done.find("chop(p(1))") && done.ends_with("chop(p(1)); put_down(axe1)"),
        "{done}"
    );
}
