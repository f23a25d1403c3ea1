// What an agent believes, and on whose word.

import { BELIEFS_A_PAGE } from "../agent.js";
import { roving } from "../keys.js";
import { h } from "../vdom.js";
import { code, count, iconButton, nothing, searchBox, tag } from "./bits.js";
import { dropButton, operateForm } from "./operate.js";

/** @import {Belief} from "../types.js" */
/** @import {Scope} from "./page.js" */

const TONES = new Map([
  ["percept", "sensed"],
  ["self", ""],
]);

/** @param {Scope} scope */
export function beliefs(scope) {
  const { app, agent } = scope;
  const { beliefs: listed = [], total = 0, offset = 0 } = agent.beliefs ?? {};
  const turn = (/** @type {number} */ to, search = agent.beliefSearch) => {
    [agent.beliefOffset, agent.beliefSearch] = [Math.max(0, to), search];
    app.refresh();
  };
  const end = offset + listed.length;
  const paging = [
    h("span.aside", {}, `${offset + 1}–${end} of ${total.toLocaleString("en")}`),
    iconButton("left", "Earlier beliefs", () => turn(offset - BELIEFS_A_PAGE), { disabled: offset === 0 }),
    iconButton("right", "Later beliefs", () => turn(end), { disabled: end >= total }),
  ];
  return [
    operateForm(scope, "belief"),
    h(
      "div.toolbar",
      {},
      searchBox("Search beliefs", (text) => turn(0, text)),
      total > listed.length ? paging : h("span.aside", {}, count(total, "belief")),
    ),
    h(
      "div.scrolls",
      { tabindex: 0, onkeydown: roving("button") },
      h(
        "ul.beliefs",
        {},
        listed.map((one) => belief(scope, one)),
      ),
      agent.beliefs?.total === 0 && nothing(agent.beliefSearch ? "No belief matches." : "It believes nothing."),
    ),
  ];
}

/** @param {Scope} scope @param {Belief} belief */
function belief(scope, { belief: text, sources, rule }) {
  return h(
    "li",
    // A belief whose numbers change, such as a distance, keeps its row.
    { key: text.replaceAll(/(?<!\w)-?[\d.]+/g, "") },
    code(text),
    rule ? tag("rule") : sources.map((source) => tag(source, TONES.get(source) ?? "other")),
    !rule && dropButton(scope, "belief", text),
  );
}
