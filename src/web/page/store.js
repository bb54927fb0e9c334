// The page's shared state. The board, the marks and the file change only through history.js.

import { NO_MARKS, emptyBoard } from "./edits.js";

/** @import { Attack, Collection, Heat, Scene, Survey, Threats, Work } from "./types.js" */

/** @type {Threats} */
const NO_THREATS = { attacked: [], at_fault: [] };

/** @type {Survey} Stands in until the server has seen a board. */
export const NO_SURVEY = { ...NO_THREATS, problem: null, qubo: null, play: { ...NO_THREATS, solved: false } };

export const state = {
  board: emptyBoard(1, "linkedin"),
  marks: NO_MARKS,
  /** @type {Collection | null} */
  file: null,
  /** @type {Work[]} What Undo brings back, the latest last. */
  past: [],
  /** @type {Work[]} What Redo does. */
  future: [],
  /** How many times one board has replaced another, as against being edited. */
  openings: 0,

  /** For a moment after an edit it is that of the board before, so that the shading does not flicker. */
  survey: NO_SURVEY,
  /** Whether the server has seen this very board, and can work on it. */
  isReady: false,
  /** Why it cannot. Empty if it can, or has not said. */
  problem: "",
  isWon: false,
  isServerLost: false,

  seconds: 10,
  tool: "piece",
  brush: 1,
  tab: "solve",
  view: "depth",
  /** @type {number[][]} The regions' colours, for a board that has none of its own. */
  palette: [],

  /** @type {Scene} A solution, a hint or a repair. */
  overlay: {},
  /** @type {Scene} */
  watchScene: {},
  /** @type {Heat[]} For each cell, or empty. */
  heat: [],
  /** @type {Attack[]} Those of the piece that is pointed at. */
  aim: [],
};

/** @typedef {keyof typeof state} Key */

/** @type {{ keys: Key[], listener: () => unknown }[]} */
const listeners = [];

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

/** The other tools edit the puzzle. */
export const isPlaying = () => ["piece", "cross"].includes(state.tool);

export const beginPlaying = () => isPlaying() || set({ tool: "piece" });

/** @type {Key[]} All that decides which pieces are in sight. */
export const SIGHT = ["board", "marks", "tool", "tab", "overlay", "watchScene"];

/** What lies over the board now. The tab of files keeps the solution in sight, to be saved with it. */
export const scene = () => (state.tab === "watch" ? state.watchScene : state.overlay);

/** The player's marks make way for editing, and for the pieces of a search. */
export const showsMarks = () => isPlaying() && !scene().pieces;

/** The pieces in sight besides the given ones. */
export const piecesInSight = () => (showsMarks() ? state.marks.pieces : (scene().pieces ?? []));

/** @returns {Threats} */
export const threats = () => (showsMarks() ? state.survey.play : state.survey);
