//! Thousands of fault schedules, none of which may lose or repeat anything. `SCHEDULES=N` runs N of each kind.

use std::collections::BTreeSet;
use std::time::Duration;

use mind_host::edge;
use mind_host::world::HostedWorld;
use mindwire_proto::v1::{self as proto, attach_request};
use prost::Message;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tokio::task::JoinHandle;

use super::cluster::{Cluster, minds};
use super::game::{Game, WORLD};
use super::network::Stream;
use super::{order, pass, simulate};
use crate::Settings;
use crate::recovery::{Mark, Unstored};

/// Most schedules are short, since faults that meet are what matters. Every fortieth is long.
const STEPS: [u32; 2] = [22, 160];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Nothing but faults, so the run must be the one with no fault.
    Lockstep,
    /// With an operator's goals and reloads, in lockstep or with frames in flight.
    Meddled,
    /// A body that keeps only the frames that have no answer.
    Forgetful,
}

struct Schedule {
    kind: Kind,
    random: Pcg32,
    cluster: Cluster,
    game: Game,
    /// Streams that a server still believes in.
    zombies: Vec<Stream>,
    /// What the operator was told of each goal, by its number.
    orders: Vec<JoinHandle<Option<Result<(), Unstored>>>>,
    seen: Seen,
}

/// Proof that the schedules reach what they are meant to.
#[derive(Debug, Default)]
struct Seen {
    recoveries: u32,
    resyncs: u32,
    kills_at_commit: u32,
    faults_with_frames_in_flight: u32,
    orders_taken: u32,
    orders_refused: u32,
    orders_during_replay: u32,
    reloads: u32,
    guesses_taken: u32,
    guesses_that_crossed: u32,
}

impl Schedule {
    fn new(kind: Kind, seed: u64, seen: Seen) -> Schedule {
        let mut random = Pcg32::seed_from_u64(seed);
        let every = Duration::from_millis([60, 400, 5000][random.random_range(0..3)]);
        let cluster = Cluster::new(seed, random.random_range(1..=3), |settings| settings.checkpoint_every = every);
        cluster.flaky.mood().faults = [0.0, 0.05, 0.25][random.random_range(0..3)];
        let mut game = Game::new(7, |options| {
            if kind == Kind::Forgetful {
                options.max_kept_bytes = 0;
            }
        });
        game.is_lockstep = kind == Kind::Lockstep || random.random_bool(0.5);
        game.is_noisy = game.is_lockstep || random.random_bool(0.5);
        Schedule { kind, random, cluster, game, zombies: Vec::new(), orders: Vec::new(), seen }
    }

    async fn run(&mut self, steps: u32) {
        for _ in 0..steps {
            self.cluster.restart_the_dead();
            let server = self.random.random_range(0..self.cluster.servers.len());
            if self.game.stream.is_none() {
                self.game.dial(&self.cluster.servers[server]);
            }
            self.game.play();
            for stream in self.game.stream.iter_mut().chain(&mut self.zombies) {
                stream.deliver(self.random.random_range(0..6));
            }
            pass(self.random.random_range(1..40)).await;
            self.strike(server);
            if self.kind != Kind::Lockstep {
                self.meddle();
            }
            for _ in 0..self.random.random_range(0..4) {
                self.game.receive(if self.random.random_bool(0.05) { 2 } else { 1 });
            }
            assert_eq!(self.game.error, None);
        }
        self.calm_down().await;
    }

    fn strike(&mut self, any_server: usize) {
        let is_its_own =
            |host| self.game.stream.as_ref().is_some_and(|stream| std::sync::Arc::ptr_eq(&stream.host, host));
        let server = self.cluster.servers.iter().position(is_its_own).unwrap_or(any_server);
        match self.random.random_range(0..50) {
            0 => drop(self.game.hang_up()),
            1 => self.zombies.extend(self.game.hang_up()),
            2 | 3 => self.cluster.kill(server),
            4 => self.cluster.flaky.mood().on_commit.push(self.cluster.servers[server].closed.clone()),
            5 => self.cluster.shut_down(server),
            // As a proxy does that tries a request again.
            6 => {
                let mut twin = Stream::dial(&self.cluster.servers[any_server]);
                twin.on_the_way
                    .push_back(self.game.hellos[self.random.random_range(0..self.game.hellos.len())].clone());
                self.zombies.push(twin);
            }
            7 => self.cluster.flaky.mood().is_down = true,
            8..16 => return self.cluster.flaky.mood().is_down = false,
            16..20 => return drop(self.zombies.pop()),
            _ => return,
        }
        self.seen.faults_with_frames_in_flight += u32::from(self.game.frames.len() > self.game.answers.len() + 1);
    }

