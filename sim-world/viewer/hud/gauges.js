// Emotion bars with their thresholds.

import { colourOf } from "../mood.js";
import { changed, make, setText } from "./dom.js";

/** @import {Emotion, Threshold} from "../types.js" */

export class Gauges {
  /** @param {"upright" | "labelled"} style Small as in the paper's figure, or lying with names and numbers. */
  constructor(style) {
    this.element = make("span", `gauges ${style}`);
  }

  /** @param {Emotion[]} emotions */
  update(emotions) {
    const marks = emotions.map(({ name, thresholds }) => [name, thresholds]);
    if (changed(this.element, marks)) this.element.replaceChildren(...emotions.map(gauge));
    for (const [index, { level }] of emotions.entries()) {
      const element = /** @type {HTMLElement} */ (this.element.children[index]);
      element.style.setProperty("--level", level.toFixed(3));
      setText(element.children[1], level.toFixed(2));
    }
  }
}

/** @type {(emotion: Emotion) => HTMLElement} */
function gauge({ name, thresholds }) {
  const bar = make("span", "bar", ...thresholds.map(mark));
  const beliefs = make("span", "beliefs", ...thresholds.map(belief));
  const element = make("span", "gauge", make("span", "emotion", name), make("span", "level"), bar, beliefs);
  element.title = name;
  element.style.setProperty("--colour", colourOf(name));
  return element;
}

/** @type {(threshold: Threshold) => HTMLElement} */
function mark({ level, holds }) {
  const element = make("span", holds ? "mark holds" : "mark");
  element.style.setProperty("--at", String(level));
  return element;
}

/** @type {(threshold: Threshold) => HTMLElement} */
function belief({ belief: name, above, level, until, holds }) {
  const [from, to] = [level, until].map((value) => Number(value.toFixed(2)));
  const rule = `${above ? "above" : "below"} ${from}${from === to ? "" : ` until ${to}`}`;
  return make("span", holds ? "belief holds" : "belief", make("b", "", name), ` ${rule}`);
}
