//! `mindwire conform`, against sim-world and against bodies that are wrong on purpose.

mod follower;
mod kennel;
mod puppet;

use std::time::Duration;

use body_client::{Error, Pace, RefusalKind, Reply};
use mind_conform::{Options, Report, check};

use crate::common::{DEADLINE, Process, command, run};
use crate::line::{CARRIERS, Carrier};
use crate::server::soon;
use kennel::Kennel;
use puppet::{Fault, Manner, Puppet};

const FULL: Manner = Manner {
    fault: Fault::None,
    real_time: false,
    redials: true,
    parts: true,
    anticipates: false,
    leaves_after: None,
    silent_after: None,
};

/// Each fault, with the one rule that it breaks and a part of the evidence.
const FAULTS: &[(Fault, &str, &str)] = &[
    (Fault::NoHello, "hello-first", "no Hello came within"),
    (Fault::FrameFirst, "hello-first", "a frame came before Hello"),
    (Fault::SecondHello, "hello-first", "a second Hello"),
    (Fault::KindlessAction, "hello-valid", "`wag/0` of the body `dog` has no kind"),
    (Fault::Garbage, "envelopes", "malformed"),
    (Fault::SkipsANumber, "frame-numbers", "the number 5, and the next is 4"),
    (Fault::TimeGoesBack, "time-forward", "frame 4: its time is 0 ms"),
    (Fault::ClaimsLockstep, "unanswered", "`unanswered` is 0"),
    (Fault::FloodsFrames, "frames-in-flight", "frame 9: 9 frames are unanswered"),
    (Fault::ReusesAnId, "agent-ids", "frame 4: the spawn of `fido` has the id 1"),
    (Fault::UnknownBody, "spawns", "the body `cat`"),
    (Fault::EventForNobody, "living-agents", "frame 4: an event names agent 99"),
    (Fault::VariableInPercept, "well-formed-items", "frame 4, percepts[0]: a term has a variable"),
    (Fault::ResendsPercepts, "percept-changes", "frame 4: `smell(bone)` of agent 1 is added"),
    (Fault::TwoFinalReports, "one-final-report", "`bark`, after its final report"),
    (Fault::UnknownId, "no-unknown-action", "frame 4: SUCCEEDED for the unknown action id 4040"),
    (Fault::SlowAtomic, "atomic-at-once", "`bark`, has no final report"),
    (Fault::OpenSucceeds, "open-never-succeeds", "`wag`, which the manifest calls open"),
    (Fault::IgnoresCancel, "cancel-answered", "action 1, `wag`, has no final report, 5000 ms after the cancel"),
    (Fault::AnswersLateCancel, "late-cancel-ignored", "CANCELLED for action"),
    (Fault::StartsBeforeCancels, "cancel-then-start", "failed at once after the cancel"),
    (Fault::IgnoresFlush, "flush", "after the flush"),
    (Fault::ReportsForTheDeparted, "despawned-agents", "`fade`, though its agent has left"),
    (Fault::IgnoresQueries, "query-answered-once", "query 1 has no answer"),
    (Fault::AnswersTwice, "query-answered-once", "an answer to query 1, though it had one"),
    (Fault::TripsOverUnknown, "unknown-envelopes", "as soon as the body had an envelope of an unknown kind"),
    (Fault::TakesUnknownForAnswer, "unknown-envelopes", "it took an envelope of an unknown kind for one"),
    (Fault::SkipsParts, "parts-joined", "came again, whole"),
    (Fault::NeverCuts, "parts-sent", "61440"),
    (Fault::NewInstance, "redial", "its instance is 42, and was 41"),
    (Fault::WrongMark, "redial", "Recovery.mark"),
    (Fault::ResyncWithoutPercepts, "resync", "none of the percepts that held all along"),
    (Fault::ResyncWithoutGoals, "resync", "it lacks goal 7 of agent 1"),
    (Fault::ResyncKeepsActions, "resync", "it is from before the resync"),
    (Fault::AltersKeptFrames, "exact-recovery", "frame 1 is not the same as it was"),
    (Fault::RecoversAfterDiverged, "diverged", "OPENING_RECOVER"),
    (Fault::RedialsWhenSuperseded, "superseded", "it said Hello again"),
];

/// The same, for a body that anticipates.
const FAULTS_IN_GUESSES: &[(Fault, &str, &str)] = &[
    (Fault::AsksUnoffered, "anticipation-agreed", "frame 1: it has `anticipate`"),
    (Fault::AsksThoughDeclined, "anticipation-agreed", "the Welcome had no `anticipation`"),
    (Fault::InventsAStep, "steps-in-order", "the step to action 4040, which none of its guesses has"),
    (Fault::ListsAStepTwice, "steps-in-order", "a second time"),
    (Fault::ListsStepsBackwards, "steps-in-order", "`wag`, though it had not taken the one to"),
    (Fault::StepsAFrameLate, "step-with-success", "`bark`, though this frame has no success of action"),
    (Fault::StepsAfterACancel, "step-with-success", "`wag`, though this frame has no success of action"),
    (Fault::HidesItsSteps, "guessed-actions", "`bark`, whose step is not in `taken`"),
    (Fault::OnlyListsItsSteps, "guessed-actions", "`bark`, has no final report, 300 ms after the step in frame"),
    (Fault::StepsWithinTheTick, "guess-in-time", "its time is still 0 ms"),
    (Fault::IgnoresUntil, "guess-in-time", "and until_ms is"),
    (Fault::IgnoresCallOff, "guess-replaced", "which called it off"),
    (Fault::KeepsItsFirstGuess, "guess-replaced", "which replaced it"),
    (Fault::IgnoresDependsOn, "guess-percepts", "depends on `flea/0`"),
    (Fault::IgnoresDependsOnAll, "guess-percepts", "depends on `flea/0`"),
    (Fault::StepsAfterOtherReports, "guess-void", "has a final report"),
    (Fault::StepsAfterAnswers, "guess-void", "has an answer to a query"),
];

