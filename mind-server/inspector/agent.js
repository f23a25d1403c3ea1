// The agent that is open: its mind, beliefs and history as last seen, and what the user has picked in them.

import { call, explainError, unlessMissing } from "./api.js";

/** @import {Belief, Entry, Explanation, Mind, Place} from "./types.js" */
/** @import {World} from "./world.js" */
/** One mark of the timeline, which may stand for several entries. */
/** @typedef {{entry: Entry, beside: Entry[], explanation?: Explanation, error?: string}} Moment */

export const BELIEFS_A_PAGE = 200;
const MOST_ENTRIES = 20_000;

export class Agent {
  /** @type {Mind | undefined} */
  mind;
  gone = false;
  /** @type {Map<string, Entry>} */
  entries = new Map();
  /** When the first entry can have been noted. @type {number | undefined} */
  watchedSince;
  #cursor = "";
  beliefSearch = "";
  beliefOffset = 0;
  #beliefsAsked = "";
  /** @type {{beliefs: Belief[], total: number, offset: number} | undefined} */
  beliefs;
  /** @type {Moment | undefined} */
  moment;
  /** The place that the source view was last sent to. @type {Place | undefined} */
  place;
  /** The file that it shows, unless that is the main one. @type {{program: number, file: string} | undefined} */
  file;
  /** Where the timeline ends, while it does not follow the present. @type {number | undefined} */
  timelineEnd;
  /** What came of the last change to a goal and to a belief. @type {Record<string, {text: string, failed: boolean}>} */
  replies = {};

  /** @param {World} world @param {string} name */
  constructor(world, name) {
    this.world = world;
    this.name = name;
    this.address = { world: world.id, agent: name };
  }

  /** @param {{frozen: boolean, withBeliefs: boolean}} how Even a frozen page reads the history, or it would be lost. */
  async refresh({ frozen, withBeliefs }) {
    const [mind, history, beliefs] = await Promise.all([
      frozen && this.mind ? this.mind : unlessMissing(call("GetAgent", this.address)),
      unlessMissing(call("GetHistory", { ...this.address, cursor: this.#cursor })),
      withBeliefs ? this.#fetchBeliefs(frozen) : this.beliefs,
    ]);
    this.gone = !mind || !history;
    if (!mind || !history) return;
    if (history.restarted) this.#startAfresh();
    await this.world.sources.fetchFor(mind);
    [this.mind, this.beliefs, this.#cursor] = [mind, beliefs, history.cursor];
    this.watchedSince ??= history.sinceMs;
    for (const entry of history.entries) this.entries.set(entry.id, entry);
    for (const [id, { ongoing }] of this.entries) {
      if (this.entries.size <= MOST_ENTRIES) break;
      if (!ongoing) this.entries.delete(id);
    }
  }

  /** @param {boolean} frozen */
  async #fetchBeliefs(frozen) {
    const page = { search: this.beliefSearch, offset: this.beliefOffset, limit: BELIEFS_A_PAGE };
    if (frozen && this.#beliefsAsked === JSON.stringify(page)) return this.beliefs;
    const found = await unlessMissing(call("ListBeliefs", { ...this.address, ...page }));
    this.#beliefsAsked = JSON.stringify(page);
    if (found && page.offset >= found.total) this.beliefOffset = 0;
    return found && { ...found, offset: page.offset };
  }

  /** The timeline is another one: a recording has moved, or the world has begun anew. */
  #startAfresh() {
    this.entries.clear();
    [this.watchedSince, this.timelineEnd, this.moment] = [undefined, undefined, undefined];
  }

  /** @param {Entry} entry @param {Entry[]} beside */
  async explain(entry, beside) {
    /** @type {Moment} */
    const moment = { entry, beside };
    this.moment = moment;
    try {
      const explanation = await call("ExplainEntry", { ...this.address, entry: entry.id });
      await this.world.sources.fetchFor(explanation);
      moment.explanation = explanation;
    } catch (error) {
      moment.error = explainError(error);
    }
  }

  /**
   * Says whether the world took it.
   * @param {"add" | "drop"} verb @param {"goal" | "belief"} what @param {string} term @param {number} [priority]
   */
  async operate(verb, what, term, priority) {
    const change = { [`${verb}_${what}`]: term, ...(priority !== undefined && { priority: { value: priority } }) };
    try {
      await call("Operate", { ...this.address, ...change });
      const text = `Asked to ${verb} \`${term}\`, from the next frame on.`;
      this.replies[what] = { text, failed: false };
    } catch (error) {
      this.replies[what] = { text: explainError(error), failed: true };
    }
    return !this.replies[what].failed;
  }
}
