//! The inspector's service.

use std::sync::Arc;

use mindwire_proto::v1::inspect_service_server::InspectService;
use mindwire_proto::v1::*;
use tonic::{Request, Response, Status};

use crate::host::Host;

type Reply<T> = Result<Response<T>, Status>;

#[derive(Clone)]
#[allow(dead_code, reason = "not mounted yet")]
pub struct Inspector(pub Arc<Host>);

#[tonic::async_trait]
impl InspectService for Inspector {
    async fn list_worlds(&self, _: Request<ListWorldsRequest>) -> Reply<ListWorldsResponse> {
        Err(Status::unimplemented("ListWorlds"))
    }

    async fn get_world(&self, _: Request<GetWorldRequest>) -> Reply<GetWorldResponse> {
        Err(Status::unimplemented("GetWorld"))
    }

    async fn list_agents(&self, _: Request<ListAgentsRequest>) -> Reply<ListAgentsResponse> {
        Err(Status::unimplemented("ListAgents"))
    }

    async fn get_agent(&self, _: Request<GetAgentRequest>) -> Reply<GetAgentResponse> {
        Err(Status::unimplemented("GetAgent"))
    }

    async fn list_beliefs(&self, _: Request<ListBeliefsRequest>) -> Reply<ListBeliefsResponse> {
        Err(Status::unimplemented("ListBeliefs"))
    }

    async fn get_history(&self, _: Request<GetHistoryRequest>) -> Reply<GetHistoryResponse> {
        Err(Status::unimplemented("GetHistory"))
    }

    async fn explain_entry(&self, _: Request<ExplainEntryRequest>) -> Reply<ExplainEntryResponse> {
        Err(Status::unimplemented("ExplainEntry"))
    }

    async fn get_sources(&self, _: Request<GetSourcesRequest>) -> Reply<GetSourcesResponse> {
        Err(Status::unimplemented("GetSources"))
    }

    async fn operate(&self, _: Request<OperateRequest>) -> Reply<OperateResponse> {
        Err(Status::unimplemented("Operate"))
    }

    async fn set_breakpoint(&self, _: Request<SetBreakpointRequest>) -> Reply<SetBreakpointResponse> {
        Err(Status::unimplemented("SetBreakpoint"))
    }

    async fn clear_breakpoint(&self, _: Request<ClearBreakpointRequest>) -> Reply<ClearBreakpointResponse> {
        Err(Status::unimplemented("ClearBreakpoint"))
    }

    async fn resume(&self, _: Request<ResumeRequest>) -> Reply<ResumeResponse> {
        Err(Status::unimplemented("Resume"))
    }

    async fn seek(&self, _: Request<SeekRequest>) -> Reply<SeekResponse> {
        Err(Status::unimplemented("Seek"))
    }
}
