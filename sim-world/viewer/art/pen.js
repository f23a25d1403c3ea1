// Flat colour inside a brown outline: the few strokes that all the art is made of. Art is measured in centimetres.

import { TURN } from "../maths.js";
import { INK, SHADOW } from "./colour.js";

/** @typedef {string | Path2D} Path SVG path data, which is parsed once and kept, or a path made for the moment. */
/** @typedef {[x: number, y: number, radius: number]} Puff */

export const CENTIMETRES = 100;
const OUTLINE = 3.2;
/** @type {Map<string, Path2D>} */
const parsed = new Map();

/** @type {(path: Path) => Path2D} */
function toPath(path) {
  if (typeof path !== "string") return path;
  const found = parsed.get(path) ?? new Path2D(path);
  parsed.set(path, found);
  return found;
}

/** Path data with numbers that change, which must not be kept. @type {(data: string) => Path2D} */
export const sketch = (data) => new Path2D(data);

/** @type {(x: number, y: number, rx: number, ry: number, turn?: number) => Path2D} */
export function ellipse(x, y, rx, ry, turn = 0) {
  const path = new Path2D();
  path.ellipse(x, y, Math.abs(rx), Math.abs(ry), turn, 0, TURN);
  return path;
}

/** @type {(x: number, y: number, width: number, height: number, radius?: number) => Path2D} */
export function rounded(x, y, width, height, radius = 3) {
  const path = new Path2D();
  path.roundRect(x, y, width, height, Math.max(0, radius));
  return path;
}

export class Pen {
  /** @param {CanvasRenderingContext2D} context */
  constructor(context) {
    this.context = context;
  }

  /** Colour with no outline. @param {Path} path @param {string} fill */
  patch(path, fill) {
    this.context.fillStyle = fill;
    this.context.fill(toPath(path));
  }

  /** @param {Path} path */
  line(path, colour = INK, width = OUTLINE) {
    const { context } = this;
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.lineCap = "round";
    context.lineJoin = "round";
    context.stroke(toPath(path));
  }

  /**
   * @param {Path} path
   * @param {string} fill
   * @param {() => void} [markings] Drawn inside the shape and under its outline.
   */
  shape(path, fill, markings) {
    this.patch(path, fill);
    if (markings) this.inside(path, markings);
    this.line(path);
  }

  /** @param {Path} path @param {() => void} draw */
  inside(path, draw) {
    this.context.save();
    this.context.clip(toPath(path));
    draw();
    this.context.restore();
  }

  /** A thick outlined line. @param {Path} path @param {string} colour @param {number} width */
  limb(path, colour, width) {
    this.line(path, INK, width + 2 * OUTLINE);
    this.line(path, colour, width);
  }

  /** @param {number} x @param {number} y @param {number} rx @param {number} ry @param {string} fill */
  oval(x, y, rx, ry, fill, turn = 0) {
    this.shape(ellipse(x, y, rx, ry, turn), fill);
  }

  /** @param {number} x @param {number} y @param {number} rx @param {number} ry @param {string} fill */
  dot(x, y, rx, ry, fill, turn = 0) {
    this.patch(ellipse(x, y, rx, ry, turn), fill);
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height @param {string} fill */
  box(x, y, width, height, fill, radius = 3) {
    this.shape(rounded(x, y, width, height, radius), fill);
  }

  /** @param {number} rx */
  shadow(rx, ry = rx * 0.3) {
    this.dot(0, 0, rx, ry, SHADOW);
  }

  /**
   * Discs with one outline round them all.
   * @param {Puff[]} puffs @param {string} fill @param {() => void} [markings]
   */
  cloud(puffs, fill, markings) {
    const path = new Path2D();
    for (const [x, y, radius] of puffs) path.addPath(ellipse(x, y, radius, radius));
    this.line(path, INK, 2 * OUTLINE);
    this.patch(path, fill);
    if (markings) this.inside(path, markings);
  }

  /**
   * Draws with the origin moved, then turned clockwise, then scaled.
   * @param {{x?: number, y?: number, turn?: number, scale?: number, flip?: number, alpha?: number}} place
   * @param {() => void} draw
   */
  at({ x = 0, y = 0, turn = 0, scale = 1, flip = 1, alpha = 1 }, draw) {
    const { context } = this;
    context.save();
    context.translate(x, y);
    context.rotate(turn);
    context.scale(scale * flip, scale);
    context.globalAlpha *= alpha;
    draw();
    context.restore();
  }
}
