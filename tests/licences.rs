//! Whatever is shipped on its own carries both licence texts.
//!
//! They are copies, because git on Windows checks a link out as a file that holds only its target's path.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const TEXTS: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

fn cargo(args: &[&str]) -> String {
    let output = Command::new(env!("CARGO")).current_dir(ROOT).args(args).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn assert_has_copies(folder: &Path) {
    for name in TEXTS {
        let is_copy = fs::read(folder.join(name)).ok() == Some(fs::read(Path::new(ROOT).join(name)).unwrap());
        assert!(is_copy, "copy {name} to {}", folder.display());
    }
}

#[test]
fn each_published_crate_is_packaged_with_them() {
    let metadata: Value = serde_json::from_str(&cargo(&["metadata", "--no-deps", "--format-version=1"])).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let published: Vec<&Value> = packages.iter().filter(|package| package["publish"].is_null()).collect();
    assert!(published.len() > 1);
    for package in published {
        let name = package["name"].as_str().unwrap();
        assert_has_copies(Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap());
        let files = cargo(&["package", "--list", "--allow-dirty", "--locked", "--package", name]);
        assert!(TEXTS.iter().all(|text| files.lines().any(|file| file == *text)), "{name} has only:\n{files}");
    }
}

#[test]
fn each_package_for_another_language_or_program_has_them() {
    for folder in ["clients/csharp/Package", "clients/godot/addons/mindwire", "clients/python", "editors/vscode"] {
        assert_has_copies(&Path::new(ROOT).join(folder));
    }
}
