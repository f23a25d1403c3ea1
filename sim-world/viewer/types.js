// What the server sends and takes. src/viewer/scene.rs explains each field.

/**
 * @typedef {[number, number]} Point
 * @typedef {{name: string, colour: string | null}} Look
 * @typedef {{type: "circle", centre: Point, radius: number} | {type: "rect", min: Point, max: Point}} Shape
 * @typedef {{look: Look, shape: Shape, blocks_sight: boolean}} Obstacle
 * @typedef {{name: string, look: Look, shape: Shape}} Place
 * @typedef {{kind: string, look: Look}} Offer
 * @typedef {{text: string, pose: string, progress: number | null}} Action
 * @typedef {{text: string, at: Point | null}} WayStep
 * @typedef {{belief: string, above: boolean, level: number, until: number, holds: boolean}} Threshold
 * @typedef {{name: string, level: number, thresholds: Threshold[]}} Emotion
 * @typedef {{smell: number, hearing: number, sight: number, sight_angle: number, sight_near: number}} Senses
 * @typedef {{name: string, look: Look, states: string[]}} Item
 * @typedef {Item & {id: number, at: Point, flying: boolean}} WorldObject
 * @typedef {{number: number, light: number}} Day
 * @typedef {{one_in: number, looks: Look[], agents: number[], objects: number[]}} Dots
 * @typedef {{tick: number, time: number, day: Day | null, agents: Agent[], objects: WorldObject[],
 *   population: number | null, dots: Dots | null}} Scene
 * @typedef {{min: Point, max: Point, far: boolean, selected: number | undefined}} View
 * @typedef {{paused: boolean, speed: number}} Pace
 * @typedef {{url: string, world: string}} Inspector
 */

/**
 * @typedef {object} Layout
 * @property {string} name
 * @property {string} about
 * @property {Point} size
 * @property {Point | null} plot
 * @property {number} tick_seconds
 * @property {Obstacle[]} obstacles
 * @property {Place[]} places
 * @property {Offer[]} droppable
 * @property {Offer[]} addable
 */

/**
 * @typedef {object} Agent
 * @property {number} id
 * @property {string} name
 * @property {string} kind
 * @property {Look} look
 * @property {Point} at
 * @property {number} heading
 * @property {Action[]} actions
 * @property {Point[]} path
 * @property {string | null} speech
 * @property {Emotion[]} emotions
 * @property {string} behavior
 * @property {string} phase
 * @property {WayStep[]} way
 * @property {(Item | null)[]} hands
 * @property {Item[] | null} bag
 * @property {Senses} senses
 */

/**
 * @typedef {{layout: Layout} | {scene: Scene} | {pace: Pace} | {status: string | null} | {notice: string}
 *   | {inspector: Inspector}} Update
 * @typedef {{type: "ready" | "step"} | {type: "pause", paused: boolean} | {type: "speed", speed: number}
 *   | {type: "drop" | "add", kind: string, at: Point} | {type: "look", view: View}} Control
 */

export {};
