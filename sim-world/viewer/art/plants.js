// What grows. Each stands on the origin.

import { BARK, darker, GOLD, INK, LEAF, lighter, RED, SOIL, WOOD } from "./colour.js";
import { ellipse } from "./pen.js";

/** @import {Drawing} from "./objects.js" */
/** @import {Pen, Puff} from "./pen.js" */

const WITHERED = "#c2a95e";
/** @type {Puff[]} */
const CROWN = [
  [-62, -150, 46],
  [62, -152, 46],
  [-44, -204, 50],
  [42, -208, 52],
  [-2, -236, 48],
  [0, -146, 50],
];

/**
 * Leaves, lit from the top left.
 * @type {(pen: Pen, puffs: Puff[], colour: string) => void}
 */
export function drawFoliage(pen, puffs, colour) {
  pen.cloud(puffs, darker(colour, 0.17), () => {
    for (const [x, y, radius] of puffs)
      pen.dot(x - radius * 0.1, y - radius * 0.24, radius * 0.95, radius * 0.9, colour);
    for (const [x, y, radius] of puffs) {
      pen.at({ x: x - radius * 0.2, y: y - radius * 0.35, scale: radius / 50 }, () => {
        pen.line("M-17 0Q-12 -11 -3 -4Q4 -14 12 -4", lighter(colour, 0.3), 4.5);
      });
    }
  });
}

/** @type {Drawing} */
function stump(pen) {
  pen.shape("M-22 -26Q-21 -8 -31 0Q0 12 31 0Q21 -8 22 -26Z", BARK);
  pen.oval(0, -26, 22, 10, "#ecc98d");
  pen.line(ellipse(0, -26, 11, 4.5), WOOD, 2);
}

/** @type {(pen: Pen) => void} */
function drawMound(pen) {
  pen.dot(0, -1, 23, 9, darker(SOIL, 0.2));
}

/** @type {(pen: Pen, turns: number[], colour: string, scale: number) => void} */
function drawLeaves(pen, turns, colour, scale) {
  for (const turn of turns)
    pen.at({ y: -2, turn, scale }, () => pen.shape("M0 0C-17 -18 -8 -38 0 -44C8 -38 17 -18 0 0Z", colour));
}

/** @type {Record<string, Drawing>} */
export const PLANTS = {
  stump,
  tree(pen, { states, tint = LEAF }) {
    if (states.includes("felled")) return stump(pen, { states });
    pen.shape("M-17 -130Q-12 -24 -31 0Q0 12 31 0Q12 -24 17 -130Z", BARK, () => {
      pen.dot(0, -104, 34, 26, darker(BARK));
      pen.line("M-4 -62Q-2 -44 -6 -30M8 -34L10 -14", darker(BARK), 2.6);
    });
    drawFoliage(pen, CROWN, tint);
    if (states.includes("ripe")) for (const [x, y] of CROWN) pen.oval(x + 12, y + 14, 8, 8, RED);
  },
  pine(pen, { states, tint = "#4c8a5e" }) {
    if (states.includes("felled")) return stump(pen, { states });
    pen.shape("M-13 -60V-14L-22 0Q0 9 22 0L13 -14V-60Z", BARK);
    for (const tier of [0, 1, 2]) {
      pen.at({ y: -48 - tier * 66, scale: 1 - tier * 0.19 }, () => {
        const boughs = "M0 -132Q34 -56 88 -8Q66 8 46 -2Q24 16 0 4Q-24 16 -46 -2Q-66 8 -88 -8Q-34 -56 0 -132Z";
        pen.shape(boughs, tint, () => pen.patch("M0 -132Q8 -50 30 16H100Z", darker(tint, 0.15)));
      });
    }
  },
  plant(pen, { states, tint = LEAF }) {
    drawMound(pen);
    if (states.includes("dry")) return drawLeaves(pen, [-1.5, 1.45, 0.7], WITHERED, 0.8);
    drawLeaves(pen, [-0.9, 0.9, 0], tint, 1);
    if (states.includes("ripe")) for (const x of [-13, 12]) pen.oval(x, -14 + x / 5, 8, 8, RED);
  },
  flower(pen, { states, tint = "#ee8fa6" }) {
    const dry = states.includes("dry");
    drawMound(pen);
    pen.limb(dry ? "M0 0Q-4 -46 16 -28" : "M0 0V-42", dry ? WITHERED : LEAF, 2);
    drawLeaves(pen, [-0.9, 0.9], dry ? WITHERED : LEAF, 0.55);
    pen.at(dry ? { x: 19, y: -23, scale: 0.75 } : { y: -48 }, () => {
      const petals = [0, 1, 2, 3, 4].map(
        (n) => /** @type {Puff} */ ([Math.sin(n * 1.257) * 10, -Math.cos(n * 1.257) * 10, 7]),
      );
      pen.cloud(petals, dry ? darker(tint, 0.3) : tint);
      pen.dot(0, 0, 6, 6, GOLD);
    });
  },
  weed(pen, { tint = "#7f9440" }) {
    pen.shape("M-6 0L-28 -16L-13 -15L-19 -36L-5 -22L1 -44L7 -22L21 -34L14 -14L29 -13L6 0Z", tint);
    pen.line("M0 -3V-20", INK, 1.6);
  },
};
