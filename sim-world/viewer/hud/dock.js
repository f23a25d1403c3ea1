// The mind server's inspector, beside the world. It follows the selection until the user closes it.

import { byId } from "./dom.js";

/** @import {Inspector} from "../types.js" */

/** A narrower page has no room for it, and opens a window when it is asked to. */
const ROOM = matchMedia("(width >= 1000px)");

export class Dock {
  /** @type {Inspector | undefined} */
  #inspector;
  #agent = "";
  #wanted = true;
  #link = /** @type {HTMLAnchorElement} */ (byId("undock"));
  #shown = "";

  constructor() {
    byId("close-dock").addEventListener("click", () => this.toggle());
    ROOM.addEventListener("change", () => this.#update());
  }

  /** @param {Inspector} inspector */
  connect(inspector) {
    if (inspector.world !== this.#inspector?.world) this.#agent = "";
    this.#inspector = inspector;
    this.#update();
  }

  /** @param {string} agent */
  follow(agent) {
    this.#agent = agent;
    // The user may have gone to another agent in there, or its server may have been away.
    this.#shown = "";
    this.#update();
  }

  toggle() {
    if (!ROOM.matches) return this.#link.click();
    this.#wanted = !this.#wanted || !this.#agent;
    this.#update();
  }

  #update() {
    if (!this.#inspector) return;
    const { url, world } = this.#inspector;
    this.#link.href = `${url.replace(/\/?$/, "/")}#${new URLSearchParams({ world, agent: this.#agent })}`;
    const isOpen = this.#wanted && ROOM.matches && this.#agent !== "";
    byId("dock").hidden = !isOpen;
    // A closed inspector asks its server nothing.
    const address = isOpen ? this.#link.href : "about:blank";
    // Unlike `src`, this adds nothing to the browser's history.
    if (address !== this.#shown)
      /** @type {HTMLIFrameElement} */ (byId("inspector")).contentWindow?.location.replace(address);
    this.#shown = address;
  }
}
