//! Gives out the body: channels to actions, and claims to behaviors. Priority decides, then who has begun to act, and
//! then who asked first.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::actions::{Action, Stage};
use super::{Above, Turn, actions, deadlock, switches, turns};
use crate::effect::{After, Effect, StackId, Ticket};
use crate::intentions::{Mind, Standing, Then, conditions, schedule, stack, unwind, wait};
use crate::shared::Channels;

/// A behavior's hold on channels, or its wish for one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub stack: StackId,
    pub root: StackId,
    pub channels: Channels,
    /// Its place in the queue, which it keeps while switched out.
    pub ticket: Ticket,
    pub wanted: bool,
    pub held: bool,
    /// The priority that it was lent, to go first while its object is still carried.
    pub chained: Option<i32>,
    /// Once it has had to wait, the frames whose contexts must still hold.
    pub waited: Option<Vec<usize>>,
    /// When it began to wait, while it does.
    #[serde(default)]
    pub since: Option<u64>,
}

impl Claim {
    /// Whether it keeps anybody waiting. A behavior in a `switched` block runs on a claim of nothing.
    pub fn has_channels(&self) -> bool {
        self.held && self.channels != 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Wish {
    pub ticket: Ticket,
    pub stack: StackId,
    pub root: StackId,
    pub channels: Channels,
    pub is_claim: bool,
    /// Its place among the claims or the actions.
    at: usize,
    /// Whether its stack waits for it, which one that used `.start` does not.
    pub blocks: bool,
    has_waited: bool,
    priority: i32,
    chained: bool,
    /// Its intention has its turn, and another wants the same channels.
    goes_first: bool,
    /// Another wants channels that its intention keeps.
    is_keeper: bool,
    /// It may only have channels that nobody else wants.
    spare: bool,
}

impl Wish {
    fn new(at: usize, ticket: Ticket, stack: StackId, root: StackId, channels: Channels, priority: i32) -> Wish {
        let (is_claim, blocks, has_waited, chained, spare) = (false, true, false, false, false);
        Wish {
            at,
            ticket,
            stack,
            root,
            channels,
            is_claim,
            blocks,
            has_waited,
            priority,
            chained,
            goes_first: false,
            is_keeper: false,
            spare,
        }
    }
}

type Roots = SmallVec<[StackId; 2]>;

enum Ruling {
    Granted,
    /// These intentions must be switched out first.
    Switch(Roots),
    Wait,
}

/// Starts and cancels what is due. Says whether that gave the agent something to think about.
#[inline]
pub fn arbitrate(mind: &mut Mind<impl Above>) -> bool {
    !(mind.agent.actions().is_empty() && mind.agent.claims().is_empty()) && give_out(mind)
}

fn give_out(mind: &mut Mind<impl Above>) -> bool {
    if mind.agent.wishes().awaits_world {
        return false;
    }
    let mut is_wanted = mind.agent.claims().iter().any(|claim| claim.wanted && !claim.held);
    for at in 0..mind.agent.actions().len() {
        let action = &mind.agent.actions()[at];
        is_wanted |= !action.is_under_way();
        if (action.is_running() || action.since.is_some()) && !standing_of(mind, action).may_act() {
            match action.is_running() {
                true => actions::cancel(mind, action.ticket, After::Reissue),
                false => mind.agent.wishes().actions[at].since = None,
            }
        }
    }
    is_wanted && meet_wishes(mind) || mind.agent.more.as_ref().is_some_and(|more| !more.changed.is_empty())
}

fn meet_wishes(mind: &mut Mind<impl Above>) -> bool {
    if let Some(wish) = sole_wish(mind) {
        return !is_held(mind) && (drop_if_moot(mind, &wish) || grant(mind, &wish));
    }
    let (mut promised, mut waiting): (Channels, Vec<Wish>) = (0, Vec::new());
    // Whoever comes later for the same as one that was refused fares no better, so a long queue costs one look.
    let mut refused = SmallVec::<[(Channels, bool); 4]>::new();
    let holders: Roots =
        mind.agent.claims().iter().filter(|claim| claim.has_channels()).map(|claim| claim.root).collect();
    for wish in ranked_wishes(mind, &holders) {
        let (is_outsider, kind) = (!holders.contains(&wish.root) && !wish.goes_first, (wish.channels, wish.is_claim));
        let ruling = match wish.is_claim {
            _ if wish.channels & promised != 0 && !holders.contains(&wish.root) => Ruling::Wait,
            _ if is_outsider && refused.contains(&kind) && !wish.spare => Ruling::Wait,
            true => judge_claim(mind, &wish),
            false => judge_action(mind, &wish),
        };
        if is_outsider && matches!(ruling, Ruling::Wait) && !refused.contains(&kind) {
            refused.push(kind);
        }
        let moved = match ruling {
            Ruling::Granted if !wish.is_claim && is_held(mind) => return false,
            Ruling::Granted if drop_if_moot(mind, &wish) => true,
            Ruling::Granted => match if wish.is_claim { Above::give_turn(mind, wish.stack) } else { Turn::Its } {
                Turn::Its => grant(mind, &wish),
                Turn::Another => true,
                Turn::Later => (promised |= wish.channels, false).1,
            },
            Ruling::Switch(holders)
                if !holders.iter().any(|holder| switches::makes_way_for(mind, wish.root, *holder)) =>
            {
                promised |= wish.channels;
                waiting.push(wish);
                holders.into_iter().fold(keep_waiting(mind, &wish), |moved, holder| {
                    switches::switch_out(mind, holder, wish.root) | moved
                })
            }
            _ => {
                waiting.push(wish);
                keep_waiting(mind, &wish)
            }
        };
        // What is thought next may want the body more than the wishes that are left.
        if moved {
            return true;
        }
    }
    let changed = mind.agent.more.as_ref().is_some_and(|more| !more.changed.is_empty());
    changed || !waiting.is_empty() && deadlock::break_deadlock(mind, &waiting)
}

/// A claim that is granted, or a partner who comes or goes, would make it cancel in this frame what it starts now.
#[inline]
fn is_held(mind: &mut Mind<impl Above>) -> bool {
    let is_held = mind.loaded.has_company && !mind.shared.is_settled && Above::has_company(mind);
    is_held.then(|| mind.emit(Effect::Held)).is_some()
}

/// The one action that is wanted, if it may act and nobody else holds or wants any of the body.
#[inline]
fn sole_wish(mind: &Mind<impl Above>) -> Option<Wish> {
    let mut wanted = mind.agent.actions().iter().enumerate().filter(|(_, action)| !action.is_under_way());
    let ((at, action), None) = (wanted.next()?, wanted.next()) else { return None };
    let is_rival = |claim: &Claim| if claim.held { claim.root != action.root } else { claim.wanted };
    let is_free = occupants(mind, action.channels).next().is_none()
        && !mind.agent.claims().iter().any(is_rival)
        && turns::turn_keeper(mind, action.root, action.channels).is_none();
    (is_free && !mind.out.is_between_frames && standing_of(mind, action).may_act()).then(|| Wish {
        blocks: action.blocking,
        ..Wish::new(at, action.ticket, action.stack, action.root, action.channels, 0)
    })
}

fn standing_of(mind: &Mind<impl Above>, action: &Action) -> Standing {
    actions::asker(mind, action).map_or(Standing::Active, |id| mind.standing(id))
}

/// An intention's priority in the contest for the body.
pub fn rank(mind: &Mind<impl Above>, root: StackId) -> i32 {
    let lent = mind.agent.claims().iter().filter(|claim| claim.root == root).filter_map(|claim| claim.chained);
    lent.fold(schedule::priority(mind, root), i32::max)
}

fn ranked_wishes(mind: &Mind<impl Above>, holders: &[StackId]) -> SmallVec<[Wish; 4]> {
    let lent: Roots =
        mind.agent.claims().iter().filter(|claim| claim.chained.is_some()).map(|claim| claim.root).collect();
    let wish = |at, ticket, stack, root, channels| {
        let priority = if lent.contains(&root) { rank(mind, root) } else { schedule::priority(mind, root) };
        Wish::new(at, ticket, stack, root, channels, priority)
    };
    let mut wishes = SmallVec::<[Wish; 4]>::new();
    for (at, action) in mind.agent.actions().iter().enumerate().filter(|_| !mind.out.is_between_frames) {
        let Stage::Wanted(waited) = &action.stage else { continue };
        let standing = standing_of(mind, action);
        wishes.extend(standing.may_act().then(|| Wish {
            blocks: action.blocking,
            has_waited: waited.is_some(),
            spare: matches!(standing, Standing::Spare),
            ..wish(at, action.ticket, action.stack, action.root, action.channels)
        }));
    }
    // One that waits already behind an equal would fare no better, and who holds nothing is in no deadlock.
    let mut leader: Option<(Channels, i32)> = None;
    let starts = |root| mind.agent.actions().iter().any(|action| action.root == root);
    for (at, claim) in mind.agent.claims().iter().enumerate().filter(|(_, claim)| claim.wanted && !claim.held) {
        let (has_waited, chained) = (claim.waited.is_some(), claim.chained.is_some());
        let own = Wish {
            is_claim: true,
            has_waited,
            chained,
            ..wish(at, claim.ticket, claim.stack, claim.root, claim.channels)
        };
        let is_bystander =
            !chained && !holders.contains(&own.root) && turns::turn_of(mind, own.root).is_none() && !starts(own.root);
        if is_bystander
            && has_waited
            && claim.since.is_some()
            && leader.is_some_and(|(channels, priority)| channels == own.channels && priority >= own.priority)
        {
            continue;
        }
        leader = if is_bystander { Some((own.channels, own.priority)) } else { leader };
        wishes.push(own);
    }
    for at in 0..wishes.len() {
        let Wish { root, channels, .. } = wishes[at];
        let Some(kept) = turns::turn_of(mind, root) else { continue };
        let wanted = wishes.iter().filter(|other| other.root != root).fold(0, |all, other| all | other.channels);
        (wishes[at].goes_first, wishes[at].is_keeper) = (wanted & (kept | channels) != 0, wanted & kept != 0);
    }
    wishes.sort_by_key(|wish| {
        (wish.spare, Reverse(wish.priority), !wish.chained, !wish.is_keeper, !wish.goes_first, wish.ticket)
    });
    wishes
}

fn holds_claim(mind: &Mind<impl Above>, root: StackId) -> bool {
    mind.agent.claims().iter().any(|claim| claim.has_channels() && claim.root == root)
}

/// The other intentions whose behaviors hold any of these channels.
pub fn claimants(mind: &Mind<impl Above>, root: StackId, channels: Channels) -> impl Iterator<Item = StackId> {
    mind.agent
        .claims()
        .iter()
        .filter(move |claim| claim.held && claim.root != root && claim.channels & channels != 0)
        .map(|claim| claim.root)
}

pub fn occupants<'m>(mind: &'m Mind<impl Above>, channels: Channels) -> impl Iterator<Item = &'m Action> {
    mind.agent.actions().iter().filter(move |action| action.is_running() && action.channels & channels != 0)
}

