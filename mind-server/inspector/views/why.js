// What an agent does and why: now, or at a moment of its timeline.

import { h } from "../vdom.js";
import { describeHit } from "./banners.js";
import { button, clock, code, count, nothing, prose, tag, when } from "./bits.js";
import { chain } from "./chain.js";
import { channels } from "./channels.js";
import { asOf, candidateList } from "./choice.js";
import { way } from "./way.js";

/** @import {Moment} from "../agent.js" */
/** @import {App} from "../app.js" */
/** @import {Action, Entry, Intention} from "../types.js" */
/** @import {Scope} from "./page.js" */

/** Past this many, the Intentions tab tells of them. */
const MOST_WAITING = 5;
const MOST_BESIDE = 50;

/** @param {Scope} scope */
export function why(scope) {
  const { app, agent, mind } = scope;
  const { moment } = agent;
  // The present keeps its scrolling while a moment covers it.
  return [
    h("div.scrolls.present", { hidden: moment !== undefined, tabindex: 0 }, present(scope)),
    moment
      ? h("div.scrolls.moment", { key: moment.beside[0].id, tabindex: 0 }, past(app, moment))
      : channels(mind.channels),
  ];
}

/** @param {Scope} scope */
function present({ app, agent, mind }) {
  const hit = agent.world.state?.held && agent.world.freshHits.find((one) => one.agent === agent.name);
  return [
    mind.warning && warning(mind.warning),
    h(
      "div.summary",
      { key: "summary", id: "summary" },
      mind.summary.map((sentence) => h("p", {}, prose(sentence))),
    ),
    hit && h("article.hit", {}, h("h3", {}, h("span", {}, describeHit(app, hit))), chain(app, hit.chain)),
    mind.actions.map((one) => action(app, one)),
    mind.actions.length === 0 && mind.intentions.slice(0, MOST_WAITING).map((one) => waiting(app, one)),
    mind.setbacks.length > 0 && h("article.setbacks", {}, h("h3", {}, "What went wrong"), entries(app, mind.setbacks)),
    mind.ways.map(way),
  ];
}

/** Its place and source line are drawn in columns, and its reason and hint are sentences. @param {string} text */
function warning(text) {
  const [reason, ...lines] = text.trimEnd().split("\n");
  const hint = lines.findIndex((line) => /^\s*(= )?hint: /.test(line));
  const after = hint < 0 ? [] : lines.splice(hint);
  return h(
    "article.warning",
    { key: "warning", id: "warning" },
    h("h3", {}, h("span", {}, prose(reason))),
    lines.length > 0 && h("pre", { tabindex: 0 }, lines.join("\n")),
    after.map((line) => h("p", {}, prose(line))),
  );
}

/** @param {App} app @param {Action} action */
function action(app, { action: text, stage, channels, waitsFor, chain: frames, stack }) {
  return h(
    "article.action",
    { key: frames[0]?.title ?? stack },
    h(
      "h3",
      {},
      code(text),
      tag(stage, stage === "running" ? "good" : "held"),
      h("span.aside", {}, channels.join(", ")),
    ),
    waitsFor && h("p.note", {}, "Waits for ", prose(waitsFor)),
    chain(app, frames),
  );
}

/** With no action to explain, each intention tells what it waits for. @param {App} app @param {Intention} intention */
function waiting(app, { id, stacks }) {
  const leaf = stacks[stacks.length - 1];
  const frames = [];
  for (let stack = stacks.at(-1); stack; stack = stacks.find(({ id }) => id === stack?.parent))
    frames.unshift(...stack.frames);
  return (
    leaf &&
    h(
      "article.waiting",
      { key: id },
      h("h3", {}, h("span", {}, prose(leaf.activity))),
      chain(app, frames),
      leaf.awaited && candidateList(app, [leaf.awaited]),
    )
  );
}

/** @param {App} app @param {Entry[]} listed @param {Entry[]} [together] Those that stay on offer after a click. */
function entries(app, listed, together) {
  return h(
    "div.entries",
    {},
    listed.map((entry) =>
      button(
        "",
        {
          key: entry.id,
          "aria-current": entry.id === app.agent?.moment?.entry.id,
          onclick: () => app.explain(entry, together),
        },
        h("span.aside", {}, clock(entry.timeMs)),
        h("span", {}, prose(entry.text)),
      ),
    ),
  );
}

/** @param {App} app @param {Moment} moment */
function past(app, { entry: clicked, beside, explanation, error }) {
  const entry = app.agent?.entries.get(clicked.id) ?? clicked;
  const { notes = [], chain: frames = [], choice } = explanation ?? {};
  const isEmpty = explanation && !notes.length && !frames.length && !choice;
  return [
    h(
      "div.toolbar",
      {},
      h("b", {}, `At ${when(entry)}`),
      app.world?.state?.recording && button("", { onclick: () => app.seek(entry.tick) }, "Go there"),
      button("solid", { title: "Escape", onclick: () => app.backToNow() }, "Back to now"),
    ),
    h(
      "div.summary",
      {},
      h("p", {}, headline(entry)),
      notes.map((note) => h("p", {}, prose(note))),
    ),
    error && h("p.failed", {}, prose(error)),
    isEmpty && nothing("Nothing more was noted."),
    frames.length > 0 &&
      h(
        "article",
        {},
        h("h3", {}, entry.kind === "ENTRY_KIND_FAILURE" ? "Where it began" : "What led to it"),
        chain(app, frames),
      ),
    choice &&
      h(
        "article",
        {},
        h("h3", {}, h("span", {}, "The choice for ", code(choice.subject)), asOf(choice)),
        candidateList(app, choice.candidates),
      ),
    beside.length > 1 &&
      h(
        "article",
        {},
        h("h3", {}, `${count(beside.length, "thing")} happened here`),
        entries(app, beside.slice(-MOST_BESIDE), beside),
      ),
  ];
}

/** @param {Entry} entry */
function headline({ kind, text, lanes, ongoing, outcome, timeMs, endTimeMs }) {
  const lasted = ongoing ? "goes on" : `lasted ${((endTimeMs - timeMs) / 1000).toFixed(1)} s`;
  const ending = [lasted, outcome && [": ", code(outcome)], "."];
  if (kind === "ENTRY_KIND_ACTION") return [code(text), " started, and ", ending];
  if (kind === "ENTRY_KIND_PHASE") return [code(lanes[0]), " entered ", code(text), ", which ", ending];
  if (kind === "ENTRY_KIND_SENSE") return ["It sensed ", code(text), "."];
  if (kind === "ENTRY_KIND_EMOTION") return ["An emotion crossed a threshold: ", code(text), "."];
  return prose(text);
}
