// A chain of reasons: from an event, through goals, plans and rules, down to a step.

import { h } from "../vdom.js";
import { bindings, code, count, placeLink } from "./bits.js";
import { passedOver } from "./choice.js";

/** @import {App} from "../app.js" */
/** @import {Frame} from "../types.js" */

/** @param {App} app @param {Frame[]} frames @param {boolean} withChoices Whether to tell what was passed over. */
export function chain(app, frames, withChoices = true) {
  return h(
    "ol.chain",
    {},
    frames.map((frame) => [
      frame.omittedBefore > 0 && h("li.omitted", {}, `${count(frame.omittedBefore, "frame")} left out`),
      link(app, frame, withChoices),
    ]),
  );
}

/** What a designer calls it. @param {Frame} frame */
function kindOf({ kind, title }) {
  if (kind !== "plan") return kind;
  if (title.startsWith("-!")) return "failed";
  return title.startsWith("+!") ? "goal" : "event";
}

/** @param {App} app @param {Frame} frame @param {boolean} withChoices */
function link(app, frame, withChoices) {
  const { kind, title, place, step, choice } = frame;
  const isAtStep = step && kind !== "behavior" && step.text !== place?.text;
  return h(
    "li.frame",
    { key: place && `${place.file}:${place.line}` },
    h("span.kind", {}, kindOf(frame)),
    h(
      "div",
      {},
      h("p.heading", {}, h("code.title", {}, title), placeLink(app, place)),
      isAtStep &&
        h("p.step", {}, h("span", {}, "at ", code(step.text)), step.line !== place?.line && placeLink(app, step)),
      bindings(frame.bindings),
      withChoices && choice && passedOver(app, choice, kind === "rule" || kind === "block" ? kind : "plan"),
    ),
  );
}
