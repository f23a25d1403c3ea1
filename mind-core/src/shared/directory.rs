//! Who provides which service, and who wants to know: what the `.df_` actions share.

use std::collections::BTreeSet;

use mind_lang::Term;
use mind_lang::ir::Name;
use serde::{Deserialize, Serialize};

use crate::effect::Mail;

/// Entries of each kind in a world.
const MAX_ENTRIES: usize = 1_000_000;

/// It stands in a snapshot's stable layer as it is.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Directory {
    providers: Entries,
    subscribers: Entries,
}

/// Pairs of a service and an agent, filed both ways.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "BTreeSet<(Name, Name)>", into = "BTreeSet<(Name, Name)>")]
struct Entries {
    by_service: BTreeSet<(Name, Name)>,
    by_agent: BTreeSet<(Name, Name)>,
}

impl From<BTreeSet<(Name, Name)>> for Entries {
    fn from(by_service: BTreeSet<(Name, Name)>) -> Entries {
        let by_agent = by_service.iter().map(|(service, agent)| (agent.clone(), service.clone())).collect();
        Entries { by_service, by_agent }
    }
}

impl From<Entries> for BTreeSet<(Name, Name)> {
    fn from(entries: Entries) -> Self {
        entries.by_service
    }
}

fn under<'a>(pairs: &'a BTreeSet<(Name, Name)>, first: &Name) -> impl Iterator<Item = &'a Name> + use<'a> {
    let first = first.clone();
    pairs.range((first.clone(), Name::short(""))..).take_while(move |(own, _)| *own == first).map(|(_, second)| second)
}

impl Entries {
    fn insert(&mut self, service: &Name, agent: &Name) -> Result<(), String> {
        if self.by_service.len() >= MAX_ENTRIES {
            return Err(format!("this passes the limit of {MAX_ENTRIES} entries in the directory"));
        }
        self.by_service.insert((service.clone(), agent.clone()));
        self.by_agent.insert((agent.clone(), service.clone()));
        Ok(())
    }

    fn remove(&mut self, service: &Name, agent: &Name) {
        self.by_service.remove(&(service.clone(), agent.clone()));
        self.by_agent.remove(&(agent.clone(), service.clone()));
    }
}

impl Directory {
    pub fn providers(&self, service: &Name) -> impl Iterator<Item = &Name> + use<'_> {
        under(&self.providers.by_service, service)
    }

    /// Gives the news for the service's subscribers.
    pub fn provide(&mut self, agent: &Name, service: &Name, provides: bool) -> Result<Vec<Mail>, String> {
        if !provides {
            return Ok(self.withdraw(agent, service));
        }
        self.providers.insert(service, agent)?;
        Ok(under(&self.subscribers.by_service, service).map(|subscriber| news(subscriber, agent, service)).collect())
    }

    /// Gives the news of those who provide it already.
    pub fn subscribe(&mut self, agent: &Name, service: &Name) -> Result<Vec<Mail>, String> {
        self.subscribers.insert(service, agent)?;
        Ok(self.providers(service).map(|provider| news(agent, provider, service)).collect())
    }

    /// What one agent provides and subscribes to.
    pub fn part_of(&self, agent: &Name) -> Directory {
        let own = |entries: &Entries| {
            BTreeSet::from_iter(under(&entries.by_agent, agent).map(|service| (service.clone(), agent.clone()))).into()
        };
        Directory { providers: own(&self.providers), subscribers: own(&self.subscribers) }
    }

    /// Takes an agent's part back, as far as there is room. Gives the news.
    pub fn take_back(&mut self, agent: &Name, part: &Directory) -> Vec<Mail> {
        let provided = under(&part.providers.by_agent, agent).flat_map(|service| self.provide(agent, service, true));
        let mut news: Vec<Mail> = provided.flatten().collect();
        news.extend(
            under(&part.subscribers.by_agent, agent).flat_map(|service| self.subscribe(agent, service)).flatten(),
        );
        news
    }

    /// An agent leaves. Gives the news for those who subscribe to its services.
    pub fn forget(&mut self, agent: &Name) -> Vec<Mail> {
        let services = |entries: &Entries| under(&entries.by_agent, agent).cloned().collect::<Vec<_>>();
        services(&self.subscribers).iter().for_each(|service| self.subscribers.remove(service, agent));
        services(&self.providers).iter().flat_map(|service| self.withdraw(agent, service)).collect()
    }

    fn withdraw(&mut self, provider: &Name, service: &Name) -> Vec<Mail> {
        let provided = self.providers.by_agent.contains(&(provider.clone(), service.clone()));
        self.providers.remove(service, provider);
        let subscribers = under(&self.subscribers.by_service, service).filter(|_| provided);
        subscribers.map(|to| Mail { performative: Name::short("untell"), ..news(to, provider, service) }).collect()
    }
}

fn news(subscriber: &Name, provider: &Name, service: &Name) -> Mail {
    let content = Term::structure("provider", [Term::Atom(provider.clone()), Term::string(service.as_str())]);
    let (from, performative) = (Name::short("df"), Name::short("tell"));
    Mail::new(from, subscriber.clone(), performative, content)
}