fn judge_claim(mind: &Mind<impl Above>, wish: &Wish) -> Ruling {
    let holders: Roots = claimants(mind, wish.root, wish.channels).collect();
    if holders.is_empty() {
        Ruling::Granted
    } else if holders.iter().all(|holder| rank(mind, *holder) < wish.priority) {
        Ruling::Switch(holders)
    } else {
        Ruling::Wait
    }
}

fn judge_action(mind: &Mind<impl Above>, wish: &Wish) -> Ruling {
    if turns::turn_keeper(mind, wish.root, wish.channels).is_some() {
        return Ruling::Wait;
    }
    if wish.spare {
        return if occupants(mind, wish.channels).next().is_none() { Ruling::Granted } else { Ruling::Wait };
    }
    if claimants(mind, wish.root, wish.channels).any(|holder| rank(mind, holder) > wish.priority) {
        return Ruling::Wait;
    }
    // The suspender starts when switch_out has ended.
    let mut holders: Roots = claimants(mind, wish.root, wish.channels)
        .filter(|holder| switches::suspender_of(mind, *holder) == Some(wish.root))
        .collect();
    for occupant in
        occupants(mind, wish.channels).filter(|occupant| !matches!(standing_of(mind, occupant), Standing::Spare))
    {
        if occupant.root == wish.root || rank(mind, occupant.root) >= wish.priority {
            return Ruling::Wait;
        }
        if holds_claim(mind, occupant.root) {
            holders.push(occupant.root);
        }
    }
    if holders.is_empty() { Ruling::Granted } else { Ruling::Switch(holders) }
}

