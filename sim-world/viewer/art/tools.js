// Things with a handle. Each points up, and is gripped at the origin.

import { BARK, CREAM, GOLD, INK, RED, STEEL, STONE, WOOD } from "./colour.js";

/** @import {Drawing} from "./objects.js" */

const RUST = "#a89584";

/** @type {(states: string[]) => string} */
const metal = (states) => (states.includes("blunt") ? RUST : STEEL);

/** @type {Record<string, Drawing>} */
export const TOOLS = {
  axe(pen, { states, tint = WOOD }) {
    pen.limb("M0 16V-62", tint, 5);
    const blunt = states.includes("blunt");
    const head = blunt
      ? "M-8 -58H6L23 -66L27 -58L21 -54L28 -48L22 -44L24 -35L6 -43H-8Z"
      : "M-8 -58H6L24 -68Q35 -50 24 -33L6 -43H-8Z";
    pen.shape(head, metal(states), () => blunt || pen.line("M24 -68Q35 -50 24 -33", "#fff", 12));
  },
  sword(pen, { states, tint = GOLD }) {
    const blunt = states.includes("blunt");
    pen.limb("M0 10V-10", BARK, 5);
    pen.shape(blunt ? "M-6 -12V-68L3 -72L6 -56L2 -51L6 -45V-12Z" : "M-6 -12V-68L0 -80L6 -68V-12Z", metal(states));
    pen.limb("M-13 -11H13", tint, 4);
  },
  spear(pen, { states, tint = WOOD }) {
    pen.limb("M0 34V-72", tint, 4);
    pen.shape("M0 -104Q14 -80 0 -70Q-14 -80 0 -104Z", metal(states));
    pen.limb("M-5 -67H5", RED, 3);
  },
  saw(pen, { states, tint = WOOD }) {
    pen.shape("M-8 -8V-68H4L9 -61L5 -56L11 -50L7 -44L13 -38L9 -32L15 -26L11 -20L16 -8Z", metal(states));
    pen.box(-9, -12, 24, 22, tint, 7);
  },
  hammer(pen, { tint = WOOD }) {
    pen.limb("M0 12V-40", tint, 5);
    pen.box(-15, -52, 32, 17, STONE);
  },
  spade(pen, { states, tint = WOOD }) {
    pen.limb("M0 22V-46M-7 23H7", tint, 4.5);
    pen.shape("M-13 -42H13V-60Q11 -74 0 -79Q-11 -74 -13 -60Z", metal(states));
  },
  hoe(pen, { states, tint = WOOD }) {
    pen.limb("M0 24V-68", tint, 4.5);
    pen.shape("M-4 -72H10L26 -76V-56L10 -64H-4Z", metal(states));
  },
  rake(pen, { tint = WOOD }) {
    pen.limb("M0 24V-62", tint, 4.5);
    pen.limb("M-18 -76V-63H18V-76M-6 -63V-76M6 -63V-76", STEEL, 2);
  },
  broom(pen, { tint = WOOD }) {
    pen.limb("M0 24V-46", tint, 4.5);
    pen.shape("M-6 -42H6L17 -78Q0 -83 -17 -78Z", GOLD, () => pen.line("M-10 -51H10", RED, 5));
    pen.line("M-6 -78L-4 -65M6 -78L4 -65", INK, 1.6);
  },
  shears(pen, { states, tint = RED }) {
    pen.shape("M2 -12Q-14 -28 -12 -48L4 -20ZM-2 -12Q14 -28 12 -48L-4 -20Z", metal(states));
    pen.limb("M-8 8L0 -14L8 8", tint, 4);
  },
  stick: (pen, { tint = BARK }) => pen.limb("M0 22Q-4 -6 2 -36M-1 -10L11 -22", tint, 4.5),
  spoon(pen, { tint = STEEL }) {
    pen.limb("M0 10V-16", tint, 3);
    pen.oval(0, -24, 8, 11, tint);
    pen.dot(-2, -26, 2.5, 4.5, "#fff");
  },
  fork: (pen, { tint = STEEL }) => pen.limb("M0 10V-35M-8 -35V-24Q-8 -16 0 -16Q8 -16 8 -24V-35", tint, 2.6),
  knife(pen, { states, tint = BARK }) {
    pen.shape("M-3 -6V-38Q10 -28 8 -6Z", metal(states));
    pen.limb("M0 10V-5", tint, 4);
  },
  key(pen, { tint = GOLD }) {
    pen.limb("M0 0V-28H9M0 -19H7", tint, 3);
    pen.oval(0, 5, 9, 9, tint);
    pen.oval(0, 5, 2.5, 2.5, CREAM);
  },
};
