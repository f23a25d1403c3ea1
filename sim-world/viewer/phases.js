// The nine phases of a behavior.

import { entry } from "./maths.js";

/** Blue on the way in, green at work, brown on the way out, purple round a switch, and red. */
export const PHASES = {
  init: "#3f83b0",
  execute: "#4b8c45",
  terminate: "#b06f24",
  finish: "#b06f24",
  cleanup: "#b06f24",
  switch_out: "#8660ad",
  switched: "#8660ad",
  switch_in: "#8660ad",
  emergency: "#cf4333",
};

/** @type {(phase: string) => string} */
export const colourOfPhase = (phase) => entry(PHASES, phase) ?? "#7a6a5c";
