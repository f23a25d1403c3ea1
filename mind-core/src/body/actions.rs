//! The life of an action: wanted, running, perhaps cancelling, and ended by exactly one report.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Trigger};
use serde::{Deserialize, Serialize};

use super::{Above, switches};
use crate::beliefs::DOING;
use crate::effect::{After, Effect, StackId, Ticket};
use crate::fault::{Blame, Failure, Fallible, Fault, literal, over_limit};
use crate::frame::{ActionId, ActionKind, ProblemKind, Report};
use crate::intentions::{Mind, Note, State, Timer, TimerId, conditions, failure, schedule, stack};
use crate::shared::{Channels, WHOLE_BODY};
use crate::weight::{ENTRY, weight};
use crate::words::listed;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Action {
    pub ticket: Ticket,
    /// What the body knows it by. Issued again, it gets a new one.
    pub id: ActionId,
    pub term: Term,
    pub kind: ActionKind,
    pub channels: Channels,
    /// The stack that asked, which need not outlive a `.start`.
    pub stack: StackId,
    pub root: StackId,
    /// For a `.start` below a behavior: the rule's instance or the behavior that it ends with.
    #[serde(default)]
    pub owner: Option<StackId>,
    /// When it began to wait for channels, while it does.
    #[serde(default)]
    pub since: Option<u64>,
    /// Whether that stack waits for it.
    pub blocking: bool,
    /// Whether it is issued again after being preempted.
    pub resumes: bool,
    pub stage: Stage,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Stage {
    /// It waits for its channels. Once it has had to, this holds the frames whose contexts must still hold.
    Wanted(Option<Vec<usize>>),
    Running,
    /// Its channels are free, as the body runs commands in order. The timer ends it if the body stays silent,
    /// although it has received the answer to the frame of this number.
    Cancelling(After, TimerId, u64),
}

impl Action {
    /// Whether the body has it.
    pub fn is_under_way(&self) -> bool {
        !matches!(self.stage, Stage::Wanted(_))
    }

    /// Whether it runs, will end by itself, and a stack waits for that.
    pub fn is_work(&self) -> bool {
        self.is_running() && self.blocking && self.kind != ActionKind::Open
    }

    pub fn is_running(&self) -> bool {
        matches!(self.stage, Stage::Running)
    }
}

fn position(mind: &Mind<impl Above>, ticket: Ticket) -> Option<usize> {
    mind.agent.actions().iter().position(|action| action.ticket == ticket)
}

pub fn is_under_way(mind: &Mind<impl Above>, ticket: Ticket) -> bool {
    position(mind, ticket).is_some_and(|at| mind.agent.actions()[at].is_under_way())
}

/// The action may be a goal without its `!`, or an internal action without its `.`. A `-!` plan sees no such guess.
#[cold]
fn no_body(mind: &Mind<impl Above>, id: StackId, action: &Term) -> Fault {
    let message = format!("`{}` is an action, and this agent has no body", action.standalone().brief());
    let name = action.name().map_or("", |name| name.as_str());
    let is_goal = action.key().is_some_and(|key| {
        // The plan for `+!go` that calls `go` does not mean itself.
        let mut frames = mind.agent.stacks.lineage(id).flat_map(|stack| stack.frames.iter().rev());
        frames.find(|frame| !frame.part).is_none_or(|frame| frame.goal.key() != Some(key))
            && (mind.agent.plans(mind.shared, Some((Trigger::Achieve, key))).iter())
                .any(|plan| plan.open(mind.shared).head.key().is_some())
    });
    let guess = match Builtin::named(&format!(".{name}")) {
        _ if is_goal => format!("the goal, `!{name}`"),
        Some(builtin) if builtin.arity().contains(&action.args().len()) => format!("the internal action, `.{name}`"),
        _ => return Failure::new(Blame::Mistake, "action_failed", message),
    };
    Failure::new(Blame::Mistake, "action_failed", format!("{message}; did you mean {guess}?"))
        .with_jason_message(|| message)
}

/// Asks for an action. The stack waits for its end, or if not `blocking`, until the arbiter has seen it.
pub fn request(mind: &mut Mind<impl Above>, id: StackId, action: &Term, blocking: bool, library: bool) -> Fallible {
    let name = literal(action)?.name().map(|name| name.without_namespace()).unwrap_or(mind_lang::ir::Name::short(""));
    let mistake = |message| Failure::new(Blame::Mistake, "action_failed", message);
    let body = mind.agent.body.map(|body| &mind.shared.bodies[body as usize]);
    let Some((kind, channels)) = body.and_then(|body| body.actions.get(&name.key(action.args().len()))).copied() else {
        return Err(match body.map(|body| body.lacks(&name, action.args().len())) {
            _ if library => {
                Failure::because("action_failed", Term::word("no_such_action"), format!("the body has no `{name}`"))
            }
            Some((message, hint)) => mistake(format!("{message}; {hint}")),
            None => no_body(mind, id, action),
        });
    };
    if !action.is_settled() {
        return Err(mistake(format!("the action {} has an unbound variable", action.standalone().brief())));
    }
    if mind.agent.actions().len() >= mind.limits().intentions {
        return Err(over_limit(mind.limits().intentions, "actions at once"));
    }
    mind.afford(ENTRY + weight(action))?;
    let term = match action.name() == Some(&name) {
        true => action.annotated(Term::Nil),
        false => Term::literal(name, &mut action.args().to_vec(), Term::Nil),
    };
    let owner = if blocking { None } else { Above::owner_for(mind, id) };
    let ticket = mind.agent.next_serial();
    let stack = &mut mind.agent.stacks[id];
    stack.state = State::Acting(ticket);
    let (root, resumes, stage) = (stack.root, stack.traits().resume, Stage::Wanted(None));
    let actions = &mut mind.agent.wishes().actions;
    if actions.is_empty() {
        // One that runs, and one that is being cancelled for it.
        actions.reserve_exact(2);
    }
    actions.push(Action {
        ticket,
        id: 0,
        term,
        kind,
        channels,
        stack: id,
        root,
        owner,
        since: None,
        blocking,
        resumes,
        stage,
    });
    mind.note(Note::ActionWanted(id, ticket));
    Ok(())
}

pub(super) fn start(mind: &mut Mind<impl Above>, at: usize) {
    let action = &mut mind.agent.wishes().actions[at];
    (action.stage, action.since) = (Stage::Running, None);
    let (root, kept) =
        (action.root, if action.blocking && action.kind == ActionKind::Fixed { action.channels } else { 0 });
    let (effect, stack, lasts) = (
        Effect::Start(action.ticket, action.term.clone()),
        action.stack,
        action.blocking && action.kind != ActionKind::Atomic,
    );
    mind.emit(effect);
    mind.note(Note::ActionStarted(at));
    mind.touch(DOING);
    stack::note_acted(mind, stack);
    *mind.agent.stacks[root].intention.turn.get_or_insert(0) |= kept;
    schedule::note_atomic(mind, stack);
    if lasts {
        stack::note_lasting(mind, stack);
    }
}

/// Asks the body to stop an action. One that it never had is simply forgotten.
pub(super) fn cancel(mind: &mut Mind<impl Above>, ticket: Ticket, after: After) {
    let Some(at) = position(mind, ticket) else { return };
    match &mut mind.agent.wishes().actions[at].stage {
        Stage::Wanted(_) => drop(mind.agent.wishes().actions.remove(at)),
        Stage::Cancelling(then, ..) if after == After::Forget => *then = after,
        Stage::Cancelling(..) => {}
        Stage::Running => {
            await_report(mind, at, after, mind.shared.frame, mind.limits().cancel_time.max(1));
            mind.emit(Effect::Cancel(ticket));
            mind.note(Note::ActionCancelled(at, after));
        }
    }
}

/// The delay counts from the frame, as the body hears and says nothing in between.
fn await_report(mind: &mut Mind<impl Above>, at: usize, after: After, frame: u64, delay: u64) {
    let (time, ticket) = (mind.shared.now.saturating_add(delay), mind.agent.actions()[at].ticket);
    let timer = mind.agent.set_timer(time, Timer::GiveUp(ticket));
    mind.agent.wishes().actions[at].stage = Stage::Cancelling(after, timer, frame);
}

/// The plan that waited for this action is gone.
pub fn abandon(mind: &mut Mind<impl Above>, ticket: Ticket) {
    cancel(mind, ticket, After::Forget);
}

/// Cancels what is running, to be issued again.
pub fn interrupt_all(mind: &mut Mind<impl Above>) {
    let running = mind.agent.actions().iter().filter(|action| action.is_running());
    let after = |action: &Action| if mind.agent.stacks.has(action.root) { After::Reissue } else { After::Forget };
    let running: Vec<_> = running.map(|action| (action.ticket, after(action))).collect();
    running.into_iter().for_each(|(ticket, after)| cancel(mind, ticket, after));
}

/// The body has stopped without a word whatever it was asked to cancel.
pub fn confirm_cancels(mind: &mut Mind<impl Above>) {
    let cancelled = mind.agent.actions().iter().filter(|action| action.is_under_way() && !action.is_running());
    for ticket in cancelled.map(|action| action.ticket).collect::<Vec<_>>() {
        reported(mind, ticket, Report::Cancelled);
    }
}

/// `.stop`
pub fn stop_actions(mind: &mut Mind<impl Above>, pattern: &Term) {
    let pattern = pattern.standalone();
    let started = mind
        .agent
        .actions()
        .iter()
        .filter(|action| !action.blocking)
        .map(|action| (action.ticket, action.term.clone(), action.stack));
    for (ticket, term, stack) in started.collect::<Vec<_>>() {
        let matches = mind.ask(|query| {
            let pattern = query.import(&pattern);
            query.unify(&pattern, 0, &term, 0)
        });
        if matches.unwrap_or(false) {
            abandon(mind, ticket);
            stop_blocking(mind, stack, ticket);
        }
    }
}

/// Lets a stack go on, if it waits for this action.
pub(super) fn stop_blocking(mind: &mut Mind<impl Above>, stack: StackId, ticket: Ticket) -> bool {
    let waits = waits_for(mind, stack, ticket);
    if waits {
        schedule::resume(mind, stack);
    }
    waits
}

fn waits_for(mind: &Mind<impl Above>, stack: StackId, ticket: Ticket) -> bool {
    mind.agent.stacks.get(stack).is_some_and(|stack| matches!(stack.state, State::Acting(own) if own == ticket))
}

/// An instance or a behavior ends, and with it the actions that it started.
#[inline]
pub fn stop_started(mind: &mut Mind<impl Above>, owner: StackId) {
    if mind.agent.actions().iter().any(|action| action.owner == Some(owner)) {
        let own = mind.agent.actions().iter().filter(|action| action.owner == Some(owner));
        own.map(|action| action.ticket).collect::<Vec<_>>().into_iter().for_each(|ticket| abandon(mind, ticket));
    }
}

/// Whether the body is at an action that will end by itself, for a stack or one below it.
pub fn awaits_report(mind: &Mind<impl Above>, top: StackId) -> bool {
    has_below(mind, top, Action::is_work)
}

/// As [`awaits_report`], or for an action that has yet to start, which takes a frame.
pub fn awaits_body(mind: &Mind<impl Above>, top: StackId) -> bool {
    has_below(mind, top, |action| action.is_work() || action.blocking && !action.is_under_way())
}

fn has_below(mind: &Mind<impl Above>, top: StackId, is_meant: impl Fn(&Action) -> bool) -> bool {
    let mut awaited = mind.agent.actions().iter().filter(|action| is_meant(action));
    awaited.any(|action| mind.agent.stacks.lineage(action.stack).any(|stack| stack.id == top))
}

/// An intention has ended: its started actions stop, and whoever it switched out may come back.
pub fn release_body(mind: &mut Mind<impl Above>, root: StackId) {
    if mind.agent.more.is_none() {
        return;
    }
    let own = mind.agent.actions().iter().filter(|action| action.root == root).map(|action| action.ticket);
    own.collect::<Vec<_>>().into_iter().for_each(|ticket| abandon(mind, ticket));
    switches::end_switches(mind, |_, suspender| suspender == root);
}

/// The body's final report, which decides, whatever the mind had asked for meanwhile.
pub fn reported(mind: &mut Mind<impl Above>, ticket: Ticket, report: Report) {
    let Some(at) = position(mind, ticket) else { return };
    mind.note(Note::ActionReported(ticket, &report));
    let mut action = mind.agent.wishes().actions.remove(at);
    mind.agent.wishes().last_acted = mind.now();
    mind.touch(DOING);
    if !mind.agent.claims().is_empty() {
        conditions::ask_review(mind, action.root);
    }
    let mut after = None;
    if let Stage::Cancelling(then, timer, _) = action.stage {
        mind.agent.clear_timer(Some(timer));
        after = Some(then);
    }
    let reason = match (report, after) {
        (Report::Cancelled, Some(After::Reissue)) => {
            action.stage = Stage::Wanted(Some(Vec::new()));
            return mind.agent.wishes().actions.insert(at, action);
        }
        _ if !action.blocking || !waits_for(mind, action.stack, ticket) => return,
        (Report::Started | Report::Succeeded, _) => return schedule::resume(mind, action.stack),
        (Report::Failed(reason), _) => reason,
        (Report::Cancelled, Some(After::Abort)) => Term::word("preempted"),
        (Report::Cancelled, _) => Term::word("cancelled"),
    };
    // What it kept the channels for has come to nothing.
    mind.agent.stacks[action.root].intention.turn.iter_mut().for_each(|kept| *kept = 0);
    let message = format!("the action {} failed: {}", action.term.brief(), reason.brief());
    failure::fail(mind, action.stack, Failure::because("action_failed", reason, message));
}

pub fn give_up(mind: &mut Mind<impl Above>, ticket: Ticket) {
    let Some((at, action)) = position(mind, ticket).map(|at| (at, &mind.agent.actions()[at])) else { return };
    if let Stage::Cancelling(after, _, frame) = action.stage
        && (mind.out.is_between_frames || frame > mind.shared.received && mind.now() < u64::MAX)
    {
        let delay = if mind.out.is_between_frames { 0 } else { mind.limits().cancel_time.max(1) };
        return await_report(mind, at, after, frame, delay);
    }
    let (id, time) = (action.id, mind.limits().cancel_time);
    let message = format!("action {id}, {}, got no final report within {time} ms of its cancel", action.term.brief());
    mind.emit(Effect::Problem(ProblemKind::CancelTimedOut, message));
    mind.emit(Effect::Forget(id));
    reported(mind, ticket, Report::Cancelled);
}

pub fn channel_names(mind: &Mind<impl Above>, channels: Channels) -> Vec<String> {
    let all = mind.agent.body.iter().flat_map(|body| &mind.shared.bodies[*body as usize].channels);
    all.enumerate().filter(|(bit, _)| channels >> bit & 1 == 1).map(|(_, name)| name.clone()).collect()
}

/// For a sentence.
pub fn channel_text(mind: &Mind<impl Above>, channels: Channels) -> String {
    match channel_names(mind, channels) {
        _ if channels == WHOLE_BODY => "the whole body".to_owned(),
        names if names.is_empty() => "the same channels".to_owned(),
        names => listed(names.iter().map(|name| format!("`{name}`"))),
    }
}

pub fn action<'m>(mind: &'m Mind<impl Above>, ticket: Ticket) -> Option<&'m Action> {
    mind.agent.actions().iter().find(|action| action.ticket == ticket)
}

/// The stack that asked, or if a `.start` has outlived that, the one that it ends with.
pub fn asker(mind: &Mind<impl Above>, action: &Action) -> Option<StackId> {
    [action.stack, action.owner.unwrap_or(action.root)].into_iter().find(|id| mind.agent.stacks.has(*id))
}

/// Whether every stack of a tree is blocked.
pub fn is_blocked(mind: &Mind<impl Above>, top: StackId) -> bool {
    mind.agent.stacks.get(top).is_none_or(|stack| {
        !stack.is_runnable()
            && !matches!(stack.state, State::Acting(ticket) if is_under_way(mind, ticket))
            && stack.children.iter().all(|child| is_blocked(mind, *child))
    })
}
