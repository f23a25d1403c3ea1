//! A world's settings and its kinds of body, as the package's Python half gives them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use body_client::{ActionKind, InProcess, Manifest, Minds, Opening, Options, Recorder, World, WorldSettings};
use pyo3::prelude::*;

use crate::Error;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    id: String,
    url: String,
    folder: Option<PathBuf>,
    sources: Option<BTreeMap<String, String>>,
    token: Option<String>,
    ca_cert: Option<Vec<u8>>,
    resume: bool,
    seed: u64,
    plain_hrp: bool,
    trace: bool,
    anticipate: bool,
    reload: bool,
    record: Option<PathBuf>,
    frame_steps: u64,
    threads: usize,
}

impl Settings {
    pub fn options(self) -> PyResult<Options> {
        let minds = self.folder.as_deref().map(Minds::load).or_else(|| self.sources.as_ref().map(Minds::from_sources));
        let mut options = match minds.transpose().map_err(|error| Error::new_err(error.to_string()))? {
            None => Options::new(self.url, self.id),
            Some(minds) => {
                let mut settings = WorldSettings::default();
                (settings.threads, settings.limits.frame_steps) = (self.threads, self.frame_steps);
                settings.record = self
                    .record
                    .map(|path| {
                        Recorder::new(&path)
                            .map_err(|error| Error::new_err(format!("cannot record to {}: {error}", path.display())))
                    })
                    .transpose()?;
                let host = InProcess::new(minds, settings);
                Options::in_process(if self.reload { host.reloading() } else { host }, self.id)
            }
        };
        (options.seed, options.plain_hrp, options.trace) = (self.seed, self.plain_hrp, self.trace);
        (options.token, options.ca_cert, options.redial_after) = (self.token, self.ca_cert, Some(World::REDIAL_AFTER));
        options.anticipate = self.anticipate;
        options.opening = if self.resume { Opening::Resume } else { Opening::NewGame };
        Ok(options)
    }
}

/// A kind's name, and for each action its name, its arity, `atomic`, `fixed` or `open`, and its channels.
pub type Body = (String, Vec<(String, usize, String, Vec<String>)>);

#[pyfunction]
pub fn body_file(body: Body) -> String {
    manifest(body).to_body_file()
}

pub fn manifest((kind, actions): Body) -> Manifest {
    actions.into_iter().fold(Manifest::new(kind), |manifest, (name, arity, kind, channels)| {
        let kind = match kind.as_str() {
            "atomic" => ActionKind::Atomic,
            "open" => ActionKind::Open,
            _ => ActionKind::Fixed,
        };
        manifest.action(name, arity, kind, channels.iter().map(String::as_str))
    })
}
