//! Judges each frame by what has been said before.

use std::collections::VecDeque;

use mind_host::edge::{self, refusal};
use mindwire_proto::v1::{self as proto, BodyFrame, ProblemKind, RefusalKind};

use crate::actions::{Actions, Moment};
use crate::agents::{Agents, WORLD};
use crate::guesses::Guesses;
use crate::report::Report;
use crate::rules::Rule;
use crate::stream::{Over, fatal};

#[derive(Default)]
pub struct Referee {
    pub report: Report,
    pub hello: proto::Hello,
    pub limits: proto::Limits,
    pub agents: Agents,
    pub actions: Actions,
    pub guesses: Guesses,
    /// The last frame.
    pub now: Moment,
    /// The frames that have had no answer, oldest first.
    pub pending: VecDeque<Moment>,
    /// Set while the next frame must be a resync.
    resyncing: bool,
    /// What the body has just been sent that a careless one trips over, and the rule that this would break.
    pub provocation: Option<(Rule, &'static str)>,
}

impl Referee {
    /// The number of the last answer.
    pub fn answered(&self) -> u64 {
        self.now.number - self.pending.len() as u64
    }

    pub fn check_hello(&mut self, hello: &proto::Hello) -> Result<(), Over> {
        self.report.keeps(Rule::HelloFirst);
        let mut world = mind_core::World::new(Default::default());
        let add = |body: &proto::Manifest| world.add_body(edge::manifest(body.clone())?);
        let manifests = hello.bodies.iter().try_for_each(add).map_err(|cause| refusal(RefusalKind::BadHello, cause));
        edge::check_hello(hello)
            .and(manifests)
            .map_err(|refusal| fatal(Rule::HelloValid, refusal, &mut self.report))?;
        self.report.keeps(Rule::HelloValid);
        Ok(())
    }

    /// After a Welcome that is not exact. A body that asks for a new game owes no resync.
    pub fn start_over(&mut self, is_resync: bool) {
        match is_resync {
            true => self.agents.demand_resync(),
            false => self.agents = Agents::default(),
        }
        self.actions.demand_resync();
        self.guesses.demand_resync();
        (self.now, self.resyncing) = (Moment::default(), is_resync);
        self.pending.clear();
    }

    pub fn see(&mut self, frame: &BodyFrame) -> Result<(), Over> {
        let (number, next) = (frame.number, self.now.number + 1);
        if number != next {
            let rule = if self.resyncing { Rule::Resync } else { Rule::FrameNumbers };
            let message = format!("a frame has the number {number}, and the next is {next}");
            return Err(fatal(rule, refusal(RefusalKind::OutOfOrder, message), &mut self.report));
        }
        self.report.keeps(Rule::FrameNumbers);
        let (time, earlier) = (frame.time_ms, self.now.time_ms);
        let fault = (time < earlier).then(|| format!("frame {number}: its time is {time} ms, after {earlier} ms"));
        self.report.judge(Rule::TimeForward, fault);

        self.now = Moment {
            number,
            tick: frame.tick,
            time_ms: time.max(earlier),
            received: self.received(frame),
            anticipates: frame.anticipate,
            is_still: frame.still,
        };
        self.pending.push_back(self.now);
        if let (count, limit) = (self.pending.len(), self.limits.frames_in_flight as usize)
            && count > limit
        {
            let how = format!("frame {number}: {count} frames are unanswered, and frames_in_flight is {limit}");
            self.report.breaks(Rule::FramesInFlight, how);
        }
        self.check_items(frame);
        for body in &frame.bodies {
            if !self.hello.bodies.contains(body) {
                self.hello.bodies.push(body.clone());
            }
        }
        self.guesses.see(frame, self.now, &self.agents, &mut self.actions, &mut self.report);
        self.agents.see(frame, &self.hello.bodies, &mut self.report);
        self.actions.see(frame, self.now, &mut self.report);
        if std::mem::take(&mut self.resyncing) {
            let fault = self.agents.left_out_of_resync().map(|lack| format!("frame 1 of the resync: {lack}"));
            self.report.judge(Rule::Resync, fault);
        }
        self.agents.park(frame);
        Ok(())
    }

    /// The last answer that the body has had, by its own word as far as that can be true.
    fn received(&mut self, &BodyFrame { number, unanswered, .. }: &BodyFrame) -> u64 {
        let (fewest, most) = (self.pending.len() as u64, number - 1 - self.now.received);
        let claim = format!("frame {number}: `unanswered` is {unanswered}");
        if u64::from(unanswered) < fewest {
            let how = format!("{claim}, and the answers to {fewest} earlier frame(s) had not been sent");
            match self.provocation.filter(|_| !self.report.is_broken(Rule::Unanswered)) {
                Some((rule, what)) => self.report.breaks(rule, format!("{how}: it took {what} for one")),
                // A body that has once miscounted stays out of step.
                None if self.report.is_broken(Rule::UnknownEnvelopes) => {}
                None => self.report.breaks(Rule::Unanswered, how),
            }
        } else if u64::from(unanswered) > most {
            self.report.breaks(Rule::Unanswered, format!("{claim}, and can be {most} at most"));
        } else if unanswered >= self.limits.frames_in_flight && fewest < self.limits.frames_in_flight.into() {
            self.report.breaks(Rule::FramesInFlight, format!("{claim}, so it should have been kept back"));
        }
        let is_trusted = !self.report.is_broken(Rule::Unanswered);
        number - 1 - u64::from(if is_trusted { unanswered } else { self.limits.frames_in_flight }).clamp(fewest, most)
    }

    /// By the server's own conversion, so that the verdict is the server's.
    fn check_items(&mut self, frame: &BodyFrame) {
        self.report.keeps(Rule::WellFormedItems);
        for problem in edge::bad_items(frame.clone()) {
            let is_spawn_of_world = problem.kind() == ProblemKind::SpawnRefused && problem.agent == WORLD;
            if !is_spawn_of_world {
                self.report.breaks(Rule::WellFormedItems, problem.message);
            }
        }
    }
}
