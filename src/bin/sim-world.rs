//! The `sim-world` command.

fn main() -> std::process::ExitCode {
    mindwire::sim_world()
}
