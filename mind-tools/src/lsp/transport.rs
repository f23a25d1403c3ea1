//! Messages on stdin and stdout. The library's own transport would end the session at one unreadable message.

use std::io::{self, Write};
use std::string::FromUtf8Error;
use std::sync::mpsc::{Receiver, channel};

use lsp_server::{ErrorCode, Message};
use serde_json::json;

/// Messages are read as they come, so an editor never waits to write, whatever the server is busy with.
pub(super) struct Incoming(Receiver<io::Result<Message>>);

impl Incoming {
    pub fn from_stdin() -> io::Result<Incoming> {
        let (sender, receiver) = channel();
        std::thread::Builder::new().name("lsp input".to_owned()).spawn(move || {
            while let Some(read) = Message::read(&mut io::stdin().lock()).transpose() {
                let is_lost = read.as_ref().is_err_and(|error| !is_in_content(error));
                if sender.send(read).is_err() || is_lost {
                    return;
                }
            }
        })?;
        Ok(Incoming(receiver))
    }

    /// The next message, or `None` once the editor has hung up. Calls `idle` before it waits.
    pub fn next(&mut self, mut idle: impl FnMut()) -> io::Result<Option<Message>> {
        loop {
            let read = self.0.try_recv().or_else(|_| {
                idle();
                self.0.recv()
            });
            match read.ok().transpose() {
                Err(error) if is_in_content(&error) => refuse(),
                read => return read,
            }
        }
    }
}

/// After such an error the next message can still be found. After a bad header it cannot.
fn is_in_content(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<FromUtf8Error>() || cause.to_string().contains("LSP payload"))
}

/// The library has no response without an id.
fn refuse() {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": "this is not a JSON-RPC message in UTF-8" });
    let (text, mut out) = (json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string(), io::stdout().lock());
    let _ = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush());
}

pub(super) fn send(message: impl Into<Message>) {
    // If the editor has gone, the next read says so.
    let _ = message.into().write(&mut io::stdout().lock());
}
