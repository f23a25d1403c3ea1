//! Parking and asking: each opens a request, whose reply comes at once or with the ticks.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::time::Instant;

use body_client::{AgentId, Pursuit, Reply, RequestId};

use crate::foreign::{Out, text};
use crate::handles::{self, MwAgent, MwWorld, Open, living, no_agent, with};
use crate::replies::{MwReply, MwReplyKind};
use crate::status::{Done, MwStatus, bad_argument, guard};
use crate::ticks::patience;

/// A park or an ask of one world, until its reply has been given. None is 0, and none comes again.
pub type MwRequest = u64;

/// Those whose replies have yet to be given.
#[derive(Default)]
pub struct Requests {
    /// Each with the agent that it parks, if it is no ask.
    open: BTreeMap<MwRequest, Option<AgentId>>,
    /// The handles of these agents last until then, so that none goes stale in the middle of a tick.
    pub parks: BTreeMap<AgentId, RequestId>,
}

impl Requests {
    fn add(&mut self, id: RequestId, parks: Option<AgentId>) -> MwRequest {
        self.parks.extend(parks.map(|agent| (agent, id)));
        self.open.insert(id.0, parks);
        id.0
    }

    fn find(&self, id: MwRequest) -> Done<Option<AgentId>> {
        let cause = || format!("there is no request {id}: it was never made, or is over");
        self.open.get(&id).copied().ok_or_else(|| MwStatus::BadHandle.because(cause()))
    }
}

/// Begins to take an agent out of the world. Its actions stop: the next poll tells of each, so stop them yourself if the
/// game is paused. Get its mind with `mw_pursue` or `mw_take_reply`. Until then, parking it again gives the same request.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_park(world: MwWorld, agent: MwAgent, request: *mut MwRequest) -> MwStatus {
    with(world, |open| {
        let (request, agent) = (unsafe { Out::needed("request", request) }?, living(open, agent)?);
        let id = open.requests.parks.get(&agent).copied().or_else(|| open.world.park(agent));
        request.give(open.requests.add(id.ok_or_else(|| no_agent(agent.0))?, Some(agent)));
        Ok(())
    })
}

/// Asks for the solutions of a condition, such as "grudge(Who) & not near(Who)", among what an agent believes. That
/// changes nothing. Get them with `mw_pursue` or `mw_take_reply`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_ask(
    world: MwWorld,
    agent: MwAgent,
    condition: *const c_char,
    request: *mut MwRequest,
) -> MwStatus {
    with(world, |open| {
        let (request, condition) = unsafe { (Out::needed("request", request)?, text("condition", condition)?) };
        let id = open.world.ask(AgentId(agent), condition).ok_or_else(|| no_agent(agent))?;
        request.give(open.requests.add(id, None));
        Ok(())
    })
}

/// Sees a request through with no tick, and waits this long at most for a server. It may be called between two polls, and
/// leaves events for the next. The reply's pointers last until the next `mw_pursue` or `mw_take_reply` of this world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_pursue(world: MwWorld, request: MwRequest, wait_ms: u32, reply: *mut MwReply) -> MwStatus {
    guard(|| {
        let (reply, began) = (unsafe { Out::needed("reply", reply) }?, Instant::now());
        loop {
            let (found, bell) = handles::visit(world, |open| Ok((pursue(open, request)?, open.world.bell())))?;
            let left = patience(wait_ms).saturating_sub(began.elapsed());
            if found.kind != MwReplyKind::Waiting || left.is_zero() {
                reply.give(found);
                return Ok(());
            }
            bell.wait(left);
        }
    })
}

/// For a game that must not wait for a server: a request travels with the next tick, and this gives its reply if that has
/// come. The pointers last as those of `mw_pursue` do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_take_reply(world: MwWorld, request: MwRequest, reply: *mut MwReply) -> MwStatus {
    with(world, |open| {
        let reply = unsafe { Out::needed("reply", reply) }?;
        open.requests.find(request)?;
        reply.give(match open.world.take_reply(RequestId(request)) {
            Some(found) => close(open, request, found),
            None => open.world.check().map(|()| MwReply::bare(MwReplyKind::Waiting))?,
        });
        Ok(())
    })
}

/// Gives up an ask, whose reply is then not kept. A park cannot be given up.
#[unsafe(no_mangle)]
pub extern "C" fn mw_abandon_ask(world: MwWorld, request: MwRequest) -> MwStatus {
    with(world, |open| {
        if open.requests.find(request)?.is_some() {
            return Err(bad_argument(format!("the request {request} is a park, which cannot be given up")));
        }
        open.requests.open.remove(&request);
        open.world.abandon_question(RequestId(request));
        Ok(())
    })
}

fn pursue(open: &mut Open, id: MwRequest) -> Done<MwReply> {
    open.requests.find(id)?;
    Ok(match open.world.pursue(RequestId(id))? {
        Pursuit::Sense => MwReply::bare(MwReplyKind::Sense),
        Pursuit::Waiting => MwReply::bare(MwReplyKind::Waiting),
        Pursuit::Done(reply) => close(open, id, reply),
    })
}

fn close(open: &mut Open, id: MwRequest, reply: Reply) -> MwReply {
    if let Some(agent) = open.requests.open.remove(&id).flatten() {
        open.requests.parks.remove(&agent);
    }
    open.reply.lend(reply)
}
