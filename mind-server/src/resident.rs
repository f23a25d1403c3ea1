//! A world in a server's memory, with or without its body.

use std::sync::{self, Arc, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use mind_host::input::Input;
use mind_host::world::HostedWorld;
use mindwire_proto::v1::{Refusal, WorldState};
use tokio::sync::{Mutex, Notify, OwnedSemaphorePermit, oneshot, watch};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::Minds;
use crate::pending::Pending;
use crate::recovery::{Ledger, Receipt, Unstored};
use crate::store::Holder;
use crate::threads::apart;

/// A world whose body is away takes no input, and each checkpoint holds all that waits.
const WAITING_INPUTS: usize = 1000;

pub struct Resident {
    pub id: String,
    /// Locked for the whole of each frame.
    pub state: Arc<Mutex<State>>,
    tenancy: sync::Mutex<Tenancy>,
    /// How it stood when its state was last unlocked, so that a list of worlds waits for no frame.
    summary: sync::Mutex<WorldState>,
    /// While it is true, answers are kept back. It follows [`HostedWorld::is_held`].
    pub held: watch::Sender<bool>,
    /// Asks for a checkpoint before its time.
    pub hurry: Notify,
    /// Tells that an answer has just left, so that its body is busy for a while.
    pub answered: Notify,
    pub unloaded: CancellationToken,
    has_store: bool,
}

pub struct State {
    pub world: HostedWorld,
    pub ledger: Ledger,
    /// Counts its changes, and those that the store has.
    pub version: u64,
    pub stored_version: u64,
    /// The bytes of the frames that a body keeps until the next checkpoint.
    pub backlog: usize,
    /// Whether its last frame was, and so the next is likely to be.
    pub was_brief: bool,
    /// False from a panic on. Such a world is never stored.
    pub sound: bool,
    /// The server's programs, if the world is known to have them.
    pub minds: Option<Arc<Minds>>,
}

/// What can be known of a world while it is in a frame.
pub struct Tenancy {
    pub holder: Holder,
    pub line: Option<Arc<Line>>,
    pub left: Instant,
    /// While it is set, the state is a new game or a load that the store must not get.
    pub pending: Option<Pending>,
    /// Its last Hello's `transient`.
    pub is_transient: bool,
    writes: u64,
    /// Whether the last call to the store failed.
    pub failing: bool,
    /// Its place among the worlds that a server takes.
    pub room: Option<OwnedSemaphorePermit>,
}

/// One stream's hold on a world.
#[derive(Default)]
pub struct Line {
    cut: CancellationToken,
    why: OnceLock<Refusal>,
}

impl Resident {
    pub fn new(state: State, holder: Holder, room: OwnedSemaphorePermit, has_store: bool) -> Resident {
        let tenancy = Tenancy {
            holder,
            line: None,
            left: Instant::now(),
            pending: None,
            is_transient: false,
            writes: 0,
            failing: false,
            room: Some(room),
        };
        Resident {
            id: state.world.id.clone(),
            summary: summary(&state.world).into(),
            state: Arc::new(Mutex::new(state)),
            tenancy: tenancy.into(),
            held: Default::default(),
            hurry: Notify::new(),
            answered: Notify::new(),
            unloaded: CancellationToken::new(),
            has_store,
        }
    }

    pub fn tenancy(&self) -> MutexGuard<'_, Tenancy> {
        self.tenancy.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether its body is there.
    pub fn is_attached(&self) -> bool {
        self.tenancy().line.is_some()
    }

    /// For how long its body has been away.
    pub fn deserted_for(&self) -> Option<Duration> {
        let tenancy = self.tenancy();
        tenancy.line.is_none().then(|| tenancy.left.elapsed())
    }

    /// Ends its body's stream. No frame of that stream begins after this.
    pub fn cut(&self, why: Refusal) {
        let mut tenancy = self.tenancy();
        if let Some(line) = tenancy.line.take() {
            tenancy.left = Instant::now();
            line.cut(why);
        }
    }

    pub fn detach(&self, line: &Arc<Line>) {
        let mut tenancy = self.tenancy();
        if tenancy.line.take_if(|kept| Arc::ptr_eq(kept, line)).is_some() {
            tenancy.left = Instant::now();
        }
    }

    /// Works on the world between two frames. The world waits meanwhile, so copy what is needed and leave.
    pub async fn visit<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut HostedWorld) -> T + Send + 'static,
    ) -> Result<T, String> {
        let (mut state, resident) = (self.state.clone().lock_owned().await, self.clone());
        let visit = move || {
            let result = work(&mut state.world);
            resident.note(&state.world);
            Ok(result)
        };
        apart(visit).await.map_err(|refusal| refusal.message)
    }

    pub fn summary(&self) -> WorldState {
        let summary = self.summary.lock().unwrap_or_else(PoisonError::into_inner).clone();
        WorldState { id: self.id.clone(), attached: self.is_attached(), ..summary }
    }

    /// After each change to the world, with its state still locked.
    pub fn note(&self, world: &HostedWorld) {
        *self.summary.lock().unwrap_or_else(PoisonError::into_inner) = summary(world);
        let is_held = world.is_held();
        self.held.send_if_modified(|held| std::mem::replace(held, is_held) != is_held);
    }

    /// `Ok` means that the input is stored, and that the world takes it exactly once, before a frame to come.
    pub async fn submit(self: &Arc<Self>, input: Input) -> Result<(), Unstored> {
        let (receipt, mut stored) = oneshot::channel();
        let gone = || format!("the world `{}` is no longer on this server", self.id);
        let mut state = self.state.lock().await;
        if self.unloaded.is_cancelled() {
            return Err(Unstored::Refused(gone()));
        }
        if self.tenancy().pending.is_some() {
            return Err(Unstored::Refused(format!("the world `{}` has had no frame yet", self.id)));
        }
        if state.ledger.inputs.waiting.len() >= WAITING_INPUTS {
            let full = format!("{WAITING_INPUTS} changes, which is the limit, wait for the world's next frame");
            return Err(Unstored::Refused(full));
        }
        self.offer(&mut state, input, Some(receipt));
        drop(state);
        let told = match self.unloaded.run_until_cancelled(&mut stored).await {
            Some(told) => told.ok(),
            None => {
                self.state.lock().await.ledger.inputs.refuse(&gone());
                stored.try_recv().ok()
            }
        };
        told.unwrap_or_else(|| Err(Unstored::InDoubt(gone())))
    }

    pub fn offer(&self, state: &mut State, input: Input, receipt: Option<Receipt>) {
        state.ledger.inputs.offer(input, receipt);
        state.version += 1;
        if self.has_store {
            self.hurry.notify_one();
        } else {
            state.ledger.confirm(state.ledger.frames(), state.ledger.inputs.last);
        }
    }
}

