// The breadth-first view: the partial boards that are alive after each region is filled.

import { ask } from "./api.js";
import { cellName, colourOf, paint, place, upTo } from "./cells.js";
import { enable, html, onPress, part, write } from "./dom.js";
import { report } from "./notice.js";
import { pieceOf } from "./rules.js";
import { on, set, state } from "./store.js";
import { Task } from "./task.js";
import { capital, cause, digits, sentence, time } from "./words.js";

/** @import { Level } from "./types.js" */

/** A large board's levels take long, so a first look of this many seconds is shown meanwhile. */
const FIRST_LOOK = 0.5;
const ROWS = 2;
/** The server sends this many boards at a time. */
const MOST_SHOWN = 48;
// In pixels.
const SMALLEST_BOARD = 62;
const SMALLEST_CELL = 4;
const CANVAS = 160;

const list = part("levels");
const loading = new Task((error) => write("levels-status", sentence(cause(error))));
const paging = new Task(report);

/** @type {Level[]} */
let levels = [];
/** Whether they have had all their time. */
let areFinal = false;
/** @type {Map<number, { skip: number, boards: number[][] }>} Where the user has paged, by level. */
const pages = new Map();
let across = 0;

const isInSight = () => state.tab === "watch" && state.view === "breadth";

/** @param {number[]} pieces */
function miniature(pieces) {
  const { board, palette } = state;
  const side = Math.ceil(CANVAS / board.size);
  const canvas = html("canvas", { width: side * board.size, height: side * board.size });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(side, side);
  for (const cell of upTo(board.size ** 2)) {
    const { row, column } = place(cell, board.size);
    pen.fillStyle = paint(colourOf(board, cell, palette));
    pen.fillRect(column, row, 1, 1);
    if (!pieces.includes(cell)) continue;
    pen.fillStyle = "#1b1e26";
    pen.beginPath();
    pen.arc(column + 0.5, row + 0.5, 0.42, 0, 2 * Math.PI);
    pen.fill();
  }
  return canvas;
}

/**
 * Radio buttons, so that all the boards are one stop for the Tab key.
 * @param {number[]} pieces
 */
function choice(pieces) {
  const names = pieces.map((cell) => cellName(cell, state.board.size));
  const input = html("input", {
    type: "radio",
    name: "partial",
    "aria-label": `Pieces on ${names.join("; ")}`,
  });
  input.checked = String(pieces) === String(state.watchScene.pieces);
  input.addEventListener("change", () => set({ watchScene: { pieces } }));
  return html("label", {}, input, miniature(pieces));
}

/**
 * @param {number} level
 * @param {number} skip
 * @param {string} button The one that was pressed, and keeps the focus.
 */
function turnPage(level, skip, button) {
  paging.run(async (signal) => {
    const { boards } = await ask(
      "level",
      { board: state.board, seconds: state.seconds, level, skip },
      signal,
    );
    if (boards.length) pages.set(level, { skip, boards });
    list.children[level].replaceWith(row(levels[level], level));
    part(button).focus({ preventScroll: true });
  });
}

/**
 * @param {Level} level
 * @param {number} index
 */
function row({ group, alive, complete, boards: first }, index) {
  const { skip, boards } = pages.get(index) ?? { skip: 0, boards: first };
  const shown = boards.slice(0, across * ROWS);
  const end = skip + shown.length;
  const name = group ?? `${pieceOf(state.board)} ${state.board.given.length + index + 1}`;
  const count = html("small", {}, `${complete ? "" : "at least "}${digits(alive)} alive`);
  const head = html("div", { class: "level" }, html("h3", {}, capital(name), count));
  /** @type {(sign: string, word: string, to: number, isEnabled: boolean) => HTMLElement} */
  const pager = (sign, word, to, isEnabled) => {
    const id = `level-${index}-${word}`;
    const button = html("button", { id, class: "quiet", "aria-label": `${word} boards of ${name}` }, sign);
    enable(button, isEnabled);
    onPress(button, () => turnPage(index, to, id));
    return button;
  };
  const hasMore = end < Number(alive) || !complete;
  if (shown.length > 0 && (skip > 0 || hasMore)) {
    head.append(
      pager("‹", "Previous", Math.max(0, skip - across * ROWS), skip > 0),
      html("span", { class: "note" }, `${digits(skip + 1)}–${digits(end)}`),
      pager("›", "Next", end, hasMore),
    );
  }
  return html("li", {}, head, html("div", { class: "gallery" }, ...shown.map(choice)));
}

function fitting() {
  const room = Math.floor(list.clientWidth / Math.max(SMALLEST_BOARD, SMALLEST_CELL * state.board.size));
  return Math.max(1, Math.min(room, MOST_SHOWN / ROWS));
}

function draw() {
  across = fitting();
  list.style.setProperty("--across", String(across));
  list.replaceChildren(...levels.map(row));
}

/** @param {number} seconds The time limit. */
function summary(seconds) {
  if (levels.length === 0) return "Every piece is given, so there is nothing to search.";
  const how = "Each level adds a piece, and the last holds the solutions. Choose a board to see it large.";
  if (levels.every(({ complete }) => complete)) return how;
  if (!areFinal) return `${how} Still counting, for up to ${time(seconds)}…`;
  return `${how} Time ran out after ${time(seconds)}, so some counts are lower bounds.`;
}

/** @param {AbortSignal} signal */
async function load(signal) {
  const { board, seconds } = state;
  for (let look = Math.min(FIRST_LOOK, seconds); !areFinal; look = seconds) {
    ({ levels } = await ask("levels", { board, seconds: look }, signal));
    areFinal = look === seconds || levels.every(({ complete }) => complete);
    write("levels-status", summary(seconds));
    draw();
  }
}

function refresh() {
  loading.cancel();
  if (!isInSight()) return;
  draw();
  if (areFinal) return;
  write("levels-status", sentence(state.problem) || "Searching…");
  if (state.isReady) loading.run(load);
}

function reset() {
  paging.cancel();
  pages.clear();
  [levels, areFinal] = [[], false];
}

export function start() {
  on(["board", "seconds"], reset);
  on(["isReady", "seconds", "tab", "view"], refresh);
  addEventListener("resize", () => isInSight() && fitting() !== across && draw());
}
