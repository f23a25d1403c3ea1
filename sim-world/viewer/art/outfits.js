// Who a person is at a glance: skin, hair, clothes and hat.

import { cycle, entry } from "../maths.js";
import { darker, GOLD, PAPER, RED, STEEL, tintOf } from "./colour.js";
import { HOUSEHOLD } from "./manor.js";

/** @import {Agent} from "../types.js" */
/** @import {Pen} from "./pen.js" */

/**
 * @typedef {object} Trade
 * @property {string[]} shirts
 * @property {(pen: Pen, shirt: string) => void} [front] Painted on the torso, whose hem is at the origin.
 * @property {(pen: Pen, shirt: string) => void} [hat] Drawn on a head at the origin.
 * @property {boolean} [beard]
 * @property {boolean} [mask]
 */
/** @typedef {Omit<Trade, "shirts"> & {shirt: string, skin: string, hair: string, cut: number}} Outfit */

const SKINS = ["#f6d0ac", "#e5b083", "#fadcc3", "#b97f55", "#d69c6e"];
const HAIRS = ["#6b4226", "#c8672f", "#3d302c", "#dfae56", "#8c5a34", "#b9b2a8", "#4d3324"];

/** @type {Record<string, Trade>} */
export const TRADES = {
  person: {
    shirts: ["#5b93b8", "#d98159", "#9a76b5", "#5fa58a", "#d9a441"],
    front: (pen) => pen.line("M-26 -12H26", "#6d4a30", 6),
  },
  gardener: {
    shirts: ["#e8b54d", "#e58b7b", "#7fb0d1"],
    front: (pen) => pen.shape("M-9 -54V-40H15V-54M-12 -40H18L24 4H-18Z", "#5f9560"),
    hat(pen, shirt) {
      pen.oval(0, -22, 52, 12, "#efd283", -0.08);
      pen.shape("M-27 -23Q-27 -52 -2 -53Q24 -54 26 -27Q0 -17 -27 -23Z", "#efd283", () => {
        pen.line("M-28 -27Q0 -21 28 -31", darker(shirt, 0.1), 9);
      });
    },
  },
  lumberjack: {
    shirts: ["#cc4f41", "#4c8765", "#4d7bab"],
    beard: true,
    front: (pen) => pen.line("M-14 -56V2M2 -56V2M18 -56V2M-26 -38H26M-26 -22H26M-26 -6H26", "rgb(40 20 20 / 0.28)", 6),
    hat(pen, shirt) {
      pen.oval(-4, -49, 8, 8, PAPER);
      pen.shape("M-33 -18Q-30 -45 -2 -45Q28 -45 32 -22Z", darker(shirt, 0.15));
      pen.limb("M-32 -17Q0 -28 31 -22", shirt, 8);
    },
  },
  warrior: {
    shirts: ["#4d74b0", "#b8483f"],
    front(pen) {
      pen.shape("M3 -42L12 -31L3 -20L-6 -31Z", GOLD);
      pen.line("M-26 -10H26", "#6d4a30", 6);
    },
    hat(pen) {
      pen.shape("M0 -42Q-4 -66 -30 -56Q-20 -50 -16 -38Z", RED);
      pen.shape("M-36 6Q-42 -44 0 -44Q32 -44 35 -19L-16 -17L-20 6Z", STEEL, () => pen.dot(12, -35, 11, 4, "#fff", 0.3));
    },
  },
  cook: {
    shirts: ["#d9795c", "#6f9cc0"],
    front: (pen) => pen.shape("M-8 -44H15L23 4H-17Z", PAPER),
    hat(pen) {
      const puffs = [-20, 0, 20].map((x) => /** @type {[number, number, number]} */ ([x, x ? -50 : -57, 16]));
      pen.cloud(puffs, PAPER);
      pen.box(-25, -41, 50, 17, PAPER);
    },
  },
  ...HOUSEHOLD,
  innkeeper: {
    shirts: ["#efe2c4"],
    beard: true,
    front: (pen) => pen.shape("M-9 -54V-40H15V-54M-12 -40H18L25 4H-19Z", "#8a5a38"),
  },
  waitress: {
    shirts: ["#4f9a8f", "#b8615f"],
    front: (pen) => pen.shape("M-24 -24H26V-19H17L21 4H-15L-11 -19H-24Z", PAPER),
    hat(pen) {
      pen.shape("M-30 -22L-50 -24L-42 -6Z", PAPER);
      pen.shape("M-35 -12Q-36 -42 0 -41Q24 -41 30 -26Q0 -32 -35 -12Z", PAPER);
    },
  },
  gambler: {
    shirts: ["#7d4a86", "#35555f"],
    front: (pen) => pen.shape("M-6 -56L4 -26L14 -56Z", GOLD),
    hat(pen, shirt) {
      pen.shape("M-14 -36Q-30 -70 -54 -62Q-44 -42 -22 -30Z", RED);
      pen.oval(0, -24, 46, 9, darker(shirt, 0.45), 0.08);
      pen.shape("M-24 -27L-19 -53Q2 -58 22 -50L25 -23Z", darker(shirt, 0.45), () =>
        pen.line("M-26 -33L27 -29", GOLD, 6),
      );
    },
  },
  bandit: {
    shirts: ["#5a5266", "#66503f"],
    mask: true,
    front: (pen) => pen.line("M-26 -40H26M-26 -26H26M-26 -12H26", "rgb(255 245 220 / 0.55)", 6),
    hat(pen) {
      pen.shape("M-32 -14L-52 -18L-45 -6L-50 6Z", "#a83c3a");
      pen.shape("M-35 -8Q-36 -39 0 -38Q28 -38 33 -19Q0 -24 -35 -8Z", "#a83c3a");
    },
  },
};

/** @type {(agent: Agent) => Outfit} */
export function outfitOf({ id, look }) {
  const { shirts, ...trade } = entry(TRADES, look.name) ?? TRADES.person;
  return {
    ...trade,
    shirt: tintOf(look) ?? cycle(shirts, id),
    skin: cycle(SKINS, id),
    hair: cycle(HAIRS, id),
    cut: id % 3,
  };
}
