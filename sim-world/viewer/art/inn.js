// The inside of an inn: its floors, walls and counter, and what stands in it.

import { clamp, cycle } from "../maths.js";
import { BARK, CREAM, darker, GOLD, INK, LEAF, lighter, PAPER, RED, SHADOW, STEEL, STONE, WOOD } from "./colour.js";
import { ellipse, rounded, sketch } from "./pen.js";

/** @import {Drawing} from "./objects.js" */
/** @import {Pen} from "./pen.js" */
/** @import {Site} from "./site.js" */

const BEAM = "#7a5033";
const IRON = "#57535c";
const ALE = "#e3a23c";
/** The height of a wall that nobody needs to see over. */
const STOREY = 215;

/**
 * Rows of slabs, each row shifted against the last and each slab in a shade of its own.
 * @type {(site: Site, colour: string, length: number, depth: number, corner: number) => void}
 */
function pave(site, colour, length, depth, corner) {
  const { rx, ry } = site;
  const shades = [colour, lighter(colour, 0.1), darker(colour, 0.05)].map((fill) => ({ fill, path: new Path2D() }));
  // On a very large floor the slabs grow, so that there are never too many.
  const [long, deep] = [Math.max(length, rx / 20), Math.max(depth, ry / 30)];
  for (let y = -ry; y < ry; y += deep) {
    for (let x = -rx - site.roll() * long; x < rx; x += long) {
      cycle(shades, site.roll() * 3).path.addPath(rounded(x + 1.2, y + 1.2, long - 2.4, deep - 2.4, corner));
    }
  }
  site.floor((pen) =>
    pen.shape(site.outline(0, 4), darker(colour, 0.16), () => {
      for (const { fill, path } of shades) pen.patch(path, fill);
    }),
  );
  for (const at of site.spread(520, 0)) site.lamp(at, 430);
}

/** @param {Site} site */
function rug(site) {
  const [rx, ry, colour] = [site.rx, site.ry * 0.8, site.tint ?? "#b9574a"];
  site.floor((pen) => {
    pen.oval(0, 0, rx, ry, colour);
    pen.line(ellipse(0, 0, rx * 0.87, ry * 0.85), CREAM, 7);
    pen.line(ellipse(0, 0, rx * 0.68, ry * 0.64), darker(colour, 0.18), 16);
    pen.dot(0, 0, rx * 0.42, ry * 0.38, "#e2ac60");
    pen.dot(0, 0, rx * 0.2, ry * 0.17, colour);
  });
}

/** Plaster between beams, with its foot at the origin. @type {(pen: Pen, half: number, colour: string) => void} */
function drawStorey(pen, half, colour) {
  const bays = clamp(Math.round(half / 95), 1, 200);
  const width = (2 * half) / bays;
  pen.shape(rounded(-half, -STOREY, 2 * half, STOREY), colour, () => {
    pen.patch(rounded(-half, -62, 2 * half, 62, 0), darker(WOOD, 0.1));
    pen.patch(rounded(-half, -STOREY, 2 * half, 34, 0), SHADOW);
    for (let bay = 0; bay < bays; bay++) {
      pen.at({ x: (bay + 0.5) * width - half }, () => {
        if (bay % 2) pen.limb(sketch(`M${-width / 2} -66L${width / 2} ${-STOREY}`), BEAM, 9);
        else drawLattice(pen);
      });
    }
    for (let post = 0; post <= bays; post++) pen.box(post * width - half - 8, -STOREY, 16, STOREY, BEAM, 0);
    pen.box(-half, -70, 2 * half, 12, BEAM, 0);
  });
  pen.box(-half - 6, -STOREY - 14, 2 * half + 12, 24, BEAM);
}

/** @type {(pen: Pen) => void} */
function drawLattice(pen) {
  pen.shape("M-32 -92V-148A32 26 0 0 1 32 -148V-92Z", "#bfe0e6", () => {
    pen.line(
      "M-32 -148L24 -92M-32 -120L-4 -92M-26 -170L32 -112M32 -148L-24 -92M32 -120L4 -92M26 -170L-32 -112",
      PAPER,
      2,
    );
  });
  pen.limb("M-38 -89H38", BEAM, 5);
}

/** Only a wall that faces the viewer can show its height. @type {(site: Site, isCutAway: boolean) => void} */
function timbers(site, isCutAway) {
  const { rx, ry } = site;
  const colour = site.tint ?? CREAM;
  if (!isCutAway) for (const [x] of site.spread(400, 0)) site.lamp([x, -70], 330);
  site.floor((pen) => pen.at({ x: 8, y: 14 }, () => pen.patch(site.outline(4, 6), SHADOW)));
  site.stand([0, rx > ry ? ry : -ry], { half: rx + 10, height: STOREY + 20, depth: 2 * ry + 5 }, (pen) => {
    if (rx > ry && !isCutAway) return drawStorey(pen, rx, colour);
    const foot = rx > ry ? 0 : 2 * ry;
    pen.shape(rounded(-rx, foot - 48, 2 * rx, 48), colour, () => {
      const posts = clamp(Math.round(rx / 70), 1, 200);
      for (let post = 0; post <= posts; post++) pen.box(((2 * post) / posts - 1) * rx - 7, foot - 48, 14, 48, BEAM, 0);
    });
    pen.box(-rx, foot - 2 * ry - 42, 2 * rx, 2 * ry, lighter(BEAM, 0.08));
  });
}

