//! A server's Prometheus metrics. No label names a world or an agent, so the series are few however many come and go.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use mind_core::Tally;
use mindwire_proto::v1::RefusalKind;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

/// Counters that differ in one label.
type Counters = Family<[(&'static str, String); 1], Counter>;

pub struct Metrics {
    registry: Registry,
    frames: Arc<Frames>,
    worlds_loaded: Gauge,
    attachments: Counters,
    refusals: Counters,
    checkpoints: [Counter; 2],
    checkpoint_seconds: Histogram,
    checkpoint_bytes: Counter,
}

/// What frames add to. Each series is looked up once, at the start.
struct Frames {
    seconds: Histogram,
    worlds: Gauge,
    agents: Gauge,
    events: [Counter; 4],
    started: Counter,
    ended: [Counter; 3],
    exhausted: Counter,
}

/// Counts one attached world and its agents, until it is dropped.
pub struct Meter {
    frames: Arc<Frames>,
    agents: AtomicI64,
}

impl Default for Metrics {
    fn default() -> Metrics {
        let mut registry = Registry::with_prefix("mindwire");
        let into = &mut registry;
        let events = add(into, "events", "What has reached the minds");
        let actions = add(into, "actions", "Actions that have ended");
        let frames = Frames {
            seconds: seconds(into, "frame_seconds", "The time that the minds take to answer a frame", 0.000_05),
            worlds: add(into, "worlds", "Worlds whose body is attached"),
            agents: add(into, "agents", "Agents in those worlds"),
            events: series(&events, "kind", ["percept", "sense", "goal", "message"]),
            started: add(into, "actions_started", "Actions that have been started"),
            ended: series(&actions, "outcome", ["succeeded", "failed", "cancelled"]),
            exhausted: add(into, "budgets_exhausted", "Times that an agent has used up its steps for a frame"),
        };
        let attachments = add(into, "attachments", "Hellos that have been accepted");
        series(&attachments, "how", ["new", "exact", "resync", "load"]);
        Metrics {
            frames: Arc::new(frames),
            attachments,
            worlds_loaded: add(into, "worlds_loaded", "Worlds in memory, with a body or without"),
            refusals: add(into, "refusals", "Streams that have been refused"),
            checkpoints: series(&add(into, "checkpoints", "Checkpoints written"), "outcome", ["succeeded", "failed"]),
            checkpoint_seconds: seconds(into, "checkpoint_seconds", "The time that a checkpoint takes", 0.000_5),
            checkpoint_bytes: add(into, "checkpoint_bytes", "The size of the checkpoints that have been stored"),
            registry,
        }
    }
}

impl Metrics {
    /// `how` is `new`, `exact`, `resync` or `load`.
    #[must_use = "the world counts as attached until its meter is dropped"]
    pub fn attached(&self, how: &'static str) -> Meter {
        self.attachments.get_or_create(&[("how", how.to_owned())]).inc();
        self.frames.worlds.inc();
        Meter { frames: self.frames.clone(), agents: AtomicI64::new(0) }
    }

    pub fn refused(&self, kind: RefusalKind) {
        let kind = kind.as_str_name().trim_start_matches("REFUSAL_KIND_").to_ascii_lowercase();
        self.refusals.get_or_create(&[("kind", kind)]).inc();
    }

    pub fn checkpoint(&self, ok: bool, duration: Duration, bytes: usize) {
        let [succeeded, failed] = &self.checkpoints;
        self.checkpoint_seconds.observe(duration.as_secs_f64());
        if ok {
            succeeded.inc();
            self.checkpoint_bytes.inc_by(bytes as u64);
        } else {
            failed.inc();
        }
    }

    /// The text that a scrape gets, in the OpenMetrics format.
    pub fn expose(&self, worlds_loaded: usize) -> String {
        self.worlds_loaded.set(worlds_loaded as i64);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("a String takes any text");
        text
    }
}

impl Meter {
    pub fn frame(&self, duration: Duration, tally: Tally) {
        let Frames { seconds, agents, events, started, ended, exhausted, .. } = &*self.frames;
        seconds.observe(duration.as_secs_f64());
        agents.inc_by(tally.agents as i64 - self.agents.swap(tally.agents as i64, Ordering::Relaxed));
        let events = events.iter().zip([tally.percepts, tally.senses, tally.goals, tally.messages]);
        let ended = ended.iter().zip([tally.succeeded, tally.failed, tally.cancelled]);
        let counts = events.chain(ended).chain([(started, tally.started), (exhausted, tally.exhausted)]);
        // All worlds share the counters, and most frames leave most of them alone.
        for (counter, count) in counts.filter(|(_, count)| *count > 0) {
            counter.inc_by(count);
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.frames.agents.dec_by(*self.agents.get_mut());
        self.frames.worlds.dec();
    }
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

/// Its buckets double from `least`, up to about 65,000 times that.
fn seconds(registry: &mut Registry, name: &str, help: &str, least: f64) -> Histogram {
    let histogram = Histogram::new(exponential_buckets(least, 2.0, 17));
    registry.register(name, help, histogram.clone());
    histogram
}

/// Makes the series at once, since a rate needs to see a counter at 0.
fn series<const N: usize>(counters: &Counters, label: &'static str, values: [&str; N]) -> [Counter; N] {
    values.map(|value| counters.get_or_create_owned(&[(label, value.to_owned())]))
}
