// Changes to a board. Each gives a new board, or the same one if there is nothing to do.

import { upTo } from "./cells.js";

/** @import { Board } from "./types.js" */

/**
 * A to Z, then AA onwards.
 * @param {number} region
 */
const letters = (region) => (region > 26 ? "A" : "") + String.fromCharCode(65 + ((region - 1) % 26));

/**
 * @param {number} size
 * @param {string} rule
 * @returns {Board}
 */
export function emptyBoard(size, rule) {
  return { size, rule, regions: [], labels: upTo(size).map(letters), given: [], blocked: [], title: "" };
}

/**
 * @param {Board} board
 * @param {"given" | "blocked"} list
 * @param {number} cell
 * @param {boolean} isIn
 * @returns {Board}
 */
export function marked(board, list, cell, isIn) {
  if (board[list].includes(cell) === isIn) return board;
  const others = board[list].filter((other) => other !== cell);
  return { ...board, [list]: isIn ? [...others, cell].sort((one, other) => one - other) : others };
}

/**
 * @param {Board} board
 * @param {number} cell
 * @param {number} region 0 erases.
 * @returns {Board}
 */
export function painted(board, cell, region) {
  if ((board.regions[cell - 1] ?? 0) === region) return board;
  const regions = upTo(board.size ** 2).map((each) =>
    each === cell ? region : (board.regions[each - 1] ?? 0),
  );
  return { ...board, regions: regions.some(Boolean) ? regions : [] };
}
