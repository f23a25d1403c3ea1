//! Draws figures of a sweep: for each, its mean over the seeds and one standard deviation to either side.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::cell::rounded;
use super::plan::{Choice, Plan};
use super::table::{Line, Table};

/// Okabe and Ito's, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const FONT: &str = "sans-serif";
const CHART: (u32, u32) = (720, 460);
/// With more runs than this, they are not drawn one by one.
const MOST_DOTS: usize = 3000;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// A place, and there the low edge, the mean and the high edge.
type Spread = (f64, [f64; 3]);

/// What goes from left to right.
enum Across {
    Time,
    Numbers {
        axis: usize,
        values: Vec<f64>,
    },
    /// They stand at 0, 1, 2 and so on. With no axis there is one, which is empty.
    Names {
        axis: Option<usize>,
        names: Vec<String>,
    },
}

impl Across {
    fn of(plan: &Plan) -> Across {
        if plan.sample_every.is_some() {
            return Across::Time;
        }
        let Some(axis) = plan.axes.iter().position(|axis| axis.len() > 1) else {
            return Across::Names { axis: None, names: vec![String::new()] };
        };
        let names: Vec<String> = plan.axes[axis].iter().map(Choice::value).collect();
        match names.iter().map(|name| name.parse().ok().filter(|it: &f64| it.is_finite())).collect() {
            Some(values) => Across::Numbers { axis, values },
            None => Across::Names { axis: Some(axis), names },
        }
    }

    fn axis(&self) -> Option<usize> {
        match *self {
            Across::Time => None,
            Across::Numbers { axis, .. } => Some(axis),
            Across::Names { axis, .. } => axis,
        }
    }
}

/// One figure, for one combination of the keys that do not go across.
struct Series {
    label: String,
    /// Each run's, from left to right.
    dots: Vec<(f64, f64)>,
}

impl Series {
    fn places(&self) -> impl Iterator<Item = &[(f64, f64)]> + Clone {
        self.dots.chunk_by(|one, next| one.0 == next.0)
    }

    /// At each place, the mean between its standard deviations. Those stay above 0 if every run does.
    fn spread(&self) -> Vec<Spread> {
        let floor = if self.dots.iter().all(|dot| dot.1 >= 0.0) { 0.0 } else { f64::NEG_INFINITY };
        let at_one_place = |dots: &[(f64, f64)]| {
            let count = dots.len() as f64;
            let mean = dots.iter().map(|dot| dot.1).sum::<f64>() / count;
            let squares: f64 = dots.iter().map(|dot| (dot.1 - mean).powi(2)).sum();
            let by = (squares / (count - 1.0).max(1.0)).sqrt();
            (dots[0].0, [(mean - by).max(floor), mean, mean + by])
        };
        self.places().map(at_one_place).collect()
    }
}

/// Every run at the times of the longest. One that has ended stays as it was, or else the mean would be of the survivors.
fn over_time(runs: &[Vec<(f64, Option<f64>)>]) -> Vec<(f64, f64)> {
    let end = |run: &[(f64, Option<f64>)]| run.last().map_or(0.0, |last| last.0);
    let longest = runs.iter().max_by(|one, other| end(one).total_cmp(&end(other)));
    let at = |time: f64| {
        runs.iter().filter_map(move |run| Some((time, run[..run.partition_point(|it| it.0 <= time)].last()?.1?)))
    };
    longest.into_iter().flatten().flat_map(|&(time, _)| at(time)).collect()
}

/// It counts the runs that have the figure, which may be fewer than the seeds.
fn caption(all: &[Series]) -> String {
    let counts = all.iter().flat_map(|series| series.places().map(<[_]>::len));
    match (counts.clone().min().unwrap_or_default(), counts.max().unwrap_or_default()) {
        (_, 1) => "One run for each point".to_owned(),
        (least, most) if least == most => format!("Mean and standard deviation of {most} runs"),
        (least, most) => format!("Mean and standard deviation of {least} to {most} runs"),
    }
}

