//! The `crowd` scenario with `--dogs`, and `--timings`.

use crate::common::{self, Finished, Process, command};
use crate::play::{folder, play, play_at_once};
use serde_json::Value;
use std::fs;
use tempfile::TempDir;

fn run(desk: &TempDir, args: &str) -> Finished {
    Process::start(command("mindwire").current_dir(desk).args(["run", "--headless"]).args(args.split(' '))).finish()
}

fn text(desk: &TempDir, name: &str) -> String {
    fs::read_to_string(desk.path().join(name)).unwrap()
}

#[test]
fn its_dogs_and_their_plot_are_those_of_dog_world() {
    let read = |scenario, file| fs::read_to_string(folder(scenario).join(file)).unwrap();
    assert_eq!(read("crowd", "dog.asl"), read("dog-world", "dog.asl"));
    let plot = |text: String| text[text.find("\nsize =").unwrap()..text.find("[[agents]]").unwrap()].to_owned();
    assert_eq!(plot(read("crowd", "world.toml")), plot(read("dog-world", "world.toml")));
}

#[test]
fn it_has_as_many_dogs_as_asked_for_and_they_live_as_in_dog_world() {
    let lone = play_at_once("crowd", &["--dogs", "1", "--ticks", "1000"]);
    assert!(lone.count("dog1", "eat") > 3 && lone.deeds.iter().all(|deed| deed.agent == "dog1"));
    let pack = play(&folder("crowd"), &["--dogs", "33", "--ticks", "600"]);
    assert_eq!(pack.lines.iter().filter(|line| line["kind"] == "spawn").count(), 33);
    for action in ["wander", "move_to", "eat", "wag", "bark", "run_from"] {
        assert!(pack.deeds.iter().any(|deed| deed.action.starts_with(action)), "nobody did {action}");
    }
}

#[test]
fn a_number_that_does_not_fit_is_refused() {
    let desk = TempDir::new().unwrap();
    run(&desk, "village --dogs 9").failed_with(&["cannot use --dogs 9: `village` has no crowd"]);
    run(&desk, "crowd --dogs 0").failed_with(&["from 1 to ", "not 0"]);
    run(&desk, "crowd --dogs 99999999999").failed_with(&["from 1 to ", "not 99999999999"]);
}

#[test]
fn a_save_goes_on_with_its_own_number_of_dogs() {
    let desk = TempDir::new().unwrap();
    run(&desk, "crowd --dogs 23 --ticks 300 --trace whole").succeeded();
    run(&desk, "crowd --dogs 23 --ticks 170 --trace first --save game").succeeded();
    for flags in ["", " --dogs 23"] {
        run(&desk, &format!("crowd --load game --ticks 130 --trace second{flags}")).succeeded();
        assert_eq!(text(&desk, "first") + &text(&desk, "second"), text(&desk, "whole"));
    }
    run(&desk, "crowd --load game --dogs 500").failed_with(&["a crowd of 23, not of 500"]);
}

#[test]
fn timings_have_a_line_for_each_tick_and_a_pipe_gets_no_progress_bar() {
    let desk = TempDir::new().unwrap();
    assert_eq!(run(&desk, "crowd --dogs 5 --ticks 25 --speed 1 --timings times").succeeded().stderr.lines().count(), 1);
    let lines: Vec<Value> = text(&desk, "times").lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines.iter().map(|line| line["tick"].as_u64().unwrap()).eq(0..=25));
    assert!(lines.iter().all(|line| line["world_us"].is_u64() && line["waiting_us"].is_u64()));

    run(&desk, "crowd --timings no/such").failed_with(&["cannot write the timings to `no/such`"]);
    run(&desk, "crowd --timings game --save game").failed_with(&["the timings would overwrite the save"]);
    common::run("mindwire", &["run", "--timings", "-"]).failed_with(&["--timings needs --headless"]);
}

#[test]
fn the_number_of_threads_changes_no_trace_and_no_output() {
    let desk = TempDir::new().unwrap();
    let talker = "!g(300). +!g(0) : .my_name(Me) <- .send(talker1, tell, done(Me, math.random)). +!g(N) <- !g(N - 1).
        +done(Who, Number) <- .print(Who, Number).";
    fs::write(desk.path().join("talker.asl"), talker).unwrap();
    let [one, four] = ["1", "4"].map(|threads| {
        run(&desk, &format!("crowd --dogs 1200 --ticks 15 --threads {threads} --trace trace")).succeeded();
        let exec = ["exec", "--threads", threads, "talker.asl:200"];
        (
            text(&desk, "trace"),
            Process::start(command("mindwire").current_dir(&desk).args(exec)).finish().succeeded().stdout,
        )
    });
    assert!(one == four && one.1.lines().count() == 200);
    assert!(run(&desk, "crowd --threads 0").stderr.contains("0 is not in 1..=1024"));
}
