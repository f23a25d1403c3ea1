// Draws a frame from back to front, leaving out what is not in view.

import { bodyOf, drawFigure } from "./art/bodies.js";
import { INK } from "./art/colour.js";
import { drawNight } from "./art/night.js";
import { drawFlying, drawLying, isTall } from "./art/objects.js";
import { CENTIMETRES, Pen, rounded } from "./art/pen.js";
import { drawSelection, drawSenses } from "./art/ranges.js";
import { Backdrop } from "./backdrop.js";
import { Lettering } from "./lettering.js";
import { around, overlap, within } from "./maths.js";
import { Plots } from "./plots.js";
import { OBJECT_COLOUR } from "./swarm.js";
import { drawVeiled } from "./veil.js";

/** @import {Piece} from "./art/site.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Cast, Prop} from "./cast.js" */
/** @import {Figure} from "./figure.js" */
/** @import {Layout, Point} from "./types.js" */
/** @typedef {{senses: boolean, bars: boolean, names: boolean}} Layers */

/** With more in view than this, characters go without sense ranges and may be hidden by trees, and then become dots. */
const MOST = { detailed: 60, drawn: 250 };
/** Pixels to the metre below which a figure is only a dot. */
export const LEAST_SCALE = 7;
/** Metres by which a figure or a tree may reach into the view from outside. */
const REACH = 3;

export class Stage {
  /** How many characters the last frame drew. */
  drawn = 0;

