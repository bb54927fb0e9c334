// The Solve tab: the solutions one by one, or the nearest placement.

import { ask } from "./api.js";
import { enable, html, onPress, part, write } from "./dom.js";
import { pieceOf } from "./rules.js";
import { on, set, state } from "./store.js";
import { Task } from "./task.js";
import { cause, counted, digits, sentence } from "./words.js";

/** @import { Scene, Solved } from "./types.js" */

/** It keeps one solution ahead of the user, and so knows the last one for what it is. */
const solving = new Task((error) => giveUp(`The search failed: ${cause(error)}.`));

/** @type {number[][]} The solutions so far, in the server's sequence. */
let found = [];
let shown = -1;
let isExhausted = false;
/** Whether the user has asked for a solution that is not yet found. */
let isWaiting = false;
/** @type {Scene | undefined} */
let ownScene;

/**
 * @param {string} status
 * @param {string} detail
 */
function say(status, detail = "") {
  write("solve-status", status);
  write("solve-detail", detail);
  write("solve-start", isWaiting ? "Stop" : "Solve");
  enable(part("solve-start"), state.isReady);
  enable(part("solve-previous"), !isWaiting && shown > 0);
  enable(part("solve-next"), !isWaiting && shown >= 0 && (shown + 1 < found.length || !isExhausted));
  enable(part("solve-hide"), ownScene !== undefined);
}

/** @param {string} detail */
function sayWhich(detail = "") {
  const total = isExhausted ? ` of ${digits(found.length)}` : "";
  say(shown < 0 ? "" : `Solution ${digits(shown + 1)}${total}`, detail);
}

/** @param {Scene} scene */
function lay(scene) {
  isWaiting = false;
  set({ overlay: (ownScene = scene) });
}

/** @param {string} reason Why the next solution does not come. It is told only to one who waits for it. */
function giveUp(reason) {
  const wasWaiting = isWaiting;
  isWaiting = false;
  sayWhich(wasWaiting ? reason : "");
}

/** @param {Solved} answer One that is not in the sequence of solutions. */
function showNearest({ outcome, pieces = [], conflicts = [], reason = "" }) {
  lay({ pieces, conflicts: conflicts.map(({ cells }) => cells) });
  part("conflicts").replaceChildren(...conflicts.map(({ text }) => html("li", {}, text)));
  const lack = state.board.size * state.board.stars - pieces.length;
  const flaws = counted(conflicts.length, "conflict") + (lack > 0 ? `, and no room for ${lack} more` : "");
  const nearest = `The nearest placement found has ${flaws}.`;
  if (outcome === "none") say("No solution exists", `${sentence(reason)} ${nearest}`);
  else if (outcome === "stopped") say("Time ran out", `There may still be a solution. ${nearest}`);
  else say("A solution", "Local search found it. Paging through the others needs a longer time limit.");
}

/** @param {AbortSignal} signal */
async function findAnother(signal) {
  const { board, seconds } = state;
  const answer = await ask("solve", { board, seconds, skip: found.length }, signal);
  if (answer.outcome === "solved" && answer.pieces) {
    found.push(answer.pieces);
    if (isWaiting) turnTo(shown + 1);
  } else if (found.length === 0) {
    showNearest(answer);
  } else {
    isExhausted = answer.outcome === "none";
    giveUp(isExhausted ? "There are no more." : "Time ran out before the next one.");
  }
}

/** @param {number} index */
function turnTo(index) {
  const wasWaiting = isWaiting;
  isWaiting = index === found.length;
  if (!isWaiting) lay({ pieces: found[(shown = index)] });
  sayWhich(isWaiting ? "Searching…" : "");
  const isSearching = solving.isRunning && !wasWaiting;
  if (shown + 1 === found.length && !isExhausted && !isSearching) solving.run(findAnother);
}

function sayIdle() {
  say("", sentence(state.problem) || `Completes the puzzle around its given ${pieceOf(state.board)}s.`);
}

function reset() {
  solving.cancel();
  [found, shown, isExhausted, isWaiting, ownScene] = [[], -1, false, false, undefined];
  part("conflicts").replaceChildren();
  sayIdle();
}

function startOrStop() {
  if (isWaiting) {
    solving.cancel();
    return giveUp("Stopped.");
  }
  set({ overlay: {} });
  turnTo(0);
}

function showLegend() {
  for (const symbol of part("solve-legend").querySelectorAll("use")) {
    symbol.setAttribute("href", `#${pieceOf(state.board)}`);
  }
}

export function start() {
  on(["overlay"], () => state.overlay === ownScene || reset());
  on(["isReady"], () => ownScene || isWaiting || sayIdle());
  on(["board"], showLegend);
  onPress(part("solve-start"), startOrStop);
  onPress(part("solve-previous"), () => turnTo(shown - 1));
  onPress(part("solve-next"), () => turnTo(shown + 1));
  onPress(part("solve-hide"), () => set({ overlay: {} }));
}
