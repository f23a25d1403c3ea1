//! Where each module's reports and questions go.

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Builtin, Group, Key, Name, Trigger};

use super::steps::{inner, library, pursuits, society};
use super::{Agent, Mind, Query, Upper, inbox, watchdog};
use crate::behaviors::objects::{recall, tidying};
use crate::behaviors::{Behaviors, deadlines, emergency, errands, instances, progress, running, standing, switching};
use crate::body::{Turn, Wishes, actions};
use crate::effect::StackId;
use crate::emotions::Feelings;
use crate::explain::{Observer, listen};
use crate::fault::{Fallible, Fault};
use crate::intentions::{Cause, Note, Signal, Stack, Standing, Suspender};
use crate::lookahead::{self, Ways, follow, repair};
use crate::query::Answers;
use crate::shared::{PlanRef, Shared};
use crate::weight::{ENTRY, weight};

impl crate::intentions::Above for Upper {
    type Observer = Observer;

    #[inline(always)]
    fn route(mind: &mut Mind, signal: Signal) {
        match signal {
            Signal::Abandoned(ticket) => actions::abandon(mind, ticket),
            Signal::Unwinds(id, outcome) => running::end_behavior(mind, id, outcome),
            Signal::IntentionEnded(root) => actions::release_body(mind, root),
            Signal::PartEnded(id) => actions::stop_started(mind, id),
            Signal::ChildEnded { parent, child, outcome, lasted } => {
                running::child_ended(mind, parent, child, outcome, lasted)
            }
            Signal::Lasts { parent, child } => {
                let now = mind.now();
                mind.running(parent).begins_to_last(child, now);
            }
            Signal::Stopped(id) => progress::note_stop(mind, id),
            Signal::CameRound(id) => progress::come_round(mind, id),
            Signal::Pursues(id, goal) => tidying::note_taking(mind, id, goal),
            Signal::Raised(trigger, literal) => emergency::raise_emergencies(mind, trigger, literal),
            Signal::Believed(key, clause, holds) => recall::remember(mind, key, clause, holds),
            Signal::Changed(key, clause, holds) => lookahead::note_change(mind, key, clause, holds),
            Signal::SetsOut(id) => follow::set_out(mind, id),
            Signal::Leaves(id, keep) => follow::leave(mind, id, keep),
        }
    }

    fn hear(mind: &mut Mind, note: Note) {
        listen::hear(mind, note);
    }

    fn obey(mind: &mut Mind, goal: &Term) -> Fallible {
        inbox::obey_goal(mind, goal)
    }

    #[inline(always)]
    fn attends(observer: &Observer, name: &Name) -> (bool, bool) {
        observer.attends(name)
    }

    fn standing(agent: &Agent, id: StackId) -> Standing {
        standing::standing_of(agent, &agent.stacks[id])
    }

    fn is_parked(agent: &Agent, parent: &Stack, child: StackId) -> bool {
        agent.behavior_of(parent).is_some_and(|running| running.has_parked(child))
    }

    #[inline]
    fn has_emergency_for(mind: &Mind, trigger: Trigger, key: Key) -> bool {
        emergency::has_emergency_for(mind, trigger, key)
    }

    fn is_still_so(agent: &Agent, shared: &Shared, cause: &Cause, raised: u64) -> bool {
        watchdog::is_still_so(agent, shared, cause, raised)
    }

    fn weight(&self) -> u64 {
        let feelings = self.feelings.about.keys().map(|(_, about)| 4 * ENTRY + weight(about));
        self.wishes.actions.iter().map(|action| ENTRY + weight(&action.term)).chain(feelings).sum::<u64>()
            + self.ways.weight()
    }

    fn look_ahead(mind: &mut Mind, id: StackId, goal: &Term, plan: (&PlanRef, usize)) -> Fallible<Result<(), String>> {
        repair::look_ahead(mind, id, goal, plan)
    }

    fn follow_way(mind: &mut Mind, id: StackId, trigger: Trigger, goal: &Term) -> bool {
        follow::follow_goal(mind, id, trigger, goal)
    }

    fn mend_way(mind: &mut Mind, id: StackId, fault: &Fault) -> bool {
        follow::mend(mind, id, fault)
    }

    fn frames_of_way(agent: &Agent, id: StackId) -> usize {
        follow::frames_of_way(agent, id)
    }

    fn forget_searches(&mut self) {
        self.ways.used().into_iter().for_each(Ways::forget_searches);
    }

    fn answer(query: &mut Query, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
        match builtin.group() {
            Group::Goals => pursuits::about_intentions(query, builtin, args),
            Group::Plans => library::about_plans(query, builtin, args),
            _ => society::about_agents(query, builtin, args),
        }
    }

    fn inner_belief(query: &mut Query, key: Key, goal: &Term, base: u32) -> Fallible<Answers> {
        inner::inner_belief(query, key, goal, base)
    }
}

impl crate::body::Above for Upper {
    #[inline(always)]
    fn wishes(&self) -> &Wishes {
        &self.wishes
    }

    #[inline(always)]
    fn wishes_mut(&mut self) -> &mut Wishes {
        &mut self.wishes
    }

    fn owner_for(mind: &Mind, id: StackId) -> Option<StackId> {
        instances::owner_for(mind, id)
    }

    fn describe(mind: &mut Mind, root: StackId) -> Arc<Suspender> {
        switching::describe_intention(mind, root)
    }

    fn hurry_others(mind: &mut Mind, waiter: StackId) -> bool {
        deadlines::hurry_others(mind, waiter)
    }

    fn is_pressed(mind: &Mind, id: StackId) -> bool {
        let running = mind.agent.running(id);
        running.ending.is_some() || running.is_pressed()
    }

    fn has_company(mind: &Mind) -> bool {
        mind.loaded.has_joints || mind.agent.behaviors().any(|running| running.company.is_some())
    }

    #[inline]
    fn give_turn(mind: &mut Mind, id: StackId) -> Turn {
        errands::give_turn(mind, id)
    }

    fn give_up_claim(mind: &mut Mind, id: StackId, fault: Fault) {
        running::give_up_claim(mind, id, fault);
    }
}

impl crate::behaviors::Above for Upper {
    #[inline(always)]
    fn behaviors(&self) -> &Behaviors {
        &self.behaviors
    }

    #[inline(always)]
    fn behaviors_mut(&mut self) -> &mut Behaviors {
        &mut self.behaviors
    }
}

impl crate::emotions::Above for Upper {
    #[inline(always)]
    fn feelings(&self) -> &Feelings {
        &self.feelings
    }

    #[inline(always)]
    fn feelings_mut(&mut self) -> &mut Feelings {
        &mut self.feelings
    }
}

impl lookahead::Above for Upper {
    #[inline(always)]
    fn ways(&self) -> &Ways {
        &self.ways
    }

    fn ways_mut(&mut self) -> &mut Ways {
        &mut self.ways
    }
}

impl crate::explain::Above for Upper {}
