//! Applies a body's frame. A bad item gets a problem that names it, and the rest is applied.

use std::mem::replace;
use std::ops::Range;

use mind_lang::Term;
use mind_lang::ir::{MAX_DEPTH, Name, Trigger};
use triomphe::Arc;

use super::resync::{claim, dormant};
use super::warm::TOGETHER;
use super::{World, guesses, senses, warm};
use crate::agent::steps::goals;
use crate::agent::{Mind, cutscene};
use crate::behaviors::errands;
use crate::behaviors::objects::distances;
use crate::beliefs::POLLED;
use crate::body::actions;
use crate::effect::{Mail, StackId};
use crate::fault::over_limit;
use crate::frame::{
    ActionId, AgentId, BodyFrame, Command, Ending, GoalChange, GoalId, GoalOutcome, Message, ProblemKind, Report,
};
use crate::intentions::{Origin, events, unwind, wait};
use crate::weight::{ENTRY, weight};

fn check_term(what: &str, term: &Term, ground: bool) -> Result<(), String> {
    if term.shape().depth > MAX_DEPTH / 2 {
        Err(format!("{what} nests deeper than the limit of {}", MAX_DEPTH / 2))
    } else if ground && !term.is_settled() {
        Err(format!("{what} must have no variable, but is {}", term.brief()))
    } else {
        Ok(())
    }
}

#[inline]
pub(super) fn check_literal(what: &str, term: &Term, ground: bool) -> Result<(), String> {
    match term {
        Term::Atom(_) => Ok(()),
        Term::Struct(s) if term.is_literal() && term.is_settled() && s.shape().depth <= MAX_DEPTH / 2 => Ok(()),
        _ => check_other_literal(what, term, ground),
    }
}

#[inline(never)]
fn check_other_literal(what: &str, term: &Term, ground: bool) -> Result<(), String> {
    check_term(what, term, ground)?;
    if term.is_literal() {
        Ok(())
    } else {
        Err(format!("{what} must be an atom or a structure, but is {}", term.brief()))
    }
}

impl World {
    /// A world with no body gets many frames with nothing in them.
    #[inline]
    pub(super) fn apply(&mut self, frame: &mut BodyFrame) {
        let BodyFrame { spawns, percepts, events, reports, answers, goals, possessions, .. } = frame;
        if spawns.len()
            | percepts.len()
            | events.len()
            | reports.len()
            | answers.len()
            | goals.len()
            | possessions.len()
            > 0
        {
            self.apply_items(frame);
        } else if !self.frame.commands.is_empty() {
            self.drop_needless_cancels();
        }
        if !frame.still {
            self.deliver_mail();
        }
        if !frame.messages.is_empty() {
            frame.messages.drain(..).for_each(|message| self.message(message));
        }
    }

    #[inline(never)]
    fn apply_items(&mut self, frame: &mut BodyFrame) {
        self.tally.percepts += frame.percepts.len() as u64;
        self.tally.senses += frame.events.len() as u64;
        self.tally.goals += frame.goals.len() as u64;
        frame.spawns.iter().for_each(|spawn| self.spawn(spawn));
        senses::take_percepts(self, &frame.percepts);
        senses::take_sense_events(self, &mut frame.events);
        for &(agent, is_taken) in &frame.possessions {
            let change = if is_taken { cutscene::possess } else { cutscene::release };
            self.place_of(agent, "a possession").and_then(|place| self.with(place, change));
        }
        for reports in frame.reports.chunks_mut(TOGETHER) {
            if warm::is_large(self) {
                let ended = reports.iter().filter(|(_, report)| *report != Report::Started);
                warm::warm_for_input(self, ended.filter_map(|(action, _)| Some(self.actions.get(action).copied()??.0)));
            }
            reports.iter_mut().for_each(|(action, report)| self.report(*action, replace(report, Report::Started)));
        }
        self.drop_needless_cancels();
        for batch in frame.answers.chunks_mut(TOGETHER) {
            if warm::is_large(self) {
                warm::warm_for_input(
                    self,
                    batch.iter().filter_map(|(query, _)| self.ids.get(&self.queries.get(query)?.0).copied()),
                );
            }
            batch.iter_mut().for_each(|(query, answers)| self.answer(*query, std::mem::take(answers)));
        }
        frame.goals.drain(..).for_each(|(agent, change)| self.change_goal(agent, change));
    }