const RULES_OF_GUESSES: [&str; 8] = [
    "anticipation-agreed",
    "steps-in-order",
    "step-with-success",
    "guessed-actions",
    "guess-in-time",
    "guess-replaced",
    "guess-percepts",
    "guess-void",
];

/// No trial is cut short because the machine is busy.
fn patient() -> Options {
    let mut options = Options::default();
    options.patience = DEADLINE / 3;
    options
}

/// A check spends most of its time waiting to see what a body does not do, so many run at once.
fn check_all(bodies: impl IntoIterator<Item = (Manner, Carrier)>) -> Vec<Report> {
    let one = |(manner, carrier): (Manner, Carrier)| async move {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        tokio::spawn(Puppet::play(manner, carrier, format!("http://{}", listener.local_addr().unwrap())));
        let mut options = patient();
        if manner.silent_after.is_some() || [Fault::NoHello, Fault::SkipsParts].contains(&manner.fault) {
            options.patience = Duration::from_secs(3);
        }
        soon(check(listener, options, std::future::pending())).await.unwrap()
    };
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let threads: Vec<_> =
        bodies.into_iter().map(|body| std::thread::spawn(move || runtime().block_on(one(body)))).collect();
    threads.into_iter().map(|thread| thread.join().unwrap()).collect()
}

/// The names of the rules with this verdict.
fn rules<'a>(report: &'a str, verdict: &str) -> Vec<&'a str> {
    report.lines().filter_map(|line| line.strip_prefix(verdict)?.split_whitespace().next()).collect()
}

#[test]
fn a_sound_body_keeps_every_rule_in_lockstep_and_in_real_time() {
    let bodies = [FULL, Manner { real_time: true, ..FULL }].map(|manner| CARRIERS.map(|carrier| (manner, carrier)));
    for (report, kept) in check_all(bodies.concat()).iter().zip([31, 31, 30, 30]) {
        assert_eq!((report.broken().count(), rules(&report.to_string(), "kept").len()), (0, kept), "{report}");
        assert_eq!(rules(&report.to_string(), "not exercised"), RULES_OF_GUESSES, "{report}");
    }
}

#[test]
fn a_sound_body_that_anticipates_keeps_the_rules_of_guesses_too() {
    for report in check_all(CARRIERS.map(|carrier| (Manner { real_time: true, anticipates: true, ..FULL }, carrier))) {
        assert_eq!((report.broken().count(), rules(&report.to_string(), "kept").len()), (0, 38), "{report}");
    }
}

