// Colours for source text, and marks on stretches of it.

import { h } from "./vdom.js";

/** @import {Place} from "./types.js" */
/** @typedef {{kind: string, text: string}} Token */
/** Columns count characters from 1, and `to` is the one after the last. @typedef {{from: number, to: number}} Stretch */

const WORDS = `behavior emotion effect priority uses needs until while timeout persistent deadline slack prepare init execute
  terminate finish cleanup switch_out switched switch_in emergency only if elif else for not`;

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))`,
    String.raw`(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])*')`,
    String.raw`(?<keyword>(?:${WORDS.split(/\s+/).join("|")})(?![\w(])|<-|->|:-|<:)`,
    String.raw`(?<variable>[A-Z_]\w*)`,
    String.raw`(?<number>\d+(?:\.\d+)?\w*)`,
    String.raw`(?<plain>\w+|\s+|[^])`,
  ].join("|"),
  "gu",
);

/** The tokens of each line. @param {string} source */
export function colour(source) {
  /** @type {Token[][]} */
  const lines = [[]];
  for (const { 0: token, groups = {} } of source.replace(/\n$/, "").matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined) ?? "plain";
    for (const [index, text] of token.split("\n").entries()) {
      if (index > 0) lines.push([]);
      const line = lines[lines.length - 1];
      if (line.at(-1)?.kind === kind) line[line.length - 1].text += text;
      else line.push({ kind, text });
    }
  }
  return lines;
}

/** The part of a place that lies on this line. @type {(place: Place | undefined, line: number) => Stretch | undefined} */
export function stretchOf(place, line) {
  if (!place || line < place.line || line > place.endLine) return undefined;
  return { from: line === place.line ? place.column : 1, to: line === place.endLine ? place.endColumn : Infinity };
}

/** @type {(tokens: Token[], from: number, to: number) => Token[]} */
function cut(tokens, from, to) {
  let column = 1;
  return tokens.flatMap(({ kind, text }) => {
    const letters = [...text];
    const kept = letters.slice(Math.max(0, from - column), Math.max(0, to - column)).join("");
    column += letters.length;
    return kept ? [{ kind, text: kept }] : [];
  });
}

/** @param {Token[]} tokens */
const coloured = (tokens) => tokens.map(({ kind, text }) => (kind === "plain" ? text : h(`span.${kind}`, {}, text)));

/**
 * A line from a column on, with a `mark` round each stretch. Of two that overlap, the one that begins first is whole.
 * @param {Token[]} tokens @param {(Stretch & {kind: string})[]} marks @param {number} column
 */
export function marked(tokens, marks, column = 1) {
  const parts = [];
  for (const { from, to, kind } of marks.toSorted((a, b) => a.from - b.from)) {
    if (to <= column) continue;
    const inside = cut(tokens, Math.max(from, column), to);
    parts.push(coloured(cut(tokens, column, from)), h("mark", { class: kind }, coloured(inside)));
    column = to;
  }
  return [parts, coloured(cut(tokens, column, Infinity))];
}
