// Dusk and darkness, with pools of light.

import { mix } from "./colour.js";

/** @import {Camera} from "../camera.js" */
/** @import {Lamp} from "./site.js" */

const [DAY, DUSK, NIGHT] = ["#ffffff", "#e9b8a4", "#6a79de"];
/** Light is soft, so it is worked out coarsely. */
const COARSENESS = 6;

const shade = document.createElement("canvas");
const glow = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
const glowing = /** @type {CanvasRenderingContext2D} */ (glow.getContext("2d"));
const falloff = glowing.createRadialGradient(32, 32, 6, 32, 32, 32);
falloff.addColorStop(0, "rgb(255 222 185 / 0.9)");
falloff.addColorStop(1, "rgb(255 200 170 / 0)");
glowing.fillStyle = falloff;
glowing.fillRect(0, 0, 64, 64);

/**
 * The context is in screen pixels.
 * @type {(context: CanvasRenderingContext2D, camera: Camera, light: number, lamps: Lamp[]) => void}
 */
export function drawNight(context, camera, light, lamps) {
  shade.width = Math.ceil(camera.width / COARSENESS);
  shade.height = Math.ceil(camera.height / COARSENESS);
  const shading = /** @type {CanvasRenderingContext2D} */ (shade.getContext("2d"));
  shading.fillStyle = light > 0.5 ? mix(DUSK, DAY, 2 * light - 1) : mix(NIGHT, DUSK, 2 * light);
  shading.fillRect(0, 0, shade.width, shade.height);
  shading.scale(1 / COARSENESS, 1 / COARSENESS);
  shading.globalAlpha = 1 - light;
  for (const lamp of lamps) {
    const [[x, y], radius] = [camera.toScreen(lamp.at), lamp.radius * camera.scale];
    shading.drawImage(glow, x - radius, y - radius, 2 * radius, 2 * radius);
  }
  context.globalCompositeOperation = "multiply";
  context.drawImage(shade, 0, 0, shade.width * COARSENESS, shade.height * COARSENESS);
  context.globalCompositeOperation = "source-over";
}
