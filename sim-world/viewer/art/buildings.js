// Buildings: closed when they are obstacles, and open to view when they are places.

import { clamp, cycle } from "../maths.js";
import { BARK, CREAM, darker, GOLD, INK, lighter, RED, SHADOW, STONE, WOOD } from "./colour.js";
import { GOODS } from "./goods.js";
import { bare } from "./nature.js";
import { ellipse, rounded, sketch } from "./pen.js";

/** @import {Point} from "../types.js" */
/** @import {Pen} from "./pen.js" */
/** @import {Site} from "./site.js" */
/** @typedef {{wall: string, roof: string, planks: boolean}} Style */

const GLOW = "#ffe29a";

/** Lines `gap` apart across a box. @type {(x: number, y: number, width: number, height: number, gap: number) => Path2D} */
export function boards(x, y, width, height, gap) {
  const path = new Path2D();
  for (let down = gap; down < height; down += gap) path.addPath(sketch(`M${x} ${y + down}h${width}`));
  return path;
}

/** @type {(pen: Pen, half: number, height: number, style: Style) => void} */
function drawWall(pen, half, height, { wall, planks }) {
  pen.shape(rounded(-half, -height, 2 * half, height), wall, () => {
    if (planks) pen.line(boards(-half, -height, 2 * half, height, 26), darker(wall, 0.18), 2.5);
    else pen.patch(rounded(-half, -22, 2 * half, 22, 0), darker(STONE, 0.05));
    pen.patch(rounded(-half, -height, 2 * half, 26, 0), SHADOW);
  });
}

/** Its eaves are at the origin. @type {(pen: Pen, half: number, height: number, colour: string) => void} */
function drawRoof(pen, half, height, colour) {
  const slope = Math.min(height * 0.22, half * 0.5);
  const roof = sketch(`M${-half - 22} 0L${slope - half - 22} ${-height}H${half + 22 - slope}L${half + 22} 0Z`);
  const tiles = Math.ceil(half / 20) + 2;
  pen.shape(roof, colour, () => {
    for (let row = 0; row * 34 < height - 20; row++) {
      const scallops = `M${-half - 40 - (row % 2) * 20} ${-24 - row * 34}${"q20 22 40 0".repeat(tiles)}`;
      pen.line(sketch(scallops), darker(colour, 0.2), 3);
    }
    pen.patch(rounded(-half - 22, -height, 2 * half + 44, 12, 0), lighter(colour, 0.25));
  });
}

/** @type {(pen: Pen, x: number, y: number) => void} */
function drawWindow(pen, x, y) {
  pen.at({ x, y }, () => {
    pen.box(-22, -22, 44, 44, GLOW, 7);
    pen.line("M0 -22V22M-22 0H22");
    pen.limb("M-26 25H26", BARK, 4);
  });
}

/** @type {(site: Site, style: Style) => void} */
function closed(site, style) {
  const { rx, ry } = site;
  const wall = clamp(rx * 1.1, 70, 150);
  const roof = Math.max(wall * 0.7, 2 * ry - wall + 60);
  site.floor((pen) => pen.at({ x: 10, y: 8 }, () => pen.patch(site.outline(8, 20), SHADOW)));
  site.lamp([0, ry - 20], rx + 190);
  site.stand([0, ry], { half: rx + 25, height: wall + roof + 30, hides: true }, (pen) => {
    drawWall(pen, rx, wall, style);
    pen.at({ scale: wall / 150 }, () => {
      pen.shape("M-32 0V-78A32 30 0 0 1 32 -78V0Z", darker(style.roof, 0.15));
      pen.oval(18, -46, 3.5, 3.5, GOLD);
    });
    for (let x = Math.max(78, Math.min(rx * 0.6, 125)); x < rx - 34; x += 130)
      for (const side of [-1, 1]) drawWindow(pen, side * x, -76);
    pen.at({ y: 14 - wall }, () => {
      drawRoof(pen, rx, roof, site.tint ?? style.roof);
      if (!style.planks) pen.box(rx * 0.4, -roof - 28, 36, 70, STONE);
    });
  });
}

