// The breadth-first view: the partial boards that are alive after each region is filled.

import { ask } from "./api.js";
import { cellName, colourOf, place, upTo } from "./cells.js";
import { html, part, write } from "./dom.js";
import { on, set, state } from "./store.js";
import { Task } from "./task.js";
import { capital, cause, digits } from "./words.js";

/** @import { Level } from "./types.js" */

/** A large board's levels never end, and their first boards come at once. */
const MOST_SECONDS = 2;
const ROWS = 2;
// In pixels.
const SMALLEST_BOARD = 62;
const SMALLEST_CELL = 4;
const CANVAS = 160;

const list = part("levels");
const loading = new Task((error) => write("levels-status", `${capital(cause(error))}.`));

/** @type {Level[] | undefined} */
let levels;
let across = 0;

const isInSight = () => state.tab === "watch" && state.view === "breadth";

/** @param {number[]} pieces */
function miniature(pieces) {
  const { board, colours } = state;
  const side = Math.ceil(CANVAS / board.size);
  const canvas = html("canvas", { width: side * board.size, height: side * board.size });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(side, side);
  for (const cell of upTo(board.size ** 2)) {
    const { row, column } = place(cell, board.size);
    pen.fillStyle = colourOf(board, cell, colours);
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
  input.checked = pieces === state.watchScene.pieces;
  input.addEventListener("change", () => set({ watchScene: { pieces } }));
  return html("label", {}, input, miniature(pieces));
}

/**
 * @param {Level} level
 * @param {number} index
 */
function row({ group, alive, complete, boards }, index) {
  const shown = boards.slice(0, across * ROWS);
  const [rest, bound] = [BigInt(alive) - BigInt(shown.length), complete ? "" : "at least "];
  const heading = html(
    "h3",
    {},
    capital(group ?? `${state.survey.piece} ${state.board.given.length + index + 1}`),
    html("small", {}, `${bound}${digits(alive)} alive`),
  );
  if (rest) heading.append(html("small", {}, `${bound}${digits(rest)} not shown`));
  return html("li", {}, heading, html("div", { class: "gallery" }, ...shown.map(choice)));
}

const fitting = () =>
  Math.floor(list.clientWidth / Math.max(SMALLEST_BOARD, SMALLEST_CELL * state.board.size));

function draw() {
  across = Math.max(1, fitting());
  list.style.setProperty("--across", String(across));
  list.replaceChildren(...(levels ?? []).map(row));
}

/** @param {Level[]} found */
function summary(found) {
  if (found.length === 0) return "Every piece is given, so there is nothing to search.";
  const late = found.every(({ complete }) => complete)
    ? ""
    : " Time ran out, so some counts are lower bounds.";
  return `Each level adds a piece, and the last holds the solutions. Choose a board to see it large.${late}`;
}

function refresh() {
  const { board, seconds, survey } = state;
  loading.cancel();
  if (!isInSight()) return;
  draw();
  if (levels) return;
  write("levels-status", survey.problem ? `${capital(survey.problem)}.` : "Searching…");
  if (survey.problem) return;
  loading.run(async (signal) => {
    ({ levels } = await ask("levels", { board, seconds: Math.min(seconds, MOST_SECONDS) }, signal));
    write("levels-status", summary(levels));
    draw();
  });
}

export function start() {
  on(["board", "seconds"], () => (levels = undefined));
  on(["board", "seconds", "tab", "view"], refresh);
  addEventListener("resize", () => isInSight() && fitting() !== across && draw());
}
