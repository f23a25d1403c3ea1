//! Meets a behavior's object list: searches, fetches, prepares for others, and wields.

use mind_lang::Term;
use mind_lang::ir::{Phase, Way};
use serde::{Deserialize, Serialize};

use super::distances::Survey;
use super::inventory::Scope;
use super::reserving::{Lacking, Reserved};
use super::{distances, inventory, recall, reserving, tidying};
use crate::behaviors::work::{Job, Progress, Slot};
use crate::behaviors::{Above, Running, deadlines, errands, instances, running, work};
use crate::beliefs::USING;
use crate::effect::StackId;
use crate::fault::{Failure, Fallible, Fault, duration};
use crate::intentions::{Agent, Mind, Outcome, unwind};
use crate::rare::Blank;
use crate::shift::Shift;

/// An object that could not be fetched is passed over for this long.
const RETRY_FETCH: u64 = 20_000;
/// A search plan that took no time is not run again at once.
const RETRY_SEARCH: u64 = 1_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Needs {
    /// The class and the object of each need, and whether it is carried. Empty until they are first met.
    pub chosen: Vec<(Term, Term, bool)>,
    /// What it fetched for behaviors below.
    pub prepared: Vec<Term>,
    /// A behavior below has ended or been switched out, and may have put things away.
    pub disturbed: bool,
    /// `finish only`
    pub hands_nothing_over: bool,
    pub acquiring: Option<Acquiring>,
    /// The chosen objects that have been in hand since they were chosen.
    #[serde(default)]
    pub in_hand: Vec<Term>,
    /// They are to be met anew once the action under way has ended.
    #[serde(default)]
    pub is_put_off: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Acquiring {
    /// Which set it is after.
    pub set: usize,
    search: Option<Search>,
    /// Objects that it failed to fetch, and until when they are passed over.
    tried: Vec<(Term, u64)>,
    wielded: Vec<Term>,
    /// The number of the need that its job fetches for.
    #[serde(default)]
    fetching: Option<usize>,
    #[serde(default)]
    pub survey: Survey,
    #[serde(default)]
    pub reserved: Reserved,
}

#[derive(Clone, Serialize, Deserialize)]
struct Search {
    need: usize,
    deadline: Option<u64>,
    not_before: u64,
}

/// What is to be done next about the needs.
enum Next {
    Met(Vec<(Term, Term, bool)>),
    /// For the need of this number, any of these.
    Fetch(usize, Vec<Term>),
    /// The need's number, its class and its time.
    Search(usize, Term, Option<u64>),
    /// The set cannot be completed, for want of this class.
    Unavailable(Term),
}

impl Blank for Needs {
    const BLANK: &Needs = &Needs {
        chosen: Vec::new(),
        prepared: Vec::new(),
        disturbed: false,
        hands_nothing_over: false,
        acquiring: None,
        in_hand: Vec::new(),
        is_put_off: false,
    };

    fn is_blank(&self) -> bool {
        let Needs { chosen, prepared, disturbed, hands_nothing_over, acquiring, in_hand, is_put_off } = self;
        chosen.is_empty()
            && prepared.is_empty()
            && !disturbed
            && !hands_nothing_over
            && acquiring.is_none()
            && in_hand.is_empty()
            && !is_put_off
    }
}

impl Acquiring {
    pub fn shift(&mut self, shift: Shift) {
        let search = self.search.iter_mut().flat_map(|it| it.deadline.iter_mut().chain([&mut it.not_before]));
        search.chain(self.tried.iter_mut().map(|(_, until)| until)).for_each(|time| shift.moment(time));
        self.survey.shift(shift);
        self.reserved.shift(shift);
    }
}

impl Needs {
    #[inline]
    pub fn is_acquiring(&self) -> bool {
        self.acquiring.is_some()
    }

    /// After an interruption a search has its whole time again, and hands may have been emptied.
    pub fn interrupt(&mut self) {
        if let Some(acquiring) = &mut self.acquiring {
            acquiring.search = None;
            acquiring.wielded.clear();
            acquiring.survey = Survey::default();
        }
    }

    /// The object list has changed, so it is met from the beginning.
    pub fn start_over(&mut self) {
        self.chosen.clear();
        self.acquiring = self.acquiring.take().map(|_| Acquiring::default());
    }

    /// After a failure, whose cause may be an object that never got into the hand.
    pub fn wield_again(&mut self) {
        let is_missing = self.carried().any(|object| !self.in_hand.contains(object));
        self.disturbed |= is_missing;
    }

    pub fn has_timed_search(&self) -> bool {
        self.acquiring.iter().flat_map(|acquiring| &acquiring.search).any(|search| search.deadline.is_some())
    }

    pub fn carried(&self) -> impl Iterator<Item = &Term> {
        self.chosen.iter().filter(|(_, _, carried)| *carried).map(|(_, object, _)| object)
    }
}

/// The rows of `using(Class, Object)`: of the behaviors above the asking stack, or if there are none, of all.
pub fn objects_in_use<'a>(agent: &'a Agent<impl Above>, asker: Option<StackId>) -> Vec<Vec<Term>> {
    let mut behaviors: Vec<StackId> = asker.into_iter().flat_map(|id| agent.behaviors_above(id)).collect();
    if behaviors.is_empty() {
        behaviors.extend(agent.claims().iter().rev().map(|claim| claim.stack));
    }
    let in_use = |running: &'a Running| {
        let needed = running.needs.chosen.iter().map(|(class, object, _)| (class, object));
        needed.chain(running.company.iter().flat_map(|company| company.claims.in_use()))
    };
    behaviors
        .into_iter()
        .flat_map(|id| in_use(agent.running(id)))
        .map(|(class, it)| vec![class.clone(), it.clone()])
        .collect()
}

