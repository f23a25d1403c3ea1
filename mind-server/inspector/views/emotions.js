// An emotion over time, with a line at each threshold.

import { h } from "../vdom.js";

/** @import {Emotion, Threshold} from "../types.js" */
/** @import {Axis} from "./timeline.js" */

/** The viewer's colours. @type {[RegExp, string][]} */
const COLOURS = [
  [/^(fear|fright)$/, "#7d8fdb"],
  [/^(aggression|anger)$/, "#dd5a48"],
  [/^(joy|happiness)$/, "#6fb558"],
  [/^sadness$/, "#5fa3bd"],
  [/^hunger$/, "#eda93b"],
  [/^(fatigue|tiredness)$/, "#a587bd"],
];

/** @param {Emotion} emotion @param {Axis} axis */
export function emotionLane({ name, level, rate, decay, thresholds, points }, { from, to, share }) {
  const colour = COLOURS.find(([names]) => names.test(name.split("(")[0]))?.[1] ?? "#4fa99b";
  const course = decay
    ? `goes half the way to ${decay.rest} in each ${decay.halflifeMs / 1000} s`
    : `changes by ${rate} a second`;
  // The points just out of view are kept, since the line runs to them.
  const near = points.filter(
    (_, at) => (points[at + 1]?.timeMs ?? to) >= from && (points[at - 1]?.timeMs ?? from) <= to,
  );
  const line = near.map((point) => `${share(point.timeMs).toFixed(2)},${(1 - point.level).toFixed(3)}`).join(" ");
  const [first, last] = [near.at(0), near.at(-1)].map((point) => share(point?.timeMs ?? from).toFixed(2));
  return h(
    "div.lane.feeling",
    { key: name, role: "group", "aria-label": name, vars: { colour } },
    h("span.label", { title: `${name} ${course}` }, h("span", {}, name), " ", h("b", {}, level.toFixed(2))),
    h(
      "div.track",
      {},
      h(
        "svg",
        { viewBox: "0 0 100 1", preserveAspectRatio: "none", "aria-hidden": true },
        h("polygon", { points: `${first},1 ${line} ${last},1` }),
        h("polyline", { points: line }),
      ),
      thresholds.map(threshold),
    ),
  );
}

/** @param {Threshold} threshold @param {number} index */
function threshold({ belief, above, level, untilLevel, holds }, index) {
  const [begins, ends] = [level, untilLevel].map((value) => Number(value.toFixed(2)));
  const rule = `${above ? "above" : "below"} ${begins}${begins === ends ? "" : ` until ${ends}`}`;
  return [
    h(
      "span.threshold",
      { class: holds ? "holds" : "", vars: { level, index } },
      h("span", {}, h("b", {}, belief), ` ${rule}`),
    ),
    holds && begins !== ends && h("span.threshold.until", { vars: { level: untilLevel } }),
  ];
}
