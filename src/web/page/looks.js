// How each cell looks, and what a screen reader says of it.

import { cellName, colourOf, upTo } from "./cells.js";
import { scene, state } from "./store.js";
import { because } from "./words.js";

/**
 * @typedef {object} Look
 * @property {string} fill
 * @property {string} classes
 * @property {{ id: string, classes: string, text: string }} [symbol]
 * @property {string} tag The region's label, if this cell shows it.
 * @property {import("./types.js").Heat} [heat]
 * @property {boolean} isClosed Whether the tool can do nothing here.
 * @property {string} speech
 */

/** Above this size a label on every cell is only noise. */
const LARGEST_TAGGED_ALL_OVER = 16;

/**
 * @param {number} cell
 * @param {number[]} faults
 * @returns {Look["symbol"]}
 */
function symbolOn(cell, faults) {
  const { board, survey } = state;
  const { pieces, marks } = scene();
  if (board.given.includes(cell) || pieces?.includes(cell)) {
    const kind = board.given.includes(cell) ? "given" : "found";
    const [fault, conflict] = faults.includes(cell) ? [" fault", " in conflict"] : ["", ""];
    return { id: survey.piece, classes: kind + fault, text: `${kind} ${survey.piece}${conflict}` };
  }
  if (board.blocked.includes(cell)) return { id: "blocked", classes: "blocked", text: "blocked" };
  const mark = marks?.get(cell);
  return mark && { id: mark.symbol, classes: mark.symbol, text: mark.text };
}

/** @param {import("./types.js").Attack} attack */
export function whyAttacked({ by, attack }) {
  return because(attack, `the ${state.survey.piece} on ${cellName(by, state.board.size)}`);
}

/** @returns {Look[]} */
export function looks() {
  const { board, survey, tool } = state;
  const attacks = new Map(survey.attacked.map((attack) => [attack.cell, attack]));
  const aimed = new Set(state.aim.map(({ cell }) => cell));
  const faults = [...survey.at_fault, ...(scene().conflicts ?? []).flat()];
  const tagsAll = tool === "paint" && board.size <= LARGEST_TAGGED_ALL_OVER;
  return upTo(board.size ** 2).map((cell) => {
    const [symbol, attack, heat] = [symbolOn(cell, faults), attacks.get(cell), state.heat[cell - 1]];
    const region = board.regions[cell - 1];
    const label = board.labels[region - 1];
    const isClosed = !board.given.includes(cell) && (attacks.has(cell) || board.blocked.includes(cell));
    const classes = [
      attack && "attacked",
      symbol && "marked",
      heat && `hot ${heat.kind}`,
      scene().spotlight?.includes(cell) === false && "dimmed",
      aimed.has(cell) && "aimed",
      scene().cursor === cell && "cursor",
    ];
    const speech = [
      cellName(cell, board.size),
      region === 0 ? "no region" : region && `region ${label}`,
      symbol?.text,
      attack && whyAttacked(attack),
      heat?.text,
    ];
    return {
      fill: colourOf(board, cell, state.colours),
      classes: ["cell", ...classes].filter(Boolean).join(" "),
      symbol,
      tag: region && (tagsAll || board.regions.indexOf(region) === cell - 1) ? label : "",
      heat,
      isClosed: tool === "piece" && isClosed,
      speech: speech.filter(Boolean).join(", "),
    };
  });
}
