//! Where agents think when a frame has enough work for several threads. A world starts no thread unless it is told to.

/// Queries inside one another grow the stack in steps that should be rare.
const STACK_SIZE: usize = 8 << 20;

/// The host's way to run work side by side.
pub trait Executor: Send + Sync {
    /// Calls `work` on up to so many threads, and returns when all calls have. Each call takes from one queue until that
    /// is empty, so any number of them will do. What none has taken is done on the frame's own thread.
    fn run(&self, threads: usize, work: &(dyn Fn() + Sync));
}

/// Threads that last for one frame, beside the caller's.
pub(super) struct ScopedThreads;

impl Executor for ScopedThreads {
    fn run(&self, threads: usize, work: &(dyn Fn() + Sync)) {
        std::thread::scope(|scope| {
            let helper = || std::thread::Builder::new().name("think".to_owned()).stack_size(STACK_SIZE);
            // If the system has no thread to give, the others do its share.
            let helpers: Vec<_> = (1..threads).filter_map(|_| helper().spawn_scoped(scope, work).ok()).collect();
            work();
            if let Some(panic) = helpers.into_iter().find_map(|helper| helper.join().err()) {
                std::panic::resume_unwind(panic);
            }
        });
    }
}
