//! A connection that is closed gently.
//!
//! Closing a socket with unread bytes resets it, and the reset can overtake what was written last. That is the very
//! answer which tells a client that is still sending why it must stop.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::timeout;

/// How long a closed connection is read from, and how long if nothing comes.
const LINGER: Duration = Duration::from_secs(30);
const LINGER_IN_SILENCE: Duration = Duration::from_secs(5);

pub struct Socket {
    /// There until it is dropped.
    stream: Option<TcpStream>,
    /// Its sender sees when all sockets are closed, even those that a WebSocket has taken over.
    _open: watch::Receiver<()>,
}

impl Socket {
    pub fn new(stream: TcpStream, open: watch::Receiver<()>) -> Socket {
        Socket { stream: Some(stream), _open: open }
    }

    fn stream(&mut self) -> Pin<&mut TcpStream> {
        Pin::new(self.stream.as_mut().expect("it has not been dropped"))
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        if let (Some(stream), Ok(runtime)) = (self.stream.take(), tokio::runtime::Handle::try_current()) {
            runtime.spawn(async { timeout(LINGER, discard_input(stream)).await });
        }
    }
}

async fn discard_input(mut stream: TcpStream) {
    let _ = stream.shutdown().await;
    let mut bin = vec![0; 16 << 10];
    while let Ok(Ok(1..)) = timeout(LINGER_IN_SILENCE, stream.read(&mut bin)).await {}
}

impl AsyncRead for Socket {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        self.stream().poll_read(cx, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.stream().poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.stream().poll_write_vectored(cx, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream().poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream().poll_shutdown(cx)
    }
}
