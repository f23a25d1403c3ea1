//! The start of each stream: what the Hello asks for, and how the body goes on after the Welcome.

use super::{Break, Session, Stream, broken_rule, encoding};
use crate::performer::Performer;
use crate::proto::{self, Opening as Asks};
use crate::{Layer, Manifest, Notice, Opening};

/// The largest envelope that the server may send whole. Proxies commonly take four times as much.
const PART_BYTES: u32 = 1 << 20;

pub(super) fn asking_for(opening: &Opening, layer_fits_save: bool) -> Asks {
    match opening {
        Opening::NewGame => Asks::Unspecified,
        Opening::Resume => Asks::Resync,
        Opening::Load(_) if layer_fits_save => Asks::LoadExact,
        Opening::Load(_) => Asks::Load,
    }
}

impl Session {
    pub(super) fn hello<T>(&self, layer: &Layer<T>) -> proto::Hello {
        let (options, exchange) = (&self.options, &self.exchange);
        let recovery = (self.asks == Asks::Recover).then(|| proto::Recovery {
            answered: exchange.answered,
            mark: exchange.mark.clone(),
            first_kept: exchange.kept.first(),
        });
        let save = match &options.opening {
            Opening::Load(save) if recovery.is_none() => save.clone(),
            _ => Vec::new(),
        };
        proto::Hello {
            protocol_version: mindwire_proto::PROTOCOL_VERSION,
            world_id: options.world_id.clone(),
            seed: options.seed,
            bodies: layer.manifests().iter().map(Manifest::to_wire).collect(),
            plain_hrp: options.plain_hrp,
            trace: options.trace,
            token: options.token.clone().unwrap_or_default(),
            part_bytes: PART_BYTES,
            opening: self.asks.into(),
            instance: self.instance,
            dial: self.dials,
            epoch: self.epoch,
            recovery,
            save,
            last_action: layer.last_action(),
            packed: options.packed,
            transient: options.transient,
            anticipation: options.anticipate,
        }
    }

    pub(super) fn welcomed<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        welcome: &proto::Welcome,
    ) -> Result<(), Break> {
        let asked = self.asks;
        (self.epoch, self.packs) = (welcome.epoch, self.options.packed && welcome.packed);
        self.says_farewell = self.options.transient && welcome.transient;
        (self.anticipates, self.has_controls) = (self.options.anticipate && welcome.anticipation, welcome.controls);
        self.frames_in_flight = welcome.limits.map_or(0, |limits| limits.frames_in_flight).max(1);
        match (asked, welcome.exact) {
            (Asks::Recover | Asks::LoadExact, true) => self.send_again_after(welcome.last_frame)?,
            (_, true) => return Err(broken_rule("its Welcome is exact, which the Hello did not ask for")),
            // No answer has come yet, so the same opening and the same frames lose nothing, where a resync would.
            (Asks::Recover, false) if self.options.opening != Opening::Resume => {
                self.asks = asking_for(&self.options.opening, self.layer_fits_save);
                return Err(Break::Redial("it has lost the world's opening".into()));
            }
            (Asks::Unspecified | Asks::Load, false) if self.exchange.kept.last() > 0 => self.send_again_after(0)?,
            (_, false) if layer.has_history() => self.start_over(layer, body),
            (Asks::Unspecified, false) => {}
            (_, false) => layer.begin_afresh(),
        }
        self.asks = Asks::Recover;
        self.stream = if asked == Asks::Recover && welcome.exact { Stream::Replaying } else { Stream::Attached };

        let (world, url, remembered) = (&self.options.world_id, &self.options.url, welcome.agents);
        tracing::info!("attached world `{world}` to the mind server at {url}");
        let is_new_game = asked == Asks::Unspecified;
        if !welcome.exact && !is_new_game && self.exchange.kept.last() == 0 {
            tracing::info!("world `{world}` resynced, and the minds remember {remembered} of its agents");
            body.hear(Notice::Resynced { remembered });
        }
        Ok(())
    }

    fn send_again_after(&mut self, last_frame: u64) -> Result<(), Break> {
        let kept = &self.exchange.kept;
        let Some(frames) = kept.after(last_frame) else {
            let (first, last) = (kept.first(), kept.last());
            return Err(broken_rule(format!("it goes on after frame {last_frame}, but {first} to {last} are kept")));
        };
        self.outbox.extend(frames.map(|frame| if self.packs { frame } else { encoding::unpacked(frame) }));
        Ok(())
    }
}
