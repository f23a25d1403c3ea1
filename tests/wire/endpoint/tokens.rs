//! The bodies' token and the operators'.

use mind_server::Settings;
use mindwire_proto::v1::inspect_service_client::InspectServiceClient;
use mindwire_proto::v1::{Hello, ListWorldsRequest, Part, RefusalKind, attach_request::Payload};
use tonic::{Code, Request};

use super::{Program, does_not_start, get};
use crate::body::{channel, hello};
use crate::common::{Process, command};
use crate::line::{CARRIERS, Line, envelope};
use crate::server::{DOG, Server};

const BODY: &str = "bodies-0123456789";
const OPERATOR: &str = "operators-0123456789";

async fn guarded() -> Server {
    Server::start_with("127.0.0.1:0", |settings| {
        settings.access.body_token = Some(BODY.parse().unwrap());
        settings.access.operator_token = Some(OPERATOR.parse().unwrap());
    })
    .await
}

fn with(token: &str) -> Hello {
    Hello { token: token.into(), ..hello("park") }
}

#[tokio::test]
async fn a_wrong_token_gets_nothing_and_disturbs_nobody() {
    let server = guarded().await;
    for carrier in CARRIERS {
        let mut owner = Line::with_rex(carrier, &server.url, with(BODY)).await;
        for token in ["", "x", &BODY[..BODY.len() - 1], &BODY.repeat(2), &BODY.to_uppercase(), OPERATOR] {
            let line = Line::open(carrier, &server.url).await;
            line.say_hello(Hello { protocol_version: 9, ..with(token) });
            let expected = match token {
                "" => "this server needs a token, and Hello has none",
                _ => "the token in Hello is wrong",
            };
            assert_eq!(line.refused(RefusalKind::Unauthenticated).await, expected);
        }
        owner.runs_on().await;
    }
}

#[tokio::test]
async fn a_hello_in_parts_shows_its_token_in_the_first() {
    let server = guarded().await;
    for carrier in CARRIERS {
        let line = Line::open(carrier, &server.url).await;
        line.send_part(Part { total_bytes: 200 << 20, data: vec![0], token: "x".into() });
        assert_eq!(line.refused(RefusalKind::Unauthenticated).await, "the token in Hello's first Part is wrong");

        let line = Line::open(carrier, &server.url).await;
        line.send_in_parts(&envelope(Payload::Hello(with("x"))), BODY);
        assert_eq!(line.refused(RefusalKind::Unauthenticated).await, "the token in Hello is wrong");

        let mut line = Line::open(carrier, &server.url).await;
        line.send_in_parts(&envelope(Payload::Hello(with(BODY))), BODY);
        line.welcome().await;
    }
}

#[tokio::test]
async fn the_inspector_and_the_metrics_need_the_operators_token() {
    let server = guarded().await;
    let mut inspector = InspectServiceClient::new(channel(&server.url).await);
    for (credentials, is_right) in [
        (None, false),
        (Some(format!("Bearer {BODY}")), false),
        (Some(format!("Basic {OPERATOR}")), false),
        (Some(OPERATOR.into()), false),
        (Some(format!("Bearer {OPERATOR}")), true),
        (Some(format!("bearer {OPERATOR}")), true),
    ] {
        let header = credentials.as_ref().map(|it| format!("authorization: {it}"));
        for path in ["/metrics", "/inspect/ListWorlds"] {
            let (status, text) = get(&server.url, path, header.as_deref().as_slice()).await;
            assert_eq!((status == 401, text.contains("www-authenticate: Bearer")), (!is_right, !is_right), "{text}");
        }
        let mut request = Request::new(ListWorldsRequest::default());
        if let Some(credentials) = credentials {
            request.metadata_mut().insert("authorization", credentials.parse().unwrap());
        }
        let code = inspector.list_worlds(request).await.err().map(|status| status.code());
        assert_eq!(code, (!is_right).then_some(Code::Unauthenticated));
    }
    for path in ["//metrics", "/./metrics", "/%6detrics", "/x/../metrics", "/METRICS"] {
        assert_eq!(get(&server.url, path, &[]).await.0, 404, "{path}");
    }
    assert_eq!(get(&server.url, "/healthz", &[]).await.0, 200);
}

