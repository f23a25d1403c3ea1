//! One world's minds, in the wire's terms. What it answers depends on its Hello, frames and inputs alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use mindwire_proto::v1::{self as proto, Refusal, RefusalKind};

use crate::edge::{self, Edge, refusal};
use crate::input::{Change, Input, Reload};
use crate::inspect::Inspection;
use crate::{Loader, Minds, Settings};

/// One frame can hold a million bad items. The body is told of all; the log needs only a taste.
const PROBLEMS_LOGGED: usize = 20;

pub struct World {
    pub id: String,
    pub core: mind_core::World,
    /// The newest version of each mind that the core has been given.
    versions: BTreeMap<String, Arc<Reload>>,
    loader: Loader,
    edge: Edge,
    pub inspection: Inspection,
}

impl World {
    pub fn open(hello: &proto::Hello, minds: &Minds, settings: &Settings) -> Result<World, Refusal> {
        let &proto::Hello { seed, plain_hrp, trace, .. } = hello;
        let mut core = mind_core::World::new(mind_core::Settings { seed, plain_hrp, trace, ..Default::default() });
        for (name, program) in &minds.programs {
            core.add_mind(name, program.clone());
        }
        for (name, action) in minds.loader.internal_actions.clone() {
            core.add_internal_action(&name, move |args| action(args));
        }
        for body in hello.bodies.iter().cloned() {
            let added = edge::manifest(body).and_then(|manifest| core.add_body(manifest));
            added.map_err(|cause| refusal(RefusalKind::BadHello, cause))?;
        }
        let inspection = Inspection::new(&mut core, settings);
        let (versions, loader) = (minds.versions.clone(), minds.loader.clone());
        Ok(World { id: hello.world_id.clone(), core, versions, loader, edge: Edge::default(), inspection })
    }

    pub fn answer(&mut self, frame: proto::BodyFrame) -> proto::MindFrame {
        let unanswered = frame.unanswered;
        let answer = self.edge.exchange(frame, |frame| self.core.step(frame));
        self.inspection.after_frame(&mut self.core, unanswered);
        self.log(&answer);
        answer
    }

    /// What would bring this world's programs up to date.
    pub fn reloads(&self, minds: &Minds) -> Vec<Input> {
        let newer = minds.versions.iter().filter(|(name, version)| self.versions.get(*name) != Some(version));
        newer.map(|(_, version)| Input { change: Some(Change::Reload(Reload::clone(version))) }).collect()
    }

    /// It counts from the next frame on.
    pub fn take(&mut self, input: &Input) {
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

    fn reload(&mut self, reload: &Reload) {
        let read = |path: &str| reload.files.get(path).cloned().ok_or_else(|| "it was not there".to_owned());
        match self.loader.compile_one(&reload.path, &read).0 {
            Ok(program) => self.core.add_mind(&reload.mind, program),
            Err(errors) => tracing::error!(world = self.id, "the mind `{}` is not reloaded:\n{errors}", reload.mind),
        }
        self.versions.insert(reload.mind.clone(), Arc::new(reload.clone()));
    }

    fn log(&self, answer: &proto::MindFrame) {
        let world = &self.id;
        for proto::Printed { agent, text } in &answer.printed {
            tracing::info!(target: "mind_server::agents", world, "[{agent}] {text}");
        }
        for problem in answer.problems.iter().take(PROBLEMS_LOGGED) {
            tracing::warn!(target: "mind_server::agents", world, "{}", problem.message);
        }
        if let Some(more @ 1..) = answer.problems.len().checked_sub(PROBLEMS_LOGGED) {
            tracing::warn!(target: "mind_server::agents", world, "frame {} has {more} more problems", answer.number);
        }
    }
}
