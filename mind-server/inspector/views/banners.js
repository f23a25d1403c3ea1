// What the user must know before reading on: who is away, what holds the world, and what went wrong.

import { addressOf } from "../app.js";
import { h } from "../vdom.js";
import { code, placeLink, prose, when } from "./bits.js";

/** @import {App} from "../app.js" */
/** @import {Hit} from "../types.js" */

/** @param {App} app */
export function banners(app) {
  const absent = absence(app);
  return [
    h("p.banner", { key: "status", id: "status", role: "status", class: absent ? "" : "held" }, absent ?? hold(app)),
    h("p.banner.failed", { id: "notice", role: "alert" }, prose(app.notice)),
  ];
}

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
  if (!world?.state?.held) return undefined;
  const [hit, ...others] = world.freshHits;
  const more = others.length > 0 && ` ${others.length} more in this frame.`;
  return [h("b", {}, `Held at tick ${world.state.tick}. `), hit && [describeHit(app, hit), ".", more]];
}

/** @param {App} app @param {Hit} hit */
export function describeHit(app, { agent, breakpoint, chain }) {
  const who = agent === app.agent?.name ? agent : h("a", { href: addressOf(app.world?.id ?? "", agent) }, agent);
  const set = app.world?.breakpoints.find(({ id }) => id === breakpoint);
  if (set?.phase) return [who, " entered ", code(set.phase), set.behavior && [" of ", code(set.behavior)]];
  const place = chain.at(-1)?.step ?? chain.at(-1)?.place;
  return [who, " came to a breakpoint", set && place && [" at ", placeLink(app, place)]];
}
