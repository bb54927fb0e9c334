// Repair: recolours a few cells, so that a loose board has one solution.

import { ask } from "./api.js";
import { onPress, part, write } from "./dom.js";
import { painted } from "./edits.js";
import { edit } from "./history.js";
import { notify, report } from "./notice.js";
import { on, set, state } from "./store.js";
import { Task } from "./task.js";
import { counted } from "./words.js";

const repairing = new Task(report, () => write("repair", repairing.isRunning ? "Stop repairing" : "Repair"));

/** @param {AbortSignal} signal */
async function repair(signal) {
  const { board, seconds } = state;
  const { outcome, recoloured } = await ask("repair", { board, seconds }, signal);
  if (!recoloured) {
    throw new Error(outcome === "stopped" ? "time ran out before a repair was found" : "no repair was found");
  }
  const repaired = recoloured.reduce(
    (so, { cell, label }) => painted(so, cell, board.labels.indexOf(label) + 1),
    board,
  );
  edit({ board: repaired });
  set({ overlay: { spotlight: recoloured.map(({ cell }) => cell) } });
  notify(`Repair recoloured ${counted(recoloured.length, "cell")}. Undo takes that back.`);
}

export function start() {
  on(["board"], () => repairing.cancel());
  onPress(part("repair"), () => repairing.toggle(repair));
}
