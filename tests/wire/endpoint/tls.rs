//! TLS, and the mistakes that are made with it.

use mindwire_proto::v1::mind_service_client::MindServiceClient;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{Program, ask, does_not_start, get};
use crate::body::{channel, hello};
use crate::common::run;
use crate::line::{CARRIERS, Carrier, Line, address, connect, encrypted};
use crate::server::soon;

struct Identity {
    certificate: String,
    key: String,
    folder: TempDir,
}

impl Identity {
    fn new() -> Identity {
        let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        Identity {
            certificate: made.cert.pem(),
            key: made.signing_key.serialize_pem(),
            folder: TempDir::new().unwrap(),
        }
    }

    fn file(&self, name: &str, text: &str) -> String {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path.display().to_string()
    }

    fn serve(&self, flags: &[&str]) -> Program {
        let (certificate, key) = (self.file("cert.pem", &self.certificate), self.file("key.pem", &self.key));
        Program::start(&[&["--tls-cert", &certificate, "--tls-key", &key], flags].concat())
    }
}

#[tokio::test]
async fn one_port_speaks_grpc_websocket_and_http_over_tls() {
    let identity = Identity::new();
    let server = identity.serve(&[]);
    assert!(server.url.starts_with("https://"));
    for carrier in CARRIERS {
        let mut line = Line::dial(carrier, &server.url, Some(&identity.certificate)).await.unwrap();
        line.greet(hello("park")).await;
        line.spawn_rex().await;
        line.runs_on().await;
    }
    let stream = encrypted(&server.url, &identity.certificate, &["http/1.1", "h2"]).await;
    assert_eq!(stream.get_ref().1.alpn_protocol(), Some(&b"h2"[..]));
    assert_eq!(ask(encrypted(&server.url, &identity.certificate, &[]).await, "GET /metrics", &[]).await.0, 200);
}

#[tokio::test]
async fn plaintext_on_a_tls_port_is_told_so_and_gets_only_health() {
    let (server, advice) = (Identity::new().serve(&[]), "this port speaks TLS: use https:// or wss://");
    for path in ["/", "/metrics", "/v1/attach"] {
        let (status, text) = get(&server.url, path, &[]).await;
        assert!(status == 400 && text.contains(advice), "{text}");
    }
    let mut client = MindServiceClient::new(channel(&server.url.replace("https", "http")).await);
    assert_eq!(client.attach(tokio_stream::empty()).await.unwrap_err().message(), advice);
    server.process.stderr.wait_for(advice);
    run("mind-server", &["--probe", "--listen", address(&server.url)]).succeeded();
}

#[tokio::test]
async fn a_handshake_that_fails_or_meets_no_tls_is_logged() {
    let (plain, secure, other) = (Program::start(&[]), Identity::new().serve(&[]), Identity::new());
    for (server, line) in [(plain, "this server has no --tls-cert"), (secure, "a TLS handshake failed")] {
        let url = format!("https://{}", address(&server.url));
        assert!(Line::dial(Carrier::Grpc, &url, Some(&other.certificate)).await.is_none());
        server.process.stderr.wait_for(line);
    }
}

#[tokio::test]
async fn a_handshake_that_never_ends_is_cut_off() {
    let server = Identity::new().serve(&["--max-idle", "50ms"]);
    let mut stream = connect(&server.url).await.unwrap();
    stream.write_all(&[0x16, 3, 1]).await.unwrap();
    assert!(soon(stream.read_u8()).await.is_err());
}

#[test]
fn a_faulty_certificate_or_key_is_named() {
    let identity = Identity::new();
    let (certificate, key) =
        (identity.file("cert.pem", &identity.certificate), identity.file("key.pem", &identity.key));
    let pem = |kind: &str, text: &str| format!("-----BEGIN {kind}-----\n{text}\n-----END {kind}-----\n");
    for (certificate, key, cause) in [
        ("absent.pem", &key, "cannot read `absent.pem`"),
        (&key, &key, "key.pem` holds no certificate in PEM format"),
        (&certificate, &certificate, "cert.pem` holds no unencrypted private key"),
        (&identity.file("cut.pem", &identity.certificate[..200]), &key, "cut.pem` is cut short"),
        (&identity.file("text.pem", &pem("CERTIFICATE", "!?")), &key, "text.pem` is not valid PEM"),
        (&identity.file("junk.pem", &pem("CERTIFICATE", "AAAA")), &key, "junk.pem` is faulty"),
        (&certificate, &identity.file("junk.key", &pem("PRIVATE KEY", "AAAA")), "junk.key` cannot be used"),
        (&certificate, &identity.file("other.key", &Identity::new().key), "other.key` does not belong to"),
    ] {
        does_not_start(&["--tls-cert", certificate, "--tls-key", key], &[cause]);
    }
}
