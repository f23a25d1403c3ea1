//! What all streams of a server share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use dashmap::DashMap;
use mind_host::edge::refusal;
use mindwire_proto::v1::{Refusal, RefusalKind};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio_util::sync::CancellationToken;

use crate::load::Loads;
use crate::metrics::Metrics;
use crate::resident::Resident;
use crate::threads::{InPlace, Thinkers};
use crate::turns::Turns;
use crate::{Minds, Settings, upkeep};

/// How long a shutdown waits for its last checkpoints. Docker waits 10 s for a shutdown.
const CLOSE_WITHIN: Duration = Duration::from_secs(7);

pub struct Host {
    minds: watch::Sender<Arc<Minds>>,
    pub settings: Settings,
    pub stopping: CancellationToken,
    /// The worlds in memory, by id.
    pub worlds: DashMap<String, Arc<Resident>>,
    pub loads: Loads,
    pub metrics: Metrics,
    pub turns: Turns,
    pub in_place: InPlace,
    pub thinkers: Thinkers,
    /// Ends the tasks that look after worlds.
    pub closed: CancellationToken,
    /// The machine's, by which an operator finds a world among replicas.
    pub name: String,
    /// Its one world is a recording's, or a game's own.
    pub only_shows: bool,
    room: Arc<Semaphore>,
    /// The last epoch, if there is no store to count them.
    epochs: AtomicU64,
}

impl Host {
    pub fn new(minds: Minds, settings: Settings) -> Host {
        Host {
            minds: watch::Sender::new(Arc::new(minds)),
            room: Arc::new(Semaphore::new(settings.worlds.min(Semaphore::MAX_PERMITS))),
            settings,
            stopping: CancellationToken::new(),
            worlds: DashMap::new(),
            loads: Loads::default(),
            metrics: Metrics::default(),
            turns: Turns::default(),
            in_place: InPlace::default(),
            thinkers: Thinkers::default(),
            closed: CancellationToken::new(),
            name: whoami::hostname().unwrap_or_default(),
            only_shows: false,
            epochs: AtomicU64::new(0),
        }
    }

    pub fn minds(&self) -> Arc<Minds> {
        self.minds.borrow().clone()
    }

    /// Each world takes them up between two frames.
    pub fn replace_minds(&self, minds: Minds) {
        self.minds.send_replace(Arc::new(minds));
    }

    pub async fn unless_stopping<T>(&self, work: impl Future<Output = Result<T, Refusal>>) -> Result<T, Refusal> {
        let done = self.stopping.run_until_cancelled(work).await;
        done.unwrap_or_else(|| Err(refusal(RefusalKind::ShuttingDown, "the mind server is shutting down")))
    }

    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        let closed = self.closed.clone();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                () = closed.cancelled() => {}
                () = task => {}
            }
        });
    }

    pub fn next_epoch(&self) -> u64 {
        self.epochs.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// A place for one more world. If there is none, the world whose body has been away the longest gives up its own.
    pub fn make_room(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        let by_unloading = || {
            let mut deserted: Vec<_> =
                self.residents().into_iter().filter_map(|it| Some((it.deserted_for()?, it))).collect();
            deserted.sort_by_key(|(away, _)| std::cmp::Reverse(*away));
            deserted.into_iter().find_map(|(_, resident)| {
                let _turn = self.turns.try_take(&resident.id)?;
                let is_safe = self.settings.store.is_none() || resident.state.try_lock().ok()?.is_stored();
                (is_safe && !resident.is_attached()).then(|| self.unload(&resident))?
            })
        };
        self.room.clone().try_acquire_owned().ok().or_else(by_unloading).ok_or_else(|| {
            let limit = self.settings.worlds;
            refusal(RefusalKind::Unavailable, format!("this server has {limit} worlds, which is its limit"))
        })
    }

    /// Takes a world out of memory, and gives its place. The caller has the world's turn.
    pub fn unload(&self, resident: &Resident) -> Option<OwnedSemaphorePermit> {
        self.worlds.remove_if(&resident.id, |_, kept| std::ptr::eq(&**kept, resident));
        resident.unloaded.cancel();
        resident.tenancy().room.take()
    }

    /// Stores what is not stored yet, once the streams have ended.
    pub async fn close(&self) {
        let store = async |resident: Arc<Resident>| {
            let _turn = self.turns.take(&resident.id).await;
            let is_stored = resident.state.try_lock().is_ok_and(|state| state.is_stored());
            if !is_stored && !resident.unloaded.is_cancelled() {
                let _ = upkeep::checkpoint(self, &resident).await;
            }
        };
        let all = futures_util::future::join_all(self.residents().into_iter().map(store));
        if tokio::time::timeout(CLOSE_WITHIN, all).await.is_err() {
            tracing::warn!("not waiting for checkpoints that are still unwritten after {CLOSE_WITHIN:?}");
        }
        self.closed.cancel();
    }

    pub fn residents(&self) -> Vec<Arc<Resident>> {
        self.worlds.iter().map(|resident| resident.clone()).collect()
    }
}
