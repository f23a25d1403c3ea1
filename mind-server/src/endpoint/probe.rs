//! Asks a server for its health, where there is no curl to do it.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use super::routes::HEALTH;

const ANSWER_WITHIN: Duration = Duration::from_secs(3);

/// `Ok` if the server that listens at this address is serving, with or without TLS.
pub async fn probe(mut address: SocketAddr) -> io::Result<()> {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    let late = |_| io::Error::new(io::ErrorKind::TimedOut, format!("no answer came within {ANSWER_WITHIN:?}"));
    let status = tokio::time::timeout(ANSWER_WITHIN, status_line(address)).await.map_err(late)??;
    match status.split(' ').nth(1) {
        Some("200") => Ok(()),
        _ => Err(io::Error::other(format!("it answered {:?}", status.trim_end()))),
    }
}

async fn status_line(address: SocketAddr) -> io::Result<String> {
    let mut stream = TcpStream::connect(address).await?;
    stream
        .write_all(format!("GET {HEALTH} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n").as_bytes())
        .await?;
    let mut line = String::new();
    BufReader::new(stream.take(200)).read_line(&mut line).await?;
    Ok(line)
}