fn unavailable(class: Term) -> Fault {
    let message = format!("it cannot get the objects that it needs: no {class} is to be had");
    Failure::because("behavior_failed", Term::structure("unavailable", [class]), message)
}

/// Fails a behavior that has not begun if none of its sets can be completed.
pub fn fail_early(mind: &mut Mind<impl Above>, id: StackId) {
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    let mut wanting = None;
    for set in &written.needs {
        match mind.track(id, |query| {
            inventory::meet(query, set, base).and_then(|met| inventory::unavailable_in(query, set, &met, base, &[]))
        }) {
            Ok(Some(class)) => wanting = Some(class),
            _ => return,
        }
    }
    wanting.into_iter().for_each(|class| running::end_behavior(mind, id, Outcome::Failed(unavailable(class))));
}

/// The classes of a behavior's object list, each with whether it is an `offering`.
pub fn classes_needed(mind: &mut Mind<impl Above>, id: StackId) -> Vec<(Term, bool)> {
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    let needs = written.needs.iter().flatten().filter(|need| need.way != Way::Seen);
    let class = |need: &mind_lang::ir::Need| {
        let class = mind.query(id, |query| query.resolve(&need.class, base)).ok().filter(Term::is_ground)?;
        Some((class, need.way == Way::Offering))
    };
    needs.filter_map(class).collect()
}

pub(super) fn acquiring<'m>(mind: &'m mut Mind<impl Above>, id: StackId) -> &'m mut Acquiring {
    mind.running(id).needs.acquiring.get_or_insert_default()
}

