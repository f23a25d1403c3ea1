//! Writes what happened as JSON Lines.

use serde_json::Value;
use std::io::{self, BufWriter, Write};

pub(crate) struct Trace {
    sink: Option<BufWriter<Box<dyn Write + Send>>>,
    /// Writing stops at the first error, which waits here for [`Trace::check`].
    error: Option<io::Error>,
}

impl Trace {
    pub fn new(sink: Option<Box<dyn Write + Send>>) -> Self {
        Self { sink: sink.map(BufWriter::new), error: None }
    }

    pub fn is_on(&self) -> bool {
        self.sink.is_some()
    }

    /// `fields` runs only if there is a trace.
    pub fn write<'a>(&mut self, tick: u64, agent: &str, kind: &str, fields: impl FnOnce() -> Vec<(&'a str, Value)>) {
        let Some(sink) = self.sink.as_mut().filter(|_| self.error.is_none()) else { return };
        let mut line = format!(r#"{{"tick":{tick},"agent":{},"kind":{}"#, Value::from(agent), Value::from(kind));
        for (name, value) in fields() {
            line += &format!(",{}:{value}", Value::from(name));
        }
        self.error = writeln!(sink, "{line}}}").err();
    }

    pub fn check(&mut self) -> io::Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.check()?;
        self.sink.as_mut().map_or(Ok(()), Write::flush)
    }
}
