use super::hddl::{self, Model};
use super::solve::plan;

const POST: &str = "
(define (domain post) ; A carrier takes letters from house to house.
  (:types carrier letter - thing house)
  (:predicates (at ?t - thing ?h - house) (holds ?c - carrier ?l - letter) (lane ?a ?b - house) (dog ?h - house))
  (:task Deliver :parameters (?l - letter ?to - house))
  (:task go :parameters (?c - carrier ?to - house))
  (:method by-hand :parameters (?l - letter ?from ?to - house ?c - carrier) :task (deliver ?l ?to)
    :subtasks (and (d (hand-in ?c ?l ?to)) (a (go ?c ?from)) (b (take ?c ?l ?from)) (c (go ?c ?to)))
    :ordering (and (< a b) (< b c) (< c d)))
  (:method stay :parameters (?c - carrier ?h - house) :task (go ?c ?h) :precondition (at ?c ?h) :subtasks ())
  (:method walk-on :parameters (?c - carrier ?a ?b ?to - house) :task (go ?c ?to)
    :ordered-subtasks (and (walk ?c ?a ?b) (go ?c ?to)))
  (:action walk :parameters (?c - carrier ?a ?b - house)
    :precondition (and (at ?c ?a) (lane ?a ?b) (not (dog ?b)) (not (= ?a ?b)))
    :effect (and (at ?c ?b) (not (at ?c ?a))))
  (:action take :parameters (?c - carrier ?l - letter ?h - house)
    :precondition (and (at ?c ?h) (at ?l ?h)) :effect (and (holds ?c ?l) (not (at ?l ?h))))
  (:action hand-in :parameters (?c - carrier ?l - letter ?h - house)
    :precondition (and (at ?c ?h) (holds ?c ?l)) :effect (and (at ?l ?h) (not (holds ?c ?l)))))";

fn round(tasks: &str, goal: &str) -> anyhow::Result<Model> {
    let problem = format!(
        "(define (problem round) (:domain post) (:objects Pat - carrier bill - letter inn farm mill - house)
           (:htn {tasks})
           (:init (at pat inn) (at bill inn) (lane inn farm) (lane inn mill) (lane farm mill) (dog farm))
           (:goal {goal}))"
    );
    hddl::read(POST, &problem)
}

const TO_THE_MILL: &str = "==>
3 take Pat bill inn
5 walk Pat inn mill
7 hand-in Pat bill mill
root 1
1 Deliver bill mill -> by-hand 2 3 4 7
2 go Pat inn -> stay
4 go Pat mill -> walk-on 5 6
6 go Pat mill -> stay
<==
";

#[test]
fn a_plan_has_its_decomposition_and_the_declared_spelling() {
    assert_eq!(plan(&round(":subtasks (deliver bill mill)", "()").unwrap()).unwrap(), TO_THE_MILL);
}

#[test]
fn the_goal_decides_among_the_choices_of_the_problem() {
    let tasks = ":parameters (?h - house) :subtasks (deliver bill ?h)";
    for goal in ["(at bill mill)", "(forall (?t - thing) (not (at ?t inn)))"] {
        assert_eq!(plan(&round(tasks, goal).unwrap()).unwrap(), TO_THE_MILL);
    }
}

#[test]
fn a_problem_with_no_plan_is_an_error() {
    assert!(plan(&round(":subtasks (deliver bill farm)", "()").unwrap()).is_err());
}

#[test]
fn a_context_has_what_no_earlier_subtask_can_achieve() {
    // Walking moves no letter, so the letter's place is asked at once, and the carrier's is not.
    let program = hddl::program(&round(":subtasks (deliver bill mill)", "()").unwrap());
    let plan = "@m0 +!t0(V0, V2) : p2(V3) & p6(V0, V1) <- !t1(V3, V1); t3(V3, V0, V1); !t1(V3, V2); t4(V3, V0, V2).";
    assert!(program.lines().any(|line| line == plan), "{program}");
}

#[test]
fn what_cannot_be_translated_is_named() {
    let error = |tasks, goal| format!("{:#}", round(tasks, goal).err().unwrap());
    assert_eq!(
        error(":subtasks (and (a (go pat inn)) (b (go pat mill)))", "()"),
        "the problem's tasks: the subtasks around `(go pat inn)` are not totally ordered"
    );
    assert_eq!(error("", "(or (dog inn) (dog mill))"), "the goal: `or` is not declared");
    assert_eq!(error("", "(dog inn mill)"), "the goal: `(dog inn mill)` does not have the arity 1");
}