/// One step towards having the needs met and wielded.
pub fn acquire(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<Progress> {
    if mind.written(id).needs.is_empty() && !errands::has_stops(mind, id) {
        // A new version of the program may have taken them away while it was getting them.
        mind.running(id).needs.used().into_iter().for_each(|needs| needs.acquiring = None);
        return Ok(if work::work_in(mind, id, Slot::Main).is_busy() { Progress::Waiting } else { Progress::Done });
    }
    if !mind.running(id).needs.is_acquiring() {
        acquiring(mind, id).set = carried_set(mind, id, &[]).unwrap_or(0);
    }
    let searching = match work::work_in(mind, id, Slot::Main).job.as_deref().cloned() {
        Some(job) if job.ended.is_some() => return take_result(mind, id, job),
        Some(job) if mind.agent.stacks[job.stack].is_ending() => return Ok(Progress::Waiting),
        Some(Job { stack, goal: Some(goal), .. }) if goal.is("search", 1) => Some(stack),
        Some(job) => return watch_fetch(mind, id, &job),
        None => None,
    };
    if let Some(progress) = errands::call_on_the_way(mind, id)? {
        return Ok(progress);
    }
    if mind.written(id).needs.is_empty() {
        return Ok(Progress::Moved);
    }
    change_to_carried_set(mind, id)?;
    let (mut next, mut lacking) = (next_for_needs(mind, id)?, None);
    if let Next::Fetch(need, _) | Next::Search(need, ..) = next {
        let tried = tried(mind, id);
        let wanted = Lacking::of_set(mind, id, need, &tried)?;
        match reserving::refused_need(mind, id, &wanted) {
            Some(need) => next = search_for(mind, id, need)?,
            // It hears when one is free.
            None if matches!(next, Next::Search(..)) => drop(reserving::reserve(mind, id, wanted, &[])?),
            None => lacking = Some(wanted),
        }
    }
    let search = acquiring(mind, id)
        .search
        .clone()
        .filter(|search| matches!(next, Next::Search(need, ..) if need == search.need));
    let is_late = search
        .as_ref()
        .and_then(|search| search.deadline)
        .is_some_and(|deadline| deadlines::is_due(mind, id, deadline));
    if let Some(stack) = searching {
        if search.is_some() && !is_late {
            return Ok(Progress::Waiting);
        }
        unwind::drop_stack(mind, stack);
        return Ok(Progress::Moved);
    }
    if !matches!(next, Next::Met(_)) {
        // An object is missing, so the rule that used it starts again once it is back.
        instances::displace_plain_instance(mind, id);
    }
    if matches!(next, Next::Search(..))
        && let Some(progress) = errands::give_way(mind, id)?
    {
        return Ok(progress);
    }
    match next {
        Next::Met(chosen) => prepare_and_wield(mind, id, chosen),
        Next::Fetch(need, objects) => {
            match lacking.map_or(Ok(None), |it| reserving::reserve(mind, id, it, &objects))? {
                Some(object) => post_fetch(mind, id, object, Some(need)),
                None => Ok(Progress::Waiting),
            }
        }
        Next::Unavailable(class) => Ok(next_set(mind, id, class)),
        Next::Search(_, class, _) if is_late => {
            recall::note_failed_search(mind, class.clone());
            Ok(next_set(mind, id, class))
        }
        Next::Search(_, _, _)
            if search.as_ref().is_some_and(|search| !deadlines::is_due(mind, id, search.not_before)) =>
        {
            Ok(Progress::Waiting)
        }
        Next::Search(need, class, time) => {
            let fresh = Search { need, deadline: time.map(|time| mind.after(time)), not_before: 0 };
            acquiring(mind, id).search = search.or(Some(fresh));
            work::post_job(
                mind,
                id,
                Slot::Main,
                Term::structure("search", [class]).with_annotations([Term::word("needed")]),
            )
        }
    }
}

/// A set that is met already, by more than the objects in `known`. One that is in hand goes before one in the bag.
fn carried_set(mind: &mut Mind<impl Above>, id: StackId, known: &[Option<Term>]) -> Option<usize> {
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    if written.needs.len() == 1 {
        return None;
    }
    mind.track(id, |query| {
        let mut in_bag = None;
        for (number, set) in written.needs.iter().enumerate() {
            let Ok(met) = query.trial(|query| inventory::meet(query, set, base)) else { continue };
            if met.iter().all(Option::is_some) && !met.iter().all(|object| known.contains(object)) {
                let carried = set.iter().zip(met).filter(|(need, _)| need.way != Way::Seen).filter_map(|(_, it)| it);
                let in_hand: Vec<bool> =
                    carried.map(|it| inventory::says(query, "in_hand", &it).unwrap_or(false)).collect();
                match in_bag {
                    None if in_hand.is_empty() || in_hand.contains(&true) => return Some(number),
                    None => in_bag = Some(number),
                    Some(_) if !in_hand.is_empty() && !in_hand.contains(&false) => return Some(number),
                    Some(_) => {}
                }
            }
        }
        in_bag
    })
}

/// Gives up a set that lacks something for one that has come to be met, unless that is just a part of what it has
/// gathered. Gives what meets the set that it is then after.
fn change_to_carried_set(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<Vec<Option<Term>>> {
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    let meet =
        |mind: &mut Mind<_>, set: usize| mind.track(id, |query| inventory::meet(query, &written.needs[set], base));
    let own = acquiring(mind, id).set;
    let met = meet(mind, own)?;
    let Some(set) = met.contains(&None).then(|| carried_set(mind, id, &met)).flatten() else { return Ok(met) };
    (acquiring(mind, id).set, acquiring(mind, id).search) = (set, None);
    meet(mind, set)
}

pub(in crate::behaviors) fn post_fetch(
    mind: &mut Mind<impl Above>,
    id: StackId,
    object: Term,
    need: Option<usize>,
) -> Fallible<Progress> {
    (acquiring(mind, id).fetching, acquiring(mind, id).survey) = (need, Survey::default());
    work::post_job(mind, id, Slot::Main, Term::structure("fetch", [object]))
}

/// Ends a fetch whose need has been met another way.
fn watch_fetch(mind: &mut Mind<impl Above>, id: StackId, job: &Job) -> Fallible<Progress> {
    let need = acquiring(mind, id).fetching.filter(|_| mind.agent.stacks[id].stale);
    let Some((need, object)) = need.zip(job.goal.as_ref().map(|goal| &goal.args()[0])) else {
        return Ok(Progress::Waiting);
    };
    let met = change_to_carried_set(mind, id)?;
    let is_met = !met.contains(&None) || met.get(need).is_some_and(Option::is_some);
    if !is_met || mind.query(id, |query| inventory::says(query, "carrying", object))? {
        return Ok(Progress::Waiting);
    }
    unwind::drop_stack(mind, job.stack);
    Ok(Progress::Moved)
}

fn next_set(mind: &mut Mind<impl Above>, id: StackId, wanting: Term) -> Progress {
    let sets = mind.written(id).needs.len();
    let acquiring = acquiring(mind, id);
    acquiring.search = None;
    if acquiring.set + 1 == sets {
        return Progress::Failed(unavailable(wanting));
    }
    acquiring.set += 1;
    Progress::Moved
}

fn take_result(mind: &mut Mind<impl Above>, id: StackId, job: Job) -> Fallible<Progress> {
    work::work_in(mind, id, Slot::Main).job = None;
    acquiring(mind, id).fetching = None;
    let (Some(goal), Some((outcome, lasted))) = (job.goal, job.ended) else { return Ok(Progress::Moved) };
    let object = &goal.args()[0];
    match outcome {
        Outcome::Dropped => {}
        Outcome::Failed(_) if goal.is("search", 1) => {
            recall::note_failed_search(mind, object.clone());
            return Ok(next_set(mind, id, object.clone()));
        }
        _ if goal.is("search", 1) => {
            let not_before = if lasted { 0 } else { mind.after(RETRY_SEARCH) };
            acquiring(mind, id).search.iter_mut().for_each(|search| search.not_before = not_before);
        }
        _ if goal.is("fetch", 1) && !mind.query(id, |query| inventory::says(query, "carrying", object))? => {
            let until = mind.after(RETRY_FETCH);
            acquiring(mind, id).tried.push((object.clone(), until));
            reserving::release(mind, id);
            recall::forget_object(mind, object);
        }
        _ => {}
    }
    Ok(Progress::Moved)
}

/// The objects that are passed over for now.
fn tried(mind: &mut Mind<impl Above>, id: StackId) -> Vec<Term> {
    let mut tried = std::mem::take(&mut acquiring(mind, id).tried);
    tried.retain(|(_, until)| !deadlines::is_due(mind, id, *until));
    let objects = tried.iter().map(|(object, _)| object.clone()).collect();
    acquiring(mind, id).tried = tried;
    objects
}

fn search_for(mind: &mut Mind<impl Above>, id: StackId, number: usize) -> Fallible<Next> {
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    let need = &written.needs[acquiring(mind, id).set][number];
    mind.query(id, |query| {
        let time = need.search.as_ref().map(|time| duration(&query.resolve(time, base)?)).transpose()?;
        Ok(Next::Search(number, query.resolve(&need.class, base)?.standalone(), time))
    })
}

fn next_for_needs(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<Next> {
    let (written, base, tried) = (mind.written(id), mind.agent.stacks[id].base(), tried(mind, id));
    let set = &written.needs[acquiring(mind, id).set];
    mind.track(id, |query| {
        let met = inventory::meet(query, set, base)?;
        if let Some(class) = inventory::unavailable_in(query, set, &met, base, &tried)? {
            return Ok(Next::Unavailable(class));
        }
        let mut chosen = Vec::new();
        for (number, (need, object)) in set.iter().zip(met).enumerate() {
            let class = query.resolve(&need.class, base)?.standalone();
            match object {
                Some(object) => chosen.push((class, object, need.way != Way::Seen)),
                None => {
                    let time = need.search.as_ref().map(|time| duration(&query.resolve(time, base)?)).transpose()?;
                    let objects = inventory::candidates(query, need, base, Scope::Remembered, &tried)?;
                    return Ok(if objects.is_empty() {
                        Next::Search(number, class, time)
                    } else {
                        Next::Fetch(number, objects)
                    });
                }
            }
        }
        Ok(Next::Met(chosen))
    })
}

/// Gives each `seen` need the object that it had, or else the nearest. Says whether that is known by now.
fn choose_in_sight(mind: &mut Mind<impl Above>, id: StackId, chosen: &mut [(Term, Term, bool)]) -> Fallible<bool> {
    let (written, base, mut used) = (mind.written(id), mind.agent.stacks[id].base(), Vec::new());
    for (need, (_, object, _)) in written.needs[acquiring(mind, id).set].iter().zip(chosen) {
        if need.way == Way::Seen {
            let mut objects =
                mind.query(id, |query| query.trial(|query| inventory::in_sight(query, need, base, &used)))?;
            let mut before = mind.agent.running(id).needs.chosen.iter().map(|(_, object, _)| object);
            if let Some(kept) =
                before.find(|object| objects.contains(object)).or(objects.is_empty().then_some(&*object))
            {
                objects = vec![kept.clone()];
            }
            let Some(nearest) = distances::nearest(mind, id, &objects)? else { return Ok(false) };
            *object = nearest;
        }
        used.push(object.clone());
    }
    Ok(true)
}

fn prepare_and_wield(
    mind: &mut Mind<impl Above>,
    id: StackId,
    mut chosen: Vec<(Term, Term, bool)>,
) -> Fallible<Progress> {
    if !choose_in_sight(mind, id, &mut chosen)? {
        return Ok(Progress::Waiting);
    }
    if mind.running(id).needs.chosen != chosen {
        mind.running(id).needs.chosen = chosen;
        tidying::inherit_objects(mind, id);
        mind.touch(USING);
    }
    let is_first_time =
        work::work_in(mind, id, Slot::Main).phase == Phase::Init && acquiring(mind, id).wielded.is_empty();
    if is_first_time
        && mind.written(id).prepares
        && !mind.shared.settings.plain_hrp
        && let Some((objects, is_for_below)) = next_to_prepare(mind, id)?
    {
        let lacking = Lacking::any_of(mind, id, &objects)?;
        if reserving::refused_need(mind, id, &lacking).is_some() {
            let until = mind.after(RETRY_FETCH);
            acquiring(mind, id).tried.extend(objects.into_iter().map(|object| (object, until)));
            return Ok(Progress::Moved);
        }
        let Some(object) = reserving::reserve(mind, id, lacking, &objects)? else { return Ok(Progress::Waiting) };
        mind.running(id).needs.prepared.extend(is_for_below.then(|| object.clone()));
        return post_fetch(mind, id, object, None);
    }
    reserving::release(mind, id);
    let wielded = acquiring(mind, id).wielded.clone();
    if let Some(object) = next_to_wield(mind, id, &wielded)? {
        acquiring(mind, id).wielded.push(object.clone());
        return work::post_job(mind, id, Slot::Main, Term::structure("wield", [object]));
    }
    let needs = &mut *mind.running(id).needs;
    (needs.acquiring, needs.in_hand, needs.is_put_off) = Default::default();
    Ok(Progress::Done)
}

pub(super) fn next_to_wield(mind: &mut Mind<impl Above>, id: StackId, except: &[Term]) -> Fallible<Option<Term>> {
    mind.query(id, |query| {
        for object in query.agent.running(id).needs.carried().filter(|object| !except.contains(object)) {
            if inventory::says(query, "carrying", object)? && !inventory::says(query, "in_hand", object)? {
                return Ok(Some(object.clone()));
            }
        }
        Ok(None)
    })
}

/// Deep preparation, and then cross-plan preparation: the candidates for one need, and whether it is the former.
fn next_to_prepare(mind: &mut Mind<impl Above>, id: StackId) -> Fallible<Option<(Vec<Term>, bool)>> {
    let (written, tried) = (mind.written(id), tried(mind, id));
    for plan in written.below.iter().map(|plan| &written.0.code().plans[*plan as usize]) {
        let sets = plan.behavior.as_ref().map_or(&[][..], |below| &below.needs);
        let objects = mind.ask(|query| {
            let base = query.allocate(plan.variables.len());
            inventory::worth_preparing(query, sets, base, Scope::Remembered, &tried)
        });
        // A narrowing may not make sense without its behavior's arguments, and preparation never fails.
        if let Ok(Some(objects)) = objects {
            return Ok(Some((objects, true)));
        }
    }
    let is_waiting = |id: &StackId| {
        mind.agent.running(*id).phase.is_none()
            && mind.agent.running(*id).ending.is_none()
            && !errands::has_job(mind.agent, *id)
    };
    for other in mind.agent.claims().iter().map(|claim| claim.stack).filter(is_waiting).collect::<Vec<_>>() {
        let (written, base) = (mind.written(other), mind.agent.stacks[other].base());
        let objects = mind.query(other, |query| {
            query.trial(|query| inventory::worth_preparing(query, &written.needs, base, Scope::Perceived, &tried))
        });
        if let Ok(Some(objects)) = objects {
            return Ok(Some((objects, false)));
        }
    }
    Ok(None)
}
