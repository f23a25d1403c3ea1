//! The file of `--samples`: a line for each figure at each time, since agents come and go.

use std::fs::File;
use std::io;

use sim_world::Summary;

/// Every cell is a number or a name, so none can be taken for a formula.
pub fn writer(file: File) -> io::Result<impl FnMut(Summary) -> io::Result<()>> {
    let mut out = csv::Writer::from_writer(file);
    out.write_record(["tick", "seconds", "who", "kind", "figure", "value"])?;
    Ok(move |summary: Summary| {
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
    })
}
