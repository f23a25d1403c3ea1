// Mouse, pen and touch on the canvas: drag, wheel, pinch and tap.

/** @import {Camera} from "./camera.js" */
/** @import {Point} from "./types.js" */

/** A pointer that moves further than this many pixels drags, and no longer taps. */
const TAP_SLOP = 6;

/**
 * @param {HTMLElement} surface
 * @param {Camera} camera
 * @param {{tap: (at: Point, shift: boolean) => void, hover: (at: Point) => void}} handlers Given screen points.
 */
export function watchGestures(surface, camera, handlers) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let tapping = false;
  /** @type {(event: MouseEvent) => Point} */
  const pointOf = (event) => [event.offsetX, event.offsetY];

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    tapping = pointers.size === 1 && event.button === 0;
  });
  surface.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pointOf(event)];
    if (!from) return handlers.hover(to);
    if (tapping && distance(from, to) <= TAP_SLOP) return;
    tapping = false;
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((point) => point !== to);
    if (other) pinch(camera, other, from, to);
    else camera.drag(to[0] - from[0], to[1] - from[1]);
  });
  surface.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && tapping) handlers.tap(pointOf(event), event.shiftKey);
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("wheel", (event) => wheel(camera, event, pointOf(event)), { passive: false });
}

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(camera: Camera, still: Point, from: Point, to: Point) => void} */
function pinch(camera, still, from, to) {
  camera.drag((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
  const factor = Math.max(1, distance(still, to)) / Math.max(1, distance(still, from));
  camera.zoom(factor, [(still[0] + to[0]) / 2, (still[1] + to[1]) / 2]);
}

/** @type {(camera: Camera, event: WheelEvent, at: Point) => void} */
function wheel(camera, event, at) {
  event.preventDefault();
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
  // A pinch on a touchpad comes as a wheel with the control key, in small steps.
  const fine = event.ctrlKey && Math.abs(pixels) < 50;
  camera.zoom(Math.exp(-pixels * (fine ? 0.01 : 0.0015)), at);
}
