// Walls, fences and furniture.

import { clamp } from "../maths.js";
import { boards } from "./buildings.js";
import { BARK, CREAM, darker, GOLD, lighter, PAPER, RED, SHADOW, STONE, WOOD } from "./colour.js";
import { bare } from "./nature.js";
import { ellipse, rounded, sketch } from "./pen.js";

/** @import {Pen} from "./pen.js" */
/** @import {Site} from "./site.js" */

/**
 * The footprint raised by `height`: a front and a top.
 * @type {(site: Site, height: number, colour: string, decorate?: (pen: Pen) => void) => void}
 */
export function block(site, height, colour, decorate) {
  const { rx, ry } = site;
  site.floor((pen) => pen.at({ x: 8, y: 6 }, () => pen.patch(site.outline(4, 10), SHADOW)));
  // Sorted by its back edge, since anyone beside a long wall should be seen.
  site.stand([0, -ry], { half: rx + 5, height: height + 5, depth: 2 * ry + 5 }, (pen) => {
    pen.at({ y: ry }, () => {
      const side = site.round
        ? sketch(`M${-rx} ${-height}V0A${rx} ${ry} 0 0 0 ${rx} 0V${-height}Z`)
        : rounded(-rx, ry - height - 10, 2 * rx, height + 10, 8);
      pen.shape(side, darker(colour, 0.15), () => decorate?.(pen));
      pen.at({ y: -height }, () =>
        pen.shape(site.outline(0, 8), lighter(colour, 0.2), () => pen.at({ y: height }, () => decorate?.(pen))),
      );
    });
  });
}

/** @param {Site} site */
function wall(site) {
  const colour = site.tint ?? STONE;
  const masonry = new Path2D();
  for (const [x, y] of site.spread(48, 0.2)) {
    masonry.addPath(rounded(x - 14, y - 66, 28, 15, 6));
    if (y > site.ry - 60)
      for (const row of [0, 1]) masonry.addPath(rounded(x - 24 + row * 16, site.ry - 50 + row * 24, 34, 18, 6));
  }
  block(site, 58, colour, (pen) => pen.patch(masonry, "rgb(70 50 40 / 0.13)"));
}

/** @param {Site} site */
function fence(site) {
  const colour = site.tint ?? CREAM;
  const across = site.rx >= site.ry;
  const half = Math.max(site.rx, site.ry);
  const gaps = clamp(Math.round(half / 19), 1, 600);
  const gap = (2 * half) / gaps;
  const rails = sketch(`M0 -22h${gap}M0 -50h${gap}`);
  site.floor((pen) => pen.patch(site.outline(0, 10), "rgb(60 70 30 / 0.12)"));
  for (let post = 0; post <= gaps; post++) {
    const along = post * gap - half;
    site.stand(across ? [along, 0] : [0, along], { half: gap + 12, height: 85 }, (pen) => {
      if (across && post < gaps) pen.limb(rails, darker(colour, 0.15), 5);
      pen.shape("M-10 0V-66L0 -80L10 -66V0Z", colour);
    });
  }
}

/** Painted on the ground, so that dishes lie on it. @param {Site} site */
function table(site) {
  const [rx, ry] = [site.rx, site.ry * 0.85];
  const top = site.round ? ellipse(0, 0, rx, ry) : rounded(-rx, -ry, 2 * rx, 2 * ry, 12);
  const checks = boards(-2 * (rx + ry), -2 * (rx + ry), 4 * (rx + ry), 4 * (rx + ry), 36);
  site.floor((pen) => {
    pen.at({ y: 38 }, () => pen.patch(top, SHADOW));
    for (const side of [-1, 1]) pen.box(side * rx * (site.round ? 0.5 : 0.85) - 7, ry * 0.6, 14, ry * 0.4 + 38, BARK);
    pen.at({ y: 12 }, () => pen.shape(top, darker(PAPER, 0.15)));
    pen.shape(top, PAPER, () => {
      for (const turn of [0, Math.PI / 2]) pen.at({ turn, alpha: 0.25 }, () => pen.line(checks, site.tint ?? RED, 18));
    });
  });
}