/**
 * Open at the front, like a doll's house. It is sorted by its far edge, so whatever is inside is drawn over it.
 * @type {(site: Site, style: Style) => void}
 */
function opened(site, style) {
  const [half, { ry }] = [site.rx * 0.92, site];
  const wall = clamp(ry * 0.8, 90, 150);
  const [back, front] = [-0.1 * ry, 0.8 * ry];
  const gable = Math.min(half * 0.62, 150);
  site.floor((pen) => {
    pen.patch(rounded(-half - 4, back, 2 * half + 26, front - back + 22, 16), SHADOW);
    pen.box(-half, front - 10, 2 * half, 24, BARK);
    pen.shape(rounded(-half, back, 2 * half, front - back), "#dfbd86", () => {
      pen.line(boards(-half, back, 2 * half, front - back, 28), "#c9a36b", 2.5);
      if (!style.planks) pen.at({ y: (back + front) / 2 + 8, scale: Math.min(half, ry) / 200 }, () => drawRug(pen));
    });
  });
  site.lamp([0, -30], Math.max(half, ry) + 190);
  site.stand(
    [0, -ry],
    { half: half + 50, height: Math.max(0, wall + gable + 60 - back - ry), depth: 2 * ry, hides: true },
    (pen) => {
      pen.at({ y: ry + back }, () => {
        drawWall(pen, half, wall, style.planks ? { ...style, wall: darker(style.wall, 0.12) } : style);
        if (!style.planks) for (const side of [-1, 1]) drawWindow(pen, side * half * 0.5, -wall * 0.5);
        for (const side of [-1, 1]) pen.box(side * half - 8, -wall, 16, wall + front - back, BARK);
        pen.at({ y: -wall }, () => drawGable(pen, half, gable, style, site.tint ?? style.roof));
      });
    },
  );
}

/** @type {(pen: Pen) => void} */
function drawRug(pen) {
  pen.oval(0, 0, 120, 54, "#d98a6c");
  pen.line(ellipse(0, 0, 96, 39), CREAM, 7);
  pen.dot(0, 0, 58, 21, "#e9b765");
}

/** Its beam is at the origin. @type {(pen: Pen, half: number, height: number, style: Style, roof: string) => void} */
function drawGable(pen, half, height, style, roof) {
  const [eaves, drop] = [half + 30, (30 * height) / half];
  if (!style.planks) pen.box(half * 0.45, -height - 34, 36, height, STONE);
  pen.shape(sketch(`M${-half} 0L0 ${-height}L${half} 0Z`), style.wall, () => {
    if (style.planks) pen.line(boards(-half, -height, 2 * half, height, 22), darker(style.wall, 0.18), 2.5);
  });
  pen.box(-half, -8, 2 * half, 16, BARK);
  pen.oval(0, -height * 0.42, height * 0.15, height * 0.15, GLOW);
  pen.line(sketch(`M0 ${-height * 0.57}v${height * 0.3}M${-height * 0.15} ${-height * 0.42}h${height * 0.3}`));
  for (const flip of [1, -1]) {
    const slope = sketch(`M0 ${-height}L${eaves} ${drop}v-56L0 ${-height - 56}Z`);
    pen.at({ flip }, () => pen.shape(slope, flip > 0 ? darker(roof, 0.14) : roof));
  }
  pen.limb(sketch(`M${-eaves} ${drop}L0 ${-height}L${eaves} ${drop}`), lighter(roof, 0.45), 7);
}

/** @type {(style: Omit<Style, "roof">, roofs: string[]) => (site: Site) => void} */
const building = (style, roofs) => (site) =>
  (site.open ? opened : closed)(site, { ...style, roof: cycle(roofs, site.roll() * roofs.length) });

