//! A behavior's instances: a rule with its bindings, from when it starts until it has ended.

use std::sync::Arc;

use mind_lang::Term;
use serde::{Deserialize, Serialize};

use super::choice::Offered;
use super::rests::Failed;
use super::running::Written;
use super::scores::{Leader, Lot, Worth};
use super::{Above, choice, cooldowns, deadlines, progress, rests, running};
use crate::beliefs::Reads;
use crate::body::actions;
use crate::effect::StackId;
use crate::intentions::{Mind, Note, Outcome, Stacks, Suspender, conditions, failure, stack, unwind};
use crate::rare::{Rare, push_tightly};
use crate::shift::Shift;

/// A rule, with the bindings that its body uses.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub rule: usize,
    pub values: Term,
}

#[derive(Clone, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Instance {
    pub stack: StackId,
    pub status: Status,
    /// Its stack had lasted when a frame ended, so it will never sleep.
    #[serde(skip)]
    has_lasted: bool,
    /// A step of its own has made its condition false.
    #[serde(default)]
    pub is_own_doing: bool,
    pub identity: Identity,
    /// The number of the frame in which it began.
    pub frame: u64,
    /// When its first lasting action or wait began.
    #[serde(default)]
    pub began: u64,
    pub timeout: Option<u64>,
    cooldown: Option<u64>,
    /// Since when it has been switched out, or while it closes, since when an earlier rule has waited for it.
    #[serde(default)]
    pub since: Option<u64>,
    /// What its condition read, until any of that changes.
    reads: Option<Reads>,
    /// For an instance of a scored rule.
    #[serde(default)]
    pub worth: Option<Box<Worth>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Status {
    Current,
    /// It runs beside the current one for as long as it neither acts nor waits, and then until that one has made way.
    Trying,
    /// An earlier rule displaced it after it had reached a behavior, or under `resume`.
    Parked(Arc<Suspender>),
    /// Its action is being cancelled. If that succeeds after all, the body runs on to its next action first.
    Displaced,
    /// Behaviors under it are closing. No other rule starts meanwhile.
    Dropped,
    /// It has come to a behavior that waits for a claim or for partners, and is passed over until that is ready.
    Waiting {
        is_ready: bool,
        is_outranked: bool,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Rules {
    pub instances: Vec<Instance>,
    /// A selection was due while the behavior was in no position to make it.
    pub is_put_off: bool,
    /// An instance may be [`Status::Waiting`].
    #[serde(default)]
    pub has_waited: bool,
    #[serde(default)]
    pub lot: Lot,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leaders: Vec<Leader>,
    pub failed: Rare<Vec<Failed>>,
    pub sleeping: Rare<Vec<(Identity, Reads)>>,
    /// One whose lasting actions took no time, what it read, and that time. It keeps its place until either changes.
    #[serde(default)]
    pub spent: Option<Box<(Identity, Reads, u64)>>,
    pub forget_failures: Option<u64>,
    /// Rules and when they may run again, in a snapshot from when cooldowns were the behavior's and not the agent's.
    #[serde(default, skip_serializing)]
    pub cooling: Rare<Vec<(usize, u64)>>,
}

impl Rules {
    #[inline]
    pub fn instance(&self, stack: StackId) -> Option<&Instance> {
        self.instances.iter().find(|instance| instance.stack == stack)
    }

    pub fn instance_mut(&mut self, stack: StackId) -> Option<&mut Instance> {
        self.instances.iter_mut().find(|instance| instance.stack == stack)
    }

    #[inline]
    pub fn status(&self, stack: StackId) -> Option<&Status> {
        self.instance(stack).map(|instance| &instance.status)
    }

    pub fn current(&self) -> Option<&Instance> {
        self.instances.iter().find(|instance| matches!(instance.status, Status::Current))
    }

    pub fn trying(&self) -> Option<&Instance> {
        self.instances.iter().find(|instance| matches!(instance.status, Status::Trying))
    }

    pub fn parked(&self, stack: StackId) -> Option<&Arc<Suspender>> {
        if let Status::Parked(suspender) = self.status(stack)? { Some(suspender) } else { None }
    }

    /// Whether an instance is passed over until something changes: it sleeps, or waits for a claim or for partners.
    #[inline]
    pub fn sleeps(&self, identity: &Identity) -> bool {
        self.sleeping.iter().any(|(sleeper, _)| sleeper == identity) || self.has_waited && self.keeps_waiting(identity)
    }

    pub fn is_displaced(&self, stack: StackId) -> bool {
        matches!(self.status(stack), Some(Status::Displaced))
    }

    #[inline]
    pub fn any_displaced(&self) -> bool {
        self.instances.iter().any(|instance| matches!(instance.status, Status::Displaced))
    }

    /// Follows its rules to their numbers in a new version of the program: that of an instance by its stack, and the
    /// others if they are the `same`. Gives the instances that have none.
    pub fn renumber(
        &mut self,
        rule_of: impl Fn(StackId) -> Option<usize>,
        same: impl Fn(usize) -> Option<usize>,
    ) -> Vec<StackId> {
        let follow = |rule: &mut usize| same(*rule).map(|new| *rule = new).is_some();
        self.failed.used().into_iter().for_each(|all| all.retain_mut(|failed| follow(&mut failed.rule)));
        self.sleeping.used().into_iter().for_each(|all| all.retain_mut(|(identity, _)| follow(&mut identity.rule)));
        self.spent.take_if(|spent| !follow(&mut spent.0.rule));
        self.leaders.clear();
        let mut orphans = Vec::new();
        for instance in &mut self.instances {
            // An orphan gets a number that no rule has, and is never looked up again.
            let rule = rule_of(instance.stack).filter(|_| instance.identity.rule != usize::MAX);
            instance.reads.take_if(|_| same(instance.identity.rule) != rule);
            instance.identity.rule = rule.unwrap_or(usize::MAX);
            if rule.is_none() {
                (instance.status, instance.cooldown, instance.reads) = (Status::Dropped, None, None);
                orphans.push(instance.stack);
            }
        }
        orphans
    }

    /// An instance's `timeout` stands still by its `since`.
    pub(super) fn shift(&mut self, shift: Shift) {
        let own =
            self.instances.iter_mut().flat_map(|it| it.timeout.iter_mut().chain(&mut it.since).chain([&mut it.began]));
        let rests = self.failed.used().into_iter().flatten().map(|failed| &mut failed.until);
        let others = self.spent.iter_mut().map(|spent| &mut spent.2).chain(&mut self.forget_failures);
        own.chain(rests).chain(others).for_each(|time| shift.moment(time));
    }

    /// Lets every instance have the body, to close.
    pub fn release_all(&mut self) {
        self.instances.iter_mut().for_each(|instance| (instance.status, instance.since) = (Status::Dropped, None));
    }

    /// What the leaders read, and the instances that sleep, or may yet.
    #[inline]
    pub fn reads(&self) -> impl Iterator<Item = &Reads> {
        let brief = self.instances.iter().filter(|instance| !instance.has_lasted);
        let ended = self.sleeping.iter().map(|(_, reads)| reads).chain(self.spent.iter().map(|spent| &spent.1));
        brief.filter_map(|instance| instance.reads.as_ref()).chain(ended).chain(self.leaders.iter().map(|it| &it.reads))
    }

    /// For the end of a frame.
    pub fn note_lasting(&mut self, stacks: &Stacks) {
        for instance in self.instances.iter_mut().filter(|instance| !instance.has_lasted) {
            instance.has_lasted = stacks.get(instance.stack).is_some_and(|own| own.lasted);
        }
    }

    pub fn disturb(&mut self, changed: &Reads) -> bool {
        for instance in &mut self.instances {
            instance.reads.take_if(|reads| reads.meets(changed));
        }
        self.leaders.retain(|leader| !leader.reads.meets(changed));
        let wake =
            |sleeping: &mut Vec<(_, Reads)>| sleeping.extract_if(.., |(_, reads)| reads.meets(changed)).count() > 0;
        self.spent.take_if(|spent| spent.1.meets(changed)).is_some() | self.sleeping.used().is_some_and(wake)
    }
}

impl Instance {
    pub fn has_cooldown(&self) -> bool {
        self.cooldown.is_some_and(|time| time > 0)
    }
}

/// Says whether it changed anything.
pub(super) fn start_instance(
    mind: &mut Mind<impl Above>,
    id: StackId,
    written: &Written,
    choice: Offered,
    status: Status,
) -> bool {
    let Offered { identity, timeout, cooldown, reads, worth } = choice;
    // Its cancelled action may have succeeded, and must then not be issued again.
    let rules = &mut mind.running(id).rules;
    let own = rules.instances.iter_mut().find(|instance| instance.identity == identity);
    if own.as_ref().is_some_and(|own| !matches!(own.status, Status::Waiting { .. })) {
        return false;
    }
    if worth.is_some() {
        rules.lot = Lot::Undrawn;
    }
    if let Some(own) = own {
        let stack = own.stack;
        (own.worth, rules.is_put_off) = (worth, matches!(status, Status::Trying));
        set_status(mind, id, stack, status);
        mind.note(Note::RuleTaken { id, rule: identity.rule, stack, is_back: true });
        conditions::make_stale(mind, id);
        return true;
    }
    let (rule, base) = (&written.rules[identity.rule], mind.agent.stacks[id].base());
    let vars = match written.0.variables.len() {
        0 => Ok(Vec::new()),
        slots => mind.query(id, |query| {
            query.trial(|query| {
                choice::take_values(query, rule, &identity.values, base).and_then(|_| query.export(base, slots))
            })
        }),
    };
    let stack = match vars.and_then(|vars| stack::open_part(mind, id, rule.body, vars)) {
        Ok(stack) => stack,
        Err(fault) => {
            failure::report_at(mind, written.0.code(), rule.condition.span, &fault);
            running::end_behavior(mind, id, Outcome::Failed(fault));
            return true;
        }
    };
    if rule.resume {
        mind.agent.stacks[stack].frames[0].traits.resume = true;
    }
    mind.note(Note::RuleTaken { id, rule: identity.rule, stack, is_back: false });
    let timeout = timeout.map(|time| mind.after(time));
    timeout.map(|time| deadlines::is_due(mind, id, time.max(mind.after(1))));
    let (frame, began, rules) = (mind.shared.frame, mind.now(), &mut mind.running(id).rules);
    (rules.forget_failures, rules.spent, rules.is_put_off) = (None, None, matches!(status, Status::Trying));

    let (has_lasted, is_own_doing, since, reads) = (false, false, None, Some(reads));
    push_tightly(
        &mut rules.instances,
        Instance {
            stack,
            status,
            has_lasted,
            is_own_doing,
            identity,
            frame,
            began,
            timeout,
            cooldown,
            since,
            reads,
            worth,
        },
    );
    true
}

pub(super) fn set_status(mind: &mut Mind<impl Above>, id: StackId, stack: StackId, status: Status) {
    let now = mind.now();
    let Some(instance) = mind.running(id).rules.instance_mut(stack) else { return };
    let is_stopped = matches!(status, Status::Displaced | Status::Dropped);
    if !matches!(status, Status::Current) {
        let earlier = instance.since.filter(|_| matches!(instance.status, Status::Waiting { .. }));
        instance.since = (!is_stopped).then(|| earlier.unwrap_or(now));
    }
    instance.status = status;
    // A rule cools down from when it is stopped, however long its stack then takes to end.
    if let Some(time) = instance.cooldown.take_if(|_| is_stopped) {
        let identity = instance.identity.clone();
        cooldowns::cool_down(mind, id, &identity, time);
    }
}

pub(super) fn drop_instance(mind: &mut Mind<impl Above>, id: StackId, stack: StackId) {
    set_status(mind, id, stack, Status::Dropped);
    unwind::drop_stack(mind, stack);
}

pub(super) fn instance_ended(
    mind: &mut Mind<impl Above>,
    id: StackId,
    stack: StackId,
    outcome: &Outcome,
    lasted: bool,
) {
    let (now, this_frame, rules) = (mind.now(), mind.shared.frame, &mut mind.running(id).rules);
    let Some(at) = rules.instances.iter().position(|instance| instance.stack == stack) else { return };
    let Instance { identity, status, cooldown, reads, frame, began, .. } = rules.instances.remove(at);
    let cooldown = cooldown.filter(|time| *time > 0);
    if let Some(time) = cooldown {
        cooldowns::cool_down(mind, id, &identity, time);
    }
    let rules = &mut mind.running(id).rules;
    match (outcome, &status) {
        (Outcome::Succeeded, _) => {
            rules.note_success(&identity, !matches!(status, Status::Trying));
            match reads.filter(|_| cooldown.is_none() && !(lasted && began < now)) {
                Some(reads) if lasted && frame < this_frame => rules.spent = Some(Box::new((identity, reads, now))),
                Some(reads) => rules.sleeping.push((identity, reads)),
                None => {}
            }
        }
        // A failure that crossed the cancel is none.
        (Outcome::Dropped, _) | (_, Status::Displaced | Status::Dropped) => rules.note_stop(&identity, lasted),
        (Outcome::Failed(fault), _) => {
            mind.running(id).needs.used().into_iter().for_each(|needs| needs.wield_again());
            rests::begin_rest(mind, id, identity, &fault.message)
        }
    }
    if matches!(status, Status::Current) {
        progress::come_round(mind, id);
    }
}

/// Whether an instance goes on from where it is after an interruption, in place of starting again.
pub(super) fn keeps_its_place(mind: &Mind<impl Above>, top: StackId) -> bool {
    let stack = &mind.agent.stacks[top];
    stack.traits().resume
        || mind.agent.behavior_of(stack).is_some_and(|running| running.phase.is_some())
        || stack.children.iter().any(|child| keeps_its_place(mind, *child))
}

/// Stops the current instance unless it keeps its place. Says whether it did.
pub(super) fn displace_plain_instance(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    let current = mind.running(id).rules.current().map(|current| current.stack);
    let plain = current.filter(|stack| !keeps_its_place(mind, *stack));
    plain.map(|stack| set_status(mind, id, stack, Status::Displaced)).is_some()
}

/// Drops a displaced instance once its action has been reported. Says whether there was one.
pub(super) fn drop_displaced(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    let instances = mind.agent.running(id).rules.instances.iter();
    let mut displaced = instances.filter(|instance| matches!(instance.status, Status::Displaced));
    let settled = displaced.find(|instance| actions::is_blocked(mind, instance.stack)).map(|instance| instance.stack);
    settled.map(|stack| drop_instance(mind, id, stack)).is_some()
}

/// What an action that a stack starts ends with: the instance that it runs in, or in a phase, the behavior.
pub fn owner_for(mind: &Mind<impl Above>, id: StackId) -> Option<StackId> {
    mind.agent.stacks.lineage(id).find_map(|stack| {
        let above = &mind.agent.stacks[stack.parent?];
        Some(mind.agent.behavior_of(above)?.rules.instance(stack.id).map_or(above.id, |instance| instance.stack))
    })
}
