// Words and bars over the world, in screen pixels, so that they stay readable at any zoom.

import { clamp } from "../maths.js";
import { colourOf } from "../mood.js";
import { colourOfPhase } from "../phases.js";
import { INK, PAPER } from "./colour.js";
import { rounded, sketch } from "./pen.js";

/** @import {Agent, Emotion} from "../types.js" */
/** @import {Pen} from "./pen.js" */

const FONT = 'ui-rounded, Nunito, Lato, "Segoe UI", system-ui, sans-serif';
const BAR = { width: 6, height: 20, gap: 13, most: 5 };
const SPEECH = { letters: 28, lines: 4, leading: 16 };

/** @type {(text: string, most: number) => string} */
function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** Sets the font, and measures. @type {(pen: Pen, text: string, size: number) => number} */
function measure({ context }, text, size) {
  context.font = `700 ${size}px ${FONT}`;
  return context.measureText(text).width;
}

/** @type {(pen: Pen, text: string, x: number, y: number, colour?: string) => void} */
function write({ context }, text, x, y, colour = INK) {
  context.textAlign = "left";
  context.textBaseline = "middle";
  context.fillStyle = colour;
  context.fillText(text, x, y);
}

/** @type {(pen: Pen, path: Path2D, fill: string) => void} */
function plate(pen, path, fill) {
  pen.patch(path, fill);
  pen.line(path, "rgb(74 51 39 / 0.55)", 1);
}

/** The name of a place, or of something without a drawing, centred on the origin. @type {(pen: Pen, text: string) => void} */
export function drawCaption(pen, text) {
  const words = shortened(text.replaceAll("_", " "), 24);
  const width = measure(pen, words, 11);
  pen.patch(rounded(-width / 2 - 6, -8, width + 12, 16, 4), "rgb(92 64 44 / 0.72)");
  write(pen, words, -width / 2, 0.5, PAPER);
}

/**
 * As in Taylor and Padgham's figure 4: solid up to the level, with a line out of the right side at each threshold.
 * @type {(pen: Pen, emotion: Emotion, x: number) => void}
 */
function drawBar(pen, { name, level, thresholds }, x) {
  const heightOf = (/** @type {number} */ share) => BAR.height * (0.5 - clamp(share, 0, 1));
  pen.patch(rounded(x, heightOf(1), BAR.width, BAR.height, 1.5), "#e4d8c0");
  pen.patch(rounded(x, heightOf(level), BAR.width, heightOf(0) - heightOf(level), 1.5), colourOf(name));
  for (const mark of thresholds) {
    pen.line(sketch(`M${x + 1} ${heightOf(mark.level)}h${BAR.width + 2}`), INK, mark.holds ? 2.2 : 1);
  }
}

/** A name and bars, hanging from the origin. @type {(pen: Pen, agent: Agent, bars: boolean, selected: boolean) => void} */
export function drawTag(pen, agent, bars, selected) {
  const name = shortened(agent.name, 18);
  const emotions = bars ? agent.emotions.slice(0, BAR.most) : [];
  const lettering = measure(pen, name, 12);
  const [width, height] = emotions.length ? [lettering + 4 + emotions.length * BAR.gap, 27] : [lettering, 18];
  pen.at({ x: -width / 2, y: height / 2 }, () => {
    plate(pen, rounded(-7, -height / 2, width + 13, height, 8), selected ? "#ffe9a8" : "rgb(255 250 240 / 0.92)");
    write(pen, name, 0, 0.5);
    for (const [index, emotion] of emotions.entries()) drawBar(pen, emotion, lettering + 6 + index * BAR.gap);
  });
  if (agent.behavior) pen.at({ y: height + 10 }, () => drawBehavior(pen, agent));
}

/** @type {(pen: Pen, agent: Agent) => void} */
function drawBehavior(pen, { behavior, phase }) {
  const name = shortened(behavior, 22);
  const [first, second] = [measure(pen, name, 10.5) + 10, measure(pen, phase, 10.5) + 11];
  pen.at({ x: -(first + second) / 2 }, () => {
    pen.patch(rounded(0, -8, first + second, 16, 6), "rgb(74 51 39 / 0.88)");
    pen.patch(rounded(first, -8, second, 16, 6), colourOfPhase(phase));
    write(pen, name, 6, 0.5, PAPER);
    write(pen, phase, first + 5, 0.5, "#fff");
  });
}

/** @type {(text: string) => string[]} */
function wrapped(text) {
  const lines = text.match(new RegExp(`\\S.{0,${SPEECH.letters - 1}}(?=\\s|$)|\\S{${SPEECH.letters}}`, "gu")) ?? [];
  return lines.length > SPEECH.lines ? [...lines.slice(0, SPEECH.lines - 1), "…"] : lines;
}

/** A bubble whose tip is at the origin. @type {(pen: Pen, speech: string) => void} */
export function drawSpeech(pen, speech) {
  const lines = wrapped(speech);
  if (lines.length === 0) return;
  const width = Math.max(16, ...lines.map((line) => measure(pen, line, 13)));
  const height = lines.length * SPEECH.leading + 9;
  const bubble = rounded(-width / 2 - 9, -height - 8, width + 18, height, 11);
  bubble.addPath(sketch("M-5 -9H7L0 0Z"));
  pen.line(bubble, INK, 3);
  pen.patch(bubble, "#fff");
  for (const [index, line] of lines.entries()) write(pen, line, -width / 2, -height + 5 + index * SPEECH.leading);
}

/** How far an action has come, centred on the origin. @type {(pen: Pen, progress: number) => void} */
export function drawProgress(pen, progress) {
  plate(pen, rounded(-16, -3, 32, 6), PAPER);
  pen.patch(rounded(-15, -2, 30 * clamp(progress, 0, 1), 4, 2), "#5f9f56");
}
