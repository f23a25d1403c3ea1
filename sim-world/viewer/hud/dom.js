// Making and updating elements. Whatever a world names becomes text here, never markup.

import { Pen } from "../art/pen.js";

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Leaves text that has not changed alone, so that it can be selected. @type {(element: Element, text: string) => void} */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(element: Element, pressed: boolean) => void} */
export function setPressed(element, pressed) {
  element.setAttribute("aria-pressed", String(pressed));
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/** Whether `data` differs from what the element last showed. @type {(element: Element, data: unknown) => boolean} */
export function changed(element, data) {
  const [before, now] = [shown.get(element), JSON.stringify(data)];
  shown.set(element, now);
  return before !== now;
}

/**
 * Paints a small square canvas, with the origin in its middle.
 * @type {(canvas: HTMLCanvasElement, span: number, draw: (pen: Pen) => void) => HTMLCanvasElement}
 */
export function paint(canvas, span, draw) {
  const pixels = 112;
  [canvas.width, canvas.height] = [pixels, pixels];
  const pen = new Pen(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")));
  pen.at({ x: pixels / 2, y: pixels / 2, scale: pixels / span }, () => draw(pen));
  return canvas;
}
