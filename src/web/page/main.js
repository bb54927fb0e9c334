// Starts each part of the page. They meet only in the store.

import * as address from "./address.js";
import * as aim from "./aim.js";
import * as algebra from "./algebra.js";
import { ask } from "./api.js";
import * as controls from "./controls.js";
import * as count from "./count.js";
import * as gestures from "./gestures.js";
import * as grid from "./grid.js";
import * as heat from "./heat.js";
import * as levels from "./levels.js";
import * as lines from "./lines.js";
import * as notice from "./notice.js";
import * as opening from "./opening.js";
import * as player from "./player.js";
import * as saving from "./saving.js";
import * as solve from "./solve.js";
import { set } from "./store.js";
import * as tabs from "./tabs.js";
import * as verdict from "./verdict.js";

/** They hear of a change in this order: a panel must be in sight before it can be measured. */
const PARTS = [
  tabs,
  controls,
  grid,
  lines,
  gestures,
  aim,
  algebra,
  verdict,
  heat,
  solve,
  count,
  player,
  levels,
];

async function start() {
  notice.start();
  const settings = await ask("settings");
  set({ colours: settings.colours.map((levels) => `rgb(${levels.join(" ")})`) });
  for (const each of [...PARTS, opening, saving]) each.start(settings);
  await address.start();
}

start().catch(notice.report);
