// The way that an agent has in mind under `lookahead`, as a tree of goals and actions.

import { h } from "../vdom.js";
import { code, count, tag } from "./bits.js";

/** @import {Way, WayStep} from "../types.js" */

/** Deeper steps are indented no further. */
const DEEPEST = 10;

/** @param {Way} way */
export function way({ stack, goal, searching, searchSteps, steps }) {
  const top = Math.min(...steps.map(({ depth }) => depth));
  return h(
    "article.way",
    { key: `way ${stack} ${goal}` },
    h(
      "h3",
      {},
      h("span", {}, "The way for ", code(goal)),
      searching && tag(`searching, ${count(Number(searchSteps), "step")}`, "held"),
    ),
    h(
      "ol",
      {},
      steps.map((one) => step(one, top)),
    ),
  );
}

/** @param {WayStep} step @param {number} top The least depth. */
function step({ kind, text, depth, underWay }, top) {
  return h(
    "li",
    { "data-kind": kind, "aria-current": underWay && "step", vars: { depth: Math.min(depth - top, DEEPEST) } },
    kind === "horizon" ? text : code(text),
    underWay && tag("under way", "good"),
  );
}
