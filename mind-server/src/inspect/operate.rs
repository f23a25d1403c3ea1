//! An operator's change, from its request to the store.

use mind_host::input::{Change, Input, Operate};
use mindwire_proto::v1 as proto;
use tonic::Status;

use super::subject::{Subject, aside, no_agent};
use crate::recovery::Unstored;

impl Subject {
    pub async fn operate(&self, request: proto::OperateRequest) -> Result<(), Status> {
        self.visit(|world| super::subject::live(world)).await?;
        let priority = request.priority.map(|priority| priority.value);
        let operate = Operate { agent: request.agent.clone(), change: request.change, priority };
        let operate = aside(move || operate.operation().map(|_| operate)).await?.map_err(Status::invalid_argument)?;
        self.visit(move |world| world.core.summary(&request.agent).ok_or_else(|| no_agent(world, &request.agent)))
            .await?;
        self.0.submit(Input { change: Some(Change::Operate(operate)) }).await.map_err(|unstored| match unstored {
            Unstored::Refused(cause) => Status::unavailable(cause),
            Unstored::InDoubt(cause) => Status::unknown(format!("the change may or may not be made: {cause}")),
        })
    }
}
