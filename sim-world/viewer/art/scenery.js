// Plans the scenery of a layout, once.

import { entry } from "../maths.js";
import { BAKERY_SCENERY } from "./bakery.js";
import { BUILDINGS } from "./buildings.js";
import { WOOD } from "./colour.js";
import { block, FIXTURES } from "./fixtures.js";
import { INN_SCENERY } from "./inn.js";
import { GROUNDS } from "./manor.js";
import { bare, NATURE } from "./nature.js";
import { Site } from "./site.js";

/** @import {Layout} from "../types.js" */
/** @import {Plan} from "./site.js" */

export const SCENERY = { ...NATURE, ...BUILDINGS, ...FIXTURES, ...GROUNDS, ...INN_SCENERY, ...BAKERY_SCENERY };

/** For any look that has no drawing. @param {Site} site */
function plain(site) {
  if (site.open) bare(site);
  else block(site, 50, site.tint ?? WOOD);
}

/** @type {(layout: Layout) => Plan} */
export function planScenery({ places, obstacles }) {
  /** @type {Plan} */
  const plan = { floors: [], standing: [], lamps: [] };
  const sites = [
    ...places.map((place) => ({ name: place.look.name, site: new Site(place, true, plan) })),
    ...obstacles.map((obstacle) => ({ name: obstacle.look.name, site: new Site(obstacle, false, plan) })),
  ];
  // A small place is painted over the large one that it lies in, and paths go under everything.
  const layer = (/** @type {(typeof sites)[number]} */ { name, site }) =>
    !site.open ? 3 : name === "meadow" || name === "forest" ? 0 : name === "path" ? 1 : 2;
  sites.sort((a, b) => layer(a) - layer(b) || b.site.rx * b.site.ry - a.site.rx * a.site.ry);
  for (const { name, site } of sites) (entry(SCENERY, name) ?? plain)(site);
  return plan;
}
