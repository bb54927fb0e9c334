// The one way in which the user's work changes, and the way back. No change waits for the server.

import { NO_MARKS, fitted, hasMarks } from "./edits.js";
import { NO_SURVEY, beginPlaying, set, state } from "./store.js";

/** @import { Board, Work } from "./types.js" */

const MOST_UNDOS = 200;

/** @returns {Work} */
export const current = () => ({ board: state.board, marks: state.marks, file: state.file });

/**
 * Puts `work` on the page, and takes away all that was said of the work before.
 * @param {Work} work
 * @param {Partial<typeof state>} more
 */
export function show({ board, marks, file }, more) {
  const isResized = board.size !== state.board.size;
  set({
    ...(board !== state.board && { board, isReady: false, problem: "", watchScene: {}, heat: [] }),
    ...(isResized && { survey: NO_SURVEY }),
    ...(file !== state.file && { file }),
    marks,
    isWon: false,
    overlay: {},
    aim: [],
    ...more,
  });
}

const recorded = () => ({ past: [...state.past, current()].slice(-MOST_UNDOS), future: [] });

/**
 * @param {Partial<Work>} changes
 * @param {{ isRecorded: boolean }} [stroke] Shared by edits that are undone together.
 */
export function edit(changes, stroke = { isRecorded: false }) {
  const { board, marks, file } = { ...current(), ...changes };
  if (board === state.board && marks === state.marks) return;
  show({ board, marks: fitted(marks, board), file }, stroke.isRecorded ? {} : recorded());
  stroke.isRecorded = true;
}

/**
 * Replaces the board by another, so that the browser's Back leads to the old one as Undo does.
 * @param {Partial<Work> & { board: Board }} work
 */
export function open({ board, marks = NO_MARKS, file = null }) {
  const isSameFile = file !== null && file.opened === state.file?.opened;
  show({ board, marks: fitted(marks, board), file }, { ...recorded(), openings: state.openings + 1 });
  // A game that arrives should be seen, but whoever goes through a file keeps the tool in hand.
  if (hasMarks(marks) && !isSameFile) beginPlaying();
}

/**
 * @param {"past" | "future"} from
 * @param {"past" | "future"} to
 */
function travel(from, to) {
  const work = state[from].at(-1);
  if (!work) return;
  // A change to the marks alone would not be seen while editing.
  if (work.board === state.board) beginPlaying();
  show(work, { [from]: state[from].slice(0, -1), [to]: [...state[to], current()] });
}

export const undo = () => travel("past", "future");
export const redo = () => travel("future", "past");
