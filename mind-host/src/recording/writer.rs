//! The thread that names and writes the recordings' files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{self, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use super::file::{Appender, Entry, Start};
use crate::log;
use crate::world::Frozen;

/// Of a world's id in a file's name.
const NAME_CHARACTERS: usize = 48;

pub struct Job {
    pub tape: usize,
    /// What it counts for in the queue.
    pub bytes: usize,
    pub work: Work,
}

pub enum Work {
    /// With the world's id, and a flag to set if its recording fails.
    Begin(String, Box<Frozen>, Arc<AtomicBool>),
    Append(Entry),
    End,
    /// Ends all, and says when that is done.
    Finish(mpsc::Sender<()>),
}

pub enum Destination {
    Folder(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// Tries it out, so that a mistake shows at the start.
    pub fn new(path: PathBuf) -> io::Result<Destination> {
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(path::is_separator);
        if is_folder {
            fs::create_dir_all(&path)?;
        } else if path.symlink_metadata().is_ok() {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it exists already, and is never overwritten"));
        }
        let destination = if is_folder { Destination::Folder(path) } else { Destination::File(path) };
        fs::remove_file(destination.create("trial")?.1)?;
        Ok(destination)
    }

    /// A file under the first name that is free.
    fn create(&self, world: &str) -> io::Result<(File, PathBuf)> {
        let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let name: String = world.chars().take(NAME_CHARACTERS).map(plain).collect();
        let mut number = 0;
        loop {
            number += 1;
            let path = match self {
                Destination::Folder(folder) => folder.join(format!("{name}.{number}.rec")),
                Destination::File(path) if number == 1 => path.clone(),
                Destination::File(path) => {
                    let ending = path.extension().map(|ending| format!(".{}", ending.display())).unwrap_or_default();
                    path.with_extension(format!("{number}{ending}"))
                }
            };
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => return created.map(|file| (file, path)),
            }
        }
    }
}

struct Open {
    file: Appender,
    world: String,
    is_over: Arc<AtomicBool>,
}

impl Open {
    fn begin(destination: &Destination, world: &str, start: &Frozen) -> io::Result<Appender> {
        let (file, path) = destination.create(world)?;
        tracing::info!(target: log::RECORDING, world, "recording to {}", path.display());
        let mut file = Appender::begin(file)?;
        file.append(Entry::Start(Start::new(world, start.encode())))?;
        Ok(file)
    }

    /// One that lacks records gets no end, so that it reads as cut short.
    fn end(mut self) {
        if !self.is_over.swap(true, Ordering::Relaxed)
            && let Err(error) = self.file.append(Entry::End(()))
        {
            give_up(&self.world, &self.is_over, &error);
        }
    }
}

fn give_up(world: &str, is_over: &AtomicBool, error: &io::Error) {
    is_over.store(true, Ordering::Relaxed);
    tracing::error!(target: log::RECORDING, world, "its recording ends here: {error}");
}

pub fn write(destination: &Destination, jobs: &mpsc::Receiver<Job>, queued: &AtomicUsize) {
    let mut open: BTreeMap<usize, Open> = BTreeMap::new();
    for Job { tape, bytes, work } in jobs {
        match work {
            Work::Begin(world, start, is_over) => match Open::begin(destination, &world, &start) {
                Ok(file) => _ = open.insert(tape, Open { file, world, is_over }),
                Err(error) => give_up(&world, &is_over, &error),
            },
            Work::Append(entry) => {
                if let Some(Err(error)) = open.get_mut(&tape).map(|open| open.file.append(entry)) {
                    open.remove(&tape).inspect(|failed| give_up(&failed.world, &failed.is_over, &error));
                }
            }
            Work::End => open.remove(&tape).into_iter().for_each(Open::end),
            Work::Finish(done) => {
                std::mem::take(&mut open).into_values().for_each(Open::end);
                let _ = done.send(());
            }
        }
        queued.fetch_sub(bytes, Ordering::Relaxed);
    }
}
