//! Internal actions that look at goals and intentions, or end, suspend and re-prioritise them.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Trigger};

use crate::agent::{Agent, Timer};
use crate::bdi::{Stack, StackId, State, Until, as_event};
use crate::beliefs::{SELF, with_source};
use crate::fault::{Blame, Failure, Fallible, number, wrong};
use crate::mind::Mind;
use crate::query::{Flow, INTENTIONS, Next, Query};

/// A goal on a stack. A depth equal to the number of frames is the goal that the stack is posting.
struct Pursued<'a> {
    stack: &'a Stack,
    depth: usize,
    goal: &'a Term,
}

impl Agent {
    /// Every goal that is pursued: oldest stack first, innermost goal first.
    fn pursued(&self) -> impl Iterator<Item = Pursued<'_>> {
        let leaving = |stack: &Stack| {
            self.stacks.lineage(stack.id).skip(1).any(|above| matches!(above.state, State::Unwinding(_)))
        };
        let closing = |stack: &Stack| {
            self.stacks.lineage(stack.id).any(|above| above.behavior.as_ref().is_some_and(|b| b.is_closing()))
        };
        let stacks = self
            .stacks
            .ids()
            .into_iter()
            .map(|id| &self.stacks[id])
            .filter(move |stack| !leaving(stack) || closing(stack));
        stacks.flat_map(|stack| {
            let posted = match &stack.state {
                State::Posting(Trigger::Achieve, goal) => Some(Pursued { stack, depth: stack.frames.len(), goal }),
                _ => None,
            };
            let frames = stack.live_frames().iter().enumerate().rev().filter(|(_, frame)| frame.achieves());
            posted.into_iter().chain(frames.map(move |(depth, frame)| Pursued { stack, depth, goal: &frame.goal }))
        })
    }
}

/// A goal as a pattern sees it: on its own, and with a source if the pattern asks for annotations.
fn shown(goal: &Term, pattern: &Term) -> Term {
    if pattern.is_literal() && pattern.annotations().is_nil() {
        goal.standalone()
    } else {
        with_source(goal, &SELF).standalone()
    }
}

impl<'q> Query<'q> {
    pub(super) fn intend(&mut self, pattern: &Term, pending_too: bool, next: Next<'_, 'q>) -> Flow {
        self.read(INTENTIONS);
        let agent = self.agent;
        self.spend(agent.stacks.len())?;
        let pending = agent.events.iter().filter(|_| pending_too).filter_map(|event| event.goal());
        let goals = pending.chain(agent.pursued().map(|pursued| pursued.goal));
        self.answers(pattern, goals.map(|goal| shown(goal, pattern)), next)
    }

    pub(super) fn suspended(&mut self, args: &[Term], next: Next<'_, 'q>) -> Flow {
        self.read(INTENTIONS);
        let agent = self.agent;
        let rows = agent.pursued().filter_map(|Pursued { stack, goal, .. }| {
            let reason = match &stack.state {
                _ if agent.stacks[stack.root].intention.suspended => "suspended",
                State::Waiting(wait) if matches!(wait.until, Until::Reply { .. }) => "ask",
                State::Waiting(_) => "wait",
                State::Acting(_) => "act",
                _ => return None,
            };
            Some(Term::list([shown(goal, &args[0]), Term::atom(reason)]))
        });
        self.answers(&Term::list(args.to_vec()), rows, next)
    }

    fn matches_goal(&mut self, pattern: &Term, goal: &Term) -> bool {
        (pattern.key().is_none() || pattern.key() == goal.key())
            && self.trial(|query| {
                let (pattern, goal) = (query.import(&pattern.standalone()), query.import(&shown(goal, pattern)));
                query.unify(&pattern, 0, &goal, 0).unwrap_or(false)
            })
    }
}

