// A person's head, round the origin and turned a little to the right.

import { darker, INK, PINK } from "./colour.js";
import { drawEyes } from "./face.js";
import { ellipse } from "./pen.js";

/** @import {Figure} from "../figure.js" */
/** @import {Outfit} from "./outfits.js" */
/** @import {Pen} from "./pen.js" */

const MAW = "#7d2f34";
const MASK = "#3a333f";
const FRINGES = [
  "M-34 6Q-42 -36 0 -36Q32 -36 34 -12Q22 -18 18 -24Q2 -14 -16 -18Q-18 -4 -24 6Z",
  "M-35 16Q-44 -36 0 -36Q34 -36 34 -10Q18 -16 8 -26Q-2 -16 -17 -13Q-17 6 -24 20Z",
  "M-34 4Q-40 -28 -18 -33L-14 -42L-4 -36L6 -43L11 -35Q30 -33 33 -15Q8 -27 -17 -17L-23 4Z",
];

/** @type {(pen: Pen, figure: Figure, outfit: Outfit) => void} */
export function drawPersonHead(pen, figure, outfit) {
  const { skin, hair, cut } = outfit;
  if (cut === 1 && !outfit.beard) pen.oval(-36, 14 + figure.stride * Math.sin(2 * figure.gait) * 2, 11, 17, hair, 0.4);
  pen.shape(ellipse(0, 0, 34, 32), skin, () => {
    const flush = figure.expression === "angry" ? "rgb(225 70 50 / 0.5)" : "rgb(240 110 100 / 0.35)";
    for (const x of [-10, 27]) pen.dot(x, 11, 6.5, 4.2, flush);
    if (outfit.mask) pen.line("M-36 -3H36", MASK, 20);
  });
  if (outfit.beard) pen.shape("M-27 4Q-14 16 -2 13Q10 8 22 13Q29 12 33 6Q36 42 6 44Q-28 42 -27 4Z", hair);
  pen.shape(FRINGES[cut], hair);
  outfit.hat?.(pen, outfit.shirt);
  pen.at({ x: 8, y: 0, scale: 0.92 }, () => drawEyes(pen, figure, 13, outfit.mask ? MASK : skin));
  pen.dot(11, 8.5, 3.8, 3, darker(skin, 0.22));
  pen.at({ x: 9, y: 19 }, () => {
    if (outfit.beard) pen.dot(0, 1, 11, 7, skin);
    drawMouth(pen, figure);
  });
}

/** @type {(pen: Pen, figure: Figure) => void} */
function drawMouth(pen, figure) {
  const { expression } = figure;
  if (figure.pose("whistle", "sleep") > 0.5) {
    pen.oval(2, 0, 2.8, 3, MAW);
  } else if (figure.pose("talk", "eat", "bark", "rage") > 0.5 || figure.agent.speech) {
    pen.oval(0, 1, 5.5, 3.6 + 1.8 * figure.wave(13), MAW);
  } else if (expression === "happy") {
    pen.shape("M-8 -3H8Q7 8 0 8Q-7 8 -8 -3Z", MAW, () => pen.dot(0, 8, 6, 4.5, PINK));
  } else if (expression === "angry") {
    pen.box(-8, -2, 16, 7, "#fff");
  } else if (expression === "afraid") {
    pen.shape("M-7 5Q-6 -3 0 -3Q6 -3 7 5Z", MAW);
  } else {
    const lips = { calm: "M-6 -1Q0 5 6 -1", sad: "M-6 3Q0 -3 6 3", hungry: "M-6 1Q-3 -2 0 1T6 1", tired: "M-4 1H4" };
    pen.line(lips[expression], INK, 2.4);
  }
}
