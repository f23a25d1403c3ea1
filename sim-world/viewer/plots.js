// The scenery that is in view. A crowd's world repeats that of one plot, which is planned only once.

import { CENTIMETRES, Pen } from "./art/pen.js";
import { planScenery } from "./art/scenery.js";
import { boundsOf, clamp } from "./maths.js";

/** @import {Piece, Plan} from "./art/site.js" */
/** @import {Box} from "./maths.js" */
/** @import {Layout, Obstacle, Point, Shape} from "./types.js" */
/** @typedef {Plan & {obstacles: Obstacle[]}} Scenery */
/** @typedef {Scenery & {stamp?: HTMLCanvasElement, scale?: number}} Plot */

/** Metres by which a drawing may reach beyond its footprint. */
const REACH = 5;
/** Pixels to the metre below which plots are stamped on the ground, behind everybody. */
const STAMPED_BELOW = 14;
/** With more than this in view they are stamped too. */
const MOST_DRAWN = 60;
/** Square pixels below which a plot is left out. */
const LEAST_AREA = 600;
/** The longest side of a stamp, in pixels. */
const LARGEST_STAMP = 1000;

export class Plots {
  /** Those at the far edges have less room, and so lack some of it. @type {Map<string, Plot>} */
  #byRoom = new Map();

  /** @param {Layout} layout */
  constructor(layout) {
    const { plot, places, obstacles } = layout;
    const once = plot ? { places: places.filter(({ name }) => name), obstacles: [] } : layout;
    this.layout = layout;
    /** @type {Scenery} */
    this.once = { ...planScenery({ ...layout, ...once }), obstacles: once.obstacles };
    this.repeated = plot ? { places: places.filter(({ name }) => !name), obstacles } : { places: [], obstacles: [] };
    /** What the drawings of a plot cover, from its corner. */
    this.box = [...this.repeated.places, ...this.repeated.obstacles]
      .map(({ shape }) => boundsOf(shape))
      .reduce(
        (all, { left, top, right, bottom }) => ({
          left: Math.min(all.left, left - REACH),
          top: Math.min(all.top, top - REACH),
          right: Math.max(all.right, right + REACH),
          bottom: Math.max(all.bottom, bottom + REACH),
        }),
        { left: 0, top: 0, right: 1, bottom: 1 },
      );
  }

  /** @param {number} scale Pixels to the metre. */
  areStamped(scale) {
    const [width, height] = this.layout.plot ?? [Infinity, Infinity];
    // A large plot would need a huge stamp, and few are in view.
    if (Math.max(this.box.right - this.box.left, this.box.bottom - this.box.top) * scale > LARGEST_STAMP) return false;
    return scale < STAMPED_BELOW || innerWidth * innerHeight > MOST_DRAWN * width * height * scale ** 2;
  }

  /** All that is not stamped, and more than is in view. @param {Box} view @param {number} scale @returns {Scenery} */
  near(view, scale) {
    const corners = this.areStamped(scale) ? [] : this.#corners(view);
    const all = [this.once, ...corners.map((corner) => moved(this.#plot(corner), corner))];
    return {
      floors: all.flatMap(({ floors }) => floors),
      standing: all.flatMap(({ standing }) => standing),
      lamps: all.flatMap(({ lamps }) => lamps),
      obstacles: all.flatMap(({ obstacles }) => obstacles),
    };
  }

  /** The context's origin is the world's. @param {Pen} pen @param {Box} view @param {number} scale In device pixels. */
  stamp({ context }, view, scale) {
    const [across, down] = this.layout.plot ?? [0, 0];
    if (across * down * scale ** 2 < LEAST_AREA) return;
    // It fades with the distance, or the dots would be lost in it.
    context.globalAlpha = clamp(scale / devicePixelRatio / 7, 0.3, 1);
    for (const [x, y] of this.#corners(view)) {
      const stamp = this.#stampOf(this.#plot([x, y]), scale);
      const place = [x + this.box.left, y + this.box.top, stamp.width / scale, stamp.height / scale];
      const [left, top, width, height] = place.map((metres) => metres * CENTIMETRES);
      context.drawImage(stamp, left, top, width, height);
    }
    context.globalAlpha = 1;
  }

  /** @param {Plot} plot @param {number} scale */
  #stampOf(plot, scale) {
    if (plot.stamp && plot.scale === scale) return plot.stamp;
    const { left, top, right, bottom } = this.box;
    const [width, height] = [right - left, bottom - top].map((metres) => Math.ceil(metres * scale));
    const stamp = Object.assign(document.createElement("canvas"), { width, height });
    const pen = new Pen(/** @type {CanvasRenderingContext2D} */ (stamp.getContext("2d")));
    pen.context.scale(scale / CENTIMETRES, scale / CENTIMETRES);
    for (const { at, draw } of [...plot.floors, ...plot.standing.sort((a, b) => a.at[1] - b.at[1])]) {
      pen.at({ x: (at[0] - left) * CENTIMETRES, y: (at[1] - top) * CENTIMETRES }, () => draw(pen, 0));
    }
    return Object.assign(plot, { stamp, scale }).stamp;
  }

  /** The top left corners of the plots that reach into the view. @param {Box} view @returns {Point[]} */
  #corners(view) {
    const { plot, size } = this.layout;
    if (!plot) return [];
    const from = [view.left - this.box.right, view.top - this.box.bottom];
    const to = [view.right - this.box.left, view.bottom - this.box.top];
    const first = plot.map((length, axis) => Math.max(0, Math.ceil(from[axis] / length)));
    const [columns, rows] = plot.map((length, axis) =>
      Math.max(0, Math.ceil(Math.min(to[axis], size[axis]) / length) - first[axis]),
    );
    return Array.from({ length: columns * rows }, (_, n) => [
      (first[0] + (n % columns)) * plot[0],
      (first[1] + Math.floor(n / columns)) * plot[1],
    ]);
  }

  /** @param {Point} corner @returns {Plot} */
  #plot([x, y]) {
    const [width, height] = this.layout.size;
    const room = [Math.min(width - x, this.box.right), Math.min(height - y, this.box.bottom)];
    const known = this.#byRoom.get(String(room));
    if (known) return known;
    /** @type {(thing: {shape: Shape}) => boolean} */
    const fits = ({ shape }) => boundsOf(shape).right <= room[0] && boundsOf(shape).bottom <= room[1];
    const [places, obstacles] = [this.repeated.places.filter(fits), this.repeated.obstacles.filter(fits)];
    const plot = { ...planScenery({ ...this.layout, places, obstacles }), obstacles };
    this.#byRoom.set(String(room), plot);
    return plot;
  }
}

/** @type {(scenery: Scenery, by: Point) => Scenery} */
function moved({ floors, standing, lamps, obstacles }, [dx, dy]) {
  /** @type {(point: Point) => Point} */
  const point = ([x, y]) => [x + dx, y + dy];
  /** @type {(piece: Piece) => Piece} */
  const piece = ({ at, box: { left, top, right, bottom }, ...rest }) => ({
    ...rest,
    at: point(at),
    box: { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy },
  });
  /** @type {(it: Shape) => Shape} */
  const shape = (it) =>
    it.type === "circle" ? { ...it, centre: point(it.centre) } : { ...it, min: point(it.min), max: point(it.max) };
  return {
    floors: floors.map(piece),
    standing: standing.map(piece),
    lamps: lamps.map((lamp) => ({ ...lamp, at: point(lamp.at) })),
    obstacles: obstacles.map((obstacle) => ({ ...obstacle, shape: shape(obstacle.shape) })),
  };
}