  /** @param {HTMLCanvasElement} canvas @param {Camera} camera @param {Layout} layout */
  constructor(canvas, camera, layout) {
    this.pen = new Pen(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false })));
    this.camera = camera;
    this.layout = layout;
    this.plots = new Plots(layout);
    /** What the last frame had in view. */
    this.scenery = this.plots.once;
    this.backdrop = new Backdrop(layout.size, this.plots);
    this.lettering = new Lettering(this.pen, camera);
  }

  /** Whether another frame would differ from the last, even of a world that stands still. */
  get restless() {
    return this.backdrop.blurred || this.lettering.tags.moving;
  }

  /** @param {Cast} cast @param {Layers} layers @param {Figure | undefined} selected @param {number} seconds */
  draw(cast, layers, selected, seconds) {
    const { camera } = this;
    const { context } = this.pen;
    const { view } = camera;
    const ratio = context.canvas.width / camera.width;
    // A swarm has a dot for everybody but the selected one.
    const isDrawn = (/** @type {Figure} */ figure) => !cast.swarm || figure === selected;
    const figures = [...cast.figures.values()].filter((figure) => isDrawn(figure) && within(view, figure.at, REACH));
    const props = [...cast.props.values()].filter((prop) => within(view, prop.at, REACH));
    this.drawn = figures.length;

    this.backdrop.draw(context, camera, ratio);
    this.scenery = this.plots.near(view, this.backdrop.scale(ratio));
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    const [x, y] = camera.toScreen([0, 0]);
    const inWorld = { x, y, scale: camera.scale / CENTIMETRES };
    const [width, height] = this.layout.size.map((metres) => metres * CENTIMETRES);
    const clearing = rounded(-40, -70, width + 80, height + 110, 60);
    this.pen.at(inWorld, () => this.pen.inside(clearing, () => this.#drawSenses(cast, layers, selected)));
    if (layers.names) this.lettering.caption(this.layout.places, props);
    this.drawn += cast.swarm?.draw(context, camera) ?? 0;
    this.pen.at(inWorld, () => {
      if (selected) drawSelection(this.pen, selected, CENTIMETRES / camera.scale);
      this.#drawStanding(cast, figures, props);
    });
    if (cast.light < 1) drawNight(context, camera, cast.light, this.#lamps(figures, props));
    this.lettering.label(figures, props, layers, selected, seconds);
  }

  /** @param {Cast} cast @param {Layers} layers @param {Figure | undefined} selected */
  #drawSenses(cast, layers, selected) {
    const { view, scale } = this.camera;
    const reachesView = (/** @type {Figure} */ { at, agent: { senses } }) =>
      overlap(view, around(at, Math.max(senses.smell, senses.sight, senses.hearing)));
    const others = layers.senses && !cast.swarm ? [...cast.figures.values()].filter(reachesView) : [];
    const pixel = CENTIMETRES / scale;
    for (const figure of others.length <= MOST.detailed ? others : []) {
      if (figure !== selected)
        this.pen.at({ alpha: 0.6 }, () => drawSenses(this.pen, figure, this.scenery.obstacles, pixel));
    }
    if (selected) drawSenses(this.pen, selected, this.scenery.obstacles, pixel);
  }

  /** @param {Cast} cast @param {Figure[]} figures @param {Prop[]} props */
  #drawStanding({ clock, swarm }, figures, props) {
    const { view, scale, boost } = this.camera;
    const tiny = scale < LEAST_SCALE;
    const dots = tiny || swarm !== undefined || figures.length > MOST.drawn;
    const pieces = [
      ...this.scenery.standing.filter((piece) => overlap(piece.box, view)),
      ...props.map((prop) =>
        tiny || props.length > 4 * MOST.drawn ? dot(prop.at, OBJECT_COLOUR, 2, scale) : propPiece(prop, boost),
      ),
      ...figures.map((figure) =>
        dots ? dot(figure.at, bodyOf(figure.agent).colour(figure.agent), 3, scale) : figurePiece(figure, boost),
      ),
    ];
    const watched = dots || figures.length > MOST.detailed ? [] : figures;
    for (const piece of pieces.sort((a, b) => a.at[1] - b.at[1])) this.#drawPiece(piece, clock, watched);
  }

  /** @param {Piece} piece @param {number} clock @param {Figure[]} watched Those that it must not hide. */
  #drawPiece({ at, box, draw, hides }, clock, watched) {
    const paint = (/** @type {Pen} */ pen) =>
      pen.at({ x: at[0] * CENTIMETRES, y: at[1] * CENTIMETRES }, () => draw(pen, clock));
    const behind = (/** @type {Figure} */ { at: [x, y] }) => y < at[1] && within(box, [x, y - 0.9]);
    if (!hides || !watched.some(behind)) return paint(this.pen);
    const reach = Math.max(at[0] - box.left, at[1] - box.top, box.bottom - at[1]) + 0.5;
    drawVeiled(this.pen, around([at[0] * CENTIMETRES, at[1] * CENTIMETRES], reach * CENTIMETRES), paint);
  }

  /** @param {Figure[]} figures @param {Prop[]} props */
  #lamps(figures, props) {
    const lit = figures.length <= MOST.drawn ? figures : [];
    return [
      ...this.scenery.lamps,
      ...props.filter(({ object }) => object.look.name === "lantern").map(({ at }) => ({ at, radius: 3.5 })),
      // Everyone gets a little light, so that faces can be read at night.
      ...lit.map(({ at, agent }) => ({
        at: /** @type {Point} */ ([at[0], at[1] - 0.8]),
        radius: agent.hands.some((item) => item?.look.name === "lantern") ? 4 : 1.7,
      })),
    ];
  }
}

/** @type {(figure: Figure, scale: number) => Piece} */
const figurePiece = (figure, scale) => ({
  at: figure.at,
  box: around(figure.at, 1),
  draw: (pen) => pen.at({ scale }, () => drawFigure(pen, figure)),
});

/** @type {(prop: Prop, boost: number) => Piece} */
function propPiece({ at, object, age }, boost) {
  // Something new lands with a little bounce.
  const scale = 1.15 * (isTall(object) ? 1 : boost) * (age < 0.5 ? 1 - Math.cos(age * 19) * (1 - 2 * age) ** 3 : 1);
  return {
    at,
    box: { left: at[0] - 1.45, top: at[1] - 3.4, right: at[0] + 1.45, bottom: at[1] },
    hides: isTall(object),
    draw: (pen, clock) =>
      pen.at({ scale }, () => (object.flying ? drawFlying(pen, object, clock) : drawLying(pen, object))),
  };
}

/** @type {(at: Point, colour: string, pixels: number, scale: number) => Piece} */
function dot(at, colour, pixels, scale) {
  const pixel = CENTIMETRES / scale;
  const radius = Math.max(pixels * pixel, pixels * 12);
  return {
    at,
    box: around(at, 0),
    draw(pen) {
      pen.dot(0, 0, radius + pixel, radius + pixel, INK);
      pen.dot(0, 0, radius, radius, colour);
    },
  };
}
