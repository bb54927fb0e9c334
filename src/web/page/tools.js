// What each tool does to a cell.

import { cellName } from "./cells.js";
import { marked, painted } from "./edits.js";
import { whyAttacked } from "./looks.js";
import { announce } from "./notice.js";
import { edit, state } from "./store.js";

/** @import { Board } from "./types.js" */

/** @typedef {(board: Board, cell: number) => [Board, string]} Tool Gives the new board, and what it did. */

/** @type {Tool} */
function togglePiece(board, cell) {
  const { piece, attacked } = state.survey;
  if (board.given.includes(cell)) return [marked(board, "given", cell, false), `${piece} removed`];
  if (board.blocked.includes(cell)) return [board, "closed: blocked"];
  const attack = attacked.find((each) => each.cell === cell);
  if (attack) return [board, `closed: ${whyAttacked(attack)}`];
  return [marked(board, "given", cell, true), `${piece} placed`];
}

/**
 * The first cell decides whether a stroke blocks or unblocks.
 * @returns {Tool}
 */
function blocker() {
  /** @type {boolean | undefined} */
  let blocks;
  return (board, cell) => {
    if (board.given.includes(cell)) return [board, `holds a ${state.survey.piece}`];
    blocks ??= !board.blocked.includes(cell);
    return [marked(board, "blocked", cell, blocks), blocks ? "blocked" : "unblocked"];
  };
}

/**
 * @param {number} region
 * @returns {Tool}
 */
function brush(region) {
  return (board, cell) => [
    painted(board, cell, region),
    region ? `painted ${board.labels[region - 1]}` : "erased",
  ];
}

/** Starts a stroke of the chosen tool, and gives the function that takes it over a cell. */
export function beginStroke() {
  const tool = { block: blocker(), paint: brush(state.brush) }[state.tool] ?? togglePiece;
  const stroke = { isUndoable: false };
  return (/** @type {number} */ cell) =>
    edit((before) => {
      const [board, done] = tool(before, cell);
      announce(`${cellName(cell, board.size)} ${done}`);
      return board;
    }, stroke);
}
