// A manor and its grounds, with those who guard it, visit it and rob it.

import { clamp, cycle } from "../maths.js";
import { BARK, CREAM, darker, GOLD, INK, lighter, PAPER, RED, SHADOW, STEEL, STONE, WATER } from "./colour.js";
import { bare } from "./nature.js";
import { ellipse, rounded, sketch } from "./pen.js";
import { drawFoliage } from "./plants.js";

/** @import {Drawing} from "./objects.js" */
/** @import {Trade} from "./outfits.js" */
/** @import {Pen, Puff} from "./pen.js" */
/** @import {Site} from "./site.js" */

const GLOW = "#ffe29a";
const IRON = "#4c4a58";
const MARBLE = "#e9e4da";

/** Courses of blocks over a box. @type {(x: number, y: number, width: number, height: number, size: number) => Path2D} */
function courses(x, y, width, height, size) {
  const path = new Path2D();
  for (let row = 0; row * size < height; row++) {
    const joints = `v${size}m${2 * size} ${-size}`.repeat(Math.ceil(width / (2 * size)) + 1);
    path.addPath(sketch(`M${x} ${y + row * size}h${width}M${x - (row % 2) * size} ${y + row * size}${joints}`));
  }
  return path;
}

/** @param {Site} site */
function paving(site) {
  const { rx, ry } = site;
  const colour = site.tint ?? "#cfc9bb";
  const worn = site.spread(120, 0.45).filter(() => site.roll() < 0.3);
  site.floor((pen) => {
    pen.patch(site.outline(0, 14), colour);
    pen.inside(site.outline(0, 14), () => {
      for (const [n, [x, y]] of worn.entries()) pen.dot(x, y, 34, 16, n % 3 ? darker(colour, 0.04) : "#bcc79c");
      pen.line(courses(-rx, -ry, 2 * rx, 2 * ry, Math.max(50, rx / 40, ry / 40)), darker(colour, 0.11), 3);
    });
    pen.line(site.outline(0, 14), darker(colour, 0.2), 5);
  });
}

/** Its sill is at the origin. @type {(pen: Pen, lit: boolean) => void} */
function drawTallWindow(pen, lit) {
  pen.shape("M-24 0V-56A24 24 0 0 1 24 -56V0Z", lit ? GLOW : "#8b9cc0");
  pen.line("M0 0V-80M-24 -28H24M-24 -56H24", INK, 2.4);
  pen.limb("M-29 3H29", MARBLE, 4);
}

/** Its threshold is at the origin. @type {(pen: Pen, roof: string) => void} */
function drawPortico(pen, roof) {
  pen.shape("M-44 -14V-108A44 40 0 0 1 44 -108V-14Z", "#8c4a3c");
  pen.line("M0 -14V-148");
  for (const x of [-10, 10]) pen.oval(x, -72, 4, 4, GOLD);
  for (const x of [-108, -68, 68, 108]) pen.box(x - 11, -186, 22, 174, MARBLE);
  pen.box(-134, -16, 268, 16, STONE);
  pen.box(-150, 0, 300, 16, STONE);
  pen.box(-132, -204, 264, 20, MARBLE);
  pen.shape("M-140 -204L0 -280L140 -204Z", CREAM);
  pen.limb("M-144 -203L0 -282L144 -203", darker(roof, 0.1), 9);
  pen.oval(0, -232, 15, 15, GOLD);
}

