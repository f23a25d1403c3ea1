//! What each crate must never link, by what Cargo says that it is built from.

use std::collections::BTreeSet;
use std::process::Command;

/// The crates of one that is built alone, its build scripts' included, each with its features.
fn tree(package: &str) -> BTreeSet<(String, String)> {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(["tree", "--locked", "--package", package]);
    let output = command.args(["--edges=normal,build", "--prefix=none", "--format={p}|{f}"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let entry = |line: &str| {
        let (package, features) = line.rsplit_once('|').unwrap();
        (package.split(' ').next().unwrap().to_owned(), features.trim_end_matches(" (*)").to_owned())
    };
    String::from_utf8(output.stdout).unwrap().lines().map(entry).collect()
}

fn named<'a>(tree: &'a BTreeSet<(String, String)>, beginnings: &[&str]) -> Vec<&'a str> {
    let names = tree.iter().map(|(name, _)| name.as_str());
    names.filter(|name| beginnings.iter().any(|beginning| name.starts_with(beginning))).collect()
}

#[test]
fn the_host_needs_no_network_and_no_async_runtime() {
    let tree = tree("mind-host");
    assert_eq!(named(&tree, &["mind-"]), ["mind-core", "mind-host", "mind-lang"]);
    assert_eq!(named(&tree, &["tokio", "tonic", "hyper", "mio"]), [""; 0]);
}

#[test]
fn the_core_knows_no_protocol() {
    assert_eq!(named(&tree("mind-core"), &["mind", "prost", "tokio"]), ["mind-core", "mind-lang", "mindwire-term"]);
}

#[test]
fn bodies_link_no_mind() {
    for body in ["body-client", "sim-world"] {
        let tree = tree(body);
        assert_eq!(named(&tree, &["mind"]), ["mindwire-proto", "mindwire-term"], "{body}");
        assert!(tree.contains(&("mindwire-term".into(), String::new())), "{body} has the minds' terms");
    }
}
