//! One world's minds, in the wire's terms. What it answers depends on its Hello, frames and inputs alone.

mod frozen;
mod opening;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use mindwire_proto::v1 as proto;

use crate::edge::Edge;
use crate::input::{Change, Input, Reload};
use crate::inspection::Inspection;
use crate::recording::{Playback, Recorded, Recorder, Tape};
use crate::{Loader, Minds, log};
pub use frozen::Frozen;
pub use opening::Rules;

/// One frame can hold a million bad items. The body is told of all; the log needs only a taste.
const PROBLEMS_LOGGED: usize = 20;

pub struct HostedWorld {
    pub id: String,
    pub core: mind_core::World,
    /// The newest version of each mind that the core has been given.
    versions: BTreeMap<String, Arc<Reload>>,
    loader: Loader,
    edge: Edge,
    pub inspection: Inspection,
    /// The server's, which the core has only from its opening or its next resync.
    pub rules: Rules,
    quiet: bool,
    /// Whether its body takes packed lists. It changes no decision, so nothing stores it.
    pub packs: bool,
    recorder: Option<Recorder>,
    tape: Option<Tape>,
    /// The tick that it had when a resync was recorded, until that resync's frame.
    resynced_at: Option<u64>,
    /// If it is a recording's.
    pub playback: Option<Box<Playback>>,
}

impl HostedWorld {
    /// The world is claimed, and its body is about to be welcomed.
    pub fn attached(&mut self) {
        if self.tape.as_ref().is_none_or(Tape::is_over) {
            self.begin_recording();
        }
    }

    fn begin_recording(&mut self) {
        self.resynced_at = None;
        self.tape = self.recorder.as_ref().map(|recorder| recorder.begin(&self.id, self.freeze()));
    }

    pub fn agents(&self) -> u64 {
        self.core.agent_count() as u64
    }

    pub fn has_internal_actions(&self) -> bool {
        !self.loader.internal_actions.is_empty()
    }

    /// Keeps prints and problems out of the log, for frames that are run again.
    pub fn set_quiet(&mut self, quiet: bool) {
        self.quiet = quiet;
    }

    pub fn answer(&mut self, frame: proto::BodyFrame) -> proto::MindFrame {
        let (saves, unanswered) = (frame.save, frame.unanswered);
        // Within one recording, a tick names one moment.
        if self.resynced_at.take().is_some_and(|tick| frame.tick < tick) {
            self.begin_recording();
        }
        let recorded = self.tape.as_ref().filter(|tape| !tape.is_over()).map(|tape| (tape, Recorded::of(&frame)));
        let mut answer = self.edge.exchange(frame, self.packs, |frame| self.core.step(frame));
        if let Some((tape, frame)) = recorded {
            tape.exchange(frame, &answer);
        }
        self.inspection.after_frame(&mut self.core, unanswered);
        if saves {
            answer.save = self.freeze().save();
        }
        if !self.quiet {
            self.log(&answer);
        }
        answer
    }

    /// What would bring this world's programs up to date.
    pub fn reloads(&self, minds: &Minds) -> Vec<Input> {
        let newer = minds.versions.iter().filter(|(name, version)| self.versions.get(*name) != Some(version));
        newer.map(|(_, version)| Input { change: Some(Change::Reload(Reload::clone(version))) }).collect()
    }

    /// It counts from the next frame on.
    pub fn take(&mut self, input: &Input) {
        self.tape.iter().for_each(|tape| tape.input(input));
        match &input.change {
            Some(Change::Reload(reload)) => self.reload(reload),
            Some(Change::Operate(operate)) => operate.apply(&mut self.core, &self.id),
            None => {}
        }
    }

    /// Whether a breakpoint holds it.
    pub fn is_held(&self) -> bool {
        self.inspection.is_held()
    }

    /// The errors of the first mind whose sources this server cannot compile.
    pub fn check_sources(&self) -> Result<(), String> {
        let check = |version: &Arc<Reload>| {
            self.compile(version).map_err(|errors| format!("the mind `{}` has errors here\n{errors}", version.mind))
        };
        self.versions.values().try_for_each(|version| check(version).map(drop))
    }

    fn compile(&self, version: &Reload) -> Result<Arc<mind_lang::Program>, String> {
        let read = |path: &str| version.files.get(path).cloned().ok_or_else(|| "it was not there".to_owned());
        self.loader.compile_one(&version.path, &read).0
    }

    fn reload(&mut self, reload: &Reload) {
        match self.compile(reload) {
            Ok(program) => self.core.add_mind(&reload.mind, program),
            Err(errors) => {
                let (world, mind) = (&self.id, &reload.mind);
                tracing::error!(target: log::WORLD, world, "the mind `{mind}` is not reloaded:\n{errors}");
            }
        }
        self.versions.insert(reload.mind.clone(), Arc::new(reload.clone()));
    }

    fn log(&self, answer: &proto::MindFrame) {
        let world = &self.id;
        for proto::Printed { agent, text } in &answer.printed {
            tracing::info!(target: log::AGENTS, world, "[{agent}] {text}");
        }
        for problem in answer.problems.iter().take(PROBLEMS_LOGGED) {
            tracing::warn!(target: log::AGENTS, world, "{}", problem.message);
        }
        if let Some(more @ 1..) = answer.problems.len().checked_sub(PROBLEMS_LOGGED) {
            tracing::warn!(target: log::AGENTS, world, "frame {} has {more} more problems", answer.number);
        }
    }
}
