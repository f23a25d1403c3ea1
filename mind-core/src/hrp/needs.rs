//! Meets a behavior's object list: searches, fetches, prepares for others, and wields.

use mind_lang::Term;
use mind_lang::ir::{Phase, Way};
use serde::{Deserialize, Serialize};

use super::inventory::Known;
use super::work::{Job, Progress, Slot};
use crate::agent::Agent;
use crate::bdi::{Outcome, StackId};
use crate::fault::{Failure, Fallible, Fault, duration};
use crate::mind::Mind;
use crate::query::USING;
use crate::rare::Blank;

/// An object that could not be fetched is passed over for this long.
const RETRY_FETCH: u64 = 20_000;
/// A search plan that took no time is not run again at once.
const RETRY_SEARCH: u64 = 1_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Needs {
    /// The class and the object of each need, and whether it is carried. Empty until they are first met.
    pub chosen: Vec<(Term, Term, bool)>,
    /// What it fetched for behaviors below.
    pub prepared: Vec<Term>,
    /// A behavior below has ended or been switched out, and may have put things away.
    pub disturbed: bool,
    /// `finish only`
    pub hands_nothing_over: bool,
    pub acquiring: Option<Acquiring>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Acquiring {
    /// Which set it is after.
    pub set: usize,
    search: Option<Search>,
    /// Objects that it failed to fetch, and until when they are passed over.
    tried: Vec<(Term, u64)>,
    wielded: Vec<Term>,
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
    Fetch(Term),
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
    };

    fn is_blank(&self) -> bool {
        let Needs { chosen, prepared, disturbed, hands_nothing_over, acquiring } = self;
        chosen.is_empty() && prepared.is_empty() && !disturbed && !hands_nothing_over && acquiring.is_none()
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
        }
    }

    /// The object list has changed, so it is met from the beginning.
    pub fn start_over(&mut self) {
        self.chosen.clear();
        self.acquiring = self.acquiring.take().map(|_| Acquiring::default());
    }

    pub fn carried(&self) -> impl Iterator<Item = &Term> {
        self.chosen.iter().filter(|(_, _, carried)| *carried).map(|(_, object, _)| object)
    }
}

impl Agent {
    /// The rows of `using(Class, Object)`: of the behaviors above the asking stack, or if there are none, of all.
    pub fn objects_in_use(&self, asker: Option<StackId>) -> Vec<Vec<Term>> {
        let mut behaviors: Vec<StackId> = asker.into_iter().flat_map(|id| self.behaviors_above(id)).collect();
        if behaviors.is_empty() {
            behaviors.extend(self.claims().iter().rev().map(|claim| claim.stack));
        }
        let chosen = behaviors.into_iter().flat_map(|id| &self.running(id).needs.chosen);
        chosen.map(|(class, object, _)| vec![class.clone(), object.clone()]).collect()
    }
}

fn unavailable(class: Term) -> Fault {
    let message = format!("it cannot get the objects that it needs: no {class} is to be had");
    Failure::because("behavior_failed", Term::structure("unavailable", [class]), message)
}

