// Draws something see-through as a whole. Alpha on each stroke would show the outlines that its fills cover.

import { Pen } from "./art/pen.js";

/** @import {Box} from "./maths.js" */

const OPACITY = 0.4;
const sheet = document.createElement("canvas");

/**
 * @param {Pen} pen
 * @param {Box} box Holds all that is drawn, in the pen's units.
 * @param {(pen: Pen) => void} draw
 */
export function drawVeiled({ context }, box, draw) {
  const { width, height } = context.canvas;
  if (sheet.width !== width || sheet.height !== height) Object.assign(sheet, { width, height });
  const transform = context.getTransform();
  const from = transform.transformPoint({ x: box.left, y: box.top });
  const to = transform.transformPoint({ x: box.right, y: box.bottom });
  const [x, y] = [from.x, from.y].map((edge) => Math.max(0, Math.floor(edge)));
  const [across, down] = [Math.min(width, Math.ceil(to.x)) - x, Math.min(height, Math.ceil(to.y)) - y];
  if (across <= 0 || down <= 0) return;

  const aside = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d"));
  aside.resetTransform();
  aside.clearRect(0, 0, width, height);
  aside.setTransform(transform);
  draw(new Pen(aside));
  context.save();
  context.resetTransform();
  context.globalAlpha = OPACITY;
  context.drawImage(sheet, x, y, across, down, x, y, across, down);
  context.restore();
}