    /// One report may have led to a cancel of an action that a later one ended.
    fn drop_needless_cancels(&mut self) {
        let is_needless = |command: &Command| matches!(command, Command::Cancel(id) if !self.actions.contains_key(id));
        self.frame.commands.retain(|(_, command)| !is_needless(command));
    }

    #[inline]
    pub(super) fn accepts(&mut self, agent: Option<AgentId>, check: Result<(), String>) -> bool {
        check.map_err(|why| self.problem(ProblemKind::BadItem, agent, why)).is_ok()
    }

    #[inline]
    pub(super) fn place_of(&mut self, agent: AgentId, item: &str) -> Option<u32> {
        let place = self.ids.get(&agent).copied();
        if place.is_none() {
            self.miss_agent(agent, item);
        }
        place
    }

    #[cold]
    fn miss_agent(&mut self, agent: AgentId, item: &str) {
        self.problem(
            ProblemKind::UnknownAgent,
            Some(agent),
            format!("{item} names agent {agent}, which does not exist"),
        );
    }

    #[inline]
    pub(super) fn audience(&mut self, agent: Option<AgentId>, item: &str) -> Range<u32> {
        match agent {
            Some(agent) => self.place_of(agent, item).map_or(0..0, |place| place..place + 1),
            None => 0..self.places.len() as u32,
        }
    }

    pub(super) fn report(&mut self, action: ActionId, mut report: Report) {
        let owner =
            if report == Report::Started { self.actions.get(&action).copied() } else { self.actions.remove(&action) };
        let Some(owner) = owner else {
            let why = if (1..=self.last_action).contains(&action) { "has ended already" } else { "was never started" };
            return self.problem(
                ProblemKind::UnknownAction,
                None,
                format!("a report names action {action}, which {why}"),
            );
        };
        if let Report::Failed(reason) = &mut report
            && !self.accepts(None, check_term("an action's reason for failing", reason, true))
        {
            *reason = Term::word("unknown");
        }
        if let Some((place, ticket)) = owner.filter(|_| report != Report::Started) {
            match report {
                Report::Succeeded => self.tally.succeeded += 1,
                Report::Failed(_) => self.tally.failed += 1,
                _ => self.tally.cancelled += 1,
            }
            self.with(place, |mind| actions::reported(mind, ticket, report));
        }
    }

    fn answer(&mut self, query: u64, mut answers: Vec<Term>) {
        let Some((agent, stack, number)) = self.queries.remove(&query) else {
            return self.problem(
                ProblemKind::UnknownQuery,
                None,
                format!("an answer names query {query}, which is not open"),
            );
        };
        answers.retain(|answer| self.accepts(Some(agent), check_term("an answer", answer, true)));
        if let Some(place) = self.place_of(agent, "an answer") {
            self.with(place, |mind| match mind.agent.behavior(stack).is_some() {
                _ if errands::take_answer(mind, stack, number, &answers) => {}
                true => distances::take_distance(mind, stack, number, &answers),
                false => wait::sensed(mind, stack, number, &answers),
            });
        }
    }

    fn change_goal(&mut self, agent: AgentId, change: GoalChange) {
        let check = match &change {
            GoalChange::Add { goal, .. } => check_literal("a goal", goal, false),
            GoalChange::DropMatching(pattern) => check_term("a goal", pattern, false),
            _ => Ok(()),
        };
        let place = self.place_of(agent, "a goal").filter(|_| self.accepts(Some(agent), check));
        match (place, change) {
            (Some(place), change) => _ = self.with(place, |mind| change_goal(mind, change)),
            // Whoever gave it must not wait for ever.
            (None, GoalChange::Add { id, .. }) => {
                self.frame.outcomes.push(GoalOutcome { agent, id, ending: Ending::Failed(Term::word("refused")) });
            }
            (None, _) => {}
        }
    }

