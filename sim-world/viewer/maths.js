// Small sums that everything uses.

/** @import {Point, Shape} from "./types.js" */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

export const TURN = 2 * Math.PI;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @type {(from: number, to: number, share: number) => number} */
export const lerp = (from, to, share) => from + (to - from) * share;

/**
 * Moves toward a target at a rate that does not depend on the frame rate, and arrives.
 * @type {(value: number, target: number, seconds: number, rate: number) => number}
 */
export const ease = (value, target, seconds, rate) =>
  Math.abs(target - value) < 0.002 ? target : lerp(target, value, Math.exp(-rate * seconds));

/**
 * The shorter way round from one angle to another.
 * @type {(from: number, to: number) => number}
 */
export const turnBetween = (from, to) => Math.atan2(Math.sin(to - from), Math.cos(to - from));

/**
 * Numbers from 0 to 1 that are the same for the same place, so that grass and leaves stay put.
 * @type {(x: number, y: number) => () => number}
 */
export function dice(x, y) {
  let state = Math.imul(Math.round(x), 73856093) ^ Math.imul(Math.round(y), 19349663);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
}

/** @type {<T>(choices: T[], index: number) => T} */
export const cycle = (choices, index) => choices[Math.abs(Math.floor(index)) % choices.length];

/**
 * Looks up a name that came from a world, which may well be `constructor`.
 * @type {<T>(table: Record<string, T>, name: string) => T | undefined}
 */
export const entry = (table, name) => (Object.hasOwn(table, name) ? table[name] : undefined);

/** @type {(shape: Shape) => Box} */
export function boundsOf(shape) {
  if (shape.type === "rect")
    return { left: shape.min[0], top: shape.min[1], right: shape.max[0], bottom: shape.max[1] };
  return around(shape.centre, shape.radius);
}

/** @type {(point: Point, reach: number) => Box} */
export const around = ([x, y], reach) => ({ left: x - reach, top: y - reach, right: x + reach, bottom: y + reach });

/** @type {(a: Box, b: Box) => boolean} */
export const overlap = (a, b) => a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;

/** @type {(box: Box, point: Point, margin?: number) => boolean} */
export const within = (box, [x, y], margin = 0) =>
  x >= box.left - margin && x <= box.right + margin && y >= box.top - margin && y <= box.bottom + margin;
