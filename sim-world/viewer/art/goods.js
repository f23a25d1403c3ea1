// Food, dishes and other small things. Each rests on the origin.

import { BARK, CREAM, darker, GOLD, INK, LEAF, lighter, PAPER, RED, STEEL, STONE, WATER, WOOD } from "./colour.js";
import { ellipse } from "./pen.js";

/** @import {Drawing} from "./objects.js" */

const BONE = "M-14 -16C-20 -28 -34 -20 -26 -11C-34 -2 -20 6 -14 -6H14C20 6 34 -2 26 -11C34 -20 20 -28 14 -16Z";
const CHINA = "#6f9fc9";

/** @type {Record<string, Drawing>} */
export const GOODS = {
  food(pen, { tint = "#c4653a" }) {
    pen.at({ y: -17, turn: -0.25 }, () => {
      pen.shape("M8 -4H22C26 -15 38 -9 33 0C38 9 26 15 22 4H8Z", PAPER);
      pen.shape("M14 -6C2 -10 -4 -19 -16 -18C-37 -16 -37 16 -16 18C-4 19 2 10 14 6Z", tint, () => {
        pen.dot(-12, 19, 28, 10, darker(tint));
        pen.dot(-18, -8, 8, 4, lighter(tint, 0.45), -0.3);
      });
    });
  },
  bone: (pen, { tint = PAPER }) => pen.at({ turn: -0.2 }, () => pen.shape(BONE, tint)),
  apple(pen, { tint = RED }) {
    pen.shape("M0 -24C18 -34 22 2 0 -1C-22 2 -18 -34 0 -24Z", tint);
    pen.shape("M0 -25Q2 -37 12 -35Q10 -27 0 -25Z", LEAF);
    pen.dot(-7, -18, 2.5, 4, lighter(tint, 0.6));
  },
  bread(pen, { tint = "#dba258" }) {
    pen.shape("M-24 -2C-30 -30 30 -30 24 -2Q0 3 -24 -2Z", tint);
    pen.line("M-12 -12L-8 -18M-2 -12L2 -19M8 -11L12 -17", CREAM);
  },
  carrot(pen, { tint = "#ec8b37" }) {
    pen.limb("M12 -14L26 -26M12 -14L29 -15", LEAF, 3);
    pen.shape("M-26 0Q-6 -20 10 -22Q20 -16 15 -5Q-4 2 -26 0Z", tint);
  },
  ball: (pen, { tint = RED }) =>
    pen.shape(ellipse(0, -15, 15, 15), tint, () => pen.line("M-16 -20Q0 -6 16 -16", PAPER, 7)),
  stone: (pen, { tint = STONE }) => pen.shape("M-16 -2Q-18 -18 -2 -21Q16 -20 17 -4Q0 4 -16 -2Z", tint),
  whetstone(pen, { tint = "#8f9aa6" }) {
    pen.box(-19, -15, 38, 15, tint, 5);
    pen.line("M-11 -10H9", lighter(tint, 0.5), 2.5);
  },
  log(pen, { tint = BARK }) {
    pen.box(-34, -24, 64, 24, tint, 10);
    pen.line("M-22 -16H-2M-12 -8H10", darker(tint), 2.4);
    pen.oval(26, -12, 9, 12, "#ecc98d");
    pen.line(ellipse(26, -12, 3.5, 5), WOOD, 2);
  },
  seeds(pen, { tint = "#dcc08b" }) {
    pen.shape("M-7 -26L-11 -35H11L7 -26C24 -14 20 0 0 0S-24 -14 -7 -26Z", tint);
    pen.line("M-8 -26H8", RED);
    pen.dot(0, -12, 4, 7, LEAF, 0.5);
  },
  book(pen, { tint = "#5b7fb0" }) {
    pen.box(-15, -36, 30, 36, tint);
    pen.line("M-8 -35V-1", INK, 2);
    pen.line("M-2 -26H9", GOLD);
  },
  lantern(pen) {
    pen.line("M-8 -32Q0 -52 8 -32");
    pen.box(-11, -30, 22, 27, "#ffe9a3", 5);
    pen.dot(0, -15, 4, 7, "#f5a03a");
    pen.limb("M-11 -31H11M-11 -2H11", BARK, 2.5);
  },
  shield(pen, { tint = RED }) {
    pen.shape("M-21 -46Q0 -54 21 -46Q24 -12 0 2Q-24 -12 -21 -46Z", tint, () =>
      pen.line("M0 -54V2M-24 -30H24", CREAM, 7),
    );
    pen.oval(0, -30, 5, 5, GOLD);
  },
  watering_can(pen, { states, tint = "#5ea3a8" }) {
    pen.limb("M-14 -26C-34 -30 -32 -6 -16 -8M14 -8L33 -28", tint, 4);
    pen.oval(35, -30, 4, 8, STEEL, -0.7);
    pen.shape("M-15 -31H14L17 0H-18Z", tint);
    pen.oval(0, -31, 14.5, 4.5, states.includes("empty") ? darker(tint, 0.6) : WATER);
  },
  bucket(pen, { states, tint = WOOD }) {
    pen.line("M-17 -28Q0 -60 17 -28");
    pen.shape("M-18 -28H18L14 -1Q0 3 -14 -1Z", tint, () => pen.line("M-18 -13Q0 -8 18 -13", STEEL, 4));
    pen.oval(0, -28, 18, 5, states.includes("empty") ? darker(tint, 0.6) : WATER);
  },
  basket(pen, { states, tint = "#d9ad66" }) {
    pen.limb("M-17 -20C-17 -52 17 -52 17 -20", tint, 2.5);
    if (!states.includes("empty")) for (const x of [-8, 7]) pen.oval(x, -23, 8, 8, RED);
    pen.shape("M-23 -21H23L17 0H-17Z", tint, () => pen.line("M-23 -11H23M-9 -21V0M9 -21V0", darker(tint), 2));
  },
  crate(pen, { tint = WOOD }) {
    pen.box(-22, -40, 44, 40, tint);
    pen.line("M-15 -33H15V-7H-15ZL15 -7", darker(tint, 0.4), 2.5);
  },
  plate(pen, { states, tint = CHINA }) {
    pen.oval(0, -9, 24, 12, PAPER);
    pen.line(ellipse(0, -9, 16, 7), tint, 2);
    if (states.includes("dirty")) pen.patch("M-9 -10Q-2 -16 3 -11Q12 -11 6 -5Q-6 -3 -9 -10", WOOD);
  },
  bowl(pen, { states, tint = CHINA }) {
    pen.shape("M-22 -20Q-20 0 0 0T22 -20Z", tint);
    pen.oval(0, -20, 22, 7, states.includes("empty") ? PAPER : "#eba64d");
    if (states.includes("dirty")) pen.line("M-9 -13V-7M4 -12V-9", BARK, 4);
  },
  cup(pen, { states, tint = CHINA }) {
    pen.limb("M10 -19C24 -20 22 -5 10 -7", tint, 2);
    pen.box(-11, -24, 22, 24, tint, 5);
    pen.oval(0, -23, 11, 4, states.includes("empty") ? PAPER : BARK);
  },
};
