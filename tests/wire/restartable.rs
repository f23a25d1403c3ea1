//! A mind-server process that comes back on the same port and the same store.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::common::{Port, Process, command};

pub struct Restartable {
    process: Option<Process>,
    command: Command,
    port: Port,
    _store: TempDir,
}

impl Restartable {
    pub fn start(minds: impl AsRef<Path>, flags: &[&str]) -> Restartable {
        let (mut command, port, store) = (command("mind-server"), Port::reserve(), tempfile::tempdir().unwrap());
        command.arg("--minds").arg(minds.as_ref()).args(["--listen", &port.address]).args(flags);
        command.env("MINDWIRE_STORE", store.path().join("mindwire.db"));
        let mut server = Restartable { process: None, command, port, _store: store };
        server.come_back();
        server
    }

    pub fn url(&self) -> String {
        self.port.url()
    }

    pub fn stop(&mut self, signal: &str) {
        let process = self.process.take().unwrap();
        process.signal(signal);
        process.finish();
    }

    pub fn come_back(&mut self) {
        self.process.insert(Process::start(&mut self.command)).stdout.wait_for("listening on ");
    }

    pub fn restart(&mut self, signal: &str) {
        self.stop(signal);
        self.come_back();
    }
}