#[test]
fn off_loopback_each_token_is_needed_unless_it_is_waived_by_name() {
    let fault = |address: &str, change: fn(&mut mind_server::Access)| {
        let mut settings = Settings::default();
        change(&mut settings.access);
        settings.check(address.parse().unwrap()).err().map(|error| error.to_string())
    };
    for address in ["127.0.0.1:1", "127.8.8.8:1", "[::1]:1", "[::ffff:127.0.0.1]:1"] {
        assert_eq!(fault(address, |_| {}), None);
    }
    let half = fault("[::]:1", |access| access.anonymous_bodies = true).unwrap();
    assert!(half.contains("OPERATOR_TOKEN") && !half.contains("BODY_TOKEN") && half.ends_with(" bodies,operators"));
    let half = fault("10.0.0.1:1", |access| access.operator_token = "t".parse().ok()).unwrap();
    assert!(half.contains("BODY_TOKEN") && half.ends_with("--allow-anonymous bodies"));
    assert_eq!(fault("[::]:1", |it| (it.anonymous_bodies, it.operator_token) = (true, "t".parse().ok())), None);

    let advice =
        ["is not loopback", "--body-token-file", "--operator-token-file", "--allow-anonymous bodies,operators"];
    does_not_start(&["--listen", "0.0.0.0:0"], &advice);
}

#[tokio::test]
async fn a_token_is_read_from_a_file_wins_over_a_waiver_and_is_never_shown() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{BODY}\n")).unwrap();
    let variables = [("MINDWIRE_OPERATOR_TOKEN", OPERATOR), ("MINDWIRE_LOG", "trace")];
    let mut serve = command("mind-server");
    serve.envs(variables).args(["--allow-anonymous", "bodies,operators", "--body-token-file"]).arg(file.path());
    let server = Program::start_as(&mut serve, DOG);
    for carrier in CARRIERS {
        Line::with_rex(carrier, &server.url, with(BODY)).await;
        let line = Line::open(carrier, &server.url).await;
        line.say_hello(with(OPERATOR));
        line.refused(RefusalKind::Unauthenticated).await;
    }
    assert_eq!(get(&server.url, "/metrics", &[&format!("authorization: Bearer {OPERATOR}")]).await.0, 200);
    let mut request = Request::new(ListWorldsRequest::default());
    request.metadata_mut().insert("authorization", format!("Bearer {OPERATOR}").parse().unwrap());
    InspectServiceClient::new(channel(&server.url).await).list_worlds(request).await.unwrap();
    assert_eq!(get(&server.url, "/metrics", &[]).await.0, 401);
    server.process.stderr.wait_for("this needs the operator's token");

    let help = Process::start(command("mind-server").envs(variables).env("MINDWIRE_BODY_TOKEN", BODY).arg("--help"));
    let faulty = does_not_start(&["--body-token", &format!("{BODY} é")], &["--body-token", "visible ASCII"]);
    let mut settings = Settings::default();
    settings.access.body_token = BODY.parse().ok();
    for text in [server.process.stderr.text(), help.finish().succeeded().stdout, faulty, format!("{settings:?}")] {
        assert!(!text.contains("0123456789") && !text.contains("30313233343536373839"), "{text}");
    }
}

#[test]
fn a_token_that_is_empty_or_not_there_stops_the_start() {
    let empty = tempfile::NamedTempFile::new().unwrap();
    let path = empty.path().to_str().unwrap();
    does_not_start(&["--operator-token-file", path], &["--operator-token-file", path, "a token has 1 to"]);
    does_not_start(&["--body-token-file", "no-such-file"], &["--body-token-file `no-such-file`"]);
    does_not_start(&["--body-token", ""], &["a token has 1 to"]);
}
