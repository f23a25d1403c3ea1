//! Plans under `lookahead`: finding a way, following it, and repairing it.

use super::{Puppet, compile, loaded, term, thawed};
use crate::{BodyFrame, Percept, Report, RunningActions};

/// `chop` buys, and `hone` borrows.
const DINNER: &str = "price(herbs, 4). price(wine, 8).
    effect chop(X) : coins(C) & price(X, P) & C >= P & not sold_out(X) <- -+coins(C - P).
    +!get(X) : price(X, _)   <- move_to(shop); chop(X).
    +!get(X) : lends(Who, X) <- move_to(Who); hone(X).
    @[lookahead] +!dinner <- !get(herbs); !get(wine); eat(it).
    +go <- !dinner.
    -!dinner[reason(Why)] <- say(Why).";

fn changes(percepts: &str) -> Vec<Percept> {
    let percept = |text: &str| Percept { agent: Some(1), term: term(&text[1..]), holds: text.starts_with('+') };
    percepts.split_terminator("; ").map(percept).collect()
}

impl Puppet {
    /// With these percepts, and then the event `go`.
    fn going(source: &str, percepts: &str) -> (Puppet, String) {
        let mut puppet = Puppet::new(source);
        puppet.change(percepts);
        let commands = puppet.event("go");
        (puppet, commands)
    }

    fn change(&mut self, percepts: &str) -> String {
        self.frame(BodyFrame { percepts: changes(percepts), ..BodyFrame::default() })
    }

    fn end(&mut self, action: &str, report: Report, percepts: &str) -> String {
        self.frame(BodyFrame {
            percepts: changes(percepts),
            reports: vec![(self.id(action), report)],
            ..BodyFrame::default()
        })
    }

    fn finish(&mut self, action: &str, percepts: &str) -> String {
        self.end(action, Report::Succeeded, percepts)
    }

    /// Lets each action succeed, and gives them all from the one that was started last.
    fn run_out(&mut self) -> String {
        let first = self.started.len() - 1;
        for at in first.. {
            let Some((_, action)) = self.started.get(at).cloned() else { break };
            self.finish(&action, "");
        }
        self.started[first..].iter().map(|(_, action)| &action[..]).collect::<Vec<_>>().join("; ")
    }

    fn searches(&self) -> usize {
        self.last.trace.iter().filter(|line| line.kind == "way").count()
    }
}

fn actions(source: &str, percepts: &str) -> String {
    Puppet::going(source, percepts).0.run_out()
}

#[test]
fn he_borrows_the_herbs_as_buying_them_would_leave_too_little_for_the_wine() {
    let (mut puppet, commands) = Puppet::going(DINNER, "+coins(10); +lends(ann, herbs)");
    assert_eq!(commands, "start move_to(ann)");
    assert_eq!(
        puppet.last.ways,
        [(1, term("[move_to(ann), hone(herbs), move_to(shop), chop(wine), eat(it)]").items().cloned().collect())]
    );
    assert_eq!(puppet.finish("move_to(ann)", ""), "start hone(herbs)");
    assert_eq!(puppet.finish("hone(herbs)", ""), "start move_to(shop)");
    assert_eq!(puppet.finish("move_to(shop)", ""), "start chop(wine)");
    assert_eq!(puppet.finish("chop(wine)", "-coins(10); +coins(2)") + &puppet.problems(), "start eat(it)");
    assert_eq!((puppet.finish("eat(it)", ""), &puppet.last.ways[..]), (String::new(), &[(1, Vec::new())][..]));
    assert!(puppet.believes("coins(2) & not .intend(_)"));
}

#[test]
fn with_no_way_nothing_is_begun_and_the_author_hears_how_far_the_best_attempt_got() {
    assert_eq!(Puppet::going(DINNER, "+coins(10)").1, "start say(no_way)");
    let (puppet, commands) = Puppet::going(&DINNER.replace("-!dinner", "-!other"), "+coins(10)");
    let told = "it has no way: after `move_to(shop)`, `chop(herbs)` and `move_to(shop)`, `chop(wine)` needs `C >= P`, which would be `6 >= 8`";
    assert!(commands.is_empty() && puppet.problems().contains(told), "{}", puppet.problems());
    assert_eq!(actions(&format!("{DINNER} +!dinner <- eat(crust)."), "+coins(10)"), "eat(crust)");
}

