// The world's breakpoints, a form for those on phases, and the last hits.

import { h } from "../vdom.js";
import { describeHit } from "./banners.js";
import { button, code, fileAndLine, iconButton, nothing, submitted, when } from "./bits.js";
import { chain } from "./chain.js";
import { PHASES } from "./diagram.js";

/** @import {Breakpoint} from "../types.js" */
/** @import {Scope} from "./page.js" */

/** @param {Scope} scope */
export function breakpoints(scope) {
  const { app, agent } = scope;
  const { breakpoints: set, hits, state } = agent.world;
  const hint = "Click a line's number in the source, or a phase in a diagram. With Shift it stops any agent.";
  const realTime = ["Only a world in lockstep can be held. Start Mindwire's own with ", code("--lockstep"), "."];
  return [
    phaseForm(scope),
    h(
      "div.scrolls",
      { tabindex: 0 },
      state?.realTime && h("p.note", {}, realTime),
      set.length
        ? h(
            "ul.breakpoints",
            {},
            set.map((one) => row(scope, one)),
          )
        : nothing(hint),
      hits.map((hit) =>
        h(
          "article.hit",
          {},
          h("h3", {}, h("span", {}, describeHit(app, hit)), h("span.aside", {}, when(hit))),
          chain(app, hit.chain, false),
        ),
      ),
    ),
  ];
}

/** @param {Scope} scope @param {Breakpoint} breakpoint */
function row({ app, agent }, breakpoint) {
  const { id, phase, behavior, agent: who } = breakpoint;
  const where = phase
    ? [code(phase), " of ", behavior ? code(behavior) : "any behavior"]
    : code(fileAndLine(breakpoint));
  return h(
    "li",
    { key: id },
    h("span", {}, where),
    h("span.aside", {}, who || "any agent"),
    iconButton("cross", "Clear this breakpoint", () => app.carryOut(agent.world.clearBreakpoints([breakpoint]))),
  );
}

/** A behavior that has not begun has no diagram to click. @param {Scope} scope */
function phaseForm({ app, agent }) {
  const onsubmit = submitted(({ phase, behavior, who }) =>
    app.carryOut(agent.world.setBreakpoint({ phase, behavior: behavior.trim(), agent: who })),
  );
  return h(
    "form.operate",
    { onsubmit, "aria-label": "Break on a phase" },
    h(
      "select",
      { name: "phase", "aria-label": "phase" },
      Object.keys(PHASES).map((phase) => h("option", {}, phase)),
    ),
    h("input.term", { name: "behavior", placeholder: "any behavior", "aria-label": "behavior", autocomplete: "off" }),
    h(
      "select",
      { name: "who", "aria-label": "agent" },
      h("option", { value: agent.name }, agent.name),
      h("option", { value: "" }, "any agent"),
    ),
    button("solid", { type: "submit" }, "Break"),
  );
}
