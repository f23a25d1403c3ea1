//! The progress bar of a long run. It shares stderr with the log, so there is one for the process.

use std::convert::Infallible;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle, TermLike};

/// A run that is over sooner shows nothing.
const DELAY: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const COUNTED: &str = "{wide_bar} {human_pos}/{human_len} {prefix}, {rate} a second, {eta} left";
const ENDLESS: &str = "{spinner} {human_pos} {prefix} in {elapsed}, {rate} a second";

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The bar is gone when this is dropped.
pub struct Progress(Arc<AtomicU64>);

impl Progress {
    /// `units` is what it counts. `None` unless stderr is a terminal on which a line can be redrawn.
    pub fn start(total: Option<u64>, units: &'static str) -> Option<Progress> {
        if !Term::stderr().is_term() || std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
            return None;
        }
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = write!(out, "{:.*}", usize::from(state.per_sec() < 10.0), state.per_sec());
        };
        let style = ProgressStyle::with_template(if total.is_some() { COUNTED } else { ENDLESS }).ok()?;
        let hidden = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden()).with_prefix(units);
        *bar() = Some(hidden.with_style(style.with_key("rate", rate)));
        let done = Arc::new(AtomicU64::new(0));
        let progress = Progress(done.clone());
        // On a thread of its own, so that it moves during a long tick and costs a short one nothing.
        std::thread::spawn(move || draw(&done));
        Some(progress)
    }

    /// To be called after each one.
    pub fn counter(&self) -> impl Fn() + Send + use<> {
        let done = self.0.clone();
        move || {
            done.fetch_add(1, Relaxed);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        hide();
    }
}

/// Returns when the bar is gone.
fn draw(done: &AtomicU64) -> Option<Infallible> {
    std::thread::sleep(DELAY);
    bar().as_ref()?.set_draw_target(ProgressDrawTarget::term_like(Box::new(Margin(Term::buffered_stderr()))));
    loop {
        bar().as_ref()?.update(|state| state.set_pos(done.load(Relaxed)));
        std::thread::sleep(REDRAW);
    }
}

/// Takes the bar off the terminal for good, if there is one.
pub fn hide() {
    let mut bar = bar();
    bar.take().inspect(ProgressBar::finish_and_clear);
}

/// Stderr for whole lines, which go above the bar.
pub struct Stderr;

impl Write for Stderr {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let write = || io::stderr().write_all(line).map(|()| line.len());
        bar().as_ref().map_or_else(write, |bar| bar.suspend(write))
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

/// A terminal that seems a little narrower. After a bar of full width, the echoed `^C` would begin a new line, and
/// that one would be cleared in place of the bar's.
#[derive(Debug)]
struct Margin(Term);

impl TermLike for Margin {
    fn width(&self) -> u16 {
        self.0.size().1.saturating_sub(5).max(1)
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}
