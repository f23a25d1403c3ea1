//! One member's side of a joint behavior: inviting, being asked, joining, `.together`, and parting.

use mind_lang::Term;
use mind_lang::ir::{Name, Plan, Trigger};
use serde::{Deserialize, Serialize};

use super::{Progress, Wait, ask_world, company, priority_of};
use crate::behaviors::running::Running;
use crate::behaviors::{Above, deadlines, running};
use crate::beliefs::{POLLED, Reads, USING};
use crate::body::{arbiter, switches};
use crate::effect::{Effect, Members, StackId};
use crate::fault::{Blame, Failure, Fallible, Fault, duration, wrong};
use crate::intentions::{
    Agent, Frame, Mind, Note, Outcome, Standing, State, Traits, Trial, Until, conditions, failure, stack, wait,
};
use crate::query::Query;
use crate::shared::{Channels, PlanRef};

const GATHER: u64 = 10_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Joint {
    pub role: Name,
    /// Another agent has posted it.
    is_guest: bool,
    /// Another that the agent has joined is the same activity, and has given it its outcome.
    pub is_stand_in: bool,
    pub gathering: Option<Gathering>,
    /// Empty until it is formed.
    pub members: Members,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Gathering {
    pub since: u64,
    pub is_answered: bool,
    /// At the last try the poster itself was not free.
    pub was_busy: bool,
    /// The first few of the last try.
    pub refusals: Vec<(Name, usize, Refusal)>,
}

/// Why an agent does not take a role.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Refusal {
    Absent,
    NoSuchJoint,
    InAnother,
    /// What has its body has this priority.
    Busy(i32),
    Condition,
    Possessed,
}

/// What candidates are asked.
#[derive(Clone)]
pub(crate) struct Invitation {
    /// The roles among its arguments may be unbound.
    pub goal: Term,
    pub priority: i32,
    /// For each role, who has it or is named for it.
    pub cast: Vec<Option<Name>>,
    /// The variables that the poster's context has bound.
    values: Vec<(String, Term)>,
    lent: Vec<(Term, Term)>,
}

impl Joint {
    pub(super) fn new(role: Name) -> Joint {
        Joint { role, is_guest: false, is_stand_in: false, gathering: None, members: Vec::new() }
    }

    pub fn is_formed(&self) -> bool {
        !self.members.is_empty()
    }
}

pub fn joint_mut(agent: &mut Agent<impl Above>, id: StackId) -> Option<&mut Joint> {
    agent.stacks.get(id)?;
    agent.behavior_mut(id)?.company.as_mut()?.joint.as_mut()
}

pub fn is_guest(agent: &Agent<impl Above>, id: StackId) -> bool {
    agent.behavior(id).and_then(Running::joint).is_some_and(|joint| joint.is_guest)
}

/// The joint behavior that the agent is in.
pub fn formed(agent: &Agent<impl Above>) -> Option<(StackId, &Members)> {
    agent
        .behaviors()
        .find_map(|running| running.joint().filter(|it| it.is_formed()).map(|it| (running.stack, &it.members)))
}

/// Whether a condition names a role that nobody has yet.
pub fn awaits_roles(mind: &Mind<impl Above>, id: StackId, condition: &Term) -> bool {
    let mut names_one = false;
    if mind.agent.running(id).joint().is_some_and(|joint| !joint.is_formed()) {
        let (written, stack) = (mind.written(id), &mind.agent.stacks[id]);
        let is_open = |slot: u32| !stack.vars[(stack.base() + slot) as usize].is_ground();
        condition.each_variable(&mut |slot| {
            names_one |= written.roles.iter().any(|role| role.slot == slot) && is_open(slot)
        });
    }
    names_one
}

fn failure_for(reason: &str, message: &str) -> Fault {
    Failure::because("behavior_failed", Term::atom(reason), message)
}

/// Gives a role's variable its member's name. Says whether it could.
fn cast_role(query: &mut Query<Agent<impl Above>>, slot: u32, name: &Name) -> Fallible<bool> {
    query.accept(&Term::Var(slot), &Term::Atom(name.clone()))
}

