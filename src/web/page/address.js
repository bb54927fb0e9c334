// Keeps the board in the page's address, and takes it from there. The examples are such addresses.

import { find, part } from "./dom.js";
import { emptyBoard } from "./edits.js";
import { notify, report } from "./notice.js";
import { edit, on, state } from "./store.js";
import { Task } from "./task.js";
import { cause } from "./words.js";

/** @import { Board } from "./types.js" */

const RADIX = 36;
/** Browsers limit how often an address may change, and a drag makes many edits. */
const DELAY = 100;

const writing = new Task();

/** @param {Board} board */
function encode(board) {
  const hasOwnLabels = String(board.labels) !== String(emptyBoard(board.size, board.rule).labels);
  const fields = {
    size: String(board.size),
    rule: board.rule,
    title: board.title,
    regions: board.regions.map((region) => region.toString(RADIX)).join(""),
    labels: hasOwnLabels ? JSON.stringify(board.labels) : "",
    given: board.given.join("."),
    blocked: board.blocked.join("."),
  };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

/**
 * @param {boolean} holds
 * @param {string} field
 */
function demand(holds, field) {
  if (!holds) throw new Error(`its ${field} cannot be read`);
}

/**
 * @param {string} hash
 * @returns {Board}
 */
function decode(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const text = (/** @type {string} */ name) => fields.get(name) ?? "";
  const [size, rule] = [Number(text("size")), text("rule") || "linkedin"];
  demand(Number.isInteger(size) && size >= 1 && size <= state.colours.length, "size");
  demand(
    [...find("rule", HTMLSelectElement).options].some(({ value }) => value === rule),
    "rule",
  );
  const regions = [...text("regions")].map((digit) => parseInt(digit, RADIX));
  demand([0, size ** 2].includes(regions.length) && regions.every((region) => region <= size), "regions");
  const labels = text("labels") ? JSON.parse(text("labels")) : emptyBoard(size, rule).labels;
  demand(Array.isArray(labels) && labels.length === size, "labels");
  const [given, blocked] = ["given", "blocked"].map((name) => {
    const cells = text(name).split(".").filter(Boolean).map(Number);
    demand(
      cells.every((cell) => Number.isInteger(cell) && cell >= 1 && cell <= size ** 2),
      `${name} cells`,
    );
    return cells;
  });
  return { size, rule, regions, labels: labels.map(String), given, blocked, title: text("title") };
}

/**
 * @param {string} hash
 * @param {boolean} isFirst The first board leaves nothing to undo.
 */
async function follow(hash, isFirst) {
  writing.cancel();
  try {
    const board = decode(hash);
    await edit(() => board, { isUndoable: isFirst });
  } catch (error) {
    report(`This link holds no board: ${cause(error)}.`);
  }
}

export async function start() {
  on(["board"], () => writing.run(async () => history.replaceState(null, "", encode(state.board)), DELAY));
  addEventListener("hashchange", () => {
    notify("");
    if (location.hash) follow(location.hash, false);
  });
  const before = state.board;
  if (location.hash) await follow(location.hash, true);
  if (state.board === before) await follow(part("examples").querySelector("a")?.hash ?? "", true);
}
