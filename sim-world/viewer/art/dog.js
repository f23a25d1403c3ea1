// A dog, standing on the origin and facing right.

import { lerp } from "../maths.js";
import { coatOf } from "./coats.js";
import { darker, GOLD, INK, PAPER } from "./colour.js";
import { drawDogHead } from "./dog-head.js";
import { drawSigns } from "./face.js";
import { drawHeld } from "./objects.js";
import { rounded, sketch } from "./pen.js";

/** @import {Figure} from "../figure.js" */
/** @import {Coat} from "./coats.js" */
/** @import {Pen} from "./pen.js" */

/**
 * How high the two ends of the spine are, and where the head is.
 * @typedef {{rump: number, chest: number, head: {x: number, y: number, turn: number}}} Stance
 */

/** Half the thickness of the body. */
const GIRTH = 22;

/** @type {(pen: Pen, figure: Figure) => void} */
export function drawDog(pen, figure) {
  const coat = coatOf(figure.agent);
  const stance = stanceOf(figure, coat);
  const shiver = figure.expression === "afraid" ? figure.wave(45) : 0;
  pen.shadow(coat.length + 14, 13);
  drawDust(pen, figure, coat);
  pen.at({ x: shiver - 8 }, () => {
    drawLegs(pen, figure, coat, stance, true);
    drawTail(pen, figure, coat, stance);
    drawLegs(pen, figure, coat, stance, false);
    drawTrunk(pen, coat, stance);
    pen.at(stance.head, () => {
      if (coat.collar) drawCollar(pen, coat.collar);
      drawDogHead(pen, figure, coat);
      const [carried] = figure.agent.hands;
      if (carried) pen.at({ x: 22, y: 25, scale: 0.75 }, () => drawHeld(pen, carried, Math.PI / 2));
      drawNoise(pen, figure);
    });
    pen.at({ x: stance.head.x, y: stance.head.y }, () => drawSigns(pen, figure));
  });
}

/** @type {(figure: Figure, coat: Coat) => Stance} */
function stanceOf(figure, coat) {
  const still = 1 - figure.stride;
  const lying = figure.pose("sleep") * still;
  const crouch = Math.max(lying, figure.pose("cower") * 0.75, figure.expression === "afraid" ? 0.3 : 0);
  const nosing = figure.pose("eat", "sniff", "reach", "dig", "work");
  const bark = figure.pose("bark") * (0.5 + 0.5 * figure.wave(16));
  const threat = figure.pose("growl", "bark", "fight");
  const hop = figure.stride * Math.abs(Math.sin(figure.gait)) * (3 + 6 * figure.pose("run", "flee"));
  const spine = (/** @type {number} */ low) => -GIRTH - coat.legs * (1 - low) - hop + figure.wave(2.5) * 0.7;
  const rump = spine(Math.max(crouch, figure.pose("sit") * still));
  const chest = spine(Math.max(crouch, nosing * 0.45, threat * 0.3)) - bark * 4;
  const lowered = Math.max(nosing, lying);
  const head = {
    x: coat.length - 9 + lowered * 14 + threat * 6 + bark * 6,
    y: lerp(chest - 33 + crouch * 10 + threat * 5, -33 + nosing * figure.wave(15) * 2, lowered),
    turn: nosing * 0.4 + lying * 0.12 - bark * 0.2 + figure.pose("wag", "look") * figure.wave(3) * 0.1,
  };
  return { rump, chest, head };
}

/** @type {(pen: Pen, coat: Coat, stance: Stance) => void} */
function drawTrunk(pen, { length, fur, dark, pale, marks }, { rump, chest }) {
  pen.at({ y: (rump + chest) / 2, turn: Math.atan2(chest - rump, 2 * (length - GIRTH) + 8) }, () => {
    pen.shape(rounded(-length, -GIRTH, 2 * length, 2 * GIRTH, GIRTH), fur, () => {
      pen.dot(0, GIRTH + 4, length, 11, darker(fur, 0.13));
      pen.dot(length - 6, 8, 19, 21, pale);
      if (marks.includes("saddle")) pen.dot(-12, -GIRTH + 1, length * 0.58, 21, dark);
      if (!marks.includes("spots")) return;
      pen.dot(-28, -7, 6, 5, dark);
      pen.dot(-12, 7, 5, 4.5, dark);
      pen.dot(-7, -14, 6, 4.5, dark);
      pen.dot(7, 4, 4, 4, dark);
      pen.dot(-31, 10, 3.5, 3, dark);
    });
  });
}

