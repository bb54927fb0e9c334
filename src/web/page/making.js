// The New tab: a puzzle with one solution, by size, grade and stars.

import { ask } from "./api.js";
import { find, onPress, part, write } from "./dom.js";
import { open } from "./history.js";
import { offerSizes } from "./setup.js";
import { beginPlaying, on, state } from "./store.js";
import { Task } from "./task.js";
import { cause, sentence } from "./words.js";

const SEEDS = 1_000_000;
const USUAL_SIZE = 8;
const SHORTFALLS = {
  stopped: "Time ran out. Choose a longer limit, another size or an easier grade.",
  "gave-up": "None was found: such boards are rare, or do not exist. Try again, or choose another kind.",
};

const making = new Task(
  (error) => write("make-status", sentence(cause(error))),
  () => {
    write("make", making.isRunning ? "Stop" : "New board");
    if (making.isRunning) write("make-status", "Making a board…");
  },
);

/** @param {string} id */
const chosen = (id) => find(id, HTMLSelectElement).value;

/** @param {AbortSignal} signal */
async function make(signal) {
  const [size, stars] = [Number(chosen("make-size")), Number(chosen("make-stars"))];
  const wish = { size, stars, grade: chosen("make-grade") || null, seed: Math.floor(Math.random() * SEEDS) };
  const answer = await ask("generate", { ...wish, seconds: state.seconds }, signal);
  if (answer.outcome !== "found") return write("make-status", SHORTFALLS[answer.outcome]);
  open({ board: { ...answer.board, title: `Puzzle ${wish.seed}` } });
  beginPlaying();
  write("make-status", "");
  part("frame").scrollIntoView({ block: "nearest" });
}

export function start() {
  offerSizes("make-size", USUAL_SIZE);
  on(["board", "isServerLost"], () => making.isRunning || write("make-status", ""));
  onPress(part("make"), () => {
    write("make-status", "");
    making.toggle(make);
  });
}
