// How the plans for an event, or a behavior's rules, fared: each as it is written, with the conjunct that failed.

import { marked, stretchOf } from "../syntax.js";
import { h } from "../vdom.js";
import { bindings, button, clock, count, fileAndLine, prose } from "./bits.js";

/** @import {App} from "../app.js" */
/** @import {Token} from "../syntax.js" */
/** @import {Candidate, Choice, Place} from "../types.js" */

/** A sign and a tone for each verdict. Any other is a plan or rule that could run, but for something. */
const SIGNS = new Map([
  ["VERDICT_CHOSEN", ["▶", "chosen"]],
  ["VERDICT_CONDITION_FAILS", ["✕", "fails"]],
  ["VERDICT_TRIGGER_DIFFERS", ["≠", "later"]],
  ["VERDICT_FAILED_BEFORE", ["!", "fails"]],
  ["VERDICT_ERROR", ["!", "fails"]],
  ["VERDICT_OUTRANKED", ["–", "later"]],
  ["VERDICT_OUTSCORED", ["<", "later"]],
  ["VERDICT_WAITING", ["…", "kept"]],
  ["VERDICT_UNKNOWN", ["?", "later"]],
]);

/** A conjunct further than this below the heading is in some rule that the condition calls. */
const MOST_LINES = 6;

/** Of why a rule was taken, this is all that its sign and bindings do not say. @param {string} reason */
const scoreIn = (reason) => reason.match(/it scores .*/)?.[0];

/** All candidates, in order. @param {App} app @param {Candidate[]} candidates */
export const candidateList = (app, candidates) =>
  h(
    "ol.candidates",
    {},
    candidates.map((one) => candidate(app, one)),
  );

/** Those tried before the chosen one, and folded away, those after it. @param {App} app @param {Choice} choice @param {string} what */
export function passedOver(app, choice, what) {
  const at = choice.candidates.findIndex(({ verdict }) => verdict === "VERDICT_CHOSEN");
  const earlier = at < 0 ? choice.candidates : choice.candidates.slice(0, at);
  const later = at < 0 ? [] : choice.candidates.slice(at + 1);
  const score = scoreIn(choice.candidates[at]?.reason ?? "");
  return [
    score && h("p.reason", {}, prose(score)),
    earlier.length > 0 &&
      h("div.passed", {}, h("p.caption", {}, "Why not ", asOf(choice)), candidateList(app, earlier)),
    later.length > 0 &&
      h("details", {}, h("summary", {}, count(later.length, `later ${what}`)), candidateList(app, later)),
  ];
}

/** @param {Choice} choice */
export function asOf({ recorded, tick, timeMs }) {
  return recorded
    ? h("span.as-of", { title: `Noted when the choice was made, in tick ${tick}` }, `at ${clock(timeMs)}`)
    : h("span.as-of", { title: "Worked out from what it believes now, which may not be what decided" }, "as of now");
}

/** @param {App} app @param {Candidate} candidate */
function candidate(app, { place, verdict, reason, conjunct, bindings: values }) {
  const [sign, tone] = SIGNS.get(verdict) ?? ["‖", "kept"];
  const isObvious = reason === `\`${conjunct?.text}\` does not hold`;
  const words = tone === "chosen" ? scoreIn(reason) : reason;
  const target = conjunct ?? place;
  const show = target && {
    disabled: !target.program,
    title: `${fileAndLine(target)}: ${reason.replaceAll("`", "")}`,
    onclick: () => app.showPlace(target),
  };
  return h(
    "li.candidate",
    { key: place && `${place.line}:${place.column}`, class: tone },
    h("span.sign", { "aria-hidden": true }, sign),
    h(
      "div",
      {},
      show && button("excerpt", show, excerpt(app, place ?? target, conjunct)),
      words && h("p.reason", { class: isObvious ? "unseen" : "" }, prose(words)),
      bindings(values.filter(({ name, value }) => tone === "chosen" || !reason.includes(`${name} = ${value}`))),
    ),
  );
}

/** The source from a place to the end of its line, or of the failing conjunct's. @param {App} app @param {Place} place @param {Place} [conjunct] */
function excerpt(app, place, conjunct) {
  const lines = app.world?.sources.file(place)?.lines ?? [];
  const isWithin =
    conjunct?.file === place.file && conjunct.line >= place.line && conjunct.line < place.endLine + MOST_LINES;
  const within = isWithin && lines.length > 0 ? conjunct : undefined;
  const parts = lines.slice(place.line - 1, Math.max(place.endLine, within?.endLine ?? 0)).map((tokens, index) => {
    const stretch = stretchOf(within, place.line + index);
    return [marked(withoutEnd(tokens), stretch ? [{ ...stretch, kind: "fails" }] : [], index ? 1 : place.column), " "];
  });
  return [
    parts.length ? parts : place.text,
    conjunct && !within && [" … ", h("mark", { class: "fails" }, conjunct.text)],
  ];
}

/** A line without the comment or the opening brace that ends it. @param {Token[]} tokens */
function withoutEnd(tokens) {
  const kept = tokens.at(-1)?.kind === "comment" ? tokens.slice(0, -1) : tokens;
  return kept.map((token) => (token === kept.at(-1) ? { ...token, text: token.text.replace(/\{\s*$/, "") } : token));
}
