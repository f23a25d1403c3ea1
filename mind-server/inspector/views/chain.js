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
    frames.map((frame, index) => [
      frame.omittedBefore > 0 && h("li.omitted", {}, `${count(frame.omittedBefore, "frame")} left out`),
      link(app, { ...frame, bindings: newBindings(frame, frames[index - 1]) }, withChoices),
    ]),
  );
}

/** A rule or a block has its behavior's variables, which stand just above. @param {Frame} frame @param {Frame} [above] */
function newBindings({ kind, bindings }, above) {
  const inherited = kind === "plan" || kind === "behavior" ? [] : (above?.bindings ?? []);
  return bindings.filter((own) => !inherited.some(({ name, value }) => name === own.name && value === own.value));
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
  const [, term = title, annotations] = title.match(/^(.*)(\[source\(\w+\)\])$/s) ?? [];
  const named = h("code.title", {}, term, annotations && h("span.annotations", {}, annotations));
  const at = step && kind !== "behavior" && step.text !== place?.text && h("span.step", {}, "at ", code(step.text));
  const isOnItsLine = step?.line === place?.line;
  return h(
    "li.frame",
    { key: place && `${place.file}:${place.line}` },
    h("span.kind", {}, kindOf(frame)),
    h(
      "div",
      {},
      h("p.heading", {}, h("span", {}, named, isOnItsLine && [" ", at]), placeLink(app, place)),
      at && !isOnItsLine && h("p.heading", {}, at, placeLink(app, step)),
      bindings(frame.bindings),
      withChoices && choice && passedOver(app, choice, kind === "rule" || kind === "block" ? kind : "plan"),
    ),
  );
}