fn gather(table: &Table, figures: &[String], across: &Across) -> Result<Vec<Series>> {
    let (plan, seconds) = (&table.plan, table.place("seconds").unwrap_or_default());
    let others: Vec<usize> =
        (0..plan.axes.len()).filter(|&it| plan.axes[it].len() > 1 && Some(it) != across.axis()).collect();
    let mut all = Vec::new();
    for figure in figures {
        let place = table.place(figure).with_context(|| format!("cannot plot `{figure}`: no run has it"))?;
        let mut groups = BTreeMap::<Vec<usize>, Vec<(Vec<usize>, &[Line])>>::new();
        for (run, lines) in table.played() {
            let positions = plan.positions(run);
            groups.entry(others.iter().map(|&axis| positions[axis]).collect()).or_default().push((positions, lines));
        }
        for (positions, runs) in groups {
            let last = |x: f64, lines: &[Line]| Some((x, lines.last()?.get(place)?));
            let mut dots: Vec<(f64, f64)> = match across {
                Across::Time => {
                    let course = |line: &Line| (line.get(seconds).unwrap_or_default(), line.get(place));
                    over_time(&runs.iter().map(|(_, lines)| lines.iter().map(course).collect()).collect::<Vec<_>>())
                }
                Across::Numbers { axis, values } => {
                    runs.iter().filter_map(|(at, lines)| last(values[at[*axis]], lines)).collect()
                }
                Across::Names { axis, .. } => {
                    runs.iter().filter_map(|(at, lines)| last(axis.map_or(0, |axis| at[axis]) as f64, lines)).collect()
                }
            };
            dots.sort_by(|one, other| one.0.total_cmp(&other.0));
            let choices = others.iter().zip(positions).map(|(&axis, at)| &plan.axes[axis][at]);
            let choices = choices.map(|choice| format!("{} = {}", choice.key(), choice.value()));
            let parts: Vec<String> = (figures.len() > 1).then(|| figure.clone()).into_iter().chain(choices).collect();
            all.push(Series { label: parts.join(", "), dots });
        }
    }
    ensure!(all.iter().any(|series| !series.dots.is_empty()), "there is nothing to plot");
    Ok(all)
}

/// From the least to the greatest, with a margin.
fn extent(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let (low, high) = (values.clone().fold(f64::INFINITY, f64::min), values.fold(f64::NEG_INFINITY, f64::max));
    // Values that differ only by rounding count as one.
    let margin = if high - low > high.abs() * 1e-6 { (high - low) * 0.05 } else { (high.abs() * 0.05).max(0.5) };
    low - margin..high + margin
}

fn number(value: &f64) -> String {
    rounded(*value).to_string()
}

/// As SVG.
pub fn draw(table: &Table, figures: &[String]) -> Result<String> {
    let (plan, across) = (&table.plan, Across::of(&table.plan));
    let mut all = gather(table, figures, &across)?;
    let mut xs = match &across {
        Across::Numbers { values, .. } => extent(values.iter().copied()),
        _ => extent(all.iter().flat_map(|series| &series.dots).map(|dot| dot.0)),
    };
    if let Across::Names { names, .. } = &across {
        xs = -0.5..names.len() as f64 - 0.5;
        // Side by side, so that no bar hides another.
        let count = all.len() as f64;
        for (nth, series) in all.iter_mut().enumerate() {
            series.dots.iter_mut().for_each(|dot| dot.0 += ((nth as f64 + 0.5) / count - 0.5) * 0.6);
        }
    }
    let has_dots = !matches!(across, Across::Time) && all.iter().map(|it| it.dots.len()).sum::<usize>() <= MOST_DOTS;
    let edges = all.iter().flat_map(Series::spread).flat_map(|(_, heights)| heights);
    let dots = all.iter().flat_map(|series| &series.dots).filter(|_| has_dots).map(|dot| dot.1);
    let ys = extent(edges.chain(dots).collect::<Vec<_>>().into_iter());

    let (mut svg, labels) = (String::new(), all.iter().filter(|series| !series.label.is_empty()).count() as u32);
    let note = table.cut_short();
    let page = SVGBackend::with_string(&mut svg, (CHART.0, CHART.1 + 20 * (labels + u32::from(note.is_some()))))
        .into_drawing_area();
    page.fill(&WHITE)?;
    let (top, legend) = page.split_vertically(CHART.1);
    if let Some(note) = &note {
        legend.draw(&Text::new(note.as_str(), (84, 20 * labels as i32), (FONT, 16)))?;
    }
    let mut builder = ChartBuilder::on(&top);
    builder.caption(caption(&all), (FONT, 18)).margin(14).x_label_area_size(48).y_label_area_size(70);
    let mut chart = builder.build_cartesian_2d(xs, ys)?;
    draw_axes(&mut chart, plan, &across, figures)?;
    let aside = if let Across::Names { .. } = across { 9 } else { 0 };
    for (nth, series) in all.iter().enumerate() {
        let colour = COLOURS.get(nth).map_or_else(|| Palette99::pick(nth).to_rgba(), Color::to_rgba);
        let dots = series.dots.iter().filter(|_| has_dots);
        chart.draw_series(
            dots.map(|&dot| EmptyElement::at(dot) + Circle::new((aside, 0), 2, colour.mix(0.3).filled())),
        )?;
        draw_spread(&mut chart, &series.spread(), &across, colour)?;
        if labels > 0 {
            let y = 20 * nth as i32;
            legend.draw(&Rectangle::new([(84, y + 3), (108, y + 8)], colour.filled()))?;
            legend.draw(&Text::new(series.label.as_str(), (116, y), (FONT, 16)))?;
        }
    }
    page.present()?;
    drop((chart, top, legend, page));
    Ok(svg)
}