/** A palisade, which is low toward the viewer and has a gate if it is a place. @param {Site} site */
function fort(site) {
  const { rx, ry } = site;
  bare(site);
  const count = Math.min(400, Math.ceil((rx + ry) / 28)) * 4;
  for (let stake = 0; stake < count; stake++) {
    const [across, down] = [Math.cos((stake / count) * 2 * Math.PI), Math.sin((stake / count) * 2 * Math.PI)];
    const out = site.round ? 1 : 1 / Math.max(Math.abs(across), Math.abs(down));
    /** @type {Point} */
    const at = [across * out * rx, down * out * ry];
    if (site.open && at[1] > 0 && Math.abs(at[0]) < rx * 0.3) continue;
    const height = (site.open && at[1] > 0 ? 62 : 112) + 14 * site.roll();
    const post = sketch(`M-15 0V${18 - height}L0 ${-height}L15 ${18 - height}V0Q0 8 -15 0Z`);
    site.stand(at, { half: 18, height }, (pen) => pen.shape(post, stake % 2 ? WOOD : darker(WOOD, 0.12)));
  }
  site.lamp([0, 0], Math.max(rx, ry) + 120);
  site.stand([0, 14 - ry], { half: 90, height: 240 }, (pen, clock) => {
    const flap = 9 * Math.sin(clock * 4);
    pen.shape(sketch(`M0 -226Q40 ${-226 + flap} 82 ${-204 - flap}Q40 ${-186 + flap} 0 -180Z`), site.tint ?? RED);
    pen.limb("M0 0V-232", BARK, 5);
  });
}

/** @param {Site} site */
function kennel(site) {
  const scale = clamp(site.rx / 72, 0.55, site.open ? 1.1 : 10);
  const y = site.open ? -site.ry * 0.7 : site.ry;
  const depth = site.open ? 30 : clamp((2 * site.ry) / scale - 105, 30, 200);
  const roof = site.tint ?? RED;
  if (site.open) bare(site);
  else site.floor((pen) => pen.at({ x: 8, y: 8 }, () => pen.patch(site.outline(6, 20), SHADOW)));
  site.stand([0, y], { half: 95 * scale, height: (150 + depth) * scale, hides: true }, (pen) => {
    pen.at({ scale }, () => {
      pen.shape("M-70 0V-80L0 -132L70 -80V0Z", "#e0b273", () => pen.line(boards(-70, -132, 140, 132, 22), WOOD, 2.5));
      pen.shape("M-30 0V-40A30 30 0 0 1 30 -40V0Z", darker(INK, 0.3));
      for (const flip of [1, -1]) {
        const slope = sketch(`M0 -130L88 -64V${-64 - depth}L0 ${-130 - depth}Z`);
        pen.at({ flip }, () => pen.shape(slope, flip > 0 ? darker(roof, 0.14) : roof));
      }
      pen.limb("M-88 -64L0 -130L88 -64", CREAM, 6);
      pen.at({ y: -81, scale: 0.7 }, () => pen.at({ turn: 0.2 }, () => GOODS.bone(pen, { states: [] })));
    });
  });
}

/** @param {Site} site */
function well(site) {
  const scale = clamp(Math.min(site.rx, site.ry) / 55, 0.7, 1.35);
  if (site.open) bare(site);
  site.stand([0, 20 * scale], { half: 80 * scale, height: 190 * scale, hides: true }, (pen) => {
    pen.at({ scale }, () => {
      pen.shadow(66, 28);
      pen.shape("M-52 -46V-4A52 22 0 0 0 52 -4V-46Z", STONE, () => {
        pen.line("M-52 -26A52 22 0 0 0 52 -26M-22 -26V-6M22 -26V-6M0 -4V18M-38 -10V10M38 -10V10", darker(STONE), 2.5);
      });
      pen.oval(0, -46, 52, 21, lighter(STONE));
      pen.shape(ellipse(0, -46, 38, 13), "#4f8ba6");
      pen.limb("M-46 -46V-140M46 -46V-140M-46 -112H58", BARK, 6);
      pen.line("M0 -110V-56", INK, 2.5);
      pen.at({ y: -132 }, () => drawRoof(pen, 48, 50, site.tint ?? RED));
    });
  });
}

/** @type {Record<string, (site: Site) => void>} */
export const BUILDINGS = {
  house: building({ wall: CREAM, planks: false }, ["#cf6a4e", "#d9a94f", "#7b8fb8", "#b8615f"]),
  kitchen: building({ wall: "#f6dfae", planks: false }, ["#6f93ad"]),
  shed: building({ wall: WOOD, planks: true }, ["#77957a", "#a5654a"]),
  fort,
  kennel,
  well,
};