/// Gives the reports.
fn assert_each_breaks_its_own(faults: &[(Fault, &str, &str)], manner: impl Fn(Fault) -> Manner) -> Vec<Report> {
    let reports = check_all(faults.iter().map(|(fault, ..)| manner(*fault)).zip(CARRIERS.into_iter().cycle()));
    let is_right = |(report, (_, rule, evidence)): &(&Report, &(Fault, &str, &str))| {
        report.broken().eq([*rule]) && report.to_string().contains(evidence)
    };
    let wrong = reports.iter().zip(faults).filter(|pair| !is_right(pair));
    let wrong: Vec<_> = wrong.map(|(report, (fault, ..))| format!("{fault:?}:\n{report}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    reports
}

#[test]
fn each_fault_breaks_its_own_rule_and_no_other() {
    let manner = |fault| Manner {
        fault,
        real_time: [Fault::ClaimsLockstep, Fault::FloodsFrames].contains(&fault),
        parts: [Fault::SkipsParts, Fault::NeverCuts].contains(&fault),
        redials: fault != Fault::TakesUnknownForAnswer,
        ..FULL
    };
    let reports = assert_each_breaks_its_own(FAULTS, manner);

    let (report, manual) = (reports[0].to_string(), include_str!("../../../docs/conform.md"));
    for rule in ["kept", "broken", "not exercised"].iter().flat_map(|verdict| rules(&report, verdict)) {
        let is_tried = FAULTS.iter().chain(FAULTS_IN_GUESSES).any(|fault| fault.1 == rule);
        assert!(is_tried || rule == "atomic-same-tick", "no fault breaks {rule}");
        assert!(manual.contains(&format!("| `{rule}` |")), "the manual lacks {rule}");
    }
}

#[test]
fn each_fault_in_following_guesses_breaks_its_own_rule_and_no_other() {
    let manner = |fault| Manner { fault, real_time: true, anticipates: true, parts: false, ..FULL };
    assert_each_breaks_its_own(FAULTS_IN_GUESSES, manner);
}

/// Gives the report, and the replies that the game has had.
async fn check_kennel(pace: Pace, meddles: bool) -> (String, Vec<Reply>) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let game = std::thread::spawn(move || {
        let mut kennel = Kennel::new(&url, meddles);
        (kennel.play(pace), kennel.replies)
    });
    let report = soon(check(listener, patient(), std::future::pending())).await.unwrap().to_string();
    assert!(report.contains("The check ran to its end.") && report.ends_with(", 0 broken"), "{report}");
    let (error, replies) = game.join().unwrap();
    assert!(matches!(error, Error::Refused { kind: RefusalKind::Superseded, .. }), "{error}");
    (report, replies)
}

#[tokio::test]
async fn body_client_follows_guesses_in_real_time_and_not_in_lockstep() {
    let (real_time, lockstep) = tokio::join!(check_kennel(Pace::RealTime, false), check_kennel(Pace::Lockstep, false));
    for (report, verdict) in [(real_time.0, "kept"), (lockstep.0, "not exercised")] {
        assert!(RULES_OF_GUESSES.iter().all(|rule| rules(&report, verdict).contains(rule)), "{report}");
    }
}

#[tokio::test]
async fn a_game_may_possess_park_and_ask_throughout() {
    let (real_time, lockstep) = tokio::join!(check_kennel(Pace::RealTime, true), check_kennel(Pace::Lockstep, true));
    for (_, replies) in [real_time, lockstep] {
        assert!(replies.contains(&Reply::Solutions(Vec::new())), "{replies:?}");
        assert!(replies.iter().any(|reply| matches!(reply, Reply::Parked(_))), "{replies:?}");
    }
}

#[test]
fn a_minimal_body_is_not_blamed_for_what_it_does_without() {
    for report in check_all(CARRIERS.map(|carrier| (Manner::default(), carrier))) {
        let optional = ["parts-joined", "parts-sent", "redial", "resync", "exact-recovery", "diverged"];
        assert_eq!(
            (report.broken().count(), rules(&report.to_string(), "not offered")),
            (0, optional.into()),
            "{report}"
        );
    }
}

#[test]
fn a_body_may_leave_or_fall_silent_at_any_frame() {
    let frames = || (0..70).map(Some);
    let leavers = frames().map(|leaves_after| Manner { leaves_after, ..Manner::default() });
    let mutes = frames().step_by(7).map(|silent_after| Manner { silent_after, ..Manner::default() });
    let reports = check_all(leavers.chain(mutes).zip(CARRIERS.into_iter().cycle()));
    for report in &reports {
        assert_eq!(report.broken().count(), 0, "{report}");
    }
    assert!(reports[5].to_string().contains("The body left after frame 5."), "{}", reports[5]);
    assert!(reports[71].to_string().contains("The body was silent for 3s after frame 7."), "{}", reports[71]);
}

fn conform(flags: &[&str]) -> (Process, String) {
    let conform = Process::start(command("mindwire").args(["conform", "--listen", "0"]).args(flags));
    let url = conform.stdout.wait_for("listening on ");
    (conform, url)
}

#[test]
fn sim_world_passes() {
    let runs = [["village", "--headless"], ["dog-world", "--viewer=0"]].map(|args| {
        let (conform, url) = conform(&[]);
        (conform, Process::start(command("sim-world").args(args).args(["--mind", &url])))
    });
    for (conform, world) in runs {
        let report = conform.finish().succeeded().stdout;
        let kept = rules(&report, "kept");
        for rule in ["cancel-answered", "flush", "parts-sent", "resync", "exact-recovery", "superseded"] {
            assert!(kept.contains(&rule), "{report}");
        }
        world.finish().failed_with(&["mindwire conform has ended its check"]);
    }
}

#[test]
fn the_command_names_a_broken_rule_and_exits_with_1() {
    let (conform, url) = conform(&["--action", "walk(tree)"]);
    let manner = Manner { fault: Fault::TwoFinalReports, ..Manner::default() };
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(Puppet::play(manner, Carrier::WebSocket, url));
    let report = conform.finish().failed_with(&[]).stdout;
    assert!(report.contains("`walk(tree)`, after its final report"), "{report}");
    assert!(report.ends_with(", 1 broken: one-final-report\n"), "{report}");
}

#[test]
fn it_says_so_if_no_body_comes_or_an_action_does_not_fit() {
    run("mindwire", &["conform", "--listen", "0", "--wait", "10ms"]).failed_with(&["no body attached within 10ms"]);
    run("mindwire", &["conform", "--listen", "0", "--action", "go(X)"]).failed_with(&["has a variable"]);
    let (conform, url) = conform(&["--action", "fly(3)"]);
    let _world = Process::start(command("sim-world").args(["--headless", "--mind", &url]));
    conform.finish().failed_with(&["--action `fly(3)` is none of the body's actions", "wag/0"]);
}
