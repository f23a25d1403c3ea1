//! A world's agents, to be searched and sorted while the world goes on.

use mind_lang::ir::Name;
use smallvec::SmallVec;

use super::Above;
use super::hindsight::MAX_ITEMS;
use super::keywords::Keywords;
use super::text::cut;
use crate::frame::AgentId;
use crate::intentions::Agent;
use crate::shared::Shared;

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
    pub warning: String,
}

/// A rendered warning's first line, without its `warning:` or `error:`.
fn reason(warning: &str) -> String {
    let line = warning.lines().next().unwrap_or_default();
    cut(["warning: ", "error: "].iter().find_map(|severity| line.strip_prefix(severity)).unwrap_or(line))
}

impl Summary {
    pub(crate) fn new(agent: &Agent<impl Above>, shared: &Shared) -> Summary {
        let shown = agent.upper().and_then(|upper| upper.behaviors().shown.as_ref());
        let under_way = agent.actions().iter().filter(|action| action.is_under_way()).take(MAX_ITEMS);
        Summary {
            name: agent.name.as_str().to_owned(),
            id: agent.id,
            mind: shared.program(agent.program).kind.clone(),
            body: agent.body.map_or_else(String::new, |body| shared.bodies[body as usize].manifest.kind.clone()),
            behavior: shown.map_or_else(String::new, |(name, _)| name.to_string()),
            phase: shown.map_or("", |(_, phase)| phase.name()),
            actions: under_way.map(|action| action.term.brief()).collect(),
            warning: agent.warning(shared).map(reason).unwrap_or_default(),
        }
    }
}

pub struct Roster {
    search: Keywords,
    /// By the number of the program.
    minds: Vec<String>,
    rows: Vec<Row>,
}

struct Row {
    name: Name,
    program: u32,
    has_warning: bool,
    behaviors: SmallVec<[Name; 1]>,
}

impl Roster {
    pub(crate) fn new<'a>(
        search: &str,
        agents: impl Iterator<Item = &'a Agent<impl Above + 'a>>,
        shared: &Shared,
    ) -> Roster {
        let searches = !search.trim().is_empty();
        let row = |agent: &Agent<_>| {
            let claims = if searches { agent.claims() } else { &[] };
            let goals = claims.iter().filter_map(|claim| agent.stacks[claim.stack].frames.last()?.goal.name());
            let has_warning = agent.warning(shared).is_some();
            Row { name: agent.name.clone(), program: agent.program, has_warning, behaviors: goals.cloned().collect() }
        };
        let rows = agents.map(row).collect();
        let minds = shared.programs.iter().map(|loaded| loaded.kind.clone()).collect();
        Roster { search: Keywords::new(search), minds, rows }
    }

    /// How many agents have a warning, whatever the search.
    pub fn warned(&self) -> usize {
        self.rows.iter().filter(|row| row.has_warning).count()
    }

    pub fn keep_warned(&mut self) {
        self.rows.retain(|row| row.has_warning);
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
