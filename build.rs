//! The scenarios are embedded, so a file added to one must rebuild the package.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
}
