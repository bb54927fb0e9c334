// Numbers, times and cells, as people say them.

import { cellName } from "./cells.js";
import { pieceOf } from "./rules.js";

/** @import { Attack, Board } from "./types.js" */

/** @param {string | number | bigint} count */
export const digits = (count) => BigInt(count).toLocaleString("en");

/**
 * `1 step`, `2 steps`.
 * @param {string | number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${digits(count)} ${noun}${String(count) === "1" ? "" : "s"}`;

/** @param {number} number */
export const rough = (number) => number.toLocaleString("en", { notation: "compact" });

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text Empty stays empty. */
export const sentence = (text) => text && `${capital(text)}.`;

/** @param {number} seconds */
export function time(seconds) {
  const units = { years: 31_557_600, days: 86_400, h: 3600, min: 60, s: 1 };
  const [unit, length] = Object.entries(units).find(([, length]) => seconds >= length) ?? ["ms", 0.001];
  return `${(seconds / length).toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}

/** @param {Board} board */
export function describe({ size, rule, stars, title }) {
  return [title, `${size} × ${size}`, `${rule} rule`, stars > 1 && `${stars} stars`]
    .filter(Boolean)
    .join(", ");
}

/**
 * @param {Attack} attack
 * @param {Board} board
 */
export function whyAttacked({ by, attack }, board) {
  const attacker = `the ${pieceOf(board)} on ${cellName(by, board.size)}`;
  if (attack === "touching") return `touches ${attacker}`;
  if (attack === "knight") return `a knight's move from ${attacker}`;
  return board.stars > 1 ? `its ${attack} has ${board.stars} stars already` : `same ${attack} as ${attacker}`;
}

/** @param {unknown} error */
export const cause = (error) => (error instanceof Error ? error.message : String(error));