#[test]
fn bindings_of_contexts_tests_and_actions_are_choices_too() {
    let source = "item(a). item(b). item(c). effect chop(X) : item(X) & X \\== a <- +cut(X). @[lookahead] +go";
    for plan in
        [": item(X) <- hone(X); X == c", "<- ?item(X); hone(X); X == c", "<- .member(X, [a, c]); hone(X); X == c"]
    {
        assert_eq!(actions(&format!("{source} {plan}."), ""), "hone(c)", "{plan}");
    }
    assert_eq!(actions(&format!("{source} <- chop(X); X \\== b; hone(X)."), ""), "chop(c); hone(c)");
    assert_eq!(actions(&format!("{source} <- !pick(X); X == c; hone(X). +!pick(X) : item(X)."), ""), "hone(c)");
    assert_eq!(
        actions(&format!("{source} <- ?far(X); X == c; hone(X). +?far(X) : item(X) <- say(X)."), ""),
        "say(c); hone(c)"
    );
}

#[test]
fn what_is_imagined_and_taken_back_leaves_beliefs_in_their_order() {
    let source = "sack(a). sack(b). sack(c). effect chop(X) <- -sack(X). @[lookahead] +go <- !use.
        +!use <- chop(b); chop(c); .fail. +!use : sack(X) & X \\== a <- hone(X).";
    assert_eq!(actions(source, ""), "hone(b)");
}

#[test]
fn branches_loops_and_own_beliefs_are_imagined_and_messages_and_prints_are_not() {
    let source = "n(0). item(a). item(b). loud :- .print(loud).
        @[lookahead] +go : loud <- .print(once); for (item(X)) { !count(X) }; while (n(N) & N < 5) { -+n(N + 1) };
            if (n(5)) { (hone(left) |&| !side) } else { .fail }; ?sided; eat(it).
        +!count(X) : n(N) <- -+n(N + 9). +!count(X) : n(N) <- -+n(N + 1); chop(X). +!side <- +sided.";
    let (mut puppet, commands) = Puppet::going(source, "");
    assert_eq!((commands, puppet.last.printed.len()), ("start chop(a)".to_owned(), 2));
    assert_eq!(puppet.run_out(), "chop(a); chop(b); hone(left); eat(it)");
}

#[test]
fn the_cheapest_way_is_taken_and_a_goal_below_itself_is_a_dead_end() {
    let source = |flag| {
        format!(
            "road(a, b, 1). road(b, a, 1). road(a, d, 9). road(b, c, 2). road(c, d, 3).
            effect [cost(D)] move_to(P) : at(Here) & road(Here, P, D) <- -+at(P).
            +!reach(P) : at(P). +!reach(P) : at(Here) & road(Here, Next, _) & (Next == P | true) <- move_to(Next); !reach(P).
            @[{flag}] +go <- !reach(d)."
        )
    };
    let way = |flag, percepts| {
        Puppet::going(&source(flag), percepts).0.last.ways.pop().map(|(_, it)| mind_lang::Term::list(it).to_string())
    };
    assert_eq!(way("lookahead(cheapest)", "+at(a)").unwrap(), "[move_to(b),move_to(c),move_to(d)]");
    assert_eq!(way("lookahead(cheapest)", "+at(a); +road(a, d, 5)").unwrap(), "[move_to(d)]");
    assert_eq!(way("lookahead", "+at(e); +road(e, f, 1); +road(f, e, 1)"), None);
}

#[test]
fn a_way_that_still_goes_through_is_kept_whatever_changes() {
    let (mut puppet, _) = Puppet::going(DINNER, "+coins(10); +lends(ann, herbs)");
    for percepts in ["-coins(10); +coins(30)", "+lends(bob, herbs)", "+rain"] {
        assert_eq!((puppet.change(percepts), puppet.searches()), (String::new(), 0));
    }
    assert_eq!(puppet.finish("move_to(ann)", ""), "start hone(herbs)");
}

#[test]
fn coins_that_go_before_the_report_are_not_spent_twice() {
    let (mut puppet, _) = Puppet::going(DINNER, "+coins(12); +lends(ann, wine)");
    puppet.finish("move_to(shop)", "");
    assert_eq!(
        (puppet.change("-coins(12)"), puppet.change("+coins(8)"), puppet.searches()),
        (String::new(), String::new(), 0)
    );
    assert_eq!(puppet.finish("chop(herbs)", "") + &puppet.problems(), "start move_to(shop)");
    assert_eq!(puppet.finish("move_to(shop)", ""), "start chop(wine)");
}

