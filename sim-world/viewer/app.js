// What the page knows and what the user has chosen, and the loop that draws it.

import { bodyOf } from "./art/bodies.js";
import { Camera } from "./camera.js";
import { Cast } from "./cast.js";
import { watchGestures } from "./gestures.js";
import { Dock } from "./hud/dock.js";
import { showClock, showNotice, showStatus, showTitle } from "./hud/messages.js";
import { Roster } from "./hud/roster.js";
import { Toolbar } from "./hud/toolbar.js";
import { Link } from "./link.js";
import { within } from "./maths.js";
import { LEAST_SCALE, Stage } from "./stage.js";

/** @import {Layers} from "./stage.js" */
/** @import {Layout, Offer, Pace, Point, Update, View} from "./types.js" */
/** What a click on the ground does. @typedef {Offer & {type: "drop" | "add"}} Tool */

/** However small a character is drawn, a click within this many pixels selects it. */
const LEAST_TARGET = 12;
/** The world is asked for this share of the view, and these metres, beyond each side, so that a drag shows no gap. */
const MARGIN = { share: 0.15, metres: 10 };

export class App {
  camera = new Camera();
  dock = new Dock();
  /** @type {Pace} */
  pace = { paused: false, speed: 1 };
  /** @type {Layers} */
  layers = { senses: false, bars: true, names: true };
  /** @type {Tool[]} */
  tools = [];
  /** @type {Tool | undefined} */
  tool;
  /** @type {{cast: Cast, stage: Stage} | undefined} */
  world;
  /** @type {number | undefined} */
  #selectedId;
  /** Whether the next scene has yet to be asked for. */
  #due = false;
  /** Whether something but the camera and the cast's motion has changed since the last frame. */
  #changed = true;
  #lastView = "";
  /** The view that the world knows of. */
  #told = "";
  /** Whether the selected character was a dot, of which the inspector has yet to be told. */
  #awaited = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.toolbar = new Toolbar(this);
    this.roster = new Roster(this);
    this.link = new Link(
      (update) => this.#receive(update),
      () => showStatus("The world is not answering. Trying again…"),
    );
    watchGestures(canvas, this.camera, {
      tap: (at, shift) => this.#tap(at, shift),
      hover: (at) => canvas.classList.toggle("pointing", this.#agentAt(at) !== undefined),
    });
  }

  get selected() {
    return this.#selectedId === undefined ? undefined : this.world?.cast.figures.get(this.#selectedId);
  }

  /** @param {number | undefined} id @param {boolean} seek Whether to go to a character that is out of view. */
  select(id, seek = false) {
    this.#selectedId = id;
    this.camera.following = seek && this.selected !== undefined && !within(this.camera.view, this.selected.at);
    this.#awaited = id !== undefined;
    this.#introduce();
    this.#changed = true;
  }

  #introduce() {
    if (!this.#awaited || !this.selected) return;
    this.#awaited = false;
    this.dock.follow(this.selected.agent.name);
  }

  toggleFollowing() {
    this.camera.following = !this.camera.following && this.selected !== undefined;
    this.#changed = true;
  }

  /** @param {keyof Layers} layer */
  toggle(layer) {
    this.layers[layer] = !this.layers[layer];
    this.#changed = true;
  }

  /** Choosing the chosen tool puts it away. @param {Tool} tool */
  choose(tool) {
    this.tool = tool === this.tool ? undefined : tool;
    this.#changed = true;
  }