/**
 * A trot: each leg moves with the one diagonally across.
 * @type {(pen: Pen, figure: Figure, coat: Coat, stance: Stance, far: boolean) => void}
 */
function drawLegs(pen, figure, coat, { rump, chest }, far) {
  const reach = figure.stride * (5 + coat.legs * 0.35) * (1 + 0.5 * figure.pose("run", "flee"));
  const shade = (/** @type {string} */ colour) => (far ? darker(colour, 0.2) : colour);
  for (const front of [false, true]) {
    const phase = figure.gait + (front === far ? 0 : Math.PI);
    const hip = (front ? coat.length - 24 : 17 - coat.length) + (far ? 13 : 0);
    const top = (front ? chest : rump) + 8;
    const folded = Math.max(0, 1 + (top + GIRTH - 8) / coat.legs);
    const x = hip + Math.sin(phase) * reach + folded * 14;
    const y = (far ? -8 : -4) - Math.max(0, Math.cos(phase)) * figure.stride * 8;
    pen.limb(sketch(`M${hip} ${top}Q${hip + (front ? 2 : -5)} ${(top + y) / 2} ${x} ${y - 1}`), shade(coat.fur), 11);
    pen.oval(x + 2.5, y, 9, 5.5, shade(coat.pale));
  }
}

/** Up when bold, between the legs when afraid. @type {(pen: Pen, figure: Figure, coat: Coat, stance: Stance) => void} */
function drawTail(pen, figure, coat, { rump }) {
  const tucked = Math.min(1, Math.max(figure.mood.afraid ** 2, figure.mood.sad, figure.pose("sleep") * 0.7));
  const wag = figure.pose("wag");
  const swing = wag * figure.wave(19) * 0.55 + (1 - wag) * figure.wave(2) * 0.07;
  const turn = lerp(0.3 * Math.min(1, figure.mood.angry), -1.9, tucked) + swing;
  const root = { x: 7 - coat.length, y: rump - 8 };
  pen.at({ ...root, alpha: wag }, () => pen.line("M-45 -22Q-42 -34 -33 -42M-14 -52Q-3 -54 6 -49", PAPER, 3));
  pen.at({ ...root, turn }, () => {
    if (coat.tail === "plume") {
      const plume = "M4 6C-20 8 -36 -12 -27 -44C-20 -33 -8 -32 -6 -20C-5 -12 0 -9 6 -8Z";
      pen.shape(plume, coat.fur, () => pen.dot(-28, -42, 15, 16, coat.pale));
    } else if (coat.tail === "curl" && tucked < 0.5) {
      pen.limb("M0 0C-22 -6 -20 -32 -4 -31C6 -30 7 -19 -2 -18", coat.fur, 11);
      pen.dot(-1, -19, 5.5, 5, coat.pale);
    } else {
      pen.shape("M3 5Q-27 0 -24 -36Q-21 -41 -18 -35Q-14 -10 5 -7Z", coat.fur, () =>
        pen.dot(-22, -36, 9, 10, coat.dark),
      );
    }
  });
}

/** @type {(pen: Pen, colour: string) => void} */
function drawCollar(pen, colour) {
  pen.limb("M-25 19Q-14 36 12 31", colour, 6);
  pen.oval(1, 39, 4.5, 4.5, GOLD);
}

/** @type {(pen: Pen, figure: Figure) => void} */
function drawNoise(pen, figure) {
  const [bark, eat] = [figure.pose("bark"), figure.pose("eat")];
  if (bark > 0.1) {
    pen.at({ x: 46 + 4 * figure.wave(16), y: 14, alpha: bark }, () => pen.line("M2 -14L14 -25M7 0H24M2 14L14 24", INK));
  }
  if (eat > 0.5) {
    const flight = (figure.clock * 2.4) % 1;
    for (const way of [-0.5, 0.6, 1.2]) pen.dot(34 + way * flight * 22, 22 - Math.sin(flight * 3) * 22, 2.5, 2.5, GOLD);
  }
}

/** @type {(pen: Pen, figure: Figure, coat: Coat) => void} */
function drawDust(pen, figure, coat) {
  const haste = figure.pose("run", "flee") * figure.stride;
  if (haste < 0.1) return;
  for (const puff of [0, 1, 2]) {
    const age = (figure.clock * 2.2 + puff / 3) % 1;
    const place = { x: -coat.length - 16 - age * 55, y: -6 - age * 12, alpha: haste * (1 - age) };
    pen.at(place, () => pen.dot(0, 0, 8 + age * 9, 7 + age * 7, PAPER));
  }
}
