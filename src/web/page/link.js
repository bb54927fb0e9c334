// A board and its marks as the end of the page's address, from the `#` on.

import { emptyBoard, fitted } from "./edits.js";
import { MOST_STARS, PUZZLE_RULE, RULES, suits } from "./rules.js";
import { state } from "./store.js";

/** @import { Work } from "./types.js" */

const RADIX = 36;

/** @param {Pick<Work, "board" | "marks">} work */
export function encode({ board, marks }) {
  const hasOwnLabels = String(board.labels) !== String(emptyBoard(board.size, board.rule).labels);
  const fields = {
    size: String(board.size),
    rule: board.rule,
    stars: board.stars > 1 ? String(board.stars) : "",
    title: board.title,
    regions: board.regions.map((region) => region.toString(RADIX)).join(""),
    labels: hasOwnLabels ? JSON.stringify(board.labels) : "",
    colours: board.colours
      .flatMap((levels) => levels.map((level) => level.toString(16).padStart(2, "0")))
      .join(""),
    given: board.given.join("."),
    blocked: board.blocked.join("."),
    pieces: marks.pieces.join("."),
    crosses: marks.crosses.join("."),
  };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

/**
 * @param {boolean} holds
 * @param {string} field
 */
function demand(holds, field) {
  if (!holds) throw new Error(`this link holds no board: its ${field} cannot be read. Was it cut short?`);
}

/**
 * @param {number} number
 * @param {number} most
 */
const isFromOneTo = (number, most) => Number.isInteger(number) && number >= 1 && number <= most;

/** @param {string} text */
function listIn(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/**
 * @param {string} hash
 * @returns {Work}
 */
export function decode(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const text = (/** @type {string} */ name) => fields.get(name) ?? "";
  const [size, rule, stars] = [Number(text("size")), text("rule") || PUZZLE_RULE, Number(text("stars") || 1)];
  demand(isFromOneTo(size, state.palette.length), "size");
  demand(Object.hasOwn(RULES, rule), "rule");
  const empty = { ...emptyBoard(size, rule), stars, title: text("title") };
  demand(isFromOneTo(stars, MOST_STARS) && suits(empty, rule), "stars");
  const regions = [...text("regions")].map((digit) => parseInt(digit, RADIX));
  demand([0, size ** 2].includes(regions.length) && regions.every((region) => region <= size), "regions");
  const labels = text("labels") ? listIn(text("labels")) : empty.labels;
  demand(Array.isArray(labels) && labels.length === size, "labels");
  demand(new RegExp(`^([0-9a-f]{${6 * size}})?$`).test(text("colours")), "colours");
  const colours = [...text("colours").matchAll(/(..)(..)(..)/g)].map(([, ...levels]) =>
    levels.map((level) => parseInt(level, 16)),
  );
  const [given, blocked, pieces, crosses] = ["given", "blocked", "pieces", "crosses"].map((name) => {
    const cells = text(name).split(".").filter(Boolean).map(Number);
    demand(
      cells.every((cell) => isFromOneTo(cell, size ** 2)),
      `${name} list`,
    );
    return [...new Set(cells)];
  });
  const board = { ...empty, regions, labels: labels.map(String), colours, given, blocked };
  return { board, marks: fitted({ pieces, crosses }, board), file: null };
}

/**
 * The part that holds the board, if `text` is a link to this page on any port.
 * @param {string} text
 */
export const hashIn = (text) => /^\s*(?:[^\s#]+\/)?(#size=\S*)\s*$/.exec(text)?.[1];
