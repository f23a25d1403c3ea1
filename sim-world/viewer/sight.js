// The outline of a sight cone, cut short by what blocks it.

import { around, boundsOf, overlap } from "./maths.js";

/** @import {Obstacle, Point, Senses, Shape} from "./types.js" */

const RAYS_PER_RADIAN = 50;

/**
 * Where each ray of the cone ends, from its left edge to its right.
 * @type {(eye: Point, heading: number, senses: Pick<Senses, "sight" | "sight_angle">, obstacles: Obstacle[]) => Point[]}
 */
export function sightCone(eye, heading, { sight, sight_angle: width }, obstacles) {
  const reach = around(eye, sight);
  const near = obstacles.filter((obstacle) => obstacle.blocks_sight && overlap(reach, boundsOf(obstacle.shape)));
  const gaps = Math.max(1, Math.ceil(width * RAYS_PER_RADIAN));
  return Array.from({ length: gaps + 1 }, (_, ray) => {
    const angle = heading + width * (ray / gaps - 0.5);
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    const length = near.reduce((shortest, { shape }) => Math.min(shortest, hit(eye, [dx, dy], shape)), sight);
    return [eye[0] + dx * length, eye[1] + dy * length];
  });
}

/**
 * How far a ray goes before it meets the shape.
 * @type {(eye: Point, direction: Point, shape: Shape) => number}
 */
function hit(eye, direction, shape) {
  let [enter, leave] = [0, Infinity];
  if (shape.type === "circle") {
    const [x, y] = [shape.centre[0] - eye[0], shape.centre[1] - eye[1]];
    const along = x * direction[0] + y * direction[1];
    const half = Math.sqrt(shape.radius ** 2 - (x * x + y * y - along * along));
    [enter, leave] = [Math.max(0, along - half), along + half];
  } else {
    for (const axis of [0, 1]) {
      const sides = [shape.min, shape.max].map((corner) => (corner[axis] - eye[axis]) / direction[axis]);
      [enter, leave] = [Math.max(enter, Math.min(...sides)), Math.min(leave, Math.max(...sides))];
    }
  }
  // A ray that passes a circle by gives NaN, and fails this test too.
  return enter <= leave ? enter : Infinity;
}
