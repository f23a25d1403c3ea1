// The list of characters, each with its face, what it does, and its emotion bars.

import { bodyOf } from "../art/bodies.js";
import { model } from "../figure.js";
import { Details } from "./details.js";
import { byId, changed, make, paint, setPressed, setText } from "./dom.js";
import { Gauges } from "./gauges.js";

/** @import {App} from "../app.js" */
/** @import {Figure} from "../figure.js" */

/** A crowd's other members get a card when they are selected. */
const MOST_CARDS = 24;

class Card {
  portrait = make("canvas", "portrait");
  name = make("span", "name");
  doing = make("span", "doing");
  gauges = new Gauges("upright");
  button = make("button", "", this.portrait, make("span", "who", this.name, this.doing), this.gauges.element);
  element = make("li", "card", this.button);

  /** @param {Figure} figure @param {boolean} selected */
  update({ agent, expression }, selected) {
    const action = agent.actions.map(({ text }) => text).join(", ");
    setText(this.name, agent.name);
    setText(this.doing, agent.behavior ? `${agent.behavior} · ${agent.phase}` : action || "idle");
    setPressed(this.button, selected);
    this.gauges.update(agent.emotions);
    if (!changed(this.portrait, [expression, agent.actions.map(({ pose }) => pose)])) return;
    this.portrait.dataset.expression = expression;
    paint(this.portrait, 104, (pen) => pen.at({ x: -1, y: 6 }, () => bodyOf(agent).head(pen, model(agent))));
  }
}

export class Roster {
  /** @type {Map<number, Card>} */
  #cards = new Map();

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.details = new Details(app);
  }

  clear() {
    this.#cards.clear();
    byId("roster").replaceChildren();
  }

  /** @param {Figure[]} figures @param {number} population @param {number} oneIn How many a dot stands for. */
  update(figures, population, oneIn) {
    const { selected } = this.app;
    const listed = figures.filter((figure, index) => index < MOST_CARDS || figure === selected);
    for (const [id, card] of this.#cards) {
      if (listed.some(({ agent }) => agent.id === id)) continue;
      card.element.remove();
      this.#cards.delete(id);
    }
    for (const figure of listed) this.#cardOf(figure.agent.id).update(figure, figure === selected);
    const more = `and ${(population - listed.length).toLocaleString("en")} more${oneIn > 1 ? `; 1 in ${oneIn} is drawn` : ""}`;
    setText(byId("more"), listed.length < population ? more : "");
    this.#open(selected);
  }

  /** @param {number} id */
  #cardOf(id) {
    const found = this.#cards.get(id);
    if (found) return found;
    const card = new Card();
    card.button.addEventListener("click", () =>
      this.app.select(this.app.selected?.agent.id === id ? undefined : id, true),
    );
    this.#cards.set(id, card);
    byId("roster").append(card.element);
    return card;
  }

  /** @param {Figure | undefined} selected */
  #open(selected) {
    const { element } = this.details;
    if (!selected) return element.remove();
    this.details.update(selected.agent);
    const card = this.#cardOf(selected.agent.id).element;
    if (element.parentNode === card) return;
    card.append(element);
    card.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