#[test]
fn a_later_step_gets_another_way_while_the_action_goes_on() {
    let (mut puppet, _) = Puppet::going(DINNER, "+coins(12); +lends(ann, wine); +lends(bob, herbs)");
    assert_eq!((puppet.change("+sold_out(wine)"), puppet.searches()), (String::new(), 1));
    puppet.finish("move_to(shop)", "");
    puppet.finish("chop(herbs)", "-coins(12); +coins(8)");
    assert_eq!(puppet.run_out(), "move_to(ann); hone(wine); eat(it)");
}

#[test]
fn the_innermost_goal_that_has_another_way_takes_it_at_once() {
    let (mut puppet, _) = Puppet::going(DINNER, "+coins(12); +lends(ann, herbs)");
    assert_eq!(puppet.change("-coins(12); +coins(9)"), "cancel move_to(shop); start move_to(ann)");
    puppet.end("move_to(shop)", Report::Cancelled, "");
    assert_eq!(puppet.finish("move_to(ann)", ""), "start hone(herbs)");
    assert_eq!(puppet.change("+sold_out(wine)"), "cancel hone(herbs); start say(no_way)");
}

#[test]
fn no_finished_step_is_repeated() {
    let source = "effect chop(X) : open(X). effect hone(work) <- +paid.
        @[lookahead] +go : shop(S) <- hone(work); .send(ann, tell, off); !wash; move_to(S); chop(S).
        +!wash <- say(one); eat(two).";
    let (mut puppet, _) = Puppet::going(source, "+shop(b); +shop(a); +open(a); +open(b)");
    puppet.finish("hone(work)", "+paid");
    assert_eq!(puppet.finish("say(one)", ""), "start eat(two)");
    assert_eq!(puppet.change("-open(a)"), "", "the new way has the same action next");
    assert_eq!((puppet.finish("eat(two)", ""), puppet.last.messages.len()), ("start move_to(b)".to_owned(), 0));
    assert_eq!(puppet.run_out(), "move_to(b); chop(b)");
}

#[test]
fn he_walks_back_if_the_new_way_needs_him_where_he_was() {
    let source = "effect move_to(P) <- -+at(P). effect chop(P) : at(P) & open(P).
        @[lookahead] +go <- move_to(a); hone(it); move_to(b); eat(it); chop(b).
        +go <- move_to(a); hone(it); chop(a).";
    let (mut puppet, _) = Puppet::going(source, "+open(a); +open(b)");
    puppet.finish("move_to(a)", "+at(a)");
    puppet.finish("hone(it)", "");
    puppet.finish("move_to(b)", "-at(a); +at(b)");
    assert_eq!(puppet.change("-open(b)"), "cancel eat(it); start move_to(a)");
    puppet.end("eat(it)", Report::Cancelled, "");
    assert_eq!(puppet.finish("move_to(a)", "-at(b); +at(a)"), "start chop(a)");
}

#[test]
fn an_action_that_fails_is_repaired_if_beliefs_say_why_and_otherwise_fails_as_ever() {
    let source = format!("{DINNER} -!get(X) <- say(X).");
    for (percepts, next) in [
        ("+sold_out(herbs)", "start move_to(ann)"),
        ("", "start say(herbs)"),
        ("+lends(bob, wine)", "start say(herbs)"),
    ] {
        let (mut puppet, _) = Puppet::going(&source, "+coins(12); +lends(ann, herbs)");
        puppet.finish("move_to(shop)", "");
        assert_eq!(puppet.end("chop(herbs)", Report::Failed(term("no")), percepts), next);
        assert!(puppet.run_out().ends_with("move_to(shop); chop(wine); eat(it)"));
    }
}

#[test]
fn an_action_that_waits_for_the_body_or_is_to_be_issued_again_is_checked_before_it_starts() {
    let source = "effect chop(_) : coins(C) & C > 0 <- -+coins(C - 1). @[priority(5)] +alarm <- eat(it).
        @[lookahead, resume] +go <- !get. +!get <- chop(x). +!get <- move_to(elsewhere).";
    for (percepts, next) in
        [("-coins(1); +coins(0)", "start move_to(elsewhere)"), ("-coins(1); +coins(3)", "start chop(x)")]
    {
        let mut waiting = Puppet::new(source);
        waiting.change("+coins(1)");
        assert_eq!(waiting.event("alarm") + &waiting.event("go") + &waiting.change(percepts), "start eat(it)");
        assert_eq!(waiting.finish("eat(it)", ""), next);

        let (mut preempted, _) = Puppet::going(source, "+coins(1)");
        assert_eq!(preempted.change(percepts) + &preempted.event("alarm"), "cancel chop(x); start eat(it)");
        preempted.end("chop(x)", Report::Cancelled, "");
        assert_eq!(preempted.finish("eat(it)", ""), next);
        assert_eq!(preempted.finish(&next[6..], "-coins(3); +coins(2)") + &preempted.problems(), "");
    }
}

