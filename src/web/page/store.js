// The page's shared state, and the one way in which the board changes.

import { ask } from "./api.js";
import { emptyBoard } from "./edits.js";
import { report } from "./notice.js";

/** @import { Attack, Board, Heat, Scene, Survey } from "./types.js" */

export const state = {
  board: emptyBoard(1, "linkedin"),
  /** @type {Survey} Always that of `board`. */
  survey: { piece: "queen", problem: "there is no board yet", attacked: [], at_fault: [], qubo: null },
  /** @type {Board[]} */
  past: [],
  verdict: "",
  seconds: 10,
  tool: "piece",
  brush: 1,
  tab: "solve",
  view: "depth",
  /** @type {string[]} */
  colours: [],
  /** @type {Scene} */
  solveScene: {},
  /** @type {Scene} */
  watchScene: {},
  /** @type {Heat[]} For each cell, or empty. */
  heat: [],
  /** @type {Attack[]} Those of the piece that is pointed at. */
  aim: [],
};

/** @typedef {keyof typeof state} Key */

const MOST_UNDOS = 200;

/** @type {{ keys: Key[], listener: () => unknown }[]} */
const listeners = [];
let edits = Promise.resolve();

/**
 * @param {Key[]} keys
 * @param {() => unknown} listener Called after any of them is set.
 */
export function on(keys, listener) {
  listeners.push({ keys, listener });
}

/** @param {Partial<typeof state>} changes */
export function set(changes) {
  Object.assign(state, changes);
  for (const { keys, listener } of listeners) if (keys.some((key) => key in changes)) listener();
}

/** What lies over the board now. The tab of files keeps the solution in sight, to be saved with it. */
export const scene = () => (state.tab === "watch" ? state.watchScene : state.solveScene);

/**
 * Edits take turns, so that each sees what the server said of the one before.
 * @param {() => { board: Board, past: Board[] }} next
 */
function advance(next) {
  const apply = async () => {
    const { board, past } = next();
    if (board === state.board) return;
    const survey = await ask("board", { board });
    set({ board, survey, past, verdict: "", solveScene: {}, watchScene: {}, heat: [], aim: [] });
  };
  edits = edits.then(apply).catch(report);
  return edits;
}

/**
 * @param {(board: Board) => Board} change
 * @param {{ isUndoable: boolean }} [stroke] Shared by edits that are undone together.
 */
export function edit(change, stroke = { isUndoable: false }) {
  return advance(() => {
    const board = change(state.board);
    const past = stroke.isUndoable ? state.past : [...state.past, state.board].slice(-MOST_UNDOS);
    stroke.isUndoable ||= board !== state.board;
    return { board, past };
  });
}

export function undo() {
  return advance(() => ({ board: state.past.at(-1) ?? state.board, past: state.past.slice(0, -1) }));
}
