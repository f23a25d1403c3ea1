//! An SQLite store behind a bad line: calls are slow, lost, carried out with no answer, or carried out again later.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use mind_host::input::Input;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tokio_util::sync::CancellationToken;

use super::pass;
use crate::recovery::Checkpoint;
use crate::store::{Backend, Claim, Claimed, Denial, Holder, Reply, Sqlite, StoredWorld, Trouble, Write, Written};

#[derive(Clone)]
pub struct Flaky {
    store: Arc<Sqlite>,
    mood: Arc<Mutex<Mood>>,
}

pub struct Mood {
    random: Pcg32,
    /// The share of calls that go wrong.
    pub faults: f64,
    pub is_down: bool,
    /// Cancelled as the next checkpoint is committed, before its writer hears of that.
    pub on_commit: Vec<CancellationToken>,
    kills_at_commit: u32,
    /// Every input that has been in the store, by number.
    pub inputs: BTreeMap<u64, Input>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Fine,
    Lost,
    Unanswered,
    Late,
    Twice,
}

impl Flaky {
    pub fn new(seed: u64) -> Flaky {
        let (faults, is_down, on_commit, kills_at_commit, inputs) = Default::default();
        let mood = Mood { random: Pcg32::seed_from_u64(seed), faults, is_down, on_commit, kills_at_commit, inputs };
        Flaky { store: Arc::new(Sqlite::in_memory()), mood: Arc::new(Mutex::new(mood)) }
    }

    pub fn mood(&self) -> MutexGuard<'_, Mood> {
        self.mood.lock().unwrap()
    }

    /// Ends all faults, and gives the number of kills at a commit.
    pub fn recover(&self) -> u32 {
        let mut mood = self.mood();
        (mood.faults, mood.is_down, mood.on_commit) = Default::default();
        mood.kills_at_commit
    }

    /// A call that has left goes on, whatever becomes of its caller.
    fn call<T: Send + 'static, F>(&self, call: impl Fn(Flaky) -> F + Send + Sync + 'static) -> Reply<'_, T>
    where
        F: Future<Output = Result<T, Trouble>> + Send + 'static,
    {
        self.call_after(|| (), call)
    }

    fn call_after<T: Send + 'static, F>(
        &self,
        leave: impl FnOnce(),
        call: impl Fn(Flaky) -> F + Send + Sync + 'static,
    ) -> Reply<'_, T>
    where
        F: Future<Output = Result<T, Trouble>> + Send + 'static,
    {
        let away = || Trouble::Away("the line is bad".into());
        let (fate, [there, back, late]) = self.mood().draw();
        if fate == Fate::Lost {
            return Box::pin(async move { Err(away()) });
        }
        leave();
        let (flaky, (answer, answered)) = (self.clone(), tokio::sync::oneshot::channel());
        tokio::spawn(async move {
            pass(if fate == Fate::Late { late } else { there }).await;
            let result = call(flaky.clone()).await;
            pass(back).await;
            let _ = answer.send(if fate == Fate::Unanswered { Err(away()) } else { result });
            if fate == Fate::Twice {
                pass(late / 20).await;
                let _ = call(flaky).await;
            }
        });
        Box::pin(async move { answered.await.unwrap() })
    }
}

impl Mood {
    fn draw(&mut self) -> (Fate, [u64; 3]) {
        let bad = [Fate::Lost, Fate::Unanswered, Fate::Late, Fate::Twice][self.random.random_range(0..4)];
        let fate = if self.random.random_bool(self.faults) { bad } else { Fate::Fine };
        let delays = [0..12, 0..12, 100..8000].map(|range| self.random.random_range(range));
        (if self.is_down { Fate::Lost } else { fate }, delays)
    }
}

impl Backend for Flaky {
    fn claim(&self, claim: Claim) -> Reply<'_, Result<Claimed, Denial>> {
        self.call(move |flaky| {
            let claim = claim.clone();
            async move { flaky.store.claim(claim).await }
        })
    }

    fn write(&self, write: Write) -> Reply<'_, Written> {
        let gate = write.gate.clone();
        // Its commit is on the way, and cannot be called back.
        let leave = move || drop(gate.pass());
        self.call_after(leave, move |flaky| {
            let write = write.clone();
            async move {
                let found = flaky.store.write(write.clone()).await?;
                if found.holder.is_some_and(|found| found.epoch == write.holder.epoch) {
                    let mut mood = flaky.mood();
                    mood.inputs
                        .extend(Checkpoint::from_bytes(&write.checkpoint).map(|it| it.inputs).unwrap_or_default());
                    mood.kills_at_commit += u32::from(!mood.on_commit.is_empty());
                    mood.on_commit.drain(..).for_each(|server| server.cancel());
                }
                Ok(found)
            }
        })
    }

    fn holder(&self, world: String) -> Reply<'_, Option<Holder>> {
        self.call(move |flaky| {
            let world = world.clone();
            async move { flaky.store.holder(world).await }
        })
    }

    fn worlds(&self) -> Reply<'_, Vec<StoredWorld>> {
        self.store.worlds()
    }

    fn delete(&self, world: String, epoch: Option<u64>) -> Reply<'_, bool> {
        self.store.delete(world, epoch)
    }

    fn restore(&self, world: String) -> Reply<'_, bool> {
        self.store.restore(world)
    }

    fn shrink(&self, is_thorough: bool) -> Reply<'_, ()> {
        self.store.shrink(is_thorough)
    }
}
