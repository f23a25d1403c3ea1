//! `MindAct`.

use std::rc::Rc;

use body_client::{Outcome, Term};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::mind::Mind;
use crate::run::{Run, Wait};
use crate::term::MindTerm;

/// One run of an action. A method gets it if its first parameter has this type.
///
/// Awaiting [method tick], [method wait] or [method until] gives true, or false as soon as the action is cancelled. Return then.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct MindAct {
    base: Base<RefCounted>,
    run: Rc<Run>,
    /// The action as the mind gave it.
    #[var(get = get_term, no_set)]
    term: PhantomVar<Option<Gd<MindTerm>>>,
    /// Who acts.
    #[var(get = get_mind, no_set)]
    mind: PhantomVar<Option<Gd<Mind>>>,
    /// The seconds that the current tick has added.
    #[var(get = get_delta, no_set)]
    delta: PhantomVar<f64>,
    /// Whether it has ended, in any way.
    #[var(get = get_is_over, no_set)]
    is_over: PhantomVar<bool>,
}

impl MindAct {
    pub fn of(run: Rc<Run>) -> Gd<MindAct> {
        let (term, mind, delta, is_over) = Default::default();
        Gd::from_init_fn(|base| MindAct { base, run, term, mind, delta, is_over })
    }

    fn waking(&self, wait: Wait) -> (usize, Signal) {
        if self.run.is_over() {
            // An answer at once could make a loop endless.
            let advice = "return when an await gives false, as in `if not await act.tick(): return`";
            let warning =
                format!("Mindwire: `{}` waits after it has ended, and will not go on: {advice}", self.run.action);
            godot::global::push_warning(&[warning.to_variant()]);
        }
        self.run.wait(|| self.to_gd(), wait)
    }
}

#[godot_api]
impl MindAct {
    /// Fires once, with `succeeded`, `failed` or `cancelled`. Go back to the neutral pose here.
    #[signal]
    fn ended(outcome: GString);

    /// What [method tick], [method wait] and [method until] give to `await`.
    #[signal]
    fn resumed(goes_on: bool);

    /// Await it for the world's next tick.
    #[func]
    fn tick(&self) -> Signal {
        self.wait(0.0)
    }

    /// Await it for so much world time to pass, and at least until the next tick.
    #[func]
    fn wait(&self, seconds: f64) -> Signal {
        self.waking(Wait::Time(seconds.max(0.0))).1
    }

    /// Await it in place of a signal, such as an animation's end. If the signal's object is freed, or is a tween that is
    /// killed, the action fails with `gone`.
    #[func]
    fn until(&self, signal: Signal) -> Signal {
        let ((place, resumed), run) = (self.waking(Wait::Signal(signal.object_id())), Rc::downgrade(&self.run));
        if !self.run.is_over() && signal.object().is_some() {
            let resume = move |_: &[&Variant]| _ = run.upgrade().inspect(|run| run.resume(place));
            signal.connect_flags(&Callable::from_linked_fn("resume", &self.to_gd(), resume), ConnectFlags::ONE_SHOT);
        }
        resumed
    }

    /// Ends the action as failed, and the program sees `reason(R)`. A String that is no term arrives as a string.
    #[func(gd_self)]
    fn fail(this: Gd<MindAct>, reason: Variant) {
        let run = this.bind().run.clone();
        let reason = match reason.try_to::<GString>().map(String::from) {
            Ok(words) => Some(words.parse().ok().filter(Term::is_ground).unwrap_or(Term::String(words))),
            Err(_) => run.stage().and_then(|stage| stage.fact(&reason)),
        };
        run.report(Outcome::Failed(reason.unwrap_or_else(|| "error".into())));
    }

    #[func(gd_self)]
    fn _return(this: Gd<MindAct>, result: Variant) {
        let run = this.bind().run.clone();
        run.returned(&result);
    }

    #[func]
    fn get_term(&self) -> Option<Gd<MindTerm>> {
        Some(MindTerm::wrap(self.run.action.clone()))
    }

    #[func]
    fn get_mind(&self) -> Option<Gd<Mind>> {
        self.run.mind()
    }

    #[func]
    fn get_delta(&self) -> f64 {
        self.run.stage().map_or(0.0, |stage| stage.actions.delta.get())
    }

    #[func]
    fn get_is_over(&self) -> bool {
        self.run.is_over()
    }
}
