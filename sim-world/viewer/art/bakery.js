// What a baker works with, from the field to the counter.

import { TURN } from "../maths.js";
import { BARK, CREAM, darker, GOLD, INK, lighter, PAPER, PINK, RED, SHADOW, STEEL, STONE, WOOD } from "./colour.js";
import { drawFlames } from "./inn.js";
import { ellipse, rounded } from "./pen.js";

/** @import {Drawing} from "./objects.js" */
/** @import {Pen} from "./pen.js" */
/** @import {Site} from "./site.js" */

const CRUST = "#dba258";
const STRAW = "#e9c561";
const BRICK = "#c9764f";
const SOOT = "#35241f";

/** With the hub at the origin, pointing up. @type {(pen: Pen) => void} */
function drawSail(pen) {
  pen.shape(rounded(0, -122, 34, 94), PAPER, () => pen.line("M0 -98H34M0 -75H34M0 -52H34M17 -122V-28", WOOD, 2.4));
  pen.limb("M0 0V-126", BARK, 5);
}

/** @type {Drawing} */
function mill(pen, { states, tint = RED }) {
  const broken = states.includes("broken");
  pen.dot(6, 34, 96, 26, SHADOW);
  pen.shape("M-80 34L-52 -160H52L80 34Q0 54 -80 34Z", CREAM, () => {
    pen.patch("M34 -160H52L84 50H54Z", darker(CREAM, 0.08));
    pen.shape("M-90 2Q0 22 90 2V60H-90Z", STONE);
    pen.line("M-52 10V40M52 10V40", darker(STONE), 2.4);
  });
  pen.shape("M-22 44V-14A22 22 0 0 1 22 -14V44Z", darker(tint, 0.3));
  pen.oval(12, 14, 3, 3, GOLD);
  pen.oval(0, -82, 13, 13, "#ffe29a");
  pen.shape("M-64 -154Q-52 -214 0 -228Q52 -214 64 -154Q0 -140 -64 -154Z", tint);
  pen.at({ y: -170, turn: broken ? 1.15 : 0.7 }, () => {
    for (const nth of [0, 1, 2, 3]) {
      pen.at({ turn: (nth * TURN) / 4 }, () => {
        if (broken && nth % 3 === 0) pen.shape("M-5 0V-40L-1 -32L2 -46L6 -34V0Z", BARK);
        else drawSail(pen);
      });
    }
    pen.oval(0, 0, 10, 10, GOLD);
  });
  if (broken) pen.at({ x: 116, y: 36, turn: -1.35, scale: 0.75 }, () => drawSail(pen));
}

/** @type {Drawing} */
function oven(pen, { states, tint = BRICK }) {
  pen.box(22, -190, 34, 90, darker(tint, 0.12));
  pen.box(16, -198, 46, 14, STONE);
  pen.shape("M-78 -24C-84 -170 84 -170 78 -24Z", tint, () => {
    const joints = "M-80 -52H80M-80 -80H80M-80 -108H80M-56 -52V-24M56 -52V-24M-46 -80V-52M46 -80V-52M-20 -108V-80";
    pen.line(`${joints}M24 -108V-80M2 -136V-108`, darker(tint, 0.18), 2.5);
  });
  pen.shape("M-36 -24V-56A36 32 0 0 1 36 -56V-24Z", SOOT, () => {
    if (states.includes("lit")) pen.at({ y: -22, scale: 0.85 }, () => drawFlames(pen, 0));
  });
  pen.box(-84, -20, 168, 50, STONE, 5);
  pen.line("M-84 6H84M-40 -20V6M40 -20V6M0 6V30", darker(STONE), 2.4);
  pen.box(-90, -28, 180, 14, lighter(STONE, 0.3), 5);
}

/** @type {Drawing} */
function wheat(pen, { tint = STRAW }) {
  for (const y of [-72, -26, 20, 66]) {
    for (let x = y % 4 ? -165 : -176; x <= 176; x += 22) {
      pen.at({ x, y, turn: 0.12 * Math.sin(x + y) }, () => {
        pen.limb("M0 0V-40", darker(tint, 0.08), 2);
        pen.oval(0, -52, 7, 17, tint);
        pen.line("M-4 -58L0 -53L4 -58M-4 -49L0 -44L4 -49", darker(tint, 0.3), 1.8);
      });
    }
  }
}

/** @type {Drawing} */
function cow(pen, { tint = BARK }) {
  pen.shadow(70, 16);
  pen.limb("M-58 -84Q-76 -70 -72 -42", PAPER, 3);
  pen.oval(-72, -38, 6, 9, tint);
  pen.oval(-18, -34, 15, 11, PINK);
  for (const x of [-54, -38, 14, 30]) {
    pen.shape(rounded(x, -50, 15, 50, 5), PAPER, () => pen.patch(rounded(x, -10, 15, 10, 0), INK));
  }
  pen.shape(rounded(-62, -102, 114, 68, 28), PAPER, () => {
    pen.dot(-34, -92, 22, 20, tint, 0.4);
    pen.dot(8, -52, 19, 15, tint, -0.3);
  });
  pen.at({ x: 54, y: -96 }, () => {
    for (const side of [-1, 1]) {
      pen.oval(side * 13, -29, 4, 10, GOLD, side * 0.4);
      pen.oval(side * 29, -12, 12, 7, tint, side * 0.3);
    }
    pen.shape(ellipse(0, 0, 25, 27), PAPER, () => pen.dot(17, -16, 14, 16, lighter(tint, 0.2)));
    pen.oval(2, 17, 23, 14, "#f6bdb0");
    pen.line("M-9 -6v2M11 -6v2", INK, 6);
    pen.line("M-6 16v1M10 16v1", INK, 4);
  });
}

