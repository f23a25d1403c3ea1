// What happened, in lanes over one axis of time: phases, actions, senses, decisions and emotions.

import { h } from "../vdom.js";
import { button, clock, iconButton, inputOf } from "./bits.js";
import { emotionLane } from "./emotions.js";
import { lanes } from "./lanes.js";

/** @import {Scope} from "./page.js" */
/** The stretch of time in view, and where a time lies in it, from 0 to 100. */
/** @typedef {{from: number, to: number, now: number, pixels: number, share: (time: number) => number}} Axis */

const SPANS = [2, 5, 10, 20, 30, 60, 120, 300, 600, 1800].map((seconds) => seconds * 1000);

/** Where it ended when the pointer came in, so that what the user aims at stays put. @type {number | undefined} */
let aimedAt;

/** @param {Scope} scope */
export function timeline(scope) {
  const { app, agent, mind } = scope;
  const { open, spanMs } = app.timeline;
  const now = mind.world.timeMs;
  const end = Math.min(agent.timelineEnd ?? aimedAt ?? now, now);
  const from = Math.max(end - spanMs, Math.min(agent.watchedSince ?? 0, now));
  const pixels = document.querySelector(".ruler")?.clientWidth || innerWidth / 2;
  /** @type {Axis} */
  const axis = { from, to: from + spanMs, now, pixels, share: (time) => ((time - from) / spanMs) * 100 };
  const pan = (/** @type {number} */ ms) => {
    const to = Math.max(end + ms, (agent.watchedSince ?? 0) + spanMs);
    [agent.timelineEnd, aimedAt] = [to < now ? to : undefined, undefined];
    app.redraw();
  };
  const aim = (/** @type {number | undefined} */ time) => () => {
    aimedAt = time;
    app.redraw();
  };
  const onwheel = (/** @type {WheelEvent} */ event) => {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (!event.shiftKey && Math.abs(sideways) <= Math.abs(event.deltaY)) return;
    event.preventDefault();
    pan((sideways / pixels) * spanMs);
  };
  const props = { onpointerenter: aim(end), onpointerleave: aim(undefined), onwheel };
  return h(
    "section.timeline",
    { "aria-label": "Timeline", vars: { height: `${app.timeline.height}px` } },
    open && grip(app),
    toolbar(scope, axis, pan),
    open &&
      h(
        "div.lanes.scrolls",
        props,
        ruler(axis),
        lanes(scope, axis, end),
        mind.emotions.map((one) => emotionLane(one, axis)),
      ),
  );
}

/** The timeline's upper edge, by which it is made taller. @param {Scope["app"]} app */
function grip(app) {
  const grow = (/** @type {number} */ pixels) => {
    app.timeline.height = Math.round(Math.min(Math.max(60, app.timeline.height + pixels), innerHeight - 220));
    app.redraw();
  };
  return h("div.grip", {
    role: "separator",
    tabindex: 0,
    "aria-label": "The timeline's height",
    "aria-valuenow": app.timeline.height,
    onpointerdown: (/** @type {PointerEvent} */ event) => inputOf(event).setPointerCapture(event.pointerId),
    onpointermove: (/** @type {PointerEvent} */ event) =>
      inputOf(event).hasPointerCapture(event.pointerId) && grow(-event.movementY),
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => grow({ ArrowUp: 40, ArrowDown: -40 }[key] ?? 0),
  });
}

/** @param {Scope} scope @param {Axis} axis @param {(ms: number) => void} pan */
function toolbar({ app, agent }, { from, to, now }, pan) {
  const { open, spanMs } = app.timeline;
  const change = (/** @type {Partial<typeof app.timeline>} */ changes) => () => {
    Object.assign(app.timeline, changes);
    app.redraw();
  };
  const [longer, shorter] = [SPANS.find((span) => span > spanMs), SPANS.findLast((span) => span < spanMs)];
  const since = agent.watchedSince ?? 0;
  return h(
    "div.toolbar",
    {},
    h("h2", {}, button("fold", { "aria-expanded": open, onclick: change({ open: !open }) }, "Timeline")),
    open && [
      h("span.aside.since", {}, to < now ? `up to ${clock(to)}` : since > 0 && `watched since ${clock(since)}`),
      agent.timelineEnd !== undefined && button("", { onclick: () => app.backToNow() }, "Now"),
      iconButton("left", "Earlier", () => pan(-spanMs / 2), { disabled: from <= since }),
      iconButton("right", "Later", () => pan(spanMs / 2), { disabled: to >= now }),
      iconButton("minus", "Show more time", change({ spanMs: longer }), { disabled: !longer }),
      h("span.span", {}, spanMs < 60_000 ? `${spanMs / 1000} s` : `${spanMs / 60_000} min`),
      iconButton("plus", "Show less time", change({ spanMs: shorter }), { disabled: !shorter }),
    ],
  );
}

/** @param {Axis} axis */
function ruler({ from, to, now, pixels, share }) {
  const most = pixels / 80;
  const step = [500, 1000, ...SPANS].find((ms) => (to - from) / ms <= most) ?? to - from;
  const marks = [];
  for (let time = Math.ceil(from / step) * step; time < to - step / 4; time += step) {
    marks.push(h("span.time", { key: time, vars: { from: share(time) } }, clock(time).replace(/\.0$/, "")));
  }
  const future = now < to && h("span.future", { vars: { from: share(now) } });
  return h("div.ruler", { "aria-hidden": true }, marks, future);
}
