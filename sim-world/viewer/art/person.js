// A person, standing on the origin and facing right.

import { darker, GOLD, WATER } from "./colour.js";
import { drawSigns } from "./face.js";
import { drawHeld } from "./objects.js";
import { outfitOf } from "./outfits.js";
import { sketch } from "./pen.js";
import { drawPersonHead } from "./person-head.js";
import { stanceOf } from "./stances.js";

/** @import {Figure} from "../figure.js" */
/** @import {Item} from "../types.js" */
/** @import {Outfit} from "./outfits.js" */
/** @import {Pen} from "./pen.js" */

const LEGS = 40;
const ARM = 35;
const SHOULDER = -42;
const TORSO = "M-22 2Q-25 -30 -18 -48Q0 -60 19 -48Q26 -30 23 2Q0 8 -22 2Z";

/** @type {(pen: Pen, figure: Figure) => void} */
export function drawPerson(pen, figure) {
  const outfit = outfitOf(figure.agent);
  const stance = stanceOf(figure);
  const { hands, bag } = figure.agent;
  const hips = -LEGS + stance.crouch * 26;
  pen.shadow(34, 11);
  pen.at({ y: -stance.hop }, () => {
    for (const side of [1, -1]) drawLeg(pen, figure, side, hips, stance.crouch);
    pen.at({ y: hips + figure.wave(2.2) * 0.6, turn: stance.lean }, () => {
      if (bag) drawBag(pen, bag);
      drawArm(pen, outfit, { x: 16, angle: stance.off, item: hands[1], tool: 0.45 });
      pen.shape(TORSO, outfit.shirt, () => outfit.front?.(pen, outfit.shirt));
      pen.at({ x: 2, y: -81 }, () => {
        drawPersonHead(pen, figure, outfit);
        pen.at({ scale: 1.1 }, () => drawSigns(pen, figure));
      });
      drawArm(pen, outfit, { x: -12, angle: stance.main, item: hands[0], tool: stance.tool });
    });
  });
  drawSpray(pen, figure);
}

/** @type {(pen: Pen, figure: Figure, side: number, hips: number, crouch: number) => void} */
function drawLeg(pen, figure, side, hips, crouch) {
  const phase = figure.gait + (side > 0 ? Math.PI : 0);
  const hip = side * 9;
  const x = hip + Math.sin(phase) * figure.stride * 17 + crouch * 16;
  const y = -6 - Math.max(0, Math.cos(phase)) * figure.stride * 9;
  const shade = side > 0 ? 0.2 : 0;
  const knee = `${(hip + x) / 2 + 3 + crouch * 14} ${(hips + y) / 2 - crouch * 10}`;
  pen.limb(sketch(`M${hip} ${hips}Q${knee} ${x} ${y - 3}`), darker("#6b6f87", shade), 13);
  pen.oval(x + 4, y, 12, 6.5, darker("#7d5236", shade));
}

/** @type {(pen: Pen, outfit: Outfit, arm: {x: number, angle: number, item?: Item | null, tool: number}) => void} */
function drawArm(pen, outfit, { x, angle, item, tool }) {
  const hand = { x: x + Math.sin(angle) * ARM, y: SHOULDER + Math.cos(angle) * ARM };
  pen.limb(sketch(`M${x} ${SHOULDER}L${hand.x} ${hand.y}`), darker(outfit.shirt, x > 0 ? 0.2 : 0.06), 11);
  if (item) pen.at(hand, () => drawHeld(pen, item, tool));
  pen.oval(hand.x, hand.y, 7.5, 7.5, outfit.skin);
}

/** What is in it sticks out. @type {(pen: Pen, bag: Item[]) => void} */
function drawBag(pen, bag) {
  for (const [index, item] of bag.slice(0, 3).entries()) {
    pen.at({ x: -36 - index * 3, y: -46, scale: 0.7 }, () => drawHeld(pen, item, -0.35 - index * 0.35));
  }
  const width = bag.length > 0 ? 32 : 24;
  pen.box(-14 - width, -48, width, 40, "#b08355", 10);
  pen.box(-15 - width, -50, width, 17, "#94683f", 7);
}

/** Water from a can, and sparks from a blade. @type {(pen: Pen, figure: Figure) => void} */
function drawSpray(pen, figure) {
  const [watering, sharpening] = [figure.pose("water") > 0.7, figure.pose("sharpen") > 0.7];
  if (!watering && !sharpening) return;
  for (let drop = 0; drop < 7; drop++) {
    const age = (figure.clock * 2 + drop / 7) % 1;
    const spread = (drop * 5) % 7;
    if (watering) pen.dot(72 + age * (8 + spread * 4), -52 + age * age * 50, 2.6, 4, darker(WATER, 0.08));
    else pen.dot(58 + age * (10 + spread * 5), -70 - age * (spread * 7 - 8), 3 - 2 * age, 3 - 2 * age, GOLD);
  }
}
