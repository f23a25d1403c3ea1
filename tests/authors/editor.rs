//! An editor's side of the Language Server Protocol. It shares no code with the server.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{DEADLINE, command};

pub struct Editor {
    server: Child,
    messages: Receiver<Value>,
    folder: TempDir,
    texts: BTreeMap<String, String>,
    shown: BTreeMap<String, Value>,
    serial: i64,
}

impl Editor {
    /// Starts a server for a folder with these files, without greeting it.
    pub fn start(files: &[(&str, &str)]) -> Editor {
        let folder = tempfile::Builder::new().prefix("my minds é#").tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut server = command("mindwire").arg("lsp").stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|message| sender.send(message))
        });
        let texts = files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
        Editor { server, messages, folder, texts, shown: BTreeMap::new(), serial: 0 }
    }

    pub fn with(files: &[(&str, &str)]) -> Editor {
        let mut editor = Editor::start(files);
        assert_eq!(
            editor.request("initialize", json!({ "capabilities": {} }))["result"]["serverInfo"]["name"],
            "mindwire"
        );
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, message: Value) {
        let text = message.to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{text}", text.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// The whole response. Diagnostics that come before it are kept.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.serial += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.serial, "method": method, "params": params }));
        loop {
            let message = self.next();
            if message["id"] == self.serial {
                return message;
            }
        }
    }

    pub fn next(&mut self) -> Value {
        let message = self.messages.recv_timeout(DEADLINE).expect("the server answers");
        if let Some(uri) = message["params"]["uri"].as_str() {
            self.shown.insert(uri.to_owned(), message["params"]["diagnostics"].clone());
        }
        message
    }

    /// Hangs up, and gives the exit code.
    pub fn finish(mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }

    pub fn uri(&self, name: &str) -> String {
        let escape = |byte: &u8| match byte {
            b'/' | b'.' | b'_' | b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(*byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let path = self.folder.path().join(name);
        format!("file://{}", path.to_str().unwrap().as_bytes().iter().map(escape).collect::<String>())
    }

    pub fn save(&mut self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
        self.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": self.uri(name), "type": 2 }] }));
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.to_owned(), text.to_owned());
        let document = json!({ "uri": self.uri(name), "languageId": "agentspeak", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.texts.insert(name.to_owned(), text.to_owned());
        let document = json!({ "uri": self.uri(name), "version": self.serial });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// What is shown for a file once the server has caught up, each as `line:column-line:column message`.
    pub fn diagnostics(&mut self, name: &str) -> Vec<String> {
        self.request("test/sync", Value::Null);
        let shown = self.shown.get(&self.uri(name)).and_then(Value::as_array).cloned().unwrap_or_default();
        let line =
            |one: &Value| format!("{} {}", range(&one["range"]), one["message"].as_str().unwrap().replace('\n', " "));
        shown.iter().map(line).collect()
    }

    /// Asks about the first place in a file where `marked` stands, at its `‸`.
    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, marked: &str) -> Value {
        let text = &self.texts[name];
        let before = &text[..text.find(&marked.replace('‸', "")).expect(marked) + marked.find('‸').unwrap()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.ask_at(method, name, before.matches('\n').count(), character)
    }

    pub fn ask_at(&mut self, method: &str, name: &str, line: usize, character: usize) -> Value {
        let params =
            json!({ "textDocument": { "uri": self.uri(name) }, "position": { "line": line, "character": character } });
        let response = self.request(&format!("textDocument/{method}"), params);
        response
            .get("result")
            .unwrap_or_else(|| panic!("{response} at {line}:{character} of {:?}", self.texts[name]))
            .clone()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub fn range(range: &Value) -> String {
    let [start, end] = ["start", "end"].map(|end| format!("{}:{}", range[end]["line"], range[end]["character"]));
    format!("{start}-{end}")
}

fn read(output: &mut BufReader<impl Read>) -> Option<Value> {
    let headers: Vec<String> = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut body = vec![0; headers.iter().find_map(|line| line.strip_prefix("Content-Length: "))?.parse().unwrap()];
    output.read_exact(&mut body).unwrap();
    Some(serde_json::from_slice(&body).unwrap())
}
