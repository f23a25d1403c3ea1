// The buttons under the world, and the keys that stand for them.

import { bodyOf } from "../art/bodies.js";
import { drawIcon } from "../art/objects.js";
import { model } from "../figure.js";
import { byId, make, paint, setPressed, setText } from "./dom.js";

/** @import {App, Tool} from "../app.js" */
/** @import {Pen} from "../art/pen.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];
const PAN_PIXELS = 80;

export class Toolbar {
  /** @type {Map<Tool, HTMLElement>} */
  #tools = new Map();

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const { camera } = app;
    /** @type {Record<string, () => void>} */
    const buttons = {
      pause: () => app.link.send({ type: "pause", paused: !app.pace.paused }),
      step: () => app.link.send({ type: "step" }),
      slower: () => this.#changeSpeed(SPEEDS.findLast((speed) => speed < app.pace.speed)),
      faster: () => this.#changeSpeed(SPEEDS.find((speed) => speed > app.pace.speed)),
      senses: () => app.toggle("senses"),
      bars: () => app.toggle("bars"),
      names: () => app.toggle("names"),
      "zoom-in": () => camera.zoom(1.4),
      "zoom-out": () => camera.zoom(1 / 1.4),
      fit: () => camera.fit(),
    };
    for (const [id, act] of Object.entries(buttons)) byId(id).addEventListener("click", act);
    this.#listenForKeys(
      new Map([
        [" ", buttons.pause],
        [".", buttons.step],
        ["[", buttons.slower],
        ["]", buttons.faster],
        ["s", buttons.senses],
        ["b", buttons.bars],
        ["n", buttons.names],
        ["+", buttons["zoom-in"]],
        ["=", buttons["zoom-in"]],
        ["-", buttons["zoom-out"]],
        ["0", buttons.fit],
        ["f", () => app.toggleFollowing()],
        ["i", () => app.dock.toggle()],
        ["escape", () => app.select(undefined)],
        ["arrowleft", () => camera.drag(PAN_PIXELS, 0)],
        ["arrowright", () => camera.drag(-PAN_PIXELS, 0)],
        ["arrowup", () => camera.drag(0, PAN_PIXELS)],
        ["arrowdown", () => camera.drag(0, -PAN_PIXELS)],
      ]),
    );
  }

  /** @param {Tool[]} tools */
  offer(tools) {
    this.#tools = new Map(tools.map((tool, index) => [tool, this.#button(tool, index)]));
    byId("tools").replaceChildren(...this.#tools.values());
    byId("tools").hidden = tools.length === 0;
  }

  update() {
    const { pace, layers, tool: chosen } = this.app;
    setPressed(byId("pause"), pace.paused);
    setText(byId("speed"), `${pace.speed}×`);
    for (const [layer, shown] of Object.entries(layers)) setPressed(byId(layer), shown);
    for (const [tool, button] of this.#tools) setPressed(button, tool === chosen);
  }

  /** @param {Tool} tool @param {number} index */
  #button(tool, index) {
    const figure = model({ id: index, look: tool.look });
    /** @type {(pen: Pen) => void} */
    const draw =
      tool.type === "drop"
        ? (pen) => drawIcon(pen, { name: tool.kind, look: tool.look, states: [] })
        : (pen) => pen.at({ y: 6, scale: 0.8 }, () => bodyOf(tool).head(pen, figure));
    const button = make("button", "tool", paint(make("canvas", ""), 84, draw), make("span", "", tool.kind));
    button.title = `Click the ground to ${tool.type} ${tool.kind}`;
    button.setAttribute("aria-label", `${tool.type} ${tool.kind}`);
    button.addEventListener("click", () => this.app.choose(tool));
    return button;
  }

  /** @param {number | undefined} speed */
  #changeSpeed(speed) {
    if (speed) this.app.link.send({ type: "speed", speed });
  }

  /** @param {Map<string, () => void>} keys */
  #listenForKeys(keys) {
    // A button that was clicked gives up the focus, so that the space bar goes on pausing.
    addEventListener("click", (event) => {
      if (event.detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
    });
    addEventListener("keydown", (event) => {
      const act = keys.get(event.key.toLowerCase());
      const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
      const shortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
      if (!act || pressesButton || shortcut || (event.altKey && event.key.startsWith("Arrow"))) return;
      event.preventDefault();
      act();
    });
  }
}
