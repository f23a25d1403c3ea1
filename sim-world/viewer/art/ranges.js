// Marks on the ground: what a character senses, where it is going, and that it is selected.

import { TURN } from "../maths.js";
import { sightCone } from "../sight.js";
import { legsOf } from "../way.js";
import { PAPER } from "./colour.js";
import { CENTIMETRES, ellipse, sketch } from "./pen.js";

/** @import {Figure} from "../figure.js" */
/** @import {Obstacle, Point} from "../types.js" */
/** @import {Pen} from "./pen.js" */

/** style.css gives the legend the same colours. */
const SMELL = "#c8692b";
const HEARING = "#4a68b8";
export const WAY = "#7b3f98";

/** @type {(points: Point[]) => string} */
const through = (points) => `M${points.map(([x, y]) => `${x * CENTIMETRES} ${y * CENTIMETRES}`).join("L")}`;

/** @type {(pen: Pen, path: Path2D, colour: string, width: number, dashes: number[]) => void} */
function dashed(pen, path, colour, width, dashes) {
  pen.context.setLineDash(dashes.map((length) => length * width));
  pen.line(path, colour, width);
  pen.context.setLineDash([]);
}

/**
 * The pen's origin is the world's. `pixel` is the length of one, so that lines keep their weight at any zoom.
 * @type {(pen: Pen, figure: Figure, obstacles: Obstacle[], pixel: number) => void}
 */
export function drawSenses(pen, { at, heading, agent: { senses } }, obstacles, pixel) {
  const ring = (/** @type {number} */ metres) =>
    ellipse(at[0] * CENTIMETRES, at[1] * CENTIMETRES, metres * CENTIMETRES, metres * CENTIMETRES);
  if (senses.smell > 0) {
    pen.patch(ring(senses.smell), "rgb(255 190 90 / 0.09)");
    dashed(pen, ring(senses.smell), SMELL, 2.2 * pixel, [0, 3]);
  }
  if (senses.hearing > 0) pen.at({ alpha: 0.7 }, () => dashed(pen, ring(senses.hearing), HEARING, 1.6 * pixel, [6, 6]));
  if (senses.sight > 0 && senses.sight_angle > 0) {
    const rest = { sight: Math.min(senses.sight_near, senses.sight), sight_angle: TURN - senses.sight_angle };
    const behind = rest.sight_angle > 0.01 ? sightCone(at, heading + Math.PI, rest, obstacles) : [];
    const cone = sketch(`${through([...sightCone(at, heading, senses, obstacles), ...behind])}Z`);
    pen.patch(cone, "rgb(255 252 205 / 0.4)");
    pen.line(cone, "rgb(255 253 230 / 0.85)", 1.3 * pixel);
  }
}

/** @type {(pen: Pen, figure: Figure, pixel: number) => void} */
export function drawSelection(pen, { at, agent: { path, way } }, pixel) {
  const end = path.at(-1);
  for (const leg of legsOf(end ?? at, way)) dashed(pen, sketch(through(leg.reverse())), WAY, 4 * pixel, [0, 2.4]);
  if (end) {
    // Dotted from the far end, so that the dots stay put as it walks.
    dashed(pen, sketch(through([at, ...path].reverse())), PAPER, 4 * pixel, [0, 2.4]);
    pen.line(ellipse(end[0] * CENTIMETRES, end[1] * CENTIMETRES, 20, 10), PAPER, 2 * pixel);
  }
  pen.line(ellipse(at[0] * CENTIMETRES, at[1] * CENTIMETRES, 82, 27), PAPER, 3 * pixel);
}