/** @param {Site} site */
function manor(site) {
  const { rx, ry } = site;
  const scale = clamp(rx / 500, 0.2, 1);
  const [half, roof] = [rx / scale, site.tint ?? "#66739c"];
  const slates = clamp((2 * ry) / scale - 230, 110, 400);
  const bays = Array.from({ length: Math.floor((half - 130) / 110) }, (_, bay) => 205 + bay * 110);
  const windows = bays
    .flatMap((x) => [x, -x])
    .flatMap((x) => [-44, -168].map((y) => ({ x, y, lit: site.roll() < 0.7 })));
  site.floor((pen) => pen.at({ x: 10, y: 8 }, () => pen.patch(site.outline(8, 20), SHADOW)));
  for (const x of [-0.65, 0, 0.65]) site.lamp([x * rx, ry - 60 * scale], 460 * scale);
  site.stand([0, ry], { half: rx + 30, height: (slates + 340) * scale, hides: true }, (pen) => {
    pen.at({ scale }, () => {
      pen.shape(rounded(-half, -280, 2 * half, 280), "#ecd2ae", () => {
        pen.line(courses(-half, -280, 2 * half, 280, 28), "#dfc19a", 2);
        pen.patch(rounded(-half, -24, 2 * half, 24, 0), STONE);
        pen.patch(rounded(-half, -150, 2 * half, 10, 0), MARBLE);
        pen.patch(rounded(-half, -280, 2 * half, 24, 0), SHADOW);
      });
      for (const { lit, ...at } of windows) pen.at(at, () => drawTallWindow(pen, lit));
      pen.shape(sketch(`M${-half - 24} -270l70 ${-slates}H${half - 46}l70 ${slates}Z`), roof, () => {
        pen.line(courses(-half - 24, -270 - slates, 2 * half + 48, slates, 24), darker(roof, 0.16), 2.5);
      });
      for (const side of [-1, 1]) {
        pen.box(side * half * 0.6 - 22, -315 - slates, 44, 86, "#bf7a5e");
        pen.box(side * half * 0.6 - 28, -325 - slates, 56, 14, STONE);
      }
      drawPortico(pen, roof);
    });
  });
}

/** A strongroom, open at the front. It is sorted by its far edge, so whatever is inside is drawn over it. @param {Site} site */
function vault(site) {
  const scale = clamp(Math.min(site.rx, site.ry) / 260, 0.2, 2);
  const cloth = site.tint ?? "#a8424c";
  site.lamp([0, -40 * scale], 520 * scale);
  site.floor((pen) => {
    pen.at({ scale }, () => {
      pen.box(-270, 170, 540, 44, STONE, 6);
      pen.box(-250, -170, 500, 362, MARBLE, 6);
      pen.box(-190, -150, 380, 305, cloth, 8);
      pen.line(rounded(-172, -134, 344, 272, 6), GOLD, 5);
    });
  });
  site.stand([0, -260 * scale], { half: 290 * scale, height: 150 * scale, depth: 160 * scale }, (pen) => {
    pen.at({ y: 90 * scale, scale }, () => {
      pen.shape(rounded(-250, -170, 500, 170), STONE, () =>
        pen.line(courses(-250, -170, 500, 170, 28), "#9c978d", 2.5),
      );
      for (const x of [-140, 0, 140]) {
        pen.at({ x }, () => {
          pen.shape("M-34 -160H34V-56L0 -34L-34 -56Z", cloth);
          pen.shape("M-17 -86L-21 -116L-9 -104L0 -122L9 -104L21 -116L17 -86Z", GOLD);
        });
      }
      for (const x of [-250, 216]) pen.box(x, -176, 34, 190, MARBLE);
      pen.box(-266, -200, 532, 32, MARBLE);
      for (const x of [-190, 186]) pen.at({ x, y: 34 }, () => drawHoard(pen));
    });
  });
}

/** @type {(pen: Pen) => void} */
function drawHoard(pen) {
  pen.shape("M-44 0Q-28 -14 -16 -34Q0 -52 16 -32Q28 -12 44 0Q0 12 -44 0Z", GOLD);
  pen.line("M-22 -6h10M2 -4h10M-8 -18h10M-4 -32h8M16 -14h7", darker(GOLD, 0.25), 3);
}

/** @param {Site} site */
function fountain(site) {
  const scale = clamp(Math.min(site.rx, site.ry) / 170, 0.2, 2);
  const water = site.tint ?? WATER;
  site.floor((pen) => {
    pen.at({ y: 16 }, () => pen.shape(site.outline(-8), darker(MARBLE, 0.2)));
    pen.shape(site.outline(-8), MARBLE);
    pen.shape(site.outline(-32), darker(water, 0.16), () =>
      pen.at({ y: 16 }, () => pen.patch(site.outline(-32), water)),
    );
  });
  site.stand([0, 20 * scale], { half: 110 * scale, height: 200 * scale, depth: 60 * scale }, (pen, clock) => {
    pen.at({ scale }, () => {
      const ripple = (clock * 0.5) % 1;
      pen.at({ alpha: 1 - ripple }, () => pen.line(ellipse(0, 0, 50 + 55 * ripple, 26 + 30 * ripple), PAPER, 4));
      pen.shape("M-30 0Q-10 -20 -12 -70H12Q10 -20 30 0Q0 14 -30 0Z", MARBLE);
      pen.shape("M-62 -92Q-50 -58 0 -58T62 -92Z", MARBLE);
      pen.oval(0, -92, 62, 16, water);
      for (const flip of [1, -1]) {
        pen.at({ flip }, () => {
          pen.line("M0 -94C0 -200 66 -190 84 -10", lighter(water, 0.5), 7);
          for (const drop of [0, 0.33, 0.66]) {
            const age = (clock + drop) % 1;
            pen.dot(30 + 56 * age, -162 + 156 * age * age, 5, 7, PAPER);
          }
        });
      }
    });
  });
}

