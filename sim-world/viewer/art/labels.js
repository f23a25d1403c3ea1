// Words and bars over the world, in screen pixels, so that they stay readable at any zoom.

import { clamp } from "../maths.js";
import { colourOf } from "../mood.js";
import { colourOfPhase } from "../phases.js";
import { INK, PAPER } from "./colour.js";
import { rounded, sketch } from "./pen.js";
import { WAY } from "./ranges.js";

/** @import {Agent, Emotion} from "../types.js" */
/** @import {Pen} from "./pen.js" */
/** @typedef {{width: number, height: number}} Size */

const FONT = 'ui-rounded, Nunito, Lato, "Segoe UI", system-ui, sans-serif';
const BAR = { width: 5, height: 16, gap: 10, most: 5 };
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

/** The numbers of a way's steps at one place, centred on the origin. @type {(pen: Pen, numbers: string) => void} */
export function drawStop(pen, numbers) {
  const lettering = measure(pen, numbers, 11);
  const width = Math.max(18, lettering + 10);
  const badge = rounded(-width / 2, -9, width, 18, 9);
  pen.line(badge, PAPER, 3);
  pen.patch(badge, WAY);
  write(pen, numbers, -lettering / 2, 0.5, "#fff");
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
    pen.line(sketch(`M${x + 1} ${heightOf(mark.level)}h${BAR.width + 1.5}`), INK, mark.holds ? 2 : 1);
  }
}

/** @type {(pen: Pen, agent: Agent, bars: boolean) => {name: string, emotions: Emotion[], lettering: number} & Size} */
function nameplate(pen, agent, bars) {
  const name = shortened(agent.name, 18);
  const emotions = bars ? agent.emotions.slice(0, BAR.most) : [];
  const lettering = measure(pen, name, 11.5) + 12;
  return { name, emotions, lettering, width: lettering + emotions.length * BAR.gap, height: emotions.length ? 22 : 17 };
}

/** The widths of its two halves. @type {(pen: Pen, agent: Agent) => number[]} */
const measureBehavior = (pen, { behavior, phase }) =>
  [behavior, phase].map((word) => measure(pen, shortened(word, 22), 10.5) + 10);

/** @type {(pen: Pen, agent: Agent, bars: boolean) => Size} */
export function measureTag(pen, agent, bars) {
  const { width, height } = nameplate(pen, agent, bars);
  if (!agent.behavior) return { width, height };
  const [first, second] = measureBehavior(pen, agent);
  return { width: Math.max(width, first + second), height: height + 17 };
}

/**
 * A name, bars and behavior, hanging from the origin.
 * @type {(pen: Pen, agent: Agent, bars: boolean, selected: boolean) => void}
 */
export function drawTag(pen, agent, bars, selected) {
  const { name, emotions, lettering, width, height } = nameplate(pen, agent, bars);
  pen.at({ x: -width / 2, y: height / 2 }, () => {
    plate(pen, rounded(0, -height / 2, width, height, 7), selected ? "#ffe9a8" : "rgb(255 250 240 / 0.9)");
    write(pen, name, 6, 0.5);
    for (const [index, emotion] of emotions.entries()) drawBar(pen, emotion, lettering - 2 + index * BAR.gap);
  });
  if (agent.behavior) pen.at({ y: height + 9 }, () => drawBehavior(pen, agent));
}

/** @type {(pen: Pen, agent: Agent) => void} */
function drawBehavior(pen, agent) {
  const [first, second] = measureBehavior(pen, agent);
  pen.at({ x: -(first + second) / 2 }, () => {
    pen.patch(rounded(0, -8, first + second, 16, 6), "rgb(74 51 39 / 0.88)");
    pen.patch(rounded(first, -8, second, 16, 6), colourOfPhase(agent.phase));
    write(pen, shortened(agent.behavior, 22), 6, 0.5, PAPER);
    write(pen, shortened(agent.phase, 22), first + 5, 0.5, "#fff");
  });
}

/** @type {(text: string) => string[]} */
function wrapped(text) {
  const lines = text.match(new RegExp(`\\S.{0,${SPEECH.letters - 1}}(?=\\s|$)|\\S{${SPEECH.letters}}`, "gu")) ?? [];
  return lines.length > SPEECH.lines ? [...lines.slice(0, SPEECH.lines - 1), "…"] : lines;
}

/** Of the bubble with its tip. @type {(pen: Pen, speech: string) => Size} */
export function measureSpeech(pen, speech) {
  const widths = wrapped(speech).map((line) => measure(pen, line, 12.5));
  if (widths.length === 0) return { width: 0, height: 0 };
  return { width: Math.max(14, ...widths) + 16, height: widths.length * SPEECH.leading + 14 };
}

/** A bubble whose tip is at the origin. @type {(pen: Pen, speech: string) => void} */
export function drawSpeech(pen, speech) {
  const { width, height } = measureSpeech(pen, speech);
  if (width === 0) return;
  const bubble = rounded(-width / 2, -height, width, height - 7, 10);
  bubble.addPath(sketch("M-5 -8H7L0 0Z"));
  pen.line(bubble, INK, 3);
  pen.patch(bubble, "#fff");
  for (const [index, line] of wrapped(speech).entries())
    write(pen, line, 8 - width / 2, 12 - height + index * SPEECH.leading);
}

/** How far an action has come, just above the origin. @type {(pen: Pen, progress: number) => void} */
export function drawProgress(pen, progress) {
  plate(pen, rounded(-16, -8, 32, 6), PAPER);
  pen.patch(rounded(-15, -7, 30 * clamp(progress, 0, 1), 4, 2), "#5f9f56");
}
