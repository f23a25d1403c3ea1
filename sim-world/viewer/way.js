// The places that a character's way leads through.

/** @import {Point, WayStep} from "./types.js" */

/**
 * Each place once, with the numbers of its steps: `1-2, 5`. Places less than `near` metres apart count as one.
 * @type {(way: WayStep[], near: number) => {at: Point, numbers: string}[]}
 */
export function stopsOf(way, near) {
  /** @type {{at: Point, runs: number[][]}[]} */
  const stops = [];
  for (const [index, { at }] of way.entries()) {
    if (!at) continue;
    const known = stops.find(({ at: [x, y] }) => Math.hypot(x - at[0], y - at[1]) < near);
    const stop = known ?? { at, runs: [] };
    const last = stop.runs.at(-1);
    if (last?.at(-1) === index) last[1] = index + 1;
    else stop.runs.push([index + 1]);
    if (!known) stops.push(stop);
  }
  return stops.map(({ at, runs }) => ({ at, numbers: runs.map((run) => run.join("-")).join(", ") }));
}

/**
 * The straight legs from a start through the way's places. There and back is one, or their dots would run together.
 * @type {(start: Point, way: WayStep[]) => [Point, Point][]}
 */
export function legsOf(start, way) {
  const points = [start, ...way.flatMap(({ at }) => (at ? [at] : []))];
  const legs = points.slice(1).map((to, index) => /** @type {[Point, Point]} */ ([points[index], to]));
  const moves = legs.filter(([from, to]) => String(from) !== String(to));
  return [...new Map(moves.map((leg) => [String(leg.map(String).sort()), leg])).values()];
}