    fn meddle(&mut self) {
        if self.game.answers.is_empty() {
            return;
        }
        if self.random.random_range(0..30) == 0 {
            self.cluster.edit_program();
        }
        for host in &self.cluster.servers {
            let Some(resident) = host.worlds.get(WORLD).map(|resident| resident.clone()) else { continue };
            let is_replaying = resident.state.try_lock().is_ok_and(|state| state.ledger.is_replaying());
            if self.random.random_range(0..if is_replaying { 2 } else { 8 }) == 0 {
                self.seen.orders_during_replay += u32::from(is_replaying);
                let (input, closed) = (order(self.orders.len()), host.closed.clone());
                self.orders
                    .push(tokio::spawn(closed.run_until_cancelled_owned(async move { resident.submit(input).await })));
            }
        }
    }

    /// With the faults over, all that is under way comes to its end.
    async fn calm_down(&mut self) {
        self.seen.kills_at_commit += self.cluster.flaky.recover();
        self.zombies.clear();
        // In leaps, past the store's slowest call and every timeout.
        for _ in 0..4 {
            tokio::time::advance(Duration::from_secs(6)).await;
            pass(30).await;
        }
        self.cluster.restart_the_dead();
        self.game.is_lockstep = true;
        self.game.play_ticks(&self.cluster.servers[0], 2).await;
        pass(50).await;
        self.game.play_ticks(&self.cluster.servers[0], 2).await;
        self.seen.recoveries += self.game.yard.recoveries;
    }

    fn resyncs(&self) -> u32 {
        self.game.welcomes.iter().filter(|welcome| !welcome.exact && welcome.agents > 0).count() as u32
    }

    /// The answers that the body got are those of one world that had its frames, and each input once.
    fn check_against_an_unbroken_world(&mut self) {
        assert_eq!((self.resyncs(), &self.game.yard.problems[..]), (0, &[][..]));
        let taken = self.game.answers.values().flat_map(|answer| Mark::decode(&answer.mark[..]).unwrap().taken);
        let taken: BTreeSet<_> = taken.map(|taken| (taken.frame, taken.input)).collect();
        assert_eq!(taken.iter().map(|(_, input)| input).collect::<BTreeSet<_>>().len(), taken.len());

        let Ok(attach_request::Payload::Hello(hello)) = edge::payload(&self.game.hellos[0]) else { panic!("no Hello") };
        let mut world = HostedWorld::open(&hello, &minds(0), &Settings::default().for_worlds()).unwrap();
        for (number, answer) in &self.game.answers {
            for (_, input) in taken.range((*number, 0)..=(*number, u64::MAX)) {
                world.take(&self.cluster.flaky.mood().inputs[input]);
            }
            let got = proto::MindFrame { mark: Vec::new(), durable_through: 0, ..answer.clone() };
            assert_eq!(got, world.answer(self.game.frames[number].clone()));
        }
        assert_eq!(world.reloads(&minds(self.cluster.version)), []);
        self.seen.reloads += self.cluster.version;
        let ids: Vec<u64> = self.game.yard.started.iter().map(|(_, id, _)| *id).collect();
        assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len(), "an action has run twice");
        assert!(
            self.game.answers.values().any(|it| !it.guesses.is_empty()) || ids.iter().copied().eq(1..=ids.len() as u64)
        );
        self.check_guesses();
    }

    /// By what went over the wire alone.
    fn check_guesses(&mut self) {
        let Game { frames, answers, yard, .. } = &self.game;
        for (frame, step) in frames.values().flat_map(|frame| frame.taken.iter().map(move |step| (frame, step))) {
            let has_it = |guess: &&proto::Guess| guess.steps.iter().any(|it| it.starts[0].id == step.action);
            let (made, guess) =
                answers.iter().find_map(|(number, it)| Some((*number, it.guesses.iter().find(has_it)?))).unwrap();
            assert!(frames[&made].time_ms < frame.time_ms && frame.time_ms < guess.until_ms);
            let matters = |term: &proto::Term| {
                let is_it = |it: &proto::PerceptSpec| term.value == Some(proto::term::Value::Name(it.name.clone()));
                guess.depends_on_all || guess.depends_on.iter().any(is_it)
            };
            for since in frames.range(made + 1..=frame.number).map(|(_, since)| since) {
                let sensed = since.events.iter().map(|it| (it.agent, &it.term));
                let mut sensed = sensed.chain(since.percepts.iter().map(|it| (it.agent, &it.term)));
                assert!(!sensed.any(|(agent, term)| agent == step.agent && term.iter().any(matters)));
            }
            let calls_it_off = |it: &proto::Guess| it.agent == step.agent && it.steps.is_empty();
            let unheard = answers.range(made + 1..frame.number).any(|(_, it)| it.guesses.iter().any(calls_it_off));
            self.seen.guesses_that_crossed += u32::from(unheard);
            self.seen.guesses_taken += 1;
        }
        // A guess that ran although its mind had changed would leave a job out, or do one twice.
        for agent in [1, 2] {
            let jobs = yard.jobs.iter().filter(|(own, _)| *own == agent).map(|(_, job)| *job);
            assert!(Vec::from_iter(jobs).is_sorted_by(|one, next| one < next), "{:?}", yard.jobs);
        }
    }

    async fn check_orders(&mut self) {
        for (number, order) in self.orders.drain(..).enumerate() {
            let times = self.game.count(&format!("note(order({number}))"));
            match order.await.unwrap() {
                Some(Ok(())) => {
                    assert_eq!(times, 1, "order {number} was accepted");
                    self.seen.orders_taken += 1;
                }
                Some(Err(Unstored::Refused(_))) => {
                    assert_eq!(times, 0, "order {number} was refused");
                    self.seen.orders_refused += 1;
                }
                Some(Err(Unstored::InDoubt(_))) | None => assert!(times <= 1, "order {number} was taken {times} times"),
            }
        }
    }
}

