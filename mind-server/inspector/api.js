// Calls to the server's InspectService, and the operator's token that goes with them.

/** @import {Responses} from "./types.js" */

const TOKEN_KEY = "mindwire-operator-token";
/** A server that has stalled counts as away after this long. A seek runs frames again, and may take any time. */
const PATIENCE_MS = 20_000;
/** JSON carries 64-bit numbers as strings. These are reckoned with. */
const NUMBERS = new Set(["tick", "timeMs", "firstTick", "lastTick", "endTick", "endTimeMs", "sinceMs"]);

export class CallError extends Error {
  /** @param {"away" | "locked" | "missing" | "refused"} kind @param {string} message */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** A browser may deny storage to a page in a frame. The token then lasts until the page is left. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

let token = storage()?.getItem(TOKEN_KEY) ?? "";

export const hasToken = () => token !== "";

/** @param {string} given */
export function setToken(given) {
  token = given;
  storage()?.setItem(TOKEN_KEY, given);
}

/**
 * @template {keyof Responses} Method
 * @param {Method} method @param {object} request
 * @returns {Promise<Responses[Method]>}
 */
export async function call(method, request) {
  const { status, text } = await post(method, request);
  if (status === 200) return JSON.parse(text, (key, value) => (NUMBERS.has(key) ? Number(value) : value));
  const kind = /** @type {const} */ ({ 401: "locked", 404: "missing", 502: "away", 504: "away" })[status];
  throw new CallError(kind ?? "refused", messageIn(text) || `the server answered with status ${status}`);
}

/** @param {string} method @param {object} request */
async function post(method, request) {
  // No token has other characters, and a header cannot.
  const bearer = `Bearer ${token.replaceAll(/[^!-~]/g, "?")}`;
  try {
    const response = await fetch(`inspect/${method}`, {
      method: "POST",
      headers: { "content-type": "application/json", ...(hasToken() && { authorization: bearer }) },
      body: JSON.stringify(request),
      signal: method === "Seek" ? null : AbortSignal.timeout(PATIENCE_MS),
    });
    return { status: response.status, text: await response.text() };
  } catch {
    throw new CallError("away", "the mind server is not answering");
  }
}

/** The service's errors are JSON, and those of whatever stands before it are text. @param {string} text */
function messageIn(text) {
  try {
    return String(JSON.parse(text).message);
  } catch {
    return text.trim().slice(0, 300);
  }
}

/** Waits for a call, and gives nothing if it finds nothing. @type {<T>(call: Promise<T>) => Promise<T | undefined>} */
export const unlessMissing = (call) =>
  call.catch((error) => {
    if (error instanceof CallError && error.kind === "missing") return undefined;
    throw error;
  });

/** What to tell the user of a failed call. Anything else is a fault of the page. @param {unknown} error */
export function explainError(error) {
  if (error instanceof CallError) return error.message;
  throw error;
}
