//! The `sim-world` command.

/// Each tick walks the whole crowd, which this keeps close together and on large pages. The server keeps the system's
/// allocator, which takes less for a small world.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mindwire::sim_world()
}