impl Mind<'_> {
    /// Fails a behavior that has not begun if none of its sets can be completed.
    pub(super) fn fail_early(&mut self, id: StackId) {
        let (written, base) = (self.written(id), self.agent.stacks[id].base());
        let mut wanting = None;
        for set in &written.needs {
            match self
                .watch(id, |query| query.meet(set, base).and_then(|met| query.unavailable_in(set, &met, base, &[])))
            {
                Ok(Some(class)) => wanting = Some(class),
                _ => return,
            }
        }
        wanting.into_iter().for_each(|class| self.end_behavior(id, Outcome::Failed(unavailable(class))));
    }

    /// The classes of a behavior's object list, each with whether it is an `offering`.
    pub(super) fn classes_needed(&mut self, id: StackId) -> Vec<(Term, bool)> {
        let (written, base) = (self.written(id), self.agent.stacks[id].base());
        let needs = written.needs.iter().flatten().filter(|need| need.way != Way::Seen);
        let class = |need: &mind_lang::ir::Need| {
            let class = self.query(id, |query| query.resolve(&need.class, base)).ok().filter(Term::is_ground)?;
            Some((class, need.way == Way::Offering))
        };
        needs.filter_map(class).collect()
    }

    /// Keeps the needs met during execute. `Done` means that the rules may run.
    pub(super) fn restore_needs(&mut self, id: StackId) -> Progress {
        if self.written(id).needs.is_empty() && !self.agent.running(id).needs.is_acquiring() {
            return Progress::Done;
        }
        let restored =
            self.must_restore(id).and_then(|must| if must { self.acquire(id) } else { Ok(Progress::Waiting) });
        match restored {
            Ok(Progress::Done) => Progress::Moved,
            Ok(Progress::Waiting) if !self.running(id).needs.is_acquiring() => Progress::Done,
            Ok(progress) => progress,
            Err(fault) => self.trouble(id, Slot::Main, fault),
        }
    }

    fn must_restore(&mut self, id: StackId) -> Fallible<bool> {
        let (written, stack) = (self.written(id), &self.agent.stacks[id]);
        if self.agent.running(id).needs.is_acquiring() {
            return Ok(true);
        }
        // While a behavior below has the body, the hands are its business.
        if written.needs.is_empty() || !stack.stale || stack.children.iter().any(|child| self.has_the_body(*child)) {
            return Ok(false);
        }
        let chosen = self.running(id).needs.chosen.clone();
        let lost = self.watch(id, |query| {
            for (class, object, carried) in &chosen {
                let is_there = match carried {
                    true => query.says("carrying", object)?,
                    false => query.of_class(class, false, Known::Perceived)?.contains(object),
                };
                if !is_there {
                    return Ok(true);
                }
            }
            Fallible::Ok(chosen.is_empty())
        })?;
        Ok(std::mem::take(&mut self.running(id).needs.disturbed) || lost)
    }

    fn acquiring(&mut self, id: StackId) -> &mut Acquiring {
        self.running(id).needs.acquiring.get_or_insert_default()
    }

    /// One step towards having the needs met and wielded.
    pub(super) fn acquire(&mut self, id: StackId) -> Fallible<Progress> {
        let (written, base) = (self.written(id), self.agent.stacks[id].base());
        if written.needs.is_empty() {
            // A new version of the program may have taken them away while it was getting them.
            self.running(id).needs.used().into_iter().for_each(|needs| needs.acquiring = None);
            return Ok(if self.work_in(id, Slot::Main).is_busy() { Progress::Waiting } else { Progress::Done });
        }
        if !self.running(id).needs.is_acquiring() {
            let mut met =
                written.needs.iter().map(|set| self.query(id, |query| query.trial(|query| query.meet(set, base))));
            self.acquiring(id).set =
                met.position(|met| met.is_ok_and(|met| met.iter().all(Option::is_some))).unwrap_or(0);
        }
        let job = self.work_in(id, Slot::Main).job.as_deref().cloned();
        let searching = job
            .as_ref()
            .filter(|job| job.ended.is_none())
            .map(|job| (job.stack, job.goal.as_ref().is_some_and(|goal| goal.is("search", 1))));
        match (job, searching) {
            (_, Some((stack, is_search))) if !is_search || self.agent.stacks[stack].is_ending() => {
                return Ok(Progress::Waiting);
            }
            (Some(job), None) => return self.take_result(id, job),
            _ => {}
        }
        let next = self.next_for_needs(id)?;
        let search = self
            .acquiring(id)
            .search
            .clone()
            .filter(|search| matches!(next, Next::Search(need, ..) if need == search.need));
        let is_late =
            search.as_ref().and_then(|search| search.deadline).is_some_and(|deadline| self.is_due(id, deadline));
        if let Some((stack, _)) = searching {
            if search.is_some() && !is_late {
                return Ok(Progress::Waiting);
            }
            self.drop_stack(stack);
            return Ok(Progress::Moved);
        }
        if !matches!(next, Next::Met(_)) {
            // An object is missing, so the rule that used it starts again once it is back.
            self.displace_plain_instance(id);
        }
        match next {
            Next::Met(chosen) => self.prepare_and_wield(id, chosen),
            Next::Fetch(object) => self.post_job(id, Slot::Main, Term::structure("fetch", [object])),
            Next::Unavailable(class) => Ok(self.next_set(id, class)),
            Next::Search(_, class, _) if is_late => {
                self.note_failed_search(class.clone());
                Ok(self.next_set(id, class))
            }
            Next::Search(_, _, _) if search.as_ref().is_some_and(|search| !self.is_due(id, search.not_before)) => {
                Ok(Progress::Waiting)
            }
            Next::Search(need, class, time) => {
                let fresh = Search { need, deadline: time.map(|time| self.after(time)), not_before: 0 };
                self.acquiring(id).search = search.or(Some(fresh));
                self.post_job(
                    id,
                    Slot::Main,
                    Term::structure("search", [class]).with_annotations([Term::word("needed")]),
                )
            }
        }
    }

    fn next_set(&mut self, id: StackId, wanting: Term) -> Progress {
        let sets = self.written(id).needs.len();
        let acquiring = self.acquiring(id);
        acquiring.search = None;
        if acquiring.set + 1 == sets {
            return Progress::Failed(unavailable(wanting));
        }
        acquiring.set += 1;
        Progress::Moved
    }

    fn take_result(&mut self, id: StackId, job: Job) -> Fallible<Progress> {
        self.work_in(id, Slot::Main).job = None;
        let (Some(goal), Some((outcome, lasted))) = (job.goal, job.ended) else { return Ok(Progress::Moved) };
        let object = &goal.args()[0];
        match outcome {
            Outcome::Dropped => {}
            Outcome::Failed(_) if goal.is("search", 1) => {
                self.note_failed_search(object.clone());
                return Ok(self.next_set(id, object.clone()));
            }
            _ if goal.is("search", 1) => {
                let not_before = if lasted { 0 } else { self.after(RETRY_SEARCH) };
                self.acquiring(id).search.iter_mut().for_each(|search| search.not_before = not_before);
            }
            _ if goal.is("fetch", 1) && !self.query(id, |query| query.says("carrying", object))? => {
                let until = self.after(RETRY_FETCH);
                self.acquiring(id).tried.push((object.clone(), until));
                self.forget_object(object);
            }
            _ => {}
        }
        Ok(Progress::Moved)
    }

    /// The objects that are passed over for now.
    fn tried(&mut self, id: StackId) -> Vec<Term> {
        let mut tried = std::mem::take(&mut self.acquiring(id).tried);
        tried.retain(|(_, until)| !self.is_due(id, *until));
        let objects = tried.iter().map(|(object, _)| object.clone()).collect();
        self.acquiring(id).tried = tried;
        objects
    }

    fn next_for_needs(&mut self, id: StackId) -> Fallible<Next> {
        let (written, base, tried) = (self.written(id), self.agent.stacks[id].base(), self.tried(id));
        let set = &written.needs[self.acquiring(id).set];
        self.watch(id, |query| {
            let met = query.meet(set, base)?;
            if let Some(class) = query.unavailable_in(set, &met, base, &tried)? {
                return Ok(Next::Unavailable(class));
            }
            let mut chosen = Vec::new();
            for (number, (need, object)) in set.iter().zip(met).enumerate() {
                let class = query.resolve(&need.class, base)?.standalone();
                match object {
                    Some(object) => chosen.push((class, object, need.way != Way::Seen)),
                    None => {
                        let time =
                            need.search.as_ref().map(|time| duration(&query.resolve(time, base)?)).transpose()?;
                        return Ok(query
                            .candidate(need, base, Known::Remembered, &tried)?
                            .map_or(Next::Search(number, class, time), Next::Fetch));
                    }
                }
            }
            Ok(Next::Met(chosen))
        })
    }

    fn prepare_and_wield(&mut self, id: StackId, chosen: Vec<(Term, Term, bool)>) -> Fallible<Progress> {
        if self.running(id).needs.chosen != chosen {
            self.running(id).needs.chosen = chosen;
            self.inherit_objects(id);
            self.touch(USING);
        }
        let is_first_time = self.work_in(id, Slot::Main).phase == Phase::Init && self.acquiring(id).wielded.is_empty();
        if is_first_time
            && self.written(id).prepares
            && !self.shared.settings.plain_hrp
            && let Some(object) = self.next_to_prepare(id)?
        {
            return self.post_job(id, Slot::Main, Term::structure("fetch", [object]));
        }
        let wielded = self.acquiring(id).wielded.clone();
        if let Some(object) = self.next_to_wield(id, &wielded)? {
            self.acquiring(id).wielded.push(object.clone());
            return self.post_job(id, Slot::Main, Term::structure("wield", [object]));
        }
        self.running(id).needs.acquiring = None;
        Ok(Progress::Done)
    }

    pub(super) fn next_to_wield(&mut self, id: StackId, except: &[Term]) -> Fallible<Option<Term>> {
        self.query(id, |query| {
            for object in query.agent.running(id).needs.carried().filter(|object| !except.contains(object)) {
                if query.says("carrying", object)? && !query.says("in_hand", object)? {
                    return Ok(Some(object.clone()));
                }
            }
            Ok(None)
        })
    }

    /// Deep preparation, and then cross-plan preparation.
    fn next_to_prepare(&mut self, id: StackId) -> Fallible<Option<Term>> {
        let (written, tried) = (self.written(id), self.tried(id));
        for plan in written.below.iter().map(|plan| &written.0.code().plans[*plan as usize]) {
            let sets = plan.behavior.as_ref().map_or(&[][..], |below| &below.needs);
            let object = self.ask(|query| {
                let base = query.allocate(plan.variables.len());
                query.worth_preparing(sets, base, Known::Remembered, &tried)
            });
            // A narrowing may not make sense without its behavior's arguments, and preparation never fails.
            if let Ok(Some(object)) = object {
                self.running(id).needs.prepared.push(object.clone());
                return Ok(Some(object));
            }
        }
        let is_waiting =
            |id: &StackId| self.agent.running(*id).phase.is_none() && self.agent.running(*id).ending.is_none();
        for other in self.agent.claims().iter().map(|claim| claim.stack).filter(is_waiting).collect::<Vec<_>>() {
            let (written, base) = (self.written(other), self.agent.stacks[other].base());
            let object = self.query(other, |query| {
                query.trial(|query| query.worth_preparing(&written.needs, base, Known::Perceived, &tried))
            });
            if let Ok(Some(object)) = object {
                return Ok(Some(object));
            }
        }
        Ok(None)
    }
}