    fn message(&mut self, Message { from, to, performative, content }: Message) {
        if !self.accepts(None, check_term("a message", &content, false)) {
            return;
        }
        let [from, to, performative] = [from, to, performative].map(|name| Name::new(&name));
        let mail = Mail { wants_outcome: true, ..Mail::new(from, to, performative, content.standalone()) };
        if let Some(place) = self.shared.names.get(&mail.to).copied() {
            self.deliver(place, mail);
        } else if let Some(Mail { to, .. }) = dormant::hold_for_dormant(self, mail) {
            self.problem(
                ProblemKind::UnknownAgent,
                None,
                format!("a message is for `{}`, and no agent has that name", to.as_str()),
            );
        }
    }

    #[inline]
    fn deliver_mail(&mut self) {
        let mut sent = std::mem::take(&mut self.mail);
        sent.reverse();
        while let Some(mail) = sent.pop() {
            // The receiver may have left since it was sent.
            let is_there =
                |place: &u32| self.places[*place as usize].as_ref().is_some_and(|it| it.agent.name == mail.to);
            if let Some(place) = mail.place.filter(is_there).or_else(|| self.shared.names.get(&mail.to).copied()) {
                if self.guessing.is_on() && guesses::holds_off(self, place) {
                    self.mail.push(mail);
                } else {
                    self.deliver(place, mail);
                }
            } else if let Some(mail) = dormant::hold_for_dormant(self, mail) {
                self.mail.extend(mail.bounce());
            }
        }
        if self.mail.is_empty() {
            self.mail = sent;
        }
    }

    #[inline]
    fn deliver(&mut self, place: u32, mail: Mail) {
        self.tally.messages += 1;
        let (limits, bytes) = (&self.shared.settings.limits, ENTRY + weight(&mail.content));
        let Some(seat) = self.places[place as usize].as_mut().map(Arc::make_mut) else { return };
        let agent = &mut seat.agent;
        let has_nothing_to_catch_up =
            seat.forecast.is_none() && (seat.awake || !agent.has_feelings() && !agent.interest.may_meet(POLLED));
        if !(has_nothing_to_catch_up && agent.mail.len() < limits.events && agent.take_room(bytes, limits)) {
            return self.deliver_with_care(place, mail);
        }
        self.workspace.spares.mail.lend(&mut agent.mail).push_back(mail);
        if !replace(&mut seat.awake, true) {
            self.awake.push((seat.age, place));
        }
    }

    #[inline(never)]
    fn deliver_with_care(&mut self, place: u32, mail: Mail) {
        self.with(place, |mind| {
            let most = mind.limits().events;
            let is_full = mind.agent.mail.len() >= most;
            match if is_full {
                Err(over_limit(most, "unread messages"))
            } else {
                mind.afford(ENTRY + weight(&mail.content))
            } {
                Ok(()) => mind.spares.mail.lend(&mut mind.agent.mail).push_back(mail),
                Err(fault) => mind.report(format!("a message was lost: {}", fault.message)),
            }
        });
    }
}

/// A change for a goal that has just ended is no mistake, as its outcome may still be on the way.
fn change_goal(mind: &mut Mind, change: GoalChange) {
    match change {
        GoalChange::Add { id, goal, priority } => {
            let goal = goal.standalone();
            if !claim(mind, id, &goal, priority) {
                events::raise_or_report(mind, Trigger::Achieve, goal, Origin::Given(id, priority));
            }
        }
        GoalChange::Drop(id) => {
            events::drop_events(mind, |_, event| event.given() == Some(id));
            given(mind, id).into_iter().for_each(|root| unwind::drop_stack(mind, root));
        }
        GoalChange::DropMatching(pattern) => goals::drop_goals(mind, &pattern, true),
        GoalChange::Prioritise(id, priority) => {
            events::prioritise_pending(mind, id, priority);
            given(mind, id).into_iter().for_each(|root| goals::prioritise(mind, root, priority));
        }
    }
}

fn given(mind: &Mind, id: GoalId) -> Option<StackId> {
    mind.agent
        .stacks
        .iter()
        .find(|stack| matches!(stack.intention.origin, Origin::Given(own, _) if own == id))
        .map(|stack| stack.id)
}
