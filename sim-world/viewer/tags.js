// Finds room for name tags, so that they cover neither faces nor each other. Everything is in screen pixels.

import { ease } from "./maths.js";

/** @import {Box} from "./maths.js" */
/** @import {Point} from "./types.js" */
/** @typedef {{id: number, body: Box, width: number, height: number}} Tag */

const GAP = 3;
/** In covered square pixels: what each spot costs over the one before, and what a move must gain. */
const COST = { rank: 15, move: 45 };

/**
 * Where the middle of a tag's top edge may go, from the middle of its owner's feet. The first is the usual one.
 * @type {(tag: Tag) => Point[]}
 */
function spots({ body, width, height }) {
  const [aside, tall] = [(body.right - body.left + width) / 2 + GAP, body.bottom - body.top];
  const level = -(tall + height) / 2;
  return [
    [0, GAP],
    [-width / 3, GAP],
    [width / 3, GAP],
    [-aside, level],
    [aside, level],
    [0, -tall - height - GAP],
    [0, height + 2 * GAP],
  ];
}

/** @type {(tag: Tag, spot: Point) => Box} */
function boxAt({ body, width, height }, [x, y]) {
  const [left, top] = [(body.left + body.right - width) / 2 + x, body.bottom + y];
  return { left, top, right: left + width, bottom: top + height };
}

/** @type {(a: Box, b: Box) => number} */
const covered = (a, b) =>
  Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) *
  Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));

export class Tags {
  /** Whether a tag is still sliding to its spot. */
  moving = false;
  /** @type {Map<number, {spot: number, offset: Point}>} */
  #last = new Map();

  /**
   * @param {Tag[]} tags
   * @param {Box[]} others What else should stay uncovered.
   * @param {Box} screen
   * @param {number} seconds Since the last call.
   * @returns {Box[]} Where each tag is now.
   */
  place(tags, others, screen, seconds) {
    const taken = [...others, ...tags.map((tag) => tag.body)];
    const before = this.#last;
    [this.#last, this.moving] = [new Map(), false];
    return tags.map((tag) => {
      const [last, choices] = [before.get(tag.id), spots(tag)];
      const costs = choices.map((choice, spot) => {
        const box = boxAt(tag, choice);
        const hidden = taken.reduce(
          (sum, other) => sum + covered(box, other),
          tag.width * tag.height - covered(box, screen),
        );
        return hidden + (spot > 0 ? COST.move + spot * COST.rank : 0) - (spot === last?.spot ? COST.move : 0);
      });
      const spot = costs.indexOf(Math.min(...costs));
      const [target, from] = [choices[spot], last?.offset ?? choices[spot]];
      /** @type {Point} */
      const offset = [ease(from[0], target[0], seconds, 12), ease(from[1], target[1], seconds, 12)];
      taken.push(boxAt(tag, target));
      this.#last.set(tag.id, { spot, offset });
      this.moving ||= offset[0] !== target[0] || offset[1] !== target[1];
      return boxAt(tag, offset);
    });
  }
}
