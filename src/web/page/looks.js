// How each cell looks, and what a screen reader says of it.

import { cellName, colourOf, isDark, paint, upTo } from "./cells.js";
import { pieceOf } from "./rules.js";
import { scene, showsMarks, state, threats } from "./store.js";
import { whyClosed } from "./tools.js";
import { capital, whyAttacked } from "./words.js";

/**
 * @typedef {object} Look
 * @property {string} fill
 * @property {string} classes
 * @property {{ id: string, classes: string, text: string }} [symbol]
 * @property {string} tag The region's label, if this cell shows it.
 * @property {import("./types.js").Heat} [heat]
 * @property {boolean} isClosed Whether the tool can do nothing here.
 * @property {string} tip Why it is shaded or closed.
 * @property {string} speech
 */

/** Above this size a label on every cell is only noise. */
const LARGEST_TAGGED_ALL_OVER = 16;

/**
 * @param {number} cell
 * @returns {Look["symbol"]}
 */
function symbolOn(cell) {
  const { board, marks } = state;
  const piece = pieceOf(board);
  if (board.given.includes(cell)) return { id: piece, classes: "given", text: `given ${piece}` };
  if (scene().pieces?.includes(cell)) return { id: piece, classes: "found", text: `found ${piece}` };
  if (board.blocked.includes(cell)) return { id: "cross", classes: "blocked", text: "blocked" };
  const mark = scene().marks?.get(cell);
  if (mark)
    return { id: mark.symbol === "hinted" ? piece : mark.symbol, classes: mark.symbol, text: mark.text };
  if (!showsMarks()) return;
  if (marks.pieces.includes(cell)) return { id: piece, classes: "played", text: `your ${piece}` };
  if (marks.crosses.includes(cell)) return { id: "cross", classes: "crossed", text: "your cross" };
}

/**
 * @param {number} cell
 * @param {number[]} conflicting
 * @returns {Look["symbol"]}
 */
function judgedSymbolOn(cell, conflicting) {
  const symbol = symbolOn(cell);
  const fault = conflicting.includes(cell) ? "in conflict" : scene().faults?.includes(cell) && "is wrong";
  if (!symbol || !fault) return symbol;
  return { ...symbol, classes: `${symbol.classes} fault`, text: `${symbol.text} ${fault}` };
}

/** @returns {Look[]} */
export function looks() {
  const { board, tool } = state;
  const { conflicts = [], spotlight, reason, cursor } = scene();
  const attacks = new Map(threats().attacked.map((attack) => [attack.cell, attack]));
  const aimed = new Set(state.aim.map(({ cell }) => cell));
  const conflicting = [...threats().at_fault, ...conflicts.flat()];
  const tagsAll = tool === "paint" && board.size <= LARGEST_TAGGED_ALL_OVER;
  return upTo(board.size ** 2).map((cell) => {
    const [symbol, attack, heat] = [
      judgedSymbolOn(cell, conflicting),
      attacks.get(cell),
      state.heat[cell - 1],
    ];
    const [name, colour] = [cellName(cell, board.size), colourOf(board, cell, state.palette)];
    const [closed, attacked] = [whyClosed(board, cell, tool), attack ? whyAttacked(attack, board) : ""];
    const region = board.regions[cell - 1];
    const label = board.labels[region - 1];
    const classes = [
      attack && "attacked",
      symbol && "marked",
      isDark(colour) && "dark",
      heat && `hot ${heat.kind}`,
      spotlight?.includes(cell) === false && "dimmed",
      reason?.includes(cell) && "reason",
      aimed.has(cell) && "aimed",
      cursor === cell && "cursor",
    ];
    const speech = [name, region === 0 ? "no region" : region && `region ${label}`, symbol?.text, attacked];
    return {
      fill: paint(colour),
      classes: ["cell", ...classes].filter(Boolean).join(" "),
      symbol,
      tag: region && (tagsAll || board.regions.indexOf(region) === cell - 1) ? label : "",
      heat,
      isClosed: closed !== "",
      tip: closed ? `${name} ${closed}` : capital(attacked),
      speech: [...speech, heat?.text].filter(Boolean).join(", "),
    };
  });
}
