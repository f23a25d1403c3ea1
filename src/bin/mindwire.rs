//! The `mindwire` command.

fn main() -> std::process::ExitCode {
    mindwire::mindwire()
}