/** Painted on the ground, so that dishes lie on it. @param {Site} site */
function counter(site) {
  const { rx, ry } = site;
  const colour = site.tint ?? "#a9713f";
  const panels = clamp(Math.round(rx / 45), 1, 200);
  const width = (2 * rx) / panels;
  site.floor((pen) => {
    pen.patch(rounded(-rx, ry, 2 * rx + 10, 42, 8), SHADOW);
    pen.box(-rx, ry - 30, 2 * rx, 58, darker(colour, 0.25));
    for (let panel = 0; panel < panels; panel++) {
      pen.line(rounded(panel * width - rx + 10, ry - 8, width - 20, 26), darker(colour, 0.45), 2.5);
    }
    pen.box(-rx - 4, -ry, 2 * rx + 8, 2 * ry - 18, colour, 8);
    pen.line(sketch(`M${12 - rx} ${14 - ry}H${rx - 12}`), lighter(colour, 0.25), 4);
  });
}

/** @type {(pen: Pen, clock: number) => void} */
export function drawFlames(pen, clock) {
  for (const [index, x] of [-26, 26, 0].entries()) {
    const flicker = Math.sin(clock * 9 + index * 2);
    pen.at({ x, turn: 0.08 * flicker, scale: (x ? 0.7 : 1) + 0.07 * flicker }, () => {
      pen.patch("M0 0C-34 0 -26 -32 -14 -44Q-11 -34 -7 -34Q-8 -56 6 -70Q8 -52 18 -40C28 -26 30 0 0 0Z", "#ef8a3c");
      pen.patch("M0 -2C-18 -2 -11 -22 1 -36C9 -24 18 -2 0 -2Z", GOLD);
    });
  }
}

/** @param {Site} site */
function hearth(site) {
  const [half, colour] = [clamp(site.rx, 90, 200), site.tint ?? STONE];
  const front = Math.min(site.ry, 100);
  site.lamp([0, front], 520);
  site.stand([0, front], { half: half + 20, height: 310 }, (pen, clock) => {
    for (const [wide, top, bottom] of [
      [half * 0.62, -300, -150],
      [half, -155, 0],
    ]) {
      pen.shape(rounded(-wide, top, 2 * wide, bottom - top), colour, () => {
        for (let y = top + 6, row = 0; y < bottom; y += 30, row++) {
          for (let x = -wide - (row % 2) * 26; x < wide; x += 52)
            pen.patch(rounded(x, y, 44, 22, 7), darker(colour, 0.1));
        }
      });
    }
    pen.shape("M-68 0V-70A68 48 0 0 1 68 -70V0Z", darker(INK, 0.4), () =>
      pen.at({ y: -10 }, () => drawFlames(pen, clock)),
    );
    pen.limb("M-42 -6L38 -14M42 -6L-30 -16", BARK, 9);
    pen.box(-half - 14, -168, 2 * half + 28, 20, BEAM);
    for (const x of [-half * 0.8, half * 0.8]) pen.at({ x, y: -168 }, () => drawMug(pen, STEEL));
  });
}

/** @param {Site} site */
function shelves(site) {
  const half = clamp(site.rx, 30, 400);
  site.stand([0, Math.min(site.ry, 100)], { half: half + 10, height: 205 }, (pen) => {
    pen.box(-half, -195, 2 * half, 195, site.tint ?? darker(WOOD, 0.4));
    for (const [row, y] of [-136, -76, -14].entries()) {
      for (let x = 24 - half, nth = row; x < half - 16; x += 35, nth++) {
        const colour = cycle([LEAF, CREAM, RED, "#6f9fc9", ALE], nth * (row + 1));
        const jar = (nth + row) % 3 ? "M-10 0V-24L-4 -32V-44H4V-32L10 -24V0Z" : "M-10 0Q-18 -18 -9 -28H9Q18 -18 10 0Z";
        pen.at({ x, y }, () => pen.shape(jar, colour));
      }
      pen.box(-half - 4, y, 2 * half + 8, 12, WOOD);
    }
  });
}

