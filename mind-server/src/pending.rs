//! A new game or a load replaces a world with its first frame. Until then the former minds stay as they are.

use mind_host::edge::{self, refusal};
use mindwire_proto::v1::{Hello, Refusal, RefusalKind, attach_request::Payload};
use prost::bytes::Bytes;

use crate::host::Host;
use crate::resident::{Line, Resident, State};
use crate::store::{SetAside, loads};
use crate::threads::{apart, off_thread};
use crate::upkeep;

pub struct Pending {
    /// The minds that the server had in memory. Any store has them too.
    former: Option<Box<State>>,
    set_aside: SetAside,
}

impl Pending {
    pub fn new(hello: &Hello, former: Option<State>) -> Pending {
        // A game that has had an answer is not an earlier try at this one.
        let is_another_game = !loads(hello) && former.as_ref().is_some_and(|former| former.ledger.is_acknowledged());
        let set_aside = if hello.instance == 0 || is_another_game { SetAside::Always } else { SetAside::Once };
        Pending { former: former.map(Box::new), set_aside }
    }

    pub fn has_former(&self) -> bool {
        self.former.is_some()
    }
}

/// Whether an envelope is a stream's first frame, and not a farewell. What is neither is refused.
pub async fn begins(envelope: Bytes) -> Result<bool, Refusal> {
    let out_of_order = |message| Err(refusal(RefusalKind::OutOfOrder, message));
    apart(move || match edge::payload(&envelope)? {
        Payload::Frame(frame) if frame.farewell || frame.number == 1 => Ok(!frame.farewell),
        Payload::Frame(frame) => out_of_order(format!("a frame has the number {}, and the next is 1", frame.number)),
        _ => out_of_order("a second Hello came on one stream".into()),
    })
    .await
}

/// The first frame has come. The world is stored before it runs: it could be replayed on no earlier checkpoint.
pub async fn commit(host: &Host, resident: &Resident, line: &Line) -> Result<(), Refusal> {
    let _turn = host.turns.take(&resident.id).await;
    line.check()?;
    let set_aside = resident.tenancy().pending.as_mut().map(|pending| {
        // A write that fails may have been carried out, so these would have to be written again.
        pending.former.iter_mut().for_each(|former| former.version += 1);
        pending.set_aside
    });
    let Some(set_aside) = set_aside else { return Ok(()) };
    upkeep::replace(host, resident, set_aside).await.map_err(|cause| refusal(RefusalKind::Unavailable, cause))?;
    let replaced = resident.tenancy().pending.take();
    tokio::spawn(off_thread(move || drop(replaced)));
    Ok(())
}

/// Puts the former minds back. False if there are none, so that the resident holds nothing worth keeping.
/// The caller has the world's turn.
pub async fn withdraw(resident: &Resident) -> bool {
    if resident.tenancy().pending.is_none() {
        return true;
    }
    let mut state = resident.state.lock().await;
    let pending = resident.tenancy().pending.take_if(|pending| pending.has_former());
    let Some(former) = pending.and_then(|pending| pending.former) else { return false };
    let withdrawn = std::mem::replace(&mut *state, *former);
    resident.note(&state.world);
    tokio::spawn(off_thread(move || drop(withdrawn)));
    true
}
