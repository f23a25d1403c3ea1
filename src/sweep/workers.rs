//! Does numbered jobs on several threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result};
use tokio::sync::mpsc::{self, Receiver};

/// Jobs begin in order, and each result comes with its number. Dropping the receiver waits for nobody, and no further job begins.
pub fn start<T: Send + 'static>(
    jobs: u64,
    threads: usize,
    work: impl Fn(u64) -> T + Send + Sync + 'static,
) -> Result<Receiver<(u64, T)>> {
    let ((sender, results), shared) = (mpsc::channel(256), Arc::new((AtomicU64::new(0), work)));
    for _ in 0..jobs.min(threads as u64) {
        let (sender, shared) = (sender.clone(), shared.clone());
        let worker = move || {
            let (next, work) = &*shared;
            let mut mine = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&job| job < jobs);
            mine.all(|job| sender.blocking_send((job, work(job))).is_ok())
        };
        std::thread::Builder::new().stack_size(crate::process::STACK).spawn(worker).context("cannot start threads")?;
    }
    Ok(results)
}
