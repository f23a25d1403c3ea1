// Decides which words go over the world: names of places, the numbers of a way, name tags, speech and progress.

import { bodyOf } from "./art/bodies.js";
import { drawCaption, drawProgress, drawSpeech, drawStop, drawTag, measureSpeech, measureTag } from "./art/labels.js";
import { OBJECTS } from "./art/objects.js";
import { around, boundsOf, within } from "./maths.js";
import { Tags } from "./tags.js";
import { stopsOf } from "./way.js";

/** @import {Pen} from "./art/pen.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Prop} from "./cast.js" */
/** @import {Figure} from "./figure.js" */
/** @import {Box} from "./maths.js" */
/** @import {Layers} from "./stage.js" */
/** @import {Agent, Place, Point} from "./types.js" */

/** With more in view, or fewer pixels to the metre, words would cover the world. */
const MOST_LABELS = 40;
const LEAST_SCALE = 14;
/** The numbers of a way that are nearer than this share a badge. */
const STOP_PIXELS = 28;

/** @type {(agent: Agent) => string} */
const speechOf = ({ speech, actions }) => speech ?? (actions.some(({ pose }) => pose === "bark") ? "Woof!" : "");

export class Lettering {
  tags = new Tags();

  /** @param {Pen} pen In screen pixels. @param {Camera} camera */
  constructor(pen, camera) {
    this.pen = pen;
    this.camera = camera;
  }

  /** Names places, and objects that have no drawing of their own. @param {Place[]} places @param {Prop[]} props */
  caption(places, props) {
    if (this.camera.scale < LEAST_SCALE) return;
    for (const { name, shape } of places) {
      const { left, right, bottom } = boundsOf(shape);
      if (name) this.#caption([(left + right) / 2, bottom], 9, name);
    }
    const unknown = props.filter(({ object }) => !Object.hasOwn(OBJECTS, object.look.name));
    if (unknown.length <= MOST_LABELS) for (const { at, object } of unknown) this.#caption(at, 14, object.name);
  }

  /**
   * @param {Figure[]} figures @param {Prop[]} props Those in view.
   * @param {Layers} layers @param {Figure | undefined} selected @param {number} seconds
   */
  label(figures, props, layers, selected, seconds) {
    const { pen, camera } = this;
    const roomy = figures.length <= MOST_LABELS && camera.scale >= LEAST_SCALE;
    const labelled = figures.filter((figure) => (roomy || figure === selected) && within(camera.view, figure.at, 1));
    const named = labelled.filter((figure) => layers.names || figure === selected);
    const tags = named.map((figure) => ({
      id: figure.agent.id,
      body: this.#body(figure),
      ...measureTag(pen, figure.agent, layers.bars),
    }));
    const screen = { left: 0, top: 0, right: camera.width, bottom: camera.height };
    const things =
      props.length > 4 * MOST_LABELS
        ? []
        : props.map(({ at }) => around(camera.toScreen([at[0], at[1] - 0.2]), 0.35 * camera.scale));
    const boxes = this.tags.place(
      tags,
      [...things, ...labelled.map((figure) => this.#bubble(figure))],
      screen,
      seconds,
    );
    for (const [index, { left, right, top }] of boxes.entries()) {
      pen.at({ x: (left + right) / 2, y: top }, () =>
        drawTag(pen, named[index].agent, layers.bars, named[index] === selected),
      );
    }
    for (const figure of labelled) this.#overhead(figure);
    for (const { at, numbers } of stopsOf(selected?.agent.way ?? [], STOP_PIXELS / camera.scale)) {
      const [x, y] = camera.toScreen(at);
      pen.at({ x, y: y - 0.9 * camera.scale - 9 }, () => drawStop(pen, numbers));
    }
  }

  /** @param {Point} at @param {number} down Pixels. @param {string} text */
  #caption(at, down, text) {
    const [x, y] = this.camera.toScreen(at);
    if (within(this.camera.view, at, 3)) this.pen.at({ x, y: y + down }, () => drawCaption(this.pen, text));
  }

  /** @param {Figure} figure @returns {Box} */
  #body({ at, agent }) {
    const [[x, y], { half, height }] = [this.camera.toScreen(at), bodyOf(agent)];
    const metre = this.camera.scale * this.camera.boost;
    return { left: x - half * metre, top: y - height * metre, right: x + half * metre, bottom: y + 0.14 * metre };
  }

  /** @param {Figure} figure @returns {Box} Empty if it says nothing. */
  #bubble(figure) {
    const [{ left, right, top }, { width, height }] = [
      this.#body(figure),
      measureSpeech(this.pen, speechOf(figure.agent)),
    ];
    return { left: (left + right - width) / 2, top: top - height, right: (left + right + width) / 2, bottom: top };
  }

  /** @param {Figure} figure */
  #overhead(figure) {
    const { left, right, top } = this.#body(figure);
    const speech = speechOf(figure.agent);
    const progress = figure.agent.actions.find((action) => action.progress !== null)?.progress;
    this.pen.at({ x: (left + right) / 2, y: top }, () => {
      if (speech) drawSpeech(this.pen, speech);
      else if (typeof progress === "number") drawProgress(this.pen, progress);
    });
  }
}
