// A card for each behavior: its phase, what it makes way for, its rules and its objects.

import { h } from "../vdom.js";
import { code, nothing, phasePill, placeLink, prose, tag } from "./bits.js";
import { chain } from "./chain.js";
import { candidateList } from "./choice.js";
import { diagram } from "./diagram.js";

/** @import {App} from "../app.js" */
/** @import {Behavior, Switch, Thing} from "../types.js" */
/** @import {Scope} from "./page.js" */

const ROLES = { needed: "Needs", prepared: "Prepared", to_put_back: "To put back" };

/** @param {Scope} scope */
export function behaviors({ app, mind }) {
  const cards = mind.behaviors.map((behavior) => card(app, behavior));
  return h("div.scrolls", { tabindex: 0 }, cards.length ? cards : nothing("No behavior is running."));
}

/** @param {App} app @param {Behavior} behavior */
function card(app, behavior) {
  const { name, goal, place, phase, ending, activity, switchedOut, rules, objects, success } = behavior;
  const fold = (/** @type {string} */ title, /** @type {import("../vdom.js").Child} */ content, open = false) =>
    h("details", { key: title, open }, h("summary", {}, title), content);
  return h(
    "article.behavior",
    { key: name, "aria-label": name },
    h(
      "h3",
      {},
      code(goal),
      phasePill(phase),
      ending && tag(ending, ending === "success" ? "good" : "bad"),
      placeLink(app, place),
    ),
    diagram(app, behavior),
    switchedOut ? makingWay(app, switchedOut) : h("p.activity", { title: activity }, prose(activity)),
    things(objects),
    rules &&
      rules.candidates.length > 0 &&
      fold("Rules, as of now", candidateList(app, rules.candidates), !switchedOut),
    success && fold("Until", candidateList(app, [success])),
  );
}

/** @param {App} app @param {Switch} why */
function makingWay(app, { suspender, reason, chain: frames }) {
  return h(
    "div.switched",
    {},
    h("p.by", {}, "Switched out", suspender && [" by ", code(suspender)]),
    h("p.because", {}, prose(reason)),
    frames.length > 0 && h("details", {}, h("summary", {}, "What started that"), chain(app, frames)),
  );
}

/** @param {Thing[]} objects */
function things(objects) {
  const rows = Object.entries(ROLES).map(([role, title]) => {
    const listed = objects.filter((object) => object.role === role);
    const items = listed.map((object, index) => [
      index > 0 && object.alternative !== listed[index - 1].alternative && h("span.aside", {}, "or"),
      thing(object),
    ]);
    return listed.length > 0 && [h("dt", { key: role }, title), h("dd", { key: role }, items)];
  });
  return objects.length > 0 && h("dl.things", {}, rows);
}

/** @param {Thing} object */
function thing({ role, need, item, carried, inHand, takenFrom }) {
  const where = inHand ? "in hand" : carried ? "carried" : item ? "not fetched" : "none yet";
  const name = item && need ? `${need}: ${item}` : item || need;
  const home = role === "to_put_back" && takenFrom;
  return h("span.thing", { class: carried ? "had" : "" }, code(name), " ", home ? ["to ", code(home)] : where);
}
