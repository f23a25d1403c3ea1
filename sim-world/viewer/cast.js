// Everything that moves, played smoothly from scenes that come ten or thirty times a second.

import { Figure } from "./figure.js";
import { clamp, ease, lerp } from "./maths.js";
import { Swarm } from "./swarm.js";

/** @import {Layout, Pace, Point, Scene, WorldObject} from "./types.js" */
/** @typedef {{object: WorldObject, at: Point, from: Point, age: number}} Prop */

/** A glide takes a little longer than the wait for the next scene, so that a late one causes no stutter. */
const SLACK = 1.25;
const STEP_SECONDS = 0.15;
/** Wags and blinks speed up with the world only this far. */
const MAX_PLAY_RATE = 2;

export class Cast {
  /** @type {Map<number, Figure>} */
  figures = new Map();
  /** @type {Map<number, Prop>} */
  props = new Map();
  /** The newest. @type {Scene | undefined} */
  scene;
  /** Those in view, if the scene has them only as dots. @type {Swarm | undefined} */
  swarm;
  light = 1;
  /** Seconds of animation. */
  clock = 0;
  /** Real seconds since the newest scene came. */
  waited = 0;
  #glide = STEP_SECONDS;
  #time = 0;
  #timeFrom = 0;

  /** @param {Layout} layout */
  constructor(layout) {
    this.layout = layout;
  }

  /** @param {Scene} scene @param {Pace} pace */
  retarget(scene, pace) {
    const first = this.scene === undefined;
    const expected = Math.max(this.layout.tick_seconds / pace.speed, Math.min(this.waited, 0.5), 0.04);
    this.#glide = pace.paused ? STEP_SECONDS : SLACK * expected;
    this.waited = 0;
    // What was a dot is not new.
    const known = first || this.swarm !== undefined;
    this.scene = scene;
    this.swarm = scene.dots ? new Swarm(scene.dots) : undefined;
    if (first) [this.#time, this.light] = [scene.time, scene.day?.light ?? 1];
    this.#timeFrom = this.#time;
    this.figures = new Map(
      scene.agents.map((agent) => {
        const figure = this.figures.get(agent.id);
        figure?.retarget(agent);
        return [agent.id, figure ?? new Figure(agent)];
      }),
    );
    this.props = new Map(
      scene.objects.map((object) => {
        const { at, age } = this.props.get(object.id) ?? { at: object.at, age: known ? 1 : 0 };
        return [object.id, { object, at, from: at, age }];
      }),
    );
  }

  /** Whether the picture has stopped changing, fades included. */
  get settled() {
    return this.waited > this.#glide + 1 && this.light === (this.scene?.day?.light ?? 1);
  }

  /** @param {number} seconds Real time since the last call. */
  advance(seconds) {
    if (!this.scene) return;
    this.waited += seconds;
    const share = clamp(this.waited / this.#glide, 0, 1);
    const time = lerp(this.#timeFrom, this.scene.time, share);
    const played = clamp(time - this.#time, 0, MAX_PLAY_RATE * seconds);
    this.#time = time;
    this.clock += played;
    this.light = ease(this.light, this.scene.day?.light ?? 1, seconds, 2.5);
    for (const figure of this.figures.values()) figure.advance(share, seconds, played);
    for (const prop of this.props.values()) {
      prop.age += seconds;
      prop.at = [lerp(prop.from[0], prop.object.at[0], share), lerp(prop.from[1], prop.object.at[1], share)];
    }
  }
}
