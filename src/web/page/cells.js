// Where a cell lies, and its colour.

/** @import { Board } from "./types.js" */

const CHEQUER = ["#f4ead5", "#e0cbab"];
export const UNPAINTED = "#f1f0ec";

/**
 * The numbers from 1 to `last`.
 * @param {number} last
 */
export const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

/**
 * The row and the column, from 0.
 * @param {number} cell
 * @param {number} size
 */
export const place = (cell, size) => ({ row: Math.floor((cell - 1) / size), column: (cell - 1) % size });

/**
 * The cell at a row and a column from 0, or the nearest one on the board.
 * @param {number} row
 * @param {number} column
 * @param {number} size
 */
export function cellAt(row, column, size) {
  const within = (/** @type {number} */ index) => Math.max(0, Math.min(size - 1, Math.floor(index)));
  return within(row) * size + within(column) + 1;
}

/**
 * `row,column`, from 1.
 * @param {number} cell
 * @param {number} size
 */
export function cellName(cell, size) {
  const { row, column } = place(cell, size);
  return `${row + 1},${column + 1}`;
}

/**
 * @param {Board} board
 * @param {number} cell
 * @param {string[]} colours
 */
export function colourOf({ regions, size }, cell, colours) {
  if (regions.length) return colours[regions[cell - 1] - 1] ?? UNPAINTED;
  const { row, column } = place(cell, size);
  return CHEQUER[(row + column) % 2];
}
