// The nine phases as a state diagram, with a behavior's place in it. A click on a phase sets a breakpoint there.

import { roving } from "../keys.js";
import { h } from "../vdom.js";

/** @import {App} from "../app.js" */
/** @import {Behavior} from "../types.js" */

/** The middles of the two rows of boxes, and the line between them by which a behavior leaves and comes back. */
const [UPPER, BUS, LOWER] = [21, 45, 69];
const HALF_HEIGHT = 10;

/** Each phase's middle and width. @type {Record<string, {x: number, y: number, width: number}>} */
export const PHASES = {
  init: { x: 19, y: UPPER, width: 36 },
  execute: { x: 82, y: UPPER, width: 54 },
  terminate: { x: 158, y: UPPER, width: 62 },
  finish: { x: 229, y: UPPER, width: 44 },
  cleanup: { x: 297, y: UPPER, width: 56 },
  switch_out: { x: 82, y: LOWER, width: 66 },
  switched: { x: 158, y: LOWER, width: 58 },
  switch_in: { x: 230, y: LOWER, width: 58 },
  emergency: { x: 300, y: LOWER, width: 66 },
};

const [BELOW_UPPER, ABOVE_LOWER] = [UPPER + HALF_HEIGHT, LOWER - HALF_HEIGHT];

/** An arrowhead whose tip is where the path ends. */
const HEADS = { right: "m-4-3l4 3l-4 3", down: "m-3-4l3 4l3-4", up: "m-3 4l3-4l3 4" };

/** @type {(from: string, to: string) => string} */
function across(from, to) {
  const [a, b] = [PHASES[from], PHASES[to]];
  return `M${a.x + a.width / 2} ${a.y}H${b.x - b.width / 2 - 1}${HEADS.right}`;
}

/** From the upper row down to the lower, or back. @type {(from: string, to: string) => string} */
function byBus(from, to) {
  const [a, b] = [PHASES[from], PHASES[to]];
  const end = b.y === LOWER ? `${ABOVE_LOWER - 1}${HEADS.down}` : `${BELOW_UPPER + 1}${HEADS.up}`;
  return `M${a.x} ${a.y === LOWER ? ABOVE_LOWER : BELOW_UPPER}V${BUS}H${b.x}V${end}`;
}

const SWITCHING = ["switch_out", "switched", "switch_in"];

const TRANSITIONS = [
  ...["init", "execute", "terminate", "finish"].map((from, index) => across(from, Object.keys(PHASES)[index + 1])),
  across("switch_out", "switched"),
  across("switched", "switch_in"),
  ...["init", "execute", "cleanup"].flatMap((phase) => [byBus(phase, "switch_out"), byBus("switch_in", phase)]),
  `M${PHASES.init.x} ${UPPER - HALF_HEIGHT}V2H${PHASES.terminate.x}V${UPPER - HALF_HEIGHT - 1}${HEADS.down}`,
].join("");

/** It crosses the bus, and does not join it. */
const ENDED_MEANWHILE = `M${PHASES.switched.x} ${ABOVE_LOWER}V${BUS + 3}m0-6V${BELOW_UPPER + 1}${HEADS.up}`;

const ANY_TIME = `M${PHASES.cleanup.x} ${BUS}H${PHASES.emergency.x + 14}V${ABOVE_LOWER - 1}${HEADS.down}`;

/** The way that it came, if it has left the upper row. @param {Behavior} behavior */
function trail({ phase, interrupted }) {
  if (!Object.hasOwn(PHASES, interrupted)) return "";
  if (phase === "emergency") return byBus(interrupted, phase);
  if (phase === "switch_in") return across("switched", phase) + byBus(phase, interrupted);
  if (!SWITCHING.includes(phase)) return "";
  return byBus(interrupted, "switch_out") + (phase === "switched" ? across("switch_out", phase) : "");
}

/** @param {App} app @param {Behavior} behavior */
export function diagram(app, behavior) {
  const { name, phase } = behavior;
  return h(
    "svg.diagram",
    {
      viewBox: "0 0 334 81",
      role: "group",
      "aria-label": `The phases of ${name}`,
      tabindex: 0,
      onkeydown: roving(".phase", ["ArrowLeft", "ArrowRight"]),
    },
    h("path.ways", { d: TRANSITIONS + ENDED_MEANWHILE }),
    h("path.ways", { d: ANY_TIME, "stroke-dasharray": "2 2.5" }),
    h("path.trail", { d: trail(behavior), "data-phase": phase }),
    Object.keys(PHASES).map((one) => box(app, behavior, one)),
  );
}

/** @param {App} app @param {Behavior} behavior @param {string} phase */
function box(app, { name, phase: current, interrupted }, phase) {
  const { x, y, width } = PHASES[phase];
  const where = { phase, behavior: name };
  const isSet = app.breakpointsAt(where).length > 0;
  const toggle = (/** @type {MouseEvent | KeyboardEvent} */ event) => {
    if ("key" in event && !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    app.toggleBreakpoint(where, event.shiftKey);
  };
  const props = {
    class: phase === interrupted ? "interrupted" : "",
    "data-phase": phase,
    role: "button",
    tabindex: -1,
    "aria-label": `Breakpoint on ${phase}`,
    "aria-current": phase === current,
    "aria-pressed": isSet,
    onclick: toggle,
    onkeydown: toggle,
  };
  const hint = phase === "emergency" ? "From any phase but switched, and back. " : "";
  return h(
    "g.phase",
    props,
    h("title", {}, `${hint}Click to ${isSet ? "clear the" : "set a"} breakpoint`),
    h("rect", { x: x - width / 2, y: y - HALF_HEIGHT, width, height: 2 * HALF_HEIGHT, rx: 7 }),
    h("text", { x, y }, phase),
    h("circle", { cx: x + width / 2 - 4, cy: y - HALF_HEIGHT + 1, r: 4 }),
  );
}
