//! The inspector's service.
//!
//! A call visits its world only to copy what it needs. It explains, searches and converts elsewhere, and nothing is
//! ever pushed to a client, so the slowest of them holds no world up.

mod breakpoints;
mod operate;
mod subject;
mod wire;

use std::sync::Arc;

use mind_host::inspection::Cursor;
use mind_host::world::HostedWorld;
use mindwire_proto::v1 as proto;
use mindwire_proto::v1::inspect_service_server::InspectService;
use tonic::{Request, Response, Status};

use crate::host::Host;
use subject::{Subject, aside, no_agent};
use wire::Wire;

/// How many items a page has unless asked, and at most.
const PAGE: (u32, u32) = (100, 1_000);

type Reply<T> = Result<Response<T>, Status>;

#[derive(Clone)]
pub struct Inspector(pub Arc<Host>);

fn page_size(limit: u32) -> usize {
    (if limit == 0 { PAGE.0 } else { limit.min(PAGE.1) }) as usize
}

#[tonic::async_trait]
impl InspectService for Inspector {
    async fn list_worlds(&self, _: Request<proto::ListWorldsRequest>) -> Reply<proto::ListWorldsResponse> {
        let mut worlds: Vec<_> = self.0.residents().iter().map(|resident| resident.summary()).collect();
        worlds.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(Response::new(proto::ListWorldsResponse { worlds }))
    }

    async fn get_world(&self, request: Request<proto::GetWorldRequest>) -> Reply<proto::GetWorldResponse> {
        let subject = Subject::find(&self.0, &request.get_ref().world)?;
        let (world, (breakpoints, hits)) =
            subject.visit(|world| Ok((world.core.breakpoints().to_vec(), world.inspection.hits.clone()))).await?;
        let breakpoints = breakpoints.into_iter().map(breakpoints::on_the_wire).collect();
        aside(move || {
            let wire = Wire::default();
            let hits = hits.iter().map(|hit| wire.hit(hit)).collect();
            proto::GetWorldResponse { world: Some(world), breakpoints, hits }
        })
        .await
        .map(Response::new)
    }

    async fn list_agents(&self, request: Request<proto::ListAgentsRequest>) -> Reply<proto::ListAgentsResponse> {
        let proto::ListAgentsRequest { world, search, offset, limit, only_warned } = request.into_inner();
        let subject = Subject::find(&self.0, &world)?;
        let (_, mut roster) = subject.visit(move |world| Ok(world.core.roster(&search))).await?;
        let (warned, (names, total)) = aside(move || {
            if only_warned {
                roster.keep_warned();
            }
            (roster.warned() as u32, roster.page(offset as usize, page_size(limit)))
        })
        .await?;
        let (_, agents): (_, Vec<_>) =
            subject.visit(move |world| Ok(names.iter().filter_map(|name| world.core.summary(name)).collect())).await?;
        let agents = agents.into_iter().map(wire::summary).collect();
        Ok(Response::new(proto::ListAgentsResponse { agents, total: total as u32, warned }))
    }

    async fn get_agent(&self, request: Request<proto::GetAgentRequest>) -> Reply<proto::GetAgentResponse> {
        let proto::GetAgentRequest { world, agent } = request.into_inner();
        let subject = Subject::find(&self.0, &world)?;
        let (world, portrait) = subject.watch(agent, |world, agent| world.core.portrait(agent)).await?;
        aside(move || Wire::default().agent(portrait.explain(), world)).await.map(Response::new)
    }

    async fn list_beliefs(&self, request: Request<proto::ListBeliefsRequest>) -> Reply<proto::ListBeliefsResponse> {
        let proto::ListBeliefsRequest { world, agent, search, offset, limit } = request.into_inner();
        let subject = Subject::find(&self.0, &world)?;
        let (_, list) =
            subject.visit(move |world| world.core.belief_list(&agent).ok_or_else(|| no_agent(world, &agent))).await?;
        let (page, total) = aside(move || list.page(&search, offset as usize, page_size(limit))).await?;
        let beliefs = page.into_iter().map(wire::belief).collect();
        Ok(Response::new(proto::ListBeliefsResponse { beliefs, total: total as u32 }))
    }

