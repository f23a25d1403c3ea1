//! The game asks what an agent believes.

use super::Puppet;
use super::invariants::{assert_same, run};
use super::programs::program;
use crate::{BodyFrame, Question};

fn asking(agent: u64, condition: &str) -> BodyFrame {
    BodyFrame {
        questions: vec![Question { id: 1, agent, condition: condition.into() }],
        still: true,
        ..BodyFrame::default()
    }
}

impl Puppet {
    pub(super) fn ask(&mut self, condition: &str) -> String {
        let reply = self.world.step(asking(1, condition)).replies.remove(0);
        let solutions = reply.solutions.map(|all| mind_lang::Term::list(all).to_string());
        format!("{} {}", reply.variables.join(","), solutions.unwrap_or_else(|why| why))
    }
}

#[test]
fn a_question_gives_each_solution_with_its_named_variables() {
    let mut puppet =
        Puppet::new("owes(bob, 3). owes(cy, 9). owes(di, 12). deep(Who) :- owes(Who, N) & N > 5. loop :- loop.");
    assert_eq!(
        puppet.ask("deep(Who) & owes(Who, N) & owes(_Other, _)"),
        "Who,N [[cy,9],[cy,9],[cy,9],[di,12],[di,12],[di,12]]"
    );
    assert_eq!((puppet.ask("deep(cy)"), puppet.ask("deep(bob)")), (" [[]]".to_owned(), " []".to_owned()));
    assert_eq!(puppet.ask("owes(bob, N). "), "N [[3]]");
    for (mistake, cause) in
        [("deep(", "expected"), ("loop", "limit"), ("owes(W, N) & N + W > 1", "number"), ("", "expected")]
    {
        assert!(puppet.ask(mistake).contains(cause), "{}", puppet.ask(mistake));
    }
    puppet.ask(".abolish(owes(_, _))");
    assert!(puppet.believes("deep(cy)"));
}

#[test]
fn asking_changes_no_run() {
    for seed in 0..20 {
        let source = program(seed, false);
        let asked = run(&source, seed, true, |chaos| _ = chaos.world.step(asking(1, ".random(X) & not f0")));
        assert_same(&run(&source, seed, true, |_| ()).log, &asked.log);
    }
}
