//! Takes what a world is given and decides, and hands it to a thread that writes. A world never waits for a disk.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use mindwire_proto::v1 as proto;
use prost::Message;

use super::file::{Entry, Exchange, Resync};
use super::writer::{Destination, Job, Work, write};
use crate::edge::decisions;
use crate::input::Input;
use crate::log;
use crate::world::{Frozen, Rules};

/// A disk that is this many bytes behind ends the recording that would add to them.
const MOST_QUEUED: usize = 256 << 20;
/// What a job counts as beside its record.
const JOB_BYTES: usize = 256;
const FINISH_WITHIN: Duration = Duration::from_secs(30);

/// Records every world that has it in its settings, each in a file of its own, for [`Replay`](crate::Replay).
#[derive(Clone, Debug)]
pub struct Recorder {
    jobs: mpsc::Sender<Job>,
    queued: Arc<AtomicUsize>,
    tapes: Arc<AtomicUsize>,
}

/// One world's recording. Dropping it ends the file.
pub struct Tape {
    recorder: Recorder,
    number: usize,
    world: String,
    /// Set by whichever side gives up.
    is_over: Arc<AtomicBool>,
}

/// A frame as it came.
pub struct Recorded {
    frame: Vec<u8>,
    is_packed: bool,
}

impl Recorded {
    pub fn of(frame: &proto::BodyFrame) -> Recorded {
        let lists = [&frame.packed_percepts, &frame.packed_events, &frame.packed_reports];
        Recorded { frame: frame.encode_to_vec(), is_packed: lists.iter().any(|list| list.is_some()) }
    }
}

impl Recorder {
    /// In a folder, or a path that ends in `/`, the files are named after their worlds. Any other path is the first
    /// world's file, and later ones get a number. No file is ever overwritten.
    ///
    /// # Errors
    /// The file exists, or cannot be made.
    pub fn new(path: impl Into<PathBuf>) -> io::Result<Recorder> {
        let (destination, (jobs, received)) = (Destination::new(path.into())?, mpsc::channel());
        let recorder = Recorder { jobs, queued: Arc::default(), tapes: Arc::default() };
        let queued = recorder.queued.clone();
        std::thread::Builder::new().name("recorder".into()).spawn(move || write(&destination, &received, &queued))?;
        Ok(recorder)
    }

    /// Ends every recording, and waits until all is written. A server does so as it shuts down.
    pub fn finish(&self) {
        let (done, finished) = mpsc::channel();
        let _ = self.jobs.send(Job { tape: 0, bytes: 0, work: Work::Finish(done) });
        if finished.recv_timeout(FINISH_WITHIN) == Err(mpsc::RecvTimeoutError::Timeout) {
            let unwritten = "recordings that are still unwritten";
            tracing::error!(target: log::RECORDING, "not waiting for {unwritten} after {FINISH_WITHIN:?}");
        }
    }

    pub(crate) fn begin(&self, world: &str, start: Frozen) -> Tape {
        let number = self.tapes.fetch_add(1, Ordering::Relaxed);
        let tape = Tape { recorder: self.clone(), number, world: world.to_owned(), is_over: Arc::default() };
        tape.send(1 << 20, Work::Begin(world.to_owned(), Box::new(start), tape.is_over.clone()));
        tape
    }
}

impl Tape {
    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }

    pub fn exchange(&self, Recorded { frame, is_packed }: Recorded, answer: &proto::MindFrame) {
        let exchange = Exchange { frame, decisions: decisions(answer) };
        let entry = if is_packed { Entry::PackedExchange } else { Entry::Exchange };
        self.send(exchange.encoded_len(), Work::Append(entry(exchange)));
    }

    pub fn input(&self, input: &Input) {
        self.send(input.encoded_len(), Work::Append(Entry::Input(input.clone())));
    }

    pub fn resync(&self, hello: &proto::Hello, rules: &Rules) {
        let &proto::Hello { trace, opening, last_action, epoch, .. } = hello;
        let hello =
            proto::Hello { bodies: hello.bodies.clone(), trace, opening, last_action, epoch, ..Default::default() };
        let resync = Resync { hello, rules: serde_json::to_string(rules).unwrap_or_default() };
        self.send(resync.encoded_len(), Work::Append(Entry::Resync(resync)));
    }

    fn send(&self, bytes: usize, work: Work) {
        let (queued, bytes) = (&self.recorder.queued, bytes + JOB_BYTES);
        if self.is_over() {
            return;
        }
        if queued.load(Ordering::Relaxed) > MOST_QUEUED {
            self.is_over.store(true, Ordering::Relaxed);
            let world = &self.world;
            return tracing::error!(target: log::RECORDING, world, "its recording ends here: the disk cannot keep up");
        }
        queued.fetch_add(bytes, Ordering::Relaxed);
        let _ = self.recorder.jobs.send(Job { tape: self.number, bytes, work });
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        let _ = self.recorder.jobs.send(Job { tape: self.number, bytes: 0, work: Work::End });
    }
}
