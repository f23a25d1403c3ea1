// Eyes, brows and the little signs round a head, which dogs and people share.

import { alarmOf } from "../mood.js";
import { CREAM, GOLD, INK, isDark, PAPER, RED, WATER } from "./colour.js";
import { sketch } from "./pen.js";

/** @import {Figure} from "../figure.js" */
/** @import {Pen} from "./pen.js" */

const PUPIL = "#2c1d18";

/**
 * Two eyes, either side of the origin.
 * @param {Pen} pen @param {Figure} figure
 * @param {number} apart From the origin to each.
 * @param {string} skin What they are drawn on.
 */
export function drawEyes(pen, figure, apart, skin) {
  const ink = isDark(skin) ? CREAM : INK;
  const { angry, afraid, sad } = figure.mood;
  const slant = { angry: 1, afraid: -1, sad: -1, happy: -0.2 };
  const mild = angry - afraid - sad;
  const frown = figure.expression in slant ? slant[/** @type {keyof slant} */ (figure.expression)] : mild * 0.7;
  const glance = figure.pose("look") * figure.wave(3) * 2.5;
  for (const side of [-1, 1]) {
    // Each eye is drawn with +x pointing away from the nose.
    pen.at({ x: side * apart + glance, flip: side }, () => {
      drawEye(pen, figure, side, ink);
      const height = figure.expression === "angry" ? -8.5 : -12.5;
      const brow = sketch(`M-5 ${height + frown * 3.2}Q0 ${height - 1.5} 5.5 ${height - frown * 3}`);
      pen.line(brow, ink, 2 + 1.3 * Math.abs(frown));
    });
  }
}

/** @type {(pen: Pen, figure: Figure, side: number, ink: string) => void} */
function drawEye(pen, figure, side, ink) {
  const { expression } = figure;
  if (figure.pose("sleep", "whistle") > 0.5 || figure.clock % 4.3 < 0.12) {
    pen.line("M-5 0Q0 5 5 0", ink, 2.8);
  } else if (figure.pose("eat", "cheer") > 0.5 || (expression === "happy" && figure.clock % 3 > 1.8)) {
    pen.line("M-5 2Q0 -6 5 2", ink, 3);
  } else if (expression === "afraid") {
    pen.dot(0, 0, 7.6, 8.8, PUPIL);
    pen.dot(0, 0, 6.2, 7.4, "#fff");
    pen.dot(-1.5 * side, 0.5, 2.7, 3, PUPIL);
  } else if (expression === "angry") {
    pen.patch("M-5.5 -2L6 -7Q8 6 0 6Q-6 6 -5.5 -2", "#fff");
    pen.dot(0.8 * side, 0.6, 3.5, 4.2, PUPIL);
    pen.line("M-5.5 -2L6 -7Q8 6 0 6Q-6 6 -5.5 -2", PUPIL, 1.5);
  } else if (expression === "tired") {
    pen.patch("M-5 0A5 5.5 0 0 0 5 0Z", PUPIL);
    pen.line("M-6 0H6", ink, 2.4);
  } else {
    const size = expression === "hungry" || expression === "sad" ? 1.15 : 1;
    if (ink !== INK) pen.dot(0, 0, 6.2 * size, 7.4 * size, CREAM);
    pen.dot(0, 0, 4.6 * size, 5.8 * size, PUPIL);
    pen.dot(1.4 * side, -2.2, 1.8 * size, 1.9 * size, "#fff");
  }
}

/**
 * Doubt, sweat, temper, hearts, notes and snores, for a head at the origin.
 * @type {(pen: Pen, figure: Figure) => void}
 */
export function drawSigns(pen, figure) {
  const rise = (figure.clock * 0.7) % 1;
  const drifting = { x: 42 + rise * 14, y: -18 - rise * 26, alpha: Math.min(1, 3 - 3 * rise) };
  const alarm = alarmOf(figure.agent);
  if (figure.pose("sleep") > 0.5) {
    pen.at(drifting, () => pen.limb("M-7 -8H7L-7 8H7", PAPER, 2));
  } else if (figure.pose("whistle") > 0.5) {
    pen.at(drifting, () => {
      pen.line("M5 6V-16Q8 -9 14 -8");
      pen.oval(0, 7, 5.5, 4.5, GOLD, -0.3);
    });
  } else if (alarm) {
    // It reads the same whichever way the head is turned.
    pen.at({ x: -50, y: -34 + 2 * figure.wave(6), flip: figure.flip < 0 ? -1 : 1 }, () => {
      const colour = alarm === "sure" ? RED : GOLD;
      pen.limb(alarm === "sure" ? "M0 -28V-2" : "M-9 -20C-9 -34 12 -32 9 -18Q7 -12 0 -9V-2", colour, 6);
      pen.oval(0, 12, 4.5, 4.5, colour);
    });
  } else if (figure.expression === "afraid") {
    pen.at({ x: -38 - rise * 6, y: -26 + rise * 8, turn: 0.7 }, () => pen.shape("M0 -11Q12 7 0 8Q-12 7 0 -11", WATER));
  } else if (figure.expression === "angry") {
    pen.at({ x: -40, y: -34, turn: 0.3, scale: 1 + 0.12 * figure.wave(9) }, () => {
      pen.line("M-10 -3Q-3 -3 -3 -10M10 -3Q3 -3 3 -10M-10 3Q-3 3 -3 10M10 3Q3 3 3 10", RED, 3.6);
    });
  } else if (figure.pose("wag", "cheer") > 0.5 && figure.expression === "happy") {
    pen.at(drifting, () => pen.shape("M0 9C-17 -2 -7 -14 0 -5C7 -14 17 -2 0 9", "#ee6f7c"));
  }
}
