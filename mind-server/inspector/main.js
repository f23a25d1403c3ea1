// Starts the page, and draws it whenever something has changed.

import { App } from "./app.js";
import { listenForKeys } from "./keys.js";
import { render } from "./vdom.js";
import { page } from "./views/page.js";

/** A press that lasts longer than this is no click. */
const CLICK_MS = 1500;

let due = false;
let pressedAt = -Infinity;

function draw() {
  // What is being clicked must not move or go between the press and the release.
  if (performance.now() - pressedAt < CLICK_MS) return void requestAnimationFrame(draw);
  due = false;
  const focused = document.activeElement;
  const refuge = focused?.parentElement?.closest("[tabindex]");
  render(document.body, page(app));
  if (focused && focused !== document.activeElement && document.activeElement === document.body) {
    /** @type {HTMLElement | undefined} */ (focused.isConnected ? focused : refuge)?.focus({ preventScroll: true });
  }
}

/** Exported for the console. */
export const app = new App(() => {
  if (!due) requestAnimationFrame(draw);
  due = true;
});

addEventListener("pointerdown", ({ target }) => {
  if (target instanceof Element && target.closest("a, button, summary, [role=button]")) pressedAt = performance.now();
});
for (const release of ["pointerup", "pointercancel"]) {
  addEventListener(release, () => {
    pressedAt = -Infinity;
  });
}
addEventListener("resize", () => app.refresh());
addEventListener("hashchange", () => app.follow());
listenForKeys(app);
app.follow();
