//! What lies between body-client and its minds: tokens, TLS, parts, balancers and slow servers.

use std::fs;
use std::time::Duration;

use axum::http::StatusCode;
use body_client::{Error, Opening, Options, RefusalKind, Term};
use mindwire_proto::v1::mind_service_server::{MindService, MindServiceServer};
use mindwire_proto::v1::{AttachRequest, AttachResponse, MindFrame, Welcome, attach_response::Payload};
use prost::Message;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_stream::wrappers::{ReceiverStream, TcpListenerStream};
use tonic::{Request, Response, Status, Streaming};

use crate::common::{Port, Process, command, mind_server, run};
use crate::game::{Park, REX, term};
use crate::restartable::Restartable;
use crate::server::{DOG, Server, soon};

const TOKEN: &str = "open-sesame";

#[tokio::test]
async fn tls_and_a_token_let_in_only_who_has_both() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let [ours, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    let (cert, key) = (file("cert.pem", &ours.cert.pem()), file("key.pem", &ours.signing_key.serialize_pem()));
    file("dog.asl", DOG);
    let server = Restartable::start(folder.path(), &["--tls-cert", &cert, "--tls-key", &key, "--body-token", TOKEN]);
    let url = server.url().replace("http", "https");
    let world = |url: &str, pem: String, token: Option<&str>| {
        let mut options = Options::new(url, "park");
        (options.ca_cert, options.token) = (Some(pem.into()), token.map(String::from));
        assert!(!format!("{options:?}").contains(TOKEN));
        Park::with(options)
    };

    let mut rightful = world(&url, ours.cert.pem(), Some(TOKEN));
    rightful.lockstep().await.unwrap();
    for token in [None, Some("guess")] {
        let refused = world(&url, ours.cert.pem(), token).lockstep().await;
        assert!(matches!(refused, Err(Error::Refused { kind: RefusalKind::Unauthenticated, .. })), "{refused:?}");
    }
    let distrust = world(&url, other.cert.pem(), Some(TOKEN)).lockstep().await;
    assert!(matches!(distrust, Err(Error::Tls { .. })), "{distrust:?}");
    assert_eq!(rightful.sense("echo(still_here)").await, ["bark(still_here)"]);

    file("world.toml", "version = 1\nsize = [9, 9]");
    let flags = [folder.path().to_str().unwrap(), "--mind", &url, "--headless", "--ticks", "1"];
    let sim_world = |more: &[&str]| run("sim-world", &[&flags, more].concat());
    sim_world(&["--ca-cert", &cert, "--token-file", &file("token", &format!("{TOKEN}\n"))]).succeeded();
    sim_world(&["--ca-cert", &cert, "--token", "guess"]).failed_with(&["refused this world", "token"]);
    sim_world(&["--token", TOKEN]).failed_with(&["cannot use TLS"]);
    sim_world(&["--ca-cert", &key]).failed_with(&["not a certificate in PEM"]);

    let (_plain, url) = mind_server(folder.path(), "0");
    let flags = ["--mind", &url.replace("http", "https"), "--headless", "--ca-cert", &cert];
    Process::start(command("sim-world").args(flags)).stderr.wait_for("if it has no TLS, use http://");
}

#[tokio::test]
async fn large_frames_answers_and_hellos_go_in_parts() {
    let server = Server::start_with("127.0.0.1:0", |settings| {
        (settings.part_bytes, settings.access.body_token) = (64 << 10, Some(TOKEN.parse().unwrap()));
    })
    .await;
    let mut options = Options::new(&server.url, "park");
    options.token = Some(TOKEN.into());
    let mut world = Park::with(options.clone());
    let text: String =
        (0..100_000u64).map(|index| format!("{:x}", index.wrapping_mul(0x9e37_79b9_7f4a_7c15))).collect();
    world.game.smells = vec![Term::structure("smell", [Term::string(&text)])];
    world.connection.request_save();
    assert!(world.lockstep().await.unwrap() == [format!("bark(smelled(\"{text}\",percept))")]);

    let minds = world.connection.take_save().unwrap();
    assert!(minds.len() > 1 << 20);
    options.opening = Opening::Load(minds);
    assert!(Park::with(options).lockstep().await.unwrap() == ["resynced 1".into(), format!("bark(lost(\"{text}\"))")]);
}

/// Stands at the address as a balancer with no server does, until it has given each of these answers.
async fn balancer(address: &str, statuses: &[StatusCode]) {
    let (asked, mut questions) = mpsc::channel::<tokio::sync::oneshot::Sender<StatusCode>>(1);
    let answer = async move || {
        let (tell, told) = tokio::sync::oneshot::channel();
        let _ = asked.send(tell).await;
        (told.await.unwrap_or(StatusCode::BAD_GATEWAY), "<html>a page about it</html>")
    };
    let serving = axum::serve(TcpListener::bind(address).await.unwrap(), axum::Router::new().fallback(answer));
    tokio::select! {
        _ = serving.into_future() => unreachable!("it serves for ever"),
        () = async {
            for status in statuses {
                questions.recv().await.unwrap().send(*status).unwrap();
            }
        } => {}
    }
}

