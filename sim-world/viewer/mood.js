// Turns emotions and poses into what a face shows.

import { entry } from "./maths.js";

/** @import {Agent, Emotion} from "./types.js" */
/** @typedef {"afraid" | "angry" | "happy" | "sad" | "hungry" | "tired"} Feeling */
/** @typedef {Record<Feeling, number>} Mood */

/** @type {Feeling[]} In a tie, the earlier one is shown. */
export const FEELINGS = ["afraid", "angry", "happy", "sad", "hungry", "tired"];

/** @type {Record<string, Feeling>} */
const BY_EMOTION = {
  fear: "afraid",
  fright: "afraid",
  aggression: "angry",
  anger: "angry",
  joy: "happy",
  happiness: "happy",
  sadness: "sad",
  hunger: "hungry",
  fatigue: "tired",
  tiredness: "tired",
};

/** @type {Record<string, Feeling>} */
const BY_POSE = {
  flee: "afraid",
  cower: "afraid",
  bark: "angry",
  growl: "angry",
  fight: "angry",
  rage: "angry",
  wag: "happy",
  cheer: "happy",
  wave: "happy",
};

/** @type {Record<Feeling, string>} */
const COLOURS = {
  afraid: "#7d8fdb",
  angry: "#dd5a48",
  happy: "#6fb558",
  sad: "#5fa3bd",
  hungry: "#eda93b",
  tired: "#a587bd",
};

/** A feeling takes over the face from this strength, which it has only once its threshold is crossed. */
const SHOWN_FROM = 0.6;

/** `anger(bob)` shows as `anger` does. @type {(emotion: string) => Feeling | undefined} */
const feelingOf = (emotion) => entry(BY_EMOTION, emotion.split("(")[0]);

/** @type {(emotion: Emotion) => number} */
function strength({ level, thresholds }) {
  const rising = thresholds.filter((threshold) => threshold.above);
  if (rising.length === 0) return level;
  if (rising.some((threshold) => threshold.holds)) return 1;
  return 0.5 * Math.min(1, level / Math.max(0.01, Math.min(...rising.map((threshold) => threshold.level))));
}

/** @type {(agent: Agent) => Mood} */
export function moodOf(agent) {
  const mood = { afraid: 0, angry: 0, happy: 0, sad: 0, hungry: 0, tired: 0 };
  for (const emotion of agent.emotions) {
    const feeling = feelingOf(emotion.name);
    if (feeling) mood[feeling] = Math.max(mood[feeling], strength(emotion));
  }
  for (const action of agent.actions) {
    const feeling = entry(BY_POSE, action.pose);
    // What a character does says more than what it feels.
    if (feeling) mood[feeling] = 1.1;
  }
  if (alarmOf(agent) === "sure") mood.angry = Math.max(mood.angry, 1);
  return mood;
}

/**
 * Whether some or all of the thresholds of a `suspicion`, of anybody, are crossed.
 * @type {(agent: Agent) => "unsure" | "sure" | undefined}
 */
export function alarmOf({ emotions }) {
  const crossed = emotions
    .filter(({ name }) => name.split("(")[0] === "suspicion")
    .map(({ thresholds }) => thresholds.filter(({ above }) => above).map(({ holds }) => holds))
    .filter((marks) => marks.includes(true));
  if (crossed.length === 0) return undefined;
  return crossed.some((marks) => !marks.includes(false)) ? "sure" : "unsure";
}

/** @type {(mood: Mood) => Feeling | "calm"} */
export function expressionOf(mood) {
  const strongest = FEELINGS.reduce((best, feeling) => (mood[feeling] > mood[best] ? feeling : best));
  return mood[strongest] >= SHOWN_FROM ? strongest : "calm";
}

/** @type {(emotion: string) => string} */
export function colourOf(emotion) {
  const feeling = feelingOf(emotion);
  return feeling ? COLOURS[feeling] : "#4fa99b";
}
