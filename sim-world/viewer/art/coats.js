// Breeds: the build and the markings that tell one dog from another.

import { cycle } from "../maths.js";
import { CREAM, darker, RED, tintOf } from "./colour.js";

/** @import {Agent} from "../types.js" */

/**
 * @typedef {object} Coat
 * @property {string} fur
 * @property {string} dark Ears, saddle and spots.
 * @property {string} pale Muzzle, chest and paws.
 * @property {"floppy" | "pointed" | "folded"} ears
 * @property {"plume" | "whip" | "curl"} tail
 * @property {("spots" | "saddle" | "blaze" | "cheeks" | "patch")[]} marks
 * @property {number} legs From the belly to the ground.
 * @property {number} length From the middle to either end of the body.
 * @property {string} [collar]
 */

/** @type {(fur: string, dark: string, rest: Partial<Coat>) => Coat} */
const breed = (fur, dark, rest) => ({
  ...{ fur, dark, pale: CREAM, ears: "floppy", tail: "whip", marks: [], legs: 24, length: 43 },
  ...rest,
});

const BREEDS = [
  breed("#dd8f45", "#b96c2e", { ears: "pointed", tail: "curl", marks: ["cheeks"] }),
  breed("#e9b865", "#c98d3f", { tail: "plume", legs: 26, length: 45 }),
  breed("#fbf6ec", "#403a3c", { marks: ["spots"], legs: 29, pale: "#fffdf8" }),
  breed("#8793a0", "#56606e", { ears: "pointed", tail: "plume", marks: ["cheeks", "blaze", "saddle"], legs: 27 }),
  breed("#cf8b4b", "#5b4034", { marks: ["saddle", "blaze"], legs: 20 }),
  breed("#a5603a", "#713c25", { legs: 11, length: 54, pale: "#e0ac78" }),
  breed("#484246", "#332e32", { ears: "folded", tail: "plume", marks: ["blaze"], legs: 26 }),
  breed("#f6ecd9", "#b9743c", { ears: "folded", marks: ["patch", "saddle"], legs: 19, length: 38, pale: "#fffdf8" }),
  breed("#eaa552", "#cf8338", { ears: "pointed", tail: "plume", marks: ["blaze", "cheeks"], legs: 12, length: 47 }),
];
const WOLF = breed("#77767e", "#4d4b55", {
  ...{ ears: "pointed", tail: "plume", marks: ["cheeks", "saddle"] },
  ...{ pale: "#d5d2cc", legs: 33, length: 50 },
});
const COLLARS = [RED, "#3f8fb5", "#58a05c", "#9667b8", "#e9962f"];

/** @type {(agent: Agent) => Coat} */
export function coatOf({ id, look }) {
  const coat = look.name === "wolf" ? WOLF : { ...cycle(BREEDS, id), collar: cycle(COLLARS, id) };
  const fur = tintOf(look);
  return fur ? { ...coat, fur, dark: darker(fur, 0.42) } : coat;
}