fn run_all(kind: Kind, usual: u64, check: impl AsyncFn(&mut Schedule)) -> Seen {
    let count = std::env::var("SCHEDULES").map_or(usual, |count| count.parse().unwrap());
    let seen = (0..count).fold(Seen::default(), |seen, seed| {
        let run = async {
            let mut schedule = Schedule::new(kind, seed, seen);
            schedule.run(STEPS[usize::from(seed % 40 == 0)]).await;
            check(&mut schedule).await;
            schedule.seen
        };
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| simulate(run)))
            .unwrap_or_else(|_| panic!("seed {seed}"))
    });
    println!("{count} schedules: {seen:?}");
    seen
}

#[test]
fn a_lockstep_run_with_faults_is_the_run_without() {
    let unbroken = simulate(async {
        let (cluster, mut game) = (Cluster::new(0, 1, |_| ()), Game::new(7, |_| ()));
        game.play_ticks(&cluster.servers[0], u64::from(STEPS[1]) + 10).await;
        game.yard.started
    });
    for action in ["walk", "crouch", "note(told", "note(job"] {
        assert!(unbroken.iter().any(|(tick, _, started)| *tick < 10 && started.starts_with(action)), "no {action}");
    }
    let seen = run_all(Kind::Lockstep, 700, async |schedule| {
        let Game { tick: end, yard, .. } = &schedule.game;
        assert_eq!(yard.started, unbroken[..unbroken.partition_point(|(tick, ..)| tick < end)]);
        assert_eq!(schedule.resyncs(), 0);
    });
    assert!(seen.recoveries > 0 && seen.kills_at_commit > 0);
}

#[test]
fn operators_goals_and_reloads_are_taken_once_whatever_breaks() {
    let seen = run_all(Kind::Meddled, 1150, async |schedule| {
        schedule.check_against_an_unbroken_world();
        schedule.check_orders().await;
    });
    let Seen { kills_at_commit, faults_with_frames_in_flight, orders_taken, orders_refused, .. } = seen;
    let counts = [kills_at_commit, faults_with_frames_in_flight, orders_taken, orders_refused];
    assert!(!counts.contains(&0) && seen.orders_during_replay > 0 && seen.reloads > 0);
    assert!(seen.guesses_taken > 0 && seen.guesses_that_crossed > 0);
}

#[test]
fn a_body_that_keeps_no_frames_is_resynced_and_its_minds_go_on() {
    let seen = run_all(Kind::Forgetful, 150, async |schedule| {
        schedule.seen.resyncs += schedule.resyncs();
        let before = schedule.game.yard.started.len();
        schedule.game.play_ticks(&schedule.cluster.servers[0], 8).await;
        let yard = &schedule.game.yard;
        assert!(yard.started.len() > before && yard.problems.is_empty(), "{:?}", yard.problems);
        let ids = BTreeSet::from_iter(yard.started.iter().map(|(_, id, _)| id));
        assert_eq!(ids.len(), yard.started.len(), "an action's id came again");
    });
    assert!(seen.resyncs > 0);
}
