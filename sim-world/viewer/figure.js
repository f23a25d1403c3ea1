// One character as it is shown: between two scenes, with a gait, and with poses that fade in and out.

import { clamp, ease, lerp, turnBetween } from "./maths.js";
import { expressionOf, FEELINGS, moodOf } from "./mood.js";

/** @import {Agent, Point} from "./types.js" */

// biome-ignore format: a list of words
export const POSES = /** @type {const} */ ([
  "walk", "run", "flee", "eat", "sniff", "look", "sit", "sleep", "wag", "bark", "growl", "cower", "work", "reach",
  "chop", "dig", "water", "sharpen", "fight", "throw", "block", "talk", "whistle", "wave", "cheer", "rage", "sneak",
]);
/** @typedef {(typeof POSES)[number]} Pose */

/** Radians of the walk cycle for each metre, and the most for each second, beyond which legs would flicker. */
const GAIT_PER_METRE = 5.5;
const GAIT_PER_SECOND = 26;
const LUNGE = 0.8;

export class Figure {
  /** From 0 to 1 for each pose that it shows. @type {Map<Pose, number>} */
  poses = new Map();
  /** Where its legs are in the walk cycle, in radians. */
  gait = 0;
  /** From 0 when it stands to 1 when it walks. */
  stride = 0;
  /** Seconds of animation. They stop with the world. */
  clock = 0;
  /** Metres by which it should be drawn off its place, and by which it is. */
  #lunge = 0;
  #lunged = 0;

  /** @param {Agent} agent */
  constructor(agent) {
    this.agent = agent;
    /** @type {Point} */
    this.at = agent.at;
    /** @type {Point} */
    this.from = agent.at;
    this.heading = agent.heading;
    /** 1 faces right and -1 left. */
    this.side = Math.cos(agent.heading) < 0 ? -1 : 1;
    /** `side`, on its way there. */
    this.flip = this.side;
    this.felt = moodOf(agent);
    this.mood = { ...this.felt };
    this.expression = expressionOf(this.felt);
    this.wanted = posesOf(agent);
    for (const pose of this.wanted) this.poses.set(pose, 1);
    // No two characters blink and breathe together.
    this.clock = (agent.id * 1.37) % 10;
  }

  /** @param {Agent} agent */
  retarget(agent) {
    this.agent = agent;
    this.from = [this.at[0], this.at[1] - this.#lunged];
    // Figures are drawn from the side, so an animal steps up to food that lies above or below it.
    const grazes = agent.hands.length === 0 && agent.actions.some(({ pose }) => pose === "eat");
    this.#lunge = grazes ? Math.sin(agent.heading) * LUNGE : 0;
    this.felt = moodOf(agent);
    this.expression = expressionOf(this.felt);
    this.wanted = posesOf(agent);
    // Someone who walks straight up or down would otherwise flip at every wobble.
    const across = Math.cos(agent.heading);
    if (Math.abs(across) > 0.15) this.side = Math.sign(across);
  }

  /**
   * @param {number} share How far it is on the way to the newest scene.
   * @param {number} seconds Real time since the last call.
   * @param {number} played Animation time since the last call.
   */
  advance(share, seconds, played) {
    const [x, y] = this.at;
    this.#lunged = ease(this.#lunged, this.#lunge, seconds, 7);
    this.at = [lerp(this.from[0], this.agent.at[0], share), lerp(this.from[1], this.agent.at[1], share) + this.#lunged];
    const moved = Math.hypot(this.at[0] - x, this.at[1] - y);
    this.clock += played;
    this.gait += Math.min(moved * GAIT_PER_METRE, seconds * GAIT_PER_SECOND);
    if (played > 0) this.stride = ease(this.stride, clamp(moved / played / 0.6, 0, 1), played, 14);
    this.heading += ease(0, turnBetween(this.heading, this.agent.heading), seconds, 12);
    this.flip = ease(this.flip, this.side, seconds, 22);
    for (const feeling of FEELINGS) this.mood[feeling] = ease(this.mood[feeling], this.felt[feeling], seconds, 8);
    for (const pose of this.wanted) this.poses.set(pose, ease(this.pose(pose), 1, seconds, 16));
    for (const [pose, weight] of this.poses) {
      if (this.wanted.includes(pose)) continue;
      if (weight === 0) this.poses.delete(pose);
      else this.poses.set(pose, ease(weight, 0, seconds, 9));
    }
  }

  /** @param {Pose[]} poses @returns {number} How much it shows the strongest of these. */
  pose(...poses) {
    return Math.max(...poses.map((pose) => this.poses.get(pose) ?? 0));
  }

  /** @param {number} rate Radians in a second. @returns {number} A sine wave on its clock. */
  wave(rate) {
    return Math.sin(this.clock * rate);
  }
}

/** @type {(agent: Agent) => Pose[]} */
function posesOf(agent) {
  const named = agent.actions.filter((action) => action.pose !== "");
  return named.map((action) => POSES.find((pose) => pose === action.pose) ?? "work");
}

/**
 * Somebody standing still, for buttons and portraits.
 * @type {(agent: Partial<Agent> & Pick<Agent, "id" | "look">) => Figure}
 */
export function model(agent) {
  const senses = { smell: 0, hearing: 0, sight: 0, sight_angle: 0, sight_near: 0 };
  const idle = { name: "", kind: "", actions: [], path: [], speech: null, emotions: [], behavior: "", phase: "" };
  const figure = new Figure({ ...idle, senses, way: [], hands: [], bag: null, ...agent, at: [0, 0], heading: 0 });
  figure.clock = 1;
  return figure;
}
