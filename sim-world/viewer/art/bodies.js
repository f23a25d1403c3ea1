// Chooses the drawing for a body's look.

import { cycle } from "../maths.js";
import { BREEDS, coatOf } from "./coats.js";
import { darker, INK, lighter, tintOf } from "./colour.js";
import { drawDog } from "./dog.js";
import { drawDogHead } from "./dog-head.js";
import { drawEyes, drawSigns } from "./face.js";
import { drawHeld } from "./objects.js";
import { outfitOf, TRADES } from "./outfits.js";
import { drawPerson } from "./person.js";
import { drawPersonHead } from "./person-head.js";

/** @import {Figure} from "../figure.js" */
/** @import {Agent} from "../types.js" */
/** @import {Pen} from "./pen.js" */

/**
 * @typedef {object} Body
 * @property {number} height In metres, as drawn.
 * @property {number} half Half its width.
 * @property {(pen: Pen, figure: Figure) => void} whole
 * @property {(pen: Pen, figure: Figure) => void} head
 * @property {(agent: Agent) => string} colour What it is from far away.
 */

/** Characters are drawn a little large, for the sake of their faces. */
const SCALE = 1.15;

/** @type {Body} */
const DOG = {
  height: 1.35,
  half: 0.8,
  whole: drawDog,
  head: (pen, figure) => drawDogHead(pen, figure, coatOf(figure.agent)),
  colour: (agent) => coatOf(agent).fur,
};

/** @type {Body} */
const PERSON = {
  height: 2,
  half: 0.5,
  whole: drawPerson,
  head: (pen, figure) => drawPersonHead(pen, figure, outfitOf(figure.agent)),
  colour: (agent) => outfitOf(agent).shirt,
};

/** A round creature with a face, for any look that has no drawing. @type {Body} */
const CREATURE = {
  height: 1.1,
  half: 0.5,
  colour: ({ id, look }) => tintOf(look) ?? cycle(["#b79bd4", "#7fc2b4", "#f0a882", "#8fb4e0"], id),
  head(pen, figure) {
    const colour = CREATURE.colour(figure.agent);
    const outline = "M-36 14C-38 -20 -20 -36 0 -36S38 -20 36 14Q34 34 0 34T-36 14Z";
    pen.shape(outline, colour, () => pen.dot(8, 32, 25, 16, lighter(colour, 0.5)));
    pen.at({ x: 8, y: -6 }, () => drawEyes(pen, figure, 12, colour));
    const glad = figure.expression === "calm" || figure.expression === "happy";
    pen.line(glad ? "M3 7Q8 13 13 7" : "M3 11Q8 6 13 11", INK, 2.4);
  },
  whole(pen, figure) {
    const step = figure.stride * Math.sin(figure.gait);
    pen.shadow(38, 11);
    for (const side of [1, -1]) {
      pen.oval(side * (15 + step * 9), -5, 12, 7, darker(CREATURE.colour(figure.agent), 0.3));
    }
    pen.at({ y: -42 - Math.abs(step) * 7, turn: figure.pose("eat", "work", "reach") * 0.3 }, () => {
      CREATURE.head(pen, figure);
      for (const [hand, item] of figure.agent.hands.entries()) {
        if (item) pen.at({ x: hand ? -36 : 38, y: 14 }, () => drawHeld(pen, item, hand ? -0.4 : 0.4));
      }
      drawSigns(pen, figure);
    });
  },
};

/** @type {Map<string, Body>} */
export const BODIES = new Map();
for (const breed of ["dog", "wolf", ...Object.keys(BREEDS)]) BODIES.set(breed, DOG);
for (const trade of Object.keys(TRADES)) BODIES.set(trade, PERSON);

/** @type {(agent: Pick<Agent, "look">) => Body} */
export const bodyOf = ({ look }) => BODIES.get(look.name) ?? CREATURE;

/** @type {(pen: Pen, figure: Figure) => void} */
export function drawFigure(pen, figure) {
  const body = bodyOf(figure.agent);
  // A figure that turns round is squeezed, but never to a line.
  const flip = (figure.flip < 0 ? -1 : 1) * (0.55 + 0.45 * Math.abs(figure.flip));
  pen.at({ scale: SCALE, flip }, () => body.whole(pen, figure));
}
