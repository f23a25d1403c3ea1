//! `MindGoal`.

use std::rc::{Rc, Weak};

use body_client::{Ending, GoalId, Term};
use godot::prelude::*;

use crate::stage::Stage;
use crate::term::MindTerm;
use crate::values;

/// A goal that the game gave, from [method Mind.add_goal].
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct MindGoal {
    base: Base<RefCounted>,
    open: Option<(Weak<Stage>, GoalId)>,
    /// What is wanted.
    #[var(no_set)]
    term: Option<Gd<MindTerm>>,
    /// Empty until it has ended, and then `succeeded`, `failed` or `dropped`.
    #[var(no_set)]
    outcome: GString,
    /// Why it failed.
    #[var(no_set)]
    reason: Variant,
}

#[godot_api]
impl MindGoal {
    /// Fires once, with its [member outcome].
    #[signal]
    fn ended(outcome: GString);

    /// Asks the mind to give it up. It may still succeed first.
    #[func(rename = drop)]
    fn give_up(&self) {
        self.change(|world, id| world.drop_goal(id));
    }

    /// Replaces its priority. The higher goes first, and a plan's default is 0.
    #[func]
    fn prioritise(&self, priority: i32) {
        self.change(|world, id| world.prioritise(id, priority));
    }
}

impl MindGoal {
    fn new(open: Option<(Weak<Stage>, GoalId)>, term: Option<Term>) -> Gd<MindGoal> {
        let term = term.map(MindTerm::wrap);
        Gd::from_init_fn(|base| MindGoal { base, open, term, outcome: GString::new(), reason: Variant::nil() })
    }

    /// One that no mind got. It ends a moment later, so that it can be awaited like any other.
    pub fn refused(term: Option<Term>) -> Gd<MindGoal> {
        let goal = MindGoal::new(None, term);
        let kept = goal.clone();
        Callable::from_fn("refuse", move |_| MindGoal::end(kept.clone(), Ending::Failed("refused".into())))
            .call_deferred(&[]);
        goal
    }

    fn change(&self, change: impl FnOnce(&mut body_client::World, GoalId)) {
        if let Some((stage, id)) = self.open.as_ref().and_then(|(stage, id)| Some((stage.upgrade()?, *id))) {
            stage.with(|world| change(world, id));
        }
    }

    fn end(mut goal: Gd<MindGoal>, ending: Ending) {
        let (outcome, reason) = match ending {
            Ending::Succeeded => ("succeeded", Variant::nil()),
            Ending::Failed(reason) => ("failed", values::plain(&reason)),
            Ending::Dropped => ("dropped", Variant::nil()),
        };
        let mut own = goal.bind_mut();
        (own.open, own.outcome, own.reason) = (None, outcome.into(), reason);
        drop(own);
        goal.emit_signal("ended", &[outcome.to_variant()]);
    }
}

impl Stage {
    pub fn goal(self: &Rc<Stage>, id: GoalId, term: Term) -> Gd<MindGoal> {
        self.goals
            .borrow_mut()
            .entry(id)
            .or_insert_with(|| MindGoal::new(Some((Rc::downgrade(self), id)), Some(term)))
            .clone()
    }

    pub fn end_goal(&self, id: GoalId, ending: Ending) {
        let goal = self.goals.borrow_mut().remove(&id);
        goal.into_iter().for_each(|goal| MindGoal::end(goal, ending.clone()));
    }
}
