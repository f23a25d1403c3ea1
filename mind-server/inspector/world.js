// The world that is open: how it stands, its breakpoints, and the ways to move it on.

import { call, unlessMissing } from "./api.js";
import { Sources } from "./sources.js";

/** @import {Breakpoint, Hit, WorldState} from "./types.js" */

export class World {
  /** As last seen. @type {WorldState | undefined} */
  state;
  gone = false;
  /** @type {Breakpoint[]} */
  breakpoints = [];
  /** @type {Hit[]} */
  hits = [];
  /** The tick that a recording is on its way to. @type {number | undefined} */
  sought;
  /** When a recording began to play, and from where. @type {{since: number, tick: number} | undefined} */
  playing;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.sources = new Sources(id);
  }

  async refresh() {
    await this.#seek();
    const found = await unlessMissing(call("GetWorld", { world: this.id }));
    this.gone = !found;
    if (!found) return;
    await this.sources.fetchFor(found.hits);
    [this.state, this.breakpoints, this.hits] = [found.world, found.breakpoints, found.hits];
  }

  /** The hits at the present moment, which are what holds a held world. */
  get freshHits() {
    return this.hits.filter(({ tick }) => tick === this.state?.tick);
  }

  /** @param {number} tick */
  goTo(tick) {
    const { firstTick = 0, lastTick = 0 } = this.state ?? {};
    this.sought = Math.min(Math.max(Math.round(tick), firstTick), lastTick);
  }

  togglePlaying() {
    const { tick = 0, firstTick = 0, lastTick = 0 } = this.state ?? {};
    this.playing = this.playing ? undefined : { since: Date.now(), tick: tick < lastTick ? tick : firstTick };
  }

  async #seek() {
    if (this.playing && this.state) {
      const { tick, timeMs, lastTick } = this.state;
      const tickMs = timeMs / tick || 50;
      this.goTo(this.playing.tick + (Date.now() - this.playing.since) / tickMs);
      if (this.sought === lastTick) this.playing = undefined;
    }
    const tick = this.sought;
    if (tick === undefined) return;
    try {
      this.state = (await call("Seek", { world: this.id, tick })).world;
    } finally {
      if (this.sought === tick) this.sought = undefined;
    }
  }

  /** @param {boolean} step */
  resume(step) {
    return call("Resume", { world: this.id, step });
  }

  /** @param {Partial<Breakpoint>} breakpoint */
  setBreakpoint(breakpoint) {
    return call("SetBreakpoint", { world: this.id, breakpoint });
  }

  /** @param {Breakpoint[]} breakpoints */
  clearBreakpoints(breakpoints) {
    return Promise.all(breakpoints.map(({ id }) => unlessMissing(call("ClearBreakpoint", { world: this.id, id }))));
  }
}
