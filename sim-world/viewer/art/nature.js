// Scenery that nobody built.

import { clamp, cycle } from "../maths.js";
import { darker, LEAF, lighter, PAPER, SAND, SHADOW, SOIL, STONE, WATER } from "./colour.js";
import { drawBlossom } from "./ground.js";
import { drawFoliage, PLANTS } from "./plants.js";

/** @import {Pen, Puff} from "./pen.js" */
/** @import {Site} from "./site.js" */

const GREENS = [LEAF, "#7fb258", "#5d9c58"];

/** @type {(site: Site, kind: "tree" | "pine") => void} */
function grove(site, kind) {
  for (const at of site.spread(210)) {
    const scale = clamp(Math.min(site.rx, site.ry) / 55, 0.9, 1.3) * (0.95 + 0.1 * site.roll());
    const tint = site.tint ?? (kind === "tree" ? cycle(GREENS, site.roll() * 3) : undefined);
    const states = site.roll() < 0.35 ? ["ripe"] : [];
    site.floor((pen) => pen.dot(at[0] + 8, at[1], 95 * scale, 40 * scale, SHADOW));
    site.stand([at[0], at[1] + 12], { half: 112 * scale, height: 290 * scale, hides: true }, (pen) => {
      pen.at({ scale }, () => PLANTS[kind](pen, { states, tint }));
    });
  }
}

/** @type {(site: Site, gap: number, flowering: boolean) => void} */
function shrubs(site, gap, flowering) {
  const scale = clamp(Math.min(site.rx, site.ry) / 55, 0.65, gap / 95);
  const petal = cycle([PAPER, "#f4a9b8"], site.roll() * 2);
  site.floor((pen) => pen.patch(site.outline(4), SHADOW));
  for (const [x, y] of site.spread(Math.min(gap, 85 * scale), 0.1)) {
    /** @type {Puff[]} */
    const puffs = [
      [-34, -26, 30],
      [34, -26, 30],
      [-14, -56 - 8 * site.roll(), 31],
      [19, -52 - 8 * site.roll(), 28],
      [0, -22, 30],
    ];
    site.stand([x, y + 36 * scale], { half: 70 * scale, height: 100 * scale }, (pen) => {
      pen.at({ scale }, () => {
        drawFoliage(pen, puffs, site.tint ?? "#5f9f56");
        if (flowering) for (const [left, top] of puffs) drawBlossom(pen, left + 8, top + 6, petal);
      });
    });
  }
}

/** @type {(pen: Pen, colour: string) => void} */
function drawBoulder(pen, colour) {
  pen.shape("M-54 -8Q-58 -36 -34 -60Q-8 -82 24 -70Q52 -54 56 -12Q46 8 0 8Q-46 8 -54 -8Z", colour, () => {
    pen.patch("M60 -60Q36 -50 30 -22Q-10 -6 -60 -20V12H60Z", darker(colour, 0.18));
    pen.dot(-12, -58, 22, 9, lighter(colour, 0.4), -0.35);
    pen.dot(-42, 2, 20, 12, "#8db362");
  });
}

/** @type {(site: Site, colour: string, flowers: number) => void} */
function field(site, colour, flowers) {
  const blossoms = site.spread(55, 0.45).filter(() => site.roll() < flowers);
  site.floor((pen) => {
    // Three coats, so that it fades into the grass.
    for (const margin of [25, -15, -55])
      pen.at({ alpha: 0.4 }, () => pen.patch(site.ragged(margin), site.tint ?? colour));
    for (const [n, [x, y]] of blossoms.entries())
      pen.at({ x: x * 0.9, y: y * 0.9, scale: 1.3 }, () =>
        drawBlossom(pen, 0, 0, cycle([PAPER, "#f4a9b8", PAPER, "#b9a6e8"], n)),
      );
  });
}