/// The poster takes the first role, as the behavior begins.
pub fn take_lead(mind: &mut Mind<impl Above>, id: StackId) -> Fallible {
    let (written, base, name) = (mind.written(id), mind.agent.stacks[id].base(), mind.agent.name.clone());
    let Some(role) = written.roles.first() else { return Ok(()) };
    let fits = mind.query(id, |query| cast_role(query, base + role.slot, &name))?;
    let message = || format!("the role `{}` is that of whoever posts the goal, but names another", role.name.as_str());
    fits.then_some(()).ok_or_else(|| Failure::new(Blame::Mistake, "wrong_arguments", message()))
}

pub fn invitation(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<Invitation> {
    let (written, base, priority) = (mind.written(id), mind.agent.stacks[id].base(), priority_of(mind, id));
    let lent = company(mind, id).claims.in_use().map(|(class, thing)| (class.clone(), thing.clone())).collect();
    mind.query(id, |query| {
        let (mut values, mut cast) = (Vec::new(), Vec::new());
        for (slot, name) in
            (0..).zip(&written.0.variables).filter(|(slot, _)| written.roles.iter().all(|role| role.slot != *slot))
        {
            values.extend(
                Some(query.resolve(&Term::Var(slot), base)?).filter(Term::is_ground).map(|it| (name.clone(), it)),
            );
        }
        for role in &written.roles {
            cast.push(match query.resolve(&Term::Var(role.slot), base)? {
                Term::Var(_) => None,
                Term::Atom(name) => Some(name),
                other => return Err(wrong(&format!("an agent's name for the role `{}`", role.name.as_str()), &other)),
            });
        }
        let goal = query.resolve(&written.0.head.annotated(Term::Nil), base)?;
        let is_role = |arg: &Term| written.roles.iter().any(|role| *arg == Term::Var(role.slot));
        if written.0.head.args().iter().zip(goal.args()).any(|(arg, value)| !value.is_ground() && !is_role(arg)) {
            return Err(wrong("values for the arguments of a joint behavior", &goal.standalone()));
        }
        Ok(Invitation { goal: goal.standalone(), priority, cast, values, lent })
    })
}

/// Whether a behavior that gathers is after the activity that the agent is in already.
fn is_twin(mind: &mut Mind<impl Above>, id: StackId, other: StackId) -> bool {
    let members = mind.agent.running(other).joint().map(|joint| joint.members.clone()).unwrap_or_default();
    let (Ok(own), written, goal) = (invitation(mind, id), mind.written(id), mind.agent.goal_of(other).clone()) else {
        return false;
    };
    let goal = mind.query(other, |query| query.resolve(&goal, 0)).unwrap_or_default();
    let is_role = |arg: &Term| written.roles.iter().any(|role| *arg == Term::Var(role.slot));
    let mut pairs = written.0.head.args().iter().zip(own.goal.args().iter().zip(goal.args()));
    own.goal.key() == goal.key()
        && pairs.all(|(arg, (one, other))| is_role(arg) || one == other)
        && own.cast.iter().flatten().all(|name| members.iter().any(|(member, _)| member == name))
}

pub(super) fn gather(mind: &mut Mind<impl Above>, id: StackId, is_welcome: bool) -> Fallible<Progress> {
    let (written, base, now) = (mind.written(id), mind.agent.stacks[id].base(), mind.now());
    let Some(joint) = mind.agent.running(id).joint().filter(|joint| !joint.is_formed()) else {
        return Ok(Progress::Met);
    };
    let gathering = joint.gathering.as_ref().map(|it| (it.since, it.is_answered));
    let has_twin = formed(mind.agent).map(|(other, _)| other).is_some_and(|other| is_twin(mind, id, other));
    let Some((since, is_answered)) = gathering else {
        if !is_welcome && !has_twin {
            return Ok(Progress::Later);
        }
        invitation(mind, id)?;
        let gathering = Gathering { since: now, is_answered: false, was_busy: false, refusals: Vec::new() };
        joint_mut(mind.agent, id).into_iter().for_each(|joint| joint.gathering = Some(gathering.clone()));
        ask_world(mind);
        return Ok(Progress::Waits(Wait::Asking));
    };
    let time = written
        .gather
        .as_ref()
        .map_or(Ok(GATHER), |time| mind.query(id, |query| duration(&query.resolve(time, base)?)))?;
    if is_answered && !has_twin && deadlines::is_due(mind, id, since.saturating_add(time)) {
        return Err(failure_for("no_partner", "no partner has joined it in time"));
    }
    Ok(Progress::Waits(if is_answered { Wait::Queued } else { Wait::Asking }))
}

/// The intentions that have some of these channels, or want them.
fn users(mind: &Mind<impl Above>, channels: Channels) -> Vec<StackId> {
    let claims = mind.agent.claims().iter().filter(|claim| claim.held || claim.wanted).map(|it| (it.root, it.channels));
    let actions = mind.agent.actions().iter().map(|action| (action.root, action.channels));
    let users = claims.chain(actions).filter(|(root, own)| own & channels != 0 && mind.agent.stacks.has(*root));
    users
        .map(|(root, _)| root)
        .filter(|root| mind.agent.standing_of_intention(&mind.agent.stacks[*root]).may_act())
        .collect()
}

fn is_free(mind: &Mind<impl Above>, channels: Channels, priority: i32, own: Option<StackId>) -> Result<(), Refusal> {
    formed(mind.agent).map_or(Ok(()), |_| Err(Refusal::InAnother))?;
    mind.agent.possession().map_or(Ok(()), |_| Err(Refusal::Possessed))?;
    let ranks =
        users(mind, channels).into_iter().filter(|root| Some(*root) != own).map(|root| arbiter::rank(mind, root));
    ranks.max().filter(|rank| *rank > priority).map_or(Ok(()), |rank| Err(Refusal::Busy(rank)))
}

/// Whether the poster could begin now.
pub fn is_poster_free(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    let (claim, priority) = (mind.claim(id).clone(), priority_of(mind, id));
    (mind.written(id).claims.is_empty() || company(mind, id).claims.is_met())
        && mind.standing(id) != Standing::Yielding
        && is_free(mind, claim.channels, priority, Some(claim.root)).is_ok()
}

/// The slots of a plan for this invitation, if its arguments fit and the condition of `role` holds.
fn slots_for(
    query: &mut Query<Agent<impl Above>>,
    plan: &Plan,
    invitation: &Invitation,
    role: Option<usize>,
) -> Fallible<Option<Vec<Term>>> {
    let Some(written) = plan.behavior.as_ref().filter(|it| it.roles.len() == invitation.cast.len()) else {
        return Ok(None);
    };
    query.allocate(plan.variables.len());
    let mut fits = query.accept(&plan.head.annotated(Term::Nil), &invitation.goal)?;
    for (role, name) in written.roles.iter().zip(&invitation.cast) {
        fits &= name.as_ref().map_or(Ok(true), |name| cast_role(query, role.slot, name))?;
    }
    for (name, value) in invitation.values.iter().filter(|(name, _)| name != "_") {
        let slot = plan.variables.iter().position(|own| own == name);
        slot.map(|slot| query.accept(&Term::Var(slot as u32), value)).transpose()?;
    }
    let condition = role.and_then(|role| written.roles[role].condition.as_ref());
    let holds = fits && condition.map_or(Ok(true), |condition| query.holds(&condition.term, 0))?;
    holds.then(|| query.export(0, plan.variables.len())).transpose()
}

/// Asks a candidate, who stands in the cast for `role`. Gives the number of its plan.
pub fn consider(mind: &mut Mind<impl Above>, invitation: &Invitation, role: usize) -> Result<u32, Refusal> {
    let (code, mut refusal) = (mind.code(), Refusal::NoSuchJoint);
    for &number in invitation.goal.key().map_or(&[][..], |key| code.plans_for(Trigger::Achieve, key)) {
        let plan = &code.plans[number as usize];
        let Some(written) = plan.behavior.as_ref().filter(|it| it.roles.len() == invitation.cast.len()) else {
            continue;
        };
        be_courted(mind, Reads::default());
        is_free(mind, running::channels_of(mind, written), invitation.priority, None)?;
        let (slots, reads) =
            mind.ask(|query| query.noting_reads(|query| slots_for(query, plan, invitation, Some(role))));
        be_courted(mind, reads);
        let span = written.roles[role].condition.as_ref().map_or(plan.span, |condition| condition.span);
        failure::warn_of_condition(mind, code, span);
        match slots {
            Ok(Some(_)) => return Ok(number),
            Ok(None) => {}
            Err(fault) => failure::report_at(mind, code, span, &fault),
        }
        refusal = Refusal::Condition;
    }
    Err(refusal)
}

/// From now on the world hears whenever it has thought, and a change to what it has read wakes it.
pub fn be_courted(mind: &mut Mind<impl Above>, mut reads: Reads) {
    reads.remove(POLLED);
    mind.agent.interest.extend(&reads);
    mind.agent.behaviors_mut().courted.get_or_insert_default().extend(&reads);
}

/// Once the agent has thought.
#[inline]
pub fn offer_again(mind: &mut Mind<impl Above>) {
    if mind.shared.has_company && mind.agent.upper().is_some_and(|upper| upper.behaviors().courted.is_some()) {
        mind.emit(Effect::Company);
    }
}

/// Begins an intention in a role that it has accepted, with the whole cast.
pub fn join(mind: &mut Mind<impl Above>, invitation: &Invitation, role: usize, number: u32) -> Fallible<StackId> {
    let plan = &mind.code().plans[number as usize];
    let unfit = || wrong("a cast that fits the joint behavior's arguments", &invitation.goal);
    let vars = mind.ask(|query| slots_for(query, plan, invitation, None))?.ok_or_else(unfit)?;
    let id = stack::open_stack(mind, None)?;
    mind.agent.stacks[id].vars = vars;
    let goal = mind
        .query(id, |query| query.resolve(&plan.head.annotated(Term::Nil), 0))
        .unwrap_or_else(|_| invitation.goal.clone());
    let traits = Traits { priority: Some(invitation.priority), ..Traits::default() };
    let (plan_ref, trigger) = (PlanRef::Written(mind.agent.program, number), Trigger::Achieve);
    let frame = Frame {
        plan: plan_ref,
        goal,
        trigger,
        next: 1,
        base: 0,
        traits,
        part: false,
        guarded: false,
        acted: false,
        spent: false,
        expires: 0,
    };
    mind.note(Note::PlansConsidered(id));
    mind.note(Note::PlanTried(id, Trial { plan: &frame.plan, applies: &Ok(true), is_taken: false }, 0));
    mind.agent.stacks[id].frames.push(frame);
    mind.agent.more().has_given_priority = true;
    mind.note(Note::PlanTaken(id, None));
    if let Err(fault) = running::open_behavior(mind, id) {
        failure::fail(mind, id, fault);
        return Ok(id);
    }
    let (role, own) = (mind.written(id).roles[role].name.clone(), company(mind, id));
    (own.joint, own.claims.lent) = (Some(Joint { is_guest: true, ..Joint::new(role) }), invitation.lent.clone());
    Ok(id)
}

/// Every role has been filled. What has the body makes way.
pub fn form(mind: &mut Mind<impl Above>, id: StackId, members: &Members) {
    let Some(joint) = joint_mut(mind.agent, id) else { return };
    (joint.gathering, joint.members) = (None, members.clone());
    let (written, base, priority) = (mind.written(id), mind.agent.stacks[id].base(), priority_of(mind, id));
    for (role, (name, _)) in written.roles.iter().zip(members) {
        let _ = mind.query(id, |query| cast_role(query, base + role.slot, name));
    }
    let claim = mind.claim(id);
    claim.chained = Some(priority);
    let (root, channels) = (claim.root, claim.channels);
    for holder in users(mind, channels).into_iter().filter(|holder| *holder != root) {
        if !switches::makes_way_for(mind, root, holder) {
            switches::switch_out(mind, holder, root);
        }
    }
    mind.touch(USING);
    conditions::make_stale(mind, id);
}

/// A member that must make way leaves. Says whether this is one.
pub fn step_out(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    let is_member = mind.agent.running(id).joint().is_some_and(Joint::is_formed);
    if is_member {
        let mut fault = failure_for("switched_out", "it had to make way, and a joint behavior cannot wait");
        fault.is_foreseen = true;
        running::end_behavior(mind, id, Outcome::Failed(fault));
    }
    is_member
}

fn outcome_for_others(is_success: bool) -> Outcome {
    if is_success { Outcome::Succeeded } else { Outcome::Failed(failure_for("partner_left", "a partner has left it")) }
}

/// Tells the other members, and the agent's own goals for the same activity.
pub(super) fn tell_of_end(mind: &mut Mind<impl Above>, id: StackId) {
    let is_success = matches!(mind.agent.running(id).ending, Some(Outcome::Succeeded));
    let Some(joint) = joint_mut(mind.agent, id) else { return };
    let (members, has_gathered) = (joint.members.clone(), joint.gathering.take().is_some());
    if has_gathered {
        mind.emit(Effect::Company);
    }
    // A clone has its original's records.
    if !members.contains(&(mind.agent.name.clone(), id)) {
        return;
    }
    mind.emit(Effect::Parted(members, is_success));
    let gathers = |running: &&Running| running.ending.is_none() && running.joint().is_some_and(|it| !it.is_formed());
    for other in mind.agent.behaviors().filter(gathers).map(|running| running.stack).collect::<Vec<_>>() {
        if mind.agent.running(id).is_closing() || !is_twin(mind, other, id) {
            conditions::make_stale(mind, other);
            continue;
        }
        joint_mut(mind.agent, other).into_iter().for_each(|joint| joint.is_stand_in = true);
        running::end_behavior(mind, other, outcome_for_others(is_success));
    }
}

/// Another member has decided how it ends, or is gone.
pub fn hear_of_end(mind: &mut Mind<impl Above>, id: StackId, is_success: bool) {
    if running::is_undecided(mind, id) {
        running::end_behavior(mind, id, outcome_for_others(is_success));
    }
}

/// The agent leaves the world, or lies dormant.
pub fn parting(agent: &Agent<impl Above>) -> Option<Members> {
    formed(agent)
        .filter(|(id, members)| members.contains(&(agent.name.clone(), *id)))
        .map(|(_, members)| members.clone())
}

/// `.together`
pub fn together(mind: &mut Mind<impl Above>, id: StackId) -> Fallible {
    let own = mind.agent.behaviors_above(id).map(|above| mind.agent.running(above)).find(|it| it.joint().is_some());
    let own =
        own.ok_or_else(|| Failure::new(Blame::Mistake, "wrong_arguments", "`.together` belongs in a joint behavior"))?;
    if own.joint().is_some_and(Joint::is_formed) && matches!(own.ending, None | Some(Outcome::Succeeded)) {
        wait::block(mind, id, Until::Together, None, None);
        ask_world(mind);
    }
    Ok(())
}

/// The stacks of a member that have come to a `.together`.
pub fn arrivals(agent: &Agent<impl Above>, id: StackId) -> Vec<StackId> {
    let has_come = |id: &StackId| matches!(&agent.stacks[*id].state, State::Waiting(wait) if matches!(wait.until, Until::Together));
    agent.stacks.tree(id).into_iter().filter(has_come).collect()
}

/// Every member has come to one. Its rule must not start again after an interruption, or it would fall out of step.
pub fn go_on_together(mind: &mut Mind<impl Above>, joint: StackId, id: StackId) {
    let lineage: Vec<StackId> = mind.agent.stacks.lineage(id).map(|it| it.id).take_while(|it| *it != joint).collect();
    for stack in lineage {
        mind.agent.stacks[stack].frames.iter_mut().for_each(|frame| frame.traits.resume = true);
    }
    wait::end_wait(mind, id, Ok(()));
}
