//! A rule that has led to a behavior which waits is passed over meanwhile.

use std::cmp::Reverse;

use super::Wait;
use crate::behaviors::instances::{Identity, Instance, Rules, Status};
use crate::behaviors::running::Written;
use crate::behaviors::{Above, instances, rules, scores};
use crate::effect::StackId;
use crate::intentions::{Agent, Mind, Note, State, conditions};
use crate::shared::Shared;

/// So many bindings of one rule wait at a time.
const MOST_WAITING: usize = 4;

impl Rules {
    fn waiting(&self) -> impl Iterator<Item = (&Instance, bool)> {
        self.instances.iter().filter_map(|own| {
            if let Status::Waiting { is_ready, .. } = own.status { Some((own, is_ready)) } else { None }
        })
    }

    pub fn has_kept_waiting(&self, identity: &Identity) -> bool {
        self.waiting().any(|(own, _)| own.identity == *identity)
    }

    pub fn keeps_waiting(&self, identity: &Identity) -> bool {
        match self.waiting().find(|(own, _)| own.identity == *identity) {
            Some((_, is_ready)) => !is_ready,
            None => {
                let others = || self.waiting().filter(|(own, _)| own.identity.rule == identity.rule);
                others().count() >= MOST_WAITING || others().any(|(_, is_ready)| is_ready)
            }
        }
    }
}

/// What a stack waits for from other agents, if it does nothing else.
fn wait_of(mind: &Mind<impl Above>, id: StackId) -> Wait {
    let stack = &mind.agent.stacks[id];
    if let Some(running) = mind.agent.behavior_of(stack) {
        return running.company.as_ref().map_or(Wait::No, |company| company.wait);
    }
    let waits = || stack.children.iter().map(|child| (wait_of(mind, *child), &mind.agent.stacks[*child].state));
    let is_still = waits().all(|(wait, state)| wait != Wait::No || matches!(state, State::Waiting(_)));
    let has = |wanted| waits().any(|(wait, _)| wait == wanted);
    [Wait::Asking, Wait::Queued].into_iter().find(|wait| is_still && has(*wait)).unwrap_or(Wait::No)
}

/// Of the behaviors that one agent waits in, it would rather go on with the lesser: by its rule's tier, and then its score.
pub type Preference = (usize, Reverse<u64>);

pub fn preference(agent: &Agent<impl Above>, shared: &Shared, id: StackId) -> Preference {
    let of_rule = agent.stacks.lineage(id).find_map(|stack| {
        let above = &agent.stacks[stack.parent?];
        let instance = agent.behavior_of(above)?.rules.instance(stack.id)?;
        let score = instance.worth.as_ref().map_or(0, |worth| worth.score.to_bits());
        Some((Written::of(above, shared).rules.get(instance.identity.rule)?.tier.start, Reverse(score)))
    });
    of_rule.unwrap_or_default()
}

pub fn is_asking(mind: &Mind<impl Above>, id: StackId) -> bool {
    mind.shared.has_company && wait_of(mind, id) == Wait::Asking
}

/// Before a selection: sets aside the instances that wait, and looks after those. Says whether it changed anything.
#[inline(never)]
pub fn review_waits(mind: &mut Mind<impl Above>, id: StackId, written: &Written) -> bool {
    let rules = &mind.agent.running(id).rules;
    let tier = |instance: &Instance| written.rules[instance.identity.rule].tier.start;
    let current = rules.current().map(tier);
    let news = |own: &Instance| {
        let (wait, is_outranked) = (wait_of(mind, own.stack), current.is_some_and(|current| current < tier(own)));
        let is_news = match own.status {
            Status::Current | Status::Trying => wait == Wait::Queued,
            Status::Waiting { is_ready, is_outranked: was } => (is_ready, was) != (wait == Wait::No, is_outranked),
            _ => false,
        };
        is_news.then_some((own.stack, Status::Waiting { is_ready: wait == Wait::No, is_outranked }))
    };
    let is_live = |own: &&Instance| matches!(own.status, Status::Current | Status::Trying | Status::Waiting { .. });
    if let Some((stack, status)) = rules.instances.iter().filter(is_live).find_map(news) {
        mind.running(id).rules.has_waited = true;
        instances::set_status(mind, id, stack, status);
        conditions::make_stale(mind, id);
        return true;
    }
    if !rules.has_waited {
        return false;
    }
    let waiting: Vec<(Identity, StackId)> = rules.waiting().map(|(own, _)| (own.identity.clone(), own.stack)).collect();
    mind.running(id).rules.has_waited = !waiting.is_empty();
    let Some((identity, stack)) =
        waiting.into_iter().find(|(identity, stack)| !rules::goes_on(mind, id, written, (identity, *stack)))
    else {
        return mind.has_paused();
    };
    mind.note(Note::RuleStopped { id, rule: identity.rule, stack, is_late: false, earlier: None });
    give_up(mind, id, stack)
}

fn give_up(mind: &mut Mind<impl Above>, id: StackId, stack: StackId) -> bool {
    instances::drop_instance(mind, id, stack);
    conditions::make_stale(mind, id);
    true
}

/// One that would not beat the running instance of its rule or tier must not be granted anything, or keep it.
pub fn drop_losers(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    (current, stack): (&Identity, StackId),
) -> bool {
    let (rule, rules) = (&written.rules[current.rule], &mind.agent.running(id).rules);
    let to_beat = rules.instance(stack).and_then(|own| own.worth.as_ref()).map(|worth| worth.score);
    let rivals = rules.waiting().filter(|(own, _)| rule.tier.contains(&own.identity.rule));
    let rivals: Vec<_> = rivals.map(|(own, is_ready)| (own.identity.clone(), own.stack, is_ready)).collect();
    let mut has_hope = |identity: &Identity| {
        to_beat.is_some_and(|bar| scores::score_now(mind, id, written, identity).is_none_or(|own| own > bar))
    };
    let loser =
        rivals.into_iter().find(|(identity, _, is_ready)| *is_ready || !has_hope(identity)).map(|(_, stack, _)| stack);
    loser.filter(|_| !mind.has_paused() && !is_asking(mind, stack)).is_some_and(|loser| give_up(mind, id, loser))
}