/** @param {Site} site */
function statue(site) {
  const [scale, stone] = [clamp(Math.min(site.rx, site.ry) / 55, 0.6, 2), site.tint ?? MARBLE];
  site.stand([0, 36 * scale], { half: 65 * scale, height: 225 * scale, hides: true }, (pen) => {
    pen.at({ scale }, () => {
      pen.shadow(64, 20);
      pen.box(-50, -20, 100, 22, STONE);
      pen.box(-40, -66, 80, 46, STONE);
      pen.box(-48, -80, 96, 16, lighter(STONE));
      pen.limb("M26 -88Q52 -92 42 -122", stone, 5);
      pen.shape("M-28 -80V-140H10Q36 -116 32 -80Z", stone, () => pen.line("M-13 -80V-112M4 -80Q0 -106 22 -108", STONE));
      const mane = [0, 1, 2, 3, 4, 5, 6].map(
        (n) => /** @type {Puff} */ ([-8 + 22 * Math.sin(n * 0.9), -162 + 22 * Math.cos(n * 0.9), 16]),
      );
      pen.cloud(mane, darker(stone, 0.14));
      pen.oval(-8, -162, 20, 21, stone);
      pen.line("M-17 -167h2M-1 -167h2M-16 -151Q-8 -148 -8 -158Q-8 -148 0 -151", INK, 2.8);
    });
  });
}

/** @param {Site} site */
function lamppost(site) {
  site.lamp([0, -90], 420);
  site.stand([0, 10], { half: 40, height: 270 }, (pen, clock) => {
    pen.shadow(26);
    pen.limb("M0 -10V-196M-13 -178H13", IRON, 5);
    pen.shape("M-15 0L-8 -34H8L15 0Z", IRON);
    pen.shape("M-12 -196L-20 -236H20L12 -196Z", site.tint ?? GLOW);
    pen.dot(0, -212, 5, 9 + Math.sin(clock * 9), "#f5a03a");
    pen.shape("M-26 -236L0 -258L26 -236Z", IRON);
  });
}

/** Shrubs behind and before, so that whoever crouches between them is half hidden. @param {Site} site */
function thicket(site) {
  const scale = clamp(Math.min(site.rx, site.ry) / 110, 0.4, 3);
  const colour = site.tint ?? "#4f9159";
  site.floor((pen) => pen.at({ y: 14 }, () => pen.patch(site.ragged(4), "rgb(50 95 55 / 0.45)")));
  for (const [y, height, shade] of [
    [-30, 84, 0.14],
    [84, 82, 0],
  ]) {
    const puffs = [-78, 78, -42, 42, 0, -40, 40].map(
      (x, n) => /** @type {Puff} */ ([x, n > 4 ? -30 : Math.abs(x) * 0.45 - height - 10 * site.roll(), 38]),
    );
    site.stand([0, y * scale], { half: 120 * scale, height: 130 * scale }, (pen) => {
      pen.at({ scale }, () => {
        drawFoliage(pen, puffs, darker(colour, shade));
        for (const [n, [left, top]] of puffs.entries()) pen.dot(left + cycle([12, -9, 4], n), top + 14, 5, 5, RED);
      });
    });
  }
}

