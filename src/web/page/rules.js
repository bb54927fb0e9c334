// What the menus must know of each rule. Who attacks whom is for the server to say.

/** @import { Board } from "./types.js" */

/** @type {Record<string, { name: string, text: string }>} `text` says who attacks whom. */
export const RULES = {
  linkedin: { name: "LinkedIn", text: "No two touch, even at a corner." },
  classic: { name: "Classic", text: "No two share a diagonal." },
  toroidal: { name: "Toroidal", text: "No two share a diagonal, which wraps round the edges." },
  super: { name: "Super", text: "No two share a diagonal or are a knight's move apart." },
  kings: { name: "Kings", text: "As many kings as rows, anywhere. No two touch." },
};

/** The rule for which region puzzles are made, and the only one that takes stars. */
export const PUZZLE_RULE = "linkedin";
export const MOST_STARS = 16;

/**
 * Whether rows, columns and regions each take a set number of pieces. Hints and grades rest on that.
 * @param {string} rule
 */
export const hasGroups = (rule) => rule !== "kings";

/** @param {Board} board */
export const pieceOf = ({ rule, stars }) => (stars > 1 ? "star" : hasGroups(rule) ? "queen" : "king");

/** @param {Board} board */
export function ruleText({ rule, stars, regions }) {
  if (!hasGroups(rule)) return RULES[rule].text;
  const groups = regions.length > 0 ? "row, column and region" : "row and column";
  return `${stars > 1 ? `${stars} stars` : "One queen"} in each ${groups}. ${RULES[rule].text}`;
}

/**
 * Whether the board loses nothing under another rule.
 * @param {Board} board
 * @param {string} rule
 */
export const suits = ({ regions, stars }, rule) =>
  (hasGroups(rule) || regions.length === 0) && (stars === 1 || rule === PUZZLE_RULE);

/**
 * @param {Board} board
 * @param {string} rule
 * @returns {Board} Without what that rule has no use for.
 */
export function withRule(board, rule) {
  const [regions, stars] = [hasGroups(rule) ? board.regions : [], rule === PUZZLE_RULE ? board.stars : 1];
  return { ...board, rule, regions, stars };
}
