//! What every program does as a process: logging, a runtime, signals, ports and the exit code.

mod signals;

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use clap::{Arg, Command, Parser};
use tokio::net::TcpListener;
use tokio::runtime::Builder;
use tokio::sync::watch;
use tracing_subscriber::EnvFilter;

use crate::progress;
use signals::{HANG_UP, Signals};

/// For each thread on which minds may think.
pub const STACK: usize = 8 << 20;

/// Whether the terminal has closed.
static HUNG_UP: AtomicBool = AtomicBool::new(false);

/// Reads the command line and the `MINDWIRE_*` variables.
pub fn arguments<Cli: Parser>() -> Result<Cli, clap::Error> {
    Cli::from_arg_matches(&without_empty_variables(Cli::command()).try_get_matches()?)
}

/// An empty variable counts as unset, since that is what scripts and compose files pass for one.
fn without_empty_variables(command: Command) -> Command {
    let is_empty = |flag: &Arg| flag.get_env().and_then(std::env::var_os).is_some_and(|value| value.is_empty());
    let command = command.mut_args(|flag| if is_empty(&flag) { flag.env(None) } else { flag });
    command.mut_subcommands(without_empty_variables)
}

#[derive(clap::Args)]
pub struct ThreadsFlag {
    /// How many threads agents think on, when there is enough to do. It changes no decision [default: one for each core]
    #[arg(long, env = "MINDWIRE_THREADS", value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsFlag {
    pub fn count(&self) -> usize {
        thread_count(self.threads)
    }
}

/// One for each core, unless a number was asked for.
pub fn thread_count(asked: Option<u16>) -> usize {
    asked.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// How many threads a program's tasks share. Minds think on threads of their own in either case.
pub enum Threads {
    /// For lockstep, where tasks only take turns, and passing a frame between threads costs more than the frame.
    One,
    /// One for each core, and at least two, so that a server can spare one for brief frames.
    Many,
}

/// Runs an async program. `log` is the filter unless `MINDWIRE_LOG` gives one.
pub fn run(log: &str, threads: Threads, program: impl Future<Output = Result<ExitCode>>) -> ExitCode {
    exit_code(start_logging(log).and_then(|()| {
        let mut builder = match threads {
            Threads::One => Builder::new_current_thread(),
            Threads::Many => Builder::new_multi_thread(),
        };
        builder.worker_threads(std::thread::available_parallelism().map_or(2, |cores| cores.get().max(2)));
        let runtime = builder.thread_stack_size(STACK).enable_all().build().context("cannot start threads")?;
        let result = runtime.block_on(program);
        // A world in the middle of a long frame must not hold up the exit.
        runtime.shutdown_background();
        result
    }))
}

/// Prints an error with its causes, and makes it exit code 1.
pub fn exit_code(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        let text = format!("{error:#}");
        // Mistakes in source files come with their own heading.
        let heading = if text.starts_with("error:") || text.starts_with("warning:") { "" } else { "error: " };
        tell(format_args!("{heading}{}", text.trim_end()));
        ExitCode::FAILURE
    })
}

/// Prints a line. A reader that has gone, such as `head` or a closed terminal, is no error.
pub fn say(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{}", line.to_string().trim_end()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe && !HUNG_UP.load(Relaxed) => {
            Err(error).context("cannot write to stdout")
        }
        _ => Ok(()),
    }
}

/// Prints a line to stderr, if anybody reads that.
pub fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Binds `host:port`, or a bare port on loopback.
pub async fn listen(address: &str) -> io::Result<TcpListener> {
    TcpListener::bind(&addresses(address).await?[..]).await.map_err(|error| explained(error, cfg!(windows)))
}

/// Windows says only that access is forbidden.
fn explained(error: io::Error, is_windows: bool) -> io::Error {
    if !is_windows || error.kind() != io::ErrorKind::PermissionDenied {
        return error;
    }
    let advice = "Hyper-V, WSL and Docker reserve ranges of ports, often with 50051 among them. Choose a port that \
        `netsh interface ipv4 show excludedportrange protocol=tcp` does not list, such as 15051";
    io::Error::new(error.kind(), format!("{error}. {advice}"))
}

