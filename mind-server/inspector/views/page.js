// The whole page: the list, the heading, an agent's panels and its timeline.

import { hasToken } from "../api.js";
import { roving } from "../keys.js";
import { h } from "../vdom.js";
import { notice } from "./banners.js";
import { behaviors } from "./behaviors.js";
import { beliefs } from "./beliefs.js";
import { button, submitted } from "./bits.js";
import { breakpoints } from "./breakpoints.js";
import { header } from "./header.js";
import { intentions } from "./intentions.js";
import { sidebar } from "./sidebar.js";
import { source } from "./source.js";
import { timeline } from "./timeline.js";
import { why } from "./why.js";

/** @import {Agent} from "../agent.js" */
/** @import {App, Panel} from "../app.js" */
/** @import {Mind} from "../types.js" */
/** @import {Child} from "../vdom.js" */
/** What a panel is drawn from. @typedef {{app: App, agent: Agent, mind: Mind}} Scope */

/** @type {Record<Panel, {title: string, view: (scope: Scope) => Child}>} */
const PANELS = {
  why: { title: "Why", view: why },
  behaviors: { title: "Behaviors", view: behaviors },
  source: { title: "Source", view: source },
  intentions: { title: "Intentions", view: intentions },
  beliefs: { title: "Beliefs", view: beliefs },
  breakpoints: { title: "Breakpoints", view: breakpoints },
};

/** A panel behind another keeps what it showed, and so what was typed in it. @type {WeakMap<Agent, Map<Panel, Child>>} */
const contents = new WeakMap();

/** @param {App} app */
export function page(app) {
  if (app.trouble?.kind === "locked") return h("body", { class: "locked" }, tokenForm(app));
  const { agent } = app;
  const scope = agent?.mind && { app, agent, mind: agent.mind };
  const isStale = app.trouble?.kind === "away" || app.world?.gone || agent?.gone;
  return h(
    "body",
    { class: [app.listing && "listing", isStale && "stale"].filter(Boolean).join(" ") },
    sidebar(app),
    h("main", {}, header(app), notice(app), scope ? panels(scope) : welcome(app)),
  );
}

/** @param {Scope} scope */
function panels(scope) {
  const { app, agent } = scope;
  const kept = contents.get(agent) ?? new Map();
  contents.set(agent, kept);
  for (const name of [...app.pinned, app.tab]) kept.set(name, PANELS[name].view(scope));
  const panel = (/** @type {Panel} */ name, /** @type {boolean} */ isTab) =>
    h(
      "section.panel",
      { key: name, id: name, "aria-label": PANELS[name].title, hidden: isTab && name !== app.tab, tabindex: -1 },
      kept.get(name),
    );
  return h(
    "div.columns",
    { key: `${agent.world.id} ${agent.name}`, "data-pinned": app.pinned.length },
    app.pinned.map((name) => h("div.column", { key: name }, h("h2", {}, PANELS[name].title), panel(name, false))),
    h(
      "div.column.tabbed",
      {},
      tabs(app),
      app.tabs.map((name) => panel(name, true)),
    ),
    timeline(scope),
  );
}

/** @param {App} app */
function tabs(app) {
  const move = roving("button", ["ArrowLeft", "ArrowRight"]);
  const set = app.world?.breakpoints.length ?? 0;
  return h(
    "div.tabs",
    { role: "tablist", onkeydown: (/** @type {KeyboardEvent} */ event) => move(event)?.click() },
    app.tabs.map((name, index) =>
      button(
        "",
        {
          key: name,
          role: "tab",
          title: `Key ${index + 1}`,
          "aria-controls": name,
          "aria-selected": name === app.tab,
          tabindex: name === app.tab ? 0 : -1,
          onclick: () => app.show(name),
        },
        PANELS[name].title,
        name === "breakpoints" && set > 0 && h("span.badge", {}, set),
      ),
    ),
  );
}

/** @param {App} app */
function welcome({ agent, world, roster, trouble }) {
  const advice = () => {
    if (agent?.gone || world?.gone || trouble) return "";
    if (agent || !roster.worlds) return "Asking the mind server…";
    if (world) return "Choose an agent, to see what it does and why.";
    return roster.worlds.length ? "Choose a world." : "No world is attached yet. It will show here once it is.";
  };
  return h("p.welcome", {}, advice());
}

/** @param {App} app */
function tokenForm(app) {
  requestAnimationFrame(() => document.getElementById("token")?.focus());
  return h(
    "form.token",
    { onsubmit: submitted(({ token }) => app.unlock(token.trim())) },
    h("h1", {}, "Mindwire inspector"),
    h("label", { for: "token" }, "This server asks for the operator's token."),
    h("input", { id: "token", name: "token", type: "password", required: true, autocomplete: "off" }),
    button("solid", { type: "submit" }, "Open"),
    hasToken()
      ? h("p.failed", { role: "alert" }, "The server refused that token.")
      : h("p.nothing", {}, "It is kept until this tab is closed."),
  );
}
