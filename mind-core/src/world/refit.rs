//! Actions and claims when the body is not quite the one that they were asked of.

use mind_lang::Term;

use crate::agent::{Agent, Mind};
use crate::behaviors::running;
use crate::body::{Action, Stage, actions};
use crate::effect::{After, StackId, Ticket};
use crate::frame::{ActionId, ActionKind, Report};
use crate::intentions::Timer;
use crate::shared::Shared;

impl Action {
    /// One that the body has, and whose plan is gone. It keeps its channels until it is cancelled.
    pub fn left_over(agent: &mut Agent, shared: &Shared, id: ActionId, term: &Term, is_cancelled: bool) -> Action {
        let known = agent.body.and_then(|body| shared.bodies[body as usize].action(term));
        let (kind, channels) = known.unwrap_or((ActionKind::Fixed, 0));
        let (ticket, nobody) = (agent.next_serial(), StackId::default());
        let stage = if is_cancelled {
            let time = shared.now.saturating_add(shared.settings.limits.cancel_time);
            Stage::Cancelling(After::Forget, agent.set_timer(time, Timer::GiveUp(ticket)), shared.frame)
        } else {
            Stage::Running
        };
        let term = term.clone();
        Action {
            ticket,
            id,
            term,
            kind,
            channels,
            stack: nobody,
            root: nobody,
            owner: None,
            since: None,
            blocking: false,
            resumes: false,
            stage,
        }
    }

    pub fn is_left_over(&self) -> bool {
        self.root == StackId::default()
    }
}

pub fn cancel_left_over(mind: &mut Mind) {
    let left_over = mind.agent.actions().iter().filter(|action| action.is_left_over()).map(|action| action.ticket);
    left_over.collect::<Vec<_>>().into_iter().for_each(|ticket| actions::abandon(mind, ticket));
}

/// Takes the channels from a new manifest. An action that it lacks fails, unless the body has it already.
pub fn refit(mind: &mut Mind) {
    let body = mind.agent.body.map(|body| &mind.shared.bodies[body as usize]);
    let mut lacking: Vec<Ticket> = Vec::new();
    for action in mind.agent.more.iter_mut().flat_map(|more| &mut more.upper.wishes.actions) {
        match (body.and_then(|body| body.action(&action.term)), &mut action.stage) {
            (Some(known), _) => (action.kind, action.channels) = known,
            (None, Stage::Wanted(_)) => lacking.push(action.ticket),
            (None, Stage::Cancelling(after @ After::Reissue, ..)) => *after = After::Abort,
            (None, _) => action.channels = 0,
        }
    }
    for at in 0..mind.agent.claims().len() {
        let channels = running::channels_of(mind, &mind.written(mind.agent.claims()[at].stack));
        let claim = &mut mind.agent.wishes().claims[at];
        // One that has given up its channels goes on without.
        claim.channels = if claim.channels == 0 { 0 } else { channels };
    }
    lacking.into_iter().for_each(|ticket| actions::reported(mind, ticket, Report::Failed(Term::word("body_lost"))));
}
