// The clearing that a world lies in, and the treetops round it.

import { cycle, dice, within } from "../maths.js";
import { darker, GOLD, GRASS, lighter, PAPER } from "./colour.js";
import { CENTIMETRES, rounded } from "./pen.js";
import { drawFoliage } from "./plants.js";

/** @import {Box} from "../maths.js" */
/** @import {Point} from "../types.js" */
/** @import {Pen, Puff} from "./pen.js" */

export const WOODS = "#47794c";
const TREETOPS = ["#548a52", "#5f9655", "#4c8352", "#6b9e57"];
/** Pixels to the metre below which tufts and treetops are too small and too many. */
const DETAIL_FROM = 7;
/** Metres of treetops round the world. Beyond them the woods are plain. */
const WOODS_DEPTH = 9;

/** @type {(pen: Pen, x: number, y: number, colour: string) => void} */
export function drawBlossom(pen, x, y, colour) {
  pen.at({ x, y }, () => {
    pen.line("M0 -5h0.1M4.8 -1.5h0.1M3 4h0.1M-3 4h0.1M-4.8 -1.5h0.1", colour, 6.5);
    pen.dot(0, 0, 2.8, 2.8, GOLD);
  });
}

/**
 * Visits a point in each square of a grid that the view touches. The same square always gets the same point and dice.
 * @type {(view: Box, gap: number, visit: (at: Point, roll: () => number) => void) => void}
 */
function scatter(view, gap, visit) {
  for (let row = Math.floor(view.top / gap) - 3; row < view.bottom / gap + 2; row++) {
    for (let column = Math.floor(view.left / gap) - 3; column < view.right / gap + 2; column++) {
      const roll = dice(column * gap * 10, row * gap * 10);
      visit([(column + 0.7 * roll()) * gap, (row + 0.7 * roll()) * gap], roll);
    }
  }
}

/**
 * The pen's origin is the world's.
 * @type {(pen: Pen, size: Point, view: Box, scale: number) => void}
 */
export function drawGround(pen, [width, height], view, scale) {
  const world = { left: 0, top: 0, right: width, bottom: height };
  const clearing = rounded(-110, -160, width * CENTIMETRES + 220, height * CENTIMETRES + 260, 60);
  pen.patch(clearing, GRASS);
  if (scale < DETAIL_FROM) return;
  pen.inside(clearing, () => {
    scatter(view, 4, ([x, y], roll) => {
      const shade = roll() < 0.5 ? "rgb(240 240 160 / 0.11)" : "rgb(110 165 80 / 0.07)";
      pen.dot(x * CENTIMETRES, y * CENTIMETRES, 170 + 170 * roll(), 90 + 90 * roll(), shade);
    });
  });
  scatter(view, 1.25, (at, roll) => within(world, at, 0.4) && drawTuft(pen, at, roll));
  // Treetops keep their distance, so that they line the world and cover none of it.
  /** @type {(value: number, size: number, before: number, shy: number) => number} */
  const outside = (value, size, before, shy) =>
    value < 0 ? Math.min(value, -before - shy) : value > size ? Math.max(value, size + 0.9 + shy) : value;
  scatter(view, 1.2, ([x, y], roll) => {
    const shy = 0.45 * roll();
    if (!within(world, [x, y]) && within(world, [x, y], WOODS_DEPTH))
      drawTreetop(pen, [outside(x, width, 1.05, shy), outside(y, height, 1.4, shy)], roll);
  });
}

/** @type {(pen: Pen, at: Point, roll: () => number) => void} */
function drawTuft(pen, at, roll) {
  const [x, y, luck] = [at[0] * CENTIMETRES, at[1] * CENTIMETRES, roll()];
  if (luck < 0.3) {
    pen.at({ x, y, scale: 0.8 + luck * 2 }, () =>
      pen.line("M-5 0Q-6 -6 -10 -10M0 0V-14M5 0Q6 -6 10 -9", "#8fb762", 2.8),
    );
  } else if (luck < 0.38) {
    const colour = cycle([PAPER, PAPER, "#f6b8c2", lighter(GOLD, 0.4)], roll() * 4);
    drawBlossom(pen, x, y, colour);
    if (roll() < 0.5) drawBlossom(pen, x + 24, y + 11, colour);
  } else if (luck < 0.43) {
    pen.dot(x, y, 6, 3.5, darker(GRASS, 0.08));
  }
}

/** @type {(pen: Pen, at: Point, roll: () => number) => void} */
function drawTreetop(pen, [x, y], roll) {
  /** @type {Puff[]} */
  const puffs = [
    [-52, 12, 46],
    [52, 12, 46],
    [-24, -30 - 10 * roll(), 52],
    [30, -26 - 10 * roll(), 46],
    [0, 26, 48],
  ];
  const place = { x: x * CENTIMETRES, y: y * CENTIMETRES, scale: 0.95 + 0.3 * roll() };
  pen.at(place, () => drawFoliage(pen, puffs, cycle(TREETOPS, roll() * 4)));
}