#[test]
fn a_word_more_or_less_in_the_new_plan_does_not_make_him_pay_twice() {
    let source = "effect eat(X) : not gone(X).
        @[lookahead] +go <- say(hello); chop(ticket); hone(it); eat(a). +go <- say(hm); chop(ticket); hone(it); eat(b).";
    let (mut puppet, _) = Puppet::going(source, "");
    ["say(hello)", "chop(ticket)"].into_iter().for_each(|action| _ = puppet.finish(action, ""));
    assert_eq!(puppet.finish("hone(it)", "+gone(a)"), "start say(hm)");
    assert_eq!(puppet.run_out(), "say(hm); eat(b)");
}

#[test]
fn a_plan_for_a_failure_looks_ahead_too_and_runs_all_the_same_if_it_has_no_way() {
    let (mut puppet, _) = Puppet::going(&format!("{DINNER} -!get(X) <- !get(X)."), "+coins(10); +lends(ann, herbs)");
    for _ in 0..3 {
        assert_eq!(puppet.end("move_to(ann)", Report::Failed(term("mishap")), ""), "start move_to(ann)");
    }
    assert_eq!(puppet.run_out(), "move_to(ann); hone(herbs); move_to(shop); chop(wine); eat(it)");

    let (mut puppet, _) = Puppet::going(&format!("{DINNER} -!get(_) <- say(oh); .fail."), "+coins(12)");
    assert_eq!(puppet.end("move_to(shop)", Report::Failed(term("mishap")), ""), "start say(oh)");
}

#[test]
fn rounding_and_income_in_mid_action_are_no_fault_of_an_effect() {
    let source = "effect chop(_) : n(N) <- -+n(N - 0.1). @[lookahead] +go <- chop(x).";
    for (during, at_the_end, warns) in [
        ("", "-n(0.3); +n(0.2)", false),
        ("-n(0.3); +n(5.3)", "-n(5.3); +n(5.2)", false),
        ("", "-n(0.3); +n(0.1)", true),
    ] {
        let (mut puppet, _) = Puppet::going(source, "+n(0.3)");
        puppet.change(during);
        puppet.finish("chop(x)", at_the_end);
        assert_eq!(puppet.problems().contains("has not come true"), warns, "{at_the_end}");
    }
}

#[test]
fn an_effect_that_does_not_come_true_is_a_warning() {
    let (mut puppet, _) = Puppet::going(DINNER, "+coins(12)");
    puppet.finish("move_to(shop)", "");
    assert_eq!(puppet.finish("chop(herbs)", ""), "start move_to(shop)");
    assert!(
        puppet.problems().contains("the effect of `chop(herbs)` has not come true: `coins(8)` does not hold"),
        "{}",
        puppet.problems()
    );
}

#[test]
fn the_search_goes_on_after_a_sense_and_asks_nowhere_twice() {
    let source = "shop(a). shop(b). @[lookahead] +go <- !get; eat(it). -!get <- say(never).
        +!get : shop(S) <- move_to(S); .sense(stock(N)); N > 0; chop(S).";
    for (stock, last) in [("stock(1)", "start chop(b)"), ("stock(0)", "")] {
        let (mut puppet, _) = Puppet::going(source, "");
        let answer = |puppet: &mut Puppet, shop: &str, stock| {
            puppet.finish(&format!("move_to({shop})"), "");
            let answers = vec![(puppet.last.queries[0].id, vec![term(stock)])];
            puppet.frame(BodyFrame { answers, ..BodyFrame::default() })
        };
        assert_eq!(answer(&mut puppet, "a", "stock(0)"), "start move_to(b)");
        assert_eq!(answer(&mut puppet, "b", stock), last);
    }
}

#[test]
fn a_behavior_is_one_step_whose_needs_must_be_available_and_whose_until_comes_true() {
    let source = "behavior wood { needs axe. until wood. execute { true -> chop(tree). } }
        +!wood : market <- hone(wood). effect hone(X) <- +X. effect eat(_) : wood.
        @[lookahead] +go <- !wood; eat(it). +go <- say(cold).";
    let first = |percepts| Puppet::going(source, percepts).1;
    assert_eq!(first("+is_a(axe1, axe); +market"), "start move_to(axe1)");
    assert_eq!(first("+market"), "start hone(wood)");
    assert_eq!(first(""), "start wander");
    assert_eq!(first("+unavailable(axe)"), "start say(cold)");
    let (mut puppet, _) = Puppet::going(source, "+is_a(axe1, axe); +carrying(axe1); +in_hand(axe1)");
    assert_eq!(puppet.finish("chop(tree)", "+wood"), "start stow(axe1)");
    assert_eq!(puppet.finish("stow(axe1)", "-in_hand(axe1)") + &puppet.problems(), "start eat(it)");
}

