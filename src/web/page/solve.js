// The Solve tab: the solutions one by one, or the nearest placement.

import { ask } from "./api.js";
import { enable, html, onPress, part, write } from "./dom.js";
import { on, set, state } from "./store.js";
import { Task } from "./task.js";
import { capital, cause, counted, digits } from "./words.js";

/** @import { Solved } from "./types.js" */

const solving = new Task((error) => say("The search failed", `${capital(cause(error))}.`));

/** @type {number[][]} The solutions so far, in the server's sequence. */
let found = [];
let shown = 0;
let isExhausted = false;

/**
 * @param {string} status
 * @param {string} detail
 */
function say(status, detail = "") {
  write("solve-status", status);
  write("solve-detail", detail);
}

function showButtons() {
  write("solve-start", solving.isRunning ? "Stop" : "Solve");
  enable(part("solve-start"), !state.survey.problem);
  enable(part("solve-previous"), !solving.isRunning && shown > 0);
  const mayBeMore = found.length > 0 && !isExhausted && state.verdict !== "unique";
  enable(part("solve-next"), !solving.isRunning && (shown + 1 < found.length || mayBeMore));
}

/** @param {number} index */
function showSolution(index) {
  shown = index;
  set({ solveScene: { pieces: found[index] } });
  const total = isExhausted || state.verdict === "unique" ? ` of ${digits(found.length)}` : "";
  say(`Solution ${digits(index + 1)}${total}`);
  showButtons();
}

/** @param {Solved} answer One that is not in the sequence of solutions. */
function showNearest({ outcome, pieces = [], conflicts = [], reason = "" }) {
  set({ solveScene: { pieces, conflicts: conflicts.map(({ cells }) => cells) } });
  part("conflicts").replaceChildren(...conflicts.map(({ text }) => html("li", {}, text)));
  const lack = state.board.size - pieces.length;
  const flaws = counted(conflicts.length, "conflict") + (lack > 0 ? `, and no room for ${lack} more` : "");
  const nearest = `The nearest placement found has ${flaws}.`;
  if (outcome === "none") say("No solution exists", `${capital(reason)}. ${nearest}`);
  else if (outcome === "stopped") say("Time ran out", `There may still be a solution. ${nearest}`);
  else say("A solution", "Local search found it. Paging through the others needs a longer time limit.");
}

/** @param {AbortSignal} signal */
async function findAnother(signal) {
  say("Searching…");
  const answer = await ask(
    "solve",
    { board: state.board, seconds: state.seconds, skip: found.length },
    signal,
  );
  if (answer.outcome === "solved" && answer.pieces) return showSolution(found.push(answer.pieces) - 1);
  if (found.length === 0) return showNearest(answer);
  isExhausted = answer.outcome === "none";
  showSolution(shown);
  write("solve-detail", isExhausted ? "There are no more." : "Time ran out before the next one.");
}

function search() {
  solving.run(findAnother).then(showButtons);
  showButtons();
}

function reset() {
  solving.cancel();
  [found, shown, isExhausted] = [[], 0, false];
  set({ solveScene: {} });
  part("conflicts").replaceChildren();
  say(
    "",
    state.survey.problem ? `${capital(state.survey.problem)}.` : "Completes the board around your pieces.",
  );
  showButtons();
}

export function start() {
  on(["board"], reset);
  on(["verdict"], showButtons);
  onPress(part("solve-start"), () => {
    const wasRunning = solving.isRunning;
    reset();
    if (!wasRunning) search();
  });
  onPress(part("solve-previous"), () => showSolution(shown - 1));
  onPress(part("solve-next"), () => (shown + 1 < found.length ? showSolution(shown + 1) : search()));
}
