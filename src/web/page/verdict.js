// Says `none`, `unique` or `several` while the user edits.

import { ask } from "./api.js";
import { part, write } from "./dom.js";
import { on, set, state } from "./store.js";
import { Task } from "./task.js";
import { cause } from "./words.js";

const DELAY = 80;

const judging = new Task((error) => show("unknown", cause(error)));

/**
 * @param {string} verdict
 * @param {string} reason
 */
function show(verdict, reason) {
  part("verdict").dataset.verdict = verdict;
  write("verdict", verdict);
  write("reason", reason);
}

function judge() {
  const { board, seconds, survey } = state;
  judging.cancel();
  if (survey.problem) return show("not ready", survey.problem);
  show("checking", "");
  judging.run(async (signal) => {
    const { verdict, reason } = await ask("verdict", { board, seconds }, signal);
    show(verdict, reason);
    set({ verdict });
  }, DELAY);
}

export function start() {
  on(["board", "seconds"], judge);
}
