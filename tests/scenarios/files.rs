//! The files beside each world, and the example in the docs.

use crate::common;
use crate::play::{folder, play, play_against};
use crate::tap::tap;
use mindwire_proto::v1::{ActionSpec, Manifest, attach_request::Payload};
use std::fs;
use std::path::{Path, PathBuf};

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn ending_in(extension: &str, folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

#[test]
fn every_scenario_has_stories_and_they_pass() {
    for scenario in entries(&folder("")) {
        assert!(!ending_in("story", &scenario).is_empty(), "{} has no story", scenario.display());
    }
    common::run("mindwire", &["test", folder("").to_str().unwrap()]).succeeded();
}

#[test]
fn the_bodies_that_stories_play_are_those_of_the_worlds() {
    for scenario in entries(&folder("")) {
        let (_server, url) = common::mind_server(&scenario, "0");
        let (url, heard) = tap(&url);
        play_against(&url, &scenario, &["--ticks", "0"]);
        let Payload::Hello(hello) = heard.join().unwrap().remove(0) else { panic!("no Hello") };
        let bodies: Vec<String> = hello.bodies.iter().map(body_file).collect();
        for file in ending_in("body", &scenario) {
            assert!(bodies.contains(&fs::read_to_string(&file).unwrap()), "{} is none of {bodies:#?}", file.display());
        }
    }
}

fn body_file(manifest: &Manifest) -> String {
    let line = |action: &ActionSpec| {
        let kind = format!("{:?}", action.kind()).to_lowercase();
        format!("action {}/{} {kind} {}\n", action.name, action.arity, action.channels.join(" "))
    };
    manifest.actions.iter().map(line).collect()
}

#[test]
fn the_orchard_of_the_docs_is_harvested() {
    let page = fs::read_to_string(folder("../docs/worlds.md")).unwrap();
    let block = |language: &str| page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    let orchard = tempfile::TempDir::new().unwrap();
    fs::write(orchard.path().join("world.toml"), block("toml")).unwrap();
    fs::write(orchard.path().join("picker.asl"), block("text")).unwrap();
    let play = play(orchard.path(), &["--ticks", "5000"]);
    assert_eq!((play.count("picker1", "pick"), play.total("goals achieved")), (12, "1 of 1"));
}
