// The page's shortcuts, and the arrow keys in lists that are one stop of the Tab key.

/** @import {App} from "./app.js" */

/** @param {App} app */
export function listenForKeys(app) {
  /** @type {Map<string, () => void>} */
  const keys = new Map([
    [" ", () => app.togglePause()],
    [".", () => app.step(1)],
    [",", () => app.step(-1)],
    ["/", () => search(app)],
    ["Escape", () => app.backToNow()],
  ]);
  // A button that was clicked gives up the focus, so that the space bar goes on pausing.
  addEventListener("click", ({ detail }) => {
    if (detail > 0 && document.activeElement?.matches("header button")) focused()?.blur();
  });
  addEventListener("keydown", (event) => {
    const act = /^[1-9]$/.test(event.key) ? () => app.show(app.tabs[Number(event.key) - 1]) : keys.get(event.key);
    const typing = focused()?.matches("input:not([type=range]), select");
    const presses = event.key === " " && focused()?.matches("button, summary, [role=button]");
    if (!act || typing || presses || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
}

const focused = () => /** @type {HTMLElement | null} */ (document.activeElement);

/** @param {App} app */
function search(app) {
  app.listing = true;
  app.redraw();
  requestAnimationFrame(() => document.getElementById("search")?.focus());
}

/**
 * A handler that moves the focus among the elements that match, and gives the one that it moved to. From outside
 * them it goes to the current one, or else to the first that is in view.
 * @param {string} selector @param {[string, string]} arrows Back and forth.
 */
export function roving(selector, arrows = ["ArrowUp", "ArrowDown"]) {
  return (/** @type {KeyboardEvent} */ event) => {
    if (!arrows.includes(event.key)) return undefined;
    const list = /** @type {HTMLElement} */ (event.currentTarget);
    const items = /** @type {HTMLElement[]} */ ([...list.querySelectorAll(selector)]);
    const at = items.indexOf(/** @type {HTMLElement} */ (event.target));
    const entry = () =>
      items.find((item) => item.ariaCurrent === "true") ??
      items.find((item) => item.getBoundingClientRect().top >= list.getBoundingClientRect().top);
    const next = at < 0 ? entry() : items[at + (event.key === arrows[0] ? -1 : 1)];
    event.preventDefault();
    next?.focus();
    return next;
  };
}
