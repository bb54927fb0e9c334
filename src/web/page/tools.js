// What each tool does to a cell.

import { cellName } from "./cells.js";
import { marked, painted, withMark } from "./edits.js";
import { current, edit } from "./history.js";
import { announce, notify } from "./notice.js";
import { hasGroups, pieceOf } from "./rules.js";
import { isPlaying, set, state } from "./store.js";
import { sentence } from "./words.js";

/** @import { Board, Work } from "./types.js" */

/**
 * Gives what it changes, and a word for that. The first cell of a stroke decides whether it adds or removes.
 * @typedef {(work: Work, cell: number, first: { adds?: boolean }) => [Partial<Work>, string]} Tool
 */

/** @type {Record<string, Tool>} */
const TOOLS = {
  piece({ board, marks }, cell) {
    const adds = !marks.pieces.includes(cell);
    const done = `${pieceOf(board)} ${adds ? "placed" : "removed"}`;
    return [{ marks: withMark(marks, cell, adds ? "pieces" : null) }, done];
  },
  cross({ board, marks }, cell, first) {
    if (marks.pieces.includes(cell)) return [{}, `holds a ${pieceOf(board)}`];
    const adds = (first.adds ??= !marks.crosses.includes(cell));
    return [
      { marks: withMark(marks, cell, adds ? "crosses" : null) },
      adds ? "crossed out" : "cross removed",
    ];
  },
  given({ board }, cell) {
    const adds = !board.given.includes(cell);
    return [{ board: marked(board, "given", cell, adds) }, `${pieceOf(board)} ${adds ? "given" : "removed"}`];
  },
  block({ board }, cell, first) {
    const adds = (first.adds ??= !board.blocked.includes(cell));
    return [{ board: marked(board, "blocked", cell, adds) }, adds ? "blocked" : "unblocked"];
  },
  paint({ board }, cell) {
    const done = state.brush ? `painted ${board.labels[state.brush - 1]}` : "erased";
    return [{ board: painted(board, cell, state.brush) }, done];
  },
};

/** @param {string} tool */
export const isDragged = (tool) => !["piece", "given"].includes(tool);

/**
 * Why a tool can do nothing on a cell, or "".
 * @param {Board} board
 * @param {number} cell
 * @param {string} tool
 */
export function whyClosed(board, cell, tool) {
  if (tool === "paint") return hasGroups(board.rule) ? "" : "takes no region under the Kings rule";
  if (tool !== "given" && board.given.includes(cell)) {
    return `holds a given ${pieceOf(board)}; to remove it, choose Edit and Give`;
  }
  if (tool !== "block" && board.blocked.includes(cell))
    return "is blocked; to open it, choose Edit and Block";
  return "";
}

/**
 * Starts a stroke, and gives the function that takes it over some cells.
 * @param {string} tool
 */
export function beginStroke(tool = state.tool) {
  const [stroke, first] = [{ isRecorded: false }, {}];
  // The search's pieces would hide the new mark.
  if (isPlaying() && state.tab === "watch") set({ tab: "solve" });
  return (/** @type {number[]} */ ...cells) => {
    let [work, said, isRefused] = [current(), "", true];
    for (const cell of cells) {
      const closed = whyClosed(work.board, cell, tool);
      const [changes, done] = closed ? [{}, closed] : TOOLS[tool](work, cell, first);
      [work, said] = [{ ...work, ...changes }, `${cellName(cell, work.board.size)} ${done}`];
      isRefused &&= closed !== "";
    }
    edit(work, stroke);
    if (isRefused && !stroke.isRecorded) notify(sentence(said));
    else announce(said);
  };
}
