// The form with which an operator adds or drops a goal or a belief.

import { h } from "../vdom.js";
import { button, iconButton, prose, submitted } from "./bits.js";

/** @import {Scope} from "./page.js" */

const EXAMPLES = { goal: "fetch(axe1)", belief: "hungry" };

/** @param {Scope} scope @param {"goal" | "belief"} what */
export function operateForm({ app, agent }, what) {
  const reply = agent.replies[what];
  const onsubmit = submitted(async ({ verb, term, priority }, form) => {
    const given = verb === "add" && priority ? Number(priority) : undefined;
    const done = agent.operate(verb === "add" ? "add" : "drop", what, term, given);
    app.carryOut(done);
    if (await done) form.reset();
  });
  const label = `A ${what}, such as ${EXAMPLES[what]}`;
  return (
    !agent.world.state?.recording &&
    h(
      "form.operate",
      { onsubmit, "aria-label": `Change ${what}s` },
      h("input.term", {
        name: "term",
        placeholder: label,
        "aria-label": what,
        required: true,
        autocomplete: "off",
        spellcheck: "false",
      }),
      what === "goal" &&
        h("input", { name: "priority", type: "number", placeholder: "priority", "aria-label": "priority" }),
      button("solid", { type: "submit", name: "verb", value: "add" }, "Add"),
      button("", { type: "submit", name: "verb", value: "drop", title: `Drop every ${what} that matches` }, "Drop"),
      h("p.reply", { role: "status", class: reply?.failed ? "failed" : "" }, reply && prose(reply.text)),
    )
  );
}

/** @param {Scope} scope @param {"goal" | "belief"} what @param {string} term */
export const dropButton = ({ app, agent }, what, term) =>
  !agent.world.state?.recording &&
  iconButton("cross", `Drop ${term}`, () => app.carryOut(agent.operate("drop", what, term)));