/// All but the id, and whether its body is there.
fn summary(world: &HostedWorld) -> WorldState {
    let moment = world.core.moment();
    let (first_tick, last_tick) = world.playback.as_ref().map(|playback| playback.ticks()).unwrap_or_default();
    WorldState {
        tick: moment.tick,
        time_ms: moment.time,
        agents: world.core.agent_count() as u32,
        held: world.is_held(),
        real_time: world.inspection.is_real_time(),
        recording: world.playback.is_some(),
        first_tick,
        last_tick,
        ..WorldState::default()
    }
}

impl State {
    pub fn new(world: HostedWorld, ledger: Ledger) -> State {
        State { world, ledger, version: 0, stored_version: 0, backlog: 0, was_brief: false, sound: true, minds: None }
    }

    pub fn is_stored(&self) -> bool {
        self.version == self.stored_version
    }
}

impl Tenancy {
    /// The holder and the serial number for a write.
    pub fn next_write(&mut self) -> (Holder, u64) {
        self.writes += 1;
        (self.holder, self.writes)
    }
}

impl Line {
    pub fn cut(&self, why: Refusal) {
        self.why.get_or_init(|| why);
        self.cut.cancel();
    }

    pub fn check(&self) -> Result<(), Refusal> {
        self.why.get().map_or(Ok(()), |why| Err(why.clone()))
    }

    pub async fn unless_cut<T>(&self, work: impl Future<Output = Result<T, Refusal>>) -> Result<T, Refusal> {
        let done = self.cut.run_until_cancelled(work).await;
        done.unwrap_or_else(|| Err(self.why.get().cloned().unwrap_or_default()))
    }
}