#[tokio::test]
async fn a_balancer_with_no_server_is_dialled_again() {
    let port = Port::reserve();
    let mut world = Park::new(&port.url());
    let serve_after = async |statuses| {
        balancer(&port.address, statuses).await;
        Server::start_with(&port.address, |_| {}).await
    };
    let (first, later) = ([502, 503, 504], [404, 503]);
    let (first, later) = (first.map(|it| it.try_into().unwrap()), later.map(|it| it.try_into().unwrap()));
    let (diary, server) = tokio::join!(world.sense("echo(one)"), serve_after(&first));
    assert_eq!(diary, ["bark(one)"]);
    server.stop().await;
    let (diary, _server) = tokio::join!(world.lockstep(), serve_after(&later));
    assert_eq!(diary.unwrap(), ["resynced 0"]);

    let (port, not_found) = (Port::reserve(), [StatusCode::NOT_FOUND]);
    let mut astray = Park::new(&port.url());
    let (error, ()) = tokio::join!(astray.lockstep(), balancer(&port.address, &not_found));
    let error = error.unwrap_err().to_string();
    assert!(error.contains("HTTP 404 Not Found") && error.ends_with("another service answers there"), "{error}");
}

#[tokio::test]
async fn any_name_under_localhost_is_loopback() {
    let server = Server::start().await;
    for name in ["north.localhost", "a.b.LocalHost."] {
        let mut world = Park::new(&server.url.replace("127.0.0.1", name));
        assert_eq!(soon(world.sense("echo(here)")).await, ["bark(here)"]);
    }
}

#[test]
fn files_may_begin_with_a_byte_order_mark() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name).display().to_string()
    };
    let marked = |text: &str| format!("\u{feff}{text}\r\n");
    let wide = |unit: fn(u16) -> [u8; 2]| marked(TOKEN).encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let cert = file("cert.pem", marked(&made.cert.pem()).as_bytes());
    let key = file("key.pem", marked(&made.signing_key.serialize_pem()).as_bytes());
    let plain = file("plain", marked(TOKEN).as_bytes());
    file("dog.asl", DOG.as_bytes());
    file("world.toml", b"version = 1\nsize = [9, 9]");
    let flags = ["--tls-cert", &cert, "--tls-key", &key, "--body-token-file", &plain];
    let server = Restartable::start(folder.path(), &flags);
    let url = server.url().replace("http", "https");
    let flags = [folder.path().to_str().unwrap(), "--mind", &url, "--headless", "--ticks", "1", "--ca-cert", &cert];
    for token in [&plain, &file("little", &wide(u16::to_le_bytes)), &file("big", &wide(u16::to_be_bytes))] {
        run("sim-world", &[&flags[..], &["--token-file", token]].concat()).succeeded();
    }
    run("sim-world", &[&flags[..], &["--token", &marked(TOKEN)]].concat()).succeeded();
}

type Answers = mpsc::Sender<Result<AttachResponse, Status>>;

/// Hands each stream to the test.
struct Puppet(mpsc::Sender<(Streaming<AttachRequest>, Answers)>);

#[tonic::async_trait]
impl MindService for Puppet {
    type AttachStream = ReceiverStream<Result<AttachResponse, Status>>;

    async fn attach(&self, request: Request<Streaming<AttachRequest>>) -> Result<Response<Self::AttachStream>, Status> {
        let (answers, stream) = mpsc::channel(1);
        self.0.send((request.into_inner(), answers)).await.unwrap();
        Ok(Response::new(stream.into()))
    }
}

#[tokio::test]
async fn a_welcome_may_take_an_hour() {
    let (listener, (puppet, mut streams)) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), mpsc::channel(1));
    let mut world = Park::new(&listener.local_addr().unwrap().to_string());
    let server = tonic::transport::Server::builder().add_service(MindServiceServer::new(Puppet(puppet)));
    tokio::spawn(server.serve_with_incoming(TcpListenerStream::new(listener)));
    world.layer.senses().event(REX, term("patience"));
    let body = tokio::spawn(async move { world.connection.lockstep(&mut world.layer, &mut world.game, 0, 0).await });

    let (mut requests, answers) = soon(streams.recv()).await.unwrap();
    let send = async |payload| soon(answers.send(Ok(AttachResponse { payload: Some(payload) }))).await.unwrap();
    let welcome = Payload::Welcome(Welcome { epoch: 1, minds: vec!["m".repeat(16 << 20)], ..Default::default() });
    let welcome = AttachResponse { payload: Some(welcome) }.encode_to_vec();
    let mut parts: Vec<_> = mindwire_proto::parts::cut(&welcome, 1 << 20, "").map(Payload::Part).collect();
    let last = parts.pop().unwrap();
    // More than HTTP/2 lets through unread, so the body has surely had the headers before the clock jumps.
    for part in parts {
        send(part).await;
    }
    tokio::time::pause();
    tokio::time::sleep(Duration::from_hours(1)).await;
    tokio::time::resume();
    send(last).await;
    for _hello_and_frame in 0..2 {
        soon(requests.message()).await.unwrap().unwrap();
    }
    send(Payload::Frame(MindFrame { number: 1, ..Default::default() })).await;
    assert_eq!(soon(body).await.unwrap(), Ok(()));
    assert!(streams.is_empty());
}
