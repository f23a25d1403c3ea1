// A card for each behavior: its phase, what it makes way for, its company, its rules and its objects.

import { h } from "../vdom.js";
import { code, nothing, phasePill, placeLink, prose, tag } from "./bits.js";
import { chain } from "./chain.js";
import { candidateList } from "./choice.js";
import { diagram } from "./diagram.js";

/** @import {App} from "../app.js" */
/** @import {Behavior, Switch, Thing} from "../types.js" */
/** @import {Scope} from "./page.js" */

const ROLES = { needed: "Needs", prepared: "Prepared", to_put_back: "To put back" };

/** Whether the user wants a behavior's rules shown. Until they say, the newest one's are. @type {Map<string, boolean>} */
const unfolded = new Map();

/** Its activity then only repeats its company. @param {Behavior} behavior */
const waitsForOthers = ({ activity, company }) => company.some((words) => activity.includes(words));

/** @param {Scope} scope */
export function behaviors({ app, mind }) {
  const newest = mind.behaviors.filter((behavior) => !waitsForOthers(behavior)).at(-1);
  const cards = mind.behaviors.map((behavior) => card(app, behavior, behavior === newest));
  return h("div.scrolls", { tabindex: 0 }, cards.length ? cards : nothing("No behavior is running."));
}

/** @param {App} app @param {Behavior} behavior @param {boolean} isNewest */
function card(app, behavior, isNewest) {
  const { name, goal, place, phase, ending, activity, switchedOut, rules, objects, success, company } = behavior;
  const open = unfolded.get(name) ?? (isNewest && !switchedOut);
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    unfolded.set(name, !open);
    app.redraw();
  };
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
    company.length > 0 && h("ul.company", { "aria-label": "Claims and partners" }, company.map(sentence)),
    diagram(app, behavior),
    switchedOut && makingWay(app, switchedOut),
    !switchedOut && !waitsForOthers(behavior) && h("p.activity", { title: activity }, prose(activity)),
    h("dl.things", {}, success && [h("dt", {}, "Until"), h("dd", {}, candidateList(app, [success]))], things(objects)),
    !!rules?.candidates.length &&
      h("details.rules", { open }, h("summary", { onclick }, "Rules, as of now"), candidateList(app, rules.candidates)),
  );
}

/** @param {string} words */
const sentence = (words) => h("li", {}, prose(`${words[0].toUpperCase()}${words.slice(1)}.`));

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
  return Object.entries(ROLES).map(([role, title]) => {
    const listed = objects.filter((object) => object.role === role);
    const items = listed.map((object, index) => [
      index > 0 && object.alternative !== listed[index - 1].alternative && h("span.aside", {}, "or"),
      thing(object),
    ]);
    return listed.length > 0 && [h("dt", { key: role }, title), h("dd", { key: role }, items)];
  });
}

/** @param {Thing} object */
function thing({ role, need, item, carried, inHand, takenFrom }) {
  const where = inHand ? "in hand" : carried ? "carried" : item ? "not fetched" : "none yet";
  const name = item && need ? `${need}: ${item}` : item || need;
  const home = role === "to_put_back" && takenFrom;
  return h("span.thing", { class: carried ? "had" : "" }, code(name), " ", home ? ["to ", code(home)] : where);
}
