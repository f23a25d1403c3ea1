//! Beliefs about the agent's own state. They are read off that state when asked for, so they cost nothing otherwise.

use mind_lang::Term;
use mind_lang::ir::{Key, Name};

use crate::agent::Query;
use crate::behaviors::objects::needs;
use crate::beliefs::{DOING, EMOTION, PHASE, POLLED, UNAVAILABLE, USING};
use crate::fault::Fallible;
use crate::query::Answers;

#[inline(never)]
pub fn inner_belief(query: &mut Query, key: Key, goal: &Term, base: u32) -> Fallible<Answers> {
    let (agent, loaded) = (query.agent, query.shared.program(query.agent.program));
    if loaded.defines.contains(&key) {
        return Ok(Answers::None);
    }
    let goal = query.resolve(&goal.annotated(Term::Nil), base)?;
    let rows: Vec<Vec<Term>> = match key {
        DOING => agent
            .actions()
            .iter()
            .filter(|action| action.is_under_way())
            .map(|action| vec![action.term.clone()])
            .collect(),
        EMOTION => {
            let mut rows = Vec::new();
            for (emotion, feeling) in loaded.program.code.emotions.iter().zip(agent.feelings()) {
                let name = Term::Atom(emotion.name.clone());
                if feeling.is_drifting(query.out.now) && (name == goal.args()[0] || !goal.args()[0].is_ground()) {
                    query.read(POLLED);
                }
                rows.push(vec![name, Term::Number(feeling.level(query.out.now))]);
            }
            rows
        }
        PHASE => agent.phases(matches!(goal.args()[0], Term::Atom(_))),
        USING => needs::objects_in_use(agent, query.stack),
        UNAVAILABLE => agent.objects().into_iter().flat_map(|objects| objects.unavailable()).collect(),
        _ => agent.objects().into_iter().flat_map(|objects| objects.origins()).collect(),
    };
    let name = goal.name().cloned().unwrap_or(Name::short(""));
    Ok(Answers::each(
        &goal,
        rows.into_iter().map(|mut row| Term::literal(name.clone(), &mut row, Term::Nil).standalone()),
    ))
}
