//! A run with a viewer, which sets its pace.

use super::{Options, Run, RunError};
use crate::picture;
use crate::viewer::{Event, Inspector, Site, Viewer};
use std::time::{Duration, Instant};
use tokio::net::TcpListener;

/// Minds that take longer than this over one tick are most likely held.
const THINKING: Duration = Duration::from_secs(1);

impl Run {
    /// A scenario that has ended stays on view.
    pub(super) async fn watched(&mut self, listener: TcpListener, options: &mut Options) -> Result<(), RunError> {
        let (url, lockstep) = (&options.mind_url, options.lockstep);
        let inspector = Inspector {
            url: options.inspector_url.clone().unwrap_or_else(|| url.clone()),
            world: options.world_id.clone().unwrap_or_default(),
        };
        let site = Site { hosts: options.viewer_hosts.clone(), networks: options.viewer_networks.clone(), inspector };
        let mut viewer = Viewer::serve(listener, picture::layout(&self.game.world), site);
        self.show(&mut viewer);
        let mut asked = Instant::now();
        loop {
            let awaits_minds = lockstep && !self.exchanged;
            if self.is_at_last_tick() && !awaits_minds {
                return Ok(());
            }
            // The page is served while the minds think, or stand at a breakpoint.
            let (tick, time) = self.now();
            let event = tokio::select! {
                biased;
                exchanged = self.attend(lockstep, tick, time), if awaits_minds || !lockstep => exchanged.map(|()| Event::Look)?,
                event = viewer.next() => event,
            };
            match event {
                Event::Tick if lockstep => {
                    let is_held = !self.exchanged && asked.elapsed() > THINKING;
                    let held = is_held.then(|| "Waiting for the minds, which the inspector may hold.".to_owned());
                    viewer.set_status(self.status(url).or(held));
                    if self.exchanged {
                        asked = Instant::now();
                        self.advance();
                        continue;
                    }
                }
                Event::Tick => {
                    self.real_tick()?;
                    viewer.set_status(self.status(url));
                }
                Event::Drop { kind, at } | Event::Add { kind, at } => self.click(&viewer, &kind, at),
                Event::Look => {}
            }
            self.game.trace.flush().map_err(RunError::Trace)?;
            self.show(&mut viewer);
        }
    }

    /// Cancel-safe.
    async fn attend(&mut self, lockstep: bool, tick: u64, time: u64) -> Result<(), RunError> {
        if lockstep {
            return self.exchange().await;
        }
        // The page is shown the answers with the next tick.
        loop {
            self.connection.between_ticks(&mut self.layer, &mut self.game, tick, time).await?;
        }
    }

    fn status(&self, url: &str) -> Option<String> {
        match self.connection.is_attached() {
            false => Some(format!("Waiting for the mind server at {url}")),
            true => self.game.is_over().then(|| "Every goal has ended.".to_owned()),
        }
    }

    fn show(&self, viewer: &mut Viewer) {
        if picture::is_large(&self.game.world) {
            viewer.show_parts(|view| picture::part(&self.game, &self.layer, view));
        } else {
            viewer.show(|| picture::scene(&self.game, &self.layer));
        }
    }

    /// Time stands still while there are no minds, so that no order and no enemy comes without them.
    fn real_tick(&mut self) -> Result<(), RunError> {
        if self.connection.is_attached() {
            self.advance();
        }
        let (tick, time) = self.now();
        self.connection.real_time(&mut self.layer, &mut self.game, tick, time)?;
        self.observe()
    }

    fn click(&mut self, viewer: &Viewer, name: &str, at: [f64; 2]) {
        let model = &self.game.world.model;
        let kind = model.clicks.iter().copied().find(|&kind| model.kinds[kind].name == name);
        match kind.and_then(|kind| self.game.world.add(kind, Some(at.into()))) {
            Some(_) => self.game.settle(&mut self.layer),
            None => viewer.tell(format!("No room for {name} there.")),
        }
    }
}
