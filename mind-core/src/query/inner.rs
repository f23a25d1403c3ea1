//! Beliefs about the agent's own state. They are read off that state when asked for, so they cost nothing otherwise.

use mind_lang::Term;
use mind_lang::ir::{Key, Name};

use super::{Answers, POLLED, Query};
use crate::fault::Fallible;

pub(crate) const DOING: Key = Name::short_key("doing", 1);
pub(crate) const EMOTION: Key = Name::short_key("emotion", 2);
pub(crate) const PHASE: Key = Name::short_key("phase", 2);
pub(crate) const USING: Key = Name::short_key("using", 2);
pub(crate) const UNAVAILABLE: Key = Name::short_key("unavailable", 1);
const TAKEN_FROM: Key = Name::short_key("taken_from", 2);

pub(crate) const INNER: [Key; 6] = [DOING, EMOTION, PHASE, USING, UNAVAILABLE, TAKEN_FROM];

impl<'q> Query<'q> {
    #[inline(never)]
    pub(super) fn inner_belief(&mut self, key: Key, goal: &Term, base: u32) -> Fallible<Answers> {
        let (agent, loaded) = (self.agent, self.shared.program_of(self.agent));
        if loaded.defines.contains(&key) {
            return Ok(Answers::None);
        }
        let goal = self.resolve(&goal.annotated(Term::Nil), base)?;
        let rows: Vec<Vec<Term>> = match key {
            DOING => agent
                .actions()
                .iter()
                .filter(|action| action.is_under_way())
                .map(|action| vec![action.term.clone()])
                .collect(),
            EMOTION => {
                let mut rows = Vec::new();
                for (emotion, feeling) in loaded.program.code.emotions.iter().zip(&agent.feelings) {
                    let name = Term::Atom(emotion.name.clone());
                    if feeling.is_drifting(self.out.now) && (name == goal.args()[0] || !goal.args()[0].is_ground()) {
                        self.read(POLLED);
                    }
                    rows.push(vec![name, Term::Number(feeling.level(self.out.now))]);
                }
                rows
            }
            PHASE => agent.phases(matches!(goal.args()[0], Term::Atom(_))),
            USING => agent.objects_in_use(self.stack),
            UNAVAILABLE => agent.objects().into_iter().flat_map(|objects| objects.unavailable()).collect(),
            _ => agent.objects().into_iter().flat_map(|objects| objects.origins()).collect(),
        };
        let name = goal.name().cloned().unwrap_or(Name::short(""));
        Ok(Answers::each(
            &goal,
            rows.into_iter().map(|mut row| Term::literal(name.clone(), &mut row, Term::Nil).standalone()),
        ))
    }
}
