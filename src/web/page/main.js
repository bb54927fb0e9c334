// Starts each part of the page. They meet in the store.

import * as address from "./address.js";
import * as aim from "./aim.js";
import * as algebra from "./algebra.js";
import { ask } from "./api.js";
import * as collection from "./collection.js";
import * as count from "./count.js";
import * as gestures from "./gestures.js";
import * as grid from "./grid.js";
import * as heat from "./heat.js";
import * as hint from "./hint.js";
import * as levels from "./levels.js";
import * as lines from "./lines.js";
import * as making from "./making.js";
import * as notice from "./notice.js";
import * as opening from "./opening.js";
import * as player from "./player.js";
import * as repair from "./repair.js";
import * as saving from "./saving.js";
import * as score from "./score.js";
import * as setup from "./setup.js";
import * as solve from "./solve.js";
import { set } from "./store.js";
import * as survey from "./survey.js";
import * as tabs from "./tabs.js";
import * as toolbar from "./toolbar.js";
import * as verdict from "./verdict.js";

/** They hear of a change in this order: a panel must be in sight before it can be measured. */
const PARTS = [
  notice,
  survey,
  tabs,
  setup,
  toolbar,
  collection,
  grid,
  lines,
  gestures,
  aim,
  algebra,
  score,
  hint,
  verdict,
  repair,
  heat,
  solve,
  count,
  player,
  levels,
  making,
  opening,
  saving,
];

async function start() {
  const settings = await ask("settings");
  set({ palette: settings.colours });
  for (const each of PARTS) each.start(settings);
  address.start();
}

start().catch(notice.report);
