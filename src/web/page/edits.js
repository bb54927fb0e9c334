// Changes to a board or to a player's marks. Each gives a new one, or the same one if there is nothing to do.

import { upTo } from "./cells.js";

/** @import { Board, Marks } from "./types.js" */

/** @type {Marks} */
export const NO_MARKS = { pieces: [], crosses: [] };

/** @param {Marks} marks */
export const hasMarks = ({ pieces, crosses }) => pieces.length + crosses.length > 0;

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
  const labels = upTo(size).map(letters);
  return { size, rule, stars: 1, regions: [], labels, colours: [], given: [], blocked: [], title: "" };
}

/**
 * The server numbers regions as they appear. Those with the page's own letters get their colours back.
 * @param {Board} board
 * @returns {Board}
 */
export function lettered(board) {
  const labels = upTo(board.size).map(letters);
  if (board.colours.length > 0 || !board.labels.every((label) => labels.includes(label))) return board;
  const regions = board.regions.map((region) => labels.indexOf(board.labels[region - 1]) + 1);
  return { ...board, labels, regions };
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

/**
 * @param {Marks} marks
 * @param {(cell: number) => boolean} stays
 * @returns {Marks}
 */
function only(marks, stays) {
  if ([...marks.pieces, ...marks.crosses].every(stays)) return marks;
  return { pieces: marks.pieces.filter(stays), crosses: marks.crosses.filter(stays) };
}

/**
 * The marks stay in the order in which they were made.
 * @param {Marks} marks
 * @param {number} cell
 * @param {keyof Marks | null} list Null leaves the cell bare.
 * @returns {Marks}
 */
export function withMark(marks, cell, list) {
  if (list && marks[list].includes(cell)) return marks;
  const others = only(marks, (other) => other !== cell);
  return list ? { ...others, [list]: [...others[list], cell] } : others;
}

/**
 * Without those on cells that the puzzle itself has settled.
 * @param {Marks} marks
 * @param {Board} board
 */
export const fitted = (marks, { given, blocked }) =>
  only(marks, (cell) => !given.includes(cell) && !blocked.includes(cell));
