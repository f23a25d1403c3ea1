//! The command lines: what they print, and how they refuse.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;

use tempfile::TempDir;

use crate::common::{Process, command, run};

const DOG_WORLD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/dog-world");
const BRIEFLY: [&str; 3] = ["--headless", "--ticks", "5"];

/// A copy of Dog World, as `dog-world` in a new folder, with a line put first in some files.
fn edited(lines: &[(&str, &str)]) -> (TempDir, String) {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("dog-world");
    fs::create_dir(&folder).unwrap();
    for entry in fs::read_dir(DOG_WORLD).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        fs::copy(entry.path(), folder.join(entry.file_name())).unwrap();
    }
    for (file, line) in lines {
        let rest = fs::read_to_string(folder.join(file)).unwrap_or_default();
        fs::write(folder.join(file), format!("{line}\n{rest}")).unwrap();
    }
    (parent, folder.display().to_string())
}

fn run_briefly(scenario: &str) -> crate::common::Finished {
    Process::start(command("mindwire").args(["run", scenario]).args(BRIEFLY)).finish()
}

#[test]
fn with_no_command_it_prints_the_address_of_a_working_viewer() {
    let mindwire = Process::start(command("mindwire").env("MINDWIRE_VIEWER", "127.0.0.1:0"));
    let address = mindwire.stdout.wait_for("viewer: http://");
    let (mut browser, mut page) = (TcpStream::connect(&address).unwrap(), String::new());
    write!(browser, "GET / HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").unwrap();
    browser.read_to_string(&mut page).unwrap();
    assert!(page.starts_with("HTTP/1.1 200"), "{page}");
}

#[test]
fn variables_stand_for_flags_and_a_folder_for_the_built_in() {
    let folder = tempfile::tempdir().unwrap();
    let [by_flags, by_variables] = ["flags", "variables"].map(|name| folder.path().join(name).display().to_string());
    run("mindwire", &["--headless", "--ticks", "100", "--seed", "7", "--trace", &by_flags]).succeeded();
    let variables = [
        ("MINDWIRE_SCENARIO", DOG_WORLD),
        ("MINDWIRE_HEADLESS", "1"),
        ("MINDWIRE_TICKS", "100"),
        ("MINDWIRE_SEED", "7"),
        ("MINDWIRE_TRACE", &by_variables),
    ];
    Process::start(command("mindwire").arg("run").envs(variables)).finish().succeeded();
    let trace = fs::read_to_string(by_flags).unwrap();
    assert!(trace.contains("\"start\""));
    assert_eq!(trace, fs::read_to_string(by_variables).unwrap());
}

#[test]
fn an_edited_copy_in_the_working_folder_wins_and_prints_once() {
    let (parent, _) = edited(&[("dog.asl", "!mark. +!mark <- .my_name(Me); .print(edited_, Me).")]);
    for scenario in ["dog-world", "dog-world/world.toml"] {
        let process = Process::start(command("mindwire").current_dir(&parent).args(["run", scenario]).args(BRIEFLY));
        let log = process.finish().succeeded().stderr;
        let mark = log.split_whitespace().find(|word| word.starts_with("edited_")).expect("a dog prints");
        assert_eq!(log.split_whitespace().filter(|word| *word == mark).count(), 1, "{log}");
    }
}

#[test]
fn a_scenario_that_is_not_there_is_named() {
    run_briefly("dog-wrold").failed_with(&["no folder or built-in scenario `dog-wrold`", "did you mean `dog-world`?"]);
    run_briefly("zzz").failed_with(&["the built-in scenarios are: ", "dog-world"]);
    run_briefly(&format!("{DOG_WORLD}/dog.asl")).failed_with(&["dog.asl` is a file"]);
    let empty = tempfile::tempdir().unwrap();
    run_briefly(&empty.path().display().to_string()).failed_with(&["has no world.toml"]);
}

#[test]
fn a_folder_of_minds_that_is_missing_or_empty_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(".#dog.asl"), "an editor's lock").unwrap();
    let serve = |minds: &Path| run("mind-server", &["--minds", &minds.display().to_string(), "--listen", "0"]);
    serve(&folder.path().join("gone")).failed_with(&["cannot read the folder", "gone`"]);
    serve(folder.path()).failed_with(&["has no .asl file"]);
}

#[test]
fn typos_in_every_file_are_shown_at_once_with_their_lines() {
    let (_parent, folder) =
        edited(&[("dog.asl", "+!sit <- wag(."), ("cat.asl", "\n+!nap <- ;;"), ("world.toml", "= 3")]);
    let failed = run_briefly(&folder).failed_with(&["dog.asl:1:", "+!sit <- wag(.", "cat.asl:2:", "world.toml:1"]);
    assert!(!failed.stderr.contains("error: error"), "{}", failed.stderr);
    run("mind-server", &["--minds", &folder, "--listen", "0"]).failed_with(&["dog.asl:1:", "cat.asl:2:"]);
}

