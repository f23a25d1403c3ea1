//! A world's agents, to be searched and sorted while the world goes on.

use mind_lang::ir::Name;
use smallvec::SmallVec;

use super::MAX_ITEMS;
use super::text::Search;
use crate::agent::Agent;
use crate::frame::AgentId;
use crate::mind::Shared;

/// An agent in one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub name: String,
    pub id: AgentId,
    pub mind: String,
    pub body: String,
    pub behavior: String,
    pub phase: &'static str,
    pub actions: Vec<String>,
}

impl Summary {
    pub(crate) fn new(agent: &Agent, shared: &Shared) -> Summary {
        let shown = agent.more.as_ref().and_then(|more| more.shown.as_ref());
        let under_way = agent.actions().iter().filter(|action| action.is_under_way()).take(MAX_ITEMS);
        Summary {
            name: agent.name.as_str().to_owned(),
            id: agent.id,
            mind: shared.program_of(agent).kind.clone(),
            body: agent.body.map_or_else(String::new, |body| shared.bodies[body as usize].manifest.kind.clone()),
            behavior: shown.map_or_else(String::new, |(name, _)| name.to_string()),
            phase: shown.map_or("", |(_, phase)| phase.name()),
            actions: under_way.map(|action| action.term.brief()).collect(),
        }
    }
}

pub struct Roster {
    search: Search,
    /// By the number of the program.
    minds: Vec<String>,
    rows: Vec<Row>,
}

struct Row {
    name: Name,
    program: u32,
    behaviors: SmallVec<[Name; 1]>,
}

impl Roster {
    pub(crate) fn new<'a>(search: &str, agents: impl Iterator<Item = &'a Agent>, shared: &Shared) -> Roster {
        let row = |agent: &Agent| {
            let goals = agent.claims().iter().filter_map(|claim| agent.stacks[claim.stack].frames.last()?.goal.name());
            Row { name: agent.name.clone(), program: agent.program, behaviors: goals.cloned().collect() }
        };
        // With nothing to search for, the table of names will do, and no agent need be looked at.
        let bare = |name: &Name| Row { name: name.clone(), program: 0, behaviors: SmallVec::new() };
        let rows =
            if search.trim().is_empty() { shared.names.keys().map(bare).collect() } else { agents.map(row).collect() };
        let minds = shared.programs.iter().map(|loaded| loaded.kind.clone()).collect();
        Roster { search: Search::new(search), minds, rows }
    }

    /// The names on one page, with `walker9` before `walker10`, and how many match in all.
    pub fn page(&self, offset: usize, limit: usize) -> (Vec<String>, usize) {
        let text = |row: &Row| {
            let behaviors = row.behaviors.iter().map(Name::as_str);
            [row.name.as_str(), &self.minds[row.program as usize]]
                .into_iter()
                .chain(behaviors)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let matching = self.rows.iter().filter(|row| self.search.finds(|| text(row))).map(|row| row.name.as_str());
        let mut keys: Vec<(&str, usize, &str)> = matching
            .map(|name| (name.trim_end_matches(|last: char| last.is_ascii_digit()), name.len(), name))
            .collect();
        let (total, end) = (keys.len(), offset.saturating_add(limit));
        if end < total {
            keys.select_nth_unstable(end);
            keys.truncate(end);
        }
        keys.sort_unstable();
        (keys.into_iter().skip(offset).map(|(.., name)| name.to_owned()).collect(), total)
    }
}
