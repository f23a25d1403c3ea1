// Who holds each part of the body, and who waits for it.

import { h } from "../vdom.js";
import { code } from "./bits.js";

/** @import {Channel, ChannelUser} from "../types.js" */

/** @param {Channel[]} all */
export function channels(all) {
  const head = h(
    "tr",
    {},
    ["Channel", "Held by", "Waiting"].map((title) => h("th", { scope: "col" }, title)),
  );
  const rows = all.map(({ name, holders, waiters }) =>
    h("tr", { key: name }, h("th", { scope: "row" }, name), users(holders, " › ", "free"), users(waiters, ", ", "")),
  );
  return (
    all.length > 0 &&
    h("div.channels", {}, h("table", { "aria-label": "Channels" }, h("thead", {}, head), h("tbody", {}, rows)))
  );
}

/** @param {ChannelUser[]} list @param {string} between @param {string} none */
function users(list, between, none) {
  const title = list.map(({ title, priority }) => `${title}, at priority ${priority}`).join("\n");
  const names = list.map(({ title }, index) => [index > 0 && between, code(title)]);
  return h("td", { title }, list.length ? names : none);
}
