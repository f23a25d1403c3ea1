// Breeds: the build and the markings that tell one dog from another.

import { cycle, entry } from "../maths.js";
import { CREAM, darker, difference, RED, tintOf } from "./colour.js";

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

/** @type {Omit<Coat, "fur" | "dark">} */
const USUAL = { pale: CREAM, ears: "floppy", tail: "whip", marks: [], legs: 24, length: 43 };

/** @type {(fur: string, dark: string, rest: Partial<Coat>) => Coat} */
const breed = (fur, dark, rest) => ({ ...USUAL, fur, dark, ...rest });

/** @type {Record<string, Coat>} */
export const BREEDS = {
  shiba: breed("#d9803a", "#b96c2e", { ears: "pointed", tail: "curl", marks: ["cheeks"] }),
  retriever: breed("#e2ae52", "#c48a3c", { tail: "plume", legs: 26, length: 45 }),
  dalmatian: breed("#f7f1e6", "#403a3c", { marks: ["spots"], legs: 29, pale: "#fffdf8" }),
  husky: breed("#8793a0", "#56606e", { ears: "pointed", tail: "plume", marks: ["cheeks", "blaze", "saddle"] }),
  beagle: breed("#c07d45", "#5b4034", { marks: ["saddle", "blaze"], legs: 20 }),
  dachshund: breed("#a0583a", "#713c25", { legs: 11, length: 54, pale: "#e0ac78" }),
  collie: breed("#484246", "#332e32", { ears: "folded", tail: "plume", marks: ["blaze"], legs: 26 }),
  terrier: breed("#f3e2c4", "#b9743c", { ears: "folded", marks: ["patch", "saddle"], legs: 19, length: 38 }),
  corgi: breed("#f0a95e", "#cf8338", { ears: "pointed", tail: "plume", marks: ["blaze", "cheeks"], legs: 12 }),
};
const WOLF = breed("#77767e", "#4d4b55", {
  ears: "pointed",
  tail: "plume",
  marks: ["cheeks", "saddle"],
  pale: "#d5d2cc",
  legs: 33,
  length: 50,
});
const COLLARS = [RED, "#3f8fb5", "#58a05c", "#9667b8", "#e9962f"];
/** Fur that differs from its breed's by less than this keeps the breed's markings. */
const LIKENESS = 45;

/** A plain dog is of the breed whose colour is nearest, or else of the next in turn. @type {(id: number, fur?: string) => Coat} */
function anyBreed(id, fur) {
  const breeds = Object.values(BREEDS);
  if (!fur) return cycle(breeds, id);
  return breeds.reduce((best, coat) => (difference(coat.fur, fur) < difference(best.fur, fur) ? coat : best));
}

/** @type {(agent: Agent) => Coat} */
export function coatOf({ id, look }) {
  const fur = tintOf(look);
  const coat =
    look.name === "wolf" ? WOLF : { ...(entry(BREEDS, look.name) ?? anyBreed(id, fur)), collar: cycle(COLLARS, id) };
  if (!fur) return coat;
  return { ...coat, fur, dark: difference(coat.fur, fur) < LIKENESS ? coat.dark : darker(fur, 0.42) };
}
