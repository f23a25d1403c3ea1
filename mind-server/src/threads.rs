//! On which thread a world's work runs. However long it takes, others are served, and a panic ends it alone.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use mind_host::edge::refusal;
use mindwire_proto::v1::{Refusal, RefusalKind};
use thread_priority::{ThreadPriority, set_current_thread_priority};
use tokio::runtime::Handle;
use tokio::task::JoinError;

/// Work that takes longer gains little from being done in place.
pub const BRIEF: Duration = Duration::from_millis(1);

/// How many of the runtime's threads are at a world's work. Servers in one process may share a runtime.
static IN_PLACE: AtomicUsize = AtomicUsize::new(0);

/// Of 0 to 99: a niceness of 10 on Linux. The lowest would starve on a busy machine, with the world's turn in its hand.
const LEISURELY_PRIORITY: u8 = 22;

tokio::task_local! {
    static IS_AT_LEISURE: bool;
}

pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, JoinError> {
    // Threads would make a seeded schedule run differently each time.
    #[cfg(test)]
    if crate::simulation::is_running() {
        return Ok(work());
    }
    let is_at_leisure = IS_AT_LEISURE.try_get().unwrap_or(false);
    tokio::task::spawn_blocking(move || if is_at_leisure { lowered(work) } else { work() }).await
}

/// Off the runtime's threads.
pub async fn apart<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let shut_down = |_| refusal(RefusalKind::ShuttingDown, "the mind server's runtime is shutting down");
    off_thread(work).await.unwrap_or_else(|error| Err(error.try_into_panic().map_or_else(shut_down, quarantined)))
}

/// If so, what `steps` does off the runtime's threads gives way to frames, and to a game on the same machine.
pub async fn at_leisure_if<T>(is_at_leisure: bool, steps: impl Future<Output = T>) -> T {
    IS_AT_LEISURE.scope(is_at_leisure, steps).await
}

/// A thread cannot raise its priority again, so this takes none of the pool's. If the system has no other to give, the
/// work is done at the usual priority.
fn lowered<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let mut work = Some(work);
    let done = thread::scope(|scope| {
        let spawned = thread::Builder::new().name("checkpoint".into()).stack_size(8 << 20).spawn_scoped(scope, || {
            let _ = LEISURELY_PRIORITY.try_into().map(ThreadPriority::Crossplatform).map(set_current_thread_priority);
            work.take().map(|work| work())
        });
        spawned.ok()?.join().unwrap_or_else(|panic| resume_unwind(panic))
    });
    done.or_else(|| work.map(|work| work())).expect("the work is either done or still there")
}

/// Runs work that is expected to be [brief](BRIEF) on the thread that has its frame, since handing it over and back
/// takes longer than a small frame's whole round trip.
///
/// It may turn out long all the same. So one of the runtime's threads is always left free, and a lookout wakes that
/// one, which would otherwise sleep while nobody polls the sockets.
#[derive(Default)]
pub struct InPlace {
    lookout: OnceLock<Option<SyncSender<()>>>,
}

/// Leave to keep one of the runtime's threads.
pub struct Lease<'a> {
    lookout: &'a SyncSender<()>,
}

impl InPlace {
    /// `None` if no thread can be spared.
    pub fn take(&self) -> Option<Lease<'_>> {
        let runtime = Handle::current();
        let spare = runtime.metrics().num_workers().checked_sub(1).filter(|spare| *spare > 0)?;
        let start = || {
            let (begins, begun) = sync_channel(1);
            thread::Builder::new().name("lookout".into()).spawn(move || look_out(&begun, &runtime)).ok().map(|_| begins)
        };
        let lease = Lease { lookout: self.lookout.get_or_init(start).as_ref()? };
        (IN_PLACE.fetch_add(1, Ordering::Relaxed) < spare).then_some(lease)
    }
}

