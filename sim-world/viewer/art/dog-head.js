// A dog's head, round the origin and turned a little to the right.

import { lerp } from "../maths.js";
import { darker, INK, mix, PINK, WATER } from "./colour.js";
import { drawEyes } from "./face.js";
import { ellipse } from "./pen.js";

/** @import {Figure} from "../figure.js" */
/** @import {Coat} from "./coats.js" */
/** @import {Pen} from "./pen.js" */

const SKULL = "M-31 4C-33 -19 -18 -30 1 -30C20 -30 32 -19 33 -2C42 2 43 14 37 21C30 30 12 30 0 29C-17 29 -30 21 -31 4Z";
const MAW = "#7d2f34";

/** @type {(pen: Pen, figure: Figure, coat: Coat) => void} */
export function drawDogHead(pen, figure, coat) {
  drawEar(pen, figure, coat, 1);
  if (coat.ears === "pointed") drawEar(pen, figure, coat, -1);
  pen.shape(SKULL, coat.fur, () => drawMarkings(pen, coat));
  pen.at({ x: 9, y: -5 }, () => drawEyes(pen, figure, 13, coat.fur));
  pen.at({ x: 20, y: 15 }, () => drawMouth(pen, figure));
  const twitch = figure.pose("sniff") * figure.wave(24);
  pen.shape(ellipse(22, 7 + twitch, 6, 4), "#2f2220");
  pen.dot(20.5, 5.3 + twitch, 2.4, 1.2, "#8c7d78");
  if (coat.ears !== "pointed") drawEar(pen, figure, coat, -1);
}

/** @type {(pen: Pen, coat: Coat) => void} */
function drawMarkings(pen, { marks, dark, pale }) {
  if (marks.includes("patch")) pen.dot(-9, -10, 17, 19, dark);
  if (marks.includes("cheeks")) pen.patch("M-34 12Q-12 -2 6 7L40 0V34H-34Z", pale);
  if (marks.includes("blaze")) pen.patch("M4 -32H11Q12 -8 19 4H5Q8 -10 4 -32Z", pale);
  if (marks.includes("spots")) {
    pen.dot(-3, -24, 4.5, 3.5, dark);
    pen.dot(-12, 18, 3.5, 3, dark);
  }
  pen.dot(21, 16, 22, 15, pale);
  pen.dot(-10, 9, 6.5, 4, "rgb(240 110 100 / 0.35)");
}

/**
 * Ears lie back in fear, and bounce with the gait.
 * @type {(pen: Pen, figure: Figure, coat: Coat, side: number) => void}
 */
function drawEar(pen, figure, coat, side) {
  const droop = Math.min(1, Math.max(figure.mood.afraid, figure.mood.sad, figure.pose("sleep") * 0.6));
  const bounce = figure.stride * Math.sin(2 * figure.gait + 1) * 0.12 + figure.pose("bark") * figure.wave(16) * 0.1;
  const fill = side > 0 ? darker(coat.dark, 0.1) : coat.dark;
  if (coat.ears === "pointed") {
    const turn = side * lerp(0.3, 1.25, droop) + bounce / 2;
    pen.at({ x: side * 16 - 1, y: -19, turn, flip: side }, () => {
      pen.shape("M-13 2Q-10 -20 0 -29Q12 -18 13 4Z", coat.fur);
      pen.patch("M-6 -4Q-5 -14 0 -20Q6 -13 7 -2Z", mix(coat.pale, PINK, 0.55));
    });
    return;
  }
  const streaming = figure.pose("run", "flee") * 0.7;
  const turn = -side * lerp(0.22, -0.05, droop) + bounce * 1.6 + streaming;
  pen.at({ x: side * 21, y: -24, turn, flip: side }, () => {
    if (coat.ears === "folded") pen.shape("M-8 -5Q8 -14 18 -2Q20 10 12 19Q-2 10 -8 -5Z", fill);
    else pen.shape("M-6 -4C8 -9 17 6 17 24C17 39 3 42 -1 30C-4 20 -2 8 -6 -4Z", fill);
  });
}

/** The origin is under the nose. @type {(pen: Pen, figure: Figure) => void} */
function drawMouth(pen, figure) {
  const { expression } = figure;
  if (figure.pose("bark", "talk") > 0.4) {
    drawOpenJaws(pen, 0.85 + 0.3 * figure.wave(16));
  } else if (figure.pose("eat") > 0.4) {
    pen.oval(1, 4, 6, 3 + 2 * figure.wave(15), MAW);
  } else if (expression === "angry") {
    pen.box(-12, 0, 25, 9, "#fff", 4);
    pen.line("M-9 3L-5 7L-2 2L2 7L5 2L9 6", INK, 1.5);
  } else if (expression === "afraid") {
    pen.line("M-11 7Q-8 2 -5 5T1 5T7 5T12 6", INK, 2.4);
  } else if (expression === "sad") {
    pen.line("M2 -4V2M-7 8Q2 -1 10 7", INK, 2.4);
  } else {
    if (expression === "hungry") pen.dot(-7, 10 + 2 * figure.wave(3), 2.6, 5, WATER);
    if (expression === "happy" || expression === "hungry" || figure.pose("run") > 0.5) {
      const pant = expression === "hungry" ? 0.7 : 1 + 0.12 * figure.wave(13);
      pen.at({ x: 1.5, y: 3, scale: pant }, () => pen.shape("M-6 0V8A6 6.5 0 0 0 6 8V0Z", PINK));
    }
    pen.line("M2 -4V0M-11 -1Q-5 8 2 0Q7 7 12 -1", INK, 2.4);
  }
}

/** @type {(pen: Pen, gape: number) => void} */
function drawOpenJaws(pen, gape) {
  pen.at({ x: 1, y: -1, scale: gape }, () => {
    pen.shape("M-14 0Q0 2 14 -1Q14 22 2 22Q-11 22 -14 0Z", MAW, () => {
      pen.dot(2, 20, 9, 8, PINK);
      pen.patch("M-11 0L-7 9L-4 0ZM5 0L8.5 9L12 0Z", "#fff");
    });
  });
}
