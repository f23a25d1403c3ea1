//! What an author sees after a slip in a scenario's files.

use crate::common::{self, Finished};
use crate::dog_world::stage;
use std::fs;

/// Plays one dog after replacing some text in one of its files.
fn with_slip(file: &str, right: &str, wrong: &str, flags: &[&str]) -> Finished {
    let stage = stage(r#"agents = [{ name = "rex", body = "dog", personality = "fierce" }]"#);
    let text = fs::read_to_string(stage.path().join(file)).unwrap();
    assert!(text.contains(right));
    fs::write(stage.path().join(file), text.replacen(right, wrong, 1)).unwrap();
    let (_server, url) = common::mind_server(stage.path(), "0");
    common::run("sim-world", &[&[stage.path().to_str().unwrap(), "--mind", &url], flags].concat())
}

#[test]
fn a_typo_in_the_world_names_its_line() {
    with_slip("world.toml", "personality =", "personalty =", &["--headless"])
        .failed_with(&["world.toml:1:", "did you mean `personality`?"]);
}

#[test]
fn a_refused_spawn_ends_the_run_with_the_minds_message() {
    for flags in [&["--headless"][..], &["--viewer", "0"]] {
        with_slip("dog.asl", "bark(Dog)", "bakr(Dog)", flags).failed_with(&["dog.asl:", "bakr"]);
    }
    with_slip("world.toml", "[bodies.dog]", "[bodies.dog]\nmind = 'dgo'", &["--headless"]).failed_with(&["dgo"]);
    with_slip("world.toml", "fear.frightened = 0.85", "fear.frightend = 0.85", &["--headless"])
        .failed_with(&["frightend"]);
}

#[test]
fn a_world_too_small_for_its_cast_says_so() {
    with_slip("world.toml", "name = \"rex\",", "count = 9, at = [16, 10], spread = 0.2,", &["--headless"])
        .failed_with(&["no room for `dog2`"]);
}
