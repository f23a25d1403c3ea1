// Who is open, the world's clock, and the controls that hold, step and scrub.

import { h } from "../vdom.js";
import { status } from "./banners.js";
import { button, clock, icon, iconButton, inputOf, tag } from "./bits.js";

/** @import {App} from "../app.js" */
/** @import {WorldState} from "../types.js" */

/** @param {App} app */
export function header(app) {
  const { agent, world } = app;
  const summary = agent?.mind?.agent;
  const state = world?.state;
  const toggleList = () => {
    app.listing = !app.listing;
    app.redraw();
  };
  // Beside an agent stands the moment that its picture shows.
  const shown = (agent?.gone ? undefined : agent?.mind?.world) ?? state;
  return h(
    "header",
    {},
    iconButton("list", "Worlds and agents", toggleList, { id: "lister", "aria-expanded": app.listing }),
    h("h1", {}, agent?.name ?? world?.id ?? "Inspector"),
    summary &&
      h(
        "p.kind",
        { title: "Its mind, and its body" },
        [...new Set([summary.mind, summary.body])].filter(Boolean).join(" · "),
      ),
    status(app),
    shown && h("p.clock", {}, h("b", {}, clock(shown.timeMs)), " tick ", h("span", { id: "tick" }, shown.tick)),
    state && h("span", { id: "state" }, stateTag(app, state)),
    state && !world.gone && (state.recording ? scrubber(app, state) : controls(app, state)),
  );
}

/** @param {App} app @param {WorldState} state */
function stateTag(app, { held, recording, attached }) {
  if (app.trouble?.kind === "away") return tag("no server", "bad");
  if (app.world?.gone) return tag("gone", "bad");
  if (recording) return tag("recording", "other");
  if (held) return tag("held", "held");
  if (app.frozen) return tag("frozen", "other");
  return attached ? tag("live", "good") : tag("no body");
}

/** @param {App} app @param {WorldState} state */
function controls(app, { held, realTime, attached }) {
  const main = (/** @type {"play" | "pause"} */ picture, /** @type {string} */ label, /** @type {string} */ does) =>
    button("main", { title: `${does} (Space)`, onclick: () => app.togglePause() }, icon(picture), label);
  const pause = () => {
    if (held) return main("play", "Continue", "Let the world go on");
    if (app.frozen) return main("play", "Thaw", "Show the present again");
    if (realTime) return main("pause", "Freeze", "Keep this picture. The world runs in real time, and goes on");
    return main("pause", "Hold", "Hold the world after its next frame");
  };
  const step = button("", { title: "Run one frame (.)", onclick: () => app.step(1) }, icon("forward"), "Step");
  return attached && h("div.controls", {}, pause(), !realTime && step);
}

/** @param {App} app @param {WorldState} state */
function scrubber(app, { tick, firstTick, lastTick }) {
  const playing = app.world?.playing;
  const range = { min: firstTick, max: lastTick, value: app.world?.sought ?? tick };
  const seek = (/** @type {Event} */ event) => inputOf(event).value && app.seek(inputOf(event).valueAsNumber);
  return h(
    "div.controls.scrubber",
    {},
    iconButton("back", "Back one tick", () => app.step(-1)),
    iconButton(playing ? "pause" : "play", playing ? "Pause" : "Play", () => app.togglePause()),
    iconButton("forward", "Forward one tick", () => app.step(1)),
    h("input", { key: "slider", type: "range", "aria-label": "Scrubber", ...range, oninput: seek }),
    h("input", { type: "number", "aria-label": "Go to tick", ...range, onchange: seek }),
    h("span.aside", {}, `of ${lastTick}`),
  );
}
