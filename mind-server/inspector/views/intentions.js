// Each intention as a tree of stacks, with the source line that each plan is at.

import { h } from "../vdom.js";
import { code, count, nothing, prose, tag } from "./bits.js";
import { chain } from "./chain.js";
import { candidateList } from "./choice.js";
import { dropButton, operateForm } from "./operate.js";

/** @import {App} from "../app.js" */
/** @import {Intention, Stack} from "../types.js" */
/** @import {Child} from "../vdom.js" */
/** @import {Scope} from "./page.js" */

/** @param {Scope} scope */
export function intentions(scope) {
  const { intentions: listed, intentionCount, pending } = scope.mind;
  return [
    operateForm(scope, "goal"),
    h(
      "div.scrolls",
      { tabindex: 0 },
      listed.length === 0 && nothing("It has no intention."),
      listed.map((one) => intention(scope, one)),
      intentionCount > listed.length && nothing(`And ${count(intentionCount - listed.length, "more intention")}.`),
      pending.length > 0 &&
        h(
          "article.pending",
          {},
          h("h3", {}, "Events that wait"),
          pending.map((event) => h("p", {}, code(event))),
        ),
    ),
  ];
}

/** @param {Scope} scope @param {Intention} intention */
function intention(scope, { id, trigger, giver, priority, stacks }) {
  return h(
    "article.intention",
    { key: id },
    h(
      "h3",
      {},
      code(trigger),
      giver && tag(`from ${giver}`, giver === "operator" ? "held" : ""),
      h("span.aside", {}, `priority ${priority}`),
      trigger.startsWith("+!") && dropButton(scope, "goal", trigger.slice(2)),
    ),
    stacks.slice(0, 1).map((root) => stack(scope.app, stacks, root)),
  );
}

/** Only a fork is indented. A single child carries its parent's chain on. @type {(app: App, all: Stack[], one: Stack) => Child} */
function stack(app, all, { id, frames, activity, awaited }) {
  const children = all.filter(({ parent }) => parent === id).map((child) => stack(app, all, child));
  return [
    chain(app, frames, false),
    children.length > 1 ? children.map((child) => h("div.fork", {}, child)) : children,
    children.length === 0 && h("p.activity", {}, prose(activity)),
    awaited && candidateList(app, [awaited]),
  ];
}
