//! When rules may run again. That is the agent's to remember, so it outlasts a run of the behavior.

use std::collections::BTreeMap;

use mind_lang::Term;
use mind_lang::ir::{Key, Rule};
use serde::{Deserialize, Serialize};

use super::instances::Identity;
use super::running::Written;
use super::{Above, choice};
use crate::audit::{Audit, Sound};
use crate::effect::StackId;
use crate::fault::Fallible;
use crate::intentions::{Agent, Mind};
use crate::query::Query;
use crate::shared::Shared;
use crate::shift::Shift;

/// A rule's key, and the values that it cools by.
type Subject = (Key, Term);

/// It stands in a snapshot's stable layer, as a list.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(Subject, u64)>", into = "Vec<(Subject, u64)>")]
pub(crate) struct Cooldowns(BTreeMap<Subject, u64>);

impl From<Vec<(Subject, u64)>> for Cooldowns {
    fn from(list: Vec<(Subject, u64)>) -> Cooldowns {
        Cooldowns(list.into_iter().collect())
    }
}

impl From<Cooldowns> for Vec<(Subject, u64)> {
    fn from(cooldowns: Cooldowns) -> Self {
        cooldowns.0.into_iter().collect()
    }
}

impl Cooldowns {
    pub fn audit(&self, audit: &mut Audit) -> Sound {
        audit.whole(self.0.keys().map(|(_, values)| values))
    }

    pub(super) fn shift(&mut self, shift: Shift) {
        self.0.values_mut().for_each(|time| shift.moment(time));
    }

    /// Follows rules to their keys in a new version of the program.
    pub(super) fn rename(&mut self, new_key: impl Fn(Key) -> Option<Key>) {
        let renamed = |((key, values), until)| ((new_key(key).unwrap_or(key), values), until);
        self.0 = std::mem::take(&mut self.0).into_iter().map(renamed).collect();
    }
}

/// Migrates the cooldowns that a snapshot has with its behaviors.
pub fn take_over_cooldowns(agent: &mut Agent<impl Above>, shared: &Shared) {
    for id in agent.claims().iter().map(|claim| claim.stack).collect::<Vec<_>>() {
        let written = Written::of(&agent.stacks[id], shared);
        for (rule, until) in
            agent.behavior_mut(id).map(|it| std::mem::take(&mut it.rules.cooling)).unwrap_or_default().iter()
        {
            let subject = written.rules.get(*rule).map(|rule| ((rule.key, Term::Nil), *until));
            agent.behaviors_mut().cooldowns.get_or_insert_default().0.extend(subject);
        }
    }
}

fn cooling_subject(query: &mut Query<Agent<impl Above>>, rule: &Rule, base: u32) -> Fallible<Subject> {
    let values = rule.cools_by.iter().map(|value| query.resolve(value, base)).collect::<Fallible<_>>()?;
    Ok((rule.key, Term::list_with_tail(values, Term::Nil).standalone()))
}

/// Until when a rule cools down with the bindings that it has, if it does.
#[inline]
pub(super) fn cools_until(query: &mut Query<Agent<impl Above>>, rule: &Rule, base: u32) -> Fallible<Option<u64>> {
    let Some(cooldowns) = rule.cooldown.as_ref().and(query.agent.cooldowns()) else { return Ok(None) };
    Ok(cooldowns.0.get(&cooling_subject(query, rule, base)?).copied().filter(|until| *until > query.out.now))
}

pub(super) fn cool_down(mind: &mut Mind<impl Above>, id: StackId, identity: &Identity, time: u64) {
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    let Some(rule) = written.rules.get(identity.rule) else { return };
    let subject = mind.query(id, |query| {
        query.trial(|query| {
            choice::take_values(query, rule, &identity.values, base).and_then(|_| cooling_subject(query, rule, base))
        })
    });
    let Ok(subject) = subject else { return };
    let (now, until, most) = (mind.now(), mind.after(time), mind.limits().events);
    let cooldowns = &mut mind.agent.behaviors_mut().cooldowns.get_or_insert_default().0;
    if cooldowns.len().is_power_of_two() {
        cooldowns.retain(|_, until| *until > now);
    }
    if cooldowns.len() >= most {
        cooldowns.pop_first();
    }
    cooldowns.insert(subject, until);
}
