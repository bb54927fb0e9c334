// Shows the server each change, and learns what is attacked, what is wrong and whether the game is won.

import { ask } from "./api.js";
import { NO_SURVEY, on, set, state } from "./store.js";
import { Task } from "./task.js";
import { cause } from "./words.js";

/** The shading of the board before may stay this long, in milliseconds. */
const GRACE = 400;

const surveying = new Task((error) => set({ survey: NO_SURVEY, isReady: false, problem: cause(error) }));
let staling = 0;

/** @param {boolean} isAfresh Whether to start again all the work that waits for `isReady`. */
function look(isAfresh) {
  const { board, marks } = state;
  staling ||= setTimeout(() => set({ survey: NO_SURVEY }), GRACE);
  surveying.run(async (signal) => {
    const survey = await ask("board", { board, pieces: marks.pieces }, signal);
    clearTimeout(staling);
    staling = 0;
    set({ survey, isWon: survey.play.solved && marks.pieces.length > 0 });
    if (isAfresh || !state.isReady) set({ isReady: !survey.problem, problem: survey.problem ?? "" });
  });
}

export function start() {
  on(["board", "marks"], () => look(false));
  on(["isServerLost"], () => state.isServerLost || look(true));
}