/** @param {Site} site */
function diceTable(site) {
  const [rx, ry] = [site.rx, site.ry * 0.85];
  site.floor((pen) => {
    pen.dot(0, 38, rx, ry, SHADOW);
    for (const side of [-1, 1]) pen.box(side * rx * 0.5 - 7, ry * 0.6, 14, ry * 0.4 + 38, BARK);
    pen.oval(0, 12, rx, ry, BEAM);
    pen.oval(0, 0, rx, ry, WOOD);
    pen.oval(0, 0, rx * 0.82, ry * 0.8, site.tint ?? "#4f8f66");
    pen.at({ x: -22, y: -10, turn: -0.3 }, () => drawDie(pen, "M-6 -6h0.1M0 0h0.1M6 6h0.1"));
    pen.at({ x: 14, y: 8, turn: 0.4 }, () => drawDie(pen, "M-6 -6h0.1M6 -6h0.1M-6 6h0.1M6 6h0.1"));
    for (const y of [-18, -24, -30]) pen.oval(36, y, 10, 6, GOLD);
  });
}

/** @type {(pen: Pen, pips: string) => void} */
function drawDie(pen, pips) {
  pen.box(-13, -13, 26, 26, PAPER, 6);
  pen.line(pips, INK, 5);
}

/** @param {Site} site */
function signpost(site) {
  site.lamp([-50, -150], 300);
  site.stand([0, 0], { half: 110, height: 230 }, (pen, clock) => {
    pen.shadow(26);
    pen.limb("M0 0V-215M0 -200H96M0 -165L32 -200", BEAM, 9);
    pen.at({ x: 62, y: -196, turn: 0.05 * Math.sin(clock * 1.6) }, () => {
      pen.line("M-20 0V16M20 0V16");
      pen.box(-34, 14, 68, 66, site.tint ?? "#4f7f66", 10);
      pen.at({ x: -3, y: 68 }, () => drawMug(pen, ALE));
    });
  });
}

/** @type {(pen: Pen, colour: string, frothy?: boolean) => void} */
function drawMug(pen, colour, frothy = colour !== STEEL) {
  pen.limb("M11 -24C27 -26 26 -6 11 -8", colour, 3);
  pen.box(-13, -31, 26, 31, colour, 4);
  pen.line("M-5 -22V-7M4 -22V-7", lighter(colour, 0.45), 2.5);
  if (frothy)
    pen.shape("M-14 -26C-22 -36 -10 -42 -5 -38C0 -46 10 -42 10 -38C20 -38 18 -26 12 -26Q0 -22 -14 -26Z", PAPER);
}

/** @type {Record<string, (site: Site) => void>} */
export const INN_SCENERY = {
  floorboards: (site) => pave(site, site.tint ?? "#dfbd86", 260, 38, 2),
  flagstones: (site) => pave(site, site.tint ?? "#c9c2b2", 78, 58, 10),
  rug,
  timbers: (site) => timbers(site, false),
  low_timbers: (site) => timbers(site, true),
  counter,
  hearth,
  shelves,
  dice_table: diceTable,
  signpost,
};

/** @type {Record<string, Drawing>} */
export const INN_OBJECTS = {
  mug: (pen, { states, tint = ALE }) => drawMug(pen, tint, !states.includes("empty")),
  stool(pen, { tint = RED }) {
    pen.limb("M-15 -18L-21 2M15 -18L21 2M0 -18V6", BARK, 5);
    pen.oval(0, -18, 26, 12, WOOD);
    pen.oval(0, -22, 23, 10, tint);
  },
  barrel(pen, { tint = WOOD }) {
    pen.shape("M-32 -84Q-48 -42 -32 0Q0 12 32 0Q48 -42 32 -84Z", tint, () => {
      pen.line("M-16 -84Q-24 -42 -16 6M0 -84V8M16 -84Q24 -42 16 6", darker(tint), 2.2);
      pen.line("M-44 -68Q0 -54 44 -68M-44 -20Q0 -6 44 -20", IRON, 6);
    });
    pen.oval(0, -84, 32, 11, lighter(tint));
    pen.limb("M0 -40V-30M-6 -42H6", GOLD, 3.5);
  },
  cauldron(pen, { tint = IRON }) {
    for (const x of [-36, -12, 12, 36]) pen.oval(x, Math.abs(x) > 20 ? 0 : 6, 14, 9, STONE);
    pen.shape("M-38 -66C-62 -30 -34 -12 0 -12S62 -30 38 -66Z", tint);
    pen.at({ y: 2, scale: 0.5 }, () => drawFlames(pen, 0));
    pen.oval(0, -66, 42, 14, lighter(tint, 0.2));
    pen.oval(0, -66, 33, 9, "#eba64d");
    pen.limb("M12 -66L34 -104", WOOD, 4);
    pen.line("M-16 -84q-8 -10 0 -18t0 -18M2 -88q-8 -10 0 -18", "rgb(255 250 240 / 0.8)", 4);
  },
  bell(pen, { tint = GOLD }) {
    pen.limb("M14 0V-138H-22M2 0H26", BEAM, 6);
    pen.oval(-16, -92, 5, 5, IRON);
    pen.shape("M-34 -96Q-28 -104 -28 -116A12 14 0 0 1 -4 -116Q-4 -104 2 -96Z", tint);
  },
};