#[cfg(test)]
#[test]
fn a_port_that_windows_forbids_is_put_down_to_hyper_v() {
    let names_it = |kind: io::ErrorKind, is_windows| explained(kind.into(), is_windows).to_string().contains("Hyper-V");
    assert!(names_it(io::ErrorKind::PermissionDenied, true));
    assert!(!names_it(io::ErrorKind::PermissionDenied, false) && !names_it(io::ErrorKind::AddrInUse, true));
}

/// What [`listen`] would try to bind.
pub async fn addresses(address: &str) -> io::Result<Vec<SocketAddr>> {
    // Browsers take any NAME.localhost for loopback, but not every resolver does.
    let local = address.to_ascii_lowercase().split_once(".localhost:").map(|(_, port)| format!("localhost:{port}"));
    let address = local.as_deref().unwrap_or(address);
    match address.parse::<u16>() {
        Ok(port) => Ok(vec![([127, 0, 0, 1], port).into()]),
        Err(_) => tokio::net::lookup_host(address).await.map(Iterator::collect).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput => io::Error::other("expected HOST:PORT or PORT, with a port up to 65535"),
            _ => error,
        }),
    }
}

fn start_logging(default: &str) -> Result<()> {
    let asked = std::env::var("MINDWIRE_LOG").ok().filter(|filter| !filter.is_empty());
    let filter = asked.as_deref().unwrap_or(default);
    let filter = EnvFilter::try_new(filter).map_err(|error| anyhow::anyhow!("MINDWIRE_LOG is `{filter}`: {error}"))?;
    // It would log whole messages, and a Hello holds a token.
    let filter = filter.add_directive("tungstenite=off".parse()?);
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let logger =
        tracing_subscriber::fmt().with_writer(|| progress::Stderr).with_ansi(colour).with_target(asked.is_some());
    // Reporting a closed stderr on stderr would panic.
    logger.log_internal_errors(false).with_env_filter(filter).init();
    Ok(())
}

/// SIGINT, SIGTERM or a terminal that closes. The first asks the program to stop, and a second ends it at once.
/// A closing terminal is not counted, since it may send SIGHUP twice, or together with SIGTERM.
pub struct Interrupt(watch::Receiver<Option<u8>>);

impl Interrupt {
    /// Call this before announcing an address: whoever reads that may signal straight away.
    pub fn listen() -> Result<Interrupt> {
        let ((sender, receiver), (ready, started)) = (watch::channel(None), std::sync::mpsc::channel());
        // On a thread of its own, so that the second signal ends even a program that is stuck writing to a pipe.
        let thread = std::thread::spawn(move || {
            Builder::new_current_thread().enable_all().build()?.block_on(async {
                let mut signals = Signals::new()?;
                let _ = ready.send(());
                let mut was_asked = false;
                loop {
                    let code = signals.next().await;
                    if code == HANG_UP {
                        HUNG_UP.store(true, Relaxed);
                    } else if std::mem::replace(&mut was_asked, true) {
                        std::process::exit(code.into());
                    }
                    if sender.borrow().is_none() {
                        sender.send_replace(Some(code));
                        // Not on this thread, since a terminal that is held would make it miss the second signal.
                        std::thread::spawn(progress::hide);
                    }
                }
            })
        });
        if started.recv().is_err() {
            let ended: io::Result<()> = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            ended.context("cannot listen for signals")?;
        }
        Ok(Interrupt(receiver))
    }

    pub async fn wait(&self) {
        let _ = self.0.clone().wait_for(Option::is_some).await;
    }

    /// The shell's code for the signal, if one has come.
    pub fn exit_code(&self) -> Option<ExitCode> {
        self.0.borrow().map(ExitCode::from)
    }
}