#[test]
fn an_action_that_the_body_lacks_is_named_with_its_line() {
    let (_parent, folder) = edited(&[("dog.asl", "+!sit <- wagg.")]);
    let failed = run_briefly(&folder).failed_with(&["wagg/0", "dog.asl:1:"]);
    assert_eq!(failed.stderr.matches("wagg/0").count(), 1, "it is told once, not for each dog");
}

#[test]
fn a_taken_port_is_named_and_an_earlier_trace_is_kept() {
    let (taken, trace) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::NamedTempFile::new().unwrap());
    let address = taken.local_addr().unwrap().to_string();
    fs::write(&trace, "earlier").unwrap();
    run("mind-server", &["--minds", DOG_WORLD, "--listen", &address]).failed_with(&[&address, "in use"]);
    let trace_path = trace.path().display().to_string();
    run("mindwire", &["--viewer", &address, "--trace", &trace_path]).failed_with(&["viewer", &address, "in use"]);
    assert_eq!(fs::read_to_string(&trace).unwrap(), "earlier");
}

#[test]
fn bad_addresses_and_paths_are_named() {
    run("mind-server", &["--minds", DOG_WORLD, "--listen", "127.0.0.1"])
        .failed_with(&["127.0.0.1: expected HOST:PORT"]);
    run("sim-world", &["--headless", "--mind", "ftp://127.0.0.1:1"]).failed_with(&["the scheme must be http"]);
    let trace = format!("{DOG_WORLD}/gone/trace.jsonl");
    run("mindwire", &["--headless", "--trace", &trace]).failed_with(&["cannot write the trace", &trace]);
}

#[test]
fn closed_pipes_are_no_error() {
    let (_parent, folder) = edited(&[("dog.asl", "!mark. +!mark <- .print(woof).")]);
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let mut mindwire = command("mindwire");
    mindwire.args(["run", &folder]).args(BRIEFLY).stdout(closed.try_clone().unwrap()).stderr(closed);
    Process::start(&mut mindwire).finish().succeeded();
}

#[test]
fn empty_variables_count_as_unset() {
    let empty = ["MINDWIRE_SCENARIO", "MINDWIRE_SEED", "MINDWIRE_PLAIN_HRP", "MINDWIRE_LOG"].map(|name| (name, ""));
    for subcommand in [&[][..], &["run"]] {
        Process::start(command("mindwire").args(subcommand).args(BRIEFLY).envs(empty)).finish().succeeded();
    }
}

#[test]
fn a_scenario_given_as_a_subcommand_gets_a_tip() {
    let refused = run("mindwire", &["dog-world"]);
    assert_eq!(refused.code, Some(2));
    assert!(refused.stderr.contains("mindwire run dog-world"), "{}", refused.stderr);
}

#[test]
fn exec_prints_to_stdout_and_fails_on_a_missing_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("greeter.asl").display().to_string();
    fs::write(&file, "!hi. +!hi <- .wait(60000); .print(hello).").unwrap();
    let printed = run("mindwire", &["exec", &file, &format!("twin={file}:2")]).succeeded().stdout;
    assert_eq!(printed, "[greeter] hello\n[twin1] hello\n[twin2] hello\n");
    run("mindwire", &["exec", &format!("{file}.gone")]).failed_with(&["cannot read", "greeter.asl.gone"]);
}

#[test]
fn exec_ends_quietly_when_nobody_reads_its_endless_output() {
    let file = tempfile::Builder::new().prefix("talker").suffix(".asl").tempfile().unwrap();
    fs::write(&file, "!talk. +!talk <- .print(more); !talk.").unwrap();
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let ended = Process::start(command("mindwire").arg("exec").arg(file.path()).stdout(closed)).finish();
    assert_eq!(ended.succeeded().stderr, "");
}

#[test]
fn run_reloads_a_saved_program() {
    let (_parent, folder) = edited(&[("dog.asl", "!mark. +!mark <- .print(awake).")]);
    let mindwire = Process::start(command("mindwire").args(["run", &folder, "--viewer", "0"]));
    mindwire.stderr.wait_for("awake");
    let file = Path::new(&folder).join("dog.asl");
    fs::write(&file, format!("tired.\n{}", fs::read_to_string(&file).unwrap())).unwrap();
    mindwire.stderr.wait_for("reloaded the mind `dog`");
}