/// Says whether a stack can think on.
fn grant(mind: &mut Mind<impl Above>, wish: &Wish) -> bool {
    if wish.is_claim
        && let Some(claim) = mind.agent.wishes().claims.get_mut(wish.at).filter(|claim| claim.ticket == wish.ticket)
    {
        (claim.held, claim.waited, claim.since) = (true, Some(Vec::new()), None);
        stack::note_acted(mind, wish.stack);
        conditions::make_stale(mind, wish.stack);
        // One that only wanted the free body to end in goes without, now that it is taken. Tokens and partners do not wait.
        let rivals = mind
            .agent
            .claims()
            .iter()
            .filter(|claim| claim.wanted && !claim.held && Above::is_pressed(mind, claim.stack));
        rivals
            .map(|claim| claim.root)
            .collect::<Roots>()
            .into_iter()
            .for_each(|rival| conditions::ask_review(mind, rival));
        return true;
    }
    for at in 0..mind.agent.actions().len() {
        let occupant = &mind.agent.actions()[at];
        if occupant.is_running() && occupant.channels & wish.channels != 0 {
            let returns = occupant.resumes || standing_of(mind, occupant) == Standing::Spare;
            actions::cancel(mind, occupant.ticket, if returns { After::Reissue } else { After::Abort });
        }
    }
    let Some(at) = mind.agent.actions().iter().position(|action| action.ticket == wish.ticket) else {
        return false;
    };
    actions::start(mind, at);
    !mind.agent.actions()[at].blocking && actions::stop_blocking(mind, wish.stack, wish.ticket)
}

