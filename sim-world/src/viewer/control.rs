//! What a page may ask for. Nothing reaches the world unchecked.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::scene::{Layout, Offer, Point, View};
use super::{Event, Shared};

const SPEEDS: RangeInclusive<f64> = 0.1..=64.0;

/// A message from a page.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Control {
    /// The page has drawn the last scene and wants the next.
    Ready,
    /// The page has another part of the world in view.
    Look {
        view: View,
    },
    Pause {
        paused: bool,
    },
    /// Pauses, and advances by one tick.
    Step,
    Speed {
        speed: f64,
    },
    Drop {
        kind: String,
        at: Point,
    },
    Add {
        kind: String,
        at: Point,
    },
}

/// Why a control was not carried out.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("the viewer does not understand this control: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("a speed must be from {} to {}, not {speed}", SPEEDS.start(), SPEEDS.end())]
    Speed { speed: f64 },
    #[error("this world does not offer `{0}`")]
    NotOffered(String),
    #[error("({}, {}) is outside the world", .0[0], .0[1])]
    Outside(Point),
    #[error("the world is busy: try again")]
    Busy,
}

impl Control {
    pub fn apply(self, shared: &Shared) -> Result<(), Refusal> {
        let layout = &shared.layout;
        let queue = |event| shared.events.try_send(event).map_err(|_| Refusal::Busy);
        match self {
            Self::Ready | Self::Look { .. } => {}
            Self::Pause { paused } => shared.pace.send_modify(|pace| pace.paused = paused),
            Self::Step => {
                shared.pace.send_modify(|pace| pace.paused = true);
                queue(Event::Tick)?;
            }
            Self::Speed { speed } if SPEEDS.contains(&speed) => shared.pace.send_modify(|pace| pace.speed = speed),
            Self::Speed { speed } => return Err(Refusal::Speed { speed }),
            Self::Drop { kind, at } => {
                queue(Event::Drop { kind: offered(&layout.droppable, kind)?, at: inside(layout, at)? })?;
            }
            Self::Add { kind, at } => {
                queue(Event::Add { kind: offered(&layout.addable, kind)?, at: inside(layout, at)? })?;
            }
        }
        Ok(())
    }
}

fn offered(offers: &[Offer], kind: String) -> Result<String, Refusal> {
    if offers.iter().any(|offer| offer.kind == kind) { Ok(kind) } else { Err(Refusal::NotOffered(kind)) }
}

fn inside(layout: &Layout, at: Point) -> Result<Point, Refusal> {
    let within = at.iter().zip(layout.size).all(|(value, size)| (0.0..=size).contains(value));
    if within { Ok(at) } else { Err(Refusal::Outside(at)) }
}
