// Which part of the world is on the canvas. Screen points are CSS pixels from its top left corner.

import { clamp, ease } from "./maths.js";

/** @import {Box} from "./maths.js" */
/** @import {Point} from "./types.js" */

const MAX_SCALE = 260;
/** Metres shown round a fitted world. What stands at its far edge rises above it. */
const MARGIN = { side: 0.7, top: 1.9, bottom: 0.8 };

export class Camera {
  /** @type {Point} */
  centre = [0, 0];
  /** Pixels to the metre. */
  scale = 40;
  width = 1;
  height = 1;
  /** Whether it shows the whole world, and so should after a resize too. */
  fitted = true;
  /** Whether it keeps the selected character in the middle. */
  following = false;
  /** @type {Point} */
  #world = [1, 1];

  /** @param {Point} size Keeps the view if the world is as large as the last one. */
  enter(size) {
    if (String(size) === String(this.#world)) return;
    this.#world = size;
    this.fit();
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    [this.width, this.height] = [Math.max(1, width), Math.max(1, height)];
    if (this.fitted) this.fit();
  }

  fit() {
    this.scale = this.#fittingScale();
    this.centre = [this.#world[0] / 2, (this.#world[1] + MARGIN.bottom - MARGIN.top) / 2];
    [this.fitted, this.following] = [true, false];
  }

  /** @param {number} dx @param {number} dy Pixels by which the world is dragged. */
  drag(dx, dy) {
    this.following = false;
    this.#lookAt(this.centre[0] - dx / this.scale, this.centre[1] - dy / this.scale);
  }

  /** @param {number} factor @param {Point} pivot The screen point that stays where it is. */
  zoom(factor, pivot = [this.width / 2, this.height / 2]) {
    const [x, y] = this.toWorld(pivot);
    const before = this.scale;
    this.scale = clamp(before * factor, this.#fittingScale() * 0.7, MAX_SCALE);
    const kept = this.following ? 1 : before / this.scale;
    this.#lookAt(x + (this.centre[0] - x) * kept, y + (this.centre[1] - y) * kept);
  }

  /** @param {Point} point @param {number} seconds */
  glideTo([x, y], seconds) {
    this.#lookAt(ease(this.centre[0], x, seconds, 4), ease(this.centre[1], y, seconds, 4));
  }

  /** @param {Point} point @returns {Point} */
  toWorld([x, y]) {
    return [this.centre[0] + (x - this.width / 2) / this.scale, this.centre[1] + (y - this.height / 2) / this.scale];
  }

  /** @param {Point} point @returns {Point} */
  toScreen([x, y]) {
    return [(x - this.centre[0]) * this.scale + this.width / 2, (y - this.centre[1]) * this.scale + this.height / 2];
  }

  /** @returns {Box} What it shows, in metres. */
  get view() {
    const [left, top] = this.toWorld([0, 0]);
    const [right, bottom] = this.toWorld([this.width, this.height]);
    return { left, top, right, bottom };
  }

  /** How much larger than life characters and small things are drawn, so that they can be read from far away. */
  get boost() {
    return clamp(Math.sqrt(50 / this.scale), 1, 1.3);
  }

  /** The same for as long as the view is. */
  get key() {
    return `${this.centre} ${this.scale} ${this.width} ${this.height}`;
  }

  #fittingScale() {
    const [width, height] = this.#world;
    const fitting = Math.min(
      this.width / (width + 2 * MARGIN.side),
      this.height / (height + MARGIN.top + MARGIN.bottom),
    );
    return Math.min(fitting, MAX_SCALE / 2);
  }

  /** @param {number} x @param {number} y */
  #lookAt(x, y) {
    this.centre = [clamp(x, 0, this.#world[0]), clamp(y, -MARGIN.top, this.#world[1])];
    this.fitted = false;
  }
}
