//! Why a behavior makes way, stands still or ends, in words.

use mind_lang::Term;
use mind_lang::ir::Phase;

use super::view::Switch;
use super::{Above, action_views, chain, hindsight, observer};
use crate::behaviors::Work;
use crate::body::{actions, arbiter, switches};
use crate::effect::StackId;
use crate::intentions::{Mind, Standing, titles};
use crate::shared::Channels;
use crate::words::clock;

/// What of the suspender's wants the holder's channels: its stack, its name, and those channels.
fn contender(mind: &Mind<impl Above>, holder: StackId, suspender: StackId) -> Option<(StackId, String, Channels)> {
    let wishes = |root: StackId| {
        let claims = mind.agent.claims().iter().filter(move |claim| claim.root == root);
        let actions = mind.agent.actions().iter().filter(move |action| action.root == root);
        let claims = claims.map(|claim| (claim.stack, None, claim.channels));
        claims.chain(actions.map(|action| (action.stack, Some(&action.term), action.channels)))
    };
    let held = wishes(holder).fold(0, |all, (.., channels)| all | channels);
    let (stack, action, channels) = wishes(suspender).find(|(.., channels)| channels & held != 0)?;
    Some((stack, action.map_or_else(|| titles::goal_text(mind, stack), Term::brief), channels & held))
}

/// The suspender's name and why it goes first, by how things stand.
fn contest(mind: &Mind<impl Above>, holder: StackId, suspender: StackId, is_past: bool) -> (String, String) {
    let (high, low) = (arbiter::rank(mind, suspender), arbiter::rank(mind, holder));
    let (name, why) = match contender(mind, holder, suspender).filter(|_| high > low) {
        Some((_, name, channels)) => {
            let channels = actions::channel_text(mind, channels);
            let why = match is_past {
                true => format!("At {}, `{name}` wanted {channels}", clock(mind.now())),
                false => format!("`{name}` wants {channels}"),
            };
            (name, format!("{why}, with priority {high} against {low}."))
        }
        None => {
            let why = "It outranked this one when it wanted the body, and keeps its place until it ends.";
            (titles::goal_text(mind, suspender), why.to_owned())
        }
    };
    let spawner = observer::marks(mind, suspender).and_then(|marks| marks.spawner.as_ref()?.first());
    let started = match (hindsight::giver(mind, suspender).as_str(), spawner) {
        ("", None) => String::new(),
        ("", Some(spawner)) => format!(", which a plan for `{}` posted", spawner.title),
        (giver @ ("body" | "operator"), _) => format!(", which the {giver} gave"),
        (giver, _) => format!(", which `{giver}` sent"),
    };
    (name, format!("{why} Its intention began with `{}`{started}.", chain::title(mind, suspender, 0)))
}

#[cold]
pub(super) fn note_switch(mind: &mut Mind<impl Above>, holder: StackId, suspender: StackId) {
    let (name, why) = contest(mind, holder, suspender, true);
    observer::mark(mind, holder).switch = Some((suspender, name, why));
}

/// Why a behavior that has begun makes way, if it does.
pub(super) fn describe_switch(mind: &Mind<impl Above>, id: StackId) -> Option<Switch> {
    let (running, root) = (mind.agent.running(id), mind.agent.stacks[id].root);
    let is_out = running.aside.as_ref().is_some_and(|aside| aside.phase != Phase::SwitchIn);
    let must_yield = mind.standing(id) == Standing::Yielding && !running.is_closing();
    running.phase.filter(|phase| is_out || must_yield || *phase == Phase::Switched)?;
    let switch = |suspender, intention: Option<StackId>, reason, recorded, chain_to: Option<StackId>| Switch {
        suspender,
        intention: intention.map(|root| root.serial()),
        reason,
        recorded,
        chain: chain_to.map(|id| chain::chain(mind, id)).unwrap_or_default(),
    };
    let is_suspended = mind.agent.stacks[root].intention.suspended;
    if let Some(suspender) =
        switches::suspender_of(mind, root).filter(|suspender| mind.agent.stacks.has(*suspender) && !is_suspended)
    {
        let noted =
            observer::marks(mind, root).and_then(|marks| marks.switch.clone()).filter(|noted| noted.0 == suspender);
        let recorded = noted.is_some();
        let (name, why) = noted.map_or_else(|| contest(mind, root, suspender, false), |(_, name, why)| (name, why));
        let wisher = contender(mind, root, suspender).map(|(stack, ..)| stack);
        let wisher = wisher.filter(|stack| mind.agent.stacks.has(*stack)).unwrap_or(suspender);
        return Some(switch(name, Some(suspender), why, recorded, Some(wisher)));
    }
    if is_suspended {
        return Some(switch(String::new(), None, "Its intention is suspended until a `.resume`.".into(), false, None));
    }
    let parked = mind.agent.stacks.lineage(id).find_map(|stack| {
        let above = mind.agent.behavior(stack.parent?)?;
        Some((stack.id, stack.parent?, above.rules.parked(stack.id)?, above.rules.current()))
    });
    let name = |goal: &Term| goal.annotated(Term::Nil).brief();
    if let Some((stack, above, foreseen, current)) = parked {
        let (current, noted) = (current.map(|current| current.stack), stopped(mind, stack));
        let suspender = foreseen.goals.first().map(name).or_else(|| current.map(|rule| chain::title(mind, rule, 0)));
        let why = noted.cloned().unwrap_or_else(|| "an earlier rule displaced the one that it runs under".into());
        let why = format!("In `{}`, {why}.", titles::goal_text(mind, above));
        return Some(switch(suspender.unwrap_or_default(), Some(root), why, noted.is_some(), current));
    }
    let last = running.suspender.as_ref().and_then(|suspender| suspender.goals.first()).map(name);
    let why = match is_out || must_yield {
        true => format!("That no longer keeps it out, but {}.", why_no_turn(mind, id)),
        false => "It has ended meanwhile, and waits for what runs below it to end.".to_owned(),
    };
    Some(switch(last.unwrap_or_default(), None, why, false, None))
}

