// What the page knows and what the user has chosen, and the polls that keep it fresh.

import { Agent } from "./agent.js";
import { CallError, explainError, setToken } from "./api.js";
import { Poll } from "./poll.js";
import { Roster } from "./roster.js";
import { World } from "./world.js";

/** @import {Breakpoint, Entry, Place} from "./types.js" */
/** @typedef {"why" | "behaviors" | "source" | "intentions" | "beliefs" | "breakpoints"} Panel */

/** @type {Panel[]} */
const PANELS = ["why", "behaviors", "source", "intentions", "beliefs", "breakpoints"];
const NOTICE_MS = 8000;

/** @type {(world: string, agent?: string) => string} */
export const addressOf = (world, agent) => `#${new URLSearchParams({ world, ...(agent && { agent }) })}`;

export class App {
  roster = new Roster();
  /** @type {World | undefined} */
  world;
  /** @type {Agent | undefined} */
  agent;
  /** Why the last round of each poll failed. @type {Map<string, CallError>} */
  #troubles = new Map();
  /** Why the user's last order failed. */
  notice = "";
  #noticeTimer = 0;
  /** Whether the picture stands still while the world goes on. */
  frozen = false;
  /** The world that the user last asked to hold. @type {World | undefined} */
  #holding;
  /** @type {Panel | undefined} */
  #tab;
  /** Whether a narrow page shows the list of agents. */
  listing = false;
  timeline = {
    open: innerHeight >= 560,
    spanMs: 30_000,
    height: Math.round(Math.max(120, innerHeight * (innerWidth < 760 ? 0.22 : 0.28))),
  };

  #polls = [
    new Poll(() => this.#attempt("lists", () => this.#refreshLists()), 1000),
    new Poll(() => this.#attempt("open", () => this.#refreshOpen()), 200),
  ];

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
  }

  get trouble() {
    const troubles = [...this.#troubles.values()];
    return troubles.find(({ kind }) => kind === "locked") ?? troubles.at(0);
  }

  /** The panels that have a column of their own. The others share one, as tabs. */
  get pinned() {
    return PANELS.slice(0, [760, 1240].filter((width) => innerWidth >= width).length);
  }

  get tabs() {
    return PANELS.slice(this.pinned.length);
  }

  get tab() {
    return this.#tab && this.tabs.includes(this.#tab) ? this.#tab : this.tabs[0];
  }

  /** @param {Panel} panel */
  show(panel) {
    if (this.tabs.includes(panel)) this.#tab = panel;
    this.refresh();
  }

  /** Opens what the address names. */
  follow() {
    const address = new URLSearchParams(location.hash.slice(1));
    const [world, agent] = [address.get("world"), address.get("agent")];
    if (world !== this.world?.id) {
      this.world = world ? new World(world) : undefined;
      this.roster.scrollTop = 0;
    }
    if (agent !== this.agent?.name || this.agent.world !== this.world) {
      this.agent = this.world && agent ? new Agent(this.world, agent) : undefined;
      this.frozen = false;
    }
    this.listing = !this.agent;
    document.title = `${agent ? `${agent} · ` : ""}Mindwire inspector`;
    this.refresh();
  }

  refresh() {
    for (const poll of this.#polls) poll.now();
    this.redraw();
  }

  /** @param {string} token */
  unlock(token) {
    setToken(token);
    this.#troubles.clear();
    this.refresh();
  }

  /** Waits for the user's order, and shows what came of it. @param {Promise<unknown> | undefined} order */
  async carryOut(order) {
    this.notice = "";
    clearTimeout(this.#noticeTimer);
    this.redraw();
    try {
      await order;
    } catch (error) {
      this.notice = explainError(error);
      this.#noticeTimer = setTimeout(() => this.carryOut(undefined), NOTICE_MS);
    }
    this.refresh();
  }

  /** Plays or pauses a recording, holds or continues a lockstep world, and freezes the picture of any other. */
  togglePause() {
    const { world } = this;
    if (world?.state?.recording) world.togglePlaying();
    else if (world?.state?.held) return this.carryOut(world.resume(false));
    else if (world?.state?.realTime || this.frozen) this.frozen = !this.frozen;
    else return this.step(1);
    this.refresh();
  }

  /** Only a recording goes back. @param {number} ticks */
  step(ticks) {
    const { world } = this;
    if (world?.state?.recording) this.seek((world.sought ?? world.state.tick) + ticks);
    else if (ticks > 0 && !world?.state?.realTime) {
      this.#holding = world;
      this.carryOut(world?.resume(true));
    }
  }

  /** @param {number} tick */
  seek(tick) {
    if (!this.world) return;
    this.world.playing = undefined;
    this.world.goTo(tick);
    this.backToNow();
    this.refresh();
  }

  /** The breakpoints like this one that can stop the open agent. @param {Partial<Breakpoint>} like */
  breakpointsAt({ file = "", line = 0, phase = "", behavior = "" }) {
    return (this.world?.breakpoints ?? []).filter(
      (set) =>
        ["", this.agent?.name].includes(set.agent) &&
        (phase ? set.phase === phase && ["", behavior].includes(set.behavior) : set.file === file && set.line === line),
    );
  }

  /** @param {Partial<Breakpoint>} where @param {boolean} forAll Whether a new one stops every agent. */
  toggleBreakpoint(where, forAll) {
    const set = this.breakpointsAt(where);
    const agent = forAll ? "" : this.agent?.name;
    this.carryOut(set.length ? this.world?.clearBreakpoints(set) : this.world?.setBreakpoint({ ...where, agent }));
  }

  /** @param {Place} place */
  showPlace(place) {
    // A copy, so that a second click on the same place scrolls to it again.
    if (this.agent) [this.agent.place, this.agent.file] = [{ ...place }, place];
    this.show("source");
  }

  /** @param {Entry} entry @param {Entry[]} beside Others that happened too close by to have a mark of their own. */
  explain(entry, beside = [entry]) {
    this.show("why");
    this.carryOut(this.agent?.explain(entry, beside));
  }

  backToNow() {
    if (this.agent) [this.agent.moment, this.agent.timelineEnd] = [undefined, undefined];
    this.redraw();
  }

  async #refreshLists() {
    await this.roster.refresh(this.world?.id ?? "");
    const { worlds = [], page } = this.roster;
    // With one world, or one agent, there is nothing to choose.
    if (!this.world && worlds.length === 1) location.replace(addressOf(worlds[0].id));
    else if (!this.agent && page?.total === 1 && !page.search && page.world === this.world?.id)
      location.replace(addressOf(page.world, page.agents[0]?.name));
  }

  async #refreshOpen() {
    const { world, agent } = this;
    if (!world) return;
    await world.refresh();
    // A body shows that it runs in real time only by not waiting. The picture can still be kept.
    if (this.#holding === world && world.state?.realTime) [this.frozen, this.#holding] = [true, undefined];
    if (!world.gone) await agent?.refresh({ frozen: this.frozen, withBeliefs: this.tab === "beliefs" });
  }

  /** @param {string} name @param {() => Promise<void>} poll */
  async #attempt(name, poll) {
    // A token that was refused is not tried again and again.
    if (this.trouble?.kind === "locked") return;
    try {
      await poll();
      this.#troubles.delete(name);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      this.#troubles.set(name, error);
    }
    this.redraw();
  }
}