/** Sorted by its far edge, so that what lies in it is seen on its shelves. @param {Site} site */
function cupboard(site) {
  const { rx: half, ry } = site;
  const [colour, height] = [site.tint ?? "#7fa3a0", ry * 1.6 + 50];
  site.floor((pen) => pen.dot(6, ry, half + 14, 20, SHADOW));
  site.stand([0, -ry], { half: half + 10, height: 70, depth: 2 * ry + 10 }, (pen) => {
    pen.at({ y: 2 * ry }, () => {
      pen.box(-half, -height, 2 * half, height, colour);
      pen.shape(rounded(10 - half, 14 - height, 2 * half - 20, height - 54), darker(colour, 0.32), () => {
        pen.limb(boards(-half, 14 - height, 2 * half, height - 54, 62), lighter(colour, 0.1), 5);
      });
      for (const side of [-1, 1]) {
        pen.box((side * half) / 2 - half * 0.42, -32, half * 0.84, 24, lighter(colour, 0.2));
        pen.oval((side * half) / 2, -20, 3.5, 3.5, GOLD);
      }
      pen.box(-half - 7, -height - 10, 2 * half + 14, 15, darker(colour, 0.12));
    });
  });
}

/** @param {Site} site */
function bed(site) {
  const [rx, ry] = site.open ? [Math.min(site.rx, 60), Math.min(site.ry, 95)] : [site.rx, site.ry];
  site.floor((pen) => {
    pen.box(-rx - 5, -ry - 30, 2 * rx + 10, 50, BARK, 14);
    pen.box(-rx, -ry, 2 * rx, 2 * ry, PAPER, 10);
    pen.box(-rx * 0.65, 8 - ry, rx * 1.3, ry * 0.35, "#fff", 14);
    pen.box(-rx - 3, -ry * 0.35, 2 * rx + 6, ry * 1.35, site.tint ?? "#7d9cc9", 10);
    pen.box(-rx - 5, ry - 12, 2 * rx + 10, 24, BARK, 8);
  });
}

/** @param {Site} site */
function campfire(site) {
  bare(site);
  site.lamp([0, -20], 480);
  site.stand([0, 0], { half: 55, height: 110 }, (pen, clock) => {
    for (const x of [-42, -20, 20, 42]) pen.oval(x, Math.abs(x) > 30 ? 0 : -11, 13, 9, STONE);
    pen.limb("M-28 4L26 -10M28 4L-26 -10", BARK, 9);
    pen.at({ y: -4, turn: 0.08 * Math.sin(clock * 7), scale: 1 + 0.07 * Math.sin(clock * 11) }, () => {
      pen.shape("M0 0C-38 0 -30 -36 -17 -52Q-14 -42 -9 -40Q-10 -66 6 -82Q8 -60 20 -46C32 -30 34 0 0 0Z", "#ef8a3c");
      pen.patch("M0 -4C-20 -4 -12 -26 1 -42C10 -28 20 -4 0 -4Z", GOLD);
    });
    for (const x of [-26, 0, 26]) pen.oval(x, x ? 11 : 15, 13, 9, STONE);
  });
}

/** @param {Site} site */
function woodpile(site) {
  bare(site);
  const logs = clamp(Math.floor(site.rx / 17), 2, site.open ? 7 : 30);
  site.stand([0, site.open ? -site.ry * 0.3 : site.ry * 0.6], { half: logs * 16 + 5, height: 125 }, (pen) => {
    for (let row = 0; row < 4; row++) {
      for (let log = 0; log < logs - row; log++) {
        const [x, y] = [(log - (logs - row - 1) / 2) * 31, -15 - row * 26];
        pen.oval(x, y, 15, 15, "#ecc98d");
        pen.line(ellipse(x, y, 7, 7), WOOD, 2);
      }
    }
  });
}

/** @type {Record<string, (site: Site) => void>} */
export const FIXTURES = { wall, fence, table, cupboard, bed, campfire, woodpile };
