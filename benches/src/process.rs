//! Runs other processes, and tells what they cost.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use wait4::Wait4;

/// How long a process may take to end, or to print its next line.
const PATIENCE: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_millis(100);
const STOPPED: &str = "the process has been stopped";

/// A process that has ended well.
#[derive(Default)]
pub struct Finished {
    pub stdout: String,
    pub stderr: String,
    /// User and system time of all its threads.
    pub cpu: Duration,
    /// Peak resident bytes. Linux gives no less than the peak of the process that started it.
    pub peak: u64,
}

/// Runs a command to its end. A failure is an error that has the end of its output.
pub fn run(command: &mut Command) -> Result<Finished> {
    run_within(command, PATIENCE)
}

/// As [`run`], and kills it after `limit`.
pub fn run_within(command: &mut Command, limit: Duration) -> Result<Finished> {
    run_waiting(command, limit, |stdout, _| stdout.recv_timeout(limit).ok())
}

/// As [`run`], and allows it so much CPU time, however busy the machine is.
pub fn run_for(command: &mut Command, limit: Duration) -> Result<Finished> {
    let finished = run_waiting(command, limit, |stdout, child| {
        let has_time = |_: &u128| cpu_of(child).is_ok_and(|cpu| cpu <= limit);
        (0..PATIENCE.as_millis() / POLL.as_millis()).take_while(has_time).find_map(|_| stdout.recv_timeout(POLL).ok())
    })?;
    ensure!(finished.cpu <= limit, "{} did not end within {limit:?}", name_of(command));
    Ok(finished)
}

/// `wait` gives the stdout, or `None` to have it killed.
fn run_waiting(
    command: &mut Command,
    limit: Duration,
    wait: impl FnOnce(Receiver<String>, &Child) -> Option<String>,
) -> Result<Finished> {
    let name = name_of(command);
    let command = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().with_context(|| format!("cannot start {name}"))?;
    let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
    let stdout = wait(stdout, &child);
    if stdout.is_none() {
        child.kill()?;
    }
    let ended = child.wait4()?;
    let stderr = stderr.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
    let Some(stdout) = stdout else { bail!("{name} did not end within {limit:?}{}", tail(&stderr)) };
    ensure!(ended.status.success(), "{name} ended with {}{}{}", ended.status, tail(&stdout), tail(&stderr));
    Ok(Finished { stdout, stderr, cpu: ended.rusage.utime + ended.rusage.stime, peak: ended.rusage.maxrss })
}

fn cpu_of(child: &Child) -> Result<Duration> {
    let stat = proc(child, "stat")?;
    // The name comes before these fields, and may have spaces.
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let hundredths: u64 = fields.skip(11).take(2).map(str::parse::<u64>).sum::<Result<_, _>>()?;
    Ok(Duration::from_millis(10 * hundredths))
}

fn proc(child: &Child, file: &str) -> Result<String> {
    let path = format!("/proc/{}/{file}", child.id());
    fs::read_to_string(&path).with_context(|| format!("cannot read {path}, which only Linux has"))
}

fn name_of(command: &Command) -> String {
    command.get_program().to_string_lossy().into_owned()
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        sender.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    receiver
}

fn tail(text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    lines[lines.len().saturating_sub(12)..].iter().map(|line| format!("\n  {line}")).collect()
}

/// A process that runs until this is dropped. Its stderr is ours.
pub struct Running {
    name: String,
    /// `None` once it has been stopped.
    child: Option<Child>,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(command: &mut Command) -> Result<Running> {
        let name = name_of(command);
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot start {name}"))?;
        let stdout = BufReader::new(child.stdout.take().context("no stdout")?);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Ok(Running { name, child: Some(child), lines })
    }

    fn wait(&mut self) -> Result<ExitStatus> {
        Ok(self.child.as_mut().context(STOPPED)?.wait()?)
    }

