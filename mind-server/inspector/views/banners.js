// What the user must know before reading on: who is away, what holds the world, and what went wrong.

import { addressOf } from "../app.js";
import { h } from "../vdom.js";
import { code, placeLink, prose, when } from "./bits.js";

/** @import {App} from "../app.js" */
/** @import {Hit} from "../types.js" */

/** @param {App} app */
export function status(app) {
  const absent = absence(app);
  return h("p.banner", { id: "status", role: "status", class: absent ? "" : "held" }, absent ?? hold(app));
}

/** @param {App} app */
export const notice = (app) => h("p.banner.failed", { id: "notice", role: "alert" }, prose(app.notice));

/** @param {App} app */
function absence({ trouble, world, agent, roster }) {
  const last = agent?.mind && ` This is how it was at ${when(agent.mind.world)}.`;
  if (trouble?.kind === "away") return ["The mind server is not answering. Trying again…", last];
  if (trouble) return prose(`The mind server refuses: ${trouble.message}`);
  if (world?.gone) {
    const others = roster.worlds?.filter(({ id }) => id !== world.id) ?? [];
    const offer = others.length === 1 && h("a", { href: addressOf(others[0].id, agent?.name) }, `Open ${others[0].id}`);
    return [
      "The world ",
      code(world.id),
      world.state ? " has left the server." : " is not on this server.",
      last,
      " ",
      offer,
    ];
  }
  if (agent?.gone) {
    const fate = world?.state?.recording ? " does not exist at this tick." : " has left the world.";
    return [code(agent.name), agent.mind ? fate : " is not in this world.", last];
  }
  if (world?.state && !world.state.attached && !world.state.recording)
    return "The world's body has left. Its minds stand still until it is back.";
}

/** @param {App} app */
function hold(app) {
  const { world } = app;
  if (app.frozen) return "This picture is frozen. The world runs in real time, so it cannot be held, and goes on.";
  if (world?.state?.realTime && world.breakpoints.length > 0) {
    const last = world.hits.at(-1);
    const hit = last && [" Last, at ", when(last), ", ", describeHit(app, last), "."];
    return ["This world runs in real time, so breakpoints note their hits and hold nothing.", hit];
  }
  if (!world?.state?.held) return undefined;
  const [hit, ...others] = world.freshHits;
  const more = others.length > 0 && ` ${others.length} more in this frame.`;
  return [h("b", {}, `Held at tick ${world.state.tick}. `), hit && [describeHit(app, hit), ".", more]];
}

/** @param {App} app @param {Hit} hit */
export function describeHit(app, { agent, breakpoint, chain }) {
  const who = agent === app.agent?.name ? agent : h("a", { href: addressOf(app.world?.id ?? "", agent) }, agent);
  const set = app.world?.breakpoints.find(({ id }) => id === breakpoint);
  const behavior = set?.behavior || chain.findLast(({ kind }) => kind === "behavior")?.title;
  if (set?.phase) return [who, " entered ", code(set.phase), behavior && [" of ", code(behavior)]];
  const place = chain.at(-1)?.step ?? chain.at(-1)?.place;
  return [who, " came to a breakpoint", place && [" at ", placeLink(app, place)]];
}
