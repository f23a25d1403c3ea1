// The timeline's entries, sorted into lanes. Those too close to tell apart share one mark.

import { roving } from "../keys.js";
import { h } from "../vdom.js";
import { button, clock } from "./bits.js";

/** @import {Entry} from "../types.js" */
/** @import {Scope} from "./page.js" */
/** @import {Axis} from "./timeline.js" */

/** The least room for a mark that can be clicked. */
const MARK_PIXELS = 7;

/** The lanes of each kind of entry. They stand in this order. @type {[group: string, kinds: string[]][]} */
const GROUPS = [
  ["phases", ["ENTRY_KIND_PHASE"]],
  ["actions", ["ENTRY_KIND_ACTION"]],
  ["senses", ["ENTRY_KIND_SENSE"]],
  ["choices", ["ENTRY_KIND_CHOICE", "ENTRY_KIND_EMOTION", "ENTRY_KIND_FAILURE", "ENTRY_KIND_OPERATOR"]],
];

/** Of those that share a mark, the last of the gravest kind gives it its look. */
const GRAVITY = ["ENTRY_KIND_EMOTION", "ENTRY_KIND_OPERATOR", "ENTRY_KIND_FAILURE"];

/** @param {Scope} scope @param {Axis} axis @param {number} end Where the timeline stays once an entry is picked. */
export function lanes(scope, axis, end) {
  const all = [...scope.agent.entries.values()];
  return GROUPS.flatMap(([group, kinds]) => {
    /** @type {Map<string, Entry[]>} */
    const named = new Map(group === "senses" || group === "choices" ? [[group, []]] : []);
    for (const entry of all.filter(({ kind }) => kinds.includes(kind))) {
      const isInView = entry.timeMs <= Math.min(axis.to, axis.now) && (entry.ongoing || entry.endTimeMs >= axis.from);
      for (const name of entry.lanes.length ? entry.lanes : [group]) {
        if (!named.has(name)) named.set(name, []);
        if (isInView) named.get(name)?.push(entry);
      }
    }
    // A body has a few channels, which keep their lanes. A program may have any number of behaviors.
    return [...named]
      .filter(([, entries]) => group !== "phases" || entries.length > 0)
      .map(([name, entries]) =>
        h(
          "div.lane",
          { key: `${group} ${name}`, class: group, role: "group", "aria-label": name },
          h("span.label", { title: name }, name),
          h(
            "div.track",
            { tabindex: 0, onkeydown: roving("button", ["ArrowLeft", "ArrowRight"]) },
            gather(entries, axis).map((together) => mark(scope, axis, together, end)),
          ),
        ),
      );
  });
}

/** Slots are fixed in time, so that marks keep their company as the axis moves. @param {Entry[]} entries @param {Axis} axis */
function gather(entries, { from, to, now, pixels }) {
  const slotMs = ((to - from) * MARK_PIXELS) / pixels;
  /** @type {Map<number | string, Entry[]>} */
  const slots = new Map();
  for (const entry of entries) {
    const isLong = (entry.ongoing ? now : entry.endTimeMs) - entry.timeMs >= slotMs;
    const slot = isLong ? entry.id : Math.floor(entry.timeMs / slotMs);
    if (!slots.get(slot)?.push(entry)) slots.set(slot, [entry]);
  }
  return [...slots.values()];
}

/** @param {Scope} scope @param {Axis} axis @param {Entry[]} together @param {number} end */
function mark({ app, agent }, { share, now, pixels }, together, end) {
  const entry = together.reduce((a, b) => (GRAVITY.indexOf(b.kind) >= GRAVITY.indexOf(a.kind) ? b : a));
  const { kind, text, ongoing, outcome, timeMs, endTimeMs } = entry;
  const more = together.length > 1 ? `, and ${together.length - 1} more` : "";
  const label = `${text.replaceAll("`", "")} at ${clock(timeMs)}${outcome && `: ${outcome}`}${more}`;
  const [from, to] = [Math.max(0, share(timeMs)), Math.min(100, share(ongoing ? now : endTimeMs))];
  const width = ((to - from) * pixels) / 100;
  const lasts = kind === "ENTRY_KIND_ACTION" || kind === "ENTRY_KIND_PHASE";
  const props = {
    key: together[0].id,
    class: [
      kind.replace("ENTRY_KIND_", "").toLowerCase(),
      outcome.split("(")[0],
      together.length > 1 ? "many" : "",
      width < MARK_PIXELS ? "brief" : "",
    ].join(" "),
    "data-phase": kind === "ENTRY_KIND_PHASE" ? text : undefined,
    vars: { from, length: to - from },
    title: label,
    tabindex: -1,
    "aria-label": label,
    "aria-current": together.some(({ id }) => id === agent.moment?.entry.id),
    onclick: () => {
      agent.timelineEnd = end;
      app.explain(entry, together);
    },
  };
  return button(lasts ? "bar" : "dot", props, lasts && width > 4 * MARK_PIXELS && h("span", {}, text));
}