fn waited<'m>(mind: &'m mut Mind<impl Above>, wish: &Wish) -> Option<&'m mut Option<Vec<usize>>> {
    let wishes = mind.agent.wishes();
    if wish.is_claim {
        return wishes
            .claims
            .get_mut(wish.at)
            .filter(|claim| claim.ticket == wish.ticket)
            .map(|claim| &mut claim.waited);
    }
    match wishes.actions.get_mut(wish.at).filter(|action| action.ticket == wish.ticket) {
        Some(Action { stage: Stage::Wanted(waited), blocking: true, .. }) => Some(waited),
        _ => None,
    }
}

/// Says whether a stack can think on: the one that used `.start`, those that an atomic plan held up, or a behavior
/// that must now hurry.
fn keep_waiting(mind: &mut Mind<impl Above>, wish: &Wish) -> bool {
    if !wish.blocks {
        return actions::stop_blocking(mind, wish.stack, wish.ticket);
    }
    let has_lapsed = stand_back(mind, wish);
    begin_waiting(mind, wish) || has_lapsed
}

/// Notes which contexts must still hold when a wish is met. Says whether an atomic plan has lapsed.
fn stand_back(mind: &mut Mind<impl Above>, wish: &Wish) -> bool {
    if !wish.has_waited {
        // A context that the plan's own steps have made false already is no reason to drop it.
        let frames = &mind.agent.stacks[wish.stack].frames;
        let fresh = frames.iter().rposition(|frame| frame.acted).map_or(0, |acted| acted + 1)..frames.len();
        let holding = fresh.filter(|depth| context_holds(mind, wish.stack, *depth)).collect();
        waited(mind, wish).map(|waited| waited.replace(holding));
    }
    let holder = mind.agent.atomic.and_then(|id| mind.agent.stacks.get(id));
    holder.is_some_and(|holder| holder.root == wish.root) && mind.agent.atomic.take().is_some()
}

