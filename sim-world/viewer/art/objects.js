// Chooses the drawing for an object's look, and lays it on the ground or puts it in a hand.

import { entry } from "../maths.js";
import { BAKERY_OBJECTS } from "./bakery.js";
import { BARK, darker, GOLD, RED, STONE, tintOf, WOOD } from "./colour.js";
import { GOODS } from "./goods.js";
import { INN_OBJECTS } from "./inn.js";
import { SPOILS } from "./manor.js";
import { PLANTS } from "./plants.js";
import { TOOLS } from "./tools.js";

/** @import {Item} from "../types.js" */
/** @import {Pen} from "./pen.js" */
/** @typedef {(pen: Pen, how: {states: string[], tint?: string}) => void} Drawing */

/** @type {Record<string, Drawing>} */
const FURNITURE = {
  grindstone(pen, { tint = STONE }) {
    pen.oval(0, -44, 29, 29, tint);
    pen.limb("M-24 0L0 -44L24 0M-16 -15H16", WOOD, 5);
    pen.limb("M0 -44L17 -54H30", BARK, 3);
  },
  chair(pen, { tint = WOOD }) {
    pen.limb("M-16 0V-72M16 0V-72", darker(tint, 0.12), 4);
    pen.box(-19, -70, 38, 15, tint);
    pen.box(-22, -38, 44, 15, tint, 5);
  },
  chest(pen, { tint = BARK }) {
    pen.shape("M-32 0V-30Q-32 -48 -14 -48H14Q32 -48 32 -30V0Z", tint, () => pen.line("M-19 -48V0M19 -48V0", GOLD, 5));
    pen.line("M-32 -27H32");
    pen.box(-5, -32, 10, 13, GOLD);
  },
};

/** For any look that has no drawing. @type {Drawing} */
function parcel(pen, { tint = "#dcc08b" }) {
  pen.box(-19, -30, 38, 30, tint, 5);
  pen.line("M0 -29V-1M-18 -15H18M0 -30C-16 -46 -16 -28 0 -30C16 -46 16 -28 0 -30", RED, 2.8);
}

export const OBJECTS = { ...TOOLS, ...GOODS, ...PLANTS, ...FURNITURE, ...SPOILS, ...INN_OBJECTS, ...BAKERY_OBJECTS };

/** @type {(pen: Pen, item: Item) => void} */
function draw(pen, { look, states }) {
  (entry(OBJECTS, look.name) ?? parcel)(pen, { states, tint: tintOf(look) });
}

/** @type {(item: Item) => boolean} */
const hasHandle = (item) => Object.hasOwn(TOOLS, item.look.name);

/** Whether it can hide somebody. @type {(item: Item) => boolean} */
export const isTall = ({ look, states }) =>
  ["tree", "pine", "mill", "oven", "wheat", "cow"].includes(look.name) && !states.includes("felled");

/** @type {(pen: Pen, item: Item) => void} */
export function drawLying(pen, item) {
  pen.shadow(isTall(item) ? 85 : 28);
  if (hasHandle(item)) pen.at({ x: -16, y: -4, turn: 1.15 }, () => draw(pen, item));
  else draw(pen, item);
}

/**
 * With the hand at the origin. A tool takes the whole turn, and anything else only tips.
 * @type {(pen: Pen, item: Item, turn: number) => void}
 */
export function drawHeld(pen, item, turn) {
  const place = hasHandle(item) ? { turn } : { x: 10, y: 18, turn: Math.min(0.6, Math.max(0, turn - 0.9)) };
  pen.at({ ...place, scale: isTall(item) ? 0.25 : 1 }, () => draw(pen, item));
}

/** @type {(pen: Pen, item: Item, clock: number) => void} */
export function drawFlying(pen, item, clock) {
  pen.shadow(20);
  pen.at({ y: -120, turn: clock * 14 }, () => {
    pen.line("M-46 0A46 46 0 0 1 -12 -44M46 0A46 46 0 0 1 12 44", "rgb(255 250 240 / 0.8)", 4);
    pen.at({ y: 20 }, () => draw(pen, item));
  });
}

/** To fill a square of 80 round the origin. @type {(pen: Pen, item: Item) => void} */
export function drawIcon(pen, item) {
  const small = ["spoon", "fork", "knife", "key", "shears"].includes(item.look.name);
  if (hasHandle(item))
    pen.at({ turn: 0.7, scale: small ? 1.3 : 0.85 }, () => pen.at({ y: small ? 13 : 27 }, () => draw(pen, item)));
  else pen.at(isTall(item) ? { y: 36, scale: 0.26 } : { y: 20 }, () => draw(pen, item));
}
