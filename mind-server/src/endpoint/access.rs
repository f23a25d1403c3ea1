//! Who may come in.

use std::net::SocketAddr;
use std::str::FromStr;
use std::{fmt, io};

use axum::http::uri::Authority;
use ipnet::IpNet;
use mind_host::edge::refusal;
use mindwire_proto::v1::{Refusal, RefusalKind};
use subtle::ConstantTimeEq;

use super::Tls;

const TOKEN_BYTES: usize = 4096;

/// Who may reach a server. By default that is any program on its own machine, and no web page.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Access {
    /// What a Hello must hold.
    pub body_token: Option<Token>,
    /// What the inspector's calls and the metrics need, as `authorization: Bearer TOKEN`.
    pub operator_token: Option<Token>,
    /// Lets a server that is not on loopback start without a token for bodies.
    pub anonymous_bodies: bool,
    /// Lets a server that is not on loopback start without a token for operators.
    pub anonymous_operators: bool,
    /// With a list, what has no token is served only to loopback and these networks.
    pub anonymous_from: Option<Vec<IpNet>>,
    /// The names to which HTTP and WebSocket answer, beside `localhost` and IP addresses. `*` is any.
    pub hosts: Vec<String>,
    /// The sites whose pages may attach as bodies, such as `https://game.example`. `*` is any.
    pub origins: Vec<String>,
    /// With it, only `/healthz` is served without TLS.
    pub tls: Option<Tls>,
}

impl Access {
    pub(crate) fn check(&self, address: SocketAddr) -> Result<(), String> {
        if let Some(host) = self.hosts.iter().find(|host| !is_host(host)) {
            return Err(format!("--allow-host takes a name with no scheme or port, such as `mind`, and got `{host}`"));
        }
        if let Some(origin) = self.origins.iter().find(|origin| !is_origin(origin)) {
            let example = "such as `https://game.example` or `http://localhost:8080`";
            return Err(format!(
                "--allow-origin takes a scheme and a host with no path, {example}, and got `{origin}`"
            ));
        }
        if address.ip().to_canonical().is_loopback() {
            return Ok(());
        }
        let mut lacking = Vec::new();
        if self.body_token.is_none() && !self.anonymous_bodies {
            lacking.push("bodies: set MINDWIRE_BODY_TOKEN, or give --body-token-file FILE");
        }
        if self.operator_token.is_none() && !self.anonymous_operators {
            lacking.push("operators: set MINDWIRE_OPERATOR_TOKEN, or give --operator-token-file FILE");
        }
        if lacking.is_empty() {
            return Ok(());
        }
        let tokenless = [("bodies", &self.body_token), ("operators", &self.operator_token)];
        let tokenless: Vec<_> = tokenless.iter().filter(|(_, token)| token.is_none()).map(|(who, _)| *who).collect();
        Err(format!(
            "{address} is not loopback, so it needs a token for\n  {}\n\
             `openssl rand -hex 16` makes one. To let in whoever can reach it, give --allow-anonymous {}",
            lacking.join("\n  "),
            tokenless.join(",")
        ))
    }

    pub(crate) fn admit_body(&self, given: &str, place: &str) -> Result<(), Refusal> {
        let message = match &self.body_token {
            Some(_) if given.is_empty() => format!("this server needs a token, and {place} has none"),
            Some(token) if !token.matches(given) => format!("the token in {place} is wrong"),
            _ => return Ok(()),
        };
        Err(refusal(RefusalKind::Unauthenticated, message))
    }
}

fn is_host(host: &str) -> bool {
    host == "*" || !host.contains('*') && host.parse::<Authority>().is_ok_and(|authority| authority.host() == host)
}

/// `null` is the origin of a page that was opened from a file.
fn is_origin(origin: &str) -> bool {
    let site = origin.split_once("://").filter(|(scheme, _)| !scheme.is_empty()).map(|(_, site)| site);
    let is_site = |site: &str| !site.contains(['*', '@']) && site.trim_end_matches('/').parse::<Authority>().is_ok();
    matches!(origin, "*" | "null") || site.is_some_and(is_site)
}

/// A secret of visible ASCII characters, made with `parse`. It is never printed.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// The time that it takes depends on the length of `given` alone.
    pub(crate) fn matches(&self, given: &str) -> bool {
        let pairs = given.bytes().zip(self.0.bytes().cycle());
        pairs.fold(given.len().ct_eq(&self.0.len()), |same, (given, own)| same & given.ct_eq(&own)).into()
    }
}

impl FromStr for Token {
    type Err = io::Error;

    fn from_str(text: &str) -> io::Result<Token> {
        if !(1..=TOKEN_BYTES).contains(&text.len()) || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            let rule = format!("a token has 1 to {TOKEN_BYTES} visible ASCII characters, and no spaces");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, rule));
        }
        Ok(Token(text.into()))
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
