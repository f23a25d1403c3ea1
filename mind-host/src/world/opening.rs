//! How a world begins or goes on: new, from a save, from a checkpoint, or with a resync.

use std::sync::Arc;

use mind_core::{Comeback, Restored, RunningActions};
use mindwire_proto::v1::{self as proto, Opening, Refusal, RefusalKind};
use prost::Message;

use super::HostedWorld;
use super::frozen::{Beside, Frozen};
use crate::edge::{self, Edge, refusal};
use crate::input::Reload;
use crate::inspection::Inspection;
use crate::{Minds, TERM_DEPTH, WorldSettings};

/// A save may unpack to this many times the largest frame.
const SAVE_UNPACKS: u64 = 4;

/// The server's settings that change answers. A recording holds them, so fields are only added, with defaults.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Rules {
    limits: mind_core::Limits,
    term_depth: u32,
    /// Whether a resync starts lasting actions again, and lets minds lie dormant.
    #[serde(default)]
    resumes: bool,
}

impl Rules {
    fn of(settings: &WorldSettings) -> Rules {
        Rules {
            limits: settings.limits.clone(),
            term_depth: settings.term_depth.clamp(1, TERM_DEPTH) as u32,
            resumes: true,
        }
    }
}

/// A core with the server's minds and internal actions, and no body or agent.
fn empty_core(minds: &Minds, settings: mind_core::Settings) -> mind_core::World {
    let mut core = mind_core::World::new(settings);
    for (name, program) in &minds.programs {
        core.add_mind(name, program.clone());
    }
    for (name, action) in minds.loader.internal_actions.clone() {
        core.add_internal_action(&name, move |args| action(args));
    }
    core
}

fn manifests(hello: &proto::Hello) -> Result<Vec<mind_core::Manifest>, Refusal> {
    hello.bodies.iter().cloned().map(edge::manifest).collect::<Result<_, _>>().map_err(bad_hello)
}

fn bad_hello(cause: String) -> Refusal {
    refusal(RefusalKind::BadHello, cause)
}

fn check_size(save: &[u8], limit: usize) -> Result<(), Refusal> {
    if !edge::is_too_large(save, limit as u64) {
        return Ok(());
    }
    let cause = format!("loaded, it would pass the limit of {limit} bytes (--max-loaded-bytes)");
    Err(refusal(RefusalKind::BadSave, format!("the save cannot be used: {cause}")))
}

fn opened(restored: Result<Restored, String>) -> Result<(Restored, Beside), Refusal> {
    let bad_save = |cause| refusal(RefusalKind::BadSave, cause);
    let restored = restored.map_err(bad_save)?;
    let beside =
        Beside::decode(&restored.extra[..]).map_err(|error| bad_save(format!("the minds are corrupt: {error}")))?;
    Ok((restored, beside))
}

impl HostedWorld {
    fn new(id: &str, mut core: mind_core::World, edge: Edge, minds: &Minds, settings: &WorldSettings) -> HostedWorld {
        let (versions, loader, rules) = (minds.versions.clone(), minds.loader.clone(), Rules::of(settings));
        let inspection = Inspection::new(&mut core, settings);
        core.set_threads(settings.threads);
        let (recorder, tape, resynced_at, playback, quiet) = (settings.record.clone(), None, None, None, false);
        HostedWorld {
            id: id.to_owned(),
            core,
            versions,
            loader,
            edge,
            inspection,
            rules,
            quiet,
            packs: false,
            recorder,
            tape,
            resynced_at,
            playback,
        }
    }

    /// One that goes on as this one would, and that nobody has inspected yet.
    pub fn copy(&self, settings: &WorldSettings) -> HostedWorld {
        let minds = Minds { versions: self.versions.clone(), ..Minds::none(self.loader.clone()) };
        let copy = HostedWorld::new(&self.id, self.core.clone(), self.edge.clone(), &minds, settings);
        HostedWorld { quiet: self.quiet, recorder: None, ..copy }
    }

    /// A new game, or the minds of the Hello's save. It changes nothing outside itself.
    pub fn open(hello: &proto::Hello, minds: &Minds, settings: &WorldSettings) -> Result<HostedWorld, Refusal> {
        let &proto::Hello { seed, plain_hrp, trace, .. } = hello;
        let mut core =
            empty_core(minds, mind_core::Settings { seed, plain_hrp, trace, limits: settings.limits.clone() });
        let (mut edge, mut last_action) = (Edge::default(), hello.last_action);
        match hello.opening() {
            Opening::Load | Opening::LoadExact => {
                check_size(&hello.save, settings.loaded_bytes)?;
                let (restored, beside) =
                    opened(core.load(&hello.save, SAVE_UNPACKS.saturating_mul(settings.frame_bytes as u64)))?;
                (core, edge) = (restored.world, beside.edge);
            }
            opening => {
                manifests(hello)?.into_iter().try_for_each(|body| core.add_body(body)).map_err(bad_hello)?;
                last_action = if opening == Opening::Unspecified { 0 } else { last_action };
            }
        }
        let actions = if hello.opening() == Opening::Load { RunningActions::Stopped } else { RunningActions::Running };
        let mut world = HostedWorld::new(&hello.world_id, core, edge, minds, settings);
        world.packs = hello.packed;
        world.come_back(hello, actions, last_action)?;
        Ok(world)
    }

    /// The world of a checkpoint, with the programs and limits that it had, and whether it goes on exactly.
    pub fn thaw(
        id: &str,
        bytes: &[u8],
        minds: &Minds,
        settings: &WorldSettings,
    ) -> Result<(HostedWorld, bool), Refusal> {
        let (restored, Beside { edge, versions }) = opened(empty_core(minds, Default::default()).restore(bytes))?;
        let mut world = HostedWorld::new(id, restored.world, edge, minds, settings);
        // The server's own copy compares at once, as it must before every frame.
        let shared = |version: Reload| {
            let same = minds.versions.get(&version.mind).filter(|own| ***own == version).cloned();
            (version.mind.clone(), same.unwrap_or_else(|| Arc::new(version)))
        };
        world.versions = versions.into_iter().map(shared).collect();
        Ok((world, restored.exact))
    }

    /// Takes little time, as the agents are copied only when they next change.
    pub fn freeze(&self) -> Frozen {
        let versions = self.versions.values().cloned().collect();
        Frozen { snapshot: self.core.snapshot(), edge: self.edge.clone(), versions }
    }

    /// Makes the next frame a resync, under this server's limits. After an error, nothing has changed.
    pub fn resync(&mut self, hello: &proto::Hello) -> Result<(), Refusal> {
        let actions = if hello.opening() == Opening::Load { RunningActions::Stopped } else { RunningActions::Lost };
        self.come_back(hello, actions, hello.last_action)?;
        if let Some(tape) = &self.tape {
            tape.resync(hello, &self.rules);
            self.resynced_at = Some(self.core.moment().tick);
        }
        Ok(())
    }

    fn come_back(&mut self, hello: &proto::Hello, actions: RunningActions, last_action: u64) -> Result<(), Refusal> {
        let Rules { limits, term_depth, resumes } = self.rules.clone();
        let actions = if actions == RunningActions::Lost && !resumes { RunningActions::Failed } else { actions };
        let spawns_late = resumes && (hello.epoch == 0 || actions == RunningActions::Stopped);
        let comeback =
            Comeback { bodies: manifests(hello)?, actions, spawns_late, last_action, trace: hello.trace, limits };
        self.core.come_back(comeback).map_err(bad_hello)?;
        if actions != RunningActions::Running {
            self.edge = Edge::default();
        }
        self.edge.term_depth = term_depth;
        Ok(())
    }
}