    /// Starts a `mind-server` on a free loopback port, and gives its `http://` address too.
    pub fn server(command: &mut Command) -> Result<(Running, String)> {
        let mut server = Running::start(command.args(["--listen", "127.0.0.1:0"]))?;
        loop {
            if let Some(address) = server.line()?.strip_prefix("listening on ") {
                return Ok((server, address.to_owned()));
            }
        }
    }

    /// The next line of its stdout.
    pub fn line(&mut self) -> Result<String> {
        self.line_within(PATIENCE)?.with_context(|| format!("{} said nothing for {PATIENCE:?}", self.name))
    }

    /// As [`Running::line`], or `None` after `limit`.
    pub fn line_within(&mut self, limit: Duration) -> Result<Option<String>> {
        match self.lines.recv_timeout(limit) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                let status = self.wait()?;
                bail!("{} ended with {status}", self.name)
            }
        }
    }

    /// Writes a line to its stdin.
    pub fn tell(&mut self, line: &str) -> Result<()> {
        // If it has ended, `line` tells how.
        _ = writeln!(self.child.as_ref().and_then(|child| child.stdin.as_ref()).context("no stdin")?, "{line}");
        Ok(())
    }

    /// Writes a line to its stdin, and gives the line that it answers with.
    pub fn ask(&mut self, line: &str) -> Result<String> {
        self.tell(line)?;
        self.line()
    }

    /// Waits until it has ended well.
    pub fn finish(mut self) -> Result<()> {
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) => bail!("{} did not end within {PATIENCE:?}", self.name),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        let status = self.wait()?;
        ensure!(status.success(), "{} ended with {status}", self.name);
        Ok(())
    }

    /// Kills it, and gives the user and system time of all its threads, more finely than [`Running::cpu`].
    pub fn stop(mut self) -> Result<Duration> {
        let mut child = self.child.take().context(STOPPED)?;
        child.kill()?;
        let usage = child.wait4()?.rusage;
        Ok(usage.utime + usage.stime)
    }

    /// Peak resident bytes so far.
    pub fn peak(&self) -> Result<u64> {
        self.memory("VmHWM:")
    }

    /// Resident bytes now.
    pub fn resident(&self) -> Result<u64> {
        self.memory("VmRSS:")
    }

    /// User and system time of all its threads so far, in hundredths of a second.
    pub fn cpu(&self) -> Result<Duration> {
        cpu_of(self.child.as_ref().context(STOPPED)?)
    }

    fn memory(&self, label: &str) -> Result<u64> {
        let status = proc(self.child.as_ref().context(STOPPED)?, "status")?;
        let field = status.lines().find_map(|line| line.strip_prefix(label));
        let field = field.with_context(|| format!("{} has ended", self.name))?;
        Ok(field.trim_end_matches("kB").trim().parse::<u64>()? * 1024)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn a_failure_has_the_status_and_the_last_words() {
        let error = run(&mut shell("echo no luck >&2; exit 3")).err().unwrap();
        assert_eq!(error.to_string(), "sh ended with exit status: 3\n  no luck");
    }

    #[test]
    fn a_process_that_never_ends_is_killed() {
        let error = run_within(&mut shell("while :; do :; done"), Duration::ZERO).err().unwrap();
        assert_eq!(error.to_string(), "sh did not end within 0ns");
    }

    #[test]
    fn a_process_that_has_had_its_cpu_time_is_killed() {
        let error = run_for(&mut shell("while :; do :; done"), Duration::ZERO).err().unwrap();
        assert_eq!(error.to_string(), "sh did not end within 0ns");
    }

    #[test]
    fn a_running_process_answers_until_it_ends() {
        let mut echo = Running::start(&mut shell("read line; echo $line $line; read line; exit 4")).unwrap();
        assert_eq!(echo.ask("hi").unwrap(), "hi hi");
        assert_eq!(echo.ask("bye").unwrap_err().to_string(), "sh ended with exit status: 4");
    }
}
