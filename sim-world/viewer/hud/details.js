// What the selected character does, feels, carries and can sense.

import { drawIcon } from "../art/objects.js";
import { PHASES } from "../phases.js";
import { changed, make, paint, setPressed } from "./dom.js";
import { Gauges } from "./gauges.js";

/** @import {App} from "../app.js" */
/** @import {Agent, Item, Senses} from "../types.js" */

export class Details {
  gauges = new Gauges("labelled");
  doing = make("dl", "facts");
  having = make("dl", "facts");
  follow = make("button", "follow", "Follow");
  inspect = make("button", "follow", "Inspect");
  buttons = make("div", "buttons", this.follow, this.inspect);
  element = make("div", "details", this.doing, this.gauges.element, this.having, this.buttons);

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.follow.title = "Keep in the middle of the view (F)";
    this.follow.addEventListener("click", () => app.toggleFollowing());
    this.inspect.title = "Show its mind: what it does, and why (I)";
    this.inspect.addEventListener("click", () => app.dock.toggle());
  }

  /** @param {Agent} agent */
  update({ kind, actions, behavior, phase, way, emotions, hands, bag, senses }) {
    const texts = actions.map((action) => action.text);
    const ahead = way.map((step) => step.text);
    if (changed(this.doing, [kind, texts, behavior, phase, ahead])) {
      this.doing.replaceChildren(
        ...fact("Kind", kind ? [kind] : []),
        ...fact("Behavior", behavior ? [make("code", "", behavior), phases(phase)] : []),
        ...fact("Doing", texts.length ? texts.map((text) => make("code", "action", text)) : ["nothing"]),
        ...fact("Way", ahead.length ? [numbered(ahead)] : []),
      );
    }
    if (changed(this.having, [hands, bag, senses])) {
      this.having.replaceChildren(
        ...fact("Holding", hands.map(thing)),
        ...fact("Bag", bag?.length === 0 ? [thing(null)] : (bag ?? []).map(thing)),
        ...fact("Senses", ranges(senses)),
      );
    }
    this.gauges.update(emotions);
    setPressed(this.follow, this.app.camera.following);
  }
}

/** @type {(name: string, values: (Node | string)[]) => HTMLElement[]} */
const fact = (name, values) => (values.length ? [make("dt", "", name), make("dd", name.toLowerCase(), ...values)] : []);

/** @type {(texts: string[]) => HTMLElement} */
const numbered = (texts) => make("ol", "", ...texts.map((text) => make("li", "", make("code", "", text))));

/** All nine as pips, with the current one spelled out. @type {(current: string) => HTMLElement} */
function phases(current) {
  const pips = Object.entries(PHASES).map(([phase, colour]) => {
    const pip = phase === current ? make("span", "phase current", phase) : make("span", "phase");
    pip.title = phase;
    pip.style.setProperty("--colour", colour);
    return pip;
  });
  return make("span", "phases", ...pips);
}

/** @type {(item: Item | null) => HTMLElement} */
function thing(item) {
  if (!item) return make("span", "thing none", "empty");
  const icon = paint(make("canvas", ""), 84, (pen) => drawIcon(pen, item));
  return make("span", "thing", icon, item.states.length ? `${item.name} (${item.states.join(", ")})` : item.name);
}

/** @type {(senses: Senses) => HTMLElement[]} */
function ranges({ smell, sight, hearing }) {
  const had = Object.entries({ smell, sight, hearing }).filter(([, metres]) => metres > 0);
  return had.map(([sense, metres]) => make("span", `sense ${sense}`, `${sense} ${Number(metres.toFixed(1))} m`));
}