fn stopped<'m>(mind: &'m Mind<impl Above>, stack: StackId) -> Option<&'m String> {
    observer::marks(mind, stack)?.stopped.as_ref()
}

/// Why a behavior does not have its channels.
pub(super) fn why_no_turn(mind: &Mind<impl Above>, id: StackId) -> String {
    let claim = mind.agent.claims().iter().find(|claim| claim.stack == id);
    let taken = || claim.and_then(|claim| action_views::who_holds(mind, claim.root, claim.channels, true));
    why_halted(mind, id).or_else(taken).unwrap_or_else(|| "it has not had its turn yet".to_owned())
}

/// Why a stack may not act, if it may not.
pub fn why_halted(mind: &Mind<impl Above>, id: StackId) -> Option<String> {
    if mind.standing(id).may_act() {
        return None;
    }
    let mut otherwise = None;
    for stack in mind.agent.stacks.lineage(id) {
        if let Some(why) = stopped(mind, stack.id) {
            return Some(why.clone());
        }
        let Some(parent) = stack.parent else { break };
        let Some(above) = mind.agent.behavior(parent) else { continue };
        let (goal, own_work) = (titles::goal_text(mind, parent), above.work_of(stack.id).map(|work| work.phase));
        if above.emergencies.work.is_some() && own_work != Some(Phase::Emergency) {
            return Some(format!("an emergency has broken into `{goal}`"));
        } else if above.rules.parked(stack.id).is_some() {
            return Some(format!("an earlier rule of `{goal}` has its turn"));
        } else if let Some(aside) = &above.aside {
            otherwise = Some(format!("`{goal}` is in `{}`", aside.phase.name()));
        } else if own_work.is_none() && above.needs.is_acquiring() {
            otherwise = Some(format!("`{goal}` must first get the objects that it needs"));
        } else if above.rules.trying().is_some_and(|trial| trial.stack == stack.id) {
            otherwise = Some(format!("a later rule of `{goal}` is still making way"));
        } else if above.rules.is_displaced(stack.id) {
            otherwise = otherwise.or(Some(format!("`{goal}` has stopped its rule")));
        }
    }
    let root = mind.agent.stacks[id].root;
    match switches::suspender_of(mind, root).filter(|suspender| mind.agent.stacks.has(*suspender)) {
        Some(suspender) => {
            let (name, high, low) =
                (contest(mind, root, suspender, false).0, arbiter::rank(mind, suspender), arbiter::rank(mind, root));
            let ranks = if high > low { format!(", at priority {high} against {low}") } else { String::new() };
            Some(format!("its intention makes way for `{name}`{ranks}"))
        }
        None if mind.agent.stacks[root].intention.suspended => Some("its intention is suspended".to_owned()),
        None => otherwise,
    }
}

/// Why a behavior drops one of its children.
pub fn why_dropped_by(mind: &Mind<impl Above>, id: StackId, child: StackId) -> String {
    let (running, goal) = (mind.agent.running(id), titles::goal_text(mind, id));
    if running.ending.is_some() && !running.is_closing() {
        let why = observer::marks(mind, id).and_then(|marks| marks.ending.as_ref());
        return why.map_or_else(|| format!("`{goal}` ends"), |why| format!("`{goal}` ends, as {why}"));
    }
    let work = running.work_of(child);
    let is_search = |work: &Work| work.job.iter().flat_map(|job| &job.goal).any(|goal| goal.is("search", 1));
    stopped(mind, child).cloned().or_else(|| why_halted(mind, child)).unwrap_or_else(|| match work {
        Some(work) if is_search(work) => format!("`{goal}` has stopped searching"),
        Some(work) => format!("`{goal}` has broken off this part of its `{}`", work.phase.name()),
        None => format!("`{goal}` has dropped its rule"),
    })
}

/// What becomes of the failure of a behavior's child, and whether it fails the behavior.
pub fn after_failure_of(mind: &Mind<impl Above>, id: StackId, child: StackId) -> (String, bool) {
    let goal = titles::goal_text(mind, id);
    match mind.agent.running(id).work_of(child) {
        None => (format!("That fails a rule of `{goal}`, and goes no further."), false),
        Some(work) if work.job.as_ref().is_some_and(|job| job.goal.is_some()) => {
            (format!("`{goal}` goes on with its `{}`.", work.phase.name()), false)
        }
        Some(work) if work.phase == Phase::Init => (format!("That fails the `init` of `{goal}`."), true),
        Some(work) => (format!("That ends only the `{}` block of `{goal}`.", work.phase.name()), false),
    }
}
