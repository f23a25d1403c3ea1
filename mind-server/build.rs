//! Rebuilds the crate when the embedded page changes, which `include_dir!` cannot ask for by itself.

fn main() {
    println!("cargo::rerun-if-changed=inspector");
}
