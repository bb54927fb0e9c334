// Turns clicks, drags and keys on the board into strokes of the tool.

import { cellAt, place, upTo } from "./cells.js";
import { part } from "./dom.js";
import { cellOf, elementOf } from "./grid.js";
import { state } from "./store.js";
import { beginStroke } from "./tools.js";

const grid = part("board");

/** @type {{ touch: (cell: number) => unknown, last: number } | undefined} */
let drag;

/** @param {number} cell */
function beginDrag(cell) {
  drag = { touch: beginStroke(), last: cell };
  drag.touch(cell);
}

/**
 * A fast pointer jumps over cells, so the stroke takes in those between.
 * @param {number} cell
 */
function dragTo(cell) {
  if (!drag) return;
  const { size } = state.board;
  const [from, to] = [place(drag.last, size), place(cell, size)];
  const [down, across] = [to.row - from.row, to.column - from.column];
  const steps = Math.max(Math.abs(down), Math.abs(across));
  for (const step of upTo(steps)) {
    drag.touch(
      cellAt(from.row + 0.5 + (down * step) / steps, from.column + 0.5 + (across * step) / steps, size),
    );
  }
  drag.last = cell;
}

/** @param {PointerEvent} event */
function cellUnder({ clientX, clientY }) {
  const { top, left, width } = grid.getBoundingClientRect();
  const { size } = state.board;
  return cellAt(((clientY - top) / width) * size, ((clientX - left) / width) * size, size);
}

/**
 * The cell to which a key moves, if it is such a key.
 * @param {KeyboardEvent} event
 */
function destination(event) {
  const { size } = state.board;
  const { row, column } = place(cellOf(event), size);
  const to = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    Home: [event.ctrlKey ? 0 : row, 0],
    End: [event.ctrlKey ? size : row, size],
    PageUp: [0, column],
    PageDown: [size, column],
  }[event.key];
  return to && cellAt(to[0], to[1], size);
}

/** @param {KeyboardEvent} event */
function press(event) {
  const to = destination(event);
  if (event.altKey || event.metaKey || !(to || [" ", "Enter"].includes(event.key))) return;
  event.preventDefault();
  if (!to) return void beginStroke()(cellOf(event));
  if (event.shiftKey && state.tool !== "piece") {
    if (!drag) beginDrag(cellOf(event));
    dragTo(to);
  }
  elementOf(to).focus();
}

export function start() {
  grid.addEventListener("click", (event) => {
    // A screen reader clicks without a pointer, and so without a count of clicks.
    if (cellOf(event) && (state.tool === "piece" || event.detail === 0)) beginStroke()(cellOf(event));
  });
  grid.addEventListener("pointerdown", (event) => {
    if (state.tool !== "piece" && event.button === 0) beginDrag(cellUnder(event));
  });
  grid.addEventListener("pointermove", (event) => event.buttons && dragTo(cellUnder(event)));
  for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, () => (drag = undefined));
  addEventListener("keyup", (event) => event.key === "Shift" && (drag = undefined));
  grid.addEventListener("keydown", press);
  // The board is one stop for the Tab key, at the cell that was last in focus.
  grid.addEventListener("focusin", (event) => {
    grid.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    elementOf(cellOf(event)).tabIndex = 0;
  });
}