/** @type {Drawing} */
function hen(pen, { tint = "#c8773f" }) {
  pen.oval(15, -60, 7, 6, RED);
  pen.shape("M26 -50L38 -45L26 -40Z", GOLD);
  pen.shape("M-34 -48Q-18 -32 2 -36C0 -64 30 -62 28 -42C36 -2 -34 6 -34 -48Z", tint);
  pen.line("M-16 -26Q-4 -14 8 -26", darker(tint), 2.6);
  pen.dot(19, -47, 2.4, 2.4, INK);
  pen.shape("M-36 -15Q0 -6 36 -15Q32 5 0 5T-36 -15Z", STRAW);
  pen.oval(42, -6, 7, 9, PAPER, 0.3);
}

/** @type {Record<string, Drawing>} */
export const BAKERY_OBJECTS = {
  mill: (pen, how) => pen.at({ scale: 1.3 }, () => mill(pen, how)),
  oven,
  wheat,
  cow,
  hen,
  quern(pen, { tint = STONE }) {
    pen.shape("M-40 -24V-4A40 14 0 0 0 40 -4V-24Z", darker(tint, 0.15));
    pen.oval(0, -24, 40, 14, PAPER);
    pen.shape("M-31 -44V-28A31 11 0 0 0 31 -28V-44Z", tint);
    pen.oval(0, -44, 31, 11, lighter(tint, 0.3));
    pen.oval(0, -44, 8, 3.5, STRAW);
    pen.limb("M20 -45V-70", WOOD, 5);
  },
  churn(pen, { tint = WOOD }) {
    pen.shape("M-16 -62L-25 0Q0 9 25 0L16 -62Z", tint, () =>
      pen.line("M-26 -48Q0 -40 26 -48M-26 -16Q0 -7 26 -16", STEEL, 5),
    );
    pen.oval(0, -62, 17, 6, CREAM);
    pen.limb("M0 -63V-102M-9 -102H9", BARK, 4);
  },
  trestle(pen, { tint = WOOD }) {
    pen.limb("M-44 0L-18 -62M-18 0L-44 -62M44 0L18 -62M18 0L44 -62", tint, 5);
    pen.box(-60, -64, 116, 24, BARK, 10);
    pen.oval(54, -52, 8, 12, "#ecc98d");
    pen.shape("M-6 -58L-14 -92L6 -96L6 -58Z", STEEL);
    pen.box(-16, -106, 22, 14, RED, 5);
  },
  sack(pen, { tint = "#efe0bd" }) {
    pen.shape("M-9 -42L-16 -55Q0 -50 16 -55L9 -42C28 -32 28 -6 23 0Q0 4 -23 0C-28 -6 -28 -32 -9 -42Z", tint);
    pen.limb("M-10 -42H10", RED, 2);
    pen.line("M0 -8V-30M-6 -27L0 -21L6 -27M-6 -19L0 -13L6 -19", darker(STRAW), 2.6);
  },
  pie(pen, { tint = RED }) {
    pen.shape("M-25 -16L-20 -2Q0 4 20 -2L25 -16Z", STEEL);
    pen.oval(0, -17, 27, 11, CRUST);
    pen.shape(ellipse(0, -18, 19, 7), tint, () =>
      pen.line("M-14 -26L-6 -10M-2 -26L6 -10M10 -26L18 -10M-20 -18H20", CRUST),
    );
  },
  cake(pen, { tint = PINK }) {
    pen.shape("M-21 -28V-5A21 7 0 0 0 21 -5V-28Z", CRUST, () => pen.line("M-22 -15Q0 -6 22 -15", PAPER, 4));
    pen.oval(0, -28, 21, 8, tint);
    pen.oval(0, -34, 4.5, 4.5, RED);
  },
};

/** Its board is painted on the ground, so that goods lie on it. @param {Site} site */
function stall(site) {
  const { rx, ry } = site;
  const stripe = (2 * rx + 30) / 7;
  site.floor((pen) => {
    pen.patch(rounded(-rx, ry * 0.5, 2 * rx + 12, ry * 0.3 + 26, 10), SHADOW);
    pen.box(-rx, ry * 0.5, 2 * rx, ry * 0.3 + 10, BARK);
    pen.box(-rx - 5, -ry * 0.6, 2 * rx + 10, ry * 1.2, WOOD, 8);
  });
  site.stand([0, -ry], { half: rx + 25, height: 200, depth: ry }, (pen) => {
    for (const side of [-1, 1]) pen.box(side * (rx - 8) - 6, -90, 12, 96 + ry * 0.4, BARK);
    for (let nth = 0; nth < 7; nth++) {
      const colour = nth % 2 ? PAPER : (site.tint ?? RED);
      const left = nth * stripe - rx - 15;
      pen.box(left, -70, stripe, 44, darker(colour, 0.08), 18);
      pen.box(left, -130, stripe, 76, colour, 2);
    }
  });
}

/** @type {Record<string, (site: Site) => void>} */
export const BAKERY_SCENERY = { stall };
