//! Runs a recording, and moves a world to any of its ticks. To go back, it runs again from a copy that it kept.

use std::io;

use mindwire_proto::v1 as proto;
use prost::Message;

use super::difference::describe;
use super::file::{Entry, Exchange, Position, Reader};
use crate::WorldSettings;
use crate::edge::decisions;
use crate::world::HostedWorld;

/// The work between two keyframes at first, in frames of a small world.
const SPACING: u64 = 4096;
/// Past either, every other keyframe is let go.
const MOST_KEYFRAMES: usize = 64;
const MOST_AGENTS_KEPT: u64 = 500_000;

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("frame {number}, at tick {tick}, differs from the recording\n{how}")]
    Differs { number: u64, tick: u64, how: String },
}

/// The world after a number of frames.
struct Keyframe {
    frames: u64,
    position: Position,
    world: HostedWorld,
}

pub struct Playback {
    reader: Reader,
    /// How many frames the world has had.
    frames: u64,
    /// Each tick, with the frames up to its last. One that a later frame has gone back on is left out.
    ticks: Vec<(u64, u64)>,
    keyframes: Vec<Keyframe>,
    /// What a world's inspection is set up by.
    pub(super) settings: WorldSettings,
}

impl Playback {
    /// Runs all that `reader` has left on the world that it began with.
    pub(super) fn verify(reader: Reader, world: &mut HostedWorld, settings: WorldSettings) -> Result<Playback, Flaw> {
        let mut playback = Playback { reader, frames: 0, ticks: Vec::new(), keyframes: Vec::new(), settings };
        playback.keep(world);
        let (mut work, mut spacing) = (0, SPACING);
        while let Some((tick, bytes)) = playback.next_frame(world)? {
            let earlier = playback.ticks.partition_point(|(own, _)| *own < tick);
            playback.ticks.splice(earlier.., [(tick, playback.frames)]);
            work += 1 + world.agents() / 64 + bytes as u64 / 1024;
            if work >= spacing {
                work = 0;
                playback.keep(world);
                spacing <<= u32::from(playback.thin_out());
            }
        }
        Ok(playback)
    }

    fn keep(&mut self, world: &HostedWorld) {
        self.keyframes.push(Keyframe {
            frames: self.frames,
            position: self.reader.position,
            world: world.copy(&self.settings),
        });
    }

    /// Says whether there were too many.
    fn thin_out(&mut self) -> bool {
        let agents: u64 = self.keyframes.iter().map(|keyframe| keyframe.world.agents()).sum();
        let is_full = self.keyframes.len() > MOST_KEYFRAMES || agents > MOST_AGENTS_KEPT;
        let mut numbers = 0..;
        self.keyframes.retain(|_| !is_full || numbers.next().is_some_and(|number: u64| number.is_multiple_of(2)));
        is_full
    }

    /// Gives the world its next frame, with what came before it. Gives the frame's tick and size.
    fn next_frame(&mut self, world: &mut HostedWorld) -> Result<Option<(u64, usize)>, Flaw> {
        loop {
            match self.reader.next()? {
                None | Some(Entry::End(())) => return Ok(None),
                Some(Entry::Start(_)) => return Err(self.reader.corrupt().into()),
                Some(Entry::Input(input)) => world.take(&input),
                Some(Entry::Resync(resync)) => {
                    world.rules = serde_json::from_str(&resync.rules).map_err(|_| self.reader.corrupt())?;
                    world.resync(&resync.hello).map_err(|_| self.reader.corrupt())?;
                }
                Some(Entry::Exchange(exchange) | Entry::PackedExchange(exchange)) => {
                    return self.exchange(&exchange, world).map(|tick| Some((tick, exchange.frame.len())));
                }
            }
        }
    }

    fn exchange(&mut self, exchange: &Exchange, world: &mut HostedWorld) -> Result<u64, Flaw> {
        let frame = proto::BodyFrame::decode(&exchange.frame[..]).map_err(|_| self.reader.corrupt())?;
        let (number, tick) = (frame.number, frame.tick);
        let answer = world.answer(proto::BodyFrame { save: false, ..frame });
        self.frames += 1;
        if decisions(&answer) == exchange.decisions {
            return Ok(tick);
        }
        let recorded = proto::MindFrame::decode(&exchange.decisions[..]).map_err(|_| self.reader.corrupt())?;
        Err(Flaw::Differs { number, tick, how: describe(&recorded, &answer, world) })
    }

    /// The first and the last.
    pub fn ticks(&self) -> (u64, u64) {
        let tick = |entry: Option<&(u64, u64)>| entry.map_or(0, |(tick, _)| *tick);
        (tick(self.ticks.first()), tick(self.ticks.last()))
    }

    /// Stops after the last frame whose tick is at most this, or else after the first frame.
    fn seek(&mut self, world: &mut HostedWorld, tick: u64) -> Result<(), Flaw> {
        let reached = self.ticks[..self.ticks.partition_point(|(own, _)| *own <= tick)].last();
        let frames = reached.map_or(self.ticks.len().min(1) as u64, |(_, frames)| *frames);
        let is_near = (self.keyframe_for(frames).frames..=frames).contains(&self.frames);
        self.run_to(world, frames, !is_near)
    }

    /// Not the nearest, but the one before it, so that the timeline has a past.
    fn keyframe_for(&self, frames: u64) -> &Keyframe {
        &self.keyframes[self.keyframes.partition_point(|keyframe| keyframe.frames <= frames).saturating_sub(2)]
    }

    fn run_to(&mut self, world: &mut HostedWorld, frames: u64, rewinds: bool) -> Result<(), Flaw> {
        if rewinds {
            let keyframe = self.keyframe_for(frames);
            let (position, before) = (keyframe.position, std::mem::replace(world, keyframe.world.copy(&self.settings)));
            self.frames = keyframe.frames;
            world.inspection.take_over(before.inspection, &mut world.core);
            self.reader.go_to(position)?;
        }
        while self.frames < frames && self.next_frame(world)?.is_some() {}
        Ok(())
    }
}

impl HostedWorld {
    /// `None` if it is live.
    fn play(
        &mut self,
        work: impl FnOnce(&mut Playback, &mut HostedWorld) -> Result<(), Flaw>,
    ) -> Option<Result<(), Flaw>> {
        let mut playback = self.playback.take()?;
        let result = work(&mut playback, self);
        self.playback = Some(playback);
        Some(result)
    }

    /// Takes a recording to a tick. `None` if the world is live.
    pub fn seek(&mut self, tick: u64) -> Option<Result<(), Flaw>> {
        self.play(|playback, world| playback.seek(world, tick))
    }

    /// Runs a recording up to this moment again, so that an agent which was not watched gets its past.
    pub fn relive(&mut self) -> Result<(), Flaw> {
        self.play(|playback, world| playback.run_to(world, playback.frames, true)).unwrap_or(Ok(()))
    }
}
