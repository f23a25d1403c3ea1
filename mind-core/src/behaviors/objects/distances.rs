//! Of objects that suit equally, the nearest is taken: by `distance(Object, D)`, which is believed or else asked for.

use std::collections::BTreeMap;

use mind_lang::Term;
use serde::{Deserialize, Serialize};

use super::inventory::MOST_COMPARED;
use super::needs;
use crate::behaviors::{Above, Running, deadlines};
use crate::beliefs::DISTANCE;
use crate::effect::{Effect, StackId};
use crate::fault::Fallible;
use crate::intentions::{Mind, conditions};
use crate::shift::Shift;

/// How long the body has to answer.
pub(in crate::behaviors) const ANSWER_TIME: u64 = 2_000;

/// The distances that the body has been asked for.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Survey {
    asked: Vec<Question>,
    deadline: Option<u64>,
}

impl Survey {
    pub fn shift(&mut self, shift: Shift) {
        self.deadline.iter_mut().for_each(|time| shift.moment(time));
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Question {
    object: Term,
    /// The number of its query, until that is answered.
    open: Option<u64>,
    distance: Option<f64>,
}

fn distance_to(object: &Term, distance: Term) -> Term {
    Term::structure("distance", [object.clone(), distance])
}

pub(in crate::behaviors) fn least<'t>(distances: impl IntoIterator<Item = &'t Term>) -> Option<f64> {
    distances.into_iter().filter_map(Term::as_number).filter(|it| !it.is_nan()).min_by(f64::total_cmp)
}

/// Each object's place from the nearest on. Those of no known distance come last, in their order. `None` while the body
/// has yet to answer.
pub fn places_by_distance(
    mind: &mut Mind<impl Above>,
    id: StackId,
    objects: &[Term],
    survey: &mut Survey,
) -> Fallible<Option<BTreeMap<Term, usize>>> {
    let mut distances = vec![None; objects.len()];
    if objects.len() > 1 && mind.agent.beliefs.table(DISTANCE).is_some() {
        distances = mind.query(id, |query| {
            query.trial(|query| {
                let distance = Term::Var(query.allocate(1));
                let believed =
                    |object| Ok(least(&query.collect(&distance, &distance_to(object, distance.clone()), 0)?));
                objects.iter().map(believed).collect::<Fallible<Vec<_>>>()
            })
        })?;
    }
    let must_ask = objects.len() > 1 && distances.iter().any(Option::is_none) && body_tells(mind, 2);
    if must_ask && !survey_distances(mind, id, objects, &mut distances, survey) {
        return Ok(None);
    }
    let mut ranked: Vec<(f64, &Term)> = distances.into_iter().map(|it| it.unwrap_or(f64::NAN)).zip(objects).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(Some(ranked.into_iter().enumerate().rev().map(|(place, (_, object))| (object.clone(), place)).collect()))
}

/// As [`places_by_distance`], for a behavior's needs.
pub(super) fn places_for_need(
    mind: &mut Mind<impl Above>,
    id: StackId,
    objects: &[Term],
) -> Fallible<Option<BTreeMap<Term, usize>>> {
    let mut survey = std::mem::take(&mut needs::acquiring(mind, id).survey);
    let places = places_by_distance(mind, id, objects, &mut survey);
    needs::acquiring(mind, id).survey = survey;
    places
}

/// The nearest of some objects, or the first if no distance is known. `None` while the body has yet to answer.
pub(super) fn nearest(mind: &mut Mind<impl Above>, id: StackId, objects: &[Term]) -> Fallible<Option<Term>> {
    Ok(places_for_need(mind, id, objects)?
        .and_then(|places| places.into_iter().min_by_key(|(_, place)| *place))
        .map(|it| it.0))
}

/// Whether the body declares `distance` with so many arguments.
pub fn body_tells(mind: &Mind<impl Above>, arity: usize) -> bool {
    let mut percepts = mind.agent.body.iter().flat_map(|body| &mind.shared.bodies[*body as usize].manifest.percepts);
    percepts.any(|(name, own)| name == "distance" && *own == arity)
}

/// Fills in what the body has said, and asks for the rest. Says whether there is no more to wait for.
fn survey_distances(
    mind: &mut Mind<impl Above>,
    id: StackId,
    objects: &[Term],
    distances: &mut [Option<f64>],
    survey: &mut Survey,
) -> bool {
    let mut is_complete = true;
    // No answer comes between two frames.
    let deadline = survey.deadline.get_or_insert(mind.shared.now.saturating_add(ANSWER_TIME));
    let is_late = !mind.out.is_between_frames && mind.now() >= *deadline;
    let deadline = (*deadline).max(mind.shared.now);
    for (object, distance) in
        objects.iter().zip(distances).filter(|(_, distance)| distance.is_none()).take(MOST_COMPARED)
    {
        let question = survey.asked.iter().find(|question| question.object == *object);
        is_complete &= question.is_some_and(|question| question.open.is_none());
        *distance = question.and_then(|question| question.distance);
        if question.is_none() && !is_late {
            let number = mind.agent.next_serial();
            mind.emit(Effect::Sense(id, number, distance_to(object, Term::Var(0))));
            survey.asked.push(Question { object: object.clone(), open: Some(number), distance: None });
        }
    }
    is_complete || is_late || deadlines::is_due(mind, id, deadline)
}

fn questions(Running { needs, company, .. }: &mut Running) -> impl Iterator<Item = &mut Question> {
    let for_needs = needs.used().and_then(|needs| needs.acquiring.as_mut()).map(|acquiring| &mut acquiring.survey);
    for_needs.into_iter().chain(company.as_mut().map(|it| &mut it.claims.survey)).flat_map(|it| &mut it.asked)
}

/// Puts a behavior's open queries to a body that has not heard them.
pub fn ask_again(mind: &mut Mind<impl Above>, id: StackId) {
    let open: Vec<_> = questions(mind.running(id)).filter_map(|it| Some((it.open?, it.object.clone()))).collect();
    for (number, object) in open {
        mind.emit(Effect::Sense(id, number, distance_to(&object, Term::Var(0))));
    }
}

/// The body's answer to a behavior's query.
pub fn take_distance(mind: &mut Mind<impl Above>, id: StackId, number: u64, answers: &[Term]) {
    let Some(question) = questions(mind.running(id)).find(|question| question.open == Some(number)) else { return };
    let fitting = answers.iter().filter(|answer| answer.is("distance", 2) && answer.args()[0] == question.object);
    (question.open, question.distance) = (None, least(fitting.map(|answer| &answer.args()[1])));
    conditions::make_stale(mind, id);
}
