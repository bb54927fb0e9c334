// Turns clicks, drags and keys on the board into strokes of the tool.

import { cellAt, place, upTo } from "./cells.js";
import { part } from "./dom.js";
import { cellOf, elementOf } from "./grid.js";
import { isPlaying, state } from "./store.js";
import { beginStroke, isDragged } from "./tools.js";

const grid = part("board");

/** @type {{ touch: (...cells: number[]) => unknown, last: number } | undefined} */
let drag;

/**
 * A stroke can unpin a phone's board, which then grows and moves. The page follows it, and a drag must not.
 * @param {string} [tool]
 */
function stroke(tool) {
  const [width, touch] = [grid.clientWidth, beginStroke(tool)];
  return (/** @type {number[]} */ ...cells) => {
    touch(...cells);
    if (grid.clientWidth === width) return;
    drag = undefined;
    grid.scrollIntoView({ block: "center" });
  };
}

/**
 * @param {number} cell
 * @param {string} [tool]
 */
function beginDrag(cell, tool) {
  drag = { touch: stroke(tool), last: 0 };
  dragTo(cell);
}

/**
 * The cells on the way from one to another, without the first.
 * @param {number} start
 * @param {number} end
 */
function way(start, end) {
  const { size } = state.board;
  const [from, to] = [place(start, size), place(end, size)];
  const [down, across] = [to.row - from.row, to.column - from.column];
  const steps = Math.max(Math.abs(down), Math.abs(across));
  return upTo(steps).map((step) =>
    cellAt(from.row + 0.5 + (down * step) / steps, from.column + 0.5 + (across * step) / steps, size),
  );
}

/**
 * A fast pointer jumps over cells, so the stroke takes in those between, unless it went round the board.
 * @param {number} cell 0 off the board.
 */
function dragTo(cell) {
  if (!drag || cell === drag.last) return;
  const { last, touch } = drag;
  drag.last = cell;
  if (cell) touch(...(last ? way(last, cell) : [cell]));
}

/** @param {PointerEvent} event */
function cellUnder({ clientX, clientY }) {
  const { top, left, width } = grid.getBoundingClientRect();
  const { size } = state.board;
  const [row, column] = [clientY - top, clientX - left].map((offset) => (offset / width) * size);
  return Math.min(row, column) >= 0 && Math.max(row, column) < size ? cellAt(row, column, size) : 0;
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
  if (event.key === "x" && !event.ctrlKey && !event.metaKey && isPlaying())
    return stroke("cross")(cellOf(event));
  const to = destination(event);
  if (event.altKey || event.metaKey || !(to || [" ", "Enter"].includes(event.key))) return;
  event.preventDefault();
  if (!to) return void stroke()(cellOf(event));
  if (event.shiftKey && isDragged(state.tool)) {
    if (!drag) beginDrag(cellOf(event));
    dragTo(to);
  }
  elementOf(to).focus();
}

export function start() {
  grid.addEventListener("click", (event) => {
    // A screen reader clicks without a pointer, and so without a count of clicks.
    if (cellOf(event) && (!isDragged(state.tool) || event.detail === 0)) stroke()(cellOf(event));
  });
  grid.addEventListener("pointerdown", (event) => {
    if (event.button === 0 && isDragged(state.tool)) beginDrag(cellUnder(event));
    if (event.button === 2 && isPlaying()) beginDrag(cellUnder(event), "cross");
  });
  grid.addEventListener("contextmenu", (event) => isPlaying() && event.preventDefault());
  addEventListener("pointermove", (event) => event.buttons && dragTo(cellUnder(event)));
  for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, () => (drag = undefined));
  addEventListener("keyup", (event) => event.key === "Shift" && (drag = undefined));
  grid.addEventListener("keydown", press);
  // The board is one stop for the Tab key, at the cell that was last in focus.
  grid.addEventListener("focusin", (event) => {
    grid.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    elementOf(cellOf(event)).tabIndex = 0;
  });
}