/** Trodden earth with pebbles. @param {Site} site */
export function bare(site) {
  const pebbles = site.spread(90, 0.35).filter(() => site.roll() < 0.45);
  const colour = site.tint ?? SAND;
  site.floor((pen) => {
    pen.patch(site.ragged(6), colour);
    for (const [n, [x, y]] of pebbles.entries()) pen.dot(x, y, 5 + (n % 3) * 2, 3.5 + (n % 2), darker(colour, 0.12));
  });
}

/** @type {Record<string, (site: Site) => void>} */
export const NATURE = {
  tree: (site) => grove(site, "tree"),
  pine: (site) => grove(site, "pine"),
  bush: (site) => shrubs(site, 170, true),
  hedge: (site) => shrubs(site, 80, false),
  meadow: (site) => field(site, "rgb(120 175 85 / 0.25)", 0.55),
  forest: (site) => (site.open ? field(site, "rgb(70 125 70 / 0.25)", 0.02) : grove(site, "pine")),
  yard: bare,
  path: bare,
  rock(site) {
    const scale = Math.min(site.rx, site.ry, 150) / 54;
    site.floor((pen) => pen.at({ y: 12 * scale }, () => pen.patch(site.outline(-6 * scale), "rgb(60 70 30 / 0.12)")));
    for (const [x, y] of site.spread(100 * scale, 0.1)) {
      const flip = site.roll() < 0.5 ? -1 : 1;
      site.stand([x, y + 34 * scale], { half: 60 * scale, height: 80 * scale }, (pen) => {
        pen.at({ scale, flip }, () => drawBoulder(pen, site.tint ?? STONE));
      });
    }
  },
  pond(site) {
    const water = site.tint ?? WATER;
    const spots = site.spread(105, 0.3).map(([x, y]) => [x * 0.85, y * 0.85, site.roll()]);
    site.floor((pen) => {
      pen.patch(site.ragged(18), SAND);
      pen.shape(site.ragged(), darker(water, 0.16), () => {
        pen.at({ y: 16 }, () => pen.patch(site.ragged(), water));
        for (const [x, y, luck] of spots) pen.at({ x, y }, () => drawOnWater(pen, luck, water));
      });
    });
    site.stand([-site.rx * 0.75, site.ry * 0.72], { half: 40, height: 100 }, (pen) => {
      pen.limb("M0 0V-70M-10 0Q-12 -30 -22 -52M10 0Q12 -26 24 -42", LEAF, 2.5);
      pen.oval(0, -74, 5, 14, SOIL);
      pen.oval(-24, -57, 5, 12, SOIL, -0.4);
    });
  },
  flowerbed(site) {
    const flowers = site.spread(58, 0.22);
    site.floor((pen) => {
      pen.patch(site.ragged(6), "#ab7d52");
      for (const [n, [x, y]] of flowers.entries()) {
        const tint = site.tint ?? cycle(["#ee8fa6", PAPER, "#b9a6e8", "#f08d5e", "#f4a9b8"], n * 3);
        pen.at({ x: x * 0.92, y: y * 0.8 + 8 }, () => PLANTS.flower(pen, { states: [], tint }));
      }
    });
  },
  garden(site) {
    const soil = site.tint ?? "#ab7d52";
    const furrows = site.spread(55, 0);
    site.floor((pen) => {
      pen.shape(site.ragged(), soil, () => {
        for (const [x, y] of furrows) pen.at({ x, y }, () => pen.line("M-20 0Q0 -4 20 0", darker(soil, 0.12), 7));
      });
    });
  },
};

/** @type {(pen: Pen, luck: number, water: string) => void} */
function drawOnWater(pen, luck, water) {
  if (luck > 0.4) return pen.line("M-22 0Q-11 7 0 0Q11 7 22 0", lighter(water, 0.55), 3.5);
  pen.shape("M0 0L19 -7A22 14 0 1 0 21 4Z", "#79b564");
  if (luck < 0.2) drawBlossom(pen, -5, -4, "#f7b9c6");
}
