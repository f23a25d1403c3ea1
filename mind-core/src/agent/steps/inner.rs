//! Beliefs about the agent's own state. They are read off that state when asked for, so they cost nothing otherwise.

use mind_lang::Term;
use mind_lang::ir::{Key, Name};

use crate::agent::Query;
use crate::behaviors::company::claims;
use crate::behaviors::objects::needs;
use crate::beliefs::{DOING, EMOTION, PHASE, QUEUE, UNAVAILABLE, USING};
use crate::emotions::Feeling;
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
        EMOTION => levels(query, &goal.args()[0]),
        QUEUE => claims::places_in_queues(agent, query.shared),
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

/// The rows of `emotion(Emotion, Level)` that may fit. Values that are named have a level even at rest.
fn levels(query: &mut Query, wanted: &Term) -> Vec<Vec<Term>> {
    let (feelings, now) = (query.agent.feelings(), query.out.now);
    let emotions = &query.shared.program(query.agent.program).program.code.emotions;
    let mut row = |name: Term, feeling: &Feeling| {
        if feeling.is_drifting(now) {
            query.read_moment();
        }
        vec![name, Term::Number(feeling.level(now))]
    };
    let fits = |at: usize| wanted.key().is_none_or(|key| key == emotions[at].name.key(emotions[at].arity));
    if wanted.is_ground() {
        let Some(at) = (0..feelings.all.len()).find(|at| wanted.is_literal() && fits(*at)) else { return Vec::new() };
        let own = (emotions[at].arity > 0).then(|| feelings.get(&(at, wanted.clone()))).flatten();
        return vec![row(wanted.clone(), own.unwrap_or(&feelings.all[at]))];
    }
    let name = |(at, about): (usize, Term)| if about.is_nil() { Term::Atom(emotions[at].name.clone()) } else { about };
    feelings
        .iter(emotions)
        .filter(|(which, _)| fits(which.0))
        .map(|(which, feeling)| row(name(which), feeling))
        .collect()
}
