//! Writes what agents print to one stream, and what goes wrong to another.

use std::io::{self, Write};

use mind_core::{MindFrame, ProblemKind, Spawn, Unfinished, World};

/// How many of the intentions that are left waiting are named.
const WAITERS_SHOWN: usize = 5;

pub(super) struct Console<'a> {
    /// By id, from 1.
    names: Vec<String>,
    out: &'a mut dyn Write,
    log: &'a mut dyn Write,
    /// An agent that prints with no name has left its line open.
    is_in_line: bool,
}

impl<'a> Console<'a> {
    pub fn new(spawns: &[Spawn], out: &'a mut dyn Write, log: &'a mut dyn Write) -> Console<'a> {
        Console { names: spawns.iter().map(|spawn| spawn.name.clone()).collect(), out, log, is_in_line: false }
    }

    /// Says whether the run can go on.
    pub fn show(&mut self, answer: &MindFrame) -> io::Result<bool> {
        if let Some(refusal) = answer.problems.iter().find(|problem| problem.kind == ProblemKind::SpawnRefused) {
            writeln!(self.log, "error: {}\n  hint: name agents as in NAME=FILE.asl", refusal.message)?;
            return Ok(false);
        }
        answer.printed.iter().try_for_each(|(name, text)| self.print(name, text))?;
        if !answer.printed.is_empty() {
            self.out.flush()?;
        }
        for problem in &answer.problems {
            let name = problem.agent.and_then(|id| self.names.get(usize::try_from(id).ok()?.checked_sub(1)?));
            writeln!(self.log, "{}{}", name.map(|name| format!("[{name}] ")).unwrap_or_default(), problem.message)?;
        }
        for message in &answer.messages {
            writeln!(
                self.log,
                "[{}] warning: a `{}` is for `{}`, and no agent has that name",
                message.from, message.performative, message.to
            )?;
        }
        Ok(true)
    }

    /// For a run in which nothing more can happen.
    pub fn show_unfinished(&mut self, world: &World) -> io::Result<()> {
        let (count, first) = world.unfinished(WAITERS_SHOWN);
        match count {
            0 => return Ok(()),
            1 => writeln!(self.log, "note: nothing more can happen, but 1 intention still waits")?,
            _ => writeln!(self.log, "note: nothing more can happen, but {count} intentions still wait")?,
        }
        for Unfinished { agent, place, goal, activity } in &first {
            let place = place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
            writeln!(self.log, "  [{agent}] `{goal}`{place} is {activity}")?;
        }
        if count > first.len() { writeln!(self.log, "  and {} more", count - first.len()) } else { Ok(()) }
    }

    fn print(&mut self, name: &str, text: &str) -> io::Result<()> {
        if name.is_empty() {
            self.is_in_line = text.chars().next_back().map_or(self.is_in_line, |last| last != '\n');
            return write!(self.out, "{text}");
        }
        self.end_line()?;
        writeln!(self.out, "[{name}] {text}")
    }

    pub fn end_line(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_in_line) { writeln!(self.out).and_then(|()| self.out.flush()) } else { Ok(()) }
    }
}
