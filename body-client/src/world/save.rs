//! The save of every binding: the minds, the clock and the goals that the game gave.
//!
//! It is [sealed](crate::seal), with a protobuf header that changes only by gaining fields, and then the minds. It also
//! reads the minds alone, as a [`Connection`](crate::Connection) gives them, and the save of the Python package 0.1.0.

use std::collections::BTreeMap;

use prost::Message;

use crate::seal::Seal;
use crate::term::OnTheWire;
use crate::{Error, RefusalKind, SaveError, Term, proto};

const SEAL: Seal = Seal { magic: *b"MWGAME\r\n", version: 1 };
/// It goes on with the version, a space, the CRC-32 of the rest in hex, and a newline. Then come a line of JSON and the minds.
const PYTHON_MAGIC: &[u8] = b"mindwire-python-save ";

/// Each goal with its priority, by its agent's name.
pub(super) type SavedGoals = BTreeMap<String, Vec<(Term, Option<i32>)>>;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Save {
    pub tick: u64,
    /// In seconds.
    pub time: f64,
    pub goals: SavedGoals,
    pub notes: BTreeMap<String, String>,
    pub minds: Vec<u8>,
}

#[derive(Message)]
struct Header {
    #[prost(uint64, tag = "1")]
    tick: u64,
    #[prost(double, tag = "2")]
    time: f64,
    #[prost(message, repeated, tag = "3")]
    goals: Vec<Goal>,
    #[prost(btree_map = "string, string", tag = "4")]
    notes: BTreeMap<String, String>,
}

#[derive(Message)]
struct Goal {
    #[prost(string, tag = "1")]
    agent: String,
    #[prost(message, optional, tag = "2")]
    goal: Option<proto::Term>,
    #[prost(sint32, optional, tag = "3")]
    priority: Option<i32>,
}

#[derive(serde::Deserialize)]
struct PythonHeader {
    tick: u64,
    time: f64,
    goals: BTreeMap<String, Vec<(u64, Term, Option<i32>)>>,
}

impl Save {
    pub fn write(&self) -> Vec<u8> {
        let goals = self.goals.iter().flat_map(|(agent, goals)| {
            goals.iter().map(|(goal, priority)| Goal {
                agent: agent.clone(),
                goal: Some(goal.to_wire()),
                priority: *priority,
            })
        });
        let header = Header { tick: self.tick, time: self.time, goals: goals.collect(), notes: self.notes.clone() };
        SEAL.wrap(&[&header.encode_to_vec(), &self.minds])
    }

    /// Bytes of no sort that it knows are taken for minds, which their host then judges.
    pub fn read(bytes: &[u8]) -> Result<Save, Error> {
        let read = match bytes.strip_prefix(PYTHON_MAGIC) {
            Some(rest) => read_python(rest),
            None if bytes.starts_with(&SEAL.magic) => read_sealed(bytes),
            None => Ok(Save { minds: bytes.to_vec(), ..Save::default() }),
        };
        let has_clock = |save: &Save| (0.0..f64::INFINITY).contains(&save.time) && save.tick < 1 << 62;
        read.and_then(|save| if has_clock(&save) { Ok(save) } else { Err(damaged("its clock is out of range")) })
            .map_err(|cause| Error::Refused {
                kind: RefusalKind::BadSave,
                message: format!("the save cannot be used: {cause}"),
            })
    }
}

fn damaged(cause: impl ToString) -> SaveError {
    SaveError::Damaged(cause.to_string())
}

fn read_sealed(bytes: &[u8]) -> Result<Save, SaveError> {
    let [header, minds] = SEAL.open(bytes)?;
    let Header { tick, time, goals, notes } = Header::decode(header).map_err(damaged)?;
    let mut save = Save { tick, time, notes, minds: minds.to_vec(), ..Save::default() };
    for Goal { agent, goal, priority } in goals {
        save.goals.entry(agent).or_default().push((Term::from_wire(goal), priority));
    }
    Ok(save)
}

fn read_python(bytes: &[u8]) -> Result<Save, SaveError> {
    let cut_short = || damaged("it is corrupt or cut short");
    let (first, rest) = line(bytes).ok_or_else(cut_short)?;
    if first != format!("1 {:08x}", crc32fast::hash(rest)).as_bytes() {
        return Err(cut_short());
    }
    let (header, minds) = line(rest).ok_or_else(cut_short)?;
    let PythonHeader { tick, time, goals } = serde_json::from_slice(header).map_err(damaged)?;
    let without_ids = |goals: Vec<_>| goals.into_iter().map(|(_, goal, priority)| (goal, priority)).collect();
    let goals = goals.into_iter().map(|(agent, goals)| (agent, without_ids(goals))).collect();
    Ok(Save { tick, time, goals, minds: minds.to_vec(), ..Save::default() })
}

fn line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    Some((&bytes[..end], &bytes[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PYTHON_1: &[u8] = include_bytes!("../../tests/fixtures/python-1.save");
    const GAME_1: &[u8] = include_bytes!("../../tests/fixtures/game-1.save");

    fn goals(goals: &[(&str, Option<i32>)]) -> SavedGoals {
        [("pat".into(), goals.iter().map(|(goal, priority)| (goal.parse().unwrap(), *priority)).collect())].into()
    }

    #[test]
    fn every_version_opens() {
        let python = Save::read(PYTHON_1).unwrap();
        let wanted = goals(&[("laps(4, \"ten\")", Some(-3)), ("tour", None)]);
        assert_eq!(python, Save { tick: 24, time: 1.2, goals: wanted, minds: b"\0minds\n".into(), ..Save::default() });
        assert_eq!(Save::read(&python.write()).unwrap(), python);

        let game = Save::read(GAME_1).unwrap();
        assert_eq!((game.tick, (game.time * 1000.0).round(), &game.goals), (6, 300.0, &goals(&[("laps(2, 4)", None)])));
        assert_eq!(Save::read(&game.minds).unwrap(), Save { minds: game.minds, ..Save::default() });
    }

    #[test]
    fn a_save_that_is_cut_short_changed_or_newer_is_refused() {
        for (save, magic) in [(PYTHON_1, PYTHON_MAGIC.len()), (GAME_1, SEAL.magic.len())] {
            for at in magic..save.len() {
                let mut changed = save.to_vec();
                changed[at] ^= 2;
                assert!(Save::read(&save[..at]).is_err() && Save::read(&changed).is_err(), "at {at}");
            }
        }
        let newer = Save::read(&Seal { version: 2, ..SEAL }.wrap(&[])).unwrap_err();
        assert!(newer.to_string().contains("a save of version 2"), "{newer}");
    }
}