impl Mind<'_> {
    /// The outermost matching goal of each stack.
    fn find_goals(&mut self, pattern: &Term) -> Vec<(StackId, usize)> {
        self.ask(|query| {
            let mut found: Vec<(StackId, usize)> = Vec::new();
            for Pursued { stack, depth, goal } in query.agent.pursued() {
                query.out.steps += 1;
                if query.matches_goal(pattern, goal) {
                    found.pop_if(|(last, _)| *last == stack.id);
                    found.push((stack.id, depth));
                }
            }
            found
        })
    }

    fn intentions_for(&mut self, pattern: &Term) -> Vec<StackId> {
        let mut roots: Vec<StackId> =
            self.find_goals(pattern).into_iter().map(|(id, _)| self.agent.stacks[id].root).collect();
        roots.sort();
        roots.dedup();
        roots
    }

    fn drop_pending(&mut self, pattern: &Term) {
        self.drop_events(|mind, event| {
            event.goal().is_some_and(|goal| mind.ask(|query| query.matches_goal(pattern, goal)))
        });
    }

    /// Drops the intentions that pursue a goal, and perhaps its pending events.
    pub fn drop_goals(&mut self, pattern: &Term, pending_too: bool) {
        if pending_too {
            self.drop_pending(pattern);
        }
        self.intentions_for(pattern).into_iter().for_each(|root| self.drop_stack(root));
    }

    /// Gives an intention a new priority. Whoever it switched out, or was switched out by, competes anew.
    pub fn prioritise(&mut self, root: StackId, priority: i32) {
        self.agent.stacks[root].intention.priority = Some(priority);
        self.reconsider_switches(root);
    }

    pub(super) fn manage_goals(&mut self, id: StackId, builtin: Builtin, args: &[Term]) -> Fallible {
        let own = self.agent.stacks[id].root;
        match (builtin, args) {
            (Builtin::Done, _) => self.done(id),
            (Builtin::SucceedGoal | Builtin::FailGoal, [pattern]) => {
                self.end_goals(pattern, builtin == Builtin::SucceedGoal)
            }
            (Builtin::DropIntention, []) => self.drop_stack(own),
            (Builtin::DropIntention | Builtin::DropDesire, [pattern]) => {
                self.drop_goals(pattern, builtin == Builtin::DropDesire)
            }
            (Builtin::DropEvent, [pattern]) => self.drop_pending(pattern),
            (Builtin::DropAllIntentions | Builtin::DropAllDesires | Builtin::DropAllEvents, _) => {
                self.drop_all(own, builtin)
            }
            (Builtin::Suspend, []) => self.suspend(own, true),
            (Builtin::Suspend | Builtin::Resume, [pattern]) => {
                self.intentions_for(pattern)
                    .into_iter()
                    .for_each(|root| self.suspend(root, builtin == Builtin::Suspend));
            }
            (Builtin::Prioritise, [pattern, priority]) => {
                let priority = number(priority)? as i32;
                self.intentions_for(pattern).into_iter().for_each(|root| self.prioritise(root, priority));
            }
            (Builtin::At, [when, event]) => {
                let (trigger, literal) = as_event(event)?.ok_or_else(|| wrong("an event such as {+!goal}", event))?;
                let time = self.after(delay(when).ok_or_else(|| wrong("a time such as \"now +3 s\"", when))?);
                if self.agent.more().timers.0.len() >= self.limits().events {
                    return Err(crate::fault::over_limit(self.limits().events, "pending events"));
                }
                self.agent.set_timer(time, Timer::Raise(trigger, literal.standalone()));
            }
            _ => return Err(wrong("an internal action that can be a step", &Term::atom(builtin.name()))),
        }
        Ok(())
    }

    /// `.done`. In a branch, a rule or a block it ends the plan or behavior that those are part of.
    fn done(&mut self, id: StackId) {
        let owner = self.agent.stacks.lineage(id).find(|stack| stack.frames.last().is_some_and(|frame| !frame.part));
        match owner {
            Some(owner) if owner.behavior.is_some() => self.behavior_done(owner.id, id),
            Some(owner) => self.succeed_frame(owner.id, owner.frames.len() - 1),
            None => {}
        }
    }

    fn end_goals(&mut self, pattern: &Term, succeeded: bool) {
        let fault = || Failure::new(Blame::Plan, "fail_goal", "the goal was failed by `.fail_goal`");
        self.drop_pending(pattern);
        for (id, depth) in self.find_goals(pattern) {
            if !self.agent.stacks.has(id) {
                continue;
            }
            if succeeded { self.succeed_frame(id, depth) } else { self.fail_from(id, depth, fault()) }
        }
    }

    fn drop_all(&mut self, own: StackId, builtin: Builtin) {
        if builtin != Builtin::DropAllIntentions {
            self.drop_events(|_, _| true);
            self.agent.more().timers.0.retain(|_, timer| !matches!(timer, Timer::Raise(..)));
        }
        if builtin != Builtin::DropAllEvents {
            let others =
                self.agent.stacks.ids().into_iter().filter(|id| *id != own && self.agent.stacks[*id].parent.is_none());
            others.collect::<Vec<_>>().into_iter().for_each(|root| self.drop_stack(root));
        }
    }

    fn suspend(&mut self, root: StackId, suspended: bool) {
        if std::mem::replace(&mut self.agent.stacks[root].intention.suspended, suspended) == suspended {
            return;
        }
        for id in self.agent.stacks.tree(root) {
            let goals =
                self.agent.stacks[id].frames.iter().filter(|frame| self.code().watches_goals && frame.achieves());
            for goal in goals.map(|frame| frame.goal.clone()).collect::<Vec<_>>() {
                self.note_goal_state(&goal, if suspended { "suspended" } else { "resumed" });
            }
            self.schedule(id);
            self.make_stale(id);
        }
    }
}

/// The milliseconds in `"now +3 s"`.
fn delay(when: &Term) -> Option<u64> {
    let rest = when.as_text()?.trim().strip_prefix("now")?.trim().trim_start_matches('+').trim();
    let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
    let unit = match rest[digits..].trim() {
        "" | "ms" => 1,
        unit => {
            [("s", 1_000), ("m", 60_000), ("h", 3_600_000), ("d", 86_400_000)]
                .into_iter()
                .find(|(name, _)| unit.starts_with(name))?
                .1
        }
    };
    if digits == 0 { Some(0) } else { rest[..digits].parse::<u64>().ok()?.checked_mul(unit) }
}
