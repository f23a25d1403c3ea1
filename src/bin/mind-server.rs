//! The `mind-server` command.

fn main() -> std::process::ExitCode {
    mindwire::mind_server()
}