  /** One animation frame. A still picture is not drawn again. @param {number} seconds Since the last. */
  frame(seconds) {
    if (!this.world) return;
    const { cast, stage } = this.world;
    const { camera, selected } = this;
    this.#fitCanvas();
    // A small world is sent whole, so it need not hear of every move.
    if (cast.scene?.population !== null) this.#tellView();
    // Asking from here means that a hidden or busy page is sent nothing.
    if (this.#due) this.link.send({ type: "ready" });
    this.#due = false;
    const settled = cast.settled;
    if (!settled) cast.advance(seconds);
    if (camera.following && selected) camera.glideTo([selected.at[0], selected.at[1] - 0.7], seconds);
    const moved = camera.key !== this.#lastView;
    // Dots move only with a new scene.
    const lively = !settled && (!cast.swarm || selected !== undefined);
    if (this.#changed || moved || lively || stage.restless) stage.draw(cast, this.layers, selected, seconds);
    if (this.#changed || moved) this.#updateHud(cast);
    [this.#changed, this.#lastView] = [false, camera.key];
  }

  #tellView() {
    const { view, scale } = this.camera;
    const [x, y] = [view.right - view.left, view.bottom - view.top].map((span) => MARGIN.share * span + MARGIN.metres);
    /** @type {View} */
    const wanted = {
      min: [Math.floor(view.left - x), Math.floor(view.top - y)],
      max: [Math.ceil(view.right + x), Math.ceil(view.bottom + y)],
      far: scale < LEAST_SCALE,
      selected: this.#selectedId,
    };
    if (JSON.stringify(wanted) !== this.#told) this.link.send({ type: "look", view: wanted });
    this.#told = JSON.stringify(wanted);
  }

  /** @param {Update} update */
  #receive(update) {
    if ("layout" in update) this.#enter(update.layout);
    else if ("inspector" in update) this.dock.connect(update.inspector);
    else if ("pace" in update) this.pace = update.pace;
    else if ("status" in update) showStatus(update.status);
    else if ("notice" in update) showNotice(update.notice);
    else this.world?.cast.retarget(update.scene, this.pace);
    this.#introduce();
    this.#due ||= "layout" in update || "scene" in update;
    this.#changed = true;
  }

  /** Starts afresh, since a world that comes back may be another one. @param {Layout} layout */
  #enter(layout) {
    this.world = { cast: new Cast(layout), stage: new Stage(this.canvas, this.camera, layout) };
    this.tools = [
      ...layout.droppable.map((offer) => /** @type {Tool} */ ({ ...offer, type: "drop" })),
      ...layout.addable.map((offer) => /** @type {Tool} */ ({ ...offer, type: "add" })),
    ];
    this.tool = this.tools.find((tool) => tool.type === "drop");
    this.#told = "";
    this.select(undefined);
    this.camera.enter(layout.size);
    this.toolbar.offer(this.tools);
    this.roster.clear();
    showTitle(layout);
  }

  #fitCanvas() {
    const { canvas, camera } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const pixels = [width, height].map((length) => Math.max(1, Math.round(length * devicePixelRatio)));
    if (canvas.width === pixels[0] && canvas.height === pixels[1] && camera.width === width) return;
    [canvas.width, canvas.height] = pixels;
    camera.resize(width, height);
    this.#changed = true;
  }

  /** @param {Cast} cast */
  #updateHud(cast) {
    this.toolbar.update();
    this.roster.update(
      [...cast.figures.values()],
      cast.scene?.population ?? cast.figures.size,
      cast.scene?.dots?.one_in ?? 1,
    );
    this.canvas.classList.toggle("placing", this.tool !== undefined);
    if (cast.scene) showClock(cast.scene);
  }

  /** @param {Point} point On the screen. @param {boolean} shift */
  #tap(point, shift) {
    const id = this.#agentAt(point);
    if (id !== undefined) return this.select(id === this.#selectedId ? undefined : id);
    const at = this.camera.toWorld(point);
    const [right, bottom] = this.world?.cast.layout.size ?? [0, 0];
    const tool = shift && this.tool?.type !== "add" ? this.tools.find(({ type }) => type === "add") : this.tool;
    if (tool && within({ left: 0, top: 0, right, bottom }, at))
      this.link.send({ type: tool.type, kind: tool.kind, at });
    else this.select(undefined);
  }

  /** @param {Point} point On the screen. @returns {number | undefined} The id of the nearest one that is drawn there. */
  #agentAt(point) {
    const [x, y] = this.camera.toWorld(point);
    const reach = LEAST_TARGET / this.camera.scale;
    const dot = this.world?.cast.swarm?.nearest([x, y], reach);
    let [found, least] = [dot?.id, dot ? dot.distance / reach : 1];
    for (const figure of this.world?.cast.figures.values() ?? []) {
      const body = bodyOf(figure.agent);
      const half = (body.height * this.camera.boost) / 2;
      const [across, down] = [body.half * this.camera.boost + 0.1, half + 0.1].map((metres) => Math.max(metres, reach));
      const off = Math.hypot((x - figure.at[0]) / across, (y - figure.at[1] + half) / down);
      if (off < least) [found, least] = [figure.agent.id, off];
    }
    return found;
  }
}
