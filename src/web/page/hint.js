// The Hint button: lights the cells of the next step, says why, and offers to take it.

import { ask } from "./api.js";
import { enable, onPress, part, write } from "./dom.js";
import { hasMarks, withMark } from "./edits.js";
import { edit } from "./history.js";
import { hasGroups, pieceOf } from "./rules.js";
import { on, set, state } from "./store.js";
import { Task } from "./task.js";
import { cause, sentence } from "./words.js";

/** @import { Hint, Mark, Scene } from "./types.js" */

const hinting = new Task(
  (error) => write("hint-text", `No hint: ${cause(error)}.`),
  () => write("hint", hinting.isRunning ? "Stop" : "Hint"),
);

/** @type {{ hint: Hint, scene: Scene } | undefined} */
let shown;

/** @param {string} verdict Why the server has no hint. */
function excuse(verdict) {
  if (verdict === "none")
    return hasMarks(state.marks) ? "No solution fits these marks." : "This board has no solution.";
  if (verdict === "several") return "A hint leads to one solution, and more than one is still possible.";
  return "Time ran out before a hint was found.";
}

/**
 * A piece shades the cells that it closes, so only a step that places none has crosses to show.
 * @param {Hint} hint
 */
const ruledOut = ({ place, rule_out }) => (place.length ? [] : rule_out);

/**
 * @param {Hint} hint
 * @returns {Scene}
 */
function sceneOf(hint) {
  const { technique, cells = [], place } = hint;
  if (technique === "solved") return {};
  if (technique === "mistake") return { spotlight: cells, faults: cells };
  /** @type {Map<number, Mark>} */
  const marks = new Map();
  for (const cell of place)
    marks.set(cell, { symbol: "hinted", text: `a ${pieceOf(state.board)} goes here` });
  for (const cell of ruledOut(hint)) marks.set(cell, { symbol: "rejected", text: "ruled out" });
  return { spotlight: [...cells, ...marks.keys()], reason: cells, marks };
}

/** @param {AbortSignal} signal */
async function fetchHint(signal) {
  const { board, marks, seconds } = state;
  write("hint-text", "Looking for the next step…");
  const hint = await ask("hint", { board, ...marks, seconds }, signal);
  if ("verdict" in hint) return write("hint-text", excuse(hint.verdict));
  shown = { hint, scene: sceneOf(hint) };
  set({ overlay: shown.scene });
  write("hint-text", hint.text);
  write("hint-apply", hint.technique === "mistake" ? "Take back" : "Do it");
  part("hint-apply").hidden = hint.technique === "solved";
}

function apply() {
  if (!shown) return;
  const { hint, scene } = shown;
  let { marks } = state;
  for (const cell of scene.faults ?? []) marks = withMark(marks, cell, null);
  for (const cell of hint.place) marks = withMark(marks, cell, "pieces");
  for (const cell of ruledOut(hint)) marks = withMark(marks, cell, "crosses");
  part("hint").focus();
  edit({ marks });
}

function reset() {
  hinting.cancel();
  shown = undefined;
  write("hint-text", "");
  part("hint-apply").hidden = true;
}

function press() {
  if (hinting.isRunning) return reset();
  set({ overlay: {}, ...(state.tab === "watch" && { tab: "solve" }) });
  if (state.problem) write("hint-text", sentence(`no hint: ${state.problem}`));
  else if (!hasGroups(state.board.rule))
    write("hint-text", "Kings have no hints: they have no rows to fill.");
  else hinting.run(fetchHint);
}

export function start() {
  on(["overlay"], () => state.overlay === shown?.scene || reset());
  on(["isServerLost"], () => shown || hinting.isRunning || reset());
  on(["isReady"], () => enable(part("hint"), state.isReady || state.problem !== ""));
  onPress(part("hint"), press);
  onPress(part("hint-apply"), apply);
}
