// The ground that one obstacle or place covers, on which its look plans what to draw.

import { boundsOf, clamp, cycle, dice } from "../maths.js";
import { tintOf } from "./colour.js";
import { CENTIMETRES, ellipse, rounded, sketch } from "./pen.js";

/** @import {Box} from "../maths.js" */
/** @import {Look, Point, Shape} from "../types.js" */
/** @import {Pen} from "./pen.js" */

/**
 * A part of the scenery. `at` and `box` are in metres, and it is drawn round `at`.
 * @typedef {{at: Point, box: Box, draw: (pen: Pen, clock: number) => void, hides?: boolean}} Piece
 * @typedef {{at: Point, radius: number}} Lamp
 * @typedef {{floors: Piece[], standing: Piece[], lamps: Lamp[]}} Plan
 */

/** However large a site is, it gets no more trees or posts than this. */
const MAX_PIECES = 600;

/** Its lengths are centimetres from its centre. */
export class Site {
  /**
   * @param {{look: Look, shape: Shape}} thing
   * @param {boolean} open Whether bodies walk into it.
   * @param {Plan} plan Receives the pieces.
   */
  constructor({ look, shape }, open, plan) {
    const { left, top, right, bottom } = boundsOf(shape);
    /** @type {Point} */
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    /** Half its width. */
    this.rx = (Math.abs(right - left) * CENTIMETRES) / 2;
    /** Half its depth. */
    this.ry = (Math.abs(bottom - top) * CENTIMETRES) / 2;
    this.round = shape.type === "circle";
    this.open = open;
    this.tint = tintOf(look);
    this.plan = plan;
    this.roll = dice(left * CENTIMETRES, top * CENTIMETRES);
  }

  /** Its footprint, grown by `margin`. @param {number} margin @param {number} corner */
  outline(margin = 0, corner = 40) {
    const [rx, ry] = [Math.max(1, this.rx + margin), Math.max(1, this.ry + margin)];
    return this.round ? ellipse(0, 0, rx, ry) : rounded(-rx, -ry, 2 * rx, 2 * ry, corner);
  }

  /** Its footprint with an uneven edge, as nature leaves it. @param {number} margin */
  ragged(margin = 0) {
    const [rx, ry] = [Math.max(1, this.rx + margin), Math.max(1, this.ry + margin)];
    const steps = [this.rx, this.ry].map((half) =>
      clamp(Math.round(half / (this.round ? 55 : 85)), this.round ? 3 : 2, 100),
    );
    const roll = dice(this.centre[0] * CENTIMETRES, this.centre[1] * CENTIMETRES);
    const wobble = () => (roll() - 0.4) * Math.min(26, this.rx / 4, this.ry / 4);
    const corners = [0, 1, 2, 3].flatMap((side) =>
      Array.from({ length: steps[side % 2] }, (_, step) => {
        const along = (2 * step) / steps[side % 2] - 1;
        const [x, y] = [
          [along, -1],
          [1, along],
          [-along, 1],
          [-1, -along],
        ][side];
        const out = this.round ? 1.03 / Math.hypot(x, y) : 1;
        return [x * out * (rx + wobble()), y * out * (ry + wobble())];
      }),
    );
    const between = (/** @type {number} */ n) =>
      [0, 1].map((axis) => (cycle(corners, n)[axis] + cycle(corners, n + 1)[axis]) / 2);
    return sketch(`M${between(corners.length - 1)}${corners.map((corner, n) => `Q${corner} ${between(n)}`).join("")}Z`);
  }

  /** Points that cover it, about `gap` apart. @param {number} gap @returns {Point[]} */
  spread(gap, jitter = 0.25) {
    const wanted = [this.rx, this.ry].map((half) => Math.max(1, Math.round((2 * half) / gap)));
    const thinning = Math.max(1, Math.sqrt((wanted[0] * wanted[1]) / MAX_PIECES));
    const [columns, rows] = wanted.map((count) => Math.min(MAX_PIECES, Math.ceil(count / thinning)));
    /** @type {(index: number, count: number) => number} */
    const across = (index, count) => (2 * (index + 0.5 + (count > 1 ? jitter * (2 * this.roll() - 1) : 0))) / count - 1;
    return Array.from({ length: columns * rows }, (_, n) => [
      across(n % columns, columns),
      across(Math.floor(n / columns), rows),
    ])
      .filter(([x, y]) => !this.round || Math.hypot(x, y) < 0.9)
      .map(([x, y]) => [x * this.rx, y * this.ry]);
  }

  /** Paint on the ground, which never moves. @param {(pen: Pen) => void} draw */
  floor(draw) {
    this.plan.floors.push(this.#piece([0, 0], this.rx + 150, this.ry + 150, this.ry + 150, draw));
  }

  /**
   * Something that stands at a point, and is sorted by depth with the characters.
   * @param {Point} at @param {{half: number, height: number, depth?: number, hides?: boolean}} size @param {Piece["draw"]} draw
   */
  stand(at, { half, height, depth = 30, hides }, draw) {
    this.plan.standing.push({ ...this.#piece(at, half, height, depth, draw), hides });
  }

  /** A light that shows at night. @param {Point} at @param {number} radius */
  lamp(at, radius) {
    this.plan.lamps.push({ at: this.#inWorld(at), radius: radius / CENTIMETRES });
  }

  /** @param {Point} point @returns {Point} */
  #inWorld([x, y]) {
    return [this.centre[0] + x / CENTIMETRES, this.centre[1] + y / CENTIMETRES];
  }

  /**
   * @param {Point} at @param {number} half @param {number} up @param {number} down @param {Piece["draw"]} draw
   * @returns {Piece}
   */
  #piece(at, half, up, down, draw) {
    const [left, top] = this.#inWorld([at[0] - half, at[1] - up]);
    const [right, bottom] = this.#inWorld([at[0] + half, at[1] + down]);
    return { at: this.#inWorld(at), box: { left, top, right, bottom }, draw };
  }
}
