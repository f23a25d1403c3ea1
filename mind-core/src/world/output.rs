//! Turns an agent's effects into the mind's frame. Ids are given here, so they do not depend on who thought when.

use mind_lang::Term;
use mind_lang::ir::Name;
use triomphe::Arc;

use super::resync::dormant;
use super::{World, guesses};
use crate::effect::{Effect, Mail, Ticket};
use crate::frame::{AgentId, Command, GoalOutcome, Message, PhaseChange, SenseQuery};

pub(super) fn carry_out_effects(world: &mut World, place: u32) {
    let Some((id, name)) = world.places[place as usize].as_ref().map(|seat| (seat.agent.id, seat.agent.name.clone()))
    else {
        return;
    };
    let mut effects = std::mem::take(&mut world.workspace.out.effects);
    effects.reverse();
    while let Some(effect) = effects.pop() {
        carry_out(world, place, id, &name, effect);
    }
    world.workspace.out.effects = effects;
}

#[inline]
pub(super) fn post(world: &mut World, mail: Mail) {
    if mail.place.is_some() {
        return world.mail.push(mail);
    }
    let Some(mail) = dormant::hold_for_dormant(world, mail) else { return };
    let news = mail.bounce();
    if !news.is_empty() && world.has_just_left(&mail.to) {
        return world.mail.extend(news);
    }
    let [from, to, performative] = [mail.from, mail.to, mail.performative].map(|name| name.as_str().to_owned());
    world.frame.messages.push(Message { from, to, performative, content: mail.content });
}

#[inline]
fn start(world: &mut World, place: u32, agent: AgentId, ticket: Ticket, term: Term) {
    let id = guesses::take_expected(world, &term).unwrap_or_else(|| {
        world.last_action += 1;
        world.frame.commands.push((agent, Command::Start(world.last_action, term)));
        world.last_action
    });
    world.tally.started += 1;
    world.actions.insert(id, Some((place, ticket)));
    let mut actions = world.place_mut(place).into_iter().flat_map(|seat| &mut seat.agent.wishes().actions);
    if let Some(action) = actions.find(|action| action.ticket == ticket) {
        action.id = id;
    }
    if world.guessing.is_on() {
        guesses::renew(world, place);
    }
}

pub(super) fn carry_out(world: &mut World, place: u32, agent: AgentId, name: &Name, effect: Effect) {
    let seat = world.places[place as usize].as_mut().map(Arc::make_mut);
    match effect {
        // The game has never heard of an agent that another one made.
        Effect::Emotion(_) | Effect::Phase(..) | Effect::Way(_) if world.errands.made(agent) => {}
        Effect::Problem(kind, message) if world.errands.made(agent) => {
            world.problem(kind, None, format!("[{}] {message}", name.as_str()));
        }
        Effect::Start(ticket, term) => start(world, place, agent, ticket, term),
        Effect::Cancel(ticket) => {
            let action = seat.and_then(|seat| seat.agent.actions().iter().find(|action| action.ticket == ticket));
            world.frame.commands.extend(action.map(|action| (agent, Command::Cancel(action.id))));
        }
        Effect::Forget(action) => world.tally.cancelled += u64::from(world.actions.remove(&action).is_some()),
        Effect::Sense(stack, number, pattern) => {
            world.last_query += 1;
            world.queries.insert(world.last_query, (agent, stack, number));
            world.frame.queries.push(SenseQuery { id: world.last_query, agent, pattern });
        }
        Effect::Outcome(id, ending) => world.frame.outcomes.push(GoalOutcome { agent, id, ending }),
        Effect::Mail(mail) => post(world, mail),
        Effect::Company => world.company.attend_to(name),
        Effect::Held => world.company.hold(place),
        Effect::Parted(members, is_success) => world.company.part(members, is_success),
        Effect::Print(text, ends_line) if world.verbosity.get(&agent) == Some(&0.0) => {
            world.frame.printed.push((String::new(), if ends_line { text + "\n" } else { text }));
        }
        Effect::Print(text, _) => world.frame.printed.push((name.as_str().to_owned(), text)),
        Effect::Problem(kind, message) => world.problem(kind, Some(agent), message),
        Effect::Trace(kind, fields) => world.frame.trace.push(world.trace_entry(name, kind, fields)),
        Effect::Emotion(which) => {
            let Some(seat) = seat else { return };
            let emotions = &world.shared.program(seat.agent.program).program.code.emotions;
            let Some(change) = seat.agent.feelings().describe(emotions, &which, agent, world.shared.now) else {
                return;
            };
            let mut recent = world.frame.emotions.iter_mut().rev().take_while(|earlier| earlier.agent == agent);
            match recent.find(|earlier| earlier.name == change.name) {
                Some(earlier) => *earlier = change,
                None => world.frame.emotions.push(change),
            }
        }
        Effect::Phase(shown) => {
            let (behavior, phase) = shown.map_or_else(Default::default, |(name, phase)| (name.text(), phase.name()));
            world.frame.phases.push(PhaseChange { agent, behavior, phase: phase.to_owned() })
        }
        Effect::Way(actions) => world.frame.ways.push((agent, actions)),
        Effect::Stop(delay, code) => world.stop_after(delay, code),
        Effect::Errand(stack, number, errand) => world.errands.add(agent, stack, number, errand),
    }
}
