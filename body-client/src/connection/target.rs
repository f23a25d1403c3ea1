//! Where the mind server is, and how a connection to it is made.

use std::error::Error as StdError;
use std::sync::Arc;
use std::time::Duration;
use std::{io, iter};

use hyper_util::client::legacy::connect::HttpConnector;
use rustls::pki_types::{CertificateDer, ServerName, pem::PemObject};
use rustls::{ClientConfig, RootCertStore};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsConnector;
use tonic::codegen::http::{HeaderMap, HeaderName, HeaderValue, Uri};
use tower::ServiceExt;

use crate::session::Break;
use crate::{Error, Options};

/// Shared among all the addresses of a name.
const CONNECT_WITHIN: Duration = Duration::from_secs(5);
/// A cut network is found by TCP's keepalive: the kernel answers it, so a server that is held in a
/// debugger is not given up.
const SILENCE: Duration = Duration::from_secs(15);
const FIRST_PROBE: Duration = Duration::from_secs(5);
const PROBES: u32 = 5;
/// As good as for ever, and no clock overflows on it.
const A_YEAR: Duration = Duration::from_secs(365 * 86_400);

const WEBSOCKET_ROUTE: &str = "/v1/attach";

pub(super) trait Duplex: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Duplex for T {}
pub(super) type Socket = Box<dyn Duplex>;

#[derive(Clone)]
pub(super) struct Target {
    /// As given.
    pub url: String,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub redial_after: Option<Duration>,
    tls: Option<(TlsConnector, ServerName<'static>)>,
}

impl Target {
    pub fn new(options: &Options) -> Result<Target, Error> {
        let url = options.url.clone();
        let bad = |cause| Error::BadUrl { url: url.clone(), cause };
        let header = |(name, value): &(String, String)| {
            let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
            header.ok_or_else(|| bad(format!("the header {name:?} has a character that HTTP does not allow")))
        };
        let (uri, headers) = (parse(&url).map_err(bad)?, options.headers.iter().map(header).collect::<Result<_, _>>()?);
        let ca_cert = options.ca_cert.as_deref().map(|pem| pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem));
        let tls = secure(&uri, ca_cert).map_err(|cause| Error::Tls { url: url.clone(), cause })?;
        let redial_after = options.redial_after.map(|silence| silence.clamp(Duration::from_millis(10), A_YEAR));
        Ok(Target { url, uri, headers, redial_after, tls })
    }

    pub fn is_websocket(&self) -> bool {
        is_websocket(&self.uri)
    }

    /// Resolves the name anew, and tries each of its addresses. It takes no proxy from the environment.
    pub async fn connect(&self) -> Result<Socket, Break> {
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(CONNECT_WITHIN));
        tcp.set_keepalive(Some(FIRST_PROBE));
        tcp.set_keepalive_interval(Some((SILENCE - FIRST_PROBE) / PROBES));
        tcp.set_keepalive_retries(Some(PROBES));
        // Keepalive rests while sent bytes are unacknowledged.
        #[cfg(any(target_os = "android", target_os = "linux"))]
        tcp.set_tcp_user_timeout(Some(SILENCE));
        let tcp = tcp.oneshot(self.to_resolve()).await.map_err(|error| Break::Redial(root_cause(&error)))?.into_inner();
        let Some((tls, name)) = &self.tls else { return Ok(Box::new(tcp)) };
        let plain = if self.is_websocket() { "ws" } else { "http" };
        let secured = tls.connect(name.clone(), tcp).await.map_err(|error| match tls_fault(&error, plain) {
            Some(cause) => Break::Final(Error::Tls { url: self.url.clone(), cause }),
            // A balancer that has no server hangs up in the same way.
            None if error.kind() == io::ErrorKind::UnexpectedEof => {
                Break::Redial(format!("it hung up in the TLS handshake; if it has no TLS, use {plain}://"))
            }
            None => Break::Redial(root_cause(&error)),
        })?;
        Ok(Box::new(secured))
    }

    /// Any `NAME.localhost` is loopback, though not every resolver knows that. The server still hears the name.
    fn to_resolve(&self) -> Uri {
        let host = self.uri.host().unwrap_or_default();
        let is_local = host.to_ascii_lowercase().trim_end_matches('.').ends_with(".localhost");
        let port = self.uri.port_u16().unwrap_or(if self.tls.is_some() { 443 } else { 80 });
        format!("http://{}:{port}", if is_local { "localhost" } else { host }).parse().unwrap_or_default()
    }
}

fn is_websocket(uri: &Uri) -> bool {
    matches!(uri.scheme_str(), Some("ws" | "wss"))
}

fn parse(url: &str) -> Result<Uri, String> {
    let full = if url.contains("://") { url.into() } else { format!("http://{url}") };
    let uri: Uri = full.parse().map_err(|error| format!("{error}"))?;
    let Some(scheme @ ("http" | "https" | "ws" | "wss")) = uri.scheme_str() else {
        return Err("the scheme must be http or https, or ws or wss".into());
    };
    let authority = uri.authority().filter(|authority| !authority.host().is_empty()).ok_or("it names no host")?;
    let has_port = !authority.as_str().ends_with(authority.host());
    if has_port && authority.port_u16().is_none_or(|port| port == 0) {
        return Err("the port must be a number from 1 to 65535".into());
    }
    if !is_websocket(&uri) {
        return Ok(uri);
    }
    // A proxy may have the server behind a prefix.
    let prefix = uri.path().trim_end_matches('/').trim_end_matches(WEBSOCKET_ROUTE);
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    format!("{scheme}://{authority}{prefix}{WEBSOCKET_ROUTE}{query}").parse().map_err(|error| format!("{error}"))
}

fn secure(uri: &Uri, ca_cert: Option<&[u8]>) -> Result<Option<(TlsConnector, ServerName<'static>)>, String> {
    let authorities = match (uri.scheme_str(), ca_cert) {
        (Some("http" | "ws"), None) => return Ok(None),
        (Some(plain @ ("http" | "ws")), Some(_)) => {
            return Err(format!("a CA certificate is given, so the URL must begin with {plain}s://"));
        }
        (_, None) => rustls_native_certs::load_native_certs().certs,
        (_, Some(pem)) => CertificateDer::pem_slice_iter(pem).flatten().collect(),
    };
    let mut roots = RootCertStore::empty();
    if roots.add_parsable_certificates(authorities).0 == 0 {
        return Err(match ca_cert {
            Some(_) => "the CA certificate is not a certificate in PEM".into(),
            None => "this system has no certificates to trust; give the CA's certificate".into(),
        });
    }
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but it is the provider that the server uses")]
    let config = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config = config.with_safe_default_protocol_versions().map_err(|error| error.to_string())?;
    let mut config = config.with_root_certificates(roots).with_no_client_auth();
    config.alpn_protocols = vec![if is_websocket(uri) { "http/1.1" } else { "h2" }.into()];
    let name = ServerName::try_from(uri.host().unwrap_or_default().trim_matches(['[', ']']).to_owned());
    Ok(Some((Arc::new(config).into(), name.map_err(|error| error.to_string())?)))
}

fn tls_fault(error: &io::Error, plain: &str) -> Option<String> {
    Some(match error.get_ref()?.downcast_ref()? {
        rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer) => {
            "its certificate comes from a CA that is not trusted here; give that CA's certificate".into()
        }
        rustls::Error::InvalidMessage(_) => format!("it does not speak TLS; try {plain}://"),
        fault => fault.to_string(),
    })
}

/// The outer errors say only "transport error".
pub(super) fn root_cause(error: &(dyn StdError + 'static)) -> String {
    iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
