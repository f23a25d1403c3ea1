//! `mindwire lsp`: a language server on stdin and stdout.
//!
//! Every answer is worked out anew from the editor's text and the files, so nothing can be stale.

mod complete;
mod diagnose;
mod documents;
mod hover;
mod outline;
mod transport;
mod words;

use std::collections::BTreeSet;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CompletionOptions, HoverProviderCapability, OneOf, Position, ServerCapabilities, TextDocumentContentChangeEvent,
    TextDocumentSyncKind, TextDocumentSyncOptions,
};
use mind_core::Manifest;
use mind_lang::analysis::Analysis;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::check::{Checker, Setup};
use crate::files;
use documents::{Documents, Lines};
use transport::{Incoming, send};

/// The parameters of every message that is served. URIs stay text, as editors differ in what they escape.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    text_document: TextDocument,
    #[serde(default)]
    position: Position,
    #[serde(default)]
    content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Deserialize)]
struct TextDocument {
    uri: String,
    version: Option<i32>,
    text: Option<String>,
}

/// A position in a program, and what is known around it.
struct Cursor<'a> {
    analysis: &'a Analysis,
    bodies: &'a [Manifest],
    file: u32,
    offset: u32,
    lines: &'a Lines<'a>,
}

struct Server<'a> {
    setup: &'a Setup,
    documents: Documents,
    /// The URIs whose diagnostics the editor shows.
    published: BTreeSet<String>,
    is_stale: bool,
    /// The editor reports files that change on disk, if it is asked to.
    can_watch: bool,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

/// Serves an editor until it says `exit` or hangs up. Says whether it had asked for a shutdown first.
///
/// # Errors
/// If what comes in is not the protocol.
pub fn lsp(setup: &Setup) -> io::Result<bool> {
    let (documents, published) = Default::default();
    let mut server = Server { setup, documents, published, is_stale: false, can_watch: false, stage: Stage::Starting };
    let mut incoming = Incoming::from_stdin()?;
    // Diagnostics are worked out only once no message waits, so that fast typing builds no queue.
    while let Some(message) = incoming.next(|| server.refresh())? {
        match message {
            Message::Request(request) => server.request(request),
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) if server.stage == Stage::Serving => server.notice(notification),
            _ => {}
        }
    }
    Ok(server.stage == Stage::ShutDown)
}

impl Server<'_> {
    fn refresh(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let read = |path: &str| self.documents.read(path);
        let diagnose = || diagnose::all(&self.documents, &mut Checker::new(self.setup, &read));
        let Ok(mut shown) = catch_unwind(AssertUnwindSafe(diagnose)) else { return };
        for cleared in std::mem::replace(&mut self.published, shown.keys().cloned().collect()) {
            shown.entry(cleared).or_default();
        }
        for (uri, diagnostics) in shown {
            let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
            if let Some(version) = self.documents.version(&uri) {
                params["version"] = version.into();
            }
            send(Notification::new("textDocument/publishDiagnostics".to_owned(), params));
        }
    }

    fn notice(&mut self, Notification { method, params }: Notification) {
        match (method.as_str(), serde_json::from_value::<Params>(params)) {
            ("initialized", _) if self.can_watch => return watch_files(),
            ("textDocument/didOpen", Ok(Params { text_document: TextDocument { uri, version, text }, .. })) => {
                self.documents.open(uri, version, text.unwrap_or_default());
            }
            ("textDocument/didChange", Ok(Params { text_document: document, content_changes, .. })) => {
                self.documents.change(&document.uri, document.version, content_changes);
            }
            ("textDocument/didClose", Ok(params)) => self.documents.close(&params.text_document.uri),
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {}
            _ => return,
        }
        self.is_stale = true;
    }

    fn request(&mut self, Request { id, method, params }: Request) {
        self.refresh();
        let answer = match (self.stage, method.as_str()) {
            (Stage::Starting, "initialize") => Ok(self.initialize(&params)),
            (Stage::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".to_owned())),
            (Stage::ShutDown, _) => Err((ErrorCode::InvalidRequest, "only `exit` follows `shutdown`".to_owned())),
            (Stage::Serving, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Serving, _) => catch_unwind(AssertUnwindSafe(|| self.answer(&method, params)))
                .unwrap_or_else(|_| Err((ErrorCode::InternalError, format!("`{method}` failed; stderr says why")))),
        };
        send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.stage = Stage::Serving;
        self.can_watch = params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::FULL),
            save: Some(true.into()),
            ..TextDocumentSyncOptions::default()
        };
        let trigger_characters = Some(vec![".".to_owned(), "!".to_owned()]);
        let capabilities = ServerCapabilities {
            text_document_sync: Some(sync.into()),
            definition_provider: Some(OneOf::Left(true)),
            hover_provider: Some(HoverProviderCapability::Simple(true)),
            completion_provider: Some(CompletionOptions { trigger_characters, ..CompletionOptions::default() }),
            document_symbol_provider: Some(OneOf::Left(true)),
            ..ServerCapabilities::default()
        };
        json!({ "capabilities": capabilities, "serverInfo": { "name": "mindwire", "version": env!("CARGO_PKG_VERSION") } })
    }

    fn answer(&self, method: &str, params: Value) -> Result<Value, (ErrorCode, String)> {
        let answer: &dyn Fn(&Cursor) -> Value = match method {
            "textDocument/definition" => &|cursor| self.definitions(cursor),
            "textDocument/hover" => &|cursor| json!(hover::at(cursor)),
            "textDocument/completion" => &|cursor| json!(complete::at(cursor)),
            "textDocument/documentSymbol" => &|cursor| json!(outline::of(cursor)),
            _ => return Err((ErrorCode::MethodNotFound, format!("`{method}` is not served"))),
        };
        let params: Params =
            serde_json::from_value(params).map_err(|why| (ErrorCode::InvalidParams, why.to_string()))?;
        let (path, read) = (documents::path_of(&params.text_document.uri), |path: &str| self.documents.read(path));
        let mut checker = Checker::new(self.setup, &read);
        let analysis = checker.programs_with(&path).swap_remove(0);
        let path = files::identity(path);
        let Some((file, _)) = analysis.files().find(|(_, own)| files::identity(own) == path) else {
            return Ok(Value::Null);
        };
        let (lines, bodies) = (self.documents.lines(analysis.sources(), file), checker.bodies(&analysis));
        Ok(answer(&Cursor {
            analysis: &analysis,
            bodies: &bodies,
            file,
            offset: lines.offset(params.position),
            lines: &lines,
        }))
    }

    fn definitions(&self, cursor: &Cursor) -> Value {
        let (spans, sources) = (cursor.analysis.definitions(cursor.file, cursor.offset), cursor.analysis.sources());
        let mut locations = Vec::new();
        for spans in spans.chunk_by(|a, b| a.file == b.file) {
            let (uri, lines) =
                (self.documents.uri(sources.name(spans[0].file)), self.documents.lines(sources, spans[0].file));
            locations.extend(spans.iter().map(|span| json!({ "uri": uri, "range": lines.range(*span) })));
        }
        locations.into()
    }
}

fn watch_files() {
    let watchers =
        ["**/*.asl", "**/*.body", "**/*.mas2j", "**/world.toml"].map(|pattern| json!({ "globPattern": pattern }));
    let method = "workspace/didChangeWatchedFiles";
    let params =
        json!({ "registrations": [{ "id": "files", "method": method, "registerOptions": { "watchers": watchers } }] });
    send(Request::new("watch".to_owned().into(), "client/registerCapability".to_owned(), params));
}
