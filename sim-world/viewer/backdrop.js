// The ground, painted in tiles that are kept, so that a frame only has to copy it.

import { drawGround, WOODS } from "./art/ground.js";
import { CENTIMETRES, Pen } from "./art/pen.js";
import { overlap } from "./maths.js";

/** @import {Camera} from "./camera.js" */
/** @import {Plots} from "./plots.js" */
/** @import {Point} from "./types.js" */

/** In device pixels. */
const TILE = 512;
/** While the zoom changes, old tiles are stretched. They are painted anew once it has rested for this many milliseconds. */
const REST = 150;

export class Backdrop {
  /** @type {Map<string, HTMLCanvasElement>} */
  #tiles = new Map();
  /** Device pixels to the metre that the tiles have, and that the last frame wanted. */
  #painted = 0;
  #wanted = 0;
  #wantedSince = 0;

  /** @param {Point} size @param {Plots} plots */
  constructor(size, plots) {
    this.size = size;
    this.plots = plots;
  }

  /** Pixels to the metre that the tiles were painted for. @param {number} ratio */
  scale(ratio) {
    return this.#painted / ratio;
  }

  /** Whether the last frame was stretched. */
  get blurred() {
    return this.#painted !== this.#wanted;
  }

  /** @param {CanvasRenderingContext2D} context @param {Camera} camera @param {number} ratio Device pixels to one. */
  draw(context, camera, ratio) {
    this.#chooseScale(camera.scale * ratio);
    const { view } = camera;
    const metres = TILE / this.#painted;
    /** @type {(tile: number, start: number) => number} */
    const edge = (tile, start) => Math.round((tile * metres - start) * this.#wanted + 0.001);
    const shown = new Map();
    context.resetTransform();
    for (let row = Math.floor(view.top / metres); row * metres < view.bottom; row++) {
      for (let column = Math.floor(view.left / metres); column * metres < view.right; column++) {
        const key = `${column} ${row}`;
        const tile = this.#tiles.get(key) ?? this.#paint(column * metres, row * metres, metres, ratio);
        const [x, y] = [edge(column, view.left), edge(row, view.top)];
        context.drawImage(tile, x, y, edge(column + 1, view.left) - x, edge(row + 1, view.top) - y);
        shown.set(key, tile);
      }
    }
    this.#tiles = shown;
  }

  /** @param {number} wanted */
  #chooseScale(wanted) {
    if (wanted !== this.#wanted) [this.#wanted, this.#wantedSince] = [wanted, performance.now()];
    const stretch = wanted / this.#painted;
    if (this.blurred && (stretch > 2 || stretch < 0.6 || performance.now() - this.#wantedSince > REST)) {
      this.#painted = wanted;
      this.#tiles.clear();
    }
  }

  /** @param {number} left @param {number} top @param {number} metres @param {number} ratio */
  #paint(left, top, metres, ratio) {
    const tile = Object.assign(document.createElement("canvas"), { width: TILE, height: TILE });
    const context = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d", { alpha: false }));
    const pen = new Pen(context);
    const view = { left, top, right: left + metres, bottom: top + metres };
    context.fillStyle = WOODS;
    context.fillRect(0, 0, TILE, TILE);
    context.scale(this.#painted / CENTIMETRES, this.#painted / CENTIMETRES);
    context.translate(-left * CENTIMETRES, -top * CENTIMETRES);
    drawGround(pen, this.size, view, this.#painted / ratio);
    if (this.plots.areStamped(this.#painted / ratio)) this.plots.stamp(pen, view, this.#painted);
    for (const { at, box, draw } of this.plots.near(view, this.#painted / ratio).floors) {
      if (overlap(box, view)) pen.at({ x: at[0] * CENTIMETRES, y: at[1] * CENTIMETRES }, () => draw(pen, 0));
    }
    return tile;
  }
}
