//! Answers the game's questions about what an agent believes, on a copy of it.

use mind_lang::Term;

use super::World;
use super::resync::arrivals;
use crate::agent::{Mind, Workspace};
use crate::frame::{Question, Reply};

/// A question is answered within its frame, so it has fewer steps than a query that can pause.
const STEPS: u64 = 2_000_000;

pub(super) fn reply(world: &mut World, Question { id, agent, condition }: &Question) {
    let condition = condition.trim_end().strip_suffix('.').unwrap_or(condition);
    let parsed = mind_lang::ir::parse_open_term(condition).map_err(|errors| errors.to_string());
    let named = parsed.iter().flat_map(|(_, names)| (0..).zip(names)).filter(|(_, name)| !name.starts_with('_'));
    let (slots, variables): (Vec<Term>, _) = named.map(|(slot, name)| (Term::Var(slot), name.clone())).unzip();
    let solutions =
        parsed.and_then(|(condition, names)| solve(world, *agent, &condition, names.len(), &Term::list(slots)));
    world.frame.replies.push(Reply { id: *id, variables, solutions });
}

fn solve(world: &mut World, agent: u64, condition: &Term, slots: usize, template: &Term) -> Result<Vec<Term>, String> {
    let seat = world.ids.get(&agent).and_then(|place| world.places[*place as usize].as_ref());
    let mut copy = seat.ok_or("there is no such agent")?.agent.clone();
    let (perceive, shared) = (arrivals::foresee(world, &copy), &mut world.shared);
    copy.forget_pause();
    let (ledger, steps) = (shared.ledger.clone(), shared.settings.limits.query_steps);
    shared.settings.limits.query_steps = steps.min(STEPS);
    let solutions = Mind::with(&mut copy, shared, &mut Workspace::default(), |mind| {
        perceive(mind);
        let solutions = mind.ask(|query| {
            let base = query.allocate(slots);
            query.collect(template, condition, base)
        });
        mind.out.put_off.clear();
        mind.out.passed_over.take().map_or(solutions, Err)
    });
    (shared.ledger, shared.settings.limits.query_steps) = (ledger, steps);
    solutions.map_err(|fault| fault.message.clone())
}