#[test]
fn goal_conditions_and_maintenance_conditions_count() {
    let source = "effect chop(X) <- +X. @[lookahead] +go <- !warm; ?fire; eat(it).
        @[maintain(not smoke)] +!warm <- chop(smoke); chop(fire).
        +!warm <: fire <- chop(fire); .fail.";
    let (mut puppet, commands) = Puppet::going(source, "");
    assert_eq!(
        (commands, puppet.finish("chop(fire)", "+fire")),
        ("start chop(fire)".to_owned(), "start eat(it)".to_owned())
    );
}

/// It takes some 50,000 steps.
const LONG: &str = "@[lookahead, priority(5)] +go <- ?.range(X, 1, 12000); !check(X); hone(X).
    +!check(X) : X >= 12000 & not closed. +noise <- say(what).";

#[test]
fn a_long_search_takes_its_share_of_each_frame_and_he_goes_on_meanwhile() {
    let (mut puppet, commands) = Puppet::going(LONG, "");
    assert_eq!((commands, puppet.event("noise")), (String::new(), "start say(what)".to_owned()));
    let mut twin = thawed(&puppet.world);
    let frames = (1..100).find(|_| {
        let commands = puppet.tick();
        assert_eq!(twin.step(BodyFrame { time: puppet.time, ..BodyFrame::default() }), puppet.last);
        commands == "start hone(12000)"
    });
    assert!(frames.is_some_and(|frames| frames >= 3), "{frames:?}");
}

#[test]
fn a_way_that_was_found_on_old_beliefs_is_checked_before_it_is_followed() {
    let (mut puppet, _) = Puppet::going(LONG, "");
    puppet.change("+closed");
    assert_eq!((0..200).map(|_| puppet.tick()).collect::<String>(), "");
    assert!(puppet.believes("not .intend(_)") && !puppet.world.is_busy());
}

#[test]
fn a_search_with_no_end_stops_at_its_limit_and_the_next_plan_is_tried() {
    let source = "n(0). @[lookahead] +go <- while (n(N)) { -+n(N + 1) }. +go <- say(enough).";
    let limits = crate::Limits { query_steps: 50_000, ..Default::default() };
    let mut puppet = Puppet::under(source, super::spawn(1), limits);
    puppet.event("go");
    assert!((0..10).any(|_| puppet.tick() == "start say(enough)"));
    assert!(puppet.problems().contains("the search for a way has come to its limit"), "{}", puppet.problems());
}

#[test]
fn a_way_and_a_search_outlive_a_save_and_a_way_a_patch() {
    let (mut puppet, _) = Puppet::going(DINNER, "+coins(10); +lends(ann, herbs)");
    puppet.world = loaded(&puppet.world, DINNER, RunningActions::Running);
    assert_eq!((puppet.finish("move_to(ann)", ""), puppet.searches()), ("start hone(herbs)".to_owned(), 0));
    puppet
        .world
        .add_mind("mind", compile(&format!("+!get(wine) <- chop(grapes). +!get(wine) <- say(cheers). {DINNER}")));
    assert_eq!(puppet.run_out(), "hone(herbs); say(cheers); eat(it)");

    let (mut puppet, _) = Puppet::going(LONG, "");
    puppet.world = loaded(&puppet.world, LONG, RunningActions::Running);
    assert!((0..100).any(|_| puppet.tick() == "start hone(12000)"));
}

#[test]
fn a_world_that_goes_as_foreseen_costs_no_step_of_search() {
    let source = "effect chop(N) : left(N) <- -+left(N - 1).
        @[lookahead] +go <- !empty. +!empty : left(0). +!empty : left(N) <- chop(N); !empty.";
    let limits = crate::Limits { steps: 30, ..Default::default() };
    let mut puppet = Puppet::under(source, super::spawn(1), limits);
    puppet.change("+left(500)");
    puppet.event("go");
    assert!((0..1_000).any(|_| puppet.tick() == "start chop(500)"));
    for left in (2..=500).rev() {
        let percepts = format!("-left({left}); +left({})", left - 1);
        assert_eq!(puppet.finish(&format!("chop({left})"), &percepts), format!("start chop({})", left - 1));
    }
}