fn draw_axes(chart: &mut Chart, plan: &Plan, across: &Across, figures: &[String]) -> Result<()> {
    let name = |x: &f64| match across {
        Across::Names { names, .. } if x.fract() == 0.0 => names.get(*x as usize).cloned().unwrap_or_default(),
        Across::Names { .. } => String::new(),
        _ => number(x),
    };
    let key = across.axis().map(|axis| plan.axes[axis][0].key());
    let mut mesh = chart.configure_mesh();
    if let Across::Names { names, .. } = across {
        mesh.x_labels(names.len() + 1).disable_x_mesh();
    }
    mesh.x_desc(if let Across::Time = across { "seconds" } else { key.unwrap_or_default() });
    mesh.y_desc(if let [figure] = figures { figure } else { "" });
    mesh.x_label_formatter(&name).y_label_formatter(&number).max_light_lines(0).bold_line_style(BLACK.mix(0.08));
    Ok(mesh.label_style((FONT, 15)).axis_desc_style((FONT, 17)).draw()?)
}

/// Names have no order and nothing between them, so they get bars, and numbers a line in a band.
fn draw_spread(chart: &mut Chart, spread: &[Spread], across: &Across, colour: RGBAColor) -> Result<()> {
    let means = spread.iter().map(|&(x, [_, mean, _])| (x, mean));
    if matches!(across, Across::Names { .. }) || spread.len() == 1 {
        let style = colour.filled().stroke_width(2);
        let bar = |&(x, [low, mean, high]): &Spread| ErrorBar::new_vertical(x, low, mean, high, style, 9);
        chart.draw_series(spread.iter().map(bar))?;
        return Ok(());
    }
    let edge = |side: usize| spread.iter().map(move |&(x, heights)| (x, heights[side]));
    let band: Vec<_> = edge(2).chain(edge(0).rev()).collect();
    chart.draw_series([Polygon::new(band, colour.mix(0.15))])?;
    chart.draw_series([PathElement::new(means.clone().collect::<Vec<_>>(), colour.stroke_width(2))])?;
    let marks = means.filter(|_| !matches!(across, Across::Time));
    chart.draw_series(marks.map(|mean| Circle::new(mean, 4, colour.filled())))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spread_is_the_standard_deviation_of_the_runs_that_there_are() {
        let series = Series { label: String::new(), dots: vec![(1.0, 2.0), (1.0, 4.0), (1.0, 6.0), (2.0, 5.0)] };
        assert_eq!(series.spread(), [(1.0, [2.0, 4.0, 6.0]), (2.0, [5.0; 3])]);
        assert_eq!(caption(&[series]), "Mean and standard deviation of 1 to 3 runs");
    }

    #[test]
    fn a_run_that_has_ended_still_counts() {
        let short = vec![(0.0, Some(3.0)), (1.5, Some(0.0))];
        let long = vec![(0.0, None), (2.0, Some(2.0)), (3.0, Some(1.0))];
        assert_eq!(over_time(&[short, long]), [(0.0, 3.0), (2.0, 0.0), (2.0, 2.0), (3.0, 0.0), (3.0, 1.0)]);
    }
}
