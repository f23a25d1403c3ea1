// The page's headings and messages.

import { byId, setText } from "./dom.js";

/** @import {Layout, Scene} from "../types.js" */

const NOTICE_MILLISECONDS = 4000;
let noticeTimer = 0;

/** @type {(layout: Layout) => void} */
export function showTitle({ name, about }) {
  document.title = `${name} · Mindwire`;
  setText(byId("title"), name.replaceAll(/[-_]/g, " "));
  setText(byId("about"), about);
}

/** @type {(scene: Scene) => void} */
export function showClock({ tick, time, day }) {
  const seconds = Math.floor(time);
  setText(byId("tick"), String(tick));
  const stopwatch = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  setText(byId("time"), day ? `${day.light < 0.5 ? "Night" : "Day"} ${day.number}` : stopwatch);
}

/** A banner that stays. @type {(status: string | null) => void} */
export function showStatus(status) {
  setText(byId("status"), status ?? "");
}

/** A message that passes. @type {(notice: string) => void} */
export function showNotice(notice) {
  setText(byId("notice"), notice);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => setText(byId("notice"), ""), NOTICE_MILLISECONDS);
}
