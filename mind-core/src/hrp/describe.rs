//! A behavior and its objects, for an inspector. It asks, so it is only for a portrait.

use mind_lang::Term;
use mind_lang::ir::{Need, Phase};

use crate::bdi::StackId;
use crate::inspect::{BehaviorView, MAX_ITEMS, ObjectView, shown};
use crate::mind::Mind;

impl Mind<'_> {
    pub(super) fn behavior_name(&self, id: StackId) -> String {
        self.agent.goal_of(id).name().map_or_else(String::new, |name| name.as_str().to_owned())
    }

    /// In a few words.
    pub fn behavior_activity(&self, id: StackId) -> String {
        let running = self.agent.running(id);
        let Some(phase) = running.phase else { return format!("waiting for its first turn: {}", self.why_no_turn(id)) };
        let work = running.emergencies.work.as_ref().or(running.aside.as_ref()).or(running.main.as_ref());
        let job = work.and_then(|work| work.job.as_ref()).filter(|job| job.ended.is_none());
        let doing = match (job.map(|job| &job.goal), running.rules.current(), self.why_halted(id)) {
            _ if phase == Phase::Switched => return "switched out".to_owned(),
            (Some(Some(goal)), ..) => format!("at `!{}`", shown(&goal.annotated(Term::Nil), 0, &[])),
            (Some(None), ..) => "running its block".to_owned(),
            (None, _, Some(why)) => format!("standing still, as {why}"),
            (None, ..) if running.needs.is_acquiring() => "about to search again for an object".to_owned(),
            (None, Some(rule), _) => format!("running the rule `{}`", self.title(rule.stack, 0)),
            (None, None, _) if !self.agent.stacks[id].children.is_empty() => "waiting for a rule to stop".to_owned(),
            (None, None, _) => "with no rule to take".to_owned(),
        };
        format!("in `{}`, {doing}", phase.name())
    }

    pub fn describe_behavior(&mut self, id: StackId, with_rules: bool) -> BehaviorView {
        let (written, running) = (self.written(id), self.agent.running(id));
        let is_broken_into = running.aside.is_some() || running.emergencies.work.is_some();
        let broken_into = running.aside.as_ref().filter(|_| running.emergencies.work.is_some());
        let interrupted = broken_into.or(running.main.as_ref()).filter(|_| is_broken_into);
        let plan = self.agent.stacks[id].frames.last().map(|frame| frame.plan.clone());
        let until = written.until.as_ref().zip(plan).filter(|_| running.ending.is_none());
        BehaviorView {
            stack: id.serial,
            intention: self.agent.stacks[id].root.serial,
            name: self.behavior_name(id),
            goal: self.goal_text(id),
            place: self.place_in(id, written.0.span),
            phase: running.phase.map_or("", Phase::name),
            interrupted: interrupted.map_or("", |work| work.phase.name()),
            ending: running.ending.as_ref().map_or_else(String::new, |ending| ending.term().brief()),
            activity: self.behavior_activity(id),
            switched_out: self.describe_switch(id),
            rules: self.review_rules(id, if with_rules { MAX_ITEMS } else { 0 }),
            objects: self.describe_objects(id),
            success: until.map(|(until, plan)| self.review_condition(id, &plan, until)),
        }
    }

    fn describe_objects(&mut self, id: StackId) -> Vec<ObjectView> {
        let (written, mut objects) = (self.written(id), Vec::new());
        for (alternative, set) in (1..).zip(&written.needs) {
            for (need, object) in set.iter().zip(self.objects_for(id, set)) {
                let need = self.place_in(id, need.span).text();
                objects.push(ObjectView { need, alternative, ..self.describe_object("needed", object.as_ref()) });
            }
        }
        let running = self.agent.running(id);
        let prepared = running.needs.prepared.iter().map(|object| ("prepared", object.clone()));
        let taken = running.taken.iter().map(|(_, object)| ("to_put_back", object.clone()));
        for (role, object) in prepared.chain(taken).take(MAX_ITEMS).collect::<Vec<_>>() {
            // It puts back only what it still carries.
            let view = self.describe_object(role, Some(&object));
            objects.extend((view.carried || role == "prepared").then_some(view));
        }
        objects
    }

    /// Those that it has chosen, if it has chosen this set, or else those that would meet it.
    fn objects_for(&mut self, id: StackId, set: &[Need]) -> Vec<Option<Term>> {
        let (chosen, base) = (self.agent.running(id).needs.chosen.clone(), self.agent.stacks[id].base());
        self.query(id, |query| {
            query.trial(|query| {
                let mut classes = set.iter().zip(&chosen);
                let is_chosen =
                    classes.all(|(need, (class, ..))| query.resolve(&need.class, base).is_ok_and(|own| own == *class));
                if is_chosen && chosen.len() == set.len() {
                    return chosen.iter().map(|(_, object, _)| Some(object.clone())).collect();
                }
                query.meet(set, base).unwrap_or_else(|_| vec![None; set.len()])
            })
        })
    }

    fn describe_object(&mut self, role: &'static str, object: Option<&Term>) -> ObjectView {
        let Some(object) = object else { return ObjectView { role, ..ObjectView::default() } };
        let [carried, in_hand] =
            ["carrying", "in_hand"].map(|name| self.ask(|query| query.says(name, object)).unwrap_or(false));
        let mut origins = self.agent.objects().into_iter().flat_map(|memory| memory.origins());
        let taken_from = origins.find(|row| row[0] == *object).map_or_else(String::new, |row| row[1].brief());
        ObjectView { role, item: object.brief(), carried, in_hand, taken_from, ..ObjectView::default() }
    }
}