/// Has every wish wait, while the game has the body. Says whether a stack can think on.
pub fn hold_wishes(mind: &mut Mind<impl Above>) -> bool {
    let of_action = |(at, action): (usize, &Action)| {
        let Stage::Wanted(waited) = &action.stage else { return None };
        let has_waited = waited.is_some() || !action.blocking;
        Some(Wish { has_waited, ..Wish::new(at, action.ticket, action.stack, action.root, 0, 0) })
    };
    let of_claim = |(at, claim): (usize, &Claim)| Wish {
        is_claim: true,
        has_waited: claim.waited.is_some() || claim.held,
        ..Wish::new(at, claim.ticket, claim.stack, claim.root, 0, 0)
    };
    let (actions, claims) = (mind.agent.actions().iter().enumerate(), mind.agent.claims().iter().enumerate());
    let wishes: Vec<Wish> = actions.filter_map(of_action).chain(claims.map(of_claim)).collect();
    wishes.iter().fold(false, |has_lapsed, wish| stand_back(mind, wish) | has_lapsed)
}

fn begin_waiting(mind: &mut Mind<impl Above>, wish: &Wish) -> bool {
    let (now, wishes) = (mind.now(), mind.agent.wishes());
    let since = match wish.is_claim {
        true => {
            wishes.claims.get_mut(wish.at).filter(|claim| claim.ticket == wish.ticket).map(|claim| &mut claim.since)
        }
        false => wishes
            .actions
            .get_mut(wish.at)
            .filter(|action| action.ticket == wish.ticket)
            .map(|action| &mut action.since),
    };
    let Some(since @ None) = since else { return false };
    *since = Some(now);
    wait::set_watchdog(mind);
    Above::hurry_others(mind, wish.root)
}

/// Since when the first of the other intentions has waited for what an intention's behaviors hold.
pub fn awaited_since(mind: &Mind<impl Above>, root: StackId) -> Option<u64> {
    let own = mind.agent.claims().iter().filter(|claim| claim.held && claim.root == root);
    let held = own.fold(0, |all, claim| all | claim.channels);
    let actions = mind.agent.actions().iter().map(|action| (action.root, action.channels, action.since));
    let claims = mind.agent.claims().iter().map(|claim| (claim.root, claim.channels, claim.since));
    let others = actions.chain(claims).filter(|(other, channels, _)| *other != root && channels & held != 0);
    others.filter_map(|(.., since)| since).min()
}

pub fn context_holds(mind: &mut Mind<impl Above>, id: StackId, depth: usize) -> bool {
    let frame = &mind.agent.stacks[id].frames[depth];
    let (plan, base, part) = (frame.plan.open(mind.shared), frame.base, frame.part);
    let context = plan.context.as_ref().filter(|_| !part);
    context.is_none_or(|context| mind.query(id, |query| query.holds(&context.term, base)).unwrap_or(false))
}

/// Drops a plan whose context stopped holding while it waited for its first action. A subgoal gets another plan.
fn drop_if_moot(mind: &mut Mind<impl Above>, wish: &Wish) -> bool {
    let depths = waited(mind, wish).and_then(|waited| waited.as_mut().map(std::mem::take)).unwrap_or_default();
    let Some(depth) = depths.into_iter().find(|depth| !context_holds(mind, wish.stack, *depth)) else {
        return false;
    };
    let stack = &mind.agent.stacks[wish.stack];
    if depth == 0 && stack.parent.is_none() {
        unwind::drop_stack(mind, wish.stack);
    } else {
        let frame = &stack.frames[depth];
        unwind::unwind(mind, wish.stack, depth, Then::Retry(frame.trigger, frame.goal.clone()));
    }
    true
}
