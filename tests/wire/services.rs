//! What operators' tools ask a server: health and reflection.

use tonic::Code;
use tonic_health::pb::{HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient};

use crate::body::channel;
use crate::server::{Server, soon};

#[tokio::test]
async fn health_is_serving_until_the_shutdown() {
    let server = Server::start_with("127.0.0.1:0", |it| it.shutdown_within = crate::common::DEADLINE).await;
    let mut health = HealthClient::new(channel(&server.url).await);
    let about = |service: &str| HealthCheckRequest { service: service.into() };
    assert_eq!(health.check(about("")).await.unwrap().into_inner().status(), ServingStatus::Serving);
    assert_eq!(health.check(about("other")).await.unwrap_err().code(), Code::NotFound);

    let mut watch = health.watch(about("mindwire.v1.MindService")).await.unwrap().into_inner();
    assert_eq!(soon(watch.message()).await.unwrap().unwrap().status(), ServingStatus::Serving);
    let stopped = tokio::spawn(server.stop());
    assert_eq!(soon(watch.message()).await.unwrap().unwrap().status(), ServingStatus::NotServing);
    drop((watch, health));
    stopped.await.unwrap();
}

macro_rules! reflection_test {
    ($name:ident, $version:ident) => {
        #[tokio::test]
        async fn $name() {
            use tonic_reflection::pb::$version::{
                ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
                server_reflection_request::MessageRequest, server_reflection_response::MessageResponse,
            };
            let server = Server::start().await;
            let questions = [
                MessageRequest::ListServices(String::new()),
                MessageRequest::FileContainingSymbol("mindwire.v1.BodyFrame".into()),
            ]
            .map(|question| ServerReflectionRequest { host: String::new(), message_request: Some(question) });
            let mut client = ServerReflectionClient::new(channel(&server.url).await);
            let mut answers = client.server_reflection_info(tokio_stream::iter(questions)).await.unwrap().into_inner();
            let mut next = async || soon(answers.message()).await.unwrap().unwrap().message_response.unwrap();

            let MessageResponse::ListServicesResponse(list) = next().await else { panic!("no list") };
            for name in ["mindwire.v1.MindService", "grpc.health.v1.Health"] {
                assert!(list.service.iter().any(|service| service.name == name), "{list:?}");
            }
            let MessageResponse::FileDescriptorResponse(files) = next().await else { panic!("no file") };
            assert!(String::from_utf8_lossy(&files.file_descriptor_proto[0]).contains("mindwire/v1/messages.proto"));
        }
    };
}

reflection_test!(reflection_lists_and_describes_the_services, v1);
reflection_test!(so_does_the_reflection_that_older_tools_speak, v1alpha);
