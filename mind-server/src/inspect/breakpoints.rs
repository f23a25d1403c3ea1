//! Breakpoints, and letting a held world go on.

use mind_core::inspect::{Breakpoint, Site};
use mind_lang::ir::Phase;
use mindwire_proto::v1 as proto;
use tonic::Status;

use super::subject::{Subject, no_agent};

fn site(breakpoint: &proto::Breakpoint) -> Result<Site, String> {
    let proto::Breakpoint { file, line, phase, behavior, .. } = breakpoint;
    match (file.is_empty(), *line, phase.is_empty()) {
        (false, 1.., true) if behavior.is_empty() => Ok(Site::Line { file: file.clone(), line: *line as usize }),
        (true, 0, false) => {
            let all = || Phase::ALL.map(Phase::name).join(", ");
            let known = Phase::ALL.into_iter().find(|known| known.name() == phase);
            let phase = known.ok_or_else(|| format!("there is no phase `{phase}`; there are: {}", all()))?;
            Ok(Site::Phase { phase, behavior: (!behavior.is_empty()).then(|| behavior.clone()) })
        }
        _ => Err("a breakpoint has either a file and a line from 1, or a phase and perhaps a behavior".to_owned()),
    }
}

pub fn on_the_wire(Breakpoint { id, agent, site }: Breakpoint) -> proto::Breakpoint {
    let bare = proto::Breakpoint { id, agent: agent.unwrap_or_default(), ..Default::default() };
    match site {
        Site::Line { file, line } => proto::Breakpoint { file, line: line as u32, ..bare },
        Site::Phase { phase, behavior } => {
            proto::Breakpoint { phase: phase.name().to_owned(), behavior: behavior.unwrap_or_default(), ..bare }
        }
    }
}

impl Subject {
    pub async fn set_breakpoint(&self, breakpoint: proto::Breakpoint) -> Result<proto::Breakpoint, Status> {
        let site = site(&breakpoint).map_err(Status::invalid_argument)?;
        let set = self.visit(move |world| {
            super::subject::live(world)?;
            let agent = Some(breakpoint.agent.as_str()).filter(|agent| !agent.is_empty());
            if let Some(unknown) = agent.filter(|agent| world.core.summary(agent).is_none()) {
                return Err(no_agent(world, unknown));
            }
            world.core.set_breakpoint(agent, site).map_err(Status::invalid_argument)
        });
        Ok(on_the_wire(set.await?.1))
    }

    pub async fn clear_breakpoint(&self, id: u64) -> Result<(), Status> {
        let (_, was_there) = self.visit(move |world| Ok(world.core.clear_breakpoint(id))).await?;
        if was_there { Ok(()) } else { Err(Status::not_found(format!("there is no breakpoint {id}"))) }
    }

    pub async fn resume(&self, step: bool) -> Result<(), Status> {
        let resumed = self.visit(move |world| {
            super::subject::live(world)?;
            if step && world.inspection.is_real_time() {
                return Err(Status::failed_precondition("this world runs in real time, and only lockstep can be held"));
            }
            world.inspection.resume(step);
            Ok(())
        });
        resumed.await.map(drop)
    }
}