    async fn get_history(&self, request: Request<proto::GetHistoryRequest>) -> Reply<proto::GetHistoryResponse> {
        let proto::GetHistoryRequest { world, agent, cursor } = request.into_inner();
        let subject = Subject::find(&self.0, &world)?;
        let unknown = || Status::invalid_argument("the cursor must be empty, or that of an earlier response");
        let asked = Cursor::parse(&cursor).ok_or_else(unknown)?;
        let (world, (excerpt, next)) = subject.watch(agent, move |world, agent| asked.read(world, agent)).await?;
        Ok(Response::new(proto::GetHistoryResponse {
            entries: excerpt.entries.iter().map(|entry| wire::entry(entry)).collect(),
            cursor: next.to_string(),
            restarted: !cursor.is_empty() && !next.continues(&asked),
            since_ms: excerpt.since,
            world: Some(world),
        }))
    }

    async fn explain_entry(&self, request: Request<proto::ExplainEntryRequest>) -> Reply<proto::ExplainEntryResponse> {
        let proto::ExplainEntryRequest { world, agent, entry: id } = request.into_inner();
        let subject = Subject::find(&self.0, &world)?;
        let missing = format!("there is no entry {id} in what is kept of the history of `{agent}`");
        let (_, entry) = subject.watch(agent, move |world, agent| Some(world.core.history_entry(agent, id))).await?;
        let entry = entry.ok_or_else(|| Status::not_found(missing))?;
        aside(move || Wire::default().explained(&entry)).await.map(Response::new)
    }

    async fn get_sources(&self, request: Request<proto::GetSourcesRequest>) -> Reply<proto::GetSourcesResponse> {
        let proto::GetSourcesRequest { world, program } = request.into_inner();
        let (_, programs) = Subject::find(&self.0, &world)?.visit(|world| Ok(world.core.programs())).await?;
        let files =
            aside(move || programs.iter().find(|own| wire::version(own) == program).map(|own| wire::files(own)));
        let files =
            files.await?.ok_or_else(|| Status::not_found(format!("there is no program {program} in `{world}`")))?;
        Ok(Response::new(proto::GetSourcesResponse { files }))
    }

    async fn operate(&self, request: Request<proto::OperateRequest>) -> Reply<proto::OperateResponse> {
        let request = request.into_inner();
        Subject::find(&self.0, &request.world)?.operate(request).await?;
        Ok(Response::new(proto::OperateResponse {}))
    }

    async fn set_breakpoint(
        &self,
        request: Request<proto::SetBreakpointRequest>,
    ) -> Reply<proto::SetBreakpointResponse> {
        let proto::SetBreakpointRequest { world, breakpoint } = request.into_inner();
        let breakpoint = Subject::find(&self.0, &world)?.set_breakpoint(breakpoint.unwrap_or_default()).await?;
        Ok(Response::new(proto::SetBreakpointResponse { breakpoint: Some(breakpoint) }))
    }

    async fn clear_breakpoint(
        &self,
        request: Request<proto::ClearBreakpointRequest>,
    ) -> Reply<proto::ClearBreakpointResponse> {
        let proto::ClearBreakpointRequest { world, id } = request.into_inner();
        Subject::find(&self.0, &world)?.clear_breakpoint(id).await?;
        Ok(Response::new(proto::ClearBreakpointResponse {}))
    }

    async fn resume(&self, request: Request<proto::ResumeRequest>) -> Reply<proto::ResumeResponse> {
        let proto::ResumeRequest { world, step } = request.into_inner();
        Subject::find(&self.0, &world)?.resume(step).await?;
        Ok(Response::new(proto::ResumeResponse {}))
    }

    async fn seek(&self, request: Request<proto::SeekRequest>) -> Reply<proto::SeekResponse> {
        let proto::SeekRequest { world, tick } = request.into_inner();
        let seek = move |world: &mut HostedWorld| match world.seek(tick) {
            Some(sought) => sought.map_err(|flaw| Status::data_loss(flaw.to_string())),
            None => Err(Status::failed_precondition("this world is live, and only a recording can seek")),
        };
        let (world, ()) = Subject::find(&self.0, &world)?.visit(seek).await?;
        Ok(Response::new(proto::SeekResponse { world: Some(world) }))
    }
}
