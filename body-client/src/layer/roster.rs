//! A map by agent, in the order of the ids.
//!
//! Ids are dealt out in turn, so neighbours share a page. The tree of pages is small enough to stay in the processor's
//! cache, where a tree of agents would cost a miss on each level.

use std::collections::BTreeMap;

use crate::AgentId;

const PAGE: usize = 16;

#[derive(Debug)]
pub(super) struct Roster<T> {
    /// None is empty.
    pages: BTreeMap<u64, Page<T>>,
}

#[derive(Debug)]
struct Page<T> {
    /// A bit for each entry that is there.
    used: u16,
    entries: Box<[Option<T>; PAGE]>,
}

/// Its page, and its place there.
fn locate(AgentId(id): AgentId) -> (u64, usize) {
    (id / PAGE as u64, id as usize % PAGE)
}

fn id(page: u64, place: usize) -> AgentId {
    AgentId(page * PAGE as u64 + place as u64)
}

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Roster { pages: BTreeMap::new() }
    }
}

impl<T> Roster<T> {
    pub fn get(&self, agent: AgentId) -> Option<&T> {
        let (page, place) = locate(agent);
        self.pages.get(&page)?.entries[place].as_ref()
    }

    pub fn get_mut(&mut self, agent: AgentId) -> Option<&mut T> {
        let (page, place) = locate(agent);
        self.pages.get_mut(&page)?.entries[place].as_mut()
    }

    pub fn has(&self, agent: AgentId) -> bool {
        let (page, place) = locate(agent);
        self.pages.get(&page).is_some_and(|page| page.used >> place & 1 == 1)
    }

    pub fn get_or_insert_with(&mut self, agent: AgentId, new: impl FnOnce() -> T) -> &mut T {
        let (page, place) = locate(agent);
        let page = self.pages.entry(page).or_insert_with(|| Page { used: 0, entries: Box::default() });
        page.used |= 1 << place;
        page.entries[place].get_or_insert_with(new)
    }

    pub fn remove(&mut self, agent: AgentId) -> Option<T> {
        let (number, place) = locate(agent);
        let page = self.pages.get_mut(&number)?;
        let entry = page.entries[place].take();
        page.used &= !(1 << place);
        if page.used == 0 {
            self.pages.remove(&number);
        }
        entry
    }

    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &T)> {
        self.starting_at(AgentId(0))
    }

    pub fn starting_at(&self, first: AgentId) -> impl Iterator<Item = (AgentId, &T)> {
        let entries = self.pages.range(locate(first).0..).flat_map(|(&number, page)| {
            page.entries.iter().enumerate().filter_map(move |(place, entry)| Some((id(number, place), entry.as_ref()?)))
        });
        entries.skip_while(move |(agent, _)| *agent < first)
    }

    /// Visits every entry, and drops those of which `keeps` says no.
    #[inline]
    pub fn retain(&mut self, mut keeps: impl FnMut(AgentId, &mut T) -> bool) {
        self.pages.retain(|&number, page| {
            let mut left = page.used;
            while left != 0 {
                let place = left.trailing_zeros() as usize;
                left &= left - 1;
                if !page.entries[place].as_mut().is_some_and(|entry| keeps(id(number, place), entry)) {
                    page.entries[place] = None;
                    page.used &= !(1 << place);
                }
            }
            page.used != 0
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn it_is_an_ordered_map(steps in prop::collection::vec((0..70_u64, 0..5), 1..120)) {
            let (mut roster, mut map) = (Roster::default(), BTreeMap::<AgentId, i32>::new());
            for (number, die) in steps {
                let agent = AgentId(number);
                match die {
                    0 => prop_assert_eq!(roster.remove(agent), map.remove(&agent)),
                    1 => {
                        roster.retain(|other, _| other.0 % 7 != number % 7);
                        map.retain(|other, _| other.0 % 7 != number % 7);
                    }
                    _ => prop_assert_eq!(roster.get_or_insert_with(agent, || die), map.entry(agent).or_insert(die)),
                }
                prop_assert!((0..70).map(AgentId).all(|agent| roster.has(agent) == map.contains_key(&agent)));
                prop_assert!(roster.starting_at(agent).eq(map.range(agent..).map(|(agent, it)| (*agent, it))));
                prop_assert!(roster.pages.values().all(|page| page.entries.iter().any(Option::is_some)));
            }
        }
    }
}
