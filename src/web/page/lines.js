// Draws over the cells: the regions' borders and the lines of attack. A cell is 1 wide.

import { place, upTo } from "./cells.js";
import { find } from "./dom.js";
import { SIGHT, on, scene, state, threats } from "./store.js";

/** A line stops this short of a piece's centre, so that it does not cover the piece. */
const CLEARANCE = 0.4;

/**
 * @param {string} id
 * @param {string[]} strokes
 */
const trace = (id, strokes) => find(id, SVGPathElement).setAttribute("d", strokes.join(""));

function drawBorders() {
  const { size, regions } = state.board;
  find("lines", SVGSVGElement).setAttribute("viewBox", `0 0 ${size} ${size}`);
  const edges = upTo(regions.length).flatMap((cell) => {
    const { row, column } = place(cell, size);
    const differs = (/** @type {number} */ back) => regions[cell - 1] !== regions[cell - 1 - back];
    const corner = `M${column} ${row}`;
    return [column > 0 && differs(1) ? `${corner}v1` : "", row > 0 && differs(size) ? `${corner}h1` : ""];
  });
  trace("borders", edges);
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} short How far before the centre of `to` it ends.
 */
function line(from, to, short) {
  const [start, end] = [from, to].map((cell) => place(cell, state.board.size));
  const [down, across] = [end.row - start.row, end.column - start.column];
  const length = Math.hypot(down, across);
  const point = (/** @type {number} */ along) =>
    `${start.column + 0.5 + (across * along) / length} ${start.row + 0.5 + (down * along) / length}`;
  return `M${point(CLEARANCE)}L${point(length - short)}`;
}

/**
 * A line to a cell of the same region, a knight's move away or round the edge would only mislead.
 * @param {import("./types.js").Attack} attack
 */
function isStraight({ by, cell, attack }) {
  const [from, to] = [by, cell].map((each) => place(each, state.board.size));
  const [down, across] = [Math.abs(to.row - from.row), Math.abs(to.column - from.column)];
  return attack !== "region" && (down === across || down * across === 0);
}

function drawAttacks() {
  const straight = state.aim.filter(isStraight);
  trace(
    "rays",
    straight.map(({ by, cell }) => line(by, cell, 0)),
  );
  const { conflicts = [], cursor, attacker } = scene();
  const { attacked, at_fault } = threats();
  const pairs = attacked.filter(({ cell }) => at_fault.includes(cell)).map(({ by, cell }) => [by, cell]);
  const clashes = [...conflicts, ...pairs].map(([one, other]) => line(one, other, CLEARANCE));
  trace("clashes", cursor && attacker ? [line(attacker, cursor, 0.18)] : clashes);
}

export function start() {
  on(["board"], drawBorders);
  on([...SIGHT, "survey", "aim"], drawAttacks);
}
