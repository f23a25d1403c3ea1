// A program's text, with the steps that the agent is at, the conjuncts that fail, and breakpoints in the gutter.

import { roving } from "../keys.js";
import { marked, stretchOf } from "../syntax.js";
import { h } from "../vdom.js";
import { button, inputOf, nothing } from "./bits.js";

/** @import {File} from "../sources.js" */
/** @import {Token} from "../syntax.js" */
/** @import {Frame, Place} from "../types.js" */
/** @import {View} from "../vdom.js" */
/** @import {Scope} from "./page.js" */
/** @typedef {{place: Place, kind: "running" | "waiting" | "fails" | "hit"}} Mark */

/** Most lines have no mark, and are described once. @type {WeakMap<Token[], View>} */
const plainLines = new WeakMap();
/** The line that each agent was at when its source was first shown. @type {WeakMap<object, number>} */
const opened = new WeakMap();

/** @param {Scope} scope */
export function source(scope) {
  const { app, agent, mind } = scope;
  const hit = agent.world.state?.held ? agent.world.freshHits.find((one) => one.agent === agent.name) : undefined;
  const program = agent.file?.program ?? mind.program;
  const files = agent.world.sources.files(program);
  const file = files.find(({ name }) => name === agent.file?.file) ?? files.at(0);
  if (!file) return nothing("The server has no source for this program.");
  const choose = (/** @type {string} */ name, version = program) => {
    agent.file = { program: version, file: name };
    app.redraw();
  };
  const marks = marksOf(scope, hit?.chain).filter(({ place }) => place.program === program && place.file === file.name);
  const picker = {
    "aria-label": "File",
    value: file.name,
    onchange: (/** @type {Event} */ event) => choose(inputOf(event).value),
  };
  return [
    h(
      "div.toolbar",
      {},
      h(
        "select",
        picker,
        files.map(({ name }) => h("option", { key: name, value: name }, name)),
      ),
      program !== mind.program
        ? button("", { onclick: () => choose(file.name, mind.program) }, "An older version. Show the newest")
        : h(
            "span.legend",
            {},
            ["running", "waiting", "fails"].map((kind) => h("mark", { class: kind }, kind)),
          ),
    ),
    listing(scope, file, marks),
  ];
}

/** Those that come first win, where two cover the same text. @param {Scope} scope @param {Frame[]} hit @returns {Mark[]} */
function marksOf({ agent, mind }, hit = []) {
  const mark = (/** @type {Mark["kind"]} */ kind, /** @type {(Place | undefined)[]} */ places) =>
    places.flatMap((place) => (place ? [{ place, kind }] : []));
  const steps = (/** @type {Frame[]} */ frames) =>
    frames.map(({ kind, step }) => (kind === "behavior" ? undefined : step));
  const { explanation } = agent.moment ?? {};
  const acting = explanation?.chain ?? mind.actions.flatMap(({ stage, chain }) => (stage === "waiting" ? [] : chain));
  const choices = explanation
    ? [explanation.choice, ...acting.map(({ choice }) => choice)]
    : [
        ...acting.map(({ kind, choice }) => (kind === "rule" ? undefined : choice)),
        ...mind.behaviors.map(({ rules }) => rules),
      ];
  const stacks = explanation ? [] : mind.intentions.flatMap(({ stacks }) => stacks);
  return [
    ...mark("hit", [hit.at(-1)?.step ?? hit.at(-1)?.place]),
    ...mark("running", steps(acting)),
    ...mark("waiting", steps(stacks.flatMap(({ frames }) => frames))),
    ...mark(
      "fails",
      choices.flatMap((choice) => choice?.candidates ?? []).map(({ conjunct }) => conjunct),
    ),
  ];
}

/** @param {Scope} scope @param {File} file @param {Mark[]} marks */
function listing({ app, agent, mind }, file, marks) {
  const { place } = agent;
  const sentTo = place?.file === file.name ? place.line : undefined;
  const broken = new Set(
    agent.world.breakpoints
      .map(({ line }) => line)
      .filter((line) => app.breakpointsAt({ file: file.name, line }).length),
  );
  // It opens where the agent is, and from then on moves only for a hit or the user.
  const hit = marks.find(({ kind }) => kind === "hit");
  if (!opened.has(agent)) opened.set(agent, marks.findLast(({ kind }) => kind === "running")?.place.line ?? 1);
  const revealOf = (/** @type {number} */ number) => {
    if (number === hit?.place.line) return number === sentTo ? place : `hit ${mind.world.tick}`;
    return sentTo === undefined ? number === opened.get(agent) : number === sentTo && place;
  };
  const lines = file.lines.map((tokens, index) => {
    const number = index + 1;
    const here = marks.flatMap(({ place, kind }) => {
      const stretch = stretchOf(place, number);
      return stretch ? [{ ...stretch, kind }] : [];
    });
    const [reveal, isBroken] = [revealOf(number), broken.has(number)];
    const isPlain = !here.length && !reveal && !isBroken;
    const kinds = new Set([...here.map(({ kind }) => kind), number === sentTo ? "shown" : ""]);
    const line =
      (isPlain && plainLines.get(tokens)) ||
      h(
        "div.line",
        { class: [...kinds].join(" "), reveal },
        button(
          "gutter",
          { tabindex: -1, "aria-label": `Breakpoint on line ${number}`, "aria-pressed": isBroken },
          number,
        ),
        h("code", {}, marked(tokens, here)),
      );
    if (isPlain) plainLines.set(tokens, line);
    return line;
  });
  const onclick = (/** @type {MouseEvent} */ { target, shiftKey }) => {
    if (target instanceof HTMLButtonElement)
      app.toggleBreakpoint({ file: file.name, line: Number(target.textContent) }, shiftKey);
  };
  return h("div.scrolls.listing", { key: file.name, tabindex: 0, onclick, onkeydown: roving(".gutter") }, lines);
}
