// Where a cell lies, and its colour.

/** @import { Board } from "./types.js" */

const CHEQUER = [
  [244, 234, 213],
  [224, 203, 171],
];
export const UNPAINTED = [241, 240, 236];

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
 * @param {number[][]} palette
 */
export const regionColours = ({ colours, size }, palette) =>
  colours.length ? colours : palette.slice(0, size);

/**
 * Red, green and blue.
 * @param {Board} board
 * @param {number} cell
 * @param {number[][]} palette
 */
export function colourOf(board, cell, palette) {
  const { regions, size } = board;
  if (regions.length) return regionColours(board, palette)[regions[cell - 1] - 1] ?? UNPAINTED;
  const { row, column } = place(cell, size);
  return CHEQUER[(row + column) % 2];
}

/** @param {number[]} colour */
export const paint = (colour) => `rgb(${colour.join(" ")})`;

/**
 * Whether dark ink would be lost on it, as on some colours that files bring.
 * @param {number[]} colour
 */
export const isDark = ([red, green, blue]) => 3 * red + 6 * green + blue < 950;
