// Numbers, times and cells, as people say them.

/** @import { Board } from "./types.js" */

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

/** @param {number} seconds */
export function time(seconds) {
  const units = { years: 31_557_600, days: 86_400, h: 3600, min: 60, s: 1 };
  const [unit, length] = Object.entries(units).find(([, length]) => seconds >= length) ?? ["ms", 0.001];
  return `${(seconds / length).toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}

/** @param {Board} board */
export const describe = ({ size, rule, title }) => `${title && `${title}, `}${size} × ${size}, ${rule} rule`;

/**
 * Why a cell is closed, for each kind of attack that the server names.
 * @param {string} attack
 * @param {string} attacker
 */
export const because = (attack, attacker) =>
  attack === "touching" ? `touches ${attacker}` : `same ${attack} as ${attacker}`;

/** @param {unknown} error */
export const cause = (error) => (error instanceof Error ? error.message : String(error));
