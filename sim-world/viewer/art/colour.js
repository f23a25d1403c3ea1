// The palette, and mixing.

export const INK = "#4a3327";
export const PAPER = "#fffaf0";
export const CREAM = "#fbf0d9";
export const WOOD = "#c08a52";
export const BARK = "#8d5f3c";
export const STEEL = "#cdd6dc";
export const STONE = "#b3aea3";
export const LEAF = "#6aa653";
export const GRASS = "#b4d07c";
export const SOIL = "#94683f";
export const SAND = "#e6d19b";
export const WATER = "#84c3d6";
export const RED = "#d65a48";
export const GOLD = "#f2c14e";
export const PINK = "#f08d8d";
export const SHADOW = "rgb(60 70 30 / 0.2)";

const swatch = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
/** @type {Map<string, number[]>} */
const known = new Map();

/**
 * Red, green and blue of any CSS colour. What is no colour comes out as plain wood.
 * @type {(colour: string) => number[]}
 */
function channels(colour) {
  let found = known.get(colour);
  if (!found && swatch) {
    for (const style of [WOOD, colour]) {
      swatch.fillStyle = style;
      swatch.fillRect(0, 0, 1, 1);
    }
    found = [...swatch.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    known.set(colour, found);
  }
  return found ?? [0, 0, 0];
}

/** @type {(from: string, to: string, share: number) => string} */
export function mix(from, to, share) {
  const target = channels(to);
  return `rgb(${channels(from).map((value, index) => Math.round(value + (target[index] - value) * share))})`;
}

/** Shadows are warm and lights are sunny. @type {(colour: string, share?: number) => string} */
export const darker = (colour, share = 0.22) => mix(colour, "#3d2220", share);

/** @type {(colour: string, share?: number) => string} */
export const lighter = (colour, share = 0.25) => mix(colour, "#fff8d6", share);

/**
 * The colour that a world asks for, in a form that a canvas is sure to take.
 * @type {(look: {colour: string | null}) => string | undefined}
 */
export const tintOf = ({ colour }) => (colour ? mix(colour, colour, 0) : undefined);

/** @type {(a: string, b: string) => number} */
export const difference = (a, b) => Math.hypot(...channels(a).map((value, index) => value - channels(b)[index]));

/** @type {(colour: string) => boolean} */
export const isDark = (colour) => channels(colour).reduce((sum, value) => sum + value) < 270;
