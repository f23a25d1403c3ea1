//! Of objects that suit equally, the nearest is taken: by `distance(Object, D)`, which is believed or else asked for.

use mind_lang::Term;
use serde::{Deserialize, Serialize};

use super::needs;
use crate::behaviors::{Above, deadlines};
use crate::effect::{Effect, StackId};
use crate::fault::Fallible;
use crate::intentions::{Mind, conditions};

/// How long the body has to answer.
const ANSWER_TIME: u64 = 2_000;

/// The distances that the body has been asked for.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Survey {
    asked: Vec<Question>,
    deadline: Option<u64>,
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

fn least<'t>(distances: impl IntoIterator<Item = &'t Term>) -> Option<f64> {
    distances.into_iter().filter_map(Term::as_number).filter(|it| !it.is_nan()).min_by(f64::total_cmp)
}

/// The nearest of some objects, or the first if no distance is known. `None` while the body has yet to answer.
pub(super) fn nearest(mind: &mut Mind<impl Above>, id: StackId, objects: &[Term]) -> Fallible<Option<Term>> {
    let mut distances = Vec::new();
    if objects.len() > 1 {
        distances = mind.query(id, |query| {
            query.trial(|query| {
                let distance = Term::Var(query.allocate(1));
                let believed =
                    |object| Ok(least(&query.collect(&distance, &distance_to(object, distance.clone()), 0)?));
                objects.iter().map(believed).collect::<Fallible<Vec<_>>>()
            })
        })?;
    }
    if distances.iter().any(Option::is_none)
        && body_tells_distances(mind)
        && !survey_distances(mind, id, objects, &mut distances)
    {
        return Ok(None);
    }
    let known = distances.into_iter().zip(objects).filter_map(|(distance, object)| Some((distance?, object)));
    Ok(known.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, object)| object).or(objects.first()).cloned())
}

fn body_tells_distances(mind: &Mind<impl Above>) -> bool {
    let mut percepts = mind.agent.body.iter().flat_map(|body| &mind.shared.bodies[*body as usize].manifest.percepts);
    percepts.any(|(name, arity)| name == "distance" && *arity == 2)
}

/// Fills in what the body has said, and asks for the rest. Says whether there is no more to wait for.
fn survey_distances(mind: &mut Mind<impl Above>, id: StackId, objects: &[Term], distances: &mut [Option<f64>]) -> bool {
    let (mut survey, mut is_complete) = (std::mem::take(&mut needs::acquiring(mind, id).survey), true);
    // No answer comes between two frames.
    let deadline = survey.deadline.get_or_insert(mind.shared.now.saturating_add(ANSWER_TIME));
    let is_late = !mind.out.is_between_frames && mind.now() >= *deadline;
    let deadline = (*deadline).max(mind.shared.now);
    for (object, distance) in objects.iter().zip(distances).filter(|(_, distance)| distance.is_none()) {
        let question = survey.asked.iter().find(|question| question.object == *object);
        is_complete &= question.is_some_and(|question| question.open.is_none());
        *distance = question.and_then(|question| question.distance);
        if question.is_none() && !is_late {
            let number = mind.agent.next_serial();
            mind.emit(Effect::Sense(id, number, distance_to(object, Term::Var(0))));
            survey.asked.push(Question { object: object.clone(), open: Some(number), distance: None });
        }
    }
    needs::acquiring(mind, id).survey = survey;
    is_complete || is_late || deadlines::is_due(mind, id, deadline)
}

/// The body's answer to a behavior's query.
pub fn take_distance(mind: &mut Mind<impl Above>, id: StackId, number: u64, answers: &[Term]) {
    let acquiring = mind.running(id).needs.used().and_then(|needs| needs.acquiring.as_mut());
    let mut asked = acquiring.into_iter().flat_map(|acquiring| &mut acquiring.survey.asked);
    let Some(question) = asked.find(|question| question.open == Some(number)) else { return };
    let fitting = answers.iter().filter(|answer| answer.is("distance", 2) && answer.args()[0] == question.object);
    (question.open, question.distance) = (None, least(fitting.map(|answer| &answer.args()[1])));
    conditions::make_stale(mind, id);
}