fn look_out(begun: &Receiver<()>, runtime: &Handle) {
    while begun.recv().is_ok() {
        // For as long as new frames come in, somebody is polling.
        thread::sleep(BRIEF);
        while begun.try_recv().is_ok() {
            thread::sleep(BRIEF);
        }
        if IN_PLACE.load(Ordering::Relaxed) > 0 {
            runtime.spawn(async {});
        }
    }
}

impl Lease<'_> {
    /// A task that the caller has just woken waits for this, as no other thread can take that one.
    pub fn run<T>(self, work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
        let _ = self.lookout.try_send(());
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(quarantined(panic)))
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        IN_PLACE.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Counts the worlds that are in a frame, so that many busy ones do not each start a thread for every core.
#[derive(Default)]
pub struct Thinkers(AtomicUsize);

pub struct Thinker<'a>(&'a Thinkers);

impl Thinkers {
    /// Gives one more its share of the threads. It counts until it is dropped.
    pub fn join(&self, threads: usize) -> (Thinker<'_>, usize) {
        let others = self.0.fetch_add(1, Ordering::Relaxed);
        (Thinker(self), (threads / (others + 1)).max(1))
    }
}

impl Drop for Thinker<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Ordering::Relaxed);
    }
}

fn quarantined(panic: Box<dyn Any + Send>) -> Refusal {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
    let message = format!("this world is quarantined after a panic: {}", cause.unwrap_or("no cause given"));
    refusal(RefusalKind::Quarantined, message)
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::sync::Arc;

    use tokio::io::AsyncReadExt;
    use tokio::net::TcpListener;

    use super::*;

    const DEADLINE: Duration = Duration::from_secs(60);

    /// One test, since the count of places is the process's.
    #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
    async fn sockets_are_served_while_work_in_place_turns_out_long_and_its_panic_is_a_quarantine() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (mut socket, _) = listener.accept().await.unwrap();
        let (in_place, (begins, begun), (ends, ended)) =
            (Arc::new(InPlace::default()), sync_channel(1), sync_channel(1));
        let shared = in_place.clone();
        let server = tokio::spawn(async move {
            socket.read_u8().await.unwrap();
            let long = move || Ok(begins.send(()).is_ok() && ended.recv_timeout(DEADLINE).is_ok());
            let frame = tokio::spawn(async move { shared.take().unwrap().run(long) });
            socket.read_u8().await.unwrap();
            let _ = ends.send(());
            frame.await.unwrap()
        });
        client.write_all(&[1]).unwrap();
        begun.recv_timeout(DEADLINE).unwrap();
        assert!(in_place.take().is_none(), "the last thread is left free");
        client.write_all(&[2]).unwrap();
        assert_eq!(server.await.unwrap(), Ok(true));

        let expected = Err(refusal(RefusalKind::Quarantined, "this world is quarantined after a panic: a bug"));
        assert_eq!(in_place.take().unwrap().run::<()>(|| panic!("a bug")), expected);
        assert_eq!(at_leisure_if(true, apart::<()>(|| panic!("a bug"))).await, expected);
    }

    #[test]
    fn worlds_that_are_in_a_frame_share_the_threads() {
        let thinkers = Thinkers::default();
        let at_once: Vec<_> = (0..9).map(|_| thinkers.join(8)).collect();
        assert_eq!(at_once.into_iter().map(|(_, share)| share).collect::<Vec<_>>(), [8, 4, 2, 2, 1, 1, 1, 1, 1]);
        assert_eq!(thinkers.join(8).1, 8);
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn leisure_lowers_the_priority_of_its_own_work_alone() {
        let niceness = || {
            let stat = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
            stat.rsplit(')').next().unwrap().split_whitespace().nth(16).unwrap().parse::<i32>().unwrap()
        };
        assert!(at_leisure_if(true, off_thread(niceness)).await.unwrap() >= 10);
        assert_eq!(at_leisure_if(false, off_thread(niceness)).await.unwrap(), niceness());
    }
}
