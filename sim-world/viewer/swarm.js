// The dots that stand for a crowd from far away.

import { bodyOf } from "./art/bodies.js";
import { INK } from "./art/colour.js";
import { model } from "./figure.js";
import { clamp, TURN } from "./maths.js";

/** @import {Camera} from "./camera.js" */
/** @import {Dots, Point} from "./types.js" */

export const OBJECT_COLOUR = "#b5613a";
/** With more than this, dots are squares with no outline, which are quicker to draw. */
const MOST_ROUND = 3000;

export class Swarm {
  /** Positions in metres, as x and y in turn, by colour. @type {Map<string, number[]>} */
  #groups = new Map();

  /** @param {Dots} dots */
  constructor(dots) {
    const { agents, looks, objects } = dots;
    const sample = model({ id: 0, look: { name: "", colour: null } }).agent;
    this.dots = dots;
    this.objects = objects.map((length) => length / 10);
    for (let n = 0; n < agents.length; n += 4) {
      [sample.id, sample.look] = [agents[n], looks[agents[n + 1]]];
      const colour = bodyOf(sample).colour(sample);
      if (!this.#groups.has(colour)) this.#groups.set(colour, []);
      this.#groups.get(colour)?.push(agents[n + 2] / 10, agents[n + 3] / 10);
    }
  }

  /** Pixels from the middle of an agent's dot to its edge. @param {Camera} camera */
  #radius({ scale }) {
    return clamp(1 + 0.75 * scale, 1.1, this.dots.agents.length / 4 > MOST_ROUND ? 1.8 : Math.max(3, 0.36 * scale));
  }

  /**
   * The context is in screen pixels.
   * @param {CanvasRenderingContext2D} context @param {Camera} camera @returns {number} How many agents are in view.
   */
  draw(context, camera) {
    const [radius, round] = [this.#radius(camera), this.dots.agents.length / 4 <= MOST_ROUND];
    const [left, top] = camera.toScreen([0, 0]);
    /** @type {(points: number[], colour: string, radius: number, round: boolean) => number} */
    const paint = (points, colour, radius, round) => {
      let count = 0;
      context.fillStyle = colour;
      for (let n = 0; n < points.length; n += 2) {
        const [x, y] = [left + points[n] * camera.scale, top + points[n + 1] * camera.scale];
        if (x < -radius || y < -radius || x > camera.width + radius || y > camera.height + radius) continue;
        count++;
        if (round) {
          context.beginPath();
          context.arc(x, y, radius, 0, TURN);
          context.fill();
        } else context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      }
      return count;
    };
    paint(this.objects, OBJECT_COLOUR, radius / 2, false);
    if (round) for (const points of this.#groups.values()) paint(points, INK, radius + 1, true);
    return [...this.#groups].reduce((count, [colour, points]) => count + paint(points, colour, radius, round), 0);
  }

  /** @param {Point} point @param {number} reach Metres. @returns {{id: number, distance: number} | undefined} */
  nearest([x, y], reach) {
    const { agents } = this.dots;
    let [id, least] = [/** @type {number | undefined} */ (undefined), reach ** 2];
    for (let n = 0; n < agents.length; n += 4) {
      const square = (agents[n + 2] / 10 - x) ** 2 + (agents[n + 3] / 10 - y) ** 2;
      if (square < least) [id, least] = [agents[n], square];
    }
    return id === undefined ? undefined : { id, distance: Math.sqrt(least) };
  }
}
