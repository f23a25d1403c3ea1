//! A behavior and its objects, for an inspector. It asks, so it is only for a portrait.

use mind_lang::Term;
use mind_lang::ir::{Need, Phase};

use super::hindsight::MAX_ITEMS;
use super::view::{BehaviorView, ObjectView};
use super::{Above, activity, causes, chain, company, verdicts};
use crate::behaviors::objects::inventory;
use crate::effect::StackId;
use crate::intentions::{Mind, titles};
use crate::query::shown;

pub(super) fn behavior_name(mind: &Mind<impl Above>, id: StackId) -> String {
    mind.agent.goal_of(id).name().map_or_else(String::new, |name| name.as_str().to_owned())
}

/// In a few words.
pub fn behavior_activity(mind: &Mind<impl Above>, id: StackId) -> String {
    let running = mind.agent.running(id);
    let Some(phase) = running.phase else {
        let why = company::why_waiting(mind, id).unwrap_or_else(|| causes::why_no_turn(mind, id));
        return format!("waiting for its first turn: {why}");
    };
    let work = running.emergencies.work.as_ref().or(running.aside.as_ref()).or(running.main.as_ref());
    let job = work.and_then(|work| work.job.as_ref()).filter(|job| job.ended.is_none());
    let doing = match (job.map(|job| &job.goal), running.rules.current(), causes::why_halted(mind, id)) {
        _ if phase == Phase::Switched => {
            return company::why_waiting(mind, id)
                .map_or("switched out".to_owned(), |why| format!("switched out: {why}"));
        }
        (Some(Some(goal)), ..) => format!("at `!{}`", shown(&goal.annotated(Term::Nil), 0, &[])),
        (Some(None), ..) => "running its block".to_owned(),
        (None, _, Some(why)) => format!("standing still, as {why}"),
        (None, ..) if running.needs.is_acquiring() => "about to search again for an object".to_owned(),
        (None, Some(rule), _) => format!("running the rule `{}`", chain::title(mind, rule.stack, 0)),
        (None, None, _) if !mind.agent.stacks[id].children.is_empty() => "waiting for a rule to stop".to_owned(),
        (None, None, _) => "with no rule to take".to_owned(),
    };
    format!("in `{}`, {doing}", phase.name())
}

pub fn describe_behavior(mind: &mut Mind<impl Above>, id: StackId, with_rules: bool) -> BehaviorView {
    let (written, running) = (mind.written(id), mind.agent.running(id));
    let is_broken_into = running.aside.is_some() || running.emergencies.work.is_some();
    let broken_into = running.aside.as_ref().filter(|_| running.emergencies.work.is_some());
    let interrupted = broken_into.or(running.main.as_ref()).filter(|_| is_broken_into);
    let plan = mind.agent.stacks[id].frames.last().map(|frame| frame.plan.clone());
    let until = written.until.as_ref().zip(plan).filter(|_| running.ending.is_none());
    BehaviorView {
        stack: id.serial(),
        intention: mind.agent.stacks[id].root.serial(),
        name: behavior_name(mind, id),
        goal: titles::goal_text(mind, id),
        place: chain::place_in(mind, id, written.0.span),
        phase: running.phase.map_or("", Phase::name),
        interrupted: interrupted.map_or("", |work| work.phase.name()),
        ending: running.ending.as_ref().map_or_else(String::new, |ending| ending.term().brief()),
        activity: behavior_activity(mind, id),
        switched_out: causes::describe_switch(mind, id),
        rules: verdicts::review_rules(mind, id, if with_rules { MAX_ITEMS } else { 0 }),
        objects: describe_objects(mind, id),
        company: company::describe_company(mind, id),
        success: until.map(|(until, plan)| activity::review_condition(mind, id, &plan, until)),
    }
}

fn describe_objects(mind: &mut Mind<impl Above>, id: StackId) -> Vec<ObjectView> {
    let (written, mut objects) = (mind.written(id), Vec::new());
    for (alternative, set) in (1..).zip(&written.needs) {
        for (need, object) in set.iter().zip(objects_for(mind, id, set)) {
            let need = chain::place_in(mind, id, need.span).text();
            objects.push(ObjectView { need, alternative, ..describe_object(mind, "needed", object.as_ref()) });
        }
    }
    let running = mind.agent.running(id);
    let prepared = running.needs.prepared.iter().map(|object| ("prepared", object.clone()));
    let taken = running.taken.iter().map(|(_, object)| ("to_put_back", object.clone()));
    for (role, object) in prepared.chain(taken).take(MAX_ITEMS).collect::<Vec<_>>() {
        // It puts back only what it still carries.
        let view = describe_object(mind, role, Some(&object));
        objects.extend((view.carried || role == "prepared").then_some(view));
    }
    objects
}

/// Those that it has chosen, if it has chosen this set, or else those that would meet it.
fn objects_for(mind: &mut Mind<impl Above>, id: StackId, set: &[Need]) -> Vec<Option<Term>> {
    let (chosen, base) = (mind.agent.running(id).needs.chosen.clone(), mind.agent.stacks[id].base());
    mind.query(id, |query| {
        query.trial(|query| {
            let mut classes = set.iter().zip(&chosen);
            let is_chosen =
                classes.all(|(need, (class, ..))| query.resolve(&need.class, base).is_ok_and(|own| own == *class));
            if is_chosen && chosen.len() == set.len() {
                return chosen.iter().map(|(_, object, _)| Some(object.clone())).collect();
            }
            inventory::meet(query, set, base).unwrap_or_else(|_| vec![None; set.len()])
        })
    })
}

fn describe_object(mind: &mut Mind<impl Above>, role: &'static str, object: Option<&Term>) -> ObjectView {
    let Some(object) = object else { return ObjectView { role, ..ObjectView::default() } };
    let [carried, in_hand] =
        ["carrying", "in_hand"].map(|name| mind.ask(|query| inventory::says(query, name, object)).unwrap_or(false));
    let mut origins = mind.agent.objects().into_iter().flat_map(|memory| memory.origins());
    let taken_from = origins.find(|row| row[0] == *object).map_or_else(String::new, |row| row[1].brief());
    ObjectView { role, item: object.brief(), carried, in_hand, taken_from, ..ObjectView::default() }
}
