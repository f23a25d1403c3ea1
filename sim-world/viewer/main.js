// Starts the page.

import { App } from "./app.js";
import { byId } from "./hud/dom.js";

/** Exported for the browser tests and the console. */
export const app = new App(/** @type {HTMLCanvasElement} */ (byId("world")));

let last = performance.now();

/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  app.frame(Math.max(0, now - last) / 1000);
  last = now;
}

requestAnimationFrame(frame);