/** @param {Site} site */
function tent(site) {
  const [scale, cloth] = [clamp(Math.min(site.rx, site.ry) / 150, 0.3, 2), site.tint ?? "#9a8464"];
  bare(site);
  site.lamp([0, -40 * scale], 300 * scale);
  site.stand([0, -110 * scale], { half: 170 * scale, height: 140 * scale, depth: 110 * scale }, (pen) => {
    pen.at({ y: 90 * scale, scale }, () => {
      pen.line("M0 -180L-160 6M0 -180L160 6", INK, 2);
      pen.limb("M-14 -208L8 -160M14 -208L-8 -160", BARK, 5);
      pen.shape("M-132 0Q-56 -80 0 -180Q56 -80 132 0Z", cloth, () => {
        pen.patch("M0 -180L140 0H60Z", darker(cloth, 0.14));
        pen.box(-84, -44, 28, 24, lighter(cloth, 0.35));
      });
      pen.shape("M-44 0Q-12 -50 0 -124Q12 -50 44 0Z", darker(INK, 0.3));
    });
  });
}

/** @type {Record<string, (site: Site) => void>} */
export const GROUNDS = { manor, vault, paving, fountain, statue, lamppost, thicket, tent };

/** @type {Record<string, Drawing>} */
export const SPOILS = {
  jewel(pen, { tint = "#5aa9e6" }) {
    pen.shape("M0 0L-24 -26L-14 -41H14L24 -26Z", tint, () => {
      pen.patch("M0 0L9 -26H24Z", darker(tint));
      pen.patch("M-9 -26L-5 -41H5L9 -26Z", lighter(tint, 0.6));
      pen.line("M-24 -26H24M-9 -26L0 0L9 -26", lighter(tint, 0.6), 1.6);
    });
    pen.patch("M22 -58Q23 -47 32 -46Q23 -45 22 -34Q21 -45 12 -46Q21 -47 22 -58", "#fff");
  },
  mark(pen, { tint = GOLD }) {
    pen.line(ellipse(0, 0, 32, 15), PAPER, 4);
    pen.limb("M-14 -7L14 7M14 -7L-14 7", tint, 4);
  },
  smoke(pen, { tint = "#d9d5e2" }) {
    const puffs = [0, 1, 2, 3, 4, 5, 6].map(
      (n) => /** @type {Puff} */ ([62 * Math.sin(n * 0.9), -78 + 42 * Math.cos(n * 0.9), 40 + (n % 3) * 6]),
    );
    pen.at({ alpha: 0.85 }, () => {
      pen.cloud([...puffs, [0, -78, 40]], darker(tint, 0.12), () => {
        for (const [x, y, radius] of puffs) pen.dot(x - 5, y - 10, radius * 0.85, radius * 0.8, tint);
      });
    });
  },
};

/** @type {Record<string, Trade>} */
export const HOUSEHOLD = {
  guard: {
    shirts: ["#b8483f"],
    front(pen) {
      pen.patch("M-6 -58H12V6H-6Z", GOLD);
      pen.line("M-26 -11H26", "#6d4a30", 6);
    },
    hat(pen) {
      pen.shape("M-29 -22Q-30 -52 -1 -54Q28 -54 28 -25Z", STEEL, () => pen.dot(9, -43, 10, 4, "#fff", 0.3));
      pen.shape("M-47 -24Q-20 -22 0 -28Q22 -25 46 -31Q34 -14 0 -17Q-34 -8 -47 -24Z", darker(STEEL, 0.12));
      pen.oval(-1, -57, 5, 5, GOLD);
    },
  },
  thief: {
    shirts: ["#3f6b66", "#56507a", "#6b4f43"],
    mask: true,
    front: (pen) => pen.line("M-20 -50L22 -12M-26 -10H26", "#b08355", 6),
    hat(pen, shirt) {
      const hood = "M-22 28Q-44 16 -40 -16L-54 -40Q-20 -48 4 -42Q36 -38 38 -10Q12 -28 -16 -16Q-28 4 -22 28Z";
      pen.shape(hood, shirt, () => pen.line("M38 -10Q12 -28 -16 -16Q-28 4 -22 28", lighter(shirt, 0.2), 10));
    },
  },
  noble: {
    shirts: ["#9a62b0", "#4f8fc0", "#d9779a"],
    front(pen) {
      pen.line("M18 -50L-22 -6", GOLD, 7);
      pen.dot(2, -52, 18, 10, PAPER);
    },
    hat(pen, shirt) {
      pen.shape("M-12 -38Q-24 -76 -58 -60Q-44 -40 -12 -38Z", PAPER);
      pen.oval(0, -33, 38, 14, darker(shirt, 0.12), -0.14);
      pen.oval(-14, -32, 5, 5, GOLD);
    },
  },
};
