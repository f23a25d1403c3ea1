// How a person holds their body for each pose.

import { lerp } from "../maths.js";

/** @import {Figure, Pose} from "../figure.js" */

/**
 * @typedef {object} Stance
 * @property {number} main The main arm, in radians forward from hanging down.
 * @property {number} off The other arm.
 * @property {number} tool What the main hand holds, in radians forward from upright.
 * @property {number} lean Radians forward.
 * @property {number} crouch From 0 to 1.
 * @property {number} hop Centimetres off the ground.
 */

/**
 * From 0 with the arm raised to 1 at the blow: a slow lift and a quick fall.
 * @type {(figure: Figure, rate: number) => number}
 */
function blow(figure, rate) {
  const beat = (figure.clock * rate) % 1;
  return beat < 0.75 ? 0.5 + 0.5 * Math.cos((beat / 0.75) * Math.PI) : ((beat - 0.75) / 0.25) ** 2;
}

/** @type {(hit: number) => Partial<Stance>} */
const swing = (hit) => ({
  main: lerp(4.1, 1.2, hit),
  tool: lerp(-0.9, 1.45, hit),
  lean: lerp(-0.1, 0.2, hit),
  off: 0.8,
});

/** @type {Partial<Record<Pose, (figure: Figure) => Partial<Stance>>>} */
const STANCES = {
  run: () => ({ lean: 0.16 }),
  flee: (figure) => ({ lean: 0.18, main: -2.2 + 0.3 * figure.wave(14), off: 2.3 + 0.3 * figure.wave(14) }),
  eat: (figure) => ({ main: 1.6 + 0.4 * figure.wave(5), tool: 0.6 - 0.5 * figure.wave(5), off: 1 }),
  sneak: () => ({ lean: 0.3, crouch: 0.4, main: 1.2, off: 1.5 }),
  sniff: () => ({ lean: 0.25 }),
  look: (figure) => ({ off: 2.5, lean: 0.06 * figure.wave(3) }),
  sit: () => ({ crouch: 1, main: 0.7, off: 0.7 }),
  sleep: (figure) => ({ crouch: 1, lean: 0.16 + 0.02 * figure.wave(2), main: 0.4, off: 0.4 }),
  cower: () => ({ crouch: 0.7, lean: -0.12, main: 1.9, off: 2.4 }),
  work: (figure) => ({ lean: 0.14, main: 1.1 + 0.3 * figure.wave(8), off: 1 - 0.3 * figure.wave(8), tool: 1.1 }),
  reach: () => ({ lean: 0.4, crouch: 0.45, main: 1.1, off: 0.6, tool: 0.6 }),
  chop: (figure) => swing(blow(figure, 1.1)),
  fight: (figure) => ({ ...swing(blow(figure, 1.9)), off: 1.4, crouch: 0.15 }),
  throw: (figure) => swing(blow(figure, 1.3)),
  dig: (figure) => ({ lean: 0.22 + 0.1 * figure.wave(6), main: 1.3 + 0.3 * figure.wave(6), off: 0.7, tool: 1.9 }),
  water: (figure) => ({ lean: 0.1, main: 1.5, tool: 1.35 + 0.1 * figure.wave(4) }),
  sharpen: (figure) => ({ lean: 0.12, main: 1.1, tool: 1.2, off: 1.1 + 0.35 * figure.wave(15) }),
  block: () => ({ crouch: 0.4, lean: -0.14, main: 1.5, off: 2.1, tool: 0.3 }),
  talk: (figure) => ({ off: 1.3 + 0.3 * figure.wave(5) }),
  whistle: (figure) => ({ lean: -0.05 + 0.04 * figure.wave(4) }),
  wave: (figure) => ({ off: 2.3 + 0.35 * figure.wave(11) }),
  cheer: (figure) => ({ main: -2.2, off: 2.3, tool: -0.4, hop: 16 * Math.abs(figure.wave(6)) }),
  rage: (figure) => ({
    main: -1 + 0.3 * figure.wave(20),
    off: 2.1 + 0.3 * figure.wave(20),
    hop: 5 + 5 * figure.wave(14),
  }),
};

/** @type {(figure: Figure) => Stance} */
export function stanceOf(figure) {
  const sway = figure.stride * Math.sin(figure.gait);
  const [main, off] = figure.agent.hands;
  /** @type {Stance} */
  const stance = {
    main: main ? 0.75 - sway * 0.15 : -0.1 - sway * 0.7,
    off: off ? 0.85 + sway * 0.15 : 0.25 + sway * 0.7,
    tool: 0.9,
    lean: figure.stride * 0.04,
    crouch: 0,
    hop: figure.stride * Math.abs(Math.cos(figure.gait)) * 3,
  };
  for (const [pose, weight] of figure.poses) {
    for (const [name, value] of Object.entries(STANCES[pose]?.(figure) ?? {})) {
      const part = /** @type {keyof Stance} */ (name);
      stance[part] = lerp(stance[part], value, weight);
    }
  }
  return stance;
}
