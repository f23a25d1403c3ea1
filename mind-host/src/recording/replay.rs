//! A recording that has been run again.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::file::{Entry, Reader, Start};
use super::playback::{Flaw, Playback};
use crate::world::HostedWorld;
use crate::{Loader, Minds, WorldSettings};

/// A recording whose every frame has been answered again as it was then. It prints as a summary.
pub struct Replay {
    /// It has its playback.
    world: HostedWorld,
    contents: Contents,
}

/// Why a recording does not replay: it cannot be read, or an answer differs.
#[derive(Debug, thiserror::Error)]
#[error("cannot replay {}: {why}", path.display())]
pub struct ReplayError {
    path: PathBuf,
    why: String,
}

#[derive(Default)]
struct Contents {
    frames: u64,
    inputs: u64,
    resyncs: u64,
    is_whole: bool,
}

impl Contents {
    /// Reads to the end and comes back, so that a corrupt file is refused before any of it is run.
    fn survey(reader: &mut Reader) -> io::Result<Contents> {
        let (mut contents, start) = (Contents::default(), reader.position);
        while let Some(entry) = reader.next()? {
            match entry {
                Entry::Exchange(_) | Entry::PackedExchange(_) => contents.frames += 1,
                Entry::Input(_) => contents.inputs += 1,
                Entry::Resync(_) => contents.resyncs += 1,
                Entry::End(()) if reader.is_at_end() => contents.is_whole = true,
                Entry::Start(_) | Entry::End(()) => return Err(reader.corrupt()),
            }
        }
        reader.go_to(start).map(|()| contents)
    }
}

impl Replay {
    /// Runs a recording again. It holds its own programs; `loader` must have any internal actions that they call.
    pub fn verify(path: &Path, loader: Loader) -> Result<Replay, ReplayError> {
        Replay::run(path, loader).map_err(|why| ReplayError { path: path.to_owned(), why: why.to_string() })
    }

    fn run(path: &Path, loader: Loader) -> Result<Replay, Flaw> {
        let mut reader = Reader::open(path)?;
        let start = match reader.next()? {
            Some(Entry::Start(start)) => start,
            Some(_) => return Err(reader.corrupt().into()),
            None => return Err(io::Error::other("it is cut short before its start").into()),
        };
        let contents = Contents::survey(&mut reader)?;
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        // Nobody looks yet.
        let settings = WorldSettings { history: 0, threads, ..WorldSettings::default() };
        let maker = start.other_maker().map(|maker| format!("\n  {maker}")).unwrap_or_default();
        let mut world = first_world(&start, loader, &settings).map_err(|why| io::Error::other(why + &maker))?;
        let playback = Playback::verify(reader, &mut world, settings).map_err(|flaw| match flaw {
            Flaw::Differs { number, tick, how } => Flaw::Differs { number, tick, how: how + &maker },
            flaw => flaw,
        })?;
        world.playback = Some(Box::new(playback));
        Ok(Replay { world, contents })
    }

    /// Its world at the last tick, to be inspected under these settings. That can [seek](HostedWorld::seek).
    #[doc(hidden)]
    pub fn into_world(mut self, settings: WorldSettings) -> Result<HostedWorld, Flaw> {
        self.world.playback.iter_mut().for_each(|playback| playback.settings = settings.clone());
        self.world.relive().map(|()| self.world)
    }
}

fn first_world(start: &Start, loader: Loader, settings: &WorldSettings) -> Result<HostedWorld, String> {
    let thawed = HostedWorld::thaw(&start.world, &start.checkpoint, &Minds::none(loader), settings);
    let (mut world, is_exact) = thawed.map_err(|refusal| refusal.message)?;
    world.check_sources()?;
    world.set_quiet(true);
    let inexact = "it begins in mid-run, with minds that this version cannot go on with exactly";
    is_exact.then_some(world).ok_or_else(|| inexact.to_owned())
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Contents { frames, inputs, resyncs, is_whole } = self.contents;
        let (first, last) = self.world.playback.as_ref().map_or((0, 0), |playback| playback.ticks());
        let count = |count: u64, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
        let (frames, inputs, resyncs) =
            (count(frames, "frame"), count(inputs, "outside input"), count(resyncs, "resync"));
        write!(f, "verified the world `{}`: {frames}, ticks {first} to {last}, {inputs}, {resyncs}", self.world.id)?;
        if !is_whole {
            write!(f, "\nthe recording is cut short (truncated) after tick {last}, and was replayed up to the cut")?;
        }
        Ok(())
    }
}
