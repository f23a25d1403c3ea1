// The files of a world's programs, each version fetched once.

import { call, unlessMissing } from "./api.js";
import { colour } from "./syntax.js";

/** @import {Token} from "./syntax.js" */
/** @typedef {{name: string, lines: Token[][]}} File */

export class Sources {
  /** @type {Map<number, File[]>} */
  #programs = new Map();

  /** @param {string} world */
  constructor(world) {
    this.world = world;
  }

  /** Fetches each program that these answers refer to. @param {unknown} answers */
  async fetchFor(answers) {
    for (const program of programsIn(answers, new Set())) {
      if (program === 0 || this.#programs.has(program)) continue;
      const { files } = (await unlessMissing(call("GetSources", { world: this.world, program }))) ?? {};
      if (!files) continue;
      this.#programs.set(
        program,
        files.map(({ name, text }) => ({ name, lines: colour(text) })),
      );
    }
  }

  /** @param {number} program */
  files(program) {
    return this.#programs.get(program) ?? [];
  }

  /** @param {{program: number, file: string}} place */
  file({ program, file }) {
    return this.files(program).find(({ name }) => name === file);
  }
}

/** @type {(value: unknown, found: Set<number>) => Set<number>} */
function programsIn(value, found) {
  if (typeof value !== "object" || value === null) return found;
  if ("program" in value) found.add(Number(value.program));
  for (const part of Object.values(value)) programsIn(part, found);
  return found;
}
