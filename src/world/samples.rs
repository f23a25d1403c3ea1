//! The file of `--samples`: a line for each figure at each time, since agents come and go.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sim_world::Summary;

type Out = csv::Writer<Box<dyn Write + Send>>;

fn begin(path: &Path) -> io::Result<Out> {
    let named = |error| io::Error::other(format!("`{}`: {error}", path.display()));
    let mut out = Out::from_writer(match path == super::STDOUT {
        true => Box::new(io::stdout()),
        false => Box::new(File::create(path).map_err(named)?),
    });
    out.write_record(["tick", "seconds", "who", "kind", "figure", "value"])?;
    Ok(out)
}

/// The file is made at the first sample, so a run that is refused leaves an earlier one alone. Every cell is a number or a name, so
/// none can be taken for a formula.
pub fn writer(path: PathBuf) -> impl FnMut(Summary) -> io::Result<()> {
    let mut begun = None;
    move |summary: Summary| {
        let out = match &mut begun {
            Some(out) => out,
            None => begun.insert(begin(&path)?),
        };
        let mut write = |who: &str, kind: &str, figure: &str, value: f64| {
            out.serialize((summary.ticks, summary.seconds, who, kind, figure, value))
        };
        summary.totals().into_iter().try_for_each(|(name, value)| write("World", "World", name, value))?;
        summary.values.iter().try_for_each(|(name, &value)| write("World", "World", name, value))?;
        for (kind, &count) in &summary.counts {
            write("World", "World", &format!("count({kind})"), count as f64)?;
        }
        for it in summary.agents.iter().chain(&summary.objects) {
            let mut figures = [("x".to_owned(), it.x), ("y".to_owned(), it.y)].into_iter().chain(it.figures());
            figures.try_for_each(|(name, value)| write(&it.name, &it.kind, &name, value))?;
        }
        out.flush()
    }
}
