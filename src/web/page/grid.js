// Draws the board's cells.

import { upTo } from "./cells.js";
import { html, part, svg } from "./dom.js";
import { looks } from "./looks.js";
import { SIGHT, on, state } from "./store.js";
import { isDragged } from "./tools.js";

/** Past this size, the margins have room for every other number only. */
const LARGEST_FULLY_NUMBERED = 20;

/** @type {HTMLElement[]} */
let cells = [];
/** @type {string[]} What each cell shows, so that only the changed ones are drawn again. */
let drawn = [];

/** @param {number} cell */
export const elementOf = (cell) => cells[cell - 1];

/**
 * The cell on which an event happened, or 0.
 * @param {Event} event
 */
export const cellOf = (event) => cells.findIndex((cell) => cell === event.target) + 1;

/** @param {number} size */
function build(size) {
  cells = upTo(size ** 2).map((cell) => html("div", { role: "gridcell", tabindex: cell === 1 ? 0 : -1 }));
  drawn = [];
  const rows = upTo(size).map((row) =>
    html("div", { role: "row" }, ...cells.slice((row - 1) * size, row * size)),
  );
  part("board").replaceChildren(...rows);
  part("frame").style.setProperty("--size", String(size));
  const shown = (/** @type {number} */ number) =>
    size > LARGEST_FULLY_NUMBERED && number % 2 ? "" : `${number}`;
  for (const margin of ["row-numbers", "column-numbers"]) {
    part(margin).replaceChildren(...upTo(size).map((number) => html("span", {}, shown(number))));
  }
}

/**
 * @param {HTMLElement} cell
 * @param {import("./looks.js").Look} look
 */
function drawCell(cell, { fill, classes, symbol, tag, heat, isClosed, tip, speech }) {
  cell.className = classes;
  cell.style.setProperty("--fill", fill);
  cell.style.setProperty("--heat", String(heat?.level ?? 0));
  cell.ariaDisabled = isClosed ? "true" : null;
  cell.title = tip;
  cell.ariaLabel = speech;
  cell.replaceChildren();
  if (tag) cell.append(html("span", { class: "tag" }, tag));
  if (symbol) cell.append(svg("svg", { class: symbol.classes }, svg("use", { href: `#${symbol.id}` })));
  else if (heat) cell.append(html("span", { class: "heat" }, heat.figure));
}

function draw() {
  if (cells.length !== state.board.size ** 2) build(state.board.size);
  part("board").classList.toggle("dragging", isDragged(state.tool));
  looks().forEach((look, index) => {
    const key = JSON.stringify(look);
    if (key !== drawn[index]) drawCell(cells[index], look);
    drawn[index] = key;
  });
}

export function start() {
  on([...SIGHT, "survey", "heat", "aim"], draw);
}
